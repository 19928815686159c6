//! Functions, calls, and the entry point.

use std::mem;

use cranelift_entity::EntityRef;

use super::reference::{Reference, Root, ir_types};
use super::statement::Enclosing;
use super::{Emit, Emitter, Scalars, folding_builder, internal};
use crate::Stage;
use crate::front::glsl::hir::{self, ExprId, ExprKind};
use crate::front::glsl::link::Routine;
use crate::front::glsl::qualifiers::{Direction, Storage};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::ir::{self, Jump, LoopId, Value};

/// Most functions have fewer instructions, and most entry points fewer than twice as many.
const USUAL_SIZE: usize = 128;

/// What is known of the function that is being generated.
#[derive(Default)]
pub(super) struct Frame<'a> {
    function: Option<&'a hir::Function>,
    /// The loops and switches around the code at hand, the innermost last.
    pub(super) enclosing: Vec<Enclosing>,
    /// Whether the code at hand is in an arm that a constant condition never takes.
    pub(super) is_ruled_out: bool,
    next_loop: usize,
}

impl Frame<'_> {
    /// The id of the next loop in source order.
    pub(super) fn take_loop(&mut self) -> LoopId {
        self.next_loop += 1;
        LoopId::new(self.next_loop - 1)
    }
}

/// An `out` argument that waits for its value, and the type of its parameter.
pub(super) struct Output {
    pub(super) reference: Reference,
    pub(super) argument: ExprId,
    pub(super) parameter: Type,
}

fn direction(parameter: &hir::Variable) -> Direction {
    match parameter.qualifiers.storage {
        Storage::Parameter(direction) => direction,
        _ => Direction::In,
    }
}

impl<'a> Emitter<'a> {
    pub(super) fn functions(&mut self) -> Emit {
        let stage = self.linked()?.stage;
        let (&main, others) = stage
            .order
            .split_last()
            .ok_or_else(|| internal("there is no `main`"))?;
        let mut instances = self.plan_instances()?;
        for &routine in others {
            let Some(instances) = instances.remove(&routine) else {
                self.functions[routine] = Some(self.function(routine)?);
                continue;
            };
            for aliases in instances {
                self.aliases = aliases;
                let function = self.function(routine)?;
                self.instances
                    .insert((routine, mem::take(&mut self.aliases)), function);
            }
        }
        // The outputs are written after `main`, so a `return` must not skip that.
        let is_called = stage.routines[main].has_return_statement();
        let callee = is_called.then(|| self.function(main)).transpose()?;

        self.frame = Frame::default();
        self.b.reserve(2 * USUAL_SIZE);
        self.enter_routine(&stage.routines[main])?;
        self.mark();
        self.copy_shadows(Storage::In)?;
        self.fetch_attachments()?;
        self.initialize_globals()?;
        self.enter_routine(&stage.routines[main])?;
        match callee {
            Some(callee) => _ = self.b.call(callee, Vec::new(), &[]),
            None => self.body(&stage.routines[main])?,
        }
        if stage.stage != Stage::Geometry {
            self.copy_shadows(Storage::Out)?;
        }
        self.finish("main", Vec::new());
        Ok(())
    }

    fn function(&mut self, index: usize) -> Emit<ir::FunctionId> {
        let linked = self.linked()?;
        let routine = &linked.stage.routines[index];
        self.b.reserve(USUAL_SIZE);
        self.body(routine)?;
        let function = &self.unit[routine.function];
        // Falling off the end of a function gives zeros.
        let zeros = self.zeros(function.result)?;
        let returned = self.returned(zeros)?;
        let id = self.finish(&linked.program.names[function.name], returned);
        // A shader may have thousands of tiny functions.
        let made = &mut self.module.functions[id];
        made.values.shrink_to_fit();
        made.body.insts.shrink_to_fit();
        Ok(id)
    }

    /// The function that a call of a routine reaches, if there is one.
    fn callee(&self, routine: usize, arguments: &[ExprId]) -> Emit<Option<ir::FunctionId>> {
        if let Some(function) = self.functions[routine] {
            return Ok(Some(function));
        }
        let aliases = self.aliases_of_call(routine, arguments)?;
        Ok(self.instances.get(&(routine, aliases)).copied())
    }

