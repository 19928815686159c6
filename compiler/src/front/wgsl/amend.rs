//! Changes to the SPIR-V that naga writes.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use snout_spirv::{Header, Id, Instruction, Kind, Module, string_words};
use spirv::{BuiltIn, Op, StorageClass};

use super::Result;

/// Where a header has its bound.
const BOUND: usize = 3;

/// A module that is being written.
struct Output(Vec<u32>);

impl Output {
    fn push(&mut self, op: Op, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.0.extend(operands);
    }

    fn new_id(&mut self) -> Id {
        self.0[BOUND] += 1;
        self.0[BOUND] - 1
    }

    /// Declares a constant scalar or vector, all of whose components are `word`.
    fn splat(&mut self, module: &Module<'_>, ty: Id, word: u32) -> Id {
        let id = self.new_id();
        if let Kind::Vector { component, length } = module.ty(ty).kind {
            let parts = vec![self.splat(module, component, word); length as usize];
            self.push(Op::ConstantComposite, &[&[ty, id], &parts[..]].concat());
        } else {
            self.push(Op::Constant, &[ty, id, word]);
        }
        id
    }
}

/// The module with what `replace` writes for each instruction.
fn rewritten(
    words: &[u32],
    mut replace: impl FnMut(Instruction<'_>, &mut Output) -> Result<()>,
) -> Result<Vec<u32>> {
    let mut out = Output(words[..Header::WORDS].to_vec());
    let mut offset = Header::WORDS;
    while offset < words.len() {
        let instruction = Instruction::read(words, offset)?;
        offset += instruction.size();
        replace(instruction, &mut out)?;
    }
    Ok(out.0)
}

/// Makes each sample mask an array of one word, as Vulkan requires. naga declares a scalar.
pub(super) fn sample_masks(words: &[u32]) -> Result<Vec<u32>> {
    let module = Module::read(words, &[])?;
    let scalar_of_mask = |id| {
        let built_in = module.built_in(id)?;
        let ty = module.variable(id)?.ty;
        let is_scalar = matches!(module.ty(ty).kind, Kind::Scalar(_));
        (built_in == BuiltIn::SampleMask && is_scalar).then_some(ty)
    };
    // The type of a pointer to each mask's word, and the index of that word.
    let mut masks = FxHashMap::default();
    rewritten(words, |instruction, out| {
        let mut operands = instruction.operands.to_vec();
        match (instruction.op, &mut operands[..]) {
            (Op::Variable, [pointer, id, class]) if let Some(uint) = scalar_of_mask(*id) => {
                let [zero, one, array, to_array] = [(); 4].map(|()| out.new_id());
                out.push(Op::Constant, &[uint, zero, 0]);
                out.push(Op::Constant, &[uint, one, 1]);
                out.push(Op::TypeArray, &[array, uint, one]);
                out.push(Op::TypePointer, &[to_array, *class, array]);
                masks.insert(*id, [*pointer, zero]);
                *pointer = to_array;
            }
            (Op::Load, [_, _, place, ..]) | (Op::Store, [place, ..]) => {
                if let Some(&[pointer, zero]) = masks.get(place) {
                    let word = out.new_id();
                    out.push(Op::AccessChain, &[pointer, word, *place, zero]);
                    *place = word;
                }
            }
            _ => {}
        }
        out.push(instruction.op, &operands);
        Ok(())
    })
}

/// Keeps only the bits of each shift's count that WGSL reads. naga leaves a count past the width
/// undefined.
pub(super) fn shift_counts(words: &[u32]) -> Result<Vec<u32>> {
    let module = Module::read(words, &[])?;
    let results = module.code().filter_map(|it| it.typed_result());
    let types: FxHashMap<Id, Id> = results.map(|(ty, id)| (id, ty)).collect();
    // The type of a count that is not constant, and the greatest count that there can be.
    let mask_of = |it: Instruction<'_>| match (it.op, it.operands) {
        (
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic,
            &[ty, _, _, count],
        ) => Some((*types.get(&count)?, module.ty(ty).scalar?.bits - 1)),
        _ => None,
    };
    let mut undeclared: BTreeSet<_> = module.code().filter_map(mask_of).collect();
    let mut masks = FxHashMap::default();
    rewritten(words, |instruction, out| {
        if instruction.op == Op::Function {
            for (ty, most) in std::mem::take(&mut undeclared) {
                masks.insert((ty, most), out.splat(&module, ty, most.into()));
            }
        }
        let mut operands = instruction.operands.to_vec();
        if let Some((ty, most)) = mask_of(instruction) {
            let masked = out.new_id();
            out.push(
                Op::BitwiseAnd,
                &[ty, masked, operands[3], masks[&(ty, most)]],
            );
            operands[3] = masked;
        }
        out.push(instruction.op, &operands);
        Ok(())
    })
}

/// Puts the `position` of each numbered statement in its `OpLine`, and names the blocks.
pub(super) fn debug_information(
    words: &[u32],
    position: impl Fn(usize) -> Option<[u32; 2]>,
) -> Result<Vec<u32>> {
    let wrappers = wrappers(&Module::read(words, &[])?)?;
    rewritten(words, |instruction, out| {
        match (instruction.op, instruction.operands) {
            (Op::Source | Op::SourceContinued, _) => {}
            (Op::Line, &[file, _, column]) => match position(column as usize - 1) {
                Some([line, column]) => out.push(Op::Line, &[file, line, column]),
                None => out.push(Op::NoLine, &[]),
            },
            (Op::Name, [variable, ..]) if let Some(&wrapper) = wrappers.get(variable) => {
                let name = string_words(&instruction.string(1)?.0);
                out.push(Op::Name, &[&[wrapper], &name[..]].concat());
                out.push(Op::MemberName, &[&[wrapper, 0], &name[..]].concat());
            }
            (op, operands) => out.push(op, operands),
        }
        Ok(())
    })
}

/// The nameless block that naga puts around each variable of a buffer, by the variable.
///
/// With the variable's name on that block and its one member, and no instance name, a script can
/// set `scene.tint` as the source spells it.
fn wrappers(module: &Module<'_>) -> Result<FxHashMap<Id, Id>> {
    let names = module.names()?;
    let variables = module.variables.iter().filter(|variable| {
        matches!(
            variable.class,
            StorageClass::Uniform | StorageClass::PushConstant | StorageClass::StorageBuffer
        ) && matches!(module.ty(variable.ty).kind, Kind::Struct { .. })
            && names.get(variable.ty).is_empty()
    });
    Ok(variables.map(|it| (it.id, it.ty)).collect())
}
