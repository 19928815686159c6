//! Votes, ballots and broadcasts, in both of SPIR-V's spellings, and the subgroup's clock.

use snout_spirv::Instruction;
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
            _ => return Ok(Some(self.vote(op, &words))),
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

    fn vote(&mut self, op: Spv, words: &[Reg]) -> Words {
        // Each is a ballot: of the value, or of whether a lane speaks against the result.
        let (cast, test) = match op {
            Spv::SubgroupBallotKHR => {
                let ballot = self.across(words[0], Across::Ballot);
                return Words::from_slice(&[ballot, Reg::ZERO, Reg::ZERO, Reg::ZERO]);
            }
            Spv::SubgroupAnyKHR => (words[0], Op::INe),
            Spv::SubgroupAllKHR => (self.out.word_op(Op::IEq, [words[0], Reg::ZERO]), Op::IEq),
            _ => {
                let differences = words.iter().fold(Reg::ZERO, |all, &word| {
                    let first = self.across(word, Across::First);
                    let difference = self.out.word_op(Op::Xor, [word, first]);
                    self.out.word_op(Op::Or, [all, difference])
                });
                (differences, Op::IEq)
            }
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
