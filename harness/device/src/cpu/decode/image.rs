//! Storage images, and the instructions that look at a fragment's quad.

use spirv::Op as Spv;

use super::Decoder;
use super::emit::{Emitter, Scalar};
use super::reader::{Inst, invalid};
use super::types::{Kind, TypeId};
use super::value::Words;
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{Instr, QUAD_X, QUAD_Y, Reg, TexelAddress};
use crate::{Error, Result, Stage};

impl Decoder<'_> {
    /// The resource slot of an image.
    fn image(&self, id: u32) -> Result<Reg> {
        let value = self.value(id)?;
        match self.types[value.ty].kind {
            Kind::Handle { plain_2d: true } => Ok(self.words(value)[0]),
            Kind::Handle { .. } => Err(Error::unsupported("images that are not plain 2D ones")),
            _ => Err(invalid(format!("%{id} is not an image"))),
        }
    }

    /// Counts an access to the texel that the first two operands name.
    fn texel(&mut self, inst: Inst<'_>) -> Result<TexelAddress> {
        let [image, coordinates] = inst.first()?;
        let slot = self.image(image)?;
        let [x, y, ..] = *self.scalars(coordinates)? else {
            return Err(invalid("a texel has too few coordinates"));
        };
        self.out.count(1);
        Ok(TexelAddress {
            slot,
            x: self.out.narrowed(x),
            y: self.out.narrowed(y),
        })
    }

    pub(super) fn image_read(&mut self, ty: TypeId, inst: Inst<'_>) -> Result<Words> {
        let texel = self.texel(inst)?;
        let dst = self.out.registers(4);
        self.out.push(Instr::ImageLoad { dst, texel });
        let channels = 0..self.types[ty].words.min(4);
        Ok(channels
            .map(|channel| self.out.kept(dst.plus(channel)))
            .collect())
    }

    pub(super) fn image_write(&mut self, inst: Inst<'_>) -> Result<()> {
        let texel = self.texel(inst)?;
        let color = self.scalars(inst.first::<3>()?[2])?;
        let src = std::array::from_fn(|channel| {
            color.get(channel).map_or(Reg::ZERO, |value| value.low())
        });
        self.program.has_side_effects = true;
        self.out.push(Instr::ImageStore { src, texel });
        Ok(())
    }

    pub(super) fn image_size(&mut self, inst: Inst<'_>) -> Result<Words> {
        let slot = self.image(inst.first::<1>()?[0])?;
        let dst = self.out.registers(2);
        self.out.count(1);
        self.out.push(Instr::ImageSize { dst, slot });
        Ok(Words::from_slice(&[dst, dst.plus(1)]))
    }

    pub(super) fn is_helper(&mut self) -> Words {
        let dst = self.out.registers(1);
        self.program.uses_quads = true;
        self.out.count(1);
        self.out.push(Instr::IsHelper { dst });
        Words::from_slice(&[self.out.kept(dst)])
    }

    pub(super) fn derivative(&mut self, inst: Inst<'_>) -> Result<Words> {
        if self.desc.stage != Stage::Fragment {
            return Err(Error::unsupported("derivatives outside fragment shaders"));
        }
        self.program.uses_quads = true;
        // A fine derivative stays in its own row or column. A coarse one takes the first.
        let keep = match inst.op {
            Spv::DPdxCoarse | Spv::DPdyCoarse | Spv::FwidthCoarse => !(QUAD_X | QUAD_Y),
            _ => u8::MAX,
        };
        self.each(inst, |out, [value]| match inst.op {
            Spv::DPdx | Spv::DPdxFine | Spv::DPdxCoarse => difference(out, value, QUAD_X, keep),
            Spv::DPdy | Spv::DPdyFine | Spv::DPdyCoarse => difference(out, value, QUAD_Y, keep),
            _ => width(out, value, keep),
        })
    }
}

/// The change of a value along one axis of the quad.
fn difference(out: &mut Emitter, value: Scalar, axis: u8, keep: u8) -> Scalar {
    let operands = [axis, 0].map(|set| {
        let dst = out.registers(1);
        out.push(Instr::QuadSwizzle {
            dst,
            src: value.low(),
            keep: keep & !axis,
            set,
        });
        Scalar::from(dst)
    });
    let result = out.op(Op::FSub, &operands);
    out.kept(result.low()).into()
}

fn width(out: &mut Emitter, value: Scalar, keep: u8) -> Scalar {
    let magnitudes = [QUAD_X, QUAD_Y].map(|axis| {
        let derivative = difference(out, value, axis, keep);
        out.op(Op::FAbs, &[derivative])
    });
    out.op(Op::FAdd, &magnitudes)
}
