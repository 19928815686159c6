//! Assembles SPIR-V from the text that `spirv-as` reads and `spirv-dis` writes.
//!
//! The grammar says what kind each operand is. As in `spirv-as`, `!` before a number puts that
//! word in place of any operand, and the grammar is no longer held against that instruction.

mod numbers;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::grammar::{self, Expected, OperandKind};
use crate::write::join;
use crate::{Header, Id, Section, Version, Words, limits, string_words};
use numbers::NumberType;
use tokens::{Token, tokenize};

/// What is wrong with some assembly, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct AssemblyError {
    /// The offending part of the text.
    pub bytes: Range<usize>,
    /// What is wrong with it.
    pub message: String,
}

type Result<T> = std::result::Result<T, AssemblyError>;

/// Assembles a module. Ids are numbered from 1, in the order in which the binary first has them.
pub fn assemble(text: &str, version: Version) -> Result<Vec<u32>> {
    let tokens = tokenize(text)?;
    let mut assembler = Assembler::default();
    let mut rest = &tokens[..];
    while let [first, others @ ..] = rest {
        let (result, opcode, after) = match others {
            [equals, opcode, after @ ..] if equals.text == "=" => (Some(*first), *opcode, after),
            _ => (None, *first, others),
        };
        let count = (0..after.len()).find(|&at| starts_instruction(&after[at..]));
        let count = count.unwrap_or(after.len());
        assembler.instruction(result, opcode, &after[..count])?;
        rest = &after[count..];
    }
    assembler.finish(version)
}

