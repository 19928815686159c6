//! The transfers to and from images. Vulkan copies depth and stencil apart, each as a plane.

use ash::vk;
use snout_spirv::Aspect;
use vk::ImageUsageFlags as Usage;

use super::image::Image;
use super::{Driver, convert};
use crate::vulkan::protocol::Patches;
use crate::{Color, Error, Format, ImageKind, ImageView, Rect, Result, Texel, Unsupported};

impl Image {
    /// The copy between one aspect of a rectangle and tightly packed texels.
    fn region(&self, view: ImageView, rect: Rect, aspect: Format) -> Result<vk::BufferImageCopy> {
        if self.desc.samples != 1 {
            return Err(Unsupported::MultisampledCopies.into());
        }
        self.locate(view, rect, aspect)
    }

    /// Where a rectangle is, in Vulkan's terms.
    fn locate(&self, view: ImageView, rect: Rect, aspect: Format) -> Result<vk::BufferImageCopy> {
        let [width, height] = self.size(view.level);
        if rect.x.saturating_add(rect.width) > width || rect.y.saturating_add(rect.height) > height
        {
            return Err(Error::command(format!(
                "{rect:?} is outside an image of {width}x{height}"
            )));
        }
        let (layer, z) = match self.desc.kind {
            ImageKind::D3 => (0, view.layer as i32),
            _ => (view.layer, 0),
        };
        let layers = vk::ImageSubresourceLayers {
            aspect_mask: convert::aspects(aspect),
            mip_level: view.level,
            base_array_layer: layer,
            layer_count: 1,
        };
        Ok(vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_offset(vk::Offset3D {
                x: rect.x as i32,
                y: rect.y as i32,
                z,
            })
            .image_extent(vk::Extent3D {
                width: rect.width,
                height: rect.height,
                depth: 1,
            }))
    }

    /// Each aspect of the caller's texels, with the format that the driver stores it in.
    fn planes(&self) -> impl Iterator<Item = (Aspect, Format)> + use<> {
        let stored = self.stored.aspects().map(|aspect| aspect.format);
        self.desc.format.aspects().zip(stored)
    }
}

/// Converts the bytes of an aspect, which may lack their padding.
fn transcode(bytes: &[u8], from: Format, to: Format) -> Texel {
    let texel = Texel::from_bytes(bytes);
    match from == to {
        true => texel,
        false => to.encode(from.decode(texel.bytes(from))),
    }
}

impl Driver {
    pub(in crate::vulkan) fn write_image(
        &mut self,
        view: ImageView,
        rect: Rect,
        texels: &[u8],
    ) -> Result<()> {
        let image = self.image(view)?;
        let size = image.desc.format.texel_size();
        if texels.len() as u64 != rect.area() * size as u64 {
            return Err(Error::command(format!(
                "{} bytes do not fill {rect:?}",
                texels.len()
            )));
        }
        for (aspect, stored) in image.planes() {
            if stored.is_color() {
                return self.write_plane(view, rect, stored, texels);
            }
            let mut plane = Vec::new();
            for texel in texels.chunks_exact(size) {
                let texel = transcode(&texel[aspect.bytes.clone()], aspect.format, stored);
                plane.extend(texel.bytes(stored));
            }
            self.write_plane(view, rect, stored, &plane)?;
        }
        Ok(())
    }

    /// `texels` fill the rectangle.
    fn write_plane(
        &mut self,
        view: ImageView,
        rect: Rect,
        aspect: Format,
        texels: &[u8],
    ) -> Result<()> {
        let image = self.image(view)?;
        let region = image.region(view, rect, aspect)?;
        if texels.is_empty() {
            return Ok(());
        }
        let staging = self.staging(texels.len())?;
        staging.write(0, texels)?;
        // SAFETY: the region is within the image, and the buffer holds its texels.
        self.context.submit(|device, commands| unsafe {
            let layout = vk::ImageLayout::GENERAL;
            device.cmd_copy_buffer_to_image(
                commands,
                staging.handle,
                image.handle,
                layout,
                &[region],
            );
        })
    }

    pub(in crate::vulkan) fn clear(
        &mut self,
        view: ImageView,
        rect: Rect,
        color: Color,
    ) -> Result<()> {
        let aspects = convert::aspects(self.image(view)?.stored);
        self.clear_aspects(view, rect, color, aspects)
    }

    pub(in crate::vulkan) fn clear_depth_stencil(
        &mut self,
        view: ImageView,
        rect: Rect,
        depth: Option<f32>,
        stencil: Option<u8>,
    ) -> Result<()> {
        use vk::ImageAspectFlags as Aspects;
        let format = self.image(view)?.stored;
        let given = depth.map_or(Aspects::empty(), |_| Aspects::DEPTH)
            | stencil.map_or(Aspects::empty(), |_| Aspects::STENCIL);
        let (color, _) = format.depth_and_stencil(depth, stencil);
        self.clear_aspects(view, rect, color, given & convert::aspects(format))
    }

