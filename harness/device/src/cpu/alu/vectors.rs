//! Choosing vector instructions at run time.

use super::{Chunk, each_lane};

/// The vector instructions that the device uses. They differ in speed alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Isa {
    /// Those that the program was compiled for.
    Baseline,
    /// AVX2 with FMA, BMI1 and POPCNT.
    Avx2,
    /// Those, and AVX-512 F, BW, DQ and VL.
    Avx512,
}

impl Isa {
    /// The widest that this machine has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") && has!("bmi1") && has!("popcnt") {
                let avx512 =
                    has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                return if avx512 { Self::Avx512 } else { Self::Avx2 };
            }
        }
        Self::Baseline
    }
}

/// Compiles a function for [`Isa::Avx2`].
macro_rules! with_avx2 {
    ($function:item) => {
        #[cfg_attr(
            target_arch = "x86_64",
            target_feature(enable = "avx2,fma,bmi1,popcnt")
        )]
        $function
    };
}

/// Compiles a function for [`Isa::Avx512`].
macro_rules! with_avx512 {
    ($function:item) => {
        $crate::cpu::alu::vectors::with_avx2! {
            #[cfg_attr(
                target_arch = "x86_64",
                target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")
            )]
            $function
        }
    };
}

/// Runs a block with some [`Vectors`], which reach as far as what it calls is inlined.
macro_rules! vectorised {
    ($vectors:expr, $work:block) => {
        $vectors.run(
            #[inline(always)]
            || $work,
        )
    };
}

pub(in crate::cpu) use vectorised;
pub(super) use {with_avx2, with_avx512};

/// An [`Isa`] that this machine is known to have.
#[derive(Clone, Copy, Debug)]
pub(in crate::cpu) struct Vectors(Isa);

impl Vectors {
    pub(in crate::cpu) fn at_most(isa: Isa) -> Self {
        Self(isa.min(Isa::detect()))
    }

    pub(super) fn isa(self) -> Isa {
        self.0
    }

    /// A bit for each lane that is not zero. No plain loop compiles to the one instruction for that.
    #[inline(always)]
    pub(in crate::cpu) fn true_lanes(self, Chunk(words): &Chunk) -> u16 {
        #[cfg(target_arch = "x86_64")]
        #[expect(unsafe_code, reason = "calls code that needs vector instructions")]
        if self.0 == Isa::Avx512 {
            let words = bytemuck::cast(*words);
            // SAFETY: it asks only for AVX-512 F, and `self` never holds more than `Isa::detect` found.
            return unsafe { std::arch::x86_64::_mm512_test_epi32_mask(words, words) };
        }
        let bits = each_lane(|lane| u32::from(words[lane] != 0) << lane);
        bits.into_iter().fold(0, |all, bit| all | bit) as u16
    }

    /// Runs `work`, compiled for these instructions as far as it is inlined.
    #[inline(always)]
    #[expect(unsafe_code, reason = "calls code that needs vector instructions")]
    pub(in crate::cpu) fn run<R, W: FnOnce() -> R>(self, work: W) -> R {
        if cfg!(not(target_arch = "x86_64")) {
            return work();
        }
        with_avx2! { fn avx2<R>(work: impl FnOnce() -> R) -> R { work() } }
        with_avx512! { fn avx512<R>(work: impl FnOnce() -> R) -> R { work() } }
        let run: unsafe fn(W) -> R = match self.0 {
            Isa::Baseline => return work(),
            Isa::Avx2 => avx2,
            Isa::Avx512 => avx512,
        };
        // SAFETY: the function asks only that the processor has its instructions, and `self` never
        // holds more than `Isa::detect` found.
        unsafe { run(work) }
    }
}
