//! Each limit on both of its sides.

use std::cell::Cell;

use snout_device::cpu::{CpuDevice, Tuning};
use snout_device::limits::{self, Limit};
use snout_device::{
    Color, Device, Dispatch, Draw, Error, Format, ImageDesc, Options, Rect, Result, ShaderDesc,
    ShaderId, Stage, Tessellation, Topology, Viewport,
};

use crate::support::{assemble_module, glsl};

tests! {
    every_limit_is_tested,
    of_time,
    clears_and_reads_are_priced_by_their_bytes,
    of_memory,
    wider_batches_are_announced,
    of_the_size_of_a_shader,
    of_the_interface_of_a_shader,
}

/// A limit, the margin for what the device adds to its count, and an attempt at a given amount.
type Case = (Limit, u64, fn(&mut CpuDevice, u64) -> Result<()>);

const TIME: &[Case] = &[
    // A trip is a block, an addition and a comparison.
    (limits::STEPS, 8, |device, n| {
        let constants = format!("%trips = OpConstant %uint {}", n.div_ceil(3));
        let body = "OpBranch %top
            %top = OpLabel
            %count = OpPhi %uint %zero %entry %next %top
            %next = OpIAdd %uint %count %one
            %more = OpULessThan %bool %next %trips
            OpLoopMerge %end %top None
            OpBranchConditional %more %top %end
            %end = OpLabel";
        dispatch(device, &compute(1, &constants, body), 1)
    }),
    // Clearing 16 bytes is a unit.
    (limits::WORK, 0, |device, n| {
        let whole = ImageDesc::new(Format::R8Uint, 16_384, 16_384);
        let image = device.create_image(&whole)?.into();
        let mut clear = |rect| device.clear(image, rect, Color::default());
        (0..n >> 24).try_for_each(|_| clear(whole.rect()))?;
        (0..n % (1 << 24)).try_for_each(|_| clear(Rect::new(0, 0, 16, 1)))
    }),
    (limits::VERTICES, 0, |device, n| {
        let draw = points(device, "", n)?;
        device.draw(&draw)
    }),
    (limits::INVOCATIONS, 0, |device, n| {
        dispatch(device, &compute(1024, "", ""), n.div_ceil(1024))
    }),
];

const MEMORY: &[Case] = &[
    (limits::BUFFER_BYTES, 0, |device, n| {
        device.create_buffer(n as usize).map(drop)
    }),
    (limits::IMAGE_SIDE, 0, |device, n| image(device, n, 1)),
    (limits::IMAGE_BYTES, 0, |device, n| {
        image(device, 16_384, n.div_ceil(4 * 16_384))
    }),
    (limits::MEMORY, 0, |device, n| {
        (0..n >> 27).try_for_each(|_| image(device, 16_384, 2048))?;
        device.create_buffer(n as usize % (1 << 27)).map(drop)
    }),
    (limits::GENERATED_VERTICES, 0, |device, n| {
        let geometry = format!(
            "layout(points) in; layout(points, max_vertices = 256) out;
            void main() {{
                for (int i = min({n} - 256 * gl_PrimitiveIDIn, 256); i > 0; i--) EmitVertex();
            }}"
        );
        let mut draw = points(device, "", n.div_ceil(256))?;
        draw.geometry_shader = Some(shader(device, Stage::Geometry, &glsl("geom", &geometry))?);
        device.draw(&draw)
    }),
    (limits::VERTEX_WORDS, 0, |device, n| {
        let draw = points(
            device,
            "layout(location = 0) out vec4 a[16];",
            n.div_ceil(64),
        )?;
        device.draw(&draw)
    }),
];

const SIZE: &[Case] = &[
    // Storing an array takes an instruction for each element.
    (limits::SHADER_INSTRUCTIONS, 4096, |device, n| {
        let stores = each(n.div_ceil(4096), |_| "OpStore %variable %null\n".into());
        let declarations = array("Private", 4096) + NULL;
        decode(device, Stage::Compute, &compute(1, &declarations, &stores))
    }),
    (limits::SHADER_WORDS, 100, |device, n| {
        decode(
            device,
            Stage::Compute,
            &compute(1, &array("Private", n), ""),
        )
    }),
    (limits::LISTED_WORDS, 8192, |device, n| {
        let copy = |i| format!("%copy{i} = OpCopyObject %array %null\n");
        let declarations = array("Private", 4096) + NULL;
        let copies = each(n.div_ceil(4096), copy);
        decode(device, Stage::Compute, &compute(1, &declarations, &copies))
    }),
    (limits::SHARED_WORDS, 0, |device, n| {
        let declarations = array("Workgroup", n - 1)
            + "%to_word = OpTypePointer Workgroup %uint %word = OpVariable %to_word Workgroup";
        decode(device, Stage::Compute, &compute(1, &declarations, ""))
    }),
    (limits::WORKGROUP_WORDS, 100 * 1024, |device, n| {
        let declarations = array("Private", n.div_ceil(1024));
        decode(device, Stage::Compute, &compute(1024, &declarations, ""))
    }),
];

