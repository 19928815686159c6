//! All that a pipeline must know of a shader.

use rustc_hash::FxHashSet;
use snout_spirv::{Id, Image, Kind, MatrixLayout, Module, Scalar, Target, Variable};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, StorageClass};

use super::usage::{Atomic, Usage};
use crate::{Result, ShaderDesc, Stage, Unsupported, limits};

/// What an entry point needs from the device, and what it must be given.
#[derive(Debug, Default)]
pub(crate) struct Interface {
    pub(crate) capabilities: Vec<Capability>,
    pub(crate) extensions: Vec<String>,
    pub(crate) modes: Vec<(ExecutionMode, Vec<u32>)>,
    pub(crate) bindings: Vec<Binding>,
    /// Those of the bindings that are input attachments, each with its first index.
    pub(crate) attachments: Vec<(Binding, u32)>,
    pub(crate) inputs: Vec<Port>,
    pub(crate) outputs: Vec<Port>,
    /// The components of the built-in inputs and outputs.
    pub(crate) built_in_inputs: u64,
    pub(crate) built_in_outputs: u64,
    /// The length of the output `ClipDistance`.
    pub(crate) clip_distances: u64,
    pub(crate) writes_point_size: bool,
    pub(crate) has_push_constants: bool,
    pub(crate) atomics: Vec<Atomic>,
    pub(crate) workgroup_size: [u32; 3],
    /// Without padding, but for that of an explicit layout.
    pub(crate) shared_bytes: u64,
    /// The bytes of each specialisation constant, by its `SpecId`.
    pub(crate) specialization_sizes: Vec<(u32, usize)>,
}

/// One binding of a descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub(crate) set: u32,
    pub(crate) binding: u32,
    /// A runtime array counts as one.
    pub(crate) count: u32,
    pub(crate) is_runtime_array: bool,
    pub(crate) kind: BindingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    UniformBuffer,
    StorageBuffer,
    Sampler,
    /// A storage image, or one that is sampled with a separate sampler.
    Image(Image),
    /// An image together with its sampler.
    Texture(Image),
}

/// One location of an input or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Port {
    pub(crate) location: u32,
    pub(crate) scalar: Scalar,
}

impl Interface {
    pub(crate) fn of(desc: &ShaderDesc<'_>) -> Result<Self> {
        let module = Module::read(desc.words, desc.specialization)?;
        let entry_point = module.entry_point(desc.stage, desc.entry_point)?;
        let usage = Usage::of(&module, entry_point)?;
        let modes = module.modes(entry_point);
        let mut interface = Interface {
            capabilities: module.capabilities.clone(),
            extensions: module.extensions.clone(),
            modes: modes.map(|it| (it.mode, it.operands.to_vec())).collect(),
            workgroup_size: module.workgroup_size(entry_point)?,
            specialization_sizes: specialization_sizes(&module),
            writes_point_size: usage.writes_point_size,
            atomics: usage.atomics,
            ..Interface::default()
        };
        let listed: FxHashSet<Id> = entry_point.interface.iter().copied().collect();
        for variable in &module.variables {
            // Other entry points may have other resources at the same bindings.
            let is_ours = match variable.class {
                StorageClass::Input | StorageClass::Output => listed.contains(&variable.id),
                _ => listed.contains(&variable.id) || usage.variables.contains(&variable.id),
            };
            if is_ours {
                interface.add(&module, variable, desc.stage)?;
            }
        }
        Ok(interface)
    }

    pub(crate) fn uses_addresses(&self) -> bool {
        let addresses = Capability::PhysicalStorageBufferAddresses;
        self.capabilities.contains(&addresses)
    }

    /// The operands of an execution mode, if the entry point has it.
    pub(crate) fn mode(&self, mode: ExecutionMode) -> Option<&[u32]> {
        self.modes(mode).next()
    }

    /// The same for each time that it has the mode.
    pub(crate) fn modes(&self, mode: ExecutionMode) -> impl Iterator<Item = &[u32]> {
        let found = self.modes.iter().filter(move |entry| entry.0 == mode);
        found.map(|(_, operands)| &operands[..])
    }

    fn add(&mut self, module: &Module<'_>, variable: &Variable, stage: Stage) -> Result<()> {
        let id = variable.id;
        match variable.class {
            StorageClass::Input => {
                let ty = module.type_for_a_vertex(stage, variable);
                add_ports(module, id, ty, &mut self.inputs)?;
                self.built_in_inputs += built_ins(module, id, ty).map(|it| it.1).sum::<u64>();
            }
            StorageClass::Output => {
                let ty = module.type_for_a_vertex(stage, variable);
                add_ports(module, id, ty, &mut self.outputs)?;
                for (built_in, components) in built_ins(module, id, ty) {
                    self.built_in_outputs += components;
                    if built_in == BuiltIn::ClipDistance {
                        self.clip_distances = components;
                    }
                }
            }
            StorageClass::PushConstant => self.has_push_constants = true,
            StorageClass::Workgroup => {
                let bytes = u64::from(module.extent(variable.ty, MatrixLayout::default()));
                // Blocks all lie in the same memory.
                self.shared_bytes = match module.has_decoration(variable.ty, Decoration::Block) {
                    true => self.shared_bytes.max(bytes),
                    false => self.shared_bytes + bytes,
                };
            }
            StorageClass::Private => {}
            _ => {
                let binding = binding(module, variable)?;
                self.bindings.push(binding);
                let index = module.decoration(id, Decoration::InputAttachmentIndex);
                self.attachments.extend(index.map(|index| (binding, index)));
            }
        }
        Ok(())
    }
}