/// Lines mean nothing: an instruction runs up to the next opcode or result.
fn starts_instruction(tokens: &[Token<'_>]) -> bool {
    let is_opcode = |name: &str| name.starts_with(|c: char| c.is_ascii_uppercase());
    tokens[0].text.strip_prefix("Op").is_some_and(is_opcode)
        || tokens.get(1).is_some_and(|next| next.text == "=")
}

#[derive(Default)]
struct Assembler<'a> {
    out: Section,
    ids: FxHashMap<&'a str, Id>,
    defined: FxHashSet<Id>,
    /// The ids that were used before their definition.
    awaited: Vec<(Id, Token<'a>)>,
    /// How a literal is written for each scalar type, and for each value of such a type.
    number_types: FxHashMap<Id, NumberType>,
    /// The name of each extended instruction set.
    sets: FxHashMap<Id, &'a str>,
}

/// The instruction that is being assembled.
struct Draft {
    op: Op,
    words: Words,
    expected: Expected,
    /// Whether it has had a word with `!`.
    is_raw: bool,
}

impl<'a> Assembler<'a> {
    fn instruction(
        &mut self,
        result: Option<Token<'a>>,
        opcode: Token<'a>,
        operands: &[Token<'a>],
    ) -> Result<()> {
        let name = opcode.text;
        let op = name.strip_prefix("Op").and_then(grammar::opcode);
        let op = op.ok_or_else(|| opcode.error(format!("`{name}` is no instruction")))?;
        let types = match (result, grammar::result_index(op)) {
            (Some(_), Some(index)) => index,
            (None, None) => 0,
            (Some(_), None) => return Err(opcode.error(format!("`{name}` has no result"))),
            (None, Some(_)) => return Err(opcode.error(format!("`{name}` needs a result"))),
        };
        let Some((ty, others)) = operands.split_at_checked(types) else {
            return Err(opcode.error(format!("`{name}` needs a type")));
        };

        let mut draft = Draft {
            op,
            words: Words::new(),
            expected: Expected::new(op),
            is_raw: false,
        };
        for &token in ty.iter().chain(&result).chain(others) {
            self.operand(&mut draft, token)?;
        }
        if !draft.is_raw && !draft.expected.is_complete() {
            return Err(opcode.error(format!("`{name}` needs more operands")));
        }
        let fits = limits::OPERAND_WORDS.check(draft.words.len());
        fits.map_err(|error| opcode.error(error.to_string()))?;
        if result.is_some() {
            self.note(draft.words[types], &draft, others);
        }
        self.out.push(op, &draft.words);
        Ok(())
    }

    /// Remembers what later operands need to know of a result.
    fn note(&mut self, id: Id, draft: &Draft, operands: &[Token<'a>]) {
        if let (Op::ExtInstImport, [name]) = (draft.op, operands) {
            self.sets.insert(id, name.text.trim_matches('"'));
        }
        let number_type = match (draft.op, &draft.words[..]) {
            (Op::TypeFloat, &[_, bits, ..]) => Some(NumberType::Float { bits }),
            (Op::TypeInt, &[_, bits, sign]) => Some(NumberType::Integer {
                bits,
                signed: sign != 0,
            }),
            _ => self.number_type(draft),
        };
        self.number_types.extend(number_type.map(|it| (id, it)));
    }

    /// That of the first operand, which is a result type or the selector of a switch.
    fn number_type(&self, draft: &Draft) -> Option<NumberType> {
        self.number_types.get(draft.words.first()?).copied()
    }

    fn id(&mut self, name: &'a str) -> Id {
        let next = self.ids.len() as Id + 1;
        *self.ids.entry(name).or_insert(next)
    }

    fn define(&mut self, token: Token<'a>) -> Result<Id> {
        if !token.text.starts_with('%') {
            return Err(token.error("a result's name must start with `%`"));
        }
        let id = self.id(token.text);
        if !self.defined.insert(id) {
            return Err(token.error(format!("`{}` is defined twice", token.text)));
        }
        Ok(id)
    }

    fn refer(&mut self, op: Op, token: Token<'a>) -> Id {
        let id = self.id(token.text);
        // A name or a decoration of something that is gone does no harm.
        if !self.defined.contains(&id) && !grammar::describes_target(op) {
            self.awaited.push((id, token));
        }
        id
    }

    fn operand(&mut self, draft: &mut Draft, token: Token<'a>) -> Result<()> {
        let text = token.text;
        let op = draft.op;
        let misplaced = || {
            let name = grammar::name(op);
            token.error(format!("`{text}` is no operand for `Op{name}` here"))
        };
        draft.is_raw |= text.starts_with('!');
        let kind = match draft.expected.next() {
            Some(OperandKind::IdResult) => {
                draft.words.push(self.define(token)?);
                return Ok(());
            }
            Some(kind) => kind,
            None if draft.is_raw => OperandKind::LiteralInteger,
            None => return Err(misplaced()),
        };
        let wants_id = grammar::is_id(kind) || kind == OperandKind::IdResultType;
        let wants_string = kind == OperandKind::LiteralString;
        if text.starts_with('%') && (wants_id || draft.is_raw) {
            draft.words.push(self.refer(op, token));
        } else if text.starts_with('"') && (wants_string || draft.is_raw) {
            draft.words.extend(string_words(&token.unquoted()));
        } else if (wants_id || wants_string) && !draft.is_raw {
            return Err(misplaced());
        } else {
            let words = self.literal(draft, kind, text).ok_or_else(misplaced)?;
            draft.expected.add_parameters(kind, words[0]);
            draft.words.extend(words);
        }
        Ok(())
    }

    /// The words of a name or a number.
    fn literal(&self, draft: &Draft, kind: OperandKind, text: &str) -> Option<Words> {
        let named = match kind {
            OperandKind::LiteralExtInstInteger => {
                let set = draft.words.last().and_then(|id| self.sets.get(id));
                set.and_then(|set| grammar::extended_opcode(set, text))
            }
            _ => grammar::enumerant(kind, text),
        };
        if let Some(word) = named {
            return Some(Words::from_slice(&[word]));
        }
        let (digits, number_type) = match (text.strip_prefix('!'), kind) {
            (Some(digits), _) => (digits, NumberType::WORD),
            (_, OperandKind::LiteralContextDependentNumber) => (text, self.number_type(draft)?),
            (_, OperandKind::LiteralFloat) => (text, NumberType::Float { bits: 32 }),
            _ => (text, NumberType::WORD),
        };
        let bits = number_type.parse(digits)?;
        let words = [bits as u32, (bits >> 32) as u32];
        Some(Words::from_slice(&words[..number_type.words()]))
    }

    fn finish(self, version: Version) -> Result<Vec<u32>> {
        let undefined = self.awaited.iter().find(|it| !self.defined.contains(&it.0));
        if let Some((_, token)) = undefined {
            return Err(token.error(format!("`{}` is never defined", token.text)));
        }
        let bound = self.ids.len() as Id + 1;
        let words = join(Header { version, bound }, &[&self.out]);
        Ok(words.expect("each instruction's size was checked"))
    }
}
