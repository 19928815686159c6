//! What a stage needs only to be watched: prints, and the outline and declarations of its source.

use snout_spirv::Note;

use super::expression::numeric;
use super::statement::runs_of;
use super::{Emit, Emitter, Scalars, internal};
use crate::front::glsl::hir::{ExprId, Stmt};
use crate::front::glsl::link::{Global, Home, LinkedStage, Linker};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::types::Type;
use crate::interface::watch::Watch;
use crate::ir::{Outline, PortScalar, Print, SourceLoc, Storage, VariableId};

impl Emitter<'_> {
    /// Whether each variable, index and operand must stay as it is written. Otherwise a hazard could
    /// be folded away, or made by computing an operand that the source passes over.
    pub(super) fn is_literal(&self) -> bool {
        matches!(self.watch, Some(Watch::Hazards { .. } | Watch::Coverage))
    }

    /// Keeps hazards from being named after a variable that the source does not have.
    pub(super) fn made_up(&mut self, variable: VariableId) -> VariableId {
        if self.is_literal() {
            self.module.variables[variable].name = "".into();
        }
        variable
    }

    /// Has coverage count the place at hand.
    pub(super) fn mark(&mut self) {
        if self.watch == Some(Watch::Coverage) {
            self.b.mark();
        }
    }

    /// `debugPrintfEXT`, whose format still has its quotes.
    pub(super) fn print(&mut self, format: Symbol, arguments: &[ExprId]) -> Emit<Scalars> {
        let mut values = Vec::new();
        let mut types = Vec::new();
        for &argument in arguments {
            let scalars = self.expression(argument)?;
            let ty = numeric(self.unit[argument].ty)?.scalar.ir_type();
            types.push((ty, scalars.len() as u32));
            values.extend(scalars);
        }
        self.source.prints.push(Print {
            loc: self.b.loc,
            format: unquoted(&self.linked()?.program.names[format]).into(),
            arguments: types,
        });
        if self.watch == Some(Watch::Prints) {
            let site = self.source.prints.len() as u32;
            self.b.note(Note::Print, site, None, &values);
        }
        Ok(Scalars::new())
    }

    /// Lists the statements of all functions, since one that nothing calls has no instructions.
    pub(super) fn outline(&mut self) -> Emit {
        let linked = self.linked()?;
        for routine in &linked.stage.routines {
            self.enter_unit(routine.unit)?;
            let function = &self.unit[routine.function];
            self.locate(function.span);
            let mut outline = Outline {
                name: linked.program.names[function.name].to_owned(),
                loc: self.b.loc,
                lines: vec![self.b.loc],
                branches: Vec::new(),
            };
            self.add_to_outline(function.body.as_deref().unwrap_or_default(), &mut outline);
            self.source.outlines.push(outline);
        }
        self.b.loc = SourceLoc::NONE;
        Ok(())
    }

    pub(super) fn list_declarations(&mut self, program: &Linker, stage: &LinkedStage) {
        let declared = &mut self.source.declared;
        let is_outer =
            |it: &&Global| !matches!(it.home, Home::Module) && it.variable.block.is_none();
        let globals = stage.globals.iter().filter(is_outer);
        let globals = globals.filter(|it| it.variable.builtin.is_none());
        declared.globals = globals.map(|it| program.name_of(it).to_owned()).collect();
        for unit in &stage.units {
            let constants = &program.units[unit.index].spec_constants;
            declared.constants.extend_from_slice(constants);
        }
    }

    /// Notes which part of the source a slot is: a word of the scalar with this index in `ty`.
    pub(super) fn list_port(
        &mut self,
        storage: Storage,
        name: &str,
        ty: Type,
        [index, word]: [u32; 2],
    ) -> Emit {
        if self.watch != Some(Watch::Coverage) {
            return Ok(());
        }
        let (types, names) = (self.types, &self.linked()?.program.names);
        let mut name = name.to_owned();
        let (mut ty, mut index, mut element, mut elements) = (ty, index, 0, 1);
        let numbers = loop {
            if let Some(numbers) = ty.as_numbers() {
                break numbers;
            }
            if let Some(inner) = types.element(ty) {
                let size = types.components(inner);
                let length = types.components(ty) / size;
                (element, elements) = (element * length + index / size, elements * length);
                (ty, index) = (inner, index % size);
            } else {
                let fields = types.fields(ty);
                let starts = (0..fields.len() as u32).map(|it| types.components_before(ty, it));
                let found = fields.iter().zip(starts).rfind(|it| it.1 <= index);
                let (field, start) = found.ok_or_else(|| internal("a port has no numbers"))?;
                name = format!("{name}.{}", &names[field.name]);
                (ty, index) = (field.ty, index - start);
            }
        };
        let (size, words) = (numbers.components(), numbers.scalar.words());
        self.source.declared.ports.push(PortScalar {
            storage,
            name,
            owner: 0,
            is_signed: numbers.scalar.is_signed_integer(),
            shape: [numbers.columns, numbers.rows],
            index: (element * size + index) * words + word,
            span: elements * size * words,
        });
        Ok(())
    }

    fn add_to_outline(&mut self, statements: &[Stmt], outline: &mut Outline) {
        for statement in statements.iter().filter(|it| is_counted(it)) {
            self.locate(self.span_of(statement));
            let loc = self.b.loc;
            outline.lines.push(loc);
            match statement {
                Stmt::If { accept, reject, .. } => {
                    outline.branches.push((loc, 2));
                    self.add_to_outline(accept, outline);
                    self.add_to_outline(reject, outline);
                }
                Stmt::Loop(it) => {
                    outline.branches.extend(it.condition.map(|_| (loc, 2)));
                    self.add_to_outline(&it.body, outline);
                }
                Stmt::Switch { cases, .. } => {
                    let labelled = runs_of(cases).filter(|run| !run.iter().any(|it| it.is_default));
                    let arms = labelled.count() + 1;
                    outline.branches.extend((arms > 1).then_some((loc, arms)));
                    for case in cases {
                        self.add_to_outline(&case.body, outline);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether coverage counts a statement. A declaration without a value does nothing.
pub(super) fn is_counted(statement: &Stmt) -> bool {
    !matches!(statement, Stmt::Declare(_, None))
}

/// The text between quotes, with C's escapes of one letter.
fn unquoted(quoted: &str) -> String {
    let mut characters = quoted[1..quoted.len() - 1].chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some('r') => '\r',
                other => other.unwrap_or('\\'),
            },
            plain => plain,
        });
    }
    text
}
