//! A loose module, or an entry point of one, that snout can check but not compile.

use std::path::Path;

use snout_compiler::{Api, CompileError, check_wgsl};
use snout_device::Device;
use snout_spirv::Module;

use super::Sources;
use super::entry::Program;
use super::language::Language;
use crate::error::Result;
use crate::formats::{Attempt, Contents, Judged, Loader, Runnable, Stop, Unscripted};

/// It fails if the module is invalid, and is otherwise a skip for `lack`.
pub(super) struct OnlyChecked<P> {
    pub(super) program: P,
    pub(super) lack: String,
}

impl Loader for OnlyChecked<Program> {
    fn load(&self, path: &Path) -> Result<Contents> {
        Ok(Contents {
            path: path.to_owned(),
            text: String::new(),
            tolerance: None,
            runnable: Box::new(OnlyChecked {
                program: self.program.sources()?,
                lack: self.lack.clone(),
            }),
        })
    }

    fn shader_files(&self) -> Vec<&Path> {
        self.program.shader_files()
    }
}

impl Runnable for OnlyChecked<Sources> {
    fn compile<'a>(&'a self, attempt: &mut Attempt<'a>) -> Judged {
        let source = self.program.gather(Api::Vulkan);
        attempt.record_inputs(Some(&source), |_| {});
        for (unit, gathered) in self.program.units.iter().zip(&source.units) {
            let checked = match unit.language {
                Language::Spirv => check_spirv(&unit.binary),
                _ => check_wgsl(gathered),
            };
            checked.map_err(|error| attempt.rejected(&source, &error))?;
        }
        Err(Stop::unsupported(&self.lack))
    }

    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        _: &mut dyn Device,
    ) -> Judged<Option<Unscripted<'a>>> {
        self.compile(attempt).map(|()| None)
    }

    fn sources(&self) -> Option<&Sources> {
        Some(&self.program)
    }
}

fn check_spirv(bytes: &[u8]) -> Result<(), CompileError> {
    Module::read(&snout_spirv::words_from_bytes(bytes)?, &[])?;
    Ok(())
}
