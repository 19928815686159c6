//! The `shaders` and `ignore` of a `snout.yaml`, matrices of variants, and files with several stages.

use crate::project::Project;

pub(crate) const VERTEX: &str = "#version 450
layout(location = 0) out vec2 uv;
void main() { uv = vec2(gl_VertexIndex); gl_Position = vec4(uv, 0, 1); }
";

pub(crate) const FRAGMENT: &str = "#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = uv.xyxy; }
";

/// Its loop has `N` trips, or 2.
pub(crate) const COMPUTE: &str = "#version 450
#ifndef N
#define N 2
#endif
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { float x; };
void main() { for (int i = 0; i < N; i++) x = sin(x); }
";

const ALL: &str = "shaders:\n  '*': {api: vulkan}\n";

/// Each test that `run` finds, with its stages.
pub(crate) fn found(project: &Project, folder: &str) -> Vec<String> {
    project.snout(&format!("run {folder} --results out.jsonl"));
    let line = |record: serde_json::Value| {
        let shaders = record["shaders"].as_array().unwrap().iter();
        let stages = shaders.map(|it| it["stage"].as_str().unwrap());
        let name = record["name"].as_str().unwrap();
        Vec::from_iter([name].into_iter().chain(stages)).join(" ")
    };
    project.records("out.jsonl").into_iter().map(line).collect()
}

fn water() -> Project {
    let project = Project::new();
    project
        .write("corpus/snout.yaml", ALL)
        .write("corpus/fx/water.vert", VERTEX)
        .write("corpus/fx/water.frag", FRAGMENT);
    project
}

#[test]
fn a_new_shader_is_a_test_and_the_stages_of_one_name_are_linked() {
    let project = water();
    project.snout("bless").exits(0).never_says("left out");
    for (file, text) in [
        ("fx/water.comp", COMPUTE),
        ("fx/tone.fs", FRAGMENT),
        ("sky_vs.glsl", VERTEX),
        ("sky_fs.glsl", FRAGMENT),
        ("sum.glsl", COMPUTE),
        ("header.glsl", "float one() { return 1.0; } // void main()"),
        ("Program.fs", "let main argv = 0"),
        ("rock.mesh", "\0\0void main()"),
        ("hit.rchit", "#version 460\nvoid main() {}"),
    ] {
        project.write(&format!("corpus/{file}"), text);
    }
    let tests = [
        "fx/tone.fs fs",
        "fx/water vs fs",
        "fx/water.comp cs",
        "hit.rchit",
        "sky vs fs",
        "sum.glsl cs",
    ];
    assert_eq!(found(&project, "corpus"), tests);
    (project.snout("test").exits(1)).says("expectations/sky.yaml is missing");
    (project.snout("bless").exits(0)).says("not supported: the stage `rchit`");
    project.edit("corpus/hit.rchit", "{}", "{ return; }");
    project.snout("test").exits(1).says("CHANGED hit.rchit");
}

#[test]
fn every_command_finds_such_a_test_by_its_name_or_by_a_file_of_it() {
    let project = water();
    project.write("corpus/fx/sum.comp", COMPUTE);
    project.snout("bless").exits(0);
    for filter in [
        "--exact fx/water",
        "corpus/fx/water",
        "corpus/fx/water.frag",
    ] {
        let said = project.snout(&format!("test {filter}"));
        said.exits(0).says("ok: 1 passed");
    }
    (project.snout("test corpus/snout.yaml").exits(0)).says("ok: 2 passed");
    assert_eq!(found(&project, "corpus/fx"), ["sum.comp cs", "water vs fs"]);
    let by_file = found(&project, "corpus/fx/water.vert");
    assert_eq!(by_file, ["corpus/fx/water vs fs"]);
    project.snout_in("corpus/fx", "compile water.vert").exits(0);
    project.snout("bisect corpus/fx/water").exits(0);
    project
        .snout("run corpus/fx/water.vert corpus/snout.yaml")
        .exits(0);
}

