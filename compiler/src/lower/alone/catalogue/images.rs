//! Textures, storage images and samplers.

use spirv::Dim;

use super::blocks::without_subscripts;
use super::{Identity, Lister, descriptor_count, vector};
use crate::interface::alone::{Home, ImageAccess, Layout, Memory, MemoryKind};
use crate::interface::reflection::{
    DataType, Descriptor, Dimension, ScalarType, TextureType, UniformStorage,
};
use crate::ir::{Binding, ImageShape, TexelKind, Variable};
use crate::lower::alone::records::image_in;

impl Lister<'_> {
    /// The variables that an element of a resource may be. GL has one array for all uniforms of a type.
    pub(super) fn images(
        &mut self,
        variable: &Variable,
        binding: Binding,
        element: Option<&u32>,
    ) -> Vec<usize> {
        let first = Descriptor::from(binding);
        if !self.reflection.resources.is_empty() {
            let count = descriptor_count(&variable.shape);
            return vec![self.image(variable, &variable.name, first, count, None)];
        }
        let mut found = Vec::new();
        for uniform in &self.reflection.uniforms {
            let count = uniform.array_size.unwrap_or(1);
            if let UniformStorage::Opaque { descriptor, .. } = uniform.storage
                && descriptor.binding == first.binding
                && element.is_none_or(|it| it.wrapping_sub(descriptor.element) < count)
            {
                let name = without_subscripts(&uniform.name);
                found.push(self.image(variable, &name, descriptor, count, Some(uniform.ty)));
            }
        }
        found
    }

    /// `gl_type` is that of the uniform in GL, whose rectangle textures the IR has as 2D ones.
    fn image(
        &mut self,
        variable: &Variable,
        name: &str,
        first: Descriptor,
        count: u32,
        gl_type: Option<DataType>,
    ) -> usize {
        let pairings = self.reflection.pairings.iter();
        let compares = pairings
            .filter(|it| it.compares)
            .any(|it| it.texture == first || it.sampler == first);
        let (kind, texel) = match image_in(&variable.shape) {
            None => (
                MemoryKind::Sampler { compares },
                vector(ScalarType::Float, 1),
            ),
            Some(image) => {
                let mut ty = texture_type(image, compares);
                if let Some(DataType::Sampler(declared)) = gl_type {
                    ty.dimension = declared.dimension;
                }
                let binding = variable.storage.binding();
                let declared = binding.and_then(|it| self.records.channels.get(&it));
                let channels = declared.map_or(if ty.shadow { 1 } else { 4 }, |&it| it as u32);
                let access = match image.storage {
                    Some(_) => ImageAccess::Storage,
                    None if image.separate => ImageAccess::Separate,
                    None => ImageAccess::Combined,
                };
                (MemoryKind::Image { ty, access }, vector(ty.texel, channels))
            }
        };
        let memory = self.memory(Memory {
            kind: kind.clone(),
            descriptor: Some(first),
            count,
            bytes: 0,
            stride: 4 * texel.components(),
        });
        // A texture and a sampler at one binding are the two halves of a combined one.
        if let (MemoryKind::Image { access, .. }, MemoryKind::Sampler { .. }) =
            (&mut self.memories[memory].kind, kind)
        {
            *access = ImageAccess::Combined;
        }
        self.find_or(Identity::Contents(memory), |lister| {
            let home = Home::Memory(Layout::filling(memory, texel.components(), 4));
            lister.add(name.to_owned(), format!("binding {first}"), texel, home)
        })
    }
}

fn texture_type(image: &ImageShape, compares: bool) -> TextureType {
    TextureType {
        dimension: match image.dim {
            Dim::Dim1D => Dimension::D1,
            Dim::Dim3D => Dimension::D3,
            Dim::DimCube => Dimension::Cube,
            Dim::DimBuffer => Dimension::Buffer,
            _ => Dimension::D2,
        },
        texel: texel_type(image.texel),
        arrayed: image.arrayed,
        multisampled: image.multisampled,
        shadow: image.shadow || compares,
    }
}

pub(super) fn texel_type(texel: TexelKind) -> ScalarType {
    match texel {
        TexelKind::Float => ScalarType::Float,
        TexelKind::Int => ScalarType::Int,
        TexelKind::Uint => ScalarType::Uint,
    }
}
