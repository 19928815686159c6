//! Subgroups. Each chunk of lanes is one, so they are the same in a batch of any width.
//!
//! That makes a subgroup 16 neighbouring vertices or invocations of a workgroup, or a block of 8×2
//! pixels of one primitive.

use spirv::BuiltIn;

use super::Registers;
use super::schedule::Batch;
use crate::cpu::alu::CHUNK;
use crate::cpu::bytecode::{Across, Program, Reg, Slot};

impl Batch<'_> {
    pub(super) fn across_subgroup(&mut self, dst: Reg, src: Reg, how: Across) {
        let active = self.active;
        self.regs.set_chunks(dst, |regs, chunk| {
            let values = regs.chunk(src, chunk);
            let members = u32::from(active.chunk(chunk));
            match how {
                Across::Ballot => {
                    let bits = (0..CHUNK).map(|lane| u32::from(values[lane] != 0) << lane);
                    [bits.sum::<u32>() & members; CHUNK]
                }
                Across::First => [values[members.trailing_zeros() as usize % CHUNK]; CHUNK],
                // A lane that is not active may not exist, so its register is never looked at.
                Across::Lane(chosen) => regs.chunk(chosen, chunk).map(|lane| {
                    let is_member = members.unbounded_shr(lane) & 1 != 0;
                    if is_member { values[lane as usize] } else { 0 }
                }),
                Across::Elect => {
                    std::array::from_fn(|lane| (lane as u32 == members.trailing_zeros()).into())
                }
            }
        });
    }
}

/// Sets the inputs that tell a lane its place in its subgroup.
pub(super) fn set_inputs(program: &Program, regs: &mut Registers, lanes: usize) {
    let all = (1u32 << CHUNK) - 1;
    for port in &program.subgroup_inputs {
        regs.set_lanes(port.reg, |_, lane| {
            let own = 1u32 << (lane % CHUNK);
            let Slot::BuiltIn(builtin, 0) = port.slot else {
                return 0;
            };
            match builtin {
                BuiltIn::SubgroupSize => CHUNK as u32,
                BuiltIn::NumSubgroups => lanes.div_ceil(CHUNK) as u32,
                BuiltIn::SubgroupId => (lane / CHUNK) as u32,
                BuiltIn::SubgroupEqMask => own,
                BuiltIn::SubgroupLtMask => own - 1,
                BuiltIn::SubgroupLeMask => 2 * own - 1,
                BuiltIn::SubgroupGeMask => all - (own - 1),
                BuiltIn::SubgroupGtMask => all - (2 * own - 1),
                _ => (lane % CHUNK) as u32,
            }
        });
    }
}
