//! GL's samplers, images and atomic counters.
//!
//! In the IR an opaque value is an integer. For a sampler or image it is an index into the one
//! descriptor array for its type. For a counter it is a word of one of the counter buffers.
//! Either way the leaves of one type within a uniform have consecutive values.

use std::ops::Range;
use std::sync::Arc;

use snout_spirv::Format;
use spirv::ImageFormat;

use super::{Link, Linker, failure};
use crate::front::glsl::qualifiers::Layout;
use crate::front::glsl::types::{Contents, Type, Types};
use crate::interface::reflection::{
    CounterBuffer, DataType, Descriptor, Dimension, ScalarType, UniformStorage,
};
use crate::ir::{self, ImageShape, Member, Shape, TexelKind};
use crate::limits;

/// A counter's value has the index of its buffer from this bit up, and that of its word below.
pub(crate) const COUNTER_BUFFER_SHIFT: u32 = 16;

/// The number of opaque leaves in a type that are `wanted`.
pub(crate) fn count_opaque(types: &Types, ty: Type, wanted: &impl Fn(Type) -> bool) -> u32 {
    match ty {
        _ if !types.contains(ty, Contents::OPAQUE) => 0,
        Type::Array(id) => {
            count_opaque(types, types[id].element, wanted) * types[id].length.unwrap_or(0)
        }
        Type::Struct(_) => types
            .fields(ty)
            .iter()
            .map(|field| count_opaque(types, field.ty, wanted))
            .sum(),
        _ => wanted(ty).into(),
    }
}

/// The descriptor arrays so far.
#[derive(Default)]
pub(super) struct Descriptors {
    arrays: Vec<DescriptorArray>,
    /// The GL binding and the bytes of each counter.
    counters: Vec<(u32, Range<u32>)>,
}

struct DescriptorArray {
    ty: Type,
    binding: ir::Binding,
    length: u32,
    /// The format of the images, while they agree on one.
    format: Option<Format>,
}

/// Where an opaque leaf went.
pub(super) struct Placed {
    pub(super) ty: DataType,
    pub(super) storage: UniformStorage,
    /// The IR value of its first element.
    pub(super) value: u32,
}

impl Linker<'_> {
    /// Places a leaf, which is these `elements` of a uniform with this `layout`.
    pub(super) fn place_opaque(
        &mut self,
        descriptors: &mut Descriptors,
        ty: Type,
        layout: &Layout,
        elements: Range<u32>,
    ) -> Placed {
        let array = match descriptors.arrays.iter().position(|array| array.ty == ty) {
            Some(index) => &mut descriptors.arrays[index],
            None => {
                let (binding, format) = (self.next_binding(), layout.format);
                descriptors.arrays.push_mut(DescriptorArray {
                    ty,
                    binding,
                    length: 0,
                    format,
                })
            }
        };
        let ty = match ty {
            Type::Sampler(texture) => DataType::Sampler(texture),
            Type::Image(texture) => DataType::Image(texture),
            _ => {
                let (binding, start) = (layout.binding.unwrap_or(0), layout.offset.unwrap_or(0));
                let bytes = start.saturating_add(4 * elements.start)
                    ..start.saturating_add(4 * elements.end);
                descriptors.counters.push((binding, bytes.clone()));
                return self.place_counters(array, binding, bytes);
            }
        };
        let descriptor = Descriptor::from(array.binding).after(array.length);
        array.length += elements.end - elements.start;
        array.format = array.format.filter(|&format| Some(format) == layout.format);
        let unit = layout.binding.map(|first| first + elements.start);
        Placed {
            ty,
            storage: UniformStorage::Opaque { descriptor, unit },
            value: descriptor.element,
        }
    }

    fn place_counters(
        &mut self,
        array: &mut DescriptorArray,
        binding: u32,
        bytes: Range<u32>,
    ) -> Placed {
        let buffers = &mut self.reflection.counter_buffers;
        let buffer = match buffers.iter().position(|buffer| buffer.binding == binding) {
            Some(index) => &mut buffers[index],
            None => {
                let descriptor = Descriptor::from(array.binding).after(array.length);
                array.length += 1;
                buffers.push_mut(CounterBuffer {
                    binding,
                    descriptor,
                    size: 0,
                })
            }
        };
        buffer.size = buffer.size.max(bytes.end);
        Placed {
            ty: DataType::AtomicCounter,
            storage: UniformStorage::Counter {
                binding,
                offset: bytes.start,
            },
            value: (buffer.descriptor.element << COUNTER_BUFFER_SHIFT) | (bytes.start / 4),
        }
    }

    pub(super) fn declare_descriptors(&mut self, descriptors: Descriptors) -> Link {
        if !self.is_separate() {
            check_counters(descriptors.counters)?;
        }
        for DescriptorArray {
            ty,
            binding,
            length,
            format,
        } in descriptors.arrays
        {
            let resource = ir::Storage::Resource { binding };
            let (element, storage) = match ty {
                Type::Sampler(_) | Type::Image(_) => (descriptor_shape(ty, format), resource),
                _ => (
                    counter_buffer_shape(),
                    ir::Storage::Buffer {
                        binding,
                        coherent: true,
                    },
                ),
            };
            let name = self.types.name(ty, &self.names) + "s";
            let variable = ir::Variable::new(name, Shape::array(element, length), storage);
            self.resources.opaque.push((ty, variable));
        }
        Ok(())
    }
}

