//! Shaders in other languages than GLSL.

mod loose;
mod wgsl;
