//! A SPIR-V binary, read far enough to find its interface.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use snout_spirv::string_words;
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::types::Type;
use super::{Result, invalid, unsupported};
use crate::Stage;
use crate::error::SpirvFeature;
use crate::limits::Limit;

pub(super) type Id = u32;

pub(super) const GLSL_SET: &str = "GLSL.std.450";
pub(super) const TRINARY_SET: &str = "SPV_AMD_shader_trinary_minmax";

pub(super) const ENTRY_POINT: &str = "main";

/// The words that the name of the entry point takes.
pub(super) const ENTRY_NAME_WORDS: usize = ENTRY_POINT.len() / 4 + 1;

#[derive(Clone, Debug)]
pub(super) struct Inst {
    pub(super) op: Op,
    /// The result's type and id included.
    pub(super) operands: SmallVec<[u32; 6]>,
}

impl Inst {
    pub(super) fn new(op: Op, operands: impl IntoIterator<Item = u32>) -> Self {
        let operands = operands.into_iter().collect();
        Inst { op, operands }
    }

    /// A missing operand reads as 0, which is no id.
    pub(super) fn word(&self, index: usize) -> u32 {
        self.operands.get(index).copied().unwrap_or(0)
    }

    pub(super) fn from(&self, index: usize) -> &[u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    pub(super) fn has_string(&self, index: usize, text: &str) -> bool {
        self.from(index).starts_with(&string_words(text))
    }

    /// Whether it names or decorates its first operand.
    pub(super) fn is_annotation(&self) -> bool {
        use Op::{Decorate, DecorateId, DecorateString, MemberDecorate, MemberDecorateString};
        matches!(self.op, Op::Name | Op::MemberName | Decorate | DecorateId)
            || matches!(
                self.op,
                DecorateString | MemberDecorate | MemberDecorateString
            )
    }

    /// The places of the operands that may be pointers.
    pub(super) fn pointer_operands(&self) -> std::ops::Range<usize> {
        let atomics = Op::AtomicLoad as u32..=Op::AtomicXor as u32;
        let (first, end) = match self.op {
            Op::Store | Op::AtomicStore => (0, 1),
            Op::CopyMemory => (0, 2),
            Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => (2, 3),
            Op::ArrayLength | Op::ImageTexelPointer | Op::AtomicFAddEXT => (2, 3),
            op if atomics.contains(&(op as u32)) => (2, 3),
            Op::FunctionCall => (3, usize::MAX),
            Op::ExtInst => (4, usize::MAX),
            _ => (0, 0),
        };
        first..end.min(self.operands.len())
    }
}

/// A whole module, whose ids are all below `bound`.
pub(super) fn binary<'i>(
    version: u32,
    bound: Id,
    insts: impl IntoIterator<Item = &'i Inst>,
) -> Vec<u32> {
    let mut words = vec![spirv::MAGIC_NUMBER, version, 0, bound, 0];
    for inst in insts {
        words.push((inst.operands.len() as u32 + 1) << 16 | inst.op as u32);
        words.extend_from_slice(&inst.operands);
    }
    words
}

/// A variable outside the functions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variable {
    pub(super) id: Id,
    pub(super) class: StorageClass,
    /// The type of its value.
    pub(super) ty: Id,
    pub(super) initializer: Option<Id>,
    /// Whether any function refers to it.
    pub(super) is_used: bool,
}

/// An id, or a member of the structure with that id.
pub(super) type Target = (Id, Option<u32>);

#[derive(Clone, Debug)]
pub(super) struct Module {
    pub(super) stage: Stage,
    pub(super) version: u32,
    pub(super) bound: Id,
    /// Everything before the functions, with its specialisation constants set.
    pub(super) declarations: Vec<Inst>,
    pub(super) code: Vec<Inst>,
    /// The function of the entry point.
    pub(super) entry: Id,
    /// The variables that the entry point lists.
    pub(super) interface: FxHashSet<Id>,
    pub(super) variables: Vec<Variable>,
    pub(super) types: FxHashMap<Id, Type>,
    /// The place of each constant in `declarations`.
    constants: FxHashMap<Id, usize>,
    /// The first operand of each decoration, or 0.
    decorations: FxHashMap<(Target, Decoration), u32>,
}

impl Module {
    /// Reads the entry point `main` of a stage. `specializations` has values by `SpecId`.
    pub(super) fn read(
        stage: Stage,
        words: &[u32],
        specializations: &[(u32, u32)],
    ) -> Result<Self> {
        let &[spirv::MAGIC_NUMBER, version, _, bound, _, ref rest @ ..] = words else {
            return Err(invalid("it has no SPIR-V header"));
        };
        // Translation numbers its own results from here on.
        Limit::IDS.check(bound as usize)?;
        let mut insts = instructions(rest)?;
        let first_function = insts.iter().position(|inst| inst.op == Op::Function);
        let mut module = Module {
            stage,
            version,
            bound,
            code: insts.split_off(first_function.unwrap_or(insts.len())),
            declarations: Vec::new(),
            entry: 0,
            interface: FxHashSet::default(),
            variables: Vec::new(),
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            decorations: FxHashMap::default(),
        };
        let values: FxHashMap<_, _> = specializations.iter().copied().collect();
        let mut unclaimed = values.clone();
        for mut inst in insts {
            if let Some(id) = module.spec_id(&inst)
                && let Some(&value) = values.get(&id)
            {
                specialize(&mut inst, value);
                unclaimed.remove(&id);
            }
            module.declare(&inst)?;
            module.declarations.push(inst);
        }
        if let Some(id) = unclaimed.keys().min() {
            return Err(invalid(format!("no constant has the `SpecId` {id}")));
        }
        let is_entry = |inst: &Inst| inst.op == Op::Function && inst.word(1) == module.entry;
        if !module.code.iter().any(is_entry) {
            return Err(invalid(format!("it has no {stage} entry point `main`")));
        }
        module.mark_used();
        Ok(module)
    }

