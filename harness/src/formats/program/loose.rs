//! A GLSL stage that the user names, and that is no compiler test. It is a program by itself.

use std::path::Path;

use super::entry::{Api, Program};
use crate::files;
use crate::formats::Case;
use crate::formats::piglit::{Config, stage_of};
use crate::record::OrderedMap;

/// The case that the file at `path` is, if it is a loose stage.
pub(crate) fn loose_stage(path: &Path, name: &str, api: Api) -> Option<Case> {
    let stage = stage_of(path)?;
    // A file that cannot be read is left to fail as a compiler test.
    let start = files::read_start(path).ok()?;
    if Config::is_meant_in(&files::decode(&start)) {
        return None;
    }
    let program = Program {
        name: name.to_owned(),
        api,
        stages: vec![(stage, path.to_owned(), None)],
        include: Vec::new(),
        defines: OrderedMap::default(),
        constants: Vec::new(),
        script: None,
        tolerance: None,
    };
    Some(Case::new(name, path, program))
}
