//! Types, with their sizes and explicit layouts. A type is known by its id.

use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::scan::Scanner;
use super::{Definition, Module, Target, saturate};
use crate::{Id, Instruction, Result, Unsupported, limits};

/// A type.
#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    /// Its result.
    pub id: Id,
    /// What it is made of.
    pub kind: Kind<'a>,
    /// The scalar that it is, or that a vector, matrix or array is made of throughout.
    /// An [address](Self::is_address) counts as a 64-bit unsigned integer.
    pub scalar: Option<Scalar>,
    /// How much a value holds.
    pub size: Size,
    /// The levels of composites in it.
    pub depth: u32,
    /// The bytes of its largest scalar, which Vulkan calls its scalar alignment. It is at least 1.
    pub alignment: u8,
    /// Whether it holds a number of fewer than 32 bits.
    pub has_small: bool,
    /// The bytes that a scalar, a vector or a struct spans. See [`Module::extent`].
    extent: u32,
    /// The word at which it is declared.
    pub offset: usize,
}

/// What a type is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    /// `void`.
    Void,
    /// A number or a Boolean.
    Scalar(Scalar),
    /// A vector.
    Vector {
        /// A scalar type.
        component: Id,
        /// From 2 to 4.
        length: u32,
    },
    /// A matrix.
    Matrix {
        /// A vector type.
        column: Id,
        /// The columns, from 2 to 4.
        length: u32,
    },
    /// An array.
    Array {
        /// The type of its elements.
        element: Id,
        /// At least 1, after specialisation. A runtime array has none.
        length: Option<u32>,
        /// The bytes from one element to the next in an explicit layout.
        stride: Option<u32>,
    },
    /// A struct. [`Module::members`] lists its members.
    Struct {
        /// Where they start among those of all structs.
        first: u32,
        /// How many there are.
        length: u32,
    },
    /// A pointer.
    Pointer {
        /// Where its pointee lives.
        class: StorageClass,
        /// The type that it points to. A buffer address may point to a struct that holds it.
        pointee: Id,
    },
    /// An image without a sampler.
    Image(Image),
    /// A sampler.
    Sampler,
    /// An image together with its sampler.
    SampledImage(Image),
    /// The signature of a function.
    Function {
        /// The type that it returns.
        result: Id,
        /// The types of its parameters.
        parameters: &'a [Id],
    },
    /// Any other, by the instruction that declares it.
    Other(Op),
}

/// A number or a Boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    /// What its bits mean.
    pub kind: ScalarKind,
    /// From 1 to 64. A Boolean has 1.
    pub bits: u8,
}

/// What the bits of a scalar mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    /// True or false.
    Bool,
    /// An integer without a sign.
    Uint,
    /// An integer in two's complement.
    Sint,
    /// An IEEE 754 float.
    Float,
    /// A float in another encoding, such as bfloat16.
    EncodedFloat,
}

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// What a lookup gives for each channel.
    pub texel: Scalar,
    /// How it is addressed.
    pub dim: Dim,
    /// Whether it is declared to hold depth.
    pub depth: bool,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples.
    pub multisampled: bool,
    /// Whether it is read and written without a sampler.
    pub storage: bool,
    /// The format of a storage image.
    pub format: ImageFormat,
}

/// A member of a struct.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Its type.
    pub ty: Id,
    /// The size of all members before it.
    pub start: Size,
    /// The byte at which it starts in an explicit layout.
    pub offset: Option<u32>,
    /// How its matrices lie in an explicit layout, if it is a matrix or an array of them.
    pub matrix: MatrixLayout,
}

/// How a matrix lies in an explicit layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatrixLayout {
    /// The bytes from one column, or row, to the next.
    pub stride: Option<u32>,
    /// Whether the components of a row lie together, in place of those of a column.
    pub row_major: bool,
}

/// How much a value holds. The counts saturate, and a runtime array adds nothing to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The numbers, Booleans and addresses.
    pub scalars: u32,
    /// The 32-bit words of those, where each takes whole words and there is no padding.
    pub words: u32,
    /// The images and samplers.
    pub handles: u32,
    /// The pointers that are not addresses.
    pub pointers: u32,
    /// The locations that it takes as an input or output.
    pub locations: u32,
}

impl Size {
    const NOTHING: Size = Size {
        scalars: 0,
        words: 0,
        handles: 0,
        pointers: 0,
        locations: 0,
    };
    const HANDLE: Size = Size {
        handles: 1,
        ..Size::NOTHING
    };
    const POINTER: Size = Size {
        pointers: 1,
        ..Size::NOTHING
    };

