use std::fmt::Write;

use super::*;
use crate::front::glsl::hir::ExprKind;
use crate::{Api, UnitSource};

fn program(stage: Stage, text: &str) -> ProgramSource<'_> {
    ProgramSource::new(Api::Compatibility).unit(UnitSource::new(stage, text))
}

fn is_valid(stage: Stage, text: &str) -> bool {
    match check(&program(stage, text)) {
        Ok(_) => true,
        Err(CompileError::Compile(_)) => false,
        Err(other) => panic!("{other}"),
    }
}

/// Each text, and its diagnostics with the source that they point at.
fn report(stage: Stage, version: &str, texts: &[&str]) -> String {
    let mut report = String::new();
    for text in texts {
        let full = format!("#version {version}\n{text}");
        let error = check(&program(stage, &full)).expect_err(text);
        writeln!(report, "{text}").unwrap();
        for diagnostic in error.diagnostics() {
            let bytes = diagnostic.location.clone().unwrap().bytes;
            writeln!(report, "  at «{}»: {}", &full[bytes], diagnostic.message).unwrap();
            for label in &diagnostic.labels {
                let place = &full[label.location.bytes.clone()];
                writeln!(report, "    at «{place}»: {}", label.message).unwrap();
            }
            for note in &diagnostic.notes {
                writeln!(report, "    note: {note}").unwrap();
            }
        }
        report.push('\n');
    }
    report
}

/// The type and the scalars of the last global's initialiser, which is constant.
fn constant(declarations: &str) -> (String, Vec<u64>) {
    let text = format!("#version 460\n#extension GL_ARB_gpu_shader_int64 : enable\n{declarations}");
    let (mut names, mut types) = (Names::default(), Types::default());
    let unit = check_unit(
        &program(Stage::Vertex, &text),
        0,
        &mut names,
        &mut types,
        Options::default(),
    )
    .unwrap();
    let variable = &unit[*unit.globals.last().unwrap()];
    let ExprKind::Constant(value) = unit[variable.initializer.unwrap()].kind else {
        panic!("not folded");
    };
    (types.name(variable.ty, &names), unit[value].to_vec())
}

/// The parameters of the overload that `f(arguments)` calls; `None` if the call is rejected.
fn chosen(version: &str, overloads: &[&str], arguments: &str) -> Option<String> {
    let prototypes: String = overloads
        .iter()
        .map(|list| format!("void f({list});"))
        .collect();
    let text = format!(
        "#version {version}\n{prototypes} void main() {{ int i; float x; f({arguments}); }}"
    );
    let (mut names, mut types) = (Names::default(), Types::default());
    let unit = check_unit(
        &program(Stage::Vertex, &text),
        0,
        &mut names,
        &mut types,
        Options::default(),
    )
    .ok()?;
    match unit.exprs.last()?.kind {
        ExprKind::Call(function, _) => Some(overloads[function.index()].to_owned()),
        other => panic!("not a call: {other:?}"),
    }
}

#[test]
fn explains_bad_expressions() {
    insta::assert_snapshot!(report(
        Stage::Fragment,
        "130",
        &[
            "void main() { float x = y; }",
            "void main() { vec3 v; mat2 m; v = m * v; }",
            "void main() { int i = 1.0; }",
            "void main() { vec2 v; v.z = 1.0; v.xx = v; v[2] = 0.0; }",
            "uniform float u; const int c = 1; void main() { u = 1.0; c++; -u = 2.0; }",
            "void main() { if (1) discard; }",
            "void main() { vec4 v = vec4(1.0, 2.0); }",
            "void main() { vec2 v = vec2(1, 2, 3); }",
            "void main() { cross(vec2(0), vec2(0)); fma(1.0, 2.0, 3.0); }",
            "void f(float a, int b); void f(int a, float b); void main() { f(1, 1); }",
            "void main() { float x = 1.0lf; }",
            "void main() { int i = 4294967296; }",
            "void main() { dmat2 m; }",
            "void main() { float x = (float)(1); }",
            "void main() { int goto; }",
            "void main() { float x = 1.0 }",
            "void main() { float caf\u{e9}; }",
            "void main() { gl_FragColor = gl_Vertex; }",
        ]
    ));
}

