//! The buffers that shaders write: storage buffers, atomic counters and transform feedback.

use std::collections::BTreeMap;
use std::fmt;

use snout_device::{BufferId, Device};

use super::{Error, Result};
use crate::script::Comparison;
use crate::script::command::{BufferCommand, BufferProbe, BufferSlot, Number};

#[derive(Default)]
pub(super) struct Buffers {
    /// The buffer at each binding, and its size.
    made: BTreeMap<BufferSlot, (BufferId, u64)>,
}

impl Buffers {
    /// The buffer at a binding, and its size.
    pub(super) fn bound(&self, slot: BufferSlot) -> Option<(BufferId, u64)> {
        self.made.get(&slot).copied()
    }

    pub(super) fn execute(
        &mut self,
        device: &mut dyn Device,
        slot: BufferSlot,
        command: BufferCommand,
    ) -> Result<()> {
        match command {
            BufferCommand::Create(size) => {
                let buffer = device.create_buffer(size.try_into().unwrap_or(usize::MAX))?;
                self.made.insert(slot, (buffer, size));
            }
            BufferCommand::Write { offset, value } => {
                let buffer = self.holding(slot, offset, value)?;
                let bytes = &bits(value).to_le_bytes()[..size(value)];
                device.write_buffer(buffer, offset as usize, bytes)?;
            }
        }
        Ok(())
    }

    /// Describes the mismatch, if there is one.
    pub(super) fn probe(
        &self,
        device: &mut dyn Device,
        probe: BufferProbe,
    ) -> Result<Option<String>> {
        let BufferProbe {
            slot,
            offset,
            comparison,
            expected,
        } = probe;
        let observed = self.read(device, slot, offset, expected)?;
        Ok((!holds(observed, comparison, expected)).then(|| {
            let expectation = format!("{comparison} {expected}");
            format!("probe of {slot} at byte {offset}: expected {expectation}, observed {observed}")
        }))
    }

    /// Checks an element of an array of floats or doubles, to within a tolerance.
    pub(super) fn probe_near(
        &self,
        device: &mut dyn Device,
        slot: BufferSlot,
        index: u32,
        expected: Number,
        tolerance: f32,
    ) -> Result<Option<String>> {
        let offset = u64::from(index) * size(expected) as u64;
        let observed = self.read(device, slot, offset, expected)?;
        let is_near = match (observed, expected) {
            _ if observed == expected => true,
            (Number::Float(a), Number::Float(b)) => (a - b).abs() < tolerance,
            (Number::Double(a), Number::Double(b)) => (a - b).abs() < tolerance.into(),
            _ => false,
        };
        Ok((!is_near).then(|| {
            format!("probe of {slot} at element {index}: expected {expected}, observed {observed}")
        }))
    }

    /// The value at `offset` that has the same type as `like`.
    fn read(
        &self,
        device: &mut dyn Device,
        slot: BufferSlot,
        offset: u64,
        like: Number,
    ) -> Result<Number> {
        let contents = device.read_buffer(self.holding(slot, offset, like)?)?;
        let mut bytes = [0; 8];
        bytes[..size(like)].copy_from_slice(&contents[offset as usize..][..size(like)]);
        Ok(with_bits(like, u64::from_le_bytes(bytes)))
    }

    /// The buffer of a slot, which must have room for `value` at `offset`.
    fn holding(&self, slot: BufferSlot, offset: u64, value: Number) -> Result<BufferId> {
        match self.made.get(&slot) {
            Some(&(buffer, length)) if offset + size(value) as u64 <= length => Ok(buffer),
            Some((_, length)) => Err(Error::script(format!(
                "cannot write or probe byte {offset} of {slot}, which has {length} bytes"
            ))),
            None => Err(Error::script(format!(
                "cannot write or probe {slot} before it is made"
            ))),
        }
    }
}

/// Floats are equal when they are closer than 2⁻⁵², whatever their size. NaN meets no comparison.
fn holds(observed: Number, comparison: Comparison, expected: Number) -> bool {
    let as_double = |number| match number {
        Number::Float(value) => Some(f64::from(value)),
        Number::Double(value) => Some(value),
        _ => None,
    };
    let Some((observed, expected)) = as_double(observed).zip(as_double(expected)) else {
        return comparison.holds(observed, expected);
    };
    let is_close = observed == expected || (observed - expected).abs() < f64::EPSILON;
    match comparison {
        Comparison::Equal => is_close,
        Comparison::NotEqual => !is_close && !observed.is_nan(),
        _ => comparison.holds(observed, expected),
    }
}

/// Whether every value of an integer type meets a probe's comparison.
pub(super) fn is_vacuous(probe: BufferProbe) -> bool {
    let [least, most] = match probe.expected {
        Number::Int(_) => [i32::MIN, i32::MAX].map(Number::Int),
        Number::Uint(_) => [0, u32::MAX].map(Number::Uint),
        Number::Int64(_) => [i64::MIN, i64::MAX].map(Number::Int64),
        Number::Uint64(_) => [0, u64::MAX].map(Number::Uint64),
        Number::Float(_) | Number::Double(_) => return false,
    };
    match probe.comparison {
        Comparison::GreaterOrEqual => probe.expected == least,
        Comparison::LessOrEqual => probe.expected == most,
        _ => false,
    }
}

fn size(number: Number) -> usize {
    match number {
        Number::Int(_) | Number::Uint(_) | Number::Float(_) => 4,
        Number::Int64(_) | Number::Uint64(_) | Number::Double(_) => 8,
    }
}

fn bits(number: Number) -> u64 {
    match number {
        Number::Int(value) => value as u64,
        Number::Uint(value) => value.into(),
        Number::Int64(value) => value as u64,
        Number::Uint64(value) => value,
        Number::Float(value) => value.to_bits().into(),
        Number::Double(value) => value.to_bits(),
    }
}

/// A number of the same type as `like`.
fn with_bits(like: Number, bits: u64) -> Number {
    match like {
        Number::Int(_) => Number::Int(bits as i32),
        Number::Uint(_) => Number::Uint(bits as u32),
        Number::Int64(_) => Number::Int64(bits as i64),
        Number::Uint64(_) => Number::Uint64(bits),
        Number::Float(_) => Number::Float(f32::from_bits(bits as u32)),
        Number::Double(_) => Number::Double(f64::from_bits(bits)),
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Int(value) => write!(f, "{value}"),
            Number::Uint(value) => write!(f, "{value}"),
            Number::Int64(value) => write!(f, "{value}"),
            Number::Uint64(value) => write!(f, "{value}"),
            Number::Float(value) => write!(f, "{value:?}"),
            Number::Double(value) => write!(f, "{value:?}"),
        }
    }
}

/// The name in messages and outputs, such as `ssbo0`.
impl fmt::Display for BufferSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BufferSlot::Storage(binding) => write!(f, "ssbo{binding}"),
            BufferSlot::Counters(binding) => write!(f, "counters{binding}"),
            BufferSlot::Feedback(binding) => write!(f, "xfb{binding}"),
        }
    }
}
