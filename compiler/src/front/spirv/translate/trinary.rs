//! `SPV_AMD_shader_trinary_minmax`, which few devices have, in terms of `GLSL.std.450`.

use snout_spirv::string_words;
use spirv::{GlslStd450Op as Glsl, Op, SpvAmdShaderTrinaryMinmaxOp as Trinary};

use super::writer::Writer;
use crate::front::spirv::module::{GLSL_SET, Id, Inst, TRINARY_SET};

/// The imports of the two instruction sets.
#[derive(Clone, Copy)]
pub(super) struct Sets {
    trinary: Id,
    glsl: Id,
}

impl Sets {
    /// `None` if the module does not use the extension.
    pub(super) fn find(header: &[Inst], out: &mut Writer) -> Option<Sets> {
        let import = |name| {
            let is_it = |inst: &&Inst| inst.op == Op::ExtInstImport && inst.has_string(1, name);
            header.iter().find(is_it).map(|inst| inst.word(0))
        };
        let trinary = import(TRINARY_SET)?;
        let glsl = import(GLSL_SET).unwrap_or_else(|| {
            let id = out.id();
            let operands = [id].into_iter().chain(string_words(GLSL_SET));
            out.preamble.push(Inst::new(Op::ExtInstImport, operands));
            id
        });
        Some(Sets { trinary, glsl })
    }

    /// Turns an instruction of the set into the last of those that replace it.
    pub(super) fn lower(self, inst: &mut Inst, out: &mut Writer) {
        use Trinary::*;
        let (Op::ExtInst, &[ty, result, set, op, a, b, c]) = (inst.op, &inst.operands[..]) else {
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
        let mut call = |op: Glsl, x, y| out.op(Op::ExtInst, ty, &[self.glsl, op as u32, x, y]);
        let (last, x, y) = match op {
            FMin3AMD | UMin3AMD | SMin3AMD => (min, call(min, a, b), c),
            FMax3AMD | UMax3AMD | SMax3AMD => (max, call(max, a, b), c),
            FMid3AMD | UMid3AMD | SMid3AMD => {
                let larger = call(max, a, b);
                (max, call(min, a, b), call(min, larger, c))
            }
        };
        *inst = Inst::new(Op::ExtInst, [ty, result, self.glsl, last as u32, x, y]);
    }
}
