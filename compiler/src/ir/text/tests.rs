use super::literal::parse_constant;
use crate::ir::{Constant, Module, Type};

const EVERYTHING: &str = "\
stage fs
mode EarlyFragmentTests
loop #0 in main line 14 retired exactly 4 unreached unknown unrolled
input @id: i32 location 1 component 2 signed flat
input @coord: f32x4 builtin FragCoord
output @color: f32 location 0 index 1 precise
uniform @globals: {f32 at 0, [f32x4; 4 stride 16] at 16} binding 0
buffer @results: [{i32 at 0, [f64 stride 8] at 8}; 2] binding 1 coherent
resource @maps: [texture(float 2d arrayed shadow); 2] binding 2
resource @target: [image(R32ui uint cube); 1] binding 3
private @table: {i32, [f32; 2]} = [-1, 0.5, nan]
local @scratch: [bool; 3]

fn both(%0: f32, %1: i64) -> f32, i64 {
    %2 = exact fmul %0, 1e-10
    return %2, %1
}

fn main() {
    %0 = load @id
    %1 = load @coord[1]
    %2 = load @globals[1][%0][3]
    %3 = load @table[1][%0]
    %4, %5 = call both(%1, 0x100000000_i64)
    clear @scratch
    %6: f32 = loop #0 at_most 9 (%7 = 0, %8 = %3) {
        %9 = uge %7, %0
        if %9 {
            break %8
        }
        %10: f32 = switch %7 case -1, 2 {
            continue %2
        } case 3 {
            discard
        } default {
            leave -inf
        }
        continue %10
    } continuing (%11: f32) {
        %12 = iadd %7, 1
        repeat %12, %11
    }
    %13: f32 = sample @maps[%0] coord(%1, %2, 0.0) compare(%6) offset(1, -1)
    %14: i32 = atomic_add @target[0] coord(0, 0, 5) data(1)
    store @results[1][1][%14], 0xfff0000000000001_f64
    memory_barrier
    store @color, %13
}
";

#[test]
fn each_dimension_of_a_texture_round_trips() {
    for dimension in ["1d", "2d", "3d", "cube", "rect", "buffer"] {
        let declaration =
            format!("resource @t: [texture(float {dimension} multisampled); 1] binding 0");
        let text = format!("stage fs {declaration} fn main() {{ %n: i32 = query_samples @t[0] }}");
        let printed = text.parse::<Module>().unwrap().to_string();
        assert!(printed.contains(&declaration), "{printed}");
    }
}

#[test]
fn the_text_round_trips() {
    let module: Module = EVERYTHING.parse().unwrap();
    assert_eq!(module.to_string(), EVERYTHING);
}

#[test]
fn printing_renumbers_and_leaves_out_the_unused() {
    let text = "\u{feff}stage vs // a comment\r\n private @unused: f32 local @x: i32\r\n\
                fn main() { %sum: i32 = iadd 1, 0xff if true { store @x, %sum merge } else { } }";
    let expected = "stage vs\nlocal @x: i32\n\nfn main() {\n    %0 = iadd 1, 255\n    \
                    if true {\n        store @x, %0\n    }\n}\n";
    assert_eq!(text.parse::<Module>().unwrap().to_string(), expected);
}

#[test]
fn equal_and_odd_names_are_made_distinct() {
    let text = "stage vs local @a: i32 local @b: i32 fn main() { clear @a clear @b }";
    let mut module: Module = text.parse().unwrap();
    for variable in module.variables.values_mut() {
        variable.name = "s[0]".into();
    }
    let printed = module.to_string();
    assert!(printed.contains("clear @s_0_\n    clear @s_0_.1\n"));
    assert_eq!(printed.parse::<Module>().unwrap().to_string(), printed);
}

#[test]
fn every_constant_keeps_its_bits() {
    let patterns = (0..64).flat_map(|n| [1 << n, u64::MAX << n, u64::MAX >> n, 0x7ff << n]);
    for bits in patterns {
        for constant in Type::ALL.map(|ty| Constant::new(ty, bits)) {
            assert_eq!(parse_constant(&constant.to_string()), Some(constant));
        }
    }
    for word in ["4294967296", "-2147483649", "0x1_u8", "1.5_i32", "0x", ""] {
        assert_eq!(parse_constant(word), None, "{word}");
    }
}

#[test]
fn an_error_has_its_line() {
    for (from, to, expected) in [
        ("load @id", "load @di", "line 20: `@di` is not defined"),
        (
            "uge %7, %0",
            "uge %7, %1",
            "line 27: uge does not take (i32, f32)",
        ),
        (
            "%12 = iadd",
            "%11 = iadd",
            "line 40: `%11` is defined twice",
        ),
        ("leave -inf", "leave %13", "line 36: `%13` is not defined"),
        (
            "leave -inf",
            "merge -inf",
            "line 36: this jump is not allowed here",
        ),
        (
            "[-1, ",
            "[",
            "line 11: the constants do not make a {i32, [f32; 2]}",
        ),
    ] {
        let error = EVERYTHING.replace(from, to).parse::<Module>().unwrap_err();
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn a_damaged_text_is_rejected_or_round_trips() {
    for cut in 0..EVERYTHING.len() {
        let (before, after) = EVERYTHING.split_at(cut);
        for damage in ["", "0", "é", "4294967295"] {
            if let Ok(module) = format!("{before}{damage}{}", &after[1..]).parse::<Module>() {
                let text = module.to_string();
                assert_eq!(text.parse::<Module>().unwrap().to_string(), text);
            }
        }
    }
}
