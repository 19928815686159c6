//! A shader that the user names, and that is no compiler test. Each entry point is a program.

use std::path::Path;

use snout_compiler::{Stage, wgsl_entry_points};
use snout_spirv::Module;

use super::entry::{Api, Program};
use super::language::Language;
use super::only_checked::OnlyChecked;
use crate::error::Error;
use crate::files;
use crate::formats::Case;
use crate::formats::piglit::{Config, stage_of};

/// An entry point's name, and its stage or else the name of one that snout lacks.
type EntryPoint = (String, Result<Stage, String>);

/// The cases of the file at `path`, if it is a loose shader. `api` is that of GLSL.
pub(crate) fn loose_cases(path: &Path, name: &str, api: Api) -> Option<Vec<Case>> {
    // A module that cannot be read has no entry points, and its one case fails with the reason.
    let bytes = || files::read_start(path).unwrap_or_default();
    let entry_points = match Language::of(path) {
        Language::Glsl => return Some(vec![glsl_case(path, name, api)?]),
        Language::Other(_) => return Some(vec![other_case(path, name)]),
        Language::Wgsl => of_wgsl(&files::decode(&bytes())),
        Language::Spirv => of_spirv(&bytes()).unwrap_or_default(),
    };
    Some(module_cases(path, name, &entry_points))
}

fn program(path: &Path, stage: Stage, entry_point: Option<&str>) -> Program {
    Program {
        api: Api::Vulkan,
        is_loose: true,
        stages: vec![(stage, path.to_owned(), entry_point.map(str::to_owned))],
        ..Program::default()
    }
}

fn glsl_case(path: &Path, name: &str, api: Api) -> Option<Case> {
    let stage = stage_of(path)?;
    // A file that cannot be read is left to fail as a compiler test.
    let start = files::read_start(path).ok()?;
    if Config::is_meant_in(&files::decode(&start)) {
        return None;
    }
    let program = Program {
        api,
        ..program(path, stage, None)
    };
    Some(Case::new(name, path, program))
}

/// Its stage is in its name, as glslang has it.
fn other_case(path: &Path, name: &str) -> Case {
    let Some(stage) = stage_of(&path.with_extension("")) else {
        let advice = "its stage is not known: name it like `sky.frag.hlsl`, or list it in a \
            `snout.yaml`";
        return Case::new(name, path, Error::in_file(path, advice));
    };
    Case::new(name, path, program(path, stage, None))
}

fn of_wgsl(text: &str) -> Vec<EntryPoint> {
    let all = wgsl_entry_points(text).into_iter();
    all.map(|it| (it.name.to_owned(), it.stage.map_err(str::to_owned)))
        .collect()
}

fn of_spirv(bytes: &[u8]) -> snout_spirv::Result<Vec<EntryPoint>> {
    let words = snout_spirv::words_from_bytes(bytes)?;
    let entry_points = Module::read(&words, &[])?.entry_points.into_iter();
    let with_stage = |it: snout_spirv::EntryPoint<'_>| {
        let mut stages = Stage::ALL.iter().copied();
        let stage = stages.find(|stage| stage.execution_model() == it.model);
        (it.name, stage.ok_or_else(|| format!("{:?}", it.model)))
    };
    Ok(entry_points.map(with_stage).collect())
}

/// A module's only entry point has the name of the file, and one of several adds its own, as in
/// `sky.wgsl[shade]`.
fn module_cases(path: &Path, name: &str, entry_points: &[EntryPoint]) -> Vec<Case> {
    let only_checked = |name: &str, lack: String| {
        let program = program(path, Stage::Compute, None);
        Case::new(name, path, OnlyChecked { program, lack })
    };
    if entry_points.is_empty() {
        return vec![only_checked(name, "a module with no entry point".into())];
    }
    // SPIR-V lets stages share a name.
    let mut names: Vec<&str> = entry_points.iter().map(|(name, _)| &**name).collect();
    names.sort_unstable();
    let has_namesakes = names.array_windows().any(|[a, b]| a == b);
    let case = |(entry_point, stage): &EntryPoint| {
        let stage_name = match stage {
            Ok(stage) => stage.short_name(),
            Err(other) => other,
        };
        // A test's name becomes part of the names of its dumps.
        let label = entry_point
            .replace('%', "%25")
            .replace('/', "%2F")
            .replace('\\', "%5C");
        let name = match entry_points {
            [_] => name.to_owned(),
            _ if has_namesakes => format!("{name}[{label}-{stage_name}]"),
            _ => format!("{name}[{label}]"),
        };
        match stage {
            Ok(stage) => Case::new(name, path, program(path, *stage, Some(entry_point))),
            Err(other) => only_checked(&name, format!("the stage `{other}`")),
        }
    };
    entry_points.iter().map(case).collect()
}
