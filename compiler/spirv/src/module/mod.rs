//! An index of all that a binary declares.
//!
//! One pass, in `scan`, checks the module's outline and fills the index. It welcomes every
//! instruction of the grammar, so each user refuses what it cannot carry out. The insides of
//! functions are only cut into instructions.

mod constants;
mod decorations;
mod scan;
#[cfg(test)]
mod tests;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

pub use constants::Constant;
use decorations::Decorations;
pub use decorations::{Names, Target};
pub use types::{Image, Kind, MatrixLayout, Member, Scalar, ScalarKind, Size, Type};

use crate::{Error, Header, Id, Instruction, Instructions, Result, Stage};

/// A module, with its specialisation constants set. All lists are in the module's order.
#[derive(Debug)]
pub struct Module<'a> {
    /// The version, and the bound on ids.
    pub header: Header,
    /// The capabilities that it declares.
    pub capabilities: Vec<Capability>,
    /// The names of the extensions that it declares.
    pub extensions: Vec<String>,
    /// The extended instruction sets.
    pub imports: Vec<Import>,
    /// The entry points, of any stage.
    pub entry_points: Vec<EntryPoint<'a>>,
    /// The types. Each comes after its parts, but a pointer may come before its pointee.
    pub types: Vec<Type<'a>>,
    /// The constants, and each `OpUndef` outside the functions.
    pub constants: Vec<Constant<'a>>,
    /// The variables outside the functions.
    pub variables: Vec<Variable>,
    /// The functions.
    pub functions: Vec<Function<'a>>,
    /// What else stands outside the functions and has a meaning, such as a vendor's declarations.
    pub others: Vec<Instruction<'a>>,

    words: &'a [u32],
    /// The word at which the first function starts.
    code_start: usize,
    modes: Vec<Mode<'a>>,
    /// By id.
    definitions: Vec<Definition>,
    decorations: Decorations<'a>,
    /// The members of all structs.
    members: Vec<Member>,
    /// The components of the vectors that `OpSpecConstantOp` computes.
    computed_vectors: FxHashMap<Id, constants::Components>,
}

/// The list that holds what an id stands for, and the index there.
#[derive(Clone, Copy, Debug)]
enum Definition {
    Nothing,
    Import(u32),
    Type(u32),
    Constant(u32),
    Variable(u32),
    Function(u32),
}

/// An `OpExtInstImport`.
#[derive(Clone, Debug)]
pub struct Import {
    /// Its result.
    pub id: Id,
    /// The set that it imports.
    pub set: InstructionSet,
}

/// An extended instruction set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// `GLSL.std.450`.
    Glsl,
    /// One with this name that has no effect on a run, such as debug information.
    NonSemantic(String),
    /// Any other, by its name.
    Other(String),
}

impl InstructionSet {
    /// The name of [`InstructionSet::Glsl`].
    pub const GLSL: &str = "GLSL.std.450";

    fn named(name: String) -> InstructionSet {
        if name == Self::GLSL {
            Self::Glsl
        } else if name.starts_with("NonSemantic.") {
            Self::NonSemantic(name)
        } else {
            Self::Other(name)
        }
    }
}

/// An `OpEntryPoint`.
#[derive(Clone, Debug)]
pub struct EntryPoint<'a> {
    /// Its stage, which may be one that [`Stage`] lacks.
    pub model: ExecutionModel,
    /// Its name.
    pub name: String,
    /// The function that it runs.
    pub function: Id,
    /// The variables that it lists.
    pub interface: &'a [Id],
    /// The word at which it is declared.
    pub offset: usize,
}

/// An `OpExecutionMode` or `OpExecutionModeId`.
#[derive(Clone, Copy, Debug)]
pub struct Mode<'a> {
    /// The function of the entry points that have it.
    pub function: Id,
    /// Which mode it is.
    pub mode: ExecutionMode,
    /// Its operands.
    pub operands: &'a [u32],
    /// Whether those are the ids of constants, and not literals.
    pub takes_ids: bool,
    /// The word at which it is declared.
    pub offset: usize,
}

