//! The descriptors and push constants of a program, as its shaders declare them.

use super::{BlockMember, Descriptor, TextureType};
use crate::Stage;

/// A declaration that the application feeds. Stages that declare it alike share one.
///
/// Several may have one descriptor, and are then views of the same thing. So are all push
/// constant blocks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resource {
    /// The name of the variable, or of a block. SPIR-V may have none.
    pub name: String,
    /// What feeds it.
    pub kind: ResourceKind,
    /// That of its first element. Push constants have none.
    pub descriptor: Option<Descriptor>,
    /// Whether the compiler chose the binding, because the source gives none.
    pub is_auto_bound: bool,
    /// The lengths of an array, outermost first. Its elements are consecutive descriptors.
    pub dimensions: Vec<u32>,
    /// Whether the application chooses the outermost length. The first of the dimensions is then
    /// only what GL's view lists, and at least [`UNSIZED_LENGTH`](Self::UNSIZED_LENGTH).
    pub is_unsized: bool,
    /// The stages that use it.
    pub stages: Vec<Stage>,
}

impl Resource {
    /// The least length that an array without a size is listed with.
    pub const UNSIZED_LENGTH: u32 = 8;

    /// The number of its descriptors.
    pub fn count(&self) -> u32 {
        self.dimensions.iter().copied().fold(1, u32::saturating_mul)
    }

    /// Whether this is one of its descriptors.
    pub fn has(&self, descriptor: Descriptor) -> bool {
        self.descriptor.is_some_and(|first| {
            (first.set, first.binding) == (descriptor.set, descriptor.binding)
                && (self.is_unsized || descriptor.element < self.count())
        })
    }
}

/// What feeds a [`Resource`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A uniform buffer.
    UniformBlock(BlockLayout),
    /// A storage buffer.
    StorageBlock(BlockLayout),
    /// Bytes of the push constants.
    PushConstants(BlockLayout),
    /// A texture with its sampler.
    Combined(TextureType),
    /// A texture without a sampler.
    Texture(TextureType),
    /// A sampler without a texture.
    Sampler,
    /// A storage image.
    Image(TextureType),
    /// What an attachment holds under the fragment.
    InputAttachment {
        /// It has two dimensions, and may be multisampled.
        ty: TextureType,
        /// The index of the attachment. The elements of an array take consecutive ones.
        index: u32,
    },
}

impl ResourceKind {
    /// What a message calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::UniformBlock(_) => "uniform block",
            Self::StorageBlock(_) => "storage block",
            Self::PushConstants(_) => "push constant block",
            Self::Combined(_) | Self::Texture(_) => "texture",
            Self::Sampler => "sampler",
            Self::Image(_) => "image",
            Self::InputAttachment { .. } => "input attachment",
        }
    }

    /// The contents, if it is a block.
    pub fn block(&self) -> Option<&BlockLayout> {
        match self {
            Self::UniformBlock(layout)
            | Self::StorageBlock(layout)
            | Self::PushConstants(layout) => Some(layout),
            _ => None,
        }
    }

    /// Whether one descriptor can feed both. A combined one feeds a texture or a sampler too.
    pub(crate) fn goes_with(&self, other: &ResourceKind) -> bool {
        let samples =
            |kind: &Self| matches!(kind, Self::Combined(_) | Self::Texture(_) | Self::Sampler);
        std::mem::discriminant(self) == std::mem::discriminant(other)
            || samples(self) && samples(other)
    }
}

/// The contents of a block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BlockLayout {
    /// The bytes up to the end of its last member, an unsized array counted as one element.
    pub size: u32,
    /// Empty for a block that a SPIR-V module does not use.
    pub members: Vec<BlockMember>,
}

/// A separate sampler and a texture that a lookup combines. Each is named by its first descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Pairing {
    /// The sampler.
    pub sampler: Descriptor,
    /// The texture.
    pub texture: Descriptor,
    /// Whether the lookup compares with a reference value.
    pub compares: bool,
}
