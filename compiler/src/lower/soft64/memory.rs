//! Splits the 64-bit scalars of variables, and keeps every byte of a block where it was.
//!
//! An array of pairs would break a uniform block's rule that strides are multiples of 16. So a
//! scalar or vector becomes *chunks* instead: vectors of 32-bit integers that hold two of its
//! components each. Two chunks make a struct.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::ir::{Builder, Member, Op, Place, Shape, Type, Value, Variable};

const CHUNK_WORDS: u32 = 4;
const CHUNK_BYTES: u32 = 16;

/// How the paths into one part of a variable change.
#[derive(Clone, Default)]
pub(super) enum Plan {
    #[default]
    Unchanged,
    Scalar,
    Vector(u32),
    /// A vector of three with another member of a block in its last eight bytes, where the
    /// padding of a struct would be. Its second chunk is the member of this number.
    Crowded(u32),
    Array(Box<Plan>),
    /// Each member's new number and plan.
    Struct(Vec<(u32, Plan)>),
}

/// Splits each scalar of type `wide` in the variable.
pub(super) fn split_variable(variable: &mut Variable, wide: Type) -> Plan {
    let Some((shape, plan)) = split_shape(&variable.shape, wide) else {
        return Plan::Unchanged;
    };
    if let Some(old) = &variable.initializer {
        let mut old = old.iter();
        let mut new = Vec::new();
        variable
            .shape
            .for_each_scalar(&mut |_, ty| match old.next() {
                Some(bits) if ty == wide => new.extend([bits & Type::I32.mask(), bits >> 32]),
                other => new.extend(other),
            });
        variable.initializer = Some(new.into());
    }
    variable.shape = shape;
    plan
}

/// The chunks of a vector of `length` components, as members that start at `offset`.
fn chunks(length: u32, offset: u32) -> impl Iterator<Item = Member> {
    (0..length.div_ceil(2)).map(move |chunk| Member {
        shape: Shape::Vector(Type::I32, CHUNK_WORDS.min(2 * length - CHUNK_WORDS * chunk)),
        offset: Some(offset + CHUNK_BYTES * chunk),
    })
}

/// `None` if there is nothing to split.
fn split_shape(shape: &Shape, wide: Type) -> Option<(Shape, Plan)> {
    match *shape {
        Shape::Scalar(ty) if ty == wide => Some((Shape::Vector(Type::I32, 2), Plan::Scalar)),
        Shape::Vector(ty, 2) if ty == wide => Some((Shape::Vector(Type::I32, 4), Plan::Vector(2))),
        Shape::Vector(ty, length) if ty == wide => Some((
            Shape::Struct(chunks(length, 0).collect()),
            Plan::Vector(length),
        )),
        Shape::Array {
            ref element,
            length,
            stride,
        } => {
            let (element, plan) = split_shape(element, wide)?;
            let element = Arc::new(element);
            let array = Shape::Array {
                element,
                length,
                stride,
            };
            Some((array, Plan::Array(Box::new(plan))))
        }
        Shape::Struct(ref members) => split_struct(members, wide),
        _ => None,
    }
}

/// Members keep their numbers, except for an open array, which must stay last.
fn split_struct(old: &[Member], wide: Type) -> Option<(Shape, Plan)> {
    let mut members = old.to_vec();
    let mut plans = Vec::with_capacity(old.len());
    let is_open = matches!(old.last()?.shape, Shape::Array { length: None, .. });
    let fixed = old.len() - usize::from(is_open);
    let mut added = Vec::new();
    for (number, member) in members.iter_mut().enumerate() {
        let next = old.get(number + 1).and_then(|next| next.offset);
        let is_crowded = |at: &u32| next.is_some_and(|next| next < at + 2 * CHUNK_BYTES);
        let (shape, plan) = match member.offset.filter(is_crowded) {
            Some(offset) if member.shape == Shape::Vector(wide, 3) => {
                let plan = Plan::Crowded((fixed + added.len()) as u32);
                added.extend(chunks(3, offset).skip(1));
                (Shape::Vector(Type::I32, CHUNK_WORDS), plan)
            }
            _ => {
                split_shape(&member.shape, wide).unwrap_or((member.shape.clone(), Plan::Unchanged))
            }
        };
        member.shape = shape;
        let moved_by = if number == fixed { added.len() } else { 0 };
        plans.push(((number + moved_by) as u32, plan));
    }
    members.splice(fixed..fixed, added);
    let is_changed = plans
        .iter()
        .any(|(_, plan)| !matches!(plan, Plan::Unchanged));
    is_changed.then(|| (Shape::Struct(members.into()), Plan::Struct(plans)))
}

impl Plan {
    /// Renumbers the members in a path. Returns the plan of the part where that ends.
    pub(super) fn follow(&self, place: &mut Place, builder: &mut Builder) -> &Plan {
        let mut plan = self;
        for step in &mut place.path {
            match (plan, builder.values.as_constant(*step)) {
                (Plan::Array(element), _) => plan = element,
                (Plan::Struct(members), Some(number)) => {
                    let (number, member) = &members[number.bits() as usize];
                    *step = builder.constant(*number);
                    plan = member;
                }
                _ => break,
            }
        }
        plan
    }

    /// The places of the low and high halves of a scalar, once for each chunk that it may be in.
    /// In all but the right chunk they are out of range: they read as zero and ignore stores.
    pub(super) fn halves(&self, place: &Place, builder: &mut Builder) -> SmallVec<[[Place; 2]; 1]> {
        let mut place = place.clone();
        let (length, second_chunk) = match *self.follow(&mut place, builder) {
            Plan::Vector(length) => (length, None),
            Plan::Crowded(member) => (3, Some(member)),
            _ => return smallvec![[0, 1].map(|half| place.at(builder.constant(half)))],
        };
        let component = place.path.pop().expect("the place is a scalar");
        let known = builder.values.as_constant(component);
        let may_hold = |&chunk: &u32| known.is_none_or(|it| it.bits() / 2 == u64::from(chunk));
        let in_chunk = |chunk: u32| {
            let mut vector = place.clone();
            match second_chunk {
                Some(member) if chunk == 1 => {
                    vector.path.pop();
                    vector.path.push(builder.constant(member));
                }
                None if length > 2 => vector.path.push(builder.constant(chunk)),
                _ => {}
            }
            words(component, chunk, builder).map(|word| vector.at(word))
        };
        (0..length.div_ceil(2))
            .filter(may_hold)
            .map(in_chunk)
            .collect()
    }
}

/// The indices in a chunk of the halves of a component.
fn words(component: Value, chunk: u32, builder: &mut Builder) -> [Value; 2] {
    let [first, one, two] = [2 * chunk, 1, 2].map(|number| builder.constant(number));
    let within = builder.op(Op::ISub, &[component, first]);
    // Doubling must not wrap an index that is out of range back into it.
    let within = builder.op(Op::UMin, &[within, two]);
    let low = builder.op(Op::IShl, &[within, one]);
    [low, builder.op(Op::Or, &[low, one])]
}
