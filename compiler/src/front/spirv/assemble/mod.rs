//! Assembles SPIR-V from the text that `spirv-as` reads and `spirv-dis` writes.
//!
//! An operand shows by its form whether it is an id, a string, a number or a name, so no grammar
//! is needed beyond which set of names each instruction draws on. Whoever reads the binary checks
//! that the instructions have the operands that they need.

mod names;
mod numbers;
mod tokens;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::string_words;
use spirv::Op;

use super::module::{Id, Inst, binary};
use crate::{CompileError, Diagnostic, Location, UnitSource};
use numbers::Format;
use tokens::{Token, tokenize};

/// SPIR-V 1.3 allows all that GL's 1.0 does, and has the storage class that counters move to.
const VERSION: u32 = 0x0001_0300;

/// An instruction's size must fit in half a word.
const MAX_OPERAND_WORDS: usize = u16::MAX as usize - 1;

/// What is wrong, and where.
type Mistake<'a> = (Token<'a>, String);

/// Assembles the unit with this index in its program.
pub(super) fn assemble(unit: &UnitSource<'_>, index: usize) -> Result<Vec<u32>, CompileError> {
    let words = tokenize(unit.text).and_then(|tokens| Assembler::default().run(&tokens));
    words.map_err(|(token, message)| {
        let lines_before = unit.text[..token.start].matches('\n').count();
        CompileError::Compile(vec![Diagnostic::error(message).at(Location {
            unit: index,
            include: None,
            bytes: token.start..token.start + token.text.len(),
            line: unit.first_line + lines_before as u32,
        })])
    })
}

#[derive(Default)]
struct Assembler<'a> {
    ids: FxHashMap<&'a str, Id>,
    defined: FxHashSet<Id>,
    /// The ids that were used before their definition.
    awaited: Vec<(Id, Token<'a>)>,
    /// How a literal is written for each scalar type, and for each value of such a type.
    formats: FxHashMap<Id, Format>,
    /// The name of each extended instruction set.
    sets: FxHashMap<Id, &'a str>,
}

impl<'a> Assembler<'a> {
    fn run(mut self, mut tokens: &[Token<'a>]) -> Result<Vec<u32>, Mistake<'a>> {
        let mut insts = Vec::new();
        while let [first, others @ ..] = tokens {
            let (result, opcode, rest) = match others {
                [equals, opcode, rest @ ..] if equals.text == "=" => (Some(*first), *opcode, rest),
                _ => (None, *first, others),
            };
            let count = (0..rest.len()).find(|&at| starts_instruction(&rest[at..]));
            let operands;
            (operands, tokens) = rest.split_at(count.unwrap_or(rest.len()));
            insts.push(self.instruction(result, opcode, operands)?);
        }
        if let Some((_, token)) = (self.awaited.iter()).find(|(id, _)| !self.defined.contains(id)) {
            return Err((*token, format!("`{}` is never defined", token.text)));
        }
        Ok(binary(VERSION, self.ids.len() as Id + 1, &insts))
    }

    fn instruction(
        &mut self,
        result: Option<Token<'a>>,
        opcode: Token<'a>,
        operands: &[Token<'a>],
    ) -> Result<Inst, Mistake<'a>> {
        let op = (opcode.text.strip_prefix("Op").and_then(names::opcode))
            .ok_or_else(|| (opcode, format!("`{}` is no instruction", opcode.text)))?;
        let mut inst = Inst::new(op, []);
        let is_typed = result.is_some() && has_result_type(op);
        let (ty, others) = (operands.split_at_checked(is_typed.into()))
            .ok_or_else(|| (opcode, format!("`{}` needs a type", opcode.text)))?;
        for &token in ty {
            self.operand(&mut inst, token)?;
        }
        let id = result.map(|token| self.define(token)).transpose()?;
        inst.operands.extend(id);
        for &token in others {
            self.operand(&mut inst, token)?;
        }
        if inst.operands.len() > MAX_OPERAND_WORDS {
            let message = format!("over the limit on operand words ({MAX_OPERAND_WORDS})");
            return Err((opcode, message));
        }
        if let Some(id) = id {
            self.note(id, &inst, others);
        }
        Ok(inst)
    }

    /// Remembers what later operands need to know of a result.
    fn note(&mut self, id: Id, inst: &Inst, operands: &[Token<'a>]) {
        let bits = inst.word(1);
        let format = match (inst.op, operands) {
            (Op::ExtInstImport, [name]) => {
                self.sets.insert(id, name.text.trim_matches('"'));
                None
            }
            (Op::TypeFloat, _) => Some(Format::Float { bits }),
            (Op::TypeInt, _) => Some(Format::Integer {
                bits,
                signed: inst.word(2) != 0,
            }),
            _ => self.formats.get(&inst.word(0)).copied(),
        };
        self.formats.extend(format.map(|format| (id, format)));
    }

    fn id(&mut self, name: &'a str) -> Id {
        let next = self.ids.len() as Id + 1;
        *self.ids.entry(name).or_insert(next)
    }

    fn define(&mut self, token: Token<'a>) -> Result<Id, Mistake<'a>> {
        if !token.text.starts_with('%') {
            return Err((token, "a result's name must start with `%`".to_owned()));
        }
        let id = self.id(token.text);
        match self.defined.insert(id) {
            true => Ok(id),
            false => Err((token, format!("`{}` is defined twice", token.text))),
        }
    }

    fn operand(&mut self, inst: &mut Inst, token: Token<'a>) -> Result<(), Mistake<'a>> {
        let text = token.text;
        if text.starts_with('%') {
            let id = self.id(text);
            if !self.defined.contains(&id) && !inst.is_annotation() {
                self.awaited.push((id, token));
            }
            inst.operands.push(id);
        } else if text.starts_with('"') {
            inst.operands.extend(string_words(&token.unquoted()));
        } else if let Some(word) = names::enumerant(inst, self.set_of(inst), text) {
            inst.operands.push(word);
        } else {
            let (text, format) = match text.strip_prefix('!') {
                Some(raw) => (raw, Format::WORD),
                None => (text, self.literal_format(inst)),
            };
            let bits = format.parse(text).ok_or_else(|| {
                let message = format!("`{text}` is no operand for `Op{:?}` here", inst.op);
                (token, message)
            })?;
            let words = [bits as u32, (bits >> 32) as u32];
            inst.operands.extend_from_slice(&words[..format.words()]);
        }
        Ok(())
    }

    fn set_of(&self, inst: &Inst) -> Option<&'a str> {
        (inst.op == Op::ExtInst).then(|| self.sets.get(&inst.word(2)).copied())?
    }

    fn literal_format(&self, inst: &Inst) -> Format {
        let is_typed = matches!(inst.op, Op::Constant | Op::SpecConstant | Op::Switch);
        let format = self.formats.get(&inst.word(0)).filter(|_| is_typed);
        format.copied().unwrap_or(Format::WORD)
    }
}

/// Lines mean nothing: an instruction runs up to the next opcode or result.
fn starts_instruction(tokens: &[Token<'_>]) -> bool {
    let is_opcode = |name: &str| name.starts_with(|c: char| c.is_ascii_uppercase());
    tokens[0].text.strip_prefix("Op").is_some_and(is_opcode)
        || tokens.get(1).is_some_and(|next| next.text == "=")
}

fn has_result_type(op: Op) -> bool {
    let declares_type = (Op::TypeVoid as u32..=Op::TypePipe as u32).contains(&(op as u32));
    let is_untyped = matches!(
        op,
        Op::Label | Op::String | Op::ExtInstImport | Op::DecorationGroup
    );
    !declares_type && !is_untyped
}
