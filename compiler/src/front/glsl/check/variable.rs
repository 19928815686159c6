//! Declarations of variables, local and global.

use super::layout::Key;
use super::qualifier::Written;
use super::scope::Meaning;
use super::{Checker, Usage};
use crate::Stage;
use crate::front::glsl::ast::{self, Declarator, Name};
use crate::front::glsl::features;
use crate::front::glsl::hir::{ExprId, Stmt, Variable, VariableId};
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::qualifiers::{Qualifiers, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};

impl Checker<'_, '_> {
    pub(super) fn add_variable(
        &mut self,
        name: Name,
        ty: Type,
        qualifiers: Qualifiers,
    ) -> VariableId {
        let id = VariableId(self.unit.variables.len() as u32);
        self.unit
            .variables
            .push(Variable::new(name.symbol, ty, qualifiers, name.span));
        self.usage.push(Usage::default());
        if !matches!(qualifiers.storage, Storage::Local | Storage::Parameter(_)) {
            self.unit.globals.push(id);
        }
        id
    }

    pub(super) fn variables(&mut self, syntax: &ast::Variables, out: &mut Vec<Stmt>) -> Result<()> {
        let written = self.written(&syntax.qualifiers)?;
        let storage = self.variable_storage(&written, syntax.ty.span)?;
        let base = self.type_specifier(&syntax.ty)?;
        if syntax.declarators.is_empty() {
            return self.empty_declaration(&written, storage, base, syntax.ty.span);
        }
        for declarator in &syntax.declarators {
            let ty = self.with_dimensions(base, &declarator.dimensions)?;
            if !self.redeclare_builtin(declarator, ty, storage, &written)? {
                self.variable(declarator, ty, storage, &written, out)?;
            }
        }
        Ok(())
    }

    fn variable_storage(&self, written: &Written<'_>, span: Span) -> Result<Storage> {
        let stage = self.dialect.stage;
        let Some(word) = written.storage_word().filter(|_| self.is_global()) else {
            return Ok(if self.is_global() {
                Storage::Global
            } else {
                Storage::Local
            });
        };
        if matches!(word, Word::In | Word::Out) {
            self.require(features::GLOBAL_IN_OUT, "`in` or `out` on a global", span)?;
        }
        let span = written.get(Key::Word(word)).map_or(span, |item| item.span);
        Ok(match (word, stage) {
            (Word::Uniform, _) => Storage::Uniform,
            (Word::Shared, Stage::Compute) => Storage::Shared,
            (Word::Attribute, Stage::Vertex) | (Word::Varying, Stage::Fragment) => Storage::In,
            (Word::Varying, Stage::Vertex | Stage::TessEval | Stage::Geometry) => Storage::Out,
            (Word::In, _) if stage != Stage::Compute => Storage::In,
            (Word::Out, _) if stage != Stage::Compute => Storage::Out,
            (Word::InOut, Stage::Fragment) => {
                self.require(features::FRAMEBUFFER_FETCH, "`inout` on a global", span)?;
                self.require(features::GLSL_130, "`inout` on a global", span)?;
                Storage::Out
            }
            (Word::Buffer, _) => {
                return Err(self.error(span, "a `buffer` variable must be inside a block"));
            }
            _ => {
                return Err(self.error(
                    span,
                    format!("a {stage} shader has no such global variables"),
                ));
            }
        })
    }

    /// A declaration with no names: of a struct, of the next counter's offset, or of nothing.
    fn empty_declaration(
        &mut self,
        written: &Written<'_>,
        storage: Storage,
        ty: Type,
        span: Span,
    ) -> Result<()> {
        if self.types.innermost(ty) == Type::AtomicUint {
            return self.default_counter_offset(written, span);
        }
        let is_open = self.dialect.es && self.types.contains(ty, Contents::OPEN_ARRAY);
        self.ensure(!is_open, span, "an array needs a size")?;
        if written.precision().is_some() {
            self.precision(written, ty, span)?;
        }
        self.allow_only(written, "a declaration without a variable", |key| {
            matches!(key, Key::Word(_)) && (storage != Storage::Local || is_for_any_variable(key))
        })
    }

