use crate::ir::{Inst, Module};

const DECLARATIONS: &str = "stage vs
input @in: i32 location 0
private @array: [f32; 4]
buffer @block: {i32 at 0, [f32 stride 4] at 4} binding 0
resource @texture: [texture(float 2d); 1] binding 1
fn half(%x: f32) -> f32 { return %x }";

#[test]
fn each_broken_rule_is_reported() {
    for (body, message) in [
        ("if true { %a = load @in } %b = ineg %a", "not visible"),
        (
            "%a: i32 = if true { merge %a } else { merge 1 }",
            "not visible",
        ),
        (
            "loop { %a = load @in } continuing { %b = ineg %a }",
            "not visible",
        ),
        (
            "loop (%i = 0) { break } continuing { repeat %i } %b = ineg %i",
            "not visible",
        ),
        ("%a: i32 = if true { merge 1 }", "must be (i32), not ()"),
        ("if 1 { }", "must be (bool), not (i32)"),
        ("break", "not allowed"),
        ("discard", "not allowed"),
        ("switch 0 default { loop { leave } }", "not allowed"),
        ("if true { switch 0 default { merge } }", "not allowed"),
        ("loop { } continuing { if true { break } }", "not allowed"),
        ("loop { } continuing { if true { return } }", "not allowed"),
        (
            "loop { } continuing { unreachable }",
            "must end in `repeat`",
        ),
        ("loop (%i = 0) { } continuing { repeat 1.0 }", "not (f32)"),
        ("switch 0 case 1 { } case 2, 1 { }", "appears twice"),
        ("store @in, 1", "read-only"),
        ("store @array[0], 1", "must be (f32)"),
        ("store @array[0.0], 1.0", "not an i32"),
        ("%a = load @array", "not a scalar"),
        ("%a = load @in %b = load @block[%a]", "does not fit"),
        ("clear @array", "not local"),
        ("%a = call half(1)", "arguments must be (f32)"),
        ("call half(1.0)", "results must be (f32)"),
        ("%a: f32 = ddx data(1.0)", "only for fragment"),
        ("%a: i32 = atomic_add @block[0]", "`data` operand"),
        ("%a: i32 = atomic_add @in data(1)", "does not work"),
        ("%a: i32 = array_length @block[1] lod(0)", "role"),
        ("%a: i32 = query_size @texture[0] lod(0)", "(i32, i32)"),
        ("%a: f32 = fetch @texture[0] coord(0)", "`coord` operand"),
    ] {
        let text = format!("{DECLARATIONS}\nfn main() {{ {body} }}");
        let error = text.parse::<Module>().expect_err(body);
        assert!(error.message.contains(message), "{body}: {error}");
        assert_eq!(error.line, 7, "{body}");
    }
}

#[test]
fn a_shape_must_suit_its_storage() {
    for (declaration, path, message) in [
        ("input @x: f64 location 0", "", "32-bit component"),
        ("uniform @x: f32 binding 0", "", "is a struct"),
        ("uniform @x: {f32} binding 0", "[0]", "no offset"),
        ("uniform @x: {bool at 0} binding 0", "[0]", "booleans"),
        (
            "uniform @x: {[f32 stride 16] at 0} binding 0",
            "[0][0]",
            "length",
        ),
        (
            "buffer @x: {[f32; 2] at 0} binding 0",
            "[0][0]",
            "no stride",
        ),
        ("private @x: [f32; 0]", "[0]", "cannot be stored"),
        ("local @x: f32 = [1.0]", "", "only a private"),
    ] {
        let text = format!("stage fs\n{declaration}\nfn main() {{ %0 = load @x{path} }}");
        let error = text.parse::<Module>().expect_err(declaration);
        assert!(error.message.contains(message), "{declaration}: {error}");
        assert_eq!(error.line, 2, "{declaration}");
    }
}

#[test]
fn the_error_quotes_the_instruction() {
    let text = format!("{DECLARATIONS} fn main() {{ if true {{ }} %a = load @in %b = ineg %a }}");
    let mut module: Module = text.parse().unwrap();
    let entry = module.entry();
    let insts: &mut Vec<Inst> = &mut module.functions[entry].body.insts;
    insts.swap(1, 2);
    assert_eq!(
        module.validate().unwrap_err().to_string(),
        "in main, at `%0 = ineg %1`: an operand is not visible here"
    );
}
