//! What snout shows of the inside of a run.

mod coverage;
mod further;
mod hazards;
mod prints;
mod reports;

use serde_json::Value;

use crate::project::Project;

/// The line of a [`kernel`] that its code starts on.
const FIRST_LINE: u64 = 9;

/// A test that runs `code` in two workgroups of 32 invocations, with 64 words of `results`.
fn kernel(code: &str) -> String {
    format!(
        "[require]\nGLSL >= 4.50\n[compute shader]\n\
         #extension GL_KHR_shader_subgroup_shuffle : require\n\
         layout(local_size_x = 32) in;\n\
         layout(std430, binding = 0) buffer Results {{ uint results[]; }};\n\
         uniform uint zero;\n\
         uint id = gl_LocalInvocationIndex, own = gl_GlobalInvocationID.x;\n\
         {code}\n[test]\nssbo 0 256\ncompute 2 1 1\n"
    )
}

/// A program for Vulkan of one compute shader, with 16 words in a buffer.
fn program(file: &str, code: &str) -> Project {
    let project = Project::new();
    let stages = format!("stages: {{cs: {file}}}");
    let config = format!("programs:\n  kernel: {{api: vulkan, {stages}, script: run.script}}\n");
    project
        .write("corpus/snout.yaml", config)
        .write("corpus/run.script", "[test]\nssbo 0 64\ncompute 1 1 1\n")
        .write(&format!("corpus/{file}"), code);
    project
}

/// The record of a project's one test, which must not fail.
#[track_caller]
fn record(project: &Project, flags: &str) -> Value {
    let said = project.snout(&format!("run corpus --results results {flags}"));
    said.exits(0).never_says("not all hazards");
    let record = project.records("results").remove(0);
    assert_ne!(record["status"], "skip", "{record}");
    record
}

/// Each hazard of a test, as its kind and its variable.
#[track_caller]
fn hazards(test: &str, flags: &str) -> Vec<String> {
    let record = record(Project::new().test("t", test), flags);
    let all = record["hazards"].as_array().into_iter().flatten();
    let name = |hazard: &Value| {
        let words = [&hazard["kind"], &hazard["variable"]].map(Value::as_str);
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    all.map(name).collect()
}
