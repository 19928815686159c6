//! Shrinks a file by trying edits, and keeping each after which it is still of interest.

mod edits;
mod goal;
mod probe;
mod workshop;

use super::Subject;
use crate::error::Result;
use crate::formats::piglit::{self, DirectiveKind};
use crate::formats::program::File;
use goal::Criterion;
pub(crate) use goal::Goal;
pub(super) use workshop::Workshop;
pub(crate) use workshop::write_all;

pub(crate) enum Reduced {
    File(String),
    /// A corpus of one program.
    Folder(Vec<File>),
}

pub(crate) struct Reduction {
    pub(crate) reduced: Reduced,
    /// What the file still shows, in the reader's terms.
    pub(crate) symptom: String,
    /// Before and after.
    pub(crate) lines: [usize; 2],
    pub(crate) attempts: usize,
}

pub(super) fn shrink(subjects: &[Subject], original: &str, goal: &Goal) -> Result<Reduction> {
    let mut text: String = original.lines().flat_map(|line| [line, "\n"]).collect();
    let criterion = Criterion::new(subjects, &text, goal)?;
    // They chose the pipeline, so the result needs them to show the same.
    let directives = |text: &str| {
        let all = piglit::directives(text).into_iter().flatten();
        let kinds = all.map(|directive| directive.kind);
        let in_force = kinds
            .filter(|kind| !matches!(kind, DirectiveKind::NearMiss(_) | DirectiveKind::Assert(_)));
        in_force.collect::<Vec<_>>()
    };
    let wanted = directives(&text);

    let mut attempts = 0;
    let mut length = usize::MAX;
    while text.len() < length {
        length = text.len();
        for strategy in edits::STRATEGIES {
            let mut candidates = strategy(&text);
            let mut next = 0;
            while let Some(edit) = candidates.get(next) {
                let candidate = edit.apply(&text);
                attempts += 1;
                if candidate.len() < text.len()
                    && directives(&candidate) == wanted
                    && criterion.accepts(&candidate)?
                {
                    text = candidate;
                    candidates = strategy(&text);
                } else {
                    next += 1;
                }
            }
        }
    }
    let text = criterion.with_probe(text);
    let lines = |text: &str| match criterion.subject.workshop {
        Some(workshop) => workshop
            .copy
            .texts(text)
            .map(|it| it.1.lines().count())
            .sum(),
        None => text.lines().count(),
    };
    Ok(Reduction {
        symptom: criterion.to_string(),
        lines: [original, &text].map(lines),
        attempts,
        reduced: match criterion.subject.workshop {
            Some(workshop) => Reduced::Folder(workshop.corpus(&text, criterion.subject)),
            None => Reduced::File(text),
        },
    })
}
