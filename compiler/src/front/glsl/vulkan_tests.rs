//! Vulkan's rules. Limits aside, the verdicts on single shaders are those of glslang 16, followed
//! by `spirv-val`.

use super::{Options, translate};
use crate::Stage::{self, Compute, Fragment, Geometry, Vertex};
use crate::interface::reflection::Reflection;
use crate::ir::{Interface, Module, Storage};
use crate::{Api, CompileError, Pipeline, Program, ProgramSource, UnitSource, compile};

/// What `@` stands for in the shaders below.
const CONSTANTS: &str =
    "layout(constant_id = 0) const int K = 4; layout(constant_id = 1) const float F = 2.0;";

const AUTO_BIND: Options = Options {
    auto_bind: true,
    as_is: false,
    mediump_half: false,
    force_abs_sqrt: false,
    watch: None,
};

fn complete(text: &str) -> String {
    let version = if text.starts_with('#') {
        ""
    } else {
        "#version 450\n"
    };
    let main = if text.contains("main") {
        ""
    } else {
        "void main() {}"
    };
    format!("{version}{} {main}", text.replace('@', CONSTANTS))
}

fn with_source<T>(
    units: &[(Stage, &str)],
    constants: &[(u32, f64)],
    run: impl FnOnce(&ProgramSource) -> T,
) -> T {
    let texts: Vec<_> = units.iter().map(|unit| complete(unit.1)).collect();
    let mut source = ProgramSource::new(Api::Vulkan).separable(units.len() == 1);
    source.constants = constants.to_vec();
    for (unit, text) in units.iter().zip(&texts) {
        source = source.unit(UnitSource::new(unit.0, text));
    }
    run(&source)
}

pub(super) fn build(
    units: &[(Stage, &str)],
    constants: &[(u32, f64)],
) -> Result<Program, CompileError> {
    let pipeline = Pipeline::standard().validate(true);
    with_source(units, constants, |source| compile(source, &pipeline))
}

#[track_caller]
pub(super) fn accepts(stage: Stage, constants: &[(u32, f64)], texts: &[&str]) {
    for text in texts {
        if let Err(error) = build(&[(stage, text)], constants) {
            panic!("{text}: {error}");
        }
    }
}

#[track_caller]
pub(super) fn refuses(stage: Stage, constants: &[(u32, f64)], cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let error = build(&[(stage, text)], constants).expect_err(text);
        let is_invalid = matches!(error, CompileError::Compile(_) | CompileError::Link(_));
        assert!(
            is_invalid && error.to_string().contains(message),
            "{text}: {error}"
        );
    }
}

#[test]
fn an_interface_needs_locations_and_bindings_unless_they_are_supplied() {
    let cases = [
        ("in vec4 p;", "needs a `location`"),
        ("out vec4 p;", "needs a `location`"),
        ("out B { vec4 p; };", "needs a `location`"),
        ("uniform B { vec4 p; };", "needs a `binding`"),
        ("buffer B { vec4 p; };", "needs a `binding`"),
        ("layout(set = 1) uniform sampler2D t;", "needs a `binding`"),
        ("uniform sampler s;", "needs a `binding`"),
    ];
    refuses(Vertex, &[], &cases);
    for (text, _) in cases {
        with_source(&[(Vertex, text)], &[], |source| {
            translate(source, AUTO_BIND)
        })
        .expect(text);
    }
    accepts(Vertex, &[], &["out B { layout(location = 0) vec4 p; };"]);
}

