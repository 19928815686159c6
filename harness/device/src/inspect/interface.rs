//! All that a pipeline must know of a shader.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Decoration, ExecutionMode, StorageClass};

use super::module::{Global, Module};
use super::types::{ImageType, Kind, Scalar};
use crate::limits::Limit;
use crate::{Error, Result, ShaderDesc, Stage};

/// From this version on, an entry point lists all the variables that it uses.
const LISTS_ALL_VARIABLES: u32 = 0x0001_0400;

/// What an entry point needs from the device, and what it must be given.
#[derive(Debug, Default)]
pub(crate) struct Interface {
    pub(crate) capabilities: Vec<u32>,
    pub(crate) extensions: Vec<String>,
    modes: Vec<(u32, Vec<u32>)>,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) inputs: Vec<Port>,
    pub(crate) outputs: Vec<Port>,
    /// The components of the built-in inputs and outputs.
    pub(crate) built_in_inputs: u64,
    pub(crate) built_in_outputs: u64,
    /// The length of the output `ClipDistance`.
    pub(crate) clip_distances: u64,
    pub(crate) has_push_constants: bool,
    pub(crate) workgroup_size: [u64; 3],
    /// Without padding.
    pub(crate) shared_bytes: u64,
    /// The bytes of each specialisation constant, by its `SpecId`.
    pub(crate) specialization_sizes: Vec<(u32, usize)>,
}

/// One binding of a descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub(crate) set: u32,
    pub(crate) binding: u32,
    pub(crate) count: u32,
    pub(crate) kind: BindingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    UniformBuffer,
    StorageBuffer,
    Sampler,
    /// A storage image, or one that is sampled with a separate sampler.
    Image(ImageType),
    /// An image together with its sampler.
    Texture(ImageType),
}

/// One location of an input or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Port {
    pub(crate) location: u32,
    pub(crate) scalar: Scalar,
    pub(crate) bits: u32,
}

impl Interface {
    pub(crate) fn of(desc: &ShaderDesc<'_>) -> Result<Self> {
        let module = Module::read(desc)?;
        let modes = module.modes.iter();
        let mut interface = Interface {
            capabilities: module.capabilities.clone(),
            extensions: module.extensions.clone(),
            modes: modes
                .map(|&(mode, operands)| (mode, operands.to_vec()))
                .collect(),
            specialization_sizes: module.specialization_sizes().collect(),
            ..Interface::default()
        };
        interface.workgroup_size = interface.find_workgroup_size(&module);
        let listed: FxHashSet<u32> = module.listed.iter().copied().collect();
        for global in &module.globals {
            let is_port = [StorageClass::Input, StorageClass::Output]
                .iter()
                .any(|&class| global.class == class as u32);
            if listed.contains(&global.id) || (module.version < LISTS_ALL_VARIABLES && !is_port) {
                interface.add(&module, global, desc.stage)?;
            }
        }
        Ok(interface)
    }

    /// The operands of an execution mode, if the entry point has it.
    pub(crate) fn mode(&self, mode: ExecutionMode) -> Option<&[u32]> {
        self.modes(mode).next()
    }

    /// The same for each time that it has the mode.
    pub(crate) fn modes(&self, mode: ExecutionMode) -> impl Iterator<Item = &[u32]> {
        let found = self
            .modes
            .iter()
            .filter(move |entry| entry.0 == mode as u32);
        found.map(|(_, operands)| &operands[..])
    }

    fn find_workgroup_size(&self, module: &Module<'_>) -> [u64; 3] {
        let ids = module
            .workgroup_size
            .or(self.mode(ExecutionMode::LocalSizeId));
        match (ids, self.mode(ExecutionMode::LocalSize)) {
            (Some(&[x, y, z]), _) => [x, y, z].map(|id| module.constant(id).unwrap_or(1)),
            (_, Some(&[x, y, z])) => [x, y, z].map(u64::from),
            _ => [1; 3],
        }
    }

    fn add(&mut self, module: &Module<'_>, global: &Global, stage: Stage) -> Result<()> {
        use Stage::{Geometry, TessControl, TessEval};
        let ty = module.pointee(global.pointer_type);
        let is_per_patch = module.decoration(global.id, Decoration::Patch).is_some();
        let of_one_vertex = |has_many: bool| match module.ty(ty).kind {
            Kind::Array { element, .. } if has_many && !is_per_patch => element,
            _ => ty,
        };
        match StorageClass::from_u32(global.class) {
            Some(StorageClass::Input) => {
                let ty = of_one_vertex(matches!(stage, TessControl | TessEval | Geometry));
                add_ports(module, global.id, ty, &mut self.inputs)?;
                self.built_in_inputs +=
                    built_ins(module, global.id, ty).map(|it| it.1).sum::<u64>();
            }
            Some(StorageClass::Output) => {
                let ty = of_one_vertex(stage == TessControl);
                add_ports(module, global.id, ty, &mut self.outputs)?;
                for (built_in, components) in built_ins(module, global.id, ty) {
                    self.built_in_outputs += components;
                    if built_in == BuiltIn::ClipDistance as u32 {
                        self.clip_distances = components;
                    }
                }
            }
            Some(StorageClass::PushConstant) => self.has_push_constants = true,
            Some(StorageClass::Workgroup) => {
                let bytes = module.ty(ty).words.saturating_mul(4);
                self.shared_bytes = self.shared_bytes.saturating_add(bytes);
            }
            Some(StorageClass::Private) => {}
            _ => self.bindings.push(binding(module, global, ty)?),
        }
        Ok(())
    }
}

