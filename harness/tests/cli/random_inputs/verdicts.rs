//! What passes is what was checked.

use super::{Guarded, LIT};
use crate::project::Project;

/// No search finds a number whose hash is the constant.
const HIDDEN: &str = "layout(push_constant) uniform P { uint key; };
layout(location = 0) in vec2 v; layout(location = 0) out float y;
void main() {
    float rare = v.x * v.y * 2.0;
    y = v.x * v.y * 0.3;
    if (key * 2654435761u == 123456789u) {
        float first = y + rare;
        y = first * 3.0;
    }
}";

#[test]
fn a_change_in_code_that_is_not_reached_cannot_be_compared() {
    let guarded = Guarded::blessed("fs", HIDDEN);
    assert!(
        guarded
            .expectation()
            .contains("reached: 66.6% (4 of 6 lines)")
    );
    let message = "could not compare a change in lines 8 to 9 of corpus/fs.glsl";
    for edit in [("3.0", "4.0"), ("y + rare", "y - rare"), ("2.0", "2.5")] {
        guarded.after("fs", &[edit]).exits(1).says(message);
    }
    let removed = ("key * 2654435761u == 123456789u", "false");
    guarded
        .after("fs", &[removed])
        .exits(1)
        .says("could not compare");
    for harmless in [
        ("first", "sum"),
        ("y + rare", "rare + y"),
        ("v.x * v.y * 2.0", "v.x * (v.y * 2.0)"),
        ("void main() {", "\n\nvoid main() {"),
    ] {
        guarded.after("fs", &[harmless]).exits(0);
    }
}

#[test]
fn a_bound_that_no_input_meets_is_not_taken_for_tested() {
    let text = "layout(location = 0) in vec2 v; layout(location = 0) out float y;
        void main() { y = min(sin(v.x) + cos(v.y), 5.0); if (sin(v.x) < 0.3) y = -y; }";
    let guarded = Guarded::blessed("fs", text);
    for edit in [("5.0", "4.0"), ("< 0.3", "<= 0.3")] {
        let said = guarded.after("fs", &[edit]).exits(1);
        said.says("could not compare a change in line 3");
    }
}

#[test]
fn a_new_index_out_of_range_is_seen_though_it_reads_zero() {
    let text = "layout(push_constant) uniform P { float v[4]; }; layout(location = 0) out float y;
        void main() { y = 0.0; for (int i = 0; i < 4; i++) y += v[i]; }";
    let said = Guarded::blessed("fs", text).after("fs", &[("i < 4", "i < 5")]);
    said.exits(1).says("where an index is out of range");
}

#[test]
fn rounding_is_reported_and_is_no_change_of_outputs() {
    let edit = ("+ rim + 0.3", "+ (rim + 0.3)");
    let guarded = Guarded::blessed("fs", LIT);
    guarded
        .after("fs", &[edit])
        .exits(0)
        .says("fs:color: rounding");
    let exact = Guarded::with(&[("fs", LIT)], ", tolerance: 0").bless();
    exact.after("fs", &[edit]).exits(1).says("fs:color: case ");
}

#[test]
fn outputs_that_guard_nothing_are_a_warning() {
    let start = "layout(location = 0) in float x; layout(location = 0) out float y;";
    for (body, why) in [
        ("y = 1.0;", "outputs are all alike"),
        ("y = sqrt(-1.0 - x * x);", "outputs are all alike"),
        (
            "if (x * x >= 0.0) discard; y = x;",
            "output `y` is never written",
        ),
        ("", "outputs are never written"),
    ] {
        let guarded = Guarded::with(&[("fs", &format!("{start} void main() {{ {body} }}"))], "");
        guarded.0.snout("run corpus --results out").says(why);
        assert_eq!(guarded.0.records("out")[0]["status"], "warn");
    }
}

#[test]
fn another_seed_cannot_be_compared() {
    let guarded = Guarded::blessed("fs", LIT);
    let said = guarded.0.snout("test --random-inputs 2 --fail-on outputs");
    said.exits(1).says("two different seeds");
}

#[test]
fn only_the_shaders_own_hazards_count() {
    let kernel = |middle: &str| {
        let text = format!(
            "layout(local_size_x = 32) in;
            layout(push_constant) uniform P {{ uint stride, count; float power; }};
            layout(binding = 0) buffer B {{ float v[]; }};
            shared float tile[32];
            void main() {{
                uint i = gl_LocalInvocationIndex;
                if (i < count) tile[i] = pow(v[i * stride + 99], power);
                {middle}
                v[i * stride + gl_WorkGroupID.x] = tile[31 - i] / float(i % count + 1);
            }}"
        );
        Guarded::with(&[("cs", &text)], "")
    };
    let run = "run corpus --validate --fail-on hazards";
    kernel("barrier();").0.snout(run).exits(0);
    let racing = kernel("tile[i] = 1.0;");
    racing
        .0
        .snout("run corpus --fail-on hazards")
        .exits(1)
        .says("race");
}

