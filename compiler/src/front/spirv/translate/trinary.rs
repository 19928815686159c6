//! `SPV_AMD_shader_trinary_minmax`, which few devices have, in terms of `GLSL.std.450`.

use snout_spirv::{Id, InstructionSet, Module, Words, Writer};
use spirv::{GlslStd450Op as Glsl, Op, SpvAmdShaderTrinaryMinmaxOp as Trinary};

/// The name of the extension, and of its instruction set.
pub(super) const NAME: &str = "SPV_AMD_shader_trinary_minmax";

/// The imports of the two instruction sets.
#[derive(Clone, Copy)]
pub(super) struct Sets {
    trinary: Id,
    glsl: Id,
}

impl Sets {
    /// `None` if the module does not use the extension.
    pub(super) fn find(module: &Module<'_>, out: &mut Writer) -> Option<Sets> {
        let is_trinary = |set: &_| matches!(set, InstructionSet::Other(name) if name == NAME);
        let trinary = module.imports.iter().find(|it| is_trinary(&it.set))?.id;
        let glsl = out.import(InstructionSet::GLSL);
        Some(Sets { trinary, glsl })
    }

    /// Turns the operands of an `OpExtInst` of the set into those of the last that replaces it.
    pub(super) fn lower(self, operands: &mut Words, out: &mut Writer) {
        use Trinary::*;
        let [ty, result, set, op, a, b, c] = operands[..] else {
            return;
        };
        let Some(op) = Trinary::from_u32(op).filter(|_| set == self.trinary) else {
            return;
        };
        let (min, max) = match op {
            FMin3AMD | FMax3AMD | FMid3AMD => (Glsl::FMin, Glsl::FMax),
            UMin3AMD | UMax3AMD | UMid3AMD => (Glsl::UMin, Glsl::UMax),
            SMin3AMD | SMax3AMD | SMid3AMD => (Glsl::SMin, Glsl::SMax),
        };
        let mut call = |op: Glsl, x, y| out.compute(Op::ExtInst, ty, &[self.glsl, op as u32, x, y]);
        let (last, x, y) = match op {
            FMin3AMD | UMin3AMD | SMin3AMD => (min, call(min, a, b), c),
            FMax3AMD | UMax3AMD | SMax3AMD => (max, call(max, a, b), c),
            FMid3AMD | UMid3AMD | SMid3AMD => {
                let larger = call(max, a, b);
                (max, call(min, a, b), call(min, larger, c))
            }
        };
        *operands = Words::from_slice(&[ty, result, self.glsl, last as u32, x, y]);
    }
}
