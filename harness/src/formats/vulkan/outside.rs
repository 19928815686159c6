//! The shaders of a script that a `--compiler` makes SPIR-V of.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use snout_compiler::Stage;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::script::{Code, Language, Script, Shader};
use crate::formats::{Attempt, Judged, Stop};
use crate::paths;
use crate::record::{Hash, Status};
use crate::session::tools::compiler::{Compiled, Compiler, Request, stage_names};

/// `None` for a shader that is snout's own to compile.
pub(super) fn compile(
    attempt: &mut Attempt<'_>,
    script: &Script<'_>,
    shader: &Shader<'_>,
    stage: Stage,
    entry_point: &str,
) -> Judged<Option<Compiled>> {
    let (Code::Inline(language, _) | Code::Virtual(language, _) | Code::File(language, _)) =
        shader.code
    else {
        return Ok(None);
    };
    let is_its = |it: &&Compiler| language.suffix() == Some(&it.suffix);
    let Some(compiler) = attempt.compilers.iter().rfind(is_its) else {
        return match language {
            Language::Hlsl => Err(Stop::unsupported("HLSL without --compiler 'hlsl=COMMAND'")),
            _ => Ok(None),
        };
    };
    let record = &mut attempt.outcome.record;
    let name = compiler.to_string();
    if !record.compilers.contains(&name) {
        record.compilers.push(name);
    }
    let failed = |error: io::Error| {
        Stop::without_place(
            Status::Fail,
            format!("cannot write a shader for its compiler: {error}"),
        )
    };
    let folder = tempfile::Builder::new()
        .prefix("snout-shader")
        .tempdir()
        .map_err(failed)?;
    let path = match shader.code {
        Code::File(_, sources) => PathBuf::from(&sources.units[0].file.path),
        Code::Inline(_, ref parts) if parts.len() > 1 => {
            return Err(Stop::unsupported(
                "a stage of several sections, with a --compiler",
            ));
        }
        _ => write_files(folder.path(), script, shader, stage).map_err(failed)?,
    };
    let request = Request {
        stage,
        path: &paths::slashed(&path),
        entry_point,
        defines: &[],
        include_paths: &[],
    };
    let compiled = compiler.compile(&request).map_err(|mut error| {
        // The folder's name would make each run's reason different.
        error.message = error
            .message
            .replace(&format!("{}/", paths::slashed(folder.path())), "");
        Stop::of(&error.into())
    })?;
    if !compiler.replaces_glsl() {
        let earlier = record.compiled.map_or(0, |it| it.0);
        record.compiled = Some(Hash(xxh3_64_with_seed(
            &compiled.hash.to_le_bytes(),
            earlier,
        )));
    }
    Ok(Some(compiled))
}

/// Writes the virtual files and the shader below `folder`, and gives the shader's path.
fn write_files(
    folder: &Path,
    script: &Script<'_>,
    shader: &Shader<'_>,
    stage: Stage,
) -> io::Result<PathBuf> {
    let write = |name: &str, text: &str| {
        let path = paths::below(folder, name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, text).map(|()| path)
    };
    let mut paths = Vec::new();
    for (name, excerpt) in &script.virtual_files {
        paths.push(write(name, excerpt.text)?);
    }
    match shader.code {
        Code::Virtual(_, file) => Ok(paths.swap_remove(file)),
        Code::Inline(language, ref parts) => {
            // Compilers tell the stage and the language by these suffixes.
            let [stage, _] = stage_names(stage);
            let language = if language == Language::Hlsl {
                ".hlsl"
            } else {
                ""
            };
            write(
                &format!("line-{}.{stage}{language}", shader.line),
                parts[0].text,
            )
        }
        _ => unreachable!("any other shader has a file"),
    }
}
