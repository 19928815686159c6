use crate::CompileError;
use crate::Stage::{self, Compute, Fragment, Geometry, Vertex};
use crate::front::glsl::testing::{link, try_link};
use crate::interface::reflection::{
    AttributeSource, Block, FixedAttribute, LightField, Reflection, State, UniformStorage,
};

const COMPUTE: &str = "layout(local_size_x = 1) in;";
const POSITION: &str = "void main() { gl_Position = vec4(0); }";

fn compute(text: &str) -> Reflection {
    link(450, &[(Compute, &format!("{COMPUTE} {text}"))]).reflection
}

/// The name, offset, array stride and matrix stride of each member.
fn placements(block: &Block) -> Vec<(&str, u32, u32, u32)> {
    let members = block
        .members
        .iter()
        .map(|member| (&*member.name, member.placement));
    members
        .map(|(name, at)| (name, at.offset, at.array_stride, at.matrix_stride))
        .collect()
}

const MEMBERS: &str = "float a; vec3 b; float c; vec2 d[2]; mat2x3 e; layout(row_major) mat2x3 f;
    Inner g[2]; bool h; dvec3 i;";
const INNER: &str = "struct Inner { float x; vec2 y; };";

#[test]
fn std140_rounds_arrays_and_structs_up_to_a_vec4() {
    let reflection = compute(&format!(
        "{INNER} layout(std140) uniform B {{ {MEMBERS} }}; void main() {{}}"
    ));
    let expected = [
        ("a", 0, 0, 0),
        ("b", 16, 0, 0),
        ("c", 28, 0, 0),
        ("d", 32, 16, 0),
        ("e", 64, 0, 16),
        ("f", 96, 0, 16),
        ("g[0].x", 144, 0, 0),
        ("g[0].y", 152, 0, 0),
        ("g[1].x", 160, 0, 0),
        ("g[1].y", 168, 0, 0),
        ("h", 176, 0, 0),
        ("i", 192, 0, 0),
    ];
    assert_eq!(placements(&reflection.uniform_blocks[0]), expected);
    assert_eq!(reflection.uniform_blocks[0].size, 224);
}

#[test]
fn std430_does_not() {
    let reflection = compute(&format!(
        "{INNER} layout(std430) buffer B {{ {MEMBERS} }}; void main() {{}}"
    ));
    let expected = [
        ("a", 0, 0, 0),
        ("b", 16, 0, 0),
        ("c", 28, 0, 0),
        ("d", 32, 8, 0),
        ("e", 48, 0, 16),
        ("f", 80, 0, 8),
        ("g[0].x", 104, 0, 0),
        ("g[0].y", 112, 0, 0),
        ("h", 136, 0, 0),
        ("i", 160, 0, 0),
    ];
    assert_eq!(placements(&reflection.storage_blocks[0]), expected);
}

#[test]
fn offset_and_align_move_members() {
    let reflection = compute(
        "layout(std430) buffer B {
            layout(offset = 8) float a; layout(align = 64) float b; float c;
            layout(offset = 100, align = 16) float d; uint rest[];
        } named; void main() {}",
    );
    let block = &reflection.storage_blocks[0];
    let expected = [
        ("B.a", 8, 0, 0),
        ("B.b", 64, 0, 0),
        ("B.c", 68, 0, 0),
        ("B.d", 112, 0, 0),
        ("B.rest", 116, 4, 0),
    ];
    assert_eq!(placements(block), expected);
    assert_eq!(block.members[4].array_size, Some(0));
}

#[test]
fn arrays_of_blocks_take_consecutive_bindings() {
    let reflection = compute("layout(binding = 3) uniform B { int x; } b[2][3]; void main() {}");
    let block = &reflection.uniform_blocks[5];
    assert_eq!(
        (
            &block.subscripts[..],
            block.binding,
            block.descriptor.unwrap().element
        ),
        (&[1, 2][..], 8, 5)
    );
}

#[test]
fn only_uniforms_that_main_can_reach_are_active() {
    let reflection = compute(
        "uniform float used, unused, uncalled; shared float sink;
         void f() { sink = uncalled; } void main() { sink = used * 0.0; }",
    );
    let names: Vec<_> = reflection
        .uniforms
        .iter()
        .map(|uniform| &*uniform.name)
        .collect();
    assert_eq!(names, ["used"]);
}

