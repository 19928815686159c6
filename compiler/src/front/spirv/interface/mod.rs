//! What one module shows to the outside, in its own terms. It holds for GL and Vulkan alike.
//!
//! Reflection spells a type out as *leaves*: values of a basic type, or one-dimensional arrays of
//! one. [`leaves`] does so for uniforms and blocks, and [`ports`] for inputs and outputs. Nothing
//! here reads code into IR, so it also serves for a module whose code the IR cannot hold.

mod leaves;
mod pairings;
mod ports;
mod resources;

pub(super) use leaves::{Leaf, LeafCounts};
pub(super) use ports::{Numbering, PortLeaf};
