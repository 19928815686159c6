//! One case of a `.test` file.

use snout_compiler::{Api, Stage};

use super::lexer::{Kind, Lexer, Parsed};
use super::syntax::Place;
use super::values::{self, Value};
use crate::formats::ScriptError;
use crate::formats::hash::ScriptHasher;
use crate::gl::script::GlslVersion;
use crate::session::Located;

/// Which test of a case this is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    /// The case has a shader for each stage.
    Whole,
    /// Its shader for `both` stages runs as this one.
    Vertex,
    Fragment,
}

impl Part {
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Part::Whole => "",
            Part::Vertex => "_vertex",
            Part::Fragment => "_fragment",
        }
    }
}

/// What must become of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Expect {
    Pass,
    /// It compiles and links, and is not run.
    BuildSuccessful,
    CompileFail,
    LinkFail,
    CompileOrLinkFail,
    /// Its programs link, but do not make a pipeline.
    ValidationFail,
}

const EXPECTATIONS: [(&str, Expect); 6] = [
    ("pass", Expect::Pass),
    ("build_successful", Expect::BuildSuccessful),
    ("compile_fail", Expect::CompileFail),
    ("link_fail", Expect::LinkFail),
    ("compile_or_link_fail", Expect::CompileOrLinkFail),
    ("validation_fail", Expect::ValidationFail),
];

const STAGES: [(&str, Stage); 5] = [
    ("vertex", Stage::Vertex),
    ("tessellation_control", Stage::TessControl),
    ("tessellation_evaluation", Stage::TessEval),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
];

const DESKTOP_VERSIONS: [u32; 11] = [130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const ES_VERSIONS: [u32; 4] = [100, 300, 310, 320];

pub(super) struct Case<'a> {
    pub(super) line: u32,
    pub(super) version: GlslVersion,
    pub(super) expect: Located<Expect>,
    pub(super) values: Vec<Value<'a>>,
    /// One, or the separable programs of a pipeline.
    pub(super) programs: Vec<Program<'a>>,
    pub(super) is_pipeline: bool,
    pub(super) requirements: Vec<Requirement<'a>>,
}

#[derive(Default)]
pub(super) struct Program<'a> {
    pub(super) shaders: Vec<Shader<'a>>,
    /// The stages that a pipeline takes from it.
    pub(super) active_stages: Vec<Stage>,
}

/// A shader as the file has it.
#[derive(Clone, Copy)]
pub(super) struct Shader<'a> {
    pub(super) stage: Stage,
    /// All between its quotes.
    pub(super) text: &'a str,
    /// The line of the opening quotes.
    pub(super) line: u32,
}

