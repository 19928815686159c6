//! What the source asks of the compiling of a loop. No hint changes what the loop does.

use spirv::LoopControl;

/// Each hint with its name in GLSL and in the text form, and whether it has a number. SPIR-V has
/// the numbers in this order.
#[rustfmt::skip]
const HINTS: [(LoopControl, &str, bool); 9] = [
    (LoopControl::UNROLL,              "unroll",              false),
    (LoopControl::DONT_UNROLL,         "dont_unroll",         false),
    (LoopControl::DEPENDENCY_INFINITE, "dependency_infinite", false),
    (LoopControl::DEPENDENCY_LENGTH,   "dependency_length",   true),
    (LoopControl::MIN_ITERATIONS,      "min_iterations",      true),
    (LoopControl::MAX_ITERATIONS,      "max_iterations",      true),
    (LoopControl::ITERATION_MULTIPLE,  "iteration_multiple",  true),
    (LoopControl::PEEL_COUNT,          "peel_count",          true),
    (LoopControl::PARTIAL_COUNT,       "partial_count",       true),
];

/// What SPIR-V does not let one loop ask for together.
const CONTRADICTIONS: [LoopControl; 4] = [
    LoopControl::DONT_UNROLL.union(LoopControl::UNROLL),
    LoopControl::DONT_UNROLL.union(LoopControl::PEEL_COUNT),
    LoopControl::DONT_UNROLL.union(LoopControl::PARTIAL_COUNT),
    LoopControl::DEPENDENCY_INFINITE.union(LoopControl::DEPENDENCY_LENGTH),
];

/// One kind of hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LoopHint(usize);

impl LoopHint {
    pub(crate) const UNROLL: LoopHint = LoopHint(0);
    pub(crate) const DONT_UNROLL: LoopHint = LoopHint(1);

    pub(crate) fn all() -> impl Iterator<Item = LoopHint> {
        (0..HINTS.len()).map(LoopHint)
    }

    pub(crate) fn from_name(name: &str) -> Option<LoopHint> {
        LoopHint::all().find(|hint| hint.name() == name)
    }

    pub(crate) fn control(self) -> LoopControl {
        HINTS[self.0].0
    }

    pub(crate) fn name(self) -> &'static str {
        HINTS[self.0].1
    }

    pub(crate) fn has_number(self) -> bool {
        HINTS[self.0].2
    }
}

/// The hints of one loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LoopHints([Option<u32>; HINTS.len()]);

impl LoopHints {
    /// Takes the place of the hints that it contradicts. The `number` of a hint that has none does
    /// not matter.
    pub(crate) fn add(&mut self, hint: LoopHint, number: u32) {
        for other in LoopHint::all() {
            if CONTRADICTIONS.contains(&(hint.control() | other.control())) {
                self.0[other.0] = None;
            }
        }
        self.0[hint.0] = Some(number);
    }

    pub(crate) fn has(&self, hint: LoopHint) -> bool {
        self.0[hint.0].is_some()
    }

    /// Those that are given, each with its number if it has one.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (LoopHint, Option<u32>)> {
        let given = LoopHint::all().filter(|&hint| self.has(hint));
        given.map(|hint| (hint, self.0[hint.0].filter(|_| hint.has_number())))
    }
}
