//! The version of the stored formats.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The `version` field of results and expectations. Reading one that is too new is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(u64);

impl Version {
    /// It has no `script`, `settings`, `random_inputs` or `slips`, and no `source` unless the
    /// shaders compiled. All its NaNs are one, and a script that ended early has no outputs.
    pub(crate) const FIRST: Version = Version(1);
    /// It goes up when a field changes its meaning, as when a statistic counts something else.
    pub(crate) const CURRENT: Version = Version(2);

    /// Whether a file with this number in its `version` is a later snout's.
    pub(crate) fn is_later(number: u64) -> bool {
        number > Version::CURRENT.0
    }
}

impl Default for Version {
    fn default() -> Version {
        Version::CURRENT
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(self.0)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Version, D::Error> {
        input.deserialize_u64(VersionVisitor)
    }
}

struct VersionVisitor;

impl Visitor<'_> for VersionVisitor {
    type Value = Version;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a format version")
    }

    fn visit_u64<E: Error>(self, version: u64) -> Result<Version, E> {
        match version {
            0 => Err(E::custom("there is no format version 0")),
            _ if Version::is_later(version) => Err(E::custom(format_args!(
                "format version {version} is newer than this snout, which reads up to version {}",
                Version::CURRENT.0
            ))),
            _ => Ok(Version(version)),
        }
    }
}
