//! Types. The device cares only for their shapes: each instruction says what its bits mean.

use std::ops::Index;

use spirv::{Decoration, Op, StorageClass};

use super::image::axes;
use super::reader::{Inst, invalid};
use super::{Decoder, Def, Target};
use crate::limits::Limit;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TypeId(u32);

#[derive(Clone, Copy)]
pub(super) struct Type {
    /// Its id in the module.
    pub(super) id: u32,
    pub(super) kind: Kind,
    /// The registers that a value takes, saturating.
    pub(super) words: u32,
    /// The scalars in a value, saturating.
    pub(super) scalars: u32,
    /// Whether the scalars of a scalar, vector or matrix have 64 bits.
    pub(super) wide: bool,
    depth: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// `void` or a function type.
    Valueless,
    Scalar,
    Vector {
        component: TypeId,
        length: u32,
    },
    Matrix {
        column: TypeId,
        length: u32,
    },
    /// A runtime array has the length 0. The stride of an explicit layout is in words.
    Array {
        element: TypeId,
        length: u32,
        stride: Option<u32>,
    },
    /// A range of [`Types::members`].
    Struct {
        first: u32,
        length: u32,
    },
    Pointer {
        class: StorageClass,
        pointee: TypeId,
    },
    /// An image, a sampler or both, whose value is made of resource slots.
    Handle {
        /// The coordinates that address the image, without a layer.
        axes: u8,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) ty: TypeId,
    /// Where its words start among those of a value of the struct.
    pub(super) start: u32,
    /// Where it starts in an explicit layout, in words.
    pub(super) offset: Option<u32>,
    pub(super) matrix: MatrixLayout,
}

/// How the matrices inside a member lie in a buffer.
#[derive(Clone, Copy, Default)]
pub(super) struct MatrixLayout {
    /// In words.
    pub(super) stride: Option<u32>,
    pub(super) row_major: bool,
}

#[derive(Default)]
pub(super) struct Types {
    types: Vec<Type>,
    members: Vec<Member>,
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, ty: TypeId) -> &Type {
        &self.types[ty.0 as usize]
    }
}

impl Types {
    /// The members of a struct. Other types have none.
    pub(super) fn members(&self, ty: TypeId) -> &[Member] {
        match self[ty].kind {
            Kind::Struct { first, length } => &self.members[first as usize..][..length as usize],
            _ => &[],
        }
    }

    /// The type and number of the elements of a vector, matrix or array.
    pub(super) fn elements(&self, ty: TypeId) -> Option<(TypeId, u32)> {
        match self[ty].kind {
            Kind::Vector {
                component: element,
                length,
            }
            | Kind::Matrix {
                column: element,
                length,
            }
            | Kind::Array {
                element, length, ..
            } => Some((element, length)),
            _ => None,
        }
    }

    /// The type of one part of a composite value, and where its words start.
    pub(super) fn part(&self, ty: TypeId, index: u32) -> Result<(TypeId, u32)> {
        let part = match self.elements(ty) {
            Some((element, length)) => {
                (index < length).then(|| (element, index.saturating_mul(self[element].words)))
            }
            None => self
                .members(ty)
                .get(index as usize)
                .map(|member| (member.ty, member.start)),
        };
        part.ok_or_else(|| invalid(format!("%{} has no part {index}", self[ty].id)))
    }

    /// The type inside all arrays around it, and how many of it they hold.
    pub(super) fn innermost(&self, mut ty: TypeId) -> (TypeId, u32) {
        let mut count = 1u32;
        while let Kind::Array {
            element, length, ..
        } = self[ty].kind
        {
            (ty, count) = (element, count.saturating_mul(length));
        }
        (ty, count)
    }

    /// The components of a vector, or of a column of a matrix. A scalar has one.
    pub(super) fn rows(&self, ty: TypeId) -> usize {
        match self[ty].kind {
            Kind::Vector { length, .. } => length as usize,
            Kind::Matrix { column, .. } => self.rows(column),
            _ => 1,
        }
    }
}

impl Type {
    fn leaf(id: u32, kind: Kind, words: u32) -> Self {
        Self {
            id,
            kind,
            words,
            scalars: words.min(1),
            wide: words == 2,
            depth: 0,
        }
    }

    fn repeated(id: u32, kind: Kind, element: &Type, length: u32) -> Self {
        Self {
            id,
            kind,
            words: element.words.saturating_mul(length),
            scalars: element.scalars.saturating_mul(length),
            wide: element.wide,
            depth: element.depth + 1,
        }
    }
}

