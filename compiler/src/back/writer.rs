//! The sections of a binary, and the ids, types and constants that they share.

use smallvec::{SmallVec, smallvec};
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op as Sp, StorageClass};

use super::word_map::WordMap;
use crate::ir::{Constant, ScalarKind, Type};

pub(super) type Id = spirv::Word;

/// The operands of one instruction.
pub(super) type Words = SmallVec<[u32; 8]>;

/// SPIR-V 1.5, the last in which `OpKill` is not deprecated.
const VERSION: u32 = 0x0001_0500;

/// Names are only for people to read, so a longer one is left out.
const MAX_NAME_BYTES: usize = 256;

/// As in SPIR-V. No real path is longer.
const MAX_STRING_BYTES: usize = 65_535;

/// The capabilities that are not part of that version, and the extension that has each.
#[rustfmt::skip]
const EXTENSIONS: &[(Capability, &str)] = &[
    (Capability::AtomicFloat32AddEXT,    "SPV_EXT_shader_atomic_float_add"),
    (Capability::FragmentShaderPixelInterlockEXT,  "SPV_EXT_fragment_shader_interlock"),
    (Capability::FragmentShaderSampleInterlockEXT, "SPV_EXT_fragment_shader_interlock"),
    (Capability::ShaderClockKHR,         "SPV_KHR_shader_clock"),
    (Capability::SubgroupBallotKHR,      "SPV_KHR_shader_ballot"),
    (Capability::SubgroupVoteKHR,        "SPV_KHR_subgroup_vote"),
];

/// A run of instructions.
#[derive(Default)]
pub(super) struct Section {
    pub(super) words: Vec<u32>,
}

impl Section {
    pub(super) fn push(&mut self, op: Sp, operands: &[u32]) {
        self.push_parts(op, &[operands]);
    }

    /// Adds an instruction whose operands are the `parts`, one after another.
    #[inline]
    pub(super) fn push_parts(&mut self, op: Sp, parts: &[&[u32]]) {
        let count = 1 + parts.iter().map(|part| part.len()).sum::<usize>();
        let count = u16::try_from(count).expect("the limits keep instructions short");
        self.words.push((u32::from(count) << 16) | op as u32);
        for part in parts {
            self.words.extend_from_slice(part);
        }
    }
}

/// A literal string, with its terminating zero.
pub(super) fn string_words(text: &str) -> Words {
    let mut words = smallvec![0; text.len() / 4 + 1];
    for (index, byte) in text.bytes().enumerate() {
        words[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    words
}

#[derive(Default)]
pub(super) struct Writer {
    last_id: Id,
    capabilities: Vec<Capability>,
    /// The widths of the floats that exact operations work on.
    pub(super) exact_widths: Vec<u32>,
    glsl_import: Option<Id>,
    strings: Section,
    names: Section,
    decorations: Section,
    pub(super) declarations: Section,
    pub(super) functions: Section,
    /// Types and constants, by their opcode and all that tells them apart.
    interned: WordMap<Id>,
    scalar_types: [Option<Id>; Type::ALL.len()],
}

impl Writer {
    pub(super) fn new() -> Writer {
        let mut writer = Writer {
            interned: WordMap::with_capacity(100),
            ..Writer::default()
        };
        writer.require(Capability::Shader);
        writer
    }

    pub(super) fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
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
        let id = self.glsl_import.unwrap_or_else(|| self.id());
        *self.glsl_import.insert(id)
    }

    pub(super) fn string(&mut self, text: &str) -> Id {
        let id = self.id();
        let text = &text[..text.floor_char_boundary(MAX_STRING_BYTES)];
        self.strings
            .push_parts(Sp::String, &[&[id], &string_words(text)]);
        id
    }

    pub(super) fn name(&mut self, id: Id, name: &str) {
        if (1..=MAX_NAME_BYTES).contains(&name.len()) {
            self.names
                .push_parts(Sp::Name, &[&[id], &string_words(name)]);
        }
    }

    pub(super) fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.decorations
            .push_parts(Sp::Decorate, &[&[id, decoration as u32], operands]);
    }

    pub(super) fn set_member_offset(&mut self, id: Id, member: u32, offset: u32) {
        let operands = [id, member, Decoration::Offset as u32, offset];
        self.decorations.push(Sp::MemberDecorate, &operands);
    }

    /// The id for an opcode and the two parts of its key, and whether it is new.
    fn intern(&mut self, op: Sp, first: &[u32], second: &[u32]) -> (Id, bool) {
        let id = self
            .interned
            .entry([&[op as u32, first.len() as u32], first, second]);
        let is_new = *id == 0;
        if is_new {
            self.last_id += 1;
            *id = self.last_id;
        }
        (*id, is_new)
    }

    /// A type that differs from others by its `layout` too, and whether it is new, and so still
    /// lacks that layout's decorations.
    pub(super) fn laid_out_type(&mut self, op: Sp, operands: &[u32], layout: &[u32]) -> (Id, bool) {
        let (id, is_new) = self.intern(op, operands, layout);
        if is_new {
            self.declarations.push_parts(op, &[&[id], operands]);
        }
        (id, is_new)
    }

    pub(super) fn ty(&mut self, op: Sp, operands: &[u32]) -> Id {
        self.laid_out_type(op, operands, &[]).0
    }

    pub(super) fn scalar(&mut self, ty: Type) -> Id {
        if let Some(id) = self.scalar_types[ty as usize] {
            return id;
        }
        let id = match ty.kind() {
            ScalarKind::Bool => self.ty(Sp::TypeBool, &[]),
            ScalarKind::Int => self.ty(Sp::TypeInt, &[ty.bits(), 0]),
            ScalarKind::Float => self.ty(Sp::TypeFloat, &[ty.bits()]),
        };
        match ty {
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

    /// `count` of the `component` type, which is that type itself for a count of one.
    pub(super) fn vector_of(&mut self, component: Id, count: usize) -> Id {
        match count {
            1 => component,
            _ => self.ty(Sp::TypeVector, &[component, count as u32]),
        }
    }

    pub(super) fn vector(&mut self, ty: Type, count: usize) -> Id {
        let component = self.scalar(ty);
        self.vector_of(component, count)
    }

    pub(super) fn pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.ty(Sp::TypePointer, &[class as u32, pointee])
    }

    pub(super) fn constant_of(&mut self, op: Sp, ty: Id, operands: &[u32]) -> Id {
        let (id, is_new) = self.intern(op, &[ty], operands);
        if is_new {
            self.declarations.push_parts(op, &[&[ty, id], operands]);
        }
        id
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

    pub(super) fn finish(self, entry_point: &Section) -> Vec<u32> {
        let words = vec![spirv::MAGIC_NUMBER, VERSION, 0, self.last_id + 1, 0];
        let mut head = Section { words };
        for &capability in &self.capabilities {
            head.push(Sp::Capability, &[capability as u32]);
        }
        for (capability, extension) in EXTENSIONS {
            if self.capabilities.contains(capability) {
                head.push(Sp::Extension, &string_words(extension));
            }
        }
        if let Some(id) = self.glsl_import {
            head.push_parts(Sp::ExtInstImport, &[&[id], &string_words("GLSL.std.450")]);
        }
        let models = [AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32];
        head.push(Sp::MemoryModel, &models);
        let sections = [
            &head,
            entry_point,
            &self.strings,
            &self.names,
            &self.decorations,
            &self.declarations,
            &self.functions,
        ];
        sections.map(|section| &section.words[..]).concat()
    }
}
