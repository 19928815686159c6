//! The goals of arithmetic and of comparisons.

use super::{Setter, Test};
use crate::interface::alone::Aim;
use crate::ir::{Constant, Op, Type, Value};

/// The sizes between which a float neither vanishes in a sum nor drowns the other terms.
const SHOWING: [f64; 2] = [0.05, 1e3];

impl Setter<'_> {
    pub(super) fn operation(&mut self, value: Value) {
        let operation = *self.b.values.as_operation(value).expect("an operation");
        let (op, args) = (operation.op, operation.args());
        let ty = self.b.ty(args[0]);
        let (fingerprints, function) = (self.fingerprints, self.function);
        let spelling = fingerprints.spelling(function, value, true);
        match op {
            _ if ty == Type::Bool => {}
            Op::FLt | Op::FGe | Op::FEq | Op::FNe => self.comparison(value, Op::FEq, args),
            Op::ILt | Op::IGe | Op::ULt | Op::UGe | Op::IEq | Op::INe => {
                self.comparison(value, Op::IEq, args);
            }
            Op::FMin | Op::FMax | Op::IMin | Op::IMax | Op::UMin | Op::UMax => {
                for (chosen, other) in [(0, 1), (1, 0)] {
                    let is_chosen = self.differs(value, args[other]);
                    let unseen = fingerprints.value(function, args[chosen]);
                    self.goal(Aim::Choose(0), is_chosen, args, unseen);
                }
            }
            Op::FSat => {
                let [low, high] = [0.0, 1.0].map(|it| self.b.constant(Constant::float(ty, it)));
                let sides = [(Op::FLt, [args[0], low]), (Op::FLt, [high, args[0]])];
                let sides = sides.into_iter().chain([(Op::FEq, [args[0], value])]);
                for (side, (op, pair)) in (0..).zip(sides) {
                    let is_there = self.b.op(op, &pair);
                    let unseen = if side == 2 { spelling } else { 0 };
                    self.goal(Aim::Choose(side), is_there, &pair, unseen);
                }
            }
            Op::FPow | Op::FExp | Op::FExp2 | Op::FLog | Op::FLog2 | Op::FSqrt | Op::FRsq => {
                self.undefined(value, op, args);
                self.show(value, args);
            }
            Op::FDiv | Op::FAsin | Op::FAcos => self.undefined(value, op, args),
            Op::FMul if args.iter().all(|&it| self.is_computed(it)) => self.show(value, args),
            Op::IDiv | Op::UDiv | Op::IRem | Op::URem => {
                if self.b.values.as_constant(args[1]).is_none() {
                    let zero = self.b.values.zero(ty);
                    let is_zero = self.b.op(Op::IEq, &[args[1], zero]);
                    self.goal(Aim::Fault, is_zero, &args[1..], spelling);
                }
                self.integers(value, args, spelling);
            }
            Op::IAdd | Op::ISub | Op::IMul | Op::And | Op::Or | Op::Xor => {
                self.integers(value, args, spelling);
            }
            Op::IShl | Op::IShr | Op::UShr => self.integers(value, args, spelling),
            _ => {}
        }
    }

    fn is_computed(&self, value: Value) -> bool {
        self.b.values.as_operation(value).is_some()
    }

    fn comparison(&mut self, value: Value, equals: Op, args: &[Value]) {
        let (fingerprints, function) = (self.fingerprints, self.function);
        let spelling = fingerprints.spelling(function, value, true);
        let is_false = self.b.op(Op::Not, &[value]);
        self.goal(Aim::Hold, value, args, spelling);
        self.goal(Aim::Fail, is_false, args, spelling);
        let op = self.b.values.as_operation(value).map(|it| it.op);
        if op.is_some_and(|op| !op.is_commutative()) {
            let is_tie = self.b.op(equals, args);
            // Most computed floats never tie. What they are made of is tested all the same.
            let bound = fingerprints.spelling(function, value, false);
            self.goal(Aim::Tie, is_tie, args, bound);
        }
    }

    /// With a zero, or a factor of one, a wrong operator or operand would give the same.
    fn integers(&mut self, value: Value, args: &[Value], spelling: u64) {
        let ty = self.b.ty(value);
        let zero = self.b.values.zero(ty);
        let mut matters = self.b.op(Op::INe, &[value, zero]);
        for &arg in args {
            match self.b.values.as_constant(arg) {
                Some(constant) if constant.bits() == 0 => return,
                None if self.b.ty(arg) == ty => {
                    let differs = self.b.op(Op::INe, &[value, arg]);
                    matters = self.b.op(Op::And, &[matters, differs]);
                }
                _ => {}
            }
        }
        self.goal(Aim::Compute, matters, args, spelling);
        let goal = self.goals.last_mut().expect("it was just added");
        goal.polynomials = self.polynomials.remove(&value).unwrap_or_default();
    }

    /// An inexact optimisation may give anything where a float is not finite.
    fn undefined(&mut self, value: Value, op: Op, args: &[Value]) {
        let ty = self.b.ty(value);
        let [zero, infinity] =
            [0.0, f64::INFINITY].map(|it| self.b.constant(Constant::float(ty, it)));
        let size = self.b.op(Op::FAbs, &[value]);
        let mut tests = vec![self.b.op(Op::FLt, &[size, infinity])];
        if op == Op::FPow {
            tests.push(self.b.op(Op::FGe, &[args[0], zero]));
        }
        let is_defined = self.all(&tests).expect("there is a test");
        let is_undefined = self.b.op(Op::Not, &[is_defined]);
        self.goal(Aim::Overflow, is_undefined, args, 0);
    }

    /// One component stands for a vector.
    fn show(&mut self, value: Value, args: &[Value]) {
        if self.tested.insert(Test::Show(self.b.loc)) {
            let ty = self.b.ty(value);
            let [least, most] = SHOWING.map(|it| self.b.constant(Constant::float(ty, it)));
            let size = self.b.op(Op::FAbs, &[value]);
            let bounds = [[least, size], [size, most]].map(|pair| self.b.op(Op::FLt, &pair));
            let shows = self.b.op(Op::And, &bounds);
            self.goal(Aim::Show, shows, args, 0);
        }
    }
}
