//! The members of blocks that references point at.

use super::builtin_call::operands;
use super::reference::Path;
use super::{Emit, Emitter, internal};
use crate::front::glsl::types::ReferenceId;
use crate::interface::reflection::ScalarType;
use crate::ir::{self, IntrinsicKind, Op, Operand, Role, Shape, Value};

/// A block at an address.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub(super) address: Value,
    /// A reference type of the unit at hand.
    pub(super) ty: ReferenceId,
}

impl Emitter<'_> {
    /// The address of the scalar at the end of a path.
    pub(super) fn address_of(&mut self, pointer: Pointer, path: &[Value]) -> Emit<Value> {
        let unit = self.unit;
        let referent = &unit.referents[&pointer.ty];
        let block = &unit[referent.block];
        let mut path = Path::from_slice(path);
        self.transpose_if_row_major(block, block.ty, &mut path);

        let (mut address, mut offset) = (pointer.address, 0_i64);
        let mut shape = &referent.shape;
        for index in path {
            let known = self.known(index);
            let stride = match (shape, known) {
                (Shape::Struct(members), Some(field)) => {
                    offset += i64::from(members[field as usize].offset.unwrap_or(0));
                    0
                }
                (Shape::Array { stride, .. }, _) => stride.unwrap_or(0),
                (Shape::Vector(ty, _), _) => ty.bits() / 8,
                _ => return Err(internal("a path leaves its block")),
            };
            // As in SPIR-V, every index is signed.
            match known {
                Some(index) => {
                    let bytes = i64::from(index.cast_signed()) * i64::from(stride);
                    offset = offset.wrapping_add(bytes);
                }
                None => {
                    let count = self.cast(index, ScalarType::Int, ScalarType::Int64);
                    let stride = self.b.constant(u64::from(stride));
                    let bytes = self.b.op(Op::IMul, &[count, stride]);
                    address = self.b.op(Op::IAdd, &[address, bytes]);
                }
            }
            shape = shape
                .part(known)
                .ok_or_else(|| internal("a path leaves its block"))?;
        }
        if offset == 0 {
            return Ok(address);
        }
        let offset = self.b.constant(offset.cast_unsigned());
        Ok(self.b.op(Op::IAdd, &[address, offset]))
    }

    /// The operands that name a scalar for a load or a store.
    fn access(&mut self, pointer: Pointer, path: &[Value]) -> Emit<Vec<Operand>> {
        let address = self.address_of(pointer, path)?;
        let mut all: Vec<_> = operands(Role::Address, &[address]).collect();
        let block = &self.unit[self.unit.referents[&pointer.ty].block];
        let member = self.member_at(block, path);
        if member.is_some_and(|member| member.qualifiers.memory.is_shared()) {
            all.extend(operands(Role::Coherent, &[self.b.constant(true)]));
        }
        Ok(all)
    }

    pub(super) fn load_at(
        &mut self,
        pointer: Pointer,
        path: &[Value],
        ty: ir::Type,
    ) -> Emit<Value> {
        let all = self.access(pointer, path)?;
        Ok(self
            .b
            .intrinsic(IntrinsicKind::AddressLoad, None, all, &[ty])[0])
    }

    pub(super) fn store_at(&mut self, pointer: Pointer, path: &[Value], value: Value) -> Emit {
        let mut all = self.access(pointer, path)?;
        all.extend(operands(Role::Data, &[value]));
        self.b
            .intrinsic(IntrinsicKind::AddressStore, None, all, &[]);
        Ok(())
    }
}
