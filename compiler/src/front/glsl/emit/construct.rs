//! Constructors and conversions.

use smallvec::smallvec;

use super::expression::numeric;
use super::{Emit, Emitter, Scalars, values};
use crate::front::glsl::hir::ExprId;
use crate::front::glsl::types::Type;
use crate::front::num::{Tensor, grid, nums};
use crate::interface::reflection::NumericType;
use crate::ir::{Op, Value};

impl Emitter<'_> {
    pub(super) fn construct(&mut self, ty: Type, operands: &[ExprId]) -> Emit<Scalars> {
        if let (Some(to), &[operand]) = (ty.as_numbers(), operands) {
            let source = self.unit[operand].ty;
            let operand = self.expression(operand)?;
            return Ok(match operand[..] {
                [_, _] if ty.is_reference() => smallvec![self.b.op(Op::Pack64, &operand)],
                [_] if source.is_reference() && to.is_vector() => {
                    let words = [Op::Low64, Op::High64].into_iter();
                    words.map(|op| self.b.op(op, &operand)).collect()
                }
                _ => self.convert(&operand, numeric(source)?, to),
            });
        }
        let mut all = Scalars::new();
        for &operand in operands {
            let mut scalars = self.expression(operand)?;
            if let (Some(to), Some(from)) = (ty.numeric(), self.unit[operand].ty.numeric()) {
                scalars.truncate(to.components() as usize - all.len());
                scalars = self.convert_components(&scalars, from, to);
            }
            all.extend_from_slice(&scalars);
        }
        Ok(all)
    }

    /// What a constructor makes of a single argument.
    pub(super) fn convert(
        &mut self,
        scalars: &[Value],
        from: NumericType,
        to: NumericType,
    ) -> Scalars {
        if !(from.is_scalar() || (from.is_matrix() && to.is_matrix())) {
            return self.convert_components(&scalars[..to.components() as usize], from, to);
        }
        let converted = self.convert_components(scalars, from, to);
        if !to.is_matrix() {
            return smallvec![converted[0]; to.rows.into()];
        }
        self.compute(|sink| {
            let source = Tensor::new(
                sink,
                NumericType {
                    scalar: to.scalar,
                    ..from
                },
                &converted,
            );
            values(grid(to.columns.into(), to.rows.into(), |column, row| {
                if from.is_scalar() && column == row {
                    source[0]
                } else if column < source.columns && row < source.rows {
                    source.at(column, row)
                } else {
                    source[0].literal(i32::from(column == row))
                }
            }))
        })
    }

    fn convert_components(
        &mut self,
        scalars: &[Value],
        from: NumericType,
        to: NumericType,
    ) -> Scalars {
        if from.scalar.ir_type() == to.scalar.ir_type() {
            return Scalars::from_slice(scalars);
        }
        self.compute(|sink| values(nums(sink, from.scalar, scalars).map(|x| x.convert(to.scalar))))
    }
}