pub(super) enum Requirement<'a> {
    /// Any one of these extensions, which the shaders of these stages then enable.
    Extension(Vec<&'a str>, Vec<Stage>),
    /// A limit of GL that is greater than this.
    Limit(&'a str, i64),
    /// Something that snout is not, or does not have.
    Unmet(&'static str),
}

impl<'a> Case<'a> {
    pub(super) fn parse(text: &'a str, place: Place, part: Part) -> Parsed<Self> {
        let lexer = &mut Lexer::new(text, place.offset, place.line);
        let mut case = Case {
            line: place.line,
            version: GlslVersion {
                number: 100,
                es: true,
            },
            expect: Located::new(place.line, Expect::Pass),
            values: Vec::new(),
            programs: Vec::new(),
            is_pipeline: false,
            requirements: Vec::new(),
        };
        let mut own = Program::default();
        let mut given = Vec::new();
        while lexer.next.text != "end" || lexer.next.kind != Kind::Word {
            let (line, keyword) = (lexer.next.line, lexer.next.text);
            if ["desc", "expect", "version", "values", "both"].contains(&keyword) {
                if given.contains(&keyword) {
                    return Err(lexer.error(format!("the case has `{keyword}` twice")));
                }
                given.push(keyword);
            }
            if lexer.eat("desc") {
                lexer.string("a description")?;
            } else if lexer.eat("expect") {
                let what = "`pass`, `build_successful`, `compile_fail`, `link_fail`, \
                    `compile_or_link_fail` or `validation_fail`";
                case.expect = Located::new(line, lexer.one_of(what, &EXPECTATIONS)?);
            } else if lexer.eat("version") {
                case.version = version(lexer)?;
            } else if lexer.eat("values") {
                case.values = values::parse(lexer)?;
            } else if lexer.eat("output_color") {
                lexer.take(Kind::Word, "a format", Some)?;
                case.requirements
                    .push(Requirement::Unmet("`output_color`, which snout lacks"));
            } else if lexer.eat("both") {
                let stage = match part {
                    Part::Vertex => Stage::Vertex,
                    _ => Stage::Fragment,
                };
                own.shaders.push(shader(lexer, stage)?);
            } else if lexer.eat("pipeline_program") {
                case.pipeline_program(lexer)?;
            } else {
                let what = "a shader's stage, `both`, `desc`, `expect`, `require`, `values`, \
                    `version`, `pipeline_program` or `end`";
                case.part_of_program(lexer, &mut own, what)?;
            }
        }
        case.is_pipeline = !case.programs.is_empty();
        let problem = match (case.is_pipeline, own.shaders.len()) {
            (false, 0) => "the case has no shader",
            (true, 1..) => "a case with a `pipeline_program` has no shaders outside those",
            (false, 2..) if part != Part::Whole => "a case with `both` has no other shader",
            (false, _) if case.expect.value == Expect::ValidationFail => {
                "`validation_fail` needs a `pipeline_program`"
            }
            _ => {
                case.programs.extend((!case.is_pipeline).then_some(own));
                return Ok(case);
            }
        };
        Err(ScriptError::new(place.line, problem))
    }

    pub(super) fn api(&self) -> Api {
        match self.version {
            GlslVersion { es: true, .. } => Api::Es,
            GlslVersion { number: ..140, .. } => Api::Compatibility,
            _ => Api::Core,
        }
    }

    fn pipeline_program(&mut self, lexer: &mut Lexer<'a>) -> Parsed<()> {
        let line = lexer.next.line;
        let mut program = Program::default();
        while !lexer.eat("end") {
            if lexer.eat("active_stages") {
                program.active_stages = stages(lexer)?;
            } else {
                let what = "a shader's stage, `active_stages`, `require` or `end`";
                self.part_of_program(lexer, &mut program, what)?;
            }
        }
        let has = |stage: &Stage| program.shaders.iter().any(|it| it.stage == *stage);
        if program.active_stages.is_empty() || !program.active_stages.iter().all(has) {
            let message = "a `pipeline_program` needs `active_stages`, and a shader for each";
            return Err(ScriptError::new(line, message));
        }
        self.programs.push(program);
        Ok(())
    }

    /// Reads a requirement or a shader.
    fn part_of_program(
        &mut self,
        lexer: &mut Lexer<'a>,
        program: &mut Program<'a>,
        what: &str,
    ) -> Parsed<()> {
        if lexer.eat("require") {
            self.requirements.extend(requirement(lexer)?);
        } else {
            let stage = lexer.one_of(what, &STAGES)?;
            program.shaders.push(shader(lexer, stage)?);
        }
        Ok(())
    }
}

/// Adds all of a case but its description and the text of its shaders.
pub(super) fn hash(text: &str, place: Place, with_shaders: bool, hasher: &mut ScriptHasher) {
    let mut lexer = Lexer::new(text, place.offset, place.line);
    let mut depth = 1;
    while depth > 0 && lexer.next.kind != Kind::End {
        let token = lexer.advance();
        match (token.kind, token.text) {
            // What follows is no description if it is the case's `end`.
            (Kind::Word, "desc") if lexer.next.kind == Kind::Word => {}
            (Kind::Word, "desc") => _ = lexer.advance(),
            (Kind::Source, _) if !with_shaders => {}
            (Kind::Word, "pipeline_program") => depth += 1,
            (Kind::Word, "end") => depth -= 1,
            (Kind::Source, text) => hasher.malformed(text),
            (_, text) => hasher.word(text),
        }
    }
}

fn version(lexer: &mut Lexer<'_>) -> Parsed<GlslVersion> {
    let number = lexer.take(Kind::Word, "a version of GLSL, such as `300 es`", |word| {
        let is_known = |it: &u32| ES_VERSIONS.contains(it) || DESKTOP_VERSIONS.contains(it);
        word.parse().ok().filter(is_known)
    })?;
    let es = ES_VERSIONS.contains(&number);
    match number {
        100 => _ = lexer.eat("es"),
        _ if es => lexer.expect("es")?,
        _ => _ = lexer.eat("core"),
    }
    Ok(GlslVersion { number, es })
}

fn shader<'a>(lexer: &mut Lexer<'a>, stage: Stage) -> Parsed<Shader<'a>> {
    let line = lexer.next.line;
    let text = lexer.take(Kind::Source, "a shader between `\"\"` and `\"\"`", Some)?;
    Ok(Shader { stage, text, line })
}

fn stages(lexer: &mut Lexer<'_>) -> Parsed<Vec<Stage>> {
    lexer.expect("{")?;
    let mut stages = vec![lexer.one_of("a stage", &STAGES)?];
    while lexer.eat(",") {
        stages.push(lexer.one_of("a stage", &STAGES)?);
    }
    lexer.expect("}")?;
    Ok(stages)
}

/// `None` for one that always holds.
fn requirement<'a>(lexer: &mut Lexer<'a>) -> Parsed<Option<Requirement<'a>>> {
    if lexer.eat("extension") {
        lexer.expect("{")?;
        let mut names = vec![lexer.string("an extension's name")?];
        while lexer.eat("|") {
            names.push(lexer.string("an extension's name")?);
        }
        lexer.expect("}")?;
        let stages = if lexer.eat("in") {
            stages(lexer)?
        } else {
            STAGES.map(|it| it.1).to_vec()
        };
        return Ok(Some(Requirement::Extension(names, stages)));
    }
    if lexer.eat("limit") {
        let name = lexer.string("a limit's name")?;
        lexer.expect(">")?;
        let value = lexer.take(Kind::Word, "an integer", |word| word.parse().ok())?;
        return Ok(Some(Requirement::Limit(name, value)));
    }
    let flags = [
        ("full_glsl_es_100_support", None),
        (
            "only_glsl_es_100_support",
            Some("a GL with no more than GLSL ES 1.00"),
        ),
        (
            "exactly_one_draw_buffer",
            Some("a GL with exactly one draw buffer"),
        ),
    ];
    let unmet = lexer.one_of(
        "`extension`, `limit` or a flag such as `full_glsl_es_100_support`",
        &flags,
    )?;
    Ok(unmet.map(Requirement::Unmet))
}