    fn of_vector(scalar: Scalar, length: u32) -> Size {
        let words = length * u32::from(scalar.bits.div_ceil(32));
        Size {
            scalars: length,
            words,
            locations: words.div_ceil(4),
            ..Size::NOTHING
        }
    }

    fn plus(self, other: Size) -> Size {
        Size {
            scalars: self.scalars.saturating_add(other.scalars),
            words: self.words.saturating_add(other.words),
            handles: self.handles.saturating_add(other.handles),
            pointers: self.pointers.saturating_add(other.pointers),
            locations: self.locations.saturating_add(other.locations),
        }
    }

    #[inline]
    fn times(self, count: u32) -> Size {
        Size {
            scalars: self.scalars.saturating_mul(count),
            words: self.words.saturating_mul(count),
            handles: self.handles.saturating_mul(count),
            pointers: self.pointers.saturating_mul(count),
            locations: self.locations.saturating_mul(count),
        }
    }
}

impl<'a> Type<'a> {
    /// A type that has no parts.
    const fn leaf(id: Id, kind: Kind<'a>, size: Size) -> Self {
        Type {
            id,
            kind,
            scalar: None,
            size,
            depth: 0,
            alignment: 1,
            has_small: false,
            extent: 0,
            offset: 0,
        }
    }

    fn scalar(id: Id, kind: ScalarKind, bits: u8) -> Self {
        let scalar = Scalar { kind, bits };
        Type {
            scalar: Some(scalar),
            alignment: bits.div_ceil(8),
            has_small: kind != ScalarKind::Bool && bits < 32,
            extent: bits.div_ceil(8).into(),
            ..Type::leaf(id, Kind::Scalar(scalar), Size::of_vector(scalar, 1))
        }
    }

    fn repeated(id: Id, kind: Kind<'a>, element: &Type<'a>, length: u32) -> Self {
        Type {
            id,
            kind,
            size: element.size.times(length),
            depth: element.depth + 1,
            extent: element.extent.saturating_mul(length),
            ..*element
        }
    }

    /// Whether it is a pointer into a physical storage buffer, which is a number like any other.
    #[inline]
    pub fn is_address(&self) -> bool {
        matches!(
            self.kind,
            Kind::Pointer {
                class: StorageClass::PhysicalStorageBuffer,
                ..
            }
        )
    }

    /// Whether the scalar that it is made of takes two words.
    #[inline]
    pub fn is_wide(&self) -> bool {
        self.scalar.is_some_and(|scalar| scalar.bits > 32)
    }

    /// The type and the number of the elements of a vector, matrix or array.
    #[inline]
    pub fn elements(&self) -> Option<(Id, Option<u32>)> {
        match self.kind {
            Kind::Vector { component, length } => Some((component, Some(length))),
            Kind::Matrix { column, length } => Some((column, Some(length))),
            Kind::Array {
                element, length, ..
            } => Some((element, length)),
            _ => None,
        }
    }
}

impl<'a> Module<'a> {
    /// The type that an id stands for, if it stands for one.
    #[inline]
    pub fn find_type(&self, id: Id) -> Option<&Type<'a>> {
        match self.definition(id) {
            Definition::Type(index) => Some(&self.types[index as usize]),
            _ => None,
        }
    }

    /// The type that an id stands for. Any other id gives [`Kind::Other`] with no size.
    ///
    /// The ids in a [`Kind`], a [`Member`], a constant or a variable are known to be types.
    #[inline]
    pub fn ty(&self, id: Id) -> &Type<'a> {
        static NO_TYPE: Type<'_> = Type::leaf(0, Kind::Other(Op::Nop), Size::NOTHING);
        self.find_type(id).unwrap_or(&NO_TYPE)
    }

    /// The members of a struct. Other types have none.
    #[inline]
    pub fn members(&self, ty: Id) -> &[Member] {
        match self.ty(ty).kind {
            Kind::Struct { first, length } => &self.members[first as usize..][..length as usize],
            _ => &[],
        }
    }

    /// The type of one part of a composite value, and the size of the parts before it.
    #[inline]
    pub fn part(&self, ty: Id, index: u32) -> Option<(Id, Size)> {
        match self.ty(ty).elements() {
            Some((element, length)) => {
                (index < length?).then(|| (element, self.ty(element).size.times(index)))
            }
            None => {
                let member = self.members(ty).get(index as usize)?;
                Some((member.ty, member.start))
            }
        }
    }

    /// The type inside all arrays around it, and how many of it they hold, saturating. There is
    /// no count if one is a runtime array.
    pub fn innermost(&self, mut ty: Id) -> (Id, Option<u32>) {
        let mut count = Some(1u32);
        while let Kind::Array {
            element, length, ..
        } = self.ty(ty).kind
        {
            ty = element;
            count = count.zip(length).map(|(a, b)| a.saturating_mul(b));
        }
        (ty, count)
    }

    /// The bytes from the start of a value to the end of its last scalar in an explicit layout,
    /// saturating. A runtime array has none. `matrix` is that of the member which it is or lies in.
    pub fn extent(&self, ty: Id, matrix: MatrixLayout) -> u32 {
        let span = |count: u32, stride: Option<u32>, each: u32| {
            let before_last = (count - 1).saturating_mul(stride.unwrap_or(each));
            before_last.saturating_add(each)
        };
        let ty = self.ty(ty);
        let scalar = u32::from(ty.alignment);
        match ty.kind {
            Kind::Array {
                element,
                length,
                stride,
            } => length.map_or(0, |it| span(it, stride, self.extent(element, matrix))),
            Kind::Matrix { column, length } if matrix.row_major => {
                span(self.ty(column).size.scalars, matrix.stride, length * scalar)
            }
            Kind::Matrix { column, length } => span(length, matrix.stride, self.ty(column).extent),
            Kind::Vector { length, .. } if matrix.row_major => span(length, matrix.stride, scalar),
            _ => ty.extent,
        }
    }
}

