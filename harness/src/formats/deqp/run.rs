//! Builds the programs of a case, and holds what comes of that against what the case expects.

use std::ops::Range;

use snout_compiler::reflection::ScalarType;
use snout_compiler::{CompileError, Program, ProgramSource, Severity, Stage, UnitSource, compile};
use snout_device::{Device, Topology};

use super::Listed;
use super::case::{self, Case, Expect, Part, Requirement};
use super::lexer::Parsed;
use super::template::{self, Filled, POSITION, Template};
use super::values::{self, Role, Value};
use crate::formats::piglit::script::run_program;
use crate::formats::snippet::Source;
use crate::formats::{Attempt, Judged, Runnable, Stop, driver};
use crate::gl::script::command::{
    Area, ColorProbe, Command, Draw, Mode, Probe, Setting, Uniform, Vertices,
};
use crate::gl::script::{Column, Condition, Requirements, Script, VertexData};
use crate::gl::{self, Setup, offer};
use crate::limits::SCRIPT_COMMANDS;
use crate::record::Status;
use crate::session::{Comparison, Located, Modules};

/// All pixels get the same values, so a few are as good as many.
const WINDOW_SIZE: [u32; 2] = [8, 8];

/// Two triangles that cover the window.
const CORNERS: [[f32; 2]; 6] = [
    [-1.0, -1.0],
    [1.0, -1.0],
    [-1.0, 1.0],
    [-1.0, 1.0],
    [1.0, -1.0],
    [1.0, 1.0],
];

impl Runnable for Listed {
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>> {
        self.judge(attempt, device).map(|()| None)
    }

    fn irreducible_as(&self) -> Option<&'static str> {
        Some("a case of a `.test` file")
    }
}

/// A case with its shaders filled in.
struct Prepared<'a> {
    case: Case<'a>,
    part: Part,
    /// Those of each program.
    shaders: Vec<Vec<Filled>>,
    /// The first requirement that does not hold.
    unmet: Option<String>,
}

impl Listed {
    fn judge<'a>(&'a self, attempt: &mut Attempt<'a>, device: Option<&mut dyn Device>) -> Judged {
        let text = &self.library.text;
        attempt.source = Source::new(&self.library.shown, text).with_lines(&self.library.lines);
        let prepared = Prepared::new(self);
        let whole = prepared
            .as_ref()
            .ok()
            .map(|it| it.source(it.shaders.iter().flatten()));
        attempt.record_inputs(whole.as_ref(), |script| {
            case::hash(text, self.place, whole.is_none(), script);
        });
        let prepared = prepared.map_err(|error| attempt.source.malformed(error))?;
        if let Some(unmet) = &prepared.unmet {
            return Err(Stop::without_place(Status::Skip, unmet.clone()));
        }
        match prepared.case.expect.value {
            Expect::Pass | Expect::BuildSuccessful => prepared.run(attempt, device),
            _ => prepared.must_fail(attempt),
        }
    }
}

/// How far a case's programs get.
enum Refusal {
    Compile(CompileError),
    Link(CompileError),
}

impl<'a> Prepared<'a> {
    fn new(listed: &'a Listed) -> Parsed<Self> {
        let part = listed.part;
        let case = Case::parse(&listed.library.text, listed.place, part)?;
        let unmet = |condition| {
            let unmet = offer::unmet(case.api(), &[Located::new(case.line, condition)]);
            unmet.map(|it| it.value)
        };
        let lacks = |name| {
            unmet(Condition::Extension {
                name,
                present: true,
            })
        };
        let mut extensions = Vec::new();
        let mut first_unmet = None;
        for requirement in &case.requirements {
            first_unmet = first_unmet.or(match *requirement {
                Requirement::Extension(ref names, ref stages) => {
                    let offered = names.iter().find(|name| lacks(name).is_none());
                    let name = *offered.unwrap_or(&names[0]);
                    extensions.extend(stages.iter().map(|&stage| (stage, name)));
                    lacks(name)
                }
                Requirement::Limit(name, value) => {
                    unmet(Condition::Limit(name, Comparison::Greater, value))
                }
                Requirement::Unmet(what) => Some(format!("requires {what}")),
            });
        }
        let template = Template {
            case: &case,
            part,
            extensions: &extensions,
        };
        let shaders = template.fill_all()?;
        Ok(Prepared {
            case,
            part,
            shaders,
            unmet: first_unmet,
        })
    }

