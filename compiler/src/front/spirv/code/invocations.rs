//! Instructions that involve other invocations or the pipeline: derivatives, helpers, interlocks
//! and the output of geometry.

use snout_spirv::{Id, Instruction, grammar};
use spirv::{Op as Sp, Scope};

use super::Reader;
use super::instruction::operands;
use super::rules::Reading;
use crate::error::SpirvFeature;
use crate::front::spirv::{Result, unsupported};
use crate::ir::{IntrinsicKind as Kind, Op, Role, Type, Value};

impl Reader<'_> {
    /// Takes an instruction that has no result.
    pub(super) fn signal(&mut self, it: Instruction<'_>) -> Result<()> {
        let kind = match it.op {
            Sp::ControlBarrier => return self.control_barrier(it),
            Sp::MemoryBarrier => return self.memory_barrier(it.first::<2>()?[0]),
            Sp::EmitVertex | Sp::EmitStreamVertex => Kind::EmitVertex,
            Sp::EndPrimitive | Sp::EndStreamPrimitive => Kind::EndPrimitive,
            Sp::DemoteToHelperInvocation => Kind::Demote,
            Sp::BeginInvocationInterlockEXT => Kind::BeginInterlock,
            Sp::EndInvocationInterlockEXT => Kind::EndInterlock,
            op if grammar::has_result_type(op) => return Ok(it.first::<2>().map(drop)?),
            op if op.is_type() || op.is_annotation() || op.is_debug() => {
                return Err(self.misplaced());
            }
            op => return Err(unsupported(SpirvFeature::Instruction(op))),
        };
        let stream = self.construct(it.operands)?;
        let stream = operands(Role::Stream, &stream).collect();
        self.intrinsic(kind, None, stream, &[]).map(drop)
    }

    /// The result of an instruction that looks at other invocations, or `None` if it is not one.
    pub(super) fn across_invocations(
        &mut self,
        ty: Id,
        it: Instruction<'_>,
    ) -> Result<Option<Vec<Value>>> {
        let result = match it.op {
            Sp::DPdx => self.derivative(Kind::Ddx, it),
            Sp::DPdy => self.derivative(Kind::Ddy, it),
            Sp::DPdxFine => self.derivative(Kind::DdxFine, it),
            Sp::DPdyFine => self.derivative(Kind::DdyFine, it),
            Sp::DPdxCoarse => self.derivative(Kind::DdxCoarse, it),
            Sp::DPdyCoarse => self.derivative(Kind::DdyCoarse, it),
            Sp::Fwidth => self.width(Kind::Ddx, Kind::Ddy, it),
            Sp::FwidthFine => self.width(Kind::DdxFine, Kind::DdyFine, it),
            Sp::FwidthCoarse => self.width(Kind::DdxCoarse, Kind::DdyCoarse, it),
            Sp::IsHelperInvocationEXT => self.is_helper().map(|it| vec![it]),
            Sp::ReadClockKHR => self.clock(ty, it),
            _ => return self.across_subgroup(ty, it),
        };
        result.map(Some)
    }

    pub(super) fn is_helper(&mut self) -> Result<Value> {
        Ok(self.intrinsic(Kind::IsHelper, None, Vec::new(), &[Type::Bool])?[0])
    }

    /// The IR has derivatives only of singles.
    fn derivative(&mut self, kind: Kind, it: Instruction<'_>) -> Result<Vec<Value>> {
        let [id] = it.first()?;
        let (ty, _) = self.operand(id, Reading::Float)?;
        let mut slopes = Vec::new();
        for x in self.widened(id)? {
            let slope = match self.b.values.as_constant(x) {
                Some(_) => self.b.constant(0.0f32),
                None => {
                    let data = operands(Role::Data, &[x]).collect();
                    self.intrinsic(kind, None, data, &[Type::F32])?[0]
                }
            };
            slopes.push(self.cast(slope, ty.scalar));
        }
        Ok(slopes)
    }

    fn width(&mut self, along_x: Kind, along_y: Kind, it: Instruction<'_>) -> Result<Vec<Value>> {
        let along_x = self.derivative(along_x, it)?;
        let along_y = self.derivative(along_y, it)?;
        let sum = |(x, y)| {
            let magnitudes = [x, y].map(|slope| self.b.op(Op::FAbs, &[slope]));
            self.b.op(Op::FAdd, &magnitudes)
        };
        Ok(along_x.into_iter().zip(along_y).map(sum).collect())
    }

    fn clock(&mut self, ty: Id, it: Instruction<'_>) -> Result<Vec<Value>> {
        if self.constant_operand(it.first::<1>()?[0])? != Scope::Subgroup as u32 {
            return Err(unsupported(SpirvFeature::DeviceClock));
        }
        let words = self.intrinsic(Kind::Clock, None, Vec::new(), &[Type::I32; 2])?;
        Ok(match self.module.ty(ty).is_wide() {
            true => vec![self.join(&words, Type::I64)],
            false => words,
        })
    }
}
