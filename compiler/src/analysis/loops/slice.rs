//! Cuts out the part of a loop that decides its exits, as a small function of its own.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::Surroundings;
use super::subject::RangeOf;
use crate::analysis::range::Range;
use crate::ir::edit::{Copier, Phis};
use crate::ir::{Block, Case, Def, Findings, If, Inst, Jump, Loop, Switch, Value, Values};

/// Each walk over the loop follows a dependence across the back edge once. After this many, all
/// the parameters are kept, so that a long chain of them takes no quadratic time.
const MAX_WALKS: u32 = 8;

pub(super) struct Slice {
    /// The loop without the instructions, parameters and results that do not matter.
    pub(super) it: Loop,
    pub(super) values: Values,
    /// What is known of the values that it reads from outside.
    pub(super) inputs: Vec<(Value, Range)>,
    /// Its operations, as values of the function that it was cut from.
    pub(super) operations: Vec<Value>,
    /// Whether anything in it may return or discard.
    pub(super) may_return: bool,
    /// Its own name for each value of that function that it has.
    copies: FxHashMap<Value, Value>,
}

impl Slice {
    pub(super) fn of_exits(it: &Loop, around: Surroundings, range_of: RangeOf) -> Slice {
        Slice::new(it, &[], around, range_of)
    }

    /// The slice that also computes the `wanted` results.
    pub(super) fn new(
        it: &Loop,
        wanted: &[Value],
        around: Surroundings,
        range_of: RangeOf,
    ) -> Slice {
        let mut slicer = Slicer {
            around,
            needed: wanted.iter().copied().collect(),
            operations: Vec::new(),
            may_return: it.body.has_exit(Jump::Return)
                || [&it.body, &it.continuing]
                    .iter()
                    .any(|it| around.discarding.block(it)),
        };
        // The walk goes backwards. When it finds that a parameter is needed, it is already past the
        // code that computes its next value, so it is repeated until it finds nothing new.
        let mut walks = 0;
        let pruned = loop {
            walks += 1;
            if walks == MAX_WALKS {
                slicer.need_all_params(it);
            }
            let known = slicer.needed.len();
            slicer.operations.clear();
            let pruned = slicer.prune_loop(it);
            if slicer.needed.len() == known {
                break pruned;
            }
        };

        let mut whole = Block::default();
        whole.insts.push(Inst::Loop(Box::new(pruned)));
        whole.params = free_values(&whole, slicer.needed, around.values);
        let mut values = Values::default();
        let inputs: Vec<(Value, Range)> = whole
            .params
            .iter()
            .map(|&outer| {
                let range = range_of(outer);
                match range.as_constant() {
                    Some(constant) => (values.constant(constant), range),
                    None => (values.opaque(range.ty()), range),
                }
            })
            .collect();
        let args: Vec<Value> = inputs.iter().map(|&(value, _)| value).collect();
        let mut copier = Copier::between(around.values, &mut values);
        let mut copy = copier.instantiate(&whole, &args);
        let copies = copier.into_names();
        let Some(Inst::Loop(it)) = copy.insts.pop() else {
            unreachable!("the copy of a loop is a loop");
        };
        Slice {
            it: *it,
            values,
            inputs,
            operations: slicer.operations,
            may_return: slicer.may_return,
            copies,
        }
    }

    pub(super) fn copy_of(&self, value: Value) -> Option<Value> {
        self.copies.get(&value).copied()
    }

    /// Sums up all that a run depends on. Should two collide, a run is left out: no count is ever
    /// taken on its word.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for value in self.values.all() {
            match self.values[value] {
                Def::Constant(constant) => constant.hash(&mut hasher),
                Def::Op(operation) => operation.hash(&mut hasher),
                Def::Opaque => self.values.ty(value).hash(&mut hasher),
            }
        }
        for (_, range) in &self.inputs {
            match range {
                Range::Float(it) => {
                    (it.low.to_bits(), it.high.to_bits(), it.may_be_nan).hash(&mut hasher)
                }
                _ => [true, false]
                    .map(|signed| range.int().reading(signed))
                    .hash(&mut hasher),
            }
        }
        self.it.init.hash(&mut hasher);
        for block in [&self.it.body, &self.it.continuing] {
            self.hash_block(block, &mut hasher);
        }
        hasher.finish()
    }

    fn hash_block(&self, block: &Block, hasher: &mut FxHasher) {
        (block.insts.len(), block.jump as u8, &block.args).hash(hasher);
        for inst in &block.insts {
            inst.variable().hash(hasher);
            inst.for_each_operand(&self.values, |operand| operand.hash(hasher));
            inst.blocks().for_each(|it| self.hash_block(it, hasher));
        }
    }
}

