//! The page of `snout history`.

use maud::{Markup, html};

use super::plot::{Axis, Plot, compact};
use super::{effect, filter_bar, page, sortable_table};
use crate::compare::{Commit, Figure, History};
use crate::judge::Change;
use crate::report::history::{changes, figure_text, shaders_text};
use crate::report::plural;

/// About so many hashes fit below a chart.
const HASHES: usize = 6;

pub(in crate::report) fn history(history: &History) -> String {
    let moved = history.commits.iter().filter(|commit| commit.moved).count();
    let names = || history.measurements.iter().map(String::as_str);
    let rows = html! {
        @for (number, commit) in history.commits.iter().enumerate() {
            @let has_other_outputs = !commit.changed_outputs.is_empty();
            tr.moved[commit.moved].outputs[has_other_outputs] {
                td data-sort=(number) { code title=(commit.hash) { (commit.short_hash) } }
                td.prose {
                    (commit.subject)
                    @if commit.moved { span.tag { "moved" } }
                    @if has_other_outputs { span.tag.hurt { "outputs" } }
                    @for change in changes(commit) { p.note { (change) } }
                }
                td.figure data-sort=(commit.shaders) { (shaders_text(commit)) }
                @for name in names() {
                    @let figure = commit.stats.get(name);
                    td class={ "figure " (figure.map_or("", |f| class(name, f))) }
                        data-sort=(figure.map_or(0.0, |f| f.change)) {
                        (figure.map_or("·".to_owned(), figure_text))
                    }
                }
            }
        }
    };
    let body = html! {
        header {
            p.eyebrow { "snout history" }
            h1 { code { (history.range) } }
            p {
                (plural(history.commits.len(), "commit")) ", of which " (moved) " moved a statistic. "
                "A dot marks each. A step without one comes from tests that were added or removed."
            }
        }
        div.plots { @for name in names() { (chart(history, name)) } }
        h2 { "Commits" }
        (filter_bar("commits", &[("", "All"), ("moved", "Moved a statistic"), ("outputs", "Changed an output")]))
        (sortable_table("commits", ["Commit", "Subject", "Shaders"].into_iter().chain(names()), 2, rows))
    };
    page(&history.range, body)
}

fn class(name: &str, figure: &Figure) -> &'static str {
    effect(
        name,
        Change {
            before: 0.0,
            after: figure.change,
        },
    )
}

/// A statistic's total as a line of steps, with a dot where it moved.
fn chart(history: &History, name: &str) -> Markup {
    let commits = history.commits.iter().enumerate();
    let points: Vec<(f64, &Commit, &Figure)> = commits
        .clone()
        .filter_map(|(i, commit)| Some((i as f64, commit, commit.stats.get(name)?)))
        .collect();
    let count = history.commits.len();
    let ticks = commits
        .step_by(count.div_ceil(HASHES))
        .map(|(i, commit)| (i as f64, commit.short_hash.clone()));
    let plot = Plot {
        x: Axis::new(-0.25, count as f64 - 0.75, ticks.collect()),
        y: Axis::around(
            points.iter().map(|(_, _, figure)| figure.total),
            1.0,
            compact,
        ),
    };
    let step = |(index, &(x, _, figure)): (usize, &(f64, &Commit, &Figure))| match index {
        0 => format!("M{} {}h1", plot.x(x), plot.y(figure.total)),
        _ => format!("H{}V{}", plot.x(x), plot.y(figure.total)),
    };
    let marks = html! {
        path.line d=(points.iter().enumerate().map(step).collect::<String>()) {}
        @for (x, commit, figure) in points.iter().filter(|(_, _, figure)| figure.moved()) {
            @let about = format!("{} {}: {}", commit.short_hash, commit.subject, figure_text(figure));
            (plot.dot(*x, figure.total, class(name, figure), &about))
        }
    };
    plot.draw(name, "oldest commit first", marks)
}
