//! What a Vulkan program's draws need besides descriptors: input attachments and views.

use snout_compiler::reflection::{Reflection, ResourceKind, TextureType};
use snout_device::{TextureView, ViewShape};

use super::script::unit::Unit;
use super::slip::Slip;
use super::textures::texel_of;
use super::{Context, Result};
use crate::limits::INPUT_ATTACHMENTS;

impl Context<'_, '_> {
    /// By index, the textures that the script made at the bindings of input attachments. The others
    /// read the colour attachment of their index.
    pub(super) fn input_attachments(
        &mut self,
        reflection: &Reflection,
    ) -> Result<Vec<Option<TextureView>>> {
        let mut views = Vec::new();
        for resource in reflection
            .resources
            .iter()
            .filter(|it| !it.stages.is_empty())
        {
            let (&ResourceKind::InputAttachment { ty, index }, Some(first)) =
                (&resource.kind, resource.descriptor)
            else {
                continue;
            };
            for element in 0..resource.count() {
                let unit = Unit::Descriptor(first.after(element));
                let index = index.saturating_add(element);
                if let Some(view) = self.own_attachment(unit, ty) {
                    INPUT_ATTACHMENTS.check(u64::from(index) + 1)?;
                    views.resize(views.len().max(index as usize + 1), None);
                    views[index as usize] = Some(view);
                } else if self.textures.has_texture(unit) || !self.has_color(index, ty) {
                    let slip = Slip::UnboundAttachment { index, unit };
                    self.slip((element == 0 || !resource.is_unsized).then_some(slip))?;
                }
            }
        }
        Ok(views)
    }

    fn own_attachment(&self, unit: Unit, ty: TextureType) -> Option<TextureView> {
        let surface = self.textures.surface(unit, 0, 0).ok()?;
        let [width, height] = self.framebuffers.draw.size();
        let covers = surface.rect.width >= width && surface.rect.height >= height;
        let fits = covers && !ty.multisampled && texel_of(surface.format) == ty.texel;
        let mut view = TextureView::new(surface.view, ViewShape::D2Array, surface.format);
        view.layers = self.textures.layer_count(unit);
        fits.then_some(view)
    }

    fn has_color(&self, index: u32, ty: TextureType) -> bool {
        let target = &self.framebuffers.draw;
        let color = target.colors.get(index as usize).copied().flatten();
        color.is_some_and(|it| texel_of(it.format) == ty.texel)
            && ty.multisampled == (target.samples > 1)
    }

    /// Each view is drawn to the layer of its number.
    pub(super) fn view_slip(&self) -> Option<Slip<'static>> {
        let view = self.state.view_mask.checked_ilog2()?;
        let layers = self.framebuffers.draw.layers;
        (view >= layers).then_some(Slip::NoLayerForView { view, layers })
    }
}
