//! Counts what a module costs.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{GlslStd450Op, Op, StorageClass};

use super::liveness;
use super::module::Module;
use super::types::{Kind, Type};
use crate::reader::{Inst, invalid};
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
    let module = Module::read(desc)?;
    let in_memory = (module.globals.iter())
        .filter(|global| is_memory(global.class))
        .map(|global| global.id);
    let mut counter = Counter {
        module: &module,
        types: module.types_of_globals.clone(),
        in_memory: in_memory.collect(),
        total: Statistics::default(),
    };
    let (mut waiting, mut seen) = (vec![module.entry], FxHashSet::default());
    while let Some(function) = waiting.pop() {
        if !seen.insert(function) {
            continue;
        }
        let body = (module.functions.get(&function)).ok_or_else(|| {
            invalid(format!(
                "the function %{function} is called but not defined"
            ))
        })?;
        for &inst in body {
            counter.count(inst);
            if inst.op == Op::FunctionCall {
                waiting.push(inst.first::<3>()?[2]);
            }
        }
        counter.total.live = counter.total.live.max(liveness::most_live(&module, body)?);
    }
    Ok(counter.total)
}

fn is_memory(class: u32) -> bool {
    use StorageClass::{StorageBuffer, Uniform, Workgroup};
    matches!(
        StorageClass::from_u32(class),
        Some(Uniform | StorageBuffer | Workgroup)
    )
}

struct Counter<'m, 'a> {
    module: &'m Module<'a>,
    /// The type of each value so far.
    types: FxHashMap<u32, u32>,
    /// The pointers into memory, or through an index that is not a constant.
    in_memory: FxHashSet<u32>,
    total: Statistics,
}

impl<'a> Counter<'_, 'a> {
    fn count(&mut self, inst: Inst<'_>) {
        let result = self.module.result(inst);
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
                let is_constant = |&index: &u32| self.module.constant(index).is_some();
                if is_in_memory(2) || !inst.after(3).iter().all(is_constant) {
                    self.in_memory.extend(result.map(|(_, id)| id));
                }
            }
            Op::Load if is_in_memory(2) => accesses = cost,
            Op::Store if is_in_memory(0) => accesses = cost,
            Op::CopyMemory if is_in_memory(0) || is_in_memory(1) => accesses = cost,
            Op::ImageRead | Op::ImageWrite => accesses = 1,
            op if is_atomic(op) => accesses = 1,
            _ => self.total.textures += u64::from(self.is_texture(inst)),
        }
        self.total.memory = self.total.memory.saturating_add(accesses);
        self.total.instructions = self.total.instructions.saturating_add(cost);
    }

    fn type_id(&self, inst: Inst<'_>, operand: usize) -> u32 {
        let value = inst.operands.get(operand);
        value.and_then(|id| self.types.get(id)).map_or(0, |&ty| ty)
    }

    fn type_of(&self, inst: Inst<'_>, operand: usize) -> Type<'a> {
        self.module.ty(self.type_id(inst, operand))
    }

    fn is_texture(&self, inst: Inst<'_>) -> bool {
        let has_texture = match self.type_of(inst, 2).kind {
            Kind::Image(image) | Kind::SampledImage(image) => !image.storage,
            _ => false,
        };
        // The others that start with a texture only pass it on.
        has_texture && self.type_of(inst, 1).scalars > 0
    }

    fn cost(&self, inst: Inst<'_>) -> u64 {
        let scalars = |operand| self.type_of(inst, operand).scalars;
        let length = |operand| match self.type_of(inst, operand).kind {
            Kind::Array { length, .. } => length.unwrap_or(0),
            _ => scalars(operand),
        };
        match inst.op {
            op if is_free(op) => 0,
            Op::Store => scalars(1),
            Op::CopyMemory => {
                self.module
                    .ty(self.module.pointee(self.type_id(inst, 0)))
                    .scalars
            }
            Op::Dot | Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
                scalars(1).saturating_mul(dot(length(2)))
            }
            Op::Any | Op::All => scalars(2).saturating_sub(1),
            Op::ExtInst => match inst.after(2) {
                [set, ..] if self.module.non_semantic_sets.contains(set) => 0,
                &[set, op, ..] if set == self.module.glsl_set => {
                    extended(op, scalars(1).min(16), length(4).min(16))
                }
                _ => scalars(1),
            },
            Op::FunctionCall | Op::ImageRead | Op::ImageWrite => 1,
            _ if self.module.result(inst).is_none() || self.is_texture(inst) => 1,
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

fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(op as u32))
        || matches!(
            op,
            Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT
        )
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
