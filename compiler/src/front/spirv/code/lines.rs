//! Places in the source, from `OpLine` and `NonSemantic.Shader.DebugInfo.100`, and the ledger of
//! loops.

use rustc_hash::FxHashMap;
use snout_spirv::{Id, Instruction, InstructionSet};
use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op as Sp};

use super::Reader;
use crate::front::spirv::Result;
use crate::front::spirv::module::Module;
use crate::ir::{LoopId, Position, SourceLoc, SourceLoop, SourceTable};

const DEBUG_INFO: &str = "NonSemantic.Shader.DebugInfo.100";

#[derive(Default)]
pub(super) struct Lines {
    pub(super) table: SourceTable,
    /// The `OpString` with the path of each file, by its own id and by that of a `DebugSource`.
    paths: FxHashMap<Id, usize>,
    /// The index in the table of each of those that a line has named.
    files: FxHashMap<Id, u32>,
    /// The last place that the module gave, even if it holds no longer.
    latest: SourceLoc,
}

/// Which instruction of the debug information this is, if it is one.
fn debug_op(module: &Module<'_>, it: Instruction<'_>) -> Option<Debug> {
    let (Sp::ExtInst, &[_, _, set, number, ..]) = (it.op, it.operands) else {
        return None;
    };
    match module.import(set)? {
        InstructionSet::NonSemantic(name) if name == DEBUG_INFO => Debug::from_u32(number),
        _ => None,
    }
}

impl Lines {
    pub(super) fn of(module: &Module<'_>) -> Result<Lines> {
        let mut lines = Lines::default();
        for it in module.declarations() {
            if it.op == Sp::String {
                lines.paths.insert(it.first::<1>()?[0], it.offset());
            } else if debug_op(module, it) == Some(Debug::DebugSource) {
                let [_, id, _, _, string] = it.first()?;
                let path = lines.paths.get(&string).copied();
                lines.paths.extend(path.map(|path| (id, path)));
            }
        }
        Ok(lines)
    }

    /// The file and the line of a location.
    pub(super) fn place(&self, loc: SourceLoc) -> Option<(&str, u32)> {
        let position = self.table.position(loc)?;
        Some((&self.table.files[position.file as usize], position.line))
    }
}

impl Reader<'_> {
    /// Takes a debug instruction, which may say where the next instructions come from.
    pub(super) fn locate(&mut self, it: Instruction<'_>) -> Result<()> {
        let [source, line, column] = match (it.op, debug_op(self.module, it)) {
            (Sp::Line, _) => it.first()?,
            (_, Some(Debug::DebugLine)) => {
                let [source, line, _, column] = it.skip(4).first()?;
                let number = |id| self.module.integer(id).unwrap_or(0);
                [source, number(line), number(column)]
            }
            (Sp::NoLine, _) | (_, Some(Debug::DebugNoLine)) => {
                self.b.loc = SourceLoc::NONE;
                return Ok(());
            }
            _ => return Ok(()),
        };
        let position = Position {
            file: self.file(source)?,
            line,
            column: column.max(1),
        };
        self.b.loc = self.lines.table.add(position);
        self.lines.latest = self.b.loc;
        Ok(())
    }

    /// The text of an `OpString`, or the path of a `DebugSource`.
    pub(super) fn string(&self, id: Id) -> Result<String> {
        let Some(&string) = self.lines.paths.get(&id) else {
            return Err(self.invalid(format!("%{id} is not a string")));
        };
        Ok(self.module.instruction_at(string)?.string(1)?.0)
    }

    fn file(&mut self, source: Id) -> Result<u32> {
        if let Some(&known) = self.lines.files.get(&source) {
            return Ok(known);
        }
        let path = self.string(source)?;
        let file = self.lines.table.file(&path);
        self.lines.files.insert(source, file);
        Ok(file)
    }

    /// Enters the loops in the ledger. The entry point's come last, as they do in most sources.
    pub(super) fn list_loops(&mut self) -> Result<()> {
        let module = self.module;
        let mut functions = module.reachable(&module.entry)?;
        functions.sort_by_key(|it| (it.id == module.entry.function, it.offset));
        for function in functions {
            let mut label = 0;
            for it in function.body.clone() {
                match it.op {
                    Sp::Label => [label] = it.first()?,
                    Sp::LoopMerge => {
                        let entry = SourceLoop::new(self.function_name(function.id), 0);
                        self.loops.insert(label, self.ir.loops.push(entry));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Gives the loop whose header has just been read its place.
    pub(super) fn locate_loop(&mut self, header: Id) -> Option<LoopId> {
        let id = *self.loops.get(&header)?;
        if let Some((file, line)) = self.lines.place(self.lines.latest) {
            let entry = &mut self.ir.loops[id];
            entry.file = (!file.is_empty()).then(|| file.to_owned());
            entry.line = line;
        }
        Some(id)
    }
}
