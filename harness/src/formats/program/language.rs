//! What a stage's file is written in, as its name tells.

use std::path::Path;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Language {
    /// Any suffix that is not another's, since GLSL has no agreed ones.
    #[default]
    Glsl,
    Wgsl,
    Spirv,
}

impl Language {
    pub(crate) fn of(path: impl AsRef<Path>) -> Language {
        let suffix = path.as_ref().extension().unwrap_or_default();
        match suffix.to_str() {
            Some("wgsl") => Language::Wgsl,
            Some("spv") => Language::Spirv,
            _ => Language::Glsl,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Language::Glsl => "GLSL",
            Language::Wgsl => "WGSL",
            Language::Spirv => "SPIR-V",
        }
    }
}
