//! Lowerings: changes to the IR that replace what a target lacks.

pub(crate) mod gl;
pub(crate) mod soft64;
