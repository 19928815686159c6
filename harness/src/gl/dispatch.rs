//! `compute`, with a fixed or a variable size of workgroups.

use snout_compiler::{Program, limits};
use spirv::ExecutionMode;

use super::slip::Slip;
use super::{Context, Result, linked};

impl Context<'_, '_> {
    pub(super) fn dispatch(&mut self, groups: [u32; 3], size: Option<[u32; 3]>) -> Result<()> {
        let program = linked(&mut self.program)?.program;
        self.slip(match (program.reflection.has_variable_group_size, size) {
            (true, Some(size)) => (!is_allowed(program, size)).then_some(Slip::GroupSize),
            (true, None) => Some(Slip::NoGroupSize),
            (false, Some(_)) => Some(Slip::FixedGroupSize),
            (false, None) => None,
        })?;
        self.state.group_size = size.or_else(|| fixed_size(program)).unwrap_or([1; 3]);
        self.bind_resources()?;
        let mut variant = self.state.variant;
        variant.group_size = size;
        let pipeline = linked(&mut self.program)?.pipeline;
        self.session.dispatch(pipeline, variant, groups)
    }
}

/// The size of workgroups that the program declares.
pub(super) fn fixed_size(program: &Program) -> Option<[u32; 3]> {
    mode(program, ExecutionMode::LocalSize)?.try_into().ok()
}

fn mode(program: &Program, mode: ExecutionMode) -> Option<&[u32]> {
    program.shaders.first()?.mode(mode)
}

fn is_allowed(program: &Program, size @ [x, y, z]: [u32; 3]) -> bool {
    let mut axes = size.into_iter().zip(limits::MAX_COMPUTE_WORK_GROUP_SIZE);
    let has = |wanted| mode(program, wanted).is_some();
    axes.all(|(size, most)| (1..=most.cast_unsigned()).contains(&size))
        && x * y * z <= limits::MAX_COMPUTE_VARIABLE_GROUP_INVOCATIONS_ARB.cast_unsigned()
        && (!has(ExecutionMode::DerivativeGroupQuadsKHR) || (x | y) % 2 == 0)
        && (!has(ExecutionMode::DerivativeGroupLinearKHR) || x * y * z % 4 == 0)
}
