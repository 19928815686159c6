//! The walk that replaces each value of one 64-bit type with its two halves.

use std::mem;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::library::{Library, Routine};
use super::memory::{Plan, split_variable};
use super::prepare;
use crate::ir::edit::{Copier, Substitution};
use crate::ir::{
    Block, Builder, Function, FunctionId, Inst, Module, Op, Operation, Place, Type, Value,
    VariableId, Width,
};

/// Lowers the type `wide`, and returns whether the module had any of it.
pub(crate) fn run(module: &mut Module, wide: Type, library: &'static Library) -> bool {
    let mut splitter = Splitter {
        wide,
        library,
        plans: SecondaryMap::new(),
        functions: PrimaryMap::new(),
        renumbered: PrimaryMap::new(),
        imported: FxHashMap::default(),
        builder: Builder::default(),
        halves: FxHashMap::default(),
        substitution: Substitution::default(),
        changed: false,
    };
    for (id, variable) in &mut module.variables {
        splitter.plans[id] = split_variable(variable, wide);
        splitter.changed |= !matches!(splitter.plans[id], Plan::Unchanged);
    }
    for (_, mut function) in mem::take(&mut module.functions) {
        prepare::run(&mut function, wide);
        splitter.function(function);
    }
    module.functions = splitter.functions;
    splitter.changed
}

struct Splitter {
    wide: Type,
    library: &'static Library,
    plans: SecondaryMap<VariableId, Plan>,
    /// Those done so far, with the routines that they call before them.
    functions: PrimaryMap<FunctionId, Function>,
    renumbered: PrimaryMap<FunctionId, FunctionId>,
    /// Routines by their names.
    imported: FxHashMap<&'static str, FunctionId>,
    /// These three are of the function at hand.
    builder: Builder,
    halves: FxHashMap<Value, [Value; 2]>,
    substitution: Substitution,
    changed: bool,
}

/// The operations that make a value of this 64-bit type from its halves, and take them from it.
pub(super) fn packing(ty: Type) -> (Op, [Op; 2]) {
    match ty {
        Type::F64 => (Op::PackDouble, [Op::LowDouble, Op::HighDouble]),
        _ => (Op::Pack64, [Op::Low64, Op::High64]),
    }
}

/// Whether the operation only moves halves about, and so needs no routine.
pub(super) fn is_move(op: Op) -> bool {
    use Op::*;
    let packs = matches!(
        op,
        Pack64 | Low64 | High64 | PackDouble | LowDouble | HighDouble
    );
    packs || matches!(op, DoubleBits | BitsDouble | Select)
}

impl Splitter {
    fn function(&mut self, mut function: Function) {
        self.builder = Builder::resume(mem::take(&mut function.values));
        self.builder.folds = true;
        self.halves.clear();
        self.substitution = Substitution::default();
        self.block(&mut function.body);
        function.values = mem::take(&mut self.builder.values);
        for ty in mem::take(&mut function.results) {
            if ty == self.wide {
                function.results.extend([Type::I32; 2]);
                self.changed = true;
            } else {
                function.results.push(ty);
            }
        }
        self.renumbered.push(self.functions.push(function));
    }

    fn is_wide(&self, value: Value) -> bool {
        self.builder.ty(value) == self.wide
    }

    /// The halves of any 64-bit value, also one of the type that stays.
    fn halves_of(&mut self, value: Value) -> [Value; 2] {
        self.changed = true;
        if let Some(constant) = self.builder.values.as_constant(value) {
            return [0, 32].map(|shift| self.builder.constant((constant.bits() >> shift) as u32));
        }
        if self.is_wide(value) {
            return self.halves[&value];
        }
        let (_, unpack) = packing(self.builder.ty(value));
        unpack.map(|op| self.builder.op(op, &[value]))
    }

    /// Replaces each wide value of a list with its halves.
    fn split_uses(&mut self, values: &mut Vec<Value>) {
        if !values.iter().any(|&value| self.is_wide(value)) {
            return;
        }
        for value in mem::take(values) {
            if self.is_wide(value) {
                values.extend(self.halves_of(value));
            } else {
                values.push(value);
            }
        }
    }

    /// The same for parameters or results, whose halves are new.
    fn split_definitions(&mut self, values: &mut Vec<Value>) {
        for &value in values.iter() {
            if self.is_wide(value) {
                let halves = [Type::I32; 2].map(|ty| self.builder.values.opaque(ty));
                self.halves.insert(value, halves);
            }
        }
        self.split_uses(values);
    }