const INTERFACE: &[Case] = &[
    (limits::WORKGROUP_SIZE, 0, |device, n| {
        dispatch(device, &compute(n, "", ""), 1)
    }),
    // Null pointers, shared memory and push constants take a slot each.
    (limits::DESCRIPTORS, 3, |device, n| {
        let text = format!(
            "layout(binding = 0) buffer B {{ int x; }} b[{n}]; void main() {{ b[0].x = 1; }}"
        );
        decode(device, Stage::Compute, &glsl("comp", &text))
    }),
    (limits::LOCATIONS, 0, |device, n| {
        points(device, &format!("layout(location = 0) out vec4 a[{n}];"), 1).map(drop)
    }),
    (limits::CLIP_DISTANCES, 0, |device, n| {
        let header = "OpEntryPoint Vertex %main \"main\" %variable
            OpDecorate %variable BuiltIn ClipDistance";
        decode(
            device,
            Stage::Vertex,
            &module(header, &array("Output", n), ""),
        )
    }),
    (limits::PATCH_VERTICES, 0, |device, n| {
        let evaluation = glsl("tese", "layout(quads) in; void main() {}");
        let evaluation = shader(device, Stage::TessEval, &evaluation)?;
        let mut draw = points(device, "", n)?;
        draw.topology = Topology::PatchList;
        draw.tessellation = Some(Tessellation::new(evaluation, n as u32));
        device.draw(&draw)
    }),
    (limits::EMITTED_VERTICES, 0, |device, n| {
        geometry(device, &format!("OpExecutionMode %main OutputVertices {n}"))
    }),
    (limits::GEOMETRY_INVOCATIONS, 0, |device, n| {
        geometry(device, &format!("OpExecutionMode %main Invocations {n}"))
    }),
    (limits::USED_STREAMS, 0, |device, n| {
        geometry(device, &captured(0, n - 1))
    }),
    (limits::USED_FEEDBACK_BUFFERS, 0, |device, n| {
        geometry(device, &captured(n - 1, 0))
    }),
];

fn every_limit_is_tested() {
    let cases = [TIME, MEMORY, SIZE, INTERFACE].concat();
    let tested: Vec<_> = cases.iter().map(|case| case.0).collect();
    // Only the Vulkan device has this one, and its test is beside its check.
    let of_vulkan = [limits::ADDRESSED_BUFFERS, limits::PORT_PARTS];
    let of_cpu = limits::ALL.iter().filter(|it| !of_vulkan.contains(it));
    assert_eq!(
        tested.iter().collect::<Vec<_>>(),
        of_cpu.collect::<Vec<_>>()
    );
}

fn of_time() {
    check_sides(TIME);
}

fn of_memory() {
    check_sides(MEMORY);
}

fn of_the_size_of_a_shader() {
    check_sides(SIZE);
}

fn of_the_interface_of_a_shader() {
    check_sides(INTERFACE);
}

fn check_sides(cases: &[Case]) {
    for &(limit, margin, attempt) in cases {
        let within = attempt(&mut CpuDevice::new(), limit.maximum - margin);
        assert_eq!(within, Ok(()), "{limit}");
        let past = attempt(&mut CpuDevice::new(), limit.maximum + 1);
        let is_named = |error: &_| ToString::to_string(error).contains(&limit.to_string());
        assert!(past.as_ref().is_err_and(is_named), "{limit}: {past:?}");
    }
}

fn each(count: u64, text: impl Fn(u64) -> String) -> String {
    (0..count).map(text).collect()
}

/// Declares `%variable`, of the type `%array`.
fn array(class: &str, length: u64) -> String {
    format!(
        "%length = OpConstant %uint {length}
        %array = OpTypeArray %uint %length
        %pointer = OpTypePointer {class} %array
        %variable = OpVariable %pointer {class}\n"
    )
}

