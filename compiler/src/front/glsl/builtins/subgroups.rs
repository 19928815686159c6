//! The table of the functions that work across a subgroup.

use super::availability::{When, since, when, with};
use super::overload::Expansion::*;
use super::overload::Scan::{Exclusive, Inclusive, Total};
use super::table::{ANY, NUMBER, ONCE, Row, Scalars, WORD, row};
use crate::Stage;
use crate::front::glsl::dialect::NEVER;
use crate::front::glsl::extensions::Extension::*;
use crate::front::glsl::features;
use crate::interface::reflection::ScalarType::*;
use crate::ir::IntrinsicKind::*;

const BITS: Scalars = &[Int, Uint, Bool, Int64, Uint64, Int8, Uint8, Int16, Uint16];

const V460: When = since(460, NEVER, &[]);
const ARB_VOTE: When = with(&[ARB_shader_group_vote]);
const ARB_BALLOT: When = with(&[ARB_shader_ballot]);
const BASIC: When = when(features::SUBGROUPS);
const VOTE: When = with(&[KHR_shader_subgroup_vote]);
const BALLOT: When = with(&[KHR_shader_subgroup_ballot]);
const SHUFFLE: When = with(&[KHR_shader_subgroup_shuffle]);
const RELATIVE: When = with(&[KHR_shader_subgroup_shuffle_relative]);
const ROTATE: When = with(&[KHR_shader_subgroup_rotate]);
const QUAD: When = with(&[KHR_shader_subgroup_quad]);
const ARITHMETIC: When = with(&[KHR_shader_subgroup_arithmetic]);
const CLUSTERED: When = with(&[KHR_shader_subgroup_clustered]);

