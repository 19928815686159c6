//! Each form of slip, in a whole script.

use crate::record::{Record, Status};
use crate::run::tests::run;

const CORE: &str = "GLSL >= 4.30";
const COMPATIBILITY: &str = "GL COMPAT >= 4.3\nGLSL >= 4.30";
const ES: &str = "GL ES >= 3.1\nGLSL ES >= 3.10";
const DRAW: &str = "draw rect -1 -1 2 2";

/// A script whose fragment shader has these declarations, and outputs `color`.
fn script(require: &str, declarations: &str, color: &str, commands: &str) -> String {
    format!(
        "[require]\n{require}\n[vertex shader passthrough]\n[fragment shader]\n\
        {declarations}\nout highp vec4 o;\nvoid main() {{ o = vec4({color}); }}\n[test]\n{commands}"
    )
}

fn plain(require: &str, commands: &str) -> String {
    let declarations = "uniform highp vec4 v; uniform int i; uniform B { highp float f, g; };";
    script(require, declarations, "v + float(i) + f + g", commands)
}

fn last_line(text: &str) -> u32 {
    text.lines().count() as u32
}

#[track_caller]
fn assert_fails_at(text: &str, line: u32, cause: &str) {
    let Record { status, reason, .. } = run(text).record;
    let reason = reason.unwrap_or_default();
    let has_place = reason.starts_with(&format!("line {line}: "));
    assert!(
        status == Status::Fail && has_place && reason.contains(cause),
        "{status}: {reason}\n{text}"
    );
}

/// The script's last line is the one to blame.
#[track_caller]
fn assert_fails(text: &str, cause: &str) {
    assert_fails_at(text, last_line(text), cause);
}

/// The line and message of each slip of a script that passes.
#[track_caller]
fn slips(text: &str) -> Vec<(u32, String)> {
    let record = run(text).record;
    assert_eq!(record.status, Status::Pass, "{:?}\n{text}", record.reason);
    let slips = record.slips.into_iter();
    slips.map(|slip| (slip.line, slip.message)).collect()
}

#[track_caller]
fn assert_tolerated(text: &str, cause: &str) {
    let found = slips(text);
    assert!(
        matches!(&found[..], [(line, said)] if *line == last_line(text) && said.contains(cause)),
        "{found:?}\n{text}"
    );
}

#[test]
fn what_drops_nothing_is_no_slip() {
    for commands in [
        "uniform int i 7u; # note",
        "uniform int i 1.0 // note",
        "uniform int i 0xffffffff /* note */",
        "uniform vec4 v 0.5, 0.5, 0.5, 1.0f",
        "probe all rgba 0, 0, 0, 0",
        "probe warn all rgb 0 0 0",
        "tolerance 0.01 0.01 0.01 1\nprobe all rgba 0 0 0 1",
        "ssbo 0 8\nssbo 0 subdata int 0 16\nprobe ssbo uint64 0 0 ==0x10",
        "memory barrier GL_UNIFORM_BARRIER_BIT | GL_COMMAND_BARRIER_BIT",
        "hint GL_FRAGMENT_SHADER_DERIVATIVE_HINT GL_NICEST",
        "disable GL_FOG",
    ] {
        assert_eq!(slips(&plain(CORE, commands)), [], "{commands}");
    }
    let remarks = "GLSL >= 4.30 # note\n/* a\nb */\n// c\nThis needs nothing more.\nrlimit 1000";
    assert_eq!(slips(&plain(remarks, DRAW)), []);
}

#[test]
fn the_forms_of_piglit_s_files_pass_and_are_recorded() {
    for (commands, cause) in [
        ("probe all rgb 0 0 0 1", "fourth value"),
        ("relative probe rgb (0, 0) (0, 0, 0, 1)", "fourth value"),
        ("texture miptree 0 (4, 4)", "ignores the size"),
        ("uniform vec4 v 1 2 3", "`v` is given too few"),
        ("uniform int i 1 2", "`i` is given too many"),
        ("uniform int i 0x1fffffffe", "32 bits"),
        ("uniform vec2 f 1 2", "`f` is a `float`"),
        ("clear", "clears nothing"),
    ] {
        assert_tolerated(&plain(CORE, commands), cause);
    }
    let padded = "layout(std140) buffer B { float a[2]; };";
    let commands = format!("ssbo 0 8\n{DRAW}");
    assert_tolerated(&script(CORE, padded, "a[0]", &commands), "need 20");
    let images = "layout(rgba8) uniform image2D images[2];";
    let load = "imageLoad(images[1], ivec2(0))";
    assert_tolerated(&script(CORE, images, load, DRAW), "element of `images`");

    let found = slips(&plain("GLSL >= 4.30\nARB_vertex_program", DRAW));
    assert!(matches!(&found[..], [(3, said)] if said.contains("`GL_`")));
}

