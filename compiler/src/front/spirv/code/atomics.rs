//! Atomics and barriers. The IR's atomics order no other access, so a barrier does that for them.

use snout_spirv::{Id, Instruction};
use spirv::{MemorySemantics, Op as Sp, Scope, StorageClass};

use super::Reader;
use super::instruction::operands;
use super::items::{Item, Pointer, Root};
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
        Sp::AtomicFMinEXT => Kind::AtomicFMin,
        Sp::AtomicFMaxEXT => Kind::AtomicFMax,
        Sp::AtomicSMin => Kind::AtomicIMin,
        Sp::AtomicSMax => Kind::AtomicIMax,
        Sp::AtomicUMin => Kind::AtomicUMin,
        Sp::AtomicUMax => Kind::AtomicUMax,
        Sp::AtomicAnd => Kind::AtomicAnd,
        Sp::AtomicOr => Kind::AtomicOr,
        Sp::AtomicXor => Kind::AtomicXor,
        Sp::AtomicExchange => Kind::AtomicExchange,
        Sp::AtomicStore => Kind::AtomicStore,
        _ => return None,
    })
}

/// An atomic, but for where it works.
struct Atomic {
    kind: Kind,
    operands: Vec<Operand>,
    results: Vec<Type>,
}

impl Reader<'_> {
    /// `it` starts with the pointer.
    pub(super) fn atomic(&mut self, it: Instruction<'_>) -> Result<Vec<Value>> {
        let [pointer, scope, semantics] = it.first()?;
        let semantics = self.semantics(semantics)?;
        if semantics.intersects(RELEASING) {
            self.memory_barrier(scope)?;
        }
        let result = self.relaxed_atomic(pointer, it.skip(3))?;
        if semantics.intersects(ACQUIRING) {
            self.memory_barrier(scope)?;
        }
        Ok(result)
    }

    /// `it` starts after the first memory semantics.
    fn relaxed_atomic(&mut self, pointer: Id, it: Instruction<'_>) -> Result<Vec<Value>> {
        if let Item::Texel(source, texel) = self.item(pointer)? {
            let (place, image) = self.storage_image(source)?;
            let atomic = self.atomic_on(image.texel.ty(), it)?;
            return self.add_atomic(&atomic, Some(place), &texel);
        }
        let pointer = self.pointer(pointer)?;
        let ([ty], true) = (
            &*self.scalar_types(pointer.ty)?,
            self.module.is_scalar(pointer.ty),
        ) else {
            return Err(self.invalid("an atomic works on a scalar"));
        };
        let atomic = self.atomic_on(*ty, it)?;
        if let Some(base) = self.base_address(&pointer) {
            let address = [self.address(base, &pointer)?];
            return self.add_atomic(
                &atomic,
                None,
                &Vec::from_iter(operands(Role::Address, &address)),
            );
        }
        self.follow(&pointer, &atomic.results, |this, pointer| {
            let place = this.place(pointer)?;
            // GL's counters are coherent, so a plain load sees all that an atomic one would.
            if atomic.kind == Kind::AtomicLoad && this.is_counter(pointer) && *ty == Type::I32 {
                return Ok(vec![this.b.load(place, *ty)]);
            }
            this.add_atomic(&atomic, Some(place), &[])
        })
    }

    fn is_counter(&self, pointer: &Pointer) -> bool {
        matches!(pointer.root, Root::Global(id) if self.global(id).class == StorageClass::AtomicCounter)
    }

    /// `at` has the address, or the coordinates of a texel.
    fn add_atomic(
        &mut self,
        atomic: &Atomic,
        place: Option<Place>,
        at: &[Operand],
    ) -> Result<Vec<Value>> {
        let operands = [at, &atomic.operands].concat();
        self.intrinsic(atomic.kind, place, operands, &atomic.results)
    }

    fn atomic_on(&mut self, ty: Type, it: Instruction<'_>) -> Result<Atomic> {
        let mut all = Vec::new();
        let mut step = |by| Some(self.b.constant(Constant::int(ty, by)));
        let (kind, data) = match it.op {
            Sp::AtomicLoad => (Kind::AtomicLoad, None),
            Sp::AtomicIIncrement => (Kind::AtomicAdd, step(1)),
            Sp::AtomicIDecrement => (Kind::AtomicAdd, step(-1)),
            Sp::AtomicISub => {
                let data = self.scalar(it.first::<1>()?[0])?;
                if !self.b.ty(data).is_int() {
                    return Err(self.invalid("the value is not an integer"));
                }
                (Kind::AtomicAdd, Some(self.b.op(Op::INeg, &[data])))
            }
            Sp::AtomicCompareExchange => {
                let [_, data, expected] = it.first()?;
                all.extend(operands(Role::Compare, &[self.scalar(expected)?]));
                (Kind::AtomicCompareSwap, Some(self.scalar(data)?))
            }
            op => {
                let kind = kind_of(op).ok_or_else(|| unsupported(SpirvFeature::Instruction(op)))?;
                (kind, Some(self.scalar(it.first::<1>()?[0])?))
            }
        };
        all.extend(operands(Role::Data, data.as_slice()));
        Ok(Atomic {
            kind,
            operands: all,
            results: Vec::from_iter((kind != Kind::AtomicStore).then_some(ty)),
        })
    }

    fn semantics(&mut self, id: Id) -> Result<MemorySemantics> {
        Ok(MemorySemantics::from_bits_retain(
            self.constant_operand(id)?,
        ))
    }

    pub(super) fn memory_barrier(&mut self, scope: Id) -> Result<()> {
        let kind = match Scope::from_u32(self.constant_operand(scope)?) {
            Some(Scope::Subgroup) => Kind::SubgroupMemoryBarrier,
            Some(Scope::Workgroup) => Kind::GroupMemoryBarrier,
            _ => Kind::MemoryBarrier,
        };
        self.intrinsic(kind, None, Vec::new(), &[]).map(drop)
    }

    pub(super) fn control_barrier(&mut self, it: Instruction<'_>) -> Result<()> {
        let [execution, memory, semantics] = it.first()?;
        let semantics = self.semantics(semantics)?;
        let is_local = self.constant_operand(memory)? == Scope::Subgroup as u32;
        let (kind, orders_more) = match Scope::from_u32(self.constant_operand(execution)?) {
            Some(Scope::Workgroup) => (Kind::Barrier, semantics.intersects(DEVICE_MEMORY)),
            Some(Scope::Subgroup) => (Kind::SubgroupBarrier, !is_local && !semantics.is_empty()),
            _ => return Err(self.invalid("a barrier waits for a subgroup or a workgroup")),
        };
        if orders_more {
            self.memory_barrier(memory)?;
        }
        self.intrinsic(kind, None, Vec::new(), &[]).map(drop)
    }
}
