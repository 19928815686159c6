//! Remembers the operations that no rule fitted, so that a later run need not try them again.
//!
//! What fits an operation depends only on the operations that lead up to it, and on which of those
//! have other uses. A fingerprint sums that up. Should two collide, a rewrite is missed: none is
//! ever made on its word.

use std::hash::{Hash, Hasher};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHasher;

use super::uses::Uses;
use crate::ir::{Def, Operation, Value, Values};

/// It may serve one function after another, since a fingerprint holds all that matters.
#[derive(Default)]
pub(crate) struct Memo {
    values: SecondaryMap<Value, Fingerprints>,
}

#[derive(Clone, Copy, Default)]
struct Fingerprints {
    /// As of this run.
    current: u64,
    /// As of the last time that no rule fitted.
    settled: u64,
}

impl Memo {
    pub(super) fn make_room(&mut self, values: &Values) {
        if self.values.values().len() < values.len() {
            // Rules add a few values.
            self.values.resize(values.len() + values.len() / 4 + 16);
        }
    }

    /// Takes the fingerprint of `value`, whose operands have theirs. Returns whether no rule
    /// fitted that one before.
    pub(super) fn note(
        &mut self,
        value: Value,
        operation: &Operation,
        values: &Values,
        uses: &Uses,
    ) -> bool {
        let mut hasher = FxHasher::default();
        (operation, operation.exact, values.ty(value)).hash(&mut hasher);
        for &operand in operation.args() {
            hasher.write_u64(match values[operand] {
                Def::Op(_) => self.values[operand].current ^ u64::from(uses.is_shared(operand)),
                Def::Constant(constant) => !constant.bits(),
                Def::Opaque => values.ty(operand) as u64,
            });
        }
        let fingerprints = &mut self.values[value];
        fingerprints.current = hasher.finish();
        fingerprints.current == fingerprints.settled
    }

    /// Notes that no rule fits `value` as it is now.
    pub(super) fn settle(&mut self, value: Value) {
        self.values[value].settled = self.values[value].current;
    }
}