#[test]
fn locations_go_around_explicit_ones() {
    let reflection = compute(
        "uniform float a[2]; layout(location = 1) uniform float unused; uniform float b;
         layout(location = 4) uniform float c; shared float sink; void main() { sink = a[1] + b + c; }",
    );
    let locations: Vec<_> = reflection
        .uniforms
        .iter()
        .map(|uniform| uniform.location)
        .collect();
    assert_eq!(locations, [Some(2), Some(5), Some(4)]);
}

#[test]
fn initialisers_are_in_the_default_block() {
    let reflection = compute(
        "uniform mat2 m = mat2(1, 2, 3, 4); shared float sink; void main() { sink = m[0][0]; }",
    );
    let (words, _) = reflection.default_block.as_chunks();
    let floats: Vec<f32> = words.iter().map(|&word| f32::from_le_bytes(word)).collect();
    assert_eq!(floats, [1.0, 2.0, 0.0, 0.0, 3.0, 4.0, 0.0, 0.0]);
}

#[test]
fn samplers_of_one_type_share_a_descriptor_array() {
    let reflection = compute(
        "struct S { sampler2D a[2]; sampler3D b; }; uniform S s[2]; shared vec4 sink;
         void main() { sink = texture(s[1].a[1], vec2(0)); }",
    );
    let descriptors = reflection
        .uniforms
        .iter()
        .map(|uniform| match uniform.storage {
            UniformStorage::Opaque { descriptor, .. } => {
                (&*uniform.name, descriptor.binding, descriptor.element)
            }
            other => panic!("{other:?}"),
        });
    let expected = [
        ("s[0].a", 1, 0),
        ("s[0].b", 2, 0),
        ("s[1].a", 1, 2),
        ("s[1].b", 2, 1),
    ];
    assert_eq!(descriptors.collect::<Vec<_>>(), expected);
}

#[test]
fn an_open_array_holds_the_highest_index_of_any_stage() {
    let vertex = "uniform vec4 u[]; void main() { gl_Position = u[1]; }";
    let fragment = "uniform vec4 u[]; void main() { gl_FragColor = u[4]; }";
    let reflection = link(110, &[(Vertex, vertex), (Fragment, fragment)]).reflection;
    assert_eq!(reflection.uniforms[0].array_size, Some(5));
}

#[test]
fn state_lies_where_std140_puts_the_fields() {
    let vertex = "void main() { gl_Position = gl_LightSource[1].position; }";
    let reflection = link(110, &[(Vertex, vertex)]).reflection;
    let offset = |state| {
        reflection
            .state
            .iter()
            .find(|slot| slot.state == state)
            .map(|slot| slot.offset)
    };
    // Five `vec4`s, a `vec3` and six floats are 116 bytes, so an element takes 128.
    assert_eq!(offset(State::Light(0, LightField::SpotExponent)), Some(92));
    assert_eq!(
        offset(State::Light(1, LightField::Position)),
        Some(128 + 48)
    );
}

#[test]
fn a_wide_attribute_takes_one_gl_location_and_two_of_the_device() {
    let vertex = "layout(location = 1) in dvec4 a; in dmat2x3 b; in float c;
        void main() { gl_Position = vec4(a.x + b[1].z + c); }";
    let attributes = link(410, &[(Vertex, vertex)]).reflection.attributes;
    let places: Vec<_> = attributes
        .iter()
        .map(|it| (it.source, it.device_location))
        .collect();
    let generic = AttributeSource::Generic;
    assert_eq!(places, [(generic(1), 0), (generic(2), 2), (generic(0), 6)]);
}

#[test]
fn a_missing_stage_is_supplied() {
    let linked = link(
        110,
        &[(Fragment, "void main() { gl_FragColor = gl_TexCoord[0]; }")],
    );
    let stages: Vec<_> = linked
        .shaders
        .iter()
        .map(|it| (it.module.stage, it.supplied))
        .collect();
    assert_eq!(stages, [(Vertex, true), (Fragment, false)]);
    let sources = linked
        .reflection
        .attributes
        .iter()
        .map(|attribute| attribute.source);
    let expected =
        [FixedAttribute::Vertex, FixedAttribute::TexCoord(0)].map(AttributeSource::Fixed);
    assert_eq!(sources.collect::<Vec<_>>(), expected);
}

#[track_caller]
fn assert_fails(version: u16, units: &[(Stage, &str)], message: &str) {
    match try_link(version, units) {
        Err(CompileError::Link(diagnostics)) => assert_eq!(diagnostics[0].message, message),
        Err(other) => panic!("{other}"),
        Ok(_) => panic!("it linked"),
    }
}

