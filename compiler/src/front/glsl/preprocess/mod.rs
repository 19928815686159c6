//! The preprocessor: from a unit's text to the tokens that the parser reads.
//!
//! [`Preprocessor::next_source_token`] reads the text, obeying directives and passing over the
//! groups that a conditional excludes. The macro expander pulls from it, so a macro's arguments may
//! span lines and contain conditionals. `#version` and `#extension` settle the unit's [`Dialect`] on
//! the way.

mod condition;
mod dialect;
mod directive;
pub(super) mod files;
mod include;
mod macros;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::mem;

use rustc_hash::FxHashSet;

use self::directive::{Braces, Conditional};
use self::include::Inclusion;
use self::macros::Macros;
use super::dialect::Dialect;
use super::lexer::{self, Lexer, OpenComment, Piece};
use super::names::Names;
use super::rejection::{Rejection, Result};
use super::span::{SourceMap, Span};
use super::token::{Token, TokenKind};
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
    let mut preprocessor = Preprocessor {
        output: Preprocessed {
            tokens: Vec::with_capacity(unit.text.len() / 4),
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
            lexer: Lexer::new(unit.text),
            path: unit.path.map(str::to_owned),
            inclusion: None,
        },
        code: Vec::new(),
        position: 0,
        is_file: unit.path.is_some(),
        read_once: FxHashSet::default(),
        outer_files: Vec::new(),
        conditionals: Vec::new(),
        macros: Macros::default(),
        line_shift: 1 - i64::from(unit.first_line),
        source_number: 0,
        has_version: false,
        braces: Braces::default(),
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
struct File<'a> {
    lexer: Lexer<'a>,
    path: Option<String>,
    inclusion: Option<Inclusion>,
}

struct Preprocessor<'a> {
    program: &'a ProgramSource<'a>,
    map: &'a SourceMap<'a>,
    names: &'a mut Names,
    lacking: &'a mut BTreeSet<String>,
    file: File<'a>,
    outer_files: Vec<File<'a>>,
    /// The piece of code that was read last, and how many of its tokens have been taken.
    code: Vec<Token>,
    position: usize,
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
    braces: Braces,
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
            if token.kind == TokenKind::End {
                break;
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

    /// Copies the next tokens of the code up to one that names a macro, as few do.
    fn copy_plain_tokens(&mut self) {
        let rest = &self.code[self.position..];
        let is_macro = |token: &Token| token.name().is_some_and(|name| self.is_defined(name));
        let count = rest.iter().position(is_macro).unwrap_or(rest.len());
        self.output.tokens.extend_from_slice(&rest[..count]);
        self.position += count;
    }

    /// The next token that is neither part of a directive nor excluded by one.
    fn next_source_token(&mut self) -> Result<Token> {
        if self.position == self.code.len() {
            self.read_code()?;
        }
        self.position += 1;
        Ok(self.code[self.position - 1])
    }

    /// Obeys directives until there is code, or else a token that marks the end.
    fn read_code(&mut self) -> Result<()> {
        let mut tokens = mem::take(&mut self.code);
        loop {
            let is_first = self.file.lexer.is_at_start() && self.outer_files.is_empty();
            let piece = self.read_piece(&mut tokens);
            match piece.map_err(|comment| self.open_comment(comment))? {
                Some(Piece::Code) => break,
                Some(Piece::Directive) => self.directive(tokens[0].span, &tokens[1..], is_first)?,
                None if self.leave_included() => {}
                None => {
                    // An error at the end points just after the last token, not at blank lines.
                    tokens.push(Token::new(TokenKind::End, self.file.lexer.here()));
                    break;
                }
            }
        }
        self.code = tokens;
        self.position = 0;
        Ok(())
    }

    fn read_piece(
        &mut self,
        tokens: &mut Vec<Token>,
    ) -> std::result::Result<Option<Piece>, OpenComment> {
        if !self.is_active() {
            self.file.lexer.skip_code()?;
        }
        let piece = self.file.lexer.read(tokens, self.names)?;
        if let Some(inclusion) = &self.file.inclusion {
            inclusion.place(tokens, self.map);
        }
        Ok(piece)
    }

    fn open_comment(&self, OpenComment(span): OpenComment) -> Rejection {
        match (&self.file.inclusion, &self.file.path) {
            (Some(inclusion), Some(path)) => {
                self.error(inclusion.span, format!("a comment in {path} has no end"))
            }
            _ => self.error(span, "this comment has no end"),
        }
    }

    /// Defines a macro that no text holds. Errors in it are placed at the start of the unit.
    fn define_from_outside(&mut self, name: &str, replacement: &str) -> Result<()> {
        let span = Span::default();
        let mut tokens = lexer::tokenize(&format!("{name} {replacement}"), self.names)
            .map_err(|_| self.error(span, format!("a comment in `{name}` has no end")))?;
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
