//! A module with no entry point, or a stage that snout lacks. An edit of it still shows.

use snout_compiler::{Api, CompileError, ProgramSource, check_wgsl};
use snout_device::Device;
use snout_spirv::Module;

use super::Sources;
use super::language::Language;
use crate::formats::{Attempt, Judged, Runnable, Stop};

/// It fails if a module is invalid, and is otherwise a skip for `lack`.
pub(super) struct OnlyChecked {
    pub(super) program: Sources,
    pub(super) lack: String,
}

impl Runnable for OnlyChecked {
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        _: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>> {
        let source = self.program.gather(Api::Vulkan);
        attempt.record_inputs(Some(&source), |_| {});
        for (unit, gathered) in self.program.units.iter().zip(&source.units) {
            let checked = match unit.language {
                Language::Spirv => check_spirv(&unit.binary),
                Language::Wgsl => check_wgsl(gathered),
                Language::Glsl | Language::Other(_) => Ok(()),
            };
            checked.map_err(|error| attempt.rejected(&source, &error))?;
        }
        Err(Stop::unsupported(&self.lack))
    }

    fn sources(&self) -> Option<&Sources> {
        Some(&self.program)
    }
}

fn check_spirv(bytes: &[u8]) -> Result<(), CompileError> {
    Module::read(&snout_spirv::words_from_bytes(bytes)?, &[])?;
    Ok(())
}
