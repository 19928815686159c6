//! The rule table: its text, and the index by which the pass finds an operation's rules.
//!
//! A run that compiles one small shader must not pay for hundreds of rules. So the text is only
//! split into entries at first, and an operation's rules are parsed when it is first met.

use std::sync::{LazyLock, OnceLock};

use super::index::Index;
use super::parse::{self, Entry};
use crate::ir::Op;

/// Where several rules match, the first one wins.
const FILES: [&str; 7] = [
    include_str!("rules/float.rules"),
    include_str!("rules/clamp.rules"),
    include_str!("rules/compare.rules"),
    include_str!("rules/select.rules"),
    include_str!("rules/integer.rules"),
    include_str!("rules/bits.rules"),
    include_str!("rules/convert.rules"),
];

pub(super) const DEFINITIONS: &str = include_str!("rules/definitions.rules");

/// Every entry of the table, in order.
pub(crate) fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let texts = FILES.into_iter().flat_map(parse::statements);
        let entry = |text| Entry::new(text).unwrap_or_else(|error| panic!("{error} in `{text}`"));
        texts.map(entry).collect()
    });
    &ENTRIES
}

/// The rules whose pattern has `op` at its root.
pub(super) fn rules_of(op: Op) -> &'static Index {
    static INDICES: [OnceLock<Box<Index>>; Op::ALL.len()] =
        [const { OnceLock::new() }; Op::ALL.len()];
    INDICES[op as usize].get_or_init(|| {
        let rules = entries().iter().flat_map(|entry| entry.rules_for(op));
        Box::new(Index::new(rules.collect()))
    })
}
