//! Images, and the transfers to and from them.

use ash::vk;
use vk::{FormatFeatureFlags as Feature, ImageCreateFlags as Flags, ImageUsageFlags as Usage};

use super::{Driver, OrFail, convert};
use crate::vulkan::protocol::Patches;
use crate::{
    Color, Error, Format, ImageDesc, ImageId, ImageKind, ImageView, Rect, Result, Unsupported,
};

const USAGES: [(Feature, Usage); 6] = [
    (Feature::TRANSFER_SRC, Usage::TRANSFER_SRC),
    (Feature::TRANSFER_DST, Usage::TRANSFER_DST),
    (Feature::SAMPLED_IMAGE, Usage::SAMPLED),
    (Feature::STORAGE_IMAGE, Usage::STORAGE),
    (Feature::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT),
    (
        Feature::DEPTH_STENCIL_ATTACHMENT,
        Usage::DEPTH_STENCIL_ATTACHMENT,
    ),
];

#[derive(Clone, Copy)]
pub(super) struct Image {
    pub(super) handle: vk::Image,
    pub(super) desc: ImageDesc,
    /// What it is stored as, which differs where the driver has no 24-bit depth.
    pub(super) stored: Format,
    pub(super) usage: Usage,
}

impl Image {
    /// The width and height of a level.
    pub(super) fn size(&self, level: u32) -> [u32; 2] {
        [self.desc.width, self.desc.height].map(|side| (side >> level).max(1))
    }

    pub(super) fn aspect(&self) -> vk::ImageAspectFlags {
        match self.stored.is_depth() {
            true => vk::ImageAspectFlags::DEPTH,
            false => vk::ImageAspectFlags::COLOR,
        }
    }

    fn range(&self, view: ImageView) -> vk::ImageSubresourceRange {
        let ImageView {
            image: _,
            level,
            layer,
        } = view;
        vk::ImageSubresourceRange {
            aspect_mask: self.aspect(),
            base_mip_level: level,
            level_count: 1,
            base_array_layer: layer,
            layer_count: 1,
        }
    }

    /// The copy between a rectangle and tightly packed texels.
    fn region(&self, view: ImageView, rect: Rect) -> Result<vk::BufferImageCopy> {
        if self.desc.samples != 1 {
            return Err(Unsupported::MultisampledCopies.into());
        }
        self.locate(view, rect)
    }

    /// Where a rectangle is, in Vulkan's terms.
    fn locate(&self, view: ImageView, rect: Rect) -> Result<vk::BufferImageCopy> {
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
            aspect_mask: self.aspect(),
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

    /// # Safety
    ///
    /// The commands are being recorded, and the range is within the image, in the general layout.
    unsafe fn fill(
        &self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        range: vk::ImageSubresourceRange,
        color: Color,
    ) {
        // Rounding here gives every driver the same texels.
        let color = self
            .stored
            .decode(self.stored.encode(color).bytes(self.stored));
        let depth = vk::ClearDepthStencilValue::default().depth(color.floats()[0].clamp(0.0, 1.0));
        let color = vk::ClearColorValue { uint32: color.0 };
        let layout = vk::ImageLayout::GENERAL;
        // SAFETY: the caller's promise, and every image may be the destination of a transfer.
        unsafe {
            match self.stored.is_depth() {
                true => device.cmd_clear_depth_stencil_image(
                    commands,
                    self.handle,
                    layout,
                    &depth,
                    &[range],
                ),
                false => {
                    device.cmd_clear_color_image(commands, self.handle, layout, &color, &[range])
                }
            }
        }
    }
}

/// Converts texels between two formats of the same size.
fn transcode(texels: &mut [u8], from: Format, to: Format) {
    if from != to {
        for texel in texels.chunks_exact_mut(from.texel_size()) {
            texel.copy_from_slice(to.encode(from.decode(texel)).bytes(to));
        }
    }
}

impl Driver {
    /// Vulkan's name for a format, and what the driver can do with it.
    pub(super) fn usage_of(&self, format: Format) -> Result<(vk::Format, Usage)> {
        let name = convert::format(format).ok_or(Unsupported::Format(format))?;
        let features = self.context.format_properties(name).optimal_tiling_features;
        let usages = USAGES.iter().filter(|row| features.contains(row.0));
        Ok((name, usages.fold(Usage::empty(), |all, row| all | row.1)))
    }

