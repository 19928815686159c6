//! Tools that passes share for changing a function.

mod copy;
mod jumps;
mod rewrite;
mod substitution;

pub(crate) use copy::Copier;
pub(crate) use jumps::{Phis, enclose};
pub use rewrite::Rewriter;
pub(crate) use rewrite::rewrite_ops;
pub(crate) use substitution::Substitution;
