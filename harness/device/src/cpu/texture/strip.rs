//! The lanes that look at one image together.
//!
//! A lookup goes step by step, and each step is a short loop over all the lanes. So whatever depends
//! on the format or the sampler is decided once, and no step waits for the one before it.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::cpu::alu::{Bits, CHUNK, Lanes, Vectors, each_lane, vectorised};

/// With more, the strips of one lookup would not fit in the first-level cache.
pub(in crate::cpu) const STRIP_CHUNKS: usize = 16;

/// A value for each lane. A [`Sweep`] says how many there are.
#[repr(C, align(64))]
pub(in crate::cpu) struct Strip<T> {
    values: [T; STRIP_CHUNKS * CHUNK],
    /// The bits that all have, if it was last [filled](Self::fill).
    filling: Option<u32>,
}

impl Strip<u32> {
    pub(super) const ZEROS: Self = Self {
        values: [0; _],
        filling: Some(0),
    };
}

impl<T: Pod> Default for Strip<T> {
    fn default() -> Self {
        Self {
            values: [T::zeroed(); _],
            filling: Some(0),
        }
    }
}

impl<T> Deref for Strip<T> {
    type Target = [T; STRIP_CHUNKS * CHUNK];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.values
    }
}

impl<T> DerefMut for Strip<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.filling = None;
        &mut self.values
    }
}

impl<T: Pod> Strip<T> {
    #[inline(always)]
    pub(in crate::cpu) fn chunk(&self, chunk: usize) -> &Lanes<T> {
        &self.values.as_chunks().0[chunk]
    }

    #[inline(always)]
    pub(in crate::cpu) fn chunks_mut(&mut self) -> &mut [Lanes<T>; STRIP_CHUNKS] {
        bytemuck::cast_mut(&mut **self)
    }

    /// Gives all lanes one value. That is free if they have it from the lookup before.
    #[inline]
    pub(in crate::cpu) fn fill(&mut self, value: T) {
        let filling = Some(bytemuck::cast(value));
        if self.filling != filling {
            self.values.fill(value);
            self.filling = filling;
        }
    }

    /// The value that it was filled with, unless it has changed since.
    pub(in crate::cpu) fn filling(&self) -> Option<T> {
        self.filling.map(bytemuck::cast)
    }
}

/// Runs vector code over the first chunks of strips.
#[derive(Clone, Copy)]
pub(in crate::cpu) struct Sweep {
    pub(in crate::cpu) vectors: Vectors,
    pub(in crate::cpu) chunks: usize,
}

impl Sweep {
    pub(in crate::cpu) fn lanes(self) -> usize {
        self.chunks * CHUNK
    }

    /// Calls `work` with the number of each chunk.
    #[inline(always)]
    pub(in crate::cpu) fn each_chunk(self, mut work: impl FnMut(usize)) {
        let chunks = Bits::below(self.chunks);
        self.vectors.run(
            #[inline(always)]
            move || {
                // A counted loop would be vectorised across the chunks, with scattered stores.
                for chunk in chunks {
                    work(chunk % STRIP_CHUNKS);
                }
            },
        );
    }

    /// Sets each lane to a function of its number and its old value.
    #[inline(always)]
    pub(super) fn update<T: Pod + Default>(
        self,
        strip: &mut Strip<T>,
        value: impl Fn(usize, T) -> T,
    ) {
        let chunks = strip.chunks_mut();
        self.each_chunk(
            #[inline(always)]
            move |chunk| {
                let old = &mut chunks[chunk];
                *old = each_lane(
                    #[inline(always)]
                    |lane| value(chunk * CHUNK + lane, old[lane]),
                );
            },
        );
    }

    #[inline(always)]
    pub(super) fn set<T: Pod + Default>(self, strip: &mut Strip<T>, value: impl Fn(usize) -> T) {
        self.update(
            strip,
            #[inline(always)]
            move |lane, _| value(lane),
        );
    }

    /// Sets three strips in one loop.
    #[inline(always)]
    pub(super) fn set_three<A: Pod, B: Pod, C: Pod>(
        self,
        (a, b, c): (&mut Strip<A>, &mut Strip<B>, &mut Strip<C>),
        values: impl Fn(usize) -> (A, B, C),
    ) {
        let (a, b, c) = (a.chunks_mut(), b.chunks_mut(), c.chunks_mut());
        self.each_chunk(
            #[inline(always)]
            move |chunk| {
                let mut first = [A::zeroed(); CHUNK];
                let mut second = [B::zeroed(); CHUNK];
                let mut third = [C::zeroed(); CHUNK];
                for lane in 0..CHUNK {
                    (first[lane], second[lane], third[lane]) = values(chunk * CHUNK + lane);
                }
                (a[chunk], b[chunk], c[chunk]) = (first, second, third);
            },
        );
    }

    /// Whether something holds in any lane.
    #[inline(always)]
    pub(in crate::cpu) fn any(self, holds: impl Fn(usize) -> bool) -> bool {
        vectorised!(self.vectors, {
            let mut any = 0;
            for lane in 0..self.chunks.min(STRIP_CHUNKS) * CHUNK {
                any |= u32::from(holds(lane));
            }
            any != 0
        })
    }
}
