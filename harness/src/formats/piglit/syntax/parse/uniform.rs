//! `uniform`, `parameter` and `block`.

use std::cmp::Ordering;

use snout_compiler::reflection::ScalarType;
use snout_compiler::{ProgramParameter, Stage};

use super::resource::address;
use super::{Cursor, NoCommand, Parsed, Read, Slip, Slips, index_below};
use crate::formats::piglit::syntax::cursor::as_word;
use crate::formats::piglit::syntax::type_name::numeric_type;
use crate::gl::script::command::{BlockPlace, Command, Uniform};
use crate::gl::script::unit::Unit;

pub(super) fn assignment<'a>(
    cursor: &mut Cursor<'a>,
    pool: &mut Vec<u64>,
    slips: &mut Slips<'a>,
) -> Read<Command<'a>> {
    let start = *cursor;
    let ty = match cursor.word() {
        "handle" => return Err(NoCommand::Unsupported("bindless textures".into())),
        "address" => return Ok(Command::UniformAddress(name(cursor)?, address(cursor)?)),
        word => numeric_type(word).ok_or_else(|| start.expected("a type such as `vec4`"))?,
    };
    let name = name(cursor)?;
    if (ty.scalar, ty.components()) == (ScalarType::Int, 1)
        && let Some(descriptor) = cursor.descriptor()?
    {
        return Ok(Command::Redirect(name, descriptor));
    }

    let values = pool.len()..pool.len() + ty.components() as usize;
    pool.resize(values.end, 0);
    let keep = |index, bits| {
        if index < values.len() {
            pool[values.start + index] = bits;
        }
    };
    let float = |cursor: &mut Cursor<'a>| cursor.float().map(|value| value.to_bits().into());
    let double = |cursor: &mut Cursor<'a>| cursor.double().map(f64::to_bits);
    let half = |cursor: &mut Cursor<'a>| cursor.half().map(|value| value.to_bits().into());
    let count = match ty.scalar {
        ScalarType::Float16 => cursor.list(usize::MAX, half, keep),
        ScalarType::Float => cursor.list(usize::MAX, float, keep),
        ScalarType::Double => cursor.list(usize::MAX, double, keep),
        _ => cursor.list(usize::MAX, Cursor::c_integer, keep),
    }?;
    match count.cmp(&values.len()) {
        Ordering::Less => cursor.slip(slips, Slip::TooFewValues(name))?,
        Ordering::Greater => cursor.slip(slips, Slip::TooManyValues(name))?,
        Ordering::Equal => {}
    }
    let is_wide = |&bits: &u64| as_word(bits).is_none();
    if ty.scalar.size() == 4 && pool[values.clone()].iter().any(is_wide) {
        cursor.slip(slips, Slip::WideInteger(name))?;
    }
    let width = 8 * ty.scalar.size();
    let fits = |&bits: &u64| bits >> width == 0 || bits.cast_signed() >> (width - 1) == -1;
    if ty.scalar.is_small() && !pool[values.clone()].iter().all(fits) {
        cursor.slip(slips, Slip::WideSmallInteger { name, width })?;
    }
    Ok(Command::Uniform(Uniform { name, ty, values }))
}

pub(super) fn parameter<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    type Kind = fn(u32) -> ProgramParameter;
    const KINDS: &[(&str, (Stage, Kind))] = &[
        ("env_vp", (Stage::Vertex, ProgramParameter::Env)),
        ("local_vp", (Stage::Vertex, ProgramParameter::Local)),
        ("env_fp", (Stage::Fragment, ProgramParameter::Env)),
        ("local_fp", (Stage::Fragment, ProgramParameter::Local)),
    ];
    let (stage, kind) = cursor.one_of("a kind such as `env_vp`", KINDS)?;
    let parameter = kind(index_below(
        cursor,
        "a parameter",
        ProgramParameter::COUNT as i32,
    )?);
    Ok(Command::Parameter(
        stage,
        parameter,
        cursor.tuple(Cursor::c_float)?,
    ))
}

pub(super) fn block_place(cursor: &mut Cursor<'_>) -> Parsed<BlockPlace> {
    Ok(if cursor.eat("binding") {
        BlockPlace::Binding(match cursor.descriptor()? {
            Some(descriptor) => Unit::Descriptor(descriptor),
            None => Unit::Number(cursor.unsigned()?),
        })
    } else if cursor.eat("offset") {
        BlockPlace::Offset(cursor.unsigned()?)
    } else if cursor.eat("matrix stride") {
        BlockPlace::MatrixStride(cursor.unsigned()?)
    } else if cursor.eat("row major") {
        BlockPlace::RowMajor(cursor.unsigned()? != 0)
    } else {
        let forms = "`array index`, `binding`, `offset`, `matrix stride` or `row major`";
        return Err(cursor.expected(forms));
    })
}

fn name<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a str> {
    cursor.required("the name of a uniform", |cursor| {
        (!cursor.at_end()).then(|| cursor.word())
    })
}
