//! Defining and expanding macros, by C's rules.
//!
//! A macro's replacement is pushed back onto the input, above a mark that says where it ends.
//! Until that mark is passed the macro is *active*, and its name does not expand.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Preprocessor;
use crate::front::glsl::lexer;
use crate::front::glsl::names::Symbol;
use crate::front::glsl::rejection::{Result, counted};
use crate::front::glsl::span::Span;
use crate::front::glsl::token::{Punct, Token, TokenKind};
use crate::limits;

struct Macro {
    /// Each parameter's position; `None` for a macro without parentheses.
    parameters: Option<FxHashMap<Symbol, usize>>,
    body: Vec<Token>,
    span: Span,
}

impl Macro {
    /// Whether this is a harmless second definition of `other`.
    fn repeats(&self, other: &Macro) -> bool {
        let mut pairs = self.body.iter().zip(&other.body).enumerate();
        self.parameters == other.parameters
            && self.body.len() == other.body.len()
            && pairs.all(|(i, (a, b))| {
                a.kind == b.kind && (i == 0 || a.follows_space == b.follows_space)
            })
    }
}

#[derive(Clone, Default)]
struct Slot {
    definition: Option<Rc<Macro>>,
    is_active: bool,
}

/// The macros, by symbol.
#[derive(Default)]
pub(super) struct Macros(Vec<Slot>);

impl Macros {
    fn get(&self, name: Symbol) -> Option<&Rc<Macro>> {
        self.0.get(name.index())?.definition.as_ref()
    }

    fn is_active(&self, name: Symbol) -> bool {
        self.0.get(name.index()).is_some_and(|slot| slot.is_active)
    }

    fn slot(&mut self, name: Symbol) -> &mut Slot {
        if self.0.len() <= name.index() {
            self.0.resize(name.index() + 1, Slot::default());
        }
        &mut self.0[name.index()]
    }
}

enum Pending {
    Token(Token),
    EndOf(Symbol),
}

/// Tokens that wait to be expanded.
pub(super) struct Input {
    /// The next one is last.
    pending: Vec<Pending>,
    /// How many arguments or directives enclose these tokens. At 0 the source follows them.
    depth: usize,
    /// Whether `defined` is an operator.
    in_directive: bool,
}

impl Input {
    pub(super) fn source() -> Input {
        Input {
            pending: Vec::new(),
            depth: 0,
            in_directive: false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }
}

impl Preprocessor<'_> {
    #[inline]
    pub(super) fn is_defined(&self, name: Symbol) -> bool {
        self.macros.get(name).is_some()
            || self
                .predefined(&self.names[name], Span::default())
                .is_some()
    }

