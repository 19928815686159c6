//! Dispatches directives, and obeys the conditional and the small ones.

use super::Preprocessor;
use crate::Stage;
use crate::front::glsl::dialect::NEVER;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::token::{Punct, Token, TokenKind};

/// An `#if` that has not met its `#endif`.
pub(super) struct Conditional {
    pub(super) span: Span,
    state: State,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// In the group that was chosen.
    Active,
    /// No group has been chosen yet.
    Waiting,
    /// An earlier group was chosen, or the whole conditional is excluded.
    Done,
}

/// Counts the braces of the output when a pragma asks, so that no other token need wait for it.
#[derive(Default)]
pub(super) struct Braces {
    open: isize,
    counted_tokens: usize,
}

impl Braces {
    fn are_open(&mut self, output: &[Token]) -> bool {
        for token in &output[self.counted_tokens..] {
            self.open += isize::from(token.is(Punct::OpenBrace));
            self.open -= isize::from(token.is(Punct::CloseBrace));
        }
        self.counted_tokens = output.len();
        self.open > 0
    }
}

impl Preprocessor<'_> {
    pub(super) fn is_active(&self) -> bool {
        let innermost = self.conditionals.last();
        innermost.is_none_or(|open| open.state == State::Active)
    }

    /// Obeys the directive whose tokens after the `#` are `line`.
    pub(super) fn directive(&mut self, hash: Span, line: &[Token], is_first: bool) -> Result<()> {
        let Some((word, rest)) = line.split_first() else {
            return Ok(());
        };
        let span = hash.to(word.span);
        match self.word(word) {
            "if" => self.open_conditional(span, |p| p.condition(rest, span)),
            "ifdef" => self.open_conditional(span, |p| p.names_a_macro(rest, span)),
            "ifndef" => self.open_conditional(span, |p| Ok(!p.names_a_macro(rest, span)?)),
            "elif" => self.next_group(span, false, |p| p.condition(rest, span)),
            "else" => {
                self.next_group(span, true, |_| Ok(true))?;
                let mut outer = self.conditionals.iter().rev().skip(1);
                match outer.next().is_none_or(|open| open.state == State::Active) {
                    true => self.expect_end(rest),
                    false => Ok(()),
                }
            }
            "endif" => match self.conditionals.pop() {
                Some(_) if self.is_active() => self.expect_end(rest),
                Some(_) => Ok(()),
                None => Err(self.error(span, "`#endif` without `#if`")),
            },
            _ if !self.is_active() => Ok(()),
            "define" => self.define(rest, span),
            "undef" => self.undefine(rest, span),
            "version" => self.version(rest, span, is_first),
            "extension" => self.extension(rest, span),
            "include" => self.include(rest, span),
            "line" => self.line(rest, span),
            "pragma" => self.pragma(rest, span),
            "error" => Err(self.error(span, format!("#error {}", self.spell_line(rest)))),
            _ => {
                let found = word.describe(self.names);
                Err(self.error(span, format!("{found} is not a preprocessor directive")))
            }
        }
    }

    fn open_conditional(
        &mut self,
        span: Span,
        test: impl FnOnce(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        let state = match self.is_active() {
            true if test(self)? => State::Active,
            true => State::Waiting,
            false => State::Done,
        };
        self.conditionals.push(Conditional {
            span,
            state,
            has_else: false,
        });
        Ok(())
    }

    fn next_group(
        &mut self,
        span: Span,
        is_else: bool,
        test: impl FnOnce(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        let name = if is_else { "#else" } else { "#elif" };
        let Some(mut open) = self.conditionals.pop() else {
            return Err(self.error(span, format!("`{name}` without `#if`")));
        };
        if open.has_else {
            return Err(self.error(span, format!("`{name}` after `#else`")));
        }
        open.has_else = is_else;
        open.state = match open.state {
            State::Waiting if test(self)? => State::Active,
            State::Waiting => State::Waiting,
            State::Active | State::Done => State::Done,
        };
        self.conditionals.push(open);
        Ok(())
    }

    fn names_a_macro(&self, line: &[Token], span: Span) -> Result<bool> {
        let (name, rest) = self.macro_name(line, span)?;
        self.expect_end(rest)?;
        Ok(self.is_defined(name))
    }

    fn condition(&mut self, line: &[Token], span: Span) -> Result<bool> {
        let expanded = self.expand_directive(line)?;
        let (value, rest) = self.evaluate(&expanded, span)?;
        self.expect_end(rest)?;
        Ok(value != 0)
    }

    fn line(&mut self, line: &[Token], span: Span) -> Result<()> {
        let expanded = self.expand_directive(line)?;
        let (number, mut rest) = self.evaluate(&expanded, span)?;
        let dialect = self.output.dialect;
        match rest.first().map(|token| token.kind) {
            None => {}
            Some(TokenKind::Path(_)) if self.has_includes() => {
                rest = &rest[1..];
            }
            Some(_) => (self.source_number, rest) = self.evaluate(rest, span)?,
        }
        self.expect_end(rest)?;
        // Before GLSL 3.30 the number is that of the directive's own line, later of the next.
        let own_number = number.wrapping_sub(dialect.at_least(330, 100).into());
        let own_line = self.map.line(line.last().map_or(span, |token| token.span));
        self.line_shift = own_number.wrapping_sub(own_line.into());
        Ok(())
    }

    /// An unknown pragma is ignored, as the language asks.
    fn pragma(&mut self, line: &[Token], span: Span) -> Result<()> {
        let dialect = self.output.dialect;
        match self.spell_line(line).replace(' ', "").as_str() {
            "STDGLinvariant(all)"
                if dialect.stage == Stage::Fragment && dialect.at_least(NEVER, 300) =>
            {
                let message = format!("a {dialect} fragment shader cannot use `invariant(all)`");
                return Err(self.error(span, message));
            }
            "STDGLinvariant(all)" => self.output.all_invariant = dialect.at_least(120, 100),
            "once" if self.is_file => self.read_once.extend(self.file.path.clone()),
            "debug(on)" | "debug(off)" | "optimize(on)" | "optimize(off)"
                if self.braces.are_open(&self.output.tokens) =>
            {
                return Err(self.error(span, "this pragma cannot be inside a function"));
            }
            _ => {}
        }
        Ok(())
    }

    fn spell_line(&self, line: &[Token]) -> String {
        let mut text = String::new();
        for token in line {
            if token.follows_space && !text.is_empty() {
                text.push(' ');
            }
            token.spell(self.names, &mut text);
        }
        text
    }
}
