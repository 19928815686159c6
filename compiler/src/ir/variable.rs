//! Variables: everything that is loaded and stored.

use std::borrow::Cow;
use std::sync::Arc;

use cranelift_entity::entity_impl;

use super::Shape;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VariableId(u32);
entity_impl!(VariableId, "var");

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    /// For people to read. It need not be unique.
    pub(crate) name: Cow<'static, str>,
    pub(crate) shape: Shape,
    pub(crate) storage: Storage,
    /// The first contents of a private variable, as the bits of each scalar in order.
    /// Without it, local and private variables start as zeros.
    pub(crate) initializer: Option<Arc<[u64]>>,
    /// `precise` or `invariant`: all that feeds a store to it must be exact.
    pub(crate) precise: bool,
    /// For an output that transform feedback records.
    pub(crate) capture: Option<Capture>,
    /// Shared memory that starts as zeros.
    pub(crate) zeroed: bool,
    /// The source gives it no first value, so it must not rely on the zeros that it starts as.
    /// Only the search for hazards heeds this.
    pub(crate) unset: bool,
    /// An array of descriptors in which the invocations may each choose another element.
    pub(crate) nonuniform: bool,
    /// The index of an input attachment, or of the first in an array of them.
    pub(crate) attachment: Option<u32>,
    /// For a block, or an input of a stage that has loops, whose trips it may decide.
    pub(crate) spelling: Option<Arc<Spelling>>,
}

/// How the source writes a block's instance, or one scalar of an input.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spelling {
    /// Such as `counts[1].y`. Where the input has an element for each vertex, that is `[0]`.
    pub(crate) name: String,
    /// `None` unless it is an integer.
    pub(crate) is_signed: Option<bool>,
}

/// Where transform feedback records an output. The stride and the offset are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Capture {
    pub(crate) buffer: u32,
    pub(crate) stride: u32,
    pub(crate) offset: u32,
    /// The vertex stream whose vertices are recorded.
    pub(crate) stream: u32,
}

impl Variable {
    pub(crate) fn new(name: impl Into<Cow<'static, str>>, shape: Shape, storage: Storage) -> Self {
        Variable {
            name: name.into(),
            shape,
            storage,
            initializer: None,
            precise: false,
            capture: None,
            zeroed: false,
            unset: false,
            nonuniform: false,
            attachment: None,
            spelling: None,
        }
    }
}

/// Where a descriptor, or an array of them, is bound. Several variables may have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Binding {
    pub(crate) set: u32,
    pub(crate) binding: u32,
}

impl Binding {
    pub(crate) fn in_first_set(binding: u32) -> Binding {
        Binding { set: 0, binding }
    }
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    /// Each call of a function that names the variable has an instance of its own.
    Local,
    /// One instance for each invocation.
    Private,
    /// One instance for each workgroup.
    Shared,
    /// A block in shared memory, with an explicit layout. All such blocks start at the same byte.
    SharedBlock,
    Input(Interface),
    Output(Interface),
    /// A uniform block: a struct with an explicit layout, or an array of such blocks. Like any
    /// array of descriptors, that may have no length.
    Uniform {
        binding: Binding,
        /// A driver has its contents at hand, so reading them does not count as a memory access.
        inline: bool,
    },
    /// A storage block, shaped like a uniform one.
    Buffer {
        binding: Binding,
        /// `coherent` or `volatile`: other invocations may change it between two loads.
        coherent: bool,
    },
    /// A block whose offsets count from the start of the push constants, which all stages share.
    PushConstant,
    /// An image or a sampler, or an array of them.
    Resource {
        binding: Binding,
    },
}

impl Storage {
    /// Whether nothing can change it while an invocation runs.
    pub(crate) fn is_read_only(self) -> bool {
        matches!(
            self,
            Storage::Input(_) | Storage::Uniform { .. } | Storage::PushConstant
        )
    }

    /// Whether a load from it may give what an earlier store put there. Outputs do not count: they
    /// are stored once, at the end, or else other invocations share them.
    pub(crate) fn is_memory(self) -> bool {
        !self.is_read_only() && !matches!(self, Storage::Output(_) | Storage::Resource { .. })
    }

    pub(crate) fn binding(self) -> Option<Binding> {
        match self {
            Storage::Uniform { binding, .. }
            | Storage::Buffer { binding, .. }
            | Storage::Resource { binding } => Some(binding),
            _ => None,
        }
    }

    /// Whether only the invocation itself can ever see it.
    pub(crate) fn is_internal(self) -> bool {
        matches!(self, Storage::Local | Storage::Private)
    }
}

/// How an input or output is matched with what lies outside the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Interface {
    /// The variable has the shape that Vulkan gives the built-in.
    BuiltIn(spirv::BuiltIn),
    /// The variable is one 32-bit scalar, or an array of them with an element for each vertex.
    Slot(Slot),
}

/// One component of a location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub(crate) location: u32,
    pub(crate) component: u32,
    /// Vulkan matches an integer attribute or colour output with its format by sign.
    pub(crate) signed: bool,
    pub(crate) interpolation: Interpolation,
    pub(crate) sampling: Sampling,
    /// One for a whole patch, and not one for each vertex.
    pub(crate) patch: bool,
    /// A variant, or something besides the next stage, may need it, so it is never optimised away.
    pub(crate) pinned: bool,
    /// 1 for the second colour of dual-source blending.
    pub(crate) blend_index: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Interpolation {
    #[default]
    Smooth,
    Flat,
    NoPerspective,
    /// Not at all: a fragment's input is an array, with the value at each vertex.
    PerVertex,
}

/// Where in the pixel an input is interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Sampling {
    #[default]
    Center,
    Centroid,
    Sample,
}
