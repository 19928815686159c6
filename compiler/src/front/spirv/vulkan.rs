//! Binaries that were made for Vulkan, and that a GL script is to drive.
//!
//! Each is brought into the form that the linker of GL's SPIR-V takes: one entry point called
//! `main`, GL's numbers for sets and bindings, and a uniform block for the push constants. The
//! reflection then gets the module's debug names, by which scripts set things.

use rustc_hash::FxHashMap;
use snout_spirv::string_words;
use spirv::{Capability, Decoration, Dim, ExecutionMode, Op, StorageClass};

use super::link::{self, Home, Homes};
use super::module::{self, ENTRY_POINT, Id, Inst, Module, Target, Variable};
use super::types::Kind;
use super::{Result, in_stage, invalid, unsupported};
use crate::error::SpirvFeature;
use crate::front::Linked;
use crate::front::vulkan::{Declared, ResourceClass, constant_bits, gl_numbers};
use crate::interface::reflection::{BlockMember, DataType, Reflection, UniformStorage};
use crate::{Language, ProgramSource, Stage};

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
    renumber(&mut modules);

    let (mut reflection, mut homes) = link::link(&modules, source.separable)?;
    reflection.vulkan = true;
    (reflection.uniform_blocks.iter_mut()).for_each(|block| block.members.clear());
    for (module, homes) in modules.iter().zip(&mut homes) {
        homes.is_vulkan = true;
        give_names(module, homes, &mut reflection)?;
    }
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
    insts.iter_mut().try_for_each(adapt)?;

    let words = module::binary(version, bound, &insts);
    let module = Module::read(stage, &words, &[])?;
    match &specializations(&module, constants)?[..] {
        [] => Ok(module),
        values => Module::read(stage, &words, values),
    }
}

fn adapt(inst: &mut Inst) -> Result<()> {
    const PUSH_CONSTANT: u32 = StorageClass::PushConstant as u32;
    const UPPER_LEFT: u32 = ExecutionMode::OriginUpperLeft as u32;
    const SUBPASS_DATA: u32 = Dim::DimSubpassData as u32;
    const OPEN_ARRAYS: u32 = Capability::RuntimeDescriptorArray as u32;
    const ADDRESSES: u32 = Capability::PhysicalStorageBufferAddresses as u32;
    match (inst.op, &mut inst.operands[..]) {
        (Op::TypePointer, [_, class @ PUSH_CONSTANT, ..])
        | (Op::Variable, [_, _, class @ PUSH_CONSTANT, ..]) => {
            *class = StorageClass::Uniform as u32
        }
        // GL's lower left corner is the device's upper left one.
        (Op::ExecutionMode, [_, mode @ UPPER_LEFT]) => {
            *mode = ExecutionMode::OriginLowerLeft as u32
        }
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

fn declared(module: &Module, variable: &Variable) -> Option<Declared> {
    let (element, lengths) = module.without_arrays(variable.ty);
    let is_old_storage = module
        .decoration(element, Decoration::BufferBlock)
        .is_some();
    let class = match (variable.class, &module.ty(element).kind) {
        (StorageClass::UniformConstant, Kind::Texture(DataType::Image(_))) => ResourceClass::Image,
        (StorageClass::UniformConstant, _) => ResourceClass::Texture,
        (StorageClass::StorageBuffer, _) => ResourceClass::StorageBlock,
        (StorageClass::Uniform, _) if is_old_storage => ResourceClass::StorageBlock,
        (StorageClass::Uniform, _) => ResourceClass::UniformBlock,
        _ => return None,
    };
    let of = |decoration| module.decoration(variable.id, decoration);
    Some(Declared {
        class,
        set: of(Decoration::DescriptorSet).unwrap_or(0),
        binding: of(Decoration::Binding),
        elements: lengths.into_iter().fold(1, u32::saturating_mul),
    })
}

fn renumber(modules: &mut [Module]) {
    let (mut owners, mut all) = (Vec::new(), Vec::new());
    for (index, module) in modules.iter().enumerate() {
        for variable in &module.variables {
            if let Some(resource) = declared(module, variable) {
                owners.push((index, variable.id));
                all.push(resource);
            }
        }
    }
    for ((index, id), number) in owners.into_iter().zip(gl_numbers(&all)) {
        modules[index].decorate((id, None), &[Decoration::Binding as u32, number]);
    }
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

fn give_names(module: &Module, homes: &Homes, reflection: &mut Reflection) -> Result<()> {
    let names = Names::of(module);
    for variable in &module.variables {
        let name = names.get(variable.id, None);
        match homes.variables.get(&variable.id) {
            Some(&Home::Attribute { location }) => {
                let mut attributes = reflection.attributes.iter_mut();
                if let Some(attribute) = attributes.find(|it| it.device_location == location) {
                    name.clone_into(&mut attribute.name);
                }
            }
            Some(Home::Loose { arrays, .. }) => {
                for uniform in &mut reflection.uniforms {
                    if let UniformStorage::Opaque { descriptor, .. } = uniform.storage
                        && arrays.iter().any(|it| it.binding == descriptor.binding)
                    {
                        name.clone_into(&mut uniform.name);
                    }
                }
            }
            Some(&Home::Block { binding }) => {
                name_block(module, &names, variable, binding, reflection)?
            }
            _ => {}
        }
    }
    Ok(())
}

/// Lists the members of a uniform block under this stage's names, beside those of other stages.
fn name_block(
    module: &Module,
    names: &Names,
    variable: &Variable,
    binding: u32,
    reflection: &mut Reflection,
) -> Result<()> {
    let (ty, _) = module.without_arrays(variable.ty);
    let blocks = reflection.uniform_blocks.iter_mut();
    for block in blocks.filter(|block| block.descriptor.binding == binding) {
        names.get(ty, None).clone_into(&mut block.name);
        let has_instance_name = !names.get(variable.id, None).is_empty();
        let prefix = if has_instance_name { &block.name } else { "" };
        let (leaves, mut spelled) = (module.leaves(ty)?, Vec::new());
        names.spell_out(module, ty, prefix, &mut spelled);
        for (leaf, name) in leaves.iter().zip(spelled) {
            let member = link::block_member(leaf)?;
            block.members.push(BlockMember { name, ..member });
        }
    }
    Ok(())
}
