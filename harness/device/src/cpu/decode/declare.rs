//! What comes before the functions: the entry point, decorations, constants and variables.

use spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};

use super::pointer::{Pointer, Space};
use super::reader::{HEADER_WORDS, Inst, invalid, literal, string};
use super::types::{Kind, TypeId};
use super::value::Words;
use super::{Decoder, Def, Target};
use crate::cpu::bytecode::{Binding, PUSH_CONSTANT_SLOT, Reg, SHARED_SLOT};
use crate::limits::Limit;
use crate::{Error, Result, Stage};

impl<'a> Decoder<'a> {
    /// Reads everything outside functions, and notes where each function starts.
    pub(super) fn declarations(&mut self) -> Result<()> {
        self.out.folding = true;
        let (mut at, mut in_function) = (HEADER_WORDS, false);
        while at < self.desc.words.len() {
            let inst = self.read(at)?;
            match inst.op {
                Op::Function => {
                    let [_, id] = inst.first()?;
                    self.define(id, Def::UncalledFunction(at as u32))?;
                    in_function = true;
                }
                Op::FunctionEnd => in_function = false,
                _ if in_function => {}
                _ => {
                    self.declaration(inst)?;
                    self.out.check()?;
                }
            }
            at += inst.size();
        }
        self.out.folding = false;
        self.check_workgroup_size()
    }

    fn declaration(&mut self, inst: Inst<'a>) -> Result<()> {
        match inst.op {
            Op::Capability
            | Op::Extension
            | Op::MemoryModel
            | Op::Source
            | Op::SourceContinued
            | Op::SourceExtension
            | Op::Name
            | Op::MemberName
            | Op::String
            | Op::ModuleProcessed
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorateString => Ok(()),
            Op::ExtInstImport => self.import(inst),
            Op::EntryPoint => self.entry_point(inst),
            Op::ExecutionMode | Op::ExecutionModeId => self.execution_mode(inst),
            Op::Decorate => {
                let [id] = inst.first()?;
                self.decorate(id.into(), inst.skip(1))
            }
            Op::MemberDecorate => {
                let [id, member] = inst.first()?;
                self.decorate(
                    Target {
                        id,
                        member: Some(member),
                    },
                    inst.skip(2),
                )
            }
            Op::TypeVoid
            | Op::TypeBool
            | Op::TypeInt
            | Op::TypeFloat
            | Op::TypeVector
            | Op::TypeMatrix
            | Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeArray
            | Op::TypeRuntimeArray
            | Op::TypeStruct
            | Op::TypePointer
            | Op::TypeFunction => self.declare_type(inst),
            Op::ConstantTrue
            | Op::ConstantFalse
            | Op::Constant
            | Op::ConstantComposite
            | Op::ConstantNull
            | Op::SpecConstantTrue
            | Op::SpecConstantFalse
            | Op::SpecConstant
            | Op::SpecConstantComposite
            | Op::SpecConstantOp => self.constant(inst),
            Op::Variable => self.global_variable(inst),
            Op::Nop | Op::Line | Op::NoLine | Op::Undef | Op::ExtInst => self.instruction(inst),
            op => Err(Error::unsupported(format!("Op{op:?} outside a function"))),
        }
    }

    fn import(&mut self, inst: Inst<'_>) -> Result<()> {
        let [id] = inst.first()?;
        let name: Vec<u8> = string(inst.after(1)).collect();
        match &*String::from_utf8_lossy(&name) {
            "GLSL.std.450" => self.define(id, Def::Glsl),
            name if name.starts_with("NonSemantic.") => self.define(id, Def::NonSemantic),
            name => Err(Error::unsupported(format!("the instruction set {name}"))),
        }
    }

    fn entry_point(&mut self, inst: Inst<'a>) -> Result<()> {
        let [model, function] = inst.first()?;
        let (wanted, name) = (self.desc.stage.execution_model(), self.desc.entry_point);
        if model == wanted as u32 && string(inst.after(2)).eq(name.bytes()) {
            self.entry_point = Some((function, inst.after(2 + name.len() / 4 + 1)));
        }
        Ok(())
    }

