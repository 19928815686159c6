//! Counts what a module costs.

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{Id, Instruction, InstructionSet, Kind, Module, Type, grammar};
use spirv::{GlslStd450Op, Op, StorageClass};

use super::liveness;
use crate::{Result, ShaderDesc};

/// What an entry point costs. Each function that it reaches counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Scalar operations, as [`Counters::executed`](crate::Counters::executed) has them, and one
    /// for each call and barrier.
    pub instructions: u64,
    /// The loops.
    pub loops: u64,
    /// The conditional branches, and the switches with a case.
    pub branches: u64,
    /// Instructions that sample, fetch from or query a texture.
    pub textures: u64,
    /// Scalar accesses to blocks, shared memory and indexed arrays, and accesses to images.
    pub memory: u64,
    /// The most 32-bit values alive at once in one function. Variables are not values.
    pub live: u64,
}

impl Statistics {
    /// Each statistic with its name, in the order of reports.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        [
            ("instructions", self.instructions),
            ("loops", self.loops),
            ("branches", self.branches),
            ("textures", self.textures),
            ("memory", self.memory),
            ("live", self.live),
        ]
        .into_iter()
    }
}

/// Counts one entry point. A module that is cut short, garbled or lacks that entry point is an
/// [`InvalidSpirv`](crate::Error::InvalidSpirv).
pub fn statistics(desc: &ShaderDesc<'_>) -> Result<Statistics> {
    let module = Module::read(desc.words, desc.specialization)?;
    let entry_point = module.entry_point(desc.stage, desc.entry_point)?;
    let in_memory = module.variables.iter().filter(|it| is_memory(it.class));
    let mut counter = Counter {
        module: &module,
        types: module
            .declarations()
            .filter_map(|it| it.typed_result())
            .map(|(ty, id)| (id, ty))
            .collect(),
        in_memory: in_memory.map(|variable| variable.id).collect(),
        total: Statistics::default(),
    };
    for function in module.reachable(entry_point)? {
        let body: Vec<Instruction<'_>> = function.body.clone().collect();
        body.iter().for_each(|&inst| counter.count(inst));
        counter.total.live = counter.total.live.max(liveness::most_live(&module, &body)?);
    }
    Ok(counter.total)
}

fn is_memory(class: StorageClass) -> bool {
    use StorageClass::{PushConstant, StorageBuffer, Uniform, Workgroup};
    matches!(class, Uniform | PushConstant | StorageBuffer | Workgroup)
}

struct Counter<'m, 'a> {
    module: &'m Module<'a>,
    /// The type of each value so far.
    types: FxHashMap<Id, Id>,
    /// The pointers into memory, or through an index that is not a constant.
    in_memory: FxHashSet<Id>,
    total: Statistics,
}

