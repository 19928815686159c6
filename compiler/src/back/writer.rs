//! The IR's types and constants in a module that is being written.

use std::ops::{Deref, DerefMut};

pub(super) use snout_spirv::{Id, Words};
use snout_spirv::{InstructionSet, Version};
use spirv::{Capability, Decoration, Op as Sp};

use crate::ir::{Constant, ScalarKind, Type};

/// SPIR-V 1.5, the last in which `OpKill` is not deprecated.
const VERSION: Version = Version::new(1, 5);

/// A [`snout_spirv::Writer`] that also knows the IR's types.
pub(super) struct Writer {
    binary: snout_spirv::Writer,
    /// The widths of the floats that exact operations work on.
    pub(super) exact_widths: Vec<u32>,
    scalar_types: [Option<Id>; Type::ALL.len()],
    glsl_import: Option<Id>,
}

impl Deref for Writer {
    type Target = snout_spirv::Writer;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.binary
    }
}

impl DerefMut for Writer {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.binary
    }
}

impl Writer {
    pub(super) fn new() -> Writer {
        Writer {
            binary: snout_spirv::Writer::new(VERSION),
            exact_widths: Vec::new(),
            scalar_types: Default::default(),
            glsl_import: None,
        }
    }

    /// Unless a module asks, Vulkan lets a driver assume that no float is NaN, infinite or -0.
    pub(super) fn keep_special_values(&mut self, ty: Type) {
        if ty.is_float() && !self.exact_widths.contains(&ty.bits()) {
            self.exact_widths.push(ty.bits());
            self.require(Capability::SignedZeroInfNanPreserve);
        }
    }

    /// The id of the `GLSL.std.450` instruction set.
    pub(super) fn glsl_import(&mut self) -> Id {
        let import = || self.binary.import(InstructionSet::GLSL);
        *self.glsl_import.get_or_insert_with(import)
    }

    pub(super) fn set_member_offset(&mut self, id: Id, member: u32, offset: u32) {
        self.decorate_member(id, member, Decoration::Offset, &[offset]);
    }

    #[inline]
    pub(super) fn scalar(&mut self, ty: Type) -> Id {
        self.scalar_types[ty as usize].unwrap_or_else(|| self.declare_scalar(ty))
    }

    fn declare_scalar(&mut self, ty: Type) -> Id {
        let id = match ty.kind() {
            ScalarKind::Bool => self.ty(Sp::TypeBool, &[]),
            ScalarKind::Int => self.ty(Sp::TypeInt, &[ty.bits(), 0]),
            ScalarKind::Float => self.ty(Sp::TypeFloat, &[ty.bits()]),
        };
        match ty {
            Type::I8 => self.require(Capability::Int8),
            Type::I16 => self.require(Capability::Int16),
            Type::F16 => self.require(Capability::Float16),
            Type::I64 => self.require(Capability::Int64),
            Type::F64 => self.require(Capability::Float64),
            Type::Bool | Type::I32 | Type::F32 => {}
        }
        *self.scalar_types[ty as usize].insert(id)
    }

    /// The signed 32-bit integer.
    pub(super) fn signed(&mut self) -> Id {
        self.ty(Sp::TypeInt, &[32, 1])
    }

    pub(super) fn vector(&mut self, ty: Type, count: usize) -> Id {
        let component = self.scalar(ty);
        self.vector_of(component, count)
    }

    pub(super) fn constant(&mut self, constant: impl Into<Constant>) -> Id {
        let constant = constant.into();
        let ty = self.scalar(constant.ty());
        let words = [constant.bits() as u32, (constant.bits() >> 32) as u32];
        match constant.ty().bits() {
            1 if constant.is_true() => self.constant_of(Sp::ConstantTrue, ty, &[]),
            1 => self.constant_of(Sp::ConstantFalse, ty, &[]),
            bits => self.constant_of(Sp::Constant, ty, &words[..bits.div_ceil(32) as usize]),
        }
    }

    pub(super) fn zero(&mut self, ty: Type) -> Id {
        self.constant(Constant::zero(ty))
    }

    pub(super) fn finish(mut self) -> Vec<u32> {
        self.declare_extensions();
        self.binary
            .finish()
            .expect("the limits keep instructions short")
    }
}
