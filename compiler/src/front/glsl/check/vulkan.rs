//! The rules that `GL_KHR_vulkan_glsl` has for a shader's interface, and for textures that are
//! apart from their samplers.

use super::Checker;
use super::layout::Key;
use super::qualifier::Written;
use crate::front::glsl::hir::{BlockMember, ExprId, ExprKind};
use crate::front::glsl::qualifiers::{Qualifiers, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
use crate::front::glsl::{ast, features};
use crate::interface::reflection::{Dimension, TextureType};
use crate::limits::vulkan;

impl Checker<'_, '_> {
    /// Checks that a global says where the application or the neighbouring stage finds it.
    /// `members` are those of a block.
    pub(super) fn check_vulkan_placement(
        &self,
        written: &Written<'_>,
        qualifiers: &Qualifiers,
        members: &[BlockMember],
        span: Span,
    ) -> Result<()> {
        if !self.dialect.is_vulkan() {
            return Ok(());
        }
        for (key, count) in [(Key::Set, vulkan::SETS), (Key::Binding, vulkan::BINDINGS)] {
            if let Some(item) = written.get(key) {
                self.at_most(item, count - 1)?;
            }
        }
        let has_location = |qualifiers: &Qualifiers| qualifiers.layout.location.is_some();
        let (needed, is_given) = match qualifiers.storage {
            Storage::In | Storage::Out => {
                let in_member = members
                    .iter()
                    .any(|member| has_location(&member.qualifiers));
                ("location", has_location(qualifiers) || in_member)
            }
            Storage::Uniform | Storage::Buffer if !qualifiers.layout.push_constant => {
                ("binding", qualifiers.layout.binding.is_some())
            }
            _ => return Ok(()),
        };
        if is_given || self.options.auto_bind {
            return Ok(());
        }
        let error = self.error(span, format!("in Vulkan, this needs a `{needed}`"));
        Err(error.note("the option `auto-bind` supplies missing locations and bindings"))
    }

    /// Checks a block of type `ty`, if it is one of push constants.
    pub(super) fn check_push_constants(&mut self, written: &Written<'_>, ty: Type) -> Result<()> {
        let Some(item) = written.get(Key::PushConstant) else {
            return Ok(());
        };
        self.allow_only(written, "a push constant block", |key| {
            !matches!(key, Key::Set | Key::Binding)
        })?;
        self.ensure(
            !ty.is_array(),
            item.span,
            "a push constant block cannot be an array",
        )?;
        match self.defaults.push_constants.replace(item.span) {
            Some(earlier) => {
                let message = "a shader can have only one push constant block";
                Err(self.conflict(item.span, message, earlier))
            }
            None => Ok(()),
        }
    }

    /// SPIR-V combines a texture with a sampler only where it is looked up.
    pub(super) fn check_not_combined(&self, expr: ExprId) -> Result<()> {
        let is_combined = matches!(self.type_of(expr), Type::Sampler(_))
            && matches!(self.unit[expr].kind, ExprKind::Construct(_));
        self.ensure(
            !is_combined,
            self.span_of(expr),
            "only a built-in function can take a sampler constructor",
        )
    }

    pub(super) fn check_vulkan_uniform(&self, ty: Type, span: Span) -> Result<()> {
        if let Type::Sampler(texture) | Type::Texture(texture) | Type::Image(texture) =
            self.types.innermost(ty)
        {
            let message = "Vulkan has no rectangle textures";
            return self.ensure(texture.dimension != Dimension::Rect, span, message);
        }
        let message = match self.types.contains(ty, Contents::OPAQUE) {
            true => "in Vulkan, a uniform struct cannot hold an opaque type",
            false => "in Vulkan, this uniform must be inside a block",
        };
        self.ensure(self.types.innermost(ty).is_opaque(), span, message)
    }

    /// Lets the functions that do not sample take a texture in place of a combined sampler.
    pub(super) fn supply_sampler(
        &mut self,
        function: ast::Name,
        arguments: &mut [ExprId],
    ) -> Result<()> {
        const SAMPLERLESS: [&str; 5] = [
            "texelFetch",
            "texelFetchOffset",
            "textureSize",
            "textureQueryLevels",
            "textureSamples",
        ];
        if let Some(first) = arguments.first_mut()
            && let Type::Texture(texture) = self.type_of(*first)
            && SAMPLERLESS.contains(&&self.names[function.symbol])
        {
            let span = self.span_of(*first);
            if texture.dimension != Dimension::Buffer {
                self.require(features::SAMPLERLESS, "a texture with no sampler", span)?;
            }
            let operands = self.operands(&[*first]);
            *first = self.push(ExprKind::Construct(operands), Type::Sampler(texture), span);
        }
        Ok(())
    }

    /// `sampler2D(texture, sampler)`.
    pub(super) fn combined_sampler(
        &mut self,
        ty: TextureType,
        arguments: ast::ExprList,
        span: Span,
    ) -> Result<ExprId> {
        let shadow = false;
        let wanted = Type::Texture(TextureType { shadow, ..ty });
        match self.values(arguments)?[..] {
            [texture, sampler]
                if self.type_of(texture) == wanted
                    && matches!(self.type_of(sampler), Type::SamplerState { .. }) =>
            {
                let operands = self.operands(&[texture, sampler]);
                Ok(self.push(ExprKind::Construct(operands), Type::Sampler(ty), span))
            }
            _ => {
                let (made, texture) = (self.one(Type::Sampler(ty)), self.one(wanted));
                let message = format!("{made} is made from {texture} and a `sampler`");
                Err(self.error(span, message))
            }
        }
    }
}
