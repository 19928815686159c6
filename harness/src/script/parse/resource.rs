//! The commands that make and bind buffers, images and framebuffers.

use snout_compiler::limits;
use snout_device::Format;

use super::{Cursor, NoCommand, Parsed, Read, index_below, probe, texture};
use crate::script::command::{
    Binding, BufferCommand, BufferSlot, Command, Framebuffer, Number, Slice,
};

const FORMATS: &[(&str, Format)] = &[
    ("GL_RGBA", Format::Rgba8Unorm),
    ("GL_RGBA8", Format::Rgba8Unorm),
    ("GL_RG8", Format::Rg8Unorm),
    ("GL_R8", Format::R8Unorm),
    ("GL_RGBA8_SNORM", Format::Rgba8Snorm),
    ("GL_RG8_SNORM", Format::Rg8Snorm),
    ("GL_R8_SNORM", Format::R8Snorm),
    ("GL_RGBA8UI", Format::Rgba8Uint),
    ("GL_RG8UI", Format::Rg8Uint),
    ("GL_R8UI", Format::R8Uint),
    ("GL_RGBA8I", Format::Rgba8Sint),
    ("GL_RG8I", Format::Rg8Sint),
    ("GL_R8I", Format::R8Sint),
    ("GL_RGBA16", Format::Rgba16Unorm),
    ("GL_RG16", Format::Rg16Unorm),
    ("GL_R16", Format::R16Unorm),
    ("GL_RGBA16_SNORM", Format::Rgba16Snorm),
    ("GL_RG16_SNORM", Format::Rg16Snorm),
    ("GL_R16_SNORM", Format::R16Snorm),
    ("GL_RGBA16UI", Format::Rgba16Uint),
    ("GL_RG16UI", Format::Rg16Uint),
    ("GL_R16UI", Format::R16Uint),
    ("GL_RGBA16I", Format::Rgba16Sint),
    ("GL_RG16I", Format::Rg16Sint),
    ("GL_R16I", Format::R16Sint),
    ("GL_RGBA16F", Format::Rgba16Float),
    ("GL_RG16F", Format::Rg16Float),
    ("GL_R16F", Format::R16Float),
    ("GL_RGBA32UI", Format::Rgba32Uint),
    ("GL_RG32UI", Format::Rg32Uint),
    ("GL_R32UI", Format::R32Uint),
    ("GL_RGBA32I", Format::Rgba32Sint),
    ("GL_RG32I", Format::Rg32Sint),
    ("GL_R32I", Format::R32Sint),
    ("GL_RGBA32F", Format::Rgba32Float),
    ("GL_RG32F", Format::Rg32Float),
    ("GL_R32F", Format::R32Float),
    ("GL_RGB10_A2", Format::Rgb10A2Unorm),
    ("GL_RGB10_A2UI", Format::Rgb10A2Uint),
    ("GL_R11F_G11F_B10F", Format::Rg11B10Float),
];

/// How the names of GL's other formats start.
const OTHER_FORMATS: &[&str] = &[
    "GL_RGB",
    "GL_SRGB",
    "GL_RED",
    "GL_ALPHA",
    "GL_LUMINANCE",
    "GL_INTENSITY",
    "GL_DEPTH",
    "GL_COMPRESSED",
];

pub(super) fn format(cursor: &mut Cursor<'_>) -> Read<Format> {
    let text = cursor.rest();
    cursor
        .one_of("a format such as `GL_RGBA8`", FORMATS)
        .map_err(
            |error| match OTHER_FORMATS.iter().any(|other| text.starts_with(other)) {
                true => NoCommand::Unsupported("this texture format"),
                false => error.into(),
            },
        )
}

pub(super) fn unit(cursor: &mut Cursor<'_>) -> Parsed<u32> {
    index_below(
        cursor,
        "a texture unit",
        limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS,
    )
}

pub(super) fn storage_slot(cursor: &mut Cursor<'_>) -> Parsed<BufferSlot> {
    index_below(
        cursor,
        "a binding",
        limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
    )
    .map(BufferSlot::Storage)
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

pub(super) fn storage_buffer<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    type Reader = fn(&mut Cursor<'_>) -> Option<Number>;
    const TYPES: &[(&str, Reader)] = &[
        ("int", |c| {
            c.c_integer().map(|bits| Number::Int(bits as i32))
        }),
        ("int64", |c| {
            c.c_integer().map(|bits| Number::Int64(bits as i64))
        }),
        ("uint64", |c| c.c_integer().map(Number::Uint64)),
        ("float", |c| c.c_float().map(Number::Float)),
        ("double", |c| c.double().map(Number::Double)),
    ];
    let slot = storage_slot(cursor)?;
    let command = if cursor.eat("subdata") {
        let read = cursor.one_of("`int`, `int64`, `uint64`, `float` or `double`", TYPES)?;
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
        let value = Number::Uint(cursor.required("a whole number", probe::unsigned)? as u32);
        Command::Buffer(slot, BufferCommand::Write { offset, value })
    } else {
        return Err(cursor.expected("`counters` or `counter`"));
    })
}

pub(super) fn image<'a>(cursor: &mut Cursor<'a>) -> Read<Command<'a>> {
    Ok(Command::BindImage {
        unit: index_below(cursor, "an image unit", limits::MAX_IMAGE_UNITS)?,
        format: format(cursor)?,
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
        texture::target(cursor)?;
        Framebuffer::Textures(vec![Some(Slice {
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
            samples: index_below(cursor, "a number of samples", limits::MAX_SAMPLES + 1)?,
        }
    } else {
        return Err(cursor
            .expected("`tex 2d`, `tex slice`, `tex layered`, `ms` or `winsys`")
            .into());
    };
    Ok(Command::Framebuffer(binding, framebuffer))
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
                level: 0,
                layer: 0,
            }),
        });
    }
    Ok(attachments)
}