    fn execution_mode(&mut self, inst: Inst<'_>) -> Result<()> {
        let [function, mode] = inst.first()?;
        if self.entry_point.is_none_or(|entry| entry.0 != function) {
            return Ok(());
        }
        use ExecutionMode as Mode;
        match Mode::from_u32(mode).ok_or_else(|| invalid("unknown execution mode"))? {
            Mode::LocalSize => self.program.workgroup_size = inst.skip(2).first()?,
            Mode::LocalSizeId => self.local_size_ids = Some(inst.skip(2).first()?),
            Mode::EarlyFragmentTests => self.program.early_fragment_tests = true,
            // These permit or promise something, or ask for what the device does anyway.
            Mode::OriginUpperLeft
            | Mode::DepthReplacing
            | Mode::DepthGreater
            | Mode::DepthLess
            | Mode::DepthUnchanged
            | Mode::PixelInterlockOrderedEXT
            | Mode::PixelInterlockUnorderedEXT
            | Mode::SampleInterlockOrderedEXT
            | Mode::SampleInterlockUnorderedEXT
            | Mode::DenormPreserve
            | Mode::SignedZeroInfNanPreserve
            | Mode::RoundingModeRTE
            | Mode::FPFastMathDefault
            | Mode::MaximallyReconvergesKHR => {}
            Mode::Xfb => self.has_feedback = true,
            mode if (self.program.modes).declare(mode, inst.after(2).first().copied()) => {}
            mode => return Err(Error::unsupported(format!("the execution mode {mode:?}"))),
        }
        Ok(())
    }

    fn check_workgroup_size(&mut self) -> Result<()> {
        for (axis, id) in self.local_size_ids.into_iter().flatten().enumerate() {
            self.program.workgroup_size[axis] = self.constant_word(id)?;
        }
        let size = self.program.workgroup_size;
        match size
            .iter()
            .fold(1u64, |all, &side| all.saturating_mul(side.into()))
        {
            0 => Err(invalid("the workgroup is empty")),
            lanes => Limit::WORKGROUP_SIZE.check(lanes),
        }
    }

    fn decorate(&mut self, target: Target, inst: Inst<'_>) -> Result<()> {
        let [decoration] = inst.first()?;
        let decoration =
            Decoration::from_u32(decoration).ok_or_else(|| invalid("unknown decoration"))?;
        // Large shaders have one of these on most instructions, and the device never fuses or narrows.
        if !matches!(
            decoration,
            Decoration::NoContraction | Decoration::RelaxedPrecision
        ) {
            let operand = inst.after(1).first().copied().unwrap_or(0);
            self.decorations.insert((target, decoration), operand);
        }
        Ok(())
    }

    fn constant(&mut self, inst: Inst<'_>) -> Result<()> {
        let [ty, id] = inst.first()?;
        let (ty, rest) = (self.type_id(ty)?, inst.skip(2));
        let words = match inst.op {
            Op::ConstantNull => self.zeros(ty)?,
            Op::ConstantComposite | Op::SpecConstantComposite => {
                self.construct(ty, rest.operands)?
            }
            Op::SpecConstantOp => {
                let [opcode] = rest.first()?;
                self.pure(ty, Inst::new(opcode, rest.after(1))?)?
            }
            _ => self.scalar_constant(id, ty, rest),
        };
        self.define_value(id, ty, &words)?;
        if let [x, y, z] = *words
            && self.decoration(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32)
        {
            self.program.workgroup_size = [x, y, z].map(|reg| self.out.initial[reg.index()]);
            self.local_size_ids = None;
        }
        Ok(())
    }

