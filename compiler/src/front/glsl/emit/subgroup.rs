//! Calls of the functions that work across a subgroup.

use smallvec::smallvec;

use super::builtin_call::{for_type, operands};
use super::expression::numeric;
use super::reference::ir_types;
use super::{Emit, Emitter, Scalars, internal};
use crate::front::glsl::builtins::{Expansion, Overload, ParamMode, Scan};
use crate::ir::{self, IntrinsicKind, Op, Operand, Role};

impl Emitter<'_> {
    pub(super) fn subgroup_call(
        &mut self,
        overload: &Overload,
        inputs: &[Scalars],
    ) -> Emit<Scalars> {
        let data = inputs.first().map_or(&[][..], |data| data);
        let mut others = Vec::new();
        for (param, input) in overload.params.iter().zip(inputs).skip(1) {
            let role = match param.mode {
                ParamMode::Cluster => Role::Cluster,
                _ => Role::Invocation,
            };
            others.extend(operands(role, input));
        }
        let kind = match overload.expansion {
            Expansion::Intrinsic(kind, scan) => {
                others.extend(self.scan(scan));
                let all = operands(Role::Data, data).chain(others).collect();
                let results = ir_types(self.types, overload.result);
                return Ok(self.b.intrinsic(kind, None, all, &results).into());
            }
            Expansion::AllEqual => return Ok(self.all_equal(data)),
            Expansion::Across(kind) => kind,
            Expansion::Swap(direction) => {
                others.extend(operands(
                    Role::Invocation,
                    &[self.index_constant(direction)],
                ));
                IntrinsicKind::QuadSwap
            }
            Expansion::Reduce(kind, scan) => {
                others.extend(self.scan(scan));
                for_type(kind, numeric(overload.result)?.scalar)
            }
            _ => return Err(internal("a built-in function is not a subgroup's")),
        };
        let of_component = |&value| {
            let all = operands(Role::Data, &[value])
                .chain(others.iter().copied())
                .collect();
            self.b.intrinsic(kind, None, all, &[self.b.ty(value)])[0]
        };
        Ok(data.iter().map(of_component).collect())
    }

    fn scan(&mut self, scan: Scan) -> Option<Operand> {
        (scan != Scan::Total).then(|| Operand {
            role: Role::Inclusive,
            value: self.b.constant(scan == Scan::Inclusive),
        })
    }

    fn all_equal(&mut self, data: &[ir::Value]) -> Scalars {
        let vote = |&value| {
            let all = operands(Role::Data, &[value]).collect();
            self.b
                .intrinsic(IntrinsicKind::VoteEqual, None, all, &[ir::Type::Bool])[0]
        };
        let votes: Scalars = data.iter().map(vote).collect();
        let rest = votes[1..].iter();
        smallvec![rest.fold(votes[0], |all, &vote| self.b.op(Op::And, &[all, vote]))]
    }
}
