//! What the cpu device saw inside a shader that it was told to watch.

/// How closely shaders are watched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Watching {
    /// Not at all.
    #[default]
    Nothing,
    /// A quick look at shared memory and barriers gives a [`Seen::suspicion`]. It may be unfounded,
    /// but where there is none, the module as it ran has no such fault.
    Workgroups,
    /// As the module's [notes](snout_spirv::Note) say.
    Notes,
}

/// The numbers that a module's [`Note::Invocation`](snout_spirv::Note::Invocation) gives.
pub type Invocation = [u32; 3];

/// All that was seen of one shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seen {
    /// The first thing that [`Watching::Workgroups`] came upon.
    pub suspicion: Option<Fault>,
    /// The first of each fault and pair of sites, in the order in which they happened.
    pub findings: Vec<Finding>,
    /// Whether a command reached more than [`WATCHED_WORDS`](crate::limits::WATCHED_WORDS), so that
    /// races in the rest were not looked for.
    pub is_incomplete: bool,
    /// How many invocations got to each counting site, by its number.
    pub counts: Vec<u64>,
    /// The first [`PRINTED_LINES`](crate::limits::PRINTED_LINES), in order.
    pub lines: Vec<PrintedLine>,
    /// How many lines there were in all.
    pub printed: u64,
}

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// Nothing orders two invocations' accesses, one of which writes.
    Race,
    /// Only a part of a workgroup reaches a barrier.
    PartialBarrier,
    /// Shared memory is read before anything wrote it.
    Unwritten,
    /// An access is outside its buffer.
    Outside,
    /// Only a part of a quad gets to a note that asks for all of it.
    PartialQuad,
    /// The module's own test reported it.
    Reported,
}

/// One fault, and an invocation that shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub fault: Fault,
    /// Where it happened.
    pub site: u32,
    /// The earlier access of a race, or the cause that was reported.
    pub other_site: u32,
    /// To whom it happened.
    pub invocation: Invocation,
    /// Who made the earlier access, if that was of the same batch, or one who misses the barrier.
    pub other_invocation: Option<Invocation>,
    /// How far into what is bound of its buffer the access is.
    pub byte: u64,
    /// The operands of the site's note.
    pub values: Vec<u64>,
}

/// What one invocation gave to one call of `debugPrintfEXT`. Lines sort by their fields in turn.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct PrintedLine {
    /// Counts the draws and dispatches of the test, from 1.
    pub command: u64,
    /// The stage's place in the pipeline.
    pub stage: crate::Stage,
    /// The invocation's numbers, the last one first.
    pub reversed_invocation: Invocation,
    /// Rises with each line that the shader prints.
    pub sequence: u64,
    /// The call.
    pub site: u32,
    /// The bits of each scalar.
    pub values: Vec<u64>,
}
