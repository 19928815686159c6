//! Random loops that glslang has compiled get their exact trip counts.

#[path = "../trip_counts/random.rs"]
mod random;
#[path = "../trip_counts/scalar.rs"]
mod scalar;

use std::fs;
use std::process::Command;

use libtest_mimic::Trial;
use snout_compiler::{Api, Pipeline, ProgramSource, Shader, Stage, UnitSource, compile};

const PRELUDE: &str = "#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Results { int sink; };
layout(binding = 1) uniform Inputs { int n; };
";

/// Each starts a process.
const LOOPS_OF_A_TYPE: u64 = 24;

fn shader(body: &str) -> Shader {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("{PRELUDE}void main() {{ {body} }}");
    fs::write(folder.path().join("loop.comp"), text).unwrap();
    let mut glslang = Command::new("glslangValidator");
    glslang.current_dir(&folder).args(["-V", "loop.comp"]);
    let output = glslang.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let binary = fs::read(folder.path().join("comp.spv")).unwrap();
    let unit = UnitSource::binary(Stage::Compute, &binary, "main");
    let source = ProgramSource::new(Api::Vulkan).unit(unit);
    let program = compile(&source, &Pipeline::standard().validate(true));
    program.unwrap().shaders.remove(0)
}

fn trial<T: scalar::Scalar>() -> Trial {
    Trial::test(format!("glslang::{}_loops", T::NAME), || {
        random::check::<T>(LOOPS_OF_A_TYPE, shader);
        Ok(())
    })
}

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        trial::<i32>(),
        trial::<u32>(),
        trial::<i64>(),
        trial::<u64>(),
        trial::<f32>(),
        trial::<f64>(),
    ]
}
