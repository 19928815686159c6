//! GL above the devices: runs a script's commands as Vulkan-shaped work.
//!
//! A `Context` holds what a GL context would: uniform values, bound buffers and textures,
//! framebuffers and fixed state. Devices keep no state between commands, so each draw gathers all
//! of it afresh. The shaders' half of GL is the compiler's: it tells us through its reflection
//! where each uniform, attribute and piece of built-in state goes, and makes a variant of the code
//! for the state that Vulkan cannot express.
//!
//! Row 0 of every image is GL's bottom row. Nothing is flipped but the front face.

mod bindings;
mod blit;
mod buffers;
mod capture;
mod draw;
mod feedback;
mod fixed_state;
mod framebuffer;
mod layout;
mod list;
mod matrix;
mod modules;
pub(crate) mod offer;
mod patterns;
mod primitives;
mod probe;
mod refusals;
mod resources;
mod sampling;
pub(crate) mod slip;
mod state;
mod surface;
#[cfg(test)]
mod tests;
mod textures;
mod uniforms;
mod vertices;

use snout_compiler::Api;
use snout_device::{Color, Device, Error as DeviceError};

use crate::script::command::{ColorProbe, Command, Probe, Rgba};
use crate::script::{Located, Requirements, Script};

use buffers::Buffers;
use capture::{Capture, Captured};
use draw::Linked;
use feedback::Queries;
use framebuffer::Framebuffers;
use list::DisplayList;
use slip::{Slip, Slips};
use state::State;
use textures::Textures;

pub(crate) use modules::Modules;
pub(crate) use vertices::RECT_INPUTS;

/// The most failed probes that are described. A wrong shader can fail thousands alike.
const MAX_MISMATCHES: usize = 10;

/// piglit's tolerance, until a `tolerance` command.
const DEFAULT_TOLERANCE: Rgba = [0.01; 4];

/// Why a script cannot go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Error {
    /// The script asks for something that makes no sense, or one of its claims is false.
    #[error("{0}")]
    Script(String),
    /// The script needs the named feature.
    #[error("not supported: {0}")]
    Unsupported(&'static str),
    #[error(transparent)]
    Device(#[from] snout_device::Error),
    #[error(transparent)]
    Filter(#[from] crate::filter::Error),
}

impl From<snout_spirv::Exceeded> for Error {
    fn from(exceeded: snout_spirv::Exceeded) -> Self {
        Error::Device(exceeded.into())
    }
}

impl Error {
    fn script(message: impl Into<String>) -> Self {
        Error::Script(message.into())
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;

/// How a script is to be run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup<'a> {
    pub(crate) api: Api,
    pub(crate) requirements: &'a Requirements<'a>,
    pub(crate) script: &'a Script<'a>,
    pub(crate) capture_outputs: bool,
}

/// What happened when a script ran.
#[derive(Debug, Default)]
pub(crate) struct Report<'a> {
    /// The first probes that failed.
    pub(crate) mismatches: Vec<Located<String>>,
    /// How many probes failed in all.
    pub(crate) failed_probes: usize,
    /// The first probe that only warns, and did.
    pub(crate) warning: Option<Located<String>>,
    /// The slips that running the commands showed.
    pub(crate) slips: Slips<'a>,
    /// What ended the script early.
    pub(crate) error: Option<Located<Error>>,
    pub(crate) captured: Captured,
}

/// Runs a script on a freshly reset device. `modules` is `None` for a program that did not link.
pub(crate) fn run<'a>(
    setup: Setup<'a>,
    modules: Option<&mut Modules<'a>>,
    device: &mut dyn Device,
) -> Report<'a> {
    let mut report = Report::default();
    report.error = Context::new(setup, modules, device, &mut report)
        .and_then(Context::run)
        .err();
    report
}

fn at<T>(line: u32, result: Result<T>) -> Result<T, Located<Error>> {
    result.map_err(|error| Located::new(line, error))
}

/// `'a` is the life of the test and its program, `'r` that of one run.
struct Context<'a, 'r> {
    setup: Setup<'a>,
    device: &'r mut dyn Device,
    report: &'r mut Report<'a>,
    program: Option<Linked<'a, 'r>>,
    state: State,
    buffers: Buffers,
    queries: Queries,
    textures: Textures,
    framebuffers: Framebuffers,
    tolerance: Rgba,
    capture: Capture<'a>,
    list: DisplayList<'a>,
    /// The line of the command that is being carried out.
    line: u32,
}

