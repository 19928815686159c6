//! piglit's two formats: `.shader_test` files, and compiler tests.

mod compiler_test;
pub(crate) mod script;
mod shader_test;
mod syntax;

pub(crate) use compiler_test::{CompilerTests, stage_of};
pub(crate) use shader_test::{SUFFIX, ShaderTests};
#[cfg(any(fuzzing, clippy))]
pub(crate) use syntax::Unit;
pub(crate) use syntax::{Config, DirectiveKind, Outline, directives, is_for_gl};
#[cfg(any(test, fuzzing, clippy))]
pub(crate) use {compiler_test::CompilerTest, shader_test::ShaderTest};