#[test]
fn explains_bad_declarations() {
    insta::assert_snapshot!(report(
        Stage::Fragment,
        "450",
        &[
            "float a; int a;",
            "void f(int a) { float a; }",
            "int n; float a[n];",
            "float a[]; void f() { a[3] = 0.0; } float a[3];",
            "struct S { int a; float a; };",
            "struct S { int a; }; S s = { 1, 2 };",
            "int f(); float f() { return 1.0; }",
            "in int i;",
            "flat out vec4 color;",
            "in flat smooth float x;",
            "layout(location = 0, component = 3) in vec2 v;",
            "layout(colour = 1) out vec4 c;",
            "layout(r32i) uniform image2D image;",
            "layout(std140) uniform B { float a; layout(offset = 4) vec2 b; };",
            "layout(std430) buffer B { vec3 a; layout(offset = 8) float b; };",
            "uniform B { sampler2D s; };",
            "buffer B { readonly int a; writeonly int b; }; void f() { a = 1; int c = b; }",
            "void f() { switch (1) { case 1: case 2 - 1: break; } }",
            "void f() { switch (1) { case 1: continue; } }",
        ]
    ));
}

#[test]
fn explains_the_rules_of_es() {
    insta::assert_snapshot!(report(
        Stage::Fragment,
        "300 es",
        &[
            "float x;",
            "uniform sampler3D s;",
            "mediump float x = 1;",
            "int n = 1; int m = n;",
            "int sin(int x);",
            "varying mediump float x;",
            "uniform sampler2D s[2]; void f(int i) { textureSize(s[i], 0); }",
        ]
    ));
}

#[test]
fn each_feature_starts_at_its_version_or_extension() {
    for (code, before, from, extension) in [
        ("float x = 1;", "110", "120", ""),
        ("int a[2] = int[](1, 2);", "110", "120", ""),
        ("int i = 7 % 2 << 1;", "120", "130", "EXT_gpu_shader4"),
        (
            "uniform B { float x; };",
            "130",
            "140",
            "ARB_uniform_buffer_object",
        ),
        ("in float a[2];", "140", "150", ""),
        (
            "layout(location = 1) in float a;",
            "150",
            "330",
            "ARB_explicit_attrib_location",
        ),
        ("uint u = 1;", "330", "400", "ARB_gpu_shader5"),
        ("double d = 1.0lf;", "330", "400", "ARB_gpu_shader_fp64"),
        (
            "vec2 v = { 1.0.x, 2.0 };",
            "410",
            "420",
            "ARB_shading_language_420pack",
        ),
        (
            "out flat int i;",
            "410",
            "420",
            "ARB_shading_language_420pack",
        ),
        ("float a[2][3];", "420", "430", "ARB_arrays_of_arrays"),
        (
            "layout(location = 1 + 1) in float a;",
            "430",
            "440",
            "ARB_enhanced_layouts",
        ),
        (
            "out B { highp float x; };",
            "310 es",
            "320 es",
            "OES_shader_io_blocks",
        ),
    ] {
        let valid = |header: &str| is_valid(Stage::Vertex, &format!("#version {header}\n{code}"));
        assert!(!valid(before) && valid(from), "{code}");
        if !extension.is_empty() {
            assert!(
                valid(&format!("{before}\n#extension GL_{extension} : enable")),
                "{code}"
            );
        }
    }
}

#[test]
fn ranks_overloads_from_glsl_400() {
    let pick = |overloads, arguments| chosen("400", overloads, arguments);
    assert_eq!(pick(&["double", "float"], "i").unwrap(), "float");
    assert_eq!(
        pick(&["float, float", "float, int"], "i, i").unwrap(),
        "float, int"
    );
    assert_eq!(pick(&["out double", "out int"], "x").unwrap(), "out int");
    assert_eq!(pick(&["uint", "float"], "i"), None);
    assert_eq!(pick(&["inout float"], "i"), None);
    assert_eq!(chosen("330", &["float, float", "float, int"], "i, i"), None);
}

#[test]
fn scopes_hide_and_restore_names() {
    let valid = |code: &str| is_valid(Stage::Vertex, &format!("#version 130\n{code}"));
    assert!(valid(
        "bool x; void f() { { int x = int(x); x++; } x = true; }"
    ));
    assert!(valid(
        "struct S { int a; }; void f() { S S = S(1); S.a++; }"
    ));
    assert!(valid(
        "void f() { for (int i = 0; bool go = i < 2; i++) { { int i; } go = !go; } int i; }"
    ));
    assert!(!valid("void f() { for (int i = 0; ; ) { int i; } }"));
    assert!(!valid("void f() { if (true) int i; i++; }"));
    assert!(!valid("void f() { float sin; sin = sin(1.0); }"));
}