    fn source<'s>(&self, shaders: impl IntoIterator<Item = &'s Filled>) -> ProgramSource<'s> {
        let mut source = ProgramSource::new(self.case.api());
        let unit = |it: &'s Filled| {
            let mut unit = UnitSource::new(it.stage, &it.text).first_line(it.first_line);
            unit.is_generated = it.is_ours;
            unit
        };
        source.units = shaders.into_iter().map(unit).collect();
        source
    }

    /// The shaders that a draw runs.
    fn active(&self) -> ProgramSource<'_> {
        let programs = self.case.programs.iter().zip(&self.shaders);
        let active = programs.flat_map(|(program, shaders)| {
            let is_active =
                |it: &&Filled| !self.case.is_pipeline || program.active_stages.contains(&it.stage);
            shaders.iter().filter(is_active)
        });
        self.source(active).separate_stages(self.case.is_pipeline)
    }

    /// Builds each program. An error in a shader comes before any of a link.
    fn refusal(&self, attempt: &mut Attempt<'_>) -> Judged<Option<Refusal>> {
        let mut refusal = None;
        for shaders in &self.shaders {
            let source = self.source(shaders).separable(self.case.is_pipeline);
            match compile(&source, &attempt.pipeline) {
                Ok(_) => {}
                Err(error @ CompileError::Compile(_)) if !blames_partner(&error, shaders) => {
                    return Ok(Some(Refusal::Compile(error)));
                }
                Err(error @ CompileError::Link(_)) => {
                    _ = refusal.get_or_insert(Refusal::Link(error))
                }
                Err(error) => return Err(attempt.rejected(&source, &error)),
            }
        }
        Ok(refusal)
    }

    fn must_fail(&self, attempt: &mut Attempt<'_>) -> Judged {
        let refusal = self.refusal(attempt)?;
        let Located {
            line,
            value: expected,
        } = self.case.expect;
        if refusal.is_none() && expected == Expect::ValidationFail {
            let source = self.active();
            let compiled = compile(&source, &attempt.pipeline);
            let program = compiled.map_err(|error| attempt.rejected(&source, &error))?;
            if let Some(fault) = program.reflection.pipeline_fault {
                attempt.outcome.record.diagnostics = vec![fault];
                return Ok(());
            }
        }
        let found = match (expected, &refusal) {
            (Expect::CompileFail | Expect::CompileOrLinkFail, Some(Refusal::Compile(error)))
            | (Expect::LinkFail | Expect::CompileOrLinkFail, Some(Refusal::Link(error))) => {
                attempt.record_expected(error);
                return Ok(());
            }
            (_, Some(Refusal::Compile(error))) => format!("a shader does not compile: {error}"),
            (_, Some(Refusal::Link(error))) => {
                format!("the shaders compile and do not link: {error}")
            }
            (Expect::ValidationFail, None) => "it is valid".to_owned(),
            (_, None) => "the program links".to_owned(),
        };
        let wanted = match expected {
            Expect::CompileFail => "a compile error",
            Expect::LinkFail => "a link error",
            Expect::ValidationFail => "an invalid pipeline",
            _ => "a compile or link error",
        };
        let message = format!("expected {wanted}, but {found}");
        Err(attempt.source.stop(Status::Fail, line, &message))
    }

    fn run(&self, attempt: &mut Attempt<'_>, device: Option<&mut dyn Device>) -> Judged {
        // A program may have stages that the pipeline does not take.
        if self.case.is_pipeline
            && let Some(Refusal::Compile(error) | Refusal::Link(error)) = self.refusal(attempt)?
        {
            return Err(Stop::without_place(Status::Fail, error.to_string()));
        }
        let source = self.active();
        let compiled = compile(&source, &attempt.pipeline);
        let program = compiled.map_err(|error| attempt.rejected(&source, &error))?;
        let Some(device) = device.filter(|_| self.case.expect.value == Expect::Pass) else {
            return attempt.record_compiled(&source, &program).map(drop);
        };
        if !device.abilities().runs {
            attempt.only_compile(&source, Some(device))?;
            return Err(driver::not_run());
        }
        self.check_coverage(attempt)?;
        let names = self.names();
        let mut requirements = Requirements::new(self.case.line);
        requirements.window_size.value = WINDOW_SIZE;
        requirements.ignore_missing_uniforms = true;
        let setup = Setup {
            api: source.api,
            requirements: &requirements,
            script: &self.script(&program, &names, 0..values::runs(&self.case.values)),
            capture_outputs: attempt.options.capture_outputs,
        };
        attempt.outcome.has_probes = true;
        let Err(stop) = run_program(attempt, &source, &program, setup, device) else {
            return Ok(());
        };
        let is_plain_failure = stop.status == Status::Fail && attempt.filters.is_empty();
        let wrong = is_plain_failure.then(|| self.first_wrong_run(&program, setup, device));
        Err(match wrong.flatten() {
            Some(message) => attempt
                .source
                .stop(Status::Fail, self.line_of_checks(), &message),
            None => stop,
        })
    }

    fn check_coverage(&self, attempt: &Attempt<'_>) -> Judged {
        let values = &self.case.values;
        let commands = values::runs(values) as u64 * (values.len() as u64 + 3);
        let size = SCRIPT_COMMANDS.check(commands);
        size.map_err(|it| {
            attempt
                .source
                .stop(Status::Fail, self.case.line, &it.to_string())
        })?;
        let is_compared = self.shaders.iter().flatten().any(|it| it.compares);
        match values.iter().find(|it| it.role == Role::Output) {
            Some(output) if !is_compared => {
                let message = format!(
                    "nothing checks `{}`: no shader has `${{OUTPUT}}` or `${{FRAGMENT_OUTPUT}}`",
                    output.name
                );
                Err(attempt.source.stop(Status::Fail, output.line, &message))
            }
            _ => Ok(()),
        }
    }

    /// The attribute or uniform that each value is given to.
    fn names(&self) -> Vec<String> {
        let name = |value: &Value<'_>| match value.role {
            Role::Input => template::attribute(value, self.part),
            Role::Uniform => value.name.clone(),
            Role::Output => template::reference(value),
        };
        self.case.values.iter().map(name).collect()
    }

    fn line_of_checks(&self) -> u32 {
        let output = self.case.values.iter().find(|it| it.role == Role::Output);
        output.map_or(self.case.line, |it| it.line)
    }

    /// A draw and a probe for each of these runs.
    fn script<'s>(&self, program: &Program, names: &'s [String], runs: Range<usize>) -> Script<'s> {
        let has_patches = program
            .shaders
            .iter()
            .any(|it| it.stage() == Stage::TessEval);
        let topology = if has_patches {
            Topology::PatchList
        } else {
            Topology::TriangleList
        };
        let mut script = Script {
            vertex_data: Some(self.vertices(program, names, runs.clone())),
            ..Script::default()
        };
        let commands = &mut script.commands;
        let line = self.line_of_checks();
        for (run, drawn) in runs.zip(0..) {
            let mut add = |command| commands.list.push(Located::new(line, command));
            let named = self.case.values.iter().zip(names);
            for (value, name) in named.filter(|(value, _)| value.role != Role::Input) {
                let start = commands.values.len();
                commands
                    .values
                    .extend(value.in_run(run).iter().map(|&it| match value.ty.scalar {
                        ScalarType::Float => u64::from((it as f32).to_bits()),
                        _ => u64::from(it as i64 as u32),
                    }));
                let values = start..commands.values.len();
                add(Command::Uniform(Uniform {
                    name,
                    ty: value.ty,
                    values,
                }));
            }
            add(Command::Set(Setting::ClearColor([0.0; 4])));
            add(Command::Clear);
            let count = CORNERS.len() as u32;
            add(Command::Draw(Draw {
                vertices: Vertices::Arrays {
                    mode: Mode::Native(topology),
                    first: drawn * count,
                    count,
                },
                instances: 1,
                base_instance: 0,
                feedback: false,
            }));
            let white = ColorProbe {
                expected: [1.0; 4],
                channels: 3,
                warn: false,
            };
            add(Command::Probe(Probe::Color(Area::All, white)));
        }
        script
    }

    /// The corners of each run, each with that run's inputs.
    fn vertices<'s>(
        &self,
        program: &Program,
        names: &'s [String],
        runs: Range<usize>,
    ) -> VertexData<'s> {
        let is_active = |name: &str| {
            program
                .reflection
                .attributes
                .iter()
                .any(|it| it.name == name)
        };
        let named = self.case.values.iter().zip(names);
        let inputs: Vec<_> = named
            .filter(|(it, name)| it.role == Role::Input && is_active(name))
            .collect();
        let mut data = VertexData {
            line: self.case.line,
            stride: 2,
            ..VertexData::default()
        };
        let column = |name, slot, components, offset| Column {
            name,
            slot,
            scalar: ScalarType::Float,
            components,
            offset,
        };
        data.columns
            .extend(is_active(POSITION).then(|| column(POSITION, 0, 2, 0)));
        for (value, name) in &inputs {
            for slot in 0..value.ty.columns.into() {
                data.columns
                    .push(column(name, slot, value.ty.rows.into(), data.stride));
                data.stride += u32::from(value.ty.rows);
            }
        }
        for run in runs {
            for corner in CORNERS {
                data.words.extend(corner.map(f32::to_bits));
                for (value, _) in &inputs {
                    let floats = value.in_run(run).iter().map(|&it| match value.ty.scalar {
                        // The shader rounds it towards zero, after it may have been interpolated.
                        ScalarType::Int | ScalarType::Uint => it + 0.25_f64.copysign(it),
                        _ => it,
                    });
                    data.words.extend(floats.map(|it| (it as f32).to_bits()));
                }
            }
        }
        data
    }

    /// Says with which values the shaders first give a wrong picture, if they do.
    fn first_wrong_run(
        &self,
        program: &Program,
        setup: Setup<'_>,
        device: &mut dyn Device,
    ) -> Option<String> {
        let values = &self.case.values;
        let names = self.names();
        let run = (0..values::runs(values)).find(|&run| {
            let script = &self.script(program, &names, run..run + 1);
            let setup = Setup {
                script,
                capture_outputs: false,
                ..setup
            };
            device.reset(&snout_device::Options::default());
            gl::run(setup, Some(&mut Modules::new(program)), device).failed_probes > 0
        })?;
        let shown: Vec<_> = values.iter().map(|value| value.show(run)).collect();
        (!shown.is_empty()).then(|| format!("the shaders do not give {}", shown.join(", ")))
    }
}

/// Whether all that is wrong is in a shader which the file did not write.
fn blames_partner(error: &CompileError, shaders: &[Filled]) -> bool {
    let mut errors = error
        .diagnostics()
        .iter()
        .filter(|it| it.severity == Severity::Error);
    errors.all(|it| {
        it.location
            .as_ref()
            .is_some_and(|place| shaders[place.unit].is_ours)
    })
}
