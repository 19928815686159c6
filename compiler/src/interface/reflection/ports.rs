//! The two ends of a program: what its first stage reads, and what its last stages write.

use super::NumericType;
use crate::Stage;

/// Every input and output of a program, built-in ones included.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ports {
    /// The inputs of the first stage.
    pub inputs: Vec<Port>,
    /// The outputs of the last stage.
    pub outputs: Vec<Port>,
}

/// An input or output of a basic type, or a one-dimensional array of one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Port {
    /// The GL name. That of an array has no trailing `[0]`.
    pub name: String,
    /// The type of one element.
    pub ty: NumericType,
    /// The length, if it is an array. An array over a primitive's vertices does not count.
    pub array_size: Option<u32>,
    /// The GL location of the first element. A built-in has none.
    pub location: Option<u32>,
    /// Its first component in that location.
    pub component: u32,
    /// The blend source of a fragment output.
    pub index: u32,
    /// Whether there is one for a whole patch.
    pub patch: bool,
    /// The stage that it belongs to.
    pub stage: Stage,
}

/// An output, or a part of one, that transform feedback records.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Captured {
    /// The GL name. That of an array has no trailing `[0]`.
    pub name: String,
    /// The type of one element.
    pub ty: NumericType,
    /// The length, if it is an array.
    pub array_size: Option<u32>,
    /// The binding point of its buffer.
    pub buffer: u32,
    /// Its byte offset in each vertex's record.
    pub offset: u32,
    /// The bytes between the records in its buffer.
    pub stride: u32,
}
