//! Operations across a subgroup, and the subgroup's clock.

use smallvec::smallvec;
use spirv::{Capability, GroupOperation, Op as Sp, Scope};

use super::function::FunctionWriter;
use super::writer::Words;
use crate::ir::{Intrinsic, IntrinsicKind as Kind, Role, Type};

#[rustfmt::skip]
fn instruction(kind: Kind, on_booleans: bool) -> (Sp, Capability) {
    use Capability::{
        GroupNonUniform as Basic, GroupNonUniformArithmetic as Arithmetic,
        GroupNonUniformBallot as Ballot, GroupNonUniformQuad as Quad,
        GroupNonUniformRotateKHR as Rotate, GroupNonUniformShuffle as Shuffle,
        GroupNonUniformShuffleRelative as Relative, GroupNonUniformVote as Vote,
    };
    match kind {
        Kind::Elect          => (Sp::GroupNonUniformElect,            Basic),
        Kind::VoteAny        => (Sp::GroupNonUniformAny,              Vote),
        Kind::VoteAll        => (Sp::GroupNonUniformAll,              Vote),
        Kind::VoteEqual      => (Sp::GroupNonUniformAllEqual,         Vote),
        Kind::Ballot         => (Sp::GroupNonUniformBallot,           Ballot),
        Kind::InverseBallot  => (Sp::GroupNonUniformInverseBallot,    Ballot),
        Kind::BallotBit      => (Sp::GroupNonUniformBallotBitExtract, Ballot),
        Kind::BallotCount    => (Sp::GroupNonUniformBallotBitCount,   Ballot),
        Kind::BallotLowest   => (Sp::GroupNonUniformBallotFindLSB,    Ballot),
        Kind::BallotHighest  => (Sp::GroupNonUniformBallotFindMSB,    Ballot),
        Kind::ReadInvocation => (Sp::GroupNonUniformBroadcast,        Ballot),
        Kind::ReadFirst      => (Sp::GroupNonUniformBroadcastFirst,   Ballot),
        Kind::Shuffle        => (Sp::GroupNonUniformShuffle,          Shuffle),
        Kind::ShuffleXor     => (Sp::GroupNonUniformShuffleXor,       Shuffle),
        Kind::ShuffleUp      => (Sp::GroupNonUniformShuffleUp,        Relative),
        Kind::ShuffleDown    => (Sp::GroupNonUniformShuffleDown,      Relative),
        Kind::Rotate         => (Sp::GroupNonUniformRotateKHR,        Rotate),
        Kind::QuadBroadcast  => (Sp::GroupNonUniformQuadBroadcast,    Quad),
        Kind::QuadSwap       => (Sp::GroupNonUniformQuadSwap,         Quad),
        Kind::SubgroupIAdd   => (Sp::GroupNonUniformIAdd,             Arithmetic),
        Kind::SubgroupFAdd   => (Sp::GroupNonUniformFAdd,             Arithmetic),
        Kind::SubgroupIMul   => (Sp::GroupNonUniformIMul,             Arithmetic),
        Kind::SubgroupFMul   => (Sp::GroupNonUniformFMul,             Arithmetic),
        Kind::SubgroupIMin   => (Sp::GroupNonUniformSMin,             Arithmetic),
        Kind::SubgroupUMin   => (Sp::GroupNonUniformUMin,             Arithmetic),
        Kind::SubgroupFMin   => (Sp::GroupNonUniformFMin,             Arithmetic),
        Kind::SubgroupIMax   => (Sp::GroupNonUniformSMax,             Arithmetic),
        Kind::SubgroupUMax   => (Sp::GroupNonUniformUMax,             Arithmetic),
        Kind::SubgroupFMax   => (Sp::GroupNonUniformFMax,             Arithmetic),
        Kind::SubgroupAnd if on_booleans => (Sp::GroupNonUniformLogicalAnd, Arithmetic),
        Kind::SubgroupOr if on_booleans  => (Sp::GroupNonUniformLogicalOr,  Arithmetic),
        Kind::SubgroupXor if on_booleans => (Sp::GroupNonUniformLogicalXor, Arithmetic),
        Kind::SubgroupAnd    => (Sp::GroupNonUniformBitwiseAnd,       Arithmetic),
        Kind::SubgroupOr     => (Sp::GroupNonUniformBitwiseOr,        Arithmetic),
        Kind::SubgroupXor    => (Sp::GroupNonUniformBitwiseXor,       Arithmetic),
        _ => unreachable!("`{}` is not across a subgroup", kind.name()),
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn across_subgroup(&mut self, it: &Intrinsic) {
        let ty = self.values.ty(it.results[0]);
        let (op, mut capability) = instruction(it.kind, ty == Type::Bool);
        let mut operands: Words = smallvec![self.out.constant(Scope::Subgroup as u32)];
        if it.kind.reduction().is_some() || it.kind == Kind::BallotCount {
            let operation = self.group_operation(it);
            if operation == GroupOperation::ClusteredReduce {
                capability = Capability::GroupNonUniformClustered;
            }
            operands.push(operation as u32);
        }
        self.out.require(capability);
        for role in [Role::Data, Role::Invocation, Role::Cluster] {
            operands.extend(self.operand(it, role));
        }
        let components = if it.kind == Kind::Ballot { 4 } else { 1 };
        let ty = self.out.vector(ty, components);
        let result = self.emit(op, ty, &operands);
        self.unpack(result, &it.results);
    }

    fn group_operation(&self, it: &Intrinsic) -> GroupOperation {
        let inclusive = it.operand(Role::Inclusive).next();
        match inclusive.and_then(|value| self.values.as_constant(value)) {
            Some(inclusive) if inclusive.is_true() => GroupOperation::InclusiveScan,
            Some(_) => GroupOperation::ExclusiveScan,
            None if it.has(Role::Cluster) => GroupOperation::ClusteredReduce,
            None => GroupOperation::Reduce,
        }
    }

    pub(super) fn clock(&mut self, it: &Intrinsic) {
        self.out.require(Capability::ShaderClockKHR);
        let scope = self.out.constant(Scope::Subgroup as u32);
        let words = self.vector_result(Sp::ReadClockKHR, it, &[scope], false);
        self.unpack(words, &it.results);
    }
}
