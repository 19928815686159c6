//! What the targets in `ci/fuzz/` check. Each function panics if its input shows a fault of ours.
//!
//! Only `cargo fuzz` builds this. Clippy sees it too, so that it keeps up with the rest.

mod scripts;
mod small_device;
mod spirv;

use std::path::Path;

use snout_compiler::ir::Module;
use snout_compiler::{
    Api, Language, Pipeline, ProgramSource, Stage, UnitSource, Variant, wgsl_entry_points,
};

use crate::compare::stats::{DeltaOptions, Deltas};
use crate::compare::{Comparison, Side};
use crate::files;
use crate::formats::piglit::{self, CompilerTest, Config, Outline, ShaderTest, Unit};
use crate::formats::program::{self, SourceFile, Sources};
use crate::formats::{Job, Outcome, RunOptions, Runnable};
use crate::record::Status;
use crate::report::{ComparisonReport, Detail, Formats};
use crate::run::{compile_job, run_job};
pub use scripts::{amber, deqp, vkscript};
use small_device::SmallDevice;
pub use spirv::spirv;

/// Reads a test file, and runs its commands on small images and buffers.
pub fn script(bytes: &[u8]) {
    let text = &*files::decode(bytes);
    _ = piglit::directives(text);
    let runnable: &dyn Runnable = match Config::is_in(text) {
        true => &CompilerTest(Stage::Fragment),
        false => &ShaderTest,
    };
    let options = RunOptions {
        capture_outputs: true,
        ..RunOptions::default()
    };
    let pipeline = Pipeline::unoptimized();
    let mut job = Job::of_text(runnable, text, &pipeline);
    job.made_up.seed = Some(0);
    let outcome = run_job(&job, options, &mut SmallDevice::default());
    assert_no_crash(&outcome);
}

/// Compiles the shaders of a test file. The IR must be valid after each pass and read back from
/// its text, and the cpu device must find the SPIR-V valid.
pub fn glsl(bytes: &[u8]) {
    let text = &*files::decode(bytes);
    // The length picks the way to compile, so that an input stays a file that `snout` can take.
    let (options, sources): (&[&str], _) = match bytes.len() % 8 {
        0 => (&["optimize=false"], None),
        1 => (&["exact-math", "lower-int64", "lower-fp64"], None),
        2 => (&[], for_vulkan(text)),
        _ => (&[], None),
    };
    let pipeline = validating(options);
    let job = match &sources {
        Some(sources) => Job::of_text(sources, "", &pipeline),
        None => Job::of_text(&ShaderTest, text, &pipeline),
    };
    let options = RunOptions {
        keep_warnings: true,
        keep_ir: true,
        keep_spirv: true,
        ..RunOptions::default()
    };
    let outcome = compile_job(&job, options);
    assert_no_crash(&outcome);
    for dump in &outcome.ir {
        assert_reads_back(&dump.text);
    }
    // A stage that was given as SPIR-V has no IR, and is as valid as it came.
    if !outcome.ir.is_empty() {
        for dump in &outcome.spirv {
            spirv::assert_decodes(&dump.words);
        }
    }
}

/// Compiles each entry point of a module in WGSL. The cpu device must find the SPIR-V valid.
pub fn wgsl(bytes: &[u8]) {
    let text = &*files::decode(bytes);
    let pipeline = validating(&[]);
    for found in wgsl_entry_points(text).into_iter().take(4) {
        let entry_point = Some(found.name);
        let unit = UnitSource::new(found.stage.unwrap_or(Stage::Compute), text);
        let unit = unit.language(Language::Wgsl { entry_point });
        let source = ProgramSource::new(Api::Vulkan).unit(unit).separable(true);
        snout_compiler::source_hash(&source);
        let compiled = snout_compiler::compile(&source, &pipeline);
        if let Some(program) = spirv::assert_not_internal(compiled) {
            spirv::assert_decodes(&program.shaders[0].spirv(&Variant::default()).words);
        }
    }
}

/// Reads the IR's text. What is valid must read back from its own text, and become SPIR-V.
pub fn ir(bytes: &[u8]) {
    if let Ok(module) = String::from_utf8_lossy(bytes).parse::<Module>() {
        assert_reads_back(&module.to_string());
        module.to_spirv();
    }
}

/// Compares two shader-db logs or results files, which a zero byte parts, in each format.
pub fn log(bytes: &[u8]) {
    let files = bytes.splitn(2, |&byte| byte == 0);
    let mut sides = files.map(|bytes| Side::from_bytes(Path::new("input"), bytes));
    let (Some(Ok(before)), Some(Ok(after))) = (sides.next(), sides.next()) else {
        return;
    };
    let comparison = Comparison::new(before, after, 1);
    let [before, after] = &comparison.tables;
    let Ok(deltas) = Deltas::new(before, after, &DeltaOptions::default()) else {
        return;
    };
    let report = ComparisonReport {
        comparison: &comparison,
        deltas: &deltas,
        detail: Detail::default(),
    };
    report.text();
    report.markdown();
    report.html();
    serde_json::from_str::<serde_json::Value>(&report.json()).expect("the JSON reads back");
}

fn validating(options: &[&str]) -> Pipeline {
    let with = |pipeline: Pipeline, name: &&str| pipeline.option(name).expect("the option exists");
    options
        .iter()
        .fold(Pipeline::standard().validate(true), with)
}

/// The shaders of a test file, as loose files in Vulkan's GLSL.
fn for_vulkan(text: &str) -> Option<Sources> {
    let shaders = Outline::parse(text).ok()?.shaders().ok()?;
    let as_file = |unit: &Unit<'_>| {
        let version = if unit.needs_version {
            "#version 460\n"
        } else {
            ""
        };
        let file = SourceFile {
            path: unit.line.to_string(),
            text: format!("{version}{}", unit.text?),
        };
        Some(program::Unit::new(unit.stage, file))
    };
    let units: Vec<_> = shaders.units.iter().filter_map(as_file).collect();
    (!units.is_empty()).then(|| Sources {
        vulkan: true,
        units,
        ..Sources::default()
    })
}

/// The runner catches panics, and the compiler those of its passes.
fn assert_no_crash(outcome: &Outcome) {
    let record = &outcome.record;
    assert!(record.status != Status::Crash, "{:?}", record.reason);
}

fn assert_reads_back(text: &str) {
    match text.parse::<Module>() {
        Ok(module) => assert!(module.to_string() == text, "it reads back changed:\n{text}"),
        Err(error) => panic!("it does not read back: {error}\n{text}"),
    }
}
