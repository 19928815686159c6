//! Has naga parse and validate a whole module, and takes one entry point out of it.

use std::rc::Rc;

use naga::back::spv::supported_capabilities;
use naga::compact::{KeepUnused, compact};
use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{Capabilities, ValidationError, ValidationFlags, Validator};
use naga::{Arena, Block, EntryPoint, Function, Handle, Module, Statement, WithSpan};

use super::diagnostics::{File, unsupported};
use super::recent::Recent;
use super::{Result, size};
use crate::CompileError;

/// Why a module is not taken. naga's errors get their places later, from the unit at hand.
enum Refusal {
    Syntax(ParseError),
    Invalid(Box<WithSpan<ValidationError>>),
    Other(CompileError),
}

type Reading = std::result::Result<Rc<Module>, Refusal>;

/// The module of a file, if it is valid.
pub(super) fn module(file: &File<'_>) -> Result<Rc<Module>> {
    thread_local!(static LAST: Recent<Reading> = const { Recent::new() });
    match &*LAST.with(|last| last.get_or_make(&file.unit, || read(file))) {
        Ok(module) => Ok(Rc::clone(module)),
        Err(Refusal::Syntax(error)) => Err(file.parse_error(error)),
        Err(Refusal::Invalid(error)) => Err(file.validation_error(error)),
        Err(Refusal::Other(error)) => Err(error.clone()),
    }
}

fn read(file: &File<'_>) -> Reading {
    size::check(file).map_err(Refusal::Other)?;
    let module = parse_str(file.unit.text).map_err(Refusal::Syntax)?;
    let validate = |with| Validator::new(ValidationFlags::all(), with).validate(&module);
    if let Err(lack) = validate(supported_capabilities()) {
        return Err(match validate(Capabilities::all()) {
            Ok(_) => Refusal::Other(unsupported(lack.as_inner())),
            Err(error) => Refusal::Invalid(error),
        });
    }
    Ok(Rc::new(module))
}

/// A copy of a module with this entry point alone. All its overrides are still declared.
pub(super) fn with_only(whole: &Module, entry_point: &EntryPoint) -> Module {
    if whole.entry_points.len() == 1 {
        return whole.clone();
    }
    // The functions that it never calls are left empty, so that the others keep their handles.
    let is_called = called_by(&entry_point.function, &whole.functions);
    let mut functions = Arena::new();
    for (handle, function) in whole.functions.iter() {
        let copy = is_called[handle.index()].then(|| function.clone());
        functions.append(copy.unwrap_or_default(), whole.functions.get_span(handle));
    }
    let mut module = Module {
        types: whole.types.clone(),
        special_types: whole.special_types.clone(),
        constants: whole.constants.clone(),
        overrides: whole.overrides.clone(),
        global_variables: whole.global_variables.clone(),
        global_expressions: whole.global_expressions.clone(),
        functions,
        entry_points: vec![entry_point.clone()],
        diagnostic_filters: whole.diagnostic_filters.clone(),
        diagnostic_filter_leaf: whole.diagnostic_filter_leaf,
        doc_comments: None,
    };
    // Otherwise naga does this, once it has matched the overrides with their values.
    if module.overrides.is_empty() {
        compact(&mut module, KeepUnused::No);
    }
    module
}

/// For each function, whether a chain of calls leads to it from `caller`.
fn called_by(caller: &Function, functions: &Arena<Function>) -> Vec<bool> {
    let mut is_called = vec![false; functions.len()];
    let mut is_new = |it: Handle<Function>| !std::mem::replace(&mut is_called[it.index()], true);
    let mut pending: Vec<&Block> = vec![&caller.body];
    while let Some(block) = pending.pop() {
        for statement in block {
            match statement {
                &Statement::Call { function, .. } if is_new(function) => {
                    pending.push(&functions[function].body);
                }
                Statement::Block(inner) => pending.push(inner),
                Statement::If { accept, reject, .. } => pending.extend([accept, reject]),
                Statement::Switch { cases, .. } => pending.extend(cases.iter().map(|it| &it.body)),
                Statement::Loop {
                    body, continuing, ..
                } => pending.extend([body, continuing]),
                _ => {}
            }
        }
    }
    is_called
}
