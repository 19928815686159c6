//! The whole `snout` program, with a pass of one's own in a profile called `mine`.
//!
//! This pass is wrong on purpose, so that there is something to find:
//!
//! ```text
//! cargo run --example own_pass -- run corpus --profile mine
//! cargo run --example own_pass -- bisect FILE
//! cargo run --example own_pass -- reduce FILE -o small.shader_test
//! ```

use std::process::ExitCode;

use snout::ir::{Module, Op};
use snout::{Harness, Pass, Pipeline, PipelineError};

/// Takes `a - b` for `b - a`.
struct CommuteSubtraction;

impl Pass for CommuteSubtraction {
    fn name(&self) -> &str {
        "commute-subtraction"
    }

    fn run(&self, module: &mut Module) -> bool {
        module.rewrite(|ir, value| {
            let (Op::FSub, &[a, b]) = ir.as_op(value)? else {
                return None;
            };
            // The pass runs again and again, so it must leave its own results alone.
            let is_constant = |operand| ir.as_constant(operand).is_some();
            (is_constant(a) && !is_constant(b)).then(|| ir.op(Op::FSub, &[b, a]))
        })
    }
}

fn main() -> Result<ExitCode, PipelineError> {
    let pipeline = Pipeline::standard().insert_after("algebraic", CommuteSubtraction)?;
    Ok(Harness::new("corpus").profile("mine", pipeline).main())
}
