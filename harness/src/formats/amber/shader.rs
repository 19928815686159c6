//! `SHADER` and `VIRTUAL_FILE`.

use std::path::Path;

use snout_compiler::Stage;
use snout_spirv::Version;

use super::{OPENCL, Parser, RAY_TRACING, unclosed};
use crate::formats::program::Unit;
use crate::formats::vulkan::inputs::FileKind;
use crate::formats::vulkan::script::{Code, Excerpt, Language, Shader};
use crate::formats::vulkan::words::{Flaw, Parsed, alternatives};
use crate::paths;
use crate::session::quoted;

pub(super) const STAGES: [(&str, Stage); 6] = [
    ("vertex", Stage::Vertex),
    ("tessellation_control", Stage::TessControl),
    ("tessellation_evaluation", Stage::TessEval),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
];

const RAY_STAGES: [&str; 6] = [
    "ray_generation",
    "any_hit",
    "closest_hit",
    "miss",
    "intersection",
    "callable",
];

/// The formats that are text.
pub(super) const FORMATS: [(&str, Language); 4] = [
    ("GLSL", Language::Glsl),
    ("HLSL", Language::Hlsl),
    ("SPIRV-ASM", Language::Assembly),
    ("SPIRV-HEX", Language::Hex),
];

/// The version of SPIR-V that a target environment has.
fn version_of(environment: &str) -> Option<Version> {
    let minor = match environment {
        "vulkan1.0" => 0,
        "vulkan1.1" => 3,
        "vulkan1.1spv1.4" => 4,
        "vulkan1.2" => 5,
        "vulkan1.3" | "vulkan1.4" => 6,
        _ => environment
            .strip_prefix("spv1.")?
            .parse()
            .ok()
            .filter(|&it| it <= 6)?,
    };
    Some(Version::new(1, minor))
}

impl<'a> Parser<'a> {
    pub(super) fn shader(&mut self) -> Parsed<()> {
        let line = self.words.line();
        if self.words.peek().is_some_and(|it| RAY_STAGES.contains(&it)) {
            return Err(Flaw::lacks(RAY_TRACING));
        }
        let stage = match self.words.eat("multi") {
            true => None,
            false => Some(self.words.one_of(&STAGES)?),
        };
        let name = self.shaders.new_name(&mut self.words)?;
        let shader = match stage {
            Some(Stage::Vertex) if self.words.eat("PASSTHROUGH") => Shader::passthrough(line),
            _ => self.shader_with_code(line, stage)?,
        };
        self.shaders.all.insert(name, self.script.shaders.len());
        self.script.shaders.push(shader);
        Ok(())
    }

    fn shader_with_code(&mut self, line: u32, stage: Option<Stage>) -> Parsed<Shader<'a>> {
        if self.words.eat("OPENCL-C") {
            return Err(Flaw::lacks(OPENCL));
        }
        let language = self.words.maybe_one_of(&FORMATS);
        if language.is_none() && !self.words.eat("SPIRV-BIN") {
            let formats = FORMATS.iter().map(|it| it.0).chain(["SPIRV-BIN"]);
            return Err(self.words.expected(&alternatives(formats)));
        }
        if stage.is_none() && matches!(language, Some(Language::Glsl | Language::Hlsl)) {
            return Err(self.words.error("a `multi` shader must be SPIR-V"));
        }
        let mut version = None;
        if self.words.eat("TARGET_ENV") {
            let what = "an environment such as `spv1.3` or `vulkan1.2`";
            version = Some(self.words.take(what, version_of)?);
        }
        let code = match language {
            None => {
                self.words.expect("FILE")?;
                Code::Binary(self.files.bytes(FileKind::Spirv, &mut self.words)?)
            }
            Some(language) if self.words.eat("FILE") => self.code_in_file(language, stage)?,
            Some(language) if self.words.eat("VIRTUAL_FILE") => {
                let path = self.words.path()?;
                let file = self.virtual_files.all.get(path).ok_or_else(|| {
                    self.words
                        .error(format!("there is no virtual file {} above", quoted(path)))
                })?;
                Code::Virtual(language, *file)
            }
            Some(language) => Code::Inline(language, vec![self.body("SHADER", line)?]),
        };
        Ok(Shader {
            line,
            stage,
            code,
            version,
        })
    }

    /// A file that is a stage of the script's program is compiled as that program says.
    fn code_in_file(&mut self, language: Language, stage: Option<Stage>) -> Parsed<Code<'a>> {
        let sources = self.files.shader(language, &mut self.words)?;
        let place = |unit: &Unit| paths::normalized(Path::new(&unit.file.path));
        let is_it =
            |unit: &Unit| Some(unit.stage) == stage && place(unit) == place(&sources.units[0]);
        Ok(match self.program {
            Some(program) if program.units.iter().any(is_it) => Code::Listed(program),
            _ => Code::File(language, sources),
        })
    }

    pub(super) fn virtual_file(&mut self) -> Parsed<()> {
        let line = self.words.line();
        let path = self.words.path()?;
        if self
            .virtual_files
            .all
            .insert(path, self.script.virtual_files.len())
            .is_some()
        {
            return Err(self
                .words
                .error(format!("there is already a virtual file {}", quoted(path))));
        }
        let body = self.body("VIRTUAL_FILE", line)?;
        self.script.virtual_files.push((path, body));
        Ok(())
    }

    fn body(&mut self, opening: &str, line: u32) -> Parsed<Excerpt<'a>> {
        self.words.end_line()?;
        let (text, first_line) = self
            .words
            .text_until_end()
            .ok_or_else(|| unclosed(opening, line))?;
        Ok(Excerpt { text, first_line })
    }

    /// Takes a shader's name. The stages of the script's program have those of their keys and files.
    pub(super) fn shader_name(&mut self) -> Parsed<usize> {
        if let Some(name) = self
            .words
            .peek()
            .filter(|it| !self.shaders.all.contains_key(it))
            && let Some(program) = self.program
        {
            let has_name = |unit: &&Unit| {
                unit.stage.short_name() == name || Path::new(&unit.file.path).ends_with(name)
            };
            if let Some(unit) = program.units.iter().find(has_name) {
                let shader = Shader::new(self.words.line(), unit.stage, Code::Listed(program));
                self.shaders.all.insert(name, self.script.shaders.len());
                self.script.shaders.push(shader);
            }
        }
        self.shaders.take(&mut self.words).copied()
    }
}
