//! Textures, and the image units that they are bound to.

use std::collections::BTreeMap;

use snout_compiler::Api;
use snout_compiler::reflection::{Descriptor, Dimension, ScalarType, TextureType, Uniform};
use snout_device::{
    BufferId, Compare, Format, ImageDesc, ImageId, ImageKind, Numeric, Resource, Sampler, Swizzle,
    TextureView, ViewShape,
};

use super::sampling::{Object, format_for, shape_of};
use super::script::command::Framebuffer;
use super::script::texture::{Parameter, Target, Texture};
use super::script::unit::Unit;
use super::slip::Slip;
use super::{Error, Result, patterns};
use crate::session::{Name, Session, Surface};

pub(super) struct Textures {
    api: Api,
    on_unit: BTreeMap<Unit, Object>,
    /// The unit of the last `texture` command.
    active_unit: Unit,
    /// What each image unit shows, and in which format.
    on_image_unit: BTreeMap<Unit, (Surface, Format)>,
    /// The units that hold a buffer in place of a texture.
    texel_buffers: BTreeMap<Unit, (BufferId, Format)>,
    /// What samplers see in place of a missing or incomplete texture.
    stand_ins: Vec<TextureView>,
}

/// A texture as a sampler uniform sees it.
pub(super) struct Sampled<'t> {
    pub(super) view: TextureView,
    pub(super) sampler: Sampler,
    /// `None` for the stand-in of a missing or incomplete texture.
    pub(super) object: Option<&'t Object>,
}

impl Textures {
    pub(super) fn new(api: Api) -> Self {
        Textures {
            api,
            on_unit: BTreeMap::new(),
            active_unit: Unit::Number(0),
            on_image_unit: BTreeMap::new(),
            texel_buffers: BTreeMap::new(),
            stand_ins: Vec::new(),
        }
    }

    /// Makes a unit's texture, and returns the one that it deletes.
    pub(super) fn create(
        &mut self,
        session: &mut Session<'_, '_>,
        texture: &Texture,
    ) -> Result<Option<ImageId>> {
        let [width, height] = texture.size;
        let mut description = ImageDesc::new(texture.format, width, height);
        description.kind = shape_of(texture.target).kind();
        description.layers = texture.layers;
        description.levels = texture.levels;
        // A shader can write a texture only through the image unit of the same number.
        let image = session.create_image(texture.unit.name("image"), description)?;
        patterns::fill(session, image, &description, &texture.texels)?;
        self.active_unit = texture.unit;
        self.on_image_unit.remove(&texture.unit);
        self.texel_buffers.remove(&texture.unit);
        let object = Object::new(self.api, texture, image, description);
        let deleted = self.on_unit.insert(texture.unit, object);
        Ok(deleted.map(|object| object.image))
    }

    /// Puts a buffer on a unit and its image unit, and returns the texture that this deletes.
    pub(super) fn bind_buffer(
        &mut self,
        unit: Unit,
        buffer: BufferId,
        format: Format,
    ) -> Option<ImageId> {
        self.active_unit = unit;
        self.on_image_unit.remove(&unit);
        self.texel_buffers.insert(unit, (buffer, format));
        self.on_unit.remove(&unit).map(|object| object.image)
    }

    /// The buffer that a sampler or an image of this type finds on a unit.
    pub(super) fn texel_buffer(&self, unit: Unit, ty: TextureType) -> Option<(BufferId, Format)> {
        let found = self.texel_buffers.get(&unit).copied();
        found.filter(|_| ty.dimension == Dimension::Buffer)
    }

    /// The descriptors that a texture or a texel buffer was made for.
    pub(super) fn descriptors(&self) -> impl Iterator<Item = Descriptor> {
        let units = self.on_unit.keys().chain(self.texel_buffers.keys());
        units.filter_map(|unit| match *unit {
            Unit::Descriptor(descriptor) => Some(descriptor),
            Unit::Number(_) => None,
        })
    }

