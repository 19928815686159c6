//! Which words of a buffer are floats.

use snout_compiler::reflection::{BlockMember, Captured, ScalarType};

use crate::record::Word;

/// What a program declares of a buffer that it writes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout<'a> {
    /// Nothing, or only integers.
    Unknown,
    Block(&'a [BlockMember]),
    /// The transform feedback buffer at a binding, with all that the program captures.
    Feedback(u32, &'a [Captured]),
}

impl Layout<'_> {
    /// The type of each of so many words.
    pub(super) fn types(self, words: usize) -> Vec<Word> {
        let mut types = Types(vec![Word::Integer; words]);
        match self {
            Layout::Unknown => {}
            Layout::Block(members) => members.iter().for_each(|it| types.member(it)),
            Layout::Feedback(binding, all) => {
                let own = all.iter().filter(|it| it.buffer == binding);
                own.for_each(|it| types.captured(it));
            }
        }
        types.0
    }
}

struct Types(Vec<Word>);

impl Types {
    /// The offsets of an array's elements that lie in the buffer. A length of 0 means no end.
    fn elements(&self, first: u64, length: u32, stride: u32) -> impl Iterator<Item = u64> + use<> {
        let length = match (length, stride) {
            (_, 0) => 1,
            (0, _) => usize::MAX,
            _ => length as usize,
        };
        let offsets = first..4 * self.0.len() as u64;
        offsets.step_by(stride.max(1) as usize).take(length)
    }

    fn mark(&mut self, offset: u64, scalar: ScalarType) {
        let Some(word) = self.0.get_mut(offset as usize / 4) else {
            return;
        };
        *word = match scalar {
            ScalarType::Float => Word::Float,
            ScalarType::Double => Word::Double,
            ScalarType::Float16 => {
                let mut halves = match *word {
                    Word::Halves(known) => known,
                    _ => [false; 2],
                };
                halves[offset as usize / 2 % 2] = true;
                Word::Halves(halves)
            }
            _ => return,
        };
    }

    fn member(&mut self, member: &BlockMember) {
        let BlockMember {
            ty,
            placement,
            top_level,
            ..
        } = member;
        let length = member.array_size.unwrap_or(1);
        for outer in self.elements(0, top_level.size, top_level.stride) {
            for element in self.elements(outer, length, placement.array_stride) {
                for index in 0..ty.components() {
                    let column = index / u32::from(ty.rows);
                    let row = index % u32::from(ty.rows);
                    let offset = placement.offset_of(ty.scalar, 0, column, row);
                    self.mark(element + u64::from(offset), ty.scalar);
                }
            }
        }
    }

    fn captured(&mut self, output: &Captured) {
        let scalar = output.ty.scalar;
        let scalars = output.ty.components() * output.array_size.unwrap_or(1);
        for vertex in self.elements(output.offset.into(), 0, output.stride) {
            for offset in self.elements(vertex, scalars, scalar.size()) {
                self.mark(offset, scalar);
            }
        }
    }
}