/// Those of the `needed` values that come from outside `block`.
fn free_values(block: &Block, mut needed: FxHashSet<Value>, values: &Values) -> Vec<Value> {
    block.walk(&mut |inst| {
        let params = inst.blocks().flat_map(|inner| &inner.params);
        for defined in inst.results().iter().chain(params) {
            needed.remove(defined);
        }
    });
    needed.retain(|&value| values.as_constant(value).is_none());
    let mut free: Vec<Value> = needed.into_iter().collect();
    free.sort_unstable();
    free
}

struct Slicer<'a> {
    around: Surroundings<'a>,
    needed: FxHashSet<Value>,
    operations: Vec<Value>,
    may_return: bool,
}

impl Slicer<'_> {
    fn need_all_params(&mut self, it: &Loop) {
        self.needed.extend(&it.body.params);
        it.body.walk(&mut |inst| {
            self.needed
                .extend(inst.blocks().flat_map(|block| &block.params))
        });
    }

    fn prune_loop(&mut self, it: &Loop) -> Loop {
        let phis = Phis::of_loop(it);
        let continuing = self.prune_block(&it.continuing, phis);
        let body = self.prune_block(&it.body, phis);
        Loop {
            init: self.needed_args(&it.init, &it.body.params),
            results: self.keep(&it.results),
            body,
            continuing,
            findings: Findings::default(),
            ..*it
        }
    }

    fn prune_switch(&mut self, it: &Switch, phis: Phis) -> Switch {
        let cases = it.cases.iter().map(|case| Case {
            labels: case.labels.clone(),
            block: self.prune_block(&case.block, phis),
        });
        Switch {
            selector: it.selector,
            cases: cases.collect(),
            default: self.prune_block(&it.default, phis),
            results: self.keep(&it.results),
            hint: it.hint,
            loc: it.loc,
        }
    }

    fn prune_block(&mut self, block: &Block, phis: Phis) -> Block {
        let args = self.needed_args(&block.args, phis.of(block.jump));
        let mut insts: Vec<Inst> = block
            .insts
            .iter()
            .rev()
            .filter_map(|inst| self.prune(inst, phis))
            .collect();
        insts.reverse();
        Block {
            params: self.keep(&block.params),
            insts,
            jump: block.jump,
            args,
            jump_loc: block.jump_loc,
        }
    }

    fn prune(&mut self, inst: &Inst, phis: Phis) -> Option<Inst> {
        const WAYS_OUT: [Jump; 3] = [Jump::Leave, Jump::Break, Jump::Continue];
        let matters = inst
            .results()
            .iter()
            .any(|result| self.needed.contains(result))
            || inst.is_left_by_any(&WAYS_OUT)
            || self.may_return
                && (inst.is_left_by(Jump::Return) || self.around.discarding.inst(inst));
        if !matters {
            return None;
        }
        let inner = phis.inside(inst);
        let mut pruned = match inst {
            Inst::Loop(it) => Inst::Loop(Box::new(self.prune_loop(it))),
            Inst::If(it) => Inst::If(Box::new(If {
                condition: it.condition,
                then: self.prune_block(&it.then, inner),
                otherwise: self.prune_block(&it.otherwise, inner),
                results: self.keep(&it.results),
                hint: it.hint,
                loc: it.loc,
            })),
            Inst::Switch(it) => Inst::Switch(Box::new(self.prune_switch(it, inner))),
            _ => inst.clone(),
        };
        // The results of most loads, and of calls and intrinsics, are unknown whatever their
        // operands are, so those are dropped.
        match &mut pruned {
            Inst::Op(value) => self.operations.push(*value),
            Inst::Load { place, .. } if !self.around.tables.contains(place.variable) => {
                place.path.clear()
            }
            Inst::Call(call) => call.args.clear(),
            Inst::Intrinsic(intrinsic) => {
                intrinsic.place = None;
                intrinsic.operands.clear();
            }
            _ => {}
        }
        pruned.for_each_operand(self.around.values, |&operand| {
            self.needed.insert(operand);
        });
        Some(pruned)
    }

    /// The arguments whose phis are needed, which then are needed too.
    fn needed_args(&mut self, args: &[Value], phis: &[Value]) -> Vec<Value> {
        let pairs = args.iter().zip(phis);
        let passed = pairs.filter(|(_, phi)| self.needed.contains(phi));
        let passed: Vec<Value> = passed.map(|(&arg, _)| arg).collect();
        self.needed.extend(&passed);
        passed
    }

    fn keep(&self, values: &[Value]) -> Vec<Value> {
        values
            .iter()
            .copied()
            .filter(|value| self.needed.contains(value))
            .collect()
    }
}
