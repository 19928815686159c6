//! One stage in the IR's text, as `--dump-ir` and `--print-after` write it. It is only compiled,
//! and only when the user names it.

use std::path::Path;

use snout_compiler::ir::{Module, ParseError};
use snout_compiler::{Api, ProgramSource, compile_ir};
use snout_device::Device;

use super::{Attempt, Case, Contents, Judged, Loader, Runnable, Stop};
use crate::error::Result;
use crate::record::Status;

struct IrText;

/// The case of a file whose name says that it holds IR.
pub(super) fn case(path: &Path, name: &str) -> Option<Case> {
    let is_ir = path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("ir"));
    is_ir.then(|| Case::new(name, path, IrText))
}

impl Loader for IrText {
    fn load(&self, path: &Path) -> Result<Contents> {
        Contents::of_file(path, IrText)
    }
}

impl Runnable for IrText {
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>> {
        let malformed = |it: ParseError| attempt.source.stop(Status::Fail, it.line, &it.message);
        let module: Module = attempt.source.text.parse().map_err(malformed)?;
        let source = ProgramSource::new(Api::Vulkan);
        let compiled = compile_ir(module, &attempt.pipeline);
        let program = compiled.map_err(|error| attempt.rejected(&source, &error))?;
        attempt.record_compiled(&source, &program)?;
        match device {
            Some(_) => Err(Stop::unsupported(
                "running IR, which has no inputs or script",
            )),
            None => Ok(None),
        }
    }
}
