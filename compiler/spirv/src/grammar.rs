//! What SPIR-V's grammar says of each instruction and its operands.
//!
//! The facts are Khronos's, in the tables that `rspirv` generates from them. Those tables are
//! searched one row at a time, so this module indexes them.

use std::sync::LazyLock;

use rspirv::dr::Operand;
pub(crate) use rspirv::grammar::OperandKind;
use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandQuantifier, reflect};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::Op;

type Row = &'static rspirv::grammar::Instruction<'static>;

fn row(op: Op) -> Row {
    static BY_OPCODE: LazyLock<FxHashMap<Op, Row>> = LazyLock::new(|| {
        INSTRUCTION_TABLE
            .iter()
            .map(|row| (row.opcode, row))
            .collect()
    });
    BY_OPCODE[&op]
}

/// The name of an instruction, less its `Op`.
pub fn name(op: Op) -> &'static str {
    row(op).opname
}

/// The name of one bit of the image operands, such as `MinLod`.
pub fn image_operand_name(bit: spirv::ImageOperands) -> String {
    let Some((constant, _)) = bit.iter_names().next() else {
        return format!("{:#x}", bit.bits());
    };
    let word = |word: &str| word[..1].to_owned() + &word[1..].to_ascii_lowercase();
    constant.split('_').map(word).collect()
}

/// The instruction with this name, less its `Op`.
pub(crate) fn opcode(name: &str) -> Option<Op> {
    static BY_NAME: LazyLock<FxHashMap<&str, Op>> = LazyLock::new(|| {
        INSTRUCTION_TABLE
            .iter()
            .map(|row| (row.opname, row.opcode))
            .collect()
    });
    BY_NAME.get(name).copied()
}

/// The number of an instruction in the extended instruction set with this name.
pub(crate) fn extended_opcode(set: &str, name: &str) -> Option<u32> {
    let mut rows = rspirv::grammar::ext_inst_table(set)?.iter();
    rows.find(|row| row.opname == name)
        .map(|row| row.opcode.into())
}

/// Which operand is the result id, if there is one.
pub(crate) fn result_index(op: Op) -> Option<usize> {
    let mut operands = row(op).operands.iter().take(2);
    operands.position(|operand| operand.kind == OperandKind::IdResult)
}

/// Whether the first two operands are a type and a result of that type.
pub fn has_result_type(op: Op) -> bool {
    result_index(op) == Some(1)
}

/// Whether an instruction ends a block.
#[inline]
pub fn is_terminator(op: Op) -> bool {
    reflect::is_block_terminator(op)
}

/// Whether an instruction is an atomic access. Its first operand after any result is the pointer.
pub fn is_atomic(op: Op) -> bool {
    // They alone have a pointer, a scope and memory semantics, in that order.
    use OperandKind::{IdMemorySemantics, IdRef, IdScope};
    let kinds = inputs(op).iter().map(|operand| operand.kind);
    kinds.take(3).eq([IdRef, IdScope, IdMemorySemantics]) && op != Op::MemoryNamedBarrier
}

/// Whether an instruction names or decorates its first operand.
pub fn describes_target(op: Op) -> bool {
    matches!(op, Op::Name | Op::MemberName) || (op.is_annotation() && op != Op::DecorationGroup)
}

/// The capabilities of which a module needs one to use an instruction. Most need none.
pub fn capabilities(op: Op) -> &'static [spirv::Capability] {
    row(op).capabilities
}

/// Whether a module needs no capability but `Shader` to declare an image of this format.
pub(crate) fn needs_only_shader(format: spirv::ImageFormat) -> bool {
    let needed = Operand::from(format).required_capabilities();
    needed.iter().all(|&it| it == spirv::Capability::Shader)
}

/// The operands after the result type and id.
fn inputs(op: Op) -> &'static [LogicalOperand] {
    &row(op).operands[result_index(op).map_or(0, |index| index + 1)..]
}

/// Whether an operand refers to an id that is not its instruction's result or result type.
pub(crate) fn is_id(kind: OperandKind) -> bool {
    use OperandKind::{IdMemorySemantics, IdRef, IdScope};
    matches!(kind, IdRef | IdScope | IdMemorySemantics)
}

/// The kinds of the operands that an instruction may still have. Pairs come as their two halves.
pub(crate) struct Expected {
    /// The next one is last.
    stack: SmallVec<[LogicalOperand; 12]>,
}

impl Expected {
    pub(crate) fn new(op: Op) -> Expected {
        let stack = row(op).operands.iter().rev().cloned().collect();
        Expected { stack }
    }

    /// Whether the instruction may end here.
    pub(crate) fn is_complete(&self) -> bool {
        let next = self.stack.last();
        next.is_none_or(|operand| operand.quantifier != OperandQuantifier::One)
    }

    /// Expects what follows an operand that has this value, such as the level after `Lod`.
    pub(crate) fn add_parameters(&mut self, kind: OperandKind, word: u32) {
        match kind {
            OperandKind::LiteralSpecConstantOpInteger => {
                self.expect(Op::from_u32(word).map_or(&[], inputs));
            }
            OperandKind::Decoration | OperandKind::ExecutionMode => {
                self.expect(&parameters(kind, word));
            }
            OperandKind::ImageOperands | OperandKind::LoopControl | OperandKind::MemoryAccess => {
                // The parameters of the lowest bit come first, and so go on the stack last.
                let bits = (0..u32::BITS).rev().map(|place| 1 << place);
                for bit in bits.filter(|bit| word & bit != 0) {
                    self.expect(&parameters(kind, bit));
                }
            }
            _ => {}
        }
    }

