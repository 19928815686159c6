//! Accesses at buffer addresses. Only a device knows which are wild, so it guards them.

use smallvec::smallvec;
use spirv::{MemoryAccess, Op as Sp, StorageClass};

use super::function::FunctionWriter;
use super::intrinsics::components;
use super::writer::Words;
use crate::ir::{Intrinsic, IntrinsicKind as Kind, Role};

impl FunctionWriter<'_, '_> {
    pub(super) fn at_address(&mut self, it: &Intrinsic) {
        let ty = self.accessed_type(it);
        self.out.require_for_address(ty);
        let scalar = self.out.scalar(ty);
        let pointer_type = self
            .out
            .pointer(StorageClass::PhysicalStorageBuffer, scalar);
        let parts = components(it, Role::Address);
        let cast = match parts.len() {
            1 => Sp::ConvertUToPtr,
            _ => Sp::Bitcast,
        };
        let address = self.vector(&parts);
        let pointer = self.pure(cast, pointer_type, &[address]);
        if it.kind.is_atomic() {
            return self.atomic(it, pointer, false);
        }
        let mut access = MemoryAccess::ALIGNED;
        access.set(MemoryAccess::VOLATILE, it.has(Role::Coherent));
        let mut operands: Words = smallvec![pointer];
        operands.extend(self.operand(it, Role::Data));
        operands.extend([access.bits(), ty.bits() / 8]);
        match it.kind {
            Kind::AddressLoad => self.ids[it.results[0]] = self.emit(Sp::Load, scalar, &operands),
            _ => self.code.push(Sp::Store, &operands),
        }
    }
}
