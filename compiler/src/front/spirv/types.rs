//! The types of a module, and how GL spells them out as *leaves*: values of a basic type, or
//! one-dimensional arrays of one.

use spirv::{Decoration, Dim, Op, StorageClass};

use super::module::{Id, Inst, Module};
use super::{Result, invalid, unsupported};
use crate::error::SpirvFeature;
use crate::interface::reflection::{
    DataType, Dimension, NumericType, Placement, ScalarType, TextureType, TopLevelArray,
};
use crate::limits::Limit;

#[derive(Clone, Debug)]
pub(super) struct Type {
    pub(super) kind: Kind,
    /// The 32-bit words that its numbers take without padding. The count saturates.
    pub(super) words: u32,
    pub(super) has_textures: bool,
    /// A bound on the number of its leaves.
    leaves: u32,
    nesting: u32,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    /// With the type of a matrix's columns or a vector's components.
    Numeric(NumericType, Option<Id>),
    /// A sampler or an image, as GL calls them.
    Texture(DataType),
    Array(Id, Length),
    Struct(Vec<Id>),
    Pointer(StorageClass, Id),
    /// One that cannot be part of an interface.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Length {
    Known(u32),
    Runtime,
    /// The result of an `OpSpecConstantOp`.
    Computed,
}

impl Length {
    /// The number of elements, which for a runtime array is one.
    pub(super) fn count(self) -> u32 {
        match self {
            Length::Known(count) => count,
            Length::Runtime | Length::Computed => 1,
        }
    }
}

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

impl Module {
    /// An id that is no type has the kind `Other`.
    pub(super) fn ty(&self, id: Id) -> &Type {
        static OTHER: Type = Type {
            kind: Kind::Other,
            words: 0,
            has_textures: false,
            leaves: 1,
            nesting: 0,
        };
        self.types.get(&id).unwrap_or(&OTHER)
    }

    pub(super) fn pointee(&self, pointer: Id) -> Option<(StorageClass, Id)> {
        match self.ty(pointer).kind {
            Kind::Pointer(class, ty) => Some((class, ty)),
            _ => None,
        }
    }

    /// The type of a member, an element, a column or a component.
    pub(super) fn part(&self, ty: Id, index: u32) -> Option<Id> {
        match self.ty(ty).kind {
            Kind::Numeric(_, part) => part,
            Kind::Array(element, _) => Some(element),
            Kind::Struct(ref members) => members.get(index as usize).copied(),
            _ => None,
        }
    }

    /// The number of parts.
    pub(super) fn parts(&self, ty: Id) -> u32 {
        match &self.ty(ty).kind {
            Kind::Numeric(ty, Some(_)) if ty.columns > 1 => ty.columns.into(),
            Kind::Numeric(ty, Some(_)) => ty.rows.into(),
            Kind::Array(_, length) => length.count(),
            Kind::Struct(members) => members.len() as u32,
            _ => 0,
        }
    }

    /// What is inside any arrays, and their lengths from the outermost on.
    pub(super) fn without_arrays(&self, mut ty: Id) -> (Id, Vec<u32>) {
        let mut lengths = Vec::new();
        while let Kind::Array(element, length) = self.ty(ty).kind {
            lengths.push(length.count());
            ty = element;
        }
        (ty, lengths)
    }

