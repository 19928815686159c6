//! All that feeds a script: its own words, its shaders and the files that it reads.
//!
//! They are found without parsing it, so that a script has its hashes even if it is malformed or
//! needs what snout lacks. Expectations store the hashes, so their recipe must not change.

use rustc_hash::FxHashMap;
use snout_compiler::{Api, ProgramSource, Stage, UnitSource, source_hash};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Dialect;
use super::script::Language;
use super::words::{Flaw, Parsed, Words};
use crate::error::{Error, InFile, Result};
use crate::files;
use crate::formats::program::Sources;
use crate::formats::{Attempt, Fence};
use crate::limits::{FILE_BYTES, PROGRAM_BYTES, PROGRAM_FILES};
use crate::record::Hash;

/// A part of a script that means something.
#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Word(&'a str),
    Shader(Language, &'a str),
    File(FileKind, &'a str),
}

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileKind {
    Shader(Language),
    Spirv,
    Numbers,
    Bytes,
}

enum File {
    Shader(Sources),
    Text(String),
    Bytes(Vec<u8>),
}

/// The files that a script names. One that cannot be read is an error of the line that names it.
#[derive(Default)]
pub(crate) struct Files {
    all: FxHashMap<(FileKind, String), Result<File>>,
    bytes: u64,
}

impl Files {
    pub(super) fn read(&mut self, kind: FileKind, name: &str, fence: &Fence) {
        let key = (kind, name.to_owned());
        if !self.all.contains_key(&key) {
            let file = self.open(kind, name, fence);
            self.all.insert(key, file);
        }
    }

    fn open(&mut self, kind: FileKind, name: &str, fence: &Fence) -> Result<File> {
        PROGRAM_FILES
            .check(self.all.len() as u64 + 1)
            .in_file(name)?;
        PROGRAM_BYTES.check(self.bytes).in_file(name)?;
        let path = &fence.resolve(name)?;
        let (file, bytes) = match kind {
            FileKind::Shader(_) => {
                let sources = Sources::of_file(path, fence)?;
                let all = sources.includes.iter().chain([&sources.units[0].file]);
                let bytes = all.map(|it| it.text.len()).sum();
                (File::Shader(sources), bytes)
            }
            FileKind::Numbers => {
                let text = files::read_limited_text(path)?;
                let bytes = text.len();
                (File::Text(text), bytes)
            }
            FileKind::Spirv | FileKind::Bytes => {
                let bytes = files::read_start(path)?;
                let length = bytes.len();
                FILE_BYTES.check(length as u64).in_file(path)?;
                let start = files::decode(&bytes[..length.min(64)]);
                if files::is_lfs_pointer(&start) {
                    files::check_checkout(path, &start)?;
                }
                (File::Bytes(bytes), length)
            }
        };
        self.bytes += bytes as u64;
        PROGRAM_BYTES.check(self.bytes).in_file(path)?;
        Ok(file)
    }

    fn get(&self, kind: FileKind, name: &str) -> Result<&File> {
        match self.all.get(&(kind, name.to_owned())) {
            Some(file) => file.as_ref().map_err(Error::clone),
            None => Err(Error::in_file(name, "not a file that this script can read")),
        }
    }

    /// Takes a file's name, and gives what `pick` finds in that file.
    fn take<'f, T>(
        &'f self,
        kind: FileKind,
        words: &mut Words<'_>,
        pick: fn(&'f File) -> Option<T>,
    ) -> Parsed<T> {
        let line = words.line();
        let file = self.get(kind, words.path()?);
        let file = file.map_err(|error| Flaw::at(line, format!("cannot read {error}")))?;
        Ok(pick(file).expect("a file is read as its kind says"))
    }

    pub(crate) fn shader(&self, language: Language, words: &mut Words<'_>) -> Parsed<&Sources> {
        self.take(FileKind::Shader(language), words, |file| match file {
            File::Shader(sources) => Some(sources),
            _ => None,
        })
    }

    pub(crate) fn numbers(&self, words: &mut Words<'_>) -> Parsed<&str> {
        self.take(FileKind::Numbers, words, |file| match file {
            File::Text(text) => Some(&**text),
            _ => None,
        })
    }

    /// `kind` is one that has no text.
    pub(crate) fn bytes(&self, kind: FileKind, words: &mut Words<'_>) -> Parsed<&[u8]> {
        self.take(kind, words, |file| match file {
            File::Bytes(bytes) => Some(&**bytes),
            _ => None,
        })
    }
}

/// Notes a script's hashes. Its shaders make the one, and all else the other.
pub(super) fn record(
    attempt: &mut Attempt<'_>,
    dialect: Dialect,
    files: &Files,
    program: Option<&Sources>,
) {
    let text = attempt.source.text;
    let mut shaders = None::<Xxh3>;
    let mut add = |hash: u64| shaders.get_or_insert_default().update(&hash.to_le_bytes());
    attempt.record_inputs(None, |script| {
        if let Some(program) = program {
            add(source_hash(&program.gather(Api::Vulkan)));
            for unit in &program.units {
                script.word(unit.stage.short_name());
                script.word(unit.entry_point.as_deref().unwrap_or_default());
            }
        }
        let mut of_files = FxHashMap::default();
        dialect.pieces(text, &mut |piece| match piece {
            Piece::Word(word) => script.word(word),
            Piece::Shader(language, text) => add(hash_of_shader(language, text)),
            Piece::File(kind, name) => {
                let hash = *of_files
                    .entry((kind, name))
                    .or_insert_with(|| hash_of_file(kind, files.get(kind, name)));
                match kind {
                    FileKind::Shader(_) | FileKind::Spirv => add(hash),
                    FileKind::Numbers | FileKind::Bytes => script.word(&hash.to_string()),
                }
            }
        });
    });
    attempt.outcome.record.source = shaders.map(|it| Hash(it.digest()));
}

fn hash_of_file(kind: FileKind, file: Result<&File>) -> u64 {
    match (kind, file) {
        (
            FileKind::Shader(language @ (Language::Assembly | Language::Hex)),
            Ok(File::Shader(sources)),
        ) => hash_of_shader(language, &sources.units[0].file.text),
        (_, Ok(File::Shader(sources))) => source_hash(&sources.as_glsl(Stage::Compute)),
        (_, Ok(File::Text(text))) => hash_of_words(text),
        (_, Ok(File::Bytes(bytes))) => xxh3_64(bytes),
        (_, Err(_)) => 0,
    }
}

/// The script's words have its stage.
fn hash_of_shader(language: Language, text: &str) -> u64 {
    let unit = UnitSource::new(Stage::Compute, text);
    let unit = match language {
        Language::Glsl | Language::Hlsl => unit,
        Language::Assembly => unit.language(snout_compiler::Language::SpirvAssembly),
        Language::Hex => return hash_of_words(text),
    };
    source_hash(&ProgramSource::new(Api::Vulkan).unit(unit))
}

fn hash_of_words(text: &str) -> u64 {
    let mut hash = Xxh3::new();
    let mut words = Words::new(text, 1);
    while words.advance() {
        hash.update(words.word().unwrap_or_default().as_bytes());
        hash.update(b" ");
    }
    hash.digest()
}
