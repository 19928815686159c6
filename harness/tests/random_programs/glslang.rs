//! The same programs by way of glslang and the SPIR-V front end.
//!
//! glslang takes far longer to start than to compile, so it is run as `glslc`, which takes many
//! files at once.

use std::fs;
use std::path::Path;
use std::process::Command;

pub(crate) fn is_installed() -> bool {
    let is_there = |program| Command::new(program).arg("--version").output().is_ok();
    ["glslc", "spirv-dis"].into_iter().all(is_there)
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{complaints}");
    String::from_utf8(output.stdout).unwrap()
}

/// Writes each test of one folder to another, with glslang's SPIR-V in place of its GLSL.
pub(crate) fn write_as_spirv(from: &Path, to: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let mut glslc = Command::new("glslc");
    glslc.current_dir(&scratch);
    glslc.args(["-c", "--target-env=opengl", "--target-spv=spv1.3"]);
    glslc.arg("-fauto-map-locations");
    let mut tests = Vec::new();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let test = fs::read_to_string(entry.path()).unwrap();
        let (directives, rest) = test.split_once("[require]").unwrap();
        let (_, rest) = rest.split_once("[compute shader]").unwrap();
        let (shader, script) = rest.split_once("[test]").unwrap();
        let source = Path::new(&entry.file_name()).with_extension("comp");
        fs::write(
            scratch.path().join(&source),
            format!("#version 450{shader}"),
        )
        .unwrap();
        glslc.arg(&source);
        tests.push((source, directives.to_owned(), script.to_owned()));
    }
    output_of(&mut glslc);
    for (source, directives, script) in tests {
        let binary = scratch.path().join(source.with_extension("comp.spv"));
        let assembly = output_of(Command::new("spirv-dis").arg("--raw-id").arg(binary));
        let head = "[require]\nSPIRV ONLY\nGLSL >= 4.50\n[compute shader spirv]";
        let test = format!("{directives}{head}\n{assembly}[test]{script}");
        fs::write(to.join(source.with_extension("shader_test")), test).unwrap();
    }
}
