//! Function prototypes and definitions, and subroutine types.

use super::Checker;
use super::layout::Key;
use super::qualifier::Written;
use super::scope::Meaning;
use super::statement::Body;
use crate::front::glsl::ast::{self, BaseType, Name};
use crate::front::glsl::hir::{Function, FunctionId, SubroutineRole, VariableId};
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::qualifiers::{Direction, Qualifiers, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::types::{Contents, Type};
use crate::front::glsl::{builtins, features};
use crate::limits::{self, MAX_SUBROUTINES};

impl Checker<'_, '_> {
    pub(super) fn function(&mut self, syntax: &ast::Function) -> Result<()> {
        let name = syntax.name;
        let may_be_local = syntax.body.is_none() && self.dialect.version == 110;
        self.ensure(
            self.is_global() || may_be_local,
            name.span,
            "a function cannot be declared inside another",
        )?;
        let written = self.written(&syntax.qualifiers)?;
        self.allow_only(&written, "a function", |key| match key {
            Key::Index => written.subroutine.is_some(),
            _ => matches!(
                key,
                Key::Subroutine | Key::Word(Word::Precision(_) | Word::Precise | Word::Nonuniform)
            ),
        })?;
        for &attribute in &syntax.attributes {
            self.function_attribute(attribute, &self.names[name.symbol] == "main")?;
        }
        let result = self.result_type(&syntax.result)?;
        let mut qualifiers = written.qualifiers(Storage::Local);
        qualifiers.precision = self.precision(&written, result, syntax.result.span)?;
        let parameters = self.parameters(syntax)?;
        let mut function = Function {
            name: name.symbol,
            parameters: parameters.iter().map(|parameter| parameter.0).collect(),
            result,
            qualifiers,
            body: None,
            subroutine: SubroutineRole::None,
            span: name.span,
        };
        function.subroutine = self.subroutine_role(&function, &written)?;
        let id = self.declare_function(function, syntax)?;
        let Some(statements) = &syntax.body else {
            return Ok(());
        };
        self.body = Some(Body::new(id));
        let mut body = Vec::with_capacity(statements.len());
        self.scoped(|checker| {
            for &(id, name) in &parameters {
                let unnamed =
                    || checker.error(checker.unit[id].span, "this parameter needs a name");
                checker.declare(name.ok_or_else(unnamed)?, Meaning::Variable(id))?;
            }
            checker.statements(statements, &mut body)
        })?;
        self.unit[id].body = Some(body);
        let has_returned = self.body.take().is_some_and(|body| body.has_returned);
        self.ensure(
            has_returned || result == Type::Void,
            name.span,
            "this function has no `return`",
        )
    }

    fn result_type(&mut self, syntax: &ast::TypeSpecifier) -> Result<Type> {
        let (ty, span) = (self.signature_type(syntax)?, syntax.span);
        if ty.is_array() || self.dialect.es && self.types.contains(ty, Contents::ARRAY) {
            self.require(features::GLSL_120, "returning an array", span)?;
        }
        self.ensure(
            !self.types.contains(ty, Contents::OPEN_ARRAY),
            span,
            "a returned array needs a size",
        )?;
        self.ensure(
            !self.types.contains(ty, Contents::OPAQUE),
            span,
            "a function cannot return an opaque type",
        )?;
        Ok(ty)
    }

    fn signature_type(&mut self, syntax: &ast::TypeSpecifier) -> Result<Type> {
        let is_forbidden = matches!(syntax.base, BaseType::Struct(..)) && self.dialect.es;
        self.ensure(
            !is_forbidden,
            syntax.span,
            "a function's signature cannot define a struct",
        )?;
        self.type_specifier(syntax)
    }

    fn parameters(&mut self, function: &ast::Function) -> Result<Vec<(VariableId, Option<Name>)>> {
        if let [only] = function.parameters.as_slice()
            && matches!(only.ty.base, BaseType::Builtin(Type::Void))
            && only.qualifiers.is_empty()
            && only.ty.dimensions.is_empty()
            && only.declarators.is_empty()
        {
            return Ok(Vec::new());
        }
        function
            .parameters
            .iter()
            .map(|parameter| self.parameter(parameter))
            .collect()
    }

    fn parameter(&mut self, syntax: &ast::Variables) -> Result<(VariableId, Option<Name>)> {
        let written = self.written(&syntax.qualifiers)?;
        self.allow_only(&written, "a parameter", |key| {
            use Word::*;
            key.is_memory()
                || matches!(
                    key,
                    Key::Word(Const | In | Out | InOut | Precision(_) | Precise | Nonuniform)
                )
        })?;
        let mut ty = self.signature_type(&syntax.ty)?;
        let declarator = syntax.declarators.first();
        if let Some(declarator) = declarator {
            ty = self.with_dimensions(ty, &declarator.dimensions)?;
        }
        let name = declarator.map(|declarator| declarator.name);
        let span = name.map_or(syntax.ty.span, |name| name.span);
        self.ensure(ty != Type::Void, span, "a parameter cannot be `void`")?;
        self.require_arithmetic(ty, "a parameter", span)?;
        self.ensure(
            !self.types.contains(ty, Contents::OPEN_ARRAY),
            span,
            "an array parameter needs a size",
        )?;
        let direction = match written.storage_word() {
            Some(Word::Out) => Direction::Out,
            Some(Word::InOut) => Direction::InOut,
            _ => Direction::In,
        };
        let mut qualifiers = written.qualifiers(Storage::Parameter(direction));
        if direction != Direction::In {
            self.ensure(
                !qualifiers.constant,
                span,
                "an output parameter cannot be `const`",
            )?;
            self.ensure(
                !self.types.contains(ty, Contents::OPAQUE),
                span,
                "an output parameter cannot be opaque",
            )?;
            if ty.is_array() {
                self.require_unless_lenient(
                    features::ARRAY_OUTPUTS,
                    "an array as an output parameter",
                    span,
                )?;
            }
        }
        self.check_image_qualifiers(&written, ty)?;
        qualifiers.precision = self.precision(&written, ty, span)?;
        let symbol = name.map_or_else(|| self.names.intern(""), |name| name.symbol);
        Ok((
            self.add_variable(Name { symbol, span }, ty, qualifiers),
            name,
        ))
    }

    fn types_of(&self, function: &Function) -> impl Iterator<Item = Type> {
        function
            .parameters
            .iter()
            .map(|&parameter| self.unit[parameter].ty)
    }

    /// What differs between two declarations whose parameters have the same types.
    fn mismatch(&self, a: &Function, b: &Function) -> Option<&'static str> {
        let precision = |q: &Qualifiers| q.precision.filter(|_| self.dialect.es);
        let key = |&parameter: &VariableId| {
            let q = &self.unit[parameter].qualifiers;
            (q.storage, q.constant, q.memory, precision(q))
        };
        if a.result != b.result || precision(&a.qualifiers) != precision(&b.qualifiers) {
            return Some("return type");
        }
        let agree = a
            .parameters
            .iter()
            .map(key)
            .eq(b.parameters.iter().map(key));
        (!agree).then_some("parameter qualifiers")
    }

    /// Enters a new signature, or finds an earlier declaration of the same one.
    fn declare_function(
        &mut self,
        function: Function,
        syntax: &ast::Function,
    ) -> Result<FunctionId> {
        let (name, new_id) = (syntax.name, FunctionId(self.unit.functions.len() as u32));
        if function.subroutine == SubroutineRole::Type {
            self.ensure(
                syntax.body.is_none(),
                name.span,
                "a subroutine type cannot have a body",
            )?;
            self.declare(name, Meaning::Type(Type::Subroutine(name.symbol)))?;
        } else {
            let is_complete = function.subroutine == SubroutineRole::None || syntax.body.is_some();
            self.ensure(
                is_complete,
                name.span,
                "a subroutine cannot have a prototype",
            )?;
            self.check_function_name(&function)?;
            self.declare(name, Meaning::Function)?;
        }
        let overloads = self
            .overloads
            .get(&name.symbol)
            .map_or(&[][..], Vec::as_slice);
        self.unit
            .source_map
            .within(limits::OVERLOADS, overloads.len() + 1, name.span)?;
        let same = |id: &&FunctionId| self.types_of(&self.unit[**id]).eq(self.types_of(&function));
        let Some(&id) = overloads.iter().find(same) else {
            self.overloads.entry(name.symbol).or_default().push(new_id);
            self.unit.functions.push(function);
            return Ok(new_id);
        };
        let (earlier, text) = (&self.unit[id], &self.names[name.symbol]);
        let problem = match (
            self.mismatch(earlier, &function),
            &earlier.body,
            &syntax.body,
        ) {
            (Some(what), ..) => {
                format!("`{text}` differs from an earlier declaration in its {what}")
            }
            (_, Some(_), Some(_)) => format!("`{text}` is already defined"),
            (_, None, None) if self.dialect.version == 100 => {
                format!("`{text}` already has a prototype")
            }
            (_, _, None) => return Ok(id),
            (_, None, Some(_)) => {
                self.unit[id] = function;
                return Ok(id);
            }
        };
        Err(self.conflict(name.span, problem, earlier.span))
    }

    fn check_function_name(&self, function: &Function) -> Result<()> {
        let text = &self.names[function.name];
        let is_plain = function.result == Type::Void && function.parameters.is_empty();
        self.ensure(
            text != "main" || is_plain,
            function.span,
            "`main` must be `void main()`",
        )?;
        if !self.dialect.es {
            return Ok(());
        }
        let clashes = |overload: &builtins::Overload| {
            let is_same = || {
                overload
                    .params
                    .iter()
                    .map(|p| p.ty)
                    .eq(self.types_of(function))
            };
            overload.is_available(&self.dialect) && (self.dialect.version >= 300 || is_same())
        };
        if builtins::overloads(text, &self.dialect).iter().any(clashes) {
            let message = format!(
                "{} does not allow redeclaring the built-in `{text}`",
                self.dialect
            );
            return Err(self.error(function.span, message));
        }
        Ok(())
    }

    pub(super) fn subroutine_signature(&self, ty: Type) -> Option<FunctionId> {
        match ty {
            Type::Subroutine(name) => self.overloads.get(&name)?.first().copied(),
            _ => None,
        }
    }

    fn subroutine_role(
        &self,
        function: &Function,
        written: &Written<'_>,
    ) -> Result<SubroutineRole> {
        let types = match written.subroutine {
            None => return Ok(SubroutineRole::None),
            Some([]) => return Ok(SubroutineRole::Type),
            Some(types) => types,
        };
        if let Some(index) = written.get(Key::Index) {
            self.require(
                features::UNIFORM_LOCATIONS,
                "a subroutine's `index`",
                index.span,
            )?;
            self.at_most(index, MAX_SUBROUTINES - 1)?;
        }
        for name in types {
            let signature = match self.scopes.get(name.symbol) {
                Some(Meaning::Type(ty)) => self.subroutine_signature(ty),
                _ => None,
            };
            let signature =
                signature.ok_or_else(|| self.error(name.span, "expected a subroutine type"))?;
            let signature = &self.unit[signature];
            if !self.types_of(signature).eq(self.types_of(function))
                || self.mismatch(signature, function).is_some()
            {
                return Err(self.conflict(
                    function.span,
                    "this function does not fit its subroutine type",
                    signature.span,
                ));
            }
        }
        Ok(SubroutineRole::Implements(
            types.iter().map(|name| name.symbol).collect(),
        ))
    }
}
