//! Views of images, for shaders and for attachments.

use ash::vk;
use snout_spirv::Image;
use spirv::Dim;
use vk::ImageUsageFlags as Usage;

use super::{Driver, OrFail, convert, require};
use crate::{Error, ImageKind, ImageView, Result, Swizzle, TextureView, Unsupported, ViewShape};

/// What a view shows, and for which use.
pub(super) type ViewKey = (TextureView, Usage);

fn declared_shape(declared: Image) -> Option<ViewShape> {
    Some(match (declared.dim, declared.arrayed) {
        (Dim::Dim1D, false) => ViewShape::D1,
        (Dim::Dim1D, true) => ViewShape::D1Array,
        (Dim::Dim2D, false) => ViewShape::D2,
        (Dim::Dim2D, true) => ViewShape::D2Array,
        (Dim::Dim3D, false) => ViewShape::D3,
        (Dim::DimCube, false) => ViewShape::Cube,
        (Dim::DimCube, true) => ViewShape::CubeArray,
        _ => return None,
    })
}

impl Driver {
    /// The view for a shader that declares this type. Vulkan wants the two to agree.
    pub(super) fn shader_view(
        &mut self,
        mut view: TextureView,
        declared: Image,
    ) -> Result<vk::ImageView> {
        let image = self.image(view.image.into())?;
        view.check(&image.desc)?;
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
        if view.format.is_depth() {
            view.format = image.stored;
        }
        self.view((
            view,
            if declared.storage {
                Usage::STORAGE
            } else {
                Usage::SAMPLED
            },
        ))
    }

    /// The view of the layers from `first` on, to render to.
    pub(super) fn attachment_view(
        &mut self,
        first: ImageView,
        layers: u32,
        usage: Usage,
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
                ..TextureView::new(first, shape, image.stored)
            },
            usage,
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
        let (format, possible) = self.usage_of(format)?;
        if !(possible & image.usage).contains(usage) {
            let format = format!("{format:?}");
            let usage = format!("{usage:?}");
            return Err(Unsupported::ImageUsage { format, usage }.into());
        }
        let range = vk::ImageSubresourceRange {
            aspect_mask: image.aspect(),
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
