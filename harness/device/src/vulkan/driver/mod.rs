//! The worker's half of the device: commands as calls of Vulkan 1.3.
//!
//! It is built to be plainly right, not fast: nearly all of a test's time is the driver's compiler.
//!
//! - Each command is one submission, between full barriers, and is waited for. So nothing is ever
//!   in flight while the host reads, writes, updates or destroys it.
//! - Images stay in the general layout, and buffers stay mapped.
//! - Every object of a test belongs to `Objects` from its creation until the next reset.
//! - Whatever Vulkan would leave undefined is checked first. A feature or limit that the driver
//!   lacks is an `Unsupported` error with its name in the Vulkan specification.
//!
//! The safety comments in these modules rely on those four rules.

#![expect(unsafe_code, reason = "Vulkan is a C interface")]

mod atomics;
mod buffer;
mod capabilities;
mod context;
mod convert;
mod descriptors;
mod execute;
mod features;
mod feedback;
mod guarded;
mod image;
mod objects;
mod output;
mod pass;
mod physical;
mod pipeline;
mod sampler;
mod shader;
mod stages;
mod statistics;
mod subgroups;
mod transfer;
mod validation;
mod vertex;
mod view;

use ash::vk;
use rustc_hash::FxHashMap;

use super::protocol::Description;
use super::request::Opening;
use crate::{Error, Result, ShaderId, Unsupported};
use buffer::Buffer;
use context::Context;
use guarded::Variant;
use image::Image;
use objects::Objects;
use pipeline::{Pipeline, PipelineKey};
use sampler::SamplerKey;
use shader::Shader;
use view::ViewKey;

pub(super) struct Driver {
    context: Context,
    test: Test,
}

/// All that lasts until the next reset.
#[derive(Default)]
struct Test {
    objects: Objects,
    shaders: Vec<Shader>,
    variants: FxHashMap<Variant, ShaderId>,
    buffers: Vec<Buffer>,
    /// The address and the size of each buffer whose address the test has asked for.
    addressed: Vec<(u64, u64)>,
    images: Vec<Image>,
    views: FxHashMap<ViewKey, vk::ImageView>,
    samplers: Vec<(SamplerKey, vk::Sampler)>,
    pipelines: Vec<(PipelineKey, Pipeline)>,
    /// What texels and indirect commands pass through.
    staging: Option<Buffer>,
    /// What a vertex input without an attribute reads.
    zeros: Option<Buffer>,
}

impl Driver {
    pub(super) fn open(opening: &Opening) -> Result<Driver> {
        let mut driver = Driver {
            context: Context::new(opening)?,
            test: Test::default(),
        };
        if driver.context.runs {
            driver.context.runs = driver.carries_out_commands()?;
        }
        driver.check_messages()?;
        Ok(driver)
    }

    /// Drivers have modes that take commands and drop them. No probe may pass on what is left.
    fn carries_out_commands(&mut self) -> Result<bool> {
        let id = self.create_buffer(4)?;
        let buffer = self.buffer(id)?.handle;
        self.context.submit(|device, commands| {
            // SAFETY: the buffer has four bytes, and may be the destination of a transfer.
            unsafe { device.cmd_fill_buffer(commands, buffer, 0, 4, u32::MAX) }
        })?;
        let is_filled = self.read_buffer(id)? == [u8::MAX; 4];
        self.reset()?;
        Ok(is_filled)
    }

    pub(super) fn description(&self) -> Description {
        Description {
            name: self.context.physical.description.clone(),
            runs: self.context.runs,
            has_statistics: self.context.features.executables.pipeline_executable_info == vk::TRUE,
            subgroup_sizes: self.context.physical.subgroup_sizes(),
            is_validated: self.context.is_validated,
        }
    }

    /// Fails if the validation layer has said anything since this was last called.
    pub(super) fn check_messages(&self) -> Result<()> {
        validation::check()
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        if self.context.runs {
            // SAFETY: no other thread uses the queue. This fails if the device was lost.
            unsafe { self.context.device.device_wait_idle() }.or_fail("vkDeviceWaitIdle")?;
        }
        std::mem::take(&mut self.test)
            .objects
            .destroy(&self.context.device);
        Ok(())
    }
}

/// Names the call that a Vulkan error came from.
trait OrFail<T> {
    fn or_fail(self, call: &str) -> Result<T>;
}

impl<T> OrFail<T> for Result<T, vk::Result> {
    fn or_fail(self, call: &str) -> Result<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_DEVICE_LOST => Error::Crash(format!("{call} lost the device")),
            _ => Error::Driver(format!("{call} failed with VK_{code:?}")),
        })
    }
}

/// Refuses work that needs a feature which the driver lacks.
fn require(is_present: vk::Bool32, feature: &str) -> Result<()> {
    match is_present {
        vk::FALSE => Err(Unsupported::Feature(feature.to_owned()).into()),
        _ => Ok(()),
    }
}

/// Refuses work that is past one of the driver's limits.
fn at_most(needed: impl TryInto<u64>, maximum: u32, limit: &str) -> Result<()> {
    let needed = needed.try_into().unwrap_or(u64::MAX);
    if needed > maximum.into() {
        let name = limit.to_owned();
        return Err(Unsupported::DriverLimit {
            name,
            needed,
            maximum,
        }
        .into());
    }
    Ok(())
}
