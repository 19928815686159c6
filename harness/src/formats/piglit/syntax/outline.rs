//! Splits a file into its sections, and a section into its lines.

use memchr::{memchr, memchr_iter, memmem};

use super::ScriptError;
use super::cursor::{Cursor, Parsed};

/// A header and the text up to the next one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Section<'a> {
    /// What stands between the brackets.
    pub(super) name: &'a str,
    /// The line of the header.
    pub(super) line: u32,
    pub(super) body: &'a str,
    /// Where the body starts in the file.
    pub(super) offset: usize,
}

impl<'a> Section<'a> {
    /// The lines of the body that are neither blank nor `#` comments.
    pub(super) fn lines(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        let mut rest = self.body;
        let lines = std::iter::from_fn(move || (!rest.is_empty()).then(|| take_line(&mut rest)));
        lines
            .zip(self.line + 1..)
            .map(|(text, line)| Cursor::new(text, line))
            .filter(|cursor| !cursor.at_end())
    }

    pub(super) fn error(&self, message: impl Into<String>) -> ScriptError {
        ScriptError::new(self.line, message)
    }
}

/// Removes the first line and its newline from `text`.
fn take_line<'a>(text: &mut &'a str) -> &'a str {
    let (line, rest) = match memchr(b'\n', text.as_bytes()) {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => (*text, ""),
    };
    *text = rest;
    line
}

/// The offset of the first line of `text` that starts with `[`, or its length.
pub(super) fn next_header(text: &[u8]) -> usize {
    match text {
        [b'[', ..] => 0,
        _ => memmem::find(text, b"\n[").map_or(text.len(), |newline| newline + 1),
    }
}

/// Any line with `[` in column 0 is a header, until `[test]`, which runs to the end.
pub(super) fn sections(text: &str) -> Parsed<Vec<Section<'_>>> {
    let mut sections = Vec::new();
    let (mut passed, mut rest) = text.split_at(next_header(text.as_bytes()));
    let mut line = 1;
    while !rest.is_empty() {
        line += memchr_iter(b'\n', passed.as_bytes()).count() as u32;
        let name = header_name(take_line(&mut rest), line)?;
        let offset = text.len() - rest.len();
        (passed, rest) = match name {
            "test" => (rest, ""),
            _ => rest.split_at(next_header(rest.as_bytes())),
        };
        sections.push(Section {
            name,
            line,
            body: passed,
            offset,
        });
        line += 1;
    }
    Ok(sections)
}

fn header_name(header: &str, line: u32) -> Parsed<&str> {
    match header[1..].split_once(']') {
        Some((name, rest)) if Cursor::new(rest, line).at_end() || rest.trim().starts_with("//") => {
            Ok(name)
        }
        Some((name, _)) => {
            let message = format!("what follows `[{name}]` would be dropped: give it its own line");
            Err(ScriptError::new(line, message))
        }
        None => Err(ScriptError::new(line, "this section header lacks its `]`")),
    }
}
