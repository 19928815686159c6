//! The GL layer, tested through whole scripts on the cpu device.

use crate::formats::RunOptions;
use crate::record::{Image, Output, Status};
use crate::run::tests::{run, run_with};

const COLOR_FROM_UNIFORM: &str = "[require]\nGLSL >= 1.30\n[vertex shader passthrough]\n\
    [fragment shader]\nuniform vec4 color;\nvoid main() { gl_FragColor = color; }\n[test]\n";

/// The status and reason of commands, which start at line 8.
fn judge(commands: &str) -> (Status, String) {
    let record = run(&format!("{COLOR_FROM_UNIFORM}{commands}")).record;
    (record.status, record.reason.unwrap_or_default())
}

#[track_caller]
fn assert_passes(text: &str) {
    let record = run(text).record;
    assert_eq!((record.status, record.reason), (Status::Pass, None));
}

/// Whether a probe passes on a window whose red is `byte`, and whose other channels are zero.
fn accepts(byte: u8, probe: &str) -> bool {
    let red = f32::from(byte) / 255.0;
    let (status, reason) = judge(&format!("clear color {red} 0 0 0\nclear\n{probe}"));
    assert!(
        status == Status::Pass || reason.contains("probe at"),
        "{reason}"
    );
    status == Status::Pass
}

#[test]
fn a_pixel_is_compared_as_floats_and_an_area_as_bytes() {
    for (probe, lowest, highest) in [
        ("probe rgb 0 0 0 0 0", 0, 2),
        ("probe all rgb 0 0 0", 0, 3),
        // 0.5 is 127.5 of 255. The tolerance is 2.55 as a float, and 3 as a byte.
        ("relative probe rgb (1, 1) (0.5, 0, 0)", 125, 130),
        ("probe rect rgba (0, 0, 1, 1) (0.5, 0, 0, 0)", 124, 130),
        ("tolerance 0.1\nprobe rgb 0 0 0.5 0 0", 102, 153),
    ] {
        assert!(
            accepts(lowest + 1, probe) && accepts(highest - 1, probe),
            "{probe}"
        );
        assert!(!accepts(highest + 1, probe), "{probe}");
        assert!(lowest == 0 || !accepts(lowest - 1, probe), "{probe}");
    }
    assert!(accepts(3, "probe all rgb 0 0 0") && accepts(2, "probe rgb 0 0 0 0 0"));
    assert!(
        !accepts(255, "probe rgb 0 0 2 0 0"),
        "an expected value is never clamped"
    );
}

#[test]
fn a_failed_probe_gives_its_line_place_and_values() {
    let (status, reason) = judge(
        "uniform vec4 color 0 0.5 0 1\ndraw rect ortho 10 20 5 2\n\
        probe all rgba 0 0 0 0\nprobe rgb 10 20 1 1 1",
    );
    assert_eq!(status, Status::Fail);
    assert_eq!(
        reason,
        "line 10: probe at (10, 20): expected (0, 0, 0, 0), observed (0, 0.502, 0, 1); \
        10 of 62500 pixels are wrong (the first of 2 failed probes)"
    );
}

#[test]
fn relative_places_are_truncated_in_single_precision() {
    let commands = "uniform vec4 color 1 1 1 1\ndraw rect ortho 62 175 1 1\n\
        relative probe rgb (0.25, 0.7) (1, 1, 1)";
    assert_eq!(judge(commands).0, Status::Pass);
}

#[test]
fn what_piglit_would_let_through_does_not_pass() {
    for commands in [
        "probe rgba 250 0 0 0 0 0",
        "probe all rgb 1 1 1\nprobe warn all rgba 1 1 1 1",
        "texture rgbw 0 (4, 4) GL_RGBA32F\nfb tex 2d 0\nuniform vec4 color nan 0 0 0\n\
        draw rect -1 -1 2 2\nprobe rgb 0 0 1 0 0",
        "ssbo 0 4\nprobe ssbo uint 0 4 == 0",
    ] {
        let (status, reason) = judge(commands);
        assert!(
            status == Status::Fail && reason.contains("probe"),
            "{commands}: {reason}"
        );
    }
    assert_eq!(judge("probe warn all rgba 1 1 1 1").0, Status::Warn);
}

