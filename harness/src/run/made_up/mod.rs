//! Runs a program that has no script on made-up inputs.
//!
//! Each stage runs alone. Its [`casebook`] has the cases that it had when it was blessed, or else
//! those that a [`search`] finds. Their [`outputs`] are recorded, the [`oracle`] judges them, and
//! the code that they leave untested is hashed as [`gaps`].
//!
//! | Module | Job |
//! |---|---|
//! | [`subject`], [`identity`] | A stage under one choice of constants, and its variables' lasting ids |
//! | [`data`], [`contents`], [`images`] | From a case to numbers, and from those to bytes and back |
//! | [`rig`], [`player`] | Running a case on a device |
//! | [`trial`], [`mutate`], [`choose`] | The parts of the search |
//! | [`nudge`] | Which outputs hang on rounding, so that the oracle must not judge them |
//! | [`hazards`] | Which hazards are the shader's own |

mod casebook;
mod choose;
mod contents;
mod data;
mod gaps;
mod hazards;
mod identity;
mod images;
mod mutate;
mod nudge;
mod oracle;
mod outputs;
mod player;
mod rig;
mod search;
mod stage;
mod subject;
mod trial;

use snout_compiler::{Api, CompileError, ProgramSource, Stage};
use snout_device::Device;

use crate::formats::{Attempt, Judged, Pin, Stop};
use crate::record::{Recipe, Record, Status};
use casebook::Casebook;
use player::Player;

pub(super) fn run(
    attempt: &mut Attempt<'_>,
    source: &ProgramSource<'_>,
    device: &mut dyn Device,
) -> Judged {
    let made_up = attempt.job.made_up;
    attempt.outcome.record.random_inputs = made_up.seed;
    // The statistics and loops are those of the whole program, as it would be without inputs.
    attempt.only_compile(source, Some(device))?;
    attempt.outcome.passes.clear();
    attempt.outcome.observed.clear();
    let pipeline = attempt.pipeline.clone();
    let recorded = attempt.outcome.record.shaders.iter();
    let stages: Vec<Stage> = recorded.map(|it| it.stage).collect();
    let mut player = Player {
        attempt,
        source,
        device,
    };
    let mut warnings = Vec::new();
    for stage in stages {
        match Casebook::open(source, stage, &pipeline, made_up) {
            Ok(book) => warnings.extend(stage::run(&mut player, book)?),
            Err(error @ (CompileError::Internal { .. } | CompileError::Unsupported(_))) => {
                return Err(player.attempt.rejected(source, &error));
            }
            Err(error) => warnings.push(format!("the {stage} shader cannot run alone: {error}")),
        }
    }
    attempt.outcome.has_ended_script = true;
    let record = &mut attempt.outcome.record;
    if source.api == Api::Vulkan {
        add_wiring(record);
    }
    let mut pins = made_up.pins.iter();
    if let Some(pin) = pins.find(|it| it.is_own && !is_declared(it, record)) {
        let message = format!(
            "`inputs` names `{}`, which the program does not have",
            pin.name
        );
        return Err(Stop::without_place(Status::Fail, message));
    }
    match warnings.is_empty() {
        true => Ok(()),
        false => Err(Stop::without_place(Status::Warn, warnings.join("; "))),
    }
}

/// Whether any stage declares what a pin names, used or not.
fn is_declared(pin: &Pin, record: &Record) -> bool {
    record.inputs.iter().any(|(_, recipe)| {
        let mut unused = recipe.unused.iter();
        recipe.variables.iter().any(|(name, _)| pin.names(name))
            || unused.any(|name| pin.names(name) || identity::covers(name, &pin.name))
    })
}

/// Stages that run alone never meet, so which output feeds which input is untested. In Vulkan that
/// is up to their locations.
fn add_wiring(record: &mut Record) {
    let mut earlier: Option<Recipe> = None;
    for (_, recipe) in record.inputs.iter_mut() {
        for (name, input) in recipe.variables.iter() {
            let output = input
                .place
                .strip_prefix("input")
                .map(|it| format!("output{it}"));
            let outputs = earlier.iter().flat_map(|it| it.variables.iter());
            let feeding = outputs.filter(|it| Some(&it.1.place) == output.as_ref());
            let ids = feeding.map(|it| u64::from(it.1.id));
            if let Some(ids) = ids.reduce(u64::wrapping_add) {
                let hash = data::scramble(ids, input.id.into());
                let gap = gaps::unplaced(hash, format!("which output feeds `{name}`"));
                recipe.untested.push(gap);
            }
        }
        earlier = Some(recipe.clone());
    }
}
