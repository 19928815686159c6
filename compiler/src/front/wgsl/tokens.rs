//! What can be told from WGSL's tokens alone, and so also of a module that does not compile.

use std::iter;

use naga::Span;
use xxhash_rust::xxh3::Xxh3;

use super::recent::Recent;
use crate::{Language, ProgramSource, Stage, limits};

/// The names and numbers of a text, and each other character by itself, with their offsets.
///
/// An operator comes apart, which loses nothing: no two valid modules differ only in the blanks
/// between two marks.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    iter::from_fn(move || {
        rest = after_blanks(rest);
        let first = rest.chars().next()?;
        let is_in_word = |c: char| !is_blank(c) && (c == '_' || !c.is_ascii_punctuation());
        let continues = |c: char| is_in_word(c) || c == '.' && first.is_ascii_digit();
        let length = match is_in_word(first) {
            true => rest.find(|c| !continues(c)).unwrap_or(rest.len()),
            false => 1,
        };
        let token = (text.len() - rest.len(), &rest[..length]);
        rest = &rest[length..];
        Some(token)
    })
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    is_line_break(c) || matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

/// Passes over blanks and comments.
fn after_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_blank);
        text = match text.as_bytes() {
            [b'/', b'/', ..] => text.trim_start_matches(|c| !is_line_break(c)),
            [b'/', b'*', ..] => after_block_comment(text),
            _ => return text,
        };
    }
}

/// Block comments nest.
fn after_block_comment(text: &str) -> &str {
    let mut depth = 0;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => depth += 1,
            b"*/" if depth == 1 => return &text[at + 2..],
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    ""
}

/// The source hash of a WGSL program. Expectations store it, so its recipe must not change.
pub(crate) fn source_hash(source: &ProgramSource<'_>) -> u64 {
    thread_local!(static LAST: Recent<String> = const { Recent::new() });
    let mut hash = Xxh3::new();
    let add = |hash: &mut Xxh3, word: &str| {
        hash.update(word.as_bytes());
        hash.update(b" ");
    };
    for unit in &source.units {
        add(&mut hash, unit.stage.short_name());
        if let Language::Wgsl { entry_point } = unit.language {
            add(&mut hash, entry_point.unwrap_or_default());
        }
        let respell = || tokens(unit.text).flat_map(|(_, it)| [it, " "]).collect();
        let spelled = LAST.with(|last| last.get_or_make(unit, respell));
        hash.update(spelled.as_bytes());
    }
    let by_id = source.constants.iter();
    let by_id = by_id.map(|(id, value)| format!("{id}={value}"));
    let by_name = source.named_constants.iter();
    let by_name = by_name.map(|(name, value)| format!("{name}={value}"));
    let mut constants: Vec<String> = by_id.chain(by_name).collect();
    constants.sort();
    constants.iter().for_each(|it| add(&mut hash, it));
    hash.digest()
}

/// A function that has a stage's attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WgslEntryPoint<'a> {
    /// The function's name.
    pub name: &'a str,
    /// Its stage, or the attribute of one that the compiler lacks.
    pub stage: Result<Stage, &'a str>,
}

/// The entry points of a module in WGSL, in the order of the text.
pub fn wgsl_entry_points(text: &str) -> Vec<WgslEntryPoint<'_>> {
    let mut found = Vec::new();
    let mut stage = None;
    let mut previous = "";
    for (_, token) in tokens(text).take(limits::WGSL_TOKENS.maximum as usize) {
        match (previous, token) {
            ("@", "vertex") => stage = Some(Ok(Stage::Vertex)),
            ("@", "fragment") => stage = Some(Ok(Stage::Fragment)),
            ("@", "compute") => stage = Some(Ok(Stage::Compute)),
            ("@", "task" | "mesh" | "ray_generation" | "any_hit" | "closest_hit" | "miss") => {
                stage = Some(Err(token));
            }
            ("fn", name) => found.extend(stage.take().map(|stage| WgslEntryPoint { name, stage })),
            _ => {}
        }
        previous = token;
    }
    found
}

/// Where a function's name is declared. naga keeps no span for an entry point.
pub(super) fn function_name(text: &str, name: &str) -> Option<Span> {
    let mut pairs = tokens(text).zip(tokens(text).skip(1));
    let (_, (start, _)) =
        pairs.find(|((_, first), (_, second))| [*first, *second] == ["fn", name])?;
    Some(Span::from(start..start + name.len()))
}
