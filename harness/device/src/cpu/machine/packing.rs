//! Packs the lanes that are still in a loop into as few chunks as hold them.
//!
//! An instruction takes as long for a chunk with one active lane as for a full one. Once that has
//! wasted as much time as packing takes, active lanes swap places with idle ones, in every register
//! and every mask. So a loop that soon ends pays nothing, and no loop pays more than it has wasted.
//! The outputs are swapped back in the end.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::schedule::Batch;
use super::{MAX_LANES, Mask};
use crate::cpu::alu::{Bits, CHUNK};
use crate::cpu::bytecode::{Block, Program, Reg};

/// What packing takes besides its swaps, in units of [work](crate::cpu::work). A swap takes one.
const OVERHEAD: u64 = 512;

/// The work that went to waste in chunks which are not full.
pub(super) struct Waste {
    /// The active chunks that the active lanes could do without.
    spare_chunks: u64,
    /// The work on those since the lanes last moved.
    spent: u64,
    /// How much that must be for packing to have a chance of paying.
    tolerated: u64,
}

impl Waste {
    pub(super) fn new(program: &Program) -> Self {
        let may_pack = program.is_tight && program.has_anonymous_lanes();
        Self {
            spare_chunks: 0,
            spent: 0,
            tolerated: if may_pack { 2 * OVERHEAD } else { u64::MAX },
        }
    }

    #[inline(always)]
    pub(super) fn set_active(&mut self, lanes: &Mask, chunks: Bits) {
        self.spare_chunks = u64::from(chunks.0.count_ones()) - lanes.count().div_ceil(CHUNK as u64);
    }

    #[inline(always)]
    pub(super) fn charge(&mut self, block: &Block) {
        self.spent += block.work * self.spare_chunks;
    }

    #[inline(always)]
    pub(super) fn is_high(&self) -> bool {
        self.spare_chunks > 0 && self.spent > self.tolerated
    }
}

impl Batch<'_> {
    /// Packs the active lanes if that pays. No temporary register may hold a value.
    #[inline(never)]
    pub(super) fn pack_lanes(&mut self) {
        let count = self.program.initial.len() as u32;
        let lasting = (Reg::RESERVED..count).map(Reg).chain([Reg::STEPS]);
        let is_varying = |&reg: &Reg| self.regs.uniform(reg).is_none();
        let rows = lasting.clone().filter(is_varying).count() + self.masks().count();
        let pairs = swaps(&self.active, self.regs.active_chunks());
        let price = OVERHEAD + u64::from(count) + (pairs.len() * rows) as u64;
        if self.waste.spent < price {
            self.waste.tolerated = price;
            return;
        }
        self.waste.spent = 0;
        self.waste.tolerated = price / 2;

        self.book_steps();
        lasting.for_each(|reg| self.regs.swap_lanes(reg, &pairs));
        let mut active = self.active;
        for lanes in self.masks().chain([&mut active]) {
            lanes.swap_lanes(&pairs);
        }
        self.activate(active);
        self.swapped.extend_from_slice(&pairs);
    }

    /// Brings the outputs and the real lanes back to where their lanes began.
    pub(super) fn unpack_lanes(&mut self) {
        self.swapped.reverse();
        for port in &self.program.outputs {
            self.regs.swap_lanes(port.reg, self.swapped);
        }
        self.real.swap_lanes(self.swapped);
    }
}

/// Pairs each active lane of the emptiest chunks with an idle one of the fullest.
fn swaps(active: &Mask, chunks: Bits) -> Vec<[u16; 2]> {
    let mut chunks: SmallVec<[usize; MAX_LANES / CHUNK]> = chunks.collect();
    chunks.sort_by_cached_key(|&chunk| Reverse(active.chunk(chunk).count_ones()));
    let (kept, emptied) = chunks.split_at((active.count() as usize).div_ceil(CHUNK));
    let lanes =
        |chunk: usize, bits: u16| Bits(bits.into()).map(move |it| (chunk * CHUNK + it) as u16);
    let moved = emptied.iter().flat_map(|&it| lanes(it, active.chunk(it)));
    let places = kept.iter().flat_map(|&it| lanes(it, !active.chunk(it)));
    moved.zip(places).map(|(from, to)| [from, to]).collect()
}
