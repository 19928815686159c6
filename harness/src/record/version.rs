//! The version of the stored formats.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The `version` field of results and expectations. Reading one that is too new is an error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Version;

impl Version {
    /// It goes up when a field changes its meaning, as when a statistic counts something else.
    pub(crate) const CURRENT: u64 = 1;
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(Version::CURRENT)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Version, D::Error> {
        input.deserialize_u64(Version)
    }
}

impl Visitor<'_> for Version {
    type Value = Version;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a format version")
    }

    fn visit_u64<E: Error>(self, version: u64) -> Result<Version, E> {
        match version {
            0 => Err(E::custom("there is no format version 0")),
            1..=Version::CURRENT => Ok(Version),
            _ => Err(E::custom(format_args!(
                "format version {version} is newer than this snout, which reads version {}",
                Version::CURRENT
            ))),
        }
    }
}
