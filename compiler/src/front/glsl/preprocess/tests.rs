use super::*;
use crate::{Api, CompileError, Stage};

/// The output's tokens with a space between each two.
fn run_program(program: &ProgramSource<'_>) -> std::result::Result<String, CompileError> {
    let unit = &program.units[0];
    let mut names = Names::default();
    let map = SourceMap::new(0, unit);
    let output = preprocess(program, unit, &map, &mut names, &mut BTreeSet::new())?;
    let mut text = String::new();
    for token in output.tokens {
        token.spell(&names, &mut text);
        text.push(' ');
    }
    Ok(text.trim_end().to_owned())
}

fn program(text: &str) -> ProgramSource<'_> {
    ProgramSource::new(Api::Compatibility).unit(UnitSource::new(Stage::Fragment, text))
}

fn lenient(text: &str) -> ProgramSource<'_> {
    let unit = UnitSource::new(Stage::Fragment, text).language(crate::Language::LenientGlsl);
    ProgramSource::new(Api::Compatibility).unit(unit)
}

fn expand(text: &str) -> String {
    run_program(&program(text)).unwrap()
}

fn error(text: &str) -> String {
    run_program(&program(text)).unwrap_err().to_string()
}

#[test]
fn expands_arguments_before_the_body() {
    let text = "#define SQ(x) (x*x)\n#define N 3\nSQ(SQ(N)) SQ\n((a,b)) SQ;";
    assert_eq!(
        expand(text),
        "( ( 3 * 3 ) * ( 3 * 3 ) ) ( ( a , b ) * ( a , b ) ) SQ ;"
    );
}

#[test]
fn a_macro_does_not_expand_within_itself() {
    assert_eq!(expand("#define a a+b\n#define b a\na b"), "a + a a + b");
    assert_eq!(expand("#define id(x) x\n#define n n+1\nid(id(n))"), "n + 1");
    assert_eq!(expand("#define id(x) x\nid(id)(1)"), "id ( 1 )");
}

#[test]
fn a_replacement_can_take_its_arguments_from_the_source() {
    assert_eq!(
        expand("#define f(x) [x]\n#define g f\ng(1) g(g(2))"),
        "[ 1 ] [ [ 2 ] ]"
    );
}

#[test]
fn pastes_unexpanded_operands() {
    let macros =
        "#define cat(a,b) a##b\n#define late(a,b) cat(a,b)\n#define N 4\n#define vec4 ok\n";
    let text =
        format!("{macros}cat(vec,N) late(vec,N) cat(<,<=) cat(,x) [cat(y,)] cat(,) cat(1,u)");
    assert_eq!(expand(&text), "vecN ok <<= x [ y ] 1u");
    assert_eq!(
        expand("#define f(a,b) x a##b##z\nf(,) f(p q,)"),
        "x z x p qz"
    );
    assert!(error("#define cat(a,b) a##b\ncat(+,x)").contains("not one token"));
}

#[test]
fn chooses_one_group_of_a_conditional() {
    let text = "#define A 2\n#if A == 1\none\n#elif defined A && !defined(B)\ntwo\n\
                #if 0\n#bogus ' $\n#else\nthree\n#endif\n#elif 1/0\nfour\n#else\nfive\n#endif";
    assert_eq!(expand(text), "two three");
}

#[test]
fn evaluates_conditions_as_c_does() {
    for condition in [
        "1 + 2 * 3 == 7",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "(1 << 33) > 0xffffffff",
        "~0 == -1 && 010 == 8",
        "(6 & 3 | 8 ^ 1) == 11",
        "1 || 1 / 0",
        "!UNDEFINED",
    ] {
        assert_eq!(
            expand(&format!("#if {condition}\nyes\n#endif")),
            "yes",
            "{condition}"
        );
    }
}

#[test]
fn es_rejects_an_undefined_name_that_is_evaluated() {
    assert!(error("#version 100\n#if X\n#endif").contains("`X` is not a macro"));
    assert_eq!(expand("#version 100\n#if defined X && X\nno\n#endif"), "");
}

#[test]
fn arguments_may_hold_a_conditional() {
    assert_eq!(
        expand("#define f(x) [x]\nf(\n#ifdef f\n1\n#else\n2\n#endif\n)"),
        "[ 1 ]"
    );
}