const NULL: &str = "%null = OpConstantNull %array";

fn module(header: &str, declarations: &str, body: &str) -> Vec<u32> {
    assemble_module(&format!(
        "OpCapability Shader
        OpMemoryModel Logical GLSL450
        {header}
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %one = OpConstant %uint 1
        {declarations}
        %main = OpFunction %void None %function
        %entry = OpLabel
        {body}
        OpReturn
        OpFunctionEnd"
    ))
}

fn compute(lanes: u64, declarations: &str, body: &str) -> Vec<u32> {
    let header = format!(
        "OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize {lanes} 1 1"
    );
    module(&header, declarations, body)
}

/// Decodes a geometry shader whose one output is `%variable`.
fn geometry(device: &mut CpuDevice, header: &str) -> Result<()> {
    let header = format!(
        "OpEntryPoint Geometry %main \"main\" %variable
        OpExecutionMode %main InputPoints
        OpExecutionMode %main OutputPoints
        {header}
        OpDecorate %variable Location 0"
    );
    decode(
        device,
        Stage::Geometry,
        &module(&header, &array("Output", 1), ""),
    )
}

fn captured(buffer: u64, stream: u64) -> String {
    format!(
        "OpExecutionMode %main Xfb
        OpDecorate %variable XfbBuffer {buffer}
        OpDecorate %variable XfbStride 4
        OpDecorate %variable Offset 0
        OpDecorate %variable Stream {stream}"
    )
}

fn shader(device: &mut CpuDevice, stage: Stage, module: &[u32]) -> Result<ShaderId> {
    device.create_shader(&ShaderDesc::new(stage, module))
}

fn decode(device: &mut CpuDevice, stage: Stage, module: &[u32]) -> Result<()> {
    shader(device, stage, module).map(drop)
}

fn dispatch(device: &mut CpuDevice, module: &[u32], groups: u64) -> Result<()> {
    let shader = shader(device, Stage::Compute, module)?;
    device.dispatch(&Dispatch::new(shader, [groups as u32, 1, 1], &[]))
}

fn image(device: &mut CpuDevice, width: u64, height: u64) -> Result<()> {
    let desc = ImageDesc::new(Format::Rgba8Unorm, width as u32, height as u32);
    device.create_image(&desc).map(drop)
}

/// A draw that rasterises nothing, with a vertex shader that has these declarations.
fn points(device: &mut CpuDevice, declarations: &str, count: u64) -> Result<Draw<'static>> {
    let module = glsl("vert", &format!("{declarations} void main() {{}}"));
    let vertex = shader(device, Stage::Vertex, &module)?;
    let viewport = Viewport::new(0.0, 0.0, 1.0, 1.0);
    let mut draw = Draw::new(vertex, Topology::PointList, count as u32, viewport);
    draw.rasterizer_discard = true;
    Ok(draw)
}

/// 256 by 256 texels are 4,096 units at one byte each, and 65,536 at sixteen.
fn clears_and_reads_are_priced_by_their_bytes() {
    let mut options = Options::default();
    options.work_limit = 30_000;
    for (format, fits) in [(Format::R8Uint, true), (Format::Rgba32Uint, false)] {
        for reads in [false, true] {
            let mut device = CpuDevice::new();
            device.reset(&options);
            let whole = ImageDesc::new(format, 256, 256);
            let image = device.create_image(&whole).unwrap().into();
            let outcome = match reads {
                true => device.read_image(image, whole.rect(), &mut |_| {}),
                false => device.clear(image, whole.rect(), Color::default()),
            };
            match fits {
                true => outcome.unwrap(),
                false => assert!(
                    matches!(outcome, Err(Error::WorkLimit { .. })),
                    "{outcome:?}"
                ),
            }
        }
    }
}

/// A warm shader without side effects has four times the lanes in a batch.
fn wider_batches_are_announced() {
    thread_local!(static MOST: Cell<u64> = const { Cell::new(0) });
    let [cold, warm] = [usize::MAX, 0].map(|warm_lanes| {
        let mut tuning = Tuning::default();
        tuning.warm_lanes = warm_lanes;
        let mut device = CpuDevice::with_tuning(&tuning);
        device.before_growing(|bytes| MOST.set(MOST.get().max(bytes)));
        let draw = points(&mut device, "", 1).unwrap();
        device.draw(&draw).unwrap();
        MOST.take()
    });
    assert_eq!(warm, 4 * cold);
}