    pub(super) fn macro_name<'t>(
        &self,
        line: &'t [Token],
        span: Span,
    ) -> Result<(Symbol, &'t [Token])> {
        match line.first().and_then(Token::name) {
            Some(name) => Ok((name, &line[1..])),
            None => Err(self.error(span, "expected a macro's name after this")),
        }
    }

    pub(super) fn define(&mut self, line: &[Token], span: Span) -> Result<()> {
        let (name, mut body) = self.macro_name(line, span)?;
        let (text, span) = (&self.names[name], line[0].span);
        self.map
            .check_name_length(text, &self.output.dialect, span)?;
        // C forbids it, and ES's conformance tests do not.
        let is_operator = text == "defined" && !self.output.dialect.es;
        if text.starts_with("GL_") || is_operator || self.predefined(text, span).is_some() {
            return Err(self.error(span, format!("the macro name `{text}` is reserved")));
        }
        let mut parameters = None;
        if body
            .first()
            .is_some_and(|t| t.is(Punct::OpenParen) && !t.follows_space)
        {
            let close = body.iter().position(|token| token.is(Punct::CloseParen));
            let close = close.ok_or_else(|| self.error(body[0].span, "this `(` has no `)`"))?;
            parameters = Some(self.parameters(&body[1..close], span)?);
            body = &body[close + 1..];
        }
        if let Some(paste) = body
            .first()
            .into_iter()
            .chain(body.last())
            .find(|t| t.is(Punct::Paste))
        {
            return Err(self.error(paste.span, "`##` needs a token on each side"));
        }
        let dialect = self.output.dialect;
        let is_missing =
            |t: &&Token| t.is(Punct::Hash) || t.is(Punct::Paste) && dialect.version == 100;
        if let Some(operator) = body.iter().find(is_missing) {
            let message = format!(
                "{dialect} has no {} operator",
                operator.describe(self.names)
            );
            return Err(self.error(operator.span, message));
        }
        let new = Macro {
            parameters,
            body: body.to_vec(),
            span,
        };
        if let Some(old) = self.macros.get(name).filter(|old| !new.repeats(old)) {
            let error = self.error(span, format!("the macro `{text}` is redefined differently"));
            return Err(error.label(self.map.locate(old.span), "first defined here"));
        }
        self.macros.slot(name).definition = Some(Rc::new(new));
        Ok(())
    }

    fn parameters(&self, list: &[Token], span: Span) -> Result<FxHashMap<Symbol, usize>> {
        let mut parameters = FxHashMap::default();
        if list.is_empty() {
            return Ok(parameters);
        }
        for (position, item) in list.split(|token| token.is(Punct::Comma)).enumerate() {
            let Some(name) = item
                .first()
                .and_then(Token::name)
                .filter(|_| item.len() == 1)
            else {
                return Err(self.error(span, "a macro's parameters are names between commas"));
            };
            if parameters.insert(name, position).is_some() {
                let message = format!("two parameters are named `{}`", &self.names[name]);
                return Err(self.error(item[0].span, message));
            }
        }
        Ok(parameters)
    }

    pub(super) fn undefine(&mut self, line: &[Token], span: Span) -> Result<()> {
        let (name, rest) = self.macro_name(line, span)?;
        self.expect_end(rest)?;
        let text = &self.names[name];
        let is_reserved = match text.starts_with("GL_") {
            true => !self.output.dialect.lenient,
            false => self.predefined(text, span).is_some(),
        };
        if is_reserved {
            return Err(self.error(line[0].span, format!("`{text}` cannot be undefined")));
        }
        self.macros.slot(name).definition = None;
        Ok(())
    }

    pub(super) fn expand_directive(&mut self, line: &[Token]) -> Result<Vec<Token>> {
        self.expand_all(line, 1, true)
    }

    fn expand_all(
        &mut self,
        tokens: &[Token],
        depth: usize,
        in_directive: bool,
    ) -> Result<Vec<Token>> {
        let mut input = Input {
            pending: tokens.iter().rev().copied().map(Pending::Token).collect(),
            depth,
            in_directive,
        };
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            match self.next_expanded(&mut input)? {
                token if token.kind == TokenKind::End => return Ok(expanded),
                token => expanded.push(token),
            }
        }
    }

    fn next_unexpanded(&mut self, input: &mut Input) -> Result<Token> {
        loop {
            match input.pending.pop() {
                Some(Pending::Token(mut token)) => {
                    token.is_final |= token.name().is_some_and(|name| self.macros.is_active(name));
                    return Ok(token);
                }
                Some(Pending::EndOf(name)) => self.macros.slot(name).is_active = false,
                None if input.depth == 0 => return self.next_source_token(),
                None => return Ok(Token::new(TokenKind::End, Span::default())),
            }
        }
    }

    pub(super) fn next_expanded(&mut self, input: &mut Input) -> Result<Token> {
        loop {
            let token = self.next_unexpanded(input)?;
            let Some(name) = token.name().filter(|_| !token.is_final) else {
                return Ok(token);
            };
            if input.in_directive && &self.names[name] == "defined" {
                let is_defined = self.defined(input, token.span)?;
                return Ok(self.number(is_defined.into(), token.span));
            }
            let Some(definition) = self.macros.get(name).cloned() else {
                let value = self.predefined(&self.names[name], token.span);
                return Ok(value.map_or(token, |value| self.number(value, token.span)));
            };
            let mut span = token.span;
            let mut arguments = Vec::new();
            if let Some(parameters) = &definition.parameters {
                let next = self.next_unexpanded(input)?;
                if !next.is(Punct::OpenParen) {
                    input.pending.push(Pending::Token(next));
                    return Ok(token);
                }
                arguments = self.arguments(input, name, parameters.len(), &mut span)?;
            }
            let replacement = self.substitute(&definition, &arguments, input, span)?;
            self.macros.slot(name).is_active = true;
            input.pending.push(Pending::EndOf(name));
            input
                .pending
                .extend(replacement.into_iter().rev().map(Pending::Token));
        }
    }

    fn number(&mut self, value: i64, span: Span) -> Token {
        Token::new(
            TokenKind::Number(self.names.intern(&value.to_string())),
            span,
        )
    }

    fn defined(&mut self, input: &mut Input, span: Span) -> Result<bool> {
        let mut operand = self.next_unexpanded(input)?;
        let mut is_closed = true;
        if operand.is(Punct::OpenParen) {
            operand = self.next_unexpanded(input)?;
            is_closed = self.next_unexpanded(input)?.is(Punct::CloseParen);
        }
        match operand.name() {
            Some(name) if is_closed => Ok(self.is_defined(name)),
            _ => Err(self.error(span, "`defined` takes one macro's name")),
        }
    }

    /// Reads up to the `)` of a macro's use, and extends `span` to there.
    fn arguments(
        &mut self,
        input: &mut Input,
        name: Symbol,
        wanted: usize,
        span: &mut Span,
    ) -> Result<Vec<Vec<Token>>> {
        let mut arguments = Vec::with_capacity(wanted);
        let mut current = Vec::new();
        let mut open = 0_usize;
        loop {
            let token = self.next_unexpanded(input)?;
            self.charge(1, *span)?;
            match token.kind {
                TokenKind::End => {
                    return Err(self.error(*span, "this macro's arguments have no `)`"));
                }
                TokenKind::Punct(Punct::Comma) if open == 0 => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                TokenKind::Punct(Punct::CloseParen) if open == 0 => {
                    *span = span.to(token.span);
                    break;
                }
                TokenKind::Punct(Punct::CloseParen) => open -= 1,
                TokenKind::Punct(Punct::OpenParen) => open += 1,
                _ => {}
            }
            current.push(token);
        }
        if wanted > 0 || !arguments.is_empty() || !current.is_empty() {
            arguments.push(current);
        }
        if arguments.len() != wanted {
            let (name, given) = (&self.names[name], arguments.len());
            let message = format!(
                "the macro `{name}` takes {}, not {given}",
                counted(wanted, "argument")
            );
            return Err(self.error(*span, message));
        }
        Ok(arguments)
    }

    /// The body with its parameters replaced and its `##` carried out.
    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Token>],
        input: &Input,
        span: Span,
    ) -> Result<Vec<Token>> {
        self.map.within(limits::MACRO_NESTING, input.depth, span)?;
        let body = &definition.body;
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut result: Vec<Token> = Vec::with_capacity(body.len());
        // Where the tokens start that a following `##` would paste onto. There may be none.
        let mut left_operand = 0;
        for (index, token) in body.iter().enumerate().filter(|(_, t)| !t.is(Punct::Paste)) {
            let follows_paste = index > 0 && body[index - 1].is(Punct::Paste);
            let is_pasted =
                follows_paste || body.get(index + 1).is_some_and(|t| t.is(Punct::Paste));
            let parameter = token
                .name()
                .and_then(|name| definition.parameters.as_ref()?.get(&name));
            let own = [Token { span, ..*token }];
            let mut piece: &[Token] = match parameter {
                None => &own,
                Some(&position) if is_pasted => &arguments[position],
                Some(&position) => match &mut expanded[position] {
                    Some(tokens) => tokens,
                    empty => {
                        let (tokens, depth) = (&arguments[position], input.depth + 1);
                        empty.insert(self.expand_all(tokens, depth, input.in_directive)?)
                    }
                },
            };
            self.charge(piece.len() + 1, span)?;
            if !follows_paste {
                left_operand = result.len();
            } else if let Some(left) = result[left_operand..].last_mut()
                && let Some(right) = piece.split_off_first()
            {
                *left = self.paste(left, right, span)?;
            }
            result.extend_from_slice(piece);
        }
        Ok(result)
    }

    fn paste(&mut self, left: &Token, right: &Token, span: Span) -> Result<Token> {
        let mut text = String::new();
        left.spell(self.names, &mut text);
        right.spell(self.names, &mut text);
        self.map.within(limits::TOKEN_BYTES, text.len(), span)?;
        self.charge(text.len(), span)?;
        match lexer::tokenize(&text, self.names).as_deref() {
            Ok([token]) => Ok(Token::new(token.kind, span)),
            _ => Err(self.error(span, format!("`##` makes `{text}`, which is not one token"))),
        }
    }
}
