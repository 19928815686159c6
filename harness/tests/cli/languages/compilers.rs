//! `--compiler`, with a compiler that only notes its arguments and copies a module.

use snout_spirv::Version;

use crate::project::Project;

const HLSL: &str = "--compiler 'hlsl=sh cc {out} {stage} {entry} {defines} {includes} {in}'";

const PROGRAM: &str = "programs:
  a:
    api: vulkan
    stages: {cs: a.hlsl}
    script: a.script
";

/// A compute shader `main` that writes `value` to the start of a buffer.
fn writes(value: u32) -> Vec<u8> {
    let text = format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %f "main"
        OpExecutionMode %f LocalSize 1 1 1
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpDecorate %buffer DescriptorSet 0
        OpDecorate %buffer Binding 0
        %void = OpTypeVoid
        %type = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %value = OpConstant %uint {value}
        %block = OpTypeStruct %uint
        %to_block = OpTypePointer StorageBuffer %block
        %to_uint = OpTypePointer StorageBuffer %uint
        %buffer = OpVariable %to_block StorageBuffer
        %f = OpFunction %void None %type
        %start = OpLabel
        %first = OpAccessChain %to_uint %buffer %zero
        OpStore %first %value
        OpReturn
        OpFunctionEnd"#
    );
    let words = snout_spirv::assemble(&text, Version::new(1, 3)).unwrap();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn project() -> Project {
    let project = Project::new();
    project
        .write("cc", "cp made $1; shift; printf '%s\\n' \"$@\" >>seen")
        .write("made", writes(7))
        .write("corpus/snout.yaml", PROGRAM)
        .write("corpus/a.hlsl", "#include \"b.hlsli\"\nvoid main() {}")
        .write("corpus/b.hlsli", "static const uint value = 7;")
        .write("corpus/a.script", "[test]\nssbo 0:0 4\ncompute 1 1 1\n");
    project
}

#[test]
fn a_stage_is_compiled_once_with_its_words_filled_in() {
    let project = project();
    let more = "include: [.]
    entry_points: {cs: sum}
    defines: {A: '1 -o {out}', B: }
    script:";
    project.edit("corpus/snout.yaml", "script:", more);
    let run = format!("run corpus --profile default,unoptimized --results out {HLSL}");
    project.snout(&run).exits(0);
    let seen = "cs\nsum\n-DA=1 -o {out}\n-DB=1\n-Icorpus\ncorpus/a.hlsl\n";
    assert_eq!(project.read("seen"), seen);
    for record in project.records("out") {
        assert_eq!(record["compilers"][0], HLSL.split('\'').nth(1).unwrap());
    }
}

#[test]
fn a_stage_with_no_compiler_neither_passes_nor_is_stored() {
    let project = project();
    for command in ["run corpus", "bless", "test", "compile corpus/a"] {
        let said = project.snout(command).exits(1);
        said.says("give --compiler 'hlsl=COMMAND'");
    }
    assert!(!project.path("expectations/a.yaml").exists());
    project.snout(&format!("bless {HLSL}")).exits(0);
    project.snout("test --fail-on none").exits(1);
}

#[test]
fn nothing_that_the_compiler_reads_changes_unseen() {
    let project = project();
    project.edit("corpus/snout.yaml", "    script: a.script\n", "");
    let test = || project.snout(&format!("test {HLSL}"));
    project.snout(&format!("bless {HLSL}")).exits(0);
    project.edit("corpus/b.hlsli", ";", " ; // Lucky.");
    test().exits(0);
    project.write("made", writes(8));
    let said = test().exits(1).says("made other code of the same shaders");
    said.says("bless --compiler 'hlsl=sh cc {out}");
    project.write("made", writes(7));
    project.edit("corpus/b.hlsli", "7", "8");
    test().exits(1).says("the shaders were edited");
}

