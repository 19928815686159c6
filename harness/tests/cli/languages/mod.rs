//! Shaders in other languages than GLSL.

mod compilers;
mod loose;
mod wgsl;
