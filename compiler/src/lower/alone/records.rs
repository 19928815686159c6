//! The places of a stage's inputs and outputs in the records of two buffers.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use snout_spirv::Exceeded;
use spirv::{BuiltIn, ExecutionMode};

use crate::interface::alone::{IMAGE_SAMPLES, Launch};
use crate::interface::reflection::Reflection;
use crate::ir::{Binding, ImageShape, Interface, Member, Module, Shape, Storage, Type, Variable};
use crate::{Stage, limits};

/// What one member of a record holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    /// An input, an output or an input attachment.
    Variable(Storage),
    /// For each vertex that a geometry shader emits, its stream and the number of its strip.
    Emitted,
    /// 1 if the fragment was discarded.
    Discarded,
}

/// The layout of one record. Each scalar takes four bytes.
pub(super) struct Record {
    pub(super) binding: Binding,
    /// Each with its shape, which has no vectors or booleans, and its offset.
    pub(super) fields: IndexMap<Field, (Shape, u32), FxBuildHasher>,
    pub(super) bytes: u32,
}

pub(super) struct Records {
    pub(super) inputs: Record,
    pub(super) outputs: Record,
    pub(super) hits: Binding,
    pub(super) launch: Launch,
    /// The channels of the storage images at each binding that names a format.
    pub(super) channels: FxHashMap<Binding, usize>,
}

impl Records {
    pub(super) fn of(module: &Module, reflection: &Reflection) -> Result<Records, Exceeded> {
        let used = module.variables.values();
        let used = used.filter_map(|it| Some(it.storage.binding()?.binding));
        let declared = reflection.resources.iter();
        let declared = declared.filter_map(|it| Some(it.descriptor?.binding));
        let last = used.chain(declared).max().unwrap_or(0);
        let binding = |further| Binding::in_first_set(last.saturating_add(further));
        let mut records = Records {
            inputs: Record::new(binding(1)),
            outputs: Record::new(binding(2)),
            hits: binding(3),
            launch: launch(module),
            channels: FxHashMap::default(),
        };
        let emitted = mode(module, ExecutionMode::OutputVertices)
            .filter(|_| module.stage == Stage::Geometry)
            .map(|operands| operands[0].max(1));
        for id in module.named_variables().iter() {
            records.add(&module.variables[id], module.stage, emitted)?;
        }
        let word = Shape::Scalar(Type::I32);
        if let Some(vertices) = emitted {
            let shape = Shape::array(Shape::array(word, 2), vertices);
            records.outputs.add(Field::Emitted, &shape)?;
        } else if module.stage == Stage::Fragment {
            records.outputs.add(Field::Discarded, &word)?;
        }
        Ok(records)
    }

    fn add(
        &mut self,
        variable: &Variable,
        stage: Stage,
        emitted: Option<u32>,
    ) -> Result<(), Exceeded> {
        let field = Field::Variable(variable.storage);
        match (variable.storage, image_in(&variable.shape)) {
            (Storage::Input(Interface::BuiltIn(it)), _) if stays(it, stage) => {}
            (Storage::Input(_), _) => self.inputs.add(field, &variable.shape)?,
            (Storage::Output(_), _) => {
                let shape = variable.shape.clone();
                let shape = emitted.into_iter().fold(shape, Shape::array);
                self.outputs.add(field, &shape)?;
            }
            (_, Some(image)) if image.is_attachment() => {
                self.inputs.add(field, &texels_of(&variable.shape))?;
            }
            (Storage::Resource { binding }, Some(image)) => {
                let format = image.storage.and_then(snout_spirv::Format::from_spirv);
                // No format has three channels of 32 bits.
                let channels = format.map(|it| it.channel_bits().len().next_power_of_two());
                self.channels.extend(channels.map(|it| (binding, it)));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Record {
    fn new(binding: Binding) -> Record {
        Record {
            binding,
            fields: IndexMap::default(),
            bytes: 0,
        }
    }

    fn add(&mut self, field: Field, shape: &Shape) -> Result<(), Exceeded> {
        if !self.fields.contains_key(&field) {
            // Nothing else bounds the vertices that a SPIR-V module declares.
            let scalars = shape.scalar_count().saturating_add(self.bytes as usize / 4);
            limits::MADE_UP_SCALARS.check(scalars)?;
            self.fields.insert(field, (laid_out(shape), self.bytes));
            self.bytes = 4 * scalars as u32;
        }
        Ok(())
    }

    /// The storage block that is an open array of such records.
    pub(super) fn variable(&self, name: &'static str) -> Variable {
        let members = self.fields.values().map(|(shape, offset)| Member {
            shape: shape.clone(),
            offset: Some(*offset),
        });
        let record = Shape::Struct(members.collect());
        open_block(name, self.binding, record, self.bytes)
    }
}

pub(super) fn open_block(
    name: &'static str,
    binding: Binding,
    element: Shape,
    stride: u32,
) -> Variable {
    let all = Member {
        shape: Shape::Array {
            element: Arc::new(element),
            length: None,
            stride: Some(stride),
        },
        offset: Some(0),
    };
    let storage = Storage::Buffer {
        binding,
        coherent: true,
    };
    Variable::new(name, Shape::Struct([all].into()), storage)
}

/// The shape with which the same paths reach words in a buffer.
fn laid_out(shape: &Shape) -> Shape {
    match (shape, shape.part(None)) {
        (Shape::Scalar(Type::Bool), _) => Shape::Scalar(Type::I32),
        (_, Some(part)) => Shape::Array {
            element: Arc::new(laid_out(part)),
            length: shape.length(),
            stride: Some(4 * part.scalar_count() as u32),
        },
        _ => shape.clone(),
    }
}

/// What stands for input attachments: the channels of each sample.
fn texels_of(shape: &Shape) -> Shape {
    match shape {
        Shape::Image(image) => {
            let samples = if image.multisampled { IMAGE_SAMPLES } else { 1 };
            Shape::array(Shape::array(Shape::Scalar(image.texel.ty()), 4), samples)
        }
        _ => {
            let element = shape.part(None).expect("an array of attachments");
            Shape::array(texels_of(element), shape.length().unwrap_or(1))
        }
    }
}

/// The image that a resource is, or is an array of.
pub(super) fn image_in(shape: &Shape) -> Option<&ImageShape> {
    match shape {
        Shape::Image(image) => Some(image),
        Shape::Array { element, .. } => image_in(element),
        _ => None,
    }
}

/// Whether a built-in input comes from the device, since it says where an invocation runs.
pub(super) fn stays(built_in: BuiltIn, stage: Stage) -> bool {
    use BuiltIn::*;
    match built_in {
        InvocationId => stage == Stage::TessControl,
        HelperInvocation | SubgroupSize | SubgroupLocalInvocationId => true,
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => true,
        _ => stage == Stage::Compute,
    }
}

pub(super) fn mode(module: &Module, wanted: ExecutionMode) -> Option<&[u32]> {
    let found = module.modes.iter().find(|it| it.mode == wanted);
    found.map(|it| &it.operands[..])
}

fn launch(module: &Module) -> Launch {
    match module.stage {
        Stage::Vertex | Stage::TessEval | Stage::Geometry => Launch::Vertices,
        Stage::TessControl => Launch::Patches,
        Stage::Fragment => Launch::Pixels,
        Stage::Compute => {
            let size = mode(module, ExecutionMode::LocalSize).unwrap_or_default();
            Launch::Dispatch {
                invocations: size.iter().copied().fold(1, u32::saturating_mul),
            }
        }
    }
}
