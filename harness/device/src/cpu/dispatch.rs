//! Compute work. Each workgroup is one batch, and they run in order of x, then y, then z.

use spirv::BuiltIn;

use super::Shader;
use super::bytecode::{Program, Slot};
use super::machine::{Machine, Mask, Registers};
use super::memory::Memory;
use crate::limits;
use crate::{Dispatch, Result};

pub(super) fn dispatch(
    dispatch: &Dispatch<'_>,
    shader: &mut Shader,
    machine: &mut Machine,
    memory: &mut Memory,
) -> Result<()> {
    let lanes: u32 = shader.program.workgroup_size.iter().product();
    let groups = dispatch
        .groups
        .iter()
        .fold(1u64, |all, &n| all.saturating_mul(n.into()));
    let invocations = groups.saturating_mul(lanes.into());
    limits::INVOCATIONS.check(invocations)?;
    machine.bind(&shader.program, dispatch.descriptors, memory)?;
    memory.set_push_constants(dispatch.push_constants);

    for group in 0..groups as u32 {
        machine.begin(&shader.program, lanes as usize);
        set_inputs(&shader.program, &mut machine.regs, dispatch.groups, group);
        memory.reset_shared(shader.program.shared_words);
        machine.run(shader, memory, Mask::first(lanes as usize))?;
    }
    Ok(())
}

/// One coordinate of the cell at `index` in a grid where x runs fastest.
fn coordinate(index: u32, grid: [u32; 3], axis: usize) -> u32 {
    index / grid[..axis].iter().product::<u32>() % grid[axis]
}

fn set_inputs(program: &Program, regs: &mut Registers, groups: [u32; 3], group: u32) {
    let size = program.workgroup_size;
    let lanes = size.iter().product::<u32>() as usize;
    for port in &program.inputs {
        let Slot::BuiltIn(builtin, axis @ 0..3) = port.slot else {
            continue;
        };
        let axis = axis as usize;
        let group_id = coordinate(group, groups, axis);
        let local_id = |lane: usize| coordinate(lane as u32, size, axis);
        match builtin {
            BuiltIn::NumWorkgroups => regs.set_uniform(port.reg, groups[axis]),
            BuiltIn::WorkgroupSize => regs.set_uniform(port.reg, size[axis]),
            BuiltIn::WorkgroupId => regs.set_uniform(port.reg, group_id),
            BuiltIn::LocalInvocationIndex => regs.set_first(port.reg, lanes, |lane| lane as u32),
            BuiltIn::LocalInvocationId => regs.set_first(port.reg, lanes, local_id),
            BuiltIn::GlobalInvocationId => {
                regs.set_first(port.reg, lanes, |lane| {
                    group_id * size[axis] + local_id(lane)
                });
            }
            _ => {}
        }
    }
}
