//! Calls through subroutine uniforms, which try each function of the uniform's type in turn.

use super::{Emit, Emitter, Scalars, internal};
use crate::front::glsl::hir::{self, ExprId};
use crate::ir::{Block, Jump, Value};

impl Emitter<'_> {
    pub(super) fn subroutine_call(
        &mut self,
        signature: hir::FunctionId,
        uniform: ExprId,
        arguments: &[ExprId],
    ) -> Emit<Scalars> {
        let stage = self.linked()?.stage;
        let ty = &self.unit[signature];
        let chosen = self.scalar(uniform)?;
        let (args, outputs) = self.copy_in(signature, arguments, None)?;
        let mut results: Option<Vec<Value>> = None;
        for subroutine in stage.subroutines_of(ty.name) {
            let callee = self.functions[subroutine.routine]
                .ok_or_else(|| internal("a subroutine comes after its caller"))?;
            let types = self.module.functions[callee].results.clone();
            self.spend((args.len() + types.len()) as u32)?;
            // A uniform that holds no index of its type calls nothing, and gives zeros.
            let earlier = results.take();
            let earlier =
                earlier.unwrap_or_else(|| types.iter().map(|&ty| self.b.values.zero(ty)).collect());
            let is_chosen = self.is_index(chosen, subroutine.index);
            self.b.open_block();
            let returned = self.b.call(callee, args.clone(), &types);
            let then = self.b.close_block(Jump::Merge, returned);
            let otherwise = Block::jumping(Jump::Merge, earlier);
            results = Some(self.b.push_if(is_chosen, then, otherwise, &types));
        }
        let results = results.ok_or_else(|| internal("a subroutine type has no function"))?;
        self.copy_out(&results, ty.result, &outputs)
    }
}
