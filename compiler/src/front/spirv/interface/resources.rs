//! The descriptors, push constants and vertex inputs of a module for Vulkan.
//!
//! They stay where they are, and are listed under the debug names, if there are any.

use snout_spirv::{Kind, Names, Variable};
use spirv::{Decoration, Dim, StorageClass};

use super::Numbering;
use crate::error::SpirvFeature;
use crate::front::spirv::module::Module;
use crate::front::spirv::{Result, check_api_limit, unsupported};
use crate::interface::reflection::{
    Attribute, AttributeSource, BlockLayout, DataType, Descriptor, Resource, ResourceKind,
    TextureType,
};
use crate::{Stage, limits};

impl Module<'_> {
    pub(in crate::front::spirv) fn list_resources(&self, names: &Names) -> Result<Vec<Resource>> {
        let mut resources = Vec::new();
        let mut leaves = 0;
        for variable in &self.variables {
            if let Some(kind) = self.resource_kind(variable, names)? {
                leaves += kind.block().map_or(0, |layout| layout.members.len());
                limits::LEAVES.check(leaves)?;
                resources.push(self.resource(variable, kind, names));
            }
        }
        Ok(resources)
    }

    /// The first descriptor of a variable.
    pub(super) fn descriptor(&self, variable: &Variable) -> Descriptor {
        let of = |decoration| self.decoration(variable.id, decoration).unwrap_or(0);
        Descriptor {
            set: of(Decoration::DescriptorSet),
            binding: of(Decoration::Binding),
            element: 0,
        }
    }

    fn resource(&self, variable: &Variable, kind: ResourceKind, names: &Names) -> Resource {
        let (element, mut dimensions) = self.without_arrays(variable.ty);
        let is_unsized = self.innermost(variable.ty).1.is_none();
        if is_unsized {
            dimensions[0] = Resource::UNSIZED_LENGTH;
        }
        let named = kind.block().map_or(variable.id, |_| element);
        let has_descriptor = variable.class != StorageClass::PushConstant;
        Resource {
            name: names.get(named).to_owned(),
            kind,
            descriptor: has_descriptor.then(|| self.descriptor(variable)),
            is_auto_bound: false,
            dimensions,
            is_unsized,
            stages: Vec::from_iter(self.is_used(variable).then_some(self.stage)),
        }
    }

    /// What a variable declares, if the application feeds it.
    fn resource_kind(&self, variable: &Variable, names: &Names) -> Result<Option<ResourceKind>> {
        let block = || match self.is_used(variable) {
            true => self.block_layout(variable, Some(names)),
            false => Ok(BlockLayout::default()),
        };
        Ok(Some(match variable.class {
            StorageClass::UniformConstant => return self.opaque_kind(variable),
            _ if self.is_storage_block(variable) => ResourceKind::StorageBlock(block()?),
            StorageClass::Uniform => ResourceKind::UniformBlock(block()?),
            StorageClass::PushConstant => ResourceKind::PushConstants(block()?),
            _ => return Ok(None),
        }))
    }

    fn opaque_kind(&self, variable: &Variable) -> Result<Option<ResourceKind>> {
        let (element, _) = self.innermost(variable.ty);
        Ok(Some(match (self.ty(element).kind, self.basic(element)) {
            (Kind::Sampler, _) => ResourceKind::Sampler,
            (Kind::Image(image), Some(DataType::Image(ty))) if image.dim == Dim::DimSubpassData => {
                let index = self.decoration(variable.id, Decoration::InputAttachmentIndex);
                let index = index.unwrap_or(0);
                let ty = TextureType {
                    shadow: false,
                    ..ty
                };
                ResourceKind::InputAttachment { ty, index }
            }
            (_, Some(DataType::Image(ty))) => ResourceKind::Image(ty),
            (Kind::SampledImage(_), Some(DataType::Sampler(ty))) => ResourceKind::Combined(ty),
            (_, Some(DataType::Sampler(ty))) => ResourceKind::Texture(TextureType {
                shadow: false,
                ..ty
            }),
            _ if self.is_used(variable) => return Err(unsupported(SpirvFeature::OtherDescriptors)),
            _ => return Ok(None),
        }))
    }

    /// The inputs of a vertex shader, in the order of their locations. Each comes with its variable.
    pub(in crate::front::spirv) fn list_attributes(
        &self,
        numbering: Numbering,
    ) -> Result<Vec<(&Variable, Attribute)>> {
        let mut attributes = Vec::new();
        let inputs = self.ports(StorageClass::Input);
        for variable in inputs.filter(|_| self.stage == Stage::Vertex) {
            for leaf in self.port_leaves(variable, numbering)? {
                let Some(location) = leaf.location() else {
                    continue;
                };
                let attribute = Attribute {
                    name: String::new(),
                    ty: leaf.ty.widened(),
                    array_size: leaf.array_size,
                    source: AttributeSource::Generic(location),
                    device_location: location,
                };
                let end = location.saturating_add(attribute.slots());
                let most = limits::MAX_VERTEX_ATTRIBS;
                check_api_limit("vertex attributes", end, most)?;
                attributes.push((variable, attribute));
            }
        }
        attributes.sort_by_key(|(_, attribute)| attribute.device_location);
        Ok(attributes)
    }
}
