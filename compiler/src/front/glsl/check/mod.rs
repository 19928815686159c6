//! The type checker: from one unit's text to its typed tree, or to the reasons why it is invalid.
//!
//! It walks the syntax tree once, in order, because GLSL declares everything before its use.
//! Built-in variables enter the unit when they are first named. An error in a declaration ends the
//! check, since what follows would only repeat it; after any other statement the check goes on.
//! What depends on other units, such as missing bodies and recursion, is the linker's.

mod access;
mod attribute;
mod block;
mod builtin;
mod builtin_call;
mod call;
mod constant;
mod constructor;
mod conversion;
mod expression;
mod function;
mod interface;
mod layout;
mod operator;
mod precision;
mod qualifier;
mod recursion;
mod reference;
mod resource;
mod scope;
mod small;
mod specialization;
mod stage;
mod statement;
#[cfg(test)]
mod tests;
mod type_specifier;
mod variable;
mod vulkan;
mod workgroup;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use self::builtin::Builtins;
pub(super) use self::conversion::plain_conversion;
use self::recursion::Call;
use self::scope::Scopes;
use self::specialization::Specialization;
use self::stage::Defaults;
use self::statement::Body;
use self::workgroup::Workgroup;
use super::ast::{self, Ast};
use super::dialect::{Dialect, Feature};
use super::hir::{ExprId, FunctionId, Stmt, Unit};
use super::names::{Names, Symbol};
use super::qualifiers::StageLayout;
use super::rejection::{Rejection, Result};
use super::span::{SourceMap, Span};
use super::types::{Type, Types};
use super::{Options, features, parse, preprocess};
use crate::Stage;
use crate::error::{CompileError, Diagnostic, Unsupported};
use crate::front::check_source;
use crate::front::source::ProgramSource;
use crate::limits;

/// The most errors that one unit reports.
const MAX_ERRORS: usize = 10;
/// The most built-in variables that a unit is likely to name.
const USUAL_BUILTINS: usize = 8;

/// Checks each unit by itself, as `glCompileShader` does, and returns the warnings.
///
/// # Errors
///
/// Fails at the first unit that is invalid or past a limit. Nothing is linked.
pub fn check(program: &ProgramSource<'_>) -> std::result::Result<Vec<Diagnostic>, CompileError> {
    check_source(program)?;
    let (mut names, mut types) = (Names::default(), Types::default());
    let units = check_units(program, &mut names, &mut types, Options::default())?;
    Ok(units.into_iter().flat_map(|unit| unit.warnings).collect())
}

/// Checks all units. They share the limits on what short text can grow to.
pub(crate) fn check_units<'a>(
    program: &ProgramSource<'a>,
    names: &mut Names,
    types: &mut Types,
    options: Options,
) -> std::result::Result<Vec<Unit<'a>>, CompileError> {
    let mut units = Vec::with_capacity(program.units.len());
    let (mut tokens, mut scalars) = (0, 0);
    for index in 0..program.units.len() {
        let unit = check_unit(program, index, names, types, options)?;
        tokens += unit.tokens_made;
        scalars += unit.scalars.len();
        limits::EXPANSION.check(tokens)?;
        limits::CONSTANTS.check(scalars)?;
        units.push(unit);
    }
    Ok(units)
}

/// Preprocesses, parses and checks `program.units[index]`.
pub(crate) fn check_unit<'a>(
    program: &ProgramSource<'a>,
    index: usize,
    names: &mut Names,
    types: &mut Types,
    options: Options,
) -> std::result::Result<Unit<'a>, CompileError> {
    let mut lacking = BTreeSet::new();
    match read_unit(program, index, names, types, options, &mut lacking) {
        // With those extensions the unit might be valid, or be invalid for another reason.
        Err(CompileError::Compile(_)) if !lacking.is_empty() => {
            Err(Unsupported::Extensions(Vec::from_iter(lacking)).into())
        }
        result => result,
    }
}