#[test]
fn a_loop_that_an_edit_makes_endless_is_caught_and_can_still_be_blessed() {
    let text = "layout(push_constant) uniform P { int n; };
        layout(location = 0) in float x; layout(location = 0) out float y;
        void main() { y = x; for (int i = 0; i < n; i++) y = y * 0.5 + 1.0; }";
    let guarded = Guarded::blessed("fs", text);
    guarded
        .0
        .edit("corpus/fs.glsl", "i < n; i++", "i != n; i += 2");
    guarded
        .0
        .snout("test --fail-on outputs --limit steps=100000")
        .exits(1)
        .says("TIMEOUT");
    guarded.0.snout("bless --limit steps=100000").exits(0);
    guarded.0.snout("test").exits(0);
}

#[test]
fn a_wrong_inexact_rule_is_caught_by_validate() {
    let text = "layout(location = 0) in vec2 v; layout(location = 0) out float y;
        void main() { y = sin(v.x) * v.y; }";
    let guarded = Guarded::with(&[("fs", text)], "");
    guarded
        .0
        .write("own.rules", "inexact small-angle: fsin(a) => a\n");
    guarded.0.snout("run corpus --validate").exits(0);
    guarded.0.snout("run corpus --rules own.rules").exits(0);
    let said = guarded.0.snout("run corpus --rules own.rules --validate");
    said.exits(1)
        .says("differ by more than the tolerance: fs:y");
}

#[test]
fn validate_excuses_a_hash_of_integers_and_nothing_beside_it() {
    let text = "layout(local_size_x = 8) in; layout(binding = 0) buffer B { float hashes[8], cosines[8]; };
        void main() {
            uint i = gl_LocalInvocationIndex;
            hashes[i] = fract(sin(float(i + 1000u) * 12.9898 * 1.37) * 43758.5453);
            cosines[i] = cos(float(i) * 0.125);
        }";
    let guarded = Guarded::with(&[("cs", text)], "");
    guarded.0.snout("run corpus --validate").exits(0);
    guarded
        .0
        .write("own.rules", "inexact small-angle: fcos(a) => 1\n");
    let said = guarded.0.snout("run corpus --rules own.rules --validate");
    said.exits(1)
        .says("differ by more than the tolerance: cs:cosines");
}

#[test]
fn an_untested_product_of_integers_may_be_regrouped_but_not_changed() {
    let text = "layout(local_size_x = 4) in; layout(push_constant) uniform P { uint a, b; };
        layout(binding = 0) buffer B { uint v[]; };
        void main() {
            uint i = gl_LocalInvocationIndex, layer = gl_LocalInvocationID.z;
            v[i] = layer * a * b + i + 7;
            uint first = layer * a + 3; uint second = layer * a + i;
            v[i + 4] = first ^ second;
        }";
    let guarded = Guarded::blessed("cs", text);
    let after = |new| guarded.after("cs", &[("layer * a * b", new)]);
    after("layer * (a * b)").exits(0);
    let [first, second] = [
        "uint first = layer * a + 3;",
        "uint second = layer * a + i;",
    ];
    let swap = [(first, "/**/"), (second, first), ("/**/", second)];
    guarded.after("cs", &swap).exits(0);
    after("layer * (a + b)").exits(1).says("could not compare");
}

#[test]
fn an_open_array_and_its_length_are_both_made_up() {
    for body in [
        "if (i < data.length()) data[i] = data[i] * 2.0;",
        "float old = data[i]; if (i < data.length()) data[i] = old * 2.0;",
    ] {
        let text = format!(
            "layout(local_size_x = 4) in; layout(binding = 0) buffer B {{ float data[]; }};
            void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"
        );
        let guarded = Guarded::blessed("cs", &text);
        assert!(guarded.expectation().contains("B.length:"), "{body}");
        guarded.catches("cs", &[("2.0", "3.0", "data")]);
    }
}

#[test]
fn an_index_is_held_against_each_array_that_it_indexes() {
    let text = "layout(binding = 0) uniform U { vec4 many[16]; vec4 few[2]; };
        layout(location = 0) in float x; layout(location = 0) out vec4 y;
        void main() { int i = 8 + (int(x * 100.0) & 7); y = many[i] + few[i & 1]; }";
    let said = Guarded::blessed("fs", text).after("fs", &[("few[i & 1]", "few[i]")]);
    said.exits(1).says("could not compare");
}

