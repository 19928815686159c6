//! A hash of each value by what it computes, in which no name or place has a part.
//!
//! Sums, products and quotients are worked out in the integers modulo a prime, with a random number
//! for each input. So values that are equal as rational functions have one hash, however they are
//! associated or ordered. Every other operation scrambles its operands' hashes.

use std::hash::Hash;

use cranelift_entity::SecondaryMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::catalogue::Catalogue;
use super::definitions::{Arm, Definition, Definitions};
use super::records::image_in;
use crate::Stage;
use crate::ir::{
    Block, Constant, Effect, Function, FunctionId, Inst, Interface, Intrinsic, IntrinsicKind,
    Module, Op, Place, Shape, Slot, Storage, Value, VariableId,
};

const PRIME: u64 = (1 << 61) - 1;

/// Scrambles some numbers into one below the prime.
pub(super) fn mix(numbers: impl IntoIterator<Item = u64>) -> u64 {
    let step = |so_far: u64, number: u64| {
        let wide = u128::from(so_far ^ number) * 0x9e37_79b9_7f4a_7c15;
        (wide as u64 ^ (wide >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d)
    };
    numbers.into_iter().chain([0]).fold(0x6a09_e667, step) % PRIME
}

/// Names do not change when rows are added to a table, as discriminants do.
fn of_name(name: &str) -> u64 {
    let mut hasher = Xxh3Default::new();
    name.hash(&mut hasher);
    hasher.digest() % PRIME
}

fn add(a: u64, b: u64) -> u64 {
    (a + b) % PRIME
}

fn negate(a: u64) -> u64 {
    (PRIME - a) % PRIME
}

fn multiply(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

fn reciprocal(a: u64) -> u64 {
    // By Fermat's little theorem.
    let bits = (0..61).rev().map(|bit| (PRIME - 2) >> bit & 1 == 1);
    bits.fold(1, |power, is_set| {
        multiply(multiply(power, power), if is_set { a } else { 1 })
    })
}

/// A sum, in which order does not count.
fn bag(numbers: impl IntoIterator<Item = u64>) -> u64 {
    numbers.into_iter().map(|it| mix([it])).fold(0, add)
}

fn of_constant(constant: Constant) -> u64 {
    let (is_negative, magnitude) = match constant.as_float() {
        None => (constant.signed() < 0, constant.signed().unsigned_abs()),
        Some(number) if !number.is_finite() => return mix([number.to_bits()]),
        Some(number) => {
            let (fraction, exponent) = libm::frexp(number.abs());
            let whole = libm::ldexp(fraction, 53) as u64;
            // 2 to the 61st is 1.
            let power = 1 << (exponent - 53).rem_euclid(61);
            (number < 0.0, multiply(whole, power))
        }
    };
    match is_negative {
        true => negate(magnitude % PRIME),
        false => magnitude % PRIME,
    }
}

pub(super) struct Fingerprints<'a> {
    module: &'a Module,
    catalogue: &'a Catalogue,
    ids: &'a [u64],
    values: SecondaryMap<FunctionId, SecondaryMap<Value, u64>>,
    /// What has been stored so far in each variable that only the shader sees.
    stored: SecondaryMap<VariableId, u64>,
}

impl<'a> Fingerprints<'a> {
    /// `ids` stand for the variables of the catalogue.
    pub(super) fn of(module: &'a Module, catalogue: &'a Catalogue, ids: &'a [u64]) -> Self {
        let mut all = Fingerprints {
            module,
            catalogue,
            ids,
            values: SecondaryMap::new(),
            stored: SecondaryMap::new(),
        };
        for (id, variable) in &module.variables {
            let first = variable.initializer.iter().flat_map(|it| it.iter());
            all.stored[id] = mix(first.copied());
        }
        for (id, function) in &module.functions {
            for value in function.values.all() {
                all.values[id][value] = function.values.as_constant(value).map_or(0, of_constant);
            }
            for (position, &param) in (0..).zip(&function.body.params) {
                all.values[id][param] = mix([position]);
            }
            // The second round carries what the end of a loop computes to its top.
            let definitions = Definitions::of(function);
            for _ in 0..2 {
                all.round(id, &definitions);
            }
        }
        all
    }

    fn round(&mut self, id: FunctionId, definitions: &Definitions<'_>) {
        for definition in &definitions.list {
            match *definition {
                Definition::Phi(phi) if definitions.edges[phi].is_empty() => {}
                Definition::Phi(phi) => {
                    let edges = definitions.edges[phi].iter();
                    let edges =
                        edges.map(|it| mix([self.arm(id, it.arm), self.value(id, it.value)]));
                    self.values[id][phi] = bag(edges);
                }
                Definition::Inst(inst) if inst.is_construct() => {}
                Definition::Inst(Inst::Op(value)) => {
                    self.values[id][*value] = self.operation(id, *value);
                }
                Definition::Inst(inst) => {
                    let own = self.inst(id, inst);
                    let variable = inst.variable().filter(|&it| self.is_own(it));
                    if let (Some(variable), true) = (variable, has_effect(inst)) {
                        self.stored[variable] = add(self.stored[variable], own);
                    }
                    let contents = variable.map_or(0, |it| self.stored[it]);
                    for (position, &result) in (0..).zip(inst.results()) {
                        self.values[id][result] = mix([own, contents, position]);
                    }
                }
            }
        }
    }

    fn is_own(&self, variable: VariableId) -> bool {
        let storage = self.module.variables[variable].storage;
        storage.is_internal() || matches!(storage, Storage::Shared | Storage::SharedBlock)
    }

    fn function(&self, id: FunctionId) -> &'a Function {
        &self.module.functions[id]
    }

    pub(super) fn value(&self, function: FunctionId, value: Value) -> u64 {
        self.values[function][value]
    }

    pub(super) fn arm(&self, function: FunctionId, arm: Option<Arm>) -> u64 {
        arm.map_or(0, |(condition, labels)| {
            mix([self.value(function, condition), labels])
        })
    }

    fn operation(&self, id: FunctionId, value: Value) -> u64 {
        let values = &self.function(id).values;
        let operation = values.as_operation(value).expect("it is an operation");
        let arg = |index: usize| self.value(id, operation.args()[index]);
        match operation.op {
            Op::FAdd | Op::IAdd => add(arg(0), arg(1)),
            Op::FSub | Op::ISub => add(arg(0), negate(arg(1))),
            Op::FNeg | Op::INeg => negate(arg(0)),
            Op::FMul | Op::IMul => multiply(arg(0), arg(1)),
            Op::FDiv if arg(1) != 0 => multiply(arg(0), reciprocal(arg(1))),
            Op::FFma => add(multiply(arg(0), arg(1)), arg(2)),
            op => {
                let mut args: Vec<u64> = (0..op.arity()).map(arg).collect();
                if op.is_commutative() {
                    args[..2].sort_unstable();
                }
                mix(args.into_iter().chain([of_name(op.name())]))
            }
        }
    }

    /// That of an operation and its operands, even where another gives the same value.
    pub(super) fn spelling(&self, id: FunctionId, value: Value, is_deep: bool) -> u64 {
        let values = &self.function(id).values;
        let operation = values.as_operation(value).expect("it is an operation");
        let args = (0..).zip(operation.args()).map(|(position, &arg)| {
            let is_known = is_deep || values.as_constant(arg).is_some();
            let own = if is_known { self.value(id, arg) } else { PRIME };
            mix([own, position * u64::from(!operation.op.is_commutative())])
        });
        mix([of_name(operation.op.name()), bag(args)])
    }

    /// A variable of the interface is known by its id, and any other by its size.
    pub(super) fn place(&self, id: FunctionId, place: &Place) -> u64 {
        let values = &self.function(id).values;
        let variable = &self.module.variables[place.variable];
        let listed = self.catalogue.at(self.module, place, values);
        let mut parts = vec![bag(listed.iter().map(|&it| self.ids[it]))];
        let mut path = &place.path[..];
        match variable.storage {
            Storage::Input(Interface::BuiltIn(it)) => parts.push(it as u64),
            Storage::Input(_) | Storage::Output(_) => {
                let mut ports = self.module.source.declared.ports.iter();
                let port = ports.find(|it| it.storage == variable.storage);
                parts.extend(port.map(|it| u64::from(it.index)));
            }
            // The element of GL's array of samplers only says which uniform it is.
            Storage::Resource { .. } if place.is_constant(values) => path = &[],
            _ if listed.is_empty() => parts.push(variable.shape.scalar_count() as u64),
            _ => {}
        }
        let mut shape = &variable.shape;
        for &step in path {
            if listed.is_empty() || !matches!(shape, Shape::Struct(_)) {
                parts.push(self.value(id, step));
            }
            let index = values.as_constant(step).map(|it| it.bits() as u32);
            shape = shape.part(index).expect("the path fits");
        }
        mix(parts)
    }

    /// That of an instruction which is no operation, without the blocks inside it.
    pub(super) fn inst(&self, id: FunctionId, inst: &Inst) -> u64 {
        let place = inst.place().map_or(0, |place| self.place(id, place));
        let value = |&value: &Value| self.value(id, value);
        let own = match inst {
            Inst::Store { value: stored, .. } => value(stored),
            Inst::Intrinsic(it) => self.intrinsic(id, it),
            Inst::Call(it) => mix(it.args.iter().map(value)),
            Inst::Loop(it) => bag(it.init.iter().map(value)),
            _ => 0,
        };
        mix([place, own])
    }

    fn intrinsic(&self, id: FunctionId, intrinsic: &Intrinsic) -> u64 {
        let operands = intrinsic.operands.iter();
        let operands = operands.flat_map(|it| [of_name(it.role.name()), self.value(id, it.value)]);
        let sampler = intrinsic.sampler_place().map(|it| self.place(id, &it));
        mix(operands
            .chain(sampler)
            .chain([of_name(intrinsic.kind.name())]))
    }

    /// What an instruction adds to the hash of its stretch. Operations count through their uses.
    pub(super) fn effect(&self, id: FunctionId, inst: &Inst) -> u64 {
        match has_effect(inst) || matches!(inst, Inst::Loop(_)) {
            true => self.inst(id, inst),
            false => 0,
        }
    }

    pub(super) fn jump(&self, id: FunctionId, block: &Block) -> u64 {
        let args = bag(block.args.iter().map(|&it| self.value(id, it)));
        mix([block.jump as u64, args])
    }

    pub(super) fn of_module(&self) -> u64 {
        let mut parts = Vec::new();
        for (id, function) in &self.module.functions {
            function.body.walk(&mut |inst| {
                parts.push(self.effect(id, inst));
                for (block, arm) in inst.blocks().zip(super::definitions::arms(inst)) {
                    parts.push(mix([self.arm(id, arm), self.jump(id, block)]));
                }
            });
        }
        bag(parts.into_iter().filter(|&it| it != 0))
    }

    /// That of all that a stage declares, and that has no effect while it runs alone.
    pub(super) fn of_declarations(&self) -> Option<u64> {
        let module = self.module;
        let modes = module
            .modes
            .iter()
            .filter(|_| module.stage != Stage::Compute);
        let modes = modes.map(|it| {
            let operands = it.operands.iter().map(|&it| u64::from(it));
            mix(operands.chain([it.mode as u64]))
        });
        let mut parts: Vec<u64> = modes.collect();
        for id in module.named_variables().iter() {
            let variable = &module.variables[id];
            let format = image_in(&variable.shape).and_then(|it| it.storage);
            parts.extend(format.map(|it| mix([it as u64, 0])));
            parts.extend(
                variable
                    .capture
                    .map(|it| mix([it.buffer, it.stride, it.offset, it.stream].map(u64::from))),
            );
            if let Storage::Input(Interface::Slot(slot)) | Storage::Output(Interface::Slot(slot)) =
                variable.storage
                && qualifiers(slot) != qualifiers(Slot::default())
            {
                parts.push(qualifiers(slot));
            }
        }
        // How many components have a qualifier depends on which of them are used.
        parts.sort_unstable();
        parts.dedup();
        (!parts.is_empty()).then(|| bag(parts))
    }
}

fn qualifiers(slot: Slot) -> u64 {
    let (interpolation, sampling) = (slot.interpolation as u64, slot.sampling as u64);
    mix([interpolation, sampling, slot.blend_index.into()])
}

fn has_effect(inst: &Inst) -> bool {
    match inst {
        Inst::Store { .. } | Inst::Call(_) => true,
        Inst::Intrinsic(it) => it.kind.effect() == Effect::Writes && it.kind != IntrinsicKind::Note,
        _ => false,
    }
}
