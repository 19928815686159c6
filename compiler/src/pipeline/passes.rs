//! The built-in passes, by phase.

use super::Options;
use super::soft64::LIBRARY;
use crate::ir::{Module, Type};
use crate::lower::soft64;
use crate::opt;
use crate::opt::algebraic::{Gate, Memo};

/// All that any pass needs besides its module. Each row below hands its pass a part of it.
pub(super) struct Context<'p> {
    pub(super) options: Options,
    pub(super) gate: Gate<'p>,
    pub(super) memo: Memo,
    /// The loops' trips are being counted, so their counters must stay as the source has them.
    pub(super) counts_trips: bool,
}

pub(super) struct BuiltinPass {
    pub(super) name: &'static str,
    /// It belongs to the program's meaning, so no limit or `--disable` leaves it out.
    pub(super) required: bool,
    pub(super) run: fn(&mut Module, &mut Context) -> bool,
    /// The passes to which its changes give no new work, so that they need not run again.
    pub(super) spares: &'static [&'static str],
    /// It works only on variables that a shader can both write and read. Most have none left
    /// after the first `promote`.
    pub(super) needs_memory: bool,
}

impl BuiltinPass {
    const fn sparing(self, spares: &'static [&'static str]) -> BuiltinPass {
        BuiltinPass { spares, ..self }
    }

    const fn on_memory(self) -> BuiltinPass {
        BuiltinPass {
            needs_memory: true,
            ..self
        }
    }
}

const fn optional(name: &'static str, run: fn(&mut Module, &mut Context) -> bool) -> BuiltinPass {
    BuiltinPass {
        name,
        required: false,
        run,
        spares: &[],
        needs_memory: false,
    }
}

const fn required(name: &'static str, run: fn(&mut Module, &mut Context) -> bool) -> BuiltinPass {
    BuiltinPass {
        required: true,
        ..optional(name, run)
    }
}

const ALGEBRAIC: &str = "algebraic";
const IMPLIED: &str = "implied";

/// The passes that hold back while trips are counted.
pub(super) const WAIT_FOR_TRIPS: [&str; 2] = [ALGEBRAIC, IMPLIED];

const PROMOTE: BuiltinPass = optional("promote", |module, _| opt::promote::run(module)).on_memory();
const FOLD: BuiltinPass = optional("fold", |module, _| opt::fold::run(module));
const CONSTANT_ARRAYS: BuiltinPass = optional("constant-arrays", |module, _| {
    opt::constant_arrays::run(module)
})
.on_memory();
const CONTROL_FLOW: BuiltinPass =
    optional("control-flow", |module, _| opt::control_flow::run(module));
const VALUE_NUMBERING: BuiltinPass = optional("value-numbering", |module, _| {
    opt::value_numbering::run(module)
})
.sparing(&["value-numbering"]);
const DEAD_CODE: BuiltinPass = optional("dead-code", |module, _| opt::dead_code::run(module))
    .sparing(&[
        "dead-code",
        "fold",
        "value-numbering",
        IMPLIED,
        "share",
        "hoist",
    ]);
const HOIST: BuiltinPass = optional("hoist", |module, _| opt::hoist::run(module));

/// Run once, before anything else.
pub(super) const PREPARE: &[BuiltinPass] = &[required("exact", |module, context| {
    opt::exact::run(module, context.options.exact_math)
})];

/// Run once, when optimising. A function is tidied before it is copied to each call.
pub(super) const EARLY: &[BuiltinPass] = &[
    PROMOTE,
    FOLD,
    CONTROL_FLOW,
    CONSTANT_ARRAYS,
    optional("inline", |module, _| opt::inline::run(module)),
];

/// Run in turn until none changes anything.
pub(super) const ROUND: &[BuiltinPass] = &[
    PROMOTE,
    FOLD,
    CONTROL_FLOW,
    optional("copies", |module, _| opt::copies::run(module)),
    VALUE_NUMBERING,
    optional(IMPLIED, |module, context| {
        !context.counts_trips && opt::implied::run(module)
    }),
    optional("forward", |module, _| opt::forward::run(module)).on_memory(),
    DEAD_CODE,
    CONSTANT_ARRAYS,
    optional("select", |module, context| {
        opt::select::run(module, context.options.exact_math)
    }),
    optional("share", |module, _| opt::share::run(module)),
    optional(ALGEBRAIC, |module, context| {
        opt::algebraic::run(module, &mut context.gate, &mut context.memo)
    }),
    HOIST,
    optional("solve-loops", |module, _| opt::solve_loops::run(module)),
    optional("unroll", |module, _| opt::unroll::run(module)),
    optional("dead-loops", |module, _| opt::dead_loops::run(module)),
];

/// The name of the one pass that looks at two stages. It runs when each has settled alone.
pub(super) const VARYINGS: &str = "varyings";

/// Run when the loops have been reported, so that they cannot disturb a count. While they change
/// something, [`TIDY`] follows and they run again.
pub(super) const LATE: &[BuiltinPass] = &[
    optional("reassociate", |module, _| {
        opt::reassociate::factors::run(module)
    }),
    optional("divide", |module, _| opt::divide::run(module)),
];

pub(super) const TIDY: &[BuiltinPass] = &[VALUE_NUMBERING, DEAD_CODE, HOIST];

/// Run once, after those. Each does nothing without its option. If one changes something, the round
/// runs again.
pub(super) const LOWER: &[BuiltinPass] = &[
    required("lower-fp64", |module, context| {
        context.options.lower_fp64 && soft64::run(module, Type::F64, &LIBRARY)
    }),
    required("lower-int64", |module, context| {
        context.options.lower_int64 && soft64::run(module, Type::I64, &LIBRARY)
    }),
];

/// Run once, last, since the round would undo them.
pub(super) const FINAL: &[BuiltinPass] = &[
    optional("order-sums", |module, _| {
        opt::reassociate::chains::run(module)
    }),
    optional("sink", |module, _| opt::sink::run(module)),
];

/// The name of each pass, once.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let name = |pass: &BuiltinPass| pass.name;
    let in_round = |pass: &&BuiltinPass| ROUND.iter().any(|other| other.name == pass.name);
    let early = EARLY.iter().filter(move |pass| !in_round(pass));
    let before = PREPARE.iter().chain(early).chain(ROUND).map(name);
    let after = LATE.iter().chain(LOWER).chain(FINAL).map(name);
    before.chain([VARYINGS]).chain(after)
}

pub(super) fn is_required(name: &str) -> bool {
    let mut passes = PREPARE.iter().chain(LOWER);
    passes.any(|pass| pass.name == name && pass.required)
}
