//! The text of shader-db's report, line for line, and the lines that snout adds to it.

use std::fmt::{self, Formatter};

use super::text::{Columns, Printable};
use crate::compare::stats::{Deltas, Measurement, ShaderChange, Spread};
use crate::judge::{Number, Percent};

/// How much of the report to show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Detail {
    /// No line for each shader.
    pub(crate) summary_only: bool,
    /// Nothing about measurements that did not change.
    pub(crate) changes_only: bool,
    /// Only so many of the largest changes in each list.
    pub(crate) top: Option<usize>,
}

impl Detail {
    /// Each shader that changed, and the totals of the statistics that moved.
    pub(super) const CHANGES: Detail = Detail {
        summary_only: false,
        changes_only: true,
        top: None,
    };

    /// What goes into a commit message.
    pub(super) const SUMMARY: Detail = Detail {
        summary_only: true,
        changes_only: true,
        top: None,
    };

    /// The end of a list that goes from small changes to large.
    pub(super) fn largest<'a, T>(&self, list: &'a [T]) -> &'a [T] {
        &list[list.len().saturating_sub(self.top.unwrap_or(usize::MAX))..]
    }
}

/// Prints [`Deltas`].
pub(crate) struct ShaderDbReport<'a>(pub(crate) &'a Deltas<'a>, pub(crate) Detail);

impl fmt::Display for ShaderDbReport<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ShaderDbReport(deltas, detail) = *self;
        if !detail.summary_only {
            for m in &deltas.measurements {
                shader_lines(f, m.name, "helped", detail.largest(&m.helped))?;
                shader_lines(f, m.name, "HURT", detail.largest(&m.hurt))?;
                shader_lines(
                    f,
                    m.name,
                    "left out, as its loops changed",
                    detail.largest(&m.loops_changed),
                )?;
            }
            for (prefix, ids) in [("LOST:  ", &deltas.lost), ("GAINED:", &deltas.gained)] {
                ids.iter()
                    .try_for_each(|id| writeln!(f, "{prefix} {}", Printable(id)))?;
                if !ids.is_empty() {
                    writeln!(f)?;
                }
            }
        }
        for m in deltas
            .measurements
            .iter()
            .filter(|m| m.moved() || !detail.changes_only)
        {
            totals(f, m)?;
        }
        if !deltas.lost.is_empty() || !deltas.gained.is_empty() || !detail.changes_only {
            writeln!(
                f,
                "LOST:   {}\nGAINED: {}",
                deltas.lost.len(),
                deltas.gained.len()
            )?;
        } else if deltas.is_same() {
            writeln!(f, "No changes.")?;
        }
        if let Some(time) = deltas.cpu_seconds {
            let (before, after, percent) = (time.before, time.after, Percent(time.relative()));
            writeln!(
                f,
                "\nTotal CPU time (seconds): {before:.2} -> {after:.2} ({percent})"
            )?;
        }
        Ok(())
    }
}

fn shader_lines(
    f: &mut Formatter<'_>,
    name: &str,
    effect: &str,
    list: &[ShaderChange],
) -> fmt::Result {
    for shader in list {
        let id = format!("{}: ", Printable(shader.id));
        write!(
            f,
            "{} {effect}:   {id:50}{}",
            Printable(name),
            shader.change
        )?;
        if let Some([spills, fills]) = shader.spills_and_fills {
            write!(f, " (spills: {spills}; fills: {fills})")?;
        }
        writeln!(f, "{}", if shader.edited { " (edited)" } else { "" })?;
    }
    if list.is_empty() { Ok(()) } else { writeln!(f) }
}

fn totals(f: &mut Formatter<'_>, m: &Measurement) -> fmt::Result {
    let name = Printable(m.name);
    writeln!(f, "total {name} in shared programs: {}", m.total)?;
    writeln!(f, "{name} in affected programs: {}", m.affected)?;
    writeln!(f, "helped: {}\nHURT: {}", m.helped.len(), m.hurt.len())?;
    for (effect, list, other) in [("helped", &m.helped, &m.hurt), ("HURT", &m.hurt, &m.helped)] {
        if !m.is_spills_or_fills() && (list.len() > 2 || !other.is_empty()) {
            spreads(f, effect, list)?;
        }
    }
    if let Some(conclusion) = &m.conclusion {
        let (value, relative) = (conclusion.value, conclusion.relative);
        let prefix = format!("95% mean confidence interval for {name}");
        writeln!(f, "{prefix} value: {:.2} {:.2}", value.low, value.high)?;
        writeln!(
            f,
            "{prefix} %-change: {} {}",
            Percent(relative.low),
            Percent(relative.high)
        )?;
        writeln!(f, "{}", Printable(&conclusion.verdict))?;
    }
    if let Some(unedited) = m.unedited {
        writeln!(f, "total {name} without edited programs: {unedited}")?;
    }
    if !m.loops_changed.is_empty() {
        writeln!(
            f,
            "left out, as their loops changed: {}",
            m.loops_changed.len()
        )?;
    }
    writeln!(f)
}

fn spreads(f: &mut Formatter<'_>, effect: &str, list: &[ShaderChange]) -> fmt::Result {
    let absolute = Spread::of(list.iter().map(|shader| shader.change.absolute().abs()));
    let relative = Spread::of(list.iter().map(|shader| shader.change.relative().abs()));
    let Some((absolute, relative)) = absolute.zip(relative) else {
        return Ok(());
    };

    let label = format!("{effect} stats (abs)");
    let [min, max, median] = [absolute.min, absolute.max, absolute.median.trunc()].map(Number);
    writeln!(
        f,
        "{label:18} min: {min} max: {max} x̄: {:.2} x̃: {median}",
        absolute.mean
    )?;
    let label = format!("{effect} stats (rel)");
    let [min, max, mean, median] =
        [relative.min, relative.max, relative.mean, relative.median].map(Percent);
    writeln!(f, "{label:18} min: {min} max: {max} x̄: {mean} x̃: {median}")
}

/// The totals by folder of each measurement that moved. `None` if that would say nothing new.
pub(super) fn folder_table(deltas: &Deltas) -> Option<Columns> {
    let moved = || {
        deltas
            .measurements
            .iter()
            .enumerate()
            .filter(|(_, m)| m.moved())
    };
    if deltas.folders.len() < 2 || moved().next().is_none() {
        return None;
    }
    let names = moved().map(|(_, m)| m.name);
    let mut table = Columns::new(["folder", "shaders"].into_iter().chain(names), 1);
    for folder in &deltas.folders {
        let totals = moved().map(|(index, _)| match folder.totals[index] {
            total if total.is_change() => total.to_string(),
            total => Number(total.after).to_string(),
        });
        table.row(
            [folder.name.to_owned(), folder.shaders.to_string()]
                .into_iter()
                .chain(totals),
        );
    }
    Some(table)
}
