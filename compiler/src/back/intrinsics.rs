//! Derivatives, interpolation, atomics, barriers and geometry output. `images`, `addresses` and
//! `subgroups` have the rest.

use smallvec::{SmallVec, smallvec};
use snout_spirv::Note;
use spirv::{Capability, GlslStd450Op as Glsl, MemorySemantics, Op as Sp, Scope};

use super::capabilities;
use super::function::FunctionWriter;
use super::writer::{Id, Words};
use crate::Stage;
use crate::ir::{Effect, Intrinsic, IntrinsicKind as Kind, Place, Role, Shape, Type, Value};

/// The semantics of a barrier that orders every kind of memory.
const ALL_MEMORY: MemorySemantics = MemorySemantics::ACQUIRE_RELEASE
    .union(MemorySemantics::UNIFORM_MEMORY)
    .union(MemorySemantics::WORKGROUP_MEMORY)
    .union(MemorySemantics::IMAGE_MEMORY);

/// The instruction of a kind of intrinsic that always has the same one.
fn opcode(kind: Kind) -> Sp {
    match kind {
        Kind::AtomicAdd => Sp::AtomicIAdd,
        Kind::AtomicIMin => Sp::AtomicSMin,
        Kind::AtomicIMax => Sp::AtomicSMax,
        Kind::AtomicUMin => Sp::AtomicUMin,
        Kind::AtomicUMax => Sp::AtomicUMax,
        Kind::AtomicFAdd => Sp::AtomicFAddEXT,
        Kind::AtomicFMin => Sp::AtomicFMinEXT,
        Kind::AtomicFMax => Sp::AtomicFMaxEXT,
        Kind::AtomicLoad => Sp::AtomicLoad,
        Kind::AtomicStore => Sp::AtomicStore,
        Kind::AtomicAnd => Sp::AtomicAnd,
        Kind::AtomicOr => Sp::AtomicOr,
        Kind::AtomicXor => Sp::AtomicXor,
        Kind::AtomicExchange => Sp::AtomicExchange,
        Kind::AtomicCompareSwap => Sp::AtomicCompareExchange,
        Kind::Ddx => Sp::DPdx,
        Kind::Ddy => Sp::DPdy,
        Kind::DdxFine => Sp::DPdxFine,
        Kind::DdyFine => Sp::DPdyFine,
        Kind::DdxCoarse => Sp::DPdxCoarse,
        Kind::DdyCoarse => Sp::DPdyCoarse,
        _ => unreachable!("`{}` has no one opcode", kind.name()),
    }
}

/// The components of the operand that has this role.
pub(super) fn components(intrinsic: &Intrinsic, role: Role) -> SmallVec<[Value; 4]> {
    intrinsic.operand(role).collect()
}

impl FunctionWriter<'_, '_> {
    pub(super) fn intrinsic(&mut self, it: &Intrinsic) {
        let Some(place) = &it.place else {
            return self.intrinsic_without_place(it);
        };
        if it.kind.effect() == Effect::Writes {
            self.guard_write(place, &it.results, |this, access, path| {
                match access.shape {
                    Shape::Image(image) => this.write_image(it, image, access, path),
                    shape => {
                        let pointer = this.pointer(place, path, shape);
                        this.atomic(it, pointer, false);
                    }
                }
            });
        } else {
            self.guard_read(place, &it.results, |this, access, path| {
                match access.shape {
                    Shape::Image(image) => this.read_image(it, image, access, path),
                    Shape::Array { .. } => this.ids[it.results[0]] = this.open_length(place, path),
                    shape => this.interpolate(it, place, path, shape),
                }
            });
        }
    }

    /// The operand that has this role as one scalar or vector, if there is such an operand.
    pub(super) fn operand(&mut self, it: &Intrinsic, role: Role) -> Option<Id> {
        let components = components(it, role);
        (!components.is_empty()).then(|| self.vector(&components))
    }

    fn intrinsic_without_place(&mut self, it: &Intrinsic) {
        match it.kind {
            Kind::BeginInterlock => self.code.push(Sp::BeginInvocationInterlockEXT, &[]),
            Kind::EndInterlock => self.code.push(Sp::EndInvocationInterlockEXT, &[]),
            Kind::Barrier => self.control_barrier(),
            Kind::MemoryBarrier => self.memory_barrier(Scope::Device),
            Kind::GroupMemoryBarrier => self.memory_barrier(Scope::Workgroup),
            Kind::EmitVertex => self.primitive(it, Sp::EmitVertex, Sp::EmitStreamVertex),
            Kind::EndPrimitive => self.primitive(it, Sp::EndPrimitive, Sp::EndStreamPrimitive),
            Kind::SubgroupBarrier => {
                let semantics = ALL_MEMORY.bits();
                let operands = [Scope::Subgroup as u32, Scope::Subgroup as u32, semantics];
                self.barrier(Sp::ControlBarrier, &operands);
            }
            Kind::SubgroupMemoryBarrier => self.memory_barrier(Scope::Subgroup),
            Kind::Clock => self.clock(it),
            Kind::Note => self.note(it),
            Kind::Demote => {
                self.out.require(Capability::DemoteToHelperInvocation);
                self.code.push(Sp::DemoteToHelperInvocation, &[]);
            }
            Kind::IsHelper => {
                self.out.require(Capability::DemoteToHelperInvocation);
                let result = self.vector_result(Sp::IsHelperInvocationEXT, it, &[], false);
                self.ids[it.results[0]] = result;
            }
            kind if kind.effect() == Effect::Subgroup => self.across_subgroup(it),
            _ if it.has(Role::Address) => self.at_address(it),
            derivative => {
                if !matches!(derivative, Kind::Ddx | Kind::Ddy) {
                    self.out.require(Capability::DerivativeControl);
                }
                let ty = self.out.scalar(Type::F32);
                let data = self.operand(it, Role::Data);
                self.ids[it.results[0]] = self.emit(opcode(derivative), ty, data.as_slice());
            }
        }
    }