impl Decoder<'_> {
    pub(super) fn declare_type(&mut self, inst: Inst<'_>) -> Result<()> {
        let [id] = inst.first()?;
        let ty = match inst.op {
            Op::TypeBool => Type::leaf(id, Kind::Scalar, 1),
            Op::TypeInt | Op::TypeFloat => match inst.first()? {
                [_, bits @ (32 | 64)] => Type::leaf(id, Kind::Scalar, bits / 32),
                [_, bits] => return Err(Error::unsupported(format!("{bits}-bit types"))),
            },
            Op::TypeVector | Op::TypeMatrix => self.vector_or_matrix(inst)?,
            Op::TypeArray | Op::TypeRuntimeArray => self.array(inst)?,
            Op::TypeStruct => self.structure(id, inst.after(1))?,
            Op::TypePointer => {
                let [_, class, pointee] = inst.first()?;
                let class = StorageClass::from_u32(class)
                    .ok_or_else(|| invalid("unknown storage class"))?;
                Type::leaf(
                    id,
                    Kind::Pointer {
                        class,
                        pointee: self.type_id(pointee)?,
                    },
                    0,
                )
            }
            Op::TypeImage => {
                let axes = axes(inst.first::<3>()?[2])?;
                Type::leaf(id, Kind::Handle { axes }, 1)
            }
            Op::TypeSampler => Type::leaf(id, Kind::Handle { axes: 0 }, 1),
            Op::TypeSampledImage => match self.types[self.type_id(inst.first::<2>()?[1])?].kind {
                image @ Kind::Handle { .. } => Type::leaf(id, image, 1),
                _ => return Err(invalid("a sampled image has no image")),
            },
            _ => Type::leaf(id, Kind::Valueless, 0),
        };
        Limit::TYPE_NESTING.check(ty.depth.into())?;
        self.types.types.push(ty);
        self.define(id, Def::Type(TypeId(self.types.types.len() as u32 - 1)))
    }

    fn vector_or_matrix(&self, inst: Inst<'_>) -> Result<Type> {
        let [id, element, length] = inst.first()?;
        let element = self.type_id(element)?;
        let kind = match (inst.op, self.types[element].kind, length) {
            (Op::TypeVector, Kind::Scalar, 2..=4) => Kind::Vector {
                component: element,
                length,
            },
            (Op::TypeMatrix, Kind::Vector { .. }, 2..=4) => Kind::Matrix {
                column: element,
                length,
            },
            _ => {
                return Err(invalid(
                    "a vector has 2 to 4 scalars, and a matrix 2 to 4 vectors",
                ));
            }
        };
        Ok(Type::repeated(id, kind, &self.types[element], length))
    }

    fn array(&self, inst: Inst<'_>) -> Result<Type> {
        let [id, element] = inst.first()?;
        let element = self.type_id(element)?;
        let mut length = 0;
        if inst.op == Op::TypeArray {
            length = self.constant_word(inst.first::<3>()?[2])?;
            if length == 0 {
                return Err(invalid("an array has no elements"));
            }
        }
        let stride = self.layout_words(id.into(), Decoration::ArrayStride)?;
        let kind = Kind::Array {
            element,
            length,
            stride,
        };
        Ok(Type::repeated(id, kind, &self.types[element], length))
    }

    fn structure(&mut self, id: u32, members: &[u32]) -> Result<Type> {
        let kind = Kind::Struct {
            first: self.types.members.len() as u32,
            length: members.len() as u32,
        };
        let mut whole = Type::leaf(id, kind, 0);
        for (index, &member) in (0..).zip(members) {
            let ty = self.type_id(member)?;
            let target = Target {
                id,
                member: Some(index),
            };
            let mut matrix = MatrixLayout::default();
            if let Kind::Matrix { .. } = self.types[self.types.innermost(ty).0].kind {
                matrix.stride = self.layout_words(target, Decoration::MatrixStride)?;
                matrix.row_major = self.decoration(target, Decoration::RowMajor).is_some();
            }
            let offset = self.layout_words(target, Decoration::Offset)?;
            self.types.members.push(Member {
                ty,
                start: whole.words,
                offset,
                matrix,
            });
            let member = &self.types[ty];
            whole.words = whole.words.saturating_add(member.words);
            whole.scalars = whole.scalars.saturating_add(member.scalars);
            whole.depth = whole.depth.max(member.depth + 1);
        }
        Ok(whole)
    }

    /// A layout decoration, from bytes to words.
    fn layout_words(&self, target: Target, decoration: Decoration) -> Result<Option<u32>> {
        match self.decoration(target, decoration) {
            Some(bytes) if bytes % 4 != 0 => Err(invalid(format!(
                "{decoration:?} {bytes} is not a multiple of 4"
            ))),
            bytes => Ok(bytes.map(|bytes| bytes / 4)),
        }
    }
}
