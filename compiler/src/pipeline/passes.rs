//! The built-in passes, by phase.

use super::Context;
use crate::ir::Module;
use crate::lower::soft64;
use crate::opt;

pub(super) struct BuiltinPass {
    pub(super) name: &'static str,
    /// It belongs to the program's meaning, so no limit or `--disable` leaves it out.
    pub(super) required: bool,
    pub(super) run: fn(&mut Module, &mut Context) -> bool,
    /// The passes to which its changes give no new work, so that they need not run again.
    pub(super) spares: &'static [&'static str],
}

impl BuiltinPass {
    const fn sparing(self, spares: &'static [&'static str]) -> BuiltinPass {
        BuiltinPass { spares, ..self }
    }
}

const fn optional(name: &'static str, run: fn(&mut Module, &mut Context) -> bool) -> BuiltinPass {
    BuiltinPass {
        name,
        required: false,
        run,
        spares: &[],
    }
}

const fn required(name: &'static str, run: fn(&mut Module, &mut Context) -> bool) -> BuiltinPass {
    BuiltinPass {
        required: true,
        ..optional(name, run)
    }
}

pub(super) const ALGEBRAIC: &str = "algebraic";

const PROMOTE: BuiltinPass = optional("promote", opt::promote::run);
const FOLD: BuiltinPass = optional("fold", opt::fold::run);
const CONSTANT_ARRAYS: BuiltinPass = optional("constant-arrays", opt::constant_arrays::run);
const CONTROL_FLOW: BuiltinPass = optional("control-flow", opt::control_flow::run);

/// Run once, before anything else.
pub(super) const PREPARE: &[BuiltinPass] = &[required("exact", opt::exact::run)];

/// Run once, when optimising. A function is tidied before it is copied to each call.
pub(super) const EARLY: &[BuiltinPass] = &[
    PROMOTE,
    FOLD,
    CONTROL_FLOW,
    CONSTANT_ARRAYS,
    optional("inline", opt::inline::run),
];

/// Run in turn until none changes anything.
pub(super) const ROUND: &[BuiltinPass] = &[
    PROMOTE,
    FOLD,
    CONTROL_FLOW,
    optional("copies", opt::copies::run),
    optional("value-numbering", opt::value_numbering::run).sparing(&["value-numbering"]),
    optional("forward", opt::forward::run),
    optional("dead-code", opt::dead_code::run).sparing(&[
        "dead-code",
        "fold",
        "value-numbering",
        "share",
        "hoist",
    ]),
    CONSTANT_ARRAYS,
    optional("select", opt::select::run),
    optional("share", opt::share::run),
    optional(ALGEBRAIC, opt::algebraic::run),
    optional("hoist", opt::hoist::run),
    optional("solve-loops", opt::solve_loops::run),
    optional("unroll", opt::unroll::run),
    optional("dead-loops", opt::dead_loops::run),
];

/// The name of the one pass that looks at two stages. It runs when each has settled alone.
pub(super) const VARYINGS: &str = "varyings";

/// Run once, last. Each does nothing without its option. If one changes something, the round
/// runs again.
pub(super) const LOWER: &[BuiltinPass] = &[
    required("lower-fp64", soft64::lower_fp64),
    required("lower-int64", soft64::lower_int64),
];

/// The name of each pass, once.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let name = |pass: &BuiltinPass| pass.name;
    let in_round = |pass: &&BuiltinPass| ROUND.iter().any(|other| other.name == pass.name);
    let early = EARLY.iter().filter(move |pass| !in_round(pass));
    let before = PREPARE.iter().chain(early).chain(ROUND).map(name);
    before.chain([VARYINGS]).chain(LOWER.iter().map(name))
}

pub(super) fn is_required(name: &str) -> bool {
    let mut passes = PREPARE.iter().chain(LOWER);
    passes.any(|pass| pass.name == name && pass.required)
}