    fn variable(
        &mut self,
        declarator: &Declarator,
        mut ty: Type,
        storage: Storage,
        written: &Written<'_>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Declarator {
            name, initializer, ..
        } = *declarator;
        self.ensure(ty != Type::Void, name.span, "a variable cannot be `void`")?;
        let is_opaque = self.types.contains(ty, Contents::OPAQUE);
        self.ensure(
            !is_opaque || storage == Storage::Uniform,
            name.span,
            "only uniforms and parameters can be opaque",
        )?;
        self.require_arithmetic(ty, "a variable", name.span)?;
        let mut qualifiers = written.over(self.defaults.for_variable(storage));
        let is_reference = self.types.innermost(ty).is_reference();
        self.ensure(
            !(qualifiers.constant && is_reference),
            name.span,
            "a reference cannot be `const`",
        )?;
        let is_for_private = |key: Key| match key {
            Key::Word(Word::Nonuniform) => !qualifiers.constant,
            _ => is_for_any_variable(key) || is_reference && key.is_memory(),
        };
        let value = initializer
            .map(|value| self.variable_initializer(value, ty, &qualifiers))
            .transpose()?;
        let value = self.specialized(written, &qualifiers, value)?;
        match value {
            Some(value) => ty = self.type_of(value),
            None => self.ensure(
                !qualifiers.constant,
                name.span,
                "a `const` variable needs an initialiser",
            )?,
        }
        self.check_inner_sizes(ty, name.span)?;
        match storage {
            Storage::In | Storage::Out => {
                ty = self.interface_variable(written, &qualifiers, ty, name.span)?
            }
            Storage::Uniform => self.uniform(written, &mut qualifiers, ty, name.span)?,
            Storage::Shared => self.allow_only(written, "a shared variable", |key| {
                key == Key::Word(Word::Shared)
                    || key != Key::Word(Word::Const) && is_for_any_variable(key)
            })?,
            Storage::Local => self.allow_only(written, "a local variable", is_for_private)?,
            _ => self.allow_only(written, "a plain global variable", is_for_private)?,
        }
        self.check_vulkan_placement(written, &qualifiers, &[], name.span)?;
        let may_be_open = !self.dialect.es
            || self.is_per_vertex(&qualifiers)
            || is_opaque && self.dialect.supports(features::NONUNIFORM);
        self.ensure(
            may_be_open || !self.types.contains(ty, Contents::OPEN_ARRAY),
            name.span,
            "an array needs a size",
        )?;
        qualifiers.precision = self.precision(written, ty, name.span)?;

