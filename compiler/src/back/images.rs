//! Textures, storage images and input attachments: their types and their instructions.

use smallvec::smallvec;
use snout_spirv::Format;
use spirv::{Capability, Dim, ImageFormat, ImageOperands, Op as Sp, StorageClass};

use super::access::Access;
use super::function::FunctionWriter;
use super::intrinsics::components;
use super::writer::{Id, Words, Writer};
use crate::ir::{ImageShape, Intrinsic, IntrinsicKind as Kind, Role, TexelKind, Type};

/// Whether its descriptor holds a sampler too.
fn has_sampler(image: &ImageShape) -> bool {
    image.storage.is_none() && !image.separate && image.dim != Dim::DimBuffer
}

/// Whether every Vulkan device supports storage images of this format.
fn is_basic(format: ImageFormat) -> bool {
    Format::from_spirv(format).is_none_or(Format::is_basic_for_storage)
}

impl Writer {
    /// The type of the variable that holds an image.
    pub(super) fn resource(&mut self, image: &ImageShape) -> Id {
        let ty = self.image(image);
        if has_sampler(image) {
            return self.ty(Sp::TypeSampledImage, &[ty]);
        }
        ty
    }

    fn texel(&mut self, image: &ImageShape) -> Id {
        match image.texel {
            TexelKind::Int => self.signed(),
            other => self.scalar(other.ty()),
        }
    }

    fn image(&mut self, image: &ImageShape) -> Id {
        self.require_for_image(image);
        let operands = [
            self.texel(image),
            image.dim as u32,
            image.shadow.into(),
            image.arrayed.into(),
            image.multisampled.into(),
            if image.storage.is_some() { 2 } else { 1 },
            image.storage.unwrap_or(ImageFormat::Unknown) as u32,
        ];
        self.ty(Sp::TypeImage, &operands)
    }

    fn require_for_image(&mut self, image: &ImageShape) {
        let (sampled, storage) = match image.dim {
            Dim::DimSubpassData => return self.require(Capability::InputAttachment),
            Dim::Dim1D => (Capability::Sampled1D, Capability::Image1D),
            Dim::DimBuffer => (Capability::SampledBuffer, Capability::ImageBuffer),
            Dim::DimCube if image.arrayed => {
                (Capability::SampledCubeArray, Capability::ImageCubeArray)
            }
            _ => (Capability::Shader, Capability::Shader),
        };
        let Some(format) = image.storage else {
            return self.require(sampled);
        };
        self.require(storage);
        if !is_basic(format) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        if image.multisampled {
            self.require(Capability::StorageImageMultisample);
            if image.arrayed {
                self.require(Capability::ImageMSArray);
            }
        }
    }
}