fn binding(module: &Module<'_>, global: &Global, ty: u32) -> Result<Binding> {
    let (ty, count) = match module.ty(ty).kind {
        Kind::Array { element, length } => {
            let unknown =
                || Error::unsupported("arrays of descriptors whose length is not a constant");
            (element, length.ok_or_else(unknown)?)
        }
        _ => (ty, 1),
    };
    Limit::DESCRIPTORS.check(count)?;
    let is_storage = global.class == StorageClass::StorageBuffer as u32
        || module.decoration(ty, Decoration::BufferBlock).is_some();
    let kind = match module.ty(ty).kind {
        Kind::Struct(_) if is_storage => BindingKind::StorageBuffer,
        Kind::Struct(_) => BindingKind::UniformBuffer,
        Kind::Sampler => BindingKind::Sampler,
        Kind::Image(image) => BindingKind::Image(image),
        Kind::SampledImage(image) => BindingKind::Texture(image),
        _ => {
            return Err(Error::unsupported(
                "resources other than blocks, images and samplers",
            ));
        }
    };
    let number = |decoration| module.decoration(global.id, decoration).unwrap_or(0);
    Ok(Binding {
        set: number(Decoration::DescriptorSet),
        binding: number(Decoration::Binding),
        count: count as u32,
        kind,
    })
}

/// The built-ins that a variable is or holds, each with its number of components.
fn built_ins(module: &Module<'_>, variable: u32, ty: u32) -> impl Iterator<Item = (u32, u64)> {
    let members = match module.ty(ty).kind {
        Kind::Struct(members) => members,
        _ => &[],
    };
    let members = (0..).zip(members).map(move |(index, &member)| {
        (
            module.member_decoration(ty, index, Decoration::BuiltIn),
            member,
        )
    });
    let all = members.chain([(module.decoration(variable, Decoration::BuiltIn), ty)]);
    all.filter_map(|(built_in, ty)| Some((built_in?, module.ty(ty).scalars.min(u32::MAX.into()))))
}

/// Lists the locations of a variable. A built-in has none.
fn add_ports(module: &Module<'_>, variable: u32, ty: u32, ports: &mut Vec<Port>) -> Result<()> {
    let mut waiting = vec![(ty, module.decoration(variable, Decoration::Location))];
    let mut visits = 0;
    while let Some((id, first)) = waiting.pop() {
        let ty = module.ty(id);
        let after = |first: Option<u32>, locations: u64| {
            Some(first?.saturating_add(locations.min(u32::MAX.into()) as u32))
        };
        let length = match ty.kind {
            Kind::Array { length, .. } if first.is_some() => length.unwrap_or(0),
            _ => 0,
        };
        visits += 1 + length.min(u32::MAX.into());
        Limit::PORT_PARTS.check(visits)?;
        match ty.kind {
            Kind::Vector { scalar, bits } => {
                let locations = (0..ty.locations.min(2)).filter_map(|step| after(first, step));
                ports.extend(locations.map(|location| Port {
                    location,
                    scalar,
                    bits,
                }));
            }
            Kind::Array { element, .. } => {
                let each = module.ty(element).locations;
                waiting
                    .extend((0..length).map(|at| (element, after(first, at.saturating_mul(each)))));
            }
            Kind::Struct(members) => {
                let mut next = first;
                for (index, &member) in (0..).zip(members) {
                    let place = module
                        .member_decoration(id, index, Decoration::Location)
                        .or(next);
                    waiting.push((member, place));
                    next = after(place, module.ty(member).locations);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use spirv::Op;

    use super::*;

    /// The interface of a vertex shader with one output: an array of integers.
    fn with_array(length: u64) -> Result<()> {
        let (main, int, count, array, pointer, output) = (1, 2, 3, 4, 5, 6);
        let (name, class) = (u32::from_le_bytes(*b"main"), StorageClass::Output as u32);
        let instructions: [(Op, &[u32]); _] = [
            (Op::EntryPoint, &[0, main, name, 0, output]),
            (Op::Decorate, &[output, Decoration::Location as u32, 0]),
            (Op::TypeInt, &[int, 32, 0]),
            (Op::Constant, &[int, count, length as u32]),
            (Op::TypeArray, &[array, int, count]),
            (Op::TypePointer, &[pointer, class, array]),
            (Op::Variable, &[pointer, output, class]),
            (Op::Function, &[int, main, 0, int]),
            (Op::FunctionEnd, &[]),
        ];
        let mut words = vec![spirv::MAGIC_NUMBER, 0x0001_0500, 0, 7, 0];
        for (op, operands) in instructions {
            words.push((operands.len() as u32 + 1) << 16 | op as u32);
            words.extend(operands);
        }
        Interface::of(&ShaderDesc::new(Stage::Vertex, &words)).map(drop)
    }

    #[test]
    fn the_parts_of_a_port_have_a_limit() {
        // The array is a part, and each element counts when it is listed and when it is visited.
        let (limit, length) = (Limit::PORT_PARTS, Limit::PORT_PARTS.maximum / 2);
        assert_eq!(with_array(length - 1), Ok(()));
        assert_eq!(with_array(length), Err(Error::Limit(limit)));
    }
}
