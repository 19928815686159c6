//! The shapes of variables: how scalars are arranged in memory.

use std::sync::Arc;

use super::Type;

/// What a variable, or a part of one, holds. A matrix is an array of vectors.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Scalar(Type),
    /// Two to four scalars. Only interfaces and buffers need it; elsewhere it acts as an array.
    Vector(Type, u32),
    Array {
        element: Arc<Shape>,
        /// `None` for the open end of a storage block, and for any number of descriptors.
        length: Option<u32>,
        /// The bytes between elements in a buffer. An array of blocks has none.
        stride: Option<u32>,
    },
    Struct(Arc<[Member]>),
    /// A texture, a storage image or an input attachment.
    Image(ImageShape),
    /// What filters a [separate](ImageShape::separate) texture.
    Sampler,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub(crate) shape: Shape,
    /// The byte offset in a buffer.
    pub(crate) offset: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageShape {
    pub(crate) dim: spirv::Dim,
    pub(crate) arrayed: bool,
    pub(crate) multisampled: bool,
    /// Whether it comes with a sampler that compares.
    pub(crate) shadow: bool,
    /// Whether it is a texture without a sampler. Each lookup that filters it names one.
    pub(crate) separate: bool,
    pub(crate) texel: TexelKind,
    /// The format of a storage image, which may be `Unknown`. `None` for a sampled texture.
    pub(crate) storage: Option<spirv::ImageFormat>,
}

impl ImageShape {
    /// That of an input attachment.
    pub(crate) fn attachment(texel: TexelKind, multisampled: bool) -> ImageShape {
        ImageShape {
            dim: spirv::Dim::DimSubpassData,
            arrayed: false,
            multisampled,
            shadow: false,
            separate: false,
            texel,
            storage: Some(spirv::ImageFormat::Unknown),
        }
    }

    pub(crate) fn is_attachment(&self) -> bool {
        self.dim == spirv::Dim::DimSubpassData
    }

    /// The number of coordinates that address one layer.
    pub(crate) fn axes(&self) -> usize {
        match self.dim {
            spirv::Dim::Dim1D | spirv::Dim::DimBuffer => 1,
            spirv::Dim::Dim3D | spirv::Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// The number of components in its size, the count of layers included.
    pub(crate) fn size_components(&self) -> usize {
        self.axes() - usize::from(self.dim == spirv::Dim::DimCube) + usize::from(self.arrayed)
    }

    /// Whether it is a texture that can be filtered, and can have several levels.
    pub(crate) fn has_levels(&self) -> bool {
        self.storage.is_none() && !self.multisampled && self.dim != spirv::Dim::DimBuffer
    }
}

/// How the 32-bit components of a texel are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TexelKind {
    Float,
    Int,
    Uint,
}

impl TexelKind {
    pub(crate) fn ty(self) -> Type {
        match self {
            TexelKind::Float => Type::F32,
            TexelKind::Int | TexelKind::Uint => Type::I32,
        }
    }
}

impl Shape {
    /// An array with no explicit layout.
    pub(crate) fn array(element: Shape, length: u32) -> Shape {
        Shape::Array {
            element: Arc::new(element),
            length: Some(length),
            stride: None,
        }
    }

    /// A struct with no explicit layout.
    pub(crate) fn structure(members: impl IntoIterator<Item = Shape>) -> Shape {
        let member = |shape| Member {
            shape,
            offset: None,
        };
        Shape::Struct(members.into_iter().map(member).collect())
    }

    /// The number of parts that one step of a path chooses from, when it is known.
    pub(crate) fn length(&self) -> Option<u32> {
        match self {
            Shape::Vector(_, length) => Some(*length),
            Shape::Array { length, .. } => *length,
            Shape::Struct(members) => Some(members.len() as u32),
            Shape::Scalar(_) | Shape::Image(_) | Shape::Sampler => None,
        }
    }

    /// The part that one step reaches. Only a struct needs to know the `index`.
    pub(crate) fn part(&self, index: Option<u32>) -> Option<&Shape> {
        match self {
            Shape::Vector(ty, _) => Some(ty.shape()),
            Shape::Array { element, .. } => Some(element),
            Shape::Struct(members) => members.get(index? as usize).map(|member| &member.shape),
            Shape::Scalar(_) | Shape::Image(_) | Shape::Sampler => None,
        }
    }

    /// The number of scalars in it, counting an open array as empty.
    pub(crate) fn scalar_count(&self) -> usize {
        match self {
            Shape::Scalar(_) => 1,
            Shape::Vector(_, length) => *length as usize,
            Shape::Array {
                element, length, ..
            } => element
                .scalar_count()
                .saturating_mul(length.unwrap_or(0) as usize),
            Shape::Struct(members) => members
                .iter()
                .map(|m| m.shape.scalar_count())
                .fold(0, usize::saturating_add),
            Shape::Image(_) | Shape::Sampler => 0,
        }
    }

    /// Calls `visit` with the path and type of each scalar, in order.
    pub(crate) fn for_each_scalar(&self, visit: &mut impl FnMut(&[u32], Type)) {
        self.visit_scalars(&mut Vec::new(), visit);
    }

    fn visit_scalars(&self, path: &mut Vec<u32>, visit: &mut impl FnMut(&[u32], Type)) {
        if let Shape::Scalar(ty) = self {
            return visit(path, *ty);
        }
        for index in 0..self.length().unwrap_or(0) {
            if let Some(part) = self.part(Some(index)) {
                path.push(index);
                part.visit_scalars(path, visit);
                path.pop();
            }
        }
    }
}
