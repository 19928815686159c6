//! The page of `snout compare`.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::plot::{Axis, Plot, compact};
use super::{effect, filter_bar, page, sortable_table};
use crate::compare::stats::{Deltas, Measurement, ShaderChange, ShaderId};
use crate::compare::{Comparison, unified_diff};
use crate::judge::{Change, Number};
use crate::report::comparison::edit_title;
use crate::report::{ComparisonReport, Detail, ShaderDbReport, plural};

// What a browser still shows at once. Each list says so when it is cut, and JSON has everything.
const MAX_ROWS: usize = 5000;
const MAX_DOTS: usize = 1500;
const MAX_IR_DIFFS: usize = 100;
const MAX_DIFF_LINES: usize = 1000;

pub(in crate::report) fn comparison(report: &ComparisonReport) -> String {
    let ComparisonReport {
        comparison,
        deltas,
        detail,
    } = *report;
    let [before, after] = &comparison.labels;
    let shaders = changed_shaders(deltas);
    let listed = if detail.summary_only {
        0
    } else {
        detail.top.unwrap_or(MAX_ROWS)
    };
    let body = html! {
        header {
            p.eyebrow { "snout compare" }
            h1 { code { (before) } " → " code { (after) } }
            p { (report.headline()) }
        }
        div.cards {
            @for m in deltas.measurements.iter().filter(|m| m.moved() || !detail.changes_only) { (card(m)) }
        }
        @if comparison.has_test_changes() { (tests(report)) }
        @if !comparison.source_diffs.is_empty() {
            h2 { "Source" }
            @for (number, edit) in comparison.source_diffs.iter().enumerate() {
                (diff_listing(&format!("source-{number}"), &edit_title(edit), &edit.diff))
            }
        }
        @if deltas.measurements.iter().any(Measurement::moved) {
            h2 { "Changes by size" }
            div.plots { @for m in deltas.measurements.iter().filter(|m| m.moved()) { (scatter(m)) } }
            @if deltas.folders.len() > 1 { (folders(deltas)) }
        }
        @if !shaders.is_empty() && listed > 0 { (shader_section(comparison, deltas, &shaders, listed)) }
        (one_sided(deltas))
        h2 { "For the commit message" }
        pre { (ShaderDbReport(deltas, Detail::SUMMARY).to_string().trim_end()) }
    };
    page(&format!("{before} → {after}"), body)
}

/// `-0.38%`, or the difference where a percentage means nothing.
fn brief(change: Change) -> String {
    let sign = if change.absolute() > 0.0 { "+" } else { "" };
    match change.percent().map(|percent| percent.to_string()) {
        _ if !change.is_change() => "±0".to_owned(),
        Some(percent) if !percent.starts_with('<') => format!("{sign}{percent}"),
        _ => format!("{sign}{}", Number(change.absolute())),
    }
}

fn both(change: Change) -> String {
    format!("{} → {}", Number(change.before), Number(change.after))
}

fn card(m: &Measurement) -> Markup {
    html! {
        section.card {
            h3 { (m.name) }
            p class={ "big " (effect(m.name, m.total)) } { (brief(m.total)) }
            p { (both(m.total)) }
            p.note { (m.helped.len()) " helped · " (m.hurt.len()) " HURT" }
            @if let Some(unedited) = m.unedited { p.note { (brief(unedited)) " without edited shaders" } }
            @if !m.loops_changed.is_empty() { p.note { (m.loops_changed.len()) " left out: loops changed" } }
            @if let Some(conclusion) = &m.conclusion {
                span class={ "tag " (conclusion.effect.to_lowercase()) } title=(conclusion.verdict) {
                    (conclusion.effect)
                }
            }
        }
    }
}