    /// With another target, GL changes that target's default texture, which has no texels.
    pub(super) fn set(&mut self, target: Target, parameter: Parameter) -> Option<Slip<'static>> {
        match self.on_unit.get_mut(&self.active_unit) {
            Some(object) if object.target == target => {
                object.set(parameter);
                object.has_chosen_edges |=
                    matches!(parameter, Parameter::Wrap(..) | Parameter::Border(_));
            }
            _ => return Some(Slip::ParameterTarget),
        }
        None
    }

    /// Finds an attachment whose texture has another target than the command says.
    pub(super) fn attachment_slip(&self, framebuffer: &Framebuffer) -> Option<Slip<'static>> {
        let Framebuffer::Textures(slices) = framebuffer else {
            return None;
        };
        slices.iter().flatten().find_map(|slice| {
            let target = self.on_unit.get(&slice.unit)?.target;
            (target != slice.target).then_some(Slip::AttachmentTarget(slice.unit))
        })
    }

    pub(super) fn surface(&self, unit: Unit, level: u32, layer: u32) -> Result<Surface> {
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

    pub(super) fn has_texture(&self, unit: Unit) -> bool {
        self.on_unit.contains_key(&unit) || self.texel_buffers.contains_key(&unit)
    }

    pub(super) fn has_image(&self, unit: Unit) -> bool {
        self.on_image_unit.contains_key(&unit) || self.texel_buffers.contains_key(&unit)
    }

    /// What a sampler uniform finds on a unit.
    pub(super) fn sampled(
        &mut self,
        session: &mut Session<'_, '_>,
        unit: Unit,
        ty: TextureType,
    ) -> Result<Option<Sampled<'_>>> {
        let Some(target) = Target::of(ty) else {
            return Ok(None);
        };
        let object = self.on_unit.get(&unit).filter(|it| it.target == target);
        if let Some((view, sampler)) = object.and_then(|object| object.sampled(ty)) {
            let object = self.on_unit.get(&unit);
            return Ok(Some(Sampled {
                view,
                sampler,
                object,
            }));
        }
        let view = self.stand_in(session, shape_of(target), format_for(ty))?;
        let mut sampler = Sampler::default();
        sampler.compare = ty.shadow.then_some(Compare::Never);
        let object = None;
        Ok(Some(Sampled {
            view,
            sampler,
            object,
        }))
    }

    /// One opaque black texel.
    fn stand_in(
        &mut self,
        session: &mut Session<'_, '_>,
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
        let image = session.create_image(Name::new("black"), description)?;
        let mut view = TextureView::new(image.into(), shape, format);
        view.swizzle[3] = Swizzle::One;
        self.stand_ins.push(view);
        Ok(view)
    }

    pub(super) fn bind_image(&mut self, unit: Unit, format: Format) -> Result<()> {
        let surface = self.surface(unit, 0, 0)?;
        self.on_image_unit.insert(unit, (surface, format));
        Ok(())
    }

    /// Why an image uniform cannot use what is on its unit.
    pub(super) fn image_slip<'a>(
        &self,
        uniform: &'a Uniform,
        unit: Unit,
        ty: TextureType,
    ) -> Option<Slip<'a>> {
        let name = &uniform.name;
        let Some((_, format)) = self.on_image_unit.get(&unit) else {
            return Some(match uniform.array_size {
                Some(_) => Slip::UnboundImageArray { name, unit },
                None => Slip::UnboundImage { name, unit },
            });
        };
        let fits = texel_of(*format) == ty.texel && self.image(unit, ty).is_some();
        (!fits).then_some(Slip::UnfitImage { name, unit })
    }

    /// What an image uniform finds on an image unit.
    ///
    /// The unit holds one layer. GL leaves open what a uniform with layers then sees: here it is
    /// an array of that one layer, or the whole cube or volume.
    pub(super) fn image(&self, unit: Unit, ty: TextureType) -> Option<Resource> {
        let (surface, format) = *self.on_image_unit.get(&unit)?;
        // GL treats a unit with a format of another size as if nothing were bound to it.
        if surface.format.texel_size() != format.texel_size() || surface.format.is_depth() {
            return None;
        }
        let shape = shape_of(Target::of(ty)?);
        let kind = self.on_unit.get(&unit)?.description.kind;
        let fits = shape.kind() == kind || (shape == ViewShape::D2 && kind != ImageKind::D1);
        let view = TextureView::new(surface.view, shape, format);
        fits.then_some(Resource::StorageImage(view))
    }

    /// The layers, faces or slices in the first level of the texture on a unit.
    pub(super) fn layer_count(&self, unit: Unit) -> u32 {
        self.on_unit
            .get(&unit)
            .map_or(0, |it| it.description.layers_at(0))
    }
}

/// The kind of number that a shader gets from a format.
pub(super) fn texel_of(format: Format) -> ScalarType {
    match format.numeric() {
        Numeric::Sint => ScalarType::Int,
        Numeric::Uint => ScalarType::Uint,
        _ => ScalarType::Float,
    }
}