#[test]
fn a_later_pattern_adds_to_an_earlier_one_and_a_listed_program_replaces_both() {
    let project = water();
    let config = "\
shaders:
  '*.comp': {api: vulkan, defines: {N: 3}}
  deep/: {defines: {N: 4}}
programs:
  own: {api: vulkan, stages: {cs: c.comp}}
";
    project.write("corpus/snout.yaml", config);
    for file in ["a", "deep/er/b", "c"] {
        project.write(&format!("corpus/{file}.comp"), COMPUTE);
    }
    (project.snout("run corpus").exits(0)).says("left out corpus/fx/water.frag");
    let tests = ["a.comp cs", "deep/er/b.comp cs", "own cs"];
    assert_eq!(found(&project, "corpus"), tests);
    let records = project.records("out.jsonl");
    let trips = records
        .iter()
        .map(|it| &it["shaders"][0]["loops"][0]["trips"]);
    assert_eq!(Vec::from_iter(trips), [3, 4, 2]);
}

#[test]
fn what_is_ignored_is_no_test_and_no_note() {
    let project = water();
    project.git("init --quiet");
    project
        .write(".gitignore", "out/\n*.tmp.frag\n")
        .write("corpus/out/a.frag", "broken")
        .write("corpus/a.tmp.frag", "broken")
        .write("corpus/kept.tmp.frag", FRAGMENT)
        .write("corpus/lib/a.shader_test", "broken")
        .write("corpus/fx/.gitignore", "/old.*")
        .write("corpus/fx/old.frag", "broken");
    let ignore = "ignore: [lib/, '!kept.*']\n";
    project.write("corpus/snout.yaml", format!("{ALL}{ignore}"));
    project.snout("bless").exits(0).never_says("left out");
    let tests = ["fx/water vs fs", "kept.tmp.frag fs"];
    assert_eq!(found(&project, "corpus"), tests);
    project.snout("test --exact out/a.frag").exits(2);

    project.write("corpus/.gitignore", "fx");
    project.snout("test").exits(1).says("ORPHAN fx/water");
}

#[test]
fn a_mark_excuses_one_stage_and_only_while_it_fails() {
    let project = water();
    project.edit("corpus/fx/water.frag", "uv.xyxy", "oops");
    (project.snout("bless").exits(1)).says("give it `xfail: REASON` in snout.yaml");
    let marked = format!("{ALL}  water.frag: {{xfail: no oops}}\n");
    project.write("corpus/snout.yaml", marked);
    project.snout("bless").exits(0);

    project.edit("corpus/fx/water.vert", "0, 1", "oops");
    (project.snout("test --fail-on none").exits(1)).says("FAIL fx/water.vert");
    project.write("corpus/fx/water.vert", VERTEX);
    project.write("corpus/fx/water.frag", FRAGMENT);
    (project.snout("test --fail-on none").exits(1)).says("`xfail no oops`: remove the mark");
    project.snout("bless").exits(1);
}

#[test]
fn a_matrix_has_a_test_for_each_choice_of_values() {
    let project = Project::new();
    let config = "\
programs:
  sum:
    api: gl
    stages: {cs: sum.comp}
    variants: {N: [~, 3, 8/2, oops], FAST: [0, 1.0]}
    xfail: {N=oops+FAST=0: no oops, N=oops+FAST=1.0: no oops}
";
    project.write("corpus/snout.yaml", config);
    project.write("corpus/sum.comp", COMPUTE);
    project.snout("bless --results out").exits(0);
    let line = |it: &serde_json::Value| {
        let trips = &it["shaders"][0]["loops"][0]["trips"];
        format!("{} {trips}", it["name"].as_str().unwrap())
    };
    let expected = [
        "sum[FAST=0] 2",
        "sum[FAST=1.0] 2",
        "sum[N=3+FAST=0] 3",
        "sum[N=3+FAST=1.0] 3",
        "sum[N=8%2F2+FAST=0] 4",
        "sum[N=8%2F2+FAST=1.0] 4",
        "sum[N=oops+FAST=0] null",
        "sum[N=oops+FAST=1.0] null",
    ];
    assert_eq!(
        Vec::from_iter(project.records("out").iter().map(line)),
        expected
    );

    let axes = (0..64).map(|it| format!("M{it}: [0, 1], "));
    project.edit(
        "corpus/snout.yaml",
        "FAST: [",
        &(axes.collect::<String>() + "FAST: ["),
    );
    project
        .snout("test")
        .exits(2)
        .says("snout.yaml:5: ")
        .says("limit");
}

