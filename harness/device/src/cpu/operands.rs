//! The registers that [bytecode](super::bytecode) reads and writes.

use std::ops::Range;
use std::slice;

use super::bytecode::{
    Across, Address, Atomic, BlockId, Exit, ImageRead, Instr, Reading, Reg, Slopes, TexelAt, Update,
};
use super::watch::Watch;

impl Instr {
    /// The operands that could be any other register with the same values in the active lanes.
    pub(super) fn plain_operands(&mut self) -> &mut [Reg] {
        match self {
            Instr::Alu { kernel, src, .. } => &mut src[..kernel.inputs],
            Instr::Select { src, .. } => src,
            Instr::Move { src, .. }
            | Instr::Assign { src, .. }
            | Instr::SetVariable { src, .. } => slice::from_mut(src),
            _ => &mut [],
        }
    }

    /// The rest of its operands, but for variables, and for those of notes.
    pub(super) fn each_other_operand(&self, mut visit: impl FnMut(Reg)) {
        let mut all = |regs: &[Reg]| regs.iter().copied().for_each(&mut visit);
        match self {
            Instr::LoadIndexed { index, .. } => all(&[*index]),
            Instr::StoreIndexed { src, index, .. } => all(&[*src, *index]),
            Instr::Load { from: at, .. } | Instr::ArrayLength { array: at, .. } => {
                all(&at.operands())
            }
            Instr::Store { src, to, .. } => all(&[*src, to.slot, to.index]),
            Instr::Atomic(atomic) => {
                let Atomic {
                    at, value, update, ..
                } = **atomic;
                all([at.operands(), value, update.operands()].as_flattened());
            }
            Instr::ReadImage(read) => read.each_operand(visit),
            Instr::WriteImage(write) => {
                all(&[write.handle]);
                all(&write.at.operands());
                all(&write.src);
                write
                    .atomic
                    .iter()
                    .for_each(|(_, update)| all(&update.operands()));
            }
            Instr::AcrossSubgroup { src, how, .. } => match how {
                Across::Invocation(other) => all(&[*src, *other]),
                Across::Combine(combination) => all(&[*src, combination.high]),
                Across::Ballot | Across::First => all(&[*src]),
            },
            Instr::QuadSwizzle { src, .. } => all(&[*src]),
            // The screen has the operands of the access before it.
            Instr::Watch(watch) => {
                debug_assert!(matches!(**watch, Watch::Screen(_) | Watch::Barrier(None)));
            }
            Instr::Alu { .. }
            | Instr::Move { .. }
            | Instr::Select { .. }
            | Instr::Assign { .. }
            | Instr::SetVariable { .. }
            | Instr::Zero { .. }
            | Instr::EmitVertex(_)
            | Instr::EndPrimitive(_)
            | Instr::Demote
            | Instr::IsHelper { .. }
            | Instr::IsTorn { .. }
            | Instr::LeaveLoop(_) => {}
        }
    }

    /// The numbers of registers that it gives a value which nothing else changes, unless that is
    /// another [`Instr::Assign`]. The rarer instructions are left out.
    pub(super) fn values(&self) -> Range<usize> {
        let (first, count) = match *self {
            Instr::Alu { kernel, dst, .. } => (dst, kernel.outputs),
            Instr::Select { dst, .. } | Instr::Assign { dst, .. } => (dst, 1),
            Instr::Load { dst, count, .. } => (dst, count as usize),
            Instr::ReadImage(ref read) => (read.dst, 4),
            _ => (Reg::ZERO, 0),
        };
        first.index()..first.index() + count
    }

    /// Its result, if that is one word which follows from its plain operands.
    pub(super) fn pure_result(&mut self) -> Option<&mut Reg> {
        match self {
            Instr::Alu { kernel, dst, .. } if kernel.outputs == 1 => Some(dst),
            Instr::Select { dst, .. } => Some(dst),
            _ => None,
        }
    }

    /// Whether it may write a register that an earlier instruction of its block has read.
    pub(super) fn may_change_registers(&self, is_phi: impl Fn(Reg) -> bool) -> bool {
        match *self {
            Instr::Assign { dst, .. } => is_phi(dst),
            _ => self.values().is_empty() && !matches!(self, Instr::Watch(_)),
        }
    }
}

impl Exit {
    pub(super) fn each_operand(&self, mut visit: impl FnMut(Reg)) {
        match self {
            Exit::Branch { condition, .. } => visit(*condition),
            Exit::Switch(switch) => switch.selector.into_iter().for_each(visit),
            Exit::Jump(_) | Exit::Call(_) | Exit::Return | Exit::Kill => {}
        }
    }

    /// The blocks that lanes go to from the block `own`, now or when a call returns.
    pub(super) fn each_target(&self, own: BlockId, mut visit: impl FnMut(BlockId)) {
        match *self {
            Exit::Jump(target) => visit(target),
            Exit::Branch {
                then, otherwise, ..
            } => [then, otherwise].into_iter().for_each(visit),
            Exit::Switch(ref switch) => {
                visit(switch.default);
                switch.cases.iter().for_each(|case| visit(case.1));
            }
            Exit::Call(entry) => [entry, own + 1].into_iter().for_each(visit),
            Exit::Return | Exit::Kill => {}
        }
    }

    /// Replaces each block that it names.
    pub(super) fn retarget(&mut self, places: &[BlockId]) {
        let replace = |target: &mut BlockId| *target = places[*target as usize];
        match self {
            Exit::Jump(target) | Exit::Call(target) => replace(target),
            Exit::Branch {
                then, otherwise, ..
            } => [then, otherwise].into_iter().for_each(replace),
            Exit::Switch(switch) => {
                replace(&mut switch.default);
                let cases = switch.cases.iter_mut();
                cases.for_each(|case| replace(&mut case.1));
            }
            Exit::Return | Exit::Kill => {}
        }
    }
}

impl Address {
    fn operands(&self) -> [Reg; 2] {
        [self.slot, self.index]
    }
}

impl Update {
    fn operands(&self) -> [Reg; 2] {
        match *self {
            Update::CompareExchange(expected) => expected,
            Update::Exchange | Update::Combine(_) => [Reg::ZERO; 2],
        }
    }
}

impl ImageRead {
    pub(super) fn reads_texels(&self) -> bool {
        matches!(
            self.reading,
            Reading::Texel(_) | Reading::Sample(_) | Reading::Gather { .. }
        )
    }

    pub(super) fn each_operand(&self, mut visit: impl FnMut(Reg)) {
        let mut all = |regs: &[Reg]| regs.iter().copied().for_each(&mut visit);
        all(&[self.handle]);
        if let Reading::Sample(at) | Reading::Gather { at, .. } | Reading::Lod(at) = &self.reading {
            all(&at.coordinates);
            all(&at.offset);
            all(&[at.bias]);
            all(at.reference.as_slice());
            all(at.min_lod.as_slice());
            if let Some(Slopes::Given(slopes)) = &at.slopes {
                all(slopes.as_flattened());
            }
        }
        match &self.reading {
            Reading::Texel(at) => all(&at.operands()),
            Reading::Gather {
                channel, offsets, ..
            } => {
                all(&[*channel]);
                all(offsets.as_slice().as_flattened().as_flattened());
            }
            Reading::Size { level } => all(&[*level]),
            Reading::Sample(_) | Reading::Lod(_) | Reading::Levels | Reading::Samples => {}
        }
    }
}

impl TexelAt {
    fn operands(&self) -> [Reg; 5] {
        let [x, y, z] = self.coordinates;
        [x, y, z, self.level, self.sample]
    }
}
