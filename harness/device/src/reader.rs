//! Cutting a module into instructions.

use spirv::Op;

use crate::limits::Limit;
use crate::{Error, Result};

/// The words before the first instruction.
pub(crate) const HEADER_WORDS: usize = 5;

/// An error whose place the decoder fills in.
#[cold]
pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::InvalidSpirv {
        word: 0,
        message: message.into(),
    }
}

/// Checks the header, and gives the bound on the module's ids.
pub(crate) fn id_bound(words: &[u32]) -> Result<u32> {
    match *words {
        [spirv::MAGIC_NUMBER, _, _, bound, _, ..] => Limit::IDS.check(bound.into()).map(|()| bound),
        _ => Err(invalid("the module does not start with a SPIR-V header")),
    }
}

/// One instruction.
#[derive(Clone, Copy)]
pub(crate) struct Inst<'a> {
    pub(crate) op: Op,
    /// The words after the first, result type and result id included.
    pub(crate) operands: &'a [u32],
}

impl<'a> Inst<'a> {
    /// Reads the instruction at word `at`.
    #[inline]
    pub(crate) fn read(words: &'a [u32], at: usize) -> Result<Self> {
        let first = words.get(at).copied().unwrap_or(0);
        let operands = words
            .get(at + 1..at + (first >> 16) as usize)
            .ok_or_else(|| invalid("an instruction is empty or runs past the end"))?;
        Self::new(first & 0xffff, operands)
    }

    #[inline]
    pub(crate) fn new(opcode: u32, operands: &'a [u32]) -> Result<Self> {
        let op = Op::from_u32(opcode).ok_or_else(|| invalid(format!("unknown opcode {opcode}")))?;
        Ok(Self { op, operands })
    }

    /// The number of words, the first included.
    pub(crate) fn size(&self) -> usize {
        self.operands.len() + 1
    }

    /// The first `N` operands.
    #[inline]
    pub(crate) fn first<const N: usize>(&self) -> Result<[u32; N]> {
        match self.operands.first_chunk() {
            Some(words) => Ok(*words),
            None => Err(invalid(format!("Op{:?} has too few operands", self.op))),
        }
    }

    /// The operands after the first `count`.
    pub(crate) fn after(&self, count: usize) -> &'a [u32] {
        self.operands.get(count..).unwrap_or_default()
    }

    /// The same instruction without its first `count` operands.
    pub(crate) fn skip(&self, count: usize) -> Self {
        Self {
            op: self.op,
            operands: self.after(count),
        }
    }
}

/// The bytes of the string that starts `words`.
pub(crate) fn string(words: &[u32]) -> impl Iterator<Item = u8> {
    words
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .take_while(|&byte| byte != 0)
}

/// A literal number of one or two words.
pub(crate) fn literal(words: &[u32]) -> u64 {
    words
        .iter()
        .rev()
        .fold(0, |value, &word| (value << 32) | u64::from(word))
}
