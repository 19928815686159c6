//! The register file of one batch.
//!
//! A register is either *uniform*, and holds one word for all lanes, or *varying*, and has a row
//! with a word for each lane. Which it is follows from the values at run time, so a loop counter or
//! a uniform costs the same in 1,024 lanes as in one, with no analysis.

use std::cell::Cell;
use std::ops::Range;

use super::mask::Mask;
use crate::cpu::alu::{CHUNK, Chunk, Kernel, MAX_INPUTS, Op, Operands, Source, Vectors};
use crate::cpu::bytecode::Reg;

/// The bit of a register's state that says that it is varying. Without it, the state is the value.
const VARYING: u64 = 1 << 32;

/// The registers of all lanes.
pub(in crate::cpu) struct Registers {
    states: Vec<u64>,
    /// The row of each register in turn. That of a uniform register is stale.
    storage: Vec<Chunk>,
    /// The chunks in a row.
    chunks: usize,
    /// The chunks that have active lanes.
    active: Range<usize>,
    vectors: Vectors,
}

impl Registers {
    pub(super) fn new(vectors: Vectors) -> Self {
        Self {
            states: Vec::new(),
            storage: Vec::new(),
            chunks: 0,
            active: 0..0,
            vectors,
        }
    }

    /// Makes every register uniform with its `initial` value, in a batch of `lanes` lanes.
    pub(super) fn reset(&mut self, initial: &[u32], lanes: usize) {
        self.states.clear();
        self.states
            .extend(initial.iter().map(|&word| u64::from(word)));
        self.chunks = lanes.div_ceil(CHUNK);
        self.set_all_active();
        let needed = initial.len() * self.chunks;
        if self.storage.len() < needed {
            self.storage.resize(needed, Chunk::default());
        }
    }

    /// Frees the rows if they take more than `bytes`.
    pub(super) fn trim(&mut self, bytes: usize) {
        if size_of_val(self.storage.as_slice()) > bytes {
            self.storage = Vec::new();
        }
    }

    /// The register with this number, if there is one.
    pub(super) fn numbered(&self, number: u32) -> Option<Reg> {
        ((number as usize) < self.states.len()).then_some(Reg(number))
    }

    /// The value of a uniform register.
    #[inline]
    pub(in crate::cpu) fn uniform(&self, reg: Reg) -> Option<u32> {
        u32::try_from(self.states[reg.index()]).ok()
    }

    #[inline]
    pub(in crate::cpu) fn set_uniform(&mut self, reg: Reg, value: u32) {
        self.states[reg.index()] = value.into();
    }

    pub(super) fn zero(&mut self, first: Reg, count: u32) {
        self.states[first.index()..][..count as usize].fill(0);
    }

    /// The value in one lane.
    #[inline]
    pub(in crate::cpu) fn get(&self, reg: Reg, lane: usize) -> u32 {
        self.uniform(reg)
            .unwrap_or_else(|| self.row(reg)[lane / CHUNK].0[lane % CHUNK])
    }

    /// The 64-bit value in one lane of a low and a high word.
    pub(super) fn get_wide(&self, [low, high]: [Reg; 2], lane: usize) -> u64 {
        u64::from(self.get(low, lane)) | (u64::from(self.get(high, lane)) << 32)
    }

    /// The values in one chunk of lanes.
    #[inline]
    pub(in crate::cpu) fn chunk(&self, reg: Reg, chunk: usize) -> [u32; CHUNK] {
        match self.uniform(reg) {
            Some(value) => [value; CHUNK],
            None => self.row(reg)[chunk].0,
        }
    }

    /// Changes one lane, and leaves the others as they are.
    #[inline]
    pub(super) fn set(&mut self, reg: Reg, lane: usize, value: u32) {
        match self.uniform(reg) {
            Some(old) if old == value => return,
            Some(old) => self.overwrite(reg).fill(Chunk([old; CHUNK])),
            None => {}
        }
        self.overwrite(reg)[lane / CHUNK].0[lane % CHUNK] = value;
    }

    /// Sets each chunk of lanes from a function that may read any register.
    #[inline]
    pub(in crate::cpu) fn set_chunks(
        &mut self,
        reg: Reg,
        mut values: impl FnMut(&Self, usize) -> [u32; CHUNK],
    ) {
        for chunk in 0..self.chunks {
            self.storage[reg.index() * self.chunks + chunk] = Chunk(values(self, chunk));
        }
        self.states[reg.index()] = VARYING;
    }

    /// Sets every lane, the padding of the last chunk too, from a function of the lane.
    #[inline]
    pub(in crate::cpu) fn set_lanes(&mut self, reg: Reg, value: impl Fn(&Self, usize) -> u32) {
        self.set_chunks(reg, |regs, chunk| {
            std::array::from_fn(|lane| value(regs, chunk * CHUNK + lane))
        });
    }

    /// Sets the first `count` lanes from a function of the lane. Equal values stay uniform.
    #[inline]
    pub(in crate::cpu) fn set_first(
        &mut self,
        reg: Reg,
        count: usize,
        value: impl Fn(usize) -> u32,
    ) {
        self.set_uniform(reg, value(0));
        for lane in 1..count {
            self.set(reg, lane, value(lane));
        }
    }