fn read_opcode(it: &Intrinsic, image: &ImageShape) -> Sp {
    let compares = it.has(Role::Compare);
    match it.kind {
        Kind::Sample if compares => Sp::ImageSampleDrefImplicitLod,
        Kind::Sample => Sp::ImageSampleImplicitLod,
        Kind::SampleLevel if compares => Sp::ImageSampleDrefExplicitLod,
        Kind::SampleLevel => Sp::ImageSampleExplicitLod,
        Kind::Gather if compares => Sp::ImageDrefGather,
        Kind::Gather => Sp::ImageGather,
        Kind::Fetch => Sp::ImageFetch,
        Kind::QueryLod => Sp::ImageQueryLod,
        Kind::QuerySize if image.has_levels() => Sp::ImageQuerySizeLod,
        Kind::QuerySize => Sp::ImageQuerySize,
        Kind::QueryLevels => Sp::ImageQueryLevels,
        Kind::QuerySamples => Sp::ImageQuerySamples,
        _ => Sp::ImageRead,
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn read_image(
        &mut self,
        it: &Intrinsic,
        image: &ImageShape,
        access: &Access,
        path: &[Id],
    ) {
        let mut handle = self.load_whole(access, path);
        if let Some(sampler) = it.sampler_place() {
            return self.guard_read(&sampler, &it.results, |this, access, path| {
                let (sampler, ty) = (this.load_whole(access, path), this.out.image(image));
                let ty = this.out.ty(Sp::TypeSampledImage, &[ty]);
                // SPIR-V wants this in the block that uses it, so it is never shared.
                let combined = this.emit(Sp::SampledImage, ty, &[handle, sampler]);
                let combined = this.derive_descriptor(combined, &[handle, sampler]);
                this.read_through(it, image, combined);
            });
        }
        if has_sampler(image) && !it.kind.filters() {
            let ty = self.out.image(image);
            let alone = self.pure(Sp::Image, ty, &[handle]);
            handle = self.derive_descriptor(alone, &[handle]);
        }
        self.read_through(it, image, handle);
    }

    /// `handle` is the image, with its sampler if the instruction filters.
    fn read_through(&mut self, it: &Intrinsic, image: &ImageShape, handle: Id) {
        use Kind::*;
        let mut operands: Words = smallvec![handle];
        operands.extend(self.operand(it, Role::Coord));
        if image.is_attachment() {
            let pair = self.out.vector(Type::I32, 2);
            let here = [self.out.zero(Type::I32); 2];
            operands.push(self.out.constant_of(Sp::ConstantComposite, pair, &here));
        }
        let is_query = matches!(it.kind, QueryLod | QuerySize | QueryLevels | QuerySamples);
        if is_query {
            self.out.require(Capability::ImageQuery);
            operands.extend(self.operand(it, Role::Lod));
        } else {
            let reference = self.operand(it, Role::Compare);
            operands.extend(reference);
            if it.kind == Gather && reference.is_none() {
                let component = self.operand(it, Role::Component);
                operands.push(component.unwrap_or_else(|| self.out.zero(Type::I32)));
            }
            self.add_image_operands(it, &mut operands);
        }
        if it.kind == ImageLoad && image.storage == Some(ImageFormat::Unknown) {
            self.out.require(Capability::StorageImageReadWithoutFormat);
        }
        let is_signed = image.texel == TexelKind::Int && !is_query;
        let result = self.vector_result(read_opcode(it, image), it, &operands, is_signed);
        self.unpack(result, &it.results);
    }

    pub(super) fn write_image(
        &mut self,
        it: &Intrinsic,
        image: &ImageShape,
        access: &Access,
        path: &[Id],
    ) {
        let coordinates = self.vector(&components(it, Role::Coord));
        let is_signed = image.texel == TexelKind::Int;
        if it.kind.is_atomic() {
            let handle = self.pointer(access.place, path, access.shape);
            let sample = self.operand(it, Role::Sample);
            let sample = sample.unwrap_or_else(|| self.out.zero(Type::I32));
            let texel = self.out.texel(image);
            let ty = self.out.pointer(StorageClass::Image, texel);
            let pointer = self.emit(Sp::ImageTexelPointer, ty, &[handle, coordinates, sample]);
            let pointer = self.derive_descriptor(pointer, &[handle]);
            return self.atomic(it, pointer, is_signed);
        }
        if image.storage == Some(ImageFormat::Unknown) {
            self.out.require(Capability::StorageImageWriteWithoutFormat);
        }
        let data = components(it, Role::Data);
        let texel = if is_signed {
            self.signed_vector(&data)
        } else {
            self.vector(&data)
        };
        let mut operands: Words = smallvec![self.load_whole(access, path), coordinates, texel];
        self.add_image_operands(it, &mut operands);
        self.code.push(Sp::ImageWrite, &operands);
    }

    /// Adds the mask of optional operands, and those operands in the order of their bits.
    fn add_image_operands(&mut self, it: &Intrinsic, operands: &mut Words) {
        let optional = [
            self.operand(it, Role::Bias).zip(Some(ImageOperands::BIAS)),
            self.operand(it, Role::Lod).zip(Some(ImageOperands::LOD)),
            self.operand(it, Role::Ddx).zip(Some(ImageOperands::GRAD)),
            self.operand(it, Role::Ddy).zip(Some(ImageOperands::GRAD)),
            self.offset(it),
            self.operand(it, Role::Sample)
                .zip(Some(ImageOperands::SAMPLE)),
            self.operand(it, Role::MinLod)
                .zip(Some(ImageOperands::MIN_LOD)),
        ];
        if it.has(Role::MinLod) {
            self.out.require(Capability::MinLod);
        }
        let present = optional.iter().flatten();
        let mask: ImageOperands = present.clone().map(|&(_, bit)| bit).collect();
        if !mask.is_empty() {
            operands.push(mask.bits());
            operands.extend(present.map(|&(id, _)| id));
        }
    }

    fn offset(&mut self, it: &Intrinsic) -> Option<(Id, ImageOperands)> {
        let offset = components(it, Role::Offset);
        let is_constant = self.are_constants(&offset);
        if it.kind == Kind::Gather && !offset.is_empty() {
            self.out.require(Capability::ImageGatherExtended);
        }
        match offset.len() {
            0 => None,
            1..=3 if is_constant => {
                Some((self.signed_vector(&offset), ImageOperands::CONST_OFFSET))
            }
            1..=3 => Some((self.signed_vector(&offset), ImageOperands::OFFSET)),
            _ => {
                let pairs: Words = offset.chunks(2).map(|xy| self.signed_vector(xy)).collect();
                let signed = self.out.signed();
                let pair = self.out.vector_of(signed, 2);
                let ty = self.out.array(pair, Some(4), None);
                let offsets = self.out.constant_of(Sp::ConstantComposite, ty, &pairs);
                Some((offsets, ImageOperands::CONST_OFFSETS))
            }
        }
    }
}
