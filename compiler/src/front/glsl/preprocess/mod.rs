//! The preprocessor: from a unit's text to the tokens that the parser reads.
//!
//! The text is lexed once. [`Preprocessor::next_source_token`] walks those tokens, obeying
//! directives and passing over the groups that a conditional excludes. The macro expander pulls
//! from it, so a macro's arguments may span lines and contain conditionals. `#version` and
//! `#extension` settle the unit's [`Dialect`] on the way.

mod condition;
mod dialect;
mod directive;
pub(super) mod files;
mod include;
mod macros;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use self::directive::Conditional;
use self::macros::Macros;
use super::dialect::Dialect;
use super::lexer;
use super::names::Names;
use super::rejection::{Rejection, Result};
use super::span::{SourceMap, Span};
use super::token::{Punct, Token, TokenKind};
use crate::error::Diagnostic;
use crate::front::source::{ProgramSource, UnitSource};
use crate::limits;

#[derive(Debug)]
pub(super) struct Preprocessed {
    /// Ends with an [`End`](TokenKind::End).
    pub(super) tokens: Vec<Token>,
    pub(super) dialect: Dialect,
    /// The place among the program's includes of each text that was included, in order.
    pub(super) included: Vec<usize>,
    /// `#pragma STDGL invariant(all)`.
    pub(super) all_invariant: bool,
    pub(super) warnings: Vec<Diagnostic>,
    /// What counts against [`limits::EXPANSION`].
    pub(super) tokens_made: usize,
}

/// Adds to `lacking` each extension that the unit enables and this compiler lacks, even if it fails.
pub(super) fn preprocess(
    program: &ProgramSource<'_>,
    unit: &UnitSource<'_>,
    map: &SourceMap<'_>,
    names: &mut Names,
    lacking: &mut BTreeSet<String>,
) -> Result<Preprocessed> {
    map.within(limits::SHADER_BYTES, map.bytes(), Span::default())?;
    let tokens = lexer::tokenize(unit.text, names)
        .map_err(|open| map.error(open.0, "this comment has no end"))?;
    let mut preprocessor = Preprocessor {
        output: Preprocessed {
            tokens: Vec::with_capacity(tokens.len()),
            dialect: dialect::default(program, unit),
            included: Vec::new(),
            all_invariant: false,
            warnings: Vec::new(),
            tokens_made: 0,
        },
        program,
        map,
        names,
        lacking,
        file: File {
            tokens: Rc::new(tokens),
            position: 0,
            path: unit.path.map(str::to_owned),
            outer_line_shift: None,
        },
        is_file: unit.path.is_some(),
        read_once: FxHashSet::default(),
        outer_files: Vec::new(),
        conditionals: Vec::new(),
        macros: Macros::default(),
        line_shift: 1 - i64::from(unit.first_line),
        source_number: 0,
        has_version: false,
        open_braces: 0,
    };
    if let Some((number, es)) = unit.supplied_version {
        let profile = (es && number != 100).then_some("es");
        preprocessor.set_version(number, profile, Span::default())?;
        preprocessor.line_shift += 1;
    }
    for (name, replacement) in &program.defines {
        preprocessor.define_from_outside(name, replacement)?;
    }
    preprocessor.run()
}

/// The unit's own text or an included one, and how far it has been read.
struct File {
    tokens: Rc<Vec<Token>>,
    position: usize,
    path: Option<String>,
    /// What to restore at the end of an included file, which numbers its own lines.
    outer_line_shift: Option<i64>,
}

struct Preprocessor<'a> {
    program: &'a ProgramSource<'a>,
    map: &'a SourceMap<'a>,
    names: &'a mut Names,
    lacking: &'a mut BTreeSet<String>,
    file: File,
    outer_files: Vec<File>,
    /// Whether the unit is a file, and so includes files and not named strings.
    is_file: bool,
    /// The files that have said `#pragma once`.
    read_once: FxHashSet<String>,
    conditionals: Vec<Conditional>,
    macros: Macros,
    /// What turns a line of the enclosing file into `__LINE__`.
    line_shift: i64,
    /// `__FILE__`.
    source_number: i64,
    has_version: bool,
    /// In the output so far.
    open_braces: isize,
    output: Preprocessed,
}

