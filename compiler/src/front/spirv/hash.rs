//! The source hash of a SPIR-V program. Expectations store it, so its recipe must not change.

use xxhash_rust::xxh3::Xxh3;

use super::assemble;
use crate::{Language, ProgramSource};

pub(crate) fn source_hash(source: &ProgramSource<'_>) -> u64 {
    let mut hash = Xxh3::new();
    for (index, unit) in source.units.iter().enumerate() {
        if let Language::Spirv {
            binary,
            entry_point,
        } = unit.language
        {
            hash.update(binary);
            hash.update(entry_point.as_bytes());
        } else if let Ok(words) = assemble(unit, index) {
            for word in words {
                hash.update(&word.to_le_bytes());
            }
        } else {
            for word in unit.text.split_whitespace() {
                hash.update(word.as_bytes());
                hash.update(b" ");
            }
        }
        for &(stage, id, bits) in &source.specializations {
            if stage == unit.stage {
                hash.update(&id.to_le_bytes());
                hash.update(&bits.to_le_bytes());
            }
        }
    }
    for (id, value) in &source.constants {
        hash.update(format!(" {id}={value}").as_bytes());
    }
    hash.digest()
}
