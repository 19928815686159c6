//! The machine code of an operation, for each instruction set.
//!
//! There are no intrinsics here. One plain loop is compiled once for each instruction set, and
//! every operation is exactly defined, so all of them give the same bits.

use super::rows::{Arguments, Rows, Sources};
use super::vectors::{Vectors, with_avx2, with_avx512};
use crate::cpu::bytecode::Reg;

/// An operation on one lane.
pub(super) trait Lane {
    const INPUTS: usize;
    const OUTPUTS: usize;

    fn compute(words: &Arguments) -> u64;
}

type RowFunction = unsafe fn(&Kernel, &mut Rows, Reg, &Sources);

/// The machine code of one operation.
pub(in crate::cpu) struct Kernel {
    /// The words that it reads.
    pub(in crate::cpu) inputs: usize,
    /// The words that it writes: one or two.
    pub(in crate::cpu) outputs: usize,
    /// Computes one lane.
    pub(in crate::cpu) lane: fn(&Arguments) -> u64,
    /// Computes a register, for each [`Isa`](super::Isa).
    rows: [RowFunction; 3],
}

impl Kernel {
    /// A kernel with its own loop for each instruction set.
    pub(super) const fn vectorised<L: Lane>() -> Self {
        Self {
            rows: [baseline::<L>, avx2::<L>, avx512::<L>],
            ..Self::lane_by_lane::<L>()
        }
    }

    /// A kernel for an operation that is rare or would not vectorise. These share one loop.
    pub(super) const fn lane_by_lane<L: Lane>() -> Self {
        Self {
            inputs: L::INPUTS,
            outputs: L::OUTPUTS,
            lane: L::compute,
            rows: [call_each_lane; 3],
        }
    }

    /// Computes one lane of an operation on two numbers of its width.
    #[inline]
    pub(in crate::cpu) fn combine(&self, a: u64, b: u64) -> u64 {
        let [a, a_high, b, b_high] = [a, a >> 32, b, b >> 32].map(|word| word as u32);
        (self.lane)(&match self.outputs {
            1 => [a, b, 0, 0, 0, 0],
            _ => [a, a_high, b, b_high, 0, 0],
        })
    }

    /// Computes `dst`, and the register after it if there are two outputs.
    #[inline]
    #[expect(unsafe_code, reason = "calls code that needs vector instructions")]
    pub(in crate::cpu) fn run(&self, vectors: Vectors, rows: &mut Rows, dst: Reg, src: &Sources) {
        // SAFETY: the function asks only that the processor has its instructions, and a `Vectors`
        // never holds more than `Isa::detect` found.
        unsafe { self.rows[vectors.isa() as usize](self, rows, dst, src) }
    }
}

fn baseline<L: Lane>(_: &Kernel, rows: &mut Rows, dst: Reg, src: &Sources) {
    rows.compute(L::INPUTS, L::OUTPUTS, L::compute, dst, src);
}

with_avx2! {
    fn avx2<L: Lane>(_: &Kernel, rows: &mut Rows, dst: Reg, src: &Sources) {
        rows.compute(L::INPUTS, L::OUTPUTS, L::compute, dst, src);
    }
}

with_avx512! {
    fn avx512<L: Lane>(_: &Kernel, rows: &mut Rows, dst: Reg, src: &Sources) {
        rows.compute(L::INPUTS, L::OUTPUTS, L::compute, dst, src);
    }
}

fn call_each_lane(kernel: &Kernel, rows: &mut Rows, dst: Reg, src: &Sources) {
    rows.compute(kernel.inputs, kernel.outputs, kernel.lane, dst, src);
}
