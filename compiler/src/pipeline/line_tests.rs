//! Source locations, from the text of a shader to the end of the pipeline.

use std::collections::BTreeSet;

use spirv::Op as Sp;

use crate::ir::{Inst, Module, Op};
use crate::{Api, Pipeline, ProgramSource, Shader, Stage, UnitSource, Variant, compile};

/// It starts on line 11 of its file.
const SHADER: &str = "#version 450
layout(location = 0) in vec2 x;
layout(location = 0) out float color;
float halve(float a) {
    return a / 2.0;
}
void main() {
    float sum = x.y;
    for (int i = 0; i < 3; i++)
        sum = sin(halve(sum));
    if (sum > x.x)
        discard;
    color = float(double(sum) + double(x.x));
}";

fn fragment_shader(source: &ProgramSource, pipeline: Pipeline) -> Shader {
    let mut program = compile(source, &pipeline.validate(true)).unwrap();
    program.shaders.pop().unwrap()
}

fn compiled(pipeline: Pipeline) -> Shader {
    let unit = UnitSource::new(Stage::Fragment, SHADER).first_line(11);
    fragment_shader(&ProgramSource::new(Api::Core).unit(unit), pipeline)
}

fn with(option: &str) -> Pipeline {
    Pipeline::standard().option(option).unwrap()
}

/// The file, line and column of each instruction of the entry point that is `wanted`.
fn places(module: &Module, wanted: impl Fn(&Inst, Option<Op>) -> bool) -> Vec<String> {
    let function = &module.functions[module.entry()];
    let mut places = Vec::new();
    function.body.walk(&mut |inst| {
        let result = inst.results().first();
        let operation = result.and_then(|&it| function.values.as_operation(it));
        if wanted(inst, operation.map(|it| it.op)) {
            let at = module.source.position(inst.loc(&function.values));
            let at = at.unwrap_or_else(|| panic!("{inst:?} has no location in {module:#}"));
            let file = &module.source.files[at.file as usize];
            places.push(format!("{file}:{}:{}", at.line, at.column));
        }
    });
    places
}

fn places_of(shader: &Shader, op: Op) -> Vec<String> {
    places(shader.ir(), |_, found| found == Some(op))
}

/// The opcode and the operands of each instruction.
fn instructions(shader: &Shader) -> Vec<(Sp, Vec<u32>)> {
    let words = shader.spirv(&Variant::default()).words;
    let module = snout_spirv::Module::read(&words, &[]).unwrap();
    let all = module.declarations().chain(module.code());
    all.map(|it| (it.op, it.operands.to_vec())).collect()
}

#[test]
fn locations_survive_inlining_unrolling_and_rewriting() {
    let shader = compiled(Pipeline::standard());
    assert_eq!(places_of(&shader, Op::FSin), [":20:15"; 3]);
    // A rule has made a product of the quotient.
    assert_eq!(places_of(&shader, Op::FMul), [":15:12"; 3]);
    assert!(format!("{:#}", shader.ir()).contains("!0:22:9 discard"));
}

#[test]
fn every_instruction_has_a_location_in_its_own_source() {
    for option in ["optimize", "optimize=false", "lower-fp64"] {
        let all = places(compiled(with(option)).ir(), |_, _| true);
        let line = |place: &String| place.split(':').nth(1).unwrap().parse().unwrap();
        let lines: BTreeSet<u32> = all.iter().map(line).collect();
        assert!(lines.iter().all(|it| (15..=23).contains(it)), "{lines:?}");
    }
}

#[test]
fn a_lowered_operation_keeps_its_location() {
    let shader = compiled(with("lower-fp64"));
    let calls = places(shader.ir(), |inst, _| matches!(inst, Inst::Call(_)));
    assert!(calls.contains(&":23:19".to_owned()), "{calls:?}");
    assert!(calls.iter().all(|it| it.starts_with(":23:")), "{calls:?}");
}