#[test]
fn one_file_holds_several_stages_whose_lines_stay_the_files() {
    let project = Project::new();
    let [vertex, fragment] = [VERTEX, FRAGMENT].map(|it| it.split_once('\n').unwrap().1);
    let text = format!(
        "#version 450\n#pragma stage vertex\n{vertex}#pragma shader_stage(fragment)\n{fragment}"
    );
    project.write("sky.slang", text.replace('\n', "\r\n"));
    assert_eq!(
        found(&project, "sky.slang --api vulkan"),
        ["sky.slang vs fs"]
    );

    let listed = "programs: {own: {api: vulkan, stages: {gs: ../sky.slang}}}";
    project.write("corpus/snout.yaml", listed);
    (project.snout("run corpus").exits(1)).says("its pragmas name no geometry stage");

    project.write("corpus/snout.yaml", ALL);
    project.write("corpus/sky.glsl", text.replace("uv.xyxy", "oops"));
    (project.snout("run corpus").exits(1))
        .says("corpus/sky.glsl:8:23")
        .says("void main() { color = oops; }");
    let marked = format!("{ALL}  sky.glsl: {{xfail: {{fs: no oops}}}}\n");
    project.write("corpus/snout.yaml", marked);
    project.snout("bless").exits(0);
    assert_eq!(
        found(&project, "corpus"),
        ["sky.glsl[fs]", "sky.glsl[vs] vs"]
    );
}

#[test]
fn each_stage_under_a_macro_is_compiled_with_that_macro() {
    let project = Project::new();
    let [vertex, fragment] = [VERTEX, FRAGMENT].map(|it| it.split_once('\n').unwrap().1);
    let text = format!("#version 450\n#ifdef VERTEX\n{vertex}#else\n{fragment}#endif\n");
    project.write("corpus/snout.yaml", ALL);
    project.write("corpus/sky.glsl", &text);
    assert_eq!(
        found(&project, "corpus"),
        ["sky.glsl[fs] fs", "sky.glsl[vs] vs"]
    );

    project.write("corpus/sky.glsl", text.replace("gl_VertexIndex", "oops"));
    project
        .snout("run corpus")
        .exits(1)
        .says("corpus/sky.glsl:4:");

    project.write("corpus/sky.glsl", text.replace("VERTEX", "FIRST"));
    project
        .snout("run corpus")
        .says("several `main` functions whose stages are not known");
}

#[test]
fn a_mistake_in_a_pattern_has_its_line_and_loses_no_expectation() {
    let project = water();
    project.snout("bless").exits(0);
    let blessed = project.files("expectations");
    for (line, message) in [
        (
            "  gone.frag: {xfail: why}",
            ":3: `gone.frag` matches no shader",
        ),
        ("  '*.{vert': {}", ":3: `*.{vert` is no pattern"),
        ("  ../*.vert: {}", ":3: `../*.vert` names nothing below"),
        ("  '!fx/': {}", ":3: to leave files out, use `ignore`"),
        (
            "  fx/: {stages: {vs: a}}",
            ":3: `fx/` is a pattern, which has no",
        ),
        (
            "  fx/: {xfail: {fs: why}}",
            ":3: no entry point or variant is `fs`",
        ),
        ("  fx/: {xfail: ''}", ":3: `xfail` needs a reason"),
        ("  fx/: {variants: {N: [1, 1]}}", ":3: `N` needs values"),
        ("  fx/: {version: new}", ":3: a `version` is such as"),
        ("ignored: [fx/]", ":3: unknown field `ignored`"),
    ] {
        project.write("corpus/snout.yaml", format!("{ALL}{line}\n"));
        project.snout("bless").exits(2).says(message);
        assert_eq!(project.files("expectations"), blessed);
    }
}
