//! The `std140` and `std430` layouts, as section 7.6.2.2 of the GL 4.6 specification has them, and
//! the `scalar` one, which aligns to components and pads nothing at its end.
//!
//! `shared` and `packed` uniform blocks, and the default block, are laid out as `std140`.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use crate::front::glsl::hir::BlockMember;
use crate::front::glsl::names::Names;
use crate::front::glsl::qualifiers::Packing;
use crate::front::glsl::types::{Type, Types};
use crate::interface::reflection::{Placement, ScalarType};
use crate::ir::{self, Member, Shape};
use crate::limits;

/// What is wrong with a block that [is overgrown](Laid::is_overgrown). It follows the block's name.
pub(crate) const OVERGROWN: &str =
    "has an array that specialisation makes too long for the room that its default length has";

/// A type as it lies in a buffer. Sizes saturate.
pub(crate) struct Laid {
    pub(crate) shape: Shape,
    /// The room that it takes in the layout.
    pub(crate) size: u32,
    /// The bytes that it can touch, which exceed its room if specialisation has made it longer.
    pub(crate) reach: u32,
    /// The base alignment.
    pub(crate) align: u32,
    /// Whether a part of it reaches into the next.
    pub(crate) is_overgrown: bool,
}

pub(crate) fn lay_out_members(
    types: &Types,
    members: &[BlockMember],
    packing: Packing,
) -> StructLayout {
    let mut layout = StructLayout::new(packing);
    for member in members {
        let qualifiers = member.qualifiers.layout;
        let laid = lay_out(types, member.ty, packing, qualifiers.row_major);
        layout.push(laid, qualifiers.offset, qualifiers.align);
    }
    layout
}

/// Lays out a type. A row-major matrix becomes an array of its rows, a `bool` an integer, and an
/// opaque value a word that is never read. An open array takes the room of one element, and
/// one that a specialisation constant sizes takes that of its default length.
pub(crate) fn lay_out(types: &Types, ty: Type, packing: Packing, row_major: bool) -> Laid {
    match ty {
        Type::Numeric(n) if n.is_matrix() => {
            let (count, length) = if row_major {
                (n.rows, n.columns)
            } else {
                (n.columns, n.rows)
            };
            let column = vector(n.scalar, length, packing);
            array(column, Some(count.into()), count.into(), packing)
        }
        Type::Numeric(n) => vector(n.scalar, n.rows, packing),
        Type::Reference(_) => vector(ScalarType::Uint64, 1, packing),
        Type::Array(id) => {
            let element = lay_out(types, types[id].element, packing, row_major);
            let default = types[id].specialized.map(|length| length.default);
            let room = default.or(types[id].length).unwrap_or(1);
            array(element, types[id].length, room, packing)
        }
        Type::Struct(_) => {
            let mut members = StructLayout::new(packing);
            for field in types.fields(ty) {
                members.push(lay_out(types, field.ty, packing, row_major), None, None);
            }
            members.finish()
        }
        _ => vector(ScalarType::Uint, 1, packing),
    }
}

fn vector(scalar: ScalarType, length: u8, packing: Packing) -> Laid {
    let ty = match scalar {
        ScalarType::Bool => ir::Type::I32,
        _ => scalar.ir_type(),
    };
    let length = u32::from(length);
    Laid {
        shape: if length == 1 {
            Shape::Scalar(ty)
        } else {
            Shape::Vector(ty, length)
        },
        size: scalar.size() * length,
        reach: scalar.size() * length,
        align: match packing {
            Packing::Scalar => scalar.size(),
            _ => scalar.size() * length.next_power_of_two(),
        },
        is_overgrown: false,
    }
}

/// `std140` rounds the alignment of arrays and structs up to that of a `vec4`.
fn least_aggregate_alignment(packing: Packing) -> u32 {
    match packing {
        Packing::Std430 | Packing::Scalar => 1,
        Packing::Std140 | Packing::Shared | Packing::Packed => 16,
    }
}