    fn note(&mut self, it: &Intrinsic) {
        let data = components(it, Role::Data);
        let number = self.values.as_constant(data[0]).map_or(0, |it| it.bits());
        self.out.extension("SPV_KHR_non_semantic_info");
        let mut operands: Words = smallvec![self.out.import(Note::SET), number as u32];
        operands.extend(self.ids_of(&data[1..]));
        let void = self.out.ty(Sp::TypeVoid, &[]);
        self.emit(Sp::ExtInst, void, &operands);
    }

    fn control_barrier(&mut self) {
        // In a tessellation control shader the instruction orders the outputs by itself.
        let (memory, semantics) = match self.globals.module.stage {
            Stage::Compute => {
                let order = MemorySemantics::ACQUIRE_RELEASE;
                (Scope::Workgroup, order | MemorySemantics::WORKGROUP_MEMORY)
            }
            _ => (Scope::Invocation, MemorySemantics::empty()),
        };
        let operands = [Scope::Workgroup as u32, memory as u32, semantics.bits()];
        self.barrier(Sp::ControlBarrier, &operands);
    }

    fn memory_barrier(&mut self, scope: Scope) {
        self.barrier(Sp::MemoryBarrier, &[scope as u32, ALL_MEMORY.bits()]);
    }

    /// The `numbers` are its scopes and then its semantics.
    fn barrier(&mut self, op: Sp, numbers: &[u32]) {
        if numbers[0] == Scope::Subgroup as u32 {
            self.out.require(Capability::GroupNonUniform);
        }
        let operands: Words = numbers.iter().map(|&n| self.out.constant(n)).collect();
        self.code.push(op, &operands);
    }

    fn primitive(&mut self, it: &Intrinsic, on_first_stream: Sp, on_any_stream: Sp) {
        let stream = it.operand(Role::Stream).next();
        match stream.filter(|&stream| self.bounds.upper(stream) > 0) {
            Some(stream) => {
                self.out.require(Capability::GeometryStreams);
                let stream = self.id(stream);
                self.code.push(on_any_stream, &[stream]);
            }
            None => self.code.push(on_first_stream, &[]),
        }
    }

    fn interpolate(&mut self, it: &Intrinsic, place: &Place, path: &[Id], shape: &Shape) {
        self.out.require(Capability::InterpolationFunction);
        let input = self.pointer(place, path, shape);
        let operands = match (
            self.operand(it, Role::Sample),
            self.operand(it, Role::Offset),
        ) {
            (Some(sample), _) => self.glsl_operands(Glsl::InterpolateAtSample, &[input, sample]),
            (_, Some(offset)) => self.glsl_operands(Glsl::InterpolateAtOffset, &[input, offset]),
            _ => self.glsl_operands(Glsl::InterpolateAtCentroid, &[input]),
        };
        let ty = self.out.scalar(Type::F32);
        self.ids[it.results[0]] = self.emit(Sp::ExtInst, ty, &operands);
    }

    /// The type of what an access to memory reads or writes.
    pub(super) fn accessed_type(&self, it: &Intrinsic) -> Type {
        let value = it.operand(Role::Data).next();
        self.values.ty(value.unwrap_or_else(|| it.results[0]))
    }

    pub(super) fn atomic(&mut self, it: &Intrinsic, pointer: Id, is_signed: bool) {
        let ty = self.accessed_type(it);
        self.out.require(capabilities::of_atomic(it.kind, ty));
        let relaxed = self.out.constant(MemorySemantics::empty().bits());
        let mut operands: Words =
            smallvec![pointer, self.out.constant(Scope::Device as u32), relaxed];
        if it.kind == Kind::AtomicCompareSwap {
            operands.push(relaxed);
        }
        for value in it.operand(Role::Data).chain(it.operand(Role::Compare)) {
            operands.push(if is_signed {
                self.signed_vector(&[value])
            } else {
                self.id(value)
            });
        }
        let op = opcode(it.kind);
        match it.results.first() {
            Some(&old) => self.ids[old] = self.vector_result(op, it, &operands, is_signed),
            None => self.code.push(op, &operands),
        }
    }

    /// Adds an instruction that gives all the results of `it` as one scalar or vector, and
    /// returns that with the IR's own type.
    pub(super) fn vector_result(
        &mut self,
        op: Sp,
        it: &Intrinsic,
        operands: &[u32],
        is_signed: bool,
    ) -> Id {
        let count = it.results.len();
        let ty = self.out.vector(self.values.ty(it.results[0]), count);
        let add = match it.kind.effect() {
            Effect::None => Self::pure,
            _ => Self::emit,
        };
        if !is_signed {
            return add(self, op, ty, operands);
        }
        let signed = self.out.signed();
        let signed = self.out.vector_of(signed, count);
        let result = add(self, op, signed, operands);
        if !it.results.iter().any(|&result| self.is_used(result)) {
            return self.out.zero(Type::I32);
        }
        self.pure(Sp::Bitcast, ty, &[result])
    }
}
