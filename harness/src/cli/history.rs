//! `snout history`.

use clap::Args;

use super::document::{Document, Scope};
use crate::compare::History;
use crate::error::Result;
use crate::harness::Harness;

#[derive(Args)]
pub(super) struct Arguments {
    /// A range such as main..HEAD. One revision means it and its ancestors
    range: String,
    /// Follow only the first parent of each merge
    #[arg(long)]
    first_parent: bool,
    /// Only the results of this profile
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    profile: Vec<String>,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    document: Document,
}

pub(super) fn main(mut harness: Harness, arguments: Arguments) -> Result<bool> {
    let options = arguments.scope.apply(&mut harness);
    harness.overrides.only = arguments.profile;
    let history = History::read(&harness, &arguments.range, arguments.first_parent, &options)?;
    arguments.document.write(&history)?;
    Ok(true)
}
