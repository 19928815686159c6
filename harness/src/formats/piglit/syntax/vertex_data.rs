//! Reads the `[vertex data]` and `[elements]` sections.
//!
//! Values are converted as GL would convert them on their way to the shader, so that a row holds
//! only 32-bit words: floats, integers, or the halves of doubles.

use snout_compiler::reflection::ScalarType;

use super::cursor::{Cursor, Parsed};
use super::outline::Section;
use super::type_name::numeric_type;
use crate::gl::script::{Column, VertexData};
use crate::session::quoted;

/// The type that GL would keep a value as.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stored {
    Signed { bits: u32 },
    Unsigned { bits: u32 },
    Half,
    Float,
    Double,
}

const STORED_TYPES: &[(&str, Stored)] = &[
    ("byte", Stored::Signed { bits: 8 }),
    ("ubyte", Stored::Unsigned { bits: 8 }),
    ("short", Stored::Signed { bits: 16 }),
    ("ushort", Stored::Unsigned { bits: 16 }),
    ("int", Stored::Signed { bits: 32 }),
    ("uint", Stored::Unsigned { bits: 32 }),
    ("half", Stored::Half),
    ("float", Stored::Float),
    ("double", Stored::Double),
];

impl Stored {
    /// The type that the shader gets when the header names none.
    fn natural_scalar(self) -> ScalarType {
        match self {
            Stored::Signed { .. } => ScalarType::Int,
            Stored::Unsigned { .. } => ScalarType::Uint,
            Stored::Half | Stored::Float => ScalarType::Float,
            Stored::Double => ScalarType::Double,
        }
    }

    fn converts_to(self, scalar: ScalarType) -> bool {
        match scalar {
            ScalarType::Float => true,
            ScalarType::Double => self == Stored::Double,
            ScalarType::Int | ScalarType::Uint => {
                matches!(self, Stored::Signed { .. } | Stored::Unsigned { .. })
            }
            _ => false,
        }
    }
}

pub(super) fn parse<'a>(section: &Section<'a>) -> Parsed<VertexData<'a>> {
    let mut lines = section.lines();
    let mut data = VertexData::default();
    let mut readers = Vec::new();
    if let Some(mut header) = lines.next() {
        data.line = header.line();
        while !header.at_end() {
            let reader = ColumnReader::parse(&mut header, data.stride)?;
            data.stride += reader.column.words();
            data.columns.push(reader.column);
            readers.push(reader);
        }
    }
    for mut row in lines {
        for reader in &readers {
            for _ in 0..reader.column.components {
                reader.read_value(&mut row, &mut data.words)?;
            }
        }
        row.finish()?;
    }
    Ok(data)
}

/// A column, and the type that its values are written in.
struct ColumnReader<'a> {
    column: Column<'a>,
    stored: Stored,
}

impl<'a> ColumnReader<'a> {
    /// Reads `NAME[ELEMENT]/STORED/TYPE/COLUMN`.
    fn parse(header: &mut Cursor<'a>, offset: u32) -> Parsed<Self> {
        let mut cursor = Cursor::new(header.word(), header.line());
        let name = cursor.identifier();
        let index = |cursor: &mut Cursor<'_>| cursor.required("an index", Cursor::decimal::<u8>);
        let mut element = 0;
        if cursor.eat_symbol("[") {
            element = index(&mut cursor)?;
            cursor.symbol("]")?;
        }
        if !cursor.eat_symbol("/") {
            return Err(cursor.error(format!(
                "the column {} must look like `position/float/vec2`",
                quoted(name)
            )));
        }
        let stored = cursor.one_of("a stored type such as `float`", STORED_TYPES)?;
        cursor.symbol("/")?;
        let (scalar, columns, rows) = cursor.required("a GLSL type, or 1 to 4", |cursor| {
            match cursor.decimal::<u8>() {
                Some(count) => {
                    (1..=4)
                        .contains(&count)
                        .then_some((stored.natural_scalar(), 1, count))
                }
                None => {
                    numeric_type(cursor.identifier()).map(|ty| (ty.scalar, ty.columns, ty.rows))
                }
            }
        })?;
        if !stored.converts_to(scalar) {
            let message = format!("GL cannot convert {} to its GLSL type", quoted(name));
            return Err(cursor.error(message));
        }
        let column = match cursor.eat_symbol("/") {
            true => index(&mut cursor)?,
            false => 0,
        };
        cursor.finish()?;
        let column = Column {
            name,
            slot: u32::from(element) * u32::from(columns) + u32::from(column),
            scalar,
            components: rows.into(),
            offset,
        };
        Ok(ColumnReader { column, stored })
    }

    fn read_value(&self, row: &mut Cursor<'_>, words: &mut Vec<u32>) -> Parsed<()> {
        let start = *row;
        let word = match self.stored {
            Stored::Double if self.column.scalar == ScalarType::Double => {
                row.double().map(|value| {
                    words.push(value.to_bits() as u32);
                    (value.to_bits() >> 32) as u32
                })
            }
            Stored::Double => row.double().map(|value| (value as f32).to_bits()),
            Stored::Float => row.float().map(f32::to_bits),
            Stored::Half => row.half().map(|value| value.to_f32().to_bits()),
            Stored::Signed { bits } => read_signed(row, bits).map(|value| self.integer_word(value)),
            Stored::Unsigned { bits } => {
                read_unsigned(row, bits).map(|value| self.integer_word(value))
            }
        };
        let what = || format!("a value that fits the column {}", quoted(self.column.name));
        words.push(word.ok_or_else(|| start.expected(&what()))?);
        Ok(())
    }

    fn integer_word(&self, value: i64) -> u32 {
        match self.column.scalar {
            ScalarType::Float => (value as f32).to_bits(),
            _ => value as u32,
        }
    }
}

/// Hex is a 32-bit pattern whatever the size, so -1 as a byte is `0xffffffff`.
fn read_signed(row: &mut Cursor<'_>, bits: u32) -> Option<i64> {
    let value = i64::from(row.c_word()?.cast_signed());
    matches!(value >> (bits - 1), 0 | -1).then_some(value)
}

fn read_unsigned(row: &mut Cursor<'_>, bits: u32) -> Option<i64> {
    let value = i64::from(row.c_word()?);
    (value >> bits == 0).then_some(value)
}

pub(super) fn parse_elements(section: &Section<'_>) -> Parsed<Vec<u32>> {
    let mut elements = Vec::new();
    for mut line in section.lines() {
        while !line.at_end() {
            let index: u16 = line.required("an index from 0 to 65535", |line| {
                line.c_integer()?.try_into().ok()
            })?;
            elements.push(index.into());
        }
    }
    Ok(elements)
}
