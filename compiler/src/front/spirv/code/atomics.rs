//! Atomics and barriers. The IR's atomics order no other access, so a barrier does that for them.

use snout_spirv::{Id, Instruction};
use spirv::{MemorySemantics, Op as Sp, Scope, StorageClass};

use super::Reader;
use super::instruction::operands;
use super::items::{Item, Root};
use crate::error::SpirvFeature;
use crate::front::spirv::{Result, unsupported};
use crate::ir::{Constant, IntrinsicKind as Kind, Op, Operand, Place, Role, Type, Value};

const ACQUIRING: MemorySemantics = MemorySemantics::ACQUIRE
    .union(MemorySemantics::ACQUIRE_RELEASE)
    .union(MemorySemantics::SEQUENTIALLY_CONSISTENT);
const RELEASING: MemorySemantics = MemorySemantics::RELEASE
    .union(MemorySemantics::ACQUIRE_RELEASE)
    .union(MemorySemantics::SEQUENTIALLY_CONSISTENT);
/// What the IR's control barrier does not order by itself.
const DEVICE_MEMORY: MemorySemantics = MemorySemantics::UNIFORM_MEMORY
    .union(MemorySemantics::IMAGE_MEMORY)
    .union(MemorySemantics::ATOMIC_COUNTER_MEMORY);

/// The intrinsic of an atomic that has one operand of data.
fn kind_of(op: Sp) -> Option<Kind> {
    Some(match op {
        Sp::AtomicIAdd => Kind::AtomicAdd,
        Sp::AtomicFAddEXT => Kind::AtomicFAdd,
        Sp::AtomicSMin => Kind::AtomicIMin,
        Sp::AtomicSMax => Kind::AtomicIMax,
        Sp::AtomicUMin => Kind::AtomicUMin,
        Sp::AtomicUMax => Kind::AtomicUMax,
        Sp::AtomicAnd => Kind::AtomicAnd,
        Sp::AtomicOr => Kind::AtomicOr,
        Sp::AtomicXor => Kind::AtomicXor,
        Sp::AtomicExchange | Sp::AtomicStore => Kind::AtomicExchange,
        _ => return None,
    })
}

/// The scalar that an atomic works on.
struct Subject {
    place: Place,
    /// The coordinates of a texel.
    address: Vec<Operand>,
    ty: Type,
    is_counter: bool,
}

impl Reader<'_> {
    /// `it` starts with the pointer.
    pub(super) fn atomic(&mut self, it: Instruction<'_>) -> Result<Vec<Value>> {
        let [pointer, scope, semantics] = it.first()?;
        let subject = self.subject(pointer)?;
        let semantics = self.semantics(semantics)?;
        if semantics.intersects(RELEASING) {
            self.memory_barrier(scope)?;
        }
        let result = self.relaxed_atomic(subject, it.skip(3))?;
        if semantics.intersects(ACQUIRING) {
            self.memory_barrier(scope)?;
        }
        Ok(result)
    }

    fn subject(&mut self, pointer: Id) -> Result<Subject> {
        if let Item::Texel(source, address) = self.item(pointer)? {
            let (place, image) = self.storage_image(source)?;
            return Ok(Subject {
                place,
                address,
                ty: image.texel.ty(),
                is_counter: false,
            });
        }
        let pointer = self.pointer(pointer)?;
        let [ty] = *self.scalar_types(pointer.ty)? else {
            return Err(self.invalid("an atomic works on a scalar"));
        };
        let is_counter = matches!(pointer.root,
            Root::Global(id) if self.global(id).class == StorageClass::AtomicCounter);
        Ok(Subject {
            place: self.place(&pointer)?,
            address: Vec::new(),
            ty,
            is_counter,
        })
    }

    /// `it` starts after the first memory semantics.
    fn relaxed_atomic(&mut self, subject: Subject, it: Instruction<'_>) -> Result<Vec<Value>> {
        let ty = subject.ty;
        let mut all = subject.address;
        let (kind, data) = match it.op {
            Sp::AtomicLoad if subject.is_counter && ty == Type::I32 => {
                return Ok(vec![self.b.load(subject.place, ty)]);
            }
            // The IR has no atomic load, so these change nothing and give the old value.
            Sp::AtomicLoad if ty.is_float() => (Kind::AtomicFAdd, self.b.constant(-0.0f32)),
            Sp::AtomicLoad => (Kind::AtomicOr, self.b.values.zero(ty)),
            Sp::AtomicIIncrement => (Kind::AtomicAdd, self.b.constant(Constant::int(ty, 1))),
            Sp::AtomicIDecrement => (Kind::AtomicAdd, self.b.constant(Constant::int(ty, -1))),
            Sp::AtomicISub => {
                let data = self.scalar(it.first::<1>()?[0])?;
                if !self.b.ty(data).is_int() {
                    return Err(self.invalid("the value is not an integer"));
                }
                (Kind::AtomicAdd, self.b.op(Op::INeg, &[data]))
            }
            Sp::AtomicCompareExchange => {
                let [_, data, expected] = it.first()?;
                all.extend(operands(Role::Compare, &[self.scalar(expected)?]));
                (Kind::AtomicCompareSwap, self.scalar(data)?)
            }
            op => {
                let kind = kind_of(op).ok_or_else(|| unsupported(SpirvFeature::Instruction(op)))?;
                (kind, self.scalar(it.first::<1>()?[0])?)
            }
        };
        if ty == Type::F64 {
            return Err(unsupported(SpirvFeature::DoubleAtomics));
        }
        all.extend(operands(Role::Data, &[data]));
        self.intrinsic(kind, Some(subject.place), all, &[ty])
    }

    fn semantics(&mut self, id: Id) -> Result<MemorySemantics> {
        Ok(MemorySemantics::from_bits_retain(
            self.constant_operand(id)?,
        ))
    }

    pub(super) fn memory_barrier(&mut self, scope: Id) -> Result<()> {
        let kind = match Scope::from_u32(self.constant_operand(scope)?) {
            Some(Scope::Workgroup) => Kind::GroupMemoryBarrier,
            _ => Kind::MemoryBarrier,
        };
        self.intrinsic(kind, None, Vec::new(), &[]).map(drop)
    }

    pub(super) fn control_barrier(&mut self, it: Instruction<'_>) -> Result<()> {
        let [execution, memory, semantics] = it.first()?;
        if self.constant_operand(execution)? != Scope::Workgroup as u32 {
            return Err(unsupported(SpirvFeature::SubgroupBarriers));
        }
        if self.semantics(semantics)?.intersects(DEVICE_MEMORY) {
            self.memory_barrier(memory)?;
        }
        self.intrinsic(Kind::Barrier, None, Vec::new(), &[])
            .map(drop)
    }
}
