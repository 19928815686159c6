//! What a stage needs only to be watched: prints, and the outline of its functions.

use rustc_hash::FxHashSet;
use snout_spirv::{Function, Instruction, InstructionSet, Note};
use spirv::Op as Sp;

use super::Reader;
use crate::front::spirv::Result;
use crate::interface::watch::Watch;
use crate::ir::{Outline, Print, SourceLoc};

/// The set, and its one instruction.
const DEBUG_PRINTF: (&str, u32) = ("NonSemantic.DebugPrintf", 1);

impl<'m> Reader<'m> {
    /// Takes an instruction that has no effect on a run.
    pub(super) fn non_semantic(&mut self, it: Instruction<'m>) -> Result<()> {
        let [_, _, set, number] = it.first()?;
        match self.module.import(set) {
            Some(InstructionSet::NonSemantic(name)) if (&**name, number) == DEBUG_PRINTF => {
                self.print(it.skip(4))
            }
            _ => self.locate(it),
        }
    }

    fn print(&mut self, it: Instruction<'m>) -> Result<()> {
        let format = self.string(it.first::<1>()?[0])?;
        let mut values = Vec::new();
        let mut arguments = Vec::new();
        for &id in it.after(1) {
            let scalars = self.value(id)?;
            let types = self.b.values.types(&scalars);
            let runs = types.chunk_by(PartialEq::eq);
            arguments.extend(runs.map(|run| (run[0], run.len() as u32)));
            self.spend(scalars.len())?;
            values.extend(scalars.iter());
        }
        let prints = &mut self.lines.table.prints;
        prints.push(Print {
            loc: self.b.loc,
            format: format.into(),
            arguments,
        });
        if self.setting.options.watch == Some(Watch::Prints) {
            self.b.note(Note::Print, prints.len() as u32, None, &values);
        }
        Ok(())
    }

    fn is_counted(&self) -> bool {
        self.setting.options.watch == Some(Watch::Coverage)
    }

    /// Marks a function's first line, by which coverage knows it in every module that has it.
    pub(super) fn mark_start(&mut self, function: &Function<'m>) -> Result<()> {
        if self.is_counted() {
            self.b.loc = self
                .lines_of(function)?
                .first()
                .copied()
                .unwrap_or_default();
            self.b.mark();
            self.b.loc = SourceLoc::NONE;
        }
        Ok(())
    }

    /// Lists the lines of the functions that the entry point does not reach.
    pub(super) fn outline(&mut self) -> Result<()> {
        if !self.is_counted() {
            return Ok(());
        }
        let module = self.module;
        let reached = module.reachable(&module.entry)?.into_iter().map(|it| it.id);
        // Another entry point is a test of its own, and has a name of its own.
        let entries = module.entry_points.iter().map(|it| it.function);
        let left_out: FxHashSet<_> = reached.chain(entries).collect();
        for function in module
            .functions
            .iter()
            .filter(|it| !left_out.contains(&it.id))
        {
            let lines = self.lines_of(function)?;
            let outline = Outline {
                name: self.function_name(function.id),
                loc: lines.first().copied().unwrap_or_default(),
                lines,
                branches: Vec::new(),
            };
            self.lines.table.outlines.push(outline);
        }
        self.b.loc = SourceLoc::NONE;
        Ok(())
    }

    /// The location of each instruction of a function that has one, but for its declarations.
    fn lines_of(&mut self, function: &Function<'m>) -> Result<Vec<SourceLoc>> {
        let mut lines = Vec::new();
        self.b.loc = SourceLoc::NONE;
        for it in function.body.clone() {
            match it.op {
                Sp::Label => self.b.loc = SourceLoc::NONE,
                Sp::FunctionParameter | Sp::Variable | Sp::Branch => {}
                Sp::Line | Sp::NoLine => self.locate(it)?,
                _ if self.module.is_non_semantic(it) => self.locate(it)?,
                _ => lines.extend(Some(self.b.loc).filter(|&loc| loc != SourceLoc::NONE)),
            }
        }
        lines.dedup();
        Ok(lines)
    }
}
