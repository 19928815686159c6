//! Expressions: the dispatch, and the leaves.

use smallvec::SmallVec;

use super::Checker;
use super::scope::Meaning;
use crate::front::glsl::dialect::Feature;
use crate::front::glsl::hir::{Expr, ExprId, ExprKind, Operands, VariableId};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::front::glsl::{ast, features, keywords, literal};
use crate::interface::reflection::ScalarType;

pub(super) type Arguments = SmallVec<[ExprId; 4]>;

impl Checker<'_, '_> {
    /// Checks an expression whose value is read.
    pub(super) fn value(&mut self, id: ast::ExprId) -> Result<ExprId> {
        let expr = self.expression(id)?;
        self.check_readable(expr)?;
        Ok(expr)
    }

    pub(super) fn values(&mut self, list: ast::ExprList) -> Result<Arguments> {
        self.ast[list].iter().map(|&id| self.value(id)).collect()
    }

    /// Checks an expression that may be only written to, or only partly read.
    pub(super) fn expression(&mut self, id: ast::ExprId) -> Result<ExprId> {
        use ast::ExprKind as Ast;
        let ast::Expr { kind, span, .. } = self.ast[id];
        match kind {
            Ast::Number(text) => self.number(text, span),
            Ast::Bool(value) => Ok(self.constant(Type::BOOL, &[value.into()], span)),
            Ast::Name(name) => self.identifier(name, span),
            Ast::Member(base, name) => self.member(base, name, span),
            Ast::Index(base, Some(index)) => self.index(base, index, span),
            Ast::Call(callee, arguments) => self.call(callee, arguments, span),
            Ast::Unary(op, operand) => self.unary(op, operand, span),
            Ast::Binary(op, left, right) => self.binary(op, left, right, span),
            Ast::Assign(op, target, value) => self.assign(op, target, value, span),
            Ast::Step {
                op,
                target,
                is_postfix,
            } => self.step(op, target, is_postfix, span),
            Ast::Select(condition, accept, reject) => self.select(condition, accept, reject, span),
            Ast::Sequence(list) => self.sequence(list, span),
            Ast::Type(_) => Err(self.error(span, "expected a value, found a type")),
            Ast::Index(_, None) => Err(self.error(span, "expected an index between the brackets")),
            Ast::Braces(_) => {
                Err(self.error(span, "a list in braces can only initialise a variable"))
            }
        }
    }

    /// A `bool` that chooses a path.
    pub(super) fn condition(&mut self, id: ast::ExprId) -> Result<ExprId> {
        let condition = self.value(id)?;
        self.expect_type(condition, Type::BOOL, "a condition")?;
        Ok(condition)
    }

    pub(super) fn push(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let all = |ids: &[ExprId]| ids.iter().all(|&id| self.unit[id].is_constant);
        let is_constant = match kind {
            ExprKind::Constant(_) => true,
            ExprKind::Field(a, _) | ExprKind::Swizzle(a, _) | ExprKind::Unary(_, a) => all(&[a]),
            ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => all(&[a, b]),
            ExprKind::Select(a, b, c) => all(&[a, b, c]),
            ExprKind::Construct(list) => all(&self.unit[list]),
            ExprKind::Sequence(list) => !self.dialect.at_least(430, 300) && all(&self.unit[list]),
            ExprKind::BuiltinCall(overload, list) => {
                let may_fold = self.dialect.at_least(120, 100) || self.dialect.lenient;
                may_fold && overload.is_constant() && all(&self.unit[list])
            }
            ExprKind::Variable(_)
            | ExprKind::Length(_)
            | ExprKind::Assign { .. }
            | ExprKind::Step { .. }
            | ExprKind::Call(..)
            | ExprKind::SubroutineCall { .. } => false,
        };
        self.constant_scalars += match kind {
            ExprKind::Construct(_) if is_constant => self.types.components(ty) as usize,
            ExprKind::Binary(_, left, _) if is_constant => {
                self.types.components(self.type_of(left)) as usize
            }
            _ => 0,
        };
        self.unit.exprs.push(Expr {
            kind,
            ty,
            span,
            is_constant,
        });
        ExprId(self.unit.exprs.len() as u32 - 1)
    }

