//! Where in the source each instruction comes from.
//!
//! An instruction holds only a [`SourceLoc`], which its module's [`SourceTable`] resolves. Passes
//! carry these along and never look at them, so they cannot change the code.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Type;

/// A handle to a [`Position`]. The default is [`NONE`](Self::NONE).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SourceLoc(u32);

impl SourceLoc {
    /// For code that nothing in the source stands for.
    pub(crate) const NONE: SourceLoc = SourceLoc(0);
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

#[derive(Clone, Debug, Default)]
pub(crate) struct SourceTable {
    /// The path of each file. It is empty for the test file, whose name the compiler is not told.
    pub(crate) files: Vec<String>,
    /// Of the files that [`file`](Self::file) has added.
    indices: FxHashMap<String, u32>,
    positions: Vec<Position>,
    pub(crate) prints: Vec<Print>,
    /// There are none unless the module is watched for coverage.
    pub(crate) outlines: Vec<Outline>,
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

    /// `None` for [`SourceLoc::NONE`], and for every handle once the table has been emptied.
    pub(crate) fn position(&self, loc: SourceLoc) -> Option<Position> {
        let index = loc.0.checked_sub(1)?;
        self.positions.get(index as usize).copied()
    }
}
