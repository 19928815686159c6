//! Which shapes each kind of storage can hold.

use super::{Check, require};
use crate::ir::{Interface, Shape, Storage, Type, Variable};

pub(super) fn check(variable: &Variable) -> Check {
    check_shape(&variable.shape, variable.storage)?;
    if let Some(initializer) = &variable.initializer {
        let is_private = variable.storage == Storage::Private;
        require(is_private, "only a private variable has an initializer")?;
        let is_whole = initializer.len() == variable.shape.scalar_count();
        require(is_whole, "the initializer has the wrong length")?;
    }
    let is_shared = matches!(variable.storage, Storage::Shared | Storage::SharedBlock);
    require(
        is_shared || !variable.zeroed,
        "only shared memory is zeroed",
    )?;
    let element = descriptor_element(&variable.shape);
    let is_attachment = matches!(element, Shape::Image(image) if image.is_attachment());
    let message = "an input attachment has an index, and nothing else does";
    require(is_attachment == variable.attachment.is_some(), message)
}

pub(in crate::ir) fn check_shape(shape: &Shape, storage: Storage) -> Check {
    let element = descriptor_element(shape);
    match storage {
        Storage::Input(Interface::Slot(slot)) | Storage::Output(Interface::Slot(slot)) => {
            let scalar = shape.part(None).unwrap_or(shape);
            let fits = matches!(scalar, Shape::Scalar(Type::I32 | Type::F32))
                && !matches!(shape, Shape::Vector(..))
                && slot.component < 4;
            require(fits, "a slot is one 32-bit component of a location")?;
            check_plain(shape)
        }
        Storage::PushConstant if matches!(shape, Shape::Array { .. }) => {
            Err("the push constants are one block".into())
        }
        Storage::SharedBlock if matches!(shape, Shape::Array { .. }) => {
            Err("a shared block is no array".into())
        }
        Storage::Uniform { .. }
        | Storage::Buffer { .. }
        | Storage::PushConstant
        | Storage::SharedBlock => {
            let Shape::Struct(members) = element else {
                return Err("a block is a struct".into());
            };
            let is_buffer = matches!(storage, Storage::Buffer { .. });
            let may_be_open = |index| is_buffer && index + 1 == members.len();
            members.iter().enumerate().try_for_each(|(index, member)| {
                require(member.offset.is_some(), "a member has no offset")?;
                check_laid_out(&member.shape, may_be_open(index))
            })
        }
        Storage::Resource { .. } => require(
            matches!(element, Shape::Image(_) | Shape::Sampler),
            "a resource holds images or samplers",
        ),
        _ => check_plain(shape),
    }
}

/// What is inside an array of descriptors, which may have no length.
fn descriptor_element(shape: &Shape) -> &Shape {
    match shape {
        Shape::Array {
            element,
            length: None,
            ..
        } => innermost_element(element),
        _ => innermost_element(shape),
    }
}

/// What is inside any arrays of known length.
fn innermost_element(shape: &Shape) -> &Shape {
    match shape {
        Shape::Array {
            element,
            length: Some(1..),
            ..
        } => innermost_element(element),
        _ => shape,
    }
}

fn check_plain(shape: &Shape) -> Check {
    match innermost_element(shape) {
        Shape::Scalar(_) | Shape::Vector(_, 2..=4) => Ok(()),
        Shape::Struct(members) if !members.is_empty() => members
            .iter()
            .try_for_each(|member| check_plain(&member.shape)),
        other => Err(format!("{other} cannot be stored here")),
    }
}

fn check_laid_out(shape: &Shape, may_be_open: bool) -> Check {
    match shape {
        Shape::Scalar(Type::Bool) | Shape::Vector(Type::Bool, _) => {
            Err("a block holds booleans as integers".into())
        }
        Shape::Array {
            element,
            length,
            stride,
        } => {
            require(stride.is_some_and(|n| n > 0), "an array has no stride")?;
            let has_length = length.map_or(may_be_open, |length| length > 0);
            require(has_length, "an array needs a length here")?;
            check_laid_out(element, false)
        }
        Shape::Struct(members) => members.iter().try_for_each(|member| {
            require(member.offset.is_some(), "a member has no offset")?;
            check_laid_out(&member.shape, false)
        }),
        _ => check_plain(shape),
    }
}