impl<'a, 'r> Context<'a, 'r> {
    fn new(
        setup: Setup<'a>,
        modules: Option<&'r mut Modules<'a>>,
        device: &'r mut dyn Device,
        report: &'r mut Report<'a>,
    ) -> Result<Self, Located<Error>> {
        let window = setup.requirements.window_size;
        let has_depth = setup.requirements.depth_buffer;
        let framebuffers = at(
            window.line,
            Framebuffers::new(device, window.value, has_depth),
        )?;
        let table_line = (setup.script.vertex_data.as_ref()).map_or(window.line, |data| data.line);
        let program = modules.map(|modules| Linked::new(setup, modules, device));
        Ok(Context {
            setup,
            program: at(table_line, program.transpose())?,
            device,
            report,
            state: State::new(setup.api, window.value),
            buffers: Buffers::default(),
            queries: Queries::default(),
            textures: Textures::new(setup.api),
            framebuffers,
            list: DisplayList::default(),
            line: table_line,
            tolerance: DEFAULT_TOLERANCE,
            capture: Capture::new(setup.capture_outputs),
        })
    }

    /// A script that ends early keeps the outputs that it had by then.
    fn run(mut self) -> Result<(), Located<Error>> {
        let ran = self.run_commands();
        let has_lost_device = matches!(
            ran,
            Err(Error::Device(
                DeviceError::Crash(_) | DeviceError::Timeout(_)
            ))
        );
        let taken = match has_lost_device {
            true => Ok(()),
            false => self.capture.take_written(self.device),
        };
        self.report.captured = self.capture.finish();
        at(self.line, ran.and(taken))
    }

    fn run_commands(&mut self) -> Result<()> {
        if let Some(slip) = self.program.as_ref().and_then(Linked::vertex_slip) {
            self.slip(slip)?;
        }
        for command in &self.setup.script.commands.list {
            self.line = command.line;
            if self.list.record(command)? {
                self.execute(command)?;
            }
        }
        match self.list.is_open() {
            true => self.slip(Slip::OpenList),
            false => Ok(()),
        }
    }

    /// Lists a slip of the current command if it is tolerated, and makes an error of any other.
    fn slip(&mut self, slip: impl Into<Option<Slip<'a>>>) -> Result<()> {
        match slip.into() {
            Some(slip) if !self.setup.script.commands.is_made_up => {
                let noted = self.report.slips.note(self.line, slip);
                noted.map_err(|slip| Error::script(slip.to_string()))
            }
            _ => Ok(()),
        }
    }

    fn execute(&mut self, command: &Located<Command<'a>>) -> Result<()> {
        self.line = command.line;
        self.slip(refusals::refusal(self.setup.api, &command.value))?;
        match &command.value {
            Command::Uniform(uniform) => {
                let values = &self.setup.script.commands.values[uniform.values.clone()];
                let slip = linked(&mut self.program)?.uniforms.set(uniform, values)?;
                self.slip(slip)?;
            }
            Command::Parameter(stage, parameter, value) => {
                let name = parameter.uniform_name(*stage);
                linked(&mut self.program)?
                    .uniforms
                    .set_parameter(&name, *value);
            }
            Command::BlockArrayIndex(index) => {
                linked(&mut self.program)?.uniforms.block_array_index = *index;
            }
            Command::BlockPlace(place) => linked(&mut self.program)?.uniforms.place(*place),
            Command::Query(_) if self.setup.requirements.separate_stages => {
                return Err(Error::Unsupported("queries of separate shader objects"));
            }
            Command::Query(query) => {
                let program = self.program.as_ref();
                resources::check(program.map(|it| (it.modules.program, &it.uniforms)), query)?;
            }
            Command::Set(setting) => self.state.set(*setting, self.framebuffers.draw.size()),
            Command::Clear => self.clear()?,
            Command::Draw(draw) => self.draw(draw)?,
            Command::Compute(groups) => self.dispatch(*groups)?,
            Command::Buffer(slot, command) => self.buffers.execute(self.device, *slot, *command)?,
            Command::Texture(texture) => {
                if let Some(deleted) = self.textures.create(self.device, texture)? {
                    self.framebuffers.detach(deleted);
                }
            }
            Command::TextureParameter(target, parameter) => {
                let slip = self.textures.set(*target, *parameter);
                self.slip(slip)?;
            }
            Command::BindImage { unit, format } => self.textures.bind_image(*unit, *format)?,
            Command::Framebuffer(binding, framebuffer) => {
                self.slip(self.textures.attachment_slip(framebuffer))?;
                self.framebuffers
                    .bind(self.device, *binding, framebuffer, &self.textures)?;
            }
            Command::Blit { is_linear } => self.blit(*is_linear)?,
            Command::Subroutine {
                stage,
                uniform,
                function,
            } => (linked(&mut self.program)?.uniforms).choose(*stage, uniform, function)?,
            Command::List(command) => self.use_list(*command)?,
            Command::Reload => linked(&mut self.program)?.uniforms.reset(),
            Command::Tolerance { values, channels } => {
                self.tolerance[..*channels].copy_from_slice(&values[..*channels]);
            }
            Command::Probe(probe) => self.probe(probe)?,
            Command::Link { success: true } => drop(linked(&mut self.program)?),
            Command::Link { success: false } if self.program.is_none() => {}
            Command::Link { success: false } => {
                return Err(Error::script(
                    "expected a link error, but the program links",
                ));
            }
            Command::ActiveUniform(query) => {
                let program = linked(&mut self.program)?;
                resources::check_uniform(program.modules.program, &program.uniforms, query)?;
            }
        }
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        if self.state.clear_color.is_none() && self.state.clear_depth.is_none() {
            self.slip(Slip::EmptyClear)?;
        }
        self.slip(self.framebuffers.draw.slip())?;
        let target = &self.framebuffers.draw;
        if let Some(color) = self.state.clear_color {
            let attachments = target.colors.iter().flatten();
            for surface in attachments.flat_map(|first| first.layers(target.layers)) {
                // GL leaves this undefined for integers. Drivers take the floats' bits.
                (self.device).clear(surface.view, surface.rect, Color::from_floats(color))?;
            }
            self.capture.wrote_colors(target);
        }
        if let (Some(depth), Some(surface)) = (self.state.clear_depth, target.depth) {
            surface.fill(self.device, [depth; 4])?;
            self.capture.wrote_depth(surface);
        }
        Ok(())
    }

