//! Built-in functions, variables and constants.
//!
//! Nothing is declared ahead of a shader. The checker asks for a name when it meets one, and a
//! function's overloads are made from its rows in [`table`] once a process. A call is expanded into
//! IR where it stands. Expansions of pure functions do not branch, so on constant arguments the
//! builder folds them away, and that is all there is to constant evaluation.

mod availability;
mod ordering;
mod overload;
mod prototype;
mod state;
mod subgroups;
mod table;
#[cfg(test)]
mod tests;
mod textures;
mod variables;

pub(crate) use ordering::Ordering;
pub(crate) use overload::{Expansion, Overload, ParamMode, Scan, is_function, overloads};
pub(crate) use state::{StateVar, struct_type};
pub(crate) use textures::{Lookup, coordinate_count};
pub(crate) use variables::{BuiltinVar, BuiltinVariable, constant, per_vertex_member, variable};
