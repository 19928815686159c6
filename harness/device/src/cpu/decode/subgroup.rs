//! The instructions that look across a subgroup, and the subgroup's clock.
//!
//! The machine has ballots, reads of another invocation, and reductions and scans. All else is
//! arithmetic on those and on the invocation's own number.

use snout_spirv::{Id, Instruction};
use spirv::{BuiltIn, GroupOperation, Op as Spv};

use super::emit::{Scalar, all_ones, float_bits};
use super::types::class_of;
use super::value::Words;
use super::{Decoder, invalid};
use crate::cpu::alu::{Class, Op};
use crate::cpu::bytecode::{
    Across, Combination, Instr, Interpolation, Port, Reg, Sampling, Slot, Span,
};
use crate::{Result, Unsupported};

const QUAD: u32 = 4;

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

/// The operation of a reduction or scan.
fn combination(op: Spv) -> Option<Op> {
    Some(match op {
        Spv::GroupNonUniformIAdd => Op::IAdd,
        Spv::GroupNonUniformFAdd => Op::FAdd,
        Spv::GroupNonUniformIMul => Op::IMul,
        Spv::GroupNonUniformFMul => Op::FMul,
        Spv::GroupNonUniformSMin => Op::SMin,
        Spv::GroupNonUniformUMin => Op::UMin,
        Spv::GroupNonUniformFMin => Op::NMin,
        Spv::GroupNonUniformSMax => Op::SMax,
        Spv::GroupNonUniformUMax => Op::UMax,
        Spv::GroupNonUniformFMax => Op::NMax,
        Spv::GroupNonUniformBitwiseAnd | Spv::GroupNonUniformLogicalAnd => Op::And,
        Spv::GroupNonUniformBitwiseOr | Spv::GroupNonUniformLogicalOr => Op::Or,
        Spv::GroupNonUniformBitwiseXor | Spv::GroupNonUniformLogicalXor => Op::Xor,
        _ => return None,
    })
}

/// What an exclusive scan gives its first invocation.
fn identity(op: Spv, bits: u8) -> u64 {
    match op {
        Spv::GroupNonUniformIMul | Spv::GroupNonUniformLogicalAnd => 1,
        Spv::GroupNonUniformUMin | Spv::GroupNonUniformBitwiseAnd => all_ones(bits),
        Spv::GroupNonUniformSMin => all_ones(bits - 1),
        Spv::GroupNonUniformSMax => 1 << (bits - 1),
        Spv::GroupNonUniformFMul => float_bits(1.0, bits),
        Spv::GroupNonUniformFMin => float_bits(f64::INFINITY, bits),
        Spv::GroupNonUniformFMax => float_bits(f64::NEG_INFINITY, bits),
        _ => 0,
    }
}

