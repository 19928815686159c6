//! The logs that shader-db's `run` writes.

use crate::compare::stats::{self, ShaderId, Table};

/// nouveau numbers the stages, in the order of the pipeline.
const NOUVEAU_STAGES: [&str; 6] = ["VS", "TCS", "TES", "GS", "FS", "CS"];

/// The shaders and the CPU time in a log. Drivers print all sorts of things between those lines.
pub(super) fn parse(text: &str) -> Table {
    let mut table = Table::default();
    for line in text.lines().map(str::trim) {
        if let Some(seconds) = thread_seconds(line) {
            table.cpu_seconds += seconds;
        } else if let Some((id, figures)) = shader(line).filter(|(_, figures)| !figures.is_empty())
        {
            table.insert(id, None, figures.into_iter());
            table.fix_usual_columns();
        }
    }
    table
}

fn number(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// `Thread 0 took 1.50 seconds and compiled 40 shaders`
fn thread_seconds(line: &str) -> Option<f64> {
    let words: Vec<&str> = line.strip_prefix("Thread")?.split_whitespace().collect();
    match words[..] {
        [_, "took", seconds, unit, ..] if unit.starts_with("seconds") => number(seconds),
        _ => None,
    }
}

type Figures<'a> = Vec<(&'a str, f64)>;

fn shader(line: &str) -> Option<(ShaderId, Figures<'_>)> {
    let (path, stage, figures) = nouveau_shader(line)
        .or_else(|| radeonsi_shader(line))
        .or_else(|| common_shader(line))?;
    // A hash names a shader, and measures nothing.
    let figures = figures
        .into_iter()
        .filter(|(name, _)| !name.to_ascii_lowercase().ends_with("hash"))
        .map(|(name, value)| (stats::full_name(name), value));
    Some((
        ShaderId {
            test: path.to_owned(),
            stage: stage.to_owned(),
        },
        figures.collect(),
    ))
}

/// `PATH - FS shader: 12 inst, 0 loops, 3:4 spills:fills`
fn common_shader(line: &str) -> Option<(&str, &str, Figures<'_>)> {
    let (head, list) = line.split_once(" shader: ")?;
    let (path, stage) = head.rsplit_once(" - ")?;
    // Intel's list goes on after a full stop: `9 sends. Promoted 0 constants`.
    let items = list.split(", ").flat_map(|item| item.split(". "));
    let figures = items
        .filter_map(|item| item.trim().split_once(' '))
        .flat_map(|(values, names)| {
            let pairs = names
                .trim()
                .trim_end_matches('.')
                .split(':')
                .zip(values.split(':'));
            pairs.filter_map(|(name, value)| Some((name, number(value)?)))
        });
    Some((path, stage, figures.collect()))
}

/// `PATH - type: 1, inst: 12, gpr: 4`
fn nouveau_shader(line: &str) -> Option<(&str, &str, Figures<'_>)> {
    let (path, rest) = line.split_once(" - type: ")?;
    let (stage, list) = rest.split_once(',')?;
    let stage = NOUVEAU_STAGES.get(stage.parse::<usize>().ok()?)?;
    let items = list.split(',').filter_map(|item| item.split_once(':'));
    let figures = items.filter_map(|(name, value)| Some((name.trim(), number(value)?)));
    Some((path, stage, figures.collect()))
}

/// `PATH - Shader Stats: SGPRS: 16 Code Size: 64 (PS, W64)`
fn radeonsi_shader(line: &str) -> Option<(&str, &str, Figures<'_>)> {
    let (path, rest) = line.split_once(" - Shader Stats: ")?;
    let (mut list, kind) = rest.rsplit_once('(')?;
    let stage = match kind.split([',', ')']).next()? {
        "PS" => "FS",
        other => other,
    };
    let mut figures = Vec::new();
    while let Some((name, rest)) = list.split_once(':') {
        let rest = rest.trim_start();
        let (value, others) = rest.split_once(' ').unwrap_or((rest, ""));
        figures.extend(number(value).map(|value| (name.trim(), value)));
        list = others;
    }
    Some((path, stage, figures))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_line_is_read() {
        let (id, figures) = shader(
            "a b/1 - FS SIMD8 shader: 12 inst, 3:4 spills:fills, \
             scheduled with mode top-down, 1.5 cycles. Promoted 0 constants.",
        )
        .unwrap();
        assert_eq!(id.to_string(), "a b/1 FS SIMD8");
        assert_eq!(
            figures,
            [
                ("instructions", 12.0),
                ("spills", 3.0),
                ("fills", 4.0),
                ("cycles", 1.5)
            ]
        );

        let (id, figures) = shader("a/1 - type: 4, inst: 12, gpr: 4").unwrap();
        assert_eq!(id.to_string(), "a/1 FS");
        assert_eq!(figures, [("instructions", 12.0), ("gpr", 4.0)]);

        let (id, figures) = shader("a - Shader Stats: VGPRS: 8 Max Waves: 10 (PS, W64)").unwrap();
        assert_eq!(id.to_string(), "a FS");
        assert_eq!(figures, [("VGPRS", 8.0), ("Max Waves", 10.0)]);

        let (_, figures) = shader("a - CS shader: 0.25 cycles, 77 source hash").unwrap();
        assert_eq!(figures, [("cycles", 0.25)]);
    }

    #[test]
    fn the_last_line_of_a_shader_wins_and_times_add_up() {
        let table = parse(
            "Mesa: warning - bad shader: see above\r\n\
             a - VS shader: 5 inst\r\nThread 0 took 1.50 seconds\r\n\
             a - VS shader: 7 inst\r\nThread 1\ttook\u{a0}0.25  seconds and compiled 2 shaders",
        );
        assert_eq!(
            (
                table.len(),
                table.figures("instructions").sum(),
                table.cpu_seconds
            ),
            (1, 7.0, 1.75)
        );
    }
}
