//! Gives `override` declarations the values of the program's constants, by `@id` or by name.

use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{
    EntryPoint, Expression, Literal, Module, Override, Scalar, ScalarKind, Span, TypeInner,
};

use super::{Parsed, Result, read};
use crate::front::vulkan::constant_bits;
use crate::interface::reflection::ScalarType;
use crate::ir::{SpecConstant, Type};
use crate::{CompileError, Diagnostic, ProgramSource};

/// Fails for a name that no unit has, which is more likely a slip than an id that none has.
pub(super) fn check_names(source: &ProgramSource<'_>, units: &[Parsed<'_>]) -> Result<()> {
    for &(name, _) in &source.named_constants {
        let mut all = units.iter().flat_map(|it| it.module.overrides.iter());
        if !all.any(|(_, it)| it.name.as_deref() == Some(name)) {
            let error = Diagnostic::error(format!("no stage has an `override` called `{name}`"));
            return Err(CompileError::Link(vec![error]));
        }
    }
    Ok(())
}

/// The module with one entry point, and with constants for its overrides.
pub(super) fn apply(
    parsed: &Parsed<'_>,
    entry_point: &EntryPoint,
    source: &ProgramSource<'_>,
) -> Result<(Module, ModuleInfo)> {
    let Parsed { file, module } = parsed;
    let fail = |span, message| CompileError::Link(vec![file.error_at(span, message)]);
    let mut values = PipelineConstants::default();
    for (handle, declaration) in module.overrides.iter() {
        let name = declaration.name.as_deref().unwrap_or_default();
        let span = module.overrides.get_span(handle);
        let id = declaration.id.map(u32::from);
        let by_id = source.constants.iter().rfind(|it| Some(it.0) == id);
        let by_name = source.named_constants.iter().rfind(|it| it.0 == name);
        let value = match (by_id, by_name) {
            (None, None) => continue,
            (Some(&(_, value)), None) | (None, Some(&(_, value))) => value,
            (Some(_), Some(_)) => {
                let message = format!("the override `{name}` is set both by its id and by name");
                return Err(fail(span, message));
            }
        };
        if !can_hold(&module.types[declaration.ty].inner, value) {
            let message = format!("the override `{name}` cannot be {value}");
            return Err(fail(span, message));
        }
        values.insert(key(declaration), value);
    }

    let alone = read::with_only(module, entry_point);
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&alone);
    let info = info.map_err(|error| file.validation_error(&error))?;
    if alone.overrides.is_empty() {
        return Ok((alone, info));
    }
    match process_overrides(&alone, &info, None, &values) {
        Ok((module, info)) => Ok((module.into_owned(), info.into_owned())),
        Err(PipelineConstantError::ValidationError(error)) => Err(file.validation_error(&error)),
        Err(PipelineConstantError::MissingValue(missing)) => {
            let found = module.overrides.iter().find(|(_, it)| key(it) == missing);
            let span = found.map_or(Span::UNDEFINED, |it| module.overrides.get_span(it.0));
            let name = found.and_then(|(_, it)| it.name.as_ref());
            let name = name.unwrap_or(&missing);
            let message = format!("the override `{name}` has no default, and is given no value");
            Err(fail(span, message))
        }
        Err(error) => {
            let message = format!("with these values of the overrides: {error}");
            Err(fail(Span::UNDEFINED, message))
        }
    }
}

/// The overrides that are integers or booleans, each with its default if that is a literal.
pub(super) fn list(module: &Module) -> Vec<SpecConstant> {
    let listed = module.overrides.iter().filter_map(|(_, declaration)| {
        let (ty, bits) = match module.global_expressions[declaration.init?] {
            Expression::Literal(Literal::Bool(value)) => (Type::Bool, value.into()),
            Expression::Literal(Literal::U32(value)) => (Type::I32, value.into()),
            Expression::Literal(Literal::I32(value)) => (Type::I32, value.cast_unsigned().into()),
            _ => return None,
        };
        SpecConstant::new(key(declaration), ty, bits)
    });
    listed.collect()
}

/// What naga knows an override by.
fn key(declaration: &Override) -> String {
    match declaration.id {
        Some(id) => id.to_string(),
        None => declaration.name.clone().unwrap_or_default(),
    }
}

/// naga would cut a fraction off, where a specialisation constant refuses it.
fn can_hold(ty: &TypeInner, value: f64) -> bool {
    let scalar = match ty.scalar() {
        Some(Scalar::BOOL) => ScalarType::Bool,
        Some(Scalar::I32) => ScalarType::Int,
        Some(Scalar::U32) => ScalarType::Uint,
        Some(scalar) if scalar.kind == ScalarKind::Float => ScalarType::Double,
        _ => ScalarType::Int64,
    };
    constant_bits(scalar, value).is_some()
}
