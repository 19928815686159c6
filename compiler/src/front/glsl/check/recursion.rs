//! Recursion within one unit, which GLSL ES finds when it compiles. The linker finds all the rest.

use super::Checker;
use crate::front::glsl::hir::FunctionId;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub(super) caller: FunctionId,
    pub(super) callee: FunctionId,
    pub(super) span: Span,
}

impl Checker<'_, '_> {
    pub(super) fn check_recursion(&self) -> Result<()> {
        // Functions are numbered as they are declared, so a cycle has a call that does not go back.
        if self.calls.iter().all(|call| call.callee < call.caller) {
            return Ok(());
        }
        let count = self.unit.functions.len();
        let (mut callers, mut open_calls) = (vec![Vec::new(); count], vec![0_usize; count]);
        for call in &self.calls {
            callers[call.callee.index()].push(call.caller.index());
            open_calls[call.caller.index()] += 1;
        }
        // Takes away each function whose calls all come to an end.
        let mut ending: Vec<_> = (0..count).filter(|&it| open_calls[it] == 0).collect();
        while let Some(function) = ending.pop() {
            for &caller in &callers[function] {
                open_calls[caller] -= 1;
                ending.extend((open_calls[caller] == 0).then_some(caller));
            }
        }
        let mut calls = self.calls.iter();
        match calls.find(|call| open_calls[call.callee.index()] > 0) {
            Some(call) => {
                let name = &self.names[self.unit[call.callee].name];
                Err(self.error(
                    call.span,
                    format!("this call of `{name}` leads to recursion"),
                ))
            }
            None => Ok(()),
        }
    }
}
