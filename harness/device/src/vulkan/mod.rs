//! The device that gives the work to a Vulkan driver.
//!
//! A driver can crash or hang, so it never runs in the caller's process. A [`VulkanDevice`] sends
//! each command down a pipe to a worker process, which loads Vulkan and answers. When the worker
//! dies or takes too long, the rest of that test fails with the same error, and the next test gets
//! a new worker.
//!
//! The worker is the calling program, started again. So a program that uses this device must call
//! [`serve_if_worker`] before it does anything else.

mod driver;
mod guards;
mod pass_through;
mod point_size;
mod process;
mod protocol;
mod request;
mod worker;

use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

pub use worker::serve_if_worker;

use crate::limits::{self, Limit};
use crate::{
    Abilities, BufferId, Color, Counters, Device, Dispatch, Draw, DriverStatistics, Error,
    ImageDesc, ImageId, ImageView, Options, Patch, Rect, Result, ShaderDesc, ShaderId,
};
use process::Worker;
use protocol::{Description, Patches};
use request::{Opening, Request};

/// Which Vulkan device to use, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Part of the device's name, in any case. Among those that match, a GPU comes before software.
    pub name: String,
    /// Whether to turn on Khronos's validation layer, where it is installed. A command that draws
    /// a message from it fails.
    pub validate: bool,
    /// How long the driver may take over all the commands between two resets.
    pub timeout: Duration,
    /// Whether what the driver prints goes to standard error. Its end is always part of a crash.
    pub echo: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: String::new(),
            validate: false,
            timeout: Duration::from_secs(30),
            echo: false,
        }
    }
}

/// A Vulkan driver in a process of its own.
pub struct VulkanDevice {
    settings: Settings,
    description: Description,
    /// Without one, the error that ended the last.
    worker: Result<Worker>,
    /// Resets wait for the next command, since many tests have none.
    is_reset: bool,
    time_left: Duration,
    /// The bytes in all buffers and images.
    memory: u64,
    /// The buffers that were read since the last command that could change one. A script may probe
    /// one buffer a thousand times.
    contents: FxHashMap<BufferId, Vec<u8>>,
}

impl VulkanDevice {
    /// Starts a worker. It fails if there is no Vulkan, or no device that fits.
    pub fn new(settings: Settings) -> Result<Self> {
        let (worker, description) = start(&settings)?;
        Ok(Self::with(settings, description, Ok(worker)))
    }

    /// A device like this one, for another thread. Its first command starts its own worker.
    pub fn another(&self) -> Self {
        let absent = Err(Error::command("the worker has not started"));
        Self::with(self.settings.clone(), self.description.clone(), absent)
    }

    fn with(settings: Settings, description: Description, worker: Result<Worker>) -> Self {
        Self {
            time_left: settings.timeout,
            is_reset: worker.is_err(),
            settings,
            description,
            worker,
            memory: 0,
            contents: FxHashMap::default(),
        }
    }

    /// The device's name, with that of its driver and the version.
    pub fn description(&self) -> &str {
        &self.description.name
    }

    /// Whether the validation layer is on.
    pub fn is_validated(&self) -> bool {
        self.description.is_validated
    }

    fn call<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T> {
        if std::mem::take(&mut self.is_reset) {
            // A driver that does not survive tidying up is no fault of the next test.
            if self.call::<()>(&Request::Reset).is_err() {
                self.worker = start(&self.settings).map(|(worker, _)| worker);
            }
            self.time_left = self.settings.timeout;
        }
        if !matches!(request, Request::ReadBuffer(_) | Request::ReadImage(..)) {
            self.contents.clear();
        }
        let worker = self.worker.as_mut().map_err(|error| error.clone())?;
        let answer = worker.call(request, &mut self.time_left);
        if let Err(error @ (Error::Crash(_) | Error::Timeout(_))) = &answer {
            self.worker = Err(error.clone());
        }
        answer
    }

    fn reserve(&mut self, limit: Limit, bytes: u64) -> Result<()> {
        limit.check(bytes)?;
        limits::MEMORY.check(self.memory + bytes)?;
        self.memory += bytes;
        Ok(())
    }
}

