//! The same programs by way of glslang and the SPIR-V front end.

use std::fs;
use std::path::Path;
use std::process::Command;

pub(crate) fn is_installed() -> bool {
    let is_there = |program| Command::new(program).arg("--version").output().is_ok();
    ["glslangValidator", "spirv-dis"].into_iter().all(is_there)
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Writes a test with glslang's SPIR-V in place of its GLSL. Scratch files go beside it.
pub(crate) fn write_as_spirv(test: &str, path: &Path) {
    let (_, rest) = test.split_once("[compute shader]").unwrap();
    let (shader, script) = rest.split_once("[test]").unwrap();
    let source = path.with_extension("comp");
    let binary = path.with_extension("spv");
    fs::write(&source, format!("#version 450{shader}")).unwrap();
    let mut glslang = Command::new("glslangValidator");
    glslang.args(["-G", "--auto-map-locations", "-o"]);
    output_of(glslang.arg(&binary).arg(&source));
    let assembly = output_of(Command::new("spirv-dis").arg("--raw-id").arg(&binary));
    let head = "[require]\nSPIRV ONLY\nGLSL >= 4.50\n[compute shader spirv]";
    fs::write(path, format!("{head}\n{assembly}[test]{script}")).unwrap();
    fs::remove_file(source).unwrap();
    fs::remove_file(binary).unwrap();
}