    pub(super) fn spec_id(&self, inst: &Inst) -> Option<u32> {
        let is_scalar = matches!(
            inst.op,
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse
        );
        is_scalar.then(|| self.decoration(inst.word(1), Decoration::SpecId))?
    }

    fn declare(&mut self, inst: &Inst) -> Result<()> {
        let constants = Op::ConstantTrue as u32..=Op::SpecConstantOp as u32;
        match inst.op {
            Op::EntryPoint if self.is_our_entry_point(inst) => {
                self.entry = inst.word(1);
                self.interface = inst.from(2 + ENTRY_NAME_WORDS).iter().copied().collect();
            }
            Op::Decorate => self.decorate((inst.word(0), None), inst.from(1)),
            Op::MemberDecorate => self.decorate((inst.word(0), Some(inst.word(1))), inst.from(2)),
            Op::DecorationGroup => return Err(unsupported(SpirvFeature::DecorationGroups)),
            Op::Variable => {
                let (class, ty) = (self.pointee(inst.word(0)))
                    .ok_or_else(|| invalid("the type of a variable is no pointer"))?;
                self.variables.push(Variable {
                    id: inst.word(1),
                    class,
                    ty,
                    initializer: inst.operands.get(3).copied(),
                    is_used: false,
                });
            }
            op if constants.contains(&(op as u32)) => {
                self.constants.insert(inst.word(1), self.declarations.len());
            }
            _ => self.declare_type(inst)?,
        }
        Ok(())
    }

    pub(super) fn is_our_entry_point(&self, inst: &Inst) -> bool {
        let model = self.stage.execution_model();
        inst.word(0) == model as u32 && inst.has_string(2, ENTRY_POINT)
    }

    pub(super) fn decorate(&mut self, target: Target, words: &[u32]) {
        if let Some(decoration) = words.first().and_then(|&word| Decoration::from_u32(word)) {
            let operand = words.get(1).copied().unwrap_or(0);
            self.decorations.insert((target, decoration), operand);
        }
    }

    fn mark_used(&mut self) {
        let pointers = (self.code.iter())
            .flat_map(|inst| inst.pointer_operands().map(|index| inst.operands[index]));
        let used: FxHashSet<Id> = pointers.collect();
        for variable in &mut self.variables {
            variable.is_used = used.contains(&variable.id);
        }
    }

    pub(super) fn decoration(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.decoration_of((id, None), decoration)
    }

    pub(super) fn decoration_of(&self, target: Target, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(target, decoration)).copied()
    }

    pub(super) fn built_in(&self, target: Target) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.decoration_of(target, Decoration::BuiltIn)?)
    }

    pub(super) fn constant(&self, id: Id) -> Option<&Inst> {
        self.declarations.get(*self.constants.get(&id)?)
    }

    /// The value of an integer constant that needs no evaluation.
    pub(super) fn integer(&self, id: Id) -> Option<u32> {
        let inst = self.constant(id)?;
        match inst.op {
            Op::Constant | Op::SpecConstant => Some(inst.word(2)),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// The execution modes of the entry point: each one's number, and then its operands.
    pub(super) fn modes(&self) -> impl Iterator<Item = (spirv::ExecutionMode, &[u32])> {
        let is_ours = |inst: &&Inst| inst.op == Op::ExecutionMode && inst.word(0) == self.entry;
        (self.declarations.iter().filter(is_ours))
            .filter_map(|inst| Some((spirv::ExecutionMode::from_u32(inst.word(1))?, inst.from(2))))
    }

    pub(super) fn has_mode(&self, wanted: spirv::ExecutionMode) -> bool {
        self.modes().any(|(mode, _)| mode == wanted)
    }

    /// The entry point's inputs or outputs.
    pub(super) fn ports(&self, class: StorageClass) -> impl Iterator<Item = &Variable> {
        (self.variables.iter())
            .filter(move |it| it.class == class && self.interface.contains(&it.id))
    }
}

pub(super) fn instructions(mut words: &[u32]) -> Result<Vec<Inst>> {
    let mut insts = Vec::new();
    while let Some(&first) = words.first() {
        let (size, opcode) = ((first >> 16) as usize, first & 0xffff);
        let operands = words.get(1..size);
        let operands = operands.ok_or_else(|| invalid("an instruction is cut short"))?;
        let op = Op::from_u32(opcode).ok_or_else(|| invalid(format!("{opcode} is no opcode")))?;
        insts.push(Inst::new(op, operands.iter().copied()));
        words = &words[size..];
    }
    Ok(insts)
}

fn specialize(inst: &mut Inst, value: u32) {
    match (inst.op, inst.operands.get_mut(2..)) {
        (Op::SpecConstant, Some([low, high @ ..])) => {
            *low = value;
            high.fill(0);
        }
        (Op::SpecConstant, _) => {}
        _ if value == 0 => inst.op = Op::SpecConstantFalse,
        _ => inst.op = Op::SpecConstantTrue,
    }
}