    /// Makes a register true in the lanes of `mask` alone.
    pub(super) fn set_mask(&mut self, reg: Reg, mask: &Mask) {
        self.set_chunks(reg, |_, chunk| {
            let bits = u32::from(mask.chunk(chunk));
            std::array::from_fn(|lane| u32::from(bits & (1 << lane) != 0))
        });
    }

    /// The lanes in which a varying register is true. It is right only for the active chunks.
    pub(super) fn mask(&self, reg: Reg) -> Mask {
        let mut mask = Mask::EMPTY;
        for chunk in self.active.clone() {
            let bytes = self.row(reg)[chunk].0.map(|lane| u8::from(lane != 0));
            // The product gathers the lowest bit of each of eight bytes in its top byte.
            let gather = |bytes: u64| (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16;
            let bytes = u128::from_le_bytes(bytes);
            mask.insert_chunk(
                chunk,
                gather(bytes as u64) | (gather((bytes >> 64) as u64) << 8),
            );
        }
        mask
    }

    /// Lets operations skip the other chunks of a row, where those already hold their values.
    pub(super) fn set_active(&mut self, chunks: Range<usize>) {
        self.active = chunks;
    }

    /// Undoes [`Self::set_active`].
    pub(super) fn set_all_active(&mut self) {
        self.active = 0..self.chunks;
    }

    #[inline]
    pub(in crate::cpu) fn copy(&mut self, dst: Reg, src: Reg) {
        match self.uniform(src) {
            Some(value) => self.set_uniform(dst, value),
            None if dst == src => {}
            None => self.apply(Op::Move, dst, &[src]),
        }
    }

    #[inline]
    pub(super) fn select(&mut self, dst: Reg, condition: Reg, then: Reg, otherwise: Reg) {
        match (self.uniform(condition), self.uniform(then)) {
            (Some(0), _) => self.copy(dst, otherwise),
            (Some(_), _) => self.copy(dst, then),
            (None, Some(value)) if self.uniform(otherwise) == Some(value) => {
                self.set_uniform(dst, value);
            }
            (None, _) => self.apply(Op::Select, dst, &[condition, then, otherwise]),
        }
    }

    /// Runs the 32-bit form of an operation.
    #[inline]
    pub(in crate::cpu) fn apply(&mut self, op: Op, dst: Reg, sources: &[Reg]) {
        let source = |input: usize| sources.get(input).copied().unwrap_or(Reg::ZERO);
        let src = [
            source(0),
            source(1),
            source(2),
            source(3),
            source(4),
            source(5),
        ];
        self.compute(op.kernel(false), dst, &src);
    }

    /// Runs an operation: once if all its sources are uniform, else in every lane.
    #[inline(always)]
    pub(super) fn compute(&mut self, kernel: &Kernel, dst: Reg, src: &[Reg; MAX_INPUTS]) {
        let state = |input: usize| self.states[src[input].index()];
        let mut states = [state(0), state(1), 0, 0, 0, 0];
        if kernel.inputs > 2 {
            states[2..].copy_from_slice(&[state(2), state(3), state(4), state(5)]);
        }
        let [a, b, c, d, e, f] = states;
        if (a | b | c | d | e | f) & VARYING != 0 {
            return self.compute_rows(kernel, dst, src, &states);
        }
        let result = (kernel.lane)(&[a as u32, b as u32, c as u32, d as u32, e as u32, f as u32]);
        self.set_uniform(dst, result as u32);
        if kernel.outputs == 2 {
            self.set_uniform(dst.plus(1), (result >> 32) as u32);
        }
    }

    #[inline(always)]
    fn compute_rows(
        &mut self,
        kernel: &Kernel,
        dst: Reg,
        src: &[Reg; MAX_INPUTS],
        states: &[u64; MAX_INPUTS],
    ) {
        let chunks = self.chunks;
        let results = [dst.index(), dst.index() + kernel.outputs - 1];
        let has_rows = self.states[results[0]] & self.states[results[1]] & VARYING != 0;
        let part = if has_rows {
            self.active.clone()
        } else {
            0..chunks
        };
        let source = |input: usize| match u32::try_from(states[input]) {
            Ok(value) => Source::Uniform(value),
            Err(_) => Source::Row(src[input].0 * chunks as u32 + part.start as u32),
        };
        let operands = Operands {
            storage: Cell::from_mut(self.storage.as_mut_slice()).as_slice_of_cells(),
            chunks: part.len(),
            inputs: [
                source(0),
                source(1),
                source(2),
                source(3),
                source(4),
                source(5),
            ],
            outputs: [
                results[0] * chunks + part.start,
                results[1] * chunks + part.start,
            ],
        };
        kernel.run(self.vectors, &operands);
        self.states[results[0]] = VARYING;
        self.states[results[1]] = VARYING;
    }

    fn row(&self, reg: Reg) -> &[Chunk] {
        &self.storage[reg.index() * self.chunks..][..self.chunks]
    }

    /// Makes a register varying, and gives its row, which is stale if it was uniform.
    fn overwrite(&mut self, reg: Reg) -> &mut [Chunk] {
        self.states[reg.index()] = VARYING;
        &mut self.storage[reg.index() * self.chunks..][..self.chunks]
    }
}
