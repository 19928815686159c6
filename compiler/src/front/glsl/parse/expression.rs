//! Expressions and initialisers.

use super::Parser;
use crate::front::glsl::ast::{Expr, ExprId, ExprKind, ExprList};
use crate::front::glsl::keywords::{Keyword, QualifierWord, Word};
use crate::front::glsl::operators::{BinaryOp, UnaryOp};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::token::{Punct, Token, TokenKind};
use crate::front::glsl::types::Type;
use crate::limits;

impl Parser<'_> {
    /// An expression that may have commas.
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let first = self.assignment()?;
        if !self.peek().is(Punct::Comma) {
            return Ok(first);
        }
        let mark = self.operands.len();
        self.operands.push(first);
        while self.eat(Punct::Comma) {
            let next = self.assignment()?;
            self.operands.push(next);
        }
        let list = self.close_list(mark);
        self.push(ExprKind::Sequence(list), self.ast[first].span)
    }

    pub(super) fn initializer(&mut self) -> Result<ExprId> {
        let start = self.peek().span;
        if !self.eat(Punct::OpenBrace) {
            return self.assignment();
        }
        let mark = self.operands.len();
        while !self.peek().is(Punct::CloseBrace) {
            let item = self.nested(Self::initializer)?;
            self.operands.push(item);
            if !self.eat(Punct::Comma) {
                break;
            }
        }
        self.expect(Punct::CloseBrace)?;
        let list = self.close_list(mark);
        self.push(ExprKind::Braces(list), start)
    }

    fn assignment(&mut self) -> Result<ExprId> {
        let target = self.conditional()?;
        let op = match self.peek().kind {
            TokenKind::Punct(Punct::Assign) => None,
            TokenKind::Compound(op) => Some(op),
            _ => return Ok(target),
        };
        self.advance();
        let value = self.nested(Self::assignment)?;
        self.push(ExprKind::Assign(op, target, value), self.ast[target].span)
    }

    #[inline(always)]
    pub(super) fn conditional(&mut self) -> Result<ExprId> {
        let condition = self.binary(1)?;
        if !self.eat(Punct::Question) {
            return Ok(condition);
        }
        let accept = self.nested(Self::expression)?;
        self.expect(Punct::Colon)?;
        let reject = self.nested(Self::assignment)?;
        self.push(
            ExprKind::Select(condition, accept, reject),
            self.ast[condition].span,
        )
    }

    #[inline(always)]
    fn binary(&mut self, least_precedence: u8) -> Result<ExprId> {
        let start = self.peek();
        let first = self.unary()?;
        match self.operator(least_precedence) {
            Some(_) => self.operations(first, start.span, least_precedence),
            None => Ok(first),
        }
    }

    /// The binary operator that comes next, if it binds tightly enough.
    fn operator(&self, least_precedence: u8) -> Option<BinaryOp> {
        match self.peek().kind {
            TokenKind::Operator(op) if op.precedence() >= least_precedence => Some(op),
            _ => None,
        }
    }

    /// The operators that follow `left`, with their right operands.
    fn operations(
        &mut self,
        mut left: ExprId,
        start: Span,
        least_precedence: u8,
    ) -> Result<ExprId> {
        while let Some(op) = self.operator(least_precedence) {
            self.advance();
            let right = self.nested(|parser| parser.binary(op.precedence() + 1))?;
            left = self.push(ExprKind::Binary(op, left, right), start)?;
        }
        Ok(left)
    }

    /// An operand, with the operators before and after it. Most are a name or a number alone.
    fn unary(&mut self) -> Result<ExprId> {
        let &Token { kind, span, .. } = self.peek();
        let leaf = match (kind, self.word()) {
            (TokenKind::Name(name), Some(Word::Identifier)) => ExprKind::Name(name),
            (TokenKind::Number(text), _) => ExprKind::Number(text),
            (_, Some(Word::Type(ty))) => ExprKind::Type(ty),
            _ => return self.prefixed(),
        };
        self.position += 1;
        let base = self.add(leaf, span, 1);
        match self.peek().kind {
            TokenKind::Operator(_)
            | TokenKind::Punct(Punct::CloseParen | Punct::Comma | Punct::Semicolon) => Ok(base),
            _ => self.postfix(base, span),
        }
    }

    /// Any other operand.
    #[inline(never)]
    fn prefixed(&mut self) -> Result<ExprId> {
        let token = self.peek();
        let make: fn(ExprId) -> ExprKind = match token.kind {
            TokenKind::Operator(BinaryOp::Add) => |e| ExprKind::Unary(UnaryOp::Plus, e),
            TokenKind::Operator(BinaryOp::Sub) => |e| ExprKind::Unary(UnaryOp::Negate, e),
            TokenKind::Punct(Punct::Bang) => |e| ExprKind::Unary(UnaryOp::Not, e),
            TokenKind::Punct(Punct::Tilde) => |e| ExprKind::Unary(UnaryOp::Complement, e),
            TokenKind::Punct(Punct::Increment) => |e| step(BinaryOp::Add, e, false),
            TokenKind::Punct(Punct::Decrement) => |e| step(BinaryOp::Sub, e, false),
            _ => {
                let base = self.primary()?;
                return self.postfix(base, token.span);
            }
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        self.push(make(operand), token.span)
    }

    /// The calls, members, indices and steps that follow `base`.
    #[inline(never)]
    fn postfix(&mut self, mut base: ExprId, start: Span) -> Result<ExprId> {
        loop {
            base = if self.eat(Punct::OpenParen) {
                let arguments = self.nested(Self::arguments)?;
                self.push(ExprKind::Call(base, arguments), start)
            } else if self.eat(Punct::Dot) {
                let name = self.identifier()?;
                self.push(ExprKind::Member(base, name), start)
            } else if self.eat(Punct::OpenBracket) {
                let index = self.bracketed(Self::expression)?;
                self.push(ExprKind::Index(base, index), start)
            } else if self.eat(Punct::Increment) {
                self.push(step(BinaryOp::Add, base, true), start)
            } else if self.eat(Punct::Decrement) {
                self.push(step(BinaryOp::Sub, base, true), start)
            } else {
                return Ok(base);
            }?;
        }
    }

    /// What follows a `[`, up to and with the `]`.
    pub(super) fn bracketed(
        &mut self,
        parse: fn(&mut Self) -> Result<ExprId>,
    ) -> Result<Option<ExprId>> {
        if self.eat(Punct::CloseBracket) {
            return Ok(None);
        }
        let inside = self.nested(parse)?;
        self.expect(Punct::CloseBracket)?;
        Ok(Some(inside))
    }

    /// What follows a call's `(`, up to and with the `)`.
    fn arguments(&mut self) -> Result<ExprList> {
        let mark = self.operands.len();
        if matches!(self.word(), Some(Word::Type(Type::Void)))
            && self.peek_at(1).is(Punct::CloseParen)
        {
            self.advance();
        }
        if !self.eat(Punct::CloseParen) {
            loop {
                let argument = self.assignment()?;
                self.operands.push(argument);
                if !self.eat(Punct::Comma) {
                    break;
                }
            }
            self.expect(Punct::CloseParen)?;
        }
        Ok(self.close_list(mark))
    }

    /// An operand without operators that is no name, number or type of one word.
    fn primary(&mut self) -> Result<ExprId> {
        let token = self.peek();
        if self.eat(Punct::OpenParen) {
            let inner = self.nested(Self::expression)?;
            self.expect(Punct::CloseParen)?;
            if self.peek().is(Punct::OpenParen) {
                let error = self.expected("an operator");
                return Err(error.note("GLSL has no casts: write `float(x)`, not `(float)(x)`"));
            }
            self.ast.exprs[inner.0 as usize].span = self.span_from(token.span);
            return Ok(inner);
        }
        if let Some(ty) = self.builtin_type()? {
            return self.push(ExprKind::Type(ty), token.span);
        }
        let kind = match (token.kind, self.word()) {
            (TokenKind::Path(text), _) => ExprKind::Text(text),
            (_, Some(Word::Qualifier(QualifierWord::Nonuniform))) => {
                self.advance();
                self.expect(Punct::OpenParen)?;
                let value = self.nested(Self::assignment)?;
                self.expect(Punct::CloseParen)?;
                return self.push(ExprKind::Nonuniform(value), token.span);
            }
            (_, Some(Word::Keyword(Keyword::True))) => ExprKind::Bool(true),
            (_, Some(Word::Keyword(Keyword::False))) => ExprKind::Bool(false),
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        self.push(kind, token.span)
    }

    /// Makes a list of the operands that were pushed since there were `mark` of them.
    fn close_list(&mut self, mark: usize) -> ExprList {
        let list = ExprList {
            start: self.ast.lists.len() as u32,
            len: (self.operands.len() - mark) as u32,
        };
        self.ast.lists.extend(self.operands.drain(mark..));
        list
    }

    /// Adds an expression that runs from `start` to the token that was taken last.
    #[inline(always)]
    fn push(&mut self, kind: ExprKind, start: Span) -> Result<ExprId> {
        let ast = &self.ast;
        let deepest = |ids: &[ExprId]| ids.iter().map(|&id| ast[id].depth).max().unwrap_or(0);
        let depth = 1 + match kind {
            ExprKind::Number(_)
            | ExprKind::Bool(_)
            | ExprKind::Name(_)
            | ExprKind::Type(_)
            | ExprKind::Text(_) => 0,
            ExprKind::Member(a, _)
            | ExprKind::Nonuniform(a)
            | ExprKind::Index(a, None)
            | ExprKind::Unary(_, a)
            | ExprKind::Step { target: a, .. } => ast[a].depth,
            ExprKind::Index(a, Some(b)) | ExprKind::Binary(_, a, b) | ExprKind::Assign(_, a, b) => {
                deepest(&[a, b])
            }
            ExprKind::Select(a, b, c) => deepest(&[a, b, c]),
            ExprKind::Call(callee, list) => deepest(&ast[list]).max(ast[callee].depth),
            ExprKind::Sequence(list) | ExprKind::Braces(list) => deepest(&ast[list]),
        };
        let span = self.span_from(start);
        self.map
            .within(limits::EXPRESSION_DEPTH, depth.into(), span)?;
        Ok(self.add(kind, span, depth))
    }

    #[inline(always)]
    fn add(&mut self, kind: ExprKind, span: Span, depth: u16) -> ExprId {
        self.ast.exprs.push(Expr { kind, span, depth });
        ExprId(self.ast.exprs.len() as u32 - 1)
    }
}

fn step(op: BinaryOp, target: ExprId, is_postfix: bool) -> ExprKind {
    ExprKind::Step {
        op,
        target,
        is_postfix,
    }
}
