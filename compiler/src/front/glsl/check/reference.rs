//! References to buffers: `layout(buffer_reference)` blocks, and what their addresses allow.

use super::Checker;
use super::layout::Key;
use super::qualifier::Written;
use super::scope::Meaning;
use crate::front::glsl::ast::{self, Name};
use crate::front::glsl::features;
use crate::front::glsl::hir::{BinaryOp, Block, ExprId, ExprKind, Referent};
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::link::layout::{OVERGROWN, lay_out_members};
use crate::front::glsl::qualifiers::Qualifiers;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, ReferenceId, Type};
use crate::interface::reflection::ScalarType;

const DEFAULT_ALIGNMENT: u32 = 16;
const INT64: Type = Type::scalar(ScalarType::Int64);
const UVEC2: Type = Type::vector(ScalarType::Uint, 2);

impl Checker<'_, '_> {
    /// `layout(buffer_reference) buffer Name;`
    pub(super) fn forward_reference(&mut self, written: &Written<'_>, name: Name) -> Result<()> {
        let is_valid = self.is_global() && written.has(Word::Buffer);
        let message = "a reference type is declared with `buffer`, at global scope";
        self.ensure(is_valid, name.span, message)?;
        self.declare_reference(name).map(drop)
    }

    /// The reference type of this name, which is new unless it has been declared before.
    fn declare_reference(&mut self, name: Name) -> Result<ReferenceId> {
        if let Some(Meaning::Type(Type::Reference(id))) = self.scopes.get(name.symbol) {
            return Ok(id);
        }
        let id = self.types.new_reference(name.symbol);
        self.declare(name, Meaning::Type(Type::Reference(id)))?;
        Ok(id)
    }

    /// Makes a reference type for a block, whose type is the struct `ty`.
    pub(super) fn define_reference(
        &mut self,
        name: Name,
        written: &Written<'_>,
        qualifiers: Qualifiers,
        ty: Type,
        block: Block,
    ) -> Result<()> {
        let alignment = written.get(Key::ReferenceAlign);
        if let Some(item) = alignment {
            let message = "`buffer_reference_align` must be a power of two";
            self.ensure(item.value.is_power_of_two(), item.span, message)?;
        }
        let alignment = alignment.map_or(DEFAULT_ALIGNMENT, |item| item.value);
        let is_open = |ty| self.types.contains(ty, Contents::OPEN_ARRAY);
        if let Some(member) = block.members.iter().rev().skip(1).find(|it| is_open(it.ty)) {
            return Err(self.error(member.span, "this array needs a size"));
        }
        let layout = lay_out_members(self.types, &block.members, qualifiers.layout.packing);
        let stride = layout.end().checked_next_multiple_of(alignment);
        let stride = stride.filter(|_| !is_open(ty));
        let laid = layout.finish();
        if laid.is_overgrown {
            let message = format!("`{}` {OVERGROWN}", &self.names[name.symbol]);
            return Err(self.error(name.span, message));
        }

        let id = self.declare_reference(name)?;
        let variable = self.add_variable(name, ty, qualifiers);
        self.unit.globals.pop();
        self.unit[variable].block = Some(Box::new(block));
        let referent = Referent {
            block: variable,
            shape: laid.shape,
            stride,
        };
        self.unit.referents.insert(id, referent);
        Ok(())
    }

    fn referent(&self, id: ReferenceId, span: Span) -> Result<&Referent> {
        self.unit.referents.get(&id).ok_or_else(|| {
            let ty = self.quote(Type::Reference(id));
            self.error(span, format!("the members of {ty} have not been declared"))
        })
    }

    /// The block that `expr` points at if it is a reference, and otherwise `expr`.
    pub(super) fn dereference(&mut self, expr: ExprId) -> Result<ExprId> {
        let (Type::Reference(id), span) = (self.type_of(expr), self.span_of(expr)) else {
            return Ok(expr);
        };
        self.check_readable(expr)?;
        let ty = self.unit[self.referent(id, span)?.block].ty;
        Ok(self.push(ExprKind::Referent(expr, id), ty, span))
    }

    /// A constructor of a reference.
    pub(super) fn make_reference(
        &mut self,
        ty: Type,
        arguments: ast::ExprList,
        span: Span,
    ) -> Result<ExprId> {
        match self.values(arguments)?[..] {
            [address] if self.holds_address(self.type_of(address), span)? => {
                Ok(self.cast(address, ty))
            }
            _ => {
                let ty = self.one(ty);
                let message = format!("{ty} is made from one reference, `uint64_t` or `uvec2`");
                Err(self.error(span, message))
            }
        }
    }

    /// Whether a constructor converts between this type and references.
    pub(super) fn holds_address(&self, ty: Type, span: Span) -> Result<bool> {
        if ty == UVEC2 {
            self.require(features::REFERENCE_WORDS, "an address in a `uvec2`", span)?;
        }
        Ok(ty.is_reference() || ty == Type::UINT64 || ty == UVEC2)
    }

    /// `left op right`, if that moves a reference or subtracts two.
    pub(super) fn reference_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<Option<ExprId>> {
        let (reference, count) = match (op, self.type_of(left), self.type_of(right)) {
            (BinaryOp::Sub, Type::Reference(id), Type::Reference(other)) if id == other => {
                let stride = self.stride(id, INT64, span)?;
                let [left, right] = [left, right].map(|it| self.cast(it, INT64));
                let bytes = self.push(ExprKind::Binary(op, left, right), INT64, span);
                let count = ExprKind::Binary(BinaryOp::Div, bytes, stride);
                return Ok(Some(self.push(count, INT64, span)));
            }
            (BinaryOp::Add | BinaryOp::Sub, Type::Reference(_), _) => (left, right),
            (BinaryOp::Add, _, Type::Reference(_)) => (right, left),
            _ => return Ok(None),
        };
        let ty = self.type_of(reference);
        let Some(bytes) = self.displacement(ty, count, span)? else {
            return Ok(None);
        };
        let address = self.cast(reference, Type::UINT64);
        let sum = match reference == left {
            true => ExprKind::Binary(op, address, bytes),
            false => ExprKind::Binary(op, bytes, address),
        };
        let sum = self.push(sum, Type::UINT64, span);
        Ok(Some(self.cast(sum, ty)))
    }

    /// The bytes of `count` blocks, if `ty` is a reference and `count` an integer.
    pub(super) fn displacement(
        &mut self,
        ty: Type,
        count: ExprId,
        span: Span,
    ) -> Result<Option<ExprId>> {
        let number = self.type_of(count).numeric();
        let is_integer = number.is_some_and(|it| it.is_scalar() && it.scalar.is_integer());
        let (Type::Reference(id), true) = (ty, is_integer) else {
            return Ok(None);
        };
        let stride = self.stride(id, Type::UINT64, span)?;
        let count = self.cast(count, Type::UINT64);
        let bytes = ExprKind::Binary(BinaryOp::Mul, count, stride);
        Ok(Some(self.push(bytes, Type::UINT64, span)))
    }

    /// The size of a reference's block, as a constant of type `ty`.
    fn stride(&mut self, id: ReferenceId, ty: Type, span: Span) -> Result<ExprId> {
        let what = "arithmetic on a reference";
        self.require(features::REFERENCE_ARITHMETIC, what, span)?;
        let Some(stride) = self.referent(id, span)?.stride else {
            let ty = self.quote(Type::Reference(id));
            let message = format!("{what} needs the size of {ty}, which ends in an open array");
            return Err(self.error(span, message));
        };
        Ok(self.constant(ty, &[stride.into()], span))
    }
}
