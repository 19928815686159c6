//! What comes before the functions: execution modes, constants and variables.

use snout_spirv::{Constant, Id, InstructionSet, Kind, Mode, Variable};
use spirv::{Decoration, ExecutionMode, Op, StorageClass};

use super::pointer::{Pointer, Space};
use super::types::check_type;
use super::value::Words;
use super::{Decoder, invalid};
use crate::cpu::bytecode::{Binding, PUSH_CONSTANT_SLOT, Reg, SHARED_SLOT, WORD_BYTES};
use crate::{Result, Stage, Unsupported, limits};

impl Decoder<'_> {
    /// Gives everything outside the functions its registers or its memory.
    pub(super) fn declarations(&mut self) -> Result<()> {
        let module = self.module;
        for import in &module.imports {
            if let InstructionSet::Other(name) = &import.set {
                return Err(Unsupported::InstructionSet(name.clone()).into());
            }
        }
        for mode in module.modes(self.entry_point) {
            self.execution_mode(mode)?;
        }
        for ty in &module.types {
            self.at = ty.offset;
            check_type(ty)?;
            self.check_layout(ty)?;
        }
        if let Some(other) = module.others.first() {
            return Err(Unsupported::Declaration(other.op).into());
        }

        self.out.folding = true;
        for constant in &module.constants {
            self.at = constant.instruction.offset();
            self.constant(constant)?;
            self.out.check()?;
        }
        for variable in &module.variables {
            self.at = variable.offset;
            self.global_variable(variable)?;
            self.out.check()?;
        }
        self.out.folding = false;
        self.at = self.entry_point.offset;
        self.workgroup_size()
    }

    fn execution_mode(&mut self, declared: &Mode<'_>) -> Result<()> {
        use ExecutionMode::*;
        match declared.mode {
            EarlyFragmentTests => self.program.early_fragment_tests = true,
            Xfb => self.has_feedback = true,
            // The module works out the size of a workgroup from these.
            LocalSize | LocalSizeId => {}
            // These permit or promise something, or ask for what the device does anyway.
            OriginUpperLeft
            | DepthReplacing
            | DepthGreater
            | DepthLess
            | DepthUnchanged
            | StencilRefReplacingEXT
            | StencilRefUnchangedFrontAMD
            | StencilRefGreaterFrontAMD
            | StencilRefLessFrontAMD
            | StencilRefUnchangedBackAMD
            | StencilRefGreaterBackAMD
            | StencilRefLessBackAMD
            | EarlyAndLateFragmentTestsAMD
            | PostDepthCoverage
            | PixelInterlockOrderedEXT
            | PixelInterlockUnorderedEXT
            | SampleInterlockOrderedEXT
            | SampleInterlockUnorderedEXT
            | DenormPreserve
            | SignedZeroInfNanPreserve
            | RoundingModeRTE
            | FPFastMathDefault
            | MaximallyReconvergesKHR => {}
            mode => {
                let operand = declared.operands.first().copied();
                if !self.program.modes.declare(mode, operand) {
                    return Err(Unsupported::ExecutionMode(mode).into());
                }
            }
        }
        Ok(())
    }

    fn workgroup_size(&mut self) -> Result<()> {
        let size = self.module.workgroup_size(self.entry_point)?;
        let lanes = size.map(u64::from).into_iter().fold(1, u64::saturating_mul);
        if lanes == 0 {
            return Err(invalid("the workgroup is empty"));
        }
        limits::WORKGROUP_SIZE.check(lanes)?;
        self.program.workgroup_size = size;
        Ok(())
    }

    fn constant(&mut self, constant: &Constant<'_>) -> Result<()> {
        let Constant {
            id,
            ty,
            bits,
            instruction,
        } = *constant;
        let words = match (instruction.op, bits) {
            (_, Some(bits)) => {
                let scalar = self.out.scalar_constant(bits, self.module.ty(ty).is_wide());
                Words::from_slice(scalar.words())
            }
            (Op::ConstantNull | Op::Undef, _) => self.zeros(ty)?,
            (Op::SpecConstantOp, _) => self.pure(ty, instruction.operation()?)?,
            _ if let Some(parts) = constant.constituents() => self.construct(ty, parts)?,
            (Op::Constant | Op::ConstantTrue | Op::ConstantFalse, _) => {
                return Err(invalid(format!("%{ty} is not a scalar type")));
            }
            (op, _) => return Err(Unsupported::Declaration(op).into()),
        };
        self.define_value(id, ty, &words)
    }

    fn global_variable(&mut self, variable: &Variable) -> Result<()> {
        let Variable {
            id,
            class,
            ty,
            initializer,
            ..
        } = *variable;
        let pointer = match class {
            StorageClass::Private => self.register_variable(ty, initializer, true)?,
            // The invocations of a patch see each other's outputs.
            StorageClass::Output if self.program.stage == Stage::TessControl => {
                let pointer = self.shared_variable(ty)?;
                self.declare_ports(variable, Reg(pointer.offset / WORD_BYTES))?;
                pointer
            }
            StorageClass::Input | StorageClass::Output => {
                let mut pointer = self.register_variable(ty, initializer, true)?;
                if class == StorageClass::Input {
                    pointer.space = Space::Input;
                }
                self.declare_ports(variable, Reg(pointer.offset))?;
                pointer
            }
            StorageClass::Workgroup => self.shared_variable(ty)?,
            StorageClass::PushConstant => {
                let slot = self.out.constant(PUSH_CONSTANT_SLOT);
                Pointer::new(Space::Buffer { writable: false }, ty, slot, 0)
            }
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                let writable = self.module.is_storage_block(variable);
                let first = self.declare_binding(variable)?;
                self.enter_block(Pointer::new(
                    Space::Blocks { writable },
                    ty,
                    Reg::ZERO,
                    first,
                ))
            }
            StorageClass::UniformConstant => self.handle_variable(variable)?,
            class => return Err(Unsupported::StorageClass(class).into()),
        };
        self.define_pointer(id, pointer)
    }

    fn shared_variable(&mut self, ty: Id) -> Result<Pointer> {
        let offset = self.program.shared_words * WORD_BYTES;
        self.program.shared_words += self.held_words(ty)?;
        limits::SHARED_WORDS.check(self.program.shared_words)?;
        let slot = self.out.constant(SHARED_SLOT);
        Ok(Pointer::new(Space::Shared, ty, slot, offset))
    }

    /// An image, a sampler, both, or an array of one of these.
    fn handle_variable(&mut self, variable: &Variable) -> Result<Pointer> {
        let module = self.module;
        if let Some(index) = module.decoration(variable.id, Decoration::InputAttachmentIndex) {
            return self.declare_attachments(variable.ty, index);
        }
        let (handle, _) = module.innermost(variable.ty);
        match module.ty(handle).kind {
            Kind::Image(_) | Kind::Sampler | Kind::SampledImage(_) => {
                let first = self.declare_binding(variable)?;
                Ok(Pointer::new(Space::Handles, variable.ty, Reg::ZERO, first))
            }
            _ => Err(Unsupported::LooseUniforms.into()),
        }
    }

    /// Gives a variable its resource slots, and returns the first.
    fn declare_binding(&mut self, variable: &Variable) -> Result<u32> {
        let id = variable.id;
        let (_, count) = self.module.innermost(variable.ty);
        let count = count.ok_or(Unsupported::RuntimeDescriptorArrays)?;
        let first = self.program.resource_slots;
        let end = first.saturating_add(count);
        limits::DESCRIPTORS.check(end)?;
        let set = self.module.decoration(id, Decoration::DescriptorSet);
        let binding = self.module.decoration(id, Decoration::Binding);
        self.program.resource_slots = end;
        self.program.bindings.push(Binding {
            set: set.unwrap_or(0),
            binding: binding.ok_or_else(|| invalid(format!("%{id} has no Binding")))?,
            slots: first..end,
        });
        Ok(first)
    }
}
