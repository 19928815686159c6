//! Rewrites the uses of a 64-bit type that have no routine, in terms of those that do: conversions
//! to and from the small types, and intrinsics.

use std::mem;

use crate::ir::edit::Substitution;
use crate::ir::{
    Builder, Conversion, Function, Inst, Intrinsic, IntrinsicKind as Kind, Op, Operand, Role, Type,
    Value, Width,
};

use super::split::packing;

pub(super) fn run(function: &mut Function, wide: Type) {
    let mut builder = Builder::resume(mem::take(&mut function.values));
    let mut substitution = Substitution::default();
    function.body.walk_blocks_mut(&mut |block| {
        for inst in mem::take(&mut block.insts) {
            builder.loc = inst.loc(&builder.values);
            let new = match &inst {
                Inst::Op(value) => conversion(&mut builder, *value, wide).map(|it| vec![it]),
                Inst::Intrinsic(it) => intrinsic(&mut builder, it, wide),
                _ => None,
            };
            match new {
                Some(new) => {
                    substitution.replace_all(inst.results(), &new);
                    block.insts.extend(builder.take_emitted());
                }
                None => block.insts.push(inst),
            }
        }
    });
    function.values = builder.values;
    substitution.apply_to_block(&mut function.body, &mut function.values);
}

/// A conversion between the wide type and a small one, by way of 32 bits.
fn conversion(b: &mut Builder, result: Value, wide: Type) -> Option<Value> {
    let operation = *b.values.as_operation(result)?;
    let (op, operand) = (operation.op, operation.args()[0]);
    let (kind, from, to) = (op.conversion()?, b.ty(operand), b.ty(result));
    let is_small = |ty: Type| ty.width() < Width::W32;
    b.exact = operation.exact;
    if to == wide && is_small(from) {
        let widen = match kind {
            Conversion::SignExtend | Conversion::SignedToFloat => Op::I2I32,
            Conversion::ZeroExtend | Conversion::UnsignedToFloat => Op::U2U32,
            _ => Op::F2F32,
        };
        let word = b.op(widen, &[operand]);
        return Some(b.op(op, &[word]));
    }
    if from != wide || !is_small(to) {
        return None;
    }
    let word = match kind {
        Conversion::FloatToFloat => round_to_odd(b, operand),
        // An integer that a single must round is too large for a half or a small integer.
        Conversion::SignedToFloat | Conversion::UnsignedToFloat => {
            let single = b.op(kind.to(Type::F32)?, &[operand]);
            return Some(b.op(Op::F2F16, &[single]));
        }
        Conversion::FloatToSigned | Conversion::FloatToUnsigned => {
            let whole = b.op(Op::FTrunc, &[operand]);
            b.op(Op::F2F32, &[whole])
        }
        _ => b.op(Op::Low64, &[operand]),
    };
    Some(b.op(op, &[word]))
}

/// A single that rounds to the same half as the double does: the odd neighbour, if it is not exact.
fn round_to_odd(b: &mut Builder, double: Value) -> Value {
    b.exact = true;
    let single = b.op(Op::F2F32, &[double]);
    let back = b.op(Op::F2F64, &[single]);
    let is_rounded = b.op(Op::FNe, &[back, double]);
    let magnitudes = [double, back].map(|it| b.op(Op::FAbs, &[it]));
    let went_up = b.op(Op::FLt, &magnitudes);
    let (bits, one) = (b.op(Op::FloatBits, &[single]), b.constant(1));
    let below = b.op(Op::ISub, &[bits, one]);
    let towards_zero = b.op(Op::Select, &[went_up, below, bits]);
    let odd = b.op(Op::Or, &[towards_zero, one]);
    let chosen = b.op(Op::Select, &[is_rounded, odd, bits]);
    b.op(Op::BitsFloat, &[chosen])
}

/// Whether the intrinsic can be done on each half of its data apart.
pub(super) fn works_by_halves(kind: Kind) -> bool {
    let is_bitwise = matches!(kind.reduction(), Some(Op::And | Op::Or | Op::Xor));
    let is_access = matches!(kind, Kind::AddressLoad | Kind::AddressStore);
    is_bitwise || is_access || kind.is_shuffle() || kind == Kind::VoteEqual
}

/// Whether the intrinsic's data or result has this type.
pub(super) fn works_on(it: &Intrinsic, wide: Type, type_of: impl Fn(Value) -> Type) -> bool {
    let mut values = it.operand(Role::Data).chain(it.results.iter().copied());
    values.any(|value| type_of(value) == wide)
}

/// The new results of an intrinsic that has a wide operand or result.
fn intrinsic(b: &mut Builder, it: &Intrinsic, wide: Type) -> Option<Vec<Value>> {
    b.exact = true;
    if !works_on(it, wide, |value| b.ty(value)) {
        let has_wide_address = it.operand(Role::Address).any(|value| b.ty(value) == wide);
        let types = b.values.types(&it.results);
        return has_wide_address.then(|| part(b, it, wide, None, &types));
    }
    if it.kind == Kind::VoteEqual {
        let first = Intrinsic {
            kind: Kind::ReadFirst,
            ..it.clone()
        };
        let operands = [it.operands[0].value, by_halves(b, &first, wide)[0]];
        let value = b.op(if wide.is_float() { Op::FEq } else { Op::IEq }, &operands);
        let role = Role::Data;
        return Some(b.intrinsic(
            Kind::VoteAll,
            None,
            vec![Operand { role, value }],
            &[Type::Bool],
        ));
    }
    Some(by_halves(b, it, wide))
}

fn by_halves(b: &mut Builder, it: &Intrinsic, wide: Type) -> Vec<Value> {
    let types = vec![Type::I32; it.results.len()];
    let halves = [0, 1].map(|half| part(b, it, wide, Some(half), &types));
    let pairs = halves[0].iter().zip(&halves[1]);
    let (pack, _) = packing(wide);
    pairs
        .map(|(&low, &high)| b.op(pack, &[low, high]))
        .collect()
}

/// The intrinsic for one `half` of its data, or for all of it. A wide address becomes two words.
fn part(
    b: &mut Builder,
    it: &Intrinsic,
    wide: Type,
    half: Option<usize>,
    types: &[Type],
) -> Vec<Value> {
    let (_, unpack) = packing(wide);
    let mut operands = Vec::new();
    for &Operand { role, mut value } in &it.operands {
        match (role, half) {
            (Role::Data, Some(half)) => value = b.op(unpack[half], &[value]),
            (Role::Address, Some(1)) => {
                let word = b.constant(size_of::<u32>() as u64);
                value = b.op(Op::IAdd, &[value, word]);
            }
            _ => {}
        }
        if b.ty(value) == wide {
            let words = unpack.map(|op| b.op(op, &[value]));
            operands.extend(words.map(|value| Operand { role, value }));
        } else {
            operands.push(Operand { role, value });
        }
    }
    b.intrinsic(it.kind, None, operands, types)
}
