//! The resources of each interface, with their properties.

use std::collections::BTreeMap;

use snout_compiler::reflection::{
    Block, BlockMember, Captured, DataType, Placement, Port, SubroutineUniform, Uniform,
    UniformStorage,
};
use snout_compiler::{Shader, Stage};

use super::type_enum::type_enum;
use super::{Asked, Result, no_such};
use crate::gl::script::query::{Answer, Interface, Place};
use crate::gl::uniform_names::Named;

const REFERENCES: &[(&str, Stage)] = &[
    ("REFERENCED_BY_VERTEX_SHADER", Stage::Vertex),
    ("REFERENCED_BY_TESS_CONTROL_SHADER", Stage::TessControl),
    ("REFERENCED_BY_TESS_EVALUATION_SHADER", Stage::TessEval),
    ("REFERENCED_BY_GEOMETRY_SHADER", Stage::Geometry),
    ("REFERENCED_BY_FRAGMENT_SHADER", Stage::Fragment),
    ("REFERENCED_BY_COMPUTE_SHADER", Stage::Compute),
];

const NONE: i32 = -1;

pub(super) fn number(value: impl TryInto<i32>) -> Answer<'static> {
    Answer::Number(value.try_into().unwrap_or(i32::MAX))
}

/// One entry in an interface's list.
#[derive(Clone, Default)]
pub(super) struct Resource {
    /// That of an array ends in `[0]`, unless it is empty.
    pub(super) name: String,
    pub(super) place: Option<Place>,
    /// Its index, if that is not its place in the list.
    pub(super) index: Option<u32>,
    /// The variables in a block or buffer, or the functions that a subroutine uniform can choose.
    pub(super) members: usize,
    pub(super) elements: u32,
    pub(super) locations_per_element: u32,
    properties: Vec<(&'static str, Answer<'static>)>,
}

impl Resource {
    fn named(name: String) -> Self {
        let length = name.len() + 1;
        let resource = Resource {
            name,
            ..Resource::default()
        };
        resource.with("NAME_LENGTH", length)
    }

    fn array(name: &str, array_size: Option<u32>) -> Self {
        let is_array = array_size.is_some() && !name.is_empty();
        let mut resource = Resource::named(format!("{name}{}", if is_array { "[0]" } else { "" }));
        resource.elements = array_size.unwrap_or(1);
        resource.locations_per_element = 1;
        resource.with("ARRAY_SIZE", array_size.unwrap_or(1))
    }

    fn variable(name: &str, ty: DataType, array_size: Option<u32>) -> Self {
        let mut resource = Resource::array(name, array_size);
        resource
            .properties
            .push(("TYPE", Answer::Enumerant(type_enum(ty).into())));
        resource
    }

    /// Gives it members by their indices, with the properties that count and that list them.
    fn listing(
        mut self,
        [count, list]: [&'static str; 2],
        indices: impl Iterator<Item = usize>,
    ) -> Self {
        let mut indices: Vec<_> = indices.map(|index| index as i32).collect();
        indices.sort_unstable();
        let members = indices.len();
        self.members = members;
        self.properties.push((list, Answer::numbers(indices)));
        self.with(count, members)
    }

    /// Makes it a block or a buffer.
    fn holding(self, variables: impl Iterator<Item = usize>, binding: u32) -> Self {
        self.at(Place::Binding(binding))
            .listing(["NUM_ACTIVE_VARIABLES", "ACTIVE_VARIABLES"], variables)
            .with("BUFFER_BINDING", binding)
    }

    fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.place = place.into();
        self
    }

    fn with(mut self, property: &'static str, value: impl TryInto<i32>) -> Self {
        self.properties.push((property, number(value)));
        self
    }

    fn with_optional(self, property: &'static str, value: Option<impl TryInto<i32>>) -> Self {
        match value {
            Some(value) => self.with(property, value),
            None => self.with(property, NONE),
        }
    }

    fn used_by(self, stages: &[Stage]) -> Self {
        let add = |this: Self, &(property, stage)| this.with(property, stages.contains(&stage));
        REFERENCES.iter().fold(self, add)
    }

    /// Only what is in a buffer of the application's has a placement.
    fn placed(self, block: Option<usize>, place: Option<Placement>) -> Self {
        self.with_optional("BLOCK_INDEX", block)
            .with_optional("OFFSET", place.map(|it| it.offset))
            .with_optional("ARRAY_STRIDE", place.map(|it| it.array_stride))
            .with_optional("MATRIX_STRIDE", place.map(|it| it.matrix_stride))
            .with("IS_ROW_MAJOR", place.is_some_and(|it| it.row_major))
    }

