//! Binaries that were made for Vulkan.
//!
//! Each is left with one entry point, called `main`, and has its constants specialised. Its
//! resources stay where they are, and are listed under the module's debug names.

use rustc_hash::FxHashMap;
use snout_spirv::string_words;
use spirv::{Capability, Decoration, Dim, Op, StorageClass};

use super::link::{self, Home, Homes};
use super::module::{self, ENTRY_POINT, Id, Inst, Module, Target, Variable};
use super::types::Kind;
use super::{Result, in_stage, invalid, unsupported};
use crate::error::SpirvFeature;
use crate::front::Linked;
use crate::front::vulkan::{PipelineLayout, constant_bits};
use crate::interface::reflection::{
    BlockLayout, BlockMember, DataType, Descriptor, Placement, Reflection, Resource, ResourceKind,
};
use crate::{Diagnostic, Language, ProgramSource, Stage};

/// Links a program whose units are all binaries.
pub(crate) fn link_binaries(source: &ProgramSource<'_>) -> Result<Linked> {
    let mut modules = Vec::new();
    for unit in &source.units {
        let Language::Spirv {
            binary,
            entry_point,
        } = unit.language
        else {
            unreachable!("the units are of one language");
        };
        let module = read(unit.stage, binary, entry_point, &source.constants);
        modules.push(module.map_err(|error| in_stage(error, unit.stage))?);
    }
    modules.sort_by_key(|module| module.stage);

    let (mut reflection, homes) = link::link(&modules, source)?;
    let mut layout = PipelineLayout::default();
    for (module, homes) in modules.iter().zip(&homes) {
        let names = Names::of(module);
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
    reflection.derive_gl_view();
    super::linked(modules, homes, reflection)
}

fn read(stage: Stage, bytes: &[u8], entry: &str, constants: &[(u32, f64)]) -> Result<Module> {
    let (words, odd_bytes) = bytes.as_chunks();
    let words: Vec<u32> = words.iter().map(|&it| u32::from_le_bytes(it)).collect();
    let (&[spirv::MAGIC_NUMBER, version, _, bound, _, ref rest @ ..], []) = (&words[..], odd_bytes)
    else {
        return Err(invalid("it has no SPIR-V header, or is not made of words"));
    };
    let mut insts = module::instructions(rest)?;
    let model = stage.execution_model() as u32;
    insts.retain(|it| it.op != Op::EntryPoint || it.word(0) == model && it.has_string(2, entry));
    let chosen = insts.iter_mut().find(|inst| inst.op == Op::EntryPoint);
    let chosen =
        chosen.ok_or_else(|| invalid(format!("it has no {stage} entry point `{entry}`")))?;
    let (name, interface) = (
        string_words(ENTRY_POINT),
        chosen.from(2 + string_words(entry).len()),
    );
    *chosen = Inst::new(
        Op::EntryPoint,
        [&chosen.operands[..2], &name, interface].concat(),
    );
    insts.iter().try_for_each(check_supported)?;

    let words = module::binary(version, bound, &insts);
    let module = Module::read(stage, &words, &[])?;
    match &specializations(&module, constants)?[..] {
        [] => Ok(module),
        values => Module::read(stage, &words, values),
    }
}

fn check_supported(inst: &Inst) -> Result<()> {
    const SUBPASS_DATA: u32 = Dim::DimSubpassData as u32;
    const OPEN_ARRAYS: u32 = Capability::RuntimeDescriptorArray as u32;
    const ADDRESSES: u32 = Capability::PhysicalStorageBufferAddresses as u32;
    match (inst.op, &inst.operands[..]) {
        (Op::TypeSampler, _) => return Err(unsupported(SpirvFeature::SeparateSamplers)),
        (Op::TypeImage, [_, _, SUBPASS_DATA, ..]) => {
            return Err(unsupported(SpirvFeature::InputAttachments));
        }
        (Op::Capability, [OPEN_ARRAYS]) => {
            return Err(unsupported(SpirvFeature::UnsizedDescriptorArrays));
        }
        (Op::Capability, [ADDRESSES]) => return Err(unsupported(SpirvFeature::BufferAddresses)),
        _ => {}
    }
    Ok(())
}

/// The `SpecId` and the bits of each of the module's constants that is given a value.
fn specializations(module: &Module, constants: &[(u32, f64)]) -> Result<Vec<(u32, u32)>> {
    let mut found = Vec::new();
    for inst in &module.declarations {
        let given = module.spec_id(inst);
        let given = given.and_then(|id| constants.iter().rfind(|it| it.0 == id));
        if let (Some(&(id, value)), Kind::Numeric(ty, _)) = (given, &module.ty(inst.word(0)).kind) {
            if ty.scalar.size() > 4 {
                return Err(unsupported(SpirvFeature::WideConstantValues));
            }
            let bits = constant_bits(ty.scalar, value)
                .ok_or_else(|| invalid(format!("the `{ty}` constant {id} cannot be {value}")))?;
            found.push((id, bits as u32));
        }
    }
    Ok(found)
}

/// What a variable declares, if the application feeds it.
fn resource(module: &Module, names: &Names, variable: &Variable) -> Result<Option<Resource>> {
    let (element, dimensions) = module.without_arrays(variable.ty);
    let is_old_storage = module
        .decoration(element, Decoration::BufferBlock)
        .is_some();
    let block = |is_storage| block_layout(module, names, variable, is_storage);
    let kind = match (variable.class, &module.ty(element).kind) {
        (StorageClass::UniformConstant, &Kind::Texture(DataType::Image(ty))) => {
            ResourceKind::Image(ty)
        }
        (StorageClass::UniformConstant, &Kind::Texture(DataType::Sampler(ty))) => {
            ResourceKind::Combined(ty)
        }
        (StorageClass::UniformConstant, _) if variable.is_used => {
            return Err(unsupported(SpirvFeature::OtherDescriptors));
        }
        (StorageClass::StorageBuffer, _) => ResourceKind::StorageBlock(block(true)?),
        (StorageClass::Uniform, _) if is_old_storage => ResourceKind::StorageBlock(block(true)?),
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
        name: names.get(named, None).to_owned(),
        kind,
        descriptor: (variable.class != StorageClass::PushConstant).then_some(descriptor),
        is_auto_bound: false,
        dimensions,
        stages: variable
            .is_used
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
    if !variable.is_used {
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
        let has_instance_name = !names.get(variable.id, None).is_empty();
        let prefix = if has_instance_name {
            names.get(ty, None)
        } else {
            ""
        };
        let mut spelled = Vec::new();
        names.spell_out(module, ty, prefix, &mut spelled);
        for (member, name) in members.iter_mut().zip(spelled) {
            member.name = name;
        }
    }
    let size = module.extent(ty, Placement::default());
    Ok(BlockLayout { size, members })
}

/// The debug names of a module. What has none is called by the empty string.
struct Names(FxHashMap<Target, String>);

impl Names {
    fn of(module: &Module) -> Names {
        let named = module.declarations.iter().filter_map(|inst| {
            let (member, words) = match inst.op {
                Op::Name => (None, inst.from(1)),
                Op::MemberName => (Some(inst.word(1)), inst.from(2)),
                _ => return None,
            };
            let bytes = words.iter().flat_map(|word| word.to_le_bytes());
            let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
            Some((
                (inst.word(0), member),
                String::from_utf8_lossy(&bytes).into(),
            ))
        });
        Names(named.collect())
    }

    fn get(&self, id: Id, member: Option<u32>) -> &str {
        self.0.get(&(id, member)).map_or("", String::as_str)
    }

    /// Adds the GL name of each leaf of a value that is called `name`.
    fn spell_out(&self, module: &Module, ty: Id, name: &str, out: &mut Vec<String>) {
        match module.ty(ty).kind {
            Kind::Struct(ref members) => {
                let dot = if name.is_empty() { "" } else { "." };
                for (index, &member) in (0..).zip(members) {
                    let name = format!("{name}{dot}{}", self.get(ty, Some(index)));
                    self.spell_out(module, member, &name, out);
                }
            }
            Kind::Array(element, length)
                if !matches!(module.ty(element).kind, Kind::Numeric(..)) =>
            {
                for index in 0..length.count() {
                    self.spell_out(module, element, &format!("{name}[{index}]"), out);
                }
            }
            _ => out.push(name.to_owned()),
        }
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
            names.get(id, None).clone_into(&mut attribute.name);
        }
    }
}