#[test]
fn functions_must_be_defined_once_and_not_recur() {
    let fails =
        |text, message| assert_fails(150, &[(Vertex, text), (Vertex, "void g() {}")], message);
    fails("void f() {}", "the vertex shader has no `main`");
    fails(
        "void f(); void main() { f(); }",
        "the function `f` is never defined",
    );
    fails(
        "void g() {} void main() {}",
        "the function `g` is defined twice",
    );
    fails(
        "int g(); void main() {}",
        "the function `g` is declared differently from its definition",
    );
    fails(
        "void a(); void b() { a(); } void a() { b(); } void main() {}",
        "the function `a` is recursive",
    );
    link(
        150,
        &[(Vertex, "void f(); void main() { if (1 > 2) f(); }")],
    );
}

#[test]
fn declarations_of_a_global_must_agree() {
    let fails = |first, second, what| {
        let message = format!("`x` is declared with different {what}");
        assert_fails(
            430,
            &[(Vertex, first), (Vertex, second), (Vertex, POSITION)],
            &message,
        );
    };
    fails("float x;", "int x;", "types");
    fails("float x;", "uniform float x;", "storage qualifiers");
    fails(
        "uniform float x = 1.0;",
        "uniform float x = 2.0;",
        "initialisers",
    );
    fails(
        "layout(location = 0) out float x;",
        "layout(location = 1) out float x;",
        "locations",
    );
    fails("uniform x { int a; };", "uniform x { int b; };", "members");
    fails(
        "float x[2];",
        "float x[]; void f() { x[2] = 0.0; }",
        "sizes, and an index is past the end of one",
    );
}

#[test]
fn inputs_must_match_outputs() {
    let fails = |output: &str, input: &str, message| {
        let vertex = format!("{output} {POSITION}");
        let fragment = format!("{input} out vec4 color; void main() {{ color = vec4(v); }}");
        assert_fails(150, &[(Vertex, &vertex), (Fragment, &fragment)], message);
    };
    fails(
        "",
        "in float v;",
        "`v` is not an output of the vertex shader",
    );
    fails(
        "out vec4 v;",
        "in float v;",
        "`v` does not match the vertex shader's output: `float` against `vec4`",
    );
    fails(
        "flat out float v;",
        "in float v;",
        "`v` changes its interpolation between stages",
    );
}

#[test]
fn varyings_may_fill_the_limit_but_not_pass_it() {
    let program = |count: u32| {
        let vertex = format!("out float v[{count}]; void main() {{ v[0] = 1.0; }}");
        let fragment =
            format!("in float v[{count}]; out vec4 c; void main() {{ c = vec4(v[0]); }}");
        try_link(150, &[(Vertex, &vertex), (Fragment, &fragment)])
            .err()
            .map(|error| error.to_string())
    };
    assert_eq!(program(128), None);
    let message = "link error: the vertex shader has 129 varying components, over the limit of 128";
    assert_eq!(program(129).as_deref(), Some(message));
}

#[test]
fn a_stage_must_declare_its_modes_and_have_its_neighbours() {
    let main = "void main() {}";
    assert_fails(
        430,
        &[(Compute, main)],
        "the compute shader does not declare a workgroup size",
    );
    assert_fails(
        430,
        &[(Geometry, main)],
        "a geometry shader needs a vertex shader",
    );
    assert_fails(
        430,
        &[(Compute, main), (Vertex, main)],
        "a compute shader cannot be linked with other stages",
    );
    assert_fails(
        110,
        &[(Vertex, main)],
        "the vertex shader does not write `gl_Position`",
    );
}

#[test]
fn further_streams_take_points_and_reach_no_fragment_shader() {
    let fails = |primitive: &str, stream: i32, message| {
        let geometry = format!(
            "layout(points) in; layout({primitive}, max_vertices = 1) out;
             layout(stream = 1) out vec4 v; void main() {{ EmitStreamVertex({stream}); }}"
        );
        let fragment = "in vec4 v; out vec4 color; void main() { color = v; }";
        assert_fails(
            400,
            &[
                (Vertex, POSITION),
                (Geometry, &geometry),
                (Fragment, fragment),
            ],
            message,
        );
    };
    fails("points", -1, "a vertex stream must be from 0 to 3");
    fails("points", 4, "a vertex stream must be from 0 to 3");
    fails(
        "line_strip",
        1,
        "only points can go to a vertex stream other than 0",
    );
    fails(
        "points",
        3,
        "`v` comes from a vertex stream that is not rasterised",
    );
}
