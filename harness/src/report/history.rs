//! The report of `snout history`.

use serde::Serialize;

use super::markdown::{Table, Text};
use super::{Columns, Formats, Printable, html, plural};
use crate::compare::{Commit, Figure, History};
use crate::judge::Number;
use crate::record::Version;

const LEGEND: &str = "A * marks a commit that moved a statistic, and a ! one that changed an \
    output. In brackets: the change in the shaders that its parent has too.";

/// How many of a commit's shaders, and of its tests, are named. JSON has all.
const NAMED: usize = 5;

/// `120`, or `120 (+12)` if it moved.
pub(super) fn figure_text(figure: &Figure) -> String {
    let sign = if figure.change >= 0.0 { "+" } else { "" };
    let change = figure
        .moved()
        .then(|| format!(" ({sign}{})", Number(figure.change)));
    format!("{}{}", Number(figure.total), change.unwrap_or_default())
}

/// `40`, or `40 (+2 -1)` if shaders were gained or lost.
pub(super) fn shaders_text(commit: &Commit) -> String {
    match (commit.shaders, commit.gained, commit.lost) {
        (shaders, 0, 0) => shaders.to_string(),
        (shaders, gained, 0) => format!("{shaders} (+{gained})"),
        (shaders, 0, lost) => format!("{shaders} (-{lost})"),
        (shaders, gained, lost) => format!("{shaders} (+{gained} -{lost})"),
    }
}

fn table(history: &History) -> Columns {
    let names = history.measurements.iter().map(String::as_str);
    let mut table = Columns::new(
        ["", "commit", "subject", "shaders"]
            .into_iter()
            .chain(names.clone()),
        3,
    );
    for commit in &history.commits {
        let marks = [
            (commit.moved, '*'),
            (!commit.changed_outputs.is_empty(), '!'),
        ];
        let marks = marks.into_iter().filter(|it| it.0).map(|it| it.1);
        let about = [
            marks.collect(),
            commit.short_hash.clone(),
            commit.subject.clone(),
            shaders_text(commit),
        ];
        let figures = names
            .clone()
            .map(|name| commit.stats.get(name).map_or("-".to_owned(), figure_text));
        table.row(about.into_iter().chain(figures));
    }
    table
}

/// A line for each of the shaders that a commit moved most, and one for the outputs that it changed.
pub(super) fn changes(commit: &Commit) -> Vec<String> {
    let mut lines = Vec::new();
    for shader in commit.moved_shaders.iter().take(NAMED) {
        let changes = shader.changes.iter();
        let changes: Vec<_> = changes.map(|(name, it)| format!("{name} {it}")).collect();
        lines.push(format!("{}: {}", shader.id, changes.join(", ")));
    }
    if let more @ 1.. = commit.moved_shaders.len().saturating_sub(NAMED) {
        lines.push(format!("and {}", plural(more, "more shader")));
    }
    let tests = &commit.changed_outputs;
    let (named, others) = tests.split_at(NAMED.min(tests.len()));
    match (named.join(", "), others.len()) {
        _ if tests.is_empty() => {}
        (named, 0) => lines.push(format!("outputs changed: {named}")),
        (named, more) => lines.push(format!("outputs changed: {named} and {more} more")),
    }
    lines
}

/// The changes of each commit that has any. `line` formats its heading, or one of them.
fn all_changes(history: &History, line: impl Fn(&str, bool) -> String) -> String {
    let mut text = String::new();
    for commit in &history.commits {
        let changes = changes(commit);
        if !changes.is_empty() {
            text += &line(&format!("{} {}", commit.short_hash, commit.subject), true);
            text.extend(changes.iter().map(|change| line(change, false)));
        }
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text
}

impl Formats for History {
    fn text(&self) -> String {
        let changes = all_changes(self, |text, is_heading| {
            let margin = if is_heading { "" } else { "    " };
            format!("{margin}{}\n", Printable(text))
        });
        format!("{}\n{changes}{LEGEND}\n", table(self))
    }

    fn markdown(&self) -> String {
        let changes = all_changes(self, |text, is_heading| {
            let margin = if is_heading { "" } else { "  " };
            format!("{margin}- {}\n", Text(text))
        });
        format!(
            "### Shaders in {}\n\n{}{changes}{}\n",
            Text(&self.range),
            Table(&table(self)),
            Text(LEGEND)
        )
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Json<'a> {
            version: Version,
            #[serde(flatten)]
            history: &'a History,
        }
        super::to_json(&Json {
            version: Version::CURRENT,
            history: self,
        })
    }

    fn html(&self) -> String {
        html::history(self)
    }
}
