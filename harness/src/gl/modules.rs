//! A program's SPIR-V, emitted once for each variant that a script needs.

use snout_compiler::{Api, Program, Shader, Spirv, Stage, Variant};
use snout_device::{Device, ShaderDesc, ShaderId};

use super::state::initial_variant;
use super::{Error, Result};

/// The SPIR-V of one stage, for one or more variants.
#[derive(Debug)]
pub(crate) struct Module {
    pub(crate) stage: Stage,
    pub(crate) spirv: Spirv,
    /// Its id, once it has been given to the device.
    pub(crate) on_device: Option<ShaderId>,
    /// Most state changes only one stage, so variants share the others.
    variants: Vec<Variant>,
}

/// A program, and the modules that have been made of it.
#[derive(Debug)]
pub(crate) struct Modules<'a> {
    pub(crate) program: &'a Program,
    list: Vec<Module>,
}

impl<'a> Modules<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        let list = Vec::new();
        Modules { program, list }
    }

    /// The modules of a stage, in the order of their first use.
    pub(crate) fn of(&self, stage: Stage) -> impl Iterator<Item = &Module> {
        self.list.iter().filter(move |module| module.stage == stage)
    }

    /// Gives each stage that has no module yet the one for GL's initial state.
    pub(crate) fn emit_unused(&mut self, api: Api) {
        for shader in &self.program.shaders {
            if self.of(shader.stage()).next().is_none() {
                self.emit(shader, initial_variant(api));
            }
        }
    }

    /// The device's shader for a stage, or `None` if the program lacks that stage.
    pub(super) fn load(
        &mut self,
        device: &mut dyn Device,
        stage: Stage,
        variant: Variant,
    ) -> Result<Option<ShaderId>> {
        let Some(shader) = self.program.shaders.iter().find(|s| s.stage() == stage) else {
            return Ok(None);
        };
        let module = self.emit(shader, variant);
        if module.on_device.is_none() {
            let description = ShaderDesc::new(device_stage(stage)?, &module.spirv.words);
            module.on_device = Some(device.create_shader(&description)?);
        }
        Ok(module.on_device)
    }

    fn emit(&mut self, shader: &Shader, variant: Variant) -> &mut Module {
        let stage = shader.stage();
        let known = |module: &Module| module.stage == stage && module.variants.contains(&variant);
        if let Some(index) = self.list.iter().position(known) {
            return &mut self.list[index];
        }
        let spirv = shader.spirv(&variant);
        let equal = |module: &Module| module.stage == stage && module.spirv == spirv;
        let index = self.list.iter().position(equal).unwrap_or(self.list.len());
        if index == self.list.len() {
            self.list.push(Module {
                stage,
                spirv,
                on_device: None,
                variants: Vec::new(),
            });
        }
        self.list[index].variants.push(variant);
        &mut self.list[index]
    }
}

/// The stages that draws and dispatches know how to use.
pub(super) fn device_stage(stage: Stage) -> Result<snout_device::Stage> {
    match stage {
        Stage::Vertex => Ok(snout_device::Stage::Vertex),
        Stage::Fragment => Ok(snout_device::Stage::Fragment),
        Stage::Compute => Ok(snout_device::Stage::Compute),
        Stage::Geometry => Err(Error::Unsupported("geometry shaders")),
        _ => Err(Error::Unsupported("tessellation")),
    }
}
