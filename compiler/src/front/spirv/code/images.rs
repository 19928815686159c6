//! Lookups in textures, and accesses to storage images.

use snout_spirv::{Id, Image, Instruction, Kind, ScalarKind};
use spirv::{Dim, ImageOperands, Op as Sp};

use super::Reader;
use super::instruction::operands;
use super::items::{Handle, Item, Pointer, Root};
use crate::error::SpirvFeature;
use crate::front::spirv::{Result, unsupported};
use crate::ir::{
    Binding, ImageShape, IntrinsicKind, Op, Operand, Place, Role, Shape, TexelKind, Type, Value,
};

/// What an instruction that reads an image takes after the image, and before its image operands.
struct Lookup {
    kind: IntrinsicKind,
    roles: &'static [Role],
    /// Whether the coordinates end with a divisor.
    is_projective: bool,
}

fn lookup(op: Sp) -> Option<Lookup> {
    use IntrinsicKind::*;
    const PLAIN: &[Role] = &[Role::Coord];
    const COMPARING: &[Role] = &[Role::Coord, Role::Compare];
    let (kind, roles, is_projective): (_, &[Role], _) = match op {
        Sp::ImageSampleImplicitLod => (Sample, PLAIN, false),
        Sp::ImageSampleExplicitLod => (SampleLevel, PLAIN, false),
        Sp::ImageSampleDrefImplicitLod => (Sample, COMPARING, false),
        Sp::ImageSampleDrefExplicitLod => (SampleLevel, COMPARING, false),
        Sp::ImageSampleProjImplicitLod => (Sample, PLAIN, true),
        Sp::ImageSampleProjExplicitLod => (SampleLevel, PLAIN, true),
        Sp::ImageSampleProjDrefImplicitLod => (Sample, COMPARING, true),
        Sp::ImageSampleProjDrefExplicitLod => (SampleLevel, COMPARING, true),
        Sp::ImageGather => (Gather, &[Role::Coord, Role::Component], false),
        Sp::ImageDrefGather => (Gather, COMPARING, false),
        Sp::ImageFetch => (Fetch, PLAIN, false),
        Sp::ImageRead => (ImageLoad, PLAIN, false),
        Sp::ImageQueryLod => (QueryLod, PLAIN, false),
        Sp::ImageQuerySizeLod => (QuerySize, &[Role::Lod], false),
        Sp::ImageQuerySize => (QuerySize, &[], false),
        Sp::ImageQueryLevels => (QueryLevels, &[], false),
        Sp::ImageQuerySamples => (QuerySamples, &[], false),
        _ => return None,
    };
    Some(Lookup {
        kind,
        roles,
        is_projective,
    })
}

/// The roles of the ids that follow one bit of the image operands. `None` is for an id that the IR
/// has no use for: the scope in which a texel is coherent.
fn roles_of(bit: ImageOperands) -> Option<&'static [Option<Role>]> {
    Some(match bit {
        ImageOperands::BIAS => &[Some(Role::Bias)],
        ImageOperands::LOD => &[Some(Role::Lod)],
        ImageOperands::GRAD => &[Some(Role::Ddx), Some(Role::Ddy)],
        ImageOperands::CONST_OFFSET | ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS => {
            &[Some(Role::Offset)]
        }
        ImageOperands::MIN_LOD => &[Some(Role::MinLod)],
        ImageOperands::SAMPLE => &[Some(Role::Sample)],
        ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE => &[None],
        ImageOperands::NON_PRIVATE_TEXEL
        | ImageOperands::VOLATILE_TEXEL
        | ImageOperands::NONTEMPORAL => &[],
        _ => return None,
    })
}

fn has(operands: &[Operand], role: Role) -> bool {
    operands.iter().any(|operand| operand.role == role)
}

