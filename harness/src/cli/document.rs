//! The flags that `compare` and `history` share: what to look at, and how to write it.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::flags::Folders;
use crate::compare::stats::{self, DeltaOptions};
use crate::error::Result;
use crate::files;
use crate::harness::Harness;
use crate::judge::expect::Store;
use crate::report::{self, Formats};

#[derive(Args)]
#[command(next_help_heading = "Selection")]
pub(super) struct Scope {
    /// Only these statistics
    #[arg(short, long, value_name = "NAME,...", value_delimiter = ',')]
    measurements: Vec<String>,
    /// Only shaders of this stage, such as FS
    #[arg(short = 'S', long)]
    stage: Option<String>,
    /// Only tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    #[command(flatten)]
    folders: Folders,
}

impl Scope {
    pub(super) fn apply(self, harness: &mut Harness) -> DeltaOptions {
        // Like git's own commands, these work from anywhere in the project.
        if let Some(root) = project_root(harness) {
            harness.corpus = root.join(&harness.corpus);
            harness.store = Store::new(root.join(harness.store.root()));
        }
        self.folders.apply(harness, false);
        for filter in self.filter {
            harness.selection.add_pattern(&harness.corpus, &filter);
        }
        let measurements = self
            .measurements
            .iter()
            .map(|name| stats::full_name(name).to_owned());
        DeltaOptions {
            measurements: measurements.collect(),
            stage: self.stage,
            ignore_loops: false,
        }
    }
}

/// The nearest folder above this one that has the corpus or the expectations, or else the root of
/// the repository. `None` if that is this folder.
fn project_root(harness: &Harness) -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let marks = [&harness.corpus, harness.store.root(), Path::new(".git")];
    let root = here
        .ancestors()
        .find(|folder| marks.iter().any(|mark| folder.join(mark).exists()))?;
    (root != here).then(|| root.to_owned())
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    /// For a terminal or a commit message
    Text,
    /// For a merge request
    #[value(alias = "md")]
    Markdown,
    /// For a program
    Json,
    /// One self-contained page
    Html,
}

impl Format {
    pub(super) fn by_suffix(path: &Path) -> Option<Format> {
        Format::from_str(path.extension()?.to_str()?, true).ok()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Document {
    /// [default: what the suffix of --output says, or text]
    #[arg(long)]
    format: Option<Format>,
    /// Write the report to this file, and not to standard output
    #[arg(short, long, value_name = "FILE", value_parser = super::output::document())]
    pub(super) output: Option<PathBuf>,
}

impl Document {
    pub(super) fn format(&self) -> Format {
        let by_suffix = || self.output.as_deref().and_then(Format::by_suffix);
        self.format.or_else(by_suffix).unwrap_or(Format::Text)
    }

    /// Whether standard output is a document that no other line may be added to.
    pub(super) fn takes_standard_output(&self) -> bool {
        self.output.is_none() && self.format() != Format::Text
    }

    pub(super) fn write(&self, report: &dyn Formats) -> Result<()> {
        let text = match self.format() {
            Format::Text => report.text(),
            Format::Markdown => report.markdown(),
            Format::Json => report.json(),
            Format::Html => report.html(),
        };
        match &self.output {
            Some(path) => files::write(path, text),
            None => report::print(text),
        }
    }
}
