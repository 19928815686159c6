//! Types as declarations spell them: names, array dimensions and struct definitions.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use super::layout::Key;
use super::scope::Meaning;
use crate::front::glsl::ast::{self, BaseType, Dimension, Name};
use crate::front::glsl::hir::Constness;
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{ArrayType, Contents, Field, Type};
use crate::front::glsl::{builtins, features};
use crate::limits;

impl Checker<'_, '_> {
    /// Declares the struct that it defines, if any.
    pub(super) fn type_specifier(&mut self, syntax: &ast::TypeSpecifier) -> Result<Type> {
        let base = match &syntax.base {
            BaseType::Builtin(ty) => *ty,
            BaseType::Struct(name, members) => {
                self.struct_definition(*name, members, syntax.span)?
            }
            BaseType::Named(name) => match self.scopes.get(*name) {
                Some(Meaning::Type(ty)) => ty,
                Some(_) => {
                    return Err(self.error(
                        syntax.span,
                        format!("`{}` is not a type", &self.names[*name]),
                    ));
                }
                None => {
                    let text = self.names[*name].to_owned();
                    let builtin =
                        builtins::struct_type(&text, &self.dialect, self.types, self.names);
                    builtin.ok_or_else(|| self.undeclared(*name, syntax.span))?
                }
            },
        };

        self.with_dimensions(base, &syntax.dimensions)
    }

    pub(super) fn with_dimensions(
        &mut self,
        mut ty: Type,
        dimensions: &[Dimension],
    ) -> Result<Type> {
        for &Dimension { length, span } in dimensions.iter().rev() {
            self.ensure(ty != Type::Void, span, "there are no arrays of `void`")?;
            if ty.is_array() {
                self.require(features::ARRAYS_OF_ARRAYS, "an array of arrays", span)?;
            }
            ty = match length {
                Some(length) => self.sized_array(ty, length, span)?,
                None => self.array_of(ty, None, span)?,
            };
        }
        Ok(ty)
    }

    fn sized_array(&mut self, element: Type, size: ast::ExprId, span: Span) -> Result<Type> {
        let what = "an array's size";
        let size = self.count_expression(size, what)?;
        let size = self.require_constant(size, what)?;
        let specialized = match self.unit[size].constness {
            Constness::Specialization => Some(self.specialized_length(size)?),
            _ => None,
        };
        let length = self
            .count(size, 1, what)
            .map_err(|error| match specialized {
                Some(_) => error.note("it is computed from specialisation constants"),
                None => error,
            })?;
        let ty = self.types.intern_array(ArrayType {
            element,
            length: Some(length),
            specialized,
        });
        self.within_type_limits(ty, span)
    }

    pub(super) fn array_of(
        &mut self,
        element: Type,
        length: Option<u32>,
        span: Span,
    ) -> Result<Type> {
        let ty = self.types.array(element, length);
        self.within_type_limits(ty, span)
    }

    pub(super) fn within_type_limits(&self, ty: Type, span: Span) -> Result<Type> {
        let map = &self.unit.source_map;
        map.within(limits::TYPE_DEPTH, self.types.depth(ty) as usize, span)?;
        map.within(
            limits::NESTED_MEMBERS,
            self.types.nested_members(ty) as usize,
            span,
        )?;
        map.within(limits::TYPE_SIZE, self.types.components(ty) as usize, span)?;
        Ok(ty)
    }

    /// Only the outermost dimension of a variable or block member may be left to the linker.
    pub(super) fn check_inner_sizes(&self, ty: Type, span: Span) -> Result<()> {
        let inner = self.types.as_array(ty).map(|array| array.element);
        let is_open = inner.is_some_and(|inner| {
            inner.is_array() && self.types.contains(inner, Contents::OPEN_ARRAY)
        });
        self.ensure(
            !is_open,
            span,
            "only an array's first dimension may be without a size",
        )
    }

    fn struct_definition(
        &mut self,
        name: Option<Name>,
        members: &[ast::Variables],
        span: Span,
    ) -> Result<Type> {
        self.check_member_names(members)?;
        let mut fields = Vec::with_capacity(members.len());
        let mut precisions = SmallVec::<[_; 16]>::new();
        for member in members {
            let written = self.written(&member.qualifiers)?;
            let allowed = |key| matches!(key, Key::Word(Word::Precision(_) | Word::Precise));
            self.allow_only(&written, "a struct's field", allowed)?;
            let may_nest =
                self.dialect.version == 110 || !matches!(member.ty.base, BaseType::Struct(..));
            self.ensure(
                may_nest,
                member.ty.span,
                "a struct cannot be defined inside another",
            )?;
            let base = self.type_specifier(&member.ty)?;
            let precision = self.precision(&written, base, member.ty.span)?;
            for declarator in &member.declarators {
                let Name { symbol, span } = declarator.name;
                self.check_not_reserved(declarator.name)?;
                let ty = self.with_dimensions(base, &declarator.dimensions)?;
                self.ensure(ty != Type::Void, span, "a field cannot be `void`")?;
                self.ensure(
                    !self.types.contains(ty, Contents::OPEN_ARRAY),
                    span,
                    "an array in a struct needs a size",
                )?;
                self.ensure(
                    !self.types.contains(ty, Contents::ATOMIC),
                    span,
                    "a struct cannot hold an atomic counter",
                )?;
                fields.push(Field { name: symbol, ty });
                precisions.push(precision);
            }
        }
        let symbol = name.map_or_else(|| self.names.intern(""), |name| name.symbol);
        let ty = self.types.structure(symbol, &fields);
        self.note_precisions(ty, precisions.into_iter());
        if let Some(name) = name {
            self.declare(name, Meaning::Type(ty))?;
        }
        self.within_type_limits(ty, span)
    }

    pub(super) fn check_member_names(&self, members: &[ast::Variables]) -> Result<()> {
        let mut seen = FxHashMap::default();
        for declarator in members.iter().flat_map(|member| &member.declarators) {
            let Name { symbol, span } = declarator.name;
            if let Some(earlier) = seen.insert(symbol, span) {
                let message = format!("there is already a member `{}`", &self.names[symbol]);
                return Err(self.conflict(span, message, earlier));
            }
            self.unit
                .source_map
                .within(limits::MEMBERS, seen.len(), span)?;
        }
        Ok(())
    }
}
