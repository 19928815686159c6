//! The resources of each interface, with their properties.

use std::collections::BTreeMap;

use snout_compiler::reflection::{
    AttributeSource, Block, BlockMember, Captured, DataType, NumericType, Placement, Uniform,
    UniformStorage,
};
use snout_compiler::{Shader, Stage};

use super::type_enum::type_enum;
use super::{Asked, Error, Result, no_such};
use crate::gl::script::query::{Answer, Interface, Place};
use crate::gl::uniforms::Named;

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
#[derive(Default)]
pub(super) struct Resource {
    /// That of an array ends in `[0]`, unless it is empty.
    pub(super) name: String,
    pub(super) place: Option<Place>,
    /// The number of variables in a block or buffer.
    pub(super) variables: Option<usize>,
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

    fn variable(name: &str, ty: DataType, array_size: Option<u32>) -> Self {
        let is_array = array_size.is_some() && !name.is_empty();
        let mut resource = Resource::named(format!("{name}{}", if is_array { "[0]" } else { "" }));
        resource.elements = array_size.unwrap_or(1);
        resource.locations_per_element = 1;
        (resource.properties).push(("TYPE", Answer::Enumerant(type_enum(ty).into())));
        resource.with("ARRAY_SIZE", array_size.unwrap_or(1))
    }

    /// Makes it a block or a buffer.
    fn holding(mut self, variables: usize, binding: u32) -> Self {
        self.variables = Some(variables);
        (self.at(Place::Binding(binding)))
            .with("NUM_ACTIVE_VARIABLES", variables)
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
            None if name == "ACTIVE_VARIABLES" => {
                Err(Error::Unsupported("queries with several values"))
            }
            None if name == "LOCATION_COMPONENT" => {
                Err(Error::Unsupported("queries of components in GLSL"))
            }
            None => Err(no_such("resource", name)),
        }
    }
}

