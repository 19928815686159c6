//! `#version` and `#extension`, and the predefined macros that follow from them.

use super::Preprocessor;
use crate::Stage;
use crate::error::{Diagnostic, Unsupported};
use crate::front::glsl::dialect::{Dialect, version_name};
use crate::front::glsl::extensions::{Extension, ExtensionSet};
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::token::{Punct, Token, TokenKind};
use crate::front::source::{Api, Language, ProgramSource, UnitSource};

const DESKTOP_VERSIONS: [u16; 13] = [
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];
const ES_VERSIONS: [u16; 4] = [100, 300, 310, 320];

/// The dialect of a unit that has no `#version`.
pub(super) fn default(program: &ProgramSource<'_>, unit: &UnitSource<'_>) -> Dialect {
    let es = program.api == Api::Es;
    let lenient = unit.language == Language::LenientGlsl;
    dialect(program, unit.stage, lenient, if es { 100 } else { 110 }, es)
}

fn is_hidden(program: &ProgramSource<'_>, extension: Extension) -> bool {
    program.absent_extensions.contains(&extension.name())
}

fn dialect(
    program: &ProgramSource<'_>,
    stage: Stage,
    lenient: bool,
    version: u16,
    es: bool,
) -> Dialect {
    let api = program.api;
    let mut extensions = ExtensionSet::default();
    // This extension predates `#extension`, and its specification has it enabled from the start.
    let rectangles = Extension::ARB_texture_rectangle;
    extensions.set(rectangles, !es && !is_hidden(program, rectangles));
    extensions.set(Extension::KHR_vulkan_glsl, api == Api::Vulkan);
    Dialect {
        version,
        es,
        compat: !es && (version < 140 || version == 140 && api == Api::Compatibility),
        lenient,
        stage,
        extensions,
    }
}

