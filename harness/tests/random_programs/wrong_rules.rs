//! Rules that look right and hold for most operands. The programs must expose each.

use snout::Pass;
use snout::ir::{Constant, Module, Op, Rewriter, Type, Value};

#[derive(Clone, Copy)]
pub(crate) struct WrongRule(&'static str, fn(&mut Rewriter, Value) -> Option<Value>);

pub(crate) const WRONG_RULES: [WrongRule; 6] = [
    // Wrong for -0.
    WrongRule("add-zero", |ir, value| match ir.as_op(value)? {
        (Op::FAdd, &[a, b]) if ir.as_constant(b)? == Constant::from(0.0f32) => Some(a),
        _ => None,
    }),
    // Wrong for NaN.
    WrongRule("at-least-is-not-less", |ir, value| {
        let (Op::FGe, &[a, b]) = ir.as_op(value)? else {
            return None;
        };
        let less = ir.op(Op::FLt, &[a, b]);
        Some(ir.op(Op::Not, &[less]))
    }),
    // Wrong in the last place.
    WrongRule("fuse-doubles", |ir, value| {
        let (Op::FAdd, &[product, c]) = ir.as_op(value)? else {
            return None;
        };
        let (Op::FMul, &[a, b]) = ir.as_op(product)? else {
            return None;
        };
        (ir.ty(value) == Type::F64).then(|| ir.op(Op::FFma, &[a, b, c]))
    }),
    // Wrong for negative numbers.
    WrongRule("unsigned-shift-64", |ir, value| match ir.as_op(value)? {
        (Op::IShr, &[a, count]) if ir.ty(a) == Type::I64 => Some(ir.op(Op::UShr, &[a, count])),
        _ => None,
    }),
    // Wrong from 2³¹ up.
    WrongRule("signed-comparison", |ir, value| match ir.as_op(value)? {
        (Op::UGe, &[a, b]) => Some(ir.op(Op::IGe, &[a, b])),
        _ => None,
    }),
    // Wrong for negative numbers.
    WrongRule("unsigned-find-msb", |ir, value| match ir.as_op(value)? {
        (Op::IFindMsb, &[a]) => Some(ir.op(Op::UFindMsb, &[a])),
        _ => None,
    }),
];

impl Pass for WrongRule {
    fn name(&self) -> &str {
        self.0
    }

    fn run(&self, module: &mut Module) -> bool {
        module.rewrite(self.1)
    }
}
