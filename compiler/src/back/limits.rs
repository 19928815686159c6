//! SPIR-V's universal limits. The back end works around the first two. A module that is past any
//! of the others is refused before it is written.

use crate::CompileError;
use crate::ir::{Block, Inst, Jump, Module, Shape, Storage};
use crate::limits;

/// The most parameters of a function. Its results are held to the same number.
pub(super) const MAX_PARAMETERS: usize = 255;

/// The most parts of a constant, so that it fits in an instruction's 65,535 words.
pub(super) const MAX_CONSTITUENTS: u32 = 65_532;

/// No part of a module takes more ids than this, with its guards and its types.
const MAX_IDS_OF_A_PART: usize = 64;

/// The place of the bound on ids in a module's header.
const BOUND_WORD: usize = 3;

/// Checks that SPIR-V can express the module.
pub(crate) fn check_limits(module: &Module) -> Result<(), CompileError> {
    let mut census = Census::default();
    let named = module.named_variables();
    let mut globals = 0;
    for variable in named.iter().map(|id| &module.variables[id]) {
        census.shape(&variable.shape, 0)?;
        census.parts += variable.initializer.as_ref().map_or(0, |bits| bits.len());
        globals += usize::from(variable.storage != Storage::Local);
    }
    limits::GLOBALS.check(globals)?;
    for function in module.functions.values() {
        census.parts += function.values.len();
        census.jumps = 0;
        census.block(&function.body, 0)?;
    }
    // Only writing a module tells its ids, and only a huge one can have too many.
    if !limits::IDS.allows(census.parts * MAX_IDS_OF_A_PART) {
        limits::IDS.check(module.to_spirv_with_lines().words[BOUND_WORD])?;
    }
    Ok(())
}

#[derive(Default)]
struct Census {
    /// The shapes, initial scalars, values, blocks and instructions so far.
    parts: usize,
    /// The jumps with arguments in the current function.
    jumps: usize,
}

impl Census {
    fn shape(&mut self, shape: &Shape, depth: usize) -> Result<(), CompileError> {
        limits::SHAPE_DEPTH.check(depth)?;
        self.parts += 1;
        match shape {
            Shape::Vector(..) => Ok(limits::SHAPE_DEPTH.check(depth + 1)?),
            Shape::Array { element, .. } => self.shape(element, depth + 1),
            Shape::Struct(members) => {
                limits::MEMBERS.check(members.len())?;
                members
                    .iter()
                    .try_for_each(|member| self.shape(&member.shape, depth + 1))
            }
            Shape::Scalar(_) | Shape::Image(_) | Shape::Sampler => Ok(()),
        }
    }

    fn block(&mut self, block: &Block, depth: usize) -> Result<(), CompileError> {
        limits::CONTROL_NESTING.check(depth)?;
        self.parts += 1 + block.insts.len();
        // Only two jumps reach the results of an `if`.
        self.jumps += usize::from(!block.args.is_empty() && block.jump != Jump::Merge);
        limits::JUMPS.check(self.jumps)?;
        for inst in &block.insts {
            if let Inst::Switch(switch) = inst {
                limits::LABELS.check(
                    switch
                        .cases
                        .iter()
                        .map(|case| case.labels.len())
                        .sum::<usize>(),
                )?;
            }
            inst.blocks()
                .try_for_each(|inner| self.block(inner, depth + 1))?;
        }
        Ok(())
    }
}