impl Decoder<'_> {
    /// An instruction that looks across the subgroup, or `None` for any other.
    pub(super) fn subgroup(&mut self, inst: Instruction<'_>) -> Result<Option<Words>> {
        // The core instructions start with a scope, which Vulkan fixes.
        let scoped = inst.skip(1);
        Ok(Some(match inst.op {
            Spv::ReadClockKHR => self.read_clock(),
            Spv::GroupNonUniformElect => self.elect(),
            Spv::SubgroupAnyKHR => self.vote(Op::Or, inst)?,
            Spv::GroupNonUniformAny => self.vote(Op::Or, scoped)?,
            Spv::GroupNonUniformQuadAnyKHR => self.quad_vote(Op::Or, inst)?,
            Spv::SubgroupAllKHR => self.vote(Op::And, inst)?,
            Spv::GroupNonUniformAll => self.vote(Op::And, scoped)?,
            Spv::GroupNonUniformQuadAllKHR => self.quad_vote(Op::And, inst)?,
            Spv::SubgroupAllEqualKHR => self.all_equal(inst)?,
            Spv::GroupNonUniformAllEqual => self.all_equal(scoped)?,

            Spv::SubgroupBallotKHR => self.ballot(inst)?,
            Spv::GroupNonUniformBallot => self.ballot(scoped)?,
            Spv::GroupNonUniformInverseBallot
            | Spv::GroupNonUniformBallotBitExtract
            | Spv::GroupNonUniformBallotBitCount
            | Spv::GroupNonUniformBallotFindLSB
            | Spv::GroupNonUniformBallotFindMSB => self.read_ballot(scoped)?,

            Spv::SubgroupFirstInvocationKHR => self.each_word(inst, || Across::First)?,
            Spv::GroupNonUniformBroadcastFirst => self.each_word(scoped, || Across::First)?,
            Spv::SubgroupReadInvocationKHR => self.shuffle_across(inst)?,
            Spv::GroupNonUniformBroadcast
            | Spv::GroupNonUniformShuffle
            | Spv::GroupNonUniformShuffleXor
            | Spv::GroupNonUniformShuffleUp
            | Spv::GroupNonUniformShuffleDown
            | Spv::GroupNonUniformRotateKHR
            | Spv::GroupNonUniformQuadBroadcast
            | Spv::GroupNonUniformQuadSwap => self.shuffle_across(scoped)?,

            op if let Some(op) = combination(op) => self.reduce_or_scan(op, scoped)?,
            _ => return Ok(None),
        }))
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

    /// The register with the invocation's number in its subgroup.
    fn invocation(&mut self) -> Reg {
        *self.invocation.get_or_insert_with(|| {
            let reg = self.out.registers(1);
            self.program.subgroup_inputs.push(Port {
                slot: Slot::BuiltIn(BuiltIn::SubgroupLocalInvocationId, 0),
                reg,
                per_vertex: None,
                capture: None,
                sampling: Sampling::Centre,
                interpolation: Interpolation::Flat,
            });
            reg
        })
    }

    /// Gives the first of the `words` registers of the result.
    fn across(&mut self, src: Reg, how: Across, words: u32) -> Reg {
        let dst = self.out.registers(words);
        self.program.uses_subgroups = true;
        self.out.push(Instr::AcrossSubgroup { dst, src, how });
        dst
    }

    /// Takes each word of an instruction's first operand from another invocation.
    fn each_word(&mut self, inst: Instruction<'_>, how: impl Fn() -> Across) -> Result<Words> {
        let (value, scalars) = self.numeric(inst.first::<1>()?[0])?;
        self.out.count(scalars as u32);
        let words = Words::from_slice(self.words(value));
        Ok(words.iter().map(|&it| self.across(it, how(), 1)).collect())
    }

    fn elect(&mut self) -> Words {
        let own = self.invocation();
        let first = self.across(own, Across::First, 1);
        Words::from_slice(self.out.op(Op::IEq, &[own.into(), first.into()]).words())
    }

    /// `op` is `Or` to ask whether a predicate holds in any invocation, and `And` for all.
    fn vote(&mut self, op: Op, inst: Instruction<'_>) -> Result<Words> {
        let predicate = self.scalar(inst.first::<1>()?[0])?;
        self.out.count(1);
        Ok(self.vote_on(op, predicate.low()))
    }

    /// A vote is a ballot: of the predicate, or of whether an invocation speaks against it.
    fn vote_on(&mut self, op: Op, predicate: Reg) -> Words {
        let (cast, test) = match op {
            Op::Or => (predicate, Op::INe),
            _ => (self.out.word_op(Op::LogicalNot, [predicate]), Op::IEq),
        };
        let first = self.across(cast, Across::Ballot, 4);
        let others = 1..self.program.subgroup_size.div_ceil(32).min(4);
        let any = others.fold(first, |any, word| {
            self.out.word_op(Op::Or, [any, first.plus(word)])
        });
        Words::from_elem(self.out.word_op(test, [any, Reg::ZERO]), 1)
    }

    fn quad_vote(&mut self, op: Op, inst: Instruction<'_>) -> Result<Words> {
        let predicate = self.scalar(inst.first::<1>()?[0])?;
        self.need_helpers();
        self.out.count(1);
        let result = self.combined(op, predicate, QUAD, Span::All);
        Ok(Words::from_slice(result.words()))
    }

    /// Whether every invocation's value equals the first one's. Floats are compared as numbers.
    fn all_equal(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let [id] = inst.first()?;
        let equal = match class_of(self.module.ty(self.value(id)?.ty)) {
            Class::Float => Op::FEq,
            _ => Op::IEq,
        };
        let mut all = Reg::ONE;
        for own in self.scalars(id)? {
            let mut first = own;
            for (word, &source) in first.regs.iter_mut().zip(own.words()) {
                *word = self.across(source, Across::First, 1);
            }
            let agrees = self.out.op(equal, &[own, first]);
            all = self.out.word_op(Op::And, [all, agrees.low()]);
        }
        Ok(self.vote_on(Op::And, all))
    }

    fn ballot(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let predicate = self.scalar(inst.first::<1>()?[0])?;
        self.out.count(1);
        let first = self.across(predicate.low(), Across::Ballot, 4);
        Ok((0..4).map(|word| first.plus(word)).collect())
    }

    /// An instruction on a ballot's bits. Those past the subgroup do not count.
    fn read_ballot(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let own = self.invocation();
        let size = self.out.constant(self.program.subgroup_size);
        let [first] = inst.first()?;
        let (op, ballot, bit) = match inst.op {
            Spv::GroupNonUniformInverseBallot => (Op::BallotBit, first, own),
            Spv::GroupNonUniformBallotBitExtract => {
                let index = self.scalar(inst.first::<2>()?[1])?;
                (Op::BallotBit, first, self.out.narrowed(index))
            }
            Spv::GroupNonUniformBallotFindLSB => (Op::BallotLsb, first, size),
            Spv::GroupNonUniformBallotFindMSB => (Op::BallotMsb, first, size),
            _ => {
                let end = match GroupOperation::from_u32(first) {
                    Some(GroupOperation::Reduce) => size,
                    Some(GroupOperation::InclusiveScan) => self.out.with_constant(Op::IAdd, own, 1),
                    Some(GroupOperation::ExclusiveScan) => own,
                    _ => return Err(invalid("a count is neither a reduction nor a scan")),
                };
                (Op::BallotCount, inst.first::<2>()?[1], end)
            }
        };
        let [a, b, c, d] = self.vector(ballot)?.map(Scalar::low);
        self.out.count(1);
        Ok(Words::from_elem(self.out.word_op(op, [a, b, c, d, bit]), 1))
    }

    /// The size of the clusters that an operand asks for. One larger than a subgroup is a subgroup.
    fn cluster(&self, size: Option<&Id>) -> Result<u32> {
        let subgroup = self.program.subgroup_size;
        match size.map(|&id| self.constant_word(id)).transpose()? {
            None => Ok(subgroup),
            Some(size) if size.is_power_of_two() => Ok(size.min(subgroup)),
            Some(size) => Err(invalid(format!("a cluster cannot have {size} invocations"))),
        }
    }

    /// An instruction that reads a value from an invocation which its second operand picks.
    fn shuffle_across(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let operand = self.scalar(inst.first::<2>()?[1])?;
        let operand = self.out.narrowed(operand);
        let own = self.invocation();
        let other = match inst.op {
            Spv::GroupNonUniformShuffleXor => self.out.word_op(Op::Xor, [own, operand]),
            Spv::GroupNonUniformShuffleUp => self.out.word_op(Op::ISub, [own, operand]),
            Spv::GroupNonUniformShuffleDown => self.out.word_op(Op::IAdd, [own, operand]),
            Spv::GroupNonUniformRotateKHR => {
                let cluster = self.cluster(inst.operands.get(2))?;
                let ahead = self.out.word_op(Op::IAdd, [own, operand]);
                self.in_own_cluster(ahead, cluster)
            }
            Spv::GroupNonUniformQuadBroadcast => {
                self.need_helpers();
                self.in_own_cluster(operand, QUAD)
            }
            Spv::GroupNonUniformQuadSwap => {
                self.need_helpers();
                let flipped = self.out.with_constant(Op::IAdd, operand, 1);
                self.out.word_op(Op::Xor, [own, flipped])
            }
            _ => operand,
        };
        self.each_word(inst, || Across::Invocation(other))
    }

    /// The invocation of this one's cluster whose number ends as `number` does.
    fn in_own_cluster(&mut self, number: Reg, cluster: u32) -> Reg {
        let own = self.invocation();
        let low_bits = self.out.constant(cluster.trailing_zeros());
        self.out
            .word_op(Op::Insert, [own, number, Reg::ZERO, low_bits])
    }

    fn reduce_or_scan(&mut self, op: Op, inst: Instruction<'_>) -> Result<Words> {
        let [operation, value] = inst.first()?;
        let scalars = self.scalars(value)?;
        let span = match GroupOperation::from_u32(operation) {
            Some(GroupOperation::Reduce | GroupOperation::ClusteredReduce) => Span::All,
            Some(GroupOperation::InclusiveScan) => Span::UpToOwn,
            Some(GroupOperation::ExclusiveScan) => {
                Span::BeforeOwn(identity(inst.op, scalars[0].bits))
            }
            _ => return Err(Unsupported::PartitionedSubgroups.into()),
        };
        let cluster = self.cluster(inst.operands.get(2))?;
        self.out.count(scalars.len() as u32);
        let mut words = Words::new();
        for scalar in scalars {
            words.extend_from_slice(self.combined(op, scalar, cluster, span).words());
        }
        Ok(words)
    }

    /// Combines one scalar of the invocations of each cluster.
    fn combined(&mut self, op: Op, value: Scalar, cluster: u32, span: Span) -> Scalar {
        // Halves are rounded at each step. Small integers are combined as words, and then cut.
        let (kernel, class) = match op.half_kernel() {
            Some(kernel) if value.bits == 16 => (kernel, Class::Fixed),
            _ => (op.kernel(value.is_wide()), op.signature().1),
        };
        let [low, high] = self.out.widened(value, class).regs;
        let how = Across::Combine(Box::new(Combination {
            kernel,
            high,
            cluster,
            span,
        }));
        let first = self.across(low, how, kernel.outputs as u32);
        let result = Scalar::starting_at(first, value.bits);
        self.out.shrunk(result, class, value.bits)
    }
}
