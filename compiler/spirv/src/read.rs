//! Cutting a binary into its header and instructions.

use std::fmt;

use spirv::Op;

use crate::grammar::{self, Expected, OperandKind};
use crate::{Error, Id, Result, limits};

/// The words of a file.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>> {
    match bytes.as_chunks() {
        (words, []) => Ok(words.iter().copied().map(u32::from_le_bytes).collect()),
        (words, _) => Err(Error::invalid(
            words.len(),
            "the module is not made of words",
        )),
    }
}

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The number before the dot.
    pub major: u8,
    /// The number after it.
    pub minor: u8,
}

impl Version {
    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Version {
        Version { major, minor }
    }

    /// Whether an entry point lists every variable that it uses, not only its inputs and outputs.
    pub fn lists_all_variables(self) -> bool {
        self >= Version::new(1, 4)
    }
}

/// What comes before the first instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The version that the module is written in.
    pub version: Version,
    /// All ids are below this.
    pub bound: Id,
}

impl Header {
    /// The words of a header.
    pub const WORDS: usize = 5;

    /// Reads the start of a module.
    pub fn read(words: &[u32]) -> Result<Header> {
        let [spirv::MAGIC_NUMBER, version, _, bound, _, ..] = *words else {
            let message = "the module does not start with a SPIR-V header";
            return Err(Error::invalid(0, message));
        };
        limits::IDS.check(bound)?;
        let [_, major, minor, _] = version.to_be_bytes();
        let version = Version { major, minor };
        Ok(Header { version, bound })
    }

    pub(crate) fn words(self) -> [u32; Header::WORDS] {
        let version = u32::from_be_bytes([0, self.version.major, self.version.minor, 0]);
        [spirv::MAGIC_NUMBER, version, 0, self.bound, 0]
    }
}

/// One instruction, or the tail of one.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    /// What it does.
    pub op: Op,
    /// The words after the first, result type and result id included.
    pub operands: &'a [u32],
    /// Half a `usize` fits beside `op`, and is enough for 16 GiB.
    offset: u32,
}

impl<'a> Instruction<'a> {
    /// An instruction that is in no module, and so has the offset 0.
    pub fn new(op: Op, operands: &'a [u32]) -> Self {
        let offset = 0;
        Self {
            op,
            operands,
            offset,
        }
    }

    /// Reads the instruction that starts at the word `offset` of a module.
    #[inline]
    pub fn read(words: &'a [u32], offset: usize) -> Result<Self> {
        let first = words.get(offset).copied().unwrap_or(0);
        let size = (first >> 16) as usize;
        let Some(operands) = words.get(offset + 1..offset + size) else {
            let message = "an instruction is empty or runs past the end";
            return Err(Error::invalid(offset, message));
        };
        Self::with_opcode(first & 0xffff, operands, offset)
    }

    #[inline]
    fn with_opcode(opcode: u32, operands: &'a [u32], offset: usize) -> Result<Self> {
        let Some(op) = Op::from_u32(opcode) else {
            return Err(Error::invalid(offset, format!("unknown opcode {opcode}")));
        };
        let offset = offset as u32;
        Ok(Self {
            op,
            operands,
            offset,
        })
    }