impl Preprocessor<'_> {
    pub(super) fn version(&mut self, line: &[Token], span: Span, is_first: bool) -> Result<()> {
        if !is_first || self.has_version {
            return Err(self.error(span, "`#version` must come before anything else"));
        }
        let number = match line.first().map(|token| token.kind) {
            Some(TokenKind::Number(text)) => self.names[text].parse().ok(),
            _ => None,
        };
        let number = number.ok_or_else(|| self.error(span, "`#version` needs a number"))?;
        let profile = line.get(1).and_then(Token::name);
        self.expect_end(&line[1 + usize::from(profile.is_some())..])?;
        let profile = profile.map(|name| self.names[name].to_owned());
        self.set_version(
            number,
            profile.as_deref(),
            span.to(line[line.len() - 1].span),
        )
    }

    pub(super) fn set_version(
        &mut self,
        number: u16,
        profile: Option<&str>,
        span: Span,
    ) -> Result<()> {
        let es = number == 100 || profile == Some("es");
        let is_vulkan = self.output.dialect.is_vulkan();
        let name = || version_name(number, es);
        let known: &[u16] = if es { &ES_VERSIONS } else { &DESKTOP_VERSIONS };
        let problem = match profile {
            None if !es && ES_VERSIONS.contains(&number) => Some(format!(
                "version {number} is written `#version {number} es`"
            )),
            _ if !known.contains(&number) => Some(format!("there is no {}", name())),
            _ if !es && self.program.api == Api::Es => {
                Some(format!("an OpenGL ES context does not take {}", name()))
            }
            Some(_) if number < 150 => Some(format!("{} takes no profile", name())),
            Some("compatibility") if self.api() == Api::Core && !is_vulkan => {
                Some("a core context does not take the compatibility profile".into())
            }
            None | Some("es" | "core" | "compatibility") => None,
            Some(other) => Some(format!("`{other}` is not a profile")),
        };
        if let Some(message) = problem {
            return Err(self.error(span, message));
        }
        let Dialect { stage, lenient, .. } = self.output.dialect;
        self.output.dialect = dialect(self.program, stage, lenient, number, es);
        // Vulkan takes the profile, but has none of its features.
        self.output.dialect.compat |= profile == Some("compatibility") && !is_vulkan;
        self.has_version = true;
        Ok(())
    }

    /// The kind of context, as far as the unit's language is concerned.
    fn api(&self) -> Api {
        match self.program.api {
            _ if self.output.dialect.es => Api::Es,
            _ if self.output.dialect.lenient => Api::Compatibility,
            Api::Vulkan => Api::Core,
            api => api,
        }
    }

    fn offered(&self, name: &str) -> Option<Extension> {
        let dialect = &self.output.dialect;
        let extension = Extension::from_name(name).filter(|&e| !is_hidden(self.program, e));
        extension.filter(|e| {
            e.is_offered(self.api(), dialect.version)
                && !(dialect.is_vulkan() && e.is_only_for_gl())
                || self.is_file && e.is_for_files()
                || dialect.is_vulkan() && e.is_for_vulkan()
        })
    }

    /// Whether an extension that is not offered may be missing only from this compiler. That is
    /// not so if it belongs to another kind of context, or if its name is not an extension's.
    fn lacks(&self, name: &str) -> bool {
        name.starts_with("GL_")
            && Extension::from_name(name).is_none()
            && !self.program.absent_extensions.contains(&name)
    }

    pub(super) fn extension(&mut self, line: &[Token], span: Span) -> Result<()> {
        let (name, behavior) = match line {
            [name, colon, behavior] if name.name().is_some() && colon.is(Punct::Colon) => {
                (name, behavior)
            }
            _ => return Err(self.error(span, "expected `#extension NAME : BEHAVIOR`")),
        };
        if !self.output.tokens.is_empty() && !self.output.dialect.lenient && !self.is_file {
            return Err(self.error(span, "`#extension` must come before the shader's code"));
        }
        let (target, how) = (self.word(name), self.word(behavior));
        if !matches!(how, "require" | "enable" | "warn" | "disable") {
            let message = "expected `require`, `enable`, `warn` or `disable`";
            return Err(self.error(behavior.span, message));
        }
        let enabled = how != "disable";
        if target == "all" {
            if matches!(how, "require" | "enable") {
                return Err(self.error(behavior.span, "`all` takes only `warn` or `disable`"));
            }
            let (api, dialect) = (self.api(), self.output.dialect);
            let offered = Extension::all()
                .filter(|&e| e.is_offered(api, dialect.version) && !is_hidden(self.program, e));
            for extension in offered.filter(|e| !(dialect.is_vulkan() && e.is_only_for_gl())) {
                self.output.dialect.extensions.set(extension, enabled);
            }
        } else if let Some(extension) = self.offered(target) {
            let dialect = &mut self.output.dialect;
            for &extension in [extension].iter().chain(extension.implies()) {
                dialect.extensions.set(extension, enabled);
            }
            dialect.compat |= enabled && extension == Extension::ARB_compatibility;
        } else {
            let message = format!("`{target}` is not available in {}", self.output.dialect);
            let is_lacking = self.lacks(target);
            // A test may ask for a refusal, but a real program needs what it requires.
            let dialect = &self.output.dialect;
            if how == "require" && (dialect.is_vulkan() || dialect.lenient && is_lacking) {
                let lacking = Unsupported::Extensions(vec![target.to_owned()]);
                return Err(Rejection::unsupported(lacking));
            } else if how == "require" {
                return Err(self.error(name.span, message));
            } else if enabled && is_lacking {
                self.lacking.insert(target.to_owned());
            }
            let warning = Diagnostic::warning(message).at(self.map.locate(name.span));
            self.output.warnings.push(warning);
        }
        Ok(())
    }

    /// The value of a macro that the language defines, when it is used at `span`.
    #[inline]
    pub(super) fn predefined(&self, name: &str, span: Span) -> Option<i64> {
        match name.as_bytes() {
            [b'G', b'L', b'_', ..] | [b'_', b'_', ..] => self.reserved_macro(name, span),
            b"VULKAN" if self.output.dialect.is_vulkan() => Some(100),
            _ => None,
        }
    }

    #[inline(never)]
    fn reserved_macro(&self, name: &str, span: Span) -> Option<i64> {
        let dialect = &self.output.dialect;
        let defined = match name {
            // Out of a macro it spans the whole use, and is on the line where that ends.
            "__LINE__" => {
                let start = span.end.saturating_sub(1).max(span.start);
                let line = self.map.line(Span { start, ..span });
                return Some(self.line_shift.wrapping_add(line.into()));
            }
            "__FILE__" => return Some(self.source_number),
            "__VERSION__" => return Some(dialect.version.into()),
            "GL_ES" => dialect.es,
            "GL_FRAGMENT_PRECISION_HIGH" => dialect.at_least(130, 100),
            "GL_core_profile" => !dialect.es && dialect.version >= 150 && !dialect.compat,
            "GL_compatibility_profile" => dialect.version >= 150 && dialect.compat,
            _ => self.offered(name).is_some(),
        };
        defined.then_some(1)
    }
}
