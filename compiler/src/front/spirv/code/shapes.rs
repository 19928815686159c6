//! The IR's shape for a type, with or without its explicit layout.

use std::sync::Arc;

use snout_spirv::{Error, Id, Kind, MatrixLayout};

use super::Reader;
use super::items::can_be_variable;
use crate::front::spirv::Result;
use crate::front::spirv::types::scalar_type;
use crate::interface::reflection::NumericType;
use crate::ir::{Member, Shape, Type};
use crate::limits;

/// How a type lies in memory.
#[derive(Clone, Copy)]
enum Layout {
    Plain,
    /// As its decorations say. Those of a matrix are on the member that holds it.
    Explicit(MatrixLayout),
}

impl Reader<'_> {
    /// `element`, or one flat array of as many as the arrays of the type `ty` hold.
    pub(super) fn descriptor_array(&self, ty: Id, element: Shape) -> Shape {
        match self.module.innermost(ty) {
            (inner, _) if inner == ty => element,
            (_, length) => Shape::Array {
                element: Arc::new(element),
                length,
                stride: None,
            },
        }
    }

    pub(super) fn block_shape(&mut self, ty: Id) -> Result<Shape> {
        let (block, _) = self.module.innermost(ty);
        let shape = self.whole_shape(block, Layout::Explicit(MatrixLayout::default()))?;
        Ok(self.descriptor_array(ty, shape))
    }

    pub(super) fn plain_shape(&mut self, ty: Id) -> Result<Shape> {
        let shape = self.whole_shape(ty, Layout::Plain)?;
        limits::VARIABLE_SCALARS.check(shape.scalar_count())?;
        Ok(shape)
    }

    fn whole_shape(&mut self, ty: Id, layout: Layout) -> Result<Shape> {
        limits::TYPE_DEPTH.check(self.module.ty(ty).depth.saturating_sub(2))?;
        let mut members = 0;
        let shape = self.shape(ty, layout, &mut members)?;
        self.spend_steps(members)?;
        Ok(shape)
    }

    /// `members` counts those of all structs on the way.
    fn shape(&self, ty: Id, layout: Layout, members: &mut usize) -> Result<Shape> {
        if let Some(numeric) = self.module.numeric_type(ty) {
            return Ok(numeric_shape(numeric, layout));
        }
        if let Layout::Explicit(matrix) = layout {
            self.check_overlaps(ty, matrix)?;
        }
        match self.module.ty(ty).kind {
            Kind::Scalar(scalar) => Ok(Shape::Scalar(scalar_type(scalar)?.ir_type())),
            Kind::Pointer { class, .. }
                if can_be_variable(class) && matches!(layout, Layout::Plain) =>
            {
                Ok(Shape::Scalar(Type::I64))
            }
            Kind::Array {
                element,
                length,
                stride,
            } => Ok(Shape::Array {
                element: Arc::new(self.shape(element, layout, members)?),
                length,
                stride: stride.filter(|_| matches!(layout, Layout::Explicit(_))),
            }),
            Kind::Struct { length: 0, .. } if matches!(layout, Layout::Plain) => {
                Ok(Shape::structure([Shape::Scalar(Type::I32)]))
            }
            Kind::Struct { length, .. } => {
                *members += length as usize;
                limits::NESTED_MEMBERS.check(*members)?;
                let member = |member: &snout_spirv::Member| {
                    let (layout, offset) = match layout {
                        Layout::Plain => (layout, None),
                        Layout::Explicit(_) => (Layout::Explicit(member.matrix), member.offset),
                    };
                    let shape = self.shape(member.ty, layout, members)?;
                    Ok(Member { shape, offset })
                };
                let all = self.module.members(ty).iter().map(member);
                all.collect::<Result<_>>().map(Shape::Struct)
            }
            _ => Err(self.not_numbers(ty)),
        }
    }

    /// Specialisation changes the length of an array, and no offset or stride, so it can make the
    /// parts of a valid module's block overlap.
    fn check_overlaps(&self, ty: Id, matrix: MatrixLayout) -> Result<()> {
        let module = self.module;
        let declared = module.ty(ty);
        let (overlap, parts) = match declared.kind {
            Kind::Array {
                element,
                length,
                stride,
            } => {
                let is_short = |stride| stride < module.extent(element, matrix);
                (
                    length != Some(1) && stride.is_some_and(is_short),
                    "elements",
                )
            }
            _ => {
                let bytes =
                    |it: &snout_spirv::Member| Some((it.offset?, module.extent(it.ty, it.matrix)));
                let mut spans: Vec<_> = module.members(ty).iter().filter_map(bytes).collect();
                spans.sort_unstable();
                let mut pairs = spans.array_windows();
                (
                    pairs.any(|&[(start, size), (next, _)]| next - start < size),
                    "members",
                )
            }
        };
        if overlap {
            let message = format!(
                "the {parts} of the type %{ty} overlap, at the lengths that their arrays have"
            );
            return Err(Error::invalid(declared.offset, message).into());
        }
        Ok(())
    }
}

/// A row-major matrix is an array of its rows.
fn numeric_shape(ty: NumericType, layout: Layout) -> Shape {
    let scalar = ty.scalar.ir_type();
    let matrix = match layout {
        Layout::Plain => MatrixLayout::default(),
        Layout::Explicit(matrix) => matrix,
    };
    let (vectors, length) = match (ty.columns, ty.rows) {
        (1, 1) => return Shape::Scalar(scalar),
        (1, rows) => return Shape::Vector(scalar, rows.into()),
        (columns, rows) if matrix.row_major => (rows, columns),
        (columns, rows) => (columns, rows),
    };
    Shape::Array {
        element: Arc::new(Shape::Vector(scalar, length.into())),
        length: Some(vectors.into()),
        stride: matrix.stride,
    }
}