#[test]
fn it_fails_skips_and_times_out_as_a_filter_does() {
    let project = project();
    for (command, status, reason) in [
        (r#"sh -c "echo no >&2; exit 77""#, "skip", "shader: no"),
        ("false", "fail", "failed on the compute shader"),
        ("no-such-program", "fail", "cannot be run"),
        ("true", "fail", "it is empty"),
        ("head -c 24 made", "fail", "gave invalid output"),
        (r#"sh -c "cat made >&2; false""#, "fail", "binary data"),
        ("sleep 600", "timeout", "time limit"),
    ] {
        let timeout = if status == "timeout" { 0.2 } else { 60.0 };
        let flags = format!("--timeout {timeout} --compiler 'hlsl={command}'");
        project.snout(&format!("run corpus --results out {flags}"));
        let record = project.records("out").remove(0);
        assert_eq!(record["status"], status, "{record}");
        let said = record["reason"].as_str().unwrap();
        assert!(
            said.contains("the compiler `") && said.contains(reason),
            "{said}"
        );
    }
}

#[test]
fn the_corpus_supplies_no_option_and_no_script() {
    let project = project();
    project.write("-o.comp.hlsl", "").write("a;b.comp.hlsl", "");
    let run = |path: &str| project.snout(&format!("run {HLSL} -- {path}"));
    run("-o.comp.hlsl").exits(0);
    assert!(project.read("seen").ends_with("\n./-o.comp.hlsl\n"));
    run("corpus/a.hlsl").exits(1).says("stage is not known");

    let in_script = r#"--compiler 'hlsl=sh -c "cat made; : {in}"'"#;
    project.snout(&format!("run corpus {in_script}")).exits(0);
    let said = project.snout(&format!("run 'a;b.comp.hlsl' {in_script}"));
    said.exits(1).says("make {in} a word by itself");

    let entry_point = "entry_points: {cs: -o}\n    script:";
    project.edit("corpus/snout.yaml", "script:", entry_point);
    run("corpus").exits(1).says("no function's name");

    for flag in [
        "hlsl",
        "=cc",
        "hlsl=",
        "spv=cc",
        "hlsl={in}",
        r#"hlsl=sh -c "cc {defines}""#,
    ] {
        let said = project.snout(&format!("run corpus --compiler '{flag}'"));
        said.exits(2).says("invalid value");
    }
}

#[test]
fn what_does_not_reach_the_compiler_fails() {
    for (key, problem) in [
        ("defines: {A: 1}", "has no {defines}"),
        ("entry_points: {cs: sum}", "no compute entry point `sum`"),
    ] {
        let project = project();
        project.write("corpus/snout.yaml", format!("{PROGRAM}    {key}"));
        let said = project.snout("run corpus --compiler 'hlsl=cat made'");
        said.exits(1).says(problem);
    }
}

#[test]
fn a_compiler_of_glsl_is_checked_against_snouts_own() {
    const GLSL: &str = "--compiler 'glsl=cat made'";
    let project = project();
    let said = project.snout(&format!("run corpus {GLSL} {HLSL}"));
    said.exits(2).says("none is selected");

    let shader = "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer B { uint first; };
        void main() { first = 7u; }";
    project
        .write("corpus/a.comp", shader)
        .edit("corpus/snout.yaml", "a.hlsl", "a.comp");
    project.snout(&format!("bless {GLSL}")).exits(2);
    project.snout("bless").exits(0);
    let test = || project.snout(&format!("test {GLSL} --results out"));
    test().exits(0);
    let said = project.snout("bless --from out").exits(2);
    said.says("--compiler for glsl");
    project.write("made", writes(8));
    test().exits(1).says("ssbo0");
}

#[test]
fn the_library_takes_a_compiler() {
    let project = project();
    let harness = snout::Harness::new(project.path("corpus"));
    let command = format!("cat '{}'", project.path("made").display());
    let records = harness.clone().compiler("hlsl", &command).run().unwrap();
    assert_eq!(records[0].status, snout::record::Status::Pass);
    assert_eq!(records[0].compilers, [format!("hlsl={command}")]);
    let error = harness.compiler("hlsl", "").run().unwrap_err();
    assert!(error.to_string().contains("the command is empty"));
}