    pub(super) fn property(&self, name: &str) -> Result<Answer<'static>> {
        match self.properties.iter().find(|property| property.0 == name) {
            Some((_, answer)) => Ok(answer.clone()),
            None => Err(no_such("resource", name)),
        }
    }
}

impl<'a> Asked<'a> {
    /// The program's own shader for a stage.
    pub(super) fn shader(self, stage: Stage) -> Option<&'a Shader> {
        let mut shaders = self.program.shaders.iter();
        let shader = shaders.find(|it| it.stage() == stage && !it.is_supplied());
        shader.filter(|_| self.stage.is_none_or(|own| own == stage))
    }

    pub(super) fn resources(self, interface: Interface) -> Vec<Resource> {
        let reflection = self.reflection;
        let ports = reflection.ports.iter();
        match interface {
            Interface::Uniform => {
                let loose = reflection.uniforms.iter().map(Named::Loose);
                let members =
                    members(&reflection.uniform_blocks).map(|(block, it)| Named::Member(block, it));
                let builtin = reflection.builtin_uniforms.iter().map(Named::Loose);
                loose
                    .chain(members)
                    .chain(builtin)
                    .map(|it| self.uniform(it))
                    .collect()
            }
            Interface::BufferVariable => members(&reflection.storage_blocks)
                .map(|(block, it)| {
                    member(&reflection.storage_blocks, block, it)
                        .with("TOP_LEVEL_ARRAY_SIZE", it.top_level.size)
                        .with("TOP_LEVEL_ARRAY_STRIDE", it.top_level.stride)
                })
                .collect(),
            Interface::UniformBlock => {
                blocks(&reflection.uniform_blocks, reflection.uniforms.len())
            }
            Interface::StorageBlock => blocks(&reflection.storage_blocks, 0),
            Interface::CounterBuffer => self.counter_buffers(),
            Interface::Input => ports.flat_map(|it| &it.inputs).map(input).collect(),
            Interface::Output => ports.flat_map(|it| &it.outputs).map(output).collect(),
            Interface::FeedbackVarying => feedback_varyings(&reflection.captured),
            Interface::FeedbackBuffer => feedback_buffers(&reflection.captured),
            Interface::Subroutine(stage) => {
                let own = reflection.subroutines.iter().filter(|it| it.0 == stage);
                let resources = own.map(|(_, it)| Resource {
                    index: Some(it.index),
                    ..Resource::named(it.name.clone())
                });
                resources.collect()
            }
            Interface::SubroutineUniform(stage) => {
                let all = reflection.subroutine_uniforms.iter();
                all.filter(|it| it.stage == stage)
                    .map(subroutine_uniform)
                    .collect()
            }
        }
    }

    pub(super) fn uniform(self, named: Named<'_>) -> Resource {
        match named {
            Named::Loose(uniform) => self.loose_uniform(uniform),
            Named::Member(block, it) => member(&self.reflection.uniform_blocks, block, it)
                .with("LOCATION", NONE)
                .with("ATOMIC_COUNTER_BUFFER_INDEX", NONE),
        }
    }

    fn loose_uniform(self, uniform: &Uniform) -> Resource {
        let resource = Resource::variable(&uniform.name, uniform.ty, uniform.array_size)
            .with_optional("LOCATION", uniform.location)
            .used_by(&uniform.stages);
        let UniformStorage::Counter { binding, offset } = uniform.storage else {
            return resource
                .at(uniform.location.map(Place::Location))
                .placed(None, None)
                .with("ATOMIC_COUNTER_BUFFER_INDEX", NONE);
        };
        let mut buffers = self.reflection.counter_buffers.iter();
        let mut place = Placement::default();
        place.offset = offset;
        place.array_stride = uniform.array_size.map_or(0, |_| 4);
        resource
            .at(Place::Counter(binding, offset))
            .placed(None, Some(place))
            .with_optional(
                "ATOMIC_COUNTER_BUFFER_INDEX",
                buffers.position(|it| it.binding == binding),
            )
    }

    fn counter_buffers(self) -> Vec<Resource> {
        let reflection = self.reflection;
        let buffers = reflection.counter_buffers.iter().map(|buffer| {
            let is_in_it = |(_, uniform): &(usize, &Uniform)| match uniform.storage {
                UniformStorage::Counter { binding, .. } => binding == buffer.binding,
                _ => false,
            };
            let counters = reflection.uniforms.iter().enumerate().filter(is_in_it);
            let stages: Vec<_> = counters
                .clone()
                .flat_map(|it| &it.1.stages)
                .copied()
                .collect();
            Resource::default()
                .holding(counters.map(|it| it.0), buffer.binding)
                .with("BUFFER_DATA_SIZE", buffer.size)
                .used_by(&stages)
        });
        buffers.collect()
    }
}

