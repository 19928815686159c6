//! How the pixels of a batch lie in its lanes.

use std::ops::Range;

use crate::cpu::alu::CHUNK;
use crate::cpu::bytecode::Reg;
use crate::cpu::machine::{Mask, Registers};

/// The pixels of a batch: 2×2 quads, each in four lanes, the first row before the second.
#[derive(Default)]
pub(super) struct Quads {
    /// The first pixel of each quad, whose coordinates are even.
    pub(super) origins: Vec<[u32; 2]>,
    /// The lanes whose pixels the shape covers.
    pub(super) covered: Mask,
}

impl Quads {
    pub(super) fn clear(&mut self) {
        self.origins.clear();
        self.covered = Mask::EMPTY;
    }

    /// Adds the quad at `[x, y]` if it has a pixel in `rows`, the covered columns of its two rows.
    #[inline]
    pub(super) fn push(&mut self, [x, y]: [u32; 2], rows: &[Range<u32>; 2]) {
        let bit = |lane: u32| u16::from(rows[lane as usize / 2].contains(&(x + lane % 2))) << lane;
        let bits = bit(0) | bit(1) | bit(2) | bit(3);
        if bits != 0 {
            let lane = self.lanes();
            self.covered
                .insert_chunk(lane / CHUNK, bits << (lane % CHUNK));
            self.origins.push([x, y]);
        }
    }

    /// Sets two registers to the coordinates of each lane's pixel centre.
    pub(super) fn set_centres(&self, centres: [Reg; 2], regs: &mut Registers) {
        const WITHIN_QUAD: [[f32; 4]; 2] = [[0.5, 1.5, 0.5, 1.5], [0.5, 0.5, 1.5, 1.5]];
        for axis in 0..2 {
            regs.set_chunks(centres[axis], |_, chunk| {
                let mut lanes = [0; CHUNK];
                let origins = &self.origins[chunk * CHUNK / 4..];
                for (quad, origin) in lanes.as_chunks_mut().0.iter_mut().zip(origins) {
                    *quad =
                        WITHIN_QUAD[axis].map(|within| (origin[axis] as f32 + within).to_bits());
                }
                lanes
            });
        }
    }

    pub(super) fn lanes(&self) -> usize {
        self.origins.len() * 4
    }

    /// The coordinates of a lane's pixel.
    #[inline]
    pub(super) fn pixel(&self, lane: usize) -> [u32; 2] {
        let [x, y] = self.origins[lane / 4];
        [x + (lane as u32 & 1), y + ((lane as u32 >> 1) & 1)]
    }
}
