//! Self-contained pages: the styles, script, plots and pictures are all inside the one file.
//!
//! The templates escape all text. A page reads without its script, which only sorts and filters.

mod comparison;
mod coverage;
mod history;
mod plot;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(super) use comparison::comparison;
pub(super) use coverage::coverage;
pub(super) use history::history;

use crate::judge::Change;

/// Lets the page load nothing from anywhere else.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "snout: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main { (body) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

/// The class that colours a change in a statistic.
fn effect(statistic: &str, change: Change) -> &'static str {
    match change.worse_by(statistic) {
        Some(_) => "hurt",
        None if change.is_change() => "helped",
        None => "same",
    }
}

/// A table that sorts by a click on a heading. Headings after the first `text_columns` are figures'.
fn sortable_table<'a>(
    id: &str,
    headings: impl IntoIterator<Item = &'a str>,
    text_columns: usize,
    rows: Markup,
) -> Markup {
    html! {
        div.scroll {
            table.sortable id=(id) {
                thead { tr {
                    @for (column, heading) in headings.into_iter().enumerate() {
                        th.figure[column >= text_columns] scope="col" { button type="button" { (heading) } }
                    }
                } }
                tbody { (rows) }
            }
        }
    }
}

/// The controls that filter the table `id`: by text, and by the classes in `choices`.
fn filter_bar(id: &str, choices: &[(&str, &str)]) -> Markup {
    html! {
        div.filters data-table=(id) {
            input type="search" placeholder="Filter by name" aria-label="Filter by name";
            select aria-label="Filter by effect" {
                @for (class, label) in choices { option value=(class) { (label) } }
            }
            output {}
        }
    }
}