    fn clear_aspects(
        &mut self,
        view: ImageView,
        rect: Rect,
        color: Color,
        aspects: vk::ImageAspectFlags,
    ) -> Result<()> {
        let image = self.image(view)?;
        let [width, height] = image.size(view.level);
        let is_whole = rect == Rect::new(0, 0, width, height);
        // Vulkan clears a volume only as a whole.
        if is_whole && image.desc.kind != ImageKind::D3 && !aspects.is_empty() {
            let range = vk::ImageSubresourceRange {
                aspect_mask: aspects,
                base_mip_level: view.level,
                level_count: 1,
                base_array_layer: view.layer,
                layer_count: 1,
            };
            // SAFETY: the view is within the image.
            return self.context.submit(|device, commands| unsafe {
                image.fill(device, commands, range, color);
            });
        }
        let texel = image.desc.format.encode(color);
        for (aspect, stored) in image.planes() {
            if aspects.contains(convert::aspects(stored)) {
                _ = image.region(view, rect, stored)?;
                let bytes = &texel.bytes(image.desc.format)[aspect.bytes];
                let texel = transcode(bytes, aspect.format, stored);
                let plane = texel.bytes(stored).repeat(rect.area() as usize);
                self.write_plane(view, rect, stored, &plane)?;
            }
        }
        Ok(())
    }

    pub(in crate::vulkan) fn resolve(
        &mut self,
        from: ImageView,
        to: ImageView,
        rect: Rect,
    ) -> Result<()> {
        let source = self.image(from)?;
        let target = self.image(to)?;
        let read = source.locate(from, rect, source.stored)?;
        let written = target.region(to, rect, target.stored)?;
        if source.desc.samples == 1 || source.desc.format != target.desc.format {
            return Err(Error::command(format!(
                "{:?} does not resolve to {:?}",
                source.desc, target.desc
            )));
        }
        let can_resolve = target.usage.contains(Usage::COLOR_ATTACHMENT);
        if !can_resolve {
            return Err(Unsupported::Resolving(target.desc.format).into());
        }
        if rect.area() == 0 {
            return Ok(());
        }
        let region = vk::ImageResolve {
            src_subresource: read.image_subresource,
            src_offset: read.image_offset,
            dst_subresource: written.image_subresource,
            dst_offset: written.image_offset,
            extent: read.image_extent,
        };
        // SAFETY: the rectangle is within both images, and their formats and samples were checked.
        self.context.submit(|device, commands| unsafe {
            let layout = vk::ImageLayout::GENERAL;
            device.cmd_resolve_image(
                commands,
                source.handle,
                layout,
                target.handle,
                layout,
                &[region],
            );
        })
    }

    pub(in crate::vulkan) fn read_image(&mut self, view: ImageView, rect: Rect) -> Result<Patches> {
        let image = self.image(view)?;
        let size = image.desc.format.texel_size();
        let mut texels = Vec::new();
        for (aspect, stored) in image.planes() {
            let plane = self.read_plane(view, rect, stored)?;
            if stored.is_color() {
                return Ok(Patches::new(rect, size, &plane));
            }
            texels.resize(rect.area() as usize * size, 0);
            let parts = plane.chunks_exact(stored.texel_size());
            for (texel, part) in texels.chunks_exact_mut(size).zip(parts) {
                // This leaves out the fourth byte of a 24-bit depth, which is undefined.
                let part = transcode(part, stored, aspect.format);
                let part = &part.bytes(aspect.format)[..aspect.bytes.len()];
                texel[aspect.bytes.clone()].copy_from_slice(part);
            }
        }
        Ok(Patches::new(rect, size, &texels))
    }

    fn read_plane(&mut self, view: ImageView, rect: Rect, aspect: Format) -> Result<Vec<u8>> {
        let image = self.image(view)?;
        let region = image.region(view, rect, aspect)?;
        let size = rect.area() as usize * aspect.texel_size();
        if size == 0 {
            return Ok(Vec::new());
        }
        let staging = self.staging(size)?;
        // SAFETY: the region is within the image, and the buffer has room for its texels.
        self.context.submit(|device, commands| unsafe {
            let layout = vk::ImageLayout::GENERAL;
            device.cmd_copy_image_to_buffer(
                commands,
                image.handle,
                layout,
                staging.handle,
                &[region],
            );
        })?;
        Ok(staging.bytes()[..size].to_vec())
    }
}