impl<'a> Asked<'a> {
    /// The program's own shader for a stage.
    pub(super) fn shader(self, stage: Stage) -> Option<&'a Shader> {
        let mut shaders = self.program.shaders.iter();
        shaders.find(|it| it.stage() == stage && !it.is_supplied())
    }

    /// Like [`list`](Self::list), but a skip where that would leave out built-in variables.
    pub(super) fn whole_list(self, interface: Interface) -> Result<Vec<Resource>> {
        let reflection = &self.program.reflection;
        match interface {
            Interface::Input | Interface::Output if reflection.ports.is_none() => Err(
                Error::Unsupported("queries of built-in inputs and outputs in GLSL"),
            ),
            Interface::Uniform if reflection.names_state => {
                Err(Error::Unsupported("queries of built-in uniforms"))
            }
            _ => self.list(interface),
        }
    }

    pub(super) fn list(self, interface: Interface) -> Result<Vec<Resource>> {
        let reflection = &self.program.reflection;
        Ok(match interface {
            Interface::Uniform => {
                let loose = reflection.uniforms.iter().map(Named::Loose);
                let members =
                    members(&reflection.uniform_blocks).map(|(block, it)| Named::Member(block, it));
                loose.chain(members).map(|it| self.uniform(it)).collect()
            }
            Interface::BufferVariable => members(&reflection.storage_blocks)
                .map(|(block, it)| {
                    member(&reflection.storage_blocks, block, it)
                        .with("TOP_LEVEL_ARRAY_SIZE", it.top_level.size)
                        .with("TOP_LEVEL_ARRAY_STRIDE", it.top_level.stride)
                })
                .collect(),
            Interface::UniformBlock => reflection.uniform_blocks.iter().map(block).collect(),
            Interface::StorageBlock => reflection.storage_blocks.iter().map(block).collect(),
            Interface::CounterBuffer => self.counter_buffers(),
            Interface::Input | Interface::Output => self.ports(interface == Interface::Input)?,
            Interface::FeedbackVarying => feedback_varyings(self.captured()?),
            Interface::FeedbackBuffer => feedback_buffers(self.captured()?),
            Interface::Subroutine | Interface::SubroutineUniform if self.is_nameless => Vec::new(),
            Interface::Subroutine | Interface::SubroutineUniform => {
                return Err(Error::Unsupported("queries of subroutines"));
            }
        })
    }

    pub(super) fn uniform(self, named: Named<'_>) -> Resource {
        match named {
            Named::Loose(uniform) => self.loose_uniform(uniform),
            Named::Member(block, it) => member(&self.program.reflection.uniform_blocks, block, it)
                .with("LOCATION", NONE)
                .with("ATOMIC_COUNTER_BUFFER_INDEX", NONE),
        }
    }

    fn loose_uniform(self, uniform: &Uniform) -> Resource {
        let resource = Resource::variable(&uniform.name, uniform.ty, uniform.array_size)
            .with_optional("LOCATION", uniform.location)
            .used_by(&uniform.stages);
        let UniformStorage::Counter { binding, offset } = uniform.storage else {
            return (resource.at(uniform.location.map(Place::Location)))
                .placed(None, None)
                .with("ATOMIC_COUNTER_BUFFER_INDEX", NONE);
        };
        let mut buffers = self.program.reflection.counter_buffers.iter();
        let mut place = Placement::default();
        place.offset = offset;
        place.array_stride = uniform.array_size.map_or(0, |_| 4);
        (resource.at(Place::Counter(binding, offset)))
            .placed(None, Some(place))
            .with_optional(
                "ATOMIC_COUNTER_BUFFER_INDEX",
                buffers.position(|it| it.binding == binding),
            )
    }

    fn counter_buffers(self) -> Vec<Resource> {
        let reflection = &self.program.reflection;
        let buffers = reflection.counter_buffers.iter().map(|buffer| {
            let counters = reflection.uniforms.iter().filter(|uniform| {
                matches!(uniform.storage, UniformStorage::Counter { binding, .. } if binding == buffer.binding)
            });
            let stages: Vec<_> = counters.clone().flat_map(|it| &it.stages).copied().collect();
            (Resource::default().holding(counters.count(), buffer.binding))
                .with("BUFFER_DATA_SIZE", buffer.size)
                .used_by(&stages)
        });
        buffers.collect()
    }

    fn ports(self, is_input: bool) -> Result<Vec<Resource>> {
        let Some(ports) = &self.program.reflection.ports else {
            return self.declared_ports(is_input);
        };
        let ports = if is_input {
            &ports.inputs
        } else {
            &ports.outputs
        };
        let resources = ports.iter().map(|it| {
            let resource = port(&it.name, it.ty, it.array_size, it.location, it.stage)
                .at(it
                    .location
                    .map(|location| Place::Pair(location, it.component)))
                .with("LOCATION_COMPONENT", it.component)
                .with("IS_PER_PATCH", it.patch);
            let has_index = it.stage == Stage::Fragment && it.location.is_some();
            match is_input {
                true => resource,
                false => resource.with_optional("LOCATION_INDEX", has_index.then_some(it.index)),
            }
        });
        Ok(resources.collect())
    }

    /// Of a GLSL program's inputs and outputs, the reflection has its attributes and colours.
    fn declared_ports(self, is_input: bool) -> Result<Vec<Resource>> {
        let reflection = &self.program.reflection;
        let stage = if is_input {
            Stage::Vertex
        } else {
            Stage::Fragment
        };
        if self.shader(stage).is_none() {
            return Err(Error::Unsupported("queries of varyings in GLSL"));
        }
        let declared = |name: &str, ty, array_size, location: Option<u32>| {
            let location = location.filter(|_| !name.starts_with("gl_"));
            (port(name, ty, array_size, location, stage).with("IS_PER_PATCH", false))
                .at(location.map(|location| Place::Pair(location, 0)))
        };
        let attributes = reflection.attributes.iter().map(|it| match it.source {
            AttributeSource::Generic(first) => {
                declared(&it.name, it.ty, it.array_size, Some(first))
            }
            AttributeSource::Fixed(_) => declared(&it.name, it.ty, it.array_size, None),
        });
        let colors = reflection.outputs.iter().map(|it| {
            declared(&it.name, it.ty, it.array_size, Some(it.location))
                .with("LOCATION_INDEX", it.index)
        });
        Ok(if is_input {
            attributes.collect()
        } else {
            colors.collect()
        })
    }

    fn captured(self) -> Result<&'a [Captured]> {
        let reflection = &self.program.reflection;
        if reflection.ports.is_none() && !reflection.captured.is_empty() {
            return Err(Error::Unsupported("queries of transform feedback in GLSL"));
        }
        Ok(&reflection.captured)
    }
}

fn port(
    name: &str,
    ty: NumericType,
    size: Option<u32>,
    location: Option<u32>,
    stage: Stage,
) -> Resource {
    let mut resource = Resource::variable(name, DataType::Numeric(ty), size);
    resource.locations_per_element = ty.columns.into();
    resource
        .with_optional("LOCATION", location)
        .used_by(&[stage])
}

fn block(block: &Block) -> Resource {
    let subscripts = block.subscripts.iter().filter(|_| !block.name.is_empty());
    let subscripts: String = subscripts.map(|index| format!("[{index}]")).collect();
    Resource::named(block.name.clone() + &subscripts)
        .holding(block.members.len(), block.binding)
        .with("BUFFER_DATA_SIZE", block.size)
        .used_by(&block.stages)
}

/// The members of an array of blocks are listed once, with its first element.
fn members(blocks: &[Block]) -> impl Iterator<Item = (usize, &BlockMember)> {
    let firsts = (blocks.iter().enumerate()).filter(|(_, block)| block.array_index == 0);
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

/// The stride and the number of variables of each buffer, by its binding.
fn buffers_of(captured: &[Captured]) -> BTreeMap<u32, (u32, usize)> {
    let mut buffers = BTreeMap::new();
    for varying in captured {
        buffers
            .entry(varying.buffer)
            .or_insert((varying.stride, 0))
            .1 += 1;
    }
    buffers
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
    let resources = buffers.map(|(binding, (stride, variables))| {
        (Resource::default().holding(variables, binding))
            .with("TRANSFORM_FEEDBACK_BUFFER_STRIDE", stride)
    });
    resources.collect()
}
