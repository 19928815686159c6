//! GL as a layer on the session: runs a script's commands as Vulkan-shaped work.
//!
//! A `Context` holds what a GL context would: uniform values, bound buffers and textures,
//! framebuffers and fixed state. Each draw gathers all of it afresh, and hands it to the
//! session. The shaders' half of GL is the compiler's: it tells us through its reflection
//! where each uniform, attribute and piece of built-in state goes, and makes a variant of the code
//! for the state that Vulkan cannot express.
//!
//! Row 0 of every image is GL's bottom row. Nothing is flipped but the front face.

mod attachments;
mod bindings;
mod buffers;
mod clear;
mod descriptors;
mod dispatch;
mod draw;
mod fixed_state;
mod framebuffer;
mod list;
mod matrix;
pub(crate) mod offer;
mod output;
mod patterns;
mod primitives;
mod probe;
mod refusals;
mod resources;
mod samplers;
mod sampling;
pub(crate) mod script;
pub(crate) mod slip;
mod staged;
mod state;
#[cfg(test)]
mod tests;
mod textures;
mod uniform_names;
mod uniforms;
mod vertices;

use rustc_hash::FxHashSet;
use snout_compiler::Api;
use snout_device::Device;

use crate::session::{Error, Located, Modules, Report, Result, Rgba, Session};
use buffers::Buffers;
use draw::Linked;
use framebuffer::Framebuffers;
use list::DisplayList;
use samplers::Samplers;
use script::command::Command;
use script::{Requirements, Script};
use slip::{Slip, Slips};
use state::State;
use textures::Textures;

pub(crate) use state::initial_variant;
pub(crate) use vertices::RECT_INPUTS;

/// piglit's tolerance, until a `tolerance` command.
const DEFAULT_TOLERANCE: Rgba = [0.01; 4];

/// How a script is to be run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup<'a> {
    pub(crate) api: Api,
    pub(crate) requirements: &'a Requirements<'a>,
    pub(crate) script: &'a Script<'a>,
    pub(crate) capture_outputs: bool,
}

/// Runs a script on a freshly reset device. `modules` is `None` for a program that did not link.
pub(crate) fn run<'a>(
    setup: Setup<'a>,
    modules: Option<&mut Modules<'a>>,
    device: &mut dyn Device,
) -> Report {
    let mut session = Session::new(device, setup.capture_outputs);
    let window = setup.requirements.window_size;
    session.line = window.line;
    let framebuffers = match Framebuffers::new(&mut session, setup.requirements) {
        Ok(framebuffers) => framebuffers,
        Err(error) => return session.finish(Err(error)),
    };
    let mut context = Context {
        setup,
        session,
        program: None,
        state: State::new(setup.api, window.value),
        buffers: Buffers::default(),
        textures: Textures::new(setup.api),
        samplers: Samplers::default(),
        framebuffers,
        tolerance: DEFAULT_TOLERANCE,
        list: DisplayList::default(),
        slips: Slips::default(),
    };
    let used = modules.map_or(Ok(()), |modules| context.use_program(modules));
    let ran = used.and_then(|()| context.run_commands());
    Report {
        slips: context.slips.records(),
        ..context.session.finish(ran)
    }
}

/// `'a` is the life of the test and its program, and `'r` that of one run.
struct Context<'a, 'r> {
    setup: Setup<'a>,
    session: Session<'a, 'r>,
    program: Option<Linked<'a>>,
    state: State,
    buffers: Buffers,
    textures: Textures,
    samplers: Samplers,
    framebuffers: Framebuffers,
    tolerance: Rgba,
    list: DisplayList<'a>,
    /// The slips that running the commands showed.
    slips: Slips<'a>,
}

impl<'a, 'r> Context<'a, 'r> {
    /// Makes the program's pipeline, and feeds it the vertex data.
    fn use_program(&mut self, modules: &'r mut Modules<'a>) -> Result<()> {
        if let Some(data) = &self.setup.script.vertex_data {
            self.session.line = data.line;
        }
        for size in &mut modules.subgroup_sizes {
            *size = offer::subgroup_size(&self.setup.requirements.conditions, *size);
        }
        let program = Linked::new(self.setup, modules, &mut self.session)?;
        self.slip(program.vertex_slip())?;
        self.program = Some(program);
        Ok(())
    }

