//! The definitions of a function in program order, each phi with the values that reach it.

use cranelift_entity::SecondaryMap;

use crate::ir::edit::Phis;
use crate::ir::{Block, Function, Inst, Jump, Value};

/// The arm of an `if` or a `switch`: what decides, and the labels that lead there, as one number.
pub(super) type Arm = (Value, u64);

/// One way in which a phi gets its value.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) value: Value,
    /// The innermost arm that the jump is in, within the phi's construct.
    pub(super) arm: Option<Arm>,
}

pub(super) enum Definition<'f> {
    /// It comes before those inside it.
    Inst(&'f Inst),
    Phi(Value),
}

#[derive(Default)]
pub(super) struct Definitions<'f> {
    pub(super) list: Vec<Definition<'f>>,
    pub(super) edges: SecondaryMap<Value, Vec<Edge>>,
    /// For a parameter of a loop, the conditions on which that loop ends.
    pub(super) exits: SecondaryMap<Value, Vec<Value>>,
}

/// The blocks of a construct, each with its arm unless it is a loop's.
pub(super) fn arms(inst: &Inst) -> Vec<Option<Arm>> {
    match inst {
        Inst::If(it) => vec![Some((it.condition, 1)), Some((it.condition, 0))],
        Inst::Switch(it) => {
            let number = |label: &u32| super::fingerprint::mix([u64::from(*label)]);
            let labels = |labels: &[u32]| labels.iter().map(number).fold(0, u64::wrapping_add);
            let cases: Vec<u64> = it.cases.iter().map(|it| labels(&it.labels)).collect();
            let others = !cases.iter().copied().fold(0, u64::wrapping_add);
            let all = cases.into_iter().chain([others]);
            all.map(|labels| Some((it.selector, labels))).collect()
        }
        _ => vec![None; inst.blocks().count()],
    }
}

impl<'f> Definitions<'f> {
    pub(super) fn of(function: &'f Function) -> Definitions<'f> {
        let mut definitions = Definitions::default();
        definitions.block(&function.body, Phis::default(), None);
        definitions
    }

    fn block(&mut self, block: &'f Block, phis: Phis<'f>, arm: Option<Arm>) {
        let params = block.params.iter();
        self.list.extend(params.map(|&it| Definition::Phi(it)));
        for inst in &block.insts {
            self.list.push(Definition::Inst(inst));
            if inst.is_construct() {
                self.construct(inst, phis);
            }
        }
        self.connect(phis.of(block.jump), &block.args, arm);
        if let (Jump::Break, Some((condition, _))) = (block.jump, arm) {
            for &param in phis.of(Jump::Repeat) {
                self.exits[param].push(condition);
            }
        }
    }

    fn construct(&mut self, inst: &'f Inst, outer: Phis<'f>) {
        if let Inst::Loop(it) = inst {
            self.connect(&it.body.params, &it.init, None);
        }
        for (block, arm) in inst.blocks().zip(arms(inst)) {
            self.block(block, outer.inside(inst), arm);
        }
        let results = inst.results().iter();
        self.list.extend(results.map(|&it| Definition::Phi(it)));
    }

    fn connect(&mut self, phis: &[Value], values: &[Value], arm: Option<Arm>) {
        for (&phi, &value) in phis.iter().zip(values) {
            self.edges[phi].push(Edge { value, arm });
        }
    }
}