fn round_up(value: u32, align: u32) -> u32 {
    value.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

/// An array that takes the `room` of so many elements.
fn array(element: Laid, length: Option<u32>, room: u32, packing: Packing) -> Laid {
    let align = element.align.max(least_aggregate_alignment(packing));
    let stride = round_up(element.size, align);
    let last = stride.saturating_mul(length.unwrap_or(1) - 1);
    let last_size = match packing {
        Packing::Scalar => element.size,
        _ => stride,
    };
    Laid {
        reach: last.saturating_add(element.reach),
        is_overgrown: element.is_overgrown || element.reach > stride,
        shape: Shape::Array {
            element: Arc::new(element.shape),
            length,
            stride: Some(stride),
        },
        size: stride.saturating_mul(room - 1).saturating_add(last_size),
        align,
    }
}

/// A struct or block whose members are being placed.
pub(crate) struct StructLayout {
    packing: Packing,
    members: Vec<Member>,
    /// The end of the last member so far, after which the next one goes.
    next: u32,
    /// The highest end of any member, since offsets may come in any order.
    end: u32,
    reach: u32,
    align: u32,
    /// The bytes that members touch beyond their room.
    growths: Vec<Range<u32>>,
    is_overgrown: bool,
}

impl StructLayout {
    pub(crate) fn new(packing: Packing) -> Self {
        StructLayout {
            packing,
            growths: Vec::new(),
            is_overgrown: false,
            members: Vec::new(),
            next: 0,
            end: 0,
            reach: 0,
            align: least_aggregate_alignment(packing),
        }
    }

    /// Places a member, which may have `offset` and `align` qualifiers, and returns its offset.
    pub(crate) fn push(&mut self, member: Laid, offset: Option<u32>, align: Option<u32>) -> u32 {
        let offset = round_up(
            offset.unwrap_or(self.next),
            member.align.max(align.unwrap_or(1)),
        );
        self.next = offset.saturating_add(member.size);
        self.end = self.end.max(self.next);
        self.reach = self.reach.max(offset.saturating_add(member.reach));
        self.align = self.align.max(member.align);
        self.is_overgrown |= member.is_overgrown;
        if member.reach > member.size {
            self.growths
                .push(self.next..offset.saturating_add(member.reach));
        }
        self.members.push(Member {
            shape: member.shape,
            offset: Some(offset),
        });
        offset
    }

    pub(super) fn members(&self) -> &[Member] {
        &self.members
    }

    /// The end of the members, without any padding after them.
    pub(crate) fn end(&self) -> u32 {
        self.end
    }

    pub(crate) fn finish(self) -> Laid {
        let starts = || self.members.iter().filter_map(|member| member.offset);
        let covers_another = |growth: &Range<u32>| starts().any(|it| growth.contains(&it));
        Laid {
            is_overgrown: self.is_overgrown || self.growths.iter().any(covers_another),
            shape: Shape::Struct(self.members.into()),
            size: match self.packing {
                Packing::Scalar => self.end,
                _ => round_up(self.end, self.align),
            },
            reach: self.reach,
            align: self.align,
        }
    }
}

/// What GL lists as one uniform: a value of a basic type, or an array of them.
pub(super) struct Leaf {
    pub(super) name: String,
    /// The type of one element.
    pub(super) ty: Type,
    /// Zero for an open array.
    pub(super) array_size: Option<u32>,
    pub(super) placement: Placement,
}

/// Spells out the leaves of values in a buffer.
pub(super) struct Leaves<'a> {
    types: &'a Types,
    names: &'a Names,
    pub(super) row_major: bool,
    pub(super) found: Vec<Leaf>,
}

impl<'a> Leaves<'a> {
    pub(super) fn new(types: &'a Types, names: &'a Names) -> Self {
        Leaves {
            types,
            names,
            row_major: false,
            found: Vec::new(),
        }
    }

    /// Adds the leaves of a value. Of an open array of aggregates, only the first is listed.
    ///
    /// It stops once there are more than [`limits::LEAVES`] allows.
    pub(super) fn add(&mut self, name: &mut String, ty: Type, shape: &Shape, offset: u32) {
        if !limits::LEAVES.allows(self.found.len()) {
            return;
        }
        let end = name.len();
        match (ty, shape) {
            (Type::Struct(_), Shape::Struct(members)) => {
                for (field, member) in self.types.fields(ty).iter().zip(members.iter()) {
                    name.extend([".", &self.names[field.name]]);
                    self.add(
                        name,
                        field.ty,
                        &member.shape,
                        offset + member.offset.unwrap_or(0),
                    );
                    name.truncate(end);
                }
            }
            (
                Type::Array(id),
                Shape::Array {
                    element,
                    length,
                    stride,
                },
            ) => {
                let (inner, stride) = (self.types[id].element, stride.unwrap_or(0));
                if !matches!(inner, Type::Array(_) | Type::Struct(_)) {
                    return self.add_leaf(
                        name,
                        inner,
                        element,
                        offset,
                        Some((length.unwrap_or(0), stride)),
                    );
                }
                for index in 0..length.unwrap_or(1) {
                    let _ = write!(name, "[{index}]");
                    self.add(name, inner, element, offset + index * stride);
                    name.truncate(end);
                }
            }
            _ => self.add_leaf(name, ty, shape, offset, None),
        }
    }

    fn add_leaf(
        &mut self,
        name: &str,
        ty: Type,
        shape: &Shape,
        offset: u32,
        array: Option<(u32, u32)>,
    ) {
        let matrix_stride = match shape {
            Shape::Array { stride, .. } => stride.unwrap_or(0),
            _ => 0,
        };
        let placement = Placement {
            offset,
            array_stride: array.map_or(0, |(_, stride)| stride),
            matrix_stride,
            row_major: self.row_major && matrix_stride != 0,
        };
        let array_size = array.map(|(length, _)| length);
        self.found.push(Leaf {
            name: name.to_owned(),
            ty,
            array_size,
            placement,
        });
    }
}
