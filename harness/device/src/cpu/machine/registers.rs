//! Reading and writing the registers of one batch, which lie in [`Rows`].

use super::mask::Mask;
use crate::cpu::alu::{
    Bits, CHUNK, Chunk, Kernel, Lanes, MAX_INPUTS, Op, Rows, Sources, VARYING, Vectors, choose,
};
use crate::cpu::bytecode::Reg;

/// The registers of all lanes.
pub(in crate::cpu) struct Registers {
    rows: Rows,
    pub(super) vectors: Vectors,
}

/// A copy of some registers.
pub(super) struct Saved {
    /// Each with its value, if it is uniform.
    states: Vec<(Reg, Option<u32>)>,
    /// Those of the others.
    rows: Vec<Chunk>,
}

impl Saved {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.states.as_slice()) + size_of_val(self.rows.as_slice())
    }
}

impl Registers {
    pub(super) fn new(vectors: Vectors) -> Self {
        let rows = Rows::default();
        Self { rows, vectors }
    }

    /// Makes every register uniform with its `initial` value, in a batch of `lanes` lanes.
    pub(super) fn reset(&mut self, initial: &[u32], temporaries: usize, lanes: usize) {
        let states = &mut self.rows.states;
        states.clear();
        states.extend(initial.iter().map(|&word| u64::from(word)));
        states.resize(initial.len() + temporaries, 0);
        self.rows.first_temporary = initial.len();
        self.rows.chunks = lanes.div_ceil(CHUNK);
        self.set_all_active();
        self.rows.reserve();
    }

    /// Frees the rows if they take more than `bytes`.
    pub(super) fn trim(&mut self, bytes: usize) {
        if size_of_val(self.rows.storage.as_slice()) > bytes {
            self.rows.storage = Vec::new();
        }
    }

    pub(super) fn save(&self, regs: impl Iterator<Item = Reg>) -> Saved {
        let states: Vec<_> = regs.map(|reg| (reg, self.uniform(reg))).collect();
        let varying = states.iter().filter(|(_, value)| value.is_none());
        let mut rows = Vec::with_capacity(varying.clone().count() * self.rows.chunks);
        varying.for_each(|&(reg, _)| rows.extend_from_slice(self.row(reg)));
        Saved { states, rows }
    }

    /// Sets the registers that were saved from a batch of as many lanes.
    pub(super) fn restore(&mut self, saved: &Saved) {
        let mut rows = saved.rows.chunks(self.rows.chunks);
        for &(reg, value) in &saved.states {
            match value {
                Some(value) => self.set_uniform(reg, value),
                None => self
                    .overwrite(reg)
                    .copy_from_slice(rows.next().expect("it was saved")),
            }
        }
    }

    /// The lanes of the batch, with the padding of its last chunk.
    pub(super) fn lanes(&self) -> usize {
        self.rows.chunks * CHUNK
    }

    /// The register with this number, if there is one.
    pub(super) fn numbered(&self, number: u32) -> Option<Reg> {
        ((number as usize) < self.rows.states.len()).then_some(Reg(number))
    }

    /// The value of a uniform register.
    #[inline]
    pub(in crate::cpu) fn uniform(&self, reg: Reg) -> Option<u32> {
        u32::try_from(self.rows.states[reg.index()]).ok()
    }

    #[inline]
    pub(in crate::cpu) fn set_uniform(&mut self, reg: Reg, value: u32) {
        self.rows.states[reg.index()] = value.into();
    }

    pub(super) fn zero(&mut self, first: Reg, count: u32) {
        self.rows.states[first.index()..][..count as usize].fill(0);
    }

    /// The value in one lane.
    #[inline(always)]
    pub(in crate::cpu) fn get(&self, reg: Reg, lane: usize) -> u32 {
        self.uniform(reg)
            .unwrap_or_else(|| self.row(reg)[lane / CHUNK].0[lane % CHUNK])
    }

    /// The 64-bit value in one lane of a low and a high word.
    pub(super) fn get_wide(&self, [low, high]: [Reg; 2], lane: usize) -> u64 {
        u64::from(self.get(low, lane)) | (u64::from(self.get(high, lane)) << 32)
    }

    /// The values in one chunk of lanes.
    #[inline(always)]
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

    /// Changes one lane of a register and, if the number `is_wide`, of the next.
    #[inline]
    pub(super) fn set_number(&mut self, first: Reg, is_wide: bool, lane: usize, value: u64) {
        self.set(first, lane, value as u32);
        if is_wide {
            self.set(first.plus(1), lane, (value >> 32) as u32);
        }
    }

    /// Changes one chunk of lanes, and leaves the others as they are.
    #[inline(always)]
    pub(super) fn set_chunk(&mut self, reg: Reg, chunk: usize, values: [u32; CHUNK]) {
        match self.uniform(reg) {
            Some(old) if values.iter().fold(0, |any, new| any | (new ^ old)) == 0 => return,
            Some(old) => self.overwrite(reg).fill(Chunk([old; CHUNK])),
            None => {}
        }
        self.overwrite(reg)[chunk] = Chunk(values);
    }

