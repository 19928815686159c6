//! Views of images, for shaders and for attachments, and views of buffers as texels.

use ash::vk;
use snout_spirv::Image;
use spirv::Dim;
use vk::ImageUsageFlags as Usage;

use super::buffer::check_offset;
use super::{Driver, OrFail, at_most, convert, require};
use crate::{
    BufferId, BufferRange, Error, Format, ImageKind, ImageView, Result, Swizzle, TextureView,
    Unsupported, ViewShape,
};

/// What a view shows, and for which use.
pub(super) type ViewKey = (TextureView, Usage);

fn declared_shape(declared: Image) -> Option<ViewShape> {
    Some(match (declared.dim, declared.arrayed) {
        (Dim::Dim1D, false) => ViewShape::D1,
        (Dim::Dim1D, true) => ViewShape::D1Array,
        (Dim::Dim2D, false) => ViewShape::D2,
        (Dim::Dim2D, true) | (Dim::DimSubpassData, false) => ViewShape::D2Array,
        (Dim::Dim3D, false) => ViewShape::D3,
        (Dim::DimCube, false) => ViewShape::Cube,
        (Dim::DimCube, true) => ViewShape::CubeArray,
        _ => return None,
    })
}

fn attachment_usage(format: Format) -> Usage {
    match format.is_color() {
        true => Usage::INPUT_ATTACHMENT | Usage::COLOR_ATTACHMENT,
        false => Usage::INPUT_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT,
    }
}

impl Driver {
    /// The view for a shader that declares this type. Vulkan wants the two to agree.
    pub(super) fn shader_view(
        &mut self,
        mut view: TextureView,
        declared: Image,
    ) -> Result<vk::ImageView> {
        let image = self.image(view.image.into())?;
        let is_input = declared.dim == Dim::DimSubpassData;
        // That of an input attachment was checked with the draw's other attachments.
        if !is_input {
            view.check(&image.desc)?;
        }
        let agrees = declared_shape(declared) == Some(view.shape)
            && declared.multisampled == (image.desc.samples > 1)
            && declared.texel.kind == convert::scalar(view.format.numeric());
        if !agrees {
            let TextureView { shape, format, .. } = view;
            return Err(Unsupported::MismatchedView { shape, format }.into());
        }
        let features = &self.context.features;
        match (image.desc.kind, view.shape) {
            (ImageKind::D3, ViewShape::D2) if declared.storage => {
                require(features.slices.image2_d_view_of3_d, "image2DViewOf3D")?
            }
            (ImageKind::D3, ViewShape::D2) => {
                require(features.slices.sampler2_d_view_of3_d, "sampler2DViewOf3D")?
            }
            (_, ViewShape::CubeArray) => require(features.core.image_cube_array, "imageCubeArray")?,
            _ => {}
        }
        let usage = match (is_input, declared.storage) {
            // A colour attachment that is also an input must have the same view.
            (true, _) if view.format.is_color() => attachment_usage(view.format),
            (true, _) => Usage::INPUT_ATTACHMENT,
            (false, true) => Usage::STORAGE,
            (false, false) => Usage::SAMPLED,
        };
        view.format = view.aspect(image.desc.format)?.format;
        self.view((view, usage))
    }

