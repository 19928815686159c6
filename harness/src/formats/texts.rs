//! The files that a compiled shader's lines are in, and snippets of them.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use codespan_reporting::diagnostic::{Diagnostic as Report, Label};
use codespan_reporting::files::SimpleFiles;
use snout_compiler::watch::Spot;

use super::snippet::{self, Source};
use super::{Failure, Fence, Job};
use crate::{files, paths};

/// A file that a shader names.
pub(crate) struct Text<'a> {
    pub(crate) path: String,
    /// `None` if it is not in the corpus.
    pub(crate) text: Option<Cow<'a, str>>,
}

/// A place that a message points at.
pub(crate) struct Pointer<'a> {
    pub(crate) spot: &'a Spot,
    pub(crate) label: &'a str,
    /// Whether only a variable and its indices are meant, and not the whole expression.
    pub(crate) is_access: bool,
}

impl<'a> Job<'a> {
    /// The file that the compiler knows by this path.
    pub(crate) fn file(&self, path: &str) -> Text<'a> {
        let known = |path: &str, text: &'a str| Text {
            path: path.to_owned(),
            text: Some(text.into()),
        };
        if path.is_empty() {
            return known(self.path, self.text);
        }
        let mut own = self
            .runnable
            .sources()
            .into_iter()
            .flat_map(|it| it.files());
        if let Some(file) = own.find(|file| file.path == path && !file.text.is_empty()) {
            return known(path, &file.text);
        }
        // SPIR-V names its source as its compiler was given it, from here or from its own folder.
        let fence = Fence::new(Path::new(self.path), None);
        let modules = self
            .runnable
            .sources()
            .into_iter()
            .flat_map(|it| it.files());
        let neighbours = modules.map(|it| it.path.as_str()).chain([self.path]);
        let beside = neighbours.map(|it| Path::new(it).with_file_name("").join(path));
        let mut places = [path.into()].into_iter().chain(beside);
        let found = places.find(|place| fence.check(place).is_ok());
        Text {
            path: found.as_deref().map_or(path.to_owned(), paths::slashed),
            text: found.and_then(|it| Some(files::read_limited_text(&it).ok()?.into())),
        }
    }

    /// A warning that shows the lines of its places. The first is the one that it is about.
    pub(crate) fn warning(&self, message: &str, pointers: &[Pointer<'_>]) -> Failure {
        let mut report = Report::warning().with_message(message);
        let mut shown = SimpleFiles::new();
        let mut ids = Vec::new();
        for (index, pointer) in pointers.iter().enumerate() {
            let Spot { file, line, .. } = pointer.spot;
            let Text { path, text } = self.file(file);
            let Some((span, text)) = text.and_then(|it| Some((pointer.span(&it)?, it))) else {
                report
                    .notes
                    .push(format!("{path}:{line}: {}", pointer.label));
                continue;
            };
            let id = ids.iter().position(|&it| it == file).unwrap_or_else(|| {
                ids.push(file);
                shown.add(path, text)
            });
            let label = match index {
                0 => Label::primary(id, span),
                _ => Label::secondary(id, span),
            };
            report.labels.push(label.with_message(pointer.label));
        }
        let first = pointers.first().map(|it| it.spot);
        Failure {
            file: first.and_then(|spot| self.other_file(spot)),
            ..snippet::emit(&shown, first.map(|spot| spot.line), &report)
        }
    }

    /// The path of a place's file, unless that is the test file.
    pub(crate) fn other_file(&self, spot: &Spot) -> Option<String> {
        (!spot.file.is_empty()).then(|| self.file(&spot.file).path)
    }
}

impl Pointer<'_> {
    fn span(&self, text: &str) -> Option<Range<usize>> {
        let line = Source::new("", text).line_span(self.spot.line)?;
        let margin = text[..line.start].rfind('\n').map_or(0, |end| end + 1);
        let start = (margin + self.spot.column as usize).saturating_sub(1);
        // SPIR-V often has no columns.
        if self.spot.column <= 1 || !line.contains(&start) || !text.is_char_boundary(start) {
            return Some(line);
        }
        Some(start..start + extent(&text[start..line.end], self.is_access))
    }
}

/// The length of the expression that a text starts with. Only its start is known.
fn extent(text: &str, is_access: bool) -> usize {
    let mut depth = 0;
    let ends = |c: char| {
        let is_outermost = depth == 0;
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' if !is_outermost => depth -= 1,
            ')' | ']' | ';' | ',' | '{' => return is_outermost,
            _ => return is_outermost && is_access && !c.is_alphanumeric() && !"_.".contains(c),
        }
        false
    };
    text.split(ends).next().unwrap_or_default().trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::extent;

    #[test]
    fn an_expression_ends_where_what_encloses_it_goes_on() {
        let shown = |text: &'static str, is_access| &text[..extent(text, is_access)];
        assert_eq!(
            shown("tile[i + 1][f(a, b)].x * 2.0;", true),
            "tile[i + 1][f(a, b)].x"
        );
        assert_eq!(shown("a / (b - c), d);", false), "a / (b - c)");
        assert_eq!(shown("x < y) {", false), "x < y");
        assert_eq!(shown("barrier();", true), "barrier()");
    }
}
