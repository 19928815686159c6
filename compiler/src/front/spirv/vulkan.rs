//! Binaries that were made for Vulkan.
//!
//! Their resources stay where they are, and are listed under the debug names, if there are any.

use snout_spirv::{Id, Kind, Names, Target, Variable};
use spirv::{Decoration, StorageClass};

use super::link::{self, Home, Homes};
use super::module::{Binary, Module};
use super::types::scalar_type;
use super::{Result, in_stage, invalid, unsupported};
use crate::error::SpirvFeature;
use crate::front::vulkan::{PipelineLayout, constant_bits};
use crate::interface::reflection::{
    BlockLayout, BlockMember, DataType, Descriptor, NumericType, Placement, Reflection, Resource,
    ResourceKind, TextureType,
};
use crate::{Diagnostic, Language, ProgramSource, Stage};

/// The stages of a program whose units are all binaries, in pipeline order.
pub(super) fn binaries(source: &ProgramSource<'_>) -> Result<Vec<Binary>> {
    let mut binaries = Vec::new();
    for unit in &source.units {
        let Language::Spirv {
            binary,
            entry_point,
        } = unit.language
        else {
            unreachable!("the units are of one language");
        };
        let binary = read(unit.stage, binary, entry_point, &source.constants);
        binaries.push(binary.map_err(|error| in_stage(error, unit.stage))?);
    }
    binaries.sort_by_key(|binary| binary.stage);
    Ok(binaries)
}

