//! Instructions that involve other invocations or the pipeline: derivatives, votes, broadcasts,
//! interlocks and the output of geometry.

use snout_spirv::{Id, Instruction, grammar};
use spirv::{Op as Sp, Scope};

use super::Reader;
use super::instruction::operands;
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
        // The core instructions are those of the older extensions, with a scope in front.
        let core = it.skip(1);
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
            Sp::SubgroupAnyKHR => self.vote(Kind::VoteAny, it),
            Sp::SubgroupAllKHR => self.vote(Kind::VoteAll, it),
            Sp::SubgroupAllEqualKHR => self.all_equal(it),
            Sp::SubgroupBallotKHR => self.ballot(it),
            Sp::SubgroupFirstInvocationKHR => self.broadcast(Kind::ReadFirst, it),
            Sp::SubgroupReadInvocationKHR => self.broadcast(Kind::ReadInvocation, it),
            Sp::GroupNonUniformAny => self.vote(Kind::VoteAny, core),
            Sp::GroupNonUniformAll => self.vote(Kind::VoteAll, core),
            Sp::GroupNonUniformAllEqual => self.all_equal(core),
            Sp::GroupNonUniformBallot => self.ballot(core),
            Sp::GroupNonUniformBroadcastFirst => self.broadcast(Kind::ReadFirst, core),
            Sp::GroupNonUniformBroadcast => self.broadcast(Kind::ReadInvocation, core),
            Sp::ReadClockKHR => self.clock(ty, it),
            _ => return Ok(None),
        };
        result.map(Some)
    }

    fn of_data(&mut self, kind: Kind, data: Value, results: &[Type]) -> Result<Vec<Value>> {
        self.intrinsic(kind, None, operands(Role::Data, &[data]).collect(), results)
    }

    fn derivative(&mut self, kind: Kind, it: Instruction<'_>) -> Result<Vec<Value>> {
        let data = self.data(it.first::<1>()?[0])?;
        let slope = |&x: &Value| match self.b.values.as_constant(x) {
            Some(_) => Ok(self.b.constant(0.0f32)),
            None => Ok(self.of_data(kind, x, &[Type::F32])?[0]),
        };
        data.scalars.iter().map(slope).collect()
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

    fn vote(&mut self, kind: Kind, it: Instruction<'_>) -> Result<Vec<Value>> {
        let predicate = self.condition(it.first::<1>()?[0])?;
        self.of_data(kind, predicate, &[Type::Bool])
    }

    /// Floats are compared as floats, so the two zeros are equal and NaN is equal to nothing.
    fn all_equal(&mut self, it: Instruction<'_>) -> Result<Vec<Value>> {
        let data = self.data(it.first::<1>()?[0])?;
        if let [predicate] = *data.scalars
            && self.b.ty(predicate) == Type::Bool
        {
            return self.of_data(Kind::VoteEqual, predicate, &[Type::Bool]);
        }
        let firsts = self.broadcast(Kind::ReadFirst, it)?;
        let mut all = self.b.constant(true);
        for (&own, first) in data.scalars.iter().zip(firsts) {
            let op = if self.b.ty(own).is_float() {
                Op::FEq
            } else {
                Op::IEq
            };
            let is_equal = self.b.op(op, &[own, first]);
            all = self.b.op(Op::And, &[all, is_equal]);
        }
        self.of_data(Kind::VoteAll, all, &[Type::Bool])
    }

    /// The IR's subgroups have at most 64 invocations, which leaves two of the words empty.
    fn ballot(&mut self, it: Instruction<'_>) -> Result<Vec<Value>> {
        let predicate = self.condition(it.first::<1>()?[0])?;
        let mut words = self.of_data(Kind::Ballot, predicate, &[Type::I32; 2])?;
        words.resize(4, self.b.constant(0u32));
        Ok(words)
    }

    fn broadcast(&mut self, kind: Kind, it: Instruction<'_>) -> Result<Vec<Value>> {
        let data = self.data(it.first::<1>()?[0])?;
        let invocation = match kind {
            Kind::ReadInvocation => Some(self.index(it.first::<2>()?[1])?),
            _ => None,
        };
        let mut results = Vec::new();
        for &value in data.scalars.iter() {
            let ty = self.b.ty(value);
            let mut words = match ty {
                Type::I8 | Type::I16 | Type::F16 | Type::I32 | Type::F32 => {
                    smallvec::smallvec![value]
                }
                Type::I64 | Type::F64 => self.split(value),
                Type::Bool => {
                    let [one, zero] = [1u32, 0].map(|number| self.b.constant(number));
                    smallvec::smallvec![self.b.op(Op::Select, &[value, one, zero])]
                }
            };
            for word in &mut words {
                let mut all: Vec<_> = operands(Role::Data, &[*word]).collect();
                all.extend(operands(Role::Invocation, invocation.as_slice()));
                *word = self.intrinsic(kind, None, all, &[self.b.ty(*word)])?[0];
            }
            results.push(match ty {
                Type::F32 => words[0],
                _ => self.join(&words, ty),
            });
        }
        Ok(results)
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
