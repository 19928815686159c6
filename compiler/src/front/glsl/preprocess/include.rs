//! `#include`: of files, and of the named strings of `ARB_shading_language_include`.

use std::mem;

use super::{File, Preprocessor, files};
use crate::front::glsl::extensions::Extension;
use crate::front::glsl::lexer::Lexer;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::{SourceMap, Span};
use crate::front::glsl::token::{Token, TokenKind};
use crate::limits;

/// How a text came to be included.
pub(super) struct Inclusion {
    /// The text's place among the program's includes.
    index: usize,
    /// That of the directive.
    pub(super) span: Span,
    /// What to restore at the end of a file, which numbers its own lines.
    outer_line_shift: Option<i64>,
}

impl Inclusion {
    /// Turns the spans of tokens in the text into spans of the unit.
    pub(super) fn place(&self, tokens: &mut [Token], map: &SourceMap<'_>) {
        for token in tokens {
            token.span = map.in_include(self.index, token.span).unwrap_or(self.span);
        }
    }
}

impl Preprocessor<'_> {
    /// Whether `#include`, and a path in `#line`, are allowed.
    pub(super) fn has_includes(&self) -> bool {
        let dialect = &self.output.dialect;
        self.is_file || dialect.has(Extension::ARB_shading_language_include)
    }

    pub(super) fn include(&mut self, line: &[Token], span: Span) -> Result<()> {
        if !self.has_includes() {
            return Err(self.error(span, "`#include` needs `GL_ARB_shading_language_include`"));
        }
        let Some(TokenKind::Path(written)) = line.first().map(|token| token.kind) else {
            return Err(self.error(span, "`#include` needs a path in quotes or angle brackets"));
        };
        self.expect_end(&line[1..])?;
        let (span, written) = (span.to(line[0].span), &self.names[written]);
        let (path, index) = match self.is_file {
            true => self.find_file(written, span)?,
            false => (self.find_string(written))
                .ok_or_else(|| self.error(span, format!("cannot find {written}")))?,
        };
        if self.read_once.contains(&path) {
            return Ok(());
        }
        let text = self.program.includes[index].text;
        self.map
            .within(limits::INCLUDE_NESTING, self.outer_files.len() + 1, span)?;
        // Charged by the byte, since comments take time too.
        self.charge(text.len() + 1, span)?;
        self.output.included.push(index);
        let inclusion = Inclusion {
            index,
            span,
            outer_line_shift: self.is_file.then(|| mem::take(&mut self.line_shift)),
        };
        let file = File {
            lexer: Lexer::new(text),
            path: Some(path),
            inclusion: Some(inclusion),
        };
        self.outer_files.push(mem::replace(&mut self.file, file));
        Ok(())
    }

    /// Goes back to the text that included the one at hand, if any did.
    pub(super) fn leave_included(&mut self) -> bool {
        let Some(outer) = self.outer_files.pop() else {
            return false;
        };
        let inclusion = mem::replace(&mut self.file, outer).inclusion;
        if let Some(shift) = inclusion.and_then(|it| it.outer_line_shift) {
            self.line_shift = shift;
        }
        true
    }

    /// The path and the index of the file that `written` refers to.
    fn find_file(&self, written: &str, span: Span) -> Result<(String, usize)> {
        let includer = self.file.path.as_deref().unwrap_or_default();
        let tried = files::candidates(includer, written, &self.program.include_paths);
        let found = tried.iter().find_map(|path| {
            let index = (self.program.includes.iter()).position(|file| file.path == path)?;
            Some((path.clone(), index))
        });
        found.ok_or_else(|| {
            let note = match tried.is_empty() {
                true => "the program has no include folders".to_owned(),
                false => format!("tried {}", tried.join(", ")),
            };
            self.error(span, format!("cannot find {written}"))
                .note(note)
        })
    }

    /// The absolute path and the index of the named string that `written` refers to. A path in
    /// quotes is first tried beside the string that includes it.
    fn find_string(&self, written: &str) -> Option<(String, usize)> {
        let path = &written[1..written.len() - 1];
        let look_in = |folder: &str| {
            let wanted = normalize(&format!("{folder}/{path}"));
            let mut includes = self.program.includes.iter();
            let index = includes.rposition(|include| normalize(include.path) == wanted)?;
            Some((wanted, index))
        };
        if path.starts_with('/') {
            return look_in("");
        }
        let own = self
            .file
            .path
            .as_deref()
            .filter(|_| written.starts_with('"'));
        let beside = own.and_then(|own| Some(own.rsplit_once('/')?.0));
        let search_paths = self.program.include_paths.iter().copied();
        beside.into_iter().chain(search_paths).find_map(look_in)
    }
}

/// An absolute path without empty, `.` and `..` components.
fn normalize(path: &str) -> String {
    let mut components = vec![""];
    for component in path.split('/') {
        match component {
            "" | "." => {}
            ".." => components.truncate((components.len() - 1).max(1)),
            _ => components.push(component),
        }
    }
    components.join("/")
}