    /// Does nothing with an instruction that declares no type.
    pub(super) fn declare_type(&mut self, inst: &Inst) -> Result<()> {
        let Some(kind) = self.kind(inst)? else {
            return Ok(());
        };
        let (parts, count) = match &kind {
            Kind::Array(element, length) => (std::slice::from_ref(element), length.count()),
            Kind::Struct(members) => (&members[..], 1),
            _ => (&[][..], 1),
        };
        // Between them, these two checks keep a type from holding itself.
        if !parts.iter().all(|part| self.types.contains_key(part)) {
            return Err(invalid("a type is used before it is declared"));
        }
        if self.types.contains_key(&inst.word(0)) {
            return Err(invalid("a type is declared twice"));
        }
        let parts = || parts.iter().map(|&part| self.ty(part));
        let total = |of: fn(&Type) -> u32| {
            let sum = parts().map(of).fold(0, u32::saturating_add);
            sum.saturating_mul(count)
        };
        let ty = Type {
            words: match kind {
                Kind::Numeric(ty, _) => ty.components() * ty.scalar.size() / 4,
                _ => total(|part| part.words),
            },
            has_textures: matches!(kind, Kind::Texture(_)) || parts().any(|it| it.has_textures),
            leaves: match kind {
                Kind::Array(element, _) if self.basic(element).is_some() => 1,
                _ => total(|part| part.leaves).max(1),
            },
            nesting: parts().map(|part| part.nesting + 1).max().unwrap_or(0),
            kind,
        };
        Limit::TYPE_DEPTH.check(ty.nesting as usize)?;
        self.types.insert(inst.word(0), ty);
        Ok(())
    }

    fn kind(&self, inst: &Inst) -> Result<Option<Kind>> {
        let scalar = |scalar| {
            let (columns, rows) = (1, 1);
            let ty = NumericType {
                scalar,
                columns,
                rows,
            };
            Kind::Numeric(ty, None)
        };
        let (first, second) = (inst.word(1), inst.word(2));
        Ok(Some(match (inst.op, first, second) {
            (Op::TypeBool, ..) => scalar(ScalarType::Bool),
            (Op::TypeInt, 32, 0) => scalar(ScalarType::Uint),
            (Op::TypeInt, 32, _) => scalar(ScalarType::Int),
            (Op::TypeInt, 64, 0) => scalar(ScalarType::Uint64),
            (Op::TypeInt, 64, _) => scalar(ScalarType::Int64),
            (Op::TypeFloat, 32, _) => scalar(ScalarType::Float),
            (Op::TypeFloat, 64, _) => scalar(ScalarType::Double),
            (Op::TypeInt | Op::TypeFloat, bits, _) => {
                return Err(unsupported(SpirvFeature::Width(bits)));
            }
            (Op::TypeVector | Op::TypeMatrix, ..) => self.vector_or_matrix(inst)?,
            (Op::TypeImage, ..) => Kind::Texture(self.image(inst)?),
            (Op::TypeSampledImage, image, _) => self.ty(image).kind.clone(),
            (Op::TypeArray, element, length) => match self.integer(length) {
                Some(0) => return Err(invalid("an array has no elements")),
                known => Kind::Array(element, known.map_or(Length::Computed, Length::Known)),
            },
            (Op::TypeRuntimeArray, element, _) => Kind::Array(element, Length::Runtime),
            (Op::TypeStruct, ..) => Kind::Struct(inst.from(1).to_vec()),
            (Op::TypePointer, class, ty) => match StorageClass::from_u32(class) {
                Some(class) => Kind::Pointer(class, ty),
                None => return Err(invalid(format!("{class} is no storage class"))),
            },
            (Op::TypeVoid | Op::TypeSampler | Op::TypeFunction, ..) => Kind::Other,
            _ => return Ok(None),
        }))
    }

    fn vector_or_matrix(&self, inst: &Inst) -> Result<Kind> {
        let (part, is_matrix) = (inst.word(1), inst.op == Op::TypeMatrix);
        match (&self.ty(part).kind, inst.word(2)) {
            (&Kind::Numeric(mut ty, _), count @ 2..=4)
                if ty.columns == 1 && (ty.rows > 1) == is_matrix =>
            {
                match is_matrix {
                    true => ty.columns = count as u8,
                    false => ty.rows = count as u8,
                }
                Ok(Kind::Numeric(ty, Some(part)))
            }
            _ => Err(invalid("a vector or matrix has the wrong parts")),
        }
    }