impl Preprocessor<'_> {
    fn run(mut self) -> Result<Preprocessed> {
        let mut input = macros::Input::source();
        loop {
            if input.is_empty() {
                self.copy_plain_tokens();
            }
            let token = self.next_expanded(&mut input)?;
            self.output.tokens.push(token);
            match token.kind {
                TokenKind::Punct(Punct::OpenBrace) => self.open_braces += 1,
                TokenKind::Punct(Punct::CloseBrace) => self.open_braces -= 1,
                TokenKind::End => break,
                _ => {}
            }
        }
        let dialect = &self.output.dialect;
        if dialect.is_vulkan() && !dialect.at_least(140, 310) {
            let message = format!("Vulkan needs GLSL 1.40 or GLSL ES 3.10, and this is {dialect}");
            return Err(self.error(Span::default(), message));
        }
        match self.conditionals.last() {
            Some(open) => Err(self.error(open.span, "this conditional has no `#endif`")),
            None => Ok(self.output),
        }
    }

    /// Copies the source's next tokens for as long as none needs a second look, as most do not.
    fn copy_plain_tokens(&mut self) {
        let rest = &self.file.tokens[self.file.position..];
        let plain = rest.iter().take_while(|token| match token.kind {
            TokenKind::Name(name) => !self.is_defined(name),
            TokenKind::Punct(Punct::Hash | Punct::OpenBrace | Punct::CloseBrace) => false,
            kind => kind != TokenKind::End,
        });
        let count = plain.count();
        self.output.tokens.extend_from_slice(&rest[..count]);
        self.file.position += count;
    }

    /// The next token that is neither part of a directive nor excluded by one.
    fn next_source_token(&mut self) -> Result<Token> {
        loop {
            let token = self.file.tokens[self.file.position];
            if token.kind == TokenKind::End {
                self.line_shift = self.file.outer_line_shift.unwrap_or(self.line_shift);
                match self.outer_files.pop() {
                    Some(outer) => self.file = outer,
                    None => return Ok(token),
                }
            } else if token.starts_directive() {
                let tokens = Rc::clone(&self.file.tokens);
                let rest = &tokens[self.file.position + 1..];
                let length = rest.iter().take_while(|t| !t.starts_line).count();
                let is_first = self.file.position == 0 && self.outer_files.is_empty();
                self.file.position += 1 + length;
                self.directive(token.span, &rest[..length], is_first)?;
            } else if self.is_active() {
                self.file.position += 1;
                return Ok(token);
            } else {
                let rest = self.file.tokens[self.file.position..].iter();
                let is_excluded = |t: &&Token| !t.starts_directive() && t.kind != TokenKind::End;
                self.file.position += rest.take_while(is_excluded).count();
            }
        }
    }

    /// Defines a macro that no text holds. Errors in it are placed at the start of the unit.
    fn define_from_outside(&mut self, name: &str, replacement: &str) -> Result<()> {
        let span = Span::default();
        let mut tokens = lexer::tokenize(&format!("{name} {replacement}"), self.names)
            .map_err(|_| self.error(span, format!("a comment in `{name}` has no end")))?;
        tokens.pop();
        for token in &mut tokens {
            token.span = span;
        }
        self.define(&tokens, span)
    }

    /// Counts tokens that the unit's text does not hold itself.
    fn charge(&mut self, tokens: usize, span: Span) -> Result<()> {
        self.output.tokens_made += tokens;
        self.map
            .within(limits::EXPANSION, self.output.tokens_made, span)
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Rejection {
        self.map.error(span, message)
    }

    /// Fails unless a directive has no more tokens.
    fn expect_end(&self, rest: &[Token]) -> Result<()> {
        let Some(extra) = rest.first() else {
            return Ok(());
        };
        let found = extra.describe(self.names);
        Err(self.error(
            extra.span,
            format!("unexpected {found} at the end of a directive"),
        ))
    }

    /// The text of a token that is a name; empty for any other.
    fn word(&self, token: &Token) -> &str {
        token.name().map_or("", |name| &self.names[name])
    }
}