#[test]
fn what_only_gl_has_is_refused() {
    refuses(
        Fragment,
        &[],
        &[
            (
                "layout(binding = 0, shared) uniform A { int a; };",
                "no `shared`",
            ),
            ("layout(packed) uniform;", "no `packed`"),
            (
                "layout(pixel_center_integer) in vec4 gl_FragCoord;",
                "no `pixel_center",
            ),
            (
                "layout(binding = 0, location = 1) uniform sampler2D t;",
                "`location` is not",
            ),
            (
                "layout(binding = 0) uniform sampler2DRect t;",
                "no rectangle",
            ),
            ("subroutine void f();", "reserved"),
            ("void f(atomic_uint a) {}", "reserved"),
            (
                "#version 330\nvec4 f(sampler2DShadow t) { return shadow2D(t, vec3(0)); }",
                "not declared",
            ),
            (
                "#version 330\nlayout(binding = 0) uniform sampler2D t;",
                "not allowed in GLSL 3.30",
            ),
            (
                "#version 310 es\nlayout(binding = 0) uniform sampler s;",
                "no default precision",
            ),
            ("void main() { noise1(1.0); }", "not declared"),
            (
                "void main() { memoryBarrierAtomicCounter(); }",
                "not declared",
            ),
            ("void main() { gl_DepthRange.near; }", "not declared"),
            ("void main() { gl_NumSamples; }", "not declared"),
        ],
    );
    let aliases = "layout(location = 0) in dvec4 a; layout(location = 1) in dvec2 b;";
    refuses(Vertex, &[], &[(aliases, "overlaps `a`")]);
}

#[test]
fn a_shader_has_one_push_constant_block() {
    let two = "layout(push_constant) uniform A { int a; }; \
               layout(push_constant) uniform B { int b; };";
    let array = "layout(push_constant) uniform A { int a; } x[2];";
    refuses(
        Vertex,
        &[],
        &[(two, "only one"), (array, "cannot be an array")],
    );
}

#[test]
fn a_sampler_constructor_goes_straight_to_a_lookup() {
    let shader = |code: &str| {
        format!(
            "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s; \
             vec4 f(sampler2D x) {{ return texture(x, vec2(0)); }} void main() {{ {code}; }}"
        )
    };
    accepts(
        Fragment,
        &[],
        &[&shader("texture((sampler2D(t, s)), vec2(0))")],
    );
    refuses(
        Fragment,
        &[],
        &[
            (&shader("f(sampler2D(t, s))"), "only a built-in function"),
            (
                &shader("texture((1, sampler2D(t, s)), vec2(0))"),
                "comma operator",
            ),
        ],
    );
}

#[test]
fn specialisation_constants_are_refused_where_spirv_cannot_have_them() {
    let literal = "cannot depend on a specialisation constant";
    let constant = "must be a constant expression";
    let sized = "its size depends on a specialisation constant";
    refuses(
        Vertex,
        &[],
        &[
            (
                "@ layout(constant_id = 0) const int again = 1;",
                "already a constant",
            ),
            ("@ layout(constant_id = 2) const int copy = K;", literal),
            ("@ layout(location = K) in int a;", literal),
            (
                "@ int a[K]; layout(location = a.length()) in int b;",
                literal,
            ),
            ("@ void main() { switch (1) { case K: break; } }", literal),
            (
                "@ layout(binding = 0) uniform sampler2D t; \
             void main() { textureGather(t, vec2(0), K - 3); }",
                literal,
            ),
            ("@ const float x = F * 2.0;", constant),
            ("@ const float x = -F;", constant),
            ("@ const float x = K;", constant),
            ("@ const bool x = F > 1.0;", constant),
            ("@ const mat2 x = mat2(F);", constant),
            ("@ const int x[2] = {K, 1};", constant),
            (
                "@ const int x[2] = {2, 1}; const int y = x[K - 3];",
                constant,
            ),
            ("@ int a[max(K, 8)];", constant),
            ("@ int a[int(F)];", constant),
            ("@ int a[K], b[K]; void main() { a = b; }", sized),
            (
                "@ struct S { int a[K]; } a, b; void main() { a == b; }",
                sized,
            ),
            ("@ int a[K] = {1, 2, 3, 4};", sized),
            (
                "@ int a[K]; void f(int b[4]) {} void main() { f(a); }",
                "no function",
            ),
            (
                "@ int a[K + 1]; void f(int b[K + 1]) {} void main() { f(a); }",
                "no function",
            ),
        ],
    );
    accepts(
        Vertex,
        &[],
        &[
            "@ const double x = double(F); const float y = K > 1 ? F : 2.0;",
            "@ const vec2 x = vec2(F); const float y = x.y, z = x[1];",
            "@ const ivec2 x = ivec2(K, 1) * 2; int a[x.x]; const bool b = !(~K > 1) && true;",
            "@ float x = F * 2.0; void main() { const float y = sqrt(F); }",
            "@ const int T = K + 1; int a[T]; void f(int b[T]) {} void main() { f(a); }",
            "@ int a[K]; int b[a.length()];",
            "layout(constant_id = 3) gl_MaxImageUnits; int a[gl_MaxImageUnits];",
        ],
    );
}

