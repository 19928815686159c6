//! From a script that was read to its verdict and its record.

use snout_compiler::{Api, Pipeline, Program};
use snout_device::{Abilities, Device};

use super::execute::execute;
use super::script::{Script, SubgroupSize};
use super::shaders::Builder;
use crate::formats::{Attempt, Judged, driver, validate};
use crate::session::Modules;
use crate::session::tools::filter::SpirvFilter;

/// Without a device, the pipelines are only compiled.
pub(super) fn run<'a>(
    attempt: &mut Attempt<'a>,
    script: &Script<'a>,
    device: Option<&mut dyn Device>,
) -> Judged {
    attempt.record_slips(&script.slips);
    attempt.outcome.has_probes = script.has_checks();
    let abilities = device
        .as_ref()
        .map_or_else(Abilities::default, |it| it.abilities());
    let programs = build(attempt, script, Pipeline::clone(&attempt.pipeline))?;
    let mut all = modules(script, &programs, attempt.filters, abilities);
    for modules in &all {
        attempt.record_program(modules);
    }
    let Some(device) = device else {
        return attempt.record_all_modules(&mut all, Api::Vulkan);
    };
    attempt.reset(device);
    if !abilities.runs {
        attempt.record_all_modules(&mut all, Api::Vulkan)?;
        for modules in &mut all {
            driver::compile(attempt, modules, Api::Vulkan, device)?;
        }
        return Err(driver::not_run());
    }
    let report = execute(script, &mut all, device, attempt.options.capture_outputs);
    let judged = attempt.judge_report(report);
    attempt.conclude(&mut all, Api::Vulkan, device, judged, |attempt, device| {
        check_trip_counts(attempt, script, &programs, device)
    })
}

/// The program of each pipeline.
fn build<'a>(
    attempt: &mut Attempt<'a>,
    script: &Script<'a>,
    pipeline: Pipeline,
) -> Judged<Vec<Program>> {
    let mut builder = Builder::new(script, pipeline);
    let programs = script
        .pipelines
        .iter()
        .map(|it| builder.program(attempt, &it.stages));
    let programs = programs.collect::<Judged<_>>()?;
    builder.check_unattached(attempt)?;
    Ok(programs)
}

fn modules<'p>(
    script: &'p Script<'_>,
    programs: &'p [Program],
    filters: &'p [SpirvFilter],
    abilities: Abilities,
) -> Vec<Modules<'p>> {
    let named = programs
        .iter()
        .zip(&script.pipelines)
        .map(|(program, pipeline)| {
            let mut modules = Modules::new(program).through(filters);
            modules.name = pipeline.name.as_deref();
            for stage in &pipeline.stages {
                let size = &mut modules.subgroup_sizes[stage.stage as usize];
                *size = match stage.subgroup_size {
                    None => *size,
                    Some(SubgroupSize::Least) => Some(abilities.subgroup_sizes.0),
                    Some(SubgroupSize::Greatest) => Some(abilities.subgroup_sizes.1),
                    Some(SubgroupSize::Exactly(size)) => Some(size),
                };
            }
            modules
        });
    named.collect()
}

fn check_trip_counts<'a>(
    attempt: &mut Attempt<'a>,
    script: &Script<'a>,
    programs: &[Program],
    device: &mut dyn Device,
) -> Judged {
    let pipeline = Pipeline::clone(&attempt.pipeline).without_optimization();
    // Building again must leave no trace in the record.
    let compiled = attempt.outcome.record.compiled;
    let mut unoptimized = build(attempt, script, pipeline)?;
    attempt.outcome.record.compiled = compiled;
    for (witness, program) in unoptimized.iter_mut().zip(programs) {
        witness.check_formulas(program);
    }
    let mut witnesses = modules(script, &unoptimized, &[], device.abilities());
    attempt.reset_for_witness(device);
    execute(script, &mut witnesses, device, false);
    let mut pairs = programs.iter().zip(&witnesses);
    pairs.try_for_each(|(program, witness)| {
        validate::trip_counts(&attempt.source, program, witness, device)
    })
}
