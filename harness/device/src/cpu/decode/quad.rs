//! The instructions that look at a fragment's quad.

use snout_spirv::Instruction;
use spirv::Op as Spv;

use super::Decoder;
use super::emit::{Emitter, Scalar};
use super::value::Words;
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{Instr, QUAD_X, QUAD_Y, Reg};
use crate::{Result, Stage, Unsupported};

impl Decoder<'_> {
    pub(super) fn is_helper(&mut self) -> Words {
        let dst = self.out.registers(1);
        self.program.uses_quads = true;
        self.out.count(1);
        self.out.push(Instr::IsHelper { dst });
        Words::from_slice(&[self.out.kept(dst)])
    }

    pub(super) fn derivative(&mut self, inst: Instruction<'_>) -> Result<Words> {
        if self.program.stage != Stage::Fragment {
            return Err(Unsupported::DerivativesOutsideFragments.into());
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

/// A word of the second and of the first lane along one axis of the quad.
pub(super) fn quad_lanes(out: &mut Emitter, src: Reg, axis: u8, keep: u8) -> [Reg; 2] {
    [axis, 0].map(|set| {
        let dst = out.registers(1);
        out.push(Instr::QuadSwizzle {
            dst,
            src,
            keep: keep & !axis,
            set,
        });
        dst
    })
}

/// The change of a value along one axis of the quad.
fn difference(out: &mut Emitter, value: Scalar, axis: u8, keep: u8) -> Scalar {
    let operands = quad_lanes(out, value.low(), axis, keep).map(Scalar::from);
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
