//! The op table against the device, which shares none of its code. The device answers otherwise
//! where SPIR-V is undefined, so this also shows that each guard is there and is right.

use snout_compiler::ir::{Constant, Module, Op, Type};

use crate::kernel::{self, Case, GROUP_SIZE};
use crate::operands;

/// Devices may round these otherwise than the op table does.
const APPROXIMATE: &[Op] = &[
    Op::FExp2,
    Op::FLog2,
    Op::FExp,
    Op::FLog,
    Op::FPow,
    Op::FSin,
    Op::FCos,
    Op::FTan,
    Op::FAsin,
    Op::FAcos,
    Op::FAtan,
    Op::FAtan2,
    Op::FSinh,
    Op::FCosh,
    Op::FTanh,
    Op::FAsinh,
    Op::FAcosh,
    Op::FAtanh,
];

/// Each list of operand types that `op` takes, with the type of its result.
fn signatures(op: Op) -> impl Iterator<Item = (Vec<Type>, Type)> {
    let mut lists = vec![vec![]];
    for _ in 0..op.arity() {
        let longer = |list: Vec<Type>| Type::ALL.map(|ty| [&list[..], &[ty]].concat());
        lists = lists.into_iter().flat_map(longer).collect();
    }
    let typed = move |list: Vec<Type>| op.result_type(&list).map(|result| (list, result));
    lists.into_iter().filter_map(typed)
}

/// Code that makes `%NAME` of type `ty` from the 64 bits in `%NAME.bits`.
fn decode(name: &str, ty: Type) -> String {
    match ty {
        Type::Bool => format!("%{name} = ine %{name}.bits, 0_i64"),
        Type::I8 => format!("%{name} = narrow8 %{name}.bits"),
        Type::I16 => format!("%{name} = narrow16 %{name}.bits"),
        Type::F16 => format!("%{name}.low = narrow16 %{name}.bits %{name} = bits_half %{name}.low"),
        Type::I32 => format!("%{name} = low64 %{name}.bits"),
        Type::F32 => format!("%{name}.low = low64 %{name}.bits %{name} = bits_float %{name}.low"),
        Type::F64 => format!("%{name} = bits_double %{name}.bits"),
        _ => format!("%{name} = or %{name}.bits, 0_i64"),
    }
}

/// Code that makes the 64 bits `%bits` from `%result`.
fn encode(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "%bits = select %result, 1_i64, 0_i64",
        Type::I8 | Type::I16 | Type::I32 => "%bits = u2u64 %result",
        Type::F16 => "%short = half_bits %result %bits = u2u64 %short",
        Type::F32 => "%word = float_bits %result %bits = u2u64 %word",
        Type::F64 => "%bits = double_bits %result",
        _ => "%bits = or %result, 0_i64",
    }
}

/// A kernel that does `op`, and that instruction's text. A `fixed` operand is a constant, given
/// with its place.
pub(crate) fn kernel_for(op: Op, types: &[Type], fixed: Option<(usize, u64)>) -> (Module, String) {
    let (mut code, mut operands) = (String::new(), Vec::new());
    for (place, &ty) in types.iter().enumerate() {
        code += &format!("%{place}.bits = load @cases[0][%index][{place}] ");
        code += &(decode(&place.to_string(), ty) + "\n");
        operands.push(match fixed {
            Some((at, bits)) if at == place => Constant::new(ty, bits).to_string(),
            _ => format!("%{place}"),
        });
    }
    let (result, instruction) = (op.result_type(types).unwrap(), operands.join(", "));
    let instruction = format!("{} {instruction}", op.name());
    let text = format!(
        "stage cs mode LocalSize {GROUP_SIZE} 1 1
         input @id: i32x3 builtin GlobalInvocationId
         buffer @cases: {{[[i64; 4 stride 8] stride 32] at 0}} binding 0
         fn main() {{
             %index = load @id[0]
             {code}
             %result = {instruction}
             {}
             store @cases[0][%index][3], %bits
         }}",
        encode(result)
    );
    (text.parse().unwrap(), format!("{instruction} {types:?}"))
}

fn check(op: Op, types: &[Type], fixed: Option<(usize, u64)>, cases: impl Iterator<Item = Case>) {
    let (module, name) = kernel_for(op, types, fixed);
    let result = op.result_type(types).unwrap();
    kernel::check(
        &name,
        &module.to_spirv().words,
        result,
        cases,
        |mut case| {
            if let Some((place, bits)) = fixed {
                case[place] = bits;
            }
            let operands = types
                .iter()
                .zip(case)
                .map(|(&ty, bits)| Constant::new(ty, bits));
            op.evaluate(&operands.collect::<Vec<_>>()).unwrap().bits()
        },
    );
}

#[test]
fn the_device_agrees_with_the_op_table() {
    for &op in Op::ALL.iter().filter(|op| !APPROXIMATE.contains(op)) {
        for (types, _) in signatures(op) {
            check(op, &types, None, operands::cases(&types));
        }
    }
}

#[test]
fn guards_hold_with_a_constant_operand() {
    use Op::*;
    let shifts = [IShl, IShr, UShr, UBitExtract, IBitExtract, BitInsert];
    for op in shifts.into_iter().chain([IDiv, UDiv, IRem, URem]) {
        for (types, _) in signatures(op) {
            let cases: Vec<Case> = operands::cases(&types).step_by(37).collect();
            for (place, ty) in types.iter().enumerate() {
                for bits in [
                    0,
                    1,
                    7,
                    8,
                    16,
                    31,
                    32,
                    33,
                    64,
                    1 << (ty.bits() - 1),
                    u64::MAX,
                ] {
                    check(op, &types, Some((place, bits)), cases.iter().copied());
                }
            }
        }
    }
}
