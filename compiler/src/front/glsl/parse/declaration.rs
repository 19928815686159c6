//! Declarations, with their qualifiers and types.

use super::Parser;
use crate::front::glsl::ast::{
    Attribute, BaseType, Block, Declaration, Declarator, Dimension, Function, LayoutItem,
    Qualifier, QualifierKind, TypeSpecifier, Variables,
};
use crate::front::glsl::keywords::{Keyword, QualifierWord, Word};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::token::{Punct, TokenKind};
use crate::front::glsl::types::Type;

impl Parser<'_> {
    /// Whether a declaration starts here rather than an expression. Both may start with a type or
    /// a name and brackets, but only in a declaration does a word follow.
    pub(super) fn at_declaration(&self) -> bool {
        let (mut distance, is_type) = match self.word() {
            Some(Word::Identifier) => (1, false),
            Some(Word::Type(_)) => (1, true),
            Some(Word::Keyword(Keyword::Unsigned)) => (2, true),
            Some(Word::Qualifier(QualifierWord::Nonuniform)) => {
                return !self.peek_at(1).is(Punct::OpenParen);
            }
            Some(Word::Qualifier(_)) => return true,
            Some(Word::Keyword(keyword)) => {
                use Keyword::*;
                return matches!(keyword, Layout | Precision | Struct | Subroutine);
            }
            Some(Word::Reserved) | None => return false,
        };
        let mut open = 0_usize;
        loop {
            match self.peek_at(distance).kind {
                TokenKind::Punct(Punct::OpenBracket) => open += 1,
                TokenKind::Punct(Punct::CloseBracket) if open > 0 => open -= 1,
                TokenKind::Punct(Punct::Semicolon) | TokenKind::End => return is_type,
                _ if open > 0 => {}
                next => return matches!(next, TokenKind::Name(_)),
            }
            distance += 1;
        }
    }

    pub(super) fn declaration(&mut self) -> Result<Declaration> {
        if self.eat_keyword(Keyword::Precision) {
            return self.default_precision();
        }
        let attributes = self.attributes()?;
        let qualifiers = self.qualifiers()?;
        if !attributes.is_empty() {
            let result = self.type_specifier()?;
            return self.function(attributes, qualifiers, result);
        }
        if !qualifiers.is_empty() {
            if self.eat(Punct::Semicolon) {
                return Ok(Declaration::Defaults(qualifiers));
            }
            if self.at_identifier() {
                match self.peek_at(1).kind {
                    TokenKind::Punct(Punct::OpenBrace) => return self.block(qualifiers),
                    TokenKind::Punct(Punct::Comma | Punct::Semicolon) => {
                        let names = self.separated(Self::identifier)?;
                        self.expect(Punct::Semicolon)?;
                        return Ok(Declaration::Requalify(qualifiers, names));
                    }
                    _ => {}
                }
            }
        }
        let ty = self.type_specifier()?;
        if self.at_identifier() && self.peek_at(1).is(Punct::OpenParen) {
            return self.function(attributes, qualifiers, ty);
        }
        let declarators = match self.peek().is(Punct::Semicolon) {
            true => Vec::new(),
            false => self.separated(Self::initialized_declarator)?,
        };
        self.expect(Punct::Semicolon)?;
        Ok(Declaration::Variables(Variables {
            qualifiers,
            ty,
            declarators,
        }))
    }

    fn default_precision(&mut self) -> Result<Declaration> {
        let Some(Word::Qualifier(QualifierWord::Precision(precision))) = self.word() else {
            return Err(self.expected("`lowp`, `mediump` or `highp`"));
        };
        self.advance();
        let ty = self.type_specifier()?;
        self.expect(Punct::Semicolon)?;
        Ok(Declaration::Precision(precision, ty))
    }

    fn block(&mut self, qualifiers: Vec<Qualifier>) -> Result<Declaration> {
        let name = self.identifier()?;
        let members = self.members()?;
        let instance = match self.peek().is(Punct::Semicolon) {
            true => None,
            false => Some(self.declarator()?),
        };
        self.expect(Punct::Semicolon)?;
        Ok(Declaration::Block(Box::new(Block {
            qualifiers,
            name,
            members,
            instance,
        })))
    }

    fn function(
        &mut self,
        mut attributes: Vec<Attribute>,
        qualifiers: Vec<Qualifier>,
        result: TypeSpecifier,
    ) -> Result<Declaration> {
        let name = self.identifier()?;
        self.expect(Punct::OpenParen)?;
        let parameters = match self.peek().is(Punct::CloseParen) {
            true => Vec::new(),
            false => self.separated(Self::parameter)?,
        };
        self.expect(Punct::CloseParen)?;
        attributes.extend(self.attributes()?);
        let body = match self.peek().kind {
            TokenKind::Punct(Punct::OpenBrace) => Some(self.compound()?),
            _ if self.eat(Punct::Semicolon) => None,
            _ => return Err(self.expected("`{` or `;`")),
        };
        Ok(Declaration::Function(Box::new(Function {
            qualifiers,
            result,
            name,
            parameters,
            attributes,
            body,
        })))
    }

    fn parameter(&mut self) -> Result<Variables> {
        self.typed(|parser| match parser.word() {
            Some(_) => Ok(vec![parser.declarator()?]),
            None => Ok(Vec::new()),
        })
    }

    /// The variable that a loop's condition declares.
    pub(super) fn condition_variable(&mut self) -> Result<Variables> {
        self.typed(|parser| {
            let name = parser.identifier()?;
            parser.expect(Punct::Assign)?;
            parser.ast.declarators += 1;
            Ok(vec![Declarator {
                name,
                dimensions: Vec::new(),
                initializer: Some(parser.initializer()?),
            }])
        })
    }

    /// Qualifiers and a type, and then `declarators`.
    fn typed(
        &mut self,
        declarators: fn(&mut Self) -> Result<Vec<Declarator>>,
    ) -> Result<Variables> {
        Ok(Variables {
            qualifiers: self.qualifiers()?,
            ty: self.type_specifier()?,
            declarators: declarators(self)?,
        })
    }

    /// The braces of a struct or block.
    fn members(&mut self) -> Result<Vec<Variables>> {
        self.expect(Punct::OpenBrace)?;
        let mut members = Vec::new();
        loop {
            members.push(self.typed(|parser| parser.separated(Self::declarator))?);
            self.expect(Punct::Semicolon)?;
            if self.eat(Punct::CloseBrace) {
                return Ok(members);
            }
        }
    }

    fn declarator(&mut self) -> Result<Declarator> {
        self.ast.declarators += 1;
        Ok(Declarator {
            name: self.identifier()?,
            dimensions: self.dimensions()?,
            initializer: None,
        })
    }

    fn initialized_declarator(&mut self) -> Result<Declarator> {
        let mut declarator = self.declarator()?;
        if self.eat(Punct::Assign) {
            declarator.initializer = Some(self.initializer()?);
        }
        Ok(declarator)
    }

    fn dimensions(&mut self) -> Result<Vec<Dimension>> {
        let mut dimensions = Vec::new();
        while self.peek().is(Punct::OpenBracket) {
            let start = self.advance().span;
            let length = self.bracketed(Self::conditional)?;
            let span = self.span_from(start);
            dimensions.push(Dimension { length, span });
        }
        Ok(dimensions)
    }

    fn type_specifier(&mut self) -> Result<TypeSpecifier> {
        let start = self.peek().span;
        let base = if let Some(ty) = self.builtin_type()? {
            BaseType::Builtin(ty)
        } else if self.eat_keyword(Keyword::Struct) {
            let name = match self.peek().is(Punct::OpenBrace) {
                true => None,
                false => Some(self.identifier()?),
            };
            BaseType::Struct(name, self.nested(Self::members)?)
        } else if self.at_identifier() {
            BaseType::Named(self.identifier()?.symbol)
        } else {
            return Err(self.expected("a type"));
        };
        Ok(TypeSpecifier {
            base,
            dimensions: self.dimensions()?,
            span: self.span_from(start),
        })
    }

    pub(super) fn builtin_type(&mut self) -> Result<Option<Type>> {
        let ty = match self.word() {
            Some(Word::Type(ty)) => ty,
            Some(Word::Keyword(Keyword::Unsigned)) => {
                self.advance();
                if self.word() != Some(Word::Type(Type::INT)) {
                    return Err(self.expected("`int`"));
                }
                Type::UINT
            }
            _ => return Ok(None),
        };
        self.advance();
        Ok(Some(ty))
    }

    fn qualifiers(&mut self) -> Result<Vec<Qualifier>> {
        let mut qualifiers = Vec::new();
        loop {
            let start = self.peek().span;
            let kind = match self.word() {
                Some(Word::Qualifier(word)) => QualifierKind::Word(word, self.any_word()?.symbol),
                Some(Word::Keyword(Keyword::Layout)) => {
                    self.advance();
                    QualifierKind::Layout(self.parenthesized(Self::layout_item)?)
                }
                Some(Word::Keyword(Keyword::Subroutine)) => {
                    self.advance();
                    QualifierKind::Subroutine(match self.peek().is(Punct::OpenParen) {
                        true => self.parenthesized(Self::identifier)?,
                        false => Vec::new(),
                    })
                }
                _ => return Ok(qualifiers),
            };
            let span = self.span_from(start);
            qualifiers.push(Qualifier { kind, span });
        }
    }

    fn parenthesized<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(Punct::OpenParen)?;
        let items = self.separated(item)?;
        self.expect(Punct::CloseParen)?;
        Ok(items)
    }

    fn layout_item(&mut self) -> Result<LayoutItem> {
        let name = self.any_word()?;
        let value = match self.eat(Punct::Assign) {
            true => Some(self.conditional()?),
            false => None,
        };
        Ok(LayoutItem { name, value })
    }
}
