//! What comes before the functions: execution modes, constants and variables.

use std::iter::StepBy;
use std::ops::Range;

use snout_spirv::{Constant, Id, InstructionSet, Kind, MatrixLayout, Mode, Variable};
use spirv::{Decoration, ExecutionMode, Op, StorageClass};

use super::pointer::{Pointer, Space};
use super::types::{bits_of, check_type};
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
        self.reserve_shared_blocks()?;
        // Runtime arrays of descriptors get the slots that all others leave.
        let (runtime, sized): (Vec<&Variable>, Vec<&Variable>) = module
            .variables
            .iter()
            .partition(|variable| module.innermost(variable.ty).1.is_none());
        self.runtime_arrays = runtime.len() as u32;
        for variable in sized.into_iter().chain(runtime) {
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
            DerivativeGroupLinearKHR => self.has_derivative_groups = true,
            DerivativeGroupQuadsKHR => {
                self.has_derivative_groups = true;
                self.program.has_square_quads = true;
            }
            RequireFullQuadsKHR => self.need_helpers(),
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
            | QuadDerivativesKHR
            | SubgroupUniformControlFlowKHR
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
        let is_in_quads = match self.program.has_square_quads {
            true => size[0] % 2 == 0 && size[1] % 2 == 0,
            false => lanes % 4 == 0,
        };
        if self.has_derivative_groups && !is_in_quads {
            return Err(invalid("the workgroup is not made of whole quads"));
        }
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
                let scalar = self.out.scalar_constant(bits, bits_of(self.module.ty(ty)));
                Words::from_slice(scalar.words())
            }
            (Op::ConstantNull | Op::Undef, _) => self.zeros(ty)?,
            (Op::SpecConstantOp, _) => self.pure(ty, instruction.operation()?)?,
            (Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT, _) => {
                self.replicate(ty, instruction.first::<3>()?[2])?
            }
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
        let is_port = matches!(class, StorageClass::Input | StorageClass::Output);
        let mut initial = initializer.map(|id| self.words_as(id, ty)).transpose()?;
        if let (true, Some(words)) = (is_port, &mut initial) {
            self.widen_port(ty, words)?;
        }
        let mut pointer = match class {
            StorageClass::Private => self.register_variable(ty, initial, true)?,
            // The invocations of a patch see each other's outputs.
            StorageClass::Output if self.program.stage == Stage::TessControl => {
                if initial
                    .iter()
                    .flatten()
                    .any(|&word| self.out.constant_value(word) != Some(0))
                {
                    return Err(Unsupported::InitializedPatches.into());
                }
                let pointer = self.shared_variable(ty)?;
                self.declare_ports(variable, Reg(pointer.offset / WORD_BYTES))?;
                pointer
            }
            StorageClass::Input | StorageClass::Output => {
                let mut pointer = self.register_variable(ty, initial, true)?;
                if class == StorageClass::Input {
                    pointer.space = Space::Input;
                }
                self.declare_ports(variable, Reg(pointer.offset))?;
                pointer
            }
            StorageClass::Workgroup if self.is_shared_block(variable) => {
                if initializer.is_some() {
                    let bytes = self.module.extent(ty, MatrixLayout::default());
                    self.program.watched.zeroed.push(0..bytes / WORD_BYTES);
                }
                let slot = self.out.constant(SHARED_SLOT);
                Pointer::new(Space::Buffer { writable: true }, ty, slot, 0)
            }
            StorageClass::Workgroup => {
                let first = self.program.shared_words;
                let pointer = self.shared_variable(ty)?;
                let words = initializer.map(|_| first..self.program.shared_words);
                self.program.watched.zeroed.extend(words);
                pointer
            }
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
        pointer.is_port = is_port;
        let [pointer_type] = self.module.instruction_at(variable.offset)?.first()?;
        self.define_variable_pointer(id, pointer_type, pointer)
    }

    fn is_shared_block(&self, variable: &Variable) -> bool {
        variable.class == StorageClass::Workgroup
            && self.module.has_decoration(variable.ty, Decoration::Block)
    }

    /// Gives the start of shared memory to the entry point's blocks, which all alias.
    fn reserve_shared_blocks(&mut self) -> Result<()> {
        let module = self.module;
        let listed = self.entry_point.interface.iter();
        for variable in listed.filter_map(|&id| module.variable(id)) {
            if self.is_shared_block(variable) {
                let bytes = module.extent(variable.ty, MatrixLayout::default());
                let words = &mut self.program.shared_words;
                *words = bytes.div_ceil(WORD_BYTES).max(*words);
                self.has_shared_blocks = true;
            }
        }
        Ok(limits::SHARED_WORDS.check(self.program.shared_words)?)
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

    /// The elements that can be bound to each runtime array of descriptors. One more stays empty.
    pub(super) fn runtime_capacity(&self) -> u32 {
        let left = limits::DESCRIPTORS.maximum as u32 - self.program.resource_slots;
        (left / self.runtime_arrays.max(1)).saturating_sub(1)
    }

    /// The first resource slot for so many descriptors, or for a runtime array, and all of them.
    pub(super) fn take_slots(&mut self, count: Option<u32>) -> Result<(u32, StepBy<Range<u32>>)> {
        let free = self.program.resource_slots;
        let Some(count) = count else {
            limits::DESCRIPTORS.check(free + self.runtime_arrays)?;
            let first = free + self.placed_runtime_arrays;
            self.placed_runtime_arrays += 1;
            let end = first + self.runtime_capacity() * self.runtime_arrays;
            return Ok((first, (first..end).step_by(self.runtime_arrays as usize)));
        };
        let end = free.saturating_add(count);
        limits::DESCRIPTORS.check(end)?;
        self.program.resource_slots = end;
        Ok((free, (free..end).step_by(1)))
    }

    /// Gives a variable its resource slots, and returns the first.
    fn declare_binding(&mut self, variable: &Variable) -> Result<u32> {
        let id = variable.id;
        let (_, count) = self.module.innermost(variable.ty);
        let (first, slots) = self.take_slots(count)?;
        let set = self.module.decoration(id, Decoration::DescriptorSet);
        let binding = self.module.decoration(id, Decoration::Binding);
        self.program.bindings.push(Binding {
            set: set.unwrap_or(0),
            binding: binding.ok_or_else(|| invalid(format!("%{id} has no Binding")))?,
            slots,
            is_runtime_array: count.is_none(),
        });
        Ok(first)
    }
}
