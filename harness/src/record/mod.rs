//! What became of one test under one profile.
//!
//! A [`Record`] is plain data. The runner fills it in, expectations are made from it and compared
//! with it, and reporters only format it. It holds no timings, so two runs give equal records, and
//! its serialised form is one line of a results file.

mod counting;
mod coverage;
mod digest;
mod formula;
mod hash;
mod hazard;
mod image;
mod map;
mod numbers;
mod output;
mod png;
mod recipe;
pub(crate) mod results;
mod seeds;
mod values;
mod version;

use std::fmt;

use serde::{Deserialize, Serialize};
use snout_compiler::Stage;

pub(crate) use counting::Counting;
pub(crate) use coverage::{BranchId, Coverage, FileCoverage, Share};
pub use digest::Digest;
pub use formula::Formula;
pub use hash::Hash;
pub use hazard::{Hazard, HazardKind, HazardName};
pub use image::Image;
pub(crate) use image::{Color, Size};
pub use map::OrderedMap;
pub use numbers::Numbers;
pub(crate) use numbers::{Scalar, Summary, Written, usual_size};
pub use output::Output;
pub(crate) use png::Png;
pub(crate) use recipe::{Case, Gap, Identity, Recipe, Recipes, Samples, Spread, Term, output_name};
pub(crate) use seeds::{Seeded, Seeds};
pub(crate) use values::{Number, Values, Word};
pub(crate) use version::Version;

/// The profile that a test runs under when nothing picks another.
pub(crate) const DEFAULT_PROFILE: &str = "default";

/// A shader's statistics by name, in the order in which reports show them.
pub type Stats = OrderedMap<u64>;

/// The result of one test under one profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The format that it was made in, which says what facts it can have.
    #[serde(default = "first_version")]
    pub(crate) version: Version,
    /// The test's name, such as `loops/shift`.
    pub name: String,
    /// The test's file, as given or as walked.
    #[serde(default)]
    pub path: String,
    /// The profile that it ran under.
    pub profile: String,
    /// The device that it ran on.
    #[serde(default)]
    pub device: String,
    /// The outside compilers that made its SPIR-V, each as `SUFFIX=COMMAND`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compilers: Vec<String>,
    /// The commands that its SPIR-V passed through. `stats` include what they changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
    /// Whether its stages went through the SPIR-V front end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) from_spirv: bool,
    /// The verdict.
    pub status: Status,
    /// Why the status is not `pass`, in one line.
    #[serde(default)]
    pub reason: Option<String>,
    /// The file that the reason is about, if it is one of a program's shaders and so not `path`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line of that file, or else of the test file, that the reason is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// More about the reason, for people: diagnostics with their snippets, or further failed probes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Why the test is expected to fail, if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub xfail: Option<String>,
    /// A hash of the shaders' tokens, which comments and spacing do not move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Hash>,
    /// Likewise of the requirements, commands, probes and data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Hash>,
    /// Likewise of what outside compilers made, since they may read files that snout cannot know
    /// of. One that replaces snout's GLSL has no part in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiled: Option<Hash>,
    /// How the corpus has it compiled, beyond what the profile's name says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<String>,
    /// The seed of its made-up inputs, if it has no script and was given any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub random_inputs: Option<u64>,
    /// What it takes to make those again.
    #[serde(default, skip_serializing_if = "OrderedMap::is_empty")]
    pub(crate) inputs: Recipes,
    /// The errors that the test expects the compiler to give, without their line numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<String>,
    /// The slips in its script that leave the status alone, since piglit's own files make them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slips: Vec<Slip>,
    /// What its shaders did that may go wrong on a GPU, in the order of their lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Hazard>,
    /// Whether it would pass but for those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_hazards: bool,
    /// Why `--validate` could not look for all hazards, if it could not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsearched: Option<String>,
    /// The lines of `debugPrintfEXT`, each with its invocation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<String>,
    /// One entry for each stage of each pipeline that was compiled, in their order.
    #[serde(default)]
    pub shaders: Vec<Shader>,
    /// What the script wrote, under names such as `color0@1`. `None` when they were not captured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outputs: Option<OrderedMap<Output>>,
    /// The numbers in `outputs`, while this run needs them. They are never stored.
    #[serde(skip)]
    pub(crate) values: OrderedMap<Values>,
}

fn first_version() -> Version {
    Version::FIRST
}

impl Record {
    /// Whether it ran to its end, so that what it lacks is not merely left undone.
    pub(crate) fn is_complete(&self) -> bool {
        matches!(self.status, Status::Pass | Status::Warn)
    }

    pub(crate) fn has_outputs(&self) -> bool {
        self.outputs.as_ref().is_some_and(|all| !all.is_empty())
    }

    /// Whether any shader was given inputs, and not only compiled.
    pub(crate) fn was_executed(&self) -> bool {
        let is_counted = |shader: &Shader| shader.stats.get("executed").is_some();
        self.has_outputs() || self.shaders.iter().any(is_counted)
    }

    /// The test's name in reports.
    pub(crate) fn label(&self) -> String {
        label(&self.name, &self.profile)
    }

    /// The name of the file in which `--dump-ir` puts a shader, given by its [`Shader::label`].
    pub(crate) fn ir_file_name(&self, shader: &str) -> String {
        self.shader_file_name(shader, "ir")
    }

    /// The name of a file that belongs to a shader, such as `blur.amber.default.across.cs.spv`.
    pub(crate) fn shader_file_name(&self, shader: &str, ending: &str) -> String {
        let (stage, pipeline) = split_shader_label(shader);
        let stage = stage.to_lowercase();
        self.file_name(&match pipeline {
            Some(pipeline) => format!("{pipeline}.{stage}.{ending}"),
            None => format!("{stage}.{ending}"),
        })
    }

