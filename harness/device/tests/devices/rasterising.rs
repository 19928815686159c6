//! From indices to the inputs of fragments: restarts, lines, samples, views and input attachments.

use snout_device::{
    Color, Descriptor, Device, Draw, Format, Indices, Resource, Stage, Tessellation, TextureView,
    Topology, ViewShape,
};

use crate::canvas::{COVER, Canvas, SIDE, cover, draw_with};
use crate::interface::shader;
use crate::support::{buffer, words};

device_tests! {
    a_restart_starts_a_new_strip,
    a_restart_drops_an_unfinished_primitive_of_a_list,
    a_wide_line_is_a_band_of_pixels,
    the_sample_mask_and_sample_shading_choose_samples,
    each_view_has_its_layer_and_its_index_in_every_stage,
    input_attachments_are_found_by_their_index,
    an_input_attachment_has_samples_and_views,
    an_input_attachment_without_an_image_is_the_colour_attachment,
}

/// The vertex numbered `10 * y + x` lies at that corner of a pixel.
const AT_CORNERS: &str = "void main() {
    gl_Position = vec4(vec2(gl_VertexIndex % 10, gl_VertexIndex / 10) / 4 - 1, 0, 1);
}";

const WHITE: &str = "layout(location = 0) out uint color; void main() { color = 1; }";

fn a_restart_starts_a_new_strip(device: &mut dyn Device) {
    let indices: [u16; 12] = [0, 2, 20, 22, !0, !0, 44, 48, 84, 88, !0, 7];
    let indices: Vec<u8> = indices.iter().flat_map(|it| it.to_le_bytes()).collect();
    let mut indices = Indices::new(buffer(device, &words(&indices)), 16, 0);
    indices.restart = true;
    let fragment = WHITE.replace("= 1", "= gl_FrontFacing ? 9 : 1 + gl_PrimitiveID / 2");
    let mut draw = draw_with(device, AT_CORNERS, &fragment, Topology::TriangleStrip, 12);
    draw.indices = Some(indices);
    let canvas = Canvas::new(device, Format::R32Uint).draw(device, &draw);
    // Lavapipe counts primitives from each restart on, which Vulkan does not.
    let second = if device.name() == "cpu" {
        2
    } else {
        canvas.texels(device)[63].0[0].clamp(1, 2)
    };
    canvas.check(device, |x, y| match (x, y) {
        (..2, ..2) => 1,
        (4.., 4..) => second,
        _ => 0,
    });
}

fn a_restart_drops_an_unfinished_primitive_of_a_list(device: &mut dyn Device) {
    let indices = buffer(
        device,
        &words(&[0, 8, 255, 40, 48, 80, 48, 88, 80, 0, 0, 0]),
    );
    let mut indices = Indices::new(indices, 8, 0);
    indices.restart = true;
    let mut draw = draw_with(device, AT_CORNERS, WHITE, Topology::TriangleList, 9);
    draw.indices = Some(indices);
    let canvas = Canvas::new(device, Format::R32Uint).draw(device, &draw);
    canvas.check(device, |_, y| u32::from(y >= 4));
}

fn a_wide_line_is_a_band_of_pixels(device: &mut dyn Device) {
    let vertex = "void main() {
        gl_Position = vec4(vec2(1.25 + 5 * gl_VertexIndex, 3.25) / 4 - 1, 0, 1);
    }";
    let mut draw = draw_with(device, vertex, WHITE, Topology::LineList, 2);
    for (width, rows) in [(3.0, 2..5), (4.0, 1..5)] {
        draw.line_width = width;
        let canvas = Canvas::new(device, Format::R32Uint).draw(device, &draw);
        canvas.check(device, |x, y| {
            u32::from((1..6).contains(&x) && rows.contains(&y))
        });
    }
}

fn the_sample_mask_and_sample_shading_choose_samples(device: &mut dyn Device) {
    let source = "layout(binding = 0) buffer Tally { uint tally; };
        layout(location = 0) out vec4 color;
        void main() { color = vec4(1); atomicAdd(tally, 1); }";
    let tally = buffer(device, &[0]);
    let descriptors = [Descriptor::new(0, 0, Resource::StorageBuffer(tally))];
    let mut draw = cover(device, "0", source);
    draw.descriptors = &descriptors;
    draw.sample_mask = 0b1101;
    let samples = Canvas::with(device, Format::R32Float, |it| it.samples = 4).unwrap();
    let resolved = Canvas::new(device, Format::R32Float);
    samples.draw(device, &draw);
    device
        .resolve(samples.view, resolved.view, Canvas::RECT)
        .unwrap();
    assert_eq!(resolved.solid(device).floats()[0], 0.75);
    // A driver that cuts the triangle up shades the pixels along the cut twice.
    let once = words(device.read_buffer(tally).unwrap())[0];
    assert!((SIDE * SIDE..2 * SIDE * SIDE).contains(&once), "{once}");
    draw.sample_mask = u32::MAX;
    draw.sample_shading = true;
    samples.draw(device, &draw);
    let all = words(device.read_buffer(tally).unwrap())[0];
    assert_eq!(all - once, 4 * SIDE * SIDE);
}

