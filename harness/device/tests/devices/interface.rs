//! Vulkan's rules for descriptors, push constants and the meeting of stages, on every device.

use snout_device::{
    Color, Descriptor, Device, Dispatch, Draw, Error, Filter, Format, ImageDesc, PolygonMode, Rect,
    Resource, Sampler, ShaderDesc, ShaderId, Stage, Tessellation, TextureView, Topology,
    Unsupported, ViewShape, Viewport,
};

use crate::support::{assemble_module, buffer, bytes, glsl, words};

device_tests! {
    descriptors_are_found_by_set_and_binding,
    two_variables_on_one_binding_see_one_buffer,
    arrays_of_images_and_samplers_are_passed_to_functions,
    a_combined_descriptor_serves_an_image_and_a_sampler,
    each_entry_point_has_its_own_resources,
    all_stages_share_one_range_of_push_constants,
    an_output_may_be_wider_than_its_input,
    a_point_without_a_size_is_one_pixel,
    limits_are_those_of_a_desktop,
}

/// The side of the image that is drawn to.
const SIDE: u32 = 4;

/// The position of a vertex of one triangle that covers the image.
const COVER: &str = "vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1)";

pub(crate) fn shader(device: &mut dyn Device, stage: Stage, source: &str) -> ShaderId {
    let suffix = match stage {
        Stage::Vertex => "vert",
        Stage::TessControl => "tesc",
        Stage::TessEval => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
    };
    let module = glsl(suffix, source);
    device
        .create_shader(&ShaderDesc::new(stage, &module))
        .unwrap()
}

fn at(set: u32, binding: u32, resource: Resource) -> Descriptor {
    let mut descriptor = Descriptor::new(binding, 0, resource);
    descriptor.set = set;
    descriptor
}

/// Runs one workgroup with `count` words at binding 0 of set 0, and gives them.
fn compute(device: &mut dyn Device, source: &str, others: &[Descriptor], count: usize) -> Vec<u32> {
    let source = format!("layout(binding = 0) buffer Results {{ uint results[]; }}; {source}");
    let shader = shader(device, Stage::Compute, &source);
    let results = buffer(device, &vec![0; count]);
    let descriptors = [&[at(0, 0, Resource::StorageBuffer(results))], others].concat();
    device
        .dispatch(&Dispatch::new(shader, [1; 3], &descriptors))
        .unwrap();
    words(device.read_buffer(results).unwrap())
}

/// A draw of three vertices to the whole image.
pub(crate) fn draw_of(vertex: ShaderId, fragment: ShaderId, topology: Topology) -> Draw<'static> {
    let viewport = Viewport::new(0.0, 0.0, SIDE as f32, SIDE as f32);
    let mut draw = Draw::new(vertex, topology, 3, viewport);
    draw.fragment_shader = Some(fragment);
    draw
}

/// Draws to an image of `uint`s, and gives its texels row by row.
pub(crate) fn render(device: &mut dyn Device, draw: &Draw<'_>) -> Vec<u32> {
    let desc = ImageDesc::new(Format::R32Uint, SIDE, SIDE);
    let view = device.create_image(&desc).unwrap().into();
    let attachments = [Some(view)];
    let mut draw = draw.clone();
    draw.color_attachments = &attachments;
    device.draw(&draw).unwrap();
    let mut texels = Vec::new();
    for index in 0..SIDE * SIDE {
        let rect = Rect::new(index % SIDE, index / SIDE, 1, 1);
        device
            .read_image(view, rect, &mut |patch| texels.extend(words(patch.texel)))
            .unwrap();
    }
    texels
}

/// A texture of two texels side by side: 0 and `right`.
fn ramp(device: &mut dyn Device, right: f32) -> TextureView {
    let format = Format::R16Float;
    let image = device
        .create_image(&ImageDesc::new(format, 2, 1))
        .unwrap()
        .into();
    device
        .clear(image, Rect::new(1, 0, 1, 1), Color::from_floats([right; 4]))
        .unwrap();
    TextureView::new(image, ViewShape::D2, format)
}

fn linear() -> Sampler {
    let mut sampler = Sampler::default();
    sampler.magnify = Filter::Linear;
    sampler
}

fn descriptors_are_found_by_set_and_binding(device: &mut dyn Device) {
    let [a, b, c] = [1, 20, 300].map(|value| Resource::UniformBuffer(buffer(device, &[value; 4])));
    let source = "layout(set = 0, binding = 9) uniform A { uint a; };
        layout(set = 3, binding = 9) uniform B { uint b; };
        layout(set = 3, binding = 0) uniform C { uint c; };
        void main() { results[0] = a; results[1] = b; results[2] = c; }";
    let descriptors = [at(3, 0, c), at(0, 9, a), at(3, 9, b), at(1, 9, c)];
    assert_eq!(compute(device, source, &descriptors, 3), [1, 20, 300]);
}