    pub(in crate::vulkan) fn create_image(&mut self, desc: &ImageDesc) -> Result<ImageId> {
        self.context.check_runs()?;
        let stored = match desc.format {
            Format::Depth24Unorm
                if !self
                    .usage_of(desc.format)?
                    .1
                    .contains(Usage::DEPTH_STENCIL_ATTACHMENT) =>
            {
                Format::Depth32Float
            }
            format => format,
        };
        let info = self.image_info(desc, stored)?;
        let device = &self.context.device;
        let objects = &mut self.test.objects;
        // SAFETY: the driver said that it has such images.
        let handle =
            objects.keep(unsafe { device.create_image(&info, None) }.or_fail("vkCreateImage")?);
        // SAFETY: the image is this device's.
        let requirements = unsafe { device.get_image_memory_requirements(handle) };
        let any = vk::MemoryPropertyFlags::empty();
        let local = vk::MemoryPropertyFlags::DEVICE_LOCAL;
        let memory = self.context.allocate(objects, requirements, any, local)?;
        // SAFETY: the memory is new, and as the image needs it.
        unsafe { device.bind_image_memory(handle, memory, 0) }.or_fail("vkBindImageMemory")?;

        let image = Image {
            handle,
            desc: *desc,
            stored,
            usage: info.usage,
        };
        self.initialize(&image)?;
        self.test.images.push(image);
        Ok(ImageId(self.test.images.len() as u32 - 1))
    }

    /// Describes an image, if the driver has such images.
    fn image_info(&self, desc: &ImageDesc, stored: Format) -> Result<vk::ImageCreateInfo<'static>> {
        let ImageDesc {
            kind,
            format: _,
            width,
            height,
            layers,
            levels,
            samples,
        } = *desc;
        let is_empty = [width, height, layers, levels].contains(&0);
        if is_empty || !samples.is_power_of_two() || levels > desc.most_levels() {
            return Err(Error::command(format!("{desc:?} is no image")));
        }
        desc.check_kind()?;
        let (format, mut usage) = self.usage_of(stored)?;
        if samples > 1 && self.context.features.core.shader_storage_image_multisample == vk::FALSE {
            usage &= !Usage::STORAGE;
        }
        let (image_type, depth, layers, mut flags) = match kind {
            ImageKind::D1 => (vk::ImageType::TYPE_1D, 1, layers, Flags::empty()),
            ImageKind::D2 => (vk::ImageType::TYPE_2D, 1, layers, Flags::empty()),
            ImageKind::Cube => (vk::ImageType::TYPE_2D, 1, layers, Flags::CUBE_COMPATIBLE),
            ImageKind::D3 => (vk::ImageType::TYPE_3D, layers, 1, Flags::empty()),
        };
        let features = &self.context.features;
        if samples > 1 && layers > 1 {
            features.check_subset(|it| it.multisample_array_image, "multisampleArrayImage")?;
        }
        if kind == ImageKind::D3 && features.has_in_subset(|it| it.image_view2_d_on3_d_image) {
            flags |= Flags::TYPE_2D_ARRAY_COMPATIBLE;
        }
        if kind == ImageKind::D3 && features.slices.image2_d_view_of3_d == vk::TRUE {
            flags |= Flags::TYPE_2D_VIEW_COMPATIBLE_EXT;
        }
        if !stored.is_depth() {
            flags |= Flags::MUTABLE_FORMAT;
        }
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(format)
            .extent(vk::Extent3D {
                width,
                height,
                depth,
            })
            .mip_levels(levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::from_raw(samples))
            .usage(usage);
        let size = [width, height, depth];
        let lacking = || {
            Error::from(Unsupported::Image {
                kind,
                format: format!("{format:?}"),
                size,
                layers,
                samples,
            })
        };
        if !usage.contains(Usage::TRANSFER_SRC | Usage::TRANSFER_DST) {
            return Err(lacking());
        }
        // SAFETY: the usage is not empty.
        let largest = unsafe {
            self.context
                .instance
                .get_physical_device_image_format_properties(
                    self.context.physical.handle,
                    format,
                    info.image_type,
                    info.tiling,
                    usage,
                    flags,
                )
        };
        let fits = largest.is_ok_and(|largest| {
            width <= largest.max_extent.width
                && height <= largest.max_extent.height
                && depth <= largest.max_extent.depth
                && layers <= largest.max_array_layers
                && levels <= largest.max_mip_levels
                && largest.sample_counts.contains(info.samples)
        });
        if fits { Ok(info) } else { Err(lacking()) }
    }

