//! How registers lie in memory, and the one loop that computes them.
//!
//! A register is either *uniform*, and holds one word for all lanes, or *varying*, and has a row
//! with a word for each lane. Which it is follows from the values at run time, so a loop counter or
//! a uniform costs the same in 1,024 lanes as in one, with no analysis.

use std::cell::Cell;
use std::num::NonZero;

use super::vectors::{Vectors, vectorised};
use crate::cpu::bytecode::Reg;

/// The lanes in a [`Chunk`].
pub(in crate::cpu) const CHUNK: usize = 16;

/// The most chunks in a row: as many as [`Bits`] can hold.
const MAX_CHUNKS: usize = u64::BITS as usize;

/// The most words that an operation reads: three doubles.
pub(in crate::cpu) const MAX_INPUTS: usize = 6;

/// The state of a register that is varying. Any other state is a uniform register's value.
pub(in crate::cpu) const VARYING: u64 = 1 << 32;

/// One word of each of 16 neighbouring lanes: a cache line, and an AVX-512 register.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(in crate::cpu) struct Chunk(pub(in crate::cpu) [u32; CHUNK]);

/// The words that one lane passes to an operation, padded with zeros.
pub(in crate::cpu) type Arguments = [u32; MAX_INPUTS];

/// The registers that hold those words, padded with [`Reg::ZERO`].
pub(in crate::cpu) type Sources = [Reg; MAX_INPUTS];

/// A set of numbers below 64, such as the chunks of a row. It gives them in rising order.
#[derive(Clone, Copy, Default)]
pub(in crate::cpu) struct Bits(pub(in crate::cpu) u64);

impl Bits {
    pub(in crate::cpu) fn below(count: usize) -> Self {
        Self(!u64::MAX.unbounded_shl(count as u32))
    }

    pub(in crate::cpu) fn contains(self, number: usize) -> bool {
        (self.0 >> number) & 1 != 0
    }

    pub(in crate::cpu) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

/// The registers of all lanes.
#[derive(Default)]
pub(in crate::cpu) struct Rows {
    pub(in crate::cpu) states: Vec<u64>,
    /// The row of each register in turn. That of a uniform register is stale.
    pub(in crate::cpu) storage: Vec<Chunk>,
    /// The chunks in a row.
    pub(in crate::cpu) chunks: usize,
    /// The chunks that have active lanes. In a varying register, the others keep their values.
    pub(in crate::cpu) active: Bits,
    /// From this register on, nothing reads the chunks that are not active.
    pub(in crate::cpu) first_temporary: usize,
}

/// A row and what follows it. With this length no chunk's number needs a check.
type Window = [Cell<Chunk>; MAX_CHUNKS];

/// What an operation reads and writes, when some source is varying.
pub(super) struct Operands<'a> {
    /// The value of each source that is uniform, and the row of each that is not.
    words: Arguments,
    rows: [Option<&'a Window>; MAX_INPUTS],
    /// The rows of the first and the last output, which may be inputs too.
    results: [&'a Window; 2],
    active: Bits,
}

impl Rows {
    /// Makes room for the rows of all registers.
    pub(in crate::cpu) fn reserve(&mut self) {
        let needed = self.states.len() * self.chunks + MAX_CHUNKS;
        if self.storage.len() < needed {
            self.storage.resize(needed, Chunk::default());
        }
    }

    /// Makes a register varying, for its active chunks to be written. The others keep their values.
    #[inline(always)]
    pub(in crate::cpu) fn open(&mut self, vectors: Vectors, reg: usize) {
        if reg >= self.first_temporary {
            self.states[reg] = VARYING;
        } else if self.states[reg] != VARYING {
            self.make_varying(vectors, reg, self.active);
        }
    }

    /// Makes a register varying. It keeps its values, but in the chunks that will be `written`.
    #[inline(never)]
    pub(in crate::cpu) fn make_varying(&mut self, vectors: Vectors, reg: usize, written: Bits) {
        let state = std::mem::replace(&mut self.states[reg], VARYING);
        let kept = Bits::below(self.chunks).without(written);
        if state != VARYING && kept.0 != 0 {
            let row = &mut self.storage[reg * self.chunks..];
            vectorised!(vectors, {
                for chunk in kept {
                    row[chunk] = Chunk([state as u32; CHUNK]);
                }
            });
        }
    }

    /// Finds the rows of an operation, given the states that its first `N` sources had.
    #[inline(always)]
    pub(super) fn operands<const N: usize>(
        &mut self,
        [first, last]: [usize; 2],
        src: &Sources,
        states: [u64; N],
    ) -> Operands<'_> {
        let storage = Cell::from_mut(self.storage.as_mut_slice()).as_slice_of_cells();
        let window = |reg: usize| -> &Window {
            let rest = &storage[reg * self.chunks..];
            rest.first_chunk().expect("the rows were reserved")
        };
        let result = window(first);
        let mut operands = Operands {
            words: [0; MAX_INPUTS],
            rows: [None; MAX_INPUTS],
            results: [result, if last == first { result } else { window(last) }],
            active: self.active,
        };
        for (input, state) in states.into_iter().enumerate() {
            operands.words[input] = state as u32;
            operands.rows[input] = (state == VARYING).then(|| window(src[input].index()));
        }
        operands
    }
}

impl Operands<'_> {
    /// Runs an operation in each lane of the active chunks.
    ///
    /// There is a copy of this for each operation and instruction set, so it holds the loop alone.
    #[inline(always)]
    pub(super) fn compute(&self, inputs: usize, outputs: usize, compute: fn(&Arguments) -> u64) {
        let Self { rows, results, .. } = *self;
        // A uniform input is spread over its chunk once, and a varying one is loaded again and again.
        let mut current = [Chunk::default(); MAX_INPUTS];
        for (current, &word) in current[..inputs].iter_mut().zip(&self.words) {
            *current = Chunk([word; CHUNK]);
        }
        for chunk in self.active {
            for input in 0..inputs {
                if let Some(row) = rows[input] {
                    current[input] = row[chunk].get();
                }
            }
            let mut low = Chunk::default();
            let mut high = Chunk::default();
            for lane in 0..CHUNK {
                let [a, b, c, d, e, f] = &current;
                let words = [
                    a.0[lane], b.0[lane], c.0[lane], d.0[lane], e.0[lane], f.0[lane],
                ];
                let result = compute(&words);
                low.0[lane] = result as u32;
                high.0[lane] = (result >> 32) as u32;
            }
            results[0][chunk].set(low);
            if outputs == 2 {
                results[1][chunk].set(high);
            }
        }
    }
}
