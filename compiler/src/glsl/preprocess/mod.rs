//! The preprocessor: from a unit's text to the tokens that the parser reads.
//!
//! The text is lexed once. [`Preprocessor::next_source_token`] walks those tokens, obeying
//! directives and passing over the groups that a conditional excludes. The macro expander pulls
//! from it, so a macro's arguments may span lines and contain conditionals. `#version` and
//! `#extension` settle the unit's [`Dialect`] on the way.

mod condition;
mod dialect;
mod directive;
mod include;
mod macros;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use self::directive::Conditional;
use self::macros::Macros;
use super::dialect::Dialect;
use super::lexer;
use super::names::Names;
use super::rejection::{Limit, Rejection, Result};
use super::span::{SourceMap, Span};
use super::token::{Punct, Token, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::source::{ProgramSource, UnitSource};

#[derive(Debug)]
pub(super) struct Preprocessed {
    /// Ends with an [`End`](TokenKind::End).
    pub(super) tokens: Vec<Token>,
    pub(super) dialect: Dialect,
    pub(super) source_hash: u64,
    /// `#pragma STDGL invariant(all)`.
    pub(super) all_invariant: bool,
    pub(super) warnings: Vec<Diagnostic>,
}

pub(super) fn preprocess(
    program: &ProgramSource<'_>,
    unit: &UnitSource<'_>,
    map: &SourceMap<'_>,
    names: &mut Names,
) -> Result<Preprocessed> {
    map.within(Limit::SHADER_BYTES, unit.text.len(), Span::default())?;
    let tokens = lexer::tokenize(unit.text, names)
        .map_err(|open| map.error(open.0, "this comment has no end"))?;
    let mut preprocessor = Preprocessor {
        output: Preprocessed {
            tokens: Vec::with_capacity(tokens.len()),
            dialect: dialect::default(program, unit.stage),
            source_hash: lexer::hash(&tokens, names),
            all_invariant: false,
            warnings: Vec::new(),
        },
        program,
        map,
        names,
        file: File {
            tokens: Rc::new(tokens),
            position: 0,
            path: None,
        },
        outer_files: Vec::new(),
        conditionals: Vec::new(),
        macros: Macros::default(),
        line_shift: 1 - i64::from(unit.first_line),
        source_number: 0,
        has_version: false,
        tokens_made: 0,
        open_braces: 0,
    };
    if let Some((number, es)) = unit.supplied_version {
        let profile = (es && number != 100).then_some("es");
        preprocessor.set_version(number, profile, Span::default())?;
        preprocessor.line_shift += 1;
    }
    preprocessor.run()
}

/// The unit's own text or an included one, and how far it has been read.
struct File {
    tokens: Rc<Vec<Token>>,
    position: usize,
    path: Option<String>,
}

struct Preprocessor<'a> {
    program: &'a ProgramSource<'a>,
    map: &'a SourceMap<'a>,
    names: &'a mut Names,
    file: File,
    outer_files: Vec<File>,
    conditionals: Vec<Conditional>,
    macros: Macros,
    /// What turns a line of the enclosing file into `__LINE__`.
    line_shift: i64,
    /// `__FILE__`.
    source_number: i64,
    has_version: bool,
    tokens_made: usize,
    /// In the output so far.
    open_braces: isize,
    output: Preprocessed,
}

impl Preprocessor<'_> {
    fn run(mut self) -> Result<Preprocessed> {
        let mut input = macros::Input::source();
        loop {
            let token = self.next_expanded(&mut input)?;
            self.output.tokens.push(token);
            match token.kind {
                TokenKind::Punct(Punct::OpenBrace) => self.open_braces += 1,
                TokenKind::Punct(Punct::CloseBrace) => self.open_braces -= 1,
                TokenKind::End => break,
                _ => {}
            }
        }
        match self.conditionals.last() {
            Some(open) => Err(self.error(open.span, "this conditional has no `#endif`")),
            None => Ok(self.output),
        }
    }

    /// The next token that is neither part of a directive nor excluded by one.
    fn next_source_token(&mut self) -> Result<Token> {
        loop {
            let token = self.file.tokens[self.file.position];
            if token.kind == TokenKind::End {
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
            } else {
                self.file.position += 1;
                if self.is_active() {
                    return Ok(token);
                }
            }
        }
    }

    /// Counts tokens that the unit's text does not hold itself.
    fn charge(&mut self, tokens: usize, span: Span) -> Result<()> {
        self.tokens_made += tokens;
        self.map.within(Limit::EXPANSION, self.tokens_made, span)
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
