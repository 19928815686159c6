//! SPIR-V's universal limits. The back end works around the first two. A module that is past any
//! of the others is refused before it is written.

use crate::CompileError;
use crate::ir::{Block, Inst, Jump, Module, Shape, Storage};

/// The most parameters of a function. Its results are held to the same number.
pub(super) const MAX_PARAMETERS: usize = 255;

/// The most parts of a constant, so that it fits in an instruction's 65,535 words.
pub(super) const MAX_CONSTITUENTS: u32 = 65_532;

struct Limit(&'static str, usize);

const MEMBERS: Limit = Limit("members of a struct or block", 16_383);
const SHAPE_DEPTH: Limit = Limit("nesting of arrays and structs", 255);
const LABELS: Limit = Limit("labels of a switch", 16_383);
/// A guard may add one level, to make the 1,023 that are allowed.
const NESTING: Limit = Limit("nesting of control flow after inlining", 1_022);
/// The entry point lists all but the locals in one instruction.
const VARIABLES: Limit = Limit("global variables", 65_000);
/// A phi lists a value and a label for each jump to it.
const JUMPS: Limit = Limit("jumps with arguments in a function", 32_000);

impl Limit {
    fn check(&self, count: usize) -> Result<(), CompileError> {
        let Limit(name, maximum) = *self;
        if count <= maximum {
            return Ok(());
        }
        Err(CompileError::Limit {
            name,
            maximum: maximum as u64,
            line: None,
        })
    }
}

/// Checks that SPIR-V can express the module.
pub(crate) fn check_limits(module: &Module) -> Result<(), CompileError> {
    let named = module.named_variables();
    let mut globals = 0;
    for variable in named.iter().map(|id| &module.variables[id]) {
        check_shape(&variable.shape, 0)?;
        globals += usize::from(variable.storage != Storage::Local);
    }
    VARIABLES.check(globals)?;
    (module.functions.values()).try_for_each(|function| check_block(&function.body, 0, &mut 0))
}

fn check_shape(shape: &Shape, depth: usize) -> Result<(), CompileError> {
    SHAPE_DEPTH.check(depth)?;
    match shape {
        Shape::Vector(..) => SHAPE_DEPTH.check(depth + 1),
        Shape::Array { element, .. } => check_shape(element, depth + 1),
        Shape::Struct(members) => {
            MEMBERS.check(members.len())?;
            (members.iter()).try_for_each(|member| check_shape(&member.shape, depth + 1))
        }
        Shape::Scalar(_) | Shape::Image(_) => Ok(()),
    }
}

fn check_block(block: &Block, depth: usize, jumps: &mut usize) -> Result<(), CompileError> {
    NESTING.check(depth)?;
    // Only two jumps reach the results of an `if`.
    *jumps += usize::from(!block.args.is_empty() && block.jump != Jump::Merge);
    JUMPS.check(*jumps)?;
    for inst in &block.insts {
        if let Inst::Switch(switch) = inst {
            LABELS.check(switch.cases.iter().map(|case| case.labels.len()).sum())?;
        }
        (inst.blocks()).try_for_each(|inner| check_block(inner, depth + 1, jumps))?;
    }
    Ok(())
}
