//! The shape of lowered code. The harness's `arithmetic` tests run it.

use std::fmt::Write;
use std::path::Path;

use super::{check, split};
use crate::ir::{Module, Op, Type};
use crate::pipeline::soft64::LIBRARY;

fn lowered(text: &str, wide: Type) -> String {
    let mut module: Module = text.parse().unwrap();
    assert!(split::run(&mut module, wide, &LIBRARY));
    module.validate().unwrap();
    module.to_string()
}

#[test]
fn a_block_keeps_its_offsets() {
    let text = "stage vs
        buffer @b: {f64 at 0, f64x3 at 32, f32 at 56, [f64x4 stride 32] at 64} binding 0
        fn main() {
            %x = load @b[0]
            %z = load @b[1][2]
            store @b[3][5][3], %z
            store @b[1][1], %x
            %n: i32 = array_length @b[3]
        }";
    let expected = "stage vs
buffer @b: {i32x2 at 0, i32x4 at 32, f32 at 56, i32x2 at 48, \
[{i32x4 at 0, i32x4 at 16} stride 32] at 64} binding 0

fn main() {
    %0 = load @b[0][0]
    %1 = load @b[0][1]
    %2 = load @b[3][0]
    %3 = load @b[3][1]
    store @b[4][5][1][2], %2
    store @b[4][5][1][3], %3
    store @b[1][2], %0
    store @b[1][3], %1
    %4: i32 = array_length @b[4]
}
";
    assert_eq!(lowered(text, Type::F64), expected);
}

#[test]
fn an_initializer_is_split() {
    let text = "stage vs private @t: {i64, f64} = [0x100000002_i64, 1.0_f64]
                fn main() { %x = load @t[1] }";
    assert!(lowered(text, Type::I64).contains("@t: {i32x2, f64} = [2, 1, 1.0_f64]"));
    assert!(lowered(text, Type::F64).contains("= [0x100000002_i64, 0, 0x3ff00000]"));
}

#[test]
fn a_large_routine_is_called_and_a_small_one_inlined() {
    let text = "stage vs fn f(%a: f64) -> f64 {
                    %b = fdiv %a, 3.0_f64 %c = fneg %b %d = fdiv %c, %a return %d
                } fn main() { %r = call f(1.0_f64) }";
    let lowered = lowered(text, Type::F64);
    assert_eq!(lowered.matches("fn fdiv_f64(").count(), 1);
    assert_eq!(lowered.matches("call fdiv_f64(").count(), 2);
    assert!(!lowered.contains("fneg"));
}

#[test]
fn a_module_without_the_type_is_left_alone() {
    let text = "stage vs fn main() { %a = iadd 1_i64, 2_i64 }";
    assert!(!split::run(&mut text.parse().unwrap(), Type::F64, &LIBRARY));
}

#[test]
fn a_64_bit_atomic_is_refused() {
    let text = "stage cs shared @s: i64 fn main() { %a: i64 = atomic_add @s data(1_i64) }";
    let error = check(&text.parse().unwrap(), Type::I64).unwrap_err();
    assert!(error.to_string().contains("64-bit atomics"));
}

/// Each operation that needs a routine, with its operands' types.
fn signatures() -> impl Iterator<Item = (Op, Vec<Type>)> {
    let all = Op::ALL.iter().flat_map(|&op| Type::ALL.map(|ty| (op, ty)));
    all.filter_map(|(op, generic)| {
        let classes = op.operand_classes().iter();
        let types: Vec<Type> = classes.map(|c| c.fixed().unwrap_or(generic)).collect();
        let result = op.result_type(&types).filter(|_| types[0] == generic)?;
        let is_wide = generic.bits() == 64 || result.bits() == 64;
        let is_small = [generic, result]
            .iter()
            .any(|ty| matches!(ty.bits(), 8 | 16));
        (is_wide && !is_small && !split::is_move(op)).then_some((op, types))
    })
}

/// `SNOUT_UPDATE_DOCS=1 cargo test -p snout-compiler soft64` rewrites the page's table.
#[test]
fn the_docs_give_each_routines_size() {
    const HEADER: &str = "| Operation | Of | Instructions | Form |\n|---|---|--:|---|\n";
    let mut table = String::new();
    for (op, types) in signatures() {
        let routine = LIBRARY.routine(op, &types);
        let name = op.name();
        let count = routine.function.body.instruction_count();
        let form = if routine.is_inlined { "inline" } else { "call" };
        writeln!(table, "| `{name}` | `{}` | {count} | {form} |", types[0]).unwrap();
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lower/soft64/README.md");
    let page = std::fs::read_to_string(&path)
        .unwrap()
        .replace("\r\n", "\n");
    let (before, documented) = page.split_once(HEADER).unwrap();
    if std::env::var_os("SNOUT_UPDATE_DOCS").is_some() {
        return std::fs::write(path, [before, HEADER, &table].concat()).unwrap();
    }
    assert!(
        documented == table,
        "soft64/README.md is out of date; run this test with SNOUT_UPDATE_DOCS=1"
    );
}