/// An `OpVariable` outside the functions.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Its result.
    pub id: Id,
    /// Where it lives.
    pub class: StorageClass,
    /// The type of its value, not that of the pointer.
    pub ty: Id,
    /// The constant that it starts with.
    pub initializer: Option<Id>,
    /// The word at which it is declared.
    pub offset: usize,
}

/// An `OpFunction`.
#[derive(Clone, Debug)]
pub struct Function<'a> {
    /// Its result.
    pub id: Id,
    /// The type that it returns.
    pub result_type: Id,
    /// Its parameters and blocks: all between the `OpFunction` and the `OpFunctionEnd`.
    pub body: Instructions<'a>,
    /// The word at which it is declared.
    pub offset: usize,
}

impl<'a> Module<'a> {
    /// Reads a binary. `specialization` has the bits of constants by their `SpecId`.
    pub fn read(words: &'a [u32], specialization: &[(u32, u64)]) -> Result<Module<'a>> {
        scan::scan(words, specialization)
    }

    /// The instructions before the first function.
    pub fn declarations(&self) -> Instructions<'a> {
        Instructions::new(&self.words[..self.code_start], Header::WORDS)
    }

    /// The instructions from the first function on.
    pub fn code(&self) -> Instructions<'a> {
        Instructions::new(self.words, self.code_start)
    }

    /// The instruction that starts at a word, such as the offset of a variable.
    pub fn instruction_at(&self, offset: usize) -> Result<Instruction<'a>> {
        Instruction::read(self.words, offset)
    }

    /// The entry point of this stage and name.
    pub fn entry_point(&self, stage: Stage, name: &str) -> Result<&EntryPoint<'a>> {
        let model = stage.execution_model();
        let mut all = self.entry_points.iter();
        all.find(|it| it.model == model && it.name == name)
            .ok_or_else(|| {
                let message = format!("there is no {stage} entry point `{name}`");
                Error::invalid(Header::WORDS, message)
            })
    }

    /// The execution modes of an entry point.
    pub fn modes(&self, entry_point: &EntryPoint<'_>) -> impl Iterator<Item = &Mode<'a>> {
        let function = entry_point.function;
        self.modes.iter().filter(move |it| it.function == function)
    }

    /// The first declaration of an execution mode, if an entry point has it.
    pub fn mode(&self, entry_point: &EntryPoint<'_>, wanted: ExecutionMode) -> Option<&Mode<'a>> {
        self.modes(entry_point).find(|it| it.mode == wanted)
    }

    #[inline]
    fn definition(&self, id: Id) -> Definition {
        let found = self.definitions.get(id as usize);
        found.copied().unwrap_or(Definition::Nothing)
    }

    /// The instruction set that an id stands for.
    #[inline]
    pub fn import(&self, id: Id) -> Option<&InstructionSet> {
        match self.definition(id) {
            Definition::Import(index) => Some(&self.imports[index as usize].set),
            _ => None,
        }
    }

    /// Whether an instruction is of an extended set that has no effect on a run.
    #[inline]
    pub fn is_non_semantic(&self, instruction: Instruction<'_>) -> bool {
        match (instruction.op, instruction.operands) {
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[_, _, set, ..]) => {
                matches!(self.import(set), Some(InstructionSet::NonSemantic(_)))
            }
            _ => false,
        }
    }

    /// The variable outside the functions that an id stands for.
    pub fn variable(&self, id: Id) -> Option<&Variable> {
        match self.definition(id) {
            Definition::Variable(index) => Some(&self.variables[index as usize]),
            _ => None,
        }
    }

    /// The function that an id stands for.
    pub fn function(&self, id: Id) -> Option<&Function<'a>> {
        match self.definition(id) {
            Definition::Function(index) => Some(&self.functions[index as usize]),
            _ => None,
        }
    }

    /// The function of an entry point and all that it can call, each once.
    pub fn reachable(&self, entry_point: &EntryPoint<'_>) -> Result<Vec<&Function<'a>>> {
        let mut found = Vec::from_iter(self.function(entry_point.function));
        let mut seen = FxHashSet::from_iter([entry_point.function]);
        let mut next = 0;
        while let Some(caller) = found.get(next) {
            for call in caller.body.clone().filter(|it| it.op == Op::FunctionCall) {
                let [_, _, id] = call.first()?;
                if seen.insert(id) {
                    let callee = self.function(id);
                    found.push(
                        callee.ok_or_else(|| call.invalid(format!("%{id} is not a function")))?,
                    );
                }
            }
            next += 1;
        }
        Ok(found)
    }

    /// Whether a variable is a storage block, or an array of them, in either of its spellings.
    pub fn is_storage_block(&self, variable: &Variable) -> bool {
        let (block, _) = self.innermost(variable.ty);
        match variable.class {
            StorageClass::StorageBuffer => true,
            StorageClass::Uniform => self.has_decoration(block, Decoration::BufferBlock),
            _ => false,
        }
    }

    /// Whether an input or output of a stage belongs to a whole patch.
    pub fn is_per_patch(&self, stage: Stage, variable: &Variable) -> bool {
        // The members of a block may have the decoration in place of its variable.
        let (block, _) = self.innermost(variable.ty);
        matches!(stage, Stage::TessControl | Stage::TessEval)
            && (self.has_decoration(variable.id, Decoration::Patch)
                || self.has_decoration(Target::member(block, 0), Decoration::Patch))
    }

    /// Whether an input or output of a stage must be an array with an element for each vertex.
    pub fn is_per_vertex(&self, stage: Stage, variable: &Variable) -> bool {
        use BuiltIn::{ClipDistance, CullDistance, PointSize, Position};
        let sees_vertices = match stage {
            Stage::TessControl => true,
            Stage::TessEval | Stage::Geometry => variable.class == StorageClass::Input,
            Stage::Fragment => self.has_decoration(variable.id, Decoration::PerVertexKHR),
            _ => false,
        };
        let is_of_vertex = |it| matches!(it, Position | PointSize | ClipDistance | CullDistance);
        sees_vertices
            && !self.is_per_patch(stage, variable)
            && self.built_in(variable.id).is_none_or(is_of_vertex)
    }

    /// The type of an input or output of a stage for one vertex.
    pub fn type_for_a_vertex(&self, stage: Stage, variable: &Variable) -> Id {
        match self.ty(variable.ty).kind {
            Kind::Array { element, .. } if self.is_per_vertex(stage, variable) => element,
            _ => variable.ty,
        }
    }

    /// The invocations along each axis of an entry point's workgroup.
    pub fn workgroup_size(&self, entry_point: &EntryPoint<'_>) -> Result<[u32; 3]> {
        let is_size = |it: &&Constant<'_>| {
            it.bits.is_none() && self.built_in(it.id) == Some(BuiltIn::WorkgroupSize)
        };
        let (sides, offset) = if let Some(constant) = self.constants.iter().rfind(is_size) {
            (self.components(constant.id), constant.instruction.offset())
        } else if let Some(mode) = self.mode(entry_point, ExecutionMode::LocalSizeId) {
            let sides = mode.operands.iter().map(|&id| self.bits(id));
            (sides.collect(), mode.offset)
        } else if let Some(mode) = self.mode(entry_point, ExecutionMode::LocalSize) {
            let sides = mode.operands.iter().copied().map(u64::from);
            (Some(sides.collect()), mode.offset)
        } else {
            return Ok([1; 3]);
        };
        match sides.as_deref() {
            Some(&[x, y, z]) => Ok([x, y, z].map(saturate)),
            _ => Err(Error::invalid(
                offset,
                "a workgroup's size is not three constants",
            )),
        }
    }
}

fn saturate(value: u64) -> u32 {
    value.try_into().unwrap_or(u32::MAX)
}