fn specialization_sizes(module: &Module<'_>) -> Vec<(u32, usize)> {
    let sizes = module.constants.iter().filter_map(|constant| {
        let bytes = match module.ty(constant.ty).scalar?.bits {
            // A Boolean is given as a `VkBool32`.
            1 => 4,
            bits => bits / 8,
        };
        Some((module.spec_id(constant)?, bytes.into()))
    });
    sizes.collect()
}

fn binding(module: &Module<'_>, variable: &Variable) -> Result<Binding> {
    let (ty, length) = match module.ty(variable.ty).kind {
        Kind::Array {
            element, length, ..
        } => (element, length),
        _ => (variable.ty, Some(1)),
    };
    let count = length.unwrap_or(1);
    limits::DESCRIPTORS.check(count)?;
    let kind = match module.ty(ty).kind {
        Kind::Struct { .. } if module.is_storage_block(variable) => BindingKind::StorageBuffer,
        Kind::Struct { .. } => BindingKind::UniformBuffer,
        Kind::Sampler => BindingKind::Sampler,
        Kind::Image(image) => BindingKind::Image(image),
        Kind::SampledImage(image) => BindingKind::Texture(image),
        _ => return Err(Unsupported::OtherResources.into()),
    };
    let number = |decoration| module.decoration(variable.id, decoration).unwrap_or(0);
    Ok(Binding {
        set: number(Decoration::DescriptorSet),
        binding: number(Decoration::Binding),
        count,
        is_runtime_array: length.is_none(),
        kind,
    })
}

/// The built-ins that a variable is or holds, each with its number of components.
fn built_ins(module: &Module<'_>, variable: Id, ty: Id) -> impl Iterator<Item = (BuiltIn, u64)> {
    let members = (0..).zip(module.members(ty));
    let members = members.map(move |(index, member)| (Target::member(ty, index), member.ty));
    members
        .chain([(variable.into(), ty)])
        .filter_map(|(target, ty)| {
            Some((module.built_in(target)?, module.ty(ty).size.scalars.into()))
        })
}

/// Lists the locations of a variable. A built-in has none.
fn add_ports(module: &Module<'_>, variable: Id, ty: Id, ports: &mut Vec<Port>) -> Result<()> {
    let after = |first: Option<u32>, locations: u32| Some(first?.saturating_add(locations));
    let mut waiting = vec![(ty, module.decoration(variable, Decoration::Location))];
    let mut visits = 0;
    while let Some((id, first)) = waiting.pop() {
        let ty = module.ty(id);
        visits += 1;
        limits::PORT_PARTS.check(visits)?;
        match (ty.kind, ty.scalar) {
            (Kind::Scalar(_) | Kind::Vector { .. }, Some(scalar)) => {
                let locations = (0..ty.size.locations).filter_map(|step| after(first, step));
                ports.extend(locations.map(|location| Port { location, scalar }));
            }
            (Kind::Struct { .. }, _) => {
                let mut next = first;
                for (index, member) in (0..).zip(module.members(id)) {
                    let own = module.decoration(Target::member(id, index), Decoration::Location);
                    let place = own.or(next);
                    waiting.push((member.ty, place));
                    next = after(place, module.ty(member.ty).size.locations);
                }
            }
            _ if let (Some(_), Some((element, Some(length)))) = (first, ty.elements()) => {
                visits += u64::from(length);
                limits::PORT_PARTS.check(visits)?;
                let each = module.ty(element).size.locations;
                let places = (0..length).map(|index| after(first, index.saturating_mul(each)));
                waiting.extend(places.map(|place| (element, place)));
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use snout_spirv::{Version, assemble};

    use super::*;
    use crate::Error;

    /// The interface of a vertex shader with one output: an array of integers.
    fn with_array(length: u64) -> Result<()> {
        let text = format!(
            "OpEntryPoint Vertex %main \"main\" %output
            OpDecorate %output Location 0
            %uint = OpTypeInt 32 0
            %length = OpConstant %uint {length}
            %array = OpTypeArray %uint %length
            %pointer = OpTypePointer Output %array
            %output = OpVariable %pointer Output
            %main = OpFunction %uint None %uint
            OpFunctionEnd"
        );
        let words = assemble(&text, Version::new(1, 5)).unwrap();
        Interface::of(&ShaderDesc::new(Stage::Vertex, &words)).map(drop)
    }

    #[test]
    fn the_parts_of_a_port_have_a_limit() {
        // The array is a part, and each element counts when it is listed and when it is visited.
        let length = limits::PORT_PARTS.maximum / 2;
        assert_eq!(with_array(length - 1), Ok(()));
        assert_eq!(with_array(length), Err(Error::Limit(limits::PORT_PARTS)));
    }
}
