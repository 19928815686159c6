//! Parts of values (fields, swizzles, elements, `.length()`), and what may be read or written.

use super::Checker;
use crate::Stage;
use crate::front::glsl::ast::{self, Name};
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::dialect::{Feature, NEVER};
use crate::front::glsl::features;
use crate::front::glsl::hir::{
    BinaryOp, BlockMember, Constant, Constness, Expr, ExprId, ExprKind, Swizzle, VariableId,
};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::{Qualifiers, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
use crate::interface::reflection::NumericType;

/// The variable that an expression is, or is a part of.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub(super) variable: VariableId,
    /// If the variable is a block, the member.
    member: Option<u32>,
    /// If the variable is an array, the index into its outermost dimension.
    index: Option<ExprId>,
}

impl Checker<'_, '_> {
    pub(super) fn member(&mut self, base: ast::ExprId, name: Name, span: Span) -> Result<ExprId> {
        let base = self.expression(base)?;
        let base = self.dereference(base)?;
        let ty = self.type_of(base);
        if let Some(vector) = ty.numeric().filter(|numeric| !numeric.is_matrix()) {
            let swizzle = self.swizzle(vector, name)?;
            if swizzle.len > 1 {
                self.check_computable(base, "a swizzle")?;
            }
            let ty = Type::vector(vector.scalar, swizzle.len);
            return Ok(self.push(ExprKind::Swizzle(base, swizzle), ty, span));
        }
        let Some(position) = self.types.field_named(ty, name.symbol) else {
            let message = format!(
                "{} has no field `{}`",
                self.quote(ty),
                &self.names[name.symbol]
            );
            return Err(self.error(name.span, message));
        };
        let field = self.types.fields(ty)[position as usize];
        Ok(self.push(ExprKind::Field(base, position), field.ty, span))
    }

    fn swizzle(&self, vector: NumericType, name: Name) -> Result<Swizzle> {
        if vector.is_scalar() {
            self.require(features::PACK_420, "a swizzle of a scalar", name.span)?;
        }
        let letters = self.names[name.symbol].as_bytes();
        let in_set = |set: &[u8; 4]| {
            let mut components = [0; 4];
            for (index, letter) in letters.iter().enumerate() {
                let available = &set[..usize::from(vector.rows)];
                *components.get_mut(index)? = available.iter().position(|l| l == letter)? as u8;
            }
            Some(Swizzle {
                components,
                len: letters.len() as u8,
            })
        };
        [b"xyzw", b"rgba", b"stpq"]
            .into_iter()
            .find_map(in_set)
            .ok_or_else(|| {
                let message = format!(
                    "`{}` is not a swizzle of `{vector}`",
                    &self.names[name.symbol]
                );
                self.error(name.span, message)
            })
    }

    pub(super) fn index(
        &mut self,
        base: ast::ExprId,
        index: ast::ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let (base, index) = (self.expression(base)?, self.value(index)?);
        if let Some(moved) = self.indexed_reference(base, index, span)? {
            return Ok(moved);
        }
        let Some(element) = self.types.element(self.type_of(base)) else {
            let message = format!("{} cannot be indexed", self.one(self.type_of(base)));
            return Err(self.error(span, message));
        };
        if !self.type_of(base).is_array() {
            self.check_computable(base, "an index into a vector")?;
        }
        self.check_computable(index, "indexing")?;
        let index = self.widen(index);
        self.expect_integer(index, "an index")?;
        let index = self.fold(index)?.unwrap_or(index);
        let is_literal = self.unit[index].constness == Constness::Literal;
        match self.integer_value(index).filter(|_| is_literal) {
            Some(value) => self.constant_index(base, value, self.span_of(index))?,
            None => self.variable_index(base, self.span_of(index))?,
        }
        Ok(self.push(ExprKind::Index(base, index), element, span))
    }

    fn indexed_reference(
        &mut self,
        base: ExprId,
        index: ExprId,
        span: Span,
    ) -> Result<Option<ExprId>> {
        if !self.type_of(base).is_reference() {
            return Ok(None);
        }
        self.check_readable(base)?;
        self.reference_arithmetic(BinaryOp::Add, base, index, span)
    }

