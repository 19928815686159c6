use snout_compiler::Api;
use snout_device::{Format, Topology};

use super::*;
use crate::gl::offer;
use crate::gl::script::command::*;
use crate::gl::script::texture::{Target, Texels, Texture};
use crate::gl::script::unit::Unit;
use crate::gl::script::{Condition, GlslVersion, RequiredApi};
use crate::session::{Comparison, Number, Rgba};

fn script(text: &str) -> Parsed<Script<'_>> {
    let outline = Outline::parse(text)?;
    outline.shaders()?;
    outline.script()
}

/// Parses lines of `[test]`, which start at line 3.
fn commands(lines: &str) -> Parsed<Commands<'static>> {
    script(format!("[require]\n[test]\n{lines}").leak()).map(|script| script.commands)
}

fn command(line: &str) -> Command<'static> {
    commands(line).unwrap().list.remove(0).value
}

fn conditions(lines: &str) -> Parsed<Vec<Condition<'static>>> {
    let outline = Outline::parse(format!("[require]\n{lines}").leak())?;
    Ok(outline
        .requirements
        .conditions
        .iter()
        .map(|c| c.value)
        .collect())
}

fn vertex_words(table: &str) -> Parsed<Vec<u32>> {
    let text = format!("[require]\n[vertex data]\n{table}");
    Ok(script(&text)?.vertex_data.unwrap().words)
}

fn color(expected: Rgba, channels: usize) -> ColorProbe {
    ColorProbe {
        expected,
        channels,
        warn: false,
    }
}

#[test]
fn sections_keep_their_lines_and_test_runs_to_the_end() {
    let text = "prose\r\n[require]\r\n[vertex shader passthrough]\r\n\r\n\
        [fragment shader] # note\r\nA\r\n [B]\r\n[test]\r\n\r\nclear";
    let outline = Outline::parse(text).unwrap();
    let units = outline.shaders().unwrap().units;
    assert_eq!((units[0].line, units[0].text), (3, None));
    assert_eq!((units[1].line, units[1].text), (5, Some("A\r\n [B]\r\n")));
    let list = outline.script().unwrap().commands.list;
    assert_eq!(list, [Located::new(10, Command::Clear)]);
    assert_eq!(commands("clear\n[fragment shader]").unwrap_err().line, 4);
}

#[test]
fn a_file_that_is_no_script_says_why() {
    for (text, line, cause) in [
        ("", 1, "[require]"),
        ("\n[test]\n", 2, "must be `[require]`"),
        ("[require]\n[pixel shader]\n", 2, "unknown section"),
        ("[require]\n[test\n", 2, "lacks its `]`"),
        ("\u{fffd}[\0r\0", 1, "UTF-16"),
    ] {
        let error = script(text).unwrap_err();
        assert!(
            error.line == line && error.message.contains(cause),
            "{error:?}"
        );
    }
}

#[test]
fn a_later_version_directive_leaves_a_shader_bare() {
    let text = "[require]\n[vertex shader]\n[fragment shader]\n// #version\t130\n\
        [fragment shader]\n// #versions\n";
    let units = Outline::parse(text).unwrap().shaders().unwrap().units;
    let needs: Vec<_> = units.iter().map(|unit| unit.needs_version).collect();
    assert_eq!(needs, [false, false, true]);
}

#[test]
fn requirements_keep_piglit_s_arithmetic() {
    let found = conditions(
        " GLSL >= 4.5\nGL COMPAT >= 3.10\nARB_vertex_program\n/* prose */\n!GL_EXT_a\n\
        GL_MAX_VERTEX_ATTRIBS != 17\nGL_MAX_GEOMETRY_INPUT_COMPONENTS >= 1",
    );
    let extension = |name, present| Condition::Extension { name, present };
    let expected = [
        Condition::Glsl(GlslVersion {
            number: 405,
            es: false,
        }),
        Condition::Gl(RequiredApi::Compatibility, Comparison::GreaterOrEqual, 40),
        extension("GL_EXT_a", false),
        Condition::Limit("GL_MAX_VERTEX_ATTRIBS", Comparison::NotEqual, 17),
        extension("GL_MAX_GEOMETRY_INPUT_COMPONENTS", true),
    ];
    assert_eq!(found.unwrap(), expected);
    for line in [
        "GLSL > 1.10",
        "GLSL >= 130",
        "GL >= 3.0 core",
        "GLES",
        "SIZE 4",
    ] {
        assert_eq!(conditions(line).unwrap_err().line, 2, "{line}");
    }
}

