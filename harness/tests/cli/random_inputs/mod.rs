//! Programs with no script, on made-up inputs.

mod identity;
mod pins;
mod stages;
mod verdicts;

use crate::project::{Project, Said};

/// A corpus with random inputs and one Vulkan program, `p`, of these stages.
struct Guarded(Project);

impl Guarded {
    /// `keys` are further ones of the program, each with a comma before it.
    fn with(stages: &[(&str, &str)], keys: &str) -> Guarded {
        let project = Project::new();
        let mut files = Vec::new();
        for (stage, text) in stages {
            project.write(
                &format!("corpus/{stage}.glsl"),
                format!("#version 460\n{text}\n"),
            );
            files.push(format!("{stage}: {stage}.glsl"));
        }
        let files = files.join(", ");
        let yaml = format!(
            "random-inputs: 1\nprograms:\n  p: {{api: vulkan, stages: {{{files}}}{keys}}}\n"
        );
        project.write("corpus/snout.yaml", yaml);
        Guarded(project)
    }

    fn blessed(stage: &str, text: &str) -> Guarded {
        Guarded::with(&[(stage, text)], "").bless()
    }

    fn bless(self) -> Guarded {
        self.0.snout("bless").exits(0);
        self
    }

    fn expectation(&self) -> String {
        self.0.read("expectations/p.yaml")
    }

    /// What `test --fail-on outputs` says while the first of each text is replaced by the second.
    fn after(&self, stage: &str, edits: &[(&str, &str)]) -> Said {
        let file = format!("corpus/{stage}.glsl");
        let original = self.0.read(&file);
        let replace = |text: String, (from, to): &(&str, &str)| {
            assert!(text.contains(from), "no `{from}` in {text}");
            text.replace(from, to)
        };
        self.0
            .write(&file, edits.iter().fold(original.clone(), replace));
        let said = self.0.snout("test --fail-on outputs");
        self.0.write(&file, original);
        said
    }

    /// Each edit must change a value of the output that is named beside it.
    #[track_caller]
    fn catches(&self, stage: &str, edits: &[(&str, &str, &str)]) {
        for &(from, to, output) in edits {
            let said = self.after(stage, &[(from, to)]).exits(1);
            said.says(&format!("{stage}:{output}: case "));
        }
    }

    /// Each number that an output has in the expectation.
    fn values(&self, output: &str) -> Vec<f64> {
        let expectation = self.expectation();
        let rows = expectation
            .lines()
            .skip_while(|it| it.trim() != format!("{output}:"));
        let rows = rows.skip(1).take_while(|it| it.contains("- 'case "));
        let listed = rows.filter(|it| it.contains(" at "));
        let words = listed.flat_map(|it| {
            it.split_once(": ")
                .unwrap()
                .1
                .trim_end_matches('\'')
                .split(' ')
        });
        let values: Vec<f64> = words.map(|it| it.parse().unwrap()).collect();
        assert!(!values.is_empty(), "no {output} in {expectation}");
        values
    }
}

const LIT: &str =
    "layout(binding = 0) uniform Light { vec3 direction; vec3 tint; int mode; int spare; };
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D detail;
layout(binding = 3) uniform sampler2D idle;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 view;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    float diffuse = max(dot(normal, direction), 0.0);
    float rim = 1.0 - dot(normal, view);
    vec3 base = texture(albedo, uv).rgb - texture(detail, uv).rgb;
    color = vec4(base * tint * diffuse + rim + 0.3, 1.0);
    if (mode == 1234)
        color.a = 7.5;
}";

#[test]
fn a_search_reaches_a_branch_by_its_constant() {
    let guarded = Guarded::blessed("fs", LIT);
    assert!(guarded.expectation().contains("mode: '1234'"));
    assert!(
        guarded
            .expectation()
            .contains("reached: 100% (7 of 7 lines)")
    );
    guarded.catches(
        "fs",
        &[("7.5", "7.25", "color"), ("+ rim", "- rim", "color")],
    );
}

#[test]
fn bless_keeps_the_cases_and_adds_what_is_missing() {
    let guarded = Guarded::blessed("fs", LIT);
    let (first, values) = (guarded.expectation(), guarded.values("fs:color"));
    guarded.0.snout("bless -j 2").says("1 unchanged");
    let more = "if (mode == 4321) color.r = -9.0;\n    if (mode == 1234)";
    guarded.0.edit("corpus/fs.glsl", "if (mode == 1234)", more);
    guarded.0.snout("bless").exits(0);
    guarded.0.snout("test").exits(0);
    let now = guarded.values("fs:color");
    assert_eq!(now[..values.len()], values);
    assert!(now[values.len()..].contains(&-9.0));

    std::fs::remove_file(guarded.0.path("expectations/p.yaml")).unwrap();
    guarded.0.edit("corpus/fs.glsl", more, "if (mode == 1234)");
    assert_eq!(guarded.bless().expectation(), first);
}

