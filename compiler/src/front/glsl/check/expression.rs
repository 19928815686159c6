//! Expressions: the dispatch, and the leaves.

use smallvec::SmallVec;

use super::Checker;
use super::scope::Meaning;
use crate::front::glsl::dialect::Feature;
use crate::front::glsl::hir::{Constness, Expr, ExprId, ExprKind, Operands, UnaryOp, VariableId};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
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
        self.each_of(list, Self::value)
    }

    pub(super) fn each_of(
        &mut self,
        list: ast::ExprList,
        check: impl Fn(&mut Self, ast::ExprId) -> Result<ExprId>,
    ) -> Result<Arguments> {
        let mut checked = Arguments::new();
        for &id in &self.ast[list] {
            checked.push(check(self, id)?);
        }
        Ok(checked)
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
            Ast::Nonuniform(value) => self.nonuniform(value, span),
            Ast::Text(_) => Err(self.error(span, "expected a value, found text in quotes")),
            Ast::Type(_) => Err(self.error(span, "expected a value, found a type")),
            Ast::Index(_, None) => Err(self.error(span, "expected an index between the brackets")),
            Ast::Braces(_) => {
                Err(self.error(span, "a list in braces can only initialise a variable"))
            }
        }
    }

    /// Once a stage has one, any of its arrays of descriptors may be indexed unevenly.
    fn nonuniform(&mut self, value: ast::ExprId, span: Span) -> Result<ExprId> {
        self.unit.layout.has_nonuniform = true;
        let value = self.value(value)?;
        Ok(match self.type_of(value) {
            ty @ Type::Numeric(_) => self.push(ExprKind::Unary(UnaryOp::Plus, value), ty, span),
            _ => value,
        })
    }

    /// A `bool` that chooses a path.
    pub(super) fn condition(&mut self, id: ast::ExprId) -> Result<ExprId> {
        let condition = self.value(id)?;
        self.expect_type(condition, Type::BOOL, "a condition")?;
        Ok(condition)
    }

    /// Adds an operation. Where this is inlined the `kind` is known, and little of it is left.
    #[inline(always)]
    pub(super) fn push(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let constness = match self.constness(kind) {
            Constness::Specialization if !self.can_specialize(kind, ty) => Constness::Varies,
            constness => constness,
        };
        self.constant_scalars += match kind {
            _ if constness == Constness::Varies => 0,
            ExprKind::Construct(_) => self.types.components(ty) as usize,
            ExprKind::Binary(_, left, _) => self.types.components(self.type_of(left)) as usize,
            _ => 0,
        };
        self.add(Expr {
            kind,
            ty,
            span,
            constness,
            precision: self.heeded_precision(kind),
        })
    }

    pub(super) fn add(&mut self, expr: Expr) -> ExprId {
        self.unit.exprs.push(expr);
        ExprId(self.unit.exprs.len() as u32 - 1)
    }

    /// That of the least constant operand, for an operation that a constant expression may have.
    #[inline(always)]
    fn constness(&self, kind: ExprKind) -> Constness {
        let least = |operands: &[ExprId]| {
            let all = operands.iter().map(|&id| self.unit[id].constness);
            all.min().unwrap_or(Constness::Literal)
        };
        let dialect = &self.dialect;
        match kind {
            ExprKind::Constant(_) => Constness::Literal,
            ExprKind::Field(a, _) | ExprKind::Swizzle(a, _) | ExprKind::Unary(_, a) => least(&[a]),
            ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => least(&[a, b]),
            ExprKind::Select(a, b, c) => least(&[a, b, c]),
            ExprKind::Construct(list) => least(&self.unit[list]),
            ExprKind::Sequence(list) if !dialect.at_least(430, 300) => least(&self.unit[list]),
            ExprKind::BuiltinCall(overload, list)
                if overload.is_constant() && (dialect.at_least(120, 100) || dialect.lenient) =>
            {
                least(&self.unit[list])
            }
            ExprKind::Sequence(_)
            | ExprKind::Print(..)
            | ExprKind::BuiltinCall(..)
            | ExprKind::Variable(_)
            | ExprKind::Referent(..)
            | ExprKind::Length(_)
            | ExprKind::Assign { .. }
            | ExprKind::Step { .. }
            | ExprKind::Call(..)
            | ExprKind::SubroutineCall { .. } => Constness::Varies,
        }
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
            ScalarType::Int16 | ScalarType::Uint16 => Some((features::INT16, "the suffix `s`")),
            ScalarType::Float16 => Some((features::FLOAT16, "the suffix `hf`")),
            // GLSL 1.10 lacks the suffix too, but drivers take it and shaders rely on that.
            ScalarType::Float if literal.has_suffix && self.dialect.es => {
                Some((features::GLSL_120, "the suffix `f`"))
            }
            _ => None,
        };
        if let Some((feature, what)) = needs {
            self.require(feature, what, span)?;
        }
        let width = literal.scalar.bits();
        let bits = literal.bits & u64::MAX >> (64 - width);
        if bits != literal.bits && self.dialect.at_least(130, 300) {
            let message = format!("this integer does not fit in {width} bits");
            return Err(self.error(span, message));
        }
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
        match variable.initializer {
            Some(value) if variable.qualifiers.constant => {
                let constant = self.reuse(value, span);
                self.unit[constant].precision = self.heeded_precision(ExprKind::Variable(id));
                constant
            }
            _ => self.push(ExprKind::Variable(id), variable.ty, span),
        }
    }

    fn sequence(&mut self, list: ast::ExprList, span: Span) -> Result<ExprId> {
        let items = self.values(list)?;
        let ty = self.type_of(items[items.len() - 1]);
        self.ensure(
            !self.dialect.is_vulkan() || !self.types.contains(ty, Contents::OPAQUE),
            span,
            "in Vulkan, the comma operator cannot give an opaque value",
        )?;
        let operands = self.operands(&items);
        Ok(self.push(ExprKind::Sequence(operands), ty, span))
    }
}
