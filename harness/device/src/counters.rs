//! What a shader did while it ran, and what a driver made of it.

use serde::{Deserialize, Serialize};

use crate::{Seen, Stage};

/// What a driver's compiler says of one stage of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DriverStatistics {
    /// The stage, or the last of several that the driver merged.
    pub stage: Stage,
    /// Each figure with its name in snake case, such as `vgprs`, in the driver's order.
    pub figures: Vec<(String, u64)>,
}

/// Totals over all of a shader's invocations.
///
/// They are those of a device that runs each vertex of a draw (each index, if it has indices),
/// each covered fragment and each compute invocation once, on its own. Helper invocations count
/// for nothing. Fragments that fail the depth test count unless the shader asks for early tests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// The scalar operations that ran.
    ///
    /// - Arithmetic, logic, comparison, conversion, selection and derivatives count one for each
    ///   component of the result.
    /// - A load or store counts one for each scalar, in any storage class. An atomic operation or
    ///   an image access counts one.
    /// - An instruction that mixes components or stands for a formula, such as `OpDot` or
    ///   `SmoothStep`, counts the scalar operations of that formula.
    /// - Constants, copies, phis, bit casts, building and taking apart composites, access chains,
    ///   branches, calls and barriers are free.
    pub executed: u64,
    /// Each loop that was entered, by rising header id. Empty without
    /// [`Options::count_loops`](crate::Options::count_loops).
    pub loops: Vec<LoopCounts>,
    /// What [watching](crate::Options::watching) it showed.
    pub seen: Seen,
}

/// How many back edges invocations took, each time that they entered one loop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoopCounts {
    /// The label id of the block that holds the loop's `OpLoopMerge`.
    pub header: u32,
    /// The entries that ended with a branch or a return out of the loop.
    pub left: Option<TripRange>,
    /// The entries that ended because the invocation was discarded inside the loop.
    pub discarded: Option<TripRange>,
}

/// The fewest and the most back edges seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TripRange {
    /// The fewest.
    pub min: u64,
    /// The most.
    pub max: u64,
}
