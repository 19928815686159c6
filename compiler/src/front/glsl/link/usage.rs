//! Static use: what a function's text touches, whether or not control can get there.

use crate::front::glsl::builtins::{Expansion, ParamMode};
use crate::front::glsl::hir::{ExprId, ExprKind, FunctionId, Stmt, Unit, VariableId};
use crate::front::glsl::qualifiers::{Direction, Storage};
use crate::front::glsl::span::Span;
use crate::interface::reflection::NumericType;

/// How a variable is used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) used: bool,
    pub(crate) written: bool,
    /// An array or matrix in it has an index that is not constant.
    pub(crate) indexed: bool,
    /// Some use is not confined to one constant element.
    pub(crate) whole: bool,
}

impl Usage {
    pub(super) const READ: Usage = Usage {
        used: true,
        written: false,
        indexed: false,
        whole: true,
    };
    const WRITE: Usage = Usage {
        written: true,
        ..Usage::READ
    };

    pub(super) fn add(&mut self, other: Usage) {
        self.used |= other.used;
        self.written |= other.written;
        self.indexed |= other.indexed;
        self.whole |= other.whole;
    }
}

/// What one function contains.
#[derive(Default)]
pub(super) struct Contents {
    /// Each use of a global.
    pub(super) globals: Vec<(VariableId, Usage)>,
    pub(super) calls: Vec<(FunctionId, ExprId)>,
    /// Each call through a subroutine uniform, by the signature of its type.
    pub(super) subroutine_calls: Vec<(FunctionId, Span)>,
    /// The place of each loop, in source order.
    pub(super) loops: Vec<Span>,
    pub(super) returns: bool,
    /// Whether it calls `ftransform`, which reads globals that it does not name.
    pub(super) transforms: bool,
    /// The highest vertex stream that it names. A negative one is very high.
    pub(super) last_stream: u32,
}

/// Walks code of one unit.
pub(super) struct Scan<'a> {
    pub(super) unit: &'a Unit<'a>,
    /// For each of the unit's variables, whether anything but its declaration gives it a value.
    pub(super) written: &'a mut [bool],
    pub(super) found: Contents,
}

impl Scan<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Expr(expr) => self.read(*expr),
                Stmt::Declare(_, value) => value.iter().for_each(|&value| self.read(value)),
                Stmt::If {
                    condition,
                    accept,
                    reject,
                    ..
                } => {
                    self.read(*condition);
                    self.statements(accept);
                    self.statements(reject);
                }
                Stmt::Loop(it) => {
                    self.found.loops.push(it.span);
                    it.condition
                        .iter()
                        .chain(&it.step)
                        .for_each(|&expr| self.read(expr));
                    self.statements(&it.body);
                }
                Stmt::Switch {
                    selector, cases, ..
                } => {
                    self.read(*selector);
                    cases.iter().for_each(|case| self.statements(&case.body));
                }
                Stmt::Return(value, _) => {
                    self.found.returns = true;
                    value.iter().for_each(|&value| self.read(value));
                }
                Stmt::Break(_) | Stmt::Continue(_) | Stmt::Discard(_) | Stmt::Demote(_) => {}
            }
        }
    }

    pub(super) fn read(&mut self, expr: ExprId) {
        self.expr(expr, Usage::READ);
    }

    fn argument(&mut self, expr: ExprId, is_written: bool) {
        self.expr(
            expr,
            if is_written {
                Usage::WRITE
            } else {
                Usage::READ
            },
        );
    }

    fn expr(&mut self, id: ExprId, usage: Usage) {
        let unit = self.unit;
        match unit[id].kind {
            ExprKind::Constant(_) => {}
            ExprKind::Variable(variable) => {
                self.written[variable.index()] |= usage.written;
                let storage = unit[variable].qualifiers.storage;
                if !matches!(storage, Storage::Local | Storage::Parameter(_)) {
                    self.found.globals.push((variable, usage));
                }
            }
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Length(base) => {
                self.expr(base, usage);
            }
            ExprKind::Index(base, index) => {
                let varies = !unit[index].is_constant();
                let of_vector = unit[base].ty.numeric().is_some_and(NumericType::is_vector);
                let indexed = usage.indexed || (varies && !of_vector);
                self.expr(
                    base,
                    Usage {
                        indexed,
                        whole: varies,
                        ..usage
                    },
                );
                self.read(index);
            }
            ExprKind::Unary(_, operand) | ExprKind::Referent(operand, _) => self.read(operand),
            ExprKind::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|e| self.read(e))
            }
            ExprKind::Select(condition, a, b) => {
                [condition, a, b].into_iter().for_each(|e| self.read(e))
            }
            ExprKind::Assign { target, value, .. } => {
                self.expr(target, Usage::WRITE);
                self.read(value);
            }
            ExprKind::Step { target, .. } => self.expr(target, Usage::WRITE),
            ExprKind::Sequence(operands)
            | ExprKind::Print(_, operands)
            | ExprKind::Construct(operands) => {
                unit[operands]
                    .iter()
                    .for_each(|&operand| self.read(operand));
            }
            ExprKind::Call(function, arguments) => {
                self.found.calls.push((function, id));
                self.arguments(function, &unit[arguments]);
            }
            ExprKind::SubroutineCall {
                signature,
                uniform,
                arguments,
            } => {
                self.read(uniform);
                self.found.subroutine_calls.push((signature, unit[id].span));
                self.arguments(signature, &unit[arguments]);
            }
            ExprKind::BuiltinCall(overload, arguments) => {
                self.found.transforms |= matches!(overload.expansion, Expansion::FixedTransform);
                if let (Expansion::Signal(_), &[stream]) = (overload.expansion, &unit[arguments])
                    && let ExprKind::Constant(stream) = unit[stream].kind
                {
                    self.found.last_stream = self.found.last_stream.max(unit[stream][0] as u32);
                }
                for (param, &argument) in overload.params.iter().zip(&unit[arguments]) {
                    self.argument(
                        argument,
                        matches!(param.mode, ParamMode::Out | ParamMode::Memory),
                    );
                }
            }
        }
    }

    fn arguments(&mut self, function: FunctionId, arguments: &[ExprId]) {
        let unit = self.unit;
        for (&parameter, &argument) in unit[function].parameters.iter().zip(arguments) {
            let storage = unit[parameter].qualifiers.storage;
            self.argument(argument, storage != Storage::Parameter(Direction::In));
        }
    }
}
