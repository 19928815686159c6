//! Whether a test did as it should: its expectation, how it differs from that, and its grade.

mod change;
pub(crate) mod diff;
pub(crate) mod expect;
pub(crate) mod verdict;

pub(crate) use change::{Change, Number, Percent, more_is_better};