/// Each changed shader's relative change, against its size on a logarithmic scale.
fn scatter(m: &Measurement) -> Markup {
    let shaders: Vec<&ShaderChange> = m.helped.iter().rev().chain(m.hurt.iter().rev()).collect();
    // A change from nothing has no percentage, and is drawn as a doubling.
    let percent = |c: Change| {
        if c.before == 0.0 {
            100.0
        } else {
            c.relative() * 100.0
        }
    };
    let size = |c: Change| c.before.max(1.0).log10();
    let plot = Plot {
        x: Axis::around(shaders.iter().map(|s| size(s.change)), 1.0, |power| {
            compact(10f64.powf(power))
        }),
        y: Axis::around(
            shaders.iter().map(|s| percent(s.change)).chain([0.0]),
            0.01,
            |p| compact(p) + "%",
        ),
    };
    let marks = html! {
        @for shader in shaders.iter().step_by(shaders.len().div_ceil(MAX_DOTS)) {
            @let change = shader.change;
            @let about = format!("{}: {change}", shader.id);
            (plot.dot(size(change), percent(change), effect(m.name, change), &about))
        }
    };
    let sampled = if shaders.len() > MAX_DOTS {
        ", an even sample"
    } else {
        ""
    };
    plot.draw(
        &format!("{}{sampled}", m.name),
        &format!("{} before", m.name),
        marks,
    )
}

/// A cell that sorts by its relative change.
fn change_cell(statistic: &str, change: Option<Change>) -> Markup {
    html! {
        @if let Some(change) = change.filter(|change| change.is_change()) {
            td.figure data-sort=((change.absolute() / change.before).clamp(-1e9, 1e9)) {
                span.note { (both(change)) } " " b class=(effect(statistic, change)) { (brief(change)) }
            }
        } @else {
            td.figure.same data-sort="0" { "·" }
        }
    }
}

/// The measurements in which any shader changed, with their indices.
fn changed_measurements<'a>(
    deltas: &'a Deltas,
) -> impl Iterator<Item = (usize, &'a Measurement<'a>)> {
    deltas
        .measurements
        .iter()
        .enumerate()
        .filter(|(_, m)| m.changes().next().is_some())
}

fn folders(deltas: &Deltas) -> Markup {
    let rows = html! {
        @for folder in deltas.folders.iter().take(MAX_ROWS) {
            tr {
                td { (folder.name) }
                td.figure data-sort=(folder.shaders) { (folder.shaders) }
                @for (index, m) in changed_measurements(deltas) {
                    (change_cell(m.name, Some(folder.totals[index])))
                }
            }
        }
    };
    let headings = ["Folder", "Shaders"]
        .into_iter()
        .chain(changed_measurements(deltas).map(|(_, m)| m.name));
    html! {
        h2 { "By folder" }
        (sortable_table("folders", headings, 1, rows))
        (rest(deltas.folders.len(), MAX_ROWS))
    }
}

/// Says how much of a list is not shown.
fn rest(length: usize, shown: usize) -> Markup {
    html! {
        @if length > shown {
            p.note { "And " (length - shown) " more, which " code { "--format json" } " lists." }
        }
    }
}

/// All the changes of one shader.
struct ShaderRow<'a> {
    id: &'a ShaderId,
    /// One for each measurement.
    changes: Vec<Option<Change>>,
    largest: f64,
    edited: bool,
    loops_changed: bool,
}

/// The largest change first.
fn changed_shaders<'a>(deltas: &Deltas<'a>) -> Vec<ShaderRow<'a>> {
    let mut rows = BTreeMap::new();
    for (index, m) in deltas.measurements.iter().enumerate() {
        let counted = m.helped.len() + m.hurt.len();
        for (position, shader) in m.changes().enumerate() {
            let row = rows.entry(shader.id).or_insert_with(|| ShaderRow {
                id: shader.id,
                changes: vec![None; deltas.measurements.len()],
                largest: 0.0,
                edited: shader.edited,
                loops_changed: false,
            });
            row.changes[index] = Some(shader.change);
            row.largest = row.largest.max(shader.change.magnitude());
            row.loops_changed |= position >= counted;
        }
    }
    let mut rows: Vec<ShaderRow> = rows.into_values().collect();
    rows.sort_by(|a, b| b.largest.total_cmp(&a.largest));
    rows
}

