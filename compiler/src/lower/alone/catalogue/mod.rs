//! Lists the variables that a stage's code uses, and the memories that they lie in.
//!
//! Shapes and offsets are the IR's. The reflection and the front end's notes add what the IR lacks:
//! the source's names, and signs, booleans and matrices.

mod blocks;
mod images;
mod ports;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv::BuiltIn;

use super::records::{Field, Records};
use crate::CompileError;
use crate::interface::alone::{
    Home, Interface, Launch, Layout, Memory, MemoryKind, Nature, Variable,
};
use crate::interface::reflection::{NumericType, Reflection, Resource, ScalarType};
use crate::ir::{
    self, Effect, Function, Inst, IntrinsicKind, Jump, Module, Place, Shape, Storage, Type, Values,
    VariableId,
};

/// A part of an IR variable: the members that lead to it, or an element of GL's array of samplers.
/// In a block, no members stand for the length of its open array.
type Key = (VariableId, SmallVec<[u32; 4]>);

pub(super) struct Catalogue {
    pub(super) interface: Interface,
    /// The variables that each part stands for. Only an unknown element of an array has several.
    parts: FxHashMap<Key, Vec<usize>>,
}

impl Catalogue {
    pub(super) fn of(
        module: &Module,
        reflection: &Reflection,
        records: &Records,
    ) -> Result<Catalogue, CompileError> {
        let mut lister = Lister {
            module,
            reflection,
            records,
            variables: Vec::new(),
            memories: Vec::new(),
            known: FxHashMap::default(),
            names: blocks::Names::of(reflection),
            scalars: 0,
        };
        let mut parts = FxHashMap::default();
        if matches!(records.launch, Launch::Dispatch { .. }) {
            lister.groups();
        }
        for function in module.functions.values() {
            let mut insts = Vec::new();
            function.body.walk(&mut |inst| insts.push(inst));
            for inst in insts {
                lister.inst(inst, &function.values, &mut parts)?;
            }
        }
        lister.name_apart();
        let interface = Interface {
            unused: lister.unused(),
            variables: lister.variables,
            memories: lister.memories,
            constants: module.source.declared.constants.clone(),
            has_halves: module.functions.values().any(computes_halves),
            launch: records.launch,
            hits: records.hits.into(),
        };
        Ok(Catalogue { interface, parts })
    }

    /// The variables that a place may be in. There are none for what is the shader's own.
    pub(super) fn at(&self, module: &Module, place: &Place, values: &Values) -> &[usize] {
        let found = self.parts.get(&key(module, place, values));
        found.map_or(&[], Vec::as_slice)
    }
}

fn computes_halves(function: &Function) -> bool {
    let mut found = false;
    function.body.walk(&mut |inst| {
        found |= matches!(inst, Inst::Op(it) if function.values.ty(*it) == Type::F16);
    });
    found
}

fn key(module: &Module, place: &Place, values: &Values) -> Key {
    let variable = &module.variables[place.variable];
    let mut members = SmallVec::new();
    match variable.storage {
        Storage::Resource { .. } => members.extend(place.constant_path(values).take(1)),
        Storage::Uniform { .. } | Storage::Buffer { .. } | Storage::PushConstant => {
            let mut shape = &variable.shape;
            for &step in &place.path {
                let index = values.as_constant(step).map(|it| it.bits() as u32);
                members.extend(index.filter(|_| matches!(shape, Shape::Struct(_))));
                shape = shape.part(index).expect("the path fits");
            }
            if !matches!(shape, Shape::Scalar(_)) {
                members.clear();
            }
        }
        _ => {}
    }
    (place.variable, members)
}

/// What makes two uses one variable, or one memory.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Memory(Option<(u32, u32, u32)>),
    /// An output or not, and its name, owner and scalars.
    Port(bool, String, u32, ScalarType),
    Field(Field),
    Length(usize),
    /// The one variable of a memory.
    Contents(usize),
}

struct Lister<'a> {
    module: &'a Module,
    reflection: &'a Reflection,
    records: &'a Records,
    variables: Vec<Variable>,
    memories: Vec<Memory>,
    known: FxHashMap<Identity, usize>,
    names: blocks::Names,
    /// Those of all layouts so far.
    scalars: usize,
}