#[test]
fn a_slip_is_recorded_once_and_their_number_is_bounded() {
    let text = plain(
        CORE,
        "clear\nprobe all rgb 0 0 0 0\nclear\nprobe rgb 0 0 0 0 0 0",
    );
    let lines: Vec<u32> = slips(&text).iter().map(|slip| slip.0).collect();
    assert_eq!(lines, [last_line(&text) - 3, last_line(&text) - 2]);

    let short = |index| format!("uniform vec2 a[{index}] 0\n");
    let commands: String = (0..100).map(short).collect();
    let text = script(CORE, "uniform vec2 a[100];", "a[99].x", &commands);
    assert_eq!(slips(&text).len(), super::MAX_LISTED);
}

#[test]
fn a_line_that_drops_values_fails() {
    for (commands, cause) in [
        ("uniform vec4 v 0.2f 0.4f 0.6f 1.0f", "`0.2f`"),
        ("uniform vec4 v 1 2 three 4", "`three`"),
        ("uniform vec4 v 0x13f800000 0 0 0", "`0x13f800000`"),
        ("uniform int i 1.5", "`1.5`"),
        ("uniform int i 09", "`09`"),
        ("clear color 0 1 0", "4 numbers, found 3"),
        ("clear colour 0 1 0 1", "`colour`"),
        ("draw rect -1 -1 2 2 5", "the end of the line"),
        ("draw rect -1 -1 2 2; clear", "the end of the line"),
        ("probe all rgba 0 0 0", "4 channels, found 3"),
        ("probe all rgb 0 0 0 0 0", "the end of the line"),
        ("probe rect rgba (0, 0, 1, 1, 1) (0, 0, 0, 0)", "`)`"),
        ("ssbo 0 8\nprobe ssbo int 0 0 == 0 1", "the end of the line"),
        (
            "ssbo 0 8\nprobe ssbo uint 0 0 == 4294967296",
            "of that type",
        ),
        ("ssbo 0 8\nssbo 0 subdata int 0 0x100000000", "of that type"),
        ("texture rgbw 0 (8, 8) RGBA32F", "`RGBA32F`"),
        ("texture storage 0 2D GL_RGBA8 (1 8 8 8)", "`)`"),
        (
            "texture rgbw 0 (8, 8)\ntexparameter 3D min linear",
            "target",
        ),
    ] {
        assert_fails(&plain(CORE, commands), cause);
    }
}

#[test]
fn a_command_that_gl_refuses_fails() {
    let rectangle = "texture storage 0 Rect GL_RGBA8 (1 8 8)\ntexparameter Rect";
    for (commands, cause) in [
        ("uniform vec3 v 1 2 3", "`v` cannot be set as a `vec3`"),
        ("uniform int f 1", "`f` cannot be set as a `int`"),
        ("uniform int 99 1", "location 99"),
        ("compute 1 65536 1", "limit on workgroups"),
        ("memory barrier GL_NONSENSE", "`GL_NONSENSE`"),
        ("hint foo bar", "`foo`"),
        ("viewport indexed 0 0 0 -1 1", "viewport"),
        ("parameter env_vp 1024 (0, 0, 0, 0)", "limit of 1024"),
        ("texture storage 0 2D GL_RGBA (1 8 8)", "a sized format"),
        ("texture storage 0 Rect GL_RGBA8 (2 8 8)", "one level"),
        ("texture integer 0 (8, 8) (0, 0) GL_RGBA8", "of integers"),
        (&format!("{rectangle} wrap_s repeat"), "does not repeat"),
        (&format!("{rectangle} base_level 1"), "no mipmaps"),
        ("xfb draw arrays GL_POINTS 0 1", "`xfb buffer object`"),
    ] {
        assert_fails(&plain(CORE, commands), cause);
    }
    for (commands, cause) in [
        ("ortho 0 0 0 1", "no volume"),
        ("frustum -1 1 -1 1 0 1", "no volume"),
        ("light 0 GL_SPOT_CUTOFF float 91", "range"),
        ("calllist", "no commands"),
        ("newlist GL_COMPILE\nclear color 0 0 0 0", "`endlist`"),
    ] {
        assert_fails(&plain(COMPATIBILITY, commands), cause);
    }
}

