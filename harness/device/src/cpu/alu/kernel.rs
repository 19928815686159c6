//! Running one operation over a row of lanes, with the widest vectors that the machine has.
//!
//! There are no intrinsics here. One plain loop is compiled once for each instruction set, and
//! every operation is exactly defined, so all of them give the same bits.

use std::cell::Cell;

/// The lanes in a [`Chunk`].
pub(in crate::cpu) const CHUNK: usize = 16;

/// The most words that an operation reads: three doubles.
pub(in crate::cpu) const MAX_INPUTS: usize = 6;

/// One word of each of 16 neighbouring lanes: a cache line, and an AVX-512 register.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(in crate::cpu) struct Chunk(pub(in crate::cpu) [u32; CHUNK]);

/// The words that one lane passes to an operation, padded with zeros.
pub(in crate::cpu) type Arguments = [u32; MAX_INPUTS];

/// Where one input word of all lanes is.
#[derive(Clone, Copy)]
pub(in crate::cpu) enum Source {
    /// It has this value in every lane.
    Uniform(u32),
    /// It is in the row that starts at this chunk.
    Row(u32),
}

/// The rows that a kernel reads and writes. An output may be an input too.
pub(in crate::cpu) struct Operands<'a> {
    pub(in crate::cpu) storage: &'a [Cell<Chunk>],
    /// The chunks to compute.
    pub(in crate::cpu) chunks: usize,
    pub(in crate::cpu) inputs: [Source; MAX_INPUTS],
    /// Where the row of each output word starts.
    pub(in crate::cpu) outputs: [usize; 2],
}

/// An operation on one lane.
pub(super) trait Lane {
    const INPUTS: usize;
    const OUTPUTS: usize;

    fn compute(words: &Arguments) -> u64;
}

/// The vector instructions that the device uses. They differ in speed alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Isa {
    /// Those that the program was compiled for.
    Baseline,
    /// AVX2 with FMA.
    Avx2,
    /// AVX-512 F, BW, DQ and VL.
    Avx512,
}

impl Isa {
    /// The widest that this machine has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") {
                let avx512 =
                    has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                return if avx512 { Self::Avx512 } else { Self::Avx2 };
            }
        }
        Self::Baseline
    }
}

/// An [`Isa`] that this machine is known to have.
#[derive(Clone, Copy, Debug)]
pub(in crate::cpu) struct Vectors(Isa);

impl Vectors {
    pub(in crate::cpu) fn at_most(isa: Isa) -> Self {
        Self(isa.min(Isa::detect()))
    }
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
    /// Computes a row, for each [`Isa`].
    rows: [RowFunction; 3],
}

impl Kernel {
    /// A kernel with its own loop for each instruction set.
    pub(super) const fn vectorised<L: Lane>() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            rows: [baseline::<L>, avx2::<L>, avx512::<L>],
            #[cfg(not(target_arch = "x86_64"))]
            rows: [baseline::<L>; 3],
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

    /// Computes every lane of the output rows.
    #[inline]
    #[expect(unsafe_code, reason = "calls code that needs vector instructions")]
    pub(in crate::cpu) fn run(&self, vectors: Vectors, operands: &Operands<'_>) {
        // SAFETY: the function asks only that the processor has its instructions, and a `Vectors`
        // never holds more than `Isa::detect` found.
        unsafe { self.rows[vectors.0 as usize](self, operands) }
    }
}

fn baseline<L: Lane>(_: &Kernel, operands: &Operands<'_>) {
    each_lane(operands, L::INPUTS, L::OUTPUTS, L::compute);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
fn avx2<L: Lane>(_: &Kernel, operands: &Operands<'_>) {
    each_lane(operands, L::INPUTS, L::OUTPUTS, L::compute);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
fn avx512<L: Lane>(_: &Kernel, operands: &Operands<'_>) {
    each_lane(operands, L::INPUTS, L::OUTPUTS, L::compute);
}

fn call_each_lane(kernel: &Kernel, operands: &Operands<'_>) {
    each_lane(operands, kernel.inputs, kernel.outputs, kernel.lane);
}

#[inline(always)]
fn each_lane(
    operands: &Operands<'_>,
    inputs: usize,
    outputs: usize,
    compute: fn(&Arguments) -> u64,
) {
    let Operands {
        storage, chunks, ..
    } = *operands;
    let row = |start: usize| &storage[start..][..chunks];
    let (low_row, high_row) = (row(operands.outputs[0]), row(operands.outputs[outputs - 1]));

    // A uniform input is spread over its chunk once, and a varying one is loaded again and again.
    let mut current = [Chunk::default(); MAX_INPUTS];
    let mut rows = [None; MAX_INPUTS];
    for input in 0..inputs {
        match operands.inputs[input] {
            Source::Uniform(value) => current[input] = Chunk([value; CHUNK]),
            Source::Row(start) => rows[input] = Some(row(start as usize)),
        }
    }

    for chunk in 0..chunks {
        for input in 0..inputs {
            if let Some(row) = rows[input] {
                current[input] = row[chunk].get();
            }
        }
        let (mut low, mut high) = (Chunk::default(), Chunk::default());
        for lane in 0..CHUNK {
            let [a, b, c, d, e, f] = &current;
            let words = [
                a.0[lane], b.0[lane], c.0[lane], d.0[lane], e.0[lane], f.0[lane],
            ];
            let result = compute(&words);
            low.0[lane] = result as u32;
            high.0[lane] = (result >> 32) as u32;
        }
        low_row[chunk].set(low);
        if outputs == 2 {
            high_row[chunk].set(high);
        }
    }
}
