//! Fills in the `${…}` of a case's shaders, and writes the partner of a shader for `both` stages.
//!
//! Inputs come as float attributes. Each output is compared with a uniform in the fragment shader,
//! which writes white if all agree. What is filled in never starts a new line, so that diagnostics
//! and loops keep the lines of the file. It names its own precisions, so that it is never the cause
//! of an error that a case expects.

use rustc_hash::FxHashMap;
use snout_compiler::reflection::{NumericType, ScalarType};
use snout_compiler::{Stage, limits};

use super::case::{Case, Part, Shader};
use super::lexer::Parsed;
use super::values::{Role, Value};
use crate::formats::ScriptError;
use crate::limits::{FILE_BYTES, PROGRAM_BYTES};
use crate::session::quoted;

pub(super) const POSITION: &str = "dEQP_Position";
const COLOR: &str = "dEQP_FragColor";

/// A float may be off by this much, and by this share of its expected value on top.
const TOLERANCE: &str = "0.05";

/// A shader that is ready to compile.
pub(super) struct Filled {
    pub(super) stage: Stage,
    pub(super) text: String,
    /// The line of the file that the text starts on.
    pub(super) first_line: u32,
    /// Whether it is the partner, of which the file has no part.
    pub(super) is_ours: bool,
    /// Whether it compares the case's outputs.
    pub(super) compares: bool,
}

pub(super) struct Template<'a> {
    pub(super) case: &'a Case<'a>,
    pub(super) part: Part,
    /// The extensions that each stage enables.
    pub(super) extensions: &'a [(Stage, &'a str)],
}

/// The type of floats that has the same shape.
fn floats(value: &Value<'_>) -> NumericType {
    NumericType {
        scalar: ScalarType::Float,
        ..value.ty
    }
}

fn is_float(value: &Value<'_>) -> bool {
    value.ty.scalar == ScalarType::Float
}

/// The value's type in a declaration.
fn qualified(value: &Value<'_>) -> String {
    match value.ty.scalar {
        ScalarType::Bool => value.type_name.to_owned(),
        _ => format!("highp {}", value.type_name),
    }
}

/// What carries a value into or out of the case's own shader: itself, or floats in its place.
fn carrier(value: &Value<'_>, prefix: &str) -> String {
    let prefix = if is_float(value) { "" } else { prefix };
    format!("{prefix}{}", value.name)
}

/// The uniform that holds what an output must be.
pub(super) fn reference(value: &Value<'_>) -> String {
    format!("ref_{}", value.name)
}

/// The vertex input that an input comes by.
pub(super) fn attribute(value: &Value<'_>, part: Part) -> String {
    match part {
        Part::Fragment => format!("a_{}", value.name),
        _ => carrier(value, "a_"),
    }
}

/// The text between a shader's quotes, without its first line break, its indentation and escapes.
fn unquoted(shader: Shader<'_>) -> (String, u32) {
    let text = shader.text.trim_start_matches([' ', '\t']);
    let (text, first_line) = match text.strip_prefix('\n') {
        Some(rest) => (rest, shader.line + 1),
        None => (text, shader.line),
    };
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = text.split_inclusive('\n');
    let margin = indentation(text);
    let mut characters = lines.flat_map(|line| line[indentation(line).min(margin)..].chars());
    let mut plain = String::with_capacity(text.len());
    while let Some(character) = characters.next() {
        plain.push(
            match (character == '\\').then(|| characters.next()).flatten() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some(escaped) => escaped,
                None => character,
            },
        );
    }
    (plain, first_line)
}

