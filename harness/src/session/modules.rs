//! A program's SPIR-V, emitted once for each variant that a script needs.

use snout_compiler::{Program, Shader, Spirv, Stage, Variant};
use snout_device::{Device, ShaderDesc, ShaderId};

use super::Result;
use super::tools::command;
use super::tools::filter::{self, Filtered, SpirvFilter};
use crate::limits::{VARIANT_WORDS, VARIANTS};

/// A driver's statistics, each with its name.
type Figures = Vec<(String, u64)>;

/// The SPIR-V of one stage, for one or more variants.
#[derive(Debug)]
pub(crate) struct Module {
    pub(crate) stage: Stage,
    pub(crate) spirv: Spirv,
    /// What the filters made of it, once it has been through them.
    pub(crate) filtered: Option<Filtered>,
    /// Its id, once it has been given to the device.
    pub(crate) on_device: Option<ShaderId>,
    /// The variants that it serves. Most state changes only one stage, so they share the others.
    variants: Vec<Variant>,
}

impl Module {
    /// What runs.
    pub(crate) fn words(&self) -> &[u32] {
        match &self.filtered {
            Some(filtered) => &filtered.words,
            None => &self.spirv.words,
        }
    }

    fn description(&self, subgroup_size: Option<u32>) -> ShaderDesc<'_> {
        let mut description = ShaderDesc::new(self.stage, self.words());
        description.entry_point = &self.spirv.entry_point;
        description.specialization = &self.spirv.specialization;
        description.subgroup_size = subgroup_size;
        description
    }
}

/// A program, and the modules that have been made of it.
#[derive(Debug)]
pub(crate) struct Modules<'a> {
    pub(crate) program: &'a Program,
    /// What the script calls the pipeline, if it names those.
    pub(crate) name: Option<&'a str>,
    list: Vec<Module>,
    /// How often a stage was written as SPIR-V.
    emitted: u64,
    /// The words that those came to.
    words: u64,
    filters: &'a [SpirvFilter],
    /// By stage. Where there is none, the device chooses.
    pub(crate) subgroup_sizes: [Option<u32>; Stage::ALL.len()],
    /// Why a filter refused a module. No filter runs after that, so a slow one times out only once.
    refusal: Option<command::Error>,
}

impl<'a> Modules<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        Modules {
            program,
            name: None,
            list: Vec::new(),
            emitted: 0,
            words: 0,
            filters: &[],
            subgroup_sizes: [program.subgroup_size; _],
            refusal: None,
        }
    }

    /// Passes each module through these commands before it runs.
    pub(crate) fn through(self, filters: &'a [SpirvFilter]) -> Self {
        Modules { filters, ..self }
    }

    /// Gives each new module to the filters.
    pub(crate) fn apply_filters(&mut self) -> Result<()> {
        for module in self.list.iter_mut().filter(|it| it.filtered.is_none()) {
            if self.refusal.is_none() {
                let mut shaders = self.program.shaders.iter();
                let counted = shaders.any(|it| it.stage() == module.stage && it.unread().is_none());
                match filter::apply(self.filters, module.stage, &module.spirv, counted) {
                    Ok(filtered) => module.filtered = filtered,
                    Err(error) => self.refusal = Some(error),
                }
            }
        }
        Ok(self.refusal.clone().map_or(Ok(()), Err)?)
    }

    /// The modules of a stage, in the order of their first use.
    pub(crate) fn of(&self, stage: Stage) -> impl Iterator<Item = &Module> {
        self.list.iter().filter(move |module| module.stage == stage)
    }

    /// Gives each stage that has no module yet the one for `variant`.
    pub(crate) fn emit_unused(&mut self, variant: Variant) {
        for shader in &self.program.shaders {
            if self.of(shader.stage()).next().is_none() {
                self.emit(shader, variant);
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
        let index = self.emit(shader, variant);
        VARIANTS.check(self.emitted)?;
        VARIANT_WORDS.check(self.words)?;
        if self.list[index].on_device.is_none() {
            self.apply_filters()?;
            let module = &mut self.list[index];
            let description = module.description(self.subgroup_sizes[stage as usize]);
            module.on_device = Some(device.create_shader(&description)?);
        }
        Ok(self.list[index].on_device)
    }

    /// Has the device's own compiler take the modules for `variant`, and gives its figures.
    pub(crate) fn compile(
        &mut self,
        device: &mut dyn Device,
        variant: Variant,
    ) -> Result<Vec<(Stage, Figures)>> {
        let mut shaders = Vec::new();
        for &stage in Stage::ALL {
            shaders.extend(self.load(device, stage, variant)?);
        }
        let compiled = device.compile(&shaders)?.into_iter();
        let compiled = compiled.map(|statistics| (statistics.stage, statistics.figures));
        Ok(compiled.collect())
    }

    /// The place in the list of the module for a variant.
    fn emit(&mut self, shader: &Shader, variant: Variant) -> usize {
        let stage = shader.stage();
        let known = |module: &Module| module.stage == stage && module.variants.contains(&variant);
        if let Some(index) = self.list.iter().position(known) {
            return index;
        }
        let spirv = shader.spirv(&variant);
        self.emitted += 1;
        self.words += spirv.words.len() as u64;
        let equal = |module: &Module| module.stage == stage && module.spirv == spirv;
        let index = self.list.iter().position(equal).unwrap_or(self.list.len());
        if index == self.list.len() {
            self.list.push(Module {
                stage,
                spirv,
                filtered: None,
                on_device: None,
                variants: Vec::new(),
            });
        }
        self.list[index].variants.push(variant);
        index
    }
}
