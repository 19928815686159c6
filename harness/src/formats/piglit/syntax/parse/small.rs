//! Values of 8 and 16 bits in buffers. piglit has none, so writes and probes read them alike.

use super::Cursor;
use crate::session::Number;

/// Reads a value of one type.
pub(super) type Reader = fn(&mut Cursor<'_>) -> Option<Number>;

const TYPES: &[(&str, Reader)] = &[
    ("int8", |c| integer(c).map(Number::Int8)),
    ("uint8", |c| integer(c).map(Number::Uint8)),
    ("int16", |c| integer(c).map(Number::Int16)),
    ("uint16", |c| integer(c).map(Number::Uint16)),
    ("float16", |c| c.half().map(Number::Half)),
];

/// Takes the name of a small type if one comes next, with or without GLSL's `_t`.
pub(super) fn reader(cursor: &mut Cursor<'_>) -> Option<Reader> {
    let mut ahead = *cursor;
    let word = ahead.identifier();
    let name = word.strip_suffix("_t").unwrap_or(word);
    let &(_, reader) = TYPES.iter().find(|row| row.0 == name)?;
    *cursor = ahead;
    Some(reader)
}

fn integer<T: TryFrom<i128>>(cursor: &mut Cursor<'_>) -> Option<T> {
    match cursor.at_hex() {
        true => i128::from(cursor.c_integer()?).try_into().ok(),
        false => cursor.decimal(),
    }
}
