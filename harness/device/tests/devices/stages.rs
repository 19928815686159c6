//! The stages between vertices and fragments, seen through transform feedback.
//!
//! glslang gives them blocks and vectors where snout's compiler gives them scalars.

use snout_device::{
    Device, Draw, Error, Feedback, Result, ShaderDesc, Stage, Tessellation, Topology, Viewport,
};

use crate::support::{devices, glsl, words};

tests! {
    geometry_invocations_come_out_in_order,
    patches_carry_blocks_and_patch_variables,
    structs_with_doubles_are_aligned,
    the_stages_must_fit_the_topology,
}

const NUMBERED: &str = "
    layout(location = 0) out Data { int id; } data;
    void main() { data.id = gl_VertexIndex; gl_Position = vec4(0, 10 * gl_VertexIndex, 0, 1); }";

/// The shaders of a draw, by their file suffixes.
type Sources<'a> = &'a [(&'a str, &'a str)];

/// The words of buffer 0, and the primitives recorded and generated, on which all tunings agree.
fn record(
    sources: Sources,
    topology: Topology,
    count: u32,
    size: usize,
) -> Result<(Vec<u32>, [u32; 2])> {
    let modules: Vec<_> = sources
        .iter()
        .map(|&(suffix, text)| (suffix, glsl(suffix, text)))
        .collect();
    let mut results = Vec::new();
    for mut device in devices() {
        let mut shader = |suffix, stage| {
            let module = modules.iter().find(|module| module.0 == suffix)?;
            Some(
                device
                    .create_shader(&ShaderDesc::new(stage, &module.1))
                    .unwrap(),
            )
        };
        let vertex = shader("vert", Stage::Vertex).unwrap();
        let mut draw = Draw::new(vertex, topology, count, Viewport::new(0.0, 0.0, 1.0, 1.0));
        draw.geometry_shader = shader("geom", Stage::Geometry);
        draw.tessellation = shader("tese", Stage::TessEval).map(|id| Tessellation::new(id, 2));
        if let Some(tessellation) = &mut draw.tessellation {
            tessellation.control_shader = shader("tesc", Stage::TessControl);
        }
        let buffer = device.create_buffer(size * 4)?;
        let mut feedback = Feedback::new(device.create_buffer(Feedback::COUNTS_SIZE)?);
        feedback.buffers[0] = Some(buffer);
        draw.feedback = Some(feedback);
        draw.rasterizer_discard = true;
        device.draw(&draw)?;
        let counts = words(device.read_buffer(feedback.counts)?);
        results.push((words(device.read_buffer(buffer)?), [counts[0], counts[2]]));
    }
    assert!(results.iter().all(|result| *result == results[0]));
    Ok(results.swap_remove(0))
}

/// Lanes emit different numbers of vertices, over more than one batch, and the third is dropped.
fn geometry_invocations_come_out_in_order() {
    let geometry = "
        layout(points, invocations = 3) in;
        layout(points, max_vertices = 2) out;
        layout(location = 0) in Data { int id; } data[];
        layout(location = 0, xfb_offset = 0) out int number;
        void main() {
            for (int i = 0; i < (data[0].id + gl_InvocationID) % 4; i++) {
                number = 100 * gl_PrimitiveIDIn + 10 * gl_InvocationID + i;
                EmitVertex();
            }
        }";
    let mut expected = Vec::new();
    for id in 0..100 {
        for invocation in 0..3 {
            let emitted = ((id + invocation) % 4).min(2);
            expected.extend((0..emitted).map(|i| 100 * id + 10 * invocation + i));
        }
    }
    let sources = [("vert", NUMBERED), ("geom", geometry)];
    let count = expected.len();
    let recorded = record(&sources, Topology::PointList, 100, count);
    assert_eq!(recorded, Ok((expected, [count as u32; 2])));
}

fn patches_carry_blocks_and_patch_variables() {
    let control = "
        layout(vertices = 3) out;
        layout(location = 0) in Data { int id; } data[];
        layout(location = 0) out ivec2 pair[];
        layout(location = 1) patch out Whole { int sum; } whole;
        void main() {
            int from = gl_InvocationID % gl_PatchVerticesIn;
            pair[gl_InvocationID] = ivec2(data[from].id, gl_in[from].gl_Position.y);
            barrier();
            whole.sum = pair[0].x + pair[1].x + pair[2].x;
            gl_TessLevelOuter[0] = 1.0;
            gl_TessLevelOuter[1] = 1.0;
        }";
    let evaluation = "
        layout(isolines) in;
        layout(location = 0) in ivec2 pair[];
        layout(location = 1) patch in Whole { int sum; } whole;
        layout(location = 0, xfb_offset = 0) out ivec2 seen;
        void main() { seen = ivec2(pair[int(gl_TessCoord.x)].y, whole.sum); }";
    let sources = [("vert", NUMBERED), ("tesc", control), ("tese", evaluation)];
    let expected = vec![0, 1, 10, 1, 20, 7, 30, 7];
    assert_eq!(
        record(&sources, Topology::PatchList, 5, 8),
        Ok((expected, [2, 2]))
    );
}

fn structs_with_doubles_are_aligned() {
    let vertex = "
        struct Mixed { uint first; double wide; uint last; };
        layout(location = 0, xfb_offset = 8) out Mixed mixed;
        void main() { mixed = Mixed(1, packDouble2x32(uvec2(2, 3)), 4); }";
    let expected = vec![0, 0, 1, 0, 2, 3, 4, 0, 0];
    let recorded = record(&[("vert", vertex)], Topology::PointList, 2, 9);
    assert_eq!(recorded, Ok((expected, [1, 2])));
}

fn the_stages_must_fit_the_topology() {
    let lines = "layout(lines) in; layout(points, max_vertices = 1) out; void main() {}";
    let quads = "layout(quads) in; void main() {}";
    for (later, topology) in [
        (("geom", lines), Topology::TriangleList),
        (("geom", lines), Topology::LineListWithAdjacency),
        (("geom", lines), Topology::PatchList),
        (("tese", quads), Topology::LineList),
    ] {
        let recorded = record(&[("vert", NUMBERED), later], topology, 4, 1);
        assert!(
            matches!(recorded, Err(Error::InvalidCommand(_))),
            "{topology:?}"
        );
    }
}
