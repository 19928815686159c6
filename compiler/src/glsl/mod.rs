//! The GLSL front end.

mod ast;
mod dialect;
pub(crate) mod extensions;
mod features;
mod keywords;
mod lexer;
mod literal;
mod names;
mod operators;
mod parse;
mod preprocess;
mod qualifiers;
mod rejection;
mod span;
mod token;
mod types;