#[test]
fn no_check_uses_a_specialised_value() {
    accepts(
        Vertex,
        &[(0, 2.0)],
        &[
            "@ float a[K]; void main() { if (K > 3) gl_PointSize = a[3]; }",
            "@ float a[K + 1]; void main() { a[7] = 1.0; }",
            "@ void main() { vec4 v = vec4(1); v[K + 2] = 2.0; gl_PointSize = v[K + 3]; }",
            "@ const float a[2] = {1.0, 2.0}; void main() { gl_PointSize = a[K]; }",
            "@ float a[3 - K];",
        ],
    );
    refuses(
        Vertex,
        &[(0, 8.0)],
        &[
            ("@ int a[K]; void main() { a[7] = 1; }", "out of range"),
            (
                "layout(constant_id = 0) const int K = 0; int a[K];",
                "at least 1",
            ),
        ],
    );
}

fn offsets(reflection: &Reflection) -> Vec<u32> {
    let members = reflection.storage_blocks[0].members.iter();
    members.map(|member| member.placement.offset).collect()
}

#[test]
fn a_block_keeps_the_layout_of_its_default_lengths() {
    let text = "@ layout(binding = 0) buffer B { int a[K]; int b; int c[2][K]; int d[K]; };";
    for (length, size) in [(2.0, 80), (4.0, 80)] {
        let reflection = build(&[(Compute, text)], &[(0, length)])
            .unwrap()
            .reflection;
        assert_eq!(offsets(&reflection), [0, 16, 20, 52]);
        assert_eq!(reflection.storage_blocks[0].size, size);
    }
}

#[test]
fn an_array_may_grow_only_where_nothing_follows_it() {
    let block = |members: &str| {
        format!("@ struct S {{ int a[K]; }}; layout(binding = 0) buffer B {{ {members} }};")
    };
    let five = [(0, 5.0)];
    for members in [
        "int b; int a[K];",
        "S s;",
        "int a[K]; layout(offset = 20) int b;",
    ] {
        accepts(Compute, &five, &[&block(members)]);
    }
    for members in ["int a[K]; int b;", "int a[2][K];", "S s; int b;", "S s[];"] {
        refuses(Compute, &five, &[(&block(members), "too long")]);
    }
}

#[test]
fn offsets_come_in_any_order_but_do_not_overlap() {
    let block = |members: &str| format!("layout(binding = 0) buffer B {{ {members} }};");
    let text = block(
        "layout(offset = 44) int a; layout(offset = 0) int b; int c; layout(offset = 12) vec3 d;",
    );
    let reflection = build(&[(Compute, &text)], &[]).unwrap().reflection;
    assert_eq!(offsets(&reflection), [44, 0, 4, 16]);
    assert_eq!(reflection.storage_blocks[0].size, 48);
    for members in [
        "layout(offset = 4) int a; layout(offset = 0) int b; int c;",
        "layout(offset = 4) int a; layout(offset = 0) vec4 b;",
        "layout(offset = 16) int a; layout(offset = 0) int b[];",
    ] {
        refuses(Compute, &[], &[(&block(members), "lies within")]);
    }
}

#[test]
fn a_workgroups_size_is_spread_over_declarations_or_left_out() {
    for (text, size) in [
        ("", [1, 1, 1]),
        (
            "layout(local_size_x = 2) in; layout(local_size_y = 3) in;",
            [2, 3, 1],
        ),
        (
            "layout(local_size_z_id = 7) in; layout(local_size_z = 2) in;",
            [1, 1, 100],
        ),
        (
            "layout(local_size_x = 64, local_size_y = 2) in; layout(local_size_x_id = 7) in;",
            [100, 2, 1],
        ),
        (
            "layout(local_size_x_id = 8, local_size_x = 5) in;",
            [5, 1, 1],
        ),
    ] {
        let program = build(&[(Compute, text)], &[(7, 100.0)]).unwrap();
        let mode = program.shaders[0].mode(spirv::ExecutionMode::LocalSize);
        assert_eq!(mode, Some(&size[..]), "{text}");
    }
    refuses(
        Compute,
        &[],
        &[
            (
                "layout(local_size_x = 2) in; layout(local_size_x = 1) in;",
                "conflicts",
            ),
            (
                "layout(local_size_x_id = 0) in; layout(local_size_x_id = 1) in;",
                "conflicts",
            ),
            (
                "layout(local_size_x_id = 2) in; shared int a[max(gl_WorkGroupSize.y, 2)];",
                "constant",
            ),
        ],
    );
}

