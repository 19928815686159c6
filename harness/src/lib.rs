//! A conformance and regression harness for shaders.

pub mod record;
mod script;