#[test]
fn both_values_of_a_constant_are_run_unless_one_is_given() {
    let text = "layout(constant_id = 3) const bool FOG = false;
        layout(constant_id = 4) const int MODE = 0;
        layout(location = 0) in float x; layout(location = 0) out float y;
        void main() {
            y = FOG ? x * 0.5 : x;
            if (MODE == 2) y += 4.0;
        }";
    let guarded = Guarded::blessed("fs", text);
    guarded.catches("fs", &[("0.5", "0.6", "y"), ("4.0", "5.0", "y")]);
    let given = Guarded::with(&[("fs", text)], ", constants: {4: 1}").bless();
    let said = given.after("fs", &[("4.0", "5.0")]).exits(1);
    said.says("could not compare a change in line 7");
}

#[test]
fn a_workgroup_with_an_id_is_as_wide_as_the_constant_with_that_id() {
    let guarded = Guarded::blessed(
        "cs",
        "layout(local_size_x_id = 0) in; layout(constant_id = 0) const uint WIDTH = 12;
        layout(binding = 0) buffer B { uint sizes[]; };
        void main() { sizes[gl_LocalInvocationIndex] = 100 * gl_WorkGroupSize.x + gl_LocalInvocationIndex; }",
    );
    let expected: Vec<f64> = (1200..1212).map(f64::from).collect();
    assert_eq!(guarded.values("cs:sizes")[..12], expected);
}

#[test]
fn sizes_and_strides_keep_a_kernel_in_range() {
    let guarded = Guarded::blessed(
        "cs",
        "layout(local_size_x = 64) in;
        layout(push_constant) uniform P { uint rows, columns, stride; float gain; };
        layout(binding = 0) readonly buffer A { float a[]; };
        layout(binding = 1) readonly buffer B { float b[]; };
        layout(binding = 2) writeonly buffer C { float c[]; };
        void main() {
            uint row = gl_WorkGroupID.x;
            if (row >= rows) return;
            for (uint i = gl_LocalInvocationID.x; i < columns; i += 64)
                c[row * columns + i] = gain * a[row * stride + i] - b[i];
        }",
    );
    assert!(guarded.expectation().contains("status: pass"));
    let edits = [
        ("i += 64", "i += 65", "c"),
        ("row * stride", "row + stride", "c"),
        ("- b[i]", "- a[i]", "c"),
        ("i < columns", "i <= columns", "c"),
        ("row >= rows", "row > rows", "c"),
    ];
    guarded.catches("cs", &edits);
    guarded
        .0
        .snout("test --validate --fail-on hazards")
        .exits(0);
}

#[test]
#[cfg(unix)]
fn a_filter_is_held_to_the_unoptimised_program() {
    let kernel = "layout(local_size_x = 4) in; layout(binding = 0) buffer B { float v[]; };
        void main() { uint i = gl_LocalInvocationIndex; v[i] = min(v[i], v[i + 4]) * 3.0; }";
    let guarded = Guarded::with(&[("cs", kernel)], "");
    let other = format!("#version 460\n{}", kernel.replace("min", "max"));
    guarded.0.write("other.comp", other);
    let compile = "compile other.comp --api vulkan -o other.spv";
    guarded.0.snout(compile).exits(0);
    let run = "run corpus --spirv-filter";
    guarded.0.snout(&format!("{run} cat")).exits(0);
    let replaced = guarded.0.snout(&format!("{run} 'cp other.spv {{out}}'"));
    replaced.exits(1).says("outputs differ: cs:v: case 1");
}

#[test]
fn what_is_printed_is_headed_by_its_case() {
    let text = "#extension GL_EXT_debug_printf : require
        layout(local_size_x = 1) in; layout(binding = 0) buffer B { float v; };
        void main() { debugPrintfEXT(\"%f\", v); v *= 2.0; }";
    let guarded = Guarded::with(&[("cs", text)], "");
    guarded
        .0
        .snout("run corpus -v")
        .exits(0)
        .says("draw or dispatch 2:");
}
