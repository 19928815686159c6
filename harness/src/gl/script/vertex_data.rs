//! The vertices of a script, as the 32-bit words that a shader reads.

use snout_compiler::reflection::ScalarType;

/// A table with a row for each vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct VertexData<'a> {
    /// The line of the header row.
    pub(crate) line: u32,
    pub(crate) columns: Vec<Column<'a>>,
    /// The words in a row.
    pub(crate) stride: u32,
    /// The rows, one after the other.
    pub(crate) words: Vec<u32>,
}

/// The values of one attribute, or of one of its array elements or matrix columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Column<'a> {
    /// An attribute's name, or a location in digits.
    pub(crate) name: &'a str,
    /// How far past the attribute's first location the column goes.
    pub(crate) slot: u32,
    /// The type that the shader gets.
    pub(crate) scalar: ScalarType,
    pub(crate) components: u32,
    /// The index of its first word in a row.
    pub(crate) offset: u32,
}

impl VertexData<'_> {
    pub(crate) fn rows(&self) -> u32 {
        let words = self.words.len() as u32;
        words.checked_div(self.stride).unwrap_or(0)
    }
}

impl Column<'_> {
    pub(crate) fn words(&self) -> u32 {
        self.components * self.scalar.size() / 4
    }
}
