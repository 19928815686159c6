//! Switches. The IR's cases do not fall through, so each run of cases that do becomes one.

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{Id, Instruction};

use super::Reader;
use super::graph::Graph;
use super::structure::{Scope, empty};
use crate::front::spirv::Result;
use crate::interface::reflection::ScalarType;
use crate::ir::{self, Block, Constant, Jump, Op, Type, Value};

/// A block that a switch branches to.
#[derive(Default)]
struct Case {
    target: Id,
    labels: Vec<u32>,
    is_default: bool,
    /// The index of the case that it falls through to.
    next: Option<usize>,
}

impl<'m> Reader<'m> {
    pub(super) fn switch(
        &mut self,
        graph: &Graph<'m>,
        it: Instruction<'m>,
        merge: Id,
        outer: Scope,
    ) -> Result<()> {
        let scope = Scope {
            end: None,
            leave: Some(merge),
            ..outer
        };
        let (selector, labels) = self.selector(it)?;
        let cases = find_cases(graph, &labels, it.first::<2>()?[1], scope);
        let Some(runs) = runs(&cases) else {
            return Err(self.unstructured("the cases of a switch do not fall through in lines"));
        };
        let mut labelled = Vec::new();
        let mut default = empty(Jump::Leave);
        for run in runs {
            let block = self.run_of_cases(graph, selector, &run, scope)?;
            if run.iter().any(|case| case.is_default) {
                default = block;
            } else {
                let labels = run.iter().flat_map(|case| &case.labels).copied().collect();
                labelled.push(ir::Case { labels, block });
            }
        }
        self.b.push_switch(selector, labelled, default, &[]);
        Ok(())
    }

    /// A 32-bit selector, and each of its labels with its target.
    fn selector(&mut self, it: Instruction<'m>) -> Result<(Value, Vec<(u32, Id)>)> {
        let selector = self.scalar(it.first::<1>()?[0])?;
        let ty = self.b.ty(selector);
        let words = 1 + ty.bits().div_ceil(32) as usize;
        // A small label may be extended with its sign.
        let cases = it.cases(ty == Type::I64);
        let cases: Vec<(u64, Id)> = cases.map(|it| (it.0 & ty.mask(), it.1)).collect();
        let distinct: FxHashSet<u64> = cases.iter().map(|&(label, _)| label).collect();
        if !ty.is_int() || it.after(2).len() != distinct.len() * words {
            return Err(self.invalid("a switch takes an integer, and labels that all differ"));
        }
        if ty != Type::I64 {
            let selector = self.cast(selector, ScalarType::Uint);
            let narrow = |(label, target)| (label as u32, target);
            return Ok((selector, cases.into_iter().map(narrow).collect()));
        }
        // The cases are numbered from 1, which leaves 0 for the default.
        let mut number = self.b.constant(0u32);
        let mut labels = Vec::new();
        for (own, (label, target)) in (1u32..).zip(cases) {
            let label = self.b.constant(Constant::new(ty, label));
            let matches = self.b.op(Op::IEq, &[selector, label]);
            let chosen = self.b.constant(own);
            number = self.b.op(Op::Select, &[matches, chosen, number]);
            labels.push((own, target));
        }
        Ok((number, labels))
    }

    /// Each case of a run is guarded by whether control entered the run at it or before it.
    fn run_of_cases(
        &mut self,
        graph: &Graph<'m>,
        selector: Value,
        run: &[&Case],
        scope: Scope,
    ) -> Result<Block> {
        let branch = self.at;
        let loc = self.b.loc;
        self.b.open_block();
        for ([case, next], guard) in run.array_windows().zip(self.guards(selector, run)) {
            let then = self.arm(
                graph,
                case.target,
                scope.ending_at(next.target),
                Jump::Merge,
            )?;
            // It is no branch of the source.
            self.b.loc = ir::SourceLoc::NONE;
            self.b.push_if(guard, then, empty(Jump::Merge), &[]);
        }
        if let Some(last) = run.last() {
            self.nested(|this| this.region(graph, last.target, scope))?;
        }
        self.at = branch;
        self.b.loc = loc;
        Ok(self.b.close_block(Jump::Leave, Vec::new()))
    }

    /// The guard of each case of a run but the last.
    fn guards(&mut self, selector: Value, run: &[&Case]) -> Vec<Value> {
        let mut guards = vec![selector; run.len() - 1];
        let default = run.iter().position(|case| case.is_default);
        let default = default.unwrap_or(run.len());
        // Before the default, the selector is one of the labels so far.
        let mut entered = self.b.constant(false);
        for (guard, case) in guards.iter_mut().zip(&run[..default]) {
            entered = self.or_matches(entered, selector, case);
            *guard = entered;
        }
        // From the default on, it is none of the labels still to come.
        let mut later = self.b.constant(false);
        for index in (default..guards.len()).rev() {
            later = self.or_matches(later, selector, run[index + 1]);
            guards[index] = self.b.op(Op::Not, &[later]);
        }
        guards
    }

    fn or_matches(&mut self, mut any: Value, selector: Value, case: &Case) -> Value {
        for &label in &case.labels {
            let matches = self.is_number(selector, label);
            any = match self.known(any) {
                Some(0) => matches,
                _ => self.b.op(Op::Or, &[any, matches]),
            };
        }
        any
    }
}

fn find_cases(graph: &Graph<'_>, labels: &[(u32, Id)], default: Id, scope: Scope) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let mut indices = FxHashMap::default();
    let labelled = labels.iter().map(|&(label, target)| (Some(label), target));
    for (label, target) in labelled.chain([(None, default)]) {
        let index = *indices.entry(target).or_insert(cases.len());
        if index == cases.len() {
            cases.push(Case {
                target,
                ..Case::default()
            });
        }
        cases[index].labels.extend(label);
        cases[index].is_default |= label.is_none();
    }
    let mut seen = FxHashSet::default();
    for case in &mut cases {
        let mut pending = vec![case.target];
        while let Some(label) = pending.pop() {
            if scope.jump_to(label).is_some() {
                continue;
            }
            if let Some(&index) = indices.get(&label).filter(|_| label != case.target) {
                case.next = Some(index);
            } else if seen.insert(label) {
                // No branch inside a nested construct may go to a case.
                let block = graph.block(label);
                match block.header {
                    Some(header) => pending.push(header.merge),
                    None => pending.extend(&block.successors),
                }
            }
        }
    }
    cases
}

/// The cases in runs that fall through. `None` if two fall to one, or some in a circle.
fn runs(cases: &[Case]) -> Option<Vec<Vec<&Case>>> {
    let mut is_first = vec![true; cases.len()];
    for next in cases.iter().filter_map(|case| case.next) {
        if !std::mem::replace(&mut is_first[next], false) {
            return None;
        }
    }
    let firsts = cases.iter().zip(is_first).filter(|(_, is_first)| *is_first);
    let run = |(first, _)| std::iter::successors(Some(first), |it: &&Case| Some(&cases[it.next?]));
    let runs: Vec<Vec<&Case>> = firsts.map(|first| run(first).collect()).collect();
    (runs.iter().map(Vec::len).sum::<usize>() == cases.len()).then_some(runs)
}