#[test]
fn the_limits_are_not_gls() {
    accepts(
        Compute,
        &[],
        &[
            "layout(binding = 0) buffer B { int n; } b[100]; void main() { b[99].n = 1; }",
            "layout(binding = 900) uniform sampler2D t[4096]; void main() { textureSize(t[1], 0); }",
            "shared int a[16384]; void main() { a[0] = 1; }",
        ],
    );
    refuses(
        Compute,
        &[],
        &[
            (
                "layout(set = 63, binding = 0) uniform sampler2D t;",
                "at most 31",
            ),
            ("shared int a[16385];", "over the limit"),
            (
                "layout(push_constant) uniform P { vec4 a[17]; };",
                "limit of 256 bytes",
            ),
        ],
    );
}

/// The location and component of each scalar that the last stage reads.
fn read_slots(units: &[(Stage, &str)], options: Options) -> Result<Vec<(u32, u32)>, CompileError> {
    let linked = with_source(units, &[], |source| translate(source, options))?;
    let variables = linked.shaders.last().unwrap().module.variables.values();
    let slots = variables.filter_map(|variable| match variable.storage {
        Storage::Input(Interface::Slot(slot)) => Some((slot.location, slot.component)),
        _ => None,
    });
    Ok(slots.collect())
}

#[test]
fn stages_meet_by_location_alone() {
    let vertex = "#version 310 es
        layout(location = 5) out vec4 wide; layout(location = 9) out float one;
        void main() { wide = vec4(gl_VertexIndex); one = 1.0; }";
    let read = |inputs: &str| {
        let fragment = format!("{inputs} void main() {{ a; }}");
        read_slots(
            &[(Vertex, vertex), (Fragment, &fragment)],
            Options::default(),
        )
    };
    assert_eq!(
        read("layout(location = 5) flat in vec2 a;"),
        Ok(vec![(5, 0), (5, 1)])
    );
    assert_eq!(
        read("layout(location = 5, component = 3) in float a;"),
        Ok(vec![(5, 3)])
    );
    assert_eq!(
        read("in B { layout(location = 9) float a; };"),
        Ok(vec![(9, 0)])
    );
    for (inputs, message) in [
        (
            "layout(location = 9) in vec2 a;",
            "component 1 of location 9",
        ),
        (
            "layout(location = 9) flat in int a;",
            "`int` against `float`",
        ),
    ] {
        assert!(read(inputs).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn each_stage_has_its_own_per_vertex_block() {
    let vertex = "out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = vec4(1); }";
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; \
                    void main() { gl_Position = gl_in[0].gl_Position; }";
    build(&[(Vertex, vertex), (Geometry, geometry)], &[]).unwrap();
}

#[test]
fn supplied_locations_follow_names_and_then_order() {
    let vertex = "layout(location = 1) out float fixed_; out vec2 a[2]; out float b, c; \
                  void main() { a[1].x = b = c = 1.0; }";
    let fragment = "in float other; in float b; in vec2 a[2]; void main() { a[1].y; b; other; }";
    let slots = read_slots(&[(Vertex, vertex), (Fragment, fragment)], AUTO_BIND);
    assert_eq!(slots, Ok(vec![(3, 1), (4, 0), (5, 0)]));
}

#[test]
fn the_ir_keeps_sets_bindings_samplers_and_push_constants() {
    let fragment = "
        layout(set = 2, binding = 7) uniform texture2D t;
        layout(set = 1, binding = 0) uniform sampler s[2];
        layout(binding = 0) uniform Scene { int which; };
        layout(push_constant) uniform Push { layout(offset = 24) vec2 at; };
        layout(location = 0) out float o;
        void main() { o = texture(sampler2DShadow(t, s[which]), vec3(at, 0.5)); }";
    let program = build(&[(Fragment, fragment)], &[]).unwrap();
    let text = program.shaders[0].ir().to_string();
    for line in [
        "resource @t: texture(float 2d separate) set 2 binding 7",
        "resource @s: [sampler; 2] set 1 binding 0",
        "uniform @Scene: {i32 at 0} binding 0\n",
        "push_constant @Push: {f32x2 at 24}",
        "sample @t with @s coord(",
    ] {
        assert!(text.contains(line), "{line} is not in {text}");
    }
    assert_eq!(text.parse::<Module>().unwrap().to_string(), text);
    // One load of `which`, and two of `at`.
    assert_eq!(program.shaders[0].stats().memory, 3);
    let pairing = program.reflection.pairings[0];
    let addresses = [pairing.sampler, pairing.texture].map(|it| it.to_string());
    assert_eq!(
        (addresses, pairing.compares),
        (["1:0", "2:7"].map(String::from), true)
    );
}

#[test]
fn a_function_has_an_instance_for_each_texture_that_it_is_given() {
    let vertex = "
        layout(binding = 0) uniform sampler2D a;
        layout(binding = 1) uniform sampler2D b[2];
        float inner(sampler2D t) { return textureLod(t, vec2(0), 0.0).x; }
        float outer(sampler2D t[2], int i) { return inner(t[i]); }
        float first = inner(a);
        void main() { gl_PointSize = first + inner(a) + inner(b[0]) + outer(b, gl_VertexIndex); }";
    let linked = with_source(&[(Vertex, vertex)], &[], |it| translate(it, AUTO_BIND)).unwrap();
    let module = &linked.shaders[0].module;
    module.validate().unwrap();
    let names: Vec<_> = module.functions.values().map(|it| &*it.name).collect();
    assert_eq!(names, ["inner", "inner", "outer", "main"]);
}

#[test]
fn instances_that_double_at_each_level_meet_a_limit() {
    let parameters = (0..24).map(|i| format!("sampler2D p{i}"));
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    let arguments = |level, texture: &str| {
        let argument = |i| {
            if i == level {
                texture.to_owned()
            } else {
                format!("p{i}")
            }
        };
        (0..24).map(argument).collect::<Vec<_>>().join(", ")
    };
    let mut text = format!(
        "layout(binding = 0) uniform sampler2D a; layout(binding = 1) uniform sampler2D b; \
         void f0({parameters}) {{}}"
    );
    for level in 0..24 {
        let [a, b] = ["a", "b"].map(|texture| arguments(level, texture));
        text += &format!(
            "void f{}({parameters}) {{ f{level}({a}); f{level}({b}); }}",
            level + 1
        );
    }
    text += &format!("void main() {{ f24({}); }}", ["a"; 24].join(", "));
    let error = build(&[(Vertex, &text)], &[]).unwrap_err();
    assert!(matches!(error, CompileError::Limit { .. }), "{error}");
}

#[test]
fn a_binding_holds_one_kind_of_descriptor() {
    let vertex = "layout(binding = 0) uniform A { float a; }; void main() { gl_PointSize = a; }";
    let fragment =
        |code| format!("layout(binding = 0) buffer B {{ int b; }}; void main() {{ {code} }}");
    build(&[(Vertex, vertex), (Fragment, &fragment(""))], &[]).unwrap();
    let error = build(&[(Vertex, vertex), (Fragment, &fragment("b = 1;"))], &[]).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`B` is at 0:0, which the uniform block `A` has")
    );
}

#[test]
fn supplied_bindings_are_free_ones_that_stages_share_by_name() {
    let vertex = "uniform A { int a; }; layout(binding = 1) uniform sampler2D t;";
    let fragment = "buffer B { int b; }; uniform A { int a; }; layout(set = 1) uniform sampler s;";
    let units = [(Vertex, vertex), (Fragment, fragment)];
    let linked = with_source(&units, &[], |source| translate(source, AUTO_BIND)).unwrap();
    let resources = linked.reflection.resources.iter();
    let places = resources.map(|it| format!("{} {}", it.name, it.descriptor.unwrap()));
    assert_eq!(
        places.collect::<Vec<_>>(),
        ["A 0:0", "t 0:1", "B 0:2", "s 1:0"]
    );
    assert_eq!(linked.reflection.storage_blocks[0].binding, 0);
}
