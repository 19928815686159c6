//! The built-in passes, by phase.

use super::Context;
use crate::ir::Module;

pub(super) struct BuiltinPass {
    pub(super) name: &'static str,
    /// It belongs to the program's meaning, so no limit or `--disable` leaves it out.
    pub(super) required: bool,
    pub(super) run: fn(&mut Module, &mut Context) -> bool,
}

/// Run once, before anything else.
pub(super) const PREPARE: &[BuiltinPass] = &[];

/// Run once, when optimising.
pub(super) const EARLY: &[BuiltinPass] = &[];

/// Run in turn until none changes anything.
pub(super) const ROUND: &[BuiltinPass] = &[];

/// Run once, last. Each does nothing without its option. If one changes something, the round
/// runs again.
pub(super) const LOWER: &[BuiltinPass] = &[];

/// Each pass once.
pub(super) fn all() -> impl Iterator<Item = &'static BuiltinPass> {
    let in_round = |pass: &&BuiltinPass| ROUND.iter().any(|other| other.name == pass.name);
    let early = EARLY.iter().filter(move |pass| !in_round(pass));
    PREPARE.iter().chain(early).chain(ROUND).chain(LOWER)
}
