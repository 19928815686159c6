//! What a stage's file is written in, as its name tells.

use std::path::Path;

use crate::session::tools::compiler::Compiler;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Language {
    /// Any suffix that is not another's, since GLSL has no agreed ones.
    #[default]
    Glsl,
    Wgsl,
    Spirv,
    /// One that only a `--compiler` reads, by its suffix.
    Other(&'static str),
}

const OTHERS: [&str; 7] = ["hlsl", "hlsli", "fx", "slang", "metal", "cl", "rs"];

impl Language {
    pub(crate) fn of(path: impl AsRef<Path>) -> Language {
        let suffix = path.as_ref().extension().unwrap_or_default();
        match &*suffix.to_string_lossy().to_lowercase() {
            "wgsl" => Language::Wgsl,
            "spv" => Language::Spirv,
            suffix => {
                let other = OTHERS.into_iter().find(|&other| other == suffix);
                other.map_or(Language::Glsl, Language::Other)
            }
        }
    }

    /// Which of these compilers takes a file in this language, in a Vulkan program.
    pub(super) fn compiler<'a>(self, all: &'a [Compiler], path: &str) -> Option<&'a Compiler> {
        Compiler::of(all, path, self == Language::Glsl)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Language::Glsl => "GLSL",
            Language::Wgsl => "WGSL",
            Language::Spirv => "SPIR-V",
            Language::Other(_) => "another compiler's source",
        }
    }
}
