//! Hashes as they are stored.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A 64-bit hash. It is stored as 16 hexadecimal digits, since JSON readers round large numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Hash(pub(crate) u64);

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> String {
        hash.to_string()
    }
}

impl TryFrom<String> for Hash {
    type Error = String;

    fn try_from(text: String) -> Result<Hash, String> {
        u64::from_str_radix(&text, 16)
            .map(Hash)
            .map_err(|_| format!("`{text}` is not a hash of 16 hexadecimal digits"))
    }
}
