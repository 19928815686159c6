//! The instruction set in which the compiler tells the cpu device what to watch.
//!
//! Only a module that is compiled to be watched has notes, and no driver ever gets one.

/// An instruction of the set [`Note::SET`]. It has no result.
///
/// Its first operand is the constant number of a *site*. The compiler knows what place in the source
/// that stands for, and the device only hands it back. Its second is a Boolean, and invocations in
/// which that is false pass over the note, as helpers do. Any further operands are scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// Its three operands are the numbers by which people know the invocation.
    Invocation,
    /// The accesses to memory and the barriers up to the next such note belong to this site, and
    /// its operands say what they reach. Those of [`Note::NO_SITE`] are not watched.
    Site,
    /// Counts the invocations that get here.
    Count,
    /// Finds a fault wherever its first operand, the cause, is not zero.
    Report,
    /// Finds a fault wherever a part of the invocation's quad is not here.
    WholeQuad,
    /// Keeps the operands, for a line of `debugPrintfEXT`.
    Print,
}

impl Note {
    /// The name of the instruction set.
    pub const SET: &str = "NonSemantic.Snout.Notes";

    /// The number that no site has.
    pub const NO_SITE: u32 = 0;

    /// The instruction with this number.
    pub fn from_u32(number: u32) -> Option<Note> {
        use Note::*;
        let all = [Invocation, Site, Count, Report, WholeQuad, Print];
        all.into_iter().find(|&note| note as u32 == number)
    }
}
