//! Subgroups. Each is a run of neighbouring lanes, and a batch holds whole ones, so they are the
//! same in a batch of any width.
//!
//! An invocation's *place* is its lane, but for fragments: Vulkan wants four neighbouring places to
//! be a quad, while a chunk has its pixels row by row.

use spirv::BuiltIn;

use super::schedule::Batch;
use super::{Mask, Registers};
use crate::Stage;
use crate::cpu::alu::CHUNK;
use crate::cpu::bytecode::{Across, Combination, Program, Reg, Slot, Span};

/// The lane of each place of a chunk, or the other way round.
type Order = [u8; CHUNK];

const IN_ORDER: Order = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
const FRAGMENT_LANES: Order = [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15];
const FRAGMENT_PLACES: Order = [0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15];

fn reordered(order: &Order, index: usize) -> usize {
    index / CHUNK * CHUNK + usize::from(order[index % CHUNK])
}

/// A subgroup, or a cluster of one.
#[derive(Clone, Copy)]
struct Group<'a> {
    first_place: usize,
    size: usize,
    lanes: &'a Order,
    active: &'a Mask,
}

impl Group<'_> {
    /// The lane of the invocation with this number, if that is active.
    fn lane(self, number: usize) -> Option<usize> {
        let lane = (number < self.size).then(|| reordered(self.lanes, self.first_place + number));
        lane.filter(|&lane| self.active.contains(lane))
    }

    /// The number and the lane of each active invocation, in order.
    fn members(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.size).filter_map(move |number| Some((number, self.lane(number)?)))
    }

    fn lanes(self) -> impl Iterator<Item = usize> {
        self.members().map(|(_, lane)| lane)
    }
}

impl Batch<'_> {
    /// Writes the active lanes alone, so those that have left a loop keep their results.
    pub(super) fn across_subgroup(&mut self, dst: Reg, src: Reg, how: &Across) {
        let size = match how {
            Across::Combine(combination) => combination.cluster,
            _ => self.program.subgroup_size,
        } as usize;
        let lanes = match self.program.stage {
            Stage::Fragment => &FRAGMENT_LANES,
            _ => &IN_ORDER,
        };
        let regs = &mut *self.regs;
        for first_place in (0..regs.lanes()).step_by(size) {
            let group = Group {
                first_place,
                size,
                lanes,
                active: &self.active,
            };
            match *how {
                Across::Ballot => ballot(regs, group, dst, src),
                Across::First => {
                    let first = group.lanes().next().map_or(0, |lane| regs.get(src, lane));
                    group.lanes().for_each(|lane| regs.set(dst, lane, first));
                }
                Across::Invocation(chosen) => {
                    for lane in group.lanes() {
                        let other = group.lane(regs.get(chosen, lane) as usize);
                        regs.set(dst, lane, other.map_or(0, |other| regs.get(src, other)));
                    }
                }
                Across::Combine(ref combination) => combine(regs, group, dst, src, combination),
            }
        }
    }
}

fn ballot(regs: &mut Registers, group: Group<'_>, dst: Reg, src: Reg) {
    let mut words = [0; 4];
    for (number, lane) in group.members() {
        words[number / 32] |= u32::from(regs.get(src, lane) != 0) << (number % 32);
    }
    for (index, &word) in (0..).zip(&words[..group.size.div_ceil(32)]) {
        group
            .lanes()
            .for_each(|lane| regs.set(dst.plus(index), lane, word));
    }
}

fn combine(regs: &mut Registers, group: Group<'_>, dst: Reg, src: Reg, how: &Combination) {
    let is_wide = how.kernel.outputs == 2;
    let mut total = None;
    for lane in group.lanes() {
        let own = regs.get_wide([src, how.high], lane);
        let with_own = total.map_or(own, |total| how.kernel.combine(total, own));
        match how.span {
            Span::All => {}
            Span::UpToOwn => regs.set_number(dst, is_wide, lane, with_own),
            Span::BeforeOwn(identity) => {
                regs.set_number(dst, is_wide, lane, total.unwrap_or(identity));
            }
        }
        total = Some(with_own);
    }
    if let (Span::All, Some(total)) = (how.span, total) {
        group
            .lanes()
            .for_each(|lane| regs.set_number(dst, is_wide, lane, total));
    }
}

/// Sets the inputs that tell a lane its place in its subgroup.
pub(super) fn set_inputs(program: &Program, regs: &mut Registers, lanes: usize) {
    let size = program.subgroup_size;
    let places = match program.stage {
        Stage::Fragment => &FRAGMENT_PLACES,
        _ => &IN_ORDER,
    };
    let below = |end: u32| !u128::MAX.unbounded_shl(end);
    for port in &program.subgroup_inputs {
        let Slot::BuiltIn(builtin, word) = port.slot else {
            continue;
        };
        regs.set_first(port.reg, lanes, |lane| {
            let place = reordered(places, lane) as u32;
            let own = place & (size - 1);
            let mask = match builtin {
                BuiltIn::SubgroupSize => return size,
                BuiltIn::NumSubgroups => return (lanes as u32).div_ceil(size),
                BuiltIn::SubgroupId => return place >> size.ilog2(),
                BuiltIn::SubgroupEqMask => 1 << own,
                BuiltIn::SubgroupLtMask => below(own),
                BuiltIn::SubgroupLeMask => below(own + 1),
                BuiltIn::SubgroupGeMask => below(size) - below(own),
                BuiltIn::SubgroupGtMask => below(size) - below(own + 1),
                _ => return own,
            };
            mask.unbounded_shr(word.saturating_mul(32)) as u32
        });
    }
}
