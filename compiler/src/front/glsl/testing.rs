//! What the tests of linking, IR generation and variants share.

use super::translate;
use crate::front::Linked;
use crate::{Api, CompileError, ProgramSource, Stage, UnitSource};

/// Links units of one desktop version in a compatibility context.
pub(crate) fn try_link(version: u16, units: &[(Stage, &str)]) -> Result<Linked, CompileError> {
    let mut source = ProgramSource::new(Api::Compatibility);
    for &(stage, text) in units {
        source = source.unit(UnitSource::new(stage, text).supplied_version(version, false));
    }
    translate(&source, Default::default())
}

/// Links a program that must link, to modules that must be valid.
#[track_caller]
pub(crate) fn link(version: u16, units: &[(Stage, &str)]) -> Linked {
    let linked = try_link(version, units).unwrap();
    for shader in &linked.shaders {
        shader.module.validate().unwrap();
    }
    linked
}
