//! Textures, the patterns that fill them, and the image units that they are bound to.

use std::collections::BTreeMap;

use snout_compiler::reflection::TextureType;
use snout_compiler::{Api, DepthMode};
use snout_device::{
    Color, Compare, Device, Format, ImageDesc, ImageId, ImageKind, ImageView, Rect, Resource,
    Sampler, Swizzle, TextureView, ViewShape,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sampling::{Object, format_for, shape_of};
use super::{Error, Result};
use crate::script::command::{Rgba, Slice};
use crate::script::texture::{Parameter, Target, Texels, Texture};

const RGBW: [Rgba; 4] = [
    [1.0, 0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0, 1.0],
    [0.0, 0.0, 1.0, 1.0],
    [1.0, 1.0, 1.0, 1.0],
];

/// The second slice of a volume whose first is [`RGBW`].
const YMCK: [Rgba; 4] = [
    [1.0, 1.0, 0.0, 1.0],
    [1.0, 0.0, 1.0, 1.0],
    [0.0, 1.0, 1.0, 1.0],
    [0.0, 0.0, 0.0, 1.0],
];

/// A colour as a shader sees it in a format.
pub(super) fn color_in(format: Format, color: Rgba) -> Color {
    match format.numeric().is_integer() {
        true => Color(color.map(|channel| channel as i32 as u32)),
        false => Color::from_floats(color),
    }
}

/// One level of one layer of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Surface {
    pub(super) view: ImageView,
    pub(super) format: Format,
    pub(super) rect: Rect,
}

impl Surface {
    pub(super) fn create(device: &mut dyn Device, format: Format, size: [u32; 2]) -> Result<Self> {
        let description = describe(format, size)?;
        let image = device.create_image(&description)?;
        Ok(Surface::of(image, &description, 0, 0))
    }

    fn of(image: ImageId, description: &ImageDesc, level: u32, layer: u32) -> Self {
        let mut view = ImageView::from(image);
        (view.level, view.layer) = (level, layer);
        let side = |whole: u32| (whole >> level).max(1);
        Surface {
            view,
            format: description.format,
            rect: Rect::new(0, 0, side(description.width), side(description.height)),
        }
    }

    pub(super) fn fill(&self, device: &mut dyn Device, color: Rgba) -> Result<()> {
        Ok(device.clear(self.view, self.rect, self.color(color))?)
    }

    fn color(&self, color: Rgba) -> Color {
        color_in(self.format, color)
    }

    /// Sets each texel to the colour that `paint` gives its position.
    fn paint(&self, device: &mut dyn Device, paint: impl Fn(u32, u32) -> Color) -> Result<()> {
        let mut row = Vec::new();
        for y in 0..self.rect.height {
            row.clear();
            for x in 0..self.rect.width {
                row.extend_from_slice(self.format.encode(paint(x, y)).bytes(self.format));
            }
            device.write_image(self.view, Rect::new(0, y, self.rect.width, 1), &row)?;
        }
        Ok(())
    }

    fn fill_quadrants(&self, device: &mut dyn Device, colors: [Rgba; 4]) -> Result<()> {
        let halves = |side: u32| [(0, side / 2), (side / 2, side - side / 2)];
        let quadrants = halves(self.rect.height)
            .into_iter()
            .flat_map(|(y, height)| {
                halves(self.rect.width).map(|(x, width)| Rect::new(x, y, width, height))
            });
        for (rect, color) in quadrants.zip(colors).filter(|(rect, _)| rect.area() > 0) {
            device.clear(self.view, rect, self.color(color))?;
        }
        Ok(())
    }
}

fn describe(format: Format, [width, height]: [u32; 2]) -> Result<ImageDesc> {
    if width == 0 || height == 0 {
        return Err(Error::script(format!(
            "an image of {width}x{height} has no pixels"
        )));
    }
    Ok(ImageDesc::new(format, width, height))
}

pub(super) struct Textures {
    api: Api,
    on_unit: BTreeMap<u32, Object>,
    /// The unit of the last `texture` command.
    active_unit: u32,
    /// What each image unit shows, and in which format.
    on_image_unit: BTreeMap<u32, (Surface, Format)>,
    /// What samplers see in place of a missing or incomplete texture.
    stand_ins: Vec<TextureView>,
}

impl Textures {
    pub(super) fn new(api: Api) -> Self {
        Textures {
            api,
            on_unit: BTreeMap::new(),
            active_unit: 0,
            on_image_unit: BTreeMap::new(),
            stand_ins: Vec::new(),
        }
    }

    /// Makes a unit's texture, and returns the one that it deletes.
    pub(super) fn create(
        &mut self,
        device: &mut dyn Device,
        texture: &Texture,
    ) -> Result<Option<ImageId>> {
        let mut description = describe(texture.format, texture.size)?;
        description.kind = shape_of(texture.target).kind();
        (description.layers, description.levels) = (texture.layers, texture.levels);
        let image = device.create_image(&description)?;
        fill(device, image, &description, &texture.texels)?;
        self.active_unit = texture.unit;
        self.on_image_unit.remove(&texture.unit);
        let object = Object::new(self.api, texture, image, description);
        let deleted = self.on_unit.insert(texture.unit, object);
        Ok(deleted.map(|object| object.image))
    }

    /// With another target, GL changes that target's default texture, which has no texels.
    pub(super) fn set(&mut self, target: Target, parameter: Parameter) {
        let active = self.on_unit.get_mut(&self.active_unit);
        if let Some(object) = active.filter(|object| object.target == target) {
            object.set(parameter);
        }
    }

