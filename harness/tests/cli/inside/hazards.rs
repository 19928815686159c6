//! The hazards that every run looks for, and how hazards are judged.

use serde_json::json;

use super::{FIRST_LINE, hazards, kernel, program, record};
use crate::project::Project;

const RACY: &str = "\
shared uint tile[32];
void main() {
    tile[id] = id;
    results[own] = tile[31u - id];
}";

fn in_main(code: &str) -> String {
    kernel(&format!(
        "shared uint s[32], flag;\nvoid main() {{ {code} }}"
    ))
}

#[test]
fn a_race_has_its_lines_an_invocation_and_an_address() {
    let project = Project::new();
    project.test("t", kernel(RACY));
    let record = record(&project, "");
    assert_eq!(record["status"], "warn");
    let message = "invocation 0,0,0 reads `tile[31]`, which invocation 31,0,0 wrote, with no \
                   barrier between";
    let expected = json!([{
        "kind": "race", "function": "main", "variable": "tile", "message": message,
        "line": FIRST_LINE + 3, "other_line": FIRST_LINE + 2,
        "invocation": "invocation 0,0,0", "address": "tile[31]",
    }]);
    assert_eq!(record["hazards"], expected);
    insta::assert_snapshot!(project.snout("run corpus").exits(0).out);
}

#[test]
fn each_hazard_is_found_under_every_profile() {
    for (code, expected) in [
        ("flag = id;", "race flag"),
        (
            "s[id] = 0u; barrier(); results[own] = s[id ^ 1u]; s[id] = id;",
            "race s",
        ),
        // The read comes first, but that nothing was written yet is not the mistake.
        (
            "if (id == 1u) results[0] = flag; if (id == 0u) flag = 1u;",
            "race flag",
        ),
        (
            "if (id == 0u) flag = 0u; memoryBarrier(); atomicAdd(flag, 1u);",
            "race flag",
        ),
        (
            "flag = 0u; barrier(); atomicAdd(flag, 1u); results[own] = flag;",
            "race flag",
        ),
        (
            "s[id] = id; memoryBarrierShared(); results[own] = s[id ^ 1u];",
            "race s",
        ),
        // A subgroup has 16 invocations.
        (
            "s[id] = id; subgroupBarrier(); results[own] = s[id ^ 16u];",
            "race s",
        ),
        (
            "flag = 0u; barrier(); atomicCompSwap(flag, id, id + 1u); results[own] = flag;",
            "race flag",
        ),
        ("if (id < 16u) barrier();", "barrier"),
        ("for (uint i = 0u; i <= id; i++) barrier();", "barrier"),
        ("if (id == 5u) return; barrier();", "barrier"),
        (
            "if (id < 31u) s[id] = 1u; barrier(); results[own] = s[31u - id];",
            "uninitialized s",
        ),
        ("s[id] += 1u;", "uninitialized s"),
        ("atomicMax(flag, id);", "uninitialized flag"),
        // What the first workgroup wrote is not there for the second.
        (
            "if (own == 0u) flag = 1u; barrier(); results[own] = flag;",
            "uninitialized flag",
        ),
    ] {
        for flags in ["", "--profile unoptimized"] {
            assert_eq!(hazards(&in_main(code), flags), [expected], "{code}");
        }
    }
}

#[test]
fn sound_code_has_none() {
    for code in [
        "s[id] = id; barrier(); results[own] = s[id ^ 1u]; barrier(); s[id] = 0u;",
        "s[id] = id; s[id] += zero; results[own] = s[id];",
        "flag = 7u + zero; results[own] = flag; if (id > 3u) flag = 7u;",
        "s[id / 2u] = id / 2u; barrier(); results[own] = s[id / 2u];",
        "if (id == 0u) flag = 0u; barrier(); atomicAdd(flag, id); barrier(); results[own] = flag;",
        "atomicExchange(flag, id);",
        "flag = 99u; barrier(); atomicMax(flag, id); results[own] = flag;",
        "flag = 0u; barrier(); uint old;
         do old = flag; while (atomicCompSwap(flag, old, old + 2u) != old);",
        "s[id] = id; subgroupBarrier(); results[own] = s[id ^ 15u];",
        "if (gl_WorkGroupID.x == 0u) barrier();",
        // The guard of an index reads element 0, which the source does not.
        "if (id == 0u) s[0] = 1u; else results[own] = s[id + 32u + zero];",
        // A select must not read what its branch would not have.
        "if (id == 0u) flag = 1u; results[own] = id == 0u ? flag : 0u;",
        // The last to arrive has seen all the others' releases.
        "if (id == 0u) flag = 0u; barrier(); s[id] = id; memoryBarrierShared();
         if (atomicAdd(flag, 1u) == 31u) { memoryBarrierShared(); results[own] = s[0]; }",
    ] {
        assert_eq!(hazards(&in_main(code), ""), [""; 0], "{code}");
    }
}

