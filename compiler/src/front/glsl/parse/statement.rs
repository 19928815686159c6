//! Statements.

use super::Parser;
use crate::front::glsl::ast::{Attribute, Condition, ExprId, Loop, Stmt, StmtKind};
use crate::front::glsl::keywords::{Keyword, Word};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::token::{Punct, TokenKind};

impl Parser<'_> {
    /// Statements in braces.
    pub(super) fn compound(&mut self) -> Result<Vec<Stmt>> {
        let open = self.peek().span;
        self.expect(Punct::OpenBrace)?;
        let mut statements = Vec::new();
        while !self.eat(Punct::CloseBrace) {
            if self.peek().kind == TokenKind::End {
                return Err(self.map.error(open, "this `{` has no `}`"));
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Stmt> {
        let span = self.peek().span;
        let kind = self.nested(Self::statement_kind)?;
        Ok(Stmt { kind, span })
    }

    fn statement_kind(&mut self) -> Result<StmtKind> {
        let Some(Word::Keyword(keyword)) = self.word() else {
            return match self.peek().kind {
                TokenKind::Punct(Punct::OpenBrace) => Ok(StmtKind::Compound(self.compound()?)),
                _ if self.at_attributes() => self.attributed(),
                _ => self.simple_statement(),
            };
        };
        let parse: fn(&mut Self) -> Result<StmtKind> = match keyword {
            Keyword::If => Self::if_statement,
            Keyword::For => Self::for_loop,
            Keyword::While => Self::while_loop,
            Keyword::Do => Self::do_loop,
            Keyword::Switch => |p| Ok(StmtKind::Switch(p.in_parentheses()?, p.compound()?)),
            Keyword::Case => |p| {
                let value = p.expression()?;
                p.ended(Punct::Colon, StmtKind::Label(Some(value)))
            },
            Keyword::Default => |p| p.ended(Punct::Colon, StmtKind::Label(None)),
            Keyword::Break => |p| p.ended(Punct::Semicolon, StmtKind::Break),
            Keyword::Continue => |p| p.ended(Punct::Semicolon, StmtKind::Continue),
            Keyword::Discard | Keyword::Terminate => {
                |p| p.ended(Punct::Semicolon, StmtKind::Discard)
            }
            Keyword::Demote => |p| p.ended(Punct::Semicolon, StmtKind::Demote),
            Keyword::Return => |p| Ok(StmtKind::Return(p.optional_expression(Punct::Semicolon)?)),
            _ => return self.simple_statement(),
        };
        self.advance();
        parse(self)
    }

    pub(super) fn at_attributes(&self) -> bool {
        self.peek().is(Punct::OpenBracket) && self.peek_at(1).is(Punct::OpenBracket)
    }

    /// What is between `[[` and `]]`, if those come next.
    pub(super) fn attributes(&mut self) -> Result<Vec<Attribute>> {
        if !self.at_attributes() {
            return Ok(Vec::new());
        }
        self.position += 2;
        let attributes = self.separated(|parser| {
            let name = parser.any_word()?;
            let has_argument = parser.peek().is(Punct::OpenParen);
            let argument = has_argument.then(|| parser.in_parentheses()).transpose()?;
            Ok(Attribute { name, argument })
        })?;
        self.expect(Punct::CloseBracket)?;
        self.expect(Punct::CloseBracket)?;
        Ok(attributes)
    }

    fn attributed(&mut self) -> Result<StmtKind> {
        use Keyword::{Do, For, If, Switch, While};
        let attributes = self.attributes()?;
        match self.word() {
            Some(Word::Keyword(If | Switch | For | While | Do)) => Ok(StmtKind::Attributed(
                attributes,
                Box::new(self.statement()?),
            )),
            _ => Err(self.expected("`if`, `switch` or a loop")),
        }
    }

    fn ended(&mut self, end: Punct, kind: StmtKind) -> Result<StmtKind> {
        self.expect(end)?;
        Ok(kind)
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Result<StmtKind> {
        if self.at_declaration() {
            return Ok(StmtKind::Declaration(Box::new(self.declaration()?)));
        }
        let expression = self.optional_expression(Punct::Semicolon)?;
        Ok(expression.map_or(StmtKind::Empty, StmtKind::Expr))
    }

    fn optional_expression(&mut self, end: Punct) -> Result<Option<ExprId>> {
        if self.eat(end) {
            return Ok(None);
        }
        let expression = self.expression()?;
        self.expect(end)?;
        Ok(Some(expression))
    }

    fn in_parentheses(&mut self) -> Result<ExprId> {
        self.expect(Punct::OpenParen)?;
        let expression = self.expression()?;
        self.expect(Punct::CloseParen)?;
        Ok(expression)
    }

    fn if_statement(&mut self) -> Result<StmtKind> {
        let condition = self.in_parentheses()?;
        let accept = Box::new(self.statement()?);
        let reject = match self.eat_keyword(Keyword::Else) {
            true => Some(Box::new(self.statement()?)),
            false => None,
        };
        Ok(StmtKind::If(condition, accept, reject))
    }

    fn condition(&mut self) -> Result<Condition> {
        Ok(match self.at_declaration() {
            true => Condition::Declaration(self.condition_variable()?),
            false => Condition::Expr(self.expression()?),
        })
    }

    fn for_loop(&mut self) -> Result<StmtKind> {
        self.expect(Punct::OpenParen)?;
        let span = self.peek().span;
        let kind = self.simple_statement()?;
        let condition = match self.peek().is(Punct::Semicolon) {
            true => None,
            false => Some(self.condition()?),
        };
        self.expect(Punct::Semicolon)?;
        Ok(StmtKind::Loop(Box::new(Loop {
            init: Some(Stmt { kind, span }),
            condition,
            step: self.optional_expression(Punct::CloseParen)?,
            tests_first: true,
            body: self.statement()?,
        })))
    }

    fn while_loop(&mut self) -> Result<StmtKind> {
        self.expect(Punct::OpenParen)?;
        let condition = Some(self.condition()?);
        self.expect(Punct::CloseParen)?;
        Ok(StmtKind::Loop(Box::new(Loop {
            init: None,
            condition,
            step: None,
            tests_first: true,
            body: self.statement()?,
        })))
    }

    fn do_loop(&mut self) -> Result<StmtKind> {
        let body = self.statement()?;
        if !self.eat_keyword(Keyword::While) {
            return Err(self.expected("`while`"));
        }
        let condition = Some(Condition::Expr(self.in_parentheses()?));
        self.expect(Punct::Semicolon)?;
        Ok(StmtKind::Loop(Box::new(Loop {
            init: None,
            condition,
            step: None,
            tests_first: false,
            body,
        })))
    }
}
