//! `OpLine`, which tells tools where in the source the instructions after it come from.

use spirv::Op as Sp;

use super::function::FunctionWriter;
use crate::ir::{Position, SourceLoc};

impl FunctionWriter<'_, '_> {
    /// Says that what is written next comes from `loc`.
    #[inline]
    pub(super) fn locate(&mut self, loc: SourceLoc) {
        if !self.globals.files.is_empty() {
            self.set_position(self.globals.module.source.position(loc));
        }
    }

    pub(super) fn set_position(&mut self, position: Option<Position>) {
        if position == self.position {
            return;
        }
        self.position = position;
        match position {
            Some(Position { file, line, column }) => {
                let file = self.globals.files[file as usize];
                self.code.push(Sp::Line, &[file, line, column]);
            }
            None => self.code.push(Sp::NoLine, &[]),
        }
    }
}
