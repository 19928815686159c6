//! What a program that is compiled to be watched says about the sites that the device reports.

use std::sync::Arc;

use crate::ir::{SourceLoc, SourceTable, Type};

/// What a run is to show of the inside of its shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// What goes wrong on a GPU, though it may not on the cpu device.
    Hazards {
        /// Whether to look for all of them, or only at shared memory and barriers.
        all: bool,
        /// Whether a fragment says which pixel it is. That keeps the device from shading a whole
        /// primitive at once.
        names_pixels: bool,
    },
    /// How often each part of the source runs.
    Coverage,
    /// What `debugPrintfEXT` prints.
    Prints,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    /// The path, which is empty for the test file.
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
}

/// Turns the locations of one module into spots that share their paths.
pub(crate) struct Spots {
    source: Arc<SourceTable>,
    files: Vec<Arc<str>>,
}

impl Spots {
    pub(crate) fn new(source: &Arc<SourceTable>) -> Spots {
        Spots {
            source: source.clone(),
            files: source.files.iter().map(|it| it.as_str().into()).collect(),
        }
    }

    pub(crate) fn of(&self, loc: SourceLoc) -> Option<Spot> {
        let position = self.source.position(loc).filter(|it| it.line > 0)?;
        Some(Spot {
            file: self.files[position.file as usize].clone(),
            line: position.line,
            column: position.column,
        })
    }
}

/// What the numbers in a watched shader's notes stand for.
#[derive(Clone, Debug, Default)]
pub struct Legend {
    /// The first has the number 1.
    pub(crate) sites: Vec<Site>,
    /// What each counter of [`Watch::Coverage`] tells. A function may be here several times.
    pub functions: Vec<CountedFunction>,
}

impl Legend {
    /// The site with this number.
    pub fn site(&self, number: u32) -> Option<&Site> {
        self.sites.get(number.checked_sub(1)? as usize)
    }
}

/// Something in the source that the device can name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// What happens there.
    pub subject: Subject,
    /// Where it is, if the shader says.
    pub spot: Option<Spot>,
    /// The function that it is in.
    pub function: Arc<str>,
    /// The variable that it is about.
    pub variable: Option<Arc<str>>,
}

/// What happens at a [`Site`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An access to memory that other invocations can reach.
    Access(Action, Memory),
    /// A barrier.
    Barrier,
    /// A test of an index, which reports it and the array's length.
    Index,
    /// A test of a texel's coordinates, which reports them and then the image's size.
    Texel,
    /// An operation whose result is undefined for its operands, such as "a division by zero".
    Undefined(&'static str),
    /// A read of a variable that may not have been set.
    Unset,
    /// An operation that may make a NaN.
    Nan,
    /// A place, such as "a branch", that a value from one of the last three must not reach. The
    /// cause that it reports is that site.
    Use(&'static str),
    /// A call of `debugPrintfEXT`, with its format and the type and length of each argument.
    Print(Arc<str>, Vec<(Type, u32)>),
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// A load.
    Read,
    /// A store.
    Write,
    /// An atomic compare-and-swap.
    Swap,
    /// Any other atomic operation.
    Atomic,
}

/// What an access reaches, and so what the operands of its note are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// A part of a shared variable, with an index for each step to it.
    Shared {
        /// Whether each step is one to a struct's member.
        members: Vec<bool>,
        /// Whether the variable starts as zeros.
        is_zeroed: bool,
    },
    /// A buffer, through a descriptor.
    Buffer,
    /// A buffer, at an address.
    Address,
    /// A storage image, at coordinates.
    Image,
}

/// One function of the source, with the sites that count its runs. Code that was left out has the
/// site that never counts.
#[derive(Clone, Debug)]
pub struct CountedFunction {
    /// Its name, its place and the site that counts its calls. `None` for code around the entry point.
    pub head: Option<(Arc<str>, Spot, u32)>,
    /// Each line of each stretch of straight code.
    pub lines: Vec<CountedLine>,
    /// Each branch in source order, with the site at the start of each arm.
    pub branches: Vec<(Spot, Vec<u32>)>,
}

/// The part of a line that is in one stretch of straight code.
#[derive(Clone, Debug)]
pub struct CountedLine {
    /// Its first instruction.
    pub spot: Spot,
    /// The site that counts the stretch.
    pub site: u32,
    /// The operations that it takes, without the moves to and from the invocation's own variables.
    pub operations: u32,
}
