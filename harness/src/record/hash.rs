//! Hashes as they are stored.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A 64-bit hash. It is stored as 16 hexadecimal digits, since JSON readers round large numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hash(pub(crate) u64);

impl Hash {
    /// Whether two source hashes may be of the same shaders, if only one is of format version 1.
    /// That left `[shader include]` sections out, and they move only the low half.
    pub(crate) fn agrees_across_versions(self, other: Hash) -> bool {
        self.0 >> 32 == other.0 >> 32
    }

    pub(super) fn parse(text: &str) -> Option<Hash> {
        u64::from_str_radix(text, 16).ok().map(Hash)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Hash {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Hash, D::Error> {
        let text = String::deserialize(input)?;
        let bad = || {
            D::Error::custom(format_args!(
                "`{text}` is not a hash of 16 hexadecimal digits"
            ))
        };
        Hash::parse(&text).ok_or_else(bad)
    }
}
