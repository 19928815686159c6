//! A folder of random programs, and the ways to run it.

use std::fs;
use std::process::Command;

use snout::record::{Output, Record, Status};
use snout::{Harness, Pipeline};
use tempfile::TempDir;

use crate::generator::generate;
use crate::{drivers, glslang};

pub(crate) struct Batch {
    folder: TempDir,
    /// What the programs give unoptimised.
    reference: Vec<Record>,
}

impl Batch {
    pub(crate) fn new(seeds: &[u64]) -> Batch {
        Batch::of(seeds, generate)
    }

    pub(crate) fn of(seeds: &[u64], generate: fn(u64) -> String) -> Batch {
        let folder = tempfile::tempdir().unwrap();
        for &seed in seeds {
            let path = folder.path().join(format!("{seed}.shader_test"));
            fs::write(path, generate(seed)).unwrap();
        }
        let reference = Vec::new();
        let mut batch = Batch { folder, reference };
        // `Pipeline::unoptimized` gives the same code, but also optimises a copy for its trip counts.
        let plain = Pipeline::standard().stop_after_passes(0);
        batch.reference = batch.harness("plain", plain).run().unwrap();
        assert_eq!(batch.reference.len(), seeds.len());
        batch
    }

    /// A harness for the programs, with one profile.
    pub(crate) fn harness(&self, profile: &str, pipeline: Pipeline) -> Harness {
        let harness = Harness::new(self.folder.path());
        harness.profile(profile, pipeline).only_profile(profile)
    }

    /// Runs glslang's SPIR-V of the programs through this pipeline.
    pub(crate) fn through_glslang(&self, pipeline: Pipeline) -> Vec<Record> {
        let folder = tempfile::tempdir().unwrap();
        glslang::write_as_spirv(self.folder.path(), folder.path());
        let harness = Harness::new(folder.path()).profile("glslang", pipeline);
        harness.only_profile("glslang").run().unwrap()
    }

    /// Runs the optimised programs on lavapipe.
    pub(crate) fn on_lavapipe(&self) -> Vec<Record> {
        let results = self.folder.path().join("lavapipe.jsonl");
        let mut snout = Command::new(env!("CARGO_BIN_EXE_snout"));
        snout.current_dir(self.folder.path());
        snout.args(["run", ".", "--outputs", "--device", "vulkan", "--results"]);
        // LLVM's optimiser would take most of the time.
        snout
            .arg(&results)
            .env("GALLIVM_PERF", "nopt")
            .env("LP_NUM_THREADS", "0");
        let said = drivers::select("lvp", &mut snout).output().unwrap();
        let lines = fs::read_to_string(results).unwrap_or_else(|_| panic!("{said:?}"));
        let record = |line| serde_json::from_str(line).unwrap();
        lines.lines().map(record).collect()
    }

    /// What is wrong with another run of the programs, in a line for each.
    pub(crate) fn disagreements(&self, records: &[Record]) -> Vec<String> {
        assert_eq!(self.reference.len(), records.len());
        let fault = |(expected, record): (&Record, &Record)| {
            // The programs rely on what snout defines, of which `--validate` warns.
            let failed = [expected, record]
                .into_iter()
                .find(|it| it.status != Status::Pass && !it.only_hazards);
            let fault = match failed {
                Some(failed) => failed.reason.as_deref().unwrap_or("no reason"),
                None if record.outputs.as_ref().is_none_or(|all| all.is_empty()) => "no outputs",
                None if written(record) != written(expected) => "other outputs",
                None => return None,
            };
            let Record {
                name,
                profile,
                device,
                ..
            } = failed.unwrap_or(record);
            Some(format!("seed {name} ({profile}, {device}): {fault}"))
        };
        self.reference
            .iter()
            .zip(records)
            .filter_map(fault)
            .collect()
    }

    /// Leaves the folder for someone to look at, and says where it is.
    pub(crate) fn keep(self) -> String {
        format!("the programs are in {}", self.folder.keep().display())
    }
}

/// The buffers that are no longer all zeros. glslang leaves out one that only dead code uses.
fn written(record: &Record) -> Vec<(&str, &Output)> {
    let outputs = record.outputs.iter().flat_map(|all| all.iter());
    outputs
        .filter(|(_, it)| !matches!(it, Output::Buffer(words) if words.iter().all(|&it| it == 0)))
        .collect()
}
