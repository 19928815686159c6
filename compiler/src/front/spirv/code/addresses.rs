//! Pointers into physical storage buffers, which are 64-bit addresses.

use snout_spirv::{Id, Kind, MatrixLayout, Target};
use spirv::Decoration;

use super::Reader;
use super::instruction::operands;
use super::items::{Pointer, Root};
use crate::front::spirv::Result;
use crate::ir::{IntrinsicKind, Op, Operand, Role, Type, Value};

/// Where something lies in a buffer. The constant part is apart, so that it is added only once.
#[derive(Clone, Copy)]
struct Spot {
    base: Value,
    offset: i64,
    ty: Id,
    /// That of the member which it is, or lies in.
    matrix: MatrixLayout,
    is_coherent: bool,
}

impl Reader<'_> {
    /// The address that a pointer's path starts from, if it starts from one.
    pub(super) fn base_address(&self, pointer: &Pointer) -> Option<Value> {
        match pointer.root {
            Root::Value(base, ty) if self.module.ty(ty).is_address() => Some(base),
            _ => None,
        }
    }

    pub(super) fn address(&mut self, base: Value, pointer: &Pointer) -> Result<Value> {
        let spot = self.spot(base, pointer)?;
        Ok(self.address_of(spot))
    }

    fn address_of(&mut self, spot: Spot) -> Value {
        if spot.offset == 0 {
            return spot.base;
        }
        let offset = self.b.constant(spot.offset.cast_unsigned());
        self.b.op(Op::IAdd, &[spot.base, offset])
    }

    fn spot(&mut self, base: Value, pointer: &Pointer) -> Result<Spot> {
        let mut spot = Spot {
            base,
            offset: 0,
            ty: self.root_type(pointer.root),
            matrix: MatrixLayout::default(),
            is_coherent: pointer.is_coherent,
        };
        for &index in &pointer.path {
            spot = match self.known(index) {
                Some(index) => self.part_at(spot, index)?,
                None => {
                    let wide = self.b.op(Op::I2I64, &[index]);
                    let base = self.advanced(spot.base, wide, self.stride(spot)?);
                    self.part_at(Spot { base, ..spot }, 0)?
                }
            };
        }
        Ok(spot)
    }

    /// The address that lies so many elements further on.
    pub(super) fn advanced(&mut self, address: Value, elements: Value, stride: u32) -> Value {
        let stride = self.b.constant(u64::from(stride));
        let bytes = self.b.op(Op::IMul, &[elements, stride]);
        self.b.op(Op::IAdd, &[address, bytes])
    }

    /// The bytes between the elements, columns or components of something.
    fn stride(&self, spot: Spot) -> Result<u32> {
        let ty = self.module.ty(spot.ty);
        let stride = match (ty.kind, spot.matrix.row_major) {
            (Kind::Array { stride, .. }, _) => stride,
            (Kind::Matrix { .. }, false) | (Kind::Vector { .. }, true) => spot.matrix.stride,
            _ => Some(ty.alignment.into()),
        };
        stride.ok_or_else(|| self.has_no_layout(spot))
    }

    fn has_no_layout(&self, spot: Spot) -> crate::CompileError {
        self.invalid(format!("the type %{} has no explicit layout", spot.ty))
    }

    fn part_at(&self, mut spot: Spot, index: u32) -> Result<Spot> {
        let module = self.module;
        let (ty, offset) = match module.ty(spot.ty).elements() {
            Some((element, _)) => {
                let stride = i64::from(self.stride(spot)?);
                (element, i64::from(index.cast_signed()) * stride)
            }
            None => {
                let member = module.members(spot.ty)[index as usize];
                let has = |it| module.has_decoration(Target::member(spot.ty, index), it);
                spot.is_coherent |= has(Decoration::Coherent) || has(Decoration::Volatile);
                spot.matrix = member.matrix;
                let offset = member.offset.ok_or_else(|| self.has_no_layout(spot))?;
                (member.ty, offset.into())
            }
        };
        let offset = spot.offset.wrapping_add(offset);
        Ok(Spot { ty, offset, ..spot })
    }

    /// For each scalar that a pointer reaches, the operands that say where it is.
    fn accesses(&mut self, base: Value, pointer: &Pointer) -> Result<Vec<Vec<Operand>>> {
        let mut accesses = Vec::new();
        let mut pending = vec![self.spot(base, pointer)?];
        while let Some(spot) = pending.pop() {
            if self.module.is_scalar(spot.ty) {
                self.spend(1)?;
                let address = self.address_of(spot);
                let coherent = spot.is_coherent.then(|| self.b.constant(true));
                let coherent = operands(Role::Coherent, coherent.as_slice());
                accesses.push(
                    operands(Role::Address, &[address])
                        .chain(coherent)
                        .collect(),
                );
            } else if self.module.scalars(spot.ty) > 0 {
                let parts = self.module.parts(spot.ty);
                self.spend_steps(parts as usize)?;
                for index in (0..parts).rev() {
                    pending.push(self.part_at(spot, index)?);
                }
            }
        }
        Ok(accesses)
    }

    pub(super) fn load_at(&mut self, base: Value, pointer: &Pointer) -> Result<Vec<Value>> {
        let types = self.scalar_types(pointer.ty)?;
        let accesses = self.accesses(base, pointer)?.into_iter();
        let load = |(access, &ty): (_, &Type)| {
            Ok(self.intrinsic(IntrinsicKind::AddressLoad, None, access, &[ty])?[0])
        };
        accesses.zip(types.iter()).map(load).collect()
    }

    pub(super) fn store_at(
        &mut self,
        base: Value,
        pointer: &Pointer,
        data: &[Value],
    ) -> Result<()> {
        for (mut access, &value) in self.accesses(base, pointer)?.into_iter().zip(data) {
            access.extend(operands(Role::Data, &[value]));
            self.intrinsic(IntrinsicKind::AddressStore, None, access, &[])?;
        }
        Ok(())
    }
}