    fn finish(&mut self, name: &str, returned: Vec<Value>) -> ir::FunctionId {
        self.spent += self.b.values.len();
        self.small_indices.fill(None);
        let builder = mem::replace(&mut self.b, folding_builder());
        self.module
            .functions
            .push(builder.finish(name.to_owned(), returned))
    }

    /// Code that belongs to no statement, such as the copying of outputs, is at the function's name.
    fn enter_routine(&mut self, routine: &Routine) -> Emit {
        self.enter_unit(routine.unit)?;
        self.locate(self.unit[routine.function].span);
        Ok(())
    }

    fn body(&mut self, routine: &Routine) -> Emit {
        self.enter_routine(routine)?;
        self.mark();
        let unit = self.unit;
        let function = &unit[routine.function];
        self.frame = Frame {
            function: Some(function),
            next_loop: routine.first_loop,
            ..Frame::default()
        };
        for &id in &function.parameters {
            let parameter = &unit[id];
            self.spend(self.types.components(parameter.ty))?;
            let value = (direction(parameter) != Direction::Out).then(|| {
                ir_types(self.types, parameter.ty)
                    .into_iter()
                    .map(|ty| self.b.param(ty))
                    .collect()
            });
            self.declare(id, value, true)?;
        }
        self.statements(function.body.as_deref().unwrap_or_default())
    }

    /// Brings a local into being. One that keeps its first value needs no variable, if all its
    /// uses can see that value.
    pub(super) fn declare(
        &mut self,
        id: hir::VariableId,
        value: Option<Scalars>,
        value_is_visible: bool,
    ) -> Emit {
        let linked = self.linked()?;
        let local = &self.unit[id];
        let must_stay = self.is_literal() && local.ty.numeric().is_some();
        let is_fixed = value_is_visible
            && !self.links()?.written[id.index()]
            && !local.qualifiers.precise
            && !must_stay
            && !matches!(local.ty, Type::Array(_) | Type::Struct(_));
        let root = match value {
            Some(value) if is_fixed => Root::Values(value),
            _ => {
                let variable = self.new_variable(
                    &linked.program.names[local.name],
                    local.ty,
                    ir::Storage::Local,
                )?;
                self.module.variables[variable].precise = local.qualifiers.precise;
                self.module.variables[variable].unset = value.is_none();
                match value {
                    Some(value) => self.store(
                        &Reference::whole(Root::Variable(variable), local.ty),
                        &value,
                    )?,
                    None if self.frame.enclosing.is_empty() => {}
                    None => self.b.clear(variable),
                }
                Root::Variable(variable)
            }
        };
        self.locals[id.index()] = Some(root);
        Ok(())
    }

