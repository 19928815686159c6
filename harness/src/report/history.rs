//! The report of `snout history`.

use serde::Serialize;

use super::markdown::{Table, Text};
use super::{Columns, Formats, html};
use crate::compare::{Commit, Figure, History};
use crate::judge::Number;
use crate::record::Version;

const LEGEND: &str = "A * marks a commit that moved a statistic. In brackets: the change in the \
    shaders that its parent has too.";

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
        let mark = if commit.moved { "*" } else { "" };
        let about = [
            mark.to_owned(),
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

impl Formats for History {
    fn text(&self) -> String {
        format!("{}\n{LEGEND}\n", table(self))
    }

    fn markdown(&self) -> String {
        format!(
            "### Shaders in {}\n\n{}{}\n",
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
