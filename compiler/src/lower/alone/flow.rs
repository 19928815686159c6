//! Which of a stage's variables each value depends on.

use std::ops::BitOr;

use cranelift_entity::SecondaryMap;

use super::catalogue::Catalogue;
use super::definitions::{Definition, Definitions};
use crate::interface::alone::{Fed, Variable};
use crate::interface::watch::Spots;
use crate::ir::{
    Function, FunctionId, Inst, Module, Op, Place, Role, Shape, Type, Value, Values, VariableId,
};

/// A value gets through one more loop or array in each round. What is missed is only a hint.
const MOST_ROUNDS: usize = 8;

/// Two sets of variables. Past the 128th, several share a bit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Flow {
    all: u128,
    /// Those that make the value large by being large.
    size: u128,
}

impl BitOr for Flow {
    type Output = Flow;

    fn bitor(self, other: Flow) -> Flow {
        Flow {
            all: self.all | other.all,
            size: self.size | other.size,
        }
    }
}

fn bit(variable: usize) -> u128 {
    1 << (variable % 128)
}

impl Flow {
    fn of(variable: usize) -> Flow {
        Flow {
            all: bit(variable),
            size: bit(variable),
        }
    }

    fn bounded(self) -> Flow {
        Flow { size: 0, ..self }
    }

    /// The indices of the variables, of which the stage has `count`.
    pub(super) fn variables(self, count: usize) -> Vec<usize> {
        (0..count).filter(|&it| self.all & bit(it) != 0).collect()
    }
}

pub(super) struct Flows(SecondaryMap<FunctionId, SecondaryMap<Value, Flow>>);

impl Flows {
    pub(super) fn of(module: &Module, catalogue: &Catalogue) -> Flows {
        let mut flows = Flows(SecondaryMap::new());
        let mut stored = SecondaryMap::new();
        for (id, function) in &module.functions {
            let mut finder = Finder {
                module,
                catalogue,
                function,
                flows: function.values.side_table(),
                stored: &mut stored,
                changed: true,
            };
            let definitions = Definitions::of(function);
            for _ in 0..MOST_ROUNDS {
                if std::mem::take(&mut finder.changed) {
                    finder.round(&definitions);
                }
            }
            flows.0[id] = finder.flows;
        }
        flows
    }

    pub(super) fn of_values(&self, function: FunctionId, values: &[Value]) -> Flow {
        let flows = values.iter().map(|&value| self.0[function][value]);
        flows.fold(Flow::default(), Flow::bitor)
    }

    /// Says of each variable what its size decides.
    pub(super) fn note_uses(&self, module: &Module, variables: &mut [Variable]) {
        let mut steering = 0;
        for (id, function) in &module.functions {
            let values = &function.values;
            function.body.walk(&mut |inst| {
                steering |= self.of_values(id, &steered_by(inst, values)).size;
                let indices = inst.place().map(|place| indices(module, place, values));
                for index in indices.into_iter().flatten() {
                    let size = self.0[id][index.value].size;
                    if let (Some(length), 1) = (index.length, size.count_ones()) {
                        let indexes = &mut variables[size.ilog2() as usize].indexes;
                        *indexes = Some(indexes.map_or(length, |it| it.min(length)));
                    }
                }
            });
        }
        for (index, variable) in variables.iter_mut().enumerate() {
            variable.steers = steering & bit(index) != 0;
        }
    }

    pub(super) fn fed(&self, module: &Module) -> Fed {
        let (spots, mut fed) = (Spots::new(&module.source), Fed::default());
        for (id, function) in &module.functions {
            function.body.walk(&mut |inst| {
                let mut operands = steered_by(inst, &function.values);
                let mut kind = &mut fed.accesses;
                if let Inst::Op(_) = inst {
                    inst.for_each_operand(&function.values, |&it| operands.push(it));
                    kind = &mut fed.operations;
                }
                if self.of_values(id, &operands).all != 0 {
                    kind.extend(spots.of(inst.loc(&function.values)));
                }
            });
        }
        fed
    }
}

/// A step of a path that may be out of range.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Index {
    pub(super) value: Value,
    /// The number of steps before it.
    pub(super) depth: usize,
    /// That of what it indexes, unless that is an open array.
    pub(super) length: Option<u32>,
}