/// The position of a vertex of two triangles that fill the image. Lavapipe 22 loses the view of a
/// triangle that it clips.
const HALVES: &str = "(vec2(ivec2(0x32, 0x2c) >> gl_VertexIndex & 1) * 2 - 1)";

fn in_two_views(device: &mut dyn Device, fragment: &str) -> Draw<'static> {
    let vertex = format!("void main() {{ gl_Position = vec4({HALVES}, 0, 1); }}");
    let mut draw = draw_with(device, &vertex, fragment, Topology::TriangleList, 6);
    draw.view_mask = 0b11;
    draw
}

const MULTIVIEW: &str = "#extension GL_EXT_multiview : require\n";

fn each_view_has_its_layer_and_its_index_in_every_stage(device: &mut dyn Device) {
    // Each stage appends the index as a digit.
    let vertex = format!(
        "{MULTIVIEW} layout(location = 0) out vec3 result;
        void main() {{ result = vec3({HALVES}, gl_ViewIndex); }}"
    );
    let passing = "layout(location = 0) in vec3 given[];
        vec3 next(vec3 it) { return vec3(it.xy, round(it.z) * 10 + gl_ViewIndex); }";
    let control = format!(
        "{MULTIVIEW} {passing} layout(vertices = 3) out; layout(location = 0) out vec3 result[];
        void main() {{
            result[gl_InvocationID] = next(given[gl_InvocationID]);
            gl_TessLevelOuter = float[](1, 1, 1, 1);
            gl_TessLevelInner = float[](1, 1);
        }}"
    );
    let evaluation = format!(
        "{MULTIVIEW} {passing} layout(triangles) in; layout(location = 0) out vec3 result;
        void main() {{ result = next(mat3(given[0], given[1], given[2]) * gl_TessCoord); }}"
    );
    let geometry = format!(
        "{MULTIVIEW} {passing} layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) flat out uint result;
        void main() {{
            for (int i = 0; i < 3; i++) {{
                gl_Position = vec4(given[i].xy, 0, 1);
                result = uint(next(given[i]).z);
                EmitVertex();
            }}
        }}"
    );
    let fragment = format!(
        "{MULTIVIEW} layout(location = 0) flat in uint given; layout(location = 0) out uint color;
        void main() {{ color = given * 10 + gl_ViewIndex; }}"
    );
    let mut draw = draw_with(device, &vertex, &fragment, Topology::PatchList, 6);
    let mut tessellation = Tessellation::new(shader(device, Stage::TessEval, &evaluation), 3);
    tessellation.control_shader = Some(shader(device, Stage::TessControl, &control));
    draw.tessellation = Some(tessellation);
    draw.geometry_shader = Some(shader(device, Stage::Geometry, &geometry));
    draw.view_mask = 0b1010;
    let canvas = Canvas::with(device, Format::R32Uint, |it| it.layers = 5).unwrap();
    canvas.layer(1).draw(device, &draw);
    let found = [0, 1, 2, 3, 4].map(|layer| canvas.layer(layer).solid(device).0[0]);
    assert_eq!(found, [0, 0, 11111, 0, 33333]);
}

fn as_input(canvas: Canvas) -> Option<TextureView> {
    Some(TextureView::new(canvas.view, ViewShape::D2, canvas.format))
}