impl<'a> Scanner<'a, '_> {
    /// Takes an instruction that declares a type.
    pub(super) fn ty(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let [id] = instruction.first()?;
        let sizeless = |kind| Type::leaf(id, kind, Size::NOTHING);
        let handle = |kind| Type::leaf(id, kind, Size::HANDLE);
        let ty = match instruction.op {
            Op::TypeVoid => sizeless(Kind::Void),
            Op::TypeBool => Type::scalar(id, ScalarKind::Bool, 1),
            Op::TypeInt | Op::TypeFloat => number(instruction)?,
            Op::TypeVector | Op::TypeMatrix => self.vector_or_matrix(instruction)?,
            Op::TypeArray | Op::TypeRuntimeArray => self.array(instruction)?,
            Op::TypeStruct => self.structure(id, instruction)?,
            Op::TypeImage => handle(Kind::Image(self.image(instruction)?)),
            Op::TypeSampler => handle(Kind::Sampler),
            Op::TypeSampledImage => match self.type_operand(instruction, 1)?.kind {
                Kind::Image(image) => handle(Kind::SampledImage(image)),
                _ => return Err(instruction.invalid("a sampled image has no image type")),
            },
            Op::TypeFunction => sizeless(self.signature(instruction)?),
            Op::TypeForwardPointer => {
                self.forward_pointers.insert(id, instruction);
                pointer(instruction, id)?
            }
            Op::TypePointer => {
                let ty = pointer(instruction, self.type_operand(instruction, 2)?.id)?;
                if let Definition::Type(index) = self.module.definition(id)
                    && self.forward_pointers.remove(&id).is_some()
                {
                    self.module.types[index as usize].kind = ty.kind;
                    return Ok(());
                }
                ty
            }
            op => sizeless(Kind::Other(op)),
        };
        limits::TYPE_NESTING.check(ty.depth)?;
        let index = self.module.types.len() as u32;
        let offset = instruction.offset();
        self.module.types.push(Type { offset, ..ty });
        self.define(instruction, id, Definition::Type(index))
    }

    /// The type at this operand. It must be declared already, which keeps a type from holding itself.
    pub(super) fn type_operand(
        &self,
        instruction: Instruction<'_>,
        index: usize,
    ) -> Result<&Type<'a>> {
        let [id] = instruction.skip(index).first()?;
        let found = self.module.find_type(id);
        found
            .ok_or_else(|| instruction.invalid(format!("%{id} is not a type declared before this")))
    }

    fn vector_or_matrix(&self, instruction: Instruction<'_>) -> Result<Type<'a>> {
        let [id, _, length] = instruction.first()?;
        let element = self.type_operand(instruction, 1)?;
        match (instruction.op, element.kind, length) {
            (Op::TypeVector, Kind::Scalar(scalar), 2..=4) => {
                let component = element.id;
                Ok(Type {
                    size: Size::of_vector(scalar, length),
                    ..Type::repeated(id, Kind::Vector { component, length }, element, length)
                })
            }
            (Op::TypeMatrix, Kind::Vector { .. }, 2..=4) => {
                let column = element.id;
                Ok(Type::repeated(
                    id,
                    Kind::Matrix { column, length },
                    element,
                    length,
                ))
            }
            _ => {
                Err(instruction.invalid("a vector has 2 to 4 scalars, and a matrix 2 to 4 vectors"))
            }
        }
    }

    fn array(&self, instruction: Instruction<'_>) -> Result<Type<'a>> {
        let [id] = instruction.first()?;
        let element = self.type_operand(instruction, 1)?;
        let length = match instruction.op {
            Op::TypeArray => Some(self.array_length(instruction)?),
            _ => None,
        };
        let kind = Kind::Array {
            element: element.id,
            length,
            stride: self.module.decoration(id, Decoration::ArrayStride),
        };
        Ok(Type::repeated(id, kind, element, length.unwrap_or(0)))
    }

    fn array_length(&self, instruction: Instruction<'_>) -> Result<u32> {
        let [_, _, id] = instruction.first()?;
        let constant = self.module.constant(id);
        match constant.map(|it| (it.bits, it.instruction.op)) {
            Some((Some(0), _)) => Err(instruction.invalid("an array has no elements")),
            Some((Some(length), _)) => Ok(saturate(length)),
            Some((None, Op::SpecConstantOp)) => Err(Unsupported::ArrayLength.into()),
            _ => Err(instruction.invalid(format!("%{id} is not a scalar constant"))),
        }
    }

    fn structure(&mut self, id: Id, instruction: Instruction<'_>) -> Result<Type<'a>> {
        let length = instruction.after(1).len() as u32;
        let first = self.module.members.len() as u32;
        let mut whole = Type::leaf(id, Kind::Struct { first, length }, Size::NOTHING);
        for index in 0..length {
            let ty = *self.type_operand(instruction, 1 + index as usize)?;
            let module = &mut self.module;
            let target = Target::member(id, index);
            let mut matrix = MatrixLayout::default();
            if let Kind::Matrix { .. } = module.ty(module.innermost(ty.id).0).kind {
                matrix.stride = module.decoration(target, Decoration::MatrixStride);
                matrix.row_major = module.has_decoration(target, Decoration::RowMajor);
            }
            let offset = module.decoration(target, Decoration::Offset);
            let start = offset.unwrap_or(whole.extent);
            let end = start.saturating_add(module.extent(ty.id, matrix));
            module.members.push(Member {
                ty: ty.id,
                start: whole.size,
                offset,
                matrix,
            });
            whole.size = whole.size.plus(ty.size);
            whole.alignment = whole.alignment.max(ty.alignment);
            whole.has_small |= ty.has_small;
            whole.extent = whole.extent.max(end);
            whole.depth = whole.depth.max(ty.depth + 1);
        }
        Ok(whole)
    }

    fn image(&self, instruction: Instruction<'_>) -> Result<Image> {
        let [_, _, dim, depth, arrayed, multisampled, sampled, format] = instruction.first()?;
        let Kind::Scalar(texel) = self.type_operand(instruction, 1)?.kind else {
            return Err(instruction.invalid("the texels of an image are not made of scalars"));
        };
        Ok(Image {
            texel,
            dim: Dim::from_u32(dim)
                .ok_or_else(|| instruction.invalid("unknown image dimension"))?,
            depth: depth == 1,
            arrayed: arrayed != 0,
            multisampled: multisampled != 0,
            storage: sampled == 2,
            format: ImageFormat::from_u32(format)
                .ok_or_else(|| instruction.invalid("unknown image format"))?,
        })
    }

    fn signature(&self, instruction: Instruction<'a>) -> Result<Kind<'a>> {
        for index in 2..instruction.operands.len() {
            self.type_operand(instruction, index)?;
        }
        Ok(Kind::Function {
            result: self.type_operand(instruction, 1)?.id,
            parameters: instruction.after(2),
        })
    }
}

fn number<'a>(instruction: Instruction<'_>) -> Result<Type<'a>> {
    let [id, bits] = instruction.first()?;
    let kind = match (instruction.op, instruction.after(2)) {
        (Op::TypeFloat, []) => ScalarKind::Float,
        (Op::TypeFloat, _) => ScalarKind::EncodedFloat,
        _ => match instruction.first()? {
            [_, _, 0] => ScalarKind::Uint,
            _ => ScalarKind::Sint,
        },
    };
    match bits {
        1..=64 => Ok(Type::scalar(id, kind, bits as u8)),
        _ => Err(instruction.invalid(format!("a number cannot have {bits} bits"))),
    }
}

fn pointer<'a>(instruction: Instruction<'_>, pointee: Id) -> Result<Type<'a>> {
    let [id, class] = instruction.first()?;
    let class = StorageClass::from_u32(class)
        .ok_or_else(|| instruction.invalid("unknown storage class"))?;
    let kind = Kind::Pointer { class, pointee };
    Ok(match class {
        StorageClass::PhysicalStorageBuffer => Type {
            kind,
            ..Type::scalar(id, ScalarKind::Uint, 64)
        },
        _ => Type::leaf(id, kind, Size::POINTER),
    })
}
