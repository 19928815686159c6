//! `probe`, `relative probe` and `tolerance`.

use super::resource::{counter_slot, scalar_reader, storage_slot};
use super::small::Reader;
use super::{Cursor, Parsed, Read, Slip, Slips, feedback, output};
use crate::formats::piglit::syntax::cursor::as_word;
use crate::gl::script::command::{Area, BufferProbe, BufferSlot, ColorProbe, Command, Probe};
use crate::session::Number;

const CHANNELS: &[(&str, usize)] = &[("rgba", 4), ("rgb", 3)];

fn channels(cursor: &mut Cursor<'_>) -> Parsed<usize> {
    cursor.one_of("`rgba` or `rgb`", CHANNELS)
}

pub(super) fn absolute<'a>(cursor: &mut Cursor<'a>, slips: &mut Slips<'a>) -> Read<Probe> {
    let start = *cursor;
    Ok(match cursor.identifier() {
        "rgba" => Probe::Color(pixel(cursor)?, listed_color(cursor, 4, slips)?),
        "rgb" => Probe::Color(pixel(cursor)?, listed_color(cursor, 3, slips)?),
        "all" => whole(cursor, false, slips)?,
        "warn" if cursor.eat("all") => whole(cursor, true, slips)?,
        "rect" if cursor.eat("rgba") => {
            let area = Area::Rect(cursor.tuple(Cursor::decimal)?);
            Probe::Color(area, tuple_color(cursor, 4, slips)?)
        }
        "depth" => Probe::Depth(pixel(cursor)?, cursor.required("a depth", Cursor::float)?),
        "stencil" => Probe::Stencil(pixel(cursor)?, output::index(cursor)?),
        "ssbo" => Probe::Buffer(storage_buffer(cursor)?),
        "atomic" if cursor.eat("counter") => Probe::Buffer(counter(cursor)?),
        "xfb" if cursor.eat("buffer") => feedback::probe(cursor)?,
        _ => {
            let forms = "`rgba`, `rgb`, `all`, `rect rgba`, `depth`, `stencil`, `ssbo`, `xfb buffer` or `atomic counter`";
            return Err(start.expected(forms).into());
        }
    })
}

pub(super) fn relative<'a>(cursor: &mut Cursor<'a>, slips: &mut Slips<'a>) -> Parsed<Probe> {
    let is_rect = cursor.eat("rect");
    let channels = channels(cursor)?;
    let is_integer = is_rect && channels == 4 && cursor.eat("int");
    let area = match is_rect {
        true => Area::RelativeRect(cursor.tuple(Cursor::c_float)?),
        false => Area::RelativePixel(cursor.tuple(Cursor::c_float)?),
    };
    Ok(match is_integer {
        true => Probe::Integer(area, cursor.tuple(signed_word)?),
        false => Probe::Color(area, tuple_color(cursor, channels, slips)?),
    })
}

pub(super) fn tolerance<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    let mut values = [0.0; 4];
    let channels = cursor.list(4, Cursor::float, |index, value| values[index] = value)?;
    if !values.iter().all(|&value| value >= 0.0) {
        return Err(cursor.error("a tolerance must be zero or more"));
    }
    Ok(Command::Tolerance { values, channels })
}

fn whole<'a>(cursor: &mut Cursor<'a>, warn: bool, slips: &mut Slips<'a>) -> Parsed<Probe> {
    let channels = channels(cursor)?;
    let color = listed_color(cursor, channels, slips)?;
    Ok(Probe::Color(Area::All, ColorProbe { warn, ..color }))
}

fn pixel(cursor: &mut Cursor<'_>) -> Parsed<Area> {
    let mut coordinate = || {
        let value = cursor.required("a coordinate", |it| it.float().filter(|x| x.is_finite()));
        cursor.eat_symbol(",");
        value.map(|value| value as i32)
    };
    Ok(Area::Pixel([coordinate()?, coordinate()?]))
}

fn listed_color<'a>(
    cursor: &mut Cursor<'a>,
    channels: usize,
    slips: &mut Slips<'a>,
) -> Parsed<ColorProbe> {
    let mut expected = [0.0; 4];
    let count = cursor.list(4, Cursor::float, |index, value| expected[index] = value)?;
    if count < channels {
        return Err(cursor.error(format!("expected {channels} channels, found {count}")));
    }
    if count > channels {
        cursor.slip(slips, Slip::FourthChannel)?;
    }
    Ok(ColorProbe {
        expected,
        channels,
        warn: false,
    })
}

fn tuple_color<'a>(
    cursor: &mut Cursor<'a>,
    channels: usize,
    slips: &mut Slips<'a>,
) -> Parsed<ColorProbe> {
    let [red, green, blue] = cursor.open_tuple(Cursor::c_float)?;
    let mut alpha = 0.0;
    if channels == 4 || cursor.peek() == Some(b',') {
        cursor.symbol(",")?;
        alpha = cursor.required("a number", Cursor::c_float)?;
        if channels == 3 {
            cursor.slip(slips, Slip::FourthChannel)?;
        }
    }
    cursor.symbol(")")?;
    Ok(ColorProbe {
        expected: [red, green, blue, alpha],
        channels,
        warn: false,
    })
}

fn storage_buffer(cursor: &mut Cursor<'_>) -> Parsed<BufferProbe> {
    const TYPES: &[(&str, Reader)] = &[
        ("int", |c| signed_word(c).map(Number::Int)),
        ("uint", |c| unsigned_word(c).map(Number::Uint)),
        ("int64", |c| c.decimal().map(Number::Int64)),
        ("uint64", |c| unsigned(c).map(Number::Uint64)),
        ("float", |c| c.c_float().map(Number::Float)),
        ("double", |c| c.c_double().map(Number::Double)),
    ];
    let read = scalar_reader(cursor, TYPES)?;
    Ok(BufferProbe {
        slot: storage_slot(cursor)?,
        offset: cursor.unsigned()?.into(),
        comparison: cursor.comparison()?,
        expected: cursor.required("a value of that type", read)?,
    })
}

fn counter(cursor: &mut Cursor<'_>) -> Parsed<BufferProbe> {
    let (slot, offset) = match cursor.eat("buffer") {
        true => (counter_slot(cursor)?, u64::from(cursor.unsigned()?)),
        false => (BufferSlot::Counters(0), u64::from(cursor.unsigned()?) * 4),
    };
    Ok(BufferProbe {
        slot,
        offset,
        comparison: cursor.comparison()?,
        expected: Number::Uint(cursor.required("a 32-bit number", unsigned_word)?),
    })
}

/// Hex or decimal, but never octal. A negative value wraps.
fn unsigned(cursor: &mut Cursor<'_>) -> Option<u64> {
    match cursor.peek()? {
        _ if cursor.at_hex() => cursor.c_integer(),
        b'-' => cursor.decimal().map(i64::cast_unsigned),
        _ => cursor.decimal(),
    }
}

pub(super) fn unsigned_word(cursor: &mut Cursor<'_>) -> Option<u32> {
    as_word(unsigned(cursor)?)
}

/// Decimal only.
fn signed_word(cursor: &mut Cursor<'_>) -> Option<i32> {
    as_word(cursor.decimal::<i64>()?.cast_unsigned()).map(u32::cast_signed)
}