#[test]
fn a_context_has_only_its_own_commands() {
    for commands in [
        "draw arrays GL_QUADS 0 4",
        "polygon mode GL_FRONT GL_FILL",
        "ortho",
        "color 0 0 0 0",
        "shade model flat",
    ] {
        assert_eq!(slips(&plain(COMPATIBILITY, commands)), []);
        assert_fails(&plain(CORE, commands), "a core context has no");
        assert_fails(&plain(ES, commands), "GL ES has no");
    }
    for commands in [
        "texture rgbw 1D 0",
        "provoking vertex first",
        "logic op GL_XOR",
        "enable GL_FRAMEBUFFER_SRGB",
        "primitive restart index 7",
    ] {
        assert_eq!(slips(&plain(CORE, commands)), []);
        assert_fails(&plain(ES, commands), "GL ES has no");
    }
}

#[test]
fn a_framebuffer_or_blit_that_gl_refuses_fails() {
    let integers = "texture integer 0 (8, 8) (0, 0) GL_RGBA32I\nfb read tex 2d 0";
    let to_integers = "texture integer 1 (8, 8) (0, 0) GL_RGBA32I\nfb draw tex 2d 1";
    let two = "texture rgbw 0 (8, 8)\ntexture rgbw 1 (4, 4)";
    for (commands, cause) in [
        ("texture shadow2D 0 (8, 8)\nfb tex 2d 0", "depth texture"),
        ("texture rgbw 3D 0\nfb tex 2d 0", "another target"),
        (&format!("{two}\nfb tex 2d 0 1"), "differ in size"),
        (
            &format!("{two}\nfb tex 2d 0\n{two}\n{DRAW}"),
            "no attachment",
        ),
        (&format!("{integers}\nblit color nearest"), "another type"),
        (
            &format!("{integers}\n{to_integers}\nblit color linear"),
            "linear",
        ),
        ("fb read ms GL_RGBA8 8 8 4\nblit color nearest", "scales"),
        ("blit color nearest", "onto itself"),
        ("blit depth nearest", "copies nothing"),
    ] {
        assert_fails(&plain(CORE, commands), cause);
    }
}

#[test]
fn some_blends_take_one_attachment() {
    let two = "texture rgbw 0 (8, 8)\ntexture rgbw 1 (8, 8)\nfb tex 2d 0 1\nenable GL_BLEND";
    let draw = |blend| plain(CORE, &format!("{two}\n{blend}\n{DRAW}"));
    assert_eq!(slips(&draw("blend func GL_ONE GL_ONE")), []);
    for blend in [
        "blend func GL_ONE GL_SRC1_COLOR",
        "blend equation GL_SCREEN",
    ] {
        assert_fails(&draw(blend), "several colour attachments");
    }
}

#[test]
fn a_draw_must_suit_what_the_program_declares() {
    let layout =
        "#extension GL_KHR_blend_equation_advanced : require\nlayout(blend_support_screen) out;";
    let blend = |op| {
        script(
            CORE,
            layout,
            "1",
            &format!("enable GL_BLEND\nblend equation {op}\n{DRAW}"),
        )
    };
    assert_eq!(slips(&blend("GL_SCREEN")), []);
    assert_fails(&blend("GL_DARKEN"), "`blend_support_`");

    let layers = "texture rgbw 2DArray 0 (4, 4, 2)\nfb tex layered 0";
    assert_fails(
        &plain(CORE, &format!("{layers}\nview mask 3\n{DRAW}")),
        "must be 1",
    );
}

