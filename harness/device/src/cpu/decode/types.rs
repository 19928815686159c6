//! How values lie in registers. The device cares only for the shapes of types: each instruction
//! says what its bits mean.

use snout_spirv::{Id, Kind, Scalar, ScalarKind, Size, Type};
use spirv::{Decoration, Dim};

use super::{Decoder, invalid};
use crate::cpu::alu::Class;
use crate::cpu::bytecode::WORD_BYTES;
use crate::{Result, Unsupported};

/// The registers that a value of this size takes, saturating. An image or sampler takes one, which
/// holds its resource slots, and a pointer two: an offset and a slot.
#[inline]
pub(super) fn registers(size: Size) -> u32 {
    let others = size.handles.saturating_add(size.pointers.saturating_mul(2));
    size.words.saturating_add(others)
}

/// The width of the scalars of a type. Whatever is no number counts as words.
#[inline]
pub(super) fn bits_of(ty: &Type<'_>) -> u8 {
    match ty.scalar {
        Some(scalar) if scalar.kind != ScalarKind::Bool => scalar.bits,
        _ => 32,
    }
}

/// How the scalars of a type are widened, where no instruction says.
pub(super) fn class_of(ty: &Type<'_>) -> Class {
    match ty.scalar.map(|scalar| scalar.kind) {
        Some(ScalarKind::Float) => Class::Float,
        Some(ScalarKind::Sint) => Class::Signed,
        _ => Class::Unsigned,
    }
}

/// The coordinates that address an image of this dimension, without a layer.
pub(super) fn axes(dim: Dim) -> Result<usize> {
    match dim {
        Dim::Dim1D | Dim::DimBuffer => Ok(1),
        Dim::Dim2D | Dim::DimSubpassData => Ok(2),
        Dim::Dim3D | Dim::DimCube => Ok(3),
        dim => Err(Unsupported::ImageDimension(dim).into()),
    }
}

/// Refuses a type that the device cannot hold.
pub(super) fn check_type(ty: &Type<'_>) -> Result<()> {
    match ty.kind {
        Kind::Scalar(Scalar { kind, bits }) => match (kind, bits) {
            (ScalarKind::EncodedFloat, _) => Err(Unsupported::EncodedFloats.into()),
            (ScalarKind::Bool, _) | (_, 16 | 32 | 64) => Ok(()),
            (ScalarKind::Uint | ScalarKind::Sint, 8) => Ok(()),
            _ => Err(Unsupported::Width(bits).into()),
        },
        Kind::Image(image) => axes(image.dim).map(drop),
        Kind::Other(op) => Err(Unsupported::Declaration(op).into()),
        _ => Ok(()),
    }
}

impl Decoder<'_> {
    /// Refuses an explicit layout that puts a scalar between the places that it may have.
    pub(super) fn check_layout(&self, ty: &Type<'_>) -> Result<()> {
        let check = |decoration: Decoration, bytes: Option<u32>, part: Id| {
            // A 64-bit scalar is accessed as two words, and a compiler may pack it as those.
            let alignment = u32::from(self.module.ty(part).alignment).min(WORD_BYTES);
            match bytes {
                Some(bytes) if !bytes.is_multiple_of(alignment) => Err(invalid(format!(
                    "{decoration:?} {bytes} is not a multiple of {alignment}"
                ))),
                _ => Ok(()),
            }
        };
        if let Kind::Array {
            element, stride, ..
        } = ty.kind
        {
            check(Decoration::ArrayStride, stride, element)?;
        }
        for member in self.module.members(ty.id) {
            check(Decoration::Offset, member.offset, member.ty)?;
            check(Decoration::MatrixStride, member.matrix.stride, member.ty)?;
        }
        Ok(())
    }

    /// Refuses an id that is no type.
    #[inline]
    pub(super) fn type_id(&self, id: Id) -> Result<Id> {
        match self.module.find_type(id) {
            Some(_) => Ok(id),
            None => Err(invalid(format!("%{id} is not a type"))),
        }
    }

    /// The [`registers`] that a value of a type takes.
    #[inline]
    pub(super) fn word_count(&self, ty: Id) -> u32 {
        registers(self.module.ty(ty).size)
    }

    /// The type of one part of a composite value, and where its words start.
    pub(super) fn part_of_type(&self, ty: Id, index: u32) -> Result<(Id, u32)> {
        match self.module.part(ty, index) {
            Some((part, before)) => Ok((part, registers(before))),
            None => Err(invalid(format!("%{ty} has no part {index}"))),
        }
    }

    /// The components of a vector, or of a column of a matrix. A scalar has one.
    pub(super) fn rows(&self, ty: Id) -> usize {
        match self.module.ty(ty).kind {
            Kind::Vector { length, .. } => length as usize,
            Kind::Matrix { column, .. } => self.rows(column),
            _ => 1,
        }
    }
}