    fn run_commands(&mut self) -> Result<()> {
        for command in &self.setup.script.commands.list {
            self.session.line = command.line;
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
            Some(slip) => {
                let noted = self.slips.note(self.session.line, slip);
                noted.map_err(|slip| Error::script(slip.to_string()))
            }
            None => Ok(()),
        }
    }

    fn execute(&mut self, command: &Located<Command<'a>>) -> Result<()> {
        self.session.line = command.line;
        self.slip(refusals::refusal(self.setup.api, &command.value))?;
        if let Some(program) = &mut self.program {
            program.descriptors.check(&command.value)?;
        }
        match &command.value {
            Command::Uniform(uniform) => {
                let values = &self.setup.script.commands.values[uniform.values.clone()];
                let uniforms = &mut linked(&mut self.program)?.uniforms;
                let slip = uniforms.set(uniform.name, uniform.ty, values)?;
                self.slip(slip)?;
            }
            Command::UniformAddress(name, address) => {
                let address = self.buffers.address(&mut self.session, *address)?;
                let uniforms = &mut linked(&mut self.program)?.uniforms;
                let slip = uniforms.set_address(name, address)?;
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
            Command::ActiveProgram(stage) => {
                linked(&mut self.program)?.uniforms.activate(*stage)?
            }
            Command::Query(query) => {
                resources::check(self.program.as_ref(), self.setup.requirements, query)?;
            }
            Command::Set(setting) => self.state.set(*setting, self.framebuffers.draw.size()),
            Command::Clear => self.clear()?,
            Command::Draw(draw) => self.draw(draw)?,
            Command::Compute { groups, size } => self.dispatch(*groups, *size)?,
            Command::Buffer(slot, command) => {
                self.buffers.execute(&mut self.session, *slot, *command)?
            }
            Command::Texture(texture) => {
                if let Some(deleted) = self.textures.create(&mut self.session, texture)? {
                    self.framebuffers.detach(deleted);
                }
            }
            Command::TexelBuffer { unit, format, slot } => {
                let buffer = self.buffers.get(*slot)?;
                if let Some(deleted) = self.textures.bind_buffer(*unit, buffer, *format) {
                    self.framebuffers.detach(deleted);
                }
            }
            Command::TextureParameter(target, parameter) => {
                let slip = self.textures.set(*target, *parameter);
                self.slip(slip)?;
            }
            Command::SamplerParameter(descriptor, parameter) => {
                self.samplers.set(*descriptor, *parameter)
            }
            Command::Redirect(name, descriptor) => {
                linked(&mut self.program)?
                    .uniforms
                    .redirect(name, *descriptor)?;
            }
            Command::BindImage { unit, format } => self.textures.bind_image(*unit, *format)?,
            Command::Framebuffer(binding, wanted) => self.bind_framebuffer(*binding, wanted)?,
            Command::Blit { is_linear } => self.blit(*is_linear)?,
            Command::Subroutine {
                stage,
                uniform,
                function,
            } => {
                let uniforms = &mut linked(&mut self.program)?.uniforms;
                uniforms.choose(*stage, uniform, function)?;
            }
            Command::List(command) => self.use_list(*command)?,
            Command::Reload => linked(&mut self.program)?.uniforms.reset(),
            Command::Tolerance { values, channels } => {
                self.tolerance[..*channels].copy_from_slice(&values[..*channels]);
            }
            Command::Probe(probe) => self.probe(*probe)?,
            Command::Link { success: true } => drop(linked(&mut self.program)?),
            Command::Link { success: false } if self.program.is_none() => {}
            Command::Link { success: false } => {
                return Err(Error::script(
                    "expected a link error, but the program links",
                ));
            }
            Command::ActiveUniform(query) => {
                resources::check_uniform(linked(&mut self.program)?, query)?;
            }
        }
        Ok(())
    }
}

fn linked<T>(program: &mut Option<T>) -> Result<&mut T> {
    let missing = || Error::script("this command needs a program that links");
    program.as_mut().ok_or_else(missing)
}

/// The things that a message offers in place of an unknown one.
fn listed(all: impl Iterator<Item = String>) -> String {
    const MOST: usize = 24;
    let mut seen = FxHashSet::default();
    let mut distinct = all.filter(|item| seen.insert(item.clone()));
    let shown: Vec<_> = distinct.by_ref().take(MOST).collect();
    match distinct.count() {
        _ if shown.is_empty() => "none".to_owned(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
