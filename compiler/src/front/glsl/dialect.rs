//! The language that one unit is written in: its version, profile, stage and extensions.

use std::fmt;

use super::extensions::{Extension, ExtensionSet};
use crate::Stage;
use crate::limits::{self, ComputeLimits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    /// Such as 110 or 320.
    pub(crate) version: u16,
    pub(crate) es: bool,
    /// Whether the fixed-function built-ins exist: before 1.40, and in the compatibility profile.
    pub(crate) compat: bool,
    /// See [`Language::LenientGlsl`](crate::Language::LenientGlsl).
    pub(crate) lenient: bool,
    pub(crate) stage: Stage,
    pub(crate) extensions: ExtensionSet,
}

/// The version at which a feature arrives in a language that never gets it.
pub(crate) const NEVER: u16 = u16::MAX;

impl Dialect {
    /// Whether `#extension` has enabled it.
    pub(crate) fn has(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether this is the GLSL of `GL_KHR_vulkan_glsl`.
    pub(crate) fn is_vulkan(&self) -> bool {
        self.has(Extension::KHR_vulkan_glsl)
    }

    pub(crate) fn compute_limits(&self) -> ComputeLimits {
        match self.is_vulkan() {
            true => limits::vulkan::COMPUTE,
            false => limits::COMPUTE,
        }
    }

    /// Whether this is at least desktop GLSL `desktop`, or at least GLSL ES `es`.
    pub(crate) fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.version >= if self.es { es } else { desktop }
    }

    pub(crate) fn supports(&self, feature: Feature) -> bool {
        self.at_least(feature.desktop, feature.es)
            || feature.extensions.iter().any(|&e| self.has(e))
    }
}

/// The version in prose, such as `GLSL ES 3.00`.
impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&version_name(self.version, self.es))
    }
}

pub(crate) fn version_name(version: u16, es: bool) -> String {
    let language = if es { "GLSL ES" } else { "GLSL" };
    format!("{language} {}.{:02}", version / 100, version % 100)
}

/// When a part of the language exists: from a version on, or with any one of some extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Feature {
    pub(crate) desktop: u16,
    pub(crate) es: u16,
    pub(crate) extensions: &'static [Extension],
}

impl Feature {
    pub(crate) const fn new(desktop: u16, es: u16, extensions: &'static [Extension]) -> Feature {
        Feature {
            desktop,
            es,
            extensions,
        }
    }
}
