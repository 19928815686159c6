//! Votes, ballots and broadcasts, and the subgroup's clock.

use spirv::{Capability, Op as Sp, Scope};

use super::function::FunctionWriter;
use super::writer::Words;
use crate::ir::{Intrinsic, Role, Type};

impl FunctionWriter<'_, '_> {
    pub(super) fn vote(&mut self, it: &Intrinsic, op: Sp) {
        self.out.require(Capability::SubgroupVoteKHR);
        let data = self.operand(it, Role::Data);
        self.ids[it.results[0]] = self.vector_result(op, it, data.as_slice(), false);
    }

    pub(super) fn ballot(&mut self, it: &Intrinsic) {
        self.out.require(Capability::SubgroupBallotKHR);
        let ty = self.out.vector(Type::I32, 4);
        let data = self.operand(it, Role::Data);
        let words = self.emit(Sp::SubgroupBallotKHR, ty, data.as_slice());
        self.unpack(words, &it.results);
    }

    pub(super) fn broadcast(&mut self, it: &Intrinsic, op: Sp) {
        self.out.require(Capability::SubgroupBallotKHR);
        let operands = [Role::Data, Role::Invocation].map(|role| self.operand(it, role));
        let operands: Words = operands.into_iter().flatten().collect();
        self.ids[it.results[0]] = self.vector_result(op, it, &operands, false);
    }

    pub(super) fn clock(&mut self, it: &Intrinsic) {
        self.out.require(Capability::ShaderClockKHR);
        let scope = self.out.constant(Scope::Subgroup as u32);
        let words = self.vector_result(Sp::ReadClockKHR, it, &[scope], false);
        self.unpack(words, &it.results);
    }
}
