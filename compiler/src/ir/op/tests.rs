use super::*;

fn run<const N: usize>(op: Op, operands: [Constant; N]) -> Constant {
    op.evaluate(&operands).expect("well-typed operands")
}

#[test]
fn shifts_use_the_low_bits_of_a_32_bit_count() {
    assert_eq!(run(Op::IShl, [7u64.into(), 64.into()]), 7u64.into());
    assert_eq!(run(Op::IShl, [1u64.into(), 97.into()]), (1u64 << 33).into());
    assert_eq!(run(Op::IShr, [(-8).into(), 33.into()]), (-4).into());
    assert_eq!(Op::IShl.result_type(&[Type::I64, Type::I64]), None);
}

#[test]
fn division_is_defined_everywhere() {
    assert_eq!(run(Op::UDiv, [5.into(), 0.into()]), u32::MAX.into());
    assert_eq!(run(Op::IDiv, [5.into(), 0.into()]), (-1).into());
    assert_eq!(run(Op::IRem, [5.into(), 0.into()]), 5.into());
    let least = Constant::from(i32::MIN);
    assert_eq!(run(Op::IDiv, [least, (-1).into()]), least);
    assert_eq!(run(Op::IRem, [least, (-1).into()]), 0.into());
}

#[test]
fn nan_loses_in_min_max_and_fsat() {
    let nan = Constant::from(f32::NAN);
    assert_eq!(run(Op::FSat, [nan]), 0f32.into());
    for op in [Op::FMin, Op::FMax] {
        assert_eq!(run(op, [nan, 2f32.into()]), 2f32.into());
        assert_eq!(run(op, [2f32.into(), nan]), 2f32.into());
    }
    assert_eq!(run(Op::FMin, [0f64.into(), (-0f64).into()]), (-0f64).into());
}

#[test]
fn arithmetic_yields_one_nan_and_moves_keep_theirs() {
    let odd_nan = Constant::new(Type::F32, 0xffc0_1234);
    assert_eq!(run(Op::FAdd, [odd_nan, 1f32.into()]).bits(), 0x7fc0_0000);
    assert_eq!(run(Op::Select, [true.into(), odd_nan, odd_nan]), odd_nan);
}

#[test]
fn bit_fields_are_cut_off_at_the_top_of_the_word() {
    let extract = |op, at: u32, n: u32| run(op, [0x8765_4321u32.into(), at.into(), n.into()]);
    assert_eq!(extract(Op::UBitExtract, 4, 8), 0x32.into());
    assert_eq!(extract(Op::UBitExtract, 0, 32), 0x8765_4321u32.into());
    assert_eq!(extract(Op::IBitExtract, 28, 9), (-8).into());
    assert_eq!(extract(Op::IBitExtract, 31, 0), 0.into());
    assert_eq!(extract(Op::UBitExtract, 40, 1), 0.into());
}

#[test]
fn conversions_saturate_and_round_once() {
    assert_eq!(run(Op::F2I32, [(-3e9f64).into()]), i32::MIN.into());
    assert_eq!(run(Op::F2I32, [(-1.9f32).into()]), (-1).into());
    assert_eq!(run(Op::F2U32, [5e9f32.into()]), u32::MAX.into());
    assert_eq!(run(Op::F2U64, [(-1f32).into()]), 0u64.into());
    assert_eq!(run(Op::F2I64, [f64::NAN.into()]), 0i64.into());
    assert_eq!(run(Op::U2F64, [(-1).into()]), 4_294_967_295f64.into());
    assert_eq!(run(Op::I2I64, [(-1).into()]), (-1i64).into());
    // Just above half way between two singles. By way of a double it would be a tie, and go down.
    let above_tie = (1u64 << 60) + (1 << 36) + 1;
    let single_above = Constant::new(Type::F32, ((127 + 60) << 23) + 1);
    assert_eq!(run(Op::U2F32, [above_tie.into()]), single_above);
}

#[test]
fn no_conversion_gives_the_type_that_it_takes() {
    for &op in Op::ALL.iter().filter(|op| op.conversion().is_some()) {
        for ty in Type::ALL {
            assert_ne!(op.result_type(&[ty]), Some(ty), "{op:?}");
        }
    }
}

#[test]
fn booleans_have_one_bit() {
    assert_eq!(run(Op::Not, [true.into()]), false.into());
}

#[test]
fn names_are_unique() {
    for &op in Op::ALL {
        assert_eq!(Op::from_name(op.name()), Some(op));
    }
}

fn half(number: f64) -> Constant {
    Constant::float(Type::F16, number)
}

#[test]
fn halves_round_once_and_overflow() {
    // Above 2048 only the even numbers are halves.
    assert_eq!(run(Op::FAdd, [half(2048.0), half(1.0)]), half(2048.0));
    assert_eq!(run(Op::FAdd, [half(2048.0), half(3.0)]), half(2052.0));
    assert_eq!(run(Op::FMul, [half(256.0), half(256.0)]).bits(), 0x7c00);
    // 683 * 3 is 2049, a tie, which the least half decides. A single would lose that addend.
    let least = Constant::new(Type::F16, 1);
    assert_eq!(run(Op::FFma, [half(683.0), half(3.0), least]), half(2050.0));
    assert_eq!(run(Op::FrexpExp, [least]), (-23).into());
    assert_eq!(run(Op::FSqrt, [half(-1.0)]).bits(), 0x7e00);
    assert_eq!(run(Op::FLog, [half(-1.0)]).bits(), 0x7e00);
    let signalling = Constant::new(Type::F16, 0x7c01);
    assert_eq!(run(Op::FNeg, [signalling]).bits(), 0xfc01);
}

#[test]
fn small_integers_wrap_and_saturate_at_their_own_width() {
    let byte = |number| Constant::int(Type::I8, number);
    assert_eq!(run(Op::IAdd, [byte(127), byte(1)]), byte(-128));
    assert_eq!(run(Op::IDiv, [byte(-128), byte(-1)]), byte(-128));
    assert_eq!(run(Op::IShr, [byte(-128), 9.into()]), byte(-64));
    assert_eq!(run(Op::F2I8, [half(300.0)]), byte(127));
    assert_eq!(run(Op::F2U16, [half(f64::INFINITY)]).bits(), 0xffff);
    assert_eq!(run(Op::I2I32, [byte(-2)]), (-2).into());
    assert_eq!(run(Op::U2U32, [byte(-2)]), 254.into());
}

#[test]
fn dot_products_read_each_side_with_its_own_sign() {
    let operands = [0x0000_02ffu32.into(), 0x7f00_03feu32.into()];
    assert_eq!(run(Op::SDot4x8, operands), (2 + 6).into());
    assert_eq!(run(Op::UDot4x8, operands), (255 * 254 + 6).into());
    assert_eq!(run(Op::SUDot4x8, operands), (-254 + 6).into());
}
