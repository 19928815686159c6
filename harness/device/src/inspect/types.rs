//! A module's types, as far as sizes and interfaces need them.

use spirv::Dim;

/// What the bits of a scalar mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Bool,
    Uint,
    Sint,
    Float,
}

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageType {
    pub(crate) scalar: Scalar,
    pub(crate) dim: Dim,
    pub(crate) arrayed: bool,
    pub(crate) multisampled: bool,
    pub(crate) storage: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind<'a> {
    /// A scalar is a vector of one.
    Vector {
        scalar: Scalar,
        bits: u32,
    },
    /// An array, or a matrix as an array of its columns. A run-time array has no length.
    Array {
        element: u32,
        length: Option<u64>,
    },
    Struct(&'a [u32]),
    Pointer {
        pointee: u32,
    },
    Image(ImageType),
    SampledImage(ImageType),
    Sampler,
    Other,
}

/// A type with its sizes, which saturate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Type<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) scalars: u64,
    /// The 32-bit words of a value. Pointers and handles have none.
    pub(super) words: u64,
    /// The locations that an input or output takes.
    pub(super) locations: u64,
}

impl<'a> Type<'a> {
    pub(super) fn opaque(kind: Kind<'a>) -> Self {
        Type {
            kind,
            scalars: 0,
            words: 0,
            locations: 0,
        }
    }

    pub(super) fn vector(scalar: Scalar, bits: u32, components: u32) -> Self {
        let words = u64::from(components) * u64::from(bits.div_ceil(32));
        Type {
            kind: Kind::Vector { scalar, bits },
            scalars: components.into(),
            words,
            locations: words.div_ceil(4),
        }
    }

    /// This type with `count` more parts of the type `part`.
    pub(super) fn holding(self, part: Type<'_>, count: u64) -> Self {
        let add = |own: u64, each: u64| own.saturating_add(each.saturating_mul(count));
        Type {
            kind: self.kind,
            scalars: add(self.scalars, part.scalars),
            words: add(self.words, part.words),
            locations: add(self.locations, part.locations),
        }
    }
}