fn port(port: &Port) -> Resource {
    let mut resource = Resource::variable(&port.name, DataType::Numeric(port.ty), port.array_size);
    resource.locations_per_element = u32::from(port.ty.columns) * port.ty.locations_per_column();
    let place = port.location.map(|it| Place::Pair(it, port.component));
    resource
        .at(place)
        .used_by(&[port.stage])
        .with_optional("LOCATION", port.location)
        .with("LOCATION_COMPONENT", port.component)
        .with("IS_PER_PATCH", port.patch)
}

fn input(input: &Port) -> Resource {
    let mut resource = port(input);
    // A column of an attribute takes one location, however wide it is.
    if input.stage == Stage::Vertex {
        resource.locations_per_element = input.ty.columns.into();
    }
    resource
}

fn output(output: &Port) -> Resource {
    let has_index = output.stage == Stage::Fragment && output.location.is_some();
    port(output).with_optional("LOCATION_INDEX", has_index.then_some(output.index))
}

fn subroutine_uniform(uniform: &SubroutineUniform) -> Resource {
    let choices = uniform.choices.iter().map(|it| it.index as usize);
    Resource::array(&uniform.name, uniform.array_size)
        .listing(
            ["NUM_COMPATIBLE_SUBROUTINES", "COMPATIBLE_SUBROUTINES"],
            choices,
        )
        .with("LOCATION", uniform.location)
}

/// `first` is the index of the first block's first member, in the list that has the members.
fn blocks(all: &[Block], first: usize) -> Vec<Resource> {
    let mut members = first..first;
    let resources = all.iter().map(|block| {
        if block.array_index == 0 {
            members = members.end..members.end + block.members.len();
        }
        let subscripts = block.subscripts.iter().filter(|_| !block.name.is_empty());
        let subscripts: String = subscripts.map(|index| format!("[{index}]")).collect();
        Resource::named(block.name.clone() + &subscripts)
            .holding(members.clone(), block.binding)
            .with("BUFFER_DATA_SIZE", block.size)
            .used_by(&block.stages)
    });
    resources.collect()
}

/// The members of an array of blocks are listed once, with its first element.
fn members(blocks: &[Block]) -> impl Iterator<Item = (usize, &BlockMember)> {
    let firsts = blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| block.array_index == 0);
    firsts.flat_map(|(index, block)| block.members.iter().map(move |member| (index, member)))
}

fn member(blocks: &[Block], index: usize, member: &BlockMember) -> Resource {
    let block = &blocks[index];
    Resource::variable(
        &member.name,
        DataType::Numeric(member.ty),
        member.array_size,
    )
    .at(Place::Pair(block.binding, member.placement.offset))
    .placed(Some(index), Some(member.placement))
    .used_by(&block.stages)
}

/// The stride of each buffer, by its binding.
fn buffers_of(captured: &[Captured]) -> BTreeMap<u32, u32> {
    captured.iter().map(|it| (it.buffer, it.stride)).collect()
}

fn feedback_varyings(captured: &[Captured]) -> Vec<Resource> {
    let buffers = buffers_of(captured);
    let varyings = captured.iter().map(|it| {
        Resource::variable(&it.name, DataType::Numeric(it.ty), it.array_size)
            .at(Place::Pair(it.buffer, it.offset))
            .with("OFFSET", it.offset)
            .with(
                "TRANSFORM_FEEDBACK_BUFFER_INDEX",
                buffers.range(..it.buffer).count(),
            )
    });
    varyings.collect()
}

fn feedback_buffers(captured: &[Captured]) -> Vec<Resource> {
    let buffers = buffers_of(captured).into_iter();
    let resources = buffers.map(|(binding, stride)| {
        let variables = (0..captured.len()).filter(|&index| captured[index].buffer == binding);
        Resource::default()
            .holding(variables, binding)
            .with("TRANSFORM_FEEDBACK_BUFFER_STRIDE", stride)
    });
    resources.collect()
}