#[test]
fn a_dispatch_gives_a_size_only_where_the_shader_has_none() {
    let dispatch = |layout, command| {
        format!(
            "[require]\n{CORE}\n[compute shader]\n\
            #extension GL_ARB_compute_variable_group_size : require\n\
            layout({layout}) in;\nvoid main() {{}}\n[test]\ncompute {command}"
        )
    };
    let variable = |command| dispatch("local_size_variable", command);
    assert_eq!(slips(&variable("group size 1 1 1 32 32 1")), []);
    assert_fails(&variable("group size 1 1 1 32 32 2"), "of this size");
    assert_fails(&variable("group size 1 1 1 1 0 1"), "of this size");
    assert_fails(&variable("1 1 1"), "`compute group size`");
    assert_fails(
        &dispatch("local_size_x = 1", "group size 1 1 1 1 1 1"),
        "a fixed size",
    );
}

/// Two separable programs, with these declarations.
fn pipeline(require: &str, outputs: &str, inputs: &str, commands: &str) -> String {
    format!(
        "[require]\n{require}\nSSO ENABLED\n[vertex shader]\n{outputs}\nuniform highp float u;\n\
        in vec4 piglit_vertex;\nvoid main() {{ gl_Position = piglit_vertex + u; }}\n\
        [fragment shader]\nprecision highp float;\n{inputs}\nuniform float u;\n\
        out vec4 o;\nvoid main() {{ o = vec4(u); }}\n[test]\n{commands}"
    )
}

#[test]
fn es_draws_only_with_separate_stages_that_match_exactly() {
    let es = "GL ES >= 3.2\nGLSL ES >= 3.20";
    for (outputs, inputs) in [
        ("centroid out vec2 a;", "in vec2 a;"),
        (
            "layout(location = 2) out vec2 a;",
            "layout(location = 2) in vec2 b;",
        ),
        (
            "struct S { float f; }; out B { S s; } x;",
            "struct S { float f; }; in B { S s; };",
        ),
    ] {
        assert_eq!(slips(&pipeline(es, outputs, inputs, DRAW)), []);
    }
    for (outputs, inputs, cause) in [
        ("out vec2 a;", "", "`a` matches no input"),
        ("", "in vec2 a;", "`a` matches no output"),
        (
            "layout(location = 2) out vec2 a;",
            "in vec2 a;",
            "matches no output",
        ),
        ("out vec2 a;", "in vec3 a;", "its type"),
        ("out vec2 a;", "in mediump vec2 a;", "its precision"),
        (
            "out B { float f; };",
            "in B { flat float f; };",
            "its interpolation",
        ),
        (
            "out struct S { float f; } a;",
            "in struct T { float f; } a;",
            "its type",
        ),
        (
            "out struct S { float f; } a;",
            "in struct S { lowp float f; } a;",
            "its precision",
        ),
    ] {
        assert_fails(&pipeline(es, outputs, inputs, DRAW), cause);
        assert_eq!(slips(&pipeline(CORE, outputs, inputs, DRAW)), []);
    }
}

#[test]
fn a_command_must_say_which_separate_program_it_means() {
    for (commands, cause) in [
        ("uniform float u 1", "several programs"),
        (
            "verify program_query GL_ACTIVE_UNIFORMS 1",
            "`active shader program`",
        ),
        (
            "active shader program GL_GEOMETRY_SHADER",
            "no geometry shader",
        ),
    ] {
        assert_fails(&pipeline(CORE, "", "", commands), cause);
    }
}

#[test]
fn a_resource_needs_something_fit_bound_to_it() {
    let block = (
        "layout(std430, binding = 1) buffer B { vec2 a; float b[]; };",
        "a.x = 1",
    );
    let counter = (
        "layout(binding = 0, offset = 4) uniform atomic_uint n;",
        "atomicCounter(n)",
    );
    let image = (
        "layout(rgba32f) uniform image2D m;",
        "imageLoad(m, ivec2(0))",
    );
    let samplers = (
        "uniform sampler2D a; uniform samplerCube b;",
        "texture(a, vec2(0)) + texture(b, vec3(1))",
    );
    let bind = |made, bound| format!("texture rgbw 0 (8, 8) {made}\nimage texture 0 {bound}");
    let draw = |(declarations, color), commands: &str| {
        script(CORE, declarations, color, &format!("{commands}\n{DRAW}"))
    };
    for (shader, commands, cause) in [
        (block, "ssbo 0 8", "uses ssbo1"),
        (
            block,
            "ssbo 1 4",
            "4 bytes, and the shader's variables need 8",
        ),
        (counter, "", "uses counters0"),
        (counter, "atomic counters 1", "need 8"),
        (image, "texture rgbw 0 (8, 8)", "nothing is bound"),
        (image, &bind("GL_RGBA8", "GL_RGBA32F"), "does not fit `m`"),
        (image, &bind("GL_RGBA32I", "GL_RGBA32I"), "does not fit `m`"),
        (samplers, "", "both use unit 0"),
    ] {
        assert_fails(&draw(shader, commands), cause);
    }
    for (shader, commands) in [
        (block, "ssbo 1 8"),
        (("buffer Unused { float a; };", "0"), ""),
        (counter, "atomic counters 2"),
        (image, &bind("GL_RGBA32F", "GL_RGBA32F")),
        (samplers, "uniform int b 1"),
    ] {
        assert_eq!(slips(&draw(shader, commands)), []);
    }
    let text = script(CORE, samplers.0, samplers.1, "uniform int b -1");
    assert_fails(&text, "cannot use unit -1");
}