#[test]
fn clear_does_nothing_until_a_value_is_set() {
    let commands = "uniform vec4 color 1 0 0 1\ndraw rect -1 -1 2 2\nclear\nprobe all rgb 1 0 0";
    assert_eq!(judge(commands).0, Status::Pass);
}

#[test]
fn an_inactive_uniform_fails() {
    let expected = (
        Status::Fail,
        "line 8: `colour` is not an active uniform; the program has `color`".into(),
    );
    assert_eq!(judge("uniform vec4 colour 0 0 0 0"), expected);
}

#[test]
fn uniforms_reach_their_place_in_any_layout() {
    assert_passes(
        "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 1) in;\n\
        layout(std140, row_major) uniform B { mat2x3 m; float f[2]; } b[2];\n\
        uniform bvec2 flags; layout(location = 5) uniform double d[3];\n\
        layout(std430) buffer Out { float a, c; double e; int g; };\n\
        void main() { a = b[1].m[1][0]; c = b[0].f[1]; e = d[2]; g = int(flags.x) + 2 * int(flags.y); }\n\
        [test]\nssbo 0 20\nuniform float B.f[1] 7\nubo array index 1\n\
        uniform mat2x3 B.m 1 2 3 4 5 6\nuniform double 7 0.1\nuniform vec2 flags -0.0 0.5\n\
        active uniform B.m GL_UNIFORM_TYPE GL_FLOAT_MAT2x3\n\
        active uniform B.f[0] GL_UNIFORM_OFFSET 48\ncompute 1 1 1\n\
        probe ssbo float 0 0 == 4\nprobe ssbo float 0 4 == 7\n\
        probe ssbo double 0 8 == 0.1\nprobe ssbo int 0 16 == 2",
    );
}

#[test]
fn a_probe_changes_no_binding() {
    assert_passes(
        "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 1) in;\n\
        buffer B { int n; };\nvoid main() { n++; }\n[test]\nssbo 0 4\nssbo 1 4\n\
        compute 1 1 1\nprobe ssbo int 1 0 == 0\ncompute 1 1 1\nprobe ssbo int 1 0 == 0\n\
        probe ssbo int 0 0 == 2",
    );
}

#[test]
fn textures_hold_their_patterns() {
    let commands = "texture rgbw 0 (5, 3)\nfb tex 2d 0\n\
        probe rect rgba (0, 0, 2, 1) (1, 0, 0, 1)\nprobe rect rgba (2, 0, 3, 1) (0, 1, 0, 1)\n\
        probe rect rgba (0, 1, 2, 2) (0, 0, 1, 1)\nprobe rect rgba (2, 1, 3, 2) (1, 1, 1, 1)\n\
        texture checkerboard 1 0 (4, 4) (1, 0, 1, 1) (0, 1, 1, 0)\nfb read tex 2d 1\n\
        probe rgba 3 3 1 0 1 1\nprobe rgba 2 1 0 1 1 0\n\
        texture miptree 2\nfb tex slice 2D 2 2 0\nprobe all rgb 0 0 1\n\
        texture integer 3 (4, 4) (10, 100) GL_R32I\nfb tex 2d 3\n\
        relative probe rect rgba int (0.25, 0.5, 0.25, 0.25) (121, 0, 0, 1)\n\
        fb winsys\nprobe all rgba 0 0 0 0";
    assert_eq!(judge(commands), (Status::Pass, String::new()));
}

#[test]
fn a_draw_may_not_overrun_its_vertex_data() {
    let text = COLOR_FROM_UNIFORM.replace(
        "[test]\n",
        "[vertex data]\npiglit_vertex/float/2\n-1 -1\n1 -1\n1 1\n-1 1\n[elements]\n0 1 2\n[test]\n",
    );
    assert_passes(&format!(
        "{text}uniform vec4 color 1 1 1 1\ndraw arrays GL_QUADS 0 4\nprobe all rgb 1 1 1"
    ));
    for draw in ["draw arrays GL_POINTS 2 3", "draw elements GL_POINTS 3 2"] {
        let reason = run(&format!("{text}{draw}")).record.reason.unwrap();
        assert_eq!(
            reason,
            "line 16: the draw needs vertex 4, but `[vertex data]` has 4 rows"
        );
    }
}

