//! Reads AmberScript, the language of Amber and of much of the Vulkan CTS.

mod bind;
mod buffer;
mod command;
mod image_file;
mod pipeline;
mod sampler;
mod shader;
mod state;
#[cfg(test)]
mod tests;
mod types;

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_device::Sampler;

use super::program::Sources;
use super::vulkan::features;
use super::vulkan::inputs::{FileKind, Files, Piece};
use super::vulkan::script::{Language, Script};
use super::vulkan::words::{Flaw, Parsed, Words};
use crate::record::Slip;
use crate::session::quoted;
use pipeline::Declared;
use types::Structure;

/// What a script starts with.
pub(super) const HEADER: &str = "#!amber";

/// A name becomes part of files' names.
const MAX_NAME_BYTES: usize = 100;

const RAY_TRACING: &str = "ray tracing";
const OPENCL: &str = "OpenCL C";

/// `program` is the one of a `snout.yaml` whose script this is.
pub(super) fn parse<'a>(
    text: &'a str,
    files: &'a Files,
    program: Option<&'a Sources>,
) -> Parsed<Script<'a>> {
    let mut parser = Parser {
        words: Words::new(text, 1),
        files,
        program,
        script: Script::default(),
        shaders: Names::new("shader"),
        virtual_files: Names::new("virtual file"),
        structures: Names::new("structure"),
        buffers: Names::new("buffer"),
        samplers: Names::new("sampler"),
        pipelines: Names::new("pipeline"),
        declared: Vec::new(),
        attachments: FxHashSet::default(),
        values_in_types: 0,
        bytes: 0,
    };
    while parser.words.advance() {
        parser.statement()?;
        parser.words.end_line()?;
    }
    parser.size_unsized_images();
    Ok(parser.script)
}

struct Parser<'a> {
    words: Words<'a>,
    files: &'a Files,
    program: Option<&'a Sources>,
    script: Script<'a>,
    shaders: Names<'a, usize>,
    virtual_files: Names<'a, usize>,
    structures: Names<'a, Structure>,
    buffers: Names<'a, usize>,
    samplers: Names<'a, Sampler>,
    pipelines: Names<'a, usize>,
    /// What commands and derived pipelines need to know of each pipeline.
    declared: Vec<Declared>,
    /// The buffers that have got their size from a pipeline.
    attachments: FxHashSet<usize>,
    /// The numbers in all structures, and the bytes in all buffers.
    values_in_types: u64,
    bytes: u64,
}

impl Parser<'_> {
    fn statement(&mut self) -> Parsed<()> {
        let start = self.words;
        match self.words.word().unwrap_or_default() {
            "SHADER" => self.shader(),
            "VIRTUAL_FILE" => self.virtual_file(),
            "STRUCT" => self.structure(),
            "BUFFER" => self.buffer(),
            "IMAGE" => self.image(),
            "SAMPLER" => self.sampler(),
            "PIPELINE" => self.pipeline(),
            "DERIVE_PIPELINE" => self.derived_pipeline(),
            "REPEAT" => self.repeat(),
            "DEVICE_FEATURE" => {
                let name = self.vulkan_name("a feature's name")?;
                self.script.require_feature(name)
            }
            "DEVICE_EXTENSION" | "INSTANCE_EXTENSION" => {
                let name = self.vulkan_name("an extension's name")?;
                self.script.require_extension(name)
            }
            "DEVICE_PROPERTY" => {
                let name = self.vulkan_name("a property's name")?;
                Err(Flaw::lacks(format!("the property {name}")))
            }
            "ACCELERATION_STRUCTURE" => Err(Flaw::lacks(RAY_TRACING)),
            "DEBUG" => Err(Flaw::lacks("Amber's debugger")),
            "SET" => {
                self.words.expect("ENGINE_DATA")?;
                self.words.expect("fence_timeout_ms")?;
                // Only `--timeout` says how long a driver may take.
                self.words
                    .integer::<u32>("a number of milliseconds")
                    .map(drop)
            }
            _ => {
                self.words = start;
                self.command("a command such as `SHADER`, `BUFFER`, `PIPELINE`, `RUN` or `EXPECT`")
            }
        }
    }

    /// Goes to the next line of a block, and says whether that is not its `END`.
    fn is_in_block(&mut self, opening: &str, line: u32) -> Parsed<bool> {
        self.words.end_line()?;
        match self.words.advance() {
            true => Ok(!self.words.eat("END")),
            false => Err(unclosed(opening, line)),
        }
    }

    /// Notes the first line that makes a slip which the CTS's own files make too.
    fn slip(&mut self, line: u32, message: &str) {
        if self.script.slips.iter().all(|it| it.message != message) {
            let message = message.to_owned();
            self.script.slips.push(Slip { line, message });
        }
    }

    fn switch(&mut self) -> Parsed<bool> {
        self.words.one_of(&[("on", true), ("off", false)])
    }
}