#[test]
fn uniform_values_are_bits() {
    let parsed = commands(
        "uniform vec3 s[2].f 0.5 0x7fc00001;\nuniform uint u 7u\n\
        uniform i64vec2 3 -0x2 010\nuniform double d 0x4000000000000000 9",
    )
    .unwrap();
    let expected = [0x3f00_0000, 0x7fc0_0001, 0, 7, -2i64 as u64, 8, 1 << 62];
    assert_eq!(parsed.values, expected);
    let Command::Uniform(third) = &parsed.list[2].value else {
        panic!("not a uniform");
    };
    assert_eq!((third.name, third.values.clone()), ("3", 4..6));
}

#[test]
fn probes_take_every_form() {
    let green = [0.0, 1.0, 0.0, 0.0];
    for (line, area, channels) in [
        ("probe rgb 3.9 4 0 1 0", Area::Pixel([3, 4]), 3),
        (
            "probe rgba 3 4 0 0x3f800000 0 0 # note",
            Area::Pixel([3, 4]),
            4,
        ),
        ("probe all rgba 0. 1. 0. 0.;", Area::All, 4),
        (
            "probe rect rgba(1,2,3,4)(0,1,0,0)",
            Area::Rect([1, 2, 3, 4]),
            4,
        ),
        (
            "relative probe rgb ( .5 , 1 ) (0, 0x1, 0)",
            Area::RelativePixel([0.5, 1.0]),
            3,
        ),
        (
            "relative probe rect rgb (0,0,1,1) (0,1,0)",
            Area::RelativeRect([0., 0., 1., 1.]),
            3,
        ),
    ] {
        let expected = Probe::Color(area, color(green, channels));
        assert_eq!(command(line), Command::Probe(expected), "{line}");
    }
    let expected = BufferProbe {
        slot: BufferSlot::Storage(Unit::Number(1)),
        offset: 8,
        comparison: Comparison::LessOrEqual,
        expected: Number::Uint(255),
    };
    let parsed = command("probe ssbo uint 1 8 <= 0xff");
    assert_eq!(parsed, Command::Probe(Probe::Buffer(expected)));
}

#[test]
fn draws_and_textures_take_their_arguments_in_order() {
    let expected = Draw {
        vertices: Vertices::Arrays {
            mode: Mode::Native(Topology::TriangleFan),
            first: 1,
            count: 2,
        },
        instances: 3,
        base_instance: 4,
        feedback: false,
    };
    let parsed = command("draw arrays instanced base GL_TRIANGLE_FAN 1 2 3 4");
    assert_eq!(parsed, Command::Draw(expected));

    let expected = Texture {
        unit: Unit::Number(1),
        format: Format::Rgba8Sint,
        size: [8, 4],
        layers: 3,
        target: Target::D2Array,
        first_level: 0,
        levels: 2,
        immutable: true,
        parameters: &[],
        texels: Texels::Undefined,
    };
    let parsed = command("texture storage 1 2DArray GL_RGBA8I (2 8 4 3)");
    assert_eq!(parsed, Command::Texture(Box::new(expected)));
}

#[test]
fn an_indented_script_does_not_make_a_capture() {
    let text = "[require]\nGLSL >= 1.10\n[vertex shader passthrough]\n\t[test]\nclear\n";
    assert_eq!(Outline::parse(text).err().map(|error| error.line), Some(4));
}

#[test]
fn a_malformed_command_is_an_error_with_its_line() {
    for line in [
        "// comment",
        "frobnicate",
        "draw circle 0 0 1",
        "draw arrays GL_HEXAGONS 0 6",
        "draw arrays GL_POINTS 0 -1",
        "uniform vec5 v 1",
        "uniform float",
        "uniform float f one",
        "probe all rgba",
        "probe all rgba 0 1 O 1",
        "probe rect rgba (0, 0, 1) (0, 1, 0, 1)",
        "probe ssbo int 0 0 == 0x10",
        "probe ssbo uint 0 0 > 0XFF",
        "ssbo 0 subdata bool 0 1",
        "enable GL_CLIP_PLANE8",
        "enable GL_BLENDING",
        "blend func GL_ONE GL_ONE GL_ONE",
        "blend func ONE ZERO",
        "blend equation GL_MULTIPLY GL_FUNC_ADD",
        "blend equation GL_PLUS",
        "attachment 8 enable GL_BLEND",
        "attachment 1 enable GL_DEPTH_TEST",
        "color mask 1 1 1",
        "stencil func GL_LESS 256 0xff",
        "stencil op GL_FRONT GL_KEEP GL_KEEP",
        "depth bounds 0.6 0.4",
        "depth range 0 2",
        "line width 0",
        "image texture 0 GL_SRGB8_ALPHA8",
        "fb ms GL_RGBA8 4 4 -1",
        "texparameter 2D wrap_s clip",
        "texture rgbw 0 (8, 8) GL_PURPLE",
        "texparameter 2D mag linear_mipmap_linear",
        "texparameter 2D wrap_q repeat",
        "link maybe",
    ] {
        assert_eq!(
            commands(&format!("clear\n{line}")).unwrap_err().line,
            4,
            "{line}"
        );
    }
}