fn two_variables_on_one_binding_see_one_buffer(device: &mut dyn Device) {
    let source = "layout(binding = 0) buffer Floats { uint first; float second; };
        void main() { first = 7; second = 2.0; memoryBarrierBuffer(); results[2] = 9; }";
    assert_eq!(compute(device, source, &[], 3), [7, 2f32.to_bits(), 9]);
}

fn arrays_of_images_and_samplers_are_passed_to_functions(device: &mut dyn Device) {
    let images = [8.0, 80.0].map(|right| Resource::SampledImage(ramp(device, right)));
    let samplers = [Sampler::default(), linear()].map(Resource::Sampler);
    let mut descriptors = Vec::new();
    for (binding, resources) in [(1, images), (2, samplers)] {
        descriptors.extend(
            (0..)
                .zip(resources)
                .map(|(element, it)| Descriptor::new(binding, element, it)),
        );
    }
    // At 0.625 the right texel is the nearest, and has three quarters of the weight.
    let source = "layout(binding = 1) uniform texture2D images[2];
        layout(binding = 2) uniform sampler samplers[2];
        float look(texture2D image, sampler how) { return textureLod(sampler2D(image, how), vec2(0.625), 0).x; }
        float second(sampler both[2]) { return look(images[1], both[1]); }
        void main() {
            results[0] = uint(round(look(images[0], samplers[0])));
            results[1] = uint(round(look(images[0], samplers[1])));
            results[2] = uint(round(look(images[1], samplers[0])));
            results[3] = uint(round(second(samplers)));
        }";
    assert_eq!(compute(device, source, &descriptors, 4), [8, 6, 80, 60]);
}

fn a_combined_descriptor_serves_an_image_and_a_sampler(device: &mut dyn Device) {
    let texture = Resource::Texture(ramp(device, 8.0), linear());
    let source = "layout(binding = 1) uniform texture2D image;
        layout(binding = 1) uniform sampler how;
        void main() { results[0] = uint(round(textureLod(sampler2D(image, how), vec2(0.625), 0).x)); }";
    assert_eq!(compute(device, source, &[at(0, 1, texture)], 1), [6]);
}

fn each_entry_point_has_its_own_resources(device: &mut dyn Device) {
    let mut module = assemble_module(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %samples "samples"
        OpEntryPoint GLCompute %stores "stores"
        OpExecutionMode %samples LocalSize 1 1 1
        OpExecutionMode %stores LocalSize 1 1 1
        OpDecorate %how DescriptorSet 0
        OpDecorate %how Binding 0
        OpDecorate %buffer DescriptorSet 0
        OpDecorate %buffer Binding 0
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %five = OpConstant %uint 5
        %sampler = OpTypeSampler
        %block = OpTypeStruct %uint
        %sampler_pointer = OpTypePointer UniformConstant %sampler
        %block_pointer = OpTypePointer StorageBuffer %block
        %word_pointer = OpTypePointer StorageBuffer %uint
        %how = OpVariable %sampler_pointer UniformConstant
        %buffer = OpVariable %block_pointer StorageBuffer
        %samples = OpFunction %void None %function
        %first = OpLabel
        %loaded = OpLoad %sampler %how
        OpReturn
        OpFunctionEnd
        %stores = OpFunction %void None %function
        %second = OpLabel
        %word = OpAccessChain %word_pointer %buffer %zero
        OpStore %word %five
        OpReturn
        OpFunctionEnd"#,
    );
    // Up to SPIR-V 1.3 an entry point does not list its resources.
    module[1] = 0x0001_0300;
    let mut desc = ShaderDesc::new(Stage::Compute, &module);
    desc.entry_point = "stores";
    let shader = device.create_shader(&desc).unwrap();
    let result = buffer(device, &[0]);
    let descriptors = [at(0, 0, Resource::StorageBuffer(result))];
    device
        .dispatch(&Dispatch::new(shader, [1; 3], &descriptors))
        .unwrap();
    assert_eq!(words(device.read_buffer(result).unwrap()), [5]);
}

fn all_stages_share_one_range_of_push_constants(device: &mut dyn Device) {
    let vertex = format!(
        "layout(push_constant) uniform First {{ uint a, b; }};
        layout(location = 0) out uint sum;
        void main() {{ sum = a + b; gl_Position = {COVER}; }}"
    );
    let fragment = "layout(push_constant) uniform Second { layout(offset = 4) uint b; uint c; };
        layout(location = 0) flat in uint sum;
        layout(location = 0) out uint color;
        void main() { color = sum + 2 * b + c; }";
    let vertex = shader(device, Stage::Vertex, &vertex);
    let fragment = shader(device, Stage::Fragment, fragment);
    let constants = bytes(&[1, 10, 100]);
    let mut draw = draw_of(vertex, fragment, Topology::TriangleList);
    draw.push_constants = &constants;
    assert_eq!(render(device, &draw), [131; 16]);
}

