//! The Vulkan device on a real driver.

use std::env;

use serde_json::Value;

use crate::project::{Project, Said};
use crate::{AS_LIBRARY_USER, SINE, on_driver};

tests![
    probes_decide,
    what_the_driver_lacks_is_a_skip_that_names_it,
    a_hang_costs_one_test,
    a_crash_costs_one_test,
    a_validation_message_fails_the_test,
    stored_outputs_are_the_cpu_devices,
    the_cpu_device_looks_for_all_hazards,
    a_program_built_on_the_library_is_its_own_worker,
    a_name_picks_the_device,
];

/// lavapipe ends a shader's loops after 65,535 trips, so it takes many invocations to hang it.
const ENDLESS: &str = "\
[require]
GLSL >= 4.30

[compute shader]
layout(local_size_x = 64) in;
layout(std430, binding = 0) coherent buffer Data { int stop; };
void main() { while (atomicOr(stop, 0) == 0) {} }

[test]
ssbo 0 4
compute 2000 2000 1
";

fn on_lavapipe(project: &Project, line: &str) -> Said {
    on_driver("lvp", project, line)
}

fn statuses(project: &Project) -> Vec<Value> {
    let records = project.records("out").into_iter();
    records.map(|record| record["status"].clone()).collect()
}

fn probes_decide() {
    let project = Project::new();
    project
        .test("right", SINE)
        .test("wrong", SINE.replace("sin(", "cos("));
    on_lavapipe(&project, "snout run corpus --validate --results out")
        .exits(1)
        .says("probe")
        .says("llvmpipe");
    assert_eq!(statuses(&project), ["pass", "fail"]);
    let record = project.records("out").remove(0);
    assert_eq!(record["device"], "vulkan");
    assert_eq!(record["shaders"][1]["stats"].get("executed"), None);
}

fn what_the_driver_lacks_is_a_skip_that_names_it() {
    let project = Project::new();
    let two_samples = "fb ms GL_RGBA8 4 4 2";
    project.test("a", ENDLESS.replace("compute 2000 2000 1", two_samples));
    on_lavapipe(&project, "snout run corpus --verbose --results out")
        .exits(0)
        .says("2 samples");
    assert_eq!(statuses(&project), ["skip"]);
}

fn a_hang_costs_one_test() {
    let project = Project::new();
    project.test("a", ENDLESS).test("b", SINE);
    on_lavapipe(&project, "snout run corpus -j 1 --timeout 5 --results out")
        .exits(1)
        .says("time limit");
    assert_eq!(statuses(&project), ["timeout", "pass"]);
}

fn a_crash_costs_one_test() {
    let project = Project::new();
    project.test("a", ENDLESS).test("b", SINE);
    // Each process has this limit to itself, so the system kills only the worker that spins.
    let limited = r#"sh -c 'ulimit -t 2 && exec snout "$@"' sh"#;
    on_lavapipe(
        &project,
        &format!("{limited} run corpus -j 1 --timeout 600 --results out"),
    )
    .exits(1)
    .says("the driver crashed");
    assert_eq!(statuses(&project), ["crash", "pass"]);
}

fn a_validation_message_fails_the_test() {
    let project = Project::new();
    let varying = SINE
        .replace("[vertex shader passthrough]", "[vertex shader]\nout float x;\nvoid main() { gl_Position = gl_Vertex; x = gl_Vertex.w; }")
        .replace("uniform float angle;", "uniform float angle;\nin float x;")
        .replace("sin(angle)", "sin(angle * x)");
    project.test("varying", varying);
    on_lavapipe(&project, "snout run corpus --validate").exits(0);
    // Each module is still valid, but they no longer fit together.
    let edit = r#"sed "/%x.* Location/s/[0-9]*$/$(test $1 = vs && echo 20 || echo 21)/""#;
    project.write(
        "move",
        format!("spirv-dis | {edit} | spirv-as --target-env vulkan1.2 - -o -"),
    );
    on_lavapipe(
        &project,
        "snout run corpus --validate --spirv-filter 'sh move {stage}'",
    )
    .exits(1)
    .says("the validation layer reports");
}

fn stored_outputs_are_the_cpu_devices() {
    let project = Project::blessed(&[("sine", SINE)]);
    on_lavapipe(&project, "snout test --results out").exits(0);
    project.edit("expectations/sine.yaml", "#00ff00ff", "#ff0000ff");
    on_lavapipe(&project, "snout test").exits(1);
    on_lavapipe(&project, "snout bless").exits(2);
    project.snout("bless --from out").exits(2).says("vulkan");
}

fn the_cpu_device_looks_for_all_hazards() {
    let project = Project::new();
    let racing = ENDLESS
        .replace(
            "while (atomicOr(stop, 0) == 0) {}",
            "if (stop > 0) return; stop = -int(gl_LocalInvocationIndex);",
        )
        .replace(
            "compute 2000 2000 1",
            "compute 1 1 1\nprobe ssbo int 0 0 <= 0",
        );
    project.test("racing", racing);
    project.snout("bless").exits(0);
    on_lavapipe(&project, "snout test --fail-on hazards").exits(0);
    on_lavapipe(&project, "snout test --validate --fail-on hazards")
        .exits(1)
        .says("a new hazard: race");
}

fn a_program_built_on_the_library_is_its_own_worker() {
    let project = Project::new();
    project.test("sine", SINE);
    let program = env::current_exe().unwrap();
    let program = shlex::try_quote(program.to_str().unwrap()).unwrap();
    on_lavapipe(
        &project,
        &format!("env {AS_LIBRARY_USER}=1 {program} run corpus --results out"),
    )
    .exits(0);
    assert_eq!(statuses(&project), ["pass", "pass"]);
    assert_eq!(project.records("out")[1]["profile"], "mine");
}

fn a_name_picks_the_device() {
    let project = Project::new();
    project.test("sine", SINE);
    let named = |name| {
        on_lavapipe(
            &project,
            &format!("sh -c 'snout run corpus --device vulkan:{name}'"),
        )
    };
    named("LLVMpipe").exits(0);
    named("voodoo")
        .exits(2)
        .says("no Vulkan device matches `voodoo`")
        .says("llvmpipe");
}