fn read_unit<'a>(
    program: &ProgramSource<'a>,
    index: usize,
    names: &mut Names,
    types: &mut Types,
    options: Options,
    lacking: &mut BTreeSet<String>,
) -> std::result::Result<Unit<'a>, CompileError> {
    let source = &program.units[index];
    let source_map = SourceMap::new(index, source).with_includes(&program.includes);
    let text = preprocess::preprocess(program, source, &source_map, names, lacking)?;
    let ast = parse::parse(&text.tokens, &text.dialect, &source_map, names)?;
    let unit = Unit {
        dialect: text.dialect,
        source_map,
        tokens_made: text.tokens_made,
        layout: StageLayout {
            all_invariant: text.all_invariant,
            ..StageLayout::default()
        },
        variables: Vec::with_capacity(ast.declarators + USUAL_BUILTINS),
        globals: Vec::with_capacity(ast.declarations.len()),
        functions: Vec::new(),
        per_vertex_in: None,
        per_vertex_out: None,
        referents: FxHashMap::default(),
        field_precisions: FxHashMap::default(),
        exprs: Vec::with_capacity(ast.exprs.len()),
        operands: Vec::with_capacity(ast.lists.len()),
        scalars: Vec::with_capacity(ast.exprs.len() / 4),
        spec_constants: Vec::new(),
        warnings: text.warnings,
    };
    let checker = Checker {
        ast: &ast,
        dialect: text.dialect,
        options,
        scopes: Scopes::new(names.count(), ast.declarators),
        names,
        types,
        usage: Vec::with_capacity(unit.variables.capacity()),
        unit,
        overloads: FxHashMap::default(),
        builtins: Builtins::default(),
        defaults: Defaults::new(text.dialect.is_vulkan()),
        specialization: Specialization::new(&program.constants),
        workgroup: Workgroup::default(),
        body: None,
        calls: Vec::new(),
        constant_scalars: 0,
        has_writeonly: false,
        errors: Vec::new(),
    };
    checker.run()
}

/// What the unit has done with a variable so far.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_used: bool,
    /// The first place that assigns to it.
    written: Option<Span>,
}

struct Checker<'c, 'a> {
    ast: &'c Ast,
    dialect: Dialect,
    options: Options,
    names: &'c mut Names,
    types: &'c mut Types,
    unit: Unit<'a>,
    /// By variable.
    usage: Vec<Usage>,
    scopes: Scopes,
    /// The unit's own functions, by name.
    overloads: FxHashMap<Symbol, Vec<FunctionId>>,
    builtins: Builtins,
    defaults: Defaults,
    specialization: Specialization<'c>,
    workgroup: Workgroup,
    /// The function whose body is being checked.
    body: Option<Body>,
    /// In ES, the calls between the unit's functions.
    calls: Vec<Call>,
    /// The scalars that constant constructors and comparisons handle, which bounds folding.
    constant_scalars: usize,
    /// Whether anything is `writeonly` so far. Until then every read is allowed.
    has_writeonly: bool,
    errors: Vec<Diagnostic>,
}

