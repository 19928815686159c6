//! The source hash of a GLSL program. Expectations store it, so its recipe must not change.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::names::Names;
use super::span::SourceMap;
use super::{lexer, preprocess};
use crate::front::check_source;
use crate::{ProgramSource, UnitSource};

pub(crate) fn source_hash(program: &ProgramSource<'_>) -> u64 {
    let mut bytes = Vec::new();
    let mut included = Included::new(program);
    for (index, unit) in program.units.iter().enumerate() {
        let defines = program.defines.iter();
        let defines = defines.map(|(name, text)| lexer::hash(&format!("{name} {text}")));
        let constants = program.constants.iter();
        let constants = constants.map(|(id, value)| xxh3_64(format!("{id}={value}").as_bytes()));
        let parts = defines.chain(constants).chain(included.by(index, unit));
        bytes.extend(unit.stage.short_name().bytes());
        bytes.extend(parts.fold(lexer::hash(unit.text), mix).to_le_bytes());
    }
    // Format version 1 left named strings out. They move only the low half, so that the high half
    // can still be compared with a hash of that version.
    xxh3_64(&bytes) ^ (named_strings(program) >> 32)
}

fn mix(hash: u64, part: u64) -> u64 {
    xxh3_64_with_seed(&part.to_le_bytes(), hash)
}

/// The hashes of the files that a program's units include.
struct Included<'a> {
    program: &'a ProgramSource<'a>,
    /// One for each of the program's includes, once it has been needed.
    hashes: Vec<Option<u64>>,
}

impl<'a> Included<'a> {
    fn new(program: &'a ProgramSource<'a>) -> Self {
        let hashes = vec![None; program.includes.len()];
        Included { program, hashes }
    }

    /// Those that a unit includes, in order. Where the preprocessor cannot tell, any may matter.
    fn by(&mut self, index: usize, unit: &UnitSource<'a>) -> Vec<u64> {
        let includes = &self.program.includes;
        if unit.path.is_none() || includes.is_empty() {
            return Vec::new();
        }
        let map = SourceMap::new(index, unit).with_includes(includes);
        let preprocessed = check_source(self.program).ok().and_then(|()| {
            let (names, lacking) = (&mut Names::default(), &mut BTreeSet::new());
            preprocess::preprocess(self.program, unit, &map, names, lacking).ok()
        });
        let used = match preprocessed {
            Some(preprocessed) => preprocessed.included,
            None => (0..includes.len()).collect(),
        };
        let hash_of =
            |at: usize| *self.hashes[at].get_or_insert_with(|| lexer::hash(includes[at].text));
        used.into_iter().map(hash_of).collect()
    }
}

/// The hash of the strings of `ARB_shading_language_include`: 0 if there are none.
fn named_strings(program: &ProgramSource<'_>) -> u64 {
    if program.units.iter().any(|unit| unit.path.is_some()) {
        return 0;
    }
    let strings = program.includes.iter();
    let strings = strings.flat_map(|it| [xxh3_64(it.path.as_bytes()), lexer::hash(it.text)]);
    let folders = program.include_paths.iter();
    strings
        .chain(folders.map(|folder| xxh3_64(folder.as_bytes())))
        .fold(0, mix)
}
