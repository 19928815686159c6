//! `--compiler`: a command that makes SPIR-V of the stage files that have some suffix.
//!
//! The command is the user's, but what fills its placeholders comes from the corpus, which may be a
//! stranger's. So none of that can become the program, an option of its own or a part of a script.

use std::fmt;
use std::str::FromStr;

use snout_compiler::Stage;
use snout_spirv::Module;
use spirv::Op;
use xxhash_rust::xxh3::Xxh3;

use super::command::{Call, Command, Error, Flaw, Input};
use super::spirv_val;

/// The suffix that stands for all of Vulkan's GLSL, whatever its files are called.
const GLSL: &str = "glsl";

const ROLE: &str = "compiler";

#[derive(Clone, Debug)]
pub(crate) struct Compiler {
    /// Without its first dot.
    pub(crate) suffix: String,
    pub(crate) command: Command,
}

impl FromStr for Compiler {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Compiler, Self::Err> {
        let (suffix, command) = text.split_once('=').unwrap_or_default();
        let suffix = suffix.trim().trim_start_matches('.').to_lowercase();
        let is_in_suffix = |c: char| c.is_alphanumeric() || "._-".contains(c);
        if suffix.is_empty() || !suffix.chars().all(is_in_suffix) {
            return Err("expected SUFFIX=COMMAND, such as 'slang=slangc {in} -o {out}'");
        }
        if suffix.rsplit('.').next() == Some("spv") {
            return Err("a `.spv` file is compiled already: use --spirv-filter");
        }
        let command: Command = command.parse()?;
        let has_list = |word: &str| word.contains("{defines}") || word.contains("{includes}");
        let is_list = |word: &str| matches!(word, "{defines}" | "{includes}");
        if command.words.iter().any(|it| has_list(it) && !is_list(it)) {
            return Err("{defines} and {includes} must each be a word by itself");
        }
        let program = &command.words[0];
        if has_list(program) || program.contains("{in}") || program.contains("{entry}") {
            return Err("the corpus cannot name the program: put its placeholders after it");
        }
        Ok(Compiler { suffix, command })
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.suffix, self.command)
    }
}

/// One stage to compile.
pub(crate) struct Request<'a> {
    pub(crate) stage: Stage,
    pub(crate) path: &'a str,
    pub(crate) entry_point: &'a str,
    pub(crate) defines: &'a [(String, String)],
    pub(crate) include_paths: &'a [String],
}

/// What a compiler made of it.
#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    pub(crate) bytes: Vec<u8>,
    /// The entry point's name in the module.
    pub(crate) entry_point: String,
    /// Of the module without its paths, lines and source text.
    pub(crate) hash: u64,
}

impl Compiler {
    /// Whether it stands in for snout's own front end. Its results are then checked against snout's,
    /// as a filter's are, and never stored.
    pub(crate) fn replaces_glsl(&self) -> bool {
        self.suffix == GLSL
    }

    /// Likewise of a compiler as a record names it.
    pub(crate) fn is_for_glsl(recorded: &str) -> bool {
        recorded.split_once('=').is_some_and(|it| it.0 == GLSL)
    }

