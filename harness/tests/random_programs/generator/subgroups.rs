//! Subgroup operations, as [forms](super::forms).
//!
//! `B` is a further hole: the name of the boolean type with as many components. Through it a
//! shuffle's result is taken only where its source is active.

use super::types::{Scalar, Type};
use super::{Generator, is_integer};

/// No device has smaller subgroups.
pub(super) const LEAST_SIZE: usize = 4;

/// Where a program has subgroup operations.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subgroups {
    None,
    /// In `main`, which has no loops, in a workgroup that is one subgroup on any driver.
    Portable,
    /// Anywhere but in a `switch`, whose cases may or may not meet again when they fall through.
    Anywhere,
}

impl Subgroups {
    pub(super) fn of(seed: u64) -> Subgroups {
        match is_integer(seed) {
            true if seed.is_multiple_of(16) => Subgroups::None,
            true => Subgroups::Portable,
            false if seed.is_multiple_of(3) => Subgroups::Anywhere,
            false => Subgroups::None,
        }
    }
}

type Forms = &'static [&'static str];

const ANY: Forms = &[
    "subgroupBroadcastFirst(A)",
    "subgroupShuffle(A, subgroupBallotFindMSB(subgroupBallot(true)))",
    "mix(A, subgroupShuffleXor(A, 3u), B(IS_ACTIVE(LANE ^ 3u)))",
    "mix(A, subgroupShuffleUp(A, 1u), B(IS_ACTIVE(max(LANE, 1u) - 1u) && LANE > 0u))",
    "mix(A, subgroupQuadSwapVertical(A), B(IS_ACTIVE(LANE ^ 2u)))",
    "mix(A, subgroupQuadBroadcast(A, 1u), B(IS_ACTIVE(LANE & ~3u | 1u)))",
];

const NUMBER: Forms = &[
    "subgroupAdd(A)",
    "subgroupMul(A)",
    "subgroupMin(A)",
    "subgroupMax(A)",
    "subgroupInclusiveAdd(A)",
    "subgroupExclusiveAdd(C)",
    "subgroupInclusiveMin(A)",
    "subgroupExclusiveMax(A)",
    "(subgroupAdd(X) - ({bool} ? subgroupAdd(X) : A))",
];

const CLUSTERED: Forms = &["subgroupClusteredAdd(A, 2u)", "subgroupClusteredMax(A, 4u)"];

const BITS: Forms = &[
    "subgroupAnd(A)",
    "subgroupOr(A)",
    "subgroupInclusiveXor(A)",
    "subgroupExclusiveOr(A)",
];

const BOOLEAN: Forms = &[
    "subgroupElect()",
    "subgroupAny(A)",
    "subgroupAll(A)",
    "subgroupAllEqual({int} & 1)",
    "(A && subgroupAny(A))",
];

const UINT: Forms = &[
    "subgroupBallot({bool}).x",
    "subgroupBallotBitCount(subgroupBallot({bool}))",
    "subgroupBallotExclusiveBitCount(subgroupBallot({bool}))",
    "subgroupBallotFindLSB(subgroupBallot(true))",
];

impl Generator {
    pub(super) fn subgroup_extensions(&self) -> &'static [&'static str] {
        match self.subgroups {
            Subgroups::None => &[],
            _ => &[
                "KHR_shader_subgroup_arithmetic",
                "KHR_shader_subgroup_ballot",
                "KHR_shader_subgroup_clustered",
                "KHR_shader_subgroup_quad",
                "KHR_shader_subgroup_shuffle",
                "KHR_shader_subgroup_shuffle_relative",
                "KHR_shader_subgroup_vote",
                "EXT_shader_subgroup_extended_types_float16",
                "EXT_shader_subgroup_extended_types_int8",
                "EXT_shader_subgroup_extended_types_int16",
                "EXT_shader_subgroup_extended_types_int64",
            ],
        }
    }

    pub(super) fn subgroup_macros(&mut self) {
        if self.subgroups != Subgroups::None {
            self.line("#define LANE gl_SubgroupInvocationID");
            self.line(
                "#define IS_ACTIVE(lane) subgroupBallotBitExtract(subgroupBallot(true), lane)",
            );
        }
    }

    pub(super) fn allows_subgroups(&self) -> bool {
        match self.subgroups {
            Subgroups::None => false,
            Subgroups::Portable => self.is_in_main && !self.is_in_switch,
            Subgroups::Anywhere => !self.is_in_switch,
        }
    }

    pub(super) fn across_subgroup(&mut self, scalar: Scalar, size: usize, depth: u32) -> String {
        let mut forms = ANY.to_vec();
        let mut add = |applies: bool, more: Forms| forms.extend(more.iter().filter(|_| applies));
        // The 64-bit lowering has no sums across a subgroup.
        let has_sums = scalar != Scalar::Bool && scalar.width() <= 32;
        add(has_sums, NUMBER);
        add(has_sums && self.subgroups == Subgroups::Anywhere, CLUSTERED);
        add(!scalar.is_float(), BITS);
        add((scalar, size) == (Scalar::Bool, 1), BOOLEAN);
        add((scalar, size) == (Scalar::Uint, 1), UINT);
        let form = self.pick(&forms);
        self.uses_subgroups = true;
        self.fill(form, &Type::Vector(scalar, size), depth)
    }
}
