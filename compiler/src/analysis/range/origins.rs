//! The ranges of values that no operation computes: invocations' numbers and places, and loops' counters.

use spirv::{BuiltIn, ExecutionMode};

use super::{IntRange, Interval, Range, Ranges};
use crate::Stage;
use crate::analysis::loops::Counters;
use crate::ir::{Interface, Loop, Module, Place, Storage, Type, Value, Values};

/// More than the width and height of any framebuffer.
const MAX_COORDINATE: f32 = 1_048_576.0;

impl Ranges {
    /// Learns the range of an invocation's number from the execution modes, or of a fragment's place.
    pub(crate) fn note_load(
        &mut self,
        result: Value,
        place: &Place,
        module: &Module,
        values: &Values,
    ) {
        let storage = module.variables[place.variable].storage;
        let Storage::Input(Interface::BuiltIn(built_in)) = storage else {
            return;
        };
        let axis = place
            .path
            .first()
            .and_then(|&step| values.as_constant(step));
        if built_in == BuiltIn::FragCoord && axis.is_some_and(|axis| axis.bits() < 2) {
            let [first, last] = [0.0, MAX_COORDINATE].map(|end| Range::Constant(end.into()));
            return self.assume(result, first.join(&last));
        }
        let sizes = |wanted| {
            let mode = module.modes.iter().find(|mode| mode.mode == wanted);
            mode.map(|mode| mode.operands.iter().copied())
        };
        let count = match built_in {
            BuiltIn::InvocationId if module.stage == Stage::TessControl => {
                sizes(ExecutionMode::OutputVertices).and_then(Iterator::max)
            }
            BuiltIn::LocalInvocationIndex => {
                sizes(ExecutionMode::LocalSize).map(|sizes| sizes.fold(1, u32::saturating_mul))
            }
            BuiltIn::LocalInvocationId => {
                let sizes = sizes(ExecutionMode::LocalSize).zip(axis);
                sizes.and_then(|(mut sizes, axis)| sizes.nth(axis.bits() as usize))
            }
            _ => None,
        };
        if let Some(count) = count.filter(|_| values.ty(result) == Type::I32) {
            let numbers = Interval::new(0, count.saturating_sub(1).into());
            let range = IntRange::wrapping(Type::I32, numbers);
            self.assume(result, range.into());
        }
    }

    /// Learns the ranges of a loop's counters from the bound on its trips.
    pub(crate) fn note_loop(&mut self, it: &Loop, values: &Values) {
        let Some(bound) = it.trips.bound() else {
            return;
        };
        for (param, counter) in Counters::among_params(it, values) {
            self.assume(param, counter.range(bound));
        }
    }
}