    fn block(&mut self, block: &mut Block) {
        self.split_definitions(&mut block.params);
        let capacity = block.insts.len();
        for mut inst in mem::replace(&mut block.insts, Vec::with_capacity(capacity)) {
            self.substitution
                .apply_to_inst(&mut inst, &mut self.builder.values);
            self.builder.loc = inst.loc(&self.builder.values);
            if self.replace(&inst) {
                block.insts.extend(self.builder.take_emitted());
            } else {
                self.adapt(&mut inst);
                block.insts.push(inst);
            }
        }
        self.substitution.apply_to_jump(block);
        self.split_uses(&mut block.args);
    }

    /// Emits what takes the place of `inst`, if it works on wide values.
    fn replace(&mut self, inst: &Inst) -> bool {
        match *inst {
            Inst::Load { result, ref place } if self.is_wide(result) => self.load(result, place),
            Inst::Store {
                ref place, value, ..
            } if self.is_wide(value) => self.store(place, value),
            Inst::Op(value) => {
                let operation = self.builder.values.as_operation(value).copied();
                let has_wide_operand = |it: &Operation| it.args().iter().any(|&a| self.is_wide(a));
                match operation.filter(|it| self.is_wide(value) || has_wide_operand(it)) {
                    Some(operation) => self.operation(value, &operation),
                    None => return false,
                }
            }
            _ => return false,
        }
        self.changed = true;
        true
    }

    /// Updates an instruction that only passes wide values on, or whose place may have moved.
    fn adapt(&mut self, inst: &mut Inst) {
        if let Some(place) = inst.place_mut() {
            self.plans[place.variable].follow(place, &mut self.builder);
        }
        match inst {
            Inst::Call(call) => {
                call.function = self.renumbered[call.function];
                self.split_uses(&mut call.args);
                self.split_definitions(&mut call.results);
            }
            Inst::Loop(it) => self.split_uses(&mut it.init),
            _ => {}
        }
        inst.blocks_mut().for_each(|inner| self.block(inner));
        if let Some(results) = inst.construct_results() {
            self.split_definitions(results);
        }
    }

    fn load(&mut self, result: Value, place: &Place) {
        let builder = &mut self.builder;
        let mut found = None;
        for places in self.plans[place.variable].halves(place, builder) {
            let loaded = places.map(|place| builder.load(place, Type::I32));
            found = Some(found.map_or(loaded, |earlier: [Value; 2]| {
                [0, 1].map(|half| builder.op(Op::Or, &[earlier[half], loaded[half]]))
            }));
        }
        let halves = found.unwrap_or_else(|| [builder.constant(0); 2]);
        self.halves.insert(result, halves);
    }

    fn store(&mut self, place: &Place, value: Value) {
        let halves = self.halves_of(value);
        for places in self.plans[place.variable].halves(place, &mut self.builder) {
            for (place, half) in places.into_iter().zip(halves) {
                self.builder.store(place, half);
            }
        }
    }

    fn operation(&mut self, result: Value, operation: &Operation) {
        let mut types = SmallVec::<[Type; Op::MAX_ARITY]>::new();
        let mut args = Vec::new();
        for &arg in operation.args() {
            types.push(self.builder.ty(arg));
            match self.builder.ty(arg).width() {
                Width::W64 => args.extend(self.halves_of(arg)),
                Width::W1 | Width::W8 | Width::W16 | Width::W32 => args.push(arg),
            }
        }
        let parts = match (operation.op, &args[..]) {
            (op, _) if !is_move(op) => self.apply(self.library.routine(op, &types), args),
            (Op::Low64 | Op::LowDouble, &[low, _]) => vec![low],
            (Op::High64 | Op::HighDouble, &[_, high]) => vec![high],
            (Op::Select, _) => [1, 2]
                .map(|half| {
                    self.builder
                        .op(Op::Select, &[args[0], args[half], args[half + 2]])
                })
                .into(),
            _ => args,
        };
        let ty = self.builder.ty(result);
        match parts[..] {
            [low, high] if ty == self.wide => drop(self.halves.insert(result, [low, high])),
            [_, _] => {
                let packed = self.builder.op(packing(ty).0, &parts);
                self.substitution.replace(result, packed);
            }
            _ => self.substitution.replace(result, parts[0]),
        }
    }

    /// Inlines or calls a routine, and returns its results.
    fn apply(&mut self, routine: &'static Routine, args: Vec<Value>) -> Vec<Value> {
        let function = &routine.function;
        if routine.is_inlined {
            let mut copier = Copier::between(&function.values, &mut self.builder.values);
            let mut body = copier.instantiate(&function.body, &args);
            body.relocate(&mut self.builder.values, self.builder.loc);
            for inst in body.insts {
                self.builder.push(inst);
            }
            return body.args;
        }
        let imported = self.imported.entry(&function.name);
        let id = *imported.or_insert_with(|| self.functions.push(function.clone()));
        self.builder.call(id, args, &function.results)
    }
}
