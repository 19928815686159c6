//! What follows the fragment shader, on every device: the tests, blending and logic operations.

use snout_device::{
    Blend, BlendFactor, BlendOp, Color, ColorState, Compare, DepthBias, DepthTest, Device, Draw,
    Equation, Format, FrontFace, LogicOp, Rect, StencilFace, StencilOp, StencilTest,
};

use crate::canvas::{Canvas, assert_near, cover};
use crate::support::bytes;

device_tests! {
    each_factor_and_equation_follows_its_formula,
    a_normalised_format_clamps_before_it_blends,
    srgb_is_blended_as_linear_values,
    logic_operations_work_on_the_stored_bits,
    each_attachment_has_its_own_write_mask,
    each_stencil_operation_changes_the_written_bits,
    stencil_tells_faces_and_failures_apart,
    a_shader_exports_its_stencil_reference,
    depth_and_stencil_are_cleared_apart,
    depth_is_biased_and_clamped,
    the_scissor_bounds_a_draw,
}

const WHITE: &str = "layout(location = 0) out uint color; void main() { color = 1; }";

/// Writes the two colours of its push constants.
const TWO_SOURCES: &str = "layout(push_constant) uniform Colors { vec4 first, second; };
    layout(location = 0, index = 0) out vec4 color;
    layout(location = 0, index = 1) out vec4 other;
    void main() { color = first; other = second; }";

fn floats(values: &[f32]) -> Vec<u8> {
    bytes(&values.iter().map(|it| it.to_bits()).collect::<Vec<_>>())
}

fn blending(color: Equation, alpha: Equation) -> [ColorState; 1] {
    [ColorState {
        blend: Some(Blend { color, alpha }),
        ..ColorState::default()
    }]
}

fn each_factor_and_equation_follows_its_formula(device: &mut dyn Device) {
    let src = [0.9, 0.3, 0.5, 0.6];
    let src1 = [0.15, 0.45, 0.85, 0.35];
    let dst = [0.25, 0.75, 0.125, 0.875];
    let constants = [0.2, 0.7, 0.4, 0.1];
    let factor = |factor: BlendFactor, channel: usize| {
        let name = format!("{factor:?}");
        let of = name.trim_start_matches("OneMinus");
        let channel_of = |color: [f32; 4]| color[if of.ends_with("Alpha") { 3 } else { channel }];
        let value = match of {
            "Zero" => 0.0,
            "One" => 1.0,
            "SrcAlphaSaturate" => [0.125, 1.0][channel / 3],
            _ if of.starts_with("Src1") => channel_of(src1),
            _ if of.starts_with("Src") => channel_of(src),
            _ if of.starts_with("Dst") => channel_of(dst),
            _ => channel_of(constants),
        };
        if of == name { value } else { 1.0 - value }
    };
    let equation = |nth: usize| Equation {
        src: BlendFactor::ALL[nth % 19],
        dst: BlendFactor::ALL[(nth * 7 + 3) % 19],
        op: BlendOp::ALL[if nth < 38 { nth % 3 } else { 3 + nth % 2 }],
    };
    let push_constants = floats(&[src, src1].concat());
    let mut draw = cover(device, "0", TWO_SOURCES);
    draw.push_constants = &push_constants;
    draw.blend_constants = constants;
    let canvas = Canvas::new(device, Format::Rgba32Float);
    for nth in (0..19).chain(38..40) {
        let equations = [equation(nth), equation(nth + 5)];
        let states = blending(equations[0], equations[1]);
        let mut draw = draw.clone();
        draw.color_states = &states;
        canvas
            .clear(device, Color::from_floats(dst))
            .draw(device, &draw);
        let expected = [0, 1, 2, 3].map(|channel| {
            let equation = equations[channel / 3];
            let s = src[channel] * factor(equation.src, channel);
            let d = dst[channel] * factor(equation.dst, channel);
            let least = src[channel].min(dst[channel]);
            [s + d, s - d, d - s, least, src[channel].max(dst[channel])][equation.op as usize]
        });
        let case = format!("{equations:?}");
        assert_near(canvas.solid(device).floats(), expected, 1e-6, &case);
    }
}