fn check_counters(mut counters: Vec<(u32, Range<u32>)>) -> Link {
    let limit = limits::MAX_ATOMIC_COUNTER_BUFFER_SIZE as u32;
    if counters.iter().any(|(_, bytes)| bytes.end > limit) {
        return Err(failure(format!(
            "an atomic counter is past the limit of {limit} bytes"
        )));
    }
    counters.sort_by_key(|(binding, bytes)| (*binding, bytes.start));
    for [(binding, first), (next_binding, second)] in counters.array_windows() {
        if binding == next_binding && first.end > second.start {
            let offset = second.start;
            return Err(failure(format!(
                "two atomic counters share offset {offset} of binding {binding}"
            )));
        }
    }
    Ok(())
}

fn counter_buffer_shape() -> Shape {
    let element = Arc::new(Shape::Scalar(ir::Type::I32));
    let shape = Shape::Array {
        element,
        length: None,
        stride: Some(4),
    };
    Shape::Struct(
        [Member {
            shape,
            offset: Some(0),
        }]
        .into(),
    )
}

/// The shape of one texture, image or sampler.
pub(super) fn descriptor_shape(ty: Type, format: Option<Format>) -> Shape {
    let (texture, storage) = match ty {
        Type::Sampler(texture) | Type::Texture(texture) => (texture, None),
        Type::Image(texture) => (
            texture,
            Some(format.map_or(ImageFormat::Unknown, Format::spirv)),
        ),
        Type::Attachment(ty) => {
            return Shape::Image(ImageShape::attachment(
                texel_kind(ty.texel),
                ty.multisampled,
            ));
        }
        _ => return Shape::Sampler,
    };
    Shape::Image(ImageShape {
        dim: match texture.dimension {
            Dimension::D1 => spirv::Dim::Dim1D,
            Dimension::Rect if storage.is_none() => spirv::Dim::DimRect,
            Dimension::D2 | Dimension::Rect => spirv::Dim::Dim2D,
            Dimension::D3 => spirv::Dim::Dim3D,
            Dimension::Cube => spirv::Dim::DimCube,
            Dimension::Buffer => spirv::Dim::DimBuffer,
        },
        arrayed: texture.arrayed,
        multisampled: texture.multisampled,
        shadow: texture.shadow,
        separate: matches!(ty, Type::Texture(_)),
        texel: texel_kind(texture.texel),
        storage,
    })
}

fn texel_kind(texel: ScalarType) -> TexelKind {
    match texel {
        ScalarType::Int => TexelKind::Int,
        ScalarType::Uint => TexelKind::Uint,
        _ => TexelKind::Float,
    }
}
