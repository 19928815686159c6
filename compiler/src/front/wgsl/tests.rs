use super::{check_wgsl, wgsl_entry_points};
use crate::{Api, CompileError, Language, Pipeline, ProgramSource, Stage, UnitSource};
use crate::{compile, source_hash};

fn unit<'a>(text: &'a str, entry_point: Option<&'a str>) -> UnitSource<'a> {
    let unit = UnitSource::new(Stage::Compute, text).in_file("a.wgsl");
    unit.language(Language::Wgsl { entry_point })
}

fn program<'a>(text: &'a str, entry_point: Option<&'a str>) -> ProgramSource<'a> {
    ProgramSource::new(Api::Vulkan).unit(unit(text, entry_point))
}

fn error(source: &ProgramSource<'_>) -> String {
    let compiled = compile(source, &Pipeline::standard());
    compiled.map(drop).unwrap_err().to_string()
}

#[test]
fn only_tokens_entry_points_and_constants_move_the_hash() {
    let hash = |text| source_hash(&program(text, None));
    let plain = hash("var<private> a:array<vec2<f32>>=b+1.5;");
    for same in [
        "var < private > a : array<vec2<f32> >\n\t= b + 1.5 ; // c",
        "/* a /* nested */ one */ var<private>/**/a:array<vec2<f32>>=b+1.5;",
        "// c\u{2028}var<private> a:array<vec2<f32>>=b+1.5;",
    ] {
        assert_eq!(hash(same), plain, "{same}");
    }
    assert_ne!(hash("var<private> a:array<vec2<f32>>=b+1.6;"), plain);
    assert_ne!(hash("let a"), hash("leta"));
    assert_ne!(hash("/*/ */ a"), hash("/*/ */ b"));

    let mut source = program("", None);
    let mut hashes = vec![source_hash(&source), source_hash(&program("", Some("f")))];
    source.constants.push((0, 1.0));
    hashes.push(source_hash(&source));
    source.named_constants.push(("n", 1.0));
    hashes.push(source_hash(&source));
    hashes.sort();
    hashes.dedup();
    assert_eq!(hashes.len(), 4);
}

#[test]
fn entry_points_are_listed_without_compiling() {
    let text = "fn helper() {} /* @vertex fn old() {} */
        @compute @workgroup_size(1) fn a() { nonsense }
        fn other() {} @ fragment fn b() {} @mesh(out) fn c() {}";
    let found = wgsl_entry_points(text).into_iter();
    let found: Vec<_> = found.map(|it| (it.name, it.stage)).collect();
    let expected = [
        ("a", Ok(Stage::Compute)),
        ("b", Ok(Stage::Fragment)),
        ("c", Err("mesh")),
    ];
    assert_eq!(found, expected);
}

#[test]
fn one_of_several_entry_points_must_be_named() {
    let text = "@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(2) fn b() {}";
    let size = |name| {
        let compiled = compile(&program(text, Some(name)), &Pipeline::standard()).unwrap();
        let mode = compiled.shaders[0].mode(spirv::ExecutionMode::LocalSize);
        mode.unwrap()[0]
    };
    assert_eq!([size("a"), size("b")], [1, 2]);
    assert!(error(&program(text, None)).ends_with("so name one: `a`, `b`"));
    assert!(error(&program(text, Some("c"))).ends_with("entry point `c`, only `a`, `b`"));
    assert!(error(&program("", None)).ends_with("a.wgsl has no compute entry point"));
}

#[test]
fn errors_are_at_their_lines() {
    for (text, line) in [
        ("fn f() {\n\n let a = b;\n}", 3),
        ("fn f() {\n let a = 1\n}", 3),
        ("\n@fragment fn f(@builtin(position) a: f32) {}", 2),
        // The validator's, which starts from the function.
        ("fn f(a: f32) {\n\n let b = a & a;\n}", 3),
    ] {
        let error = check_wgsl(&unit(text, None)).unwrap_err();
        let place = error.diagnostics()[0].location.as_ref();
        assert_eq!(place.map(|it| it.line), Some(line), "{error}");
    }
}

#[test]
fn what_naga_lacks_is_unsupported() {
    let error = check_wgsl(&unit("requires unrestricted_pointer_parameters;", None)).unwrap_err();
    assert!(matches!(error, CompileError::Unsupported(_)), "{error}");
    assert!(
        error
            .to_string()
            .contains("unrestricted_pointer_parameters")
    );
}

#[test]
fn an_override_needs_one_value_of_its_type() {
    let text = "\n@id(7) override n: u32;\n@compute @workgroup_size(n) fn f() {}";
    let with = |constants: &[(u32, f64)], named: &[(&'static str, f64)]| ProgramSource {
        constants: constants.to_vec(),
        named_constants: named.to_vec(),
        ..program(text, None)
    };
    for (source, problem) in [
        (with(&[(8, 1.0)], &[]), "line 2: the override `n` has no"),
        (with(&[(7, 1.5)], &[]), "`n` cannot be 1.5"),
        (with(&[], &[("n", -1.0)]), "`n` cannot be -1"),
        (with(&[(7, 1.0)], &[("n", 1.0)]), "is set both"),
        (with(&[(7, 1.0)], &[("m", 1.0)]), "`override` called `m`"),
        (with(&[(7, 0.0)], &[]), "workgroup_size"),
    ] {
        let error = error(&source);
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn a_constant_that_doubles_is_refused_before_it_is_made() {
    let doubling = |n: usize| format!("const c{} = array(c{n}, c{n});", n + 1);
    let forwards: String = (0..40).map(doubling).collect();
    let backwards: String = (0..40).rev().map(doubling).collect();
    let shadowing = "{ const c0 = array(c0, c0);".repeat(40) + &"}".repeat(40);
    for text in [forwards, backwards, format!("fn f() {shadowing}")] {
        let error = check_wgsl(&unit(&format!("{text} const c0 = 1;"), None)).unwrap_err();
        assert!(
            error.to_string().contains("scalars in constants"),
            "{error}"
        );
    }
    let few: String = (0..8).map(doubling).collect();
    check_wgsl(&unit(&format!("{few} const c0 = 1;"), None)).unwrap();
}

#[test]
fn an_entry_point_gets_what_it_calls_and_no_more() {
    let shared = "@group(0) @binding(0) var<storage, read_write> a: u32;
        @group(0) @binding(1) var<storage, read_write> b: u32;
        fn set_a() { a = 1u; }  fn set_b() { b = 2u; }
        fn deep() { loop { continuing { switch a { default { if a > 0u { { set_b(); } } } } break if a < 9u; } } }";
    let first = "@compute @workgroup_size(1) fn first() { set_a(); }";
    let second = "@compute @workgroup_size(1) fn second() { deep(); }";
    for overrides in ["", "override unused: u32;"] {
        let text = format!("{overrides} {shared} {first} {second}");
        for (name, bindings) in [("first", 1), ("second", 2), ("first", 1)] {
            let compiled = compile(&program(&text, Some(name)), &Pipeline::standard()).unwrap();
            assert_eq!(compiled.reflection.resources.len(), bindings, "{name}");
        }
    }
}

#[test]
fn an_error_has_the_place_of_the_unit_at_hand() {
    for text in ["fn f() { let x = ; }", "fn f() -> u32 { }"] {
        for line in [1, 1, 7] {
            let error = check_wgsl(&unit(text, None).first_line(line)).unwrap_err();
            let place = error.diagnostics()[0].location.as_ref();
            assert_eq!(place.unwrap().line, line, "{text}");
        }
    }
}
