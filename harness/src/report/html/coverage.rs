//! The page of `--coverage`.

use maud::{Markup, html};

use super::{filter_bar, page, sortable_table};
use crate::record::{BranchId, Coverage, FileCoverage, Share};
use crate::report::plural;

const HEADINGS: [&str; 3] = ["Lines", "Branches", "Functions"];

/// A page with more files than this starts with them folded, so that it opens at once.
const MOST_OPEN_FILES: usize = 20;

/// The most characters of a line that are shown.
const MOST_COLUMNS: usize = 500;

pub(in crate::report) fn coverage(coverage: &Coverage) -> String {
    let files = &coverage.0;
    let rows = html! {
        @for (number, (path, file)) in files.iter().enumerate() {
            @let shares = file.shares();
            tr.partial[shares.iter().any(|it| it.hit < it.found)] {
                td { a href={ "#file-" (number) } { (path) } }
                @for share in shares {
                    td.figure data-sort=(fraction(share)) {
                        span.note { (share.hit) " of " (share.found) } " " b { (percent(share)) }
                    }
                }
                @let operations = operations(file);
                td.figure data-sort=(operations) { (operations) }
            }
        }
    };
    let headings = ["File"].into_iter().chain(HEADINGS).chain(["Operations"]);
    let body = html! {
        header {
            p.eyebrow { "snout coverage" }
            h1 { (plural(files.len(), "file")) }
            p {
                "Each line has how often an invocation ran it, and how often each arm of its branches "
                "was taken. Its bar shows the scalar operations that it executed."
            }
        }
        div.cards {
            @for (name, share) in HEADINGS.into_iter().zip(coverage.shares()) {
                section.card {
                    h3 { (name) }
                    p.big { (percent(share)) }
                    p { (share.hit) " of " (share.found) " ran" }
                }
            }
        }
        h2 { "Files" }
        (filter_bar("files", &[("", "All"), ("partial", "With code that never ran")]))
        (sortable_table("files", headings, 1, rows))
        h2 { "Source" }
        @for (number, (path, file)) in files.iter().enumerate() {
            details.listing id={ "file-" (number) } open[files.len() <= MOST_OPEN_FILES] {
                summary { (path) }
                (listing(file))
            }
        }
    };
    page("coverage", body)
}

fn fraction(share: Share) -> f64 {
    match share.found {
        0 => 1.0,
        found => share.hit as f64 / found as f64,
    }
}

/// Rounded down, so that 100% means all.
fn percent(share: Share) -> String {
    match share.found {
        0 => "·".to_owned(),
        found => format!("{}%", share.hit * 100 / found),
    }
}

fn operations(file: &FileCoverage) -> u64 {
    let lines = file.lines.values();
    lines.fold(0, |sum, line| sum.saturating_add(line.operations))
}

/// The file's lines, or only those with code if its text is not at hand.
fn listing(file: &FileCoverage) -> Markup {
    let lines: Vec<(u32, &str)> = match &file.text {
        Some(text) => (1..).zip(text.lines()).collect(),
        None => file.lines.keys().map(|&number| (number, "")).collect(),
    };
    let hottest = file.lines.values().map(|line| line.operations).max();
    html! {
        div.source {
            table {
                thead {
                    tr {
                        th.figure { "Line" } th.figure { "Hits" } th { "Branches" }
                        th.figure { "Operations" } th { "Source" }
                    }
                }
                tbody {
                    @for (number, text) in lines {
                        (row(file, number, text, hottest.unwrap_or(0)))
                    }
                }
            }
        }
    }
}

fn row(file: &FileCoverage, number: u32, text: &str, hottest: u64) -> Markup {
    let line = file.lines.get(&number);
    let operations = line.map_or(0, |line| line.operations);
    let heat = (100.0 * operations as f64 / hottest.max(1) as f64).ceil();
    let start = BranchId {
        line: number,
        column: 0,
        order: 0,
    };
    let branches = file.branches.range(start..);
    let branches = branches.take_while(|(id, _)| id.line == number);
    html! {
        tr.missed[line.is_some_and(|it| it.hits == 0)] style=[(operations > 0).then(|| format!("--heat:{heat}%"))] {
            td.figure.note { (number) }
            td.figure.hits { @if let Some(line) = line { (line.hits) } }
            td {
                @for (_, arms) in branches {
                    span.tag.hurt[arms.contains(&0)] {
                        (arms.iter().map(u64::to_string).collect::<Vec<_>>().join(" : "))
                    }
                }
            }
            td.figure.heat {
                @if operations > 0 { (operations) }
            }
            td.code { (text.chars().take(MOST_COLUMNS).collect::<String>()) }
        }
    }
}
