//! How a script says where a buffer, a texture or an image goes.

use std::fmt;

use snout_compiler::reflection::Descriptor;

use crate::session::Name;

/// A texture unit, an image unit or a buffer's binding point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Unit {
    /// GL's number for it.
    Number(u32),
    /// `SET:BINDING`, in a Vulkan program.
    Descriptor(Descriptor),
}

impl Unit {
    /// The name in outputs of what is on it.
    pub(crate) fn name(self, stem: &'static str) -> Name<'static> {
        match self {
            Unit::Number(number) => Name::numbered(stem, number),
            Unit::Descriptor(descriptor) => Name::of_descriptor(stem, descriptor),
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unit::Number(number) => number.fmt(f),
            Unit::Descriptor(descriptor) => descriptor.fmt(f),
        }
    }
}