    /// Sets an active chunk. All others that are active must be set too.
    pub(super) fn overwrite_chunk(&mut self, reg: Reg, chunk: usize, values: Lanes<u32>) {
        self.rows.open(self.vectors, reg.index());
        self.overwrite(reg)[chunk] = Chunk(values);
    }

    /// The row of a register, with its values but in the chunks that will be `written`.
    pub(super) fn row_to_write(&mut self, reg: Reg, written: Bits) -> &mut [Chunk] {
        self.rows.make_varying(self.vectors, reg.index(), written);
        self.overwrite(reg)
    }

    /// Swaps the values of pairs of lanes, one pair after another.
    pub(super) fn swap_lanes(&mut self, reg: Reg, pairs: &[[u16; 2]]) {
        if self.uniform(reg).is_some() {
            return;
        }
        let row = self.overwrite(reg);
        for pair in pairs {
            let [a, b] = pair.map(usize::from);
            let word = row[a / CHUNK].0[a % CHUNK];
            row[a / CHUNK].0[a % CHUNK] = std::mem::replace(&mut row[b / CHUNK].0[b % CHUNK], word);
        }
    }

    /// Sets each chunk of lanes from a function that may read any register.
    #[inline]
    pub(in crate::cpu) fn set_chunks(
        &mut self,
        reg: Reg,
        mut values: impl FnMut(&Self, usize) -> [u32; CHUNK],
    ) {
        for chunk in 0..self.rows.chunks {
            self.rows.storage[reg.index() * self.rows.chunks + chunk] = Chunk(values(self, chunk));
        }
        self.rows.states[reg.index()] = VARYING;
    }

    /// Sets each active chunk of lanes from that of another register, which is varying.
    #[inline(always)]
    pub(super) fn map_chunks(
        &mut self,
        dst: Reg,
        src: Reg,
        values: impl Fn(&Lanes<u32>) -> Lanes<u32>,
    ) {
        self.rows.open(self.vectors, dst.index());
        let Rows {
            storage,
            chunks,
            active,
            ..
        } = &mut self.rows;
        let (storage, chunks) = (storage.as_mut_slice(), *chunks);
        for chunk in *active {
            let new = values(&storage[src.index() * chunks + chunk].0);
            storage[dst.index() * chunks + chunk] = Chunk(new);
        }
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

    /// Makes a register true in the lanes of `mask` alone, as far as the active chunks go.
    #[inline(always)]
    pub(super) fn set_mask(&mut self, reg: Reg, mask: &Mask) {
        let active = self.rows.active;
        let row = self.overwrite(reg);
        for chunk in active {
            row[chunk] = Chunk(choose(mask.chunk(chunk), &[1; CHUNK], &[0; CHUNK]));
        }
    }

    /// The lanes in which a varying register is true. It is right only for the active chunks.
    #[inline(always)]
    pub(super) fn mask(&self, reg: Reg) -> Mask {
        let mut mask = Mask::EMPTY;
        let row = self.row(reg);
        for chunk in self.rows.active {
            mask.insert_chunk(chunk, self.vectors.true_lanes(&row[chunk]));
        }
        mask
    }

    /// Lets operations skip the chunks that have none of these lanes.
    #[inline(always)]
    pub(super) fn set_active(&mut self, lanes: &Mask) {
        self.rows.active = lanes.chunks(self.rows.chunks);
    }

    pub(super) fn active_chunks(&self) -> Bits {
        self.rows.active
    }

    /// Undoes [`Self::set_active`].
    pub(super) fn set_all_active(&mut self) {
        self.rows.active = Bits::below(self.rows.chunks);
    }

    #[inline]
    pub(in crate::cpu) fn copy(&mut self, dst: Reg, src: Reg) {
        match self.uniform(src) {
            Some(value) => self.set_uniform(dst, value),
            None if dst == src => {}
            None => self.apply(Op::Move, dst, &[src]),
        }
    }

    #[inline(always)]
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
    #[inline(always)]
    pub(in crate::cpu) fn apply(&mut self, op: Op, dst: Reg, sources: &[Reg]) {
        let mut src = [Reg::ZERO; MAX_INPUTS];
        src[..sources.len()].copy_from_slice(sources);
        self.compute(op.kernel(false), dst, &src);
    }

    #[inline(always)]
    pub(super) fn compute(&mut self, kernel: &Kernel, dst: Reg, src: &Sources) {
        kernel.run(self.vectors, &mut self.rows, dst, src);
    }

    #[inline(always)]
    pub(super) fn row(&self, reg: Reg) -> &[Chunk] {
        &self.rows.storage[reg.index() * self.rows.chunks..][..self.rows.chunks]
    }

    /// Makes a register varying, and gives its row, which is stale if it was uniform.
    #[inline(always)]
    fn overwrite(&mut self, reg: Reg) -> &mut [Chunk] {
        self.rows.states[reg.index()] = VARYING;
        &mut self.rows.storage[reg.index() * self.rows.chunks..][..self.rows.chunks]
    }
}
