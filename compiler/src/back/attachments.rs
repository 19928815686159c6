//! Framebuffer fetch, as input attachments. Input attachment `n` is colour attachment `n`.

use smallvec::smallvec;
use spirv::{Capability, Decoration, Dim, ImageFormat, ImageOperands, Op as Sp, StorageClass};

use super::function::FunctionWriter;
use super::writer::{Id, Words};
use crate::ir::{Intrinsic, IntrinsicKind, Role, Type};

/// The descriptor set of input attachments. Each has its index as its binding.
const SET: u32 = 1;

impl FunctionWriter<'_, '_> {
    pub(super) fn read_attachment(&mut self, it: &Intrinsic) {
        let is_signed = it.kind == IntrinsicKind::SignedAttachmentLoad;
        let texel = match is_signed {
            true => self.out.signed(),
            false => self.out.scalar(self.values.ty(it.results[0])),
        };
        let sample = self.operand(it, Role::Sample);
        let dim = Dim::DimSubpassData as u32;
        let format = ImageFormat::Unknown as u32;
        let description = [texel, dim, 0, 0, sample.is_some().into(), 2, format];
        let ty = self.out.ty(Sp::TypeImage, &description);

        let index = it.operand(Role::Attachment).next();
        let index = index.and_then(|index| self.values.as_constant(index));
        let variable = self.attachment(index.map_or(0, |index| index.bits() as u32), ty);
        let pair = self.out.vector(Type::I32, 2);
        let zero = self.out.zero(Type::I32);
        let here = self
            .out
            .constant_of(Sp::ConstantComposite, pair, &[zero, zero]);
        let mut operands: Words = smallvec![self.emit(Sp::Load, ty, &[variable]), here];
        if let Some(sample) = sample {
            operands.extend([ImageOperands::SAMPLE.bits(), sample]);
        }
        let color = self.vector_result(Sp::ImageRead, it, &operands, is_signed);
        self.unpack(color, &it.results);
    }

    fn attachment(&mut self, index: u32, ty: Id) -> Id {
        let mut known = self.globals.attachments.iter();
        if let Some(&(_, variable)) = known.find(|known| known.0 == (index, ty)) {
            return variable;
        }
        self.out.require(Capability::InputAttachment);
        let variable = self.declare_variable(StorageClass::UniformConstant, ty, None);
        for (decoration, value) in [
            (Decoration::InputAttachmentIndex, index),
            (Decoration::DescriptorSet, SET),
            (Decoration::Binding, index),
        ] {
            self.out.decorate(variable, decoration, &[value]);
        }
        self.globals.attachments.push(((index, ty), variable));
        variable
    }
}
