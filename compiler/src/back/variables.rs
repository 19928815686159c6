//! Declares variables, with the types, decorations and capabilities that go with them.

use spirv::{BuiltIn, Capability, Decoration, Op as Sp, StorageClass};

use super::capabilities;
use super::function::FunctionWriter;
use super::limits::MAX_CONSTITUENTS;
use super::writer::{Id, Words, Writer};
use crate::Stage;
use crate::ir::{
    Capture, Constant, Interface, Interpolation, Member, Sampling, Shape, Slot, Storage, Type,
    Variable, VariableId,
};

pub(super) fn storage_class(storage: Storage) -> StorageClass {
    match storage {
        Storage::Local => StorageClass::Function,
        Storage::Private => StorageClass::Private,
        Storage::Shared | Storage::SharedBlock => StorageClass::Workgroup,
        Storage::Input(_) => StorageClass::Input,
        Storage::Output(_) => StorageClass::Output,
        Storage::Uniform { .. } => StorageClass::Uniform,
        Storage::Buffer { .. } => StorageClass::StorageBuffer,
        Storage::PushConstant => StorageClass::PushConstant,
        Storage::Resource { .. } => StorageClass::UniformConstant,
    }
}

/// What the type of a shape depends on, besides the shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Plain,
    /// Plain, but with signed integers.
    Signed,
    /// A block, or an array of blocks.
    Block,
    /// Inside a block, with offsets and strides.
    Explicit,
}

impl Layout {
    pub(super) fn of(storage: Storage) -> Layout {
        match storage {
            Storage::Uniform { .. } | Storage::Buffer { .. } => Layout::Block,
            Storage::PushConstant | Storage::SharedBlock => Layout::Block,
            Storage::Input(Interface::Slot(slot)) | Storage::Output(Interface::Slot(slot))
                if slot.signed =>
            {
                Layout::Signed
            }
            _ => Layout::Plain,
        }
    }
}

impl Writer {
    pub(super) fn shape(&mut self, shape: &Shape, layout: Layout) -> Id {
        match shape {
            Shape::Scalar(Type::I32) if layout == Layout::Signed => self.signed(),
            Shape::Scalar(ty) => self.scalar(*ty),
            Shape::Vector(ty, count) => self.vector(*ty, *count as usize),
            Shape::Array {
                element,
                length,
                stride,
            } => {
                let element = self.shape(element, layout);
                let stride = stride.filter(|_| layout == Layout::Explicit);
                self.array(element, *length, stride)
            }
            Shape::Struct(members) => self.structure(members, layout),
            Shape::Image(image) => self.resource(image),
            Shape::Sampler => self.ty(Sp::TypeSampler, &[]),
        }
    }

    pub(super) fn array(&mut self, element: Id, length: Option<u32>, stride: Option<u32>) -> Id {
        let layout = stride.as_slice();
        let (id, is_new) = match length.map(|length| self.constant(length)) {
            Some(length) => self.laid_out_type(Sp::TypeArray, &[element, length], layout),
            None => self.laid_out_type(Sp::TypeRuntimeArray, &[element], layout),
        };
        if is_new && stride.is_some() {
            self.decorate(id, Decoration::ArrayStride, layout);
        }
        id
    }

    fn structure(&mut self, members: &[Member], layout: Layout) -> Id {
        let is_block = layout == Layout::Block;
        let inside = if is_block { Layout::Explicit } else { layout };
        let types: Words = members
            .iter()
            .map(|m| self.shape(&m.shape, inside))
            .collect();
        if inside != Layout::Explicit {
            return self.ty(Sp::TypeStruct, &types);
        }
        let mut key: Words = members.iter().filter_map(|m| m.offset).collect();
        key.push(is_block.into());
        let (id, is_new) = self.laid_out_type(Sp::TypeStruct, &types, &key);
        if is_new {
            for (member, &offset) in (0..).zip(&key[..members.len()]) {
                self.set_member_offset(id, member, offset);
            }
            if is_block {
                self.decorate(id, Decoration::Block, &[]);
            }
        }
        id
    }