#[test]
fn initializers_settle_open_sizes_and_convert() {
    let one = u64::from(1.0_f32.to_bits());
    assert_eq!(
        constant("const float a[][] = { { 1, 0 }, float[](0, 1u) };"),
        ("float[2][2]".into(), vec![one, 0, 0, one])
    );
    assert_eq!(
        constant("const int[2] a[] = { { 1, 2 } };"),
        ("int[1][2]".into(), vec![1, 2])
    );
    assert_eq!(constant("const uint64_t a = -1;").1, [u64::MAX]);
    assert_eq!(
        constant("const int n = 3; float a[n * 2]; const int m = a.length() + mat4x2(0).length();")
            .1,
        [10]
    );
}

#[test]
fn a_layout_sizes_per_vertex_arrays() {
    let valid = |code: &str| is_valid(Stage::Geometry, &format!("#version 150\n{code}"));
    assert!(valid(
        "in float a[]; layout(triangles) in; int b[3] = int[a.length()](1, 2, gl_in.length());"
    ));
    assert!(!valid("in float a[]; int n = a.length();"));
    assert!(!valid("in float a[2]; layout(triangles) in;"));
    assert!(!valid(
        "void f() { gl_in[2].gl_Position; } layout(lines) in;"
    ));
}

#[test]
fn lenient_programs_take_what_drivers_take() {
    for text in [
        "float x = 1; float a[2] = float[](1, 2);",
        "#version 150 compatibility\nvec4 v = gl_Vertex;",
        "#version 140\nin int gl_VertexID;",
    ] {
        let strict = ProgramSource::new(Api::Core).unit(UnitSource::new(Stage::Vertex, text));
        let mut lenient = strict.clone();
        lenient.units[0].language = crate::Language::LenientGlsl;
        assert!(check(&strict).is_err() && check(&lenient).is_ok(), "{text}");
    }
}

#[test]
fn a_gather_takes_one_of_four_components() {
    for (component, valid) in [(-1, false), (0, true), (3, true), (4, false)] {
        let text = format!(
            "#version 400\nuniform sampler2D s;
             void main() {{ textureGatherOffset(s, vec2(0), ivec2(5), {component}); }}"
        );
        assert_eq!(is_valid(Stage::Fragment, &text), valid, "{component}");
    }
}

#[test]
fn es_has_rules_of_its_own() {
    let long_name = format!("float {};", "q".repeat(1025));
    let cases = [
        (Stage::Vertex, "uniform B { vec4 v; } b[2][2];"),
        (Stage::Vertex, &long_name),
        (
            Stage::Vertex,
            "void f(); void g() { f(); } void f() { g(); }",
        ),
        (
            Stage::TessControl,
            "struct P { float x; }; patch out P p[2];",
        ),
    ];
    for (stage, text) in cases {
        assert!(is_valid(stage, &format!("#version 450\n{text}")), "{text}");
        assert!(
            !is_valid(stage, &format!("#version 320 es\n{text}")),
            "{text}"
        );
    }
    assert!(is_valid(
        Stage::Vertex,
        "#version 300 es\nfloat image2DShadow;"
    ));
}

#[test]
fn a_constant_comes_with_its_extension() {
    for (extension, constant) in [
        ("ARB_shader_atomic_counters", "GeometryAtomicCounters"),
        ("ARB_shader_image_load_store", "TessControlImageUniforms"),
        ("ARB_ES3_1_compatibility", "CombinedShaderOutputResources"),
    ] {
        let text = |behavior| {
            format!(
                "#version 140\n#extension GL_{extension} : {behavior}\nint n = gl_Max{constant};"
            )
        };
        assert!(is_valid(Stage::Vertex, &text("enable")), "{constant}");
        assert!(!is_valid(Stage::Vertex, &text("disable")), "{constant}");
    }
}

#[test]
fn an_absent_extension_is_hidden() {
    for text in [
        "#version 150\n#extension GL_ARB_gpu_shader5 : require\n",
        "#version 150\nint offered = GL_ARB_gpu_shader5;",
    ] {
        let mut source = program(Stage::Vertex, text);
        assert!(check(&source).is_ok(), "{text}");
        source.absent_extensions.push("GL_ARB_gpu_shader5");
        assert!(matches!(check(&source), Err(CompileError::Compile(_))));
    }
}