pub(super) fn link(
    modules: &[Module<'_>],
    source: &ProgramSource<'_>,
) -> Result<(Reflection, Vec<Homes>)> {
    let (mut reflection, homes) = link::link(modules, source)?;
    let mut layout = PipelineLayout::default();
    for (module, homes) in modules.iter().zip(&homes) {
        let names = module
            .names()
            .map_err(|error| in_stage(error.into(), module.stage))?;
        name_attributes(homes, &names, &mut reflection);
        for variable in &module.variables {
            let resource = resource(module, &names, variable);
            if let Some(resource) = resource.map_err(|error| in_stage(error, module.stage))? {
                let subject = format!("the {} shader's `{}`", module.stage, resource.name);
                layout.add(resource, |problem| {
                    Diagnostic::error(format!("{subject} {problem}"))
                })?;
            }
        }
    }
    reflection.resources = layout.finish();
    Ok((reflection, homes))
}

fn read(stage: Stage, bytes: &[u8], entry: &str, constants: &[(u32, f64)]) -> Result<Binary> {
    let words = snout_spirv::words_from_bytes(bytes)?;
    let module = snout_spirv::Module::read(&words, &[])?;
    module.entry_point(stage, entry)?;
    let specialization = specialization(&module, constants)?;
    Ok(Binary {
        stage,
        words,
        entry_point: entry.to_owned(),
        specialization,
    })
}

/// The `SpecId` and the bits of each of the module's constants that is given a value.
fn specialization(
    module: &snout_spirv::Module<'_>,
    constants: &[(u32, f64)],
) -> Result<Vec<(u32, u64)>> {
    let mut found = Vec::new();
    for constant in &module.constants {
        let given = module.spec_id(constant);
        let given = given.and_then(|id| constants.iter().rfind(|it| it.0 == id));
        if let (Some(&(id, value)), Kind::Scalar(scalar)) = (given, module.ty(constant.ty).kind) {
            let ty = NumericType {
                scalar: scalar_type(scalar)?,
                columns: 1,
                rows: 1,
            };
            let bits = constant_bits(ty.scalar, value)
                .ok_or_else(|| invalid(format!("the `{ty}` constant {id} cannot be {value}")))?;
            found.push((id, bits));
        }
    }
    Ok(found)
}

/// What a variable declares, if the application feeds it.
fn resource(module: &Module, names: &Names, variable: &Variable) -> Result<Option<Resource>> {
    let (element, dimensions) = module.without_arrays(variable.ty);
    let block = |is_storage| block_layout(module, names, variable, is_storage);
    let declared = module.ty(element).kind;
    let kind = match (variable.class, module.basic(element)) {
        (StorageClass::UniformConstant, Some(DataType::Image(ty))) => ResourceKind::Image(ty),
        (StorageClass::UniformConstant, Some(DataType::Sampler(ty))) => match declared {
            Kind::SampledImage(_) => ResourceKind::Combined(ty),
            _ => ResourceKind::Texture(TextureType {
                shadow: false,
                ..ty
            }),
        },
        (StorageClass::UniformConstant, _) if declared == Kind::Sampler => ResourceKind::Sampler,
        (StorageClass::UniformConstant, _) if module.is_used(variable) => {
            return Err(unsupported(SpirvFeature::OtherDescriptors));
        }
        _ if module.is_storage_block(variable) => ResourceKind::StorageBlock(block(true)?),
        (StorageClass::Uniform, _) => ResourceKind::UniformBlock(block(false)?),
        (StorageClass::PushConstant, _) => ResourceKind::PushConstants(block(false)?),
        _ => return Ok(None),
    };
    let of = |decoration| module.decoration(variable.id, decoration).unwrap_or(0);
    let descriptor = Descriptor {
        set: of(Decoration::DescriptorSet),
        binding: of(Decoration::Binding),
        element: 0,
    };
    let named = if kind.block().is_some() {
        element
    } else {
        variable.id
    };
    Ok(Some(Resource {
        name: names.get(named).to_owned(),
        kind,
        descriptor: (variable.class != StorageClass::PushConstant).then_some(descriptor),
        is_auto_bound: false,
        dimensions,
        stages: module
            .is_used(variable)
            .then_some(module.stage)
            .into_iter()
            .collect(),
    }))
}

/// Only the members of uniform blocks and push constants have names, since scripts set those.
fn block_layout(
    module: &Module,
    names: &Names,
    variable: &Variable,
    is_storage: bool,
) -> Result<BlockLayout> {
    if !module.is_used(variable) {
        return Ok(BlockLayout::default());
    }
    let (ty, _) = module.without_arrays(variable.ty);
    let leaves = match is_storage {
        true => module.storage_leaves(ty)?,
        false => module.leaves(ty)?,
    };
    let members = leaves.iter().map(link::block_member);
    let mut members = members.collect::<Result<Vec<BlockMember>>>()?;
    if !is_storage {
        let has_instance_name = !names.get(variable.id).is_empty();
        let prefix = if has_instance_name { names.get(ty) } else { "" };
        let mut spelled = Vec::new();
        spell_out(module, names, ty, prefix, &mut spelled);
        for (member, name) in members.iter_mut().zip(spelled) {
            member.name = name;
        }
    }
    let size = module.extent(ty, Placement::default());
    Ok(BlockLayout { size, members })
}

/// Adds the GL name of each leaf of a value that is called `name`.
fn spell_out(module: &Module, names: &Names, ty: Id, name: &str, out: &mut Vec<String>) {
    match module.ty(ty).kind {
        Kind::Struct { .. } => {
            let dot = if name.is_empty() { "" } else { "." };
            for (index, member) in (0..).zip(module.members(ty)) {
                let name = format!("{name}{dot}{}", names.get(Target::member(ty, index)));
                spell_out(module, names, member.ty, &name, out);
            }
        }
        Kind::Array { element, .. } if module.numeric_type(element).is_none() => {
            for index in 0..module.parts(ty) {
                spell_out(module, names, element, &format!("{name}[{index}]"), out);
            }
        }
        _ => out.push(name.to_owned()),
    }
}

fn name_attributes(homes: &Homes, names: &Names, reflection: &mut Reflection) {
    let mut inputs: Vec<_> = homes.variables.iter().collect();
    inputs.sort_by_key(|(id, _)| **id);
    for (&id, home) in inputs {
        let Home::Attribute { location } = *home else {
            continue;
        };
        let mut attributes = reflection.attributes.iter_mut();
        let unnamed = attributes.find(|it| it.device_location == location && it.name.is_empty());
        if let Some(attribute) = unnamed {
            names.get(id).clone_into(&mut attribute.name);
        }
    }
}
