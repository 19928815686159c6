//! How GL sees a module's types. It spells them out as *leaves*: values of a basic type, or
//! one-dimensional arrays of one.

use snout_spirv::{Id, Image, Kind, Member, Scalar, ScalarKind};
use spirv::Dim;

use super::module::Module;
use super::{Result, invalid, unsupported};
use crate::error::SpirvFeature;
use crate::interface::reflection::{
    DataType, Dimension, NumericType, Placement, ScalarType, TextureType, TopLevelArray,
};
use crate::limits;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    /// The id of `ty`.
    pub(super) id: Id,
    pub(super) ty: DataType,
    /// That of a runtime array is 0.
    pub(super) array_size: Option<u32>,
    /// Where the layout decorations put it.
    pub(super) placement: Placement,
    pub(super) top_level: TopLevelArray,
}

impl Leaf {
    pub(super) fn count(&self) -> u32 {
        self.array_size.unwrap_or(1)
    }
}

pub(super) fn scalar_type(Scalar { kind, bits }: Scalar) -> Result<ScalarType> {
    match (kind, bits) {
        (ScalarKind::Bool, _) => Ok(ScalarType::Bool),
        (ScalarKind::Uint, 32) => Ok(ScalarType::Uint),
        (ScalarKind::Sint, 32) => Ok(ScalarType::Int),
        (ScalarKind::Float, 32) => Ok(ScalarType::Float),
        (ScalarKind::Uint, 64) => Ok(ScalarType::Uint64),
        (ScalarKind::Sint, 64) => Ok(ScalarType::Int64),
        (ScalarKind::Float, 64) => Ok(ScalarType::Double),
        _ => Err(unsupported(SpirvFeature::Width(bits.into()))),
    }
}

/// A sampler or an image, as GL calls them.
fn texture_type(image: Image) -> Result<DataType> {
    let dimension = match image.dim {
        Dim::Dim1D => Dimension::D1,
        Dim::Dim2D => Dimension::D2,
        Dim::Dim3D => Dimension::D3,
        Dim::DimCube => Dimension::Cube,
        Dim::DimBuffer => Dimension::Buffer,
        _ => return Err(invalid("an image has a dimension that GL lacks")),
    };
    let ty = TextureType {
        dimension,
        texel: scalar_type(image.texel)?,
        shadow: image.depth,
        arrayed: image.arrayed,
        multisampled: image.multisampled,
    };
    Ok(match image.storage {
        true => DataType::Image(ty),
        false => DataType::Sampler(ty),
    })
}

fn member_placement(member: &Member) -> Placement {
    Placement {
        offset: member.offset.unwrap_or(0),
        array_stride: 0,
        matrix_stride: member.matrix.stride.unwrap_or(0),
        row_major: member.matrix.row_major,
    }
}