#[test]
fn an_included_file_is_named() {
    let text = "\u{feff}#version 450\r
#extension GL_GOOGLE_include_directive : require\r
#include \"wave.glsl\"\r
in float x; out float color;\r
void main() { color = cos(wave(x)); }";
    let source = ProgramSource::new(Api::Core)
        .unit(UnitSource::new(Stage::Fragment, text).in_file("fx/a.frag"))
        .include(
            "fx/wave.glsl",
            "\u{feff}float wave(float a) { return sin(a); }",
        );
    let shader = fragment_shader(&source, Pipeline::standard());
    assert_eq!(places_of(&shader, Op::FSin), ["fx/wave.glsl:1:30"]);
    assert_eq!(places_of(&shader, Op::FCos), ["fx/a.frag:5:23"]);
}

#[test]
fn what_a_variant_adds_has_the_location_of_what_it_replaces() {
    let text = "uniform sampler2DShadow s;
                void main() { gl_FragColor = shadow2D(s, gl_Color.xyz); }";
    let source =
        ProgramSource::new(Api::Compatibility).unit(UnitSource::new(Stage::Fragment, text));
    let code = instructions(&fragment_shader(&source, with("debug-lines")));
    assert!(code.iter().any(|it| it.0 == Sp::Select));
    assert!(code.iter().all(|it| it.0 != Sp::NoLine));
}

#[test]
fn a_supplied_stage_has_no_locations() {
    let unit = UnitSource::new(Stage::Fragment, "void main() { gl_FragColor = gl_Color; }");
    let source = ProgramSource::new(Api::Compatibility).unit(unit);
    let vertex = &compile(&source, &with("debug-lines")).unwrap().shaders[0];
    assert!(vertex.is_supplied());
    assert_eq!(vertex.ir_text(), vertex.ir().to_string());
}

#[test]
fn the_text_has_locations_only_on_request_and_reads_back() {
    let plain = compiled(Pipeline::unoptimized()).ir_text();
    assert!(!plain.contains('!'));
    let located = compiled(Pipeline::unoptimized().option("debug-lines").unwrap()).ir_text();
    let parsed: Module = located.parse().unwrap();
    assert_eq!(format!("{parsed:#}"), located);
    assert_eq!(parsed.to_string(), plain);
}

#[test]
fn a_path_may_hold_any_character_and_must_be_declared() {
    let text =
        "stage vs\nfile 0 \"a \\\"b\\\" // \\\\ \\n é\"\n\nfn main() {\n    !0:1:2 return\n}\n";
    let module: Module = text.parse().unwrap();
    assert_eq!(module.source.files, ["a \"b\" // \\ \n é"]);
    assert_eq!(format!("{module:#}"), text);
    let error = "stage vs fn main() { !0:1:2 return }".parse::<Module>();
    assert_eq!(
        error.unwrap_err().message,
        "expected the number of a file, found `0`"
    );
}

#[test]
fn lines_are_added_to_the_spirv_and_change_nothing_else() {
    let is_debug = |op| matches!(op, Sp::String | Sp::Line | Sp::NoLine);
    let mut code = Vec::new();
    let mut line = None;
    for (op, operands) in instructions(&compiled(with("debug-lines"))) {
        match op {
            Sp::Line => line = Some(operands[1]),
            Sp::NoLine | Sp::Label => line = None,
            Sp::FMul => assert_eq!(line, Some(15)),
            Sp::BranchConditional => assert_eq!(line, Some(21)),
            Sp::Kill => assert_eq!(line, Some(22)),
            _ => {}
        }
        code.extend((!is_debug(op)).then_some(op));
    }
    let plain = instructions(&compiled(Pipeline::standard()));
    assert_eq!(code, Vec::from_iter(plain.iter().map(|it| it.0)));
    assert!(code.contains(&Sp::FMul) && code.contains(&Sp::Kill));
}