    /// The number of elements, columns or components, if the type has them and it is known.
    pub(super) fn length_of(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Array(id) => self.types[id].length,
            Type::Numeric(numeric) if numeric.is_matrix() => Some(numeric.columns.into()),
            Type::Numeric(numeric) if numeric.is_vector() => Some(numeric.rows.into()),
            _ => None,
        }
    }

    fn constant_index(&mut self, base: ExprId, value: i64, span: Span) -> Result<()> {
        let ty = self.type_of(base);
        let root = self.root(base).filter(|_| ty.is_array());
        let length = match self.types.as_array(ty).and_then(|array| array.specialized) {
            // As in glslang, only a default that the shader states itself is a bound.
            Some(length) => length.has_id.then_some(length.default),
            None => self
                .length_of(ty)
                .or_else(|| self.max_length(self.root_name(root?))),
        };
        let in_range = |index: &u32| *index < length.unwrap_or(i32::MAX.cast_unsigned());
        let Some(index) = u32::try_from(value).ok().filter(in_range) else {
            return Err(self.error(
                span,
                format!("index {value} is out of range for {}", self.quote(ty)),
            ));
        };
        let highest = match (self.unit[base].kind, root) {
            (ExprKind::Variable(variable), Some(_)) => &mut self.unit[variable].max_index,
            (
                ExprKind::Field(parent, _),
                Some(Root {
                    variable,
                    member: Some(member),
                    ..
                }),
            ) if self
                .root(parent)
                .is_some_and(|parent| parent.member.is_none())
                && let Some(block) = &mut self.unit[variable].block =>
            {
                &mut block.members[member as usize].max_index
            }
            _ => return Ok(()),
        };
        *highest = (*highest).max(Some(index));
        Ok(())
    }

    fn variable_index(&mut self, base: ExprId, span: Span) -> Result<()> {
        const NOT_ES: Feature = Feature::new(110, NEVER, &[]);
        let ty = self.type_of(base);
        let Some(root) = self.root(base).filter(|_| ty.is_array()) else {
            return Ok(());
        };
        if self.is_open_descriptor_array(base) {
            let what = "a variable index into an array of descriptors that has no size";
            self.require(features::NONUNIFORM, what, span)?;
            self.unit[root.variable].is_unsized = true;
            return Ok(());
        }
        let (variable, stage) = (&self.unit[root.variable], self.dialect.stage);
        let storage = variable.qualifiers.storage;
        let is_whole = root.member.is_none() && root.index.is_none();
        let is_sized_later = storage == Storage::Buffer && root.member.is_some()
            || is_whole && stage == Stage::TessControl && self.is_per_vertex(&variable.qualifiers);
        let message = "an array whose size is not declared needs constant indices";
        self.ensure(
            self.length_of(ty).is_some() || is_sized_later,
            span,
            message,
        )?;

        let element = self.types.innermost(ty);
        let is_blocks = variable.block.is_some() && root.member.is_none();
        let (feature, what) = match (element, storage) {
            (_, Storage::Uniform | Storage::Buffer)
                if self.dialect.supports(features::NONUNIFORM) =>
            {
                return Ok(());
            }
            (_, Storage::Uniform) if is_blocks => (features::GPU_SHADER5, "uniform blocks"),
            (_, Storage::Buffer) if is_blocks => (NOT_ES, "storage blocks"),
            (Type::Sampler(_), _) if self.dialect.at_least(130, 300) => {
                (features::GPU_SHADER5, "samplers")
            }
            (Type::Image(_), _) => (NOT_ES, "images"),
            (_, Storage::Out) if stage == Stage::Fragment && variable.builtin.is_none() => {
                (NOT_ES, "fragment outputs")
            }
            _ => return Ok(()),
        };
        self.require(
            feature,
            &format!("a variable index into an array of {what}"),
            span,
        )
    }

    fn is_open_descriptor_array(&self, expr: ExprId) -> bool {
        let ExprKind::Variable(id) = self.unit[expr].kind else {
            return false;
        };
        let (ty, storage) = (self.unit[id].ty, self.unit[id].qualifiers.storage);
        self.dialect.is_vulkan()
            && matches!(storage, Storage::Uniform | Storage::Buffer)
            && self.length_of(ty).is_none()
    }

    /// `base.name(arguments)`.
    pub(super) fn method(
        &mut self,
        base: ast::ExprId,
        name: Name,
        arguments: ast::ExprList,
        span: Span,
    ) -> Result<ExprId> {
        let base = self.expression(base)?;
        let ty = self.type_of(base);
        self.ensure(
            &self.names[name.symbol] == "length",
            name.span,
            "the only method is `length`",
        )?;
        self.ensure(arguments.len == 0, span, "`length` takes no arguments")?;
        self.require(features::GLSL_120, "`length()`", span)?;
        if self.types.element(ty).is_none() {
            return Err(self.error(span, format!("{} has no length", self.one(ty))));
        }
        if !ty.is_array() {
            self.require(
                features::RELAXED_420,
                "the length of a vector or matrix",
                span,
            )?;
        }
        if let Some(length) = self.types.as_array(ty).and_then(|array| array.specialized) {
            return Ok(self.add(Expr {
                kind: ExprKind::Constant(Constant {
                    start: length.scalar,
                    len: 1,
                }),
                ty: Type::INT,
                span,
                constness: Constness::Specialization,
                precision: None,
            }));
        }
        if let Some(length) = self.length_of(ty) {
            return Ok(self.constant(Type::INT, &[length.into()], span));
        }
        // The buffer or the linker gives the size, but a layout that is still to come does not.
        let awaits_layout = self.root(base).is_some_and(|root| {
            root.index.is_none() && self.is_per_vertex(self.root_qualifiers(root))
        });
        let is_at_address = matches!(self.unit[base].kind,
            ExprKind::Field(block, _) if matches!(self.unit[block].kind, ExprKind::Referent(..)));
        let is_known = self.dialect.supports(features::STORAGE_BLOCKS)
            && !(awaits_layout || is_at_address || self.is_open_descriptor_array(base));
        self.ensure(is_known, span, "the array's size has not been declared")?;
        Ok(self.push(ExprKind::Length(base), Type::INT, span))
    }

    pub(super) fn root(&self, mut expr: ExprId) -> Option<Root> {
        let (mut member, mut index) = (None, None);
        loop {
            (expr, member, index) = match self.unit[expr].kind {
                ExprKind::Field(base, field) => (base, Some(field), None),
                ExprKind::Index(base, index) => (base, member, Some(index)),
                ExprKind::Swizzle(base, _) => (base, member, None),
                ExprKind::Variable(variable) => {
                    let member = member.filter(|_| self.unit[variable].block.is_some());
                    return Some(Root {
                        variable,
                        member,
                        index,
                    });
                }
                ExprKind::Referent(_, id) => {
                    return Some(Root {
                        variable: self.unit.referents[&id].block,
                        member,
                        index,
                    });
                }
                _ => return None,
            };
        }
    }

    fn root_member(&self, root: Root) -> Option<&BlockMember> {
        self.unit[root.variable]
            .members()
            .get(root.member? as usize)
    }

    fn root_name(&self, root: Root) -> Symbol {
        self.root_member(root)
            .map_or(self.unit[root.variable].name, |member| member.name)
    }

    pub(super) fn root_qualifiers(&self, root: Root) -> &Qualifiers {
        let member = self.root_member(root);
        member.map_or(&self.unit[root.variable].qualifiers, |member| {
            &member.qualifiers
        })
    }

    #[inline]
    pub(super) fn check_readable(&self, expr: ExprId) -> Result<()> {
        match self.has_writeonly {
            true => self.check_not_writeonly(expr),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn check_not_writeonly(&self, expr: ExprId) -> Result<()> {
        let root = self
            .root(expr)
            .filter(|&root| self.root_qualifiers(root).memory.writeonly);
        match root {
            // An image's qualifier is about its texels, not the variable.
            Some(root) if !self.types.contains(self.type_of(expr), Contents::IMAGE) => {
                let name = &self.names[self.root_name(root)];
                Err(self.error(
                    self.span_of(expr),
                    format!("cannot read `{name}`: it is `writeonly`"),
                ))
            }
            _ => Ok(()),
        }
    }

    /// Checks that `expr` is an l-value, and notes that its variable is written.
    pub(super) fn check_writable(&mut self, expr: ExprId) -> Result<()> {
        let span = self.span_of(expr);
        let Some(root) = self.root(expr) else {
            let what = if self.unit[expr].is_constant() {
                "a constant"
            } else {
                "a temporary value"
            };
            return Err(self.error(span, format!("cannot write to {what}")));
        };
        let qualifiers = self.root_qualifiers(root);
        let problem = match qualifiers.storage {
            Storage::In => Some("it is an input"),
            Storage::Uniform => Some("it is a uniform"),
            _ if qualifiers.constant => Some("it is `const`"),
            _ if qualifiers.memory.readonly => Some("it is `readonly`"),
            _ if self.repeats_a_component(expr) => Some("the swizzle repeats a component"),
            Storage::Out
                if self.is_per_vertex(qualifiers) && !self.is_invocation_id(root.index) =>
            {
                Some("a per-vertex output must be indexed with `gl_InvocationID`")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            let name = &self.names[self.root_name(root)];
            return Err(self.error(span, format!("cannot write to `{name}`: {problem}")));
        }
        self.usage[root.variable.index()]
            .written
            .get_or_insert(span);
        Ok(())
    }

    fn repeats_a_component(&self, expr: ExprId) -> bool {
        match self.unit[expr].kind {
            ExprKind::Swizzle(base, swizzle) => {
                let distinct = swizzle.as_slice().iter().fold(0_u8, |set, c| set | 1 << c);
                distinct.count_ones() < swizzle.len.into() || self.repeats_a_component(base)
            }
            ExprKind::Index(base, _) => self.repeats_a_component(base),
            _ => false,
        }
    }

    fn is_invocation_id(&self, index: Option<ExprId>) -> bool {
        matches!(index.map(|index| self.unit[index].kind),
            Some(ExprKind::Variable(id)) if self.unit[id].builtin == Some(BuiltinVar::InvocationId))
    }
}