impl Reader<'_> {
    fn image_type(&self, source: &Pointer) -> Result<(Image, bool)> {
        match self.module.ty(source.ty).kind {
            Kind::Image(image) => Ok((image, false)),
            Kind::SampledImage(image) => Ok((image, true)),
            _ => Err(self.invalid("the operand is not an image")),
        }
    }

    /// `compares` says whether a lookup that filters has a reference value. It is the instruction
    /// that decides this, and not the type.
    fn image_shape(&self, handle: &Handle, compares: Option<bool>) -> Result<ImageShape> {
        let (image, is_combined) = self.image_type(&handle.source)?;
        let texel = match (image.texel.kind, image.texel.bits) {
            (ScalarKind::Float, 32) => TexelKind::Float,
            (ScalarKind::Sint, 32) => TexelKind::Int,
            (ScalarKind::Uint, 32) => TexelKind::Uint,
            _ => return Err(unsupported(SpirvFeature::OtherTexels)),
        };
        if image.dim == Dim::DimSubpassData {
            return Ok(ImageShape::attachment(texel, image.multisampled));
        }
        let separate = !image.storage && (!is_combined || handle.sampler.is_some());
        Ok(ImageShape {
            dim: image.dim,
            arrayed: image.arrayed,
            multisampled: image.multisampled,
            shadow: is_combined && !separate && compares.unwrap_or(image.depth),
            separate,
            texel,
            storage: image.storage.then_some(image.format),
        })
    }

    /// The place of an image or a sampler, in a variable that has `element` for each descriptor.
    fn descriptor(&mut self, source: &Pointer, element: Shape) -> Result<Place> {
        let Root::Global(id) = source.root else {
            return Err(unsupported(SpirvFeature::VariableHandles));
        };
        let global = self.global(id);
        let (binding, shape, index) = match self.loose_texture(id, &source.path, source.ty)? {
            Some((array, index)) => (
                Binding::in_first_set(array.binding),
                Shape::array(element, array.length),
                Some(index),
            ),
            None if global.class == spirv::StorageClass::UniformConstant
                && self.module.innermost(global.ty).0 == source.ty =>
            {
                let (index, _) = self.descriptor_element(global.ty, &source.path);
                (
                    self.binding(id),
                    self.descriptor_array(global.ty, element),
                    index,
                )
            }
            None => return Err(unsupported(SpirvFeature::VariableHandles)),
        };
        let variable = self.resource(id, binding, shape)?;
        let path = index.into_iter().collect();
        Ok(Place { variable, path })
    }

    pub(super) fn storage_image(&mut self, source: Pointer) -> Result<(Place, ImageShape)> {
        let sampler = None;
        let handle = Handle { source, sampler };
        let image = self.image_shape(&handle, None)?;
        Ok((self.descriptor(&handle.source, Shape::Image(image))?, image))
    }

    /// The first of the coordinates, as many as the intrinsic takes. SPIR-V allows more.
    fn coordinates(
        &mut self,
        id: Id,
        image: &ImageShape,
        kind: IntrinsicKind,
    ) -> Result<Vec<Value>> {
        // The faces and layers of a cube array share one coordinate, unless it is filtered.
        let has_layer = image.arrayed
            && kind != IntrinsicKind::QueryLod
            && (kind.filters() || image.dim != Dim::DimCube);
        let all = self.widened(id)?;
        let count = image.axes() + usize::from(has_layer);
        Ok(all.into_iter().take(count).collect())
    }

    /// `it` starts with the mask, if there is one.
    fn image_operands(&mut self, it: Instruction<'_>, image: &ImageShape) -> Result<Vec<Operand>> {
        let mask = it.operands.first().copied().unwrap_or(0);
        let mut mask = ImageOperands::from_bits_retain(mask);
        mask.remove(match image.texel {
            TexelKind::Float => ImageOperands::empty(),
            TexelKind::Int => ImageOperands::SIGN_EXTEND,
            TexelKind::Uint => ImageOperands::ZERO_EXTEND,
        });
        let mut rest = it.skip(1);
        let mut found = Vec::new();
        for bit in mask.iter() {
            let roles =
                roles_of(bit).ok_or_else(|| unsupported(SpirvFeature::ImageOperand(bit)))?;
            for role in roles {
                let [id] = rest.first()?;
                rest = rest.skip(1);
                if let Some(role) = *role {
                    found.extend(operands(role, &self.widened(id)?));
                }
            }
        }
        Ok(found)
    }

    /// The result of an instruction that reads an image, or `None` if it is not one.
    pub(super) fn image_read(&mut self, ty: Id, it: Instruction<'_>) -> Result<Option<Vec<Value>>> {
        let Some(lookup) = lookup(it.op) else {
            return Ok(None);
        };
        let mut kind = lookup.kind;
        let handle = self.handle(it.first::<1>()?[0])?;
        let compares = lookup.roles.contains(&Role::Compare);
        let is_decisive = kind.filters() && kind != IntrinsicKind::QueryLod;
        let image = self.image_shape(&handle, is_decisive.then_some(compares))?;
        let mut all = self.lookup_operands(&lookup, &image, it.skip(1))?;
        let mut types = self.scalar_types(ty)?.to_vec();
        let count = types.len();
        // An image read may leave out channels.
        if kind == IntrinsicKind::ImageLoad && count < 4 {
            types.resize(4, image.texel.ty());
        }
        if kind == IntrinsicKind::ImageLoad && image.is_attachment() {
            // Vulkan reads an attachment only under the fragment.
            all.retain(|operand| operand.role != Role::Coord);
            kind = IntrinsicKind::AttachmentLoad;
        }
        let place = self.descriptor(&handle.source, Shape::Image(image))?;
        let mut sampler = None;
        if let Some(source) = handle.sampler.filter(|_| kind.filters()) {
            let place = self.sampler(&source)?;
            all.extend(operands(Role::Element, &place.path));
            sampler = Some(place.variable);
        }
        let mut results = self.intrinsic_with_sampler(kind, Some(place), sampler, all, &types)?;
        results.truncate(count);
        Ok(Some(results))
    }

    fn sampler(&mut self, source: &Pointer) -> Result<Place> {
        match self.module.ty(source.ty).kind {
            Kind::Sampler => self.descriptor(source, Shape::Sampler),
            _ => Err(self.invalid("the image is joined with something that is not a sampler")),
        }
    }

    /// `it` starts after the image.
    fn lookup_operands(
        &mut self,
        lookup: &Lookup,
        image: &ImageShape,
        it: Instruction<'_>,
    ) -> Result<Vec<Operand>> {
        let mut all = Vec::new();
        for (index, &role) in lookup.roles.iter().enumerate() {
            let [id] = it.skip(index).first()?;
            let values = match role {
                Role::Coord => self.coordinates(id, image, lookup.kind)?,
                _ => self.widened(id)?,
            };
            all.extend(operands(role, &values));
        }
        if lookup.is_projective {
            self.project(it.first::<1>()?[0], image, &mut all)?;
        }
        all.extend(self.image_operands(it.skip(lookup.roles.len()), image)?);
        let is_dynamic = |it: &Operand| it.role == Role::Offset && self.known(it.value).is_none();
        if lookup.kind != IntrinsicKind::Gather && all.iter().any(is_dynamic) {
            return Err(unsupported(SpirvFeature::ImageOperand(
                ImageOperands::OFFSET,
            )));
        }
        if matches!(lookup.kind, IntrinsicKind::Fetch | IntrinsicKind::QuerySize) {
            if !image.has_levels() {
                all.retain(|operand| operand.role != Role::Lod);
            } else if !has(&all, Role::Lod) {
                all.extend(operands(Role::Lod, &[self.b.constant(0u32)]));
            }
        }
        Ok(all)
    }

    /// Divides the coordinates and the reference value by the coordinate after the last.
    fn project(&mut self, coordinates: Id, image: &ImageShape, all: &mut [Operand]) -> Result<()> {
        let divisor = self.widened(coordinates)?.get(image.axes()).copied();
        let is_float = |value| self.b.ty(value) == Type::F32;
        let are_floats = all.iter().all(|operand| is_float(operand.value));
        let Some(divisor) = divisor.filter(|&divisor| are_floats && is_float(divisor)) else {
            return Err(self.invalid("the coordinates cannot be projected"));
        };
        let one = self.b.constant(1.0f32);
        let scale = self.b.op(Op::FDiv, &[one, divisor]);
        for operand in all {
            operand.value = self.b.op(Op::FMul, &[operand.value, scale]);
        }
        Ok(())
    }

    pub(super) fn image_write(&mut self, it: Instruction<'_>) -> Result<()> {
        let kind = IntrinsicKind::ImageStore;
        let [handle, coordinates, texel] = it.first()?;
        let source = self.handle(handle)?.source;
        let (place, image) = self.storage_image(source)?;
        let coordinates = self.coordinates(coordinates, &image, kind)?;
        let mut texel = self.data(texel)?.scalars.to_vec();
        texel.resize(texel.len().max(4), self.b.values.zero(image.texel.ty()));
        let mut all = self.image_operands(it.skip(3), &image)?;
        all.extend(operands(Role::Coord, &coordinates));
        all.extend(operands(Role::Data, &texel));
        self.intrinsic(kind, Some(place), all, &[]).map(drop)
    }

    pub(super) fn texel_pointer(&mut self, it: Instruction<'_>) -> Result<Item> {
        let [source, coordinates, sample] = it.first()?;
        let source = self.pointer(source)?;
        let (_, image) = self.storage_image(source.clone())?;
        let coordinates = self.coordinates(coordinates, &image, IntrinsicKind::ImageLoad)?;
        let mut address: Vec<Operand> = operands(Role::Coord, &coordinates).collect();
        if image.multisampled {
            address.extend(operands(Role::Sample, &[self.index(sample)?]));
        }
        Ok(Item::Texel(source, address))
    }
}
