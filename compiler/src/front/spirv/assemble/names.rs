//! The numbers behind the names in assembly.

use std::fmt::Debug;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spirv::{Decoration, GlslStd450Op, Op, SpvAmdShaderTrinaryMinmaxOp};

use crate::front::spirv::module::{GLSL_SET, Inst, TRINARY_SET};

type Table<T> = LazyLock<FxHashMap<String, T>>;

/// The `spirv` crate parses no opcodes, but prints them.
fn table<T: Debug>(from_number: fn(u32) -> Option<T>) -> FxHashMap<String, T> {
    let all = (0..=u16::MAX.into()).filter_map(from_number);
    all.map(|op| (format!("{op:?}"), op)).collect()
}

/// The instruction with this name, less its `Op`.
pub(super) fn opcode(name: &str) -> Option<Op> {
    static CORE: Table<Op> = LazyLock::new(|| table(Op::from_u32));
    CORE.get(name).copied()
}

fn extended_opcode(set: &str, name: &str) -> Option<u32> {
    static GLSL: Table<GlslStd450Op> = LazyLock::new(|| table(GlslStd450Op::from_u32));
    static TRINARY: Table<SpvAmdShaderTrinaryMinmaxOp> =
        LazyLock::new(|| table(SpvAmdShaderTrinaryMinmaxOp::from_u32));
    match set {
        GLSL_SET => GLSL.get(name).map(|&op| op as u32),
        TRINARY_SET => TRINARY.get(name).map(|&op| op as u32),
        _ => None,
    }
}

/// The value of `name` as the next operand of `inst`. `set` is the one that an `OpExtInst` uses.
pub(super) fn enumerant(inst: &Inst, set: Option<&str>, name: &str) -> Option<u32> {
    macro_rules! one {
        ($kind:ident, $name:expr) => {
            $name.parse::<spirv::$kind>().ok().map(|it| it as u32)
        };
    }
    macro_rules! several {
        ($kind:ident) => {
            mask(name, || {
                let flags = spirv::$kind::all().iter_names();
                flags.map(|(name, flag)| (name, flag.bits()))
            })
        };
    }
    let before = inst.operands.last().copied();
    match (inst.op, inst.operands.len()) {
        (Op::Capability, 0) => one!(Capability, name),
        (Op::Source, 0) => one!(SourceLanguage, name),
        (Op::MemoryModel, 0) => one!(AddressingModel, name),
        (Op::MemoryModel, 1) => one!(MemoryModel, name),
        (Op::EntryPoint, 0) => one!(ExecutionModel, name),
        (Op::ExecutionMode | Op::ExecutionModeId, 1) => one!(ExecutionMode, name),
        (Op::Decorate | Op::DecorateId | Op::DecorateString, 1)
        | (Op::MemberDecorate | Op::MemberDecorateString, 2) => one!(Decoration, name),
        (Op::Decorate, 2) | (Op::MemberDecorate, 3) => match Decoration::from_u32(before?)? {
            Decoration::BuiltIn => one!(BuiltIn, name),
            Decoration::FPRoundingMode => one!(FPRoundingMode, name),
            Decoration::FPFastMathMode => several!(FPFastMathMode),
            _ => None,
        },
        (Op::TypePointer, 1) | (Op::Variable, 2) => one!(StorageClass, name),
        (Op::TypeImage, 2) => one!(Dim, format!("Dim{name}")),
        (Op::TypeImage, 7) => one!(ImageFormat, name),
        (Op::TypeImage, 8) => one!(AccessQualifier, name),
        (Op::SpecConstantOp, 2) => opcode(name).map(|op| op as u32),
        (Op::ExtInst, 3) => extended_opcode(set?, name),
        (Op::Function, 2) => several!(FunctionControl),
        (Op::SelectionMerge, 1) => several!(SelectionControl),
        (Op::LoopMerge, 2) => several!(LoopControl),
        (Op::Load, 3..) | (Op::Store | Op::CopyMemory, 2..) => several!(MemoryAccess),
        _ if !name.starts_with(char::is_alphabetic) => None,
        (op, _) => match format!("{op:?}") {
            family if family.starts_with("Image") => several!(ImageOperands),
            family if family.starts_with("Group") => one!(GroupOperation, name),
            _ => None,
        },
    }
}

/// Reads `Lod|ConstOffset`, given flags with names such as `CONST_OFFSET`.
fn mask<I: Iterator<Item = (&'static str, u32)>>(text: &str, flags: fn() -> I) -> Option<u32> {
    let bit = |name: &str| match name {
        "None" => Some(0),
        _ => flags()
            .find(|flag| flag.0.replace('_', "").eq_ignore_ascii_case(name))
            .map(|flag| flag.1),
    };
    (text.split('|')).try_fold(0, |mask, name| Some(mask | bit(name)?))
}
