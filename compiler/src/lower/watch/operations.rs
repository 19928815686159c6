//! What GLSL and SPIR-V leave undefined, and the IR does not.

use snout_spirv::Note;

use super::Sites;
use crate::Stage;
use crate::interface::watch::Subject;
use crate::ir::{
    Builder, Constant, Conversion, Inst, Intrinsic, IntrinsicKind as Kind, Module, Op, Operation,
    Type, Value,
};

/// Reports what is wrong whatever becomes of its result.
pub(super) fn check(module: &mut Module, sites: &mut Sites) {
    let has_quads = module.stage == Stage::Fragment;
    for function in module.functions.values_mut() {
        sites.rebuild(function, |sites, b, inst| {
            match &inst {
                Inst::Op(value) => check_division(sites, b, *value),
                Inst::Intrinsic(it) if has_quads => check_quad(sites, b, it),
                _ => {}
            }
            b.push(inst);
        });
    }
}

fn check_division(sites: &mut Sites, b: &mut Builder, value: Value) {
    let Some(&operation) = b.values.as_operation(value) else {
        return;
    };
    if matches!(operation.op, Op::IDiv | Op::UDiv | Op::IRem | Op::URem) {
        let is_wrong = with_number(b, Op::IEq, operation.args()[1], 0);
        let subject = Subject::Undefined("an integer division by zero");
        sites.report(b, subject, None, is_wrong, &[]);
    }
}

fn check_quad(sites: &mut Sites, b: &mut Builder, it: &Intrinsic) {
    let (what, matters) = match it.kind {
        Kind::Ddx
        | Kind::DdxFine
        | Kind::DdxCoarse
        | Kind::Ddy
        | Kind::DdyFine
        | Kind::DdyCoarse => ("a derivative in divergent control flow", None),
        // With a single level, there is none to choose wrongly.
        Kind::Sample | Kind::QueryLod => {
            let place = it.place.clone();
            let levels = b.intrinsic(Kind::QueryLevels, place, Vec::new(), &[Type::I32])[0];
            let what = "an implicit level of detail in divergent control flow";
            (what, Some(with_number(b, Op::UGe, levels, 2)))
        }
        _ => return,
    };
    let site = sites.number(Subject::Undefined(what), b.loc, None);
    b.note(Note::WholeQuad, site, matters, &[]);
}

/// What makes an operation's result undefined, and whether that is so. Such a result does no harm
/// until it is used, and compilers compute many that a select then drops.
pub(super) fn undefined_result(
    b: &mut Builder,
    operation: &Operation,
    ty: Type,
) -> Option<(&'static str, Value)> {
    let args = operation.args();
    Some(match operation.op {
        Op::IShl | Op::IShr | Op::UShr => {
            let is_wrong = with_number(b, Op::UGe, args[1], ty.bits().into());
            ("a shift by the operand's width or more", is_wrong)
        }
        Op::UBitExtract | Op::IBitExtract | Op::BitInsert => {
            let field = &args[args.len() - 2..];
            // The sum alone could wrap.
            let end = b.op(Op::IAdd, field);
            let part = b.op(Op::UMax, field);
            let most = b.op(Op::UMax, &[end, part]);
            ("a bit field past bit 32", with_number(b, Op::UGe, most, 33))
        }
        Op::IDiv => {
            let is_least = with_number(b, Op::IEq, args[0], i64::MIN >> (64 - ty.bits()));
            let is_minus_one = with_number(b, Op::IEq, args[1], -1);
            let is_wrong = b.op(Op::And, &[is_least, is_minus_one]);
            ("a division of the least integer by -1", is_wrong)
        }
        Op::IRem => {
            let signs = b.op(Op::Or, args);
            let is_wrong = with_number(b, Op::ILt, signs, 0);
            ("a remainder with a negative operand", is_wrong)
        }
        Op::FPow => {
            let is_wrong = with_number(b, Op::FLt, args[0], 0);
            ("a power of a negative number", is_wrong)
        }
        op => {
            let is_signed = match op.conversion()? {
                Conversion::FloatToSigned => true,
                Conversion::FloatToUnsigned => false,
                _ => return None,
            };
            let is_wrong = does_not_fit(b, args[0], ty, is_signed);
            (
                "a conversion of a float that the integer cannot hold",
                is_wrong,
            )
        }
    })
}

fn does_not_fit(b: &mut Builder, mut float: Value, ty: Type, is_signed: bool) -> Value {
    // A half cannot hold the ends of most integers' ranges.
    if b.ty(float) == Type::F16 {
        float = b.op(Op::F2F32, &[float]);
    }
    let too_high = f64::from(ty.bits() - u32::from(is_signed)).exp2();
    let lowest = if is_signed { -too_high } else { 0.0 };
    let [lowest, too_high] =
        [lowest, too_high].map(|bound| b.constant(Constant::float(b.ty(float), bound)));
    let whole = b.op(Op::FTrunc, &[float]);
    let bounds = [
        b.op(Op::FGe, &[whole, lowest]),
        b.op(Op::FLt, &[whole, too_high]),
    ];
    let fits = b.op(Op::And, &bounds);
    b.op(Op::Not, &[fits])
}

/// `op(value, number)`.
pub(super) fn with_number(b: &mut Builder, op: Op, value: Value, number: i64) -> Value {
    let number = b.constant(Constant::int(b.ty(value), number));
    b.op(op, &[value, number])
}