    pub(super) fn operands(&mut self, items: &[ExprId]) -> Operands {
        let start = self.unit.operands.len() as u32;
        self.unit.operands.extend_from_slice(items);
        Operands {
            start,
            len: items.len() as u32,
        }
    }

    fn number(&mut self, text: Symbol, span: Span) -> Result<ExprId> {
        let Some(literal) = literal::parse(&self.names[text]) else {
            return Err(self.error(
                span,
                format!("`{}` is not a valid number", &self.names[text]),
            ));
        };
        let needs: Option<(Feature, &str)> = match literal.scalar {
            ScalarType::Uint => Some((features::INTEGERS, "an unsigned integer")),
            ScalarType::Int64 | ScalarType::Uint64 => Some((features::INT64, "a 64-bit integer")),
            ScalarType::Double => Some((features::DOUBLES, "a double")),
            // GLSL 1.10 lacks the suffix too, but drivers take it and shaders rely on that.
            ScalarType::Float if literal.has_suffix && self.dialect.es => {
                Some((features::GLSL_120, "the suffix `f`"))
            }
            _ => None,
        };
        if let Some((feature, what)) = needs {
            self.require(feature, what, span)?;
        }
        let bits = match literal.scalar.is_64_bit() {
            true => literal.bits,
            false => literal.bits & u64::from(u32::MAX),
        };
        let fits = bits == literal.bits || !self.dialect.at_least(130, 300);
        self.ensure(fits, span, "this integer does not fit in 32 bits")?;
        Ok(self.constant(Type::scalar(literal.scalar), &[bits], span))
    }

    pub(super) fn identifier(&mut self, name: Symbol, span: Span) -> Result<ExprId> {
        let what = match self.scopes.get(name) {
            Some(Meaning::Variable(variable)) => return Ok(self.use_variable(variable, span)),
            Some(Meaning::Member(block, field)) => {
                let base = self.use_variable(block, span);
                let ty = self.types.fields(self.type_of(base))[field as usize].ty;
                return Ok(self.push(ExprKind::Field(base, field), ty, span));
            }
            Some(Meaning::Type(_)) => "a type",
            Some(Meaning::Function) => "a function",
            Some(Meaning::Block) => "the name of a block",
            None => {
                return self
                    .builtin(name, span)?
                    .ok_or_else(|| self.undeclared(name, span));
            }
        };
        Err(self.error(
            span,
            format!("`{}` is {what}, not a value", &self.names[name]),
        ))
    }

    pub(super) fn undeclared(&self, name: Symbol, span: Span) -> Rejection {
        let (text, dialect) = (&self.names[name], &self.dialect);
        let error = self.error(span, format!("`{text}` is not declared"));
        let builtin = || format!("a {dialect} {} shader has no such built-in", dialect.stage);
        let hint = keywords::hint(text, dialect).or_else(|| text.starts_with("gl_").then(builtin));
        hint.into_iter().fold(error, Rejection::note)
    }

    pub(super) fn use_variable(&mut self, id: VariableId, span: Span) -> ExprId {
        self.usage[id.index()].is_used = true;
        let variable = &self.unit[id];
        let kind = match variable.initializer {
            Some(value) if variable.qualifiers.constant => self.unit[value].kind,
            _ => ExprKind::Variable(id),
        };
        self.push(kind, variable.ty, span)
    }

    fn sequence(&mut self, list: ast::ExprList, span: Span) -> Result<ExprId> {
        let items = self.values(list)?;
        let ty = self.type_of(items[items.len() - 1]);
        let operands = self.operands(&items);
        Ok(self.push(ExprKind::Sequence(operands), ty, span))
    }
}