/// Draws a colour over another, with the factors of its alpha and of one minus that.
fn over(device: &mut dyn Device, format: Format, src: &str, dst: [f32; 4]) -> [f32; 4] {
    let source = format!("layout(location = 0) out vec4 color; void main() {{ color = {src}; }}");
    let equation = Equation {
        src: BlendFactor::SrcAlpha,
        dst: BlendFactor::OneMinusSrcAlpha,
        op: BlendOp::Add,
    };
    let states = blending(equation, equation);
    let mut draw = cover(device, "0", &source);
    draw.color_states = &states;
    let canvas = Canvas::new(device, format).clear(device, Color::from_floats(dst));
    canvas.draw(device, &draw).solid(device).floats()
}

fn a_normalised_format_clamps_before_it_blends(device: &mut dyn Device) {
    let src = "vec4(3, -1, 0.5, 0.25)";
    let found = over(device, Format::Bgra8Unorm, src, [0.2, 0.8, 0.0, 1.0]);
    assert_near(found, [0.4, 0.6, 0.125, 0.8125], 0.005, "unorm");
    let found = over(device, Format::Rgba16Float, src, [0.2, 0.8, 0.0, 1.0]);
    assert_near(found, [0.9, 0.35, 0.125, 0.8125], 0.002, "float");
}

fn srgb_is_blended_as_linear_values(device: &mut dyn Device) {
    let found = over(
        device,
        Format::Rgba8Srgb,
        "vec4(1, 0, 0.5, 0.5)",
        [0.0, 1.0, 0.0, 1.0],
    );
    assert_near(found, [0.5, 0.5, 0.25, 0.75], 0.006, "sRGB");
}

fn logic_operations_work_on_the_stored_bits(device: &mut dyn Device) {
    let (s, d) = (0b1100_1010, 0b1010_0110u32);
    let source = format!("layout(location = 0) out uint color; void main() {{ color = {s}; }}");
    let mut draw = cover(device, "0", &source);
    let canvas = Canvas::new(device, Format::R8Uint);
    #[rustfmt::skip]
    let results = [
        0, s & d, s & !d, s, !s & d, d, s ^ d, s | d,
        !(s | d), !(s ^ d), !d, s | !d, !s, !s | d, !(s & d), !0,
    ];
    for (&op, expected) in LogicOp::ALL.iter().zip(results) {
        draw.logic_op = Some(op);
        canvas.clear(device, Color([d; 4])).draw(device, &draw);
        assert_eq!(canvas.solid(device).0[0], expected & 0xff, "{op:?}");
    }
}

fn each_attachment_has_its_own_write_mask(device: &mut dyn Device) {
    let source = "layout(location = 0) out vec4 colors[3];
        void main() { colors[0] = colors[1] = colors[2] = vec4(1); }";
    let formats = [Format::R5G6B5Unorm, Format::Bgra8Unorm, Format::Rgba32Float];
    let canvases = formats.map(|format| Canvas::new(device, format));
    let attachments = canvases.map(|canvas| Some(canvas.view));
    let states = [[false, true, false, false], [true, false, false, true]].map(|write_mask| {
        let blend = None;
        ColorState { blend, write_mask }
    });
    let mut draw = cover(device, "0", source);
    draw.color_attachments = &attachments;
    draw.color_states = &states;
    device.draw(&draw).unwrap();
    let found = canvases.map(|canvas| canvas.solid(device).floats());
    let red = [1.0, 0.0, 0.0, 1.0];
    assert_eq!(found, [[0.0, 1.0, 0.0, 1.0], red, red]);
}

/// Draws over a depth of 0.5 and this stencil index. Gives whether it passed, and the new index.
fn stencilled(device: &mut dyn Device, draw: &Draw<'_>, format: Format, index: u8) -> (bool, u8) {
    let tested = Canvas::new(device, format);
    device
        .clear_depth_stencil(tested.view, Canvas::RECT, Some(0.5), Some(index))
        .unwrap();
    let mut draw = draw.clone();
    draw.depth_stencil_attachment = Some(tested.view);
    let color = Canvas::new(device, Format::R32Uint).draw(device, &draw);
    let index = tested.solid(device).0[format.stencil_channel().unwrap()];
    (color.solid(device).0[0] == 1, index as u8)
}