    /// The same for a buffer. There is none if no texel fits the range.
    pub(super) fn texel_view(
        &mut self,
        id: BufferId,
        range: BufferRange,
        format: Format,
        declared: Image,
    ) -> Result<Option<vk::BufferView>> {
        use vk::FormatFeatureFlags as Feature;
        let buffer = self.buffer(id)?;
        let texels = range.within(buffer.size)?.len() / format.texel_size();
        if declared.dim != Dim::DimBuffer
            || declared.texel.kind != convert::scalar(format.numeric())
        {
            let shape = ViewShape::D1;
            return Err(Unsupported::MismatchedView { shape, format }.into());
        }
        let name = convert::format(format);
        let needed = match declared.storage {
            true => Feature::STORAGE_TEXEL_BUFFER,
            false => Feature::UNIFORM_TEXEL_BUFFER,
        };
        if !self
            .context
            .format_properties(name)
            .buffer_features
            .contains(needed)
        {
            return Err(Unsupported::TexelBuffer(format).into());
        }
        let limits = &self.context.physical.limits;
        at_most(
            texels,
            limits.max_texel_buffer_elements,
            "maxTexelBufferElements",
        )?;
        check_offset(
            range.offset,
            limits.min_texel_buffer_offset_alignment,
            "Texel",
        )?;
        if texels == 0 {
            return Ok(None);
        }
        let info = vk::BufferViewCreateInfo::default()
            .buffer(self.texel_alias(buffer, declared.storage)?)
            .format(name)
            .offset(range.offset)
            .range((texels * format.texel_size()) as u64);
        // SAFETY: the range and the format were checked, for the one usage that the alias has.
        let created = unsafe { self.context.device.create_buffer_view(&info, None) };
        let view = created.or_fail("vkCreateBufferView")?;
        Ok(Some(self.test.objects.keep(view)))
    }

    /// The view of the layers from `first` on, to render to.
    pub(super) fn attachment_view(
        &mut self,
        first: ImageView,
        layers: u32,
        format: Format,
    ) -> Result<vk::ImageView> {
        let image = self.image(first)?;
        if layers == 0 || first.layer.saturating_add(layers) > image.desc.layers_at(first.level) {
            return Err(Error::command(format!(
                "there are no {layers} layers at {first:?}"
            )));
        }
        let shape = match image.desc.kind {
            ImageKind::D1 => ViewShape::D1Array,
            ImageKind::D2 | ImageKind::Cube | ImageKind::D3 => ViewShape::D2Array,
        };
        self.view((
            TextureView {
                layers,
                ..TextureView::new(first, shape, format)
            },
            attachment_usage(format),
        ))
    }

    fn view(&mut self, key @ (view, usage): ViewKey) -> Result<vk::ImageView> {
        if let Some(&known) = self.test.views.get(&key) {
            return Ok(known);
        }
        let TextureView {
            image,
            shape,
            format,
            base_level,
            levels,
            base_layer,
            layers,
            swizzle,
        } = view;
        let image = self.image(image.into())?;
        // Depth and stencil are told apart by their aspects, and keep the image's format.
        let aspect_mask = convert::aspects(format);
        let format = if format.is_color() {
            format
        } else {
            image.stored
        };
        let features = &self.context.features;
        if swizzle != Swizzle::IDENTITY {
            features.check_subset(|it| it.image_view_format_swizzle, "imageViewFormatSwizzle")?;
        }
        if format.channel_bits() != image.stored.channel_bits() {
            features.check_subset(
                |it| it.image_view_format_reinterpretation,
                "imageViewFormatReinterpretation",
            )?;
        }
        if image.desc.kind == ImageKind::D3 && shape != ViewShape::D3 {
            features.check_subset(|it| it.image_view2_d_on3_d_image, "imageView2DOn3DImage")?;
        }
        let (format, possible) = self.usage_of(format);
        if !(possible & image.usage).contains(usage) {
            let format = format!("{format:?}");
            let usage = format!("{usage:?}");
            return Err(Unsupported::ImageUsage { format, usage }.into());
        }
        let range = vk::ImageSubresourceRange {
            aspect_mask,
            base_mip_level: base_level,
            level_count: levels,
            base_array_layer: base_layer,
            layer_count: layers,
        };
        let mut only = vk::ImageViewUsageCreateInfo::default().usage(usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(image.handle)
            .view_type(convert::view_shape(shape))
            .format(format)
            .components(convert::swizzle(swizzle))
            .subresource_range(range)
            .push_next(&mut only);
        // SAFETY: the shape, the range, the format and the usage were checked against the image.
        let created = unsafe { self.context.device.create_image_view(&info, None) };
        let handle = self
            .test
            .objects
            .keep(created.or_fail("vkCreateImageView")?);
        self.test.views.insert(key, handle);
        Ok(handle)
    }
}
