//! What a driver's compiler makes of a program.

use snout_compiler::Api;
use snout_device::Device;

use super::Attempt;
use crate::formats::{Judged, Stop};
use crate::gl;
use crate::record::Status;
use crate::session::Modules;

/// Has the driver build a pipeline of the program, and adds its figures to the record.
pub(super) fn compile(
    attempt: &mut Attempt<'_>,
    modules: &mut Modules<'_>,
    api: Api,
    device: &mut dyn Device,
) -> Judged {
    for (stage, figures) in modules
        .compile(device, gl::initial_variant(api))
        .map_err(|error| Stop::of(&error))?
    {
        let mut shaders = attempt.recorded(modules);
        // A stage that our compiler supplied has no record.
        let Some(shader) = shaders.find(|shader| shader.stage == stage) else {
            continue;
        };
        for (name, value) in figures {
            let is_ours = shader.stats.get(&name).is_some();
            shader.stats.insert(
                if is_ours {
                    format!("driver_{name}")
                } else {
                    name
                },
                value,
            );
        }
    }
    Ok(())
}

/// Like [`compile`], for a program whose script has run: the figures are no part of its test.
pub(super) fn add_statistics(
    attempt: &mut Attempt<'_>,
    modules: &mut Modules<'_>,
    api: Api,
    device: &mut dyn Device,
) -> Judged {
    if !device.abilities().has_statistics {
        return Ok(());
    }
    match compile(attempt, modules, api, device) {
        Err(stop) if stop.status == Status::Skip => Ok(()),
        judged => judged,
    }
}

/// What stops a script where the device only compiles.
pub(super) fn not_run() -> Stop {
    let reason = "compiled, but not run: the device cannot run shaders";
    Stop::without_place(Status::Skip, reason.to_owned())
}
