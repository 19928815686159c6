//! What a shader did that may go wrong on a GPU, though it did not on the cpu device.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Record, Status};

/// What sort of thing a [`Hazard`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HazardKind {
    /// Nothing orders two invocations' accesses to one place, and one of them writes.
    Race,
    /// Only a part of a workgroup reaches a barrier.
    Barrier,
    /// What was never set is used.
    Uninitialized,
    /// An index, offset or address is out of range.
    Bounds,
    /// An operation has operands for which it is not defined.
    Undefined,
    /// An operation makes a NaN that reaches an output.
    Nan,
}

const KINDS: [(&str, HazardKind); 6] = [
    ("race", HazardKind::Race),
    ("barrier", HazardKind::Barrier),
    ("uninitialized", HazardKind::Uninitialized),
    ("bounds", HazardKind::Bounds),
    ("undefined", HazardKind::Undefined),
    ("nan", HazardKind::Nan),
];

impl fmt::Display for HazardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(KINDS[*self as usize].0)
    }
}

impl FromStr for HazardKind {
    type Err = String;

    fn from_str(word: &str) -> Result<HazardKind, String> {
        let known = KINDS.iter().find(|(name, _)| *name == word);
        known.map(|&(_, kind)| kind).ok_or_else(|| {
            let names = KINDS.map(|(name, _)| name).join(", ");
            format!("unknown hazard `{word}`: the kinds are {names}")
        })
    }
}

/// All that an expectation says of a hazard. No edit elsewhere moves it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HazardName {
    /// Its kind.
    pub kind: HazardKind,
    /// The function that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The variable that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
}

impl fmt::Display for HazardName {
    /// Such as ``race on `tile` in main``.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        if let Some(variable) = &self.variable {
            write!(f, " on `{variable}`")?;
        }
        let mut function = self.function.iter();
        function.try_for_each(|function| write!(f, " in {function}"))
    }
}

/// One hazard, and one invocation that shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hazard {
    /// What it is.
    #[serde(flatten)]
    pub name: HazardName,
    /// What happened, in one line.
    #[serde(default)]
    pub message: String,
    /// The file that `line` is in, if that is not the test file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Where it happened, if the shader has lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The file that `other_line` is in, if that is not the test file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_file: Option<String>,
    /// The other access of a race, or where a bad value is used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_line: Option<u32>,
    /// Such as `invocation 3,0,0` or `pixel 12,40`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invocation: Option<String>,
    /// What was reached, such as `tile[3][1]` or `byte 16`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// Whether only `--validate` finds it, so that no expectation holds it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub validate: bool,
    /// The reason for which the corpus allows its kind. It then counts for nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allowed: Option<String>,
}

impl From<HazardName> for Hazard {
    fn from(name: HazardName) -> Hazard {
        Hazard {
            name,
            message: String::new(),
            file: None,
            line: None,
            other_file: None,
            other_line: None,
            invocation: None,
            address: None,
            validate: false,
            allowed: None,
        }
    }
}

impl Record {
    /// Its hazards that are not allowed.
    pub(crate) fn counted_hazards(&self) -> impl Iterator<Item = &Hazard> + Clone {
        self.hazards.iter().filter(|it| it.allowed.is_none())
    }

    /// What an expectation holds of its hazards: each name once, in order.
    pub(crate) fn stored_hazards(&self) -> Vec<HazardName> {
        let by_default = self.counted_hazards().filter(|it| !it.validate);
        let mut names: Vec<_> = by_default.map(|it| it.name.clone()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The status that it would have if nobody had looked for hazards.
    pub(crate) fn probed_status(&self) -> Status {
        match self.only_hazards {
            true => Status::Pass,
            false => self.status,
        }
    }

    /// The status that it would have without `--validate`.
    pub(crate) fn stored_status(&self) -> Status {
        match self.counted_hazards().all(|it| it.validate) {
            true => self.probed_status(),
            false => self.status,
        }
    }
}