#[test]
fn a_store_at_an_address_in_no_buffer_is_not_taken_for_tested() {
    let text = "#extension GL_EXT_buffer_reference : require
        #extension GL_ARB_gpu_shader_int64 : require
        layout(local_size_x = 4) in;
        layout(buffer_reference) buffer Floats { float at[]; };
        layout(push_constant) uniform P { Floats named; uint64_t bare; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            Floats(bare).at[i] = named.at[i] * 2.0;
            named.at[i] += 0.25;
        }";
    let guarded = Guarded::blessed("cs", text);
    let said = guarded.after("cs", &[("2.0", "3.0")]);
    said.exits(1).says("could not compare a change in line 9");
    let said = guarded.after("cs", &[("0.25", "0.75")]).exits(1);
    said.says("cs:named: case ").never_says("could not compare");
}

#[test]
fn a_write_that_never_takes_effect_is_not_taken_for_tested() {
    for (write, is_tested) in [
        ("words[1000000] = 77u", false),
        ("words[9] = 77u", true),
        ("atomicCompSwap(words[1], key(), 77u)", false),
        ("atomicAdd(words[1], 77u)", true),
        ("imageAtomicCompSwap(image, ivec2(1), key(), 77u)", false),
        ("imageAtomicAdd(image, ivec2(1), 77u)", true),
    ] {
        let text = format!(
            "layout(local_size_x = 1) in; layout(binding = 0) buffer B {{ uint words[]; }};
            layout(binding = 1, r32ui) uniform uimage2D image;
            uint key() {{ return gl_WorkGroupID.x * 2654435761u + 123456789u; }}
            void main() {{ words[0] = 5u; {write}; }}"
        );
        let said = Guarded::blessed("cs", &text).after("cs", &[("77u", "78u")]);
        match is_tested {
            true => said
                .exits(1)
                .says(": case ")
                .never_says("could not compare"),
            false => said.exits(1).says("could not compare a change in line 5"),
        };
    }
}

#[test]
fn an_undefined_derivative_excuses_only_its_own_sample() {
    // The file makes every second quad a torn one, in each case.
    let text = "layout(location = 0) in vec2 v; layout(location = 1) in float torn;
        layout(location = 0) out float y;
        void main() {
            if (torn > 0.5 && !gl_HelperInvocation) y = dFdx(v.y) + cos(v.x);
            else y = sin(v.x);
        }";
    let pinned = ", inputs: {torn: {file: torn.bin}}";
    let project = Guarded::with(&[("fs", text)], pinned).0;
    project.write("corpus/torn.bin", [1.0, 0.0].map(f32::to_le_bytes).concat());
    project.write("torn.rules", "exact wrong: fcos(a) => a\n");
    project.snout("run corpus --rules torn.rules").exits(0);
    project.write("whole.rules", "exact wrong: fsin(a) => a\n");
    let said = project.snout("run corpus --rules whole.rules").exits(1);
    said.says("outputs differ: fs:y: case 1 at 1:");
}

#[test]
fn validate_passes_over_what_hangs_on_rounding() {
    for value in [
        // The error of a sum, which the optimiser does not make, is magnified.
        "v.y + 1e4 * ((1.0 + v.x) - v.x - 1.0)",
        // So is that of a product that has no input but the pixel's place.
        "fract(sin(gl_FragCoord.x * 12.9898 * 3.1 + gl_FragCoord.y) * 43758.5)",
    ] {
        let text = format!(
            "layout(location = 0) in vec2 v; layout(location = 0) out float y;
            void main() {{ y = {value}; }}"
        );
        let project = Guarded::with(&[("fs", &text)], "").0;
        for seed in 1..=4 {
            let command = format!("run corpus --validate --random-inputs {seed}");
            project.snout(&command).exits(0);
        }
    }
}

#[test]
fn a_rectangle_texture_has_one_level() {
    let project = Project::new();
    let run = |sampler: &str| {
        let text = format!(
            "#version 140\nuniform {sampler} t; in vec2 v; out vec4 y;
            void main() {{ y = textureGrad(t, v, vec2(99), vec2(99)) - textureGrad(t, v, vec2(0), vec2(0)); }}"
        );
        project.write("a.frag", text);
        project.snout("run a.frag --random-inputs 1").exits(0)
    };
    run("sampler2DRect").says("outputs are all alike");
    run("sampler2D").never_says("outputs are all alike");
}