#[test]
fn counts_lines_from_the_unit_and_by_version() {
    let unit = UnitSource::new(Stage::Vertex, "__LINE__ /*\n*/ \\\n__LINE__").first_line(40);
    let run = |unit| run_program(&ProgramSource::new(Api::Core).unit(unit)).unwrap();
    assert_eq!(run(unit), "1 3");
    assert_eq!(run(unit.supplied_version(150, false)), "2 4");
    assert_eq!(
        expand("#version 150\n#line 10 7\n__LINE__ __FILE__"),
        "11 7"
    );
    assert_eq!(
        expand("#version 330\n#line 10\n__LINE__ __VERSION__"),
        "10 330"
    );
}

#[test]
fn defines_the_extensions_of_its_own_language() {
    let macros = "GL_ES GL_ARB_gpu_shader5 GL_OES_geometry_shader";
    assert_eq!(
        expand(&format!("#version 150\n{macros}")),
        "GL_ES 1 GL_OES_geometry_shader"
    );
    assert_eq!(
        expand(&format!("#version 310 es\n{macros}")),
        "1 GL_ARB_gpu_shader5 1"
    );
}

#[test]
fn only_a_lenient_program_takes_a_late_extension() {
    let text = "int x;\n#extension GL_ARB_gpu_shader5 : enable";
    assert!(error(text).contains("before the shader's code"));
    assert!(run_program(&lenient(text)).is_ok());
}

#[test]
fn an_unknown_extension_is_a_missing_feature_in_a_real_program() {
    let text = "#extension GL_XYZ_magic : require";
    assert!(error(text).contains("is not available"));
    let refusal = crate::check(&lenient(text)).unwrap_err();
    assert!(
        matches!(refusal, crate::CompileError::Unsupported(_)),
        "{refusal}"
    );
}

#[test]
fn includes_look_beside_their_includer_and_then_on_the_path() {
    let text = "#extension GL_ARB_shading_language_include : require\n#include <sub/a>\nA";
    let mut program = program(text)
        .include(
            "/lib/sub/a",
            "#define A end\n#include \"b\"\n#include <b>\n#include \"../b\"",
        )
        .include("/lib/sub/b", "near")
        .include("/lib/b", "far");
    program.include_paths.push("/lib");
    assert_eq!(run_program(&program).unwrap(), "near far far end");
}

#[test]
fn reports_malformed_directives() {
    let cases = [
        "\n#if 1\n",
        "#else",
        "#if 1\n#else\n#elif 1\n#endif",
        "#if 1 +\n#endif",
        "#if 1.0\n#endif",
        "#define A 1\n#define A 2",
        "#define GL_mine",
        "#define f(a, a)",
        "#define f(a) a\nf(1, 2)",
        "#define f(a) a\nf(1",
        "int x;\n#version 130",
        "#version 300",
        "#version 135",
        "#extension GL_NO_such : require",
        "#extension all : enable",
        "#error too  old: 1+1",
        "#warn",
        "a /* b",
    ];
    insta::assert_snapshot!(
        cases
            .map(|text| format!("{text:?}\n  {}\n", error(text)))
            .concat()
    );
}

#[test]
fn nothing_follows_else_unless_its_conditional_is_skipped() {
    error("#if 1\n#else junk\n#endif");
    assert_eq!(expand("#if 0\n#if 1\n#else junk\n#endif\n#endif\na"), "a");
}

#[test]
fn line_in_a_macro_is_where_its_use_ends() {
    assert_eq!(expand("#define HERE(x) __LINE__\nHERE(\n0\n)"), "4");
}

#[test]
fn excluded_code_hides_no_directive_and_shows_none() {
    let text = "#if 0\na /*\n#else\n*/ b # else\n\"/*\" // \\\n#else\n/**/ #else\nc\n#endif";
    assert_eq!(expand(text), "c");
    assert!(error("#if 0\n/*\n#endif").contains("comment has no end"));
}

#[test]
fn some_pragmas_cannot_be_in_a_function() {
    let between = "#define OPEN {\n{}\n#pragma debug(on)\nOPEN";
    assert_eq!(expand(between), "{ } {");
    assert!(error(&format!("{between}\n#pragma debug(off)")).contains("inside a function"));
}