impl<'a> Checker<'_, 'a> {
    fn run(mut self) -> std::result::Result<Unit<'a>, CompileError> {
        match self.translation_unit().map_err(CompileError::from) {
            Ok(()) if self.errors.is_empty() => return Ok(self.unit),
            Ok(()) => {}
            Err(CompileError::Compile(last)) => self.errors.extend(last),
            Err(other) => return Err(other),
        }
        self.errors.append(&mut self.unit.warnings);
        Err(CompileError::Compile(self.errors))
    }

    fn translation_unit(&mut self) -> Result<()> {
        let stage = self.dialect.stage;
        let feature = match stage {
            Stage::Vertex | Stage::Fragment => None,
            Stage::Compute => Some(features::COMPUTE),
            // A desktop context that has these stages compiles them at any version.
            _ if !self.dialect.es => None,
            Stage::TessControl | Stage::TessEval => Some(features::TESSELLATION),
            Stage::Geometry => Some(features::GEOMETRY),
        };
        if let Some(feature) = feature {
            self.require(feature, &format!("a {stage} shader"), Span::default())?;
        }
        for declaration in &self.ast.declarations {
            self.declaration(declaration, &mut Vec::new())?;
        }
        self.check_recursion()?;
        self.finish_workgroup()?;
        self.check_fetches()?;
        self.check_fragment_outputs()
    }

    /// Appends to `out` the statements that bring any locals into being.
    fn declaration(&mut self, declaration: &ast::Declaration, out: &mut Vec<Stmt>) -> Result<()> {
        match declaration {
            ast::Declaration::Variables(variables) => self.variables(variables, out),
            ast::Declaration::Block(block) => self.block(block),
            ast::Declaration::Function(function) => self.function(function),
            ast::Declaration::Precision(precision, ty) => self.default_precision(*precision, ty),
            ast::Declaration::Requalify(qualifiers, names) => self.requalify(qualifiers, names),
            ast::Declaration::Defaults(qualifiers) => self.default_layout(qualifiers),
        }
    }

    /// Records an error and lets the check go on, unless there have been enough.
    fn recover(&mut self, rejection: Rejection) -> Result<()> {
        match &*rejection.0 {
            CompileError::Compile(errors) if self.errors.len() + 1 < MAX_ERRORS => {
                self.errors.extend_from_slice(errors);
                Ok(())
            }
            _ => Err(rejection),
        }
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Rejection {
        self.unit.source_map.error(span, message)
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        let place = self.unit.source_map.locate(span);
        self.unit
            .warnings
            .push(Diagnostic::warning(message).at(place));
    }

    /// An error that also points at the declaration that it conflicts with.
    fn conflict(&self, span: Span, message: impl Into<String>, earlier: Span) -> Rejection {
        let earlier = self.unit.source_map.locate(earlier);
        self.error(span, message).label(earlier, "declared here")
    }

    #[inline]
    fn ensure(&self, condition: bool, span: Span, message: &str) -> Result<()> {
        match condition {
            true => Ok(()),
            false => Err(self.error(span, message)),
        }
    }

    /// Fails unless the dialect has `feature`, which `what` uses.
    #[inline]
    fn require(&self, feature: Feature, what: &str, span: Span) -> Result<()> {
        match self.dialect.supports(feature) {
            true => Ok(()),
            false => Err(self.lacks(feature, what, span)),
        }
    }

    #[cold]
    fn lacks(&self, feature: Feature, what: &str, span: Span) -> Rejection {
        let error = self.error(span, format!("{what} is not allowed in {}", self.dialect));
        match feature.requirements(&self.dialect) {
            needs if needs.is_empty() => error,
            needs => error.note(format!("it needs {needs}")),
        }
    }

    /// Like [`require`](Self::require), for what lenient drivers let desktop shaders do anyway.
    fn require_unless_lenient(&self, feature: Feature, what: &str, span: Span) -> Result<()> {
        match self.dialect.lenient && !self.dialect.es {
            true => Ok(()),
            false => self.require(feature, what, span),
        }
    }

    fn is_global(&self) -> bool {
        self.body.is_none()
    }

    fn type_of(&self, expr: ExprId) -> Type {
        self.unit[expr].ty
    }

    fn span_of(&self, expr: ExprId) -> Span {
        self.unit[expr].span
    }

    /// A type with its article.
    fn one(&self, ty: Type) -> String {
        let name = self.types.name(ty, self.names);
        let is_vowel = name.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
        format!("{} `{name}`", if is_vowel { "an" } else { "a" })
    }

    /// A type as a message names it.
    fn quote(&self, ty: Type) -> String {
        format!("`{}`", self.types.name(ty, self.names))
    }
}
