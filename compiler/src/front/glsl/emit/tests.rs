use crate::Stage::{Compute, Fragment, Geometry, TessControl, TessEval, Vertex};
use crate::front::Options;
use crate::front::glsl::testing::link;
use crate::front::glsl::translate;
use crate::{Api, ProgramSource, UnitSource};

/// The words of a constant expression of a scalar or vector type, by way of a uniform's initialiser.
fn words(ty: &str, expression: &str, force_abs_sqrt: bool) -> Vec<u32> {
    let text = format!(
        "#version 450\nlayout(local_size_x = 1) in; uniform {ty} u = {expression}; void main() {{ u; }}"
    );
    let source = ProgramSource::new(Api::Core).unit(UnitSource::new(Compute, &text));
    let options = Options {
        force_abs_sqrt,
        ..Options::default()
    };
    let block = translate(&source, options)
        .unwrap()
        .reflection
        .default_block;
    block
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect()
}

fn vec4(expression: &str) -> Vec<f32> {
    words("vec4", expression, false)
        .into_iter()
        .map(f32::from_bits)
        .collect()
}

#[test]
fn matrices_are_column_major() {
    assert_eq!(
        vec4("vec4(mat2(1, 2, 3, 4) * vec2(1, 10), vec2(1, 10) * mat2(1, 2, 3, 4))"),
        [31.0, 42.0, 21.0, 43.0]
    );
    assert_eq!(
        vec4("vec4(mat3x2(1, 2, 3, 4, 5, 6) * mat2x3(1, 0, 1, 0, 1, 0))"),
        [6.0, 8.0, 3.0, 4.0]
    );
    assert_eq!(
        vec4("vec4(inverse(mat2(1, 2, 3, 4)))"),
        [-2.0, 1.0, 1.5, -0.5]
    );
    assert_eq!(
        vec4("vec4(outerProduct(vec2(1, 2), vec2(3, 4)))"),
        [3.0, 6.0, 4.0, 8.0]
    );
    assert_eq!(
        vec4("mat4(mat2(7))[1] + mat4(mat2(7))[3]"),
        [0.0, 7.0, 0.0, 1.0]
    );
}

#[test]
fn packing_puts_the_first_component_lowest() {
    let packed = "uvec4(packUnorm4x8(vec4(0, 1, 0.2, 9)), packSnorm2x16(vec2(-1, 1)), packHalf2x16(vec2(1, -2)), 0)";
    assert_eq!(
        words("uvec4", packed, false),
        [0xff33_ff00, 0x7fff_8001, 0xc000_3c00, 0]
    );
    assert_eq!(vec4("unpackSnorm4x8(0x7f008180u)"), [-1.0, -1.0, 0.0, 1.0]);
}

#[test]
fn force_abs_sqrt_holds_for_constants() {
    let roots = words("vec2", "vec2(sqrt(-4.0), inversesqrt(-4.0))", true);
    assert_eq!(roots[..2], [2.0f32.to_bits(), 0.5f32.to_bits()]);
}

fn compute_ir(text: &str) -> String {
    let text = format!("layout(local_size_x = 1) in; {text}");
    link(450, &[(Compute, &text)]).shaders[0].module.to_string()
}

#[test]
fn cases_that_fall_through_become_one() {
    insta::assert_snapshot!(compute_ir(
        "shared int x;
         void main() {
             switch (x) { case 1: x = 10; default: x = 20; case 3: x = 30; break; case 4: x = 40; }
         }"
    ));
}

#[test]
fn each_continue_of_a_do_loop_reaches_one_test() {
    insta::assert_snapshot!(compute_ir(
        "shared bool a, b; void main() { do { if (a) continue; a = true; } while (b); }"
    ));
}

#[test]
fn out_parameters_are_results() {
    insta::assert_snapshot!(compute_ir(
        "shared float x, y; int f(inout float a, out int b) { a += 1.0; b = 2; return 3; }
         void main() { f(x, y); }"
    ));
}

#[test]
fn a_row_major_matrix_swaps_its_indices() {
    insta::assert_snapshot!(compute_ir(
        "layout(std430, row_major) buffer B { mat2x3 m; bool b; }; void main() { b = m[1][2] < 0.0; }"
    ));
}

#[test]
fn every_loop_is_listed_in_source_order() {
    let text = "layout(local_size_x = 1) in; void late();
        void main() { late(); while (false) {} }
        void uncalled() { for (;;) {
            do {} while (true); } }
        void late() { return; for (;;) {} }";
    let linked = link(450, &[(Compute, text)]);
    let loops = linked.shaders[0]
        .module
        .loops
        .values()
        .map(|it| (&*it.function, it.line));
    assert_eq!(
        loops.collect::<Vec<_>>(),
        [("main", 2), ("uncalled", 3), ("uncalled", 4), ("late", 5)]
    );
}

#[test]
fn all_five_graphics_stages_link_to_valid_modules() {
    let vertex =
        "in dvec3 a; out V { dvec3 d; } o; void main() { o.d = a; gl_Position = vec4(a, 1); }";
    let control =
        "layout(vertices = 3) out; in V { dvec3 d; } i[]; out vec2 t[][2]; patch out int p;
        void main() {
            t[gl_InvocationID][gl_PrimitiveID] = vec2(i[gl_InvocationID].d);
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            barrier(); p = 1; gl_TessLevelOuter[p] = t[0][1].x;
        }";
    let evaluation = "layout(triangles) in; in vec2 t[][2]; patch in int p; out vec2 e;
        void main() { e = t[p][p] * gl_TessCoord.xy; gl_Position = gl_in[0].gl_Position; }";
    let geometry =
        "layout(triangles) in; layout(points, max_vertices = 3) out; in vec2 e[]; out vec2 g;
        void main() { for (int i = 0; i < e.length(); i++) { g = e[i]; EmitVertex(); } }";
    let fragment = "in vec2 g; out vec4 c; uniform sampler2DShadow s;
        void main() {
            const ivec2 offsets[4] = ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3));
            c = textureGatherOffsets(s, interpolateAtSample(g, 1), 0.5, offsets) + textureProj(s, g.xyxy);
        }";
    let units = [
        (Vertex, vertex),
        (TessControl, control),
        (TessEval, evaluation),
        (Geometry, geometry),
        (Fragment, fragment),
    ];
    assert_eq!(link(450, &units).shaders.len(), 5);
}