impl Module<'_> {
    /// Refuses the types that GL lacks, and counts the leaves of the others.
    pub(super) fn check_types(&mut self) -> Result<()> {
        for index in 0..self.types.len() {
            let ty = self.types[index];
            let leaves = match ty.kind {
                Kind::Scalar(scalar) => scalar_type(scalar).map(|_| 1)?,
                Kind::Image(image) if image.dim == Dim::DimRect => {
                    return Err(unsupported(SpirvFeature::RectangleTextures));
                }
                Kind::Array {
                    element, length, ..
                } if self.basic(element).is_none() => {
                    self.leaf_count(element).saturating_mul(length.unwrap_or(1))
                }
                Kind::Struct { .. } => {
                    let counts = self.members(ty.id).iter().map(|it| self.leaf_count(it.ty));
                    counts.fold(0, u32::saturating_add)
                }
                _ => 1,
            };
            if leaves > 1 {
                self.leaf_counts.insert(ty.id, leaves);
            }
        }
        Ok(())
    }

    fn leaf_count(&self, ty: Id) -> u32 {
        self.leaf_counts.get(&ty).copied().unwrap_or(1)
    }

    /// The 32-bit words that the numbers of a type take without padding.
    pub(super) fn words(&self, ty: Id) -> u32 {
        self.ty(ty).size.words
    }

    /// How many values of the type `wanted` a value of the type `within` holds.
    pub(super) fn count_of(&self, wanted: Id, within: Id) -> u32 {
        let (inner, count) = self.innermost(within);
        let members = self.members(inner).iter();
        let members = members.filter(|member| self.has_textures(member.ty));
        let nested = members.map(|member| self.count_of(wanted, member.ty));
        let each = nested.fold(u32::from(inner == wanted), u32::saturating_add);
        each.saturating_mul(count.unwrap_or(1))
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

    /// GL's name for a scalar, vector or matrix type.
    pub(super) fn numeric_type(&self, ty: Id) -> Option<NumericType> {
        let (columns, rows) = match self.ty(ty).kind {
            Kind::Scalar(_) => (1, 1),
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

    /// GL's name for a type that is no array or struct.
    pub(super) fn basic(&self, ty: Id) -> Option<DataType> {
        match self.ty(ty).kind {
            Kind::Image(image) | Kind::SampledImage(image) => texture_type(image).ok(),
            _ => self.numeric_type(ty).map(DataType::Numeric),
        }
    }

    /// The leaves of a type, in order.
    pub(super) fn leaves(&self, ty: Id) -> Result<Vec<Leaf>> {
        Walk::new(self, false).of(ty)
    }

    /// The leaves that GL lists for a storage block. Of an array of aggregates at its top, they
    /// are those of the first element.
    pub(super) fn storage_leaves(&self, block: Id) -> Result<Vec<Leaf>> {
        Walk::new(self, true).of(block)
    }

    /// The bytes up to the end of a type with layout decorations. `matrix` has those of a matrix.
    pub(super) fn extent(&self, id: Id, matrix: Placement) -> u32 {
        let repeated = |count: u32, stride: u32, last: u32| {
            stride.saturating_mul(count - 1).saturating_add(last)
        };
        if let Some(ty) = self.numeric_type(id) {
            let (vectors, length) = match matrix.row_major && ty.columns > 1 {
                true => (ty.rows, ty.columns),
                false => (ty.columns, ty.rows),
            };
            let vector = u32::from(length) * ty.scalar.size();
            return repeated(vectors.into(), matrix.matrix_stride, vector);
        }
        if let Kind::Array {
            element,
            length,
            stride,
        } = self.ty(id).kind
        {
            let last = self.extent(element, matrix);
            return repeated(length.unwrap_or(1), stride.unwrap_or(0), last);
        }
        let ends = self.members(id).iter().map(|member| {
            let place = member_placement(member);
            place.offset.saturating_add(self.extent(member.ty, place))
        });
        ends.max().unwrap_or(0)
    }

    /// Fails if the type has too many leaves to visit.
    pub(super) fn check_leaves(&self, ty: Id) -> Result<()> {
        Ok(limits::LEAVES.check(self.leaf_count(ty))?)
    }
}

struct Walk<'m> {
    module: &'m Module<'m>,
    is_storage_block: bool,
    top_level: TopLevelArray,
    found: Vec<Leaf>,
}

impl<'m> Walk<'m> {
    fn new(module: &'m Module<'m>, is_storage_block: bool) -> Self {
        Walk {
            module,
            is_storage_block,
            top_level: TopLevelArray::NONE,
            found: Vec::new(),
        }
    }

    fn of(mut self, ty: Id) -> Result<Vec<Leaf>> {
        self.module.check_leaves(ty)?;
        self.visit(ty, Placement::default(), 0)?;
        Ok(self.found)
    }

    fn visit(&mut self, id: Id, place: Placement, depth: u32) -> Result<()> {
        let module = self.module;
        match module.ty(id).kind {
            Kind::Array {
                element,
                length,
                stride,
            } => self.array(element, length, stride.unwrap_or(0), place, depth),
            Kind::Struct { .. } => module.members(id).iter().try_for_each(|member| {
                let mut inner = member_placement(member);
                inner.offset = inner.offset.saturating_add(place.offset);
                self.visit(member.ty, inner, depth + 1)
            }),
            _ => self.leaf(id, None, place),
        }
    }

    fn array(
        &mut self,
        element: Id,
        length: Option<u32>,
        stride: u32,
        mut place: Placement,
        depth: u32,
    ) -> Result<()> {
        let size = length.unwrap_or(0);
        if self.module.basic(element).is_some() {
            place.array_stride = stride;
            return self.leaf(element, Some(size), place);
        }
        if self.is_storage_block && depth == 1 {
            self.top_level = TopLevelArray { size, stride };
            self.visit(element, place, depth + 1)?;
            self.top_level = TopLevelArray::NONE;
            return Ok(());
        }
        for _ in 0..length.unwrap_or(1) {
            self.visit(element, place, depth + 1)?;
            place.offset = place.offset.saturating_add(stride);
        }
        Ok(())
    }

    fn leaf(&mut self, id: Id, array_size: Option<u32>, placement: Placement) -> Result<()> {
        let ty = self
            .module
            .basic(id)
            .ok_or_else(|| invalid("an interface variable has a type that GL lacks"))?;
        self.found.push(Leaf {
            id,
            ty,
            array_size,
            placement,
            top_level: self.top_level,
        });
        Ok(())
    }
}