    /// A failed probe is noted, and the script goes on.
    fn probe(&mut self, probe: &Probe) -> Result<()> {
        self.capture.take_written(self.device)?;
        self.slip(self.probe_slip(probe)?)?;
        let read = &self.framebuffers.read;
        if read.samples > 1 && matches!(probe, Probe::Color(..) | Probe::Integer(..)) {
            let message = "a framebuffer with several samples must be blitted before it is probed";
            return Err(Error::script(message));
        }
        let mismatch = match *probe {
            Probe::Color(area, color) => {
                let rule = self.color_rule(color);
                probe::color(self.device, read.first_color()?, area, rule)?
            }
            Probe::Integer(area, expected) => {
                probe::integer(self.device, read.first_color()?, area, expected)?
            }
            Probe::Depth(area, expected) => {
                let missing = || Error::script("the framebuffer to probe has no depth buffer");
                probe::depth(self.device, read.depth.ok_or_else(missing)?, area, expected)?
            }
            Probe::Buffer(probe) => self.buffers.probe(self.device, probe)?,
            Probe::Feedback {
                slot,
                index,
                expected,
            } => {
                (self.buffers).probe_near(self.device, slot, index, expected, self.tolerance[0])?
            }
            Probe::Primitives(count, expected) => {
                self.queries.probe(self.device, count, expected)?
            }
        };
        let Some(mismatch) = mismatch.map(|message| Located::new(self.line, message)) else {
            return Ok(());
        };
        if matches!(probe, Probe::Color(_, color) if color.warn) {
            self.report.warning.get_or_insert(mismatch);
        } else {
            self.report.failed_probes += 1;
            if self.report.failed_probes <= MAX_MISMATCHES {
                self.report.mismatches.push(mismatch);
            }
        }
        Ok(())
    }

    fn color_rule(&self, probe: ColorProbe) -> probe::ColorRule {
        probe::ColorRule {
            probe,
            tolerance: self.tolerance,
            api: self.setup.api,
        }
    }

    /// Why a probe does not check what it seems to.
    fn probe_slip(&self, probe: &Probe) -> Result<Option<Slip<'a>>> {
        let read = &self.framebuffers.read;
        Ok(match *probe {
            Probe::Color(area, color) => {
                let surface = read.first_color()?;
                probe::area_slip(area, surface)?
                    .or_else(|| self.color_rule(color).slip(surface, area))
            }
            Probe::Integer(area, _) => probe::area_slip(area, read.first_color()?)?,
            Probe::Buffer(probe) => buffers::is_vacuous(probe).then_some(Slip::VacuousProbe),
            Probe::Feedback { .. } => self.tolerance[0]
                .is_infinite()
                .then_some(Slip::VacuousProbe),
            Probe::Depth(..) | Probe::Primitives(..) => None,
        })
    }
}

fn linked<T>(program: &mut Option<T>) -> Result<&mut T> {
    (program.as_mut()).ok_or_else(|| Error::script("this command needs a program that links"))
}