impl Lister<'_> {
    fn inst(
        &mut self,
        inst: &Inst,
        values: &Values,
        parts: &mut FxHashMap<Key, Vec<usize>>,
    ) -> Result<(), CompileError> {
        let (mut sampler, mut writes) = (None, matches!(inst, Inst::Store { .. }));
        if inst.blocks().any(|it| it.jump == Jump::Discard) {
            self.event(Field::Discarded);
        }
        if let Inst::Intrinsic(it) = inst {
            sampler = it.sampler_place();
            writes = it.kind.effect() == Effect::Writes && it.kind != IntrinsicKind::AtomicLoad;
            match it.kind {
                IntrinsicKind::Demote => self.event(Field::Discarded),
                IntrinsicKind::EmitVertex => self.event(Field::Emitted),
                _ => {}
            }
        }
        for place in inst.place().into_iter().chain(&sampler) {
            let key = key(self.module, place, values);
            if !parts.contains_key(&key) {
                parts.insert(key.clone(), self.list(&key)?);
            }
            for &index in &parts[&key] {
                self.variables[index].is_written |= writes;
                if let Home::Groups { axes } = &mut self.variables[index].home {
                    let known = place.constant_path(values).next();
                    for (axis, is_read) in (0..).zip(axes) {
                        *is_read |= known.is_none_or(|it| it == axis);
                    }
                }
            }
        }
        Ok(())
    }

    fn list(&mut self, (id, members): &Key) -> Result<Vec<usize>, CompileError> {
        use BuiltIn::{GlobalInvocationId, NumWorkgroups, WorkgroupId};
        let variable = &self.module.variables[*id];
        Ok(match variable.storage {
            Storage::Input(ir::Interface::BuiltIn(
                GlobalInvocationId | NumWorkgroups | WorkgroupId,
            )) => vec![0],
            Storage::Input(_) | Storage::Output(_) => Vec::from_iter(self.port(variable)),
            _ if variable.attachment.is_some() => Vec::from_iter(self.port(variable)),
            Storage::Resource { binding } => self.images(variable, binding, members.first()),
            Storage::Uniform { .. } | Storage::Buffer { .. } | Storage::PushConstant => {
                match members.is_empty() {
                    true => vec![self.length(variable)],
                    false => vec![self.member(variable, members)?],
                }
            }
            _ => Vec::new(),
        })
    }

    fn groups(&mut self) {
        let (name, place) = ("gl_NumWorkGroups".to_owned(), "dispatch".to_owned());
        self.add(
            name,
            place,
            vector(ScalarType::Uint, 3),
            Home::Groups { axes: [false; 3] },
        );
    }

    fn add(&mut self, name: String, place: String, ty: NumericType, home: Home) -> usize {
        self.variables.push(Variable {
            name: if name.is_empty() { place.clone() } else { name },
            place,
            ty,
            home,
            nature: Nature::Plain,
            is_written: false,
            steers: false,
            indexes: None,
        });
        self.variables.len() - 1
    }

    /// The index of a variable or a memory, which `make` adds if it is new.
    fn find_or(&mut self, identity: Identity, make: impl FnOnce(&mut Self) -> usize) -> usize {
        if let Some(&index) = self.known.get(&identity) {
            return index;
        }
        let index = make(self);
        self.known.insert(identity, index);
        index
    }

    fn memory(&mut self, memory: Memory) -> usize {
        let descriptor = memory.descriptor.map(|it| (it.set, it.binding, it.element));
        self.find_or(Identity::Memory(descriptor), |lister| {
            lister.memories.push(memory);
            lister.memories.len() - 1
        })
    }

    /// Two views of a buffer may have members of one name, and so may an input and an output.
    fn name_apart(&mut self) {
        let mut counts = FxHashMap::<String, u32>::default();
        for variable in &mut self.variables {
            let count = counts.entry(variable.name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                variable.name += &format!("#{count}");
            }
        }
    }

    fn unused(&self) -> Vec<String> {
        let names = self.variables.iter().map(|it| &*it.name);
        let roots = names.clone().filter_map(|it| it.split('.').next());
        let used: FxHashSet<&str> = names.chain(roots).collect();
        let resources = self.reflection.resources.iter();
        let resources = resources.filter(|it| it.kind.block().is_none());
        let declared = (self.module.source.declared.globals.iter().cloned())
            .chain(resources.map(|it| it.name.clone()))
            .chain(self.names.all());
        let mut unused: Vec<String> = declared.filter(|it| !it.is_empty()).collect();
        unused.retain(|name| !used.contains(&**name));
        unused.sort_unstable();
        unused.dedup();
        unused
    }
}

fn vector(scalar: ScalarType, rows: u32) -> NumericType {
    NumericType {
        scalar,
        columns: 1,
        rows: rows as u8,
    }
}

/// What is taken for a scalar of which only the IR knows.
fn scalar_type(ty: Type) -> ScalarType {
    match ty {
        Type::Bool => ScalarType::Bool,
        Type::F16 => ScalarType::Float16,
        Type::F32 => ScalarType::Float,
        Type::F64 => ScalarType::Double,
        _ => ScalarType::integer(ty.bits(), false),
    }
}

/// The type of the scalars in any arrays and vectors.
fn innermost(shape: &Shape) -> Option<Type> {
    match shape {
        Shape::Scalar(ty) => Some(*ty),
        _ => innermost(shape.part(None)?),
    }
}

/// The descriptors in any arrays of them.
fn descriptor_count(shape: &Shape) -> u32 {
    match shape {
        Shape::Array {
            element, length, ..
        } => descriptor_count(element).saturating_mul(length.unwrap_or(Resource::UNSIZED_LENGTH)),
        _ => 1,
    }
}

impl Layout {
    /// One that fills a memory with elements of so many scalars, each of this size.
    fn filling(memory: usize, scalars: u32, size: u32) -> Layout {
        Layout {
            memory,
            scalars: (0..scalars).map(|index| (index, index * size)).collect(),
            span: scalars,
            stride: Some(scalars * size),
        }
    }
}

impl Memory {
    fn new(kind: MemoryKind, binding: Option<ir::Binding>) -> Memory {
        Memory {
            kind,
            descriptor: binding.map(Into::into),
            count: 1,
            bytes: 0,
            stride: 0,
        }
    }
}
