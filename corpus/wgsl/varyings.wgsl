// Halves and an integer go from one stage to the next. The right half of the window is discarded,
// and keeps the clear colour.
enable f16;

struct Vertex {
    @builtin(position) position: vec4f,
    @location(0) tint: vec2h,
    @location(1) @interpolate(flat) quarters: i32,
}

@vertex
fn place(@location(0) corner: vec4f) -> Vertex {
    return Vertex(corner, vec2h(0.25, f16(corner.w)), -3);
}

@fragment
fn shade(vertex: Vertex) -> @location(0) vec4h {
    if vertex.position.x > 4 {
        discard;
    }
    return vec4h(vertex.tint, f16(vertex.quarters) / -4, 1);
}