impl<'a> Parser<'a> {
    fn vulkan_name(&mut self, what: &str) -> Parsed<&'a str> {
        self.words
            .take(what, |word| features::is_name(word).then_some(word))
    }
}

fn unclosed(opening: &str, line: u32) -> Flaw {
    Flaw::at(
        line,
        format!("expected an `END` for this `{opening}`, found the end of the text"),
    )
}

/// What the script has declared of one kind.
struct Names<'a, T> {
    kind: &'static str,
    all: FxHashMap<&'a str, T>,
}

impl<'a, T> Names<'a, T> {
    fn new(kind: &'static str) -> Self {
        Names {
            kind,
            all: FxHashMap::default(),
        }
    }

    /// Takes a name that nothing has yet.
    fn new_name(&self, words: &mut Words<'a>) -> Parsed<&'a str> {
        let kind = self.kind;
        let what = format!("a name for the {kind}, of at most {MAX_NAME_BYTES} characters");
        match words.peek() {
            Some(name) if self.all.contains_key(name) => {
                Err(words.error(format!("there is already a {kind} called {}", quoted(name))))
            }
            _ => words.take(&what, |name| {
                (escaped(name).len() <= MAX_NAME_BYTES).then_some(name)
            }),
        }
    }

    /// Takes the name of one.
    fn take(&self, words: &mut Words<'a>) -> Parsed<&T> {
        let found = words.maybe(|name| self.all.get(name));
        found.ok_or_else(|| words.expected(&format!("the name of a {} above", self.kind)))
    }
}

/// A name as a part of a file's name, with bytes spelled like `%2F`.
fn escaped(name: &str) -> String {
    let mut text = String::new();
    for byte in name.bytes() {
        match byte.is_ascii_alphanumeric() || b"_-".contains(&byte) {
            true => text.push(byte.into()),
            false => write!(text, "%{byte:02X}").expect("a string takes any write"),
        }
    }
    text
}

/// Visits all that a script is made of, whether or not it makes sense.
pub(super) fn pieces<'a>(text: &'a str, visit: &mut dyn FnMut(Piece<'a>)) {
    let mut words = Words::new(text, 1);
    // Once a search for an `END` has failed, so will all later ones.
    let mut has_ends = true;
    while words.advance() {
        let keyword = words.peek();
        let mut language = Language::Glsl;
        let mut file_kind = FileKind::Bytes;
        let mut has_body = matches!(keyword, Some("SHADER" | "VIRTUAL_FILE"));
        for position in 0.. {
            let Some(word) = words.word() else {
                break;
            };
            visit(Piece::Word(word));
            match (keyword, position, word) {
                (Some("SHADER"), 3, _) => {
                    let format = shader::FORMATS.iter().find(|it| it.0 == word);
                    language = format.map_or(language, |it| it.1);
                    file_kind = format.map_or(FileKind::Spirv, |it| FileKind::Shader(it.1));
                    has_body = word != "PASSTHROUGH";
                }
                (Some("SHADER"), 4.., "VIRTUAL_FILE") => has_body = false,
                (Some("SHADER" | "BUFFER"), 4.., "FILE") => {
                    has_body = false;
                    let mut ahead = words;
                    if keyword == Some("BUFFER") && ahead.word() == Some("TEXT") {
                        file_kind = FileKind::Numbers;
                    }
                    if let Ok(name) = ahead.path() {
                        visit(Piece::File(file_kind, name));
                    }
                }
                _ => {}
            }
        }
        if has_body && has_ends {
            match words.text_until_end() {
                Some((body, _)) => visit(Piece::Shader(language, body)),
                None => has_ends = false,
            }
        }
    }
}
