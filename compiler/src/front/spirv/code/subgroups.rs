//! Instructions that work across a subgroup.

use snout_spirv::{Id, Instruction};
use spirv::{GroupOperation, Op as Sp, Scope};

use super::Reader;
use super::instruction::operands;
use crate::error::SpirvFeature;
use crate::front::spirv::{Result, unsupported};
use crate::ir::{IntrinsicKind as Kind, Op, Operand, Role, Type, Value};

/// The instructions of the older extensions, which have no scope in front of their operands.
fn without_scope(op: Sp) -> Option<Kind> {
    Some(match op {
        Sp::SubgroupAnyKHR => Kind::VoteAny,
        Sp::SubgroupAllKHR => Kind::VoteAll,
        Sp::SubgroupAllEqualKHR => Kind::VoteEqual,
        Sp::SubgroupBallotKHR => Kind::Ballot,
        Sp::SubgroupFirstInvocationKHR => Kind::ReadFirst,
        Sp::SubgroupReadInvocationKHR => Kind::ReadInvocation,
        _ => return None,
    })
}

fn with_scope(op: Sp) -> Option<Kind> {
    Some(match op {
        Sp::GroupNonUniformElect => Kind::Elect,
        Sp::GroupNonUniformAny => Kind::VoteAny,
        Sp::GroupNonUniformAll => Kind::VoteAll,
        Sp::GroupNonUniformAllEqual => Kind::VoteEqual,
        Sp::GroupNonUniformBallot => Kind::Ballot,
        Sp::GroupNonUniformInverseBallot => Kind::InverseBallot,
        Sp::GroupNonUniformBallotBitExtract => Kind::BallotBit,
        Sp::GroupNonUniformBallotBitCount => Kind::BallotCount,
        Sp::GroupNonUniformBallotFindLSB => Kind::BallotLowest,
        Sp::GroupNonUniformBallotFindMSB => Kind::BallotHighest,
        Sp::GroupNonUniformBroadcast => Kind::ReadInvocation,
        Sp::GroupNonUniformBroadcastFirst => Kind::ReadFirst,
        Sp::GroupNonUniformShuffle => Kind::Shuffle,
        Sp::GroupNonUniformShuffleXor => Kind::ShuffleXor,
        Sp::GroupNonUniformShuffleUp => Kind::ShuffleUp,
        Sp::GroupNonUniformShuffleDown => Kind::ShuffleDown,
        Sp::GroupNonUniformRotateKHR => Kind::Rotate,
        Sp::GroupNonUniformQuadBroadcast => Kind::QuadBroadcast,
        Sp::GroupNonUniformQuadSwap => Kind::QuadSwap,
        Sp::GroupNonUniformIAdd => Kind::SubgroupIAdd,
        Sp::GroupNonUniformFAdd => Kind::SubgroupFAdd,
        Sp::GroupNonUniformIMul => Kind::SubgroupIMul,
        Sp::GroupNonUniformFMul => Kind::SubgroupFMul,
        Sp::GroupNonUniformSMin => Kind::SubgroupIMin,
        Sp::GroupNonUniformUMin => Kind::SubgroupUMin,
        Sp::GroupNonUniformFMin => Kind::SubgroupFMin,
        Sp::GroupNonUniformSMax => Kind::SubgroupIMax,
        Sp::GroupNonUniformUMax => Kind::SubgroupUMax,
        Sp::GroupNonUniformFMax => Kind::SubgroupFMax,
        Sp::GroupNonUniformBitwiseAnd | Sp::GroupNonUniformLogicalAnd => Kind::SubgroupAnd,
        Sp::GroupNonUniformBitwiseOr | Sp::GroupNonUniformLogicalOr => Kind::SubgroupOr,
        Sp::GroupNonUniformBitwiseXor | Sp::GroupNonUniformLogicalXor => Kind::SubgroupXor,
        _ => return None,
    })
}

impl Reader<'_> {
    /// The result of an instruction that works across a subgroup, or `None` if it is not one.
    pub(super) fn across_subgroup(
        &mut self,
        ty: Id,
        it: Instruction<'_>,
    ) -> Result<Option<Vec<Value>>> {
        if let Some(kind) = without_scope(it.op) {
            return self.subgroup_operation(kind, ty, it).map(Some);
        }
        let Some(kind) = with_scope(it.op) else {
            return Ok(None);
        };
        if self.constant_operand(it.first::<1>()?[0])? != Scope::Subgroup as u32 {
            return Err(unsupported(SpirvFeature::Scope(it.op)));
        }
        self.subgroup_operation(kind, ty, it.skip(1)).map(Some)
    }

    /// `it` starts after the scope.
    fn subgroup_operation(
        &mut self,
        kind: Kind,
        ty: Id,
        it: Instruction<'_>,
    ) -> Result<Vec<Value>> {
        let types = self.scalar_types(ty)?;
        if kind == Kind::Elect {
            return self.intrinsic(kind, None, Vec::new(), &types);
        }
        let (data, others) = self.subgroup_operands(kind, it)?;
        let data = self.data(data)?.scalars;
        let run = |this: &mut Self, data: &[Value], types: &[_]| {
            let all = operands(Role::Data, data).chain(others.iter().copied());
            this.intrinsic(kind, None, all.collect(), types)
        };
        let mut results = Vec::new();
        if kind.is_shuffle() || kind.reduction().is_some() {
            for &value in data.iter() {
                results.extend(run(self, &[value], &[self.b.ty(value)])?);
            }
        } else if kind == Kind::VoteEqual {
            for &value in data.iter() {
                results.extend(run(self, &[value], &types)?);
            }
            let all = results
                .into_iter()
                .reduce(|a, b| self.b.op(Op::And, &[a, b]));
            results = Vec::from_iter(all);
        } else if let Kind::BallotCount | Kind::BallotLowest | Kind::BallotHighest = kind {
            let number = run(self, &data, &[Type::I32])?;
            results = self.resized(number, ty)?;
        } else {
            results = run(self, &data, &types)?;
        }
        Ok(results)
    }

    /// The id of the data, and the other operands.
    fn subgroup_operands(&mut self, kind: Kind, it: Instruction<'_>) -> Result<(Id, Vec<Operand>)> {
        let mut others = Vec::new();
        if kind.reduction().is_none() && kind != Kind::BallotCount {
            for (&id, role) in it.after(1).iter().zip([Role::Invocation, Role::Cluster]) {
                others.extend(operands(role, &[self.index(id)?]));
            }
            return Ok((it.first::<1>()?[0], others));
        }
        let [operation, data] = it.first()?;
        let (role, value) = match GroupOperation::from_u32(operation) {
            Some(GroupOperation::Reduce) => return Ok((data, others)),
            Some(GroupOperation::InclusiveScan) => (Role::Inclusive, self.b.constant(true)),
            Some(GroupOperation::ExclusiveScan) => (Role::Inclusive, self.b.constant(false)),
            Some(GroupOperation::ClusteredReduce) => {
                (Role::Cluster, self.index(it.first::<3>()?[2])?)
            }
            Some(other) => return Err(unsupported(SpirvFeature::GroupOperation(other))),
            None => return Err(self.invalid("unknown group operation")),
        };
        Ok((data, vec![Operand { role, value }]))
    }
}
