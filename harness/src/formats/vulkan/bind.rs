//! Gives a pipeline's shaders what the script binds for them.

use snout_compiler::reflection::{self, Dimension, ResourceKind, TextureType};
use snout_device::{BufferRange, Descriptor, ImageKind, Resource, TextureView, ViewShape};

use super::execute::Executor;
use super::script::Bound;
use crate::session::{Error, Layout, Result};

impl<'a> Executor<'a, '_> {
    /// Binds all that the shaders use, and gives what they may write. To leave one of those out is
    /// an error, since it would read as zeros.
    pub(super) fn bind(&mut self, index: usize) -> Result<Vec<Bound>> {
        let (id, program) = self.pipelines[index];
        let pipeline = &self.script.pipelines[index];
        let mut all = Vec::new();
        for wanted in program
            .reflection
            .resources
            .iter()
            .filter(|it| !it.stages.is_empty())
        {
            let Some(place) = wanted.descriptor else {
                let buffer = pipeline
                    .push_constants
                    .ok_or_else(|| unbound(wanted, "", 0))?;
                let bytes = self.bytes(buffer)?.into_owned();
                self.session.bindings(id).push_constants = bytes;
                continue;
            };
            let given = pipeline.bindings.get(&(place.set, place.binding));
            let elements = given.map_or(&[][..], |it| it);
            if elements.len()
                < if wanted.is_unsized {
                    1
                } else {
                    wanted.count() as usize
                }
            {
                return Err(unbound(wanted, &format!(" at {place}"), elements.len()));
            }
            self.spend(size_of_val(elements) as u64)?;
            for (&bound, element) in elements.iter().zip(0..) {
                let Some((resource, range)) = self.resource(bound, &wanted.kind)? else {
                    let (kind, given) = (wanted.kind.name(), bound.name());
                    let message = format!(
                        "the shader has a {kind} at {place}, where the script binds {given}"
                    );
                    return Err(Error::script(message));
                };
                let mut descriptor = Descriptor::new(place.binding, element, resource);
                descriptor.set = place.set;
                descriptor.range = range;
                self.session.bindings(id).insert(descriptor);
                all.push(bound);
            }
        }
        Ok(all)
    }

    /// Notes which homes a run with these resources has left with the latest bytes.
    pub(super) fn ran_with(&mut self, all: &[Bound]) {
        for bound in all {
            match *bound {
                Bound::Storage(index, _) | Bound::StorageTexels(index, _) => {
                    self.homes[index].wrote_buffer()
                }
                Bound::StorageImage(index, _) => self.homes[index].wrote_image(),
                _ => {}
            }
        }
    }

    /// `None` if it is not of the kind that the shader declares.
    fn resource(
        &mut self,
        bound: Bound,
        wanted: &'a ResourceKind,
    ) -> Result<Option<(Resource, BufferRange)>> {
        use ResourceKind::{Combined, Image, Sampler, StorageBlock, Texture, UniformBlock};
        let is_buffer = |ty: &TextureType| ty.dimension == Dimension::Buffer;
        let format = |index: usize| self.script.buffers[index].format();
        let whole = BufferRange::default();
        Ok(Some(match (bound, wanted) {
            (Bound::Uniform(index, range), UniformBlock(_)) => {
                (Resource::UniformBuffer(self.buffer(index)?), range)
            }
            (Bound::Storage(index, range), StorageBlock(block)) => {
                let buffer = self.buffer(index)?;
                if range.offset == 0 {
                    self.session
                        .set_layout(buffer, Layout::Block(&block.members));
                }
                (Resource::StorageBuffer(buffer), range)
            }
            (Bound::UniformTexels(index, range), Combined(ty) | Texture(ty)) if is_buffer(ty) => {
                let format = format(index)?;
                (
                    Resource::UniformTexelBuffer(self.buffer(index)?, format),
                    range,
                )
            }
            (Bound::StorageTexels(index, range), Image(ty)) if is_buffer(ty) => {
                let format = format(index)?;
                (
                    Resource::StorageTexelBuffer(self.buffer(index)?, format),
                    range,
                )
            }
            (Bound::StorageImage(index, level), Image(ty)) if !is_buffer(ty) => {
                let mut view = self.view(index, level, ty)?;
                view.levels = 1;
                (Resource::StorageImage(view), whole)
            }
            (Bound::SampledImage(index, level, Some(sampler)), Combined(ty) | Texture(ty))
                if !is_buffer(ty) =>
            {
                (
                    Resource::Texture(self.view(index, level, ty)?, sampler),
                    whole,
                )
            }
            (Bound::SampledImage(index, level, None), Texture(ty)) if !is_buffer(ty) => {
                (Resource::SampledImage(self.view(index, level, ty)?), whole)
            }
            (Bound::SampledImage(index, level, Some(sampler)), Sampler) => {
                let surface = self.surface(index, level)?;
                let shape = shape_of(self.script.buffers[index].description()?.kind, false);
                let mut view = TextureView::new(surface.view, shape, surface.format);
                view.levels = self.script.buffers[index].levels - level;
                (Resource::Texture(view, sampler), whole)
            }
            (Bound::Sampler(sampler), Sampler) => (Resource::Sampler(sampler), whole),
            _ => return Ok(None),
        }))
    }

    /// All levels of an image from `level` on.
    fn view(&mut self, index: usize, level: u32, ty: &TextureType) -> Result<TextureView> {
        let buffer = &self.script.buffers[index];
        let surface = self.surface(index, level)?;
        let kind = buffer.description()?.kind;
        let declared = match ty.dimension {
            Dimension::D1 => ImageKind::D1,
            Dimension::D3 => ImageKind::D3,
            Dimension::Cube => ImageKind::Cube,
            _ => ImageKind::D2,
        };
        if declared != kind || ty.multisampled != (buffer.samples > 1) {
            let message = format!(
                "the shader declares an image of other dimensions or samples than `{}` has",
                buffer.name
            );
            return Err(Error::script(message));
        }
        let mut view = TextureView::new(surface.view, shape_of(kind, ty.arrayed), surface.format);
        view.levels = buffer.levels - level;
        Ok(view)
    }
}

fn shape_of(kind: ImageKind, is_arrayed: bool) -> ViewShape {
    match (kind, is_arrayed) {
        (ImageKind::D1, false) => ViewShape::D1,
        (ImageKind::D1, true) => ViewShape::D1Array,
        (ImageKind::D3, _) => ViewShape::D3,
        (_, false) => ViewShape::D2,
        (_, true) => ViewShape::D2Array,
    }
}

impl Bound {
    fn name(self) -> &'static str {
        match self {
            Bound::Uniform(..) => "a uniform buffer",
            Bound::Storage(..) => "a storage buffer",
            Bound::UniformTexels(..) => "a uniform texel buffer",
            Bound::StorageTexels(..) => "a storage texel buffer",
            Bound::StorageImage(..) => "a storage image",
            Bound::SampledImage(_, _, None) => "a sampled image",
            Bound::SampledImage(_, _, Some(_)) => "an image with a sampler",
            Bound::Sampler(_) => "a sampler",
        }
    }
}

fn unbound(wanted: &reflection::Resource, place: &str, given: usize) -> Error {
    let name = match &*wanted.name {
        "" => String::new(),
        name => format!(" `{name}`"),
    };
    let given = match given {
        0 => "nothing".to_owned(),
        _ => format!("only {given} of the {} elements", wanted.count()),
    };
    Error::script(format!(
        "the script gives {given} to the shader's {}{name}{place}",
        wanted.kind.name()
    ))
}