fn input_attachments_are_found_by_their_index(device: &mut dyn Device) {
    let place = WHITE.replace("= 1", "= uint(gl_FragCoord.x) + 8 * uint(gl_FragCoord.y)");
    let place = cover(device, "0", &place);
    let places = Canvas::new(device, Format::R8Uint).draw(device, &place);
    let hundreds = Canvas::new(device, Format::R32Uint).clear(device, Color([100; 4]));
    let depths =
        Canvas::new(device, Format::Depth32Float).clear(device, Color::from_floats([0.5; 4]));
    let source =
        "layout(input_attachment_index = 2, set = 1, binding = 7) uniform usubpassInput pair[2];
        layout(input_attachment_index = 0, set = 0, binding = 3) uniform subpassInput depth;
        layout(push_constant) uniform Choice { uint choice; };
        layout(location = 0) out uint color;
        void main() {
            color = subpassLoad(pair[0]).x + subpassLoad(pair[choice]).x;
            color += uint(subpassLoad(depth).x * 2000);
        }";
    let inputs = [as_input(depths), None, as_input(places), as_input(hundreds)];
    // Lavapipe 22 takes only constant indices.
    let choice = if device.name() == "cpu" {
        "[choice]"
    } else {
        "[1]"
    };
    let mut draw = cover(device, "0", &source.replace("[choice]", choice));
    draw.input_attachments = &inputs;
    draw.push_constants = &[1, 0, 0, 0];
    let canvas = Canvas::new(device, Format::R32Uint).draw(device, &draw);
    canvas.check(device, |x, y| 1100 + x + 8 * y);
}

fn an_input_attachment_has_samples_and_views(device: &mut dyn Device) {
    let numbered =
        MULTIVIEW.to_owned() + &WHITE.replace("= 1", "= 1 + gl_SampleID + 4 * gl_ViewIndex");
    let draw = in_two_views(device, &numbered);
    let samples = Canvas::with(device, Format::R32Uint, |it| {
        (it.samples, it.layers) = (4, 2)
    });
    let inputs = [as_input(samples.unwrap().draw(device, &draw))];
    let source = "layout(input_attachment_index = 0, binding = 0) uniform usubpassInputMS samples;
        layout(location = 0) out uint color;
        void main() {
            color = 0;
            for (int i = 0; i < 4; i++) color = color * 10 + subpassLoad(samples, i).x;
        }";
    let mut draw = in_two_views(device, source);
    draw.input_attachments = &inputs;
    let canvas = Canvas::with(device, Format::R32Uint, |it| it.layers = 2).unwrap();
    canvas.draw(device, &draw);
    let found = [0, 1].map(|layer| canvas.layer(layer).solid(device).0[0]);
    assert_eq!(found, [1234, 5678]);
}

fn an_input_attachment_without_an_image_is_the_colour_attachment(device: &mut dyn Device) {
    let source = "layout(input_attachment_index = 0, binding = 0) uniform usubpassInput last;
        layout(location = 0) out uint color;
        void main() { color = 2 * subpassLoad(last).x + 1; }";
    let mut draw = cover(device, "0", source);
    draw.instances = 3;
    let canvas = Canvas::new(device, Format::R32Uint).clear(device, Color([2; 4]));
    assert_eq!(canvas.draw(device, &draw).solid(device).0[0], 23);
}

/// What lavapipe lacks.
pub(crate) mod on_cpu {
    use snout_device::ProvokingVertex;
    use snout_device::cpu::CpuDevice;

    use super::*;
    use crate::canvas::assert_near;

    tests! {
        eight_and_sixteen_samples_each_have_a_row_and_a_column,
        each_topology_numbers_its_vertices_as_vulkan_does,
        barycentrics_weigh_the_vertices_from_before_clipping,
    }

    const BARYCENTRIC: &str = "#extension GL_EXT_fragment_shader_barycentric : require\n";

