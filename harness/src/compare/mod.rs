//! Two sides set against each other, and a history of sides.
//!
//! Whatever a side comes from, it is loaded as a [`Side`]. A [`Comparison`] pairs two of them, and
//! the reports format that.

mod cargo;
mod comparison;
mod gates;
mod git;
mod history;
mod log;
mod rebuild;
mod renames;
mod side;
mod sources;
pub(crate) mod stats;

pub(crate) use comparison::{Comparison, Failure, TestChange};
pub(crate) use gates::Judgement;
pub(crate) use git::Repository;
pub(crate) use history::{Commit, Figure, History, Query};
pub(crate) use rebuild::Builder;
pub(crate) use side::{Contents, Side};
pub(crate) use sources::{Corpus, SourceDiff, unified_diff};
