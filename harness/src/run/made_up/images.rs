//! The sizes, formats and samplers of made-up images, and the way of their texels to a device.

use snout_compiler::alone::{IMAGE_SAMPLES, ImageAccess};
use snout_compiler::reflection::{Dimension, ScalarType, TextureType};
use snout_device::{
    Compare, Device, Filter, Format, ImageDesc, ImageId, ImageView, Numeric, Rect, Resource,
    Result, Sampler, TextureView, ViewShape, Wrap,
};

use crate::record::Size;

/// An image whose texels lie in a memory's bytes by level, by layer, and then row by row.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    desc: ImageDesc,
    shape: ViewShape,
}

pub(super) fn format(ty: TextureType, channels: u32) -> Format {
    let numeric = match ty.texel {
        _ if ty.shadow => return Format::Depth32Float,
        ScalarType::Int => Numeric::Sint,
        ScalarType::Uint => Numeric::Uint,
        _ => Numeric::Float,
    };
    Format::plain(numeric, 32, channels as usize).expect("there are such formats")
}

/// Each has another way to wrap, so that one does not pass for the next.
pub(super) fn sampler(id: u32, is_filtered: bool, compares: bool) -> Sampler {
    let filter = if is_filtered {
        Filter::Linear
    } else {
        Filter::Nearest
    };
    let mut sampler = Sampler::default();
    sampler.magnify = filter;
    sampler.minify = filter;
    sampler.mipmap = Some(filter);
    sampler.wrap =
        [0, 1, 2].map(|axis| [Wrap::Repeat, Wrap::MirroredRepeat][id as usize >> axis & 1]);
    sampler.lod_bias = (id >> 3 & 7) as f32 / 32.0;
    sampler.compare = compares.then_some(Compare::Less);
    sampler
}

impl Picture {
    /// No two sides are equal, so that one does not pass for another. A picture that the user gives
    /// has a `size` of its own.
    pub(super) fn new(
        ty: TextureType,
        access: ImageAccess,
        format: Format,
        size: Option<Size>,
    ) -> Self {
        let is_layered = ty.arrayed || ty.multisampled;
        let (shape, [width, height, depth]) = match (ty.dimension, is_layered) {
            (Dimension::D1, false) => (ViewShape::D1, [16, 1, 1]),
            (Dimension::D1, true) => (ViewShape::D1Array, [16, 1, 1]),
            (Dimension::D3, _) => (ViewShape::D3, [10, 8, 6]),
            (Dimension::Cube, false) => (ViewShape::Cube, [8, 8, 6]),
            (Dimension::Cube, true) => (ViewShape::CubeArray, [8, 8, 6]),
            (_, false) if access == ImageAccess::Storage => (ViewShape::D2, [20, 18, 1]),
            (_, false) => (ViewShape::D2, [16, 12, 1]),
            (_, true) => (ViewShape::D2Array, [16, 12, 1]),
        };
        let mut desc = ImageDesc::new(format, width, height);
        desc.kind = shape.kind();
        desc.layers = depth * [1, 4][usize::from(ty.arrayed)];
        desc.layers *= [1, IMAGE_SAMPLES][usize::from(ty.multisampled)];
        let has_mipmaps =
            access != ImageAccess::Storage && !ty.multisampled && ty.dimension != Dimension::Rect;
        if let Some(size) = size {
            desc.width = size.width;
            desc.height = size.height;
        } else if has_mipmaps {
            desc.levels = desc.most_levels();
        }
        Picture { desc, shape }
    }

    /// Each layer of each level, with its bytes.
    fn parts(&self, image: ImageId) -> impl Iterator<Item = (ImageView, Rect, usize)> {
        let desc = self.desc;
        (0..desc.levels).flat_map(move |level| {
            let [width, height] = [desc.width, desc.height].map(|it| (it >> level).max(1));
            let rect = Rect::new(0, 0, width, height);
            (0..desc.layers_at(level)).map(move |layer| {
                let mut view = ImageView::from(image);
                view.level = level;
                view.layer = layer;
                (view, rect, rect.area() as usize * desc.format.texel_size())
            })
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.parts(ImageId(0)).map(|it| it.2).sum()
    }

    pub(super) fn create(&self, device: &mut dyn Device) -> Result<ImageId> {
        device.create_image(&self.desc)
    }

    pub(super) fn write(
        &self,
        device: &mut dyn Device,
        image: ImageId,
        mut bytes: &[u8],
    ) -> Result<()> {
        self.parts(image).try_for_each(|(view, rect, size)| {
            let texels = bytes.split_off(..size).expect("the bytes fill the image");
            device.write_image(view, rect, texels)
        })
    }

    pub(super) fn read(&self, device: &mut dyn Device, image: ImageId) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for (view, rect, size) in self.parts(image) {
            let start = bytes.len();
            bytes.resize(start + size, 0);
            device.read_image(view, rect, &mut |patch| {
                let (area, size) = (patch.rect, patch.texel.len());
                for y in area.y..area.y + area.height {
                    let first = start + (y * rect.width + area.x) as usize * size;
                    let row = &mut bytes[first..][..area.width as usize * size];
                    row.chunks_mut(size)
                        .for_each(|it| it.copy_from_slice(patch.texel));
                }
            })?;
        }
        Ok(bytes)
    }

    pub(super) fn resource(
        &self,
        image: ImageId,
        access: ImageAccess,
        sampler: Sampler,
    ) -> Resource {
        let mut view = TextureView::new(image.into(), self.shape, self.desc.format);
        view.levels = self.desc.levels;
        if self.shape != ViewShape::D3 {
            view.layers = self.desc.layers;
        }
        match access {
            ImageAccess::Combined => Resource::Texture(view, sampler),
            ImageAccess::Separate => Resource::SampledImage(view),
            ImageAccess::Storage => Resource::StorageImage(view),
        }
    }
}