    /// The standard locations are spread so. An upright or level edge thus covers its share exactly.
    fn eight_and_sixteen_samples_each_have_a_row_and_a_column() {
        let device = &mut CpuDevice::new();
        let fragment = "layout(location = 0) out float color; void main() { color = 1; }";
        for (count, swizzle) in [(8, "xy"), (8, "yx"), (16, "xy"), (16, "yx")] {
            // From the first row to the last, the edge lies an eighth of a pixel further in each.
            let vertex = format!(
                "void main() {{
                    vec2 corner = vec2(gl_VertexIndex % 2 * gl_InstanceIndex / 8.0, gl_VertexIndex / 2 + gl_InstanceIndex);
                    gl_Position = vec4(corner.{swizzle} / 4 - 1, 0, 1);
                }}"
            );
            let mut draw = draw_with(device, &vertex, fragment, Topology::TriangleStrip, 4);
            draw.instances = SIDE;
            let samples = Canvas::with(device, Format::R32Float, |it| it.samples = count).unwrap();
            let resolved = Canvas::new(device, Format::R32Float);
            samples.draw(device, &draw);
            device
                .resolve(samples.view, resolved.view, Canvas::RECT)
                .unwrap();
            resolved.check(device, |x, y| {
                let (across, along) = if swizzle == "xy" { (x, y) } else { (y, x) };
                (f32::from(across == 0) * along as f32 / 8.0).to_bits()
            });
        }
    }

    fn each_topology_numbers_its_vertices_as_vulkan_does() {
        use ProvokingVertex::{First, Last};
        use Topology::*;
        let device = &mut CpuDevice::new();
        let vertex = "layout(location = 0) out uint number;
            layout(location = 1) out vec2 place;
            void main() {
                float angle = gl_VertexIndex * 0.7;
                place = vec2(cos(angle), sin(angle)) * 0.9;
                gl_Position = vec4(place, 0, 1);
                gl_PointSize = 1;
                number = gl_VertexIndex;
            }";
        // The second primitive tells its vertices. Weighing them must also give the varying.
        let fragment = format!(
            "{BARYCENTRIC} layout(location = 0) pervertexEXT in uint numbers[];
            layout(location = 1) in vec2 place;
            layout(binding = 0) buffer Result {{ uint result, wrong; }};
            void main() {{
                vec2 sum = vec2(0);
                for (int i = 0; i < 3; i++) {{
                    float angle = numbers[i] * 0.7;
                    sum += gl_BaryCoordEXT[i] * vec2(cos(angle), sin(angle)) * 0.9;
                }}
                if (distance(sum, place) > 1e-5) wrong = 1;
                if (gl_PrimitiveID == 1) result = numbers[0] * 256 + numbers[1] * 16 + numbers[2];
            }}"
        );
        let draw = draw_with(device, vertex, &fragment, PointList, 12);
        for (topology, provoking, expected) in [
            (PointList, First, 0x111),
            (LineList, First, 0x233),
            (LineStrip, Last, 0x122),
            (TriangleList, First, 0x345),
            (TriangleStrip, First, 0x132),
            (TriangleStrip, Last, 0x213),
            (TriangleFan, First, 0x230),
            (TriangleFan, Last, 0x023),
            (LineListWithAdjacency, First, 0x566),
            (LineStripWithAdjacency, First, 0x233),
            (TriangleListWithAdjacency, First, 0x68a),
            (TriangleStripWithAdjacency, First, 0x264),
            (TriangleStripWithAdjacency, Last, 0x426),
        ] {
            let result = buffer(device, &[0; 2]);
            let descriptors = [Descriptor::new(0, 0, Resource::StorageBuffer(result))];
            let mut draw: Draw<'_> = draw.clone();
            draw.descriptors = &descriptors;
            draw.topology = topology;
            draw.provoking_vertex = provoking;
            (draw.viewport.width, draw.viewport.height) = (32.0, 32.0);
            device.draw(&draw).unwrap();
            let found = words(device.read_buffer(result).unwrap());
            assert_eq!(found, [expected, 0], "{topology:?}, {provoking:?}");
        }
    }

    fn barycentrics_weigh_the_vertices_from_before_clipping() {
        let device = &mut CpuDevice::new();
        // The vertices have a `w` of 1, 2 and 4, and the far plane cuts off the last two.
        let vertex = format!(
            "void main() {{
                gl_Position = vec4({COVER}, gl_VertexIndex == 0 ? 0.0 : 1.1, 1) * (1 << gl_VertexIndex);
            }}"
        );
        for (name, ws) in [
            ("gl_BaryCoordEXT", [1.0, 2.0, 4.0]),
            ("gl_BaryCoordNoPerspEXT", [1.0; 3]),
        ] {
            let fragment = format!(
                "{BARYCENTRIC} layout(location = 0) out vec4 color;
                void main() {{ color = vec4({name}, 1); }}"
            );
            let draw = draw_with(device, &vertex, &fragment, Topology::TriangleList, 3);
            let canvas = Canvas::new(device, Format::Rgba32Float).draw(device, &draw);
            for (at, texel) in (0..).zip(canvas.texels(device)) {
                let [s, t] = [at % SIDE, at / SIDE].map(|it| (it as f32 + 0.5) / 16.0);
                let [a, b, c] = [(1.0 - s - t) / ws[0], s / ws[1], t / ws[2]];
                let expected = match (s + t) * 1.1 < 1.0 {
                    true => [a, b, c, a + b + c].map(|weight| weight / (a + b + c)),
                    false => [0.0; 4],
                };
                assert_near(texel.floats(), expected, 1e-3, name);
            }
        }
    }
}
