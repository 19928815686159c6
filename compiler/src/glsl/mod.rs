//! The GLSL front end.

mod dialect;
pub(crate) mod extensions;
mod names;
mod operators;
mod qualifiers;
mod span;
mod types;