    pub(super) fn surface(&self, Slice { unit, level, layer }: Slice) -> Result<Surface> {
        let missing = || Error::script(format!("unit {unit} has no texture"));
        let object = self.on_unit.get(&unit).ok_or_else(missing)?;
        let all = &object.description;
        match level.checked_sub(object.first_level) {
            Some(level) if level < all.levels && layer < all.layers_at(level) => {
                Ok(Surface::of(object.image, all, level, layer))
            }
            _ => Err(Error::script(format!(
                "the texture on unit {unit} has no level {level} of layer {layer}"
            ))),
        }
    }

    /// What a sampler uniform finds on a unit, and the depth mode that goes with it.
    pub(super) fn sampled(
        &mut self,
        device: &mut dyn Device,
        unit: u32,
        ty: TextureType,
    ) -> Result<Option<(Resource, DepthMode)>> {
        let Some(target) = Target::of(ty) else {
            return Ok(None);
        };
        if let Some(object) = self.on_unit.get(&unit).filter(|it| it.target == target)
            && let Some((view, sampler)) = object.sampled(ty)
        {
            return Ok(Some((Resource::Texture(view, sampler), object.depth_mode)));
        }
        let view = self.stand_in(device, shape_of(target), format_for(ty))?;
        let mut sampler = Sampler::default();
        sampler.compare = ty.shadow.then_some(Compare::Never);
        Ok(Some((
            Resource::Texture(view, sampler),
            DepthMode::default(),
        )))
    }

    /// One opaque black texel.
    fn stand_in(
        &mut self,
        device: &mut dyn Device,
        shape: ViewShape,
        format: Format,
    ) -> Result<TextureView> {
        let mut known = self.stand_ins.iter();
        if let Some(view) = known.find(|view| (view.shape, view.format) == (shape, format)) {
            return Ok(*view);
        }
        let mut description = ImageDesc::new(format, 1, 1);
        description.kind = shape.kind();
        if description.kind == ImageKind::Cube {
            description.layers = 6;
        }
        let mut view = TextureView::new(device.create_image(&description)?.into(), shape, format);
        view.swizzle[3] = Swizzle::One;
        self.stand_ins.push(view);
        Ok(view)
    }

    pub(super) fn bind_image(&mut self, unit: u32, format: Format) -> Result<()> {
        let surface = self.surface(Slice {
            unit,
            level: 0,
            layer: 0,
        })?;
        // GL treats a unit with a format of another size as if nothing were bound to it.
        if surface.format.texel_size() == format.texel_size() && !surface.format.is_depth() {
            self.on_image_unit.insert(unit, (surface, format));
        } else {
            self.on_image_unit.remove(&unit);
        }
        Ok(())
    }

    /// What an image uniform finds on an image unit, and the first surface of that.
    ///
    /// The unit holds one layer. GL leaves open what a uniform with layers then sees: here it is
    /// an array of that one layer, or the whole cube or volume.
    pub(super) fn image(&self, unit: u32, ty: TextureType) -> Option<(Resource, Surface)> {
        let (surface, format) = *self.on_image_unit.get(&unit)?;
        let (shape, kind) = (
            shape_of(Target::of(ty)?),
            self.on_unit.get(&unit)?.description.kind,
        );
        let fits = shape.kind() == kind || (shape == ViewShape::D2 && kind != ImageKind::D1);
        let view = TextureView::new(surface.view, shape, format);
        fits.then_some((Resource::StorageImage(view), surface))
    }
}

fn fill(device: &mut dyn Device, image: ImageId, all: &ImageDesc, texels: &Texels) -> Result<()> {
    let base = Surface::of(image, all, 0, 0);
    match *texels {
        Texels::Undefined => Ok(()),
        Texels::Rgbw if all.kind == ImageKind::D1 => {
            base.paint(device, |x, _| base.color(RGBW[x as usize % RGBW.len()]))
        }
        Texels::Rgbw => (0..all.layers)
            .zip([RGBW, YMCK])
            .try_for_each(|(layer, colors)| {
                Surface::of(image, all, 0, layer).fill_quadrants(device, colors)
            }),
        Texels::Ramp => (0..all.layers).try_for_each(|layer| {
            let depth = |x: u32| x as f32 / (all.width - 1).max(1) as f32;
            Surface::of(image, all, 0, layer).paint(device, |x, _| base.color([depth(x); 4]))
        }),
        Texels::Noise(seed) => (0..all.layers).try_for_each(|layer| {
            let scale = if all.format.numeric().is_integer() {
                32.0
            } else {
                255.0
            };
            Surface::of(image, all, 0, layer).paint(device, |x, y| {
                let position = [x, y, layer].map(u32::to_le_bytes);
                let bits = xxh3_64_with_seed(position.as_flattened(), seed) as u32;
                base.color(bits.to_le_bytes().map(|byte| f32::from(byte) / scale))
            })
        }),
        Texels::SolidSlices => {
            for level in 0..all.levels {
                for layer in 0..all.layers {
                    let color = RGBW[(level + layer) as usize % RGBW.len()];
                    Surface::of(image, all, level, layer).fill(device, color)?;
                }
            }
            Ok(())
        }
        Texels::Cells {
            size: [width, height],
            colors,
        } => base.paint(device, |x, y| {
            base.color(colors[(y / height % 2 * 2 + x / width % 2) as usize])
        }),
        Texels::Positions { b, a } => {
            let (b, a) = (b as u32, a as u32);
            base.paint(device, |x, y| {
                Color(match all.format.channel_bits().len() {
                    1 => [y.wrapping_mul(b).wrapping_add(x).wrapping_add(a), 0, 0, 0],
                    2 => [x.wrapping_add(b), y.wrapping_add(a), 0, 0],
                    3 => [x, y, b.wrapping_add(a), 0],
                    _ => [x, y, b, a],
                })
            })
        }
    }
}
