//! Where in the source each instruction comes from.
//!
//! An instruction holds only a [`SourceLoc`], which its module's [`SourceTable`] resolves. Passes
//! carry these along and never look at them, so they cannot change the code.

use std::iter;
use std::sync::{Arc, OnceLock};

use memchr::memchr_iter;
use rustc_hash::FxHashMap;

use super::{Constant, Storage, Type};

/// A handle to a [`Position`]. The default is [`NONE`](Self::NONE).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SourceLoc(u32);

impl SourceLoc {
    /// For code that nothing in the source stands for.
    pub(crate) const NONE: SourceLoc = SourceLoc(0);
    /// The handles from here on count through the bytes of a table's [`Text`]s.
    const FIRST_IN_TEXT: u32 = 1 << 31;

    /// A later place in a text that was [added](SourceTable::add_text) whole.
    pub(crate) fn after(self, bytes: u32) -> SourceLoc {
        SourceLoc(self.0 + bytes)
    }
}

/// The offset at which each line of a text starts.
#[derive(Clone, Debug)]
pub(crate) struct LineStarts(Vec<u32>);

impl LineStarts {
    pub(crate) fn new(text: &str) -> LineStarts {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let others = memchr_iter(b'\n', text.as_bytes()).map(|feed| feed + 1);
        LineStarts(
            iter::once(first)
                .chain(others)
                .map(|it| it as u32)
                .collect(),
        )
    }

    /// The line and the column of a byte, in a text that starts on `first_line`.
    pub(crate) fn find(&self, offset: u32, first_line: u32) -> (u32, u32) {
        let earlier = self.0[1..].partition_point(|&start| start <= offset);
        let line = first_line.saturating_add(earlier as u32);
        (line, offset.saturating_sub(self.0[earlier]) + 1)
    }
}

/// A text in which every byte has a handle. Few runs ask for a position, so its lines are found late.
#[derive(Clone, Debug)]
struct Text {
    /// The handle of its first byte.
    start: SourceLoc,
    file: u32,
    first_line: u32,
    text: Box<str>,
    lines: OnceLock<LineStarts>,
}

/// A place in a file. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// The index in [`SourceTable::files`].
    pub(crate) file: u32,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

/// A call of `debugPrintfEXT`. It has an instruction only in a module that is watched for it.
#[derive(Clone, Debug)]
pub(crate) struct Print {
    pub(crate) loc: SourceLoc,
    pub(crate) format: Arc<str>,
    /// The type and the number of each argument's components.
    pub(crate) arguments: Vec<(Type, u32)>,
}

/// A function as it is written, whether or not it became instructions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    pub(crate) name: String,
    pub(crate) loc: SourceLoc,
    pub(crate) lines: Vec<SourceLoc>,
    /// Each with the number of its arms.
    pub(crate) branches: Vec<(SourceLoc, usize)>,
}

/// What the source declares, as far as made-up inputs need to know and the IR does not say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    /// The names of its inputs, outputs and uniforms, used or not.
    pub(crate) globals: Vec<String>,
    pub(crate) ports: Vec<PortScalar>,
    pub(crate) constants: Vec<SpecConstant>,
}

/// The part of an input or output that one slot holds.
#[derive(Clone, Debug)]
pub(crate) struct PortScalar {
    pub(crate) storage: Storage,
    /// That of the variable, and of the members on the way to a scalar, vector or matrix.
    pub(crate) name: String,
    /// Tells apart those of one name.
    pub(crate) owner: u32,
    pub(crate) is_signed: bool,
    /// The columns and rows.
    pub(crate) shape: [u8; 2],
    /// Its number among the `span` words of that name, at one vertex.
    pub(crate) index: u32,
    pub(crate) span: u32,
}

/// A specialisation constant of an integer or boolean type.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct SpecConstant {
    /// Its id in decimal, or the name of an `override` that has none.
    pub key: String,
    /// Whether it is a boolean.
    pub is_bool: bool,
    /// The value that it has now.
    pub value: i64,
    /// Whether it is the width of a workgroup.
    pub(crate) is_width: bool,
}

impl SpecConstant {
    /// There is none for a float, which seldom chooses code.
    pub(crate) fn new(key: String, ty: Type, bits: u64) -> Option<SpecConstant> {
        let is_bool = ty == Type::Bool;
        let signed = Constant::new(ty, bits).signed();
        (!ty.is_float()).then_some(SpecConstant {
            key,
            is_bool,
            value: if is_bool { -signed } else { signed },
            is_width: false,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SourceTable {
    /// The path of each file. It is empty for the test file, whose name the compiler is not told.
    pub(crate) files: Vec<String>,
    /// Of the files that [`file`](Self::file) has added.
    indices: FxHashMap<String, u32>,
    positions: Vec<Position>,
    texts: Vec<Text>,
    pub(crate) prints: Vec<Print>,
    /// There are none unless the module is watched for coverage.
    pub(crate) outlines: Vec<Outline>,
    /// Likewise empty.
    pub(crate) declared: Declared,
}

impl SourceTable {
    /// The index of a file, which is added if it is new.
    pub(crate) fn file(&mut self, path: &str) -> u32 {
        if let Some(&index) = self.indices.get(path) {
            return index;
        }
        let index = self.files.len() as u32;
        self.files.push(path.to_owned());
        self.indices.insert(path.to_owned(), index);
        index
    }

    pub(crate) fn add(&mut self, position: Position) -> SourceLoc {
        self.positions.push(position);
        SourceLoc(self.positions.len() as u32)
    }

    /// Adds a text that starts on `first_line` of a file, and returns the handle of its first byte.
    pub(crate) fn add_text(&mut self, path: &str, first_line: u32, text: &str) -> SourceLoc {
        let start = match self.texts.last() {
            Some(last) => last.start.after(last.text.len() as u32 + 1),
            None => SourceLoc(SourceLoc::FIRST_IN_TEXT),
        };
        let file = self.file(path);
        self.texts.push(Text {
            start,
            file,
            first_line,
            text: text.into(),
            lines: OnceLock::new(),
        });
        start
    }

    /// `None` for [`SourceLoc::NONE`], and for every handle once the table has been emptied.
    pub(crate) fn position(&self, loc: SourceLoc) -> Option<Position> {
        let started = self.texts.partition_point(|text| text.start.0 <= loc.0);
        let Some(text) = self.texts[..started].last() else {
            return self.positions.get(loc.0.checked_sub(1)? as usize).copied();
        };
        let lines = text.lines.get_or_init(|| LineStarts::new(&text.text));
        let (line, column) = lines.find(loc.0 - text.start.0, text.first_line);
        let file = text.file;
        Some(Position { file, line, column })
    }
}