fn both_faces(face: StencilFace) -> Option<StencilTest> {
    Some(StencilTest {
        front: face,
        back: face,
    })
}

fn each_stencil_operation_changes_the_written_bits(device: &mut dyn Device) {
    let mut draw = cover(device, "0", WHITE);
    for (pass, write_mask, old, new) in [
        (StencilOp::Keep, 0xff, 7, 7),
        (StencilOp::Zero, 0x0f, 0x77, 0x70),
        (StencilOp::Replace, 0xff, 7, 0x5a),
        (StencilOp::IncrementAndClamp, 0xff, 255, 255),
        (StencilOp::IncrementAndClamp, 0xff, 3, 4),
        (StencilOp::DecrementAndClamp, 0xff, 0, 0),
        (StencilOp::Invert, 0x3c, 0x0f, 0x33),
        (StencilOp::IncrementAndWrap, 0xff, 255, 0),
        (StencilOp::DecrementAndWrap, 0xff, 0, 255),
    ] {
        draw.stencil_test = both_faces(StencilFace {
            pass,
            write_mask,
            reference: 0x5a,
            ..StencilFace::default()
        });
        let found = stencilled(device, &draw, Format::Stencil8Uint, old);
        assert_eq!(found, (true, new), "{pass:?}");
    }
}

fn stencil_tells_faces_and_failures_apart(device: &mut dyn Device) {
    let mut draw = cover(device, "0.75", WHITE);
    let back = StencilFace {
        compare: Compare::Less,
        fail: StencilOp::Zero,
        pass: StencilOp::IncrementAndWrap,
        depth_fail: StencilOp::DecrementAndWrap,
        compare_mask: 0x0f,
        write_mask: 0xff,
        reference: 0xf4,
    };
    let front = StencilFace::default();
    draw.stencil_test = Some(StencilTest { front, back });
    for format in [Format::Depth24UnormStencil8, Format::Depth32FloatStencil8] {
        draw.front_face = FrontFace::CounterClockwise;
        draw.depth_test = None;
        assert_eq!(stencilled(device, &draw, format, 0x15), (true, 0x16));
        assert_eq!(stencilled(device, &draw, format, 0x14), (false, 0));
        draw.depth_test = Some(DepthTest::new(Compare::Less));
        assert_eq!(stencilled(device, &draw, format, 0x15), (false, 0x14));
        draw.depth_test = Some(DepthTest::new(Compare::Greater));
        draw.front_face = FrontFace::Clockwise;
        assert_eq!(stencilled(device, &draw, format, 0x14), (true, 0x14));
    }
}

fn a_shader_exports_its_stencil_reference(device: &mut dyn Device) {
    let source = "#extension GL_ARB_shader_stencil_export : require
        layout(location = 0) out uint color;
        void main() { color = 1; gl_FragStencilRefARB = 0x100 + int(gl_FragCoord.x); }";
    let tested = Canvas::new(device, Format::Stencil8Uint).clear(device, Color([3; 4]));
    let mut draw = cover(device, "0", source);
    draw.depth_stencil_attachment = Some(tested.view);
    draw.stencil_test = both_faces(StencilFace {
        compare: Compare::Greater,
        pass: StencilOp::Replace,
        ..StencilFace::default()
    });
    let color = Canvas::new(device, Format::R32Uint).draw(device, &draw);
    color.check(device, |x, _| u32::from(x > 3));
    tested.check(device, |x, _| x.max(3));
}

fn depth_and_stencil_are_cleared_apart(device: &mut dyn Device) {
    for format in [Format::Depth24UnormStencil8, Format::Depth32FloatStencil8] {
        let canvas = Canvas::new(device, format);
        let mut clear = |rect, depth, stencil| {
            let cleared = device.clear_depth_stencil(canvas.view, rect, depth, stencil);
            cleared.unwrap();
        };
        clear(Canvas::RECT, None, Some(9));
        clear(Canvas::RECT, Some(1.0), None);
        clear(Rect::new(1, 0, 2, 1), None, Some(4));
        clear(Rect::new(2, 0, 2, 1), Some(0.0), None);
        let texels = canvas.texels(device);
        let found = [0, 1, 2, 3].map(|x| (texels[x].floats()[0], texels[x].0[1]));
        assert_eq!(found, [(1.0, 9), (1.0, 4), (0.0, 4), (0.0, 9)]);
    }
}