#[test]
fn primitives_and_vertices_are_numbered_as_in_gl() {
    assert_passes(
        "[require]\nGL COMPAT >= 4.6\nGLSL >= 4.60\n[vertex shader]\nflat out int base;\n\
        void main() { int i = gl_VertexID - 4; base = gl_BaseVertex;\n\
        gl_Position = vec4(i / 2 - 1, i % 2 * 2 - 1, 0, 1); }\n\
        [fragment shader]\nflat in int base; out vec4 color;\n\
        void main() { color = vec4(gl_PrimitiveID, base, 0, 0) / 4.0; }\n\
        [test]\ndraw arrays GL_QUAD_STRIP 4 6\n\
        relative probe rect rgb (0, 0, 0.5, 1) (0, 0, 0)\n\
        relative probe rect rgb (0.5, 0, 0.5, 1) (0.25, 0, 0)",
    );
}

/// GL gives the least number of samples that it has and that is no less than was asked for.
#[test]
fn a_number_of_samples_is_rounded_up() {
    for (asked, given) in [(0, 1), (1, 2), (2, 2), (3, 4), (4, 4)] {
        assert_passes(&format!(
            "[require]\nGLSL >= 4.30\n[vertex shader passthrough]\n[fragment shader]\n\
            buffer B {{ int samples; }};\nvoid main() {{ samples = gl_NumSamples; }}\n\
            [test]\nssbo 0 4\nfb ms GL_RGBA8 4 4 {asked}\ndraw rect -1 -1 2 2\n\
            probe ssbo int 0 0 == {given}"
        ));
    }
}

#[test]
fn a_claim_about_a_uniform_is_checked() {
    for (claim, status, reason) in [
        ("color GL_UNIFORM_OFFSET -1", Status::Pass, ""),
        ("color GL_UNIFORM_NAME_LENGTH 6", Status::Pass, ""),
        ("color GL_UNIFORM_IS_ROW_MAJOR GL_FALSE", Status::Pass, ""),
        (
            "color GL_UNIFORM_SIZE 4",
            Status::Fail,
            "expected 4, observed 1",
        ),
        (
            "color GL_UNIFORM_TYPE GL_FLOAT",
            Status::Fail,
            "observed GL_FLOAT_VEC4",
        ),
        (
            "colour GL_UNIFORM_SIZE 1",
            Status::Fail,
            "is not an active uniform",
        ),
        (
            "color GL_UNIFORM_TYPE 35666",
            Status::Skip,
            "given as a number",
        ),
    ] {
        let found = judge(&format!("active uniform {claim}"));
        assert!(
            found.0 == status && found.1.ends_with(reason),
            "{claim}: {found:?}"
        );
    }
}

fn outputs(text: &str) -> Vec<(String, Output)> {
    let options = RunOptions {
        capture_outputs: true,
        ..RunOptions::default()
    };
    let outputs = run_with("test.shader_test", text.as_bytes(), options)
        .record
        .outputs
        .unwrap();
    outputs
        .iter()
        .map(|(name, output)| (name.to_owned(), output.clone()))
        .collect()
}

#[test]
fn outputs_are_taken_at_the_first_probe_after_each_write_and_at_the_end() {
    let text = COLOR_FROM_UNIFORM.replace("[require]\n", "[require]\nSIZE 3 2\n")
        + "clear color 0 0 1 1\nclear\nprobe all rgb 0 0 1\nprobe all rgb 0 0 1\n\
        uniform vec4 color 1 0 0 0\ndraw rect ortho 1 0 2 2";
    let blue = [0, 0, 255, 255];
    let red = [255, 0, 0, 0];
    let expected = [
        (
            "color0@1".to_owned(),
            Output::Image(Image::solid(3, 2, blue)),
        ),
        (
            "color0@2".to_owned(),
            Output::Image(Image::new(3, 2, &[[blue, red, red]; 2].concat())),
        ),
    ];
    assert_eq!(outputs(&text), expected);
}