    fn scalar_constant(&mut self, id: u32, ty: TypeId, value: Inst<'_>) -> Words {
        let specialised = || {
            let spec_id = self.decoration(id, Decoration::SpecId)?;
            let given = self
                .desc
                .specialization
                .iter()
                .find(|given| given.0 == spec_id)?;
            Some(given.1)
        };
        let bits = match value.op {
            Op::ConstantTrue => 1,
            Op::ConstantFalse => 0,
            Op::SpecConstantTrue => specialised().is_none_or(|bits| bits != 0).into(),
            Op::SpecConstantFalse => specialised().is_some_and(|bits| bits != 0).into(),
            Op::SpecConstant => specialised().unwrap_or(literal(value.operands)),
            _ => literal(value.operands),
        };
        Words::from_slice(self.out.scalar_constant(bits, self.types[ty].wide).words())
    }

    fn global_variable(&mut self, inst: Inst<'_>) -> Result<()> {
        let [ty, id] = inst.first()?;
        let (class, ty) = self.pointer_type(ty)?;
        let pointer = match class {
            StorageClass::Private => self.register_variable(ty, inst, true)?,
            // The invocations of a patch see each other's outputs.
            StorageClass::Output if self.program.stage == Stage::TessControl => {
                let pointer = self.shared_variable(ty)?;
                self.declare_ports(id, class, ty, Reg(pointer.offset))?;
                pointer
            }
            StorageClass::Input | StorageClass::Output => {
                let mut pointer = self.register_variable(ty, inst, true)?;
                if class == StorageClass::Input {
                    pointer.space = Space::Input;
                }
                self.declare_ports(id, class, ty, Reg(pointer.offset))?;
                pointer
            }
            StorageClass::Workgroup => self.shared_variable(ty)?,
            StorageClass::PushConstant => {
                let slot = self.out.constant(PUSH_CONSTANT_SLOT);
                Pointer::new(Space::Buffer { writable: false }, ty, slot, 0)
            }
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                let (block, count) = self.types.innermost(ty);
                let writable = class == StorageClass::StorageBuffer
                    || self
                        .decoration(self.types[block].id, Decoration::BufferBlock)
                        .is_some();
                let first = self.declare_binding(id, count)?;
                self.enter_block(Pointer::new(
                    Space::Blocks { writable },
                    ty,
                    Reg::ZERO,
                    first,
                ))
            }
            StorageClass::UniformConstant
                if let Some(index) = self.decoration(id, Decoration::InputAttachmentIndex) =>
            {
                super::samples::attachment_pointer(ty, index)?
            }
            StorageClass::UniformConstant => {
                let (handle, count) = self.types.innermost(ty);
                if !matches!(self.types[handle].kind, Kind::Handle { .. }) {
                    return Err(Error::unsupported("uniforms outside a block"));
                }
                Pointer::new(
                    Space::Handles,
                    ty,
                    Reg::ZERO,
                    self.declare_binding(id, count)?,
                )
            }
            class => return Err(Error::unsupported(format!("the storage class {class:?}"))),
        };
        self.define_pointer(id, pointer)
    }

    fn shared_variable(&mut self, ty: TypeId) -> Result<Pointer> {
        let offset = self.program.shared_words;
        self.program.shared_words += self.held_words(ty)?;
        let words = self.program.shared_words.into();
        Limit::SHARED_WORDS.check(words)?;
        let slot = self.out.constant(SHARED_SLOT);
        Ok(Pointer::new(Space::Shared, ty, slot, offset))
    }

    /// Gives a variable its resource slots, and returns the first.
    fn declare_binding(&mut self, id: u32, count: u32) -> Result<u32> {
        if count == 0 {
            return Err(Error::unsupported("runtime arrays of descriptors"));
        }
        let first = self.program.resource_slots;
        let end = first.saturating_add(count);
        Limit::DESCRIPTORS.check(end.into())?;
        let binding = self.decoration(id, Decoration::Binding);
        self.program.resource_slots = end;
        self.program.bindings.push(Binding {
            set: self.decoration(id, Decoration::DescriptorSet).unwrap_or(0),
            binding: binding.ok_or_else(|| invalid(format!("%{id} has no Binding")))?,
            slots: first..end,
        });
        Ok(first)
    }
}
