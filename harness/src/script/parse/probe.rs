//! `probe`, `relative probe` and `tolerance`.

use super::resource::{counter_slot, storage_slot};
use super::{Cursor, Parsed, Read, feedback};
use crate::script::Comparison;
use crate::script::command::{Area, BufferProbe, BufferSlot, ColorProbe, Command, Number, Probe};

const CHANNELS: &[(&str, usize)] = &[("rgba", 4), ("rgb", 3)];

fn channels(cursor: &mut Cursor<'_>) -> Parsed<usize> {
    cursor.one_of("`rgba` or `rgb`", CHANNELS)
}

pub(super) fn absolute(cursor: &mut Cursor<'_>) -> Read<Probe> {
    let start = *cursor;
    Ok(match cursor.identifier() {
        "rgba" => Probe::Color(pixel(cursor)?, listed_color(cursor, 4, false)?),
        "rgb" => Probe::Color(pixel(cursor)?, listed_color(cursor, 3, false)?),
        "all" => whole(cursor, false)?,
        "warn" if cursor.eat("all") => whole(cursor, true)?,
        "rect" if cursor.eat("rgba") => {
            let area = Area::Rect(cursor.tuple(Cursor::decimal)?);
            Probe::Color(area, tuple_color(cursor, 4)?)
        }
        "depth" => Probe::Depth(pixel(cursor)?, cursor.required("a depth", Cursor::float)?),
        "ssbo" => Probe::Buffer(storage_buffer(cursor)?),
        "atomic" if cursor.eat("counter") => Probe::Buffer(counter(cursor)?),
        "xfb" if cursor.eat("buffer") => feedback::probe(cursor)?,
        _ => {
            let forms = "`rgba`, `rgb`, `all`, `rect rgba`, `depth`, `ssbo`, `xfb buffer` or `atomic counter`";
            return Err(start.expected(forms).into());
        }
    })
}

pub(super) fn relative(cursor: &mut Cursor<'_>) -> Parsed<Probe> {
    let is_rect = cursor.eat("rect");
    let channels = channels(cursor)?;
    let is_integer = is_rect && channels == 4 && cursor.eat("int");
    let area = match is_rect {
        true => Area::RelativeRect(cursor.tuple(Cursor::c_float)?),
        false => Area::RelativePixel(cursor.tuple(Cursor::c_float)?),
    };
    Ok(match is_integer {
        true => Probe::Integer(
            area,
            cursor.tuple(|c| c.decimal::<i64>().map(|v| v as i32))?,
        ),
        false => Probe::Color(area, tuple_color(cursor, channels)?),
    })
}

pub(super) fn tolerance<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    let mut values = [0.0; 4];
    let channels = cursor.list(4, Cursor::float, |index, value| values[index] = value)?;
    Ok(Command::Tolerance { values, channels })
}

fn whole(cursor: &mut Cursor<'_>, warn: bool) -> Parsed<Probe> {
    let channels = channels(cursor)?;
    Ok(Probe::Color(
        Area::All,
        listed_color(cursor, channels, warn)?,
    ))
}

fn pixel(cursor: &mut Cursor<'_>) -> Parsed<Area> {
    let mut coordinate = || {
        let value = cursor.required("a coordinate", Cursor::float);
        cursor.eat_symbol(",");
        value.map(|value| value as i32)
    };
    Ok(Area::Pixel([coordinate()?, coordinate()?]))
}

/// piglit checks the channels that a short list leaves out against arbitrary values; we leave them
/// unchecked. A probe must still check something, and a typing error must not shorten its list.
fn listed_color(cursor: &mut Cursor<'_>, most: usize, warn: bool) -> Parsed<ColorProbe> {
    let mut expected = [0.0; 4];
    let channels = cursor.list(most, Cursor::float, |index, value| expected[index] = value)?;
    let ends_cleanly = cursor.at_end() || cursor.peek() == Some(b';');
    if channels == 0 || (channels < most && !ends_cleanly) {
        return Err(cursor.expected("a number"));
    }
    Ok(ColorProbe {
        expected,
        channels,
        warn,
    })
}

fn tuple_color(cursor: &mut Cursor<'_>, channels: usize) -> Parsed<ColorProbe> {
    let expected = match channels {
        3 => cursor
            .tuple(Cursor::c_float)
            .map(|[r, g, b]| [r, g, b, 0.0])?,
        _ => cursor.tuple(Cursor::c_float)?,
    };
    Ok(ColorProbe {
        expected,
        channels,
        warn: false,
    })
}

fn storage_buffer(cursor: &mut Cursor<'_>) -> Parsed<BufferProbe> {
    type Reader = fn(&mut Cursor<'_>) -> Option<Number>;
    const TYPES: &[(&str, Reader)] = &[
        ("int", |c| c.decimal::<i64>().map(|v| Number::Int(v as i32))),
        ("uint", |c| unsigned(c).map(|v| Number::Uint(v as u32))),
        ("int64", |c| c.decimal().map(Number::Int64)),
        ("uint64", |c| unsigned(c).map(Number::Uint64)),
        ("float", |c| c.c_float().map(Number::Float)),
        ("double", |c| c.c_double().map(Number::Double)),
    ];
    let read = cursor.one_of("a type such as `uint` or `float`", TYPES)?;
    Ok(BufferProbe {
        slot: storage_slot(cursor)?,
        offset: cursor.unsigned()?.into(),
        comparison: Comparison::parse(cursor)?,
        // piglit would read the `0` of `0X…` or of a signed `0x…`, and check against that.
        expected: cursor.required("a value of that type", |cursor| {
            read(cursor).filter(|_| !matches!(cursor.peek(), Some(b'x' | b'X')))
        })?,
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
        comparison: Comparison::parse(cursor)?,
        expected: Number::Uint(cursor.required("a whole number", unsigned)? as u32),
    })
}

/// Hex or decimal, but never octal. A negative value wraps.
pub(super) fn unsigned(cursor: &mut Cursor<'_>) -> Option<u64> {
    match cursor.at_hex() {
        true => cursor.c_integer(),
        false => cursor.decimal::<i128>().map(|value| value as u64),
    }
}
