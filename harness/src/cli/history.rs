//! `snout history`.

use clap::Args;

use super::document::{Document, Scope};
use crate::compare::{History, Query};
use crate::error::Result;
use crate::harness::Harness;
use crate::report;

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
    let query = Query {
        range: &arguments.range,
        first_parent: arguments.first_parent,
        selection: &harness.selection,
        profiles: &arguments.profile,
        options: &options,
    };
    let bar = report::progress_bar(0);
    let history = History::read(harness.store.root(), &query, |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    })?;
    bar.finish_and_clear();
    arguments.document.write(&history)?;
    Ok(true)
}