fn an_output_may_be_wider_than_its_input(device: &mut dyn Device) {
    let vertex = format!(
        "layout(location = 0) out uvec4 wide;
        layout(location = 1) out uint next;
        void main() {{ wide = uvec4(1, 20, 5, 5); next = 300; gl_Position = {COVER}; }}"
    );
    let fragment = "layout(location = 0) flat in uvec2 narrow;
        layout(location = 1) flat in uint other;
        layout(location = 0) out uint color;
        void main() { color = narrow.x + narrow.y + other; }";
    let vertex = shader(device, Stage::Vertex, &vertex);
    let fragment = shader(device, Stage::Fragment, fragment);
    let draw = draw_of(vertex, fragment, Topology::TriangleList);
    assert_eq!(render(device, &draw), [321; 16]);
}

fn a_point_without_a_size_is_one_pixel(device: &mut dyn Device) {
    // The centres of the pixels (0, 0), (2, 0) and (0, 2), which are the corners of a triangle.
    let position = "vec4(gl_VertexIndex % 2 - 0.75, gl_VertexIndex / 2 - 0.75, 0, 1)";
    let corners = [1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0];
    let fragment = "layout(location = 0) out uint color; void main() { color = 1; }";
    let fragment = shader(device, Stage::Fragment, fragment);
    // By default glslang declares a `gl_PointSize` that it never writes.
    let vertex = shader(
        device,
        Stage::Vertex,
        &format!("void main() {{ gl_Position = {position}; }}"),
    );
    assert_eq!(
        render(device, &draw_of(vertex, fragment, Topology::PointList)),
        corners
    );

    let undeclared = format!(
        "out gl_PerVertex {{ vec4 gl_Position; }};
        void main() {{ gl_Position = {position}; }}"
    );
    let undeclared = shader(device, Stage::Vertex, &undeclared);
    assert_eq!(
        render(device, &draw_of(undeclared, fragment, Topology::PointList)),
        corners
    );

    let mut draw = draw_of(vertex, fragment, Topology::TriangleList);
    draw.polygon_mode = PolygonMode::Point;
    assert_eq!(render(device, &draw), corners);

    let geometry = "layout(triangles) in;
        layout(points, max_vertices = 3) out;
        void emit(vec4 position) { gl_Position = position; EmitVertex(); }
        void main() { for (int i = 0; i < 3; i++) emit(gl_in[i].gl_Position); }";
    let mut draw = draw_of(vertex, fragment, Topology::TriangleList);
    draw.geometry_shader = Some(shader(device, Stage::Geometry, geometry));
    assert_eq!(render(device, &draw), corners);

    let evaluation = "layout(triangles, point_mode) in;
        void main() {
            gl_Position = gl_TessCoord.x * gl_in[0].gl_Position
                + gl_TessCoord.y * gl_in[1].gl_Position + gl_TessCoord.z * gl_in[2].gl_Position;
        }";
    let mut draw = draw_of(vertex, fragment, Topology::PatchList);
    draw.tessellation = Some(Tessellation::new(
        shader(device, Stage::TessEval, evaluation),
        3,
    ));
    assert_eq!(render(device, &draw), corners);
}

/// The cpu device must have each of these, and a driver that lacks one must say so.
fn limits_are_those_of_a_desktop(device: &mut dyn Device) {
    let source = "layout(local_size_x = 1024) in;
        layout(set = 31, binding = 1000) buffer Result { uint result; };
        layout(push_constant) uniform Constants { uint constants[64]; };
        layout(binding = 0) uniform Large { uvec4 large[4096]; };
        shared uint words[16384];
        void main() {
            words[gl_LocalInvocationIndex * 16 + 15] = gl_LocalInvocationIndex;
            barrier();
            if (gl_LocalInvocationIndex == 0) result = words[16383] + constants[63] + large[4095].w;
        }";
    let result = buffer(device, &[0]);
    let large = buffer(device, &[20_000; 16384]);
    let descriptors = [
        at(31, 1000, Resource::StorageBuffer(result)),
        at(0, 0, Resource::UniformBuffer(large)),
    ];
    let constants = bytes(&[300_000; 64]);
    let module = glsl("comp", source);
    let ran = device
        .create_shader(&ShaderDesc::new(Stage::Compute, &module))
        .and_then(|shader| {
            let mut dispatch = Dispatch::new(shader, [1; 3], &descriptors);
            dispatch.push_constants = &constants;
            device.dispatch(&dispatch)
        });
    if !matches!(
        ran,
        Err(Error::Unsupported(Unsupported::DriverLimit { .. }))
    ) {
        ran.unwrap();
        assert_eq!(words(device.read_buffer(result).unwrap()), [321_023]);
    }
}