impl<'a> Counter<'_, 'a> {
    fn count(&mut self, inst: Instruction<'_>) {
        let result = inst.typed_result();
        self.types.extend(result.map(|(ty, id)| (id, ty)));
        let cost = self.cost(inst);
        let is_in_memory = |at| {
            inst.operands
                .get(at)
                .is_some_and(|id| self.in_memory.contains(id))
        };
        let mut accesses = 0;
        match inst.op {
            Op::LoopMerge => self.total.loops += 1,
            Op::BranchConditional => self.total.branches += 1,
            Op::Switch => self.total.branches += u64::from(inst.operands.len() > 2),
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => {
                let is_constant = |&index: &u32| self.module.bits(index).is_some();
                if is_in_memory(2) || !inst.after(3).iter().all(is_constant) {
                    self.in_memory.extend(result.map(|(_, id)| id));
                }
            }
            Op::Load if is_in_memory(2) => accesses = cost,
            Op::Store if is_in_memory(0) => accesses = cost,
            Op::CopyMemory if is_in_memory(0) || is_in_memory(1) => accesses = cost,
            Op::ImageRead | Op::ImageWrite => accesses = 1,
            op if grammar::is_atomic(op) => accesses = 1,
            _ => self.total.textures += u64::from(self.is_texture(inst)),
        }
        self.total.memory = self.total.memory.saturating_add(accesses);
        self.total.instructions = self.total.instructions.saturating_add(cost);
    }

    /// The type of the value at an operand.
    fn type_of(&self, inst: Instruction<'_>, operand: usize) -> &Type<'a> {
        let ty = inst.operands.get(operand).and_then(|id| self.types.get(id));
        self.module.ty(ty.copied().unwrap_or(0))
    }

    fn is_texture(&self, inst: Instruction<'_>) -> bool {
        let has_texture = match self.type_of(inst, 2).kind {
            Kind::Image(image) | Kind::SampledImage(image) => !image.storage,
            _ => false,
        };
        // The others that start with a texture only pass it on.
        has_texture && self.type_of(inst, 1).size.scalars > 0
    }

    fn cost(&self, inst: Instruction<'_>) -> u64 {
        let scalars = |operand| u64::from(self.type_of(inst, operand).size.scalars);
        let length = |operand| match self.type_of(inst, operand).elements() {
            Some((_, length)) => length.unwrap_or(0).into(),
            None => scalars(operand),
        };
        match inst.op {
            op if is_free(op) => 0,
            Op::Store => scalars(1),
            Op::CopyMemory => match self.type_of(inst, 0).kind {
                Kind::Pointer { pointee, .. } => self.module.ty(pointee).size.scalars.into(),
                _ => 0,
            },
            Op::Dot | Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
                scalars(1).saturating_mul(dot(length(2)))
            }
            Op::Any | Op::All => scalars(2).saturating_sub(1),
            Op::ExtInst if let [set, op, ..] = *inst.after(2) => match self.module.import(set) {
                Some(InstructionSet::NonSemantic(_)) => 0,
                Some(InstructionSet::Glsl) => extended(op, scalars(1).min(16), length(4).min(16)),
                _ => scalars(1),
            },
            Op::FunctionCall | Op::ImageRead | Op::ImageWrite => 1,
            _ if inst.typed_result().is_none() || self.is_texture(inst) => 1,
            _ => scalars(1),
        }
    }
}

/// The operations of a dot product.
fn dot(length: u64) -> u64 {
    length.saturating_mul(2).saturating_sub(1)
}

/// A `GLSL.std.450` instruction, by the scalars of its result and the length of its first operand.
fn extended(op: u32, scalars: u64, length: u64) -> u64 {
    use GlslStd450Op::*;
    // By cofactors.
    let determinant = |size| (2..=size).fold(0, |minor, n| n * minor + dot(n));
    match GlslStd450Op::from_u32(op) {
        Some(FClamp | NClamp | SClamp | UClamp | Step) => 2 * scalars,
        Some(FMix) => 4 * scalars,
        Some(SmoothStep) => 9 * scalars,
        Some(Length) => dot(length) + 1,
        Some(Distance | Normalize) => length + dot(length) + 1,
        Some(Cross) => 9,
        Some(FaceForward | Reflect) => dot(length) + 1 + 2 * length,
        Some(Refract) => dot(length) + 9 + 4 * length,
        Some(Determinant) => determinant(length),
        Some(MatrixInverse) => {
            scalars * (determinant(length.saturating_sub(1)) + 1) + dot(length) + 1
        }
        _ => scalars,
    }
}

/// Whether it only names or rearranges values, or moves control.
fn is_free(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Nop | Line
            | NoLine
            | Undef
            | Variable
            | FunctionParameter
            | Phi
            | Bitcast
            | CopyObject
            | CopyLogical
            | CompositeConstruct
            | CompositeExtract
            | CompositeInsert
            | VectorShuffle
            | Transpose
            | Label
            | Branch
            | BranchConditional
            | Switch
            | SelectionMerge
            | LoopMerge
            | Return
            | ReturnValue
            | Unreachable
            | Kill
            | TerminateInvocation
    )
}
