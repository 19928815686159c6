//! Joins the stages' interfaces, and decides where each variable lives on the device.
//!
//! Stages share a loose uniform by its location, and a block or a counter by its binding. GL
//! numbers each kind of binding apart, so every descriptor gets a new one.

use std::ops::Range;

use rustc_hash::FxHashMap;
use snout_spirv::Id;
use spirv::{ExecutionMode, StorageClass};

use super::module::Module;
use super::reflect::{Resource, ResourceKind, numeric};
use super::types::Leaf;
use super::{Result, in_stage};
use crate::interface::reflection::{
    Attribute, AttributeSource, Block, BlockMember, CounterBuffer, DEFAULT_BLOCK_BINDING, DataType,
    Descriptor, FragmentOutput, Placement, Ports, Reflection, State, StateSlot, Uniform,
    UniformStorage,
};
use crate::{Api, CompileError, Diagnostic, ProgramSource, Stage, limits};

/// Where the variables of one stage live.
#[derive(Clone, Debug, Default)]
pub(super) struct Homes {
    pub(super) variables: FxHashMap<Id, Home>,
    /// The size of the default block in words, a multiple of four.
    pub(super) default_words: u32,
    /// The word of the default block that holds the framebuffer's height.
    pub(super) height: Option<u32>,
    pub(super) feeds_rasterizer: bool,
    /// Whether its built-ins, locations and bindings already mean what the device's do.
    pub(super) is_vulkan: bool,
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

/// A loose uniform that an earlier stage has.
struct Placed {
    word: u32,
    bindings: Vec<u32>,
    /// Its leaves in [`Reflection::uniforms`].
    uniforms: Range<usize>,
}

#[derive(Default)]
struct Linker {
    reflection: Reflection,
    default_block: Vec<u32>,
    by_location: FxHashMap<u32, Placed>,
    /// The place in [`Reflection::uniforms`] of the counter at each binding and offset.
    counters: FxHashMap<(u32, u32), usize>,
    bindings: u32,
}

/// `modules` are in pipeline order.
pub(super) fn link(
    modules: &[Module],
    source: &ProgramSource<'_>,
) -> Result<(Reflection, Vec<Homes>)> {
    check_stages(modules, source.separable)?;
    let mut linker = Linker::default();
    let mut all = Vec::new();
    let last_with_vertices = modules.iter().rposition(|it| it.stage < Stage::Fragment);
    let mut ports = Ports::default();
    for (index, module) in modules.iter().enumerate() {
        let named = |error| in_stage(error, module.stage);
        let mut homes = linker
            .place_stage(module, source.api == Api::Vulkan)
            .map_err(named)?;
        homes.feeds_rasterizer = Some(index) == last_with_vertices;
        if homes.feeds_rasterizer {
            linker.reflection.captured = module.captured().map_err(named)?;
        }
        ports.outputs = module.all_ports(StorageClass::Output).map_err(named)?;
        if index == 0 {
            ports.inputs = module.all_ports(StorageClass::Input).map_err(named)?;
        }
        all.push(homes);
    }
    linker.settle_locations()?;

    let mut reflection = linker.reflection;
    let mut words = linker.default_block;
    words.resize(words.len().next_multiple_of(4), 0);
    for homes in &mut all {
        homes.default_words = words.len() as u32;
    }
    reflection.default_block = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let colors = ports
        .outputs
        .iter()
        .filter(|port| port.stage == Stage::Fragment);
    reflection.outputs.extend(colors.filter_map(|port| {
        Some(FragmentOutput {
            name: String::new(),
            ty: port.ty,
            array_size: port.array_size,
            location: port.location?,
            index: port.index,
        })
    }));
    reflection.ports = Some(ports);
    Ok((reflection, all))
}

fn check_stages(modules: &[Module], separable: bool) -> Result<()> {
    use Stage::{Compute, Geometry, TessControl, TessEval, Vertex};
    let has = |stage| modules.iter().any(|module| module.stage == stage);
    if let Some([module, _]) = modules.array_windows().find(|[a, b]| a.stage == b.stage) {
        let stage = module.stage;
        return Err(failure(format!("the {stage} stage has two SPIR-V modules")));
    }
    if has(Compute) && modules.len() > 1 {
        return Err(failure(
            "a compute shader cannot be linked with other stages",
        ));
    }
    for (stage, needed) in [
        (Geometry, Vertex),
        (TessEval, Vertex),
        (TessControl, TessEval),
    ] {
        if !separable && has(stage) && !has(needed) {
            return Err(failure(format!("a {stage} shader needs a {needed} shader")));
        }
    }
    Ok(())
}

impl Linker {
    fn place_stage(&mut self, module: &Module, is_vulkan: bool) -> Result<Homes> {
        let mut homes = Homes {
            is_vulkan,
            ..Homes::default()
        };
        if module.stage == Stage::Vertex {
            self.place_attributes(module, &mut homes)?;
        }
        if is_vulkan {
            return Ok(homes);
        }
        for resource in module.resources()? {
            let home = match resource.kind {
                ResourceKind::Loose { location } => self.loose(module, &resource, location)?,
                ResourceKind::Counter { offset } => self.counter(module, &resource, offset)?,
                ResourceKind::Block {
                    is_storage,
                    ref dimensions,
                    size,
                } => self.block(module.stage, &resource, is_storage, dimensions, size)?,
            };
            homes.variables.insert(resource.variable.id, home);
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

    fn next_binding(&mut self) -> u32 {
        self.bindings += 1;
        DEFAULT_BLOCK_BINDING + self.bindings
    }

    fn loose(
        &mut self,
        module: &Module,
        resource: &Resource,
        location: Option<u32>,
    ) -> Result<Home> {
        let mut arrays = texture_arrays(&resource.leaves)?;
        if let Some(location) = location
            && let Some(placed) = self.by_location.get(&location)
        {
            let uniforms = &mut self.reflection.uniforms[placed.uniforms.clone()];
            let theirs = uniforms.iter().map(|it| (it.ty, it.array_size));
            let ours = resource.leaves.iter().map(|it| (it.ty, it.array_size));
            if !theirs.eq(ours) || arrays.len() != placed.bindings.len() {
                let message = format!("uniforms of different types have location {location}");
                return Err(failure(message));
            }
            uniforms
                .iter_mut()
                .for_each(|uniform| uniform.stages.push(module.stage));
            for (array, &binding) in arrays.iter_mut().zip(&placed.bindings) {
                array.binding = binding;
            }
            let word = placed.word;
            return Ok(Home::Loose { word, arrays });
        }

        let word = self.default_block.len() as u32;
        let variable = resource.variable;
        let end = word.saturating_add(module.words(variable.ty));
        check_gl_limit("uniform components", end, limits::UNIFORM_COMPONENTS)?;
        if let Some(initializer) = variable.initializer {
            module.constant_words(initializer, variable.ty, &mut self.default_block)?;
        }
        self.default_block.resize(end as usize, 0);
        for array in &mut arrays {
            array.binding = self.next_binding();
        }
        let first = self.reflection.uniforms.len();
        self.list_loose(module, resource, location, word, &arrays);
        let placed = Placed {
            word,
            bindings: arrays.iter().map(|array| array.binding).collect(),
            uniforms: first..self.reflection.uniforms.len(),
        };
        self.by_location.extend(location.map(|it| (it, placed)));
        Ok(Home::Loose { word, arrays })
    }

    fn list_loose(
        &mut self,
        module: &Module,
        resource: &Resource,
        mut location: Option<u32>,
        mut word: u32,
        arrays: &[TextureArray],
    ) {
        let mut unit = resource.binding;
        let mut filled = vec![0; arrays.len()];
        for leaf in &resource.leaves {
            let advance = |number: &mut Option<u32>| {
                std::mem::replace(number, number.map(|it| it.saturating_add(leaf.count())))
            };
            let storage = match arrays.iter().position(|array| array.ty == leaf.id) {
                Some(index) => {
                    let binding = arrays[index].binding;
                    let element = filled[index];
                    filled[index] += leaf.count();
                    UniformStorage::Opaque {
                        descriptor: Descriptor::in_first_set(binding, element),
                        unit: advance(&mut unit),
                    }
                }
                None => UniformStorage::DefaultBlock(packed(leaf, word)),
            };
            word += module.words(leaf.id) * leaf.count();
            self.reflection.uniforms.push(Uniform {
                name: String::new(),
                ty: leaf.ty,
                array_size: leaf.array_size,
                location: advance(&mut location),
                storage,
                stages: vec![module.stage],
            });
        }
    }

    /// Checks the locations that were given, and puts the other uniforms after them.
    fn settle_locations(&mut self) -> Result<()> {
        let uniforms = self.reflection.uniforms.iter_mut();
        let mut uniforms: Vec<_> = uniforms
            .filter(|it| it.ty != DataType::AtomicCounter)
            .collect();
        uniforms.sort_by_key(|uniform| (uniform.location.is_none(), uniform.location));
        let mut free = 0;
        for uniform in uniforms {
            let location = *uniform.location.get_or_insert(free);
            if location < free {
                return Err(failure(format!("two uniforms have location {location}")));
            }
            free = location.saturating_add(uniform.array_size.unwrap_or(1));
        }
        check_gl_limit("uniform locations", free, limits::MAX_UNIFORM_LOCATIONS)
    }

    fn counter(&mut self, module: &Module, resource: &Resource, first: u32) -> Result<Home> {
        let binding = resource.binding.unwrap_or(0);
        let end = first.saturating_add(module.words(resource.variable.ty).saturating_mul(4));
        check_gl_limit(
            "bytes of counters",
            end,
            limits::MAX_ATOMIC_COUNTER_BUFFER_SIZE,
        )?;
        let bindings = limits::MAX_ATOMIC_COUNTER_BUFFER_BINDINGS;
        check_gl_limit("counter bindings", binding.saturating_add(1), bindings)?;

        let mut offset = first;
        for leaf in &resource.leaves {
            let uniforms = &mut self.reflection.uniforms;
            let index = *self
                .counters
                .entry((binding, offset))
                .or_insert(uniforms.len());
            if index == uniforms.len() {
                uniforms.push(Uniform {
                    name: String::new(),
                    ty: DataType::AtomicCounter,
                    array_size: leaf.array_size,
                    location: None,
                    storage: UniformStorage::Counter { binding, offset },
                    stages: Vec::new(),
                });
            }
            uniforms[index].stages.push(module.stage);
            offset += module.words(leaf.id) * 4 * leaf.count();
        }

        let buffers = &self.reflection.counter_buffers;
        let index = buffers.partition_point(|buffer| buffer.binding < binding);
        if buffers.get(index).is_none_or(|it| it.binding != binding) {
            let buffer = CounterBuffer {
                binding,
                descriptor: Descriptor::in_first_set(self.next_binding(), 0),
                size: 0,
            };
            self.reflection.counter_buffers.insert(index, buffer);
        }
        let buffer = &mut self.reflection.counter_buffers[index];
        buffer.size = buffer.size.max(end);
        Ok(Home::Counter {
            binding: buffer.descriptor.binding,
            word: first / 4,
        })
    }

    fn block(
        &mut self,
        stage: Stage,
        resource: &Resource,
        is_storage: bool,
        dimensions: &[u32],
        size: u32,
    ) -> Result<Home> {
        let count = dimensions.iter().copied().fold(1, u32::saturating_mul);
        let first = resource.binding.unwrap_or(0);
        let (bindings, bytes) = match is_storage {
            true => (
                limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
                limits::MAX_SHADER_STORAGE_BLOCK_SIZE,
            ),
            false => (
                limits::MAX_UNIFORM_BUFFER_BINDINGS,
                limits::MAX_UNIFORM_BLOCK_SIZE,
            ),
        };
        check_gl_limit("block bindings", first.saturating_add(count), bindings)?;
        check_gl_limit("bytes in a block", size, bytes)?;
        let members = resource.leaves.iter().map(block_member);
        let members = members.collect::<Result<Vec<_>>>()?;

        let fresh = self.next_binding();
        let blocks = match is_storage {
            true => &mut self.reflection.storage_blocks,
            false => &mut self.reflection.uniform_blocks,
        };
        let binding_of = |block: &Block| block.descriptor.map(|descriptor| descriptor.binding);
        let is_same = |block: &&Block| {
            let mut array = blocks
                .iter()
                .filter(|it| binding_of(it) == binding_of(block));
            (block.binding, block.array_index) == (first, 0)
                && block.members == members
                && array.nth(count as usize - 1).is_some()
        };
        let binding = blocks
            .iter()
            .find(is_same)
            .and_then(binding_of)
            .unwrap_or(fresh);
        if binding == fresh {
            blocks.extend((0..count).map(|element| Block {
                name: String::new(),
                subscripts: Block::subscripts_of(element, dimensions),
                array_index: element,
                binding: first + element,
                descriptor: Some(Descriptor::in_first_set(binding, element)),
                size: size.next_multiple_of(16),
                members: members.clone(),
                stages: Vec::new(),
            }));
        }
        for block in blocks
            .iter_mut()
            .filter(|it| binding_of(it) == Some(binding))
        {
            block.stages.push(stage);
        }
        check_gl_limit("blocks", blocks.len() as u32, bindings)?;
        Ok(Home::Block { binding })
    }

    /// A wide column takes one location in GL and two on the device, which moves those after it.
    fn place_attributes(&mut self, module: &Module, homes: &mut Homes) -> Result<()> {
        let mut inputs = Vec::new();
        for variable in module.ports(StorageClass::Input) {
            let ports = module.ports_of(variable)?.into_iter();
            inputs.extend(ports.filter_map(|port| Some((port.location?, variable.id, port))));
        }
        inputs.sort_by_key(|input| input.0);
        let mut shift = 0;
        for (location, id, port) in inputs {
            let slots = port
                .array_size
                .unwrap_or(1)
                .saturating_mul(port.ty.columns.into());
            let end = location.saturating_add(slots);
            check_gl_limit("vertex attributes", end, limits::MAX_VERTEX_ATTRIBS)?;
            let device_location = location + shift;
            if !homes.is_vulkan {
                shift += slots * (port.ty.locations_per_column() - 1);
            }
            homes.variables.entry(id).or_insert(Home::Attribute {
                location: device_location,
            });
            self.reflection.attributes.push(Attribute {
                name: String::new(),
                ty: port.ty,
                array_size: port.array_size,
                source: AttributeSource::Generic(location),
                device_location,
            });
        }
        Ok(())
    }
}

/// The arrays that the samplers and images among some leaves need, still without bindings.
fn texture_arrays(leaves: &[Leaf]) -> Result<Vec<TextureArray>> {
    let mut arrays: Vec<TextureArray> = Vec::new();
    let mut total: u32 = 0;
    for leaf in leaves.iter().filter(|leaf| numeric(leaf).is_err()) {
        total = total.saturating_add(leaf.count());
        check_gl_limit(
            "samplers and images",
            total,
            limits::SAMPLERS + limits::IMAGES,
        )?;
        match arrays.iter_mut().find(|array| array.ty == leaf.id) {
            Some(array) => array.length += leaf.count(),
            None => arrays.push(TextureArray {
                ty: leaf.id,
                binding: 0,
                length: leaf.count(),
            }),
        }
    }
    Ok(arrays)
}

/// The placement of a leaf that has no padding.
fn packed(leaf: &Leaf, word: u32) -> Placement {
    let mut placement = Placement {
        offset: word * 4,
        ..Placement::default()
    };
    if let DataType::Numeric(ty) = leaf.ty {
        let column = ty.words_per_column() * 4;
        placement.matrix_stride = if ty.columns > 1 { column } else { 0 };
        placement.array_stride = leaf
            .array_size
            .map_or(0, |_| column * u32::from(ty.columns));
    }
    placement
}

pub(super) fn block_member(leaf: &Leaf) -> Result<BlockMember> {
    Ok(BlockMember {
        name: String::new(),
        ty: numeric(leaf)?,
        array_size: leaf.array_size,
        placement: leaf.placement,
        top_level: leaf.top_level,
    })
}

fn failure(message: impl Into<String>) -> CompileError {
    CompileError::Link(vec![Diagnostic::error(message)])
}

/// Going past one of GL's limits is a link error.
fn check_gl_limit(name: &'static str, count: u32, limit: i32) -> Result<()> {
    if count <= limit.cast_unsigned() {
        return Ok(());
    }
    Err(failure(format!(
        "the program needs {count} {name}, over the limit of {limit}"
    )))
}