    fn image(&self, inst: &Inst) -> Result<DataType> {
        let Kind::Numeric(texel, None) = self.ty(inst.word(1)).kind else {
            return Err(invalid("the texels of an image are not made of scalars"));
        };
        let dimension = match Dim::from_u32(inst.word(2)) {
            Some(Dim::Dim1D) => Dimension::D1,
            Some(Dim::Dim2D) => Dimension::D2,
            Some(Dim::Dim3D) => Dimension::D3,
            Some(Dim::DimCube) => Dimension::Cube,
            Some(Dim::DimBuffer) => Dimension::Buffer,
            Some(Dim::DimRect) => return Err(unsupported(SpirvFeature::RectangleTextures)),
            _ => return Err(invalid("an image has a dimension that GL lacks")),
        };
        let ty = TextureType {
            dimension,
            texel: texel.scalar,
            shadow: inst.word(3) == 1,
            arrayed: inst.word(4) == 1,
            multisampled: inst.word(5) == 1,
        };
        Ok(match inst.word(6) {
            2 => DataType::Image(ty),
            _ => DataType::Sampler(ty),
        })
    }

    fn basic(&self, ty: Id) -> Option<DataType> {
        match self.ty(ty).kind {
            Kind::Numeric(ty, _) => Some(DataType::Numeric(ty)),
            Kind::Texture(ty) => Some(ty),
            _ => None,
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
        match &self.ty(id).kind {
            Kind::Numeric(ty, _) => {
                let (vectors, length) = match matrix.row_major && ty.columns > 1 {
                    true => (ty.rows, ty.columns),
                    false => (ty.columns, ty.rows),
                };
                let vector = u32::from(length) * ty.scalar.size();
                repeated(vectors.into(), matrix.matrix_stride, vector)
            }
            &Kind::Array(element, length) => {
                let last = self.extent(element, matrix);
                repeated(length.count(), self.array_stride(id), last)
            }
            Kind::Struct(members) => {
                let ends = (0..).zip(members).map(|(index, &member)| {
                    let place = self.member_placement(id, index);
                    place.offset.saturating_add(self.extent(member, place))
                });
                ends.max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// Fails if the type has too many leaves to visit.
    pub(super) fn check_leaves(&self, ty: Id) -> Result<()> {
        Limit::LEAVES.check(self.ty(ty).leaves as usize)
    }

    fn array_stride(&self, array: Id) -> u32 {
        self.decoration(array, Decoration::ArrayStride).unwrap_or(0)
    }

    fn member_placement(&self, structure: Id, index: u32) -> Placement {
        let of = |decoration| self.decoration_of((structure, Some(index)), decoration);
        Placement {
            offset: of(Decoration::Offset).unwrap_or(0),
            array_stride: 0,
            matrix_stride: of(Decoration::MatrixStride).unwrap_or(0),
            row_major: of(Decoration::RowMajor).is_some(),
        }
    }
}

struct Walk<'m> {
    module: &'m Module,
    is_storage_block: bool,
    top_level: TopLevelArray,
    found: Vec<Leaf>,
}

impl<'m> Walk<'m> {
    fn new(module: &'m Module, is_storage_block: bool) -> Self {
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
            Kind::Array(element, length) => self.array(id, element, length, place, depth),
            Kind::Struct(ref members) => (0..).zip(members).try_for_each(|(index, &member)| {
                let mut inner = module.member_placement(id, index);
                inner.offset = inner.offset.saturating_add(place.offset);
                self.visit(member, inner, depth + 1)
            }),
            _ => self.leaf(id, None, place),
        }
    }

    fn array(
        &mut self,
        id: Id,
        element: Id,
        length: Length,
        mut place: Placement,
        depth: u32,
    ) -> Result<()> {
        let stride = self.module.array_stride(id);
        let size = match length {
            Length::Known(size) => size,
            Length::Runtime => 0,
            Length::Computed => return Err(unsupported(SpirvFeature::ComputedLengths)),
        };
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
        for _ in 0..length.count() {
            self.visit(element, place, depth + 1)?;
            place.offset = place.offset.saturating_add(stride);
        }
        Ok(())
    }

    fn leaf(&mut self, id: Id, array_size: Option<u32>, mut placement: Placement) -> Result<()> {
        let ty = (self.module.basic(id))
            .ok_or_else(|| invalid("an interface variable has a type that GL lacks"))?;
        if !matches!(ty, DataType::Numeric(NumericType { columns: 2.., .. })) {
            (placement.matrix_stride, placement.row_major) = (0, false);
        }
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
