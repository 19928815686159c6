//! Interpolation away from the centre of a pixel, and reads of input attachments.
//!
//! Neither needs an instruction of its own. Each adds inputs that the pipeline fills, and computes with those.

use snout_spirv::{Id, Instruction, Kind};
use spirv::{BuiltIn, Dim};

use super::pointer::{Pointer, Space};
use super::value::Words;
use super::{Decoder, invalid};
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{ATTACHMENT_SET, Binding, Interpolation, Port, Reg, Sampling, Slot};
use crate::cpu::samples;
use crate::limits;
use crate::{Result, Stage, Unsupported};

impl Decoder<'_> {
    /// The register of an input that the module does not declare.
    fn hidden_input(
        &mut self,
        slot: Slot,
        interpolation: Interpolation,
        sampling: Sampling,
    ) -> Reg {
        let key = |port: &Port| (port.slot, port.interpolation, port.sampling);
        let mut inputs = self.program.inputs.iter();
        let known = inputs.find(|port| key(port) == (slot, interpolation, sampling));
        let reg = known.map(|port| port.reg).unwrap_or_else(|| {
            let reg = self.out.registers(1);
            self.inputs_read.resize(reg.index() + 1, false);
            self.program.inputs.push(Port {
                slot,
                reg,
                per_vertex: None,
                capture: None,
                sampling,
                interpolation,
            });
            reg
        });
        self.mark_read(reg.0, 1);
        reg
    }

    /// The input of the sample that a register names, or that of the first if there is no such.
    fn of_sample(&mut self, sample: Reg, slot: impl Fn(u8) -> Slot) -> Reg {
        let input = |this: &mut Self, number| {
            this.hidden_input(slot(number), Interpolation::Flat, Sampling::Centre)
        };
        let mut result = input(self, 0);
        if sample == Reg::ZERO {
            return result;
        }
        for number in 1..samples::MAX as u8 {
            let choice = input(self, number);
            let number = self.out.constant(number.into());
            let is_chosen = self.out.word_op(Op::IEq, [sample, number]);
            result = self.out.select_word(is_chosen, choice, result);
        }
        result
    }

    /// Gives an input attachment, or each of an array, a resource slot.
    pub(super) fn declare_attachments(&mut self, ty: Id, first_index: u32) -> Result<Pointer> {
        let (_, count) = self.module.innermost(ty);
        let all_others = (limits::LOCATIONS.maximum as u32).saturating_sub(first_index);
        let end = first_index.saturating_add(count.unwrap_or(all_others));
        limits::LOCATIONS.check(end)?;
        let (first, slots) = self.take_slots(count)?;
        for (binding, slot) in (first_index..end).zip(slots) {
            self.program.bindings.push(Binding {
                set: ATTACHMENT_SET,
                binding,
                slots: (slot..slot + 1).step_by(1),
                is_runtime_array: false,
            });
        }
        Ok(Pointer::new(Space::Handles, ty, Reg::ZERO, first))
    }

    /// Makes coordinates count from the fragment's pixel, if the image is an input attachment.
    pub(super) fn place_in_attachment(&mut self, image: Id, at: &mut [Reg; 3]) -> Result<()> {
        let kind = self.module.ty(self.value(image)?.ty).kind;
        if !matches!(kind, Kind::Image(image) if image.dim == Dim::DimSubpassData) {
            return Ok(());
        }
        if self.program.stage != Stage::Fragment {
            return Err(invalid("only a fragment shader has input attachments"));
        }
        for (axis, coordinate) in (0..2).zip(at) {
            let slot = Slot::BuiltIn(BuiltIn::FragCoord, axis);
            let place = self.hidden_input(slot, Interpolation::Perspective, Sampling::Centre);
            let pixel = self.out.word_op(Op::FToU32, [place]);
            *coordinate = self.out.word_op(Op::IAdd, [pixel, *coordinate]);
        }
        Ok(())
    }

    /// Applies `value` to each word of the input that is an instruction's first operand.
    fn interpolate(
        &mut self,
        inst: Instruction<'_>,
        mut value: impl FnMut(&mut Self, Port) -> Reg,
    ) -> Result<Words> {
        let pointer = self.pointer(inst.first::<1>()?[0])?;
        if pointer.space != Space::Input || self.program.stage != Stage::Fragment {
            return Err(invalid("only a fragment's input can be interpolated"));
        }
        if pointer.index != Reg::ZERO {
            return Err(Unsupported::DynamicInterpolant.into());
        }
        let words = self.held_words(pointer.ty)?;
        self.out.count(words);
        let each = (0..words).map(|word| {
            let reg = Reg(pointer.offset + word);
            let port = self.program.inputs.iter().find(|port| port.reg == reg);
            let port = *port.ok_or_else(|| invalid("the entry point does not list an input"))?;
            Ok(value(self, port))
        });
        let mut words = each.collect::<Result<Words>>()?;
        self.shrink_port(pointer.ty, &mut words)?;
        Ok(words)
    }

    pub(super) fn interpolate_at_centroid(&mut self, inst: Instruction<'_>) -> Result<Words> {
        self.interpolate(inst, |this, port| {
            this.hidden_input(port.slot, port.interpolation, Sampling::Centroid)
        })
    }

    pub(super) fn interpolate_at_sample(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let sample = self.scalar(inst.first::<2>()?[1])?.low();
        let offset = [0, 1].map(|axis| self.of_sample(sample, |at| Slot::SampleOffset(at, axis)));
        self.interpolate(inst, |this, port| this.at_offset(port, offset))
    }

    pub(super) fn interpolate_at_offset(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let offset = self.vector::<2>(inst.first::<2>()?[1])?;
        let offset = offset.map(|axis| self.out.float_as(axis, 32).low());
        self.interpolate(inst, |this, port| this.at_offset(port, offset))
    }

    /// Adds the change to the value at the origin, so that an offset of zero gives just that.
    fn at_offset(&mut self, port: Port, [x, y]: [Reg; 2]) -> Reg {
        use Sampling::{Denominator, Numerator, Origin};
        let mut input = |sampling| self.hidden_input(port.slot, port.interpolation, sampling);
        let origin = input(Origin);
        let lower = input(Denominator(0));
        let slopes = [Numerator, Denominator].map(|plane| [input(plane(1)), input(plane(2))]);
        let out = &mut self.out;
        let [upper_step, lower_step] =
            slopes.map(|[dx, dy]| out.word_op(Op::Plane, [x, y, Reg::ZERO, dx, dy]));
        let scaled = out.word_op(Op::FMul, [origin, lower_step]);
        let upper = out.word_op(Op::FSub, [upper_step, scaled]);
        let lower = out.word_op(Op::FAdd, [lower, lower_step]);
        let change = out.word_op(Op::FDiv, [upper, lower]);
        out.word_op(Op::FAdd, [origin, change])
    }
}
