//! The integer expressions of `#if`, `#elif` and `#line`, in wrapping 64-bit arithmetic.

use super::Preprocessor;
use crate::front::glsl::literal;
use crate::front::glsl::operators::BinaryOp;
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::token::{Punct, Token, TokenKind};
use crate::limits;

impl Preprocessor<'_> {
    /// The value of the expression at the start of `tokens`, and the tokens after it.
    pub(super) fn evaluate<'t>(
        &self,
        tokens: &'t [Token],
        span: Span,
    ) -> Result<(i64, &'t [Token])> {
        let mut evaluator = Evaluator {
            preprocessor: self,
            tokens,
            span,
            depth: 0,
        };
        let value = evaluator.binary(1, true)?;
        Ok((value, evaluator.tokens))
    }
}

struct Evaluator<'p, 't> {
    preprocessor: &'p Preprocessor<'p>,
    tokens: &'t [Token],
    /// Of the token that was taken last.
    span: Span,
    depth: usize,
}

// An operand that `&&` or `||` passes over is not `live`: it is parsed, but cannot fail otherwise.
impl Evaluator<'_, '_> {
    fn take(&mut self) -> Option<Token> {
        let token = *self.tokens.split_off_first()?;
        self.span = token.span;
        Some(token)
    }

    fn error(&self, message: impl Into<String>) -> Rejection {
        self.preprocessor.error(self.span, message)
    }

    fn binary(&mut self, least_precedence: u8, live: bool) -> Result<i64> {
        let mut left = self.unary(live)?;
        while let Some(TokenKind::Operator(op)) = self.tokens.first().map(|token| token.kind)
            && op.precedence() >= least_precedence
            && op != BinaryOp::LogicalXor
        {
            self.take();
            let is_decided = match op {
                BinaryOp::LogicalAnd => left == 0,
                BinaryOp::LogicalOr => left != 0,
                _ => false,
            };
            let right = self.binary(op.precedence() + 1, live && !is_decided)?;
            left = match apply(op, left, right) {
                None if live => return Err(self.error("division by zero in a directive")),
                value => value.unwrap_or(0),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Result<i64> {
        let Preprocessor {
            map, names, output, ..
        } = self.preprocessor;
        let Some(token) = self.take() else {
            return Err(self.error("expected a value after this"));
        };
        self.depth += 1;
        map.within(limits::NESTING, self.depth, self.span)?;
        let value = match token.kind {
            TokenKind::Operator(BinaryOp::Add) => self.unary(live)?,
            TokenKind::Operator(BinaryOp::Sub) => self.unary(live)?.wrapping_neg(),
            TokenKind::Punct(Punct::Tilde) => !self.unary(live)?,
            TokenKind::Punct(Punct::Bang) => (self.unary(live)? == 0).into(),
            TokenKind::Punct(Punct::OpenParen) => {
                let value = self.binary(1, live)?;
                if !self.take().is_some_and(|close| close.is(Punct::CloseParen)) {
                    return Err(self.error("expected `)`"));
                }
                value
            }
            TokenKind::Name(name) if live && output.dialect.es => {
                let error = self.error(format!("`{}` is not a macro", &names[name]));
                return Err(error.note("in GLSL ES an undefined name does not count as 0"));
            }
            TokenKind::Name(_) => 0,
            TokenKind::Number(text)
                if let Some(literal) = literal::parse(&names[text])
                    && literal.scalar.is_integer() =>
            {
                literal.bits.cast_signed()
            }
            _ => {
                let found = token.describe(names);
                return Err(self.error(format!("expected an integer, found {found}")));
            }
        };
        self.depth -= 1;
        Ok(value)
    }
}

/// `None` for a division by zero.
fn apply(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    Some(match op {
        BinaryOp::Div | BinaryOp::Rem if right == 0 => return None,
        BinaryOp::Div => left.wrapping_div(right),
        BinaryOp::Rem => left.wrapping_rem(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::ShiftLeft => left.wrapping_shl(right as u32),
        BinaryOp::ShiftRight => left.wrapping_shr(right as u32),
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::BitOr => left | right,
        BinaryOp::Less => (left < right).into(),
        BinaryOp::Greater => (left > right).into(),
        BinaryOp::LessEqual => (left <= right).into(),
        BinaryOp::GreaterEqual => (left >= right).into(),
        BinaryOp::Equal => (left == right).into(),
        BinaryOp::NotEqual => (left != right).into(),
        BinaryOp::LogicalAnd => (left != 0 && right != 0).into(),
        BinaryOp::LogicalXor => ((left != 0) != (right != 0)).into(),
        BinaryOp::LogicalOr => (left != 0 || right != 0).into(),
    })
}
