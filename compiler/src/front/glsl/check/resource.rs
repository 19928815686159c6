//! The rules for uniforms outside blocks: samplers, images, atomic counters and subroutines.

use snout_spirv::{Format, Numeric};

use super::Checker;
use super::layout::Key;
use super::qualifier::{Item, Written};
use crate::front::glsl::extensions::Extension;
use crate::front::glsl::features;
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::qualifiers::Qualifiers;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::interface::reflection::ScalarType;
use crate::{Stage, limits};

/// The bytes of an atomic counter.
const COUNTER_SIZE: u32 = 4;

impl Checker<'_, '_> {
    pub(super) fn uniform(
        &mut self,
        written: &Written<'_>,
        qualifiers: &mut Qualifiers,
        ty: Type,
        span: Span,
    ) -> Result<()> {
        let leaf = self.types.innermost(ty);
        let is_subroutine = matches!(leaf, Type::Subroutine(_));
        if self.dialect.is_vulkan() {
            self.check_vulkan_uniform(ty, span)?;
        }
        self.allow_only(written, "this uniform", |key| match key {
            Key::Word(Word::Uniform | Word::Precision(_) | Word::Precise) | Key::Format(_) => true,
            Key::Location => leaf != Type::AtomicUint && !self.dialect.is_vulkan(),
            Key::Subroutine => is_subroutine,
            Key::Set | Key::Binding => leaf.is_opaque() && !is_subroutine,
            Key::Offset => leaf == Type::AtomicUint,
            Key::AttachmentIndex => matches!(leaf, Type::Attachment(_)),
            _ => key.is_memory(),
        })?;
        self.check_image_qualifiers(written, ty)?;
        if let Some(location) = written.get(Key::Location) {
            self.require(
                features::UNIFORM_LOCATIONS,
                "`location` on a uniform",
                location.span,
            )?;
            self.check_range(Some(location), ty, limits::MAX_UNIFORM_LOCATIONS)?;
        }
        let binding = self.gl_binding(written);
        match leaf {
            Type::Sampler(_) => {
                self.check_range(binding, ty, limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS)
            }
            Type::Image(_) => {
                self.check_range(binding, ty, limits::MAX_IMAGE_UNITS)?;
                self.check_image_format(qualifiers, span)
            }
            Type::Attachment(_) => {
                let message = "only a fragment shader has input attachments";
                self.ensure(self.dialect.stage == Stage::Fragment, span, message)?;
                let index = written.get(Key::AttachmentIndex);
                let message = "an input attachment needs an `input_attachment_index`";
                self.ensure(index.is_some(), span, message)?;
                self.check_range(index, ty, limits::vulkan::INPUT_ATTACHMENTS)
            }
            Type::AtomicUint => {
                let size = self.types.components(ty) * COUNTER_SIZE;
                self.ensure(size > 0, span, "an array of atomic counters needs a size")?;
                qualifiers.layout.offset = Some(self.place_counters(written, size, span)?);
                Ok(())
            }
            Type::Subroutine(_) => {
                let message = "a variable of a subroutine type must be a `subroutine uniform`";
                self.ensure(
                    written.subroutine.is_some_and(<[_]>::is_empty),
                    span,
                    message,
                )
            }
            _ => Ok(()),
        }
    }

    /// The binding, if GL's limits apply to it.
    pub(super) fn gl_binding(&self, written: &Written<'_>) -> Option<Item> {
        written
            .get(Key::Binding)
            .filter(|_| !self.dialect.is_vulkan())
    }

    /// Checks that the elements of `ty`, numbered from the item's value on, stay below `count`.
    pub(super) fn check_range(&self, first: Option<Item>, mut ty: Type, count: i32) -> Result<()> {
        let mut elements = 1_i32;
        while let Some(array) = self.types.as_array(ty) {
            elements = elements.saturating_mul(array.length.unwrap_or(1).cast_signed());
            ty = array.element;
        }
        first.map_or(Ok(()), |first| self.at_most(first, count - elements))
    }

    /// Outside blocks, formats are only for images, and memory qualifiers for few other types.
    pub(super) fn check_image_qualifiers(&self, written: &Written<'_>, ty: Type) -> Result<()> {
        let leaf = self.types.innermost(ty);
        let misfit = written.find(|key| match (key, leaf) {
            (Key::Format(format), Type::Image(image)) => texel_of(format) != image.texel,
            (_, Type::Image(_)) => false,
            (Key::Word(_), Type::Reference(_)) => false,
            (Key::Word(Word::Nonprivate), Type::Sampler(_) | Type::Texture(_)) => false,
            _ => key.is_memory() || matches!(key, Key::Format(_)),
        });
        match misfit {
            Some(item) => {
                let message = format!(
                    "`{}` is not allowed on {}",
                    &self.names[item.name],
                    self.one(ty)
                );
                Err(self.error(item.span, message))
            }
            None => Ok(()),
        }
    }

    fn check_image_format(&self, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let (memory, es) = (qualifiers.memory, self.dialect.es);
        match qualifiers.layout.format {
            None if es => Err(self.error(span, "an image needs a format qualifier")),
            None => self.ensure(
                memory.writeonly || self.dialect.has(Extension::EXT_shader_image_load_formatted),
                span,
                "an image that is not `writeonly` needs a format qualifier",
            ),
            Some(format) => {
                let is_valid =
                    !es || memory.readonly || memory.writeonly || format.channel_bits() == [32];
                self.ensure(
                    is_valid,
                    span,
                    "an image of this format must be `readonly` or `writeonly`",
                )
            }
        }
    }

    /// `layout(binding = 0, offset = 4) uniform atomic_uint;`
    pub(super) fn default_counter_offset(
        &mut self,
        written: &Written<'_>,
        span: Span,
    ) -> Result<()> {
        self.place_counters(written, 0, span).map(drop)
    }

    /// The offset of `size` bytes of counters. The next ones of their binding follow them.
    fn place_counters(&mut self, written: &Written<'_>, size: u32, span: Span) -> Result<u32> {
        let binding = written.get(Key::Binding);
        let binding =
            binding.ok_or_else(|| self.error(span, "an atomic counter needs a `binding`"))?;
        self.at_most(binding, limits::MAX_ATOMIC_COUNTER_BUFFER_BINDINGS - 1)?;
        let given = written.get(Key::Offset);
        given.map_or(Ok(()), |offset| self.multiple_of(offset, COUNTER_SIZE))?;
        let next = &mut self.defaults.counter_offsets[binding.value as usize];
        let offset = given.map_or(*next, |offset| offset.value);
        *next = offset.saturating_add(size);
        let fits = *next <= limits::MAX_ATOMIC_COUNTER_BUFFER_SIZE.cast_unsigned();
        self.ensure(
            fits,
            span,
            "this counter lies beyond `gl_MaxAtomicCounterBufferSize`",
        )?;
        Ok(offset)
    }
}

/// What a load from an image of this format yields.
fn texel_of(format: Format) -> ScalarType {
    match format.numeric() {
        Numeric::Uint => ScalarType::Uint,
        Numeric::Sint => ScalarType::Int,
        _ => ScalarType::Float,
    }
}