    fn initialize_globals(&mut self) -> Emit {
        let stage = self.linked()?.stage;
        for links in &stage.units {
            self.enter_unit(links.index)?;
            let unit = self.unit;
            for &id in &unit.globals {
                let (Some(initializer), Some(index)) =
                    (unit[id].initializer, links.globals[id.index()])
                else {
                    continue;
                };
                let global = &stage.globals[index];
                match unit[initializer].kind {
                    ExprKind::Constant(_)
                        if global.storage() != Storage::Global || !global.usage.used => {}
                    ExprKind::Constant(constant) => {
                        if let Root::Variable(variable) = self.global(index)?.root {
                            self.module.variables[variable].initializer =
                                Some(unit[constant].into());
                        }
                    }
                    _ => {
                        self.locate(unit[id].span);
                        let reference = self.global(index)?;
                        let value = self.expression(initializer)?;
                        self.store(&reference, &value)?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>) -> Emit {
        let value = value.map(|value| self.expression(value)).transpose()?;
        let returned = self.returned(value.unwrap_or_default())?;
        self.b.jump(Jump::Return, returned);
        Ok(())
    }

    /// The results of the function: this return value, and the `out` parameters.
    fn returned(&mut self, mut value: Scalars) -> Emit<Vec<Value>> {
        let function = self
            .frame
            .function
            .ok_or_else(|| internal("`return` is outside a function"))?;
        if function.qualifiers.precise && function.result != Type::Void {
            let variable = self.new_variable("result", function.result, ir::Storage::Local)?;
            self.module.variables[variable].precise = true;
            let reference = Reference::whole(Root::Variable(variable), function.result);
            self.store(&reference, &value)?;
            value = self.load(&reference)?;
        }
        for &id in &function.parameters {
            if direction(&self.unit[id]) != Direction::In {
                let reference = self.variable(id)?;
                value.extend_from_slice(&self.load(&reference)?);
            }
        }
        Ok(value.into_vec())
    }

    pub(super) fn call(
        &mut self,
        id: hir::FunctionId,
        arguments: &[ExprId],
        span: Span,
    ) -> Emit<Scalars> {
        let unit = self.unit;
        let linked = self.linked()?;
        let routine = self.links()?.routines[id.index()];
        let callee = routine.map(|routine| self.callee(routine, arguments));
        let Some(callee) = callee.transpose()?.flatten() else {
            if self.frame.is_ruled_out {
                return self.zeros(unit[id].result);
            }
            let error =
                linked
                    .program
                    .function_error(self.unit_index, id, span, "is never defined");
            return Err(Box::new(error));
        };

        let (args, outputs) = self.copy_in(id, arguments, routine)?;
        let types = self.module.functions[callee].results.clone();
        self.spend(types.len() as u32)?;
        let results = self.b.call(callee, args, &types);
        self.copy_out(&results, unit[id].result, &outputs)
    }

    /// Evaluates a call's arguments: the values that go in, and the places for those that come out.
    /// The `routine` that the linker chose may have other types of parameters than the prototype.
    pub(super) fn copy_in(
        &mut self,
        id: hir::FunctionId,
        arguments: &[ExprId],
        routine: Option<usize>,
    ) -> Emit<(Vec<Value>, Vec<Output>)> {
        let unit = self.unit;
        let mut args = Vec::new();
        let mut outputs = Vec::new();
        let linked = self.linked()?;
        let (home, definition) = match routine.map(|it| &linked.stage.routines[it]) {
            Some(routine) => (&linked.program.units[routine.unit], routine.function),
            None => (unit, id),
        };
        for (&parameter, &argument) in home[definition].parameters.iter().zip(arguments) {
            let parameter = &home[parameter];
            if direction(parameter) == Direction::In {
                let value = self.expression(argument)?;
                let value = self.convert_argument(&value, unit[argument].ty, parameter.ty);
                args.extend_from_slice(&value);
                continue;
            }
            let output = self.output(argument, parameter.ty)?;
            if direction(parameter) == Direction::InOut {
                let value = self.load(&output.reference)?;
                args.extend(self.convert_argument(&value, unit[argument].ty, output.parameter));
            }
            outputs.push(output);
        }
        Ok((args, outputs))
    }

    pub(super) fn output(&mut self, argument: ExprId, parameter: Type) -> Emit<Output> {
        Ok(Output {
            reference: self.reference(argument)?,
            argument,
            parameter,
        })
    }

    /// Hands the results of a call to its `out` arguments, and returns those of its return value.
    pub(super) fn copy_out(
        &mut self,
        results: &[Value],
        result: Type,
        outputs: &[Output],
    ) -> Emit<Scalars> {
        let (returned, mut rest) = results.split_at(self.types.components(result) as usize);
        for output in outputs {
            let (value, later) = rest.split_at(self.types.components(output.parameter) as usize);
            rest = later;
            let ty = self.unit[output.argument].ty;
            let mut value = self.convert_argument(value, output.parameter, ty);
            self.round_for(output.argument, &mut value);
            self.store(&output.reference, &value)?;
        }
        Ok(Scalars::from_slice(returned))
    }

    fn convert_argument(&mut self, value: &[Value], from: Type, to: Type) -> Scalars {
        match (from, to) {
            (Type::Numeric(from), Type::Numeric(to)) if from != to => self.convert(value, from, to),
            _ => Scalars::from_slice(value),
        }
    }
}
