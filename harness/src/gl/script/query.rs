//! The claims of `verify program_query`, `verify program_interface_query` and `active uniform`, as data.

use std::borrow::Cow;
use std::fmt;

use snout_compiler::Stage;

/// A question about the program, and the answer that a script expects.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Query<'a> {
    pub(crate) question: Question<'a>,
    pub(crate) expected: Answer<'a>,
    /// The words of the question, for messages.
    pub(crate) text: &'a str,
}

/// Parameters and properties go by GL's names, less the `GL_`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Question<'a> {
    /// `glGetProgramiv`.
    Program(&'a str),
    /// `glGetProgramInterfaceiv`.
    Interface(Interface, &'a str),
    /// `glGetProgramResourceiv`, of the resource with this name.
    NamedProperty(Interface, &'a str, &'a str),
    /// `glGetProgramResourceiv`, of the resource at this place.
    Property(Interface, Place, &'a str),
    /// `glGetProgramResourceName`, and the length that it is to report.
    Name(Interface, Place, u32),
    /// `glGetProgramResourceIndex`.
    Index(Interface, &'a str),
    /// `glGetProgramResourceLocation`.
    Location(Interface, &'a str),
    /// `glGetProgramResourceLocationIndex`.
    LocationIndex(Interface, &'a str),
}

/// `active uniform`: a claim about what `glGetActiveUniformsiv` reports.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UniformQuery<'a> {
    pub(crate) name: &'a str,
    /// The property of a resource that GL defines the answer by.
    pub(crate) property: &'static str,
    pub(crate) expected: Answer<'a>,
}

/// A kind of resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Interface {
    Uniform,
    UniformBlock,
    BufferVariable,
    StorageBlock,
    CounterBuffer,
    Input,
    Output,
    FeedbackVarying,
    FeedbackBuffer,
    Subroutine(Stage),
    SubroutineUniform(Stage),
}

/// Picks out a resource without its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Binding(u32),
    /// A binding and an offset; for an input or output, a location and a component.
    Pair(u32, u32),
    /// The binding and offset of an atomic counter.
    Counter(u32, u32),
    /// The location of a loose uniform.
    Location(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer<'a> {
    Number(i32),
    /// Any count of them but one.
    Numbers(Vec<i32>),
    /// The name of one of GL's enumerants.
    Enumerant(Cow<'a, str>),
    Text(Cow<'a, str>),
}

impl Answer<'_> {
    /// What GL reports where there is nothing, which is also `GL_INVALID_INDEX`.
    pub(crate) const NONE: Answer<'static> = Answer::Number(-1);

    pub(crate) fn numbers(all: impl IntoIterator<Item = i32>) -> Answer<'static> {
        match Vec::from_iter(all) {
            all if all.len() == 1 => Answer::Number(all[0]),
            all => Answer::Numbers(all),
        }
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Answer::Number(number) => write!(f, "{number}"),
            Answer::Numbers(all) => write!(f, "{all:?}"),
            Answer::Enumerant(name) => f.write_str(name),
            Answer::Text(text) => write!(f, "{text:?}"),
        }
    }
}
