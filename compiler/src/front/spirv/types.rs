//! A module's types, which `snout_spirv` models, under the names that the compiler has for them.

use snout_spirv::{Id, Image, Kind, Scalar, ScalarKind, Size};
use spirv::Dim;

use super::module::Module;
use super::{Result, unsupported};
use crate::error::SpirvFeature;
use crate::interface::reflection::{DataType, Dimension, NumericType, ScalarType, TextureType};

pub(super) fn scalar_type(Scalar { kind, bits }: Scalar) -> Result<ScalarType> {
    match (kind, bits) {
        (ScalarKind::Bool, _) => Ok(ScalarType::Bool),
        (ScalarKind::Uint | ScalarKind::Sint, 8 | 16 | 32 | 64) => {
            Ok(ScalarType::integer(bits.into(), kind == ScalarKind::Sint))
        }
        (ScalarKind::Float, 16) => Ok(ScalarType::Float16),
        (ScalarKind::Float, 32) => Ok(ScalarType::Float),
        (ScalarKind::Float, 64) => Ok(ScalarType::Double),
        _ => Err(unsupported(SpirvFeature::Width(bits.into()))),
    }
}

pub(super) fn texture_type(image: Image) -> Option<TextureType> {
    let dimension = match image.dim {
        Dim::Dim1D => Dimension::D1,
        Dim::Dim2D | Dim::DimSubpassData => Dimension::D2,
        Dim::Dim3D => Dimension::D3,
        Dim::DimCube => Dimension::Cube,
        Dim::DimBuffer => Dimension::Buffer,
        _ => return None,
    };
    Some(TextureType {
        dimension,
        texel: scalar_type(image.texel).ok().filter(|it| it.bits() == 32)?,
        shadow: image.depth,
        arrayed: image.arrayed,
        multisampled: image.multisampled,
    })
}

pub(super) fn scalars_in(size: Size) -> usize {
    (size.scalars as usize).saturating_add(size.pointers as usize)
}

impl Module<'_> {
    /// The 32-bit words that the numbers of a type take without padding.
    pub(super) fn words(&self, ty: Id) -> u32 {
        self.ty(ty).size.words
    }

    /// Whether the IR holds a value of this type as one scalar, as it does a pointer.
    pub(super) fn is_scalar(&self, ty: Id) -> bool {
        matches!(self.ty(ty).kind, Kind::Scalar(_) | Kind::Pointer { .. })
    }

    /// The number of those in a value.
    pub(super) fn scalars(&self, ty: Id) -> usize {
        scalars_in(self.ty(ty).size)
    }

    pub(super) fn has_textures(&self, ty: Id) -> bool {
        self.ty(ty).size.handles > 0
    }

    /// The type of a member, or of any element, column or component.
    pub(super) fn part_type(&self, ty: Id, index: u32) -> Option<Id> {
        match self.ty(ty).elements() {
            Some((element, _)) => Some(element),
            None => Some(self.members(ty).get(index as usize)?.ty),
        }
    }

    /// The number of parts, which for a runtime array is one.
    pub(super) fn parts(&self, ty: Id) -> u32 {
        match self.ty(ty).elements() {
            Some((_, length)) => length.unwrap_or(1),
            None => self.members(ty).len() as u32,
        }
    }

    /// What is inside any arrays, and their lengths from the outermost on.
    pub(super) fn without_arrays(&self, mut ty: Id) -> (Id, Vec<u32>) {
        let mut lengths = Vec::new();
        while let Kind::Array {
            element, length, ..
        } = self.ty(ty).kind
        {
            lengths.push(length.unwrap_or(1));
            ty = element;
        }
        (ty, lengths)
    }

    /// The type, if it is a scalar, a vector or a matrix. An address is a `uint64_t`.
    pub(super) fn numeric_type(&self, ty: Id) -> Option<NumericType> {
        let (columns, rows) = match self.ty(ty).kind {
            Kind::Scalar(_) | Kind::Pointer { .. } => (1, 1),
            Kind::Vector { length, .. } => (1, length),
            Kind::Matrix { column, length } => (length, self.parts(column)),
            _ => return None,
        };
        Some(NumericType {
            scalar: scalar_type(self.ty(ty).scalar?).ok()?,
            columns: columns as u8,
            rows: rows as u8,
        })
    }

    /// The type, if it is no array or struct, and reflection has a name for it.
    pub(super) fn basic(&self, ty: Id) -> Option<DataType> {
        match self.ty(ty).kind {
            Kind::Image(image) if image.storage => texture_type(image).map(DataType::Image),
            Kind::Image(image) | Kind::SampledImage(image) => {
                texture_type(image).map(DataType::Sampler)
            }
            _ => self.numeric_type(ty).map(DataType::Numeric),
        }
    }
}