    /// The constant of this shape whose bits are all zero.
    pub(super) fn zeros(&mut self, shape: &Shape) -> Id {
        if let Shape::Scalar(ty) = shape {
            return self.zero(*ty);
        }
        let ty = self.shape(shape, Layout::Plain);
        self.constant_of(Sp::ConstantNull, ty, &[])
    }

    /// The constant of this shape that the next of the `scalars` make.
    fn composite(&mut self, shape: &Shape, scalars: &mut std::slice::Iter<u64>) -> Id {
        if let Shape::Scalar(ty) = shape {
            let bits = scalars.next().copied().unwrap_or_default();
            return self.constant(Constant::new(*ty, bits));
        }
        let parts = (0..shape.length().unwrap_or(0)).filter_map(|index| shape.part(Some(index)));
        let parts: Words = parts.map(|part| self.composite(part, scalars)).collect();
        let ty = self.shape(shape, Layout::Plain);
        self.constant_of(Sp::ConstantComposite, ty, &parts)
    }

    fn describe(&mut self, id: Id, variable: &Variable, stage: Stage) {
        self.name(id, &variable.name);
        match variable.storage {
            Storage::Local | Storage::Private | Storage::Shared | Storage::PushConstant => {}
            Storage::SharedBlock => self.decorate(id, Decoration::Aliased, &[]),
            Storage::Input(interface) => {
                self.describe_interface(id, interface, stage);
                if stage == Stage::Fragment {
                    self.describe_interpolation(id, interface, &variable.shape);
                }
            }
            Storage::Output(interface) => {
                self.describe_interface(id, interface, stage);
                if let Some(capture) = variable.capture {
                    self.describe_capture(id, capture);
                }
                if variable.precise && stage != Stage::Fragment {
                    self.decorate(id, Decoration::Invariant, &[]);
                }
            }
            Storage::Uniform { binding, .. }
            | Storage::Resource { binding }
            | Storage::Buffer { binding, .. } => {
                self.decorate(id, Decoration::DescriptorSet, &[binding.set]);
                self.decorate(id, Decoration::Binding, &[binding.binding]);
                if let Shape::Array { length: None, .. } = variable.shape {
                    self.require(Capability::RuntimeDescriptorArray);
                }
            }
        }
        self.require_for_storage(&variable.shape, variable.storage);
        if let Some(index) = variable.attachment {
            self.decorate(id, Decoration::InputAttachmentIndex, &[index]);
        }
        if let Storage::Buffer { coherent: true, .. } = variable.storage {
            self.decorate(id, Decoration::Coherent, &[]);
        }
    }

    fn describe_interface(&mut self, id: Id, interface: Interface, stage: Stage) {
        let is_patch = match interface {
            Interface::BuiltIn(built_in) => {
                self.decorate(id, Decoration::BuiltIn, &[built_in as u32]);
                self.require(capabilities::of_built_in(built_in, stage));
                matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
            }
            Interface::Slot(slot) => {
                self.decorate(id, Decoration::Location, &[slot.location]);
                if slot.component > 0 {
                    self.decorate(id, Decoration::Component, &[slot.component]);
                }
                if slot.blend_index > 0 {
                    self.decorate(id, Decoration::Index, &[slot.blend_index]);
                }
                slot.patch
            }
        };
        if is_patch {
            self.decorate(id, Decoration::Patch, &[]);
        }
    }

    fn describe_capture(&mut self, id: Id, capture: Capture) {
        self.decorate(id, Decoration::XfbBuffer, &[capture.buffer]);
        self.decorate(id, Decoration::XfbStride, &[capture.stride]);
        self.decorate(id, Decoration::Offset, &[capture.offset]);
        if capture.stream > 0 {
            self.require(Capability::GeometryStreams);
            self.decorate(id, Decoration::Stream, &[capture.stream]);
        }
    }