/// The steps that are not constants, and those into open arrays.
pub(super) fn indices(module: &Module, place: &Place, values: &Values) -> Vec<Index> {
    let mut found = Vec::new();
    let mut shape: &Shape = &module.variables[place.variable].shape;
    for (depth, &value) in place.path.iter().enumerate() {
        let known = values.as_constant(value).map(|it| it.bits() as u32);
        if known.is_none() || matches!(shape, Shape::Array { length: None, .. }) {
            let length = shape.length();
            found.push(Index {
                value,
                depth,
                length,
            });
        }
        shape = shape.part(known).expect("the path fits");
    }
    found
}

/// The operands that are only of use while they are small.
fn steered_by(inst: &Inst, values: &Values) -> Vec<Value> {
    let mut steering = inst.place().map_or(Vec::new(), |it| it.path.to_vec());
    match inst {
        Inst::Op(value) => {
            let operation = values.as_operation(*value).expect("it is an operation");
            match operation.op {
                Op::IDiv | Op::UDiv | Op::IRem | Op::URem | Op::IShl | Op::IShr | Op::UShr => {
                    steering.push(operation.args()[1]);
                }
                _ if values.ty(*value) == Type::Bool => steering.extend(operation.args()),
                _ => {}
            }
        }
        Inst::Switch(it) => steering.push(it.selector),
        Inst::Intrinsic(it) => {
            let operands = it.operands.iter().filter(|it| it.role != Role::Data);
            steering.extend(operands.map(|it| it.value));
        }
        _ => {}
    }
    steering
}

struct Finder<'a> {
    module: &'a Module,
    catalogue: &'a Catalogue,
    function: &'a Function,
    flows: SecondaryMap<Value, Flow>,
    /// What was stored anywhere in each variable.
    stored: &'a mut SecondaryMap<VariableId, Flow>,
    changed: bool,
}

impl Finder<'_> {
    fn round(&mut self, definitions: &Definitions<'_>) {
        for definition in &definitions.list {
            match *definition {
                Definition::Inst(inst) if inst.is_construct() => {}
                Definition::Inst(inst) => self.inst(inst),
                Definition::Phi(phi) => {
                    let mut flow = Flow::default();
                    for edge in &definitions.edges[phi] {
                        let decides = edge.arm.map(|(condition, _)| self.flows[condition]);
                        flow =
                            flow | self.flows[edge.value] | decides.unwrap_or_default().bounded();
                    }
                    for &condition in &definitions.exits[phi] {
                        flow = flow | self.flows[condition].bounded();
                    }
                    self.set(phi, flow);
                }
            }
        }
    }

    fn set(&mut self, value: Value, flow: Flow) {
        self.changed |= std::mem::replace(&mut self.flows[value], flow) != flow;
    }

    fn inst(&mut self, inst: &Inst) {
        let values = &self.function.values;
        let mut flow = Flow::default();
        inst.for_each_operand(values, |&operand| flow = flow | self.flows[operand]);
        let keeps_size = match inst {
            Inst::Op(value) => keeps_size(*value, values),
            _ => inst.place().is_none(),
        };
        if !keeps_size {
            flow = flow.bounded();
        }
        if let Some(place) = inst.place() {
            let stored = &mut self.stored[place.variable];
            if let Inst::Store { value, .. } = inst {
                let more = *stored | flow | self.flows[*value];
                self.changed |= std::mem::replace(stored, more) != more;
            }
            let variables = self.catalogue.at(self.module, place, values).iter();
            flow = variables.fold(flow | *stored, |flow, &it| flow | Flow::of(it));
        }
        for &result in inst.results() {
            self.set(result, flow);
        }
    }
}

/// Whether an operation's result can be as large as its operands make it.
fn keeps_size(value: Value, values: &Values) -> bool {
    let operation = values.as_operation(value).expect("it is an operation");
    let has_constant = || (operation.args().iter()).any(|&it| values.as_constant(it).is_some());
    match operation.op {
        Op::And | Op::URem | Op::IRem | Op::UMin => !has_constant(),
        Op::UBitExtract | Op::IBitExtract | Op::BitCount | Op::Narrow8 => false,
        _ => values.ty(value) != Type::Bool,
    }
}
