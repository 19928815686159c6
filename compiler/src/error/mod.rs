//! The ways in which compiling a program can fail.

mod diagnostic;
mod unsupported;

pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use unsupported::{SpirvFeature, Unsupported};

/// Why a program did not compile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// A compilation unit is not valid in its language.
    #[error("compile error: {}", first_error(.0))]
    Compile(Vec<Diagnostic>),
    /// The units are valid, but do not make a program.
    #[error("link error: {}", first_error(.0))]
    Link(Vec<Diagnostic>),
    /// The program needs a feature that this compiler lacks.
    #[error("not supported: {0}")]
    Unsupported(Unsupported),
    /// The program is past one of the compiler's stated limits.
    #[error("over the limit on {name} ({maximum}){}", on_line(*.line))]
    Limit {
        /// What is limited, such as `nesting depth`.
        name: &'static str,
        /// The most that is allowed.
        maximum: u64,
        /// The line of the enclosing file at which the limit was passed, if there is one.
        line: Option<u32>,
    },
    /// A bug in the compiler, or in a pass that was added to it.
    #[error("internal error in {pass}: {message}")]
    Internal {
        /// The pass that was running.
        pass: String,
        /// What went wrong.
        message: String,
    },
}

impl From<Unsupported> for CompileError {
    fn from(feature: Unsupported) -> CompileError {
        CompileError::Unsupported(feature)
    }
}

impl From<snout_spirv::Exceeded> for CompileError {
    fn from(exceeded: snout_spirv::Exceeded) -> CompileError {
        CompileError::past_limit(exceeded, None)
    }
}

impl From<snout_spirv::Exceeded> for Box<CompileError> {
    fn from(exceeded: snout_spirv::Exceeded) -> Self {
        Box::new(exceeded.into())
    }
}

impl CompileError {
    #[cold]
    pub(crate) fn past_limit(exceeded: snout_spirv::Exceeded, line: Option<u32>) -> CompileError {
        let snout_spirv::Limit { name, maximum, .. } = exceeded.0;
        CompileError::Limit {
            name,
            maximum,
            line,
        }
    }

    /// The messages of a compile or link error; empty for the other kinds.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            CompileError::Compile(all) | CompileError::Link(all) => all,
            _ => &[],
        }
    }
}

fn first_error(all: &[Diagnostic]) -> String {
    let first = all.iter().find(|d| d.severity == Severity::Error);
    first.map(Diagnostic::to_string).unwrap_or_default()
}

fn on_line(line: Option<u32>) -> String {
    line.map(|n| format!(" at line {n}")).unwrap_or_default()
}