fn shader_section(
    comparison: &Comparison,
    deltas: &Deltas,
    shaders: &[ShaderRow],
    listed: usize,
) -> Markup {
    let shown = &shaders[..listed.min(shaders.len())];
    let diff = |row: &ShaderRow| {
        comparison
            .ir(row.id)
            .map(|[before, after]| unified_diff(&before, &after))
    };
    let diffs: Vec<Option<String>> = shown
        .iter()
        .take(MAX_IR_DIFFS)
        .map(|row| diff(row).filter(|d| !d.is_empty()))
        .collect();
    let rows = html! {
        @for (number, row) in shown.iter().enumerate() {
            @let has_diff = matches!(diffs.get(number), Some(Some(_)));
            (shader_row(deltas, row, has_diff.then_some(number)))
        }
    };
    let headings = ["Test", "Stage"]
        .into_iter()
        .chain(changed_measurements(deltas).map(|(_, m)| m.name));
    html! {
        h2 { (plural(shaders.len(), "changed shader")) }
        (filter_bar("shaders", &[("", "All"), ("any-hurt", "HURT"), ("any-helped", "Helped")]))
        (sortable_table("shaders", headings, 2, rows))
        (rest(shaders.len(), listed))
        @if diffs.iter().any(Option::is_some) {
            h2 { "IR" }
            @for (number, diff) in diffs.iter().enumerate() {
                @if let Some(diff) = diff { (diff_listing(&format!("ir-{number}"), &shown[number].id.to_string(), diff)) }
            }
            @if shown.len() > MAX_IR_DIFFS {
                p.note { "These are the largest changes. " code { "--filter" } " reaches others." }
            }
        }
    }
}

/// `diff` is the number of the IR diff to link to.
fn shader_row(deltas: &Deltas, row: &ShaderRow, diff: Option<usize>) -> Markup {
    let has = |wanted| {
        changed_measurements(deltas).any(|(index, m)| {
            row.changes[index].is_some_and(|change| effect(m.name, change) == wanted)
        })
    };
    html! {
        tr.any-helped[has("helped")].any-hurt[has("hurt")] {
            td {
                (row.id.test)
                @if row.edited { span.tag { "edited" } }
                @if row.loops_changed {
                    span.tag title="Left out of the totals" { "loops changed" }
                }
                @if let Some(number) = diff { a.tag href={ "#ir-" (number) } { "IR" } }
            }
            td { (row.id.stage) }
            @for (index, m) in changed_measurements(deltas) {
                (change_cell(m.name, row.changes[index]))
            }
        }
    }
}

fn diff_listing(id: &str, title: &str, diff: &str) -> Markup {
    let more = diff.lines().count().saturating_sub(MAX_DIFF_LINES);
    html! {
        details.listing id=(id) {
            summary { (title) }
            pre {
                @for line in diff.lines().take(MAX_DIFF_LINES) {
                    @match line.as_bytes().first() {
                        Some(b'+') => ins { (line) "\n" },
                        Some(b'-') => del { (line) "\n" },
                        Some(b'@') => span.note { (line) "\n" },
                        _ => { (line) "\n" },
                    }
                }
                @if more > 0 { span.note { "… and " (more) " more lines" } }
            }
        }
    }
}

fn tests(report: &ComparisonReport) -> Markup {
    let failing = report.comparison.failures.len();
    let rows = html! {
        @for (number, (test, event)) in report.test_events().take(MAX_ROWS).enumerate() {
            tr { td { (test) } td.prose.hurt[number < failing] { (event) } }
        }
    };
    html! {
        h2 { "Tests" }
        (sortable_table("tests", ["Test", "Change"], 2, rows))
        (rest(report.test_events().count(), MAX_ROWS))
        div.images {
            @for change in &report.comparison.changed {
                @for (output, pictures) in &change.pictures {
                    figure.pictures {
                        figcaption { (change.test) " " span.note { (output) } }
                        @for (kind, png) in pictures.iter() {
                            figure {
                                img src={ "data:image/png;base64," (String::from(png.clone())) }
                                    alt={ (kind) " image of " (output) };
                                figcaption.note { (kind) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn one_sided(deltas: &Deltas) -> Markup {
    let ids = || {
        deltas
            .lost
            .iter()
            .map(|id| (id, "LOST"))
            .chain(deltas.gained.iter().map(|id| (id, "GAINED")))
    };
    let rows =
        html! { @for (id, word) in ids().take(MAX_ROWS) { tr { td { (id) } td { (word) } } } };
    html! {
        @if ids().next().is_some() {
            h2 { "Shaders on one side only" }
            (sortable_table("one-sided", ["Shader", "Change"], 2, rows))
            (rest(ids().count(), MAX_ROWS))
        }
    }
}