fn start(settings: &Settings) -> Result<(Worker, Description)> {
    let mut worker = Worker::spawn(settings)?;
    let opening = Opening {
        name: settings.name.clone(),
        validate: settings.validate,
    };
    // A short time-out is meant for tests, not for loading the driver.
    let mut time = settings.timeout.max(Settings::default().timeout);
    let description = worker.call(&opening, &mut time)?;
    Ok((worker, description))
}

impl Device for VulkanDevice {
    fn name(&self) -> &str {
        "vulkan"
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            runs: self.description.runs,
            counts: false,
            compiles: true,
            has_statistics: self.description.has_statistics,
            subgroup_sizes: self.description.subgroup_sizes,
        }
    }

    fn reset(&mut self, options: &Options) {
        // A driver can count neither loops nor steps. The clock ends its endless loops.
        let Options {
            count_loops: _,
            watching: _,
            printing: _,
            step_limit: _,
            work_limit: _,
        } = options;
        self.is_reset = true;
        self.memory = 0;
        self.contents.clear();
        self.time_left = self.settings.timeout;
    }

    fn create_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId> {
        self.call(&Request::CreateShader(desc.into()))
    }

    fn compile(&mut self, shaders: &[ShaderId]) -> Result<Vec<DriverStatistics>> {
        self.call(&Request::Compile(shaders.to_vec()))
    }

    fn create_buffer(&mut self, size: usize) -> Result<BufferId> {
        self.reserve(limits::BUFFER_BYTES, size as u64)?;
        self.call(&Request::CreateBuffer(size))
    }

    fn write_buffer(&mut self, buffer: BufferId, offset: usize, bytes: &[u8]) -> Result<()> {
        self.call(&Request::WriteBuffer(buffer, offset, bytes.to_vec()))
    }

    fn read_buffer(&mut self, buffer: BufferId) -> Result<&[u8]> {
        if !self.contents.contains_key(&buffer) {
            let bytes = self.call(&Request::ReadBuffer(buffer))?;
            self.contents.insert(buffer, bytes);
        }
        Ok(&self.contents[&buffer])
    }

    fn buffer_address(&mut self, buffer: BufferId) -> Result<u64> {
        self.call(&Request::BufferAddress(buffer))
    }

    fn create_image(&mut self, desc: &ImageDesc) -> Result<ImageId> {
        let side = desc.width.max(desc.height).max(desc.layers);
        limits::IMAGE_SIDE.check(side)?;
        let factors = [
            desc.layers.into(),
            desc.samples.into(),
            desc.format.texel_size() as u64,
        ];
        let bytes = factors
            .into_iter()
            .fold(desc.rect().area(), u64::saturating_mul);
        self.reserve(limits::IMAGE_BYTES, bytes)?;
        self.call(&Request::CreateImage(*desc))
    }

    fn write_image(&mut self, view: ImageView, rect: Rect, texels: &[u8]) -> Result<()> {
        self.call(&Request::WriteImage(view, rect, texels.to_vec()))
    }

    fn clear(&mut self, view: ImageView, rect: Rect, color: Color) -> Result<()> {
        self.call(&Request::Clear(view, rect, color))
    }

    fn clear_depth_stencil(
        &mut self,
        view: ImageView,
        rect: Rect,
        depth: Option<f32>,
        stencil: Option<u8>,
    ) -> Result<()> {
        self.call(&Request::ClearDepthStencil(view, rect, depth, stencil))
    }

    fn resolve(&mut self, from: ImageView, to: ImageView, rect: Rect) -> Result<()> {
        self.call(&Request::Resolve(from, to, rect))
    }

    fn read_image(
        &mut self,
        view: ImageView,
        rect: Rect,
        visit: &mut dyn FnMut(Patch<'_>),
    ) -> Result<()> {
        let patches: Patches = self.call(&Request::ReadImage(view, rect))?;
        patches.iter().for_each(visit);
        Ok(())
    }

    fn draw(&mut self, draw: &Draw<'_>) -> Result<()> {
        draw.check()?;
        self.call(&Request::Draw(Box::new(draw.into())))
    }

    fn dispatch(&mut self, dispatch: &Dispatch<'_>) -> Result<()> {
        self.call(&Request::Dispatch(dispatch.into()))
    }

    fn counters(&mut self, _: ShaderId) -> Option<Counters> {
        None
    }
}