    /// Vulkan heeds these decorations on a fragment shader's inputs alone.
    fn describe_interpolation(&mut self, id: Id, interface: Interface, shape: &Shape) {
        let slot = match interface {
            Interface::Slot(slot) => slot,
            Interface::BuiltIn(_) => Slot::default(),
        };
        let is_integer = *shape.part(None).unwrap_or(shape) == Shape::Scalar(Type::I32);
        if slot.interpolation == Interpolation::PerVertex {
            self.require(Capability::FragmentBarycentricKHR);
            self.decorate(id, Decoration::PerVertexKHR, &[]);
        } else if is_integer || slot.interpolation == Interpolation::Flat {
            self.decorate(id, Decoration::Flat, &[]);
        } else if slot.interpolation == Interpolation::NoPerspective {
            self.decorate(id, Decoration::NoPerspective, &[]);
        }
        match slot.sampling {
            Sampling::Center => {}
            Sampling::Centroid => self.decorate(id, Decoration::Centroid, &[]),
            Sampling::Sample => {
                self.require(Capability::SampleRateShading);
                self.decorate(id, Decoration::Sample, &[]);
            }
        }
    }
}

/// Whether a constant of this shape would be too long for one instruction.
fn is_too_long(shape: &Shape) -> bool {
    match shape {
        Shape::Array {
            element, length, ..
        } => length.is_some_and(|length| length > MAX_CONSTITUENTS) || is_too_long(element),
        Shape::Struct(members) => members.iter().any(|member| is_too_long(&member.shape)),
        _ => false,
    }
}

impl FunctionWriter<'_, '_> {
    /// The id of a variable, which is declared now if this is its first use.
    pub(super) fn variable(&mut self, id: VariableId) -> Id {
        let known = self.globals.variables[id].or_else(|| self.locals.get(&id).copied());
        known.unwrap_or_else(|| self.declare(id))
    }

    fn declare(&mut self, id: VariableId) -> Id {
        let variable = &self.globals.module.variables[id];
        let shape = &variable.shape;
        let storage = variable.storage;
        let ty = self.out.shape(shape, Layout::of(storage));
        let initializer = match &variable.initializer {
            Some(bits) if !is_too_long(shape) => Some(self.out.composite(shape, &mut bits.iter())),
            _ if variable.zeroed => Some(self.out.constant_of(Sp::ConstantNull, ty, &[])),
            _ => storage.is_internal().then(|| self.out.zeros(shape)),
        };
        let declared = self.declare_variable(storage_class(storage), ty, initializer);
        self.out
            .describe(declared, variable, self.globals.module.stage);
        if storage == Storage::Local {
            self.locals.insert(id, declared);
        } else {
            self.globals.variables[id] = Some(declared);
        }
        declared
    }

    pub(super) fn declare_variable(
        &mut self,
        class: StorageClass,
        ty: Id,
        first: Option<Id>,
    ) -> Id {
        let pointer = self.out.pointer(class, ty);
        let id = self.out.id();
        let section = if class == StorageClass::Function {
            &mut self.prologue
        } else {
            self.globals.interface.push(id);
            &mut self.out.declarations
        };
        section.push_parts(
            Sp::Variable,
            &[&[pointer, id, class as u32], first.as_slice()],
        );
        id
    }

    /// Stores the initializers that no constant can hold, at the start of the entry point.
    pub(super) fn store_long_initializers(&mut self) {
        for (id, variable) in &self.globals.module.variables {
            let bits = variable.initializer.as_ref();
            let Some(bits) = bits.filter(|_| is_too_long(&variable.shape)) else {
                continue;
            };
            let base = self.variable(id);
            let mut bits = bits.iter();
            variable.shape.for_each_scalar(&mut |path, ty| {
                if let Some(&bits) = bits.next().filter(|&&bits| bits != 0) {
                    let pointer = self.private_element(base, path, ty);
                    let value = self.out.constant(Constant::new(ty, bits));
                    self.code.push(Sp::Store, &[pointer, value]);
                }
            });
        }
    }

    /// A pointer to a scalar of a private variable.
    pub(super) fn private_element(&mut self, base: Id, path: &[u32], ty: Type) -> Id {
        let indices: Words = path.iter().map(|&index| self.out.constant(index)).collect();
        let pointee = self.out.scalar(ty);
        self.chain(StorageClass::Private, pointee, base, &indices)
    }
}
