//! SPIR-V for GL (`ARB_gl_spirv`), whose variables are given homes in Vulkan's terms.
//!
//! Stages share a loose uniform by its location, and a block or a counter by its binding. GL
//! numbers each kind of binding apart, so every descriptor gets a new one.

mod buffers;
mod uniforms;

use rustc_hash::FxHashMap;
use snout_spirv::Id;
use spirv::{ExecutionMode, StorageClass};

use super::code::{self, Purpose, Setting};
use super::interface::Numbering;
use super::module::{Binary, Module};
use super::{Result, in_stage, support};
use crate::front::{Linked, LinkedShader, Options, Origin, stages};
use crate::interface::hooks::Hooks;
use crate::interface::reflection::{DEFAULT_BLOCK_BINDING, Ports, Reflection, State, StateSlot};
use crate::{ProgramSource, Stage};

/// Where the variables of one stage live.
#[derive(Clone, Debug, Default)]
pub(super) struct Homes {
    pub(super) variables: FxHashMap<Id, Home>,
    /// The size of the default block in words, a multiple of four.
    pub(super) default_words: u32,
    /// The word of the default block that holds the framebuffer's height.
    pub(super) height: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) enum Home {
    /// Its numbers are packed in the default block from `word` on. Its samplers and images make
    /// one array for each type.
    Loose {
        word: u32,
        arrays: Vec<TextureArray>,
    },
    /// In the storage buffer at `binding`, from `word` on.
    Counter {
        binding: u32,
        word: u32,
    },
    Block {
        binding: u32,
    },
    Attribute {
        location: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TextureArray {
    pub(super) ty: Id,
    pub(super) binding: u32,
    pub(super) length: u32,
}

#[derive(Default)]
struct Linker {
    reflection: Reflection,
    default_block: Vec<u32>,
    by_location: FxHashMap<u32, uniforms::Placed>,
    /// The place in [`Reflection::uniforms`] of the counter at each binding and offset.
    counters: FxHashMap<(u32, u32), usize>,
    bindings: u32,
}

/// Compiles and links a program. `binaries` are in pipeline order.
pub(super) fn translate(
    binaries: &[Binary],
    source: &ProgramSource<'_>,
    options: Options,
) -> Result<Linked> {
    let modules = binaries.iter().map(|it| in_stage(it.stage, read(it)));
    let modules = modules.collect::<Result<Vec<_>>>()?;
    let present: Vec<Stage> = binaries.iter().map(|binary| binary.stage).collect();
    stages::check(&present, source)?;

    let mut linker = Linker::default();
    let homes = modules
        .iter()
        .map(|it| in_stage(it.stage, linker.place(it)));
    let homes = homes.collect::<Result<Vec<_>>>()?;
    let reflection = linker.finish()?;

    let mut shaders = Vec::new();
    for (module, mut homes) in modules.iter().zip(homes) {
        homes.default_words = reflection.default_block.len() as u32 / 4;
        shaders.push(in_stage(module.stage, shader(module, &homes, options))?);
    }
    stages::connect(&mut shaders, source)?;
    Ok(Linked {
        shaders,
        reflection,
        warnings: Vec::new(),
    })
}

fn read(binary: &Binary) -> Result<Module<'_>> {
    let module = Module::read(binary)?;
    support::check(&module)?;
    support::check_for_gl(&module)?;
    module.check_specialization(&binary.specialization)?;
    Ok(module)
}

fn shader(module: &Module<'_>, homes: &Homes, options: Options) -> Result<LinkedShader> {
    let setting = Setting {
        gl: Some(homes),
        ..Setting::new(Purpose::Compiling, options)
    };
    Ok(LinkedShader {
        module: code::read(module, setting)?.module,
        supplied: false,
        hooks: Hooks::default(),
        varyings: module.list_varyings()?,
        origin: Origin::Spirv,
    })
}

impl Linker {
    /// Takes the next stage.
    fn place(&mut self, module: &Module<'_>) -> Result<Homes> {
        let mut homes = Homes::default();
        self.list_ports(module)?;
        self.place_attributes(module, &mut homes)?;
        for variable in module.variables.iter().filter(|it| module.is_used(it)) {
            let home = match variable.class {
                StorageClass::UniformConstant => self.loose(module, variable)?,
                StorageClass::AtomicCounter => self.counter(module, variable)?,
                StorageClass::Uniform | StorageClass::StorageBuffer => {
                    self.block(module, variable)?
                }
                _ => continue,
            };
            homes.variables.insert(variable.id, home);
        }
        if module.stage == Stage::Fragment && module.has_mode(ExecutionMode::OriginUpperLeft) {
            let word = self.default_block.len() as u32;
            self.default_block.push(0);
            self.reflection.state.push(StateSlot {
                state: State::FramebufferHeight,
                offset: word * 4,
            });
            homes.height = Some(word);
        }
        Ok(homes)
    }

    /// The inputs are those of the first stage, and the outputs those of the last one so far.
    fn list_ports(&mut self, module: &Module<'_>) -> Result<()> {
        let numbering = match module.stage {
            Stage::Vertex => Numbering::Attributes,
            _ => Numbering::Declared,
        };
        let reflection = &mut self.reflection;
        let inputs = match reflection.ports.take() {
            Some(earlier) => earlier.inputs,
            None => module.list_ports(StorageClass::Input, numbering)?,
        };
        let outputs = module.list_ports(StorageClass::Output, Numbering::Declared)?;
        reflection.ports = Some(Ports { inputs, outputs });
        reflection.outputs = module.list_colors()?;
        if module.stage < Stage::Fragment {
            reflection.captured = module.list_captured()?;
        }
        Ok(())
    }

    /// A wide column takes one location in GL and two on the device, which moves those after it.
    fn place_attributes(&mut self, module: &Module<'_>, homes: &mut Homes) -> Result<()> {
        let mut shift = 0;
        for (variable, mut attribute) in module.list_attributes(Numbering::Attributes)? {
            attribute.device_location += shift;
            shift += attribute.slots() * (attribute.ty.locations_per_column() - 1);
            let location = attribute.device_location;
            let home = homes.variables.entry(variable.id);
            home.or_insert(Home::Attribute { location });
            self.reflection.attributes.push(attribute);
        }
        Ok(())
    }

    fn next_binding(&mut self) -> u32 {
        self.bindings += 1;
        DEFAULT_BLOCK_BINDING + self.bindings
    }

    fn finish(mut self) -> Result<Reflection> {
        self.settle_locations()?;
        let mut words = self.default_block;
        words.resize(words.len().next_multiple_of(4), 0);
        Ok(Reflection {
            default_block: words.into_iter().flat_map(u32::to_le_bytes).collect(),
            ..self.reflection
        })
    }
}