#[test]
fn outputs_keep_the_payload_of_a_nan() {
    let with = |float: &str, integer: &str| {
        outputs(&format!(
            "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 1) in;\n\
            uniform float f; uniform uint u; layout(r32f) uniform image2D image;\n\
            layout(std430) buffer B {{ uint first; float rest[]; }};\n\
            void main() {{ first = u; rest[1] = f; imageStore(image, ivec2(0), vec4(f)); }}\n\
            [test]\nssbo 0 12\ntexture rgbw 0 (2, 2) GL_R32F\nimage texture 0 GL_R32F\n\
            uniform float f {float}\nuniform uint u {integer}\ncompute 1 1 1"
        ))
    };
    let quiet = with("0x7fc00000", "0x7fc00000");
    assert_eq!(
        (quiet[0].0.as_str(), quiet[1].0.as_str()),
        ("image0@1", "ssbo0@1")
    );
    assert_eq!(
        quiet[1].1,
        Output::Buffer(vec![0x7fc0_0000, 0, 0x7fc0_0000])
    );
    let packed = with("0xffc00123", "0x7fc00000");
    assert_eq!(
        packed[1].1,
        Output::Buffer(vec![0x7fc0_0000, 0, 0xffc0_0123])
    );
    assert_ne!(packed[0], quiet[0]);
    assert_ne!(packed[0], with("0xffc00124", "0x7fc00000")[0]);
    assert_ne!(with("0x7fc00000", "0xffc00123"), quiet);
    assert_ne!(
        with("2", "0")[0],
        with("3", "0")[0],
        "values past 1 look alike, but differ"
    );
}

#[test]
fn a_script_that_ends_early_keeps_its_outputs() {
    let text = format!("{COLOR_FROM_UNIFORM}clear color 0 0 1 1\nclear\nuniform int missing 1");
    let blue = Output::Image(Image::solid(250, 250, [0, 0, 255, 255]));
    assert_eq!(outputs(&text), [("color0@1".to_owned(), blue)]);
}

#[test]
fn several_es_outputs_all_need_locations() {
    let at = |location| format!("layout(location = {location})");
    for (a, b, link) in [
        (String::new(), String::new(), "error"),
        (at(0), String::new(), "error"),
        (at(0), at(1), "success"),
    ] {
        assert_passes(&format!(
            "[require]\nGL ES >= 3.0\nGLSL ES >= 3.00\n[vertex shader]\nvoid main() {{}}
             \n[fragment shader]\n{a} out lowp vec4 a; {b} out lowp vec4 b;
             void main() {{ a = b = vec4(1); }}\n[test]\nlink {link}"
        ));
    }
}

#[test]
fn a_draw_must_give_the_stages_their_kind_of_primitive() {
    let geometry = "[geometry shader]\nlayout(points) in;
        layout(points, max_vertices = 1) out; void main() {}";
    for (stage, draw, reason) in [
        (geometry, "rect -1 -1 2 2", "another kind of primitive"),
        ("", "rect patch -1 -1 2 2", "patches"),
    ] {
        let text = format!(
            "[require]\nGLSL >= 4.00\n[vertex shader passthrough]\n{stage}\n[test]\ndraw {draw}"
        );
        let record = run(&text).record;
        assert_eq!(record.status, Status::Fail);
        let said = record.reason.unwrap();
        assert!(said.contains(reason) && !said.contains("device"), "{said}");
    }
}

#[test]
fn separate_stages_stay_apart_in_the_run_that_checks_trip_counts() {
    // Linked together, the two declarations of `u` would clash.
    let text = "[require]\nGLSL >= 4.10\nSSO ENABLED\n[vertex shader]
in vec4 piglit_vertex; out gl_PerVertex { vec4 gl_Position; }; uniform float u;
void main() { gl_Position = piglit_vertex; for (int i = 0; i < 4; i++) gl_Position.z += u; }
[fragment shader]\nuniform int u; out vec4 color; void main() { color = vec4(1 + u); }
[test]\ndraw rect -1 -1 2 2\nprobe all rgba 1 1 1 1";
    let options = RunOptions {
        validate: true,
        ..RunOptions::default()
    };
    let record = run_with("test.shader_test", text.as_bytes(), options).record;
    assert_eq!((record.status, record.reason), (Status::Pass, None));
}