    /// The word of the module at which it starts.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset as usize
    }

    /// The number of words, the first included.
    #[inline]
    pub fn size(&self) -> usize {
        self.operands.len() + 1
    }

    /// The error that it breaks this rule.
    #[cold]
    pub fn invalid(&self, message: impl Into<String>) -> Error {
        Error::invalid(self.offset(), message)
    }

    #[cold]
    fn too_short(&self) -> Error {
        self.invalid(format!("Op{} has too few operands", grammar::name(self.op)))
    }

    /// The first `N` operands.
    #[inline]
    pub fn first<const N: usize>(&self) -> Result<[u32; N]> {
        let words = self.operands.first_chunk();
        words.copied().ok_or_else(|| self.too_short())
    }

    /// The operands after the first `count`.
    #[inline]
    pub fn after(&self, count: usize) -> &'a [u32] {
        self.operands.get(count..).unwrap_or_default()
    }

    /// The same instruction without its first `count` operands.
    #[inline]
    pub fn skip(&self, count: usize) -> Self {
        let operands = self.after(count);
        Self { operands, ..*self }
    }

    /// The string at this operand, and the operands after it.
    pub fn string(&self, index: usize) -> Result<(String, &'a [u32])> {
        let words = self.after(index);
        let size = string_size(words).ok_or_else(|| self.invalid("a string has no end"))?;
        let bytes = words.iter().flat_map(|word| word.to_le_bytes());
        let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
        Ok((String::from_utf8_lossy(&bytes).into_owned(), &words[size..]))
    }

    /// The id that it defines, if it defines one.
    pub fn result(&self) -> Option<Id> {
        let index = grammar::result_index(self.op)?;
        self.operands.get(index).copied()
    }

    /// The type and the id of its result, if that is a value.
    pub fn typed_result(&self) -> Option<(Id, Id)> {
        let [ty, id] = *self.operands.first_chunk()?;
        grammar::has_result_type(self.op).then_some((ty, id))
    }

    /// The indices of the operands that refer to ids, other than the result and its type.
    ///
    /// The labels of a switch's cases are left out, since only the selector's type tells where
    /// they are: see [`cases`](Self::cases).
    pub fn id_operands(&self) -> impl Iterator<Item = usize> + use<'a> {
        let operands = self.operands;
        let mut expected = Expected::new(self.op);
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let index = next;
                let word = *operands.get(index)?;
                let kind = expected.next()?;
                next += match kind {
                    OperandKind::LiteralString => string_size(&operands[index..])?,
                    OperandKind::LiteralContextDependentNumber => return None,
                    _ => 1,
                };
                expected.add_parameters(kind, word);
                if grammar::is_id(kind) {
                    return Some(index);
                }
            }
        })
    }

    /// The ids at its [`id_operands`](Self::id_operands).
    pub fn used_ids(&self) -> impl Iterator<Item = Id> + use<'a> {
        let operands = self.operands;
        self.id_operands().map(move |index| operands[index])
    }

    /// The values and labels of an `OpSwitch`, whose selector has 64 bits if it `is_wide`.
    pub fn cases(&self, is_wide: bool) -> impl Iterator<Item = (u64, Id)> + use<'a> {
        let words = 1 + usize::from(is_wide);
        let cases = self.after(2).chunks_exact(words + 1);
        cases.map(move |case| (literal(&case[..words]), case[words]))
    }

    /// The operation of an `OpSpecConstantOp`, without a result type and id.
    pub fn operation(&self) -> Result<Self> {
        let [_, _, opcode] = self.first()?;
        Self::with_opcode(opcode, self.after(3), self.offset())
    }
}

impl fmt::Debug for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Op{} {:?}", grammar::name(self.op), self.operands)
    }
}

/// The words of the string that starts `words`, if it ends in them.
fn string_size(words: &[u32]) -> Option<usize> {
    let last = words
        .iter()
        .position(|word| word.to_le_bytes().contains(&0));
    last.map(|last| last + 1)
}

/// A literal number of one or two words.
pub(crate) fn literal(words: &[u32]) -> u64 {
    let high_first = words.iter().rev();
    high_first.fold(0, |value, &word| (value << 32) | u64::from(word))
}

/// A run of instructions that a [`Module`](crate::Module) has found to be whole.
#[derive(Clone, Debug)]
pub struct Instructions<'a> {
    /// The module up to the end of the run.
    words: &'a [u32],
    next: usize,
}

impl<'a> Instructions<'a> {
    pub(crate) fn new(words: &'a [u32], next: usize) -> Self {
        Self { words, next }
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline]
    fn next(&mut self) -> Option<Instruction<'a>> {
        if self.next >= self.words.len() {
            return None;
        }
        let instruction = Instruction::read(self.words, self.next).ok()?;
        self.next += instruction.size();
        Some(instruction)
    }
}
