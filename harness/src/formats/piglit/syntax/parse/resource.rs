//! The commands that make and bind buffers, images and framebuffers.

use snout_compiler::limits;

use super::format::{format, image_format, sized_format};
use super::small::{self, Reader};
use super::{Cursor, NoCommand, Parsed, Read, index_below, probe, texture};
use crate::gl::script::command::{
    Address, Binding, BufferCommand, BufferSlot, Command, Framebuffer, Setting, Slice,
};
use crate::gl::script::texture::Target;
use crate::gl::script::unit::Unit;
use crate::session::Number;

/// A descriptor, or the number of something of which GL has `count`.
fn unit_below(cursor: &mut Cursor<'_>, what: &str, count: i32) -> Parsed<Unit> {
    match cursor.descriptor()? {
        Some(descriptor) => Ok(Unit::Descriptor(descriptor)),
        None => index_below(cursor, what, count).map(Unit::Number),
    }
}

pub(super) fn unit(cursor: &mut Cursor<'_>) -> Parsed<Unit> {
    let count = limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS;
    unit_below(cursor, "a texture unit", count)
}

pub(super) fn storage_slot(cursor: &mut Cursor<'_>) -> Parsed<BufferSlot> {
    if cursor.eat_symbol("@") {
        return cursor.unsigned().map(BufferSlot::Unbound);
    }
    let count = limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS;
    unit_below(cursor, "a binding", count).map(BufferSlot::Storage)
}

pub(super) fn counter_slot(cursor: &mut Cursor<'_>) -> Parsed<BufferSlot> {
    index_below(
        cursor,
        "a binding",
        limits::MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
    )
    .map(BufferSlot::Counters)
}

fn size(cursor: &mut Cursor<'_>) -> Parsed<u64> {
    cursor.required("a size", Cursor::decimal)
}

/// Takes the name of a small type, or of one of the `others`.
pub(super) fn scalar_reader(cursor: &mut Cursor<'_>, others: &[(&str, Reader)]) -> Parsed<Reader> {
    match small::reader(cursor) {
        Some(reader) => Ok(reader),
        None => cursor.one_of("a type such as `uint` or `float`", others),
    }
}

/// A buffer, and then perhaps a number of bytes into it.
pub(super) fn address(cursor: &mut Cursor<'_>) -> Parsed<Address> {
    let slot = storage_slot(cursor)?;
    let has_offset = cursor.peek().is_some_and(|next| next.is_ascii_digit());
    let offset = if has_offset { size(cursor)? } else { 0 };
    Ok(Address { slot, offset })
}

pub(super) fn texel_buffer<'a>(cursor: &mut Cursor<'a>) -> Read<Command<'a>> {
    Ok(Command::TexelBuffer {
        unit: unit(cursor)?,
        format: sized_format(cursor)?,
        slot: storage_slot(cursor)?,
    })
}

pub(super) fn view_mask<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    let mask = cursor.required("a 32-bit number", probe::unsigned_word)?;
    Ok(Command::Set(Setting::ViewMask(mask)))
}

pub(super) fn storage_buffer<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    const TYPES: &[(&str, Reader)] = &[
        ("int", |c| {
            c.c_word().map(|bits| Number::Int(bits.cast_signed()))
        }),
        ("uint", |c| c.c_word().map(Number::Uint)),
        ("int64", |c| {
            c.c_integer().map(|bits| Number::Int64(bits as i64))
        }),
        ("uint64", |c| c.c_integer().map(Number::Uint64)),
        ("float", |c| c.c_float().map(Number::Float)),
        ("double", |c| c.double().map(Number::Double)),
    ];
    let slot = storage_slot(cursor)?;
    let command = if cursor.eat("subdata address") {
        BufferCommand::WriteAddress {
            offset: cursor.unsigned()?.into(),
            address: address(cursor)?,
        }
    } else if cursor.eat("subdata") {
        let read = scalar_reader(cursor, TYPES)?;
        BufferCommand::Write {
            offset: cursor.unsigned()?.into(),
            value: cursor.required("a value of that type", read)?,
        }
    } else {
        BufferCommand::Create(size(cursor)?)
    };
    Ok(Command::Buffer(slot, command))
}

pub(super) fn counters<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    let create = |count: u64| BufferCommand::Create(count.saturating_mul(4));
    Ok(if cursor.eat("counters") {
        Command::Buffer(BufferSlot::Counters(0), create(size(cursor)?))
    } else if cursor.eat("counter buffer") {
        Command::Buffer(counter_slot(cursor)?, create(size(cursor)?))
    } else if cursor.eat("counter") {
        let slot = counter_slot(cursor)?;
        let offset = u64::from(cursor.unsigned()?) * 4;
        let value = Number::Uint(cursor.required("a 32-bit number", probe::unsigned_word)?);
        Command::Buffer(slot, BufferCommand::Write { offset, value })
    } else {
        return Err(cursor.expected("`counters` or `counter`"));
    })
}

pub(super) fn image<'a>(cursor: &mut Cursor<'a>) -> Read<Command<'a>> {
    Ok(Command::BindImage {
        unit: unit_below(cursor, "an image unit", limits::MAX_IMAGE_UNITS)?,
        format: image_format(cursor)?,
    })
}

pub(super) fn framebuffer<'a>(cursor: &mut Cursor<'a>) -> Read<Command<'a>> {
    let binding = if cursor.eat("draw") {
        Binding::Draw
    } else if cursor.eat("read") {
        Binding::Read
    } else {
        Binding::Both
    };
    let framebuffer = if cursor.eat("winsys") {
        Framebuffer::Window
    } else if cursor.eat("tex 2d") {
        Framebuffer::Textures(attachments(cursor)?)
    } else if cursor.eat("tex slice") {
        Framebuffer::Textures(vec![Some(Slice {
            target: texture::target(cursor)?,
            unit: unit(cursor)?,
            level: cursor.unsigned()?,
            layer: cursor.unsigned()?,
        })])
    } else if cursor.eat("tex layered") {
        Framebuffer::Layered(unit(cursor)?)
    } else if cursor.eat("ms") {
        Framebuffer::Multisampled {
            format: format(cursor)?,
            size: [cursor.unsigned()?, cursor.unsigned()?],
            samples: samples(cursor)?,
        }
    } else {
        return Err(cursor
            .expected("`tex 2d`, `tex slice`, `tex layered`, `ms` or `winsys`")
            .into());
    };
    Ok(Command::Framebuffer(binding, framebuffer))
}

fn samples(cursor: &mut Cursor<'_>) -> Read<u32> {
    match cursor.unsigned()? {
        count if count <= limits::MAX_SAMPLES.cast_unsigned() => Ok(count),
        count => Err(NoCommand::Unsupported(format!(
            "framebuffers with {count} samples"
        ))),
    }
}

fn attachments(cursor: &mut Cursor<'_>) -> Parsed<Vec<Option<Slice>>> {
    let mut attachments = Vec::new();
    while attachments.is_empty() || matches!(cursor.peek(), Some(b'-' | b'0'..=b'9')) {
        if attachments.len() == limits::MAX_DRAW_BUFFERS as usize {
            let most = attachments.len();
            return Err(cursor.error(format!("over the limit on colour attachments ({most})")));
        }
        attachments.push(match cursor.eat_symbol("-1") {
            true => None,
            false => Some(Slice {
                unit: unit(cursor)?,
                target: Target::D2,
                level: 0,
                layer: 0,
            }),
        });
    }
    Ok(attachments)
}
