//! A recursive-descent parser for every version of GLSL at once.
//!
//! The dialect decides only which words are keywords. Whether a version has a construct is left
//! to the checker, which can say so better than a syntax error would.

mod declaration;
mod expression;
mod statement;
#[cfg(test)]
mod tests;

use super::ast::{Ast, ExprId, Name};
use super::dialect::Dialect;
use super::keywords::{self, Keyword, Word};
use super::names::Names;
use super::rejection::{Rejection, Result};
use super::span::{SourceMap, Span};
use super::token::{Punct, Token, TokenKind};
use crate::limits;

/// Parses `tokens`, of which the last is an [`End`](TokenKind::End).
pub(super) fn parse(
    tokens: &[Token],
    dialect: &Dialect,
    map: &SourceMap<'_>,
    names: &Names,
) -> Result<Ast> {
    let mut words = vec![None; names.count()];
    for token in tokens {
        if let Some(name) = token.name()
            && words[name.index()].is_none()
        {
            map.check_name_length(&names[name], dialect, token.span)?;
            words[name.index()] = Some(keywords::classify(&names[name], dialect));
        }
    }
    let mut parser = Parser {
        tokens,
        position: 0,
        words,
        dialect,
        map,
        names,
        nesting: 0,
        operands: Vec::new(),
        ast: Ast {
            declarations: Vec::with_capacity(16),
            exprs: Vec::with_capacity(tokens.len() * 2 / 3),
            lists: Vec::with_capacity(tokens.len() / 6),
            declarators: 0,
        },
    };
    while parser.peek().kind != TokenKind::End {
        // Only GLSL 4.60 has empty declarations, but shipped shaders rely on them everywhere.
        if !parser.eat(Punct::Semicolon) {
            let declaration = parser.declaration()?;
            parser.ast.declarations.push(declaration);
        }
    }
    Ok(parser.ast)
}

struct Parser<'a> {
    tokens: &'a [Token],
    position: usize,
    /// What each name among the tokens is, by symbol.
    words: Vec<Option<Word>>,
    dialect: &'a Dialect,
    map: &'a SourceMap<'a>,
    names: &'a Names,
    nesting: usize,
    /// The items of the expression lists that are open.
    operands: Vec<ExprId>,
    ast: Ast,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a Token {
        &self.tokens[self.position]
    }

    fn peek_at(&self, distance: usize) -> &'a Token {
        &self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn word(&self) -> Option<Word> {
        self.words[self.peek().name()?.index()]
    }

    /// Takes the next token, and stays at the end once there.
    fn advance(&mut self) -> &'a Token {
        let token = self.peek();
        self.position += usize::from(token.kind != TokenKind::End);
        token
    }

    /// From `start` to the end of the token that was taken last.
    fn span_from(&self, start: Span) -> Span {
        start.to(self.tokens[self.position.saturating_sub(1)].span)
    }

    fn eat(&mut self, punct: Punct) -> bool {
        let found = self.peek().is(punct);
        self.position += usize::from(found);
        found
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = matches!(self.word(), Some(Word::Keyword(next)) if next == keyword);
        self.position += usize::from(found);
        found
    }

    #[inline]
    fn expect(&mut self, punct: Punct) -> Result<()> {
        match self.eat(punct) {
            true => Ok(()),
            false => Err(self.missing(punct)),
        }
    }

    #[cold]
    fn missing(&self, punct: Punct) -> Rejection {
        self.expected(&format!("`{}`", punct.spelling()))
    }

    fn at_identifier(&self) -> bool {
        matches!(self.word(), Some(Word::Identifier))
    }

    fn identifier(&mut self) -> Result<Name> {
        match self.at_identifier() {
            true => self.any_word(),
            false => Err(self.expected("a name")),
        }
    }

    fn any_word(&mut self) -> Result<Name> {
        let symbol = self.peek().name().ok_or_else(|| self.expected("a name"))?;
        let span = self.advance().span;
        Ok(Name { symbol, span })
    }

    /// One or more of `item`, between commas.
    fn separated<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(Punct::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Every cycle of the grammar passes through here, which bounds the stack.
    #[inline(always)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting += 1;
        self.map
            .within(limits::NESTING, self.nesting, self.peek().span)?;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    #[cold]
    fn expected(&self, wanted: &str) -> Rejection {
        let token = self.peek();
        let found = token.describe(self.names);
        let message = match self.word() {
            Some(Word::Reserved) => format!("{found} is a reserved word in {}", self.dialect),
            Some(Word::Identifier) | None => format!("expected {wanted}, found {found}"),
            Some(_) => format!("expected {wanted}, found the keyword {found}"),
        };
        // A keyword of a later version was taken for a name, here or just before.
        let nearby = &self.tokens[self.position.saturating_sub(2)..=self.position];
        let mut words = nearby.iter().rev().filter_map(Token::name);
        let hint = words.find_map(|word| keywords::hint(&self.names[word], self.dialect));
        hint.into_iter()
            .fold(self.map.error(token.span, message), Rejection::note)
    }
}
