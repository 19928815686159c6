//! Modules that are named on the command line.

use snout_spirv::Version;

use crate::project::Project;

const TWO_STAGES: &str = "@vertex fn place() -> @builtin(position) vec4f { return vec4f(1); }
    @fragment fn shade() -> @location(0) vec4f { return vec4f(1); }";

/// A module with these lines among its first, and one empty function.
fn spirv(entry_points: &str) -> Vec<u8> {
    let text = format!(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\n{entry_points}
        %void = OpTypeVoid\n%type = OpTypeFunction %void
        %f = OpFunction %void None %type\n%start = OpLabel\nOpReturn\nOpFunctionEnd"
    );
    let words = snout_spirv::assemble(&text, Version::new(1, 3)).unwrap();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// The name and status of each test of a run.
fn run(project: &Project, paths: &str) -> Vec<String> {
    project.snout(&format!("run {paths} --results out"));
    let records = project.records("out");
    let line = |it: &serde_json::Value| format!("{} {}", it["name"], it["status"]).replace('"', "");
    records.iter().map(line).collect()
}

#[test]
fn each_entry_point_is_a_test() {
    let project = Project::new();
    let namesakes = r#"OpEntryPoint Vertex %f "main"
        OpEntryPoint GLCompute %f "main"
        OpEntryPoint Kernel %f "other"
        OpExecutionMode %f LocalSize 1 1 1"#;
    project
        .write("two.wgsl", TWO_STAGES)
        .write("one.wgsl", "@compute @workgroup_size(1) fn f() {}")
        .write("one.spv", spirv(r#"OpEntryPoint Vertex %f "place""#))
        .write("three.spv", spirv(namesakes));
    let expected = [
        "one.spv pass",
        "one.wgsl pass",
        "two.wgsl[place] pass",
        "two.wgsl[shade] pass",
    ];
    assert_eq!(run(&project, "two.wgsl one.wgsl one.spv"), expected);
    assert_eq!(run(&project, "'two.wgsl[shade]'"), expected[3..]);
    let three = run(&project, "three.spv");
    assert_eq!(three[0], "three.spv[main-cs] pass");
    assert!(three[1].starts_with("three.spv[main-vs]"));
    assert_eq!(three[2], "three.spv[other-Kernel] skip");
    project.snout("run 'two.wgsl[none]'").exits(2);
}

#[test]
fn compile_shows_each_entry_point_and_writes_one() {
    let project = Project::new();
    project.write("a.wgsl", TWO_STAGES);
    let said = project.snout("compile a.wgsl").exits(0);
    said.says("a.wgsl[place]: vertex").says("[shade]: fragment");
    let said = project.snout("compile a.wgsl -o a.spv").exits(2);
    said.says("`a.wgsl[place]`");
    project.snout("compile a.wgsl -S fs -o a.spv").exits(0);
    project.snout("compile a.spv").exits(0).says("fragment");
    let said = project.snout("compile a.wgsl -S cs").exits(2);
    said.says("has no compute shader");
}

#[test]
fn a_module_with_no_entry_point_is_checked_and_skipped() {
    let project = Project::new();
    let module = spirv("");
    project
        .write("good.wgsl", "fn f() -> f32 { return 1; }")
        .write("bad.wgsl", "fn f() -> f32 { return true; }")
        .write("good.spv", &module)
        .write("bad.spv", &module[..module.len() - 9]);
    let expected = [
        "bad.spv fail",
        "bad.wgsl fail",
        "good.spv skip",
        "good.wgsl skip",
    ];
    let all = "good.wgsl bad.wgsl good.spv bad.spv";
    assert_eq!(run(&project, all), expected);
    let said = project.snout("compile good.wgsl").exits(0);
    said.says("no entry point");
}

#[test]
fn a_binary_file_is_never_printed() {
    let project = Project::new();
    let module = spirv(r#"OpEntryPoint Vertex %f "PRIVATE""#);
    for name in ["a.bin", "a.frag", "a.wgsl", "a.shader_test"] {
        project.write(name, &module);
        for command in ["run", "compile"] {
            let said = project.snout(&format!("{command} {name}")).exits(1);
            said.says("binary")
                .never_says("PRIVATE")
                .never_says("\u{fffd}");
        }
    }
}

#[test]
fn only_an_error_that_vulkan_explains_suggests_it() {
    let project = Project::new();
    for (body, is_suggested) in [
        ("void main() { gl_Position = vec4(gl_VertexIndex); }", true),
        (
            "layout(push_constant) uniform P { float a; };\nint b = c;",
            true,
        ),
        ("void main() { gl_Position = vec4(missing); }", false),
        ("uniform float a; void main() { missing; }", false),
    ] {
        project.write("a.vert", format!("#version 450\n{body}"));
        for command in ["run a.vert", "compile a.vert"] {
            let said = project.snout(command).exits(1);
            match is_suggested {
                true => said.says("--api vulkan"),
                false => said.never_says("--api"),
            };
        }
    }
}