        let id = match self.resized_array(name, ty, storage)? {
            Some(id) => id,
            None => {
                let id = self.add_variable(name, ty, qualifiers);
                self.declare(name, Meaning::Variable(id))?;
                id
            }
        };
        let is_folded =
            qualifiers.constant && value.is_some_and(|value| self.unit[value].is_constant());
        match storage {
            Storage::Local if !is_folded => out.push(Stmt::Declare(id, value)),
            _ => self.unit[id].initializer = value,
        }
        Ok(())
    }

    fn variable_initializer(
        &mut self,
        syntax: ast::ExprId,
        ty: Type,
        qualifiers: &Qualifiers,
    ) -> Result<ExprId> {
        let span = self.ast[syntax].span;
        let storage = qualifiers.storage;
        let is_null = self.is_null(syntax);
        let may_have = matches!(storage, Storage::Local | Storage::Global | Storage::Uniform)
            || storage == Storage::Shared && is_null;
        self.ensure(
            may_have,
            span,
            "an input, output or shared variable cannot have an initialiser",
        )?;
        self.ensure(
            !self.types.contains(ty, Contents::OPAQUE),
            span,
            "an opaque variable cannot have an initialiser",
        )?;
        if storage == Storage::Uniform {
            self.require_unless_lenient(
                features::UNIFORM_INITIALIZERS,
                "a uniform's initialiser",
                span,
            )?;
        }
        if ty.is_array() {
            self.require_unless_lenient(features::GLSL_120, "an array's initialiser", span)?;
        }
        if is_null {
            return self.initializer(syntax, ty, "the initialiser");
        }
        self.check_not_specialized(ty, "initialising", span)?;
        let value = self.initializer(syntax, ty, "the initialiser")?;
        self.check_not_specialized(self.type_of(value), "copying", span)?;
        let may_vary = match storage {
            Storage::Local if !qualifiers.constant => return Ok(value),
            Storage::Local => {
                self.dialect.supports(features::PACK_420) && !self.unit[value].is_constant()
            }
            Storage::Global => !qualifiers.constant && (!self.dialect.es || self.dialect.lenient),
            _ => false,
        };
        match may_vary {
            true => Ok(value),
            false => self.require_constant(value, "this initialiser"),
        }
    }

    /// The array of open size that this declaration gives its size, if that is what it does.
    fn resized_array(
        &mut self,
        name: Name,
        ty: Type,
        storage: Storage,
    ) -> Result<Option<VariableId>> {
        let earlier = self
            .scopes
            .innermost(name.symbol)
            .map(|binding| binding.meaning);
        match earlier {
            Some(Meaning::Variable(id))
                if self.unit[id].qualifiers.storage == storage && self.can_resize(id, ty) =>
            {
                self.resize(id, ty, name.span)?;
                Ok(Some(id))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn can_resize(&self, id: VariableId, ty: Type) -> bool {
        let arrays = self
            .types
            .as_array(self.unit[id].ty)
            .zip(self.types.as_array(ty));
        arrays.is_some_and(|(old, new)| old.length.is_none() && old.element == new.element)
    }

    pub(super) fn resize(&mut self, id: VariableId, ty: Type, span: Span) -> Result<()> {
        let variable = &self.unit[id];
        if let Some((length, index)) = self.length_of(ty).zip(variable.max_index)
            && index >= length
        {
            let name = &self.names[variable.name];
            return Err(self.error(
                span,
                format!("`{name}` cannot have size {length}: index {index} is already in use"),
            ));
        }
        self.unit[id].ty = ty;
        Ok(())
    }

    /// `invariant a, b;` and `precise a, b;`
    pub(super) fn requalify(
        &mut self,
        qualifiers: &[ast::Qualifier],
        names: &[Name],
    ) -> Result<()> {
        let written = self.written(qualifiers)?;
        if let (Some(_), &[name]) = (written.get(Key::BufferReference), names) {
            return self.forward_reference(&written, name);
        }
        if let [name] = names
            && matches!(self.scopes.get(name.symbol), Some(Meaning::Type(_)))
        {
            return Ok(());
        }
        if let ([item], &[name]) = (&written.items[..], names)
            && item.key == Key::ConstantId
        {
            return self.specialize_builtin(*item, name);
        }
        let allowed = |key| matches!(key, Key::Word(Word::Invariant | Word::Precise));
        self.allow_only(&written, "a variable that is already declared", allowed)?;
        for &name in names {
            let (id, member) = match self.scopes.get(name.symbol) {
                Some(Meaning::Variable(id)) => (Some(id), None),
                Some(Meaning::Member(id, member)) => (Some(id), Some(member as usize)),
                _ => (self.builtin_variable(name)?, None),
            };
            let id = id.ok_or_else(|| self.undeclared(name.symbol, name.span))?;
            let is_same_scope = self.is_global() || self.scopes.innermost(name.symbol).is_some();
            self.ensure(
                is_same_scope,
                name.span,
                "a variable can be qualified only in its own scope",
            )?;
            let is_used = member.is_none() && self.usage[id.index()].is_used;
            self.ensure(
                !is_used,
                name.span,
                "a variable cannot be qualified after its first use",
            )?;
            if written.has(Word::Invariant) {
                self.ensure(
                    self.may_be_invariant(id),
                    name.span,
                    "this variable cannot be `invariant`",
                )?;
            }
            let variable = &mut self.unit[id];
            let target = match variable.block.as_mut().zip(member) {
                Some((block, member)) => &mut block.members[member].qualifiers,
                None => &mut variable.qualifiers,
            };
            *target = written.over(*target);
        }
        Ok(())
    }
}

fn is_for_any_variable(key: Key) -> bool {
    matches!(
        key,
        Key::Word(Word::Const | Word::Precise | Word::Precision(_)) | Key::ConstantId
    )
}