#[test]
fn a_missing_feature_is_named() {
    for (line, feature) in [
        ("resident texture 0", "bindless textures"),
        (
            "polygon mode GL_FRONT GL_FILL_RECTANGLE_NV",
            "the polygon mode GL_FILL_RECTANGLE_NV",
        ),
        ("enable GL_FOG", "enabling GL_FOG"),
        (
            "enable GL_TEXTURE_RECTANGLE",
            "enabling GL_TEXTURE_RECTANGLE",
        ),
        ("disable GL_MULTISAMPLE", "disabling GL_MULTISAMPLE"),
        ("fb ms GL_RGBA8 4 4 17", "framebuffers with 17 samples"),
        ("texture rgbw 0 (8, 8) GL_RG", "the format GL_RG"),
        ("texparameter 2D wrap_s clamp", "the wrap mode clamp"),
        ("texparameter 2D min_lod 1", "the texture parameter min_lod"),
        (
            "verify query_object GL_SAMPLES_PASSED 1",
            "the query GL_SAMPLES_PASSED",
        ),
    ] {
        let unsupported = commands(line).unwrap().unsupported;
        assert_eq!(unsupported, Some(Located::new(3, feature.into())), "{line}");
    }
}

#[test]
fn a_missing_capability_may_be_switched_to_what_it_is() {
    let parsed = commands("disable GL_FOG\nenable GL_MULTISAMPLE").unwrap();
    assert_eq!(parsed, Commands::default());
}

#[test]
fn vertex_values_become_what_the_shader_reads() {
    let table = "a/short/vec2 b/byte/int c/half/1 d/double/double e/ubyte/uint # header\n\n\
        -2 010 0xffffffff 0x3c00 0x4000000000000001 255";
    let expected = [
        (-2f32).to_bits(),
        8f32.to_bits(),
        u32::MAX,
        1f32.to_bits(),
        1,
        1 << 30,
        255,
    ];
    assert_eq!(vertex_words(table).unwrap(), expected);

    let text = "[require]\n[vertex data]\nm[2]/double/dmat3x2/1";
    let column = script(text).unwrap().vertex_data.unwrap().columns[0];
    assert_eq!((column.name, column.slot, column.words()), ("m", 7, 4));
}

#[test]
fn bad_vertex_data_is_an_error_with_its_line() {
    for (table, line) in [
        ("a", 3),
        ("a/real/vec2", 3),
        ("a/float/5", 3),
        ("a/float/ivec2", 3),
        ("a/float/vec2\n1 2\n3", 5),
        ("a/byte/int\n0xff", 4),
        ("a/ushort/uint\n65536", 4),
    ] {
        assert_eq!(vertex_words(table).unwrap_err().line, line, "{table}");
    }
}

/// The context that requirements ask for, and why it does not meet them.
fn context(lines: &str) -> (Api, Option<String>) {
    let text = format!("[require]\n{lines}");
    let conditions = Outline::parse(&text).unwrap().requirements.conditions;
    let api = offer::api_for(&conditions);
    (
        api,
        offer::unmet(api, &conditions).map(|reason| reason.value),
    )
}

#[test]
fn versions_pick_the_context() {
    for (lines, api) in [
        ("GLSL >= 1.30\nGL >= 3.0", Api::Compatibility),
        ("GLSL >= 1.40", Api::Core),
        ("GLSL >= 1.10\nGL >= 3.1", Api::Core),
        ("GLSL >= 4.5", Api::Compatibility),
        ("GL COMPAT >= 3.2\nGLSL >= 1.50", Api::Compatibility),
        ("GL ES >= 3.0\nGLSL ES >= 3.00", Api::Es),
    ] {
        assert_eq!(context(lines), (api, None), "{lines}");
    }
}

#[test]
fn a_skip_names_what_is_missing() {
    for (lines, reason) in [
        ("GLSL >= 4.70", "requires GLSL 4.70"),
        ("GL < 3.0", "requires GL < 3.0"),
        ("GL ES >= 2.0\nGLSL >= 1.10", "requires GLSL 1.10"),
        ("GL_ARB_gpu_shader5\nGL_XYZ_magic", "requires GL_XYZ_magic"),
        (
            "!GL_ARB_texture_rg",
            "requires a GL without GL_ARB_texture_rg",
        ),
        (
            "INT GL_MAX_MAGIC < 1",
            "requires GL_MAX_MAGIC, which snout does not have",
        ),
        (
            "INT GL_MAX_TEXTURE_SIZE < 64",
            "requires GL_MAX_TEXTURE_SIZE < 64, and it is 16384",
        ),
    ] {
        assert_eq!(context(lines).1.as_deref(), Some(reason));
    }
}
