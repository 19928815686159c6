//! Shaders in other languages than GLSL.

mod compilers;
mod loose;
mod mixed;
mod wgsl;
