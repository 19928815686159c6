//! The call graph of a stage: which body each call reaches, and what `main` can reach.

use rustc_hash::FxHashMap;

use super::stage::LinkedStage;
use super::usage::{Contents, Scan};
use super::{Link, Linker, failure};
use crate::front::glsl::check::plain_conversion;
use crate::front::glsl::hir::{ExprId, Function, FunctionId, Unit, Variable};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::{Direction, Storage};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::ir::SourceLoop;
use crate::{CompileError, Diagnostic};

/// A function that has a body.
pub(crate) struct Routine {
    pub(crate) unit: usize,
    pub(crate) function: FunctionId,
    /// The index of its first loop among the stage's. The others follow in source order.
    pub(crate) first_loop: usize,
    contents: Contents,
}

impl Routine {
    pub(crate) fn has_return_statement(&self) -> bool {
        self.contents.returns
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = ExprId> {
        self.contents.calls.iter().map(|&(_, call)| call)
    }
}

type Signature = (Symbol, Vec<Type>);

fn signature(unit: &Unit, function: &Function) -> Signature {
    let types = function
        .parameters
        .iter()
        .map(|&parameter| unit[parameter].ty);
    (function.name, types.collect())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    New,
    Open,
    Done,
}

impl Linker<'_> {
    /// Resolves the stage's calls, lists its loops, and finds how its globals are used.
    pub(super) fn link_calls(&mut self, stage: &mut LinkedStage) -> Link {
        let defined = self.collect_routines(stage)?;
        self.resolve_prototypes(stage, &defined)?;
        stage.subroutines = self.number_subroutines(stage)?;
        let main = self
            .names
            .get("main")
            .and_then(|main| defined.get(&(main, Vec::new())));
        let Some(&main) = main else {
            return Err(failure(format!("the {} shader has no `main`", stage.stage)));
        };
        self.list_loops(stage);

        // The initialisers of globals run before `main`, as if they were called from it.
        let mut visits = vec![Visit::New; stage.routines.len()];
        let mut order = Vec::new();
        for unit in stage.unit_indices() {
            let initializers = self.scan_initializers(stage, unit);
            for (callee, ..) in self.callees(stage, unit, &initializers) {
                self.visit(stage, callee, &mut visits, &mut order)?;
            }
            self.record_usage(stage, unit, &initializers);
            let calls = initializers.calls.iter().map(|&(_, call)| (unit, call));
            stage.initial_calls.extend(calls);
        }
        if visits[main] != Visit::New {
            return Err(failure("an initialiser calls `main`"));
        }
        self.visit(stage, main, &mut visits, &mut order)?;
        for &index in &order {
            let routine = &mut stage.routines[index];
            let (unit, contents) = (routine.unit, std::mem::take(&mut routine.contents));
            self.record_usage(stage, unit, &contents);
            stage.routines[index].contents = contents;
        }
        stage.order = order;

        // Recursion is an error even where nothing reaches it.
        for routine in 0..stage.routines.len() {
            self.visit(stage, routine, &mut visits, &mut Vec::new())?;
        }
        Ok(())
    }

    fn collect_routines(&self, stage: &mut LinkedStage) -> Link<FxHashMap<Signature, usize>> {
        let mut defined = FxHashMap::default();
        for index in stage.unit_indices() {
            let unit = &self.units[index];
            for (id, function) in (0..).map(FunctionId).zip(&unit.functions) {
                let Some(body) = &function.body else { continue };
                if defined
                    .insert(signature(unit, function), stage.routines.len())
                    .is_some()
                {
                    return Err(self.function_error(index, id, function.span, "is defined twice"));
                }
                let written = &mut stage.unit_mut(index).written;
                let mut scan = Scan {
                    unit,
                    written,
                    found: Contents::default(),
                };
                scan.statements(body);
                let contents = scan.found;
                stage.routines.push(Routine {
                    unit: index,
                    function: id,
                    first_loop: 0,
                    contents,
                });
            }
        }
        Ok(defined)
    }

    fn resolve_prototypes(
        &self,
        stage: &mut LinkedStage,
        defined: &FxHashMap<Signature, usize>,
    ) -> Link {
        let directions = |unit: &Unit, function: &Function| -> Vec<_> {
            let parameters = function.parameters.iter();
            parameters
                .map(|&parameter| unit[parameter].qualifiers.storage)
                .collect()
        };
        let mut by_name: FxHashMap<Symbol, Vec<usize>> = FxHashMap::default();
        if stage.units.len() > 1 {
            for (&(name, _), &routine) in defined {
                by_name.entry(name).or_default().push(routine);
            }
        }
        for index in stage.unit_indices() {
            let unit = &self.units[index];
            for (id, function) in (0..).map(FunctionId).zip(&unit.functions) {
                let found = defined.get(&signature(unit, function)).copied();
                let found = found.or_else(|| {
                    let overloads = by_name.get(&function.name)?;
                    self.converting_definition(stage, index, function, overloads)
                });
                if let Some(routine) = found.map(|found| &stage.routines[found])
                    && routine.unit != index
                {
                    let home = &self.units[routine.unit];
                    let definition = &home[routine.function];
                    if definition.result != function.result
                        || directions(home, definition) != directions(unit, function)
                    {
                        let message = "is declared differently from its definition";
                        return Err(self.function_error(index, id, function.span, message));
                    }
                }
                stage.unit_mut(index).routines.push(found);
            }
        }
        Ok(())
    }