#[rustfmt::skip]
pub(super) const FUNCTIONS: &[Row] = &[
    // GL's own votes and ballots.
    row("B anyInvocation(B)",            ONCE, V460, Intrinsic(VoteAny, Total)),
    row("B allInvocations(B)",           ONCE, V460, Intrinsic(VoteAll, Total)),
    row("B allInvocationsEqual(B)",      ONCE, V460, AllEqual),
    row("B anyInvocationARB(B)",         ONCE, ARB_VOTE, Intrinsic(VoteAny, Total)),
    row("B allInvocationsARB(B)",        ONCE, ARB_VOTE, Intrinsic(VoteAll, Total)),
    row("B allInvocationsEqualARB(B)",   ONCE, ARB_VOTE, AllEqual),
    row("Q ballotARB(B)",                ONCE, ARB_BALLOT, Words(Ballot)),
    row("Tn readInvocationARB(Tn, U)",   WORD, ARB_BALLOT, Across(ReadInvocation)),
    row("Tn readFirstInvocationARB(Tn)", WORD, ARB_BALLOT, Across(ReadFirst)),

    // The basics.
    row("B subgroupElect()",                  ONCE, BASIC, Intrinsic(Elect, Total)),
    row("void subgroupBarrier()",             ONCE, BASIC, Signal(SubgroupBarrier)),
    row("void subgroupMemoryBarrier()",       ONCE, BASIC, Signal(SubgroupMemoryBarrier)),
    row("void subgroupMemoryBarrierBuffer()", ONCE, BASIC, Signal(SubgroupMemoryBarrier)),
    row("void subgroupMemoryBarrierImage()",  ONCE, BASIC, Signal(SubgroupMemoryBarrier)),
    row("void subgroupMemoryBarrierShared()", ONCE, BASIC.only_in(&[Stage::Compute]), Signal(SubgroupMemoryBarrier)),

    // Votes and ballots.
    row("B subgroupAny(B)",                       ONCE, VOTE, Intrinsic(VoteAny, Total)),
    row("B subgroupAll(B)",                       ONCE, VOTE, Intrinsic(VoteAll, Total)),
    row("B subgroupAllEqual(Tn)",                 ANY, VOTE, AllEqual),
    row("U4 subgroupBallot(B)",                   ONCE, BALLOT, Intrinsic(Ballot, Total)),
    row("B subgroupInverseBallot(U4)",            ONCE, BALLOT, Intrinsic(InverseBallot, Total)),
    row("B subgroupBallotBitExtract(U4, U)",      ONCE, BALLOT, Intrinsic(BallotBit, Total)),
    row("U subgroupBallotBitCount(U4)",           ONCE, BALLOT, Intrinsic(BallotCount, Total)),
    row("U subgroupBallotInclusiveBitCount(U4)",  ONCE, BALLOT, Intrinsic(BallotCount, Inclusive)),
    row("U subgroupBallotExclusiveBitCount(U4)",  ONCE, BALLOT, Intrinsic(BallotCount, Exclusive)),
    row("U subgroupBallotFindLSB(U4)",            ONCE, BALLOT, Intrinsic(BallotLowest, Total)),
    row("U subgroupBallotFindMSB(U4)",            ONCE, BALLOT, Intrinsic(BallotHighest, Total)),

    // Reading another invocation's value.
    row("Tn subgroupBroadcast(Tn, U)",                  ANY, BALLOT, Across(ReadInvocation)),
    row("Tn subgroupBroadcastFirst(Tn)",                ANY, BALLOT, Across(ReadFirst)),
    row("Tn subgroupShuffle(Tn, U)",                    ANY, SHUFFLE, Across(Shuffle)),
    row("Tn subgroupShuffleXor(Tn, U)",                 ANY, SHUFFLE, Across(ShuffleXor)),
    row("Tn subgroupShuffleUp(Tn, U)",                  ANY, RELATIVE, Across(ShuffleUp)),
    row("Tn subgroupShuffleDown(Tn, U)",                ANY, RELATIVE, Across(ShuffleDown)),
    row("Tn subgroupRotate(Tn, U)",                     ANY, ROTATE, Across(Rotate)),
    row("Tn subgroupClusteredRotate(Tn, U, cluster U)", ANY, ROTATE, Across(Rotate)),
    row("Tn subgroupQuadBroadcast(Tn, U)",              ANY, QUAD, Across(QuadBroadcast)),
    row("Tn subgroupQuadSwapHorizontal(Tn)",            ANY, QUAD, Swap(0)),
    row("Tn subgroupQuadSwapVertical(Tn)",              ANY, QUAD, Swap(1)),
    row("Tn subgroupQuadSwapDiagonal(Tn)",              ANY, QUAD, Swap(2)),

    // Reductions and scans.
    row("Tn subgroupAdd(Tn)",                     NUMBER, ARITHMETIC, Reduce(SubgroupIAdd, Total)),
    row("Tn subgroupMul(Tn)",                     NUMBER, ARITHMETIC, Reduce(SubgroupIMul, Total)),
    row("Tn subgroupMin(Tn)",                     NUMBER, ARITHMETIC, Reduce(SubgroupUMin, Total)),
    row("Tn subgroupMax(Tn)",                     NUMBER, ARITHMETIC, Reduce(SubgroupUMax, Total)),
    row("Tn subgroupAnd(Tn)",                     BITS, ARITHMETIC, Reduce(SubgroupAnd, Total)),
    row("Tn subgroupOr(Tn)",                      BITS, ARITHMETIC, Reduce(SubgroupOr, Total)),
    row("Tn subgroupXor(Tn)",                     BITS, ARITHMETIC, Reduce(SubgroupXor, Total)),
    row("Tn subgroupInclusiveAdd(Tn)",            NUMBER, ARITHMETIC, Reduce(SubgroupIAdd, Inclusive)),
    row("Tn subgroupInclusiveMul(Tn)",            NUMBER, ARITHMETIC, Reduce(SubgroupIMul, Inclusive)),
    row("Tn subgroupInclusiveMin(Tn)",            NUMBER, ARITHMETIC, Reduce(SubgroupUMin, Inclusive)),
    row("Tn subgroupInclusiveMax(Tn)",            NUMBER, ARITHMETIC, Reduce(SubgroupUMax, Inclusive)),
    row("Tn subgroupInclusiveAnd(Tn)",            BITS, ARITHMETIC, Reduce(SubgroupAnd, Inclusive)),
    row("Tn subgroupInclusiveOr(Tn)",             BITS, ARITHMETIC, Reduce(SubgroupOr, Inclusive)),
    row("Tn subgroupInclusiveXor(Tn)",            BITS, ARITHMETIC, Reduce(SubgroupXor, Inclusive)),
    row("Tn subgroupExclusiveAdd(Tn)",            NUMBER, ARITHMETIC, Reduce(SubgroupIAdd, Exclusive)),
    row("Tn subgroupExclusiveMul(Tn)",            NUMBER, ARITHMETIC, Reduce(SubgroupIMul, Exclusive)),
    row("Tn subgroupExclusiveMin(Tn)",            NUMBER, ARITHMETIC, Reduce(SubgroupUMin, Exclusive)),
    row("Tn subgroupExclusiveMax(Tn)",            NUMBER, ARITHMETIC, Reduce(SubgroupUMax, Exclusive)),
    row("Tn subgroupExclusiveAnd(Tn)",            BITS, ARITHMETIC, Reduce(SubgroupAnd, Exclusive)),
    row("Tn subgroupExclusiveOr(Tn)",             BITS, ARITHMETIC, Reduce(SubgroupOr, Exclusive)),
    row("Tn subgroupExclusiveXor(Tn)",            BITS, ARITHMETIC, Reduce(SubgroupXor, Exclusive)),
    row("Tn subgroupClusteredAdd(Tn, cluster U)", NUMBER, CLUSTERED, Reduce(SubgroupIAdd, Total)),
    row("Tn subgroupClusteredMul(Tn, cluster U)", NUMBER, CLUSTERED, Reduce(SubgroupIMul, Total)),
    row("Tn subgroupClusteredMin(Tn, cluster U)", NUMBER, CLUSTERED, Reduce(SubgroupUMin, Total)),
    row("Tn subgroupClusteredMax(Tn, cluster U)", NUMBER, CLUSTERED, Reduce(SubgroupUMax, Total)),
    row("Tn subgroupClusteredAnd(Tn, cluster U)", BITS, CLUSTERED, Reduce(SubgroupAnd, Total)),
    row("Tn subgroupClusteredOr(Tn, cluster U)",  BITS, CLUSTERED, Reduce(SubgroupOr, Total)),
    row("Tn subgroupClusteredXor(Tn, cluster U)", BITS, CLUSTERED, Reduce(SubgroupXor, Total)),
];