    /// Gives a new image its layout, and zeros.
    fn initialize(&self, image: &Image) -> Result<()> {
        let all = vk::ImageSubresourceRange::default()
            .aspect_mask(image.aspect())
            .level_count(image.desc.levels)
            .layer_count(vk::REMAINING_ARRAY_LAYERS);
        let barrier = vk::ImageMemoryBarrier::default()
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .new_layout(vk::ImageLayout::GENERAL)
            .image(image.handle)
            .subresource_range(all);
        let before = vk::PipelineStageFlags::TOP_OF_PIPE;
        let after = vk::PipelineStageFlags::TRANSFER;
        // SAFETY: the image has memory, and the barrier gives it the layout that the fill needs.
        self.context.submit(|device, commands| unsafe {
            let flags = vk::DependencyFlags::empty();
            device.cmd_pipeline_barrier(commands, before, after, flags, &[], &[], &[barrier]);
            image.fill(device, commands, all, Color::default());
        })
    }

    /// The image of a view that lies within it.
    pub(super) fn image(&self, view: ImageView) -> Result<Image> {
        let found = self.test.images.get(view.image.0 as usize).copied();
        found
            .filter(|image| {
                view.level < image.desc.levels && view.layer < image.desc.layers_at(view.level)
            })
            .ok_or_else(|| Error::command(format!("there is no {view:?}")))
    }

    pub(in crate::vulkan) fn write_image(
        &mut self,
        view: ImageView,
        rect: Rect,
        mut texels: Vec<u8>,
    ) -> Result<()> {
        let image = self.image(view)?;
        let region = image.region(view, rect)?;
        if texels.len() as u64 != rect.area() * image.stored.texel_size() as u64 {
            return Err(Error::command(format!(
                "{} bytes do not fill {rect:?}",
                texels.len()
            )));
        }
        if texels.is_empty() {
            return Ok(());
        }
        transcode(&mut texels, image.desc.format, image.stored);
        let staging = self.staging(texels.len())?;
        staging.write(0, &texels)?;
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
        let image = self.image(view)?;
        let [width, height] = image.size(view.level);
        // Vulkan clears a volume only as a whole.
        if rect == Rect::new(0, 0, width, height) && image.desc.kind != ImageKind::D3 {
            // SAFETY: the view is within the image.
            return self.context.submit(|device, commands| unsafe {
                image.fill(device, commands, image.range(view), color);
            });
        }
        _ = image.region(view, rect)?;
        let format = image.desc.format;
        self.write_image(
            view,
            rect,
            format
                .encode(color)
                .bytes(format)
                .repeat(rect.area() as usize),
        )
    }

    pub(in crate::vulkan) fn resolve(
        &mut self,
        from: ImageView,
        to: ImageView,
        rect: Rect,
    ) -> Result<()> {
        let source = self.image(from)?;
        let target = self.image(to)?;
        let read = source.locate(from, rect)?;
        let written = target.region(to, rect)?;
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
        let region = image.region(view, rect)?;
        let texel_size = image.stored.texel_size();
        let size = rect.area() as usize * texel_size;
        if size == 0 {
            return Ok(Patches::default());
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
        let mut texels = staging.bytes()[..size].to_vec();
        if image.stored == Format::Depth24Unorm {
            // Vulkan leaves the fourth byte undefined.
            texels
                .iter_mut()
                .skip(3)
                .step_by(4)
                .for_each(|byte| *byte = 0);
        }
        transcode(&mut texels, image.stored, image.desc.format);
        Ok(Patches::new(rect, texel_size, &texels))
    }
}
