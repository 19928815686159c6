//! A conformance and regression harness for shaders.

mod gl;
pub mod record;
mod runner;
mod script;