impl Template<'_> {
    /// The shaders of each of the case's programs.
    pub(super) fn fill_all(&self) -> Parsed<Vec<Vec<Filled>>> {
        let mut bytes = 0;
        let mut programs = Vec::new();
        for program in &self.case.programs {
            let mut shaders = Vec::new();
            for &shader in &program.shaders {
                let filled = self.fill(shader)?;
                bytes += filled.text.len();
                let size = PROGRAM_BYTES.check(bytes);
                size.map_err(|it| ScriptError::new(shader.line, it.to_string()))?;
                shaders.push(filled);
            }
            shaders.extend(self.partner());
            programs.push(shaders);
        }
        Ok(programs)
    }

    fn fill(&self, shader: Shader<'_>) -> Parsed<Filled> {
        let (template, first_line) = unquoted(shader);
        let mut filled = Filled {
            stage: shader.stage,
            text: String::new(),
            first_line,
            is_ours: false,
            compares: false,
        };
        let mut replacements = FxHashMap::default();
        let mut rest = &template[..];
        while let Some((before, after)) = rest.split_once("${") {
            filled.text += before;
            let error = |text: &str, message| {
                ScriptError::new(first_line + text.matches('\n').count() as u32, message)
            };
            let Some((parameter, after)) = after.split_once('}') else {
                return Err(error(&filled.text, "this `${` has no `}`".to_owned()));
            };
            let name = parameter.strip_suffix(":single-line").unwrap_or(parameter);
            let known = replacements.entry(name);
            let Some(replacement) = known.or_insert_with(|| self.replacement(shader.stage, name))
            else {
                let message = format!(
                    "this {} shader has no parameter {}",
                    shader.stage,
                    quoted(name)
                );
                return Err(error(&filled.text, message));
            };
            filled.compares |= matches!(name, "OUTPUT" | "FRAGMENT_OUTPUT");
            filled.text += replacement;
            let size = FILE_BYTES.check(filled.text.len());
            size.map_err(|it| ScriptError::new(first_line, it.to_string()))?;
            rest = after;
        }
        filled.text += rest;
        self.enable_extensions(&mut filled);
        Ok(filled)
    }

    /// Their directives go after `#version`, and the text then starts that many lines earlier.
    fn enable_extensions(&self, filled: &mut Filled) {
        let mut at = 0;
        let mut end = 0;
        for line in filled.text.split_inclusive('\n') {
            end += line.len();
            let directive = line.trim_start().strip_prefix('#');
            if directive.is_some_and(|it| it.trim_start().starts_with("version")) {
                at = end;
                break;
            }
        }
        let own = self.extensions.iter().filter(|it| it.0 == filled.stage);
        let directives: String = own
            .map(|(_, name)| format!("#extension {name} : require\n"))
            .collect();
        filled.text.insert_str(at, &directives);
        let added = directives.lines().count() as u32;
        filled.first_line = filled.first_line.saturating_sub(added).max(1);
    }

    /// The other shader of a case for `both` stages.
    fn partner(&self) -> Option<Filled> {
        let (stage, body) = match self.part {
            Part::Whole => return None,
            Part::Fragment => (Stage::Vertex, self.feeding_shader()),
            Part::Vertex => (Stage::Fragment, self.comparing_shader()),
        };
        let version = match self.case.version {
            version if version.number == 100 => String::new(),
            version if version.es => format!("#version {} es\n", version.number),
            version => format!("#version {}\n", version.number),
        };
        Some(Filled {
            stage,
            text: version + &body,
            first_line: self.case.line,
            is_ours: true,
            compares: false,
        })
    }

    fn feeding_shader(&self) -> String {
        let varyings = self.each(Role::Input, |it| self.varying("out", it));
        let copies = self.each(Role::Input, |it| {
            format!("{} = {}; ", carrier(it, "v_"), attribute(it, self.part))
        });
        let attributes = self.attributes();
        format!("{attributes}{varyings}void main() {{ gl_Position = {POSITION}; {copies}}}")
    }

    fn comparing_shader(&self) -> String {
        let varyings = self.each(Role::Output, |it| self.varying("in", it));
        let (references, verdict) = (self.references(), self.verdict());
        format!("{varyings}{references}void main() {{ {verdict} }}")
    }

    fn replacement(&self, stage: Stage, name: &str) -> Option<String> {
        use Stage::{Fragment, Geometry, TessControl, TessEval, Vertex};
        let is_whole = self.part == Part::Whole;
        Some(match (name, stage, is_whole) {
            ("DECLARATIONS", Vertex, false) => self.attributes() + &self.vertex_outputs(),
            ("DECLARATIONS", Fragment, false) => self.fragment_inputs() + &self.fragment_outputs(),
            ("SETUP", Vertex, false) | ("VERTEX_SETUP", Vertex, true) => self.setup("a_"),
            ("SETUP", Fragment, false) => self.setup("v_"),
            ("OUTPUT", Vertex, false) => {
                let copies = self.each(Role::Output, |it| match is_float(it) {
                    true => String::new(),
                    false => format!("v_{0} = {1}({0}); ", it.name, floats(it)),
                });
                format!("gl_Position = {POSITION}; {copies}")
            }
            ("OUTPUT", Fragment, false) | ("FRAGMENT_OUTPUT", Fragment, true) => self.verdict(),
            ("POSITION_FRAG_COLOR", Vertex, _) => "gl_Position".to_owned(),
            ("POSITION_FRAG_COLOR" | "FRAG_COLOR", Fragment, _) => self.color().to_owned(),
            ("VERTEX_DECLARATIONS", Vertex, true) => self.attributes() + &self.uniforms(),
            ("VERTEX_OUTPUT", Vertex, true) => format!("gl_Position = {POSITION};"),
            ("FRAGMENT_DECLARATIONS", Fragment, true) => self.fragment_outputs() + &self.uniforms(),
            ("GEOMETRY_DECLARATIONS", Geometry, _) => {
                "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; ".to_owned()
                    + &self.uniforms()
            }
            ("TESSELLATION_CONTROL_DECLARATIONS", TessControl, _) => {
                "layout(vertices = 3) out; ".to_owned() + &self.uniforms()
            }
            ("TESSELLATION_CONTROL_OUTPUT", TessControl, _) => {
                "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; \
                 gl_TessLevelInner[0] = 2.0; gl_TessLevelInner[1] = 2.0; \
                 gl_TessLevelOuter[0] = 2.0; gl_TessLevelOuter[1] = 2.0; \
                 gl_TessLevelOuter[2] = 2.0; gl_TessLevelOuter[3] = 2.0;"
                    .to_owned()
            }
            ("TESSELLATION_EVALUATION_DECLARATIONS", TessEval, _) => {
                "layout(triangles) in; ".to_owned() + &self.uniforms()
            }
            ("TESSELLATION_EVALUATION_OUTPUT", TessEval, _) => {
                "gl_Position = gl_TessCoord.x * gl_in[0].gl_Position \
                 + gl_TessCoord.y * gl_in[1].gl_Position + gl_TessCoord.z * gl_in[2].gl_Position;"
                    .to_owned()
            }
            _ => limits::by_gl_name(name)?.to_string(),
        })
    }

    fn each(&self, role: Role, text: impl Fn(&Value<'_>) -> String) -> String {
        let values = self.case.values.iter();
        values.filter(|it| it.role == role).map(text).collect()
    }

    fn is_legacy(&self) -> bool {
        self.case.version.number == 100
    }

    /// Declares what carries a value `in` to a shader or `out` of it.
    fn varying(&self, direction: &str, value: &Value<'_>) -> String {
        let keyword = if self.is_legacy() {
            "varying"
        } else {
            direction
        };
        format!(
            "{keyword} highp {} {}; ",
            floats(value),
            carrier(value, "v_")
        )
    }

    fn color(&self) -> &'static str {
        if self.is_legacy() {
            "gl_FragColor"
        } else {
            COLOR
        }
    }

    fn attributes(&self) -> String {
        let keyword = if self.is_legacy() { "attribute" } else { "in" };
        let inputs = self.each(Role::Input, |it| {
            format!(
                "{keyword} highp {} {}; ",
                floats(it),
                attribute(it, self.part)
            )
        });
        format!("{keyword} highp vec4 {POSITION}; {inputs}")
    }

    /// A case declares its structures and arrays itself.
    fn uniforms(&self) -> String {
        self.each(Role::Uniform, |it| match it.name.contains(['.', '[']) {
            true => String::new(),
            false => format!("uniform {} {}; ", qualified(it), it.name),
        })
    }

    /// Converts the inputs that are no floats.
    fn setup(&self, prefix: &str) -> String {
        self.each(Role::Input, |it| match is_float(it) {
            true => String::new(),
            false => format!(
                "{} {} = {}({}); ",
                qualified(it),
                it.name,
                it.type_name,
                carrier(it, prefix)
            ),
        })
    }

    fn vertex_outputs(&self) -> String {
        self.each(Role::Output, |it| {
            let varying = self.varying("out", it);
            match is_float(it) {
                true => varying,
                false => format!("{varying}{} {}; ", qualified(it), it.name),
            }
        })
    }

    fn fragment_inputs(&self) -> String {
        self.each(Role::Input, |it| self.varying("in", it))
    }

    fn fragment_outputs(&self) -> String {
        let variables = self.each(Role::Output, |it| {
            format!("{} {}; ", qualified(it), it.name)
        });
        variables + &self.references()
    }

    /// Declares the colour, and for each output its reference and a function that compares the two.
    /// That stands early, where the case has not yet hidden any built-in.
    fn references(&self) -> String {
        let color = match self.case.version.number {
            100 => String::new(),
            101..300 => format!("out mediump vec4 {COLOR}; "),
            _ => format!("layout(location = 0) out mediump vec4 {COLOR}; "),
        };
        let comparisons = self.each(Role::Output, |it| {
            let (ty, name, reference) = (qualified(it), &it.name, reference(it));
            let observed = match self.part {
                Part::Vertex => format!("highp {}", floats(it)),
                _ => ty.clone(),
            };
            let holds = self.comparison(it, &reference);
            format!("uniform {ty} {reference}; bool dEQP_{name}({observed} dEQP_x) {{ return {holds}; }} ")
        });
        color + &comparisons
    }

    /// Whether `dEQP_x` is as good as `reference`.
    fn comparison(&self, value: &Value<'_>, reference: &str) -> String {
        let at_most = |left: String, right: String| match value.ty.rows {
            1 => format!("{left} <= {right}"),
            _ => format!("all(lessThanEqual({left}, {right}))"),
        };
        let is_close = |index: &str| {
            let error = format!("abs(dEQP_x{index} - {reference}{index})");
            at_most(
                error,
                format!("{TOLERANCE} * abs({reference}{index}) + {TOLERANCE}"),
            )
        };
        match (is_float(value), value.ty.columns) {
            (true, 1) => is_close(""),
            (true, columns) => {
                let each: Vec<_> = (0..columns)
                    .map(|it| is_close(&format!("[{it}]")))
                    .collect();
                each.join(" && ")
            }
            // It has been interpolated as a float.
            _ if self.part == Part::Vertex => {
                let ty = floats(value);
                at_most(
                    format!("abs(dEQP_x - {ty}({reference}))"),
                    format!("{ty}(0.25)"),
                )
            }
            _ => format!("dEQP_x == {reference}"),
        }
    }

    fn verdict(&self) -> String {
        let prefix = if self.part == Part::Vertex { "v_" } else { "" };
        let checks = self.each(Role::Output, |it| {
            format!(" && dEQP_{}({})", it.name, carrier(it, prefix))
        });
        let holds = checks.strip_prefix(" && ").unwrap_or("true");
        format!("{} = vec4(vec3({holds}), 1.0);", self.color())
    }
}
