//! The one pass that fills a [`Module`].

use rustc_hash::FxHashMap;
use spirv::{Capability, ExecutionMode, ExecutionModel, Op};

use super::decorations::Decorations;
use super::{
    Definition, EntryPoint, Function, Import, InstructionSet, Kind, Mode, Module, Variable,
};
use crate::{Error, Header, Id, Instruction, Instructions, Result, Unsupported};

pub(super) struct Scanner<'a, 's> {
    pub(super) module: Module<'a>,
    pub(super) specialization: &'s [(u32, u64)],
    /// The `OpTypeForwardPointer` of each pointer type that has no pointee yet.
    pub(super) forward_pointers: FxHashMap<Id, Instruction<'a>>,
}

pub(super) fn scan<'a>(words: &'a [u32], specialization: &[(u32, u64)]) -> Result<Module<'a>> {
    let header = Header::read(words)?;
    // Most modules are small, and this much room saves them from growing the lists.
    let room = (words.len() / 16).min(64);
    let module = Module {
        header,
        capabilities: Vec::new(),
        extensions: Vec::new(),
        imports: Vec::new(),
        entry_points: Vec::new(),
        modes: Vec::new(),
        types: Vec::with_capacity(room),
        constants: Vec::with_capacity(room),
        variables: Vec::new(),
        functions: Vec::new(),
        others: Vec::new(),
        words,
        code_start: words.len(),
        definitions: vec![Definition::Nothing; header.bound as usize],
        decorations: Decorations::new(header.bound, room),
        members: Vec::new(),
        computed_vectors: FxHashMap::default(),
    };
    let mut scanner = Scanner {
        module,
        specialization,
        forward_pointers: FxHashMap::default(),
    };
    let mut next = Header::WORDS;
    while next < words.len() {
        let instruction = Instruction::read(words, next)?;
        next += instruction.size();
        match instruction.op {
            Op::Function => next = scanner.function(instruction)?,
            _ => scanner.declaration(instruction)?,
        }
    }
    scanner.finish()
}

impl<'a> Scanner<'a, '_> {
    fn declaration(&mut self, instruction: Instruction<'a>) -> Result<()> {
        match instruction.op {
            Op::Capability => {
                let [number] = instruction.first()?;
                let known = Capability::from_u32(number).ok_or(Unsupported::Capability(number))?;
                self.module.capabilities.push(known);
            }
            Op::Extension => self.module.extensions.push(instruction.string(0)?.0),
            Op::ExtInstImport => self.import(instruction)?,
            Op::EntryPoint => self.entry_point(instruction)?,
            Op::ExecutionMode | Op::ExecutionModeId => self.execution_mode(instruction)?,
            Op::Variable => self.variable(instruction)?,
            Op::Undef => self.constant(instruction)?,
            Op::Nop | Op::MemoryModel => {}
            _ if self.module.is_non_semantic(instruction) => {}
            op if op.is_type() => self.ty(instruction)?,
            op if op.is_constant() => self.constant(instruction)?,
            op if op.is_annotation() => self.module.decorations.add(instruction)?,
            op if op.is_debug() => {}
            _ => self.module.others.push(instruction),
        }
        Ok(())
    }

    pub(super) fn define(
        &mut self,
        instruction: Instruction<'_>,
        id: Id,
        definition: Definition,
    ) -> Result<()> {
        match self.module.definitions.get_mut(id as usize) {
            Some(slot @ Definition::Nothing) => *slot = definition,
            Some(_) => return Err(instruction.invalid(format!("%{id} is defined twice"))),
            None => return Err(instruction.invalid(format!("%{id} is past the module's bound"))),
        }
        Ok(())
    }

    fn import(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let [id] = instruction.first()?;
        let set = InstructionSet::named(instruction.string(1)?.0);
        let index = self.module.imports.len() as u32;
        self.module.imports.push(Import { id, set });
        self.define(instruction, id, Definition::Import(index))
    }

    fn entry_point(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let [model, function] = instruction.first()?;
        let model = ExecutionModel::from_u32(model)
            .ok_or_else(|| instruction.invalid("unknown execution model"))?;
        let (name, interface) = instruction.string(2)?;
        self.module.entry_points.push(EntryPoint {
            model,
            name,
            function,
            interface,
            offset: instruction.offset(),
        });
        Ok(())
    }

    fn execution_mode(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let [function, mode] = instruction.first()?;
        let mode = ExecutionMode::from_u32(mode)
            .ok_or_else(|| instruction.invalid("unknown execution mode"))?;
        self.module.modes.push(Mode {
            function,
            mode,
            operands: instruction.after(2),
            takes_ids: instruction.op == Op::ExecutionModeId,
            offset: instruction.offset(),
        });
        Ok(())
    }

    fn variable(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let [pointer, id, _] = instruction.first()?;
        let Kind::Pointer { class, pointee } = self.module.ty(pointer).kind else {
            return Err(instruction.invalid(format!("%{pointer} is not a pointer type")));
        };
        let index = self.module.variables.len() as u32;
        self.module.variables.push(Variable {
            id,
            class,
            ty: pointee,
            initializer: instruction.operands.get(3).copied(),
            offset: instruction.offset(),
        });
        self.define(instruction, id, Definition::Variable(index))
    }

    /// Notes a function, and gives the word after its end.
    fn function(&mut self, first: Instruction<'a>) -> Result<usize> {
        let [result_type, id] = first.first()?;
        let words = self.module.words;
        let start = first.offset() + first.size();
        let mut end = start;
        let last = loop {
            if end == words.len() {
                return Err(Error::invalid(end, "the module ends inside a function"));
            }
            let instruction = Instruction::read(words, end)?;
            match instruction.op {
                Op::Function => return Err(instruction.invalid("a function starts inside another")),
                Op::FunctionEnd => break instruction,
                _ => end += instruction.size(),
            }
        };
        self.module.code_start = self.module.code_start.min(first.offset());
        let index = self.module.functions.len() as u32;
        self.module.functions.push(Function {
            id,
            result_type,
            body: Instructions::new(&words[..end], start),
            offset: first.offset(),
        });
        self.define(first, id, Definition::Function(index))?;
        Ok(end + last.size())
    }

    fn finish(self) -> Result<Module<'a>> {
        if let Some(pointer) = self.forward_pointers.values().min_by_key(|it| it.offset()) {
            return Err(pointer.invalid("a forward pointer is never defined"));
        }
        for EntryPoint {
            function, offset, ..
        } in &self.module.entry_points
        {
            if self.module.function(*function).is_none() {
                return Err(Error::invalid(
                    *offset,
                    format!("%{function} is not a function"),
                ));
            }
        }
        Ok(self.module)
    }
}