    /// The compiler of a stage's file: that with its longest suffix, and the last of equals.
    pub(crate) fn of<'a>(all: &'a [Compiler], path: &str, is_glsl: bool) -> Option<&'a Compiler> {
        let has_suffix = |it: &&Compiler| {
            let path = path.to_lowercase();
            let stem = path.strip_suffix(&it.suffix);
            stem.is_some_and(|stem| stem.ends_with('.'))
        };
        let by_suffix = all.iter().filter(has_suffix);
        let for_glsl = || all.iter().rfind(|it| is_glsl && it.replaces_glsl());
        by_suffix.max_by_key(|it| it.suffix.len()).or_else(for_glsl)
    }

    pub(crate) fn compile(&self, request: &Request<'_>) -> Result<Compiled, Error> {
        let path = as_operand(request.path);
        if let Some(problem) = self.obstacle(request, &path) {
            return Err(self.command.failure(ROLE, &problem));
        }
        let defines = request.defines.iter();
        let defines = defines.map(|(name, text)| format!("-D{name}={text}"));
        let folders = request.include_paths.iter();
        let includes = folders.map(|folder| format!("-I{}", as_operand(folder)));
        let [glsl_stage, hlsl_stage] = stage_names(request.stage);
        let call = Call {
            role: ROLE,
            stage: request.stage,
            input: Input::File(&path),
            texts: &[
                ("{entry}", request.entry_point),
                ("{glsl-stage}", glsl_stage),
                ("{hlsl-stage}", hlsl_stage),
            ],
            lists: &[
                ("{defines}", defines.collect()),
                ("{includes}", includes.collect()),
            ],
        };
        self.command.run(&call, |words| {
            self.check(&words, request).map_err(Flaw::Invalid)
        })
    }

    /// Why the command cannot be given this stage.
    fn obstacle(&self, request: &Request<'_>, path: &str) -> Option<String> {
        let command = &self.command;
        let is_name = |c: char| c.is_alphanumeric() || c == '_';
        let is_plain = |c: char| is_name(c) || "/.-+:".contains(c);
        let mut words = command.words.iter();
        let may_be_in_script = words.any(|word| word.contains("{in}") && word != "{in}");
        if request.entry_point.is_empty() || !request.entry_point.chars().all(is_name) {
            let name = request.entry_point;
            Some(format!(
                "is not given `{name}`, which is no function's name"
            ))
        } else if may_be_in_script && !path.chars().all(is_plain) {
            Some(format!(
                "is not given the path `{path}` inside a longer word: make {{in}} a word by itself"
            ))
        } else if !request.defines.is_empty() && !command.mentions("{defines}") {
            // Each variant would pass as the same shader.
            Some("has no {defines}, which the program needs".to_owned())
        } else {
            None
        }
    }

    fn check(&self, words: &[u32], request: &Request<'_>) -> Result<Compiled, String> {
        let mut compiled = Compiled {
            bytes: words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            entry_point: request.entry_point.to_owned(),
            hash: 0,
        };
        let module = match Module::read(words, &[]) {
            // The front end will skip it.
            Err(snout_spirv::Error::Unsupported(_)) => return Ok(compiled),
            module => module.map_err(|error| error.to_string())?,
        };
        let model = request.stage.execution_model();
        let of_stage = module.entry_points.iter().filter(|it| it.model == model);
        let names: Vec<&str> = of_stage.map(|it| &*it.name).collect();
        match names[..] {
            _ if names.contains(&request.entry_point) => {}
            // slangc calls the function that it was asked for `main`.
            ["main"] if self.command.mentions("{entry}") => compiled.entry_point = "main".into(),
            _ => {
                let Request {
                    stage, entry_point, ..
                } = request;
                return Err(format!("there is no {stage} entry point `{entry_point}`"));
            }
        }
        if self.replaces_glsl()
            && let Some(complaint) = spirv_val::complaint(words).map_err(|it| it.to_string())?
        {
            return Err(format!("spirv-val says {complaint}"));
        }
        compiled.hash = hash(&module);
        Ok(compiled)
    }
}

/// A path that no program takes for an option, or for a file of options.
fn as_operand(path: &str) -> String {
    match path.starts_with(|c: char| c.is_alphanumeric() || c == '/' || c == '.') {
        true => path.to_owned(),
        false => format!("./{path}"),
    }
}

/// A stage as glslang's `-S` has it, and as the profiles of DXC do.
pub(crate) fn stage_names(stage: Stage) -> [&'static str; 2] {
    match stage {
        Stage::Vertex => ["vert", "vs"],
        Stage::TessControl => ["tesc", "hs"],
        Stage::TessEval => ["tese", "ds"],
        Stage::Geometry => ["geom", "gs"],
        Stage::Fragment => ["frag", "ps"],
        Stage::Compute => ["comp", "cs"],
    }
}

fn hash(module: &Module<'_>) -> u64 {
    let mut hash = Xxh3::new();
    for instruction in module.declarations().chain(module.code()) {
        let is_about_text = matches!(
            instruction.op,
            Op::String
                | Op::Source
                | Op::SourceContinued
                | Op::ModuleProcessed
                | Op::Line
                | Op::NoLine
        );
        if !is_about_text && !module.is_non_semantic(instruction) {
            let start = [instruction.op as u32, instruction.size() as u32];
            for word in start.iter().chain(instruction.operands) {
                hash.update(&word.to_le_bytes());
            }
        }
    }
    hash.digest()
}