#[test]
fn a_probe_that_checks_nothing_fails() {
    let floats = "texture rgbw 0 (4, 4) GL_R32F\nfb tex 2d 0";
    for (commands, cause) in [
        ("probe rect rgba (0, 0, 0, 1) (1, 1, 1, 1)", "no pixel"),
        (
            "relative probe rect rgb (0, 0, 0.002, 1) (1, 1, 1)",
            "no pixel",
        ),
        ("relative probe rgb (125, 125) (0, 0, 0)", "between 0 and 1"),
        ("tolerance 1 1 1 0\nprobe all rgb 1 0 1", "cannot fail"),
        (
            "tolerance 0.5 0.5 0.5\nprobe rgb 0 0 0.5 0.5 0.5",
            "cannot fail",
        ),
        (
            &format!("{floats}\ntolerance inf\nprobe all rgb 0 0 0"),
            "cannot fail",
        ),
        ("tolerance nan", "zero or more"),
        ("probe all rgba -0.01 0 0 0", "cannot hold"),
        ("probe rgba 0 0 nan 0 0 0", "expected (NaN"),
        ("ssbo 0 4\nprobe ssbo uint 0 0 >= 0", "cannot fail"),
    ] {
        assert_fails(&plain(CORE, commands), cause);
    }
}

#[test]
fn not_equal_means_not_equal() {
    let probe = |ty, stored, other| {
        let commands =
            format!("ssbo 0 4\nssbo 0 subdata {ty} 0 {stored}\nprobe ssbo {ty} 0 0 != {other}");
        run(&plain(CORE, &commands)).record.status
    };
    assert_eq!(probe("int", "-1", "0"), Status::Pass);
    assert_eq!(probe("int", "1", "0"), Status::Pass);
    assert_eq!(probe("int", "0", "0"), Status::Fail);
    assert_eq!(probe("float", "0.5", "1"), Status::Pass);
    assert_eq!(probe("float", "nan", "1"), Status::Fail);
}

#[test]
fn a_misspelt_requirement_fails() {
    for line in [
        "depthbufer",
        "SPIRV MAYBE",
        "SSO ENABLE",
        "glsl >= 4.50",
        "SIZE 4 4 4",
        "GL_ARB_gpu_shader5 GL_ARB_gpu_shader_fp64",
    ] {
        assert_fails_at(&plain(&format!("{CORE}\n{line}"), DRAW), 3, "`");
    }
}

#[test]
fn vertex_data_that_is_dropped_fails() {
    let table = "[vertex data]\npiglit_vertex/float/vec2\n0 0\n";
    let with = |sections: &str, commands| {
        plain(CORE, commands).replace("[test]", &format!("{sections}[test]"))
    };
    for (sections, line, cause) in [
        (&*format!("{table}{table}"), 11, "given twice"),
        (&format!("{table}0 0 0\n"), 11, "the end of the line"),
        ("[elements]\n0\n[elements]\n1\n", 10, "given twice"),
        (
            "[vertex data]\n0/float/1 piglit_vertex/float/1\n",
            9,
            "two columns",
        ),
        (
            "[vertex data]\npiglit_vertex/int/ivec2\n",
            9,
            "another type",
        ),
    ] {
        assert_fails_at(&with(sections, ""), line, cause);
    }
    assert_fails(&with(table, "draw arrays GL_POINTS 1 0"), "needs vertex 1");
}
