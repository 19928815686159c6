//! Making images.

use ash::vk;
use vk::{FormatFeatureFlags as Feature, ImageCreateFlags as Flags, ImageUsageFlags as Usage};

use super::{Driver, OrFail, convert};
use crate::{Color, Error, Format, ImageDesc, ImageId, ImageKind, ImageView, Result, Unsupported};

const USAGES: [(Feature, Usage); 8] = [
    (Feature::TRANSFER_SRC, Usage::TRANSFER_SRC),
    (Feature::TRANSFER_DST, Usage::TRANSFER_DST),
    (Feature::SAMPLED_IMAGE, Usage::SAMPLED),
    (Feature::STORAGE_IMAGE, Usage::STORAGE),
    (Feature::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT),
    (
        Feature::DEPTH_STENCIL_ATTACHMENT,
        Usage::DEPTH_STENCIL_ATTACHMENT,
    ),
    (Feature::COLOR_ATTACHMENT, Usage::INPUT_ATTACHMENT),
    (Feature::DEPTH_STENCIL_ATTACHMENT, Usage::INPUT_ATTACHMENT),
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

    /// # Safety
    ///
    /// The commands are being recorded, and the range is within the image, in the general layout.
    pub(super) unsafe fn fill(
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
        let depth = vk::ClearDepthStencilValue {
            depth: color.floats()[0].clamp(0.0, 1.0),
            stencil: self.stored.stencil_channel().map_or(0, |it| color.0[it]),
        };
        let color = vk::ClearColorValue { uint32: color.0 };
        let layout = vk::ImageLayout::GENERAL;
        // SAFETY: the caller's promise, and every image may be the destination of a transfer.
        unsafe {
            match self.stored.is_color() {
                false => device.cmd_clear_depth_stencil_image(
                    commands,
                    self.handle,
                    layout,
                    &depth,
                    &[range],
                ),
                true => {
                    device.cmd_clear_color_image(commands, self.handle, layout, &color, &[range])
                }
            }
        }
    }
}

impl Driver {
    /// Vulkan's name for a format, and what the driver can do with it.
    pub(super) fn usage_of(&self, format: Format) -> (vk::Format, Usage) {
        let name = convert::format(format);
        let features = self.context.format_properties(name).optimal_tiling_features;
        let usages = USAGES.iter().filter(|row| features.contains(row.0));
        (name, usages.fold(Usage::empty(), |all, row| all | row.1))
    }

    pub(in crate::vulkan) fn create_image(&mut self, desc: &ImageDesc) -> Result<ImageId> {
        self.context.check_runs()?;
        let can_attach = |format| {
            self.usage_of(format)
                .1
                .contains(Usage::DEPTH_STENCIL_ATTACHMENT)
        };
        let stored = match desc.format {
            Format::Depth24Unorm if !can_attach(desc.format) => Format::Depth32Float,
            Format::Depth24UnormStencil8 if !can_attach(desc.format) => {
                Format::Depth32FloatStencil8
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
        let (format, mut usage) = self.usage_of(stored);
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
        if stored.is_color() {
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
            .aspect_mask(convert::aspects(image.stored))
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
}