fn depth_is_biased_and_clamped(device: &mut dyn Device) {
    let first_depth = |device: &mut dyn Device, draw: &Draw<'_>| {
        let tested = Canvas::new(device, Format::Depth32Float);
        let mut draw = draw.clone();
        draw.depth_stencil_attachment = Some(tested.view);
        draw.depth_test = Some(DepthTest::new(Compare::Always));
        Canvas::new(device, Format::R32Uint).draw(device, &draw);
        tested.texels(device)[0].floats()[0]
    };
    // The depth rises by 1/64 for each column, and has the exponent -1 at its greatest.
    let mut draw = cover(device, "0.5625 + at.x / 16", WHITE);
    let unbiased = 0.5 + 1.0 / 128.0;
    for (constant, slope, clamp, sum) in [
        (0.0, 2.0, 0.0, 1.0 / 32.0),
        (1_048_576.0, 0.0, 0.0, 1.0 / 16.0),
        (1_048_576.0, 2.0, 0.05, 0.05),
        (0.0, -8.0, -0.1, -0.1),
        (0.0, 64.0, 0.0, 1.0 - unbiased),
    ] {
        draw.depth_bias = Some(DepthBias {
            constant,
            clamp,
            slope,
        });
        draw.depth_clamp = slope == 64.0;
        let found = first_depth(device, &draw);
        assert!((found - unbiased - sum).abs() < 1e-6, "{found} for {sum}");
    }

    let mut draw = cover(device, "0", &WHITE.replace('}', "gl_FragDepth = 0.9; }"));
    draw.viewport.max_depth = 0.5;
    draw.depth_clamp = true;
    assert_eq!(first_depth(device, &draw), 0.5);
}

fn the_scissor_bounds_a_draw(device: &mut dyn Device) {
    let scissors = [Rect::new(2, 5, 3, 1000)];
    let mut draw = cover(device, "0", WHITE);
    draw.scissors = &scissors;
    let canvas = Canvas::new(device, Format::R32Uint).draw(device, &draw);
    canvas.check(device, |x, y| u32::from((2..5).contains(&x) && y >= 5));
}

/// What lavapipe lacks.
pub(crate) mod on_cpu {
    use snout_device::cpu::CpuDevice;

    use super::*;

    tests! {
        depth_bounds_test_the_stored_depth,
        depth_is_clamped_to_the_viewport_only_on_request,
    }

    fn depth_bounds_test_the_stored_depth() {
        let device = &mut CpuDevice::new();
        let mut draw = cover(device, "0.9", WHITE);
        draw.stencil_test = both_faces(StencilFace {
            pass: StencilOp::Invert,
            fail: StencilOp::Zero,
            ..StencilFace::default()
        });
        let format = Format::Depth16UnormStencil8;
        draw.depth_bounds = Some([0.4, 0.6]);
        assert_eq!(stencilled(device, &draw, format, 1), (true, 254));
        draw.depth_bounds = Some([0.8, 1.0]);
        assert_eq!(stencilled(device, &draw, format, 1), (false, 1));
    }

    fn depth_is_clamped_to_the_viewport_only_on_request() {
        let device = &mut CpuDevice::new();
        let tested = Canvas::new(device, Format::Depth32Float);
        let mut draw = cover(device, "0", "void main() { gl_FragDepth = 2; }");
        draw.viewport.max_depth = 0.5;
        draw.depth_stencil_attachment = Some(tested.view);
        draw.depth_test = Some(DepthTest::new(Compare::Always));
        for (unrestricted, expected) in [(false, 1.0), (true, 2.0)] {
            draw.unrestricted_depth = unrestricted;
            device.draw(&draw).unwrap();
            assert_eq!(tested.solid(device).floats()[0], expected);
        }
    }
}
