//! The intermediate representation: scalar SSA with structured control flow.
//!
//! A [`Module`] is one stage of a program. Its functions compute [`Value`]s, each a single
//! scalar of some [`Type`]. Whatever is larger lives in a variable, and is loaded and stored one
//! scalar at a time through an access path.
//!
//! Control flow is a tree of blocks under `if`, `switch` and `loop`. There are no phi
//! instructions. A jump carries arguments instead, which become the parameters of the block or
//! the results of the construct that it reaches. The passes call those *phis*.
//!
//! A value is visible from its definition to the end of its block, nested blocks included, so one
//! walk in program order meets each definition before its uses, and no pass needs use lists or a
//! dominator tree.
//!
//! Every operation is defined for every input: see [`Op`]. A load through an index that is out
//! of range gives zero, and such a store is dropped.
//!
//! Each instruction knows the file, line and column that it comes from.

mod block;
mod builder;
mod census;
mod constant;
pub(crate) mod edit;
pub(crate) mod formula;
mod function;
mod halves;
mod hints;
mod intrinsic;
mod module;
mod op;
mod place;
mod shape;
mod source;
mod text;
mod types;
mod validate;
mod value;
mod variable;
mod walk;

pub use block::Jump;
pub(crate) use block::{Block, Call, Case, Findings, If, Inst, Loop, Switch};
pub(crate) use builder::Builder;
#[doc(hidden)]
pub use census::Census;
pub use constant::Constant;
pub use edit::Rewriter;
pub(crate) use function::{Def, Function, FunctionId, Operation, Values};
pub(crate) use hints::{LoopHint, LoopHints};
pub(crate) use intrinsic::{Effect, Intrinsic, IntrinsicKind, Operand, Role};
pub use module::Module;
pub(crate) use module::{LoopId, Mode, SourceLoop, TripCount};
pub use op::Op;
pub(crate) use op::{Conversion, conversion_ops};
pub(crate) use place::Place;
pub(crate) use shape::{ImageShape, Member, Shape, TexelKind};
#[doc(hidden)]
pub use source::SpecConstant;
pub(crate) use source::{LineStarts, Outline, PortScalar, Position, Print, SourceLoc, SourceTable};
pub use text::ParseError;
pub use types::Type;
pub(crate) use types::{ScalarKind, Width};
pub use validate::ValidationError;
pub use value::Value;
pub(crate) use variable::{
    Binding, Capture, Interface, Interpolation, Sampling, Slot, Spelling, Storage, Variable,
    VariableId,
};
