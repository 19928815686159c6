//! Adds the instructions that watch: for notes, for barriers, and after accesses.

use snout_spirv::{Instruction, InstructionSet, Note};
use spirv::{Op, Scope};

use super::{Decoder, invalid};
use crate::cpu::bytecode::{Instr, Reading, Reg, SHARED_SLOT, Update, WORD_BYTES};
use crate::cpu::watch::{Access, How, Site, Watch};
use crate::{Result, Stage, Watching, limits};

impl Decoder<'_> {
    /// Whether [`Self::watch`] can have anything to do.
    pub(super) fn is_watched(&self) -> bool {
        match self.watching {
            Watching::Nothing => false,
            Watching::Workgroups => self.program.stage == Stage::Compute,
            Watching::Notes => true,
        }
    }

    /// Watches an instruction whose bytecode starts at `first`.
    pub(super) fn watch(&mut self, inst: Instruction<'_>, first: usize) -> Result<()> {
        let has_notes = self.watching == Watching::Notes;
        match inst.op {
            Op::ExtInst if has_notes => self.note(inst)?,
            Op::ControlBarrier => self.watch_barrier(self.constant_word(inst.first::<1>()?[0])?),
            Op::MemoryBarrier if has_notes => self.push_watch(Watch::MemoryBarrier),
            _ if has_notes && self.site.is_none() => {}
            op => {
                for index in first..self.out.code.len() {
                    self.watch_access(op, index);
                }
            }
        }
        Ok(())
    }

    fn push_watch(&mut self, watch: Watch) {
        let watched = &mut self.program.watched;
        match watch {
            Watch::Screen(_) | Watch::Barrier(None) => watched.by_screen = true,
            Watch::Count(_) | Watch::Report(_) | Watch::WholeQuad(_) | Watch::Print(_) => {}
            _ => watched.by_sites = true,
        }
        self.out.push(Instr::Watch(Box::new(watch)));
    }

    fn note(&mut self, inst: Instruction<'_>) -> Result<()> {
        let [_, _, set, number] = inst.first()?;
        let set = self.module.import(set);
        if !matches!(set, Some(InstructionSet::NonSemantic(name)) if name == Note::SET) {
            return Ok(());
        }
        let [site, condition] = inst.skip(4).first()?;
        let values = inst.after(6).iter().map(|&id| Ok(self.scalar(id)?.regs));
        let site = Site {
            number: self.constant_word(site)?,
            condition: self.scalar(condition)?.low(),
            values: values.collect::<Result<_>>()?,
        };
        match Note::from_u32(number).ok_or_else(|| invalid("there is no such note"))? {
            Note::Invocation => {
                let number = |axis| {
                    site.values
                        .get(axis)
                        .map_or(Reg::ZERO, |it: &[Reg; 2]| it[0])
                };
                self.program.watched.invocation = Some([0, 1, 2].map(number));
            }
            Note::Site => self.site = Some(site).filter(|it| it.number != Note::NO_SITE),
            Note::Count => {
                limits::SHADER_INSTRUCTIONS.check(site.number)?;
                let counters = &mut self.program.watched.counters;
                *counters = (site.number as usize + 1).max(*counters);
                self.push_watch(Watch::Count(site.number));
            }
            Note::Report => self.push_watch(Watch::Report(site)),
            Note::WholeQuad => {
                self.need_helpers();
                self.push_watch(Watch::WholeQuad(site));
            }
            Note::Print => self.push_watch(Watch::Print(site)),
        }
        Ok(())
    }

    fn watch_barrier(&mut self, scope: u32) {
        let is_for_subgroup = scope == Scope::Subgroup as u32;
        let watch = match (self.watching, is_for_subgroup) {
            (Watching::Notes, true) => Watch::SubgroupBarrier,
            (Watching::Notes, false) => Watch::Barrier(Some(self.site.clone().unwrap_or(Site {
                number: Note::NO_SITE,
                condition: Reg::ONE,
                values: Vec::new(),
            }))),
            // The screen knows no subgroups, and leaves what such a barrier orders in doubt.
            (_, true) => return,
            (_, false) => Watch::Barrier(None),
        };
        self.push_watch(watch);
    }

    /// Watches the bytecode at `index`, which is a part of an instruction `op`, if it is an access.
    fn watch_access(&mut self, op: Op, index: usize) {
        let (read, write) = match op {
            Op::AtomicLoad | Op::AtomicStore => (How::AtomicRead, How::AtomicWrite),
            _ => (How::Read, How::Write),
        };
        let updating = |update: &Update| match update {
            Update::Exchange => How::AtomicWrite,
            _ => How::AtomicUpdate,
        };
        let (at, bytes, count, how, value) = match &self.out.code[index] {
            &Instr::Load {
                from, bytes, count, ..
            } => (from, bytes, count, read, Reg::ZERO),
            &Instr::Store { src, to, bytes } => (to, bytes, 1, write, src),
            Instr::Atomic(it) => {
                let bytes = it.bytes.min(WORD_BYTES as u8);
                let count = u32::from(it.bytes / bytes);
                (it.at, bytes, count, updating(&it.update), Reg::ZERO)
            }
            Instr::ReadImage(it) => {
                if let (&Reading::Texel(at), Some(site)) = (&it.reading, self.site.clone()) {
                    self.push_watch(Watch::Texel(it.handle, at, read, [Reg::ZERO; 4], site));
                }
                return;
            }
            Instr::WriteImage(it) => {
                let how = it.atomic.as_ref().map_or(write, |it| updating(&it.1));
                if let Some(site) = self.site.clone() {
                    self.push_watch(Watch::Texel(it.handle, it.at, how, it.src, site));
                }
                return;
            }
            _ => return,
        };
        let slot = self.out.constant_value(at.slot);
        let may_be_shared = self.program.shared_words > 0
            && !at.is_physical
            && slot.is_none_or(|slot| slot == SHARED_SLOT);
        let watched = &mut self.program.watched;
        watched.has_small_accesses |= may_be_shared && u32::from(bytes) < WORD_BYTES;
        match slot.filter(|_| !at.is_physical) {
            _ if !how.writes() => {}
            Some(slot) if watched.written_slots.contains(&slot) => {}
            Some(slot) => watched.written_slots.push(slot),
            None => watched.writes_anywhere = true,
        }
        let mut access = Access {
            at,
            bytes,
            how,
            value,
            update: match &self.out.code[index] {
                Instr::Atomic(it) if how == How::AtomicUpdate => Some(**it),
                _ => None,
            },
        };
        for _ in 0..count {
            match self.site.clone() {
                Some(site) => self.push_watch(Watch::Access(access, site)),
                None if may_be_shared => self.push_watch(Watch::Screen(access)),
                None => return,
            }
            access.at.offset = access.at.offset.saturating_add(bytes.into());
        }
    }
}
