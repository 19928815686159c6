//! Votes, ballots and broadcasts, in both of SPIR-V's spellings, and the subgroup's clock.

use snout_spirv::{Instruction, ScalarKind};
use spirv::{BuiltIn, Op as Spv};

use super::Decoder;
use super::value::Words;
use crate::Result;
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{Across, Instr, Port, Reg, Slot};

/// Whether the machine sets an input by itself, in every stage.
pub(super) fn is_subgroup_input(port: &Port) -> bool {
    use BuiltIn::*;
    matches!(
        port.slot,
        Slot::BuiltIn(
            SubgroupSize
                | SubgroupLocalInvocationId
                | NumSubgroups
                | SubgroupId
                | SubgroupEqMask
                | SubgroupLtMask
                | SubgroupLeMask
                | SubgroupGeMask
                | SubgroupGtMask,
            _
        )
    )
}

impl Decoder<'_> {
    /// An instruction that looks across the subgroup, or `None` for any other.
    pub(super) fn subgroup(&mut self, inst: Instruction<'_>) -> Result<Option<Words>> {
        // The core instructions start with a scope, which Vulkan fixes.
        let (op, inst) = match inst.op {
            Spv::GroupNonUniformElect => {
                self.out.count(1);
                return Ok(Some(Words::from_elem(
                    self.across(Reg::ZERO, Across::Elect),
                    1,
                )));
            }
            Spv::ReadClockKHR => return Ok(Some(self.read_clock())),
            Spv::GroupNonUniformAny => (Spv::SubgroupAnyKHR, inst.skip(1)),
            Spv::GroupNonUniformAll => (Spv::SubgroupAllKHR, inst.skip(1)),
            Spv::GroupNonUniformBallot => (Spv::SubgroupBallotKHR, inst.skip(1)),
            Spv::GroupNonUniformBroadcastFirst => (Spv::SubgroupFirstInvocationKHR, inst.skip(1)),
            Spv::GroupNonUniformBroadcast | Spv::GroupNonUniformShuffle => {
                (Spv::SubgroupReadInvocationKHR, inst.skip(1))
            }
            Spv::GroupNonUniformAllEqual => (Spv::SubgroupAllEqualKHR, inst.skip(1)),
            Spv::SubgroupAnyKHR
            | Spv::SubgroupAllKHR
            | Spv::SubgroupAllEqualKHR
            | Spv::SubgroupBallotKHR
            | Spv::SubgroupFirstInvocationKHR
            | Spv::SubgroupReadInvocationKHR => (inst.op, inst),
            _ => return Ok(None),
        };
        let (value, scalars) = self.numeric(inst.first::<1>()?[0])?;
        let words = Words::from_slice(self.words(value));
        self.out.count(scalars as u32);
        let how = match op {
            Spv::SubgroupFirstInvocationKHR => Across::First,
            Spv::SubgroupReadInvocationKHR => {
                Across::Lane(self.scalar(inst.first::<2>()?[1])?.low())
            }
            Spv::SubgroupAllEqualKHR => {
                let agrees = self.agrees_with_first(inst.first::<1>()?[0])?;
                return Ok(Some(self.vote(Spv::SubgroupAllKHR, agrees)));
            }
            _ => return Ok(Some(self.vote(op, words[0]))),
        };
        Ok(Some(words.iter().map(|&it| self.across(it, how)).collect()))
    }

    /// An invocation's clock ticks once for each reading, so that every run sees the same.
    fn read_clock(&mut self) -> Words {
        let clock = *self.clock.get_or_insert_with(|| self.out.registers(1));
        let before = self.out.snapshot(clock);
        let now = self.out.word_op(Op::IAdd, [before, Reg::ONE]);
        self.out.count(1);
        self.out.assign(clock, now);
        Words::from_slice(&[now, Reg::ZERO])
    }

    /// Whether a value equals the first active lane's. Floats are compared as numbers.
    fn agrees_with_first(&mut self, id: u32) -> Result<Reg> {
        let scalar = self.module.ty(self.value(id)?.ty).scalar;
        let is_float = scalar.is_some_and(|it| it.kind == ScalarKind::Float);
        let equal = if is_float { Op::FEq } else { Op::IEq };
        let mut all = Reg::ONE;
        for own in self.scalars(id)? {
            let mut first = own;
            for (word, &source) in first.regs.iter_mut().zip(own.words()) {
                *word = self.across(source, Across::First);
            }
            let agrees = self.out.uncounted(equal, &[own, first]);
            all = self.out.word_op(Op::And, [all, agrees.low()]);
        }
        Ok(all)
    }

    fn vote(&mut self, op: Spv, predicate: Reg) -> Words {
        // Each is a ballot: of the value, or of whether a lane speaks against the result.
        let (cast, test) = match op {
            Spv::SubgroupBallotKHR => {
                let ballot = self.across(predicate, Across::Ballot);
                return Words::from_slice(&[ballot, Reg::ZERO, Reg::ZERO, Reg::ZERO]);
            }
            Spv::SubgroupAnyKHR => (predicate, Op::INe),
            _ => (self.out.word_op(Op::IEq, [predicate, Reg::ZERO]), Op::IEq),
        };
        let ballot = self.across(cast, Across::Ballot);
        Words::from_elem(self.out.word_op(test, [ballot, Reg::ZERO]), 1)
    }

    fn across(&mut self, src: Reg, how: Across) -> Reg {
        let dst = self.out.registers(1);
        self.program.uses_subgroups = true;
        self.out.push(Instr::AcrossSubgroup { dst, src, how });
        self.out.kept(dst)
    }
}