#[test]
fn wgsl_starts_its_shared_memory_as_zeros_and_can_still_race() {
    let code = "\
@group(0) @binding(0) var<storage, read_write> results: array<u32>;
var<workgroup> tile: array<vec2u, 16>;
@compute @workgroup_size(16) fn main(@builtin(local_invocation_index) id: u32) {
    tile[id].x = tile[id].y + id;
    workgroupBarrier();
    results[id] = tile[15u - id].x;
}";
    let project = program("kernel.wgsl", code);
    assert_eq!(record(&project, "--validate")["status"], "pass");
    project.edit("corpus/kernel.wgsl", "workgroupBarrier();", "");
    for flags in ["", "--option as-is"] {
        let hazard = &record(&project, flags)["hazards"][0];
        assert_eq!(hazard["file"], "corpus/kernel.wgsl");
        assert_eq!([&hazard["line"], &hazard["other_line"]], [6, 4]);
    }
}

#[test]
fn a_new_hazard_fails_and_a_blessed_one_does_not() {
    let sound = kernel(&RACY.replace("= id;", "= id; barrier();"));
    let project = Project::blessed(&[("t", &sound)]);
    project.test("t", kernel(RACY));
    let said = project.snout("test --fail-on hazards").exits(1);
    said.says("a new hazard: race on `tile` in main")
        .says("tile[31u - id]");
    project.snout("test --fail-on outputs").exits(0);
    project
        .snout("run corpus --fail-on hazards")
        .exits(1)
        .says("FAIL t");

    project.snout("bless").exits(0);
    let stored = "status: warn\n    hazards:\n    - kind: race\n      function: main\n      variable: tile\n";
    assert!(project.read("expectations/t.yaml").contains(stored));
    project.edit("corpus/t.shader_test", "void main", "\n\nvoid main");
    project.snout("test").exits(0).says("WARN t");

    project.test("t", sound);
    project.snout("test --fail-on hazards").exits(0);
    project
        .snout("test")
        .exits(1)
        .says("a hazard is gone: race on `tile` in main");
}

#[test]
fn compare_counts_a_new_hazard() {
    let project = Project::blessed(&[("t", &kernel("void main() {}"))]);
    project.test("t", kernel(RACY));
    let said = project.snout("compare expectations --fail-on hazards");
    said.exits(1)
        .says("t: a new hazard: race on `tile` in main");
}

#[test]
fn a_failed_probe_comes_first() {
    let project = Project::new();
    project.test("t", kernel(RACY) + "probe ssbo uint 0 0 == 99\n");
    project
        .snout("run corpus --results results")
        .exits(1)
        .says("warning: race");
    let record = &project.records("results")[0];
    assert_eq!(record["status"], "fail");
    assert!(record["reason"].as_str().unwrap().contains("probe"));
}

#[test]
fn a_kind_is_allowed_with_a_reason() {
    let project = Project::new();
    project.test(
        "t",
        format!("# snout: allow race any value will do\n{}", kernel(RACY)),
    );
    let allowed = record(&project, "--fail-on hazards");
    assert_eq!(allowed["status"], "pass");
    assert_eq!(allowed["hazards"][0]["allowed"], "any value will do");

    project.test("t", kernel(RACY));
    project.write("corpus/snout.yaml", "allow: {barrier: one subgroup}\n");
    assert_eq!(record(&project, "")["status"], "warn");
    project.write("corpus/snout.yaml", "allow: {race: it is the subject}\n");
    project.snout("bless").exits(0);
    let stored = project.read("expectations/t.yaml");
    assert!(stored.contains("allow race") && !stored.contains("hazards"));

    for (config, complaint) in [
        (
            "allow: {race: }",
            "snout.yaml:1: allowing `race` needs a reason",
        ),
        (
            "allow: {races: why}",
            "unknown hazard `races`: the kinds are race,",
        ),
    ] {
        project.write("corpus/snout.yaml", config);
        project.snout("run corpus").exits(1).says(complaint);
    }
    project.write("corpus/snout.yaml", "");
    project.test("t", format!("# snout: allow race\n{}", kernel(RACY)));
    project.snout("run corpus").exits(1).says("the reason why");
}
