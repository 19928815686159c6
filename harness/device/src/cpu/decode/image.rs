//! Storage images, and the instructions that look at a fragment's quad.

use spirv::Op as Spv;

use super::Decoder;
use super::emit::{Emitter, Scalar};
use super::reader::{Inst, invalid};
use super::types::{Kind, TypeId};
use super::value::Words;
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{Instr, Reg, TexelAddress};
use crate::{Error, Result, Stage};

/// For each lane of a quad, the two lanes whose difference is a derivative. Lanes 0 and 1 are the
/// quad's first row.
type Difference = [[u8; 4]; 2];

const FINE_X: Difference = [[1, 1, 3, 3], [0, 0, 2, 2]];
const FINE_Y: Difference = [[2, 3, 2, 3], [0, 1, 0, 1]];
const COARSE_X: Difference = [[1; 4], [0; 4]];
const COARSE_Y: Difference = [[2; 4], [0; 4]];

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
        self.each(inst, |out, [value]| match inst.op {
            Spv::DPdx | Spv::DPdxFine => difference(out, value, FINE_X),
            Spv::DPdy | Spv::DPdyFine => difference(out, value, FINE_Y),
            Spv::DPdxCoarse => difference(out, value, COARSE_X),
            Spv::DPdyCoarse => difference(out, value, COARSE_Y),
            Spv::FwidthCoarse => width(out, value, [COARSE_X, COARSE_Y]),
            _ => width(out, value, [FINE_X, FINE_Y]),
        })
    }
}

fn difference(out: &mut Emitter, value: Scalar, lanes: Difference) -> Scalar {
    let operands = lanes.map(|from| {
        let dst = out.registers(1);
        out.push(Instr::QuadSwizzle {
            dst,
            src: value.low(),
            from,
        });
        Scalar::from(dst)
    });
    let result = out.op(Op::FSub, &operands);
    out.kept(result.low()).into()
}

fn width(out: &mut Emitter, value: Scalar, axes: [Difference; 2]) -> Scalar {
    let magnitudes = axes.map(|lanes| {
        let derivative = difference(out, value, lanes);
        out.op(Op::FAbs, &[derivative])
    });
    out.op(Op::FAdd, &magnitudes)
}