    /// The name of a file that belongs to this run, such as `loops/shift.default.fs.spv`.
    pub(crate) fn file_name(&self, ending: &str) -> String {
        let ending = crate::paths::portable(&format!("{}.{ending}", self.profile));
        format!("{}.{ending}", self.name)
    }
}

/// A test's name, followed by the profile unless that is the default one: `loops/shift (soft64)`.
pub(crate) fn label(name: &str, profile: &str) -> String {
    match profile {
        DEFAULT_PROFILE => name.to_owned(),
        _ => format!("{name} ({profile})"),
    }
}

/// The name and profile in a [`label`].
pub(crate) fn split_label(label: &str) -> (&str, &str) {
    let parts = label
        .strip_suffix(')')
        .and_then(|label| label.rsplit_once(" ("));
    parts.unwrap_or((label, DEFAULT_PROFILE))
}

/// The key that profiles are sorted by: the default one first, then by name.
pub(crate) fn profile_order(profile: &str) -> (bool, &str) {
    (profile != DEFAULT_PROFILE, profile)
}

/// The verdict on a test.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Every check held.
    Pass,
    /// A check that only warns did not hold, or a shader has a hazard.
    Warn,
    /// A check did not hold, or the test is malformed. The default: nothing passes by accident.
    #[default]
    Fail,
    /// The test needs something that snout or the device lacks.
    Skip,
    /// The compiler, a pass or the device panicked, or a driver crashed.
    Crash,
    /// A shader passed the limit on its steps or its work, or something outside snout did not answer
    /// in time.
    Timeout,
}

impl Status {
    /// Whether this is `fail`, `crash` or `timeout`.
    pub fn is_failure(self) -> bool {
        matches!(self, Status::Fail | Status::Crash | Status::Timeout)
    }

    /// The name in results and expectations.
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Pass => "pass",
            Status::Warn => "warn",
            Status::Fail => "fail",
            Status::Skip => "skip",
            Status::Crash => "crash",
            Status::Timeout => "timeout",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A line of a script that does not do all that it seems to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Slip {
    /// The first line that makes it.
    #[serde(default)]
    pub line: u32,
    /// What is wrong, without any line number.
    pub message: String,
}

/// What the compiler made of one stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shader {
    /// The stage.
    #[serde(with = "stage_name")]
    pub stage: Stage,
    /// The pipeline that it is a part of, if the test's script names those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<String>,
    /// Its statistics.
    #[serde(default)]
    pub stats: Stats,
    /// What snout lacks to read a module that ran `as-is`. Its loops, and all statistics but a
    /// device's, are then unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uncounted: Option<String>,
    /// The source's loops in source order, also those that were unrolled or removed.
    #[serde(default)]
    pub loops: Vec<Loop>,
}

impl Shader {
    /// What tells it from the test's other shaders, such as `fs` or `cs (blur)`.
    pub(crate) fn label(&self) -> String {
        shader_label(self.stage.short_name(), self.pipeline.as_deref())
    }
}

pub(crate) fn shader_label(stage: &str, pipeline: Option<&str>) -> String {
    match pipeline {
        Some(pipeline) => format!("{stage} ({pipeline})"),
        None => stage.to_owned(),
    }
}

/// The stage and pipeline in a [`Shader::label`].
pub(crate) fn split_shader_label(label: &str) -> (&str, Option<&str>) {
    let parts = label.strip_suffix(')').and_then(|it| it.split_once(" ("));
    parts.map_or((label, None), |(stage, pipeline)| (stage, Some(pipeline)))
}

/// What is known of one loop of the source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Loop {
    /// The function and the loop's order in it, such as `main#1`. Unique within a shader.
    pub name: String,
    /// The file that it is written in, if the test is a program of loose files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in that file, or else in the test file.
    pub line: u32,
    /// How often control returns to the top of the loop, if that is known.
    pub trips: Option<u64>,
    /// A proven bound on the trips.
    pub max_trips: Option<u64>,
    /// How the trips depend on the inputs, if `trips` is not known and that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<Formula>,
    /// Whether the loop is in code that never runs. Its trips are then those that it would take.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unreached: bool,
    /// Whether the loop was unrolled.
    pub unrolled: bool,
    /// The trips that the cpu device counted, if `trips` is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured_trips: Option<MeasuredTrips>,
}

/// The trips that a loop took, over all the times that an invocation entered it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MeasuredTrips {
    /// The fewest.
    pub least: u64,
    /// The most.
    pub most: u64,
}

impl Loop {
    /// All that is known of its trips, such as `4 trips` or `n trips, and at most 8`.
    pub(crate) fn count(&self) -> Option<String> {
        let count = match (self.trips, &self.formula, self.max_trips) {
            (Some(1), ..) => "1 trip".to_owned(),
            (Some(trips), ..) => format!("{trips} trips"),
            (None, Some(formula), Some(most)) => format!("{formula}, and at most {most}"),
            (None, Some(formula), None) => formula.to_string(),
            (None, None, Some(most)) => format!("at most {most} trips"),
            (None, None, None) => return self.unreached.then(|| "unreached".to_owned()),
        };
        Some(count + if self.unreached { ", unreached" } else { "" })
    }

    /// Such as `line 14`, or `lib/noise.glsl:14`.
    pub(crate) fn place(&self) -> String {
        match &self.file {
            Some(file) => format!("{file}:{}", self.line),
            None => format!("line {}", self.line),
        }
    }
}

mod stage_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use snout_compiler::Stage;

    pub(super) fn serialize<S: Serializer>(stage: &Stage, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(stage.short_name())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Stage, D::Error> {
        let name = String::deserialize(input)?;
        Stage::from_short_name(&name)
            .ok_or_else(|| D::Error::custom(format_args!("unknown stage `{name}`")))
    }
}
