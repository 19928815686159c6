//! Where guards are left out. The device's tests show that those which remain work.

use spirv::Op as Sp;

use crate::ir::Module;

/// The opcodes of a compute shader that runs `code` on an unknown `%n` and `%x`.
fn opcodes(code: &str) -> Vec<Sp> {
    let text = format!(
        "stage cs mode LocalSize 8 1 1
         input @index: i32 builtin LocalInvocationIndex
         shared @a: [i32x2; 8]
         fn f(%n: i32, %x: f32) {{ {code} }} fn main() {{ }}"
    );
    let words = text.parse::<Module>().unwrap().to_spirv().words;
    let module = snout_spirv::Module::read(&words, &[]).unwrap();
    let all = module.declarations().chain(module.code());
    all.map(|it| it.op).collect()
}

fn count(code: &str, wanted: Sp) -> usize {
    opcodes(code).into_iter().filter(|&op| op == wanted).count()
}

fn counted_loop(trips: &str, end: u32) -> String {
    format!(
        "loop {trips} (%i = 0) {{
             %done = ige %i, {end}
             if %done {{ break }}
             store @a[%i][0], 1
         }} continuing {{ %next = iadd %i, 1 repeat %next }}"
    )
}

#[test]
fn an_index_is_tested_only_if_it_may_be_out_of_range() {
    for (code, tests) in [
        ("%v = load @a[%n][0]", 1),
        ("%v = load @a[%n][%n]", 2),
        ("%v = load @a[8][%n]", 0),
        ("%i = and %n, 7 %v = load @a[%i][0]", 0),
        ("%i = and %n, 8 %v = load @a[%i][0]", 1),
        ("%i = load @index %v = load @a[%i][0]", 0),
        ("%i = load @index %j = iadd %i, 1 %v = load @a[%j][0]", 1),
        (
            "%c = uge %n, 7 if %c { return } %j = iadd %n, 1 %v = load @a[%j][0]",
            0,
        ),
        ("%c = uge %n, 8 if %c { } else { %v = load @a[%n][0] }", 0),
        ("%c = uge %n, 8 if %c { %v = load @a[%n][0] }", 1),
        (
            "%c = uge %n, 8 if %c { } else { barrier } %v = load @a[%n][0]",
            1,
        ),
        ("%c = ige %n, 8 if %c { return } %v = load @a[%n][0]", 1),
        (
            "loop { %c = uge %n, 8 if %c { break } } %v = load @a[%n][0]",
            1,
        ),
        (&counted_loop("exactly 8", 8), 0),
        (&counted_loop("exactly 9", 9), 1),
    ] {
        assert_eq!(count(code, Sp::ULessThan), tests, "{code}");
    }
}

#[test]
fn guards_are_shared_where_they_dominate() {
    let copy = "%v = load @a[%n][0] store @a[%n][0], 1 store @a[%n][1], %v";
    assert_eq!(count(copy, Sp::ULessThan), 1);
    assert_eq!(count(copy, Sp::BranchConditional), 1);
    let apart = "%c = flt %x, 0.0 if %c { %v = load @a[%n][0] } %w = load @a[%n][0]";
    assert_eq!(count(apart, Sp::ULessThan), 2);
}

#[test]
fn arithmetic_is_guarded_only_where_it_may_be_undefined() {
    for (code, guard, expected) in [
        ("%v = ishl 1, %n", Sp::BitwiseAnd, 1),
        ("%v = ishl %n, 33", Sp::BitwiseAnd, 0),
        ("%c = ushr %n, 27 %v = ishl 1, %c", Sp::BitwiseAnd, 0),
        ("%v = udiv 7, %n", Sp::Select, 2),
        ("%d = or %n, 1 %v = udiv 7, %d", Sp::Select, 0),
        ("%v = idiv %n, 3", Sp::Select, 0),
        ("%v = idiv %n, -1", Sp::Select, 1),
        ("%v = ubit_extract %n, 4, 8", Sp::ExtInst, 0),
        ("%v = ubit_extract %n, %n, 8", Sp::ExtInst, 2),
        ("%v = f2i32 %x", Sp::Select, 2),
        ("%v = f2u32 %x", Sp::Select, 1),
        (
            "%s = fsat %x %t = fmul %s, 255.0 %v = f2i32 %t",
            Sp::Select,
            0,
        ),
    ] {
        assert_eq!(count(code, guard), expected, "{code}");
    }
}

#[test]
fn exact_floats_keep_their_special_values() {
    let modes = |code| count(code, Sp::ExecutionMode);
    assert_eq!(modes("%a = fmul %x, %x %b = exact iadd %n, %n"), modes(""));
    assert_eq!(
        modes("%a = exact fmul %x, %x %b = exact fadd %a, %x"),
        modes("") + 1
    );
    assert_eq!(modes("%a = exact flt %x, %x"), modes("") + 1);
}

#[test]
fn only_exact_arithmetic_is_decorated() {
    assert_eq!(
        count("%a = exact fmul %x, %x %b = fadd %a, %x", Sp::Decorate),
        1
    );
    assert_eq!(
        count("%a = fmul %x, %x %b = exact fmul %x, %x", Sp::FMul),
        2
    );
}

#[test]
fn only_the_capabilities_in_use_are_declared() {
    assert_eq!(count("%v = fadd %x, %x", Sp::Capability), 1);
    assert_eq!(count("%v = f2f64 %x %w = low_double %v", Sp::Capability), 2);
}

#[test]
fn a_source_loop_is_listed_by_its_header() {
    let text = "stage vs loop #0 in main line 1 loop #1 in main line 2
                fn main() { loop #1 { loop { break } break } }";
    let spirv = text.parse::<Module>().unwrap().to_spirv();
    let [(header, 1)] = spirv.loops[..] else {
        panic!("{:?}", spirv.loops);
    };
    let start = [
        (2 << 16) | Sp::Label as u32,
        header,
        (4 << 16) | Sp::LoopMerge as u32,
    ];
    assert!(spirv.words.windows(3).any(|words| words == start));
}
