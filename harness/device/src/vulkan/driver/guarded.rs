//! The variants of shaders that run, where a shader as it is could reach memory that is not its own.
//!
//! A variant depends on what is bound and on which buffers have an address, so it is made when a
//! command needs it. A pipeline that is only compiled has the shaders themselves.

use super::Driver;
use super::shader::Shader;
use crate::vulkan::guards;
use crate::vulkan::request::{DispatchRequest, DrawRequest};
use crate::{Descriptor, Result, ShaderDesc, ShaderId, Unsupported, limits};

/// What tells the variants of a test's shaders apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    shader: ShaderId,
    /// The length of its runtime arrays of descriptors, if it has any.
    array_length: Option<u32>,
    /// How many buffers had an address, if it uses addresses.
    addressed: Option<usize>,
}

/// One more than the elements that are bound, so that the last stays empty.
fn array_length(shader: &Shader, descriptors: &[Descriptor]) -> Option<u32> {
    let bindings = shader.interface.bindings.iter();
    let lengths = bindings.filter(|it| it.is_runtime_array).map(|array| {
        let bound = descriptors
            .iter()
            .filter(|it| (it.set, it.binding) == (array.set, array.binding));
        bound
            .map(|it| it.element.saturating_add(2))
            .fold(1, u32::max)
    });
    lengths.max()
}

impl Driver {
    pub(in crate::vulkan) fn guarded_draw(&mut self, draw: &mut DrawRequest) -> Result<()> {
        for shader in &mut draw.fixed.shaders {
            *shader = self.guarded(*shader, &draw.resources.descriptors)?;
        }
        self.draw(draw)
    }

    pub(in crate::vulkan) fn guarded_dispatch(
        &mut self,
        mut dispatch: DispatchRequest,
    ) -> Result<()> {
        dispatch.shader = self.guarded(dispatch.shader, &dispatch.resources.descriptors)?;
        self.dispatch(&dispatch)
    }

    fn guarded(&mut self, id: ShaderId, descriptors: &[Descriptor]) -> Result<ShaderId> {
        let shader = self.shaders(&[id])?[0];
        if shader
            .interface
            .attachments
            .iter()
            .any(|it| it.0.is_runtime_array)
        {
            return Err(Unsupported::RuntimeAttachmentArrays.into());
        }
        let uses_addresses = shader.interface.uses_addresses();
        let variant = Variant {
            shader: id,
            array_length: array_length(shader, descriptors),
            addressed: uses_addresses.then_some(self.test.addressed.len()),
        };
        if (variant.array_length, variant.addressed) == (None, None) {
            return Ok(id);
        }
        if let Some(&known) = self.test.variants.get(&variant) {
            return Ok(known);
        }
        let source = shader.source.clone();
        let desc = source.desc();
        let mut words = desc.words.to_vec();
        if let Some(length) = variant.array_length {
            limits::DESCRIPTORS.check(length)?;
            words = guards::with_bounded_arrays(&desc, length)?;
        }
        if uses_addresses {
            let buffers = self.test.addressed.clone();
            let desc = ShaderDesc {
                words: &words,
                ..desc
            };
            words = guards::with_guarded_addresses(&desc, &buffers, |size| self.spare_area(size))?;
        }
        let guarded = self.create_shader(&ShaderDesc {
            words: &words,
            ..desc
        })?;
        self.test.variants.insert(variant, guarded);
        Ok(guarded)
    }
}
