//! The binding points of the buffers that shaders write: storage buffers, atomic counters and
//! transform feedback.

use std::collections::BTreeMap;

use snout_compiler::reflection::{Descriptor, Reflection};
use snout_device::{BufferId, Feedback};

use super::script::command::{Address, BufferCommand, BufferSlot};
use super::script::unit::Unit;
use super::{Error, Result};
use crate::session::{Layout, Name, Number, Session};

#[derive(Default)]
pub(super) struct Buffers {
    bound: BTreeMap<BufferSlot, BufferId>,
    /// Where the last `xfb draw` left its counts.
    primitive_counts: Option<BufferId>,
}

impl Buffers {
    pub(super) fn bound(&self, slot: BufferSlot) -> Option<BufferId> {
        self.bound.get(&slot).copied()
    }

    /// The buffer that a command writes or probes.
    pub(super) fn get(&self, slot: BufferSlot) -> Result<BufferId> {
        let missing = || Error::script(format!("cannot write or probe {slot} before it is made"));
        self.bound(slot).ok_or_else(missing)
    }

    pub(super) fn execute(
        &mut self,
        session: &mut Session<'_, '_>,
        slot: BufferSlot,
        command: BufferCommand,
    ) -> Result<()> {
        match command {
            BufferCommand::Create(size) => {
                let buffer = session.create_buffer(slot.name(), size)?;
                self.bound.insert(slot, buffer);
                Ok(())
            }
            BufferCommand::Write { offset, value } => {
                session.write_number(self.get(slot)?, offset, value)
            }
            BufferCommand::WriteAddress { offset, address } => {
                let value = Number::Uint64(self.address(session, address)?);
                session.write_number(self.get(slot)?, offset, value)
            }
        }
    }

    pub(super) fn address(&self, session: &mut Session<'_, '_>, of: Address) -> Result<u64> {
        let start = session.buffer_address(self.get(of.slot)?)?;
        Ok(start.wrapping_add(of.offset))
    }

    /// The descriptors that a storage buffer was made for.
    pub(super) fn descriptors(&self) -> impl Iterator<Item = Descriptor> {
        self.bound.keys().filter_map(|slot| match *slot {
            BufferSlot::Storage(Unit::Descriptor(descriptor)) => Some(descriptor),
            _ => None,
        })
    }

    /// The transform feedback for a draw into the buffers that the script has made.
    pub(super) fn feedback<'a>(
        &mut self,
        session: &mut Session<'a, '_>,
        reflection: &'a Reflection,
    ) -> Result<Feedback> {
        let counts = match self.primitive_counts {
            Some(counts) => counts,
            None => session.create_buffer(Name::new("counts"), Feedback::COUNTS_SIZE as u64)?,
        };
        self.primitive_counts = Some(counts);
        let mut feedback = Feedback::new(counts);
        for (binding, place) in (0..).zip(&mut feedback.buffers) {
            *place = self.bound(BufferSlot::Feedback(binding));
            if let Some(buffer) = *place {
                session.set_layout(buffer, Layout::Feedback(binding, &reflection.captured));
            }
        }
        if feedback.buffers.iter().all(Option::is_none) {
            return Err(Error::script(
                "`xfb draw` needs an `xfb buffer object` first",
            ));
        }
        Ok(feedback)
    }

    pub(super) fn primitive_counts(&self) -> Result<BufferId> {
        let missing = || Error::script("there is no query before the first `xfb draw`");
        self.primitive_counts.ok_or_else(missing)
    }
}