    /// For a prototype without a body: the one of `overloads` in another unit that takes its
    /// arguments, once those that go in are converted.
    fn converting_definition(
        &self,
        stage: &LinkedStage,
        index: usize,
        prototype: &Function,
        overloads: &[usize],
    ) -> Option<usize> {
        let unit = &self.units[index];
        let converts = |given: &Variable, wanted: &Variable| {
            let numbers = given.ty.numeric().zip(wanted.ty.numeric());
            given.ty == wanted.ty
                || given.qualifiers.storage == Storage::Parameter(Direction::In)
                    && numbers.is_some_and(|(from, to)| {
                        from.with_scalar(to.scalar) == wanted.ty
                            && plain_conversion(&unit.dialect, from.scalar, to.scalar).is_some()
                    })
        };
        let fits = |routine: &Routine| {
            let home = &self.units[routine.unit];
            let definition = &home[routine.function];
            let mut pairs = prototype.parameters.iter().zip(&definition.parameters);
            routine.unit != index
                && definition.result == prototype.result
                && definition.parameters.len() == prototype.parameters.len()
                && pairs.all(|(&given, &wanted)| {
                    unit[given].qualifiers.storage == home[wanted].qualifiers.storage
                        && converts(&unit[given], &home[wanted])
                })
        };
        let overloads = overloads.iter().copied();
        let mut fitting = overloads.filter(|&it| fits(&stage.routines[it]));
        fitting.next().filter(|_| fitting.next().is_none())
    }

    fn list_loops(&self, stage: &mut LinkedStage) {
        let mut routines: Vec<&mut Routine> = stage.routines.iter_mut().collect();
        routines.sort_by_key(|routine| {
            let first = routine.contents.loops.first();
            (routine.unit, first.map(|span| span.start))
        });
        for routine in routines {
            routine.first_loop = stage.loops.len();
            let name = &self.names[self.units[routine.unit][routine.function].name];
            let map = &self.units[routine.unit].source_map;
            let entry = |&span| SourceLoop {
                file: map.path(span).map(str::to_owned),
                ..SourceLoop::new(name.to_owned(), map.line(span))
            };
            stage.loops.extend(routine.contents.loops.iter().map(entry));
        }
    }

    fn scan_initializers(&self, stage: &mut LinkedStage, index: usize) -> Contents {
        let unit = &self.units[index];
        let written = &mut stage.unit_mut(index).written;
        let mut scan = Scan {
            unit,
            written,
            found: Contents::default(),
        };
        let initializers = unit
            .globals
            .iter()
            .filter_map(|&global| unit[global].initializer);
        initializers.for_each(|initializer| scan.read(initializer));
        scan.found
    }

    fn record_usage(&mut self, stage: &mut LinkedStage, unit: usize, contents: &Contents) {
        for &(variable, usage) in &contents.globals {
            if let Some(global) = stage.unit(unit).globals[variable.index()] {
                stage.globals[global].usage.add(usage);
            }
        }
        stage.last_stream = stage.last_stream.max(contents.last_stream);
        if contents.transforms {
            self.require_builtin(stage, "gl_Vertex");
            self.require_builtin(stage, "gl_ModelViewProjectionMatrix");
        }
    }

    /// Each routine that code of a unit may call, with the function that the call names.
    fn callees(
        &self,
        stage: &LinkedStage,
        unit: usize,
        contents: &Contents,
    ) -> Vec<(usize, FunctionId, Span)> {
        // A missing body is an error only if code is generated for the call.
        let routines = &stage.unit(unit).routines;
        let direct = contents.calls.iter().filter_map(|&(function, call)| {
            Some((
                routines[function.index()]?,
                function,
                self.units[unit][call].span,
            ))
        });
        let chosen = contents.subroutine_calls.iter().flat_map(|&(ty, span)| {
            let choices = stage.subroutines_of(self.units[unit][ty].name);
            choices.map(move |subroutine| (subroutine.routine, ty, span))
        });
        direct.chain(chosen).collect()
    }

    /// Appends to `order` all that `root` reaches, callees first. A chain of calls can be as long
    /// as the source, so the walk keeps its own stack.
    fn visit(
        &self,
        stage: &LinkedStage,
        root: usize,
        visits: &mut [Visit],
        order: &mut Vec<usize>,
    ) -> Link {
        if visits[root] != Visit::New {
            return Ok(());
        }
        visits[root] = Visit::Open;
        let open = |index: usize| {
            let Routine { unit, contents, .. } = &stage.routines[index];
            (index, self.callees(stage, *unit, contents).into_iter())
        };
        let mut stack = vec![open(root)];
        while let Some((caller, calls)) = stack.last_mut() {
            let Some((callee, function, span)) = calls.next() else {
                visits[*caller] = Visit::Done;
                order.push(*caller);
                stack.pop();
                continue;
            };
            let unit = stage.routines[*caller].unit;
            match visits[callee] {
                Visit::Done => {}
                Visit::Open => {
                    return Err(self.function_error(unit, function, span, "is recursive"));
                }
                Visit::New => {
                    visits[callee] = Visit::Open;
                    stack.push(open(callee));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn function_error(
        &self,
        unit: usize,
        function: FunctionId,
        span: Span,
        message: &str,
    ) -> CompileError {
        let unit = &self.units[unit];
        let name = &self.names[unit[function].name];
        let diagnostic = Diagnostic::error(format!("the function `{name}` {message}"));
        CompileError::Link(vec![diagnostic.at(unit.source_map.locate(span))])
    }
}
