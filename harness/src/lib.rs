//! A conformance and regression harness for shaders.