    fn expect(&mut self, operands: &[LogicalOperand]) {
        self.stack.extend(operands.iter().rev().cloned());
    }
}

impl Iterator for Expected {
    type Item = OperandKind;

    fn next(&mut self) -> Option<OperandKind> {
        use OperandKind::*;
        let operand = self.stack.pop()?;
        let (first, second) = match operand.kind {
            PairIdRefIdRef => (IdRef, Some(IdRef)),
            PairIdRefLiteralInteger => (IdRef, Some(LiteralInteger)),
            // Only `OpSwitch` has these, and its literals are as wide as its selector.
            PairLiteralIntegerIdRef => (LiteralContextDependentNumber, Some(IdRef)),
            kind => (kind, None),
        };
        if operand.quantifier == OperandQuantifier::ZeroOrMore {
            self.stack.push(operand);
        }
        let quantifier = OperandQuantifier::One;
        self.stack
            .extend(second.map(|kind| LogicalOperand { kind, quantifier }));
        Some(first)
    }
}

/// The operands that follow an enumerant, or one bit of a mask.
fn parameters(kind: OperandKind, word: u32) -> Vec<LogicalOperand> {
    let operand = match kind {
        OperandKind::Decoration => spirv::Decoration::from_u32(word).map(Operand::from),
        OperandKind::ExecutionMode => spirv::ExecutionMode::from_u32(word).map(Operand::from),
        OperandKind::ImageOperands => spirv::ImageOperands::from_bits(word).map(Operand::from),
        OperandKind::LoopControl => spirv::LoopControl::from_bits(word).map(Operand::from),
        OperandKind::MemoryAccess => spirv::MemoryAccess::from_bits(word).map(Operand::from),
        _ => None,
    };
    operand
        .map(|it| it.additional_operands())
        .unwrap_or_default()
}

/// The value of an enumerant of this kind, or of a mask such as `Lod|ConstOffset`.
pub(crate) fn enumerant(kind: OperandKind, name: &str) -> Option<u32> {
    macro_rules! by_kind {
        (values: $($value:ident)*; masks: $($mask:ident)*;) => {
            match kind {
                $(OperandKind::$value => name.parse::<spirv::$value>().ok().map(|it| it as u32),)*
                $(OperandKind::$mask => mask(name, |name| {
                    let mut flags = spirv::$mask::all().iter_names();
                    flags.find(|flag| spells(flag.0, name)).map(|flag| flag.1.bits())
                }),)*
                // Rust's names cannot start with a digit, so the `spirv` crate says `Dim2D`.
                OperandKind::Dim => {
                    format!("Dim{name}").parse::<spirv::Dim>().ok().map(|it| it as u32)
                }
                OperandKind::LiteralSpecConstantOpInteger => opcode(name).map(|op| op as u32),
                _ => None,
            }
        };
    }
    by_kind! {
        values: AccessQualifier AddressingModel BuiltIn Capability Decoration ExecutionMode
            ExecutionModel FPEncoding FPRoundingMode GroupOperation ImageFormat LinkageType
            MemoryModel PackedVectorFormat SourceLanguage StorageClass;
        masks: FPFastMathMode FunctionControl ImageOperands LoopControl MemoryAccess
            SelectionControl;
    }
}

fn mask(text: &str, flag: fn(&str) -> Option<u32>) -> Option<u32> {
    let mut names = text.split('|').filter(|&name| name != "None");
    names.try_fold(0, |mask, name| Some(mask | flag(name)?))
}

/// Whether a constant such as `CONST_OFFSET` stands for a name such as `ConstOffset`.
fn spells(constant: &str, name: &str) -> bool {
    constant.replace('_', "").eq_ignore_ascii_case(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Instruction;

    fn every_op() -> impl Iterator<Item = Op> {
        (0..=u16::MAX.into()).filter_map(Op::from_u32)
    }

    #[test]
    fn every_opcode_has_a_row() {
        for op in every_op() {
            assert_eq!(opcode(name(op)), Some(op));
        }
    }

    #[test]
    fn atomics_are_told_by_their_operands() {
        for op in every_op() {
            assert_eq!(is_atomic(op), name(op).starts_with("Atomic"), "{op:?}");
        }
    }

    #[test]
    fn ids_are_told_from_literals() {
        let main = u32::from_le_bytes(*b"main");
        let cases: [(Op, &[u32], &[usize]); _] = [
            (Op::CompositeExtract, &[1, 2, 3, 4, 5], &[2]),
            (Op::Phi, &[1, 2, 3, 4, 5, 6], &[2, 3, 4, 5]),
            (Op::EntryPoint, &[0, 1, main, 0, 2, 3], &[1, 4, 5]),
            // Grad (4) has two parameters, and ConstOffset (8) one.
            (
                Op::ImageSampleExplicitLod,
                &[1, 2, 3, 4, 12, 5, 6, 7],
                &[2, 3, 5, 6, 7],
            ),
            // Aligned (2) has a literal, and MakePointerAvailable (8) a scope.
            (Op::Store, &[1, 2, 10, 16, 3], &[0, 1, 4]),
            // The operation is OpCompositeExtract (81).
            (Op::SpecConstantOp, &[1, 2, 81, 3, 0], &[3]),
            (Op::Switch, &[1, 2, 7, 3], &[0, 1]),
        ];
        for (op, operands, expected) in cases {
            let found: Vec<usize> = Instruction::new(op, operands).id_operands().collect();
            assert_eq!(found, expected, "{op:?}");
        }
    }
}
