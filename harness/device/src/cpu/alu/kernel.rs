//! The machine code of an operation, for each instruction set.
//!
//! There are no intrinsics here. One plain loop is compiled once for each instruction set, and
//! every operation is exactly defined, so all of them give the same bits.

use super::rows::{Arguments, MAX_INPUTS, Operands, Rows, Sources, VARYING};
use super::vectors::{Vectors, with_avx2, with_avx512};
use crate::cpu::bytecode::Reg;

/// An operation on one lane.
pub(super) trait Lane {
    const INPUTS: usize;
    const OUTPUTS: usize;

    fn compute(words: &Arguments) -> u64;
}

type RowFunction = unsafe fn(&Kernel, &Operands<'_>);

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
            rows: match cfg!(target_arch = "x86_64") {
                true => [baseline::<L>, avx2::<L>, avx512::<L>],
                false => [baseline::<L>; 3],
            },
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

    /// Computes `dst`, and the register after it if there are two outputs: once if all sources are
    /// uniform, and else in each lane.
    #[inline]
    pub(in crate::cpu) fn run(&self, vectors: Vectors, rows: &mut Rows, dst: Reg, src: &Sources) {
        match self.inputs {
            1 => self.run_with::<1>(vectors, rows, dst, src),
            2 => self.run_with::<2>(vectors, rows, dst, src),
            3 => self.run_with::<3>(vectors, rows, dst, src),
            _ => self.run_with::<MAX_INPUTS>(vectors, rows, dst, src),
        }
    }

    /// The same for a kernel with at most `N` inputs.
    #[inline(never)]
    #[expect(unsafe_code, reason = "calls code that needs vector instructions")]
    fn run_with<const N: usize>(&self, vectors: Vectors, rows: &mut Rows, dst: Reg, src: &Sources) {
        let (mut states, mut words, mut any) = ([0; N], [0; MAX_INPUTS], 0);
        for input in 0..N {
            states[input] = rows.states[src[input].index()];
            words[input] = states[input] as u32;
            any |= states[input];
        }
        let [first, last] = [dst.index(), dst.index() + self.outputs - 1];
        if any & VARYING == 0 {
            let result = (self.lane)(&words);
            // With one output these are one row, which the second store sets.
            rows.states[last] = result >> 32;
            rows.states[first] = u64::from(result as u32);
            return;
        }
        rows.open(vectors, first);
        if last != first {
            rows.open(vectors, last);
        }
        let operands = rows.operands([first, last], src, states);
        // SAFETY: the function asks only that the processor has its instructions, and a `Vectors`
        // never holds more than `Isa::detect` found.
        unsafe { self.rows[vectors.isa() as usize](self, &operands) }
    }
}

fn baseline<L: Lane>(_: &Kernel, operands: &Operands<'_>) {
    operands.compute(L::INPUTS, L::OUTPUTS, L::compute);
}

with_avx2! {
    fn avx2<L: Lane>(_: &Kernel, operands: &Operands<'_>) {
        operands.compute(L::INPUTS, L::OUTPUTS, L::compute);
    }
}

with_avx512! {
    fn avx512<L: Lane>(_: &Kernel, operands: &Operands<'_>) {
        operands.compute(L::INPUTS, L::OUTPUTS, L::compute);
    }
}

fn call_each_lane(kernel: &Kernel, operands: &Operands<'_>) {
    operands.compute(kernel.inputs, kernel.outputs, kernel.lane);
}
