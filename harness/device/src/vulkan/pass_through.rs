//! The control shader that GL does without, and Vulkan does not.
//!
//! It is made from the evaluation shader's own declarations. Each per-vertex input stays an input
//! and gains an output with the same type and decorations, so both interfaces match by construction.

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use crate::reader::{self, HEADER_WORDS, Inst};
use crate::{Result, TessLevels};

const INPUT: u32 = StorageClass::Input as u32;
const OUTPUT: u32 = StorageClass::Output as u32;

/// The entry point's name, as SPIR-V stores it.
const MAIN: [u32; 2] = [u32::from_le_bytes(*b"main"), 0];

/// A control shader that copies patches of `vertices` for `evaluation`, and sets these levels.
pub(super) fn control_shader(
    evaluation: &[u32],
    vertices: u32,
    levels: TessLevels,
) -> Result<Vec<u32>> {
    let mut writer = Writer {
        bound: reader::id_bound(evaluation)?,
        ..Writer::default()
    };
    let (mut at, mut declarations) = (HEADER_WORDS, Vec::new());
    while let inst = Inst::read(evaluation, at)?
        && inst.op != Op::Function
    {
        declarations.push(inst);
        at += inst.size();
    }
    let inputs = writer.inherit(&declarations)?;
    let uint = writer.ty(Op::TypeInt, &[32, 0]);
    let invocation = writer.variable(
        INPUT,
        uint,
        &[&[Decoration::BuiltIn as u32, BuiltIn::InvocationId as u32]],
    );
    let invocation = writer.compute(Op::Load, uint, &[invocation]);
    let length = writer.constant(Op::Constant, uint, &[vertices]);
    for (input, element, decorations) in inputs {
        let array = writer.declare(Op::TypeArray, &[element, length]);
        let output = writer.variable(OUTPUT, array, &decorations);
        let [from, to] = [(INPUT, input), (OUTPUT, output)].map(|(class, variable)| {
            let pointer = writer.ty(Op::TypePointer, &[class, element]);
            writer.compute(Op::AccessChain, pointer, &[variable, invocation])
        });
        let value = writer.compute(Op::Load, element, &[from]);
        push(&mut writer.body, Op::Store, &[&[to, value]]);
    }
    writer.set_levels(BuiltIn::TessLevelOuter, &levels.outer);
    writer.set_levels(BuiltIn::TessLevelInner, &levels.inner);
    Ok(writer.finish(evaluation[1], vertices))
}

fn push(section: &mut Vec<u32>, op: Op, parts: &[&[u32]]) {
    let operands = parts.concat();
    section.push((operands.len() as u32 + 1) << 16 | op as u32);
    section.extend(operands);
}

/// A per-vertex input, the type of one vertex's value, and its decorations.
type Input<'a> = (u32, u32, Vec<&'a [u32]>);

#[derive(Default)]
struct Writer {
    bound: u32,
    preamble: Vec<u32>,
    interface: Vec<u32>,
    annotations: Vec<u32>,
    declarations: Vec<u32>,
    body: Vec<u32>,
    /// The types by their definitions, since most may be declared only once.
    types: FxHashMap<(Op, Vec<u32>), u32>,
}

impl Writer {
    /// Takes over the types, the constants and the per-vertex inputs.
    fn inherit<'a>(&mut self, declarations: &[Inst<'a>]) -> Result<Vec<Input<'a>>> {
        let mut decorations: FxHashMap<u32, Vec<&[u32]>> = FxHashMap::default();
        let (mut parts, mut inputs) = (FxHashMap::default(), Vec::new());
        for inst in declarations {
            let kept = match (inst.op, inst.operands) {
                (Op::Capability | Op::Extension | Op::MemoryModel, all) => {
                    push(&mut self.preamble, inst.op, &[all]);
                    continue;
                }
                (Op::MemberDecorate, all) => {
                    push(&mut self.annotations, inst.op, &[all]);
                    continue;
                }
                (Op::Decorate, [id, decoration @ ..]) => {
                    decorations.entry(*id).or_default().push(decoration);
                    continue;
                }
                (Op::Variable, &[pointer, id, INPUT, ..]) => {
                    let own = decorations.get(&id).cloned().unwrap_or_default();
                    let element = parts.get(&pointer).and_then(|array| parts.get(array));
                    let Some(&element) = element.filter(|_| !own.iter().any(|it| is_per_patch(it)))
                    else {
                        continue;
                    };
                    self.interface.push(id);
                    inputs.push((id, element, own));
                    id
                }
                (op, [id, operands @ ..]) if op.is_type() => {
                    if let (Op::TypePointer, &[_, part]) | (Op::TypeArray, &[part, _]) =
                        (op, operands)
                    {
                        parts.insert(*id, part);
                    }
                    self.types.insert((op, operands.to_vec()), *id);
                    *id
                }
                (op, _) if op.is_constant() => inst.first::<2>()?[1],
                _ => continue,
            };
            push(&mut self.declarations, inst.op, &[inst.operands]);
            self.decorate(kept, decorations.get(&kept).map_or(&[], Vec::as_slice));
        }
        Ok(inputs)
    }

    fn id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    fn decorate(&mut self, id: u32, decorations: &[&[u32]]) {
        for decoration in decorations {
            push(&mut self.annotations, Op::Decorate, &[&[id], decoration]);
        }
    }

    fn declare(&mut self, op: Op, operands: &[u32]) -> u32 {
        let id = self.id();
        push(&mut self.declarations, op, &[&[id], operands]);
        id
    }

    fn ty(&mut self, op: Op, operands: &[u32]) -> u32 {
        let key = (op, operands.to_vec());
        let known = self.types.get(&key).copied();
        let id = known.unwrap_or_else(|| self.declare(op, operands));
        self.types.insert(key, id);
        id
    }

    fn constant(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        push(&mut self.declarations, op, &[&[ty, id], operands]);
        id
    }

    fn variable(&mut self, class: u32, ty: u32, decorations: &[&[u32]]) -> u32 {
        let pointer = self.ty(Op::TypePointer, &[class, ty]);
        let id = self.constant(Op::Variable, pointer, &[class]);
        self.decorate(id, decorations);
        self.interface.push(id);
        id
    }

    fn compute(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        push(&mut self.body, op, &[&[ty, id], operands]);
        id
    }

    fn set_levels(&mut self, built_in: BuiltIn, levels: &[f32]) {
        let (uint, float) = (
            self.ty(Op::TypeInt, &[32, 0]),
            self.ty(Op::TypeFloat, &[32]),
        );
        let length = self.constant(Op::Constant, uint, &[levels.len() as u32]);
        let array = self.declare(Op::TypeArray, &[float, length]);
        let decorations: [&[u32]; 2] = [
            &[Decoration::BuiltIn as u32, built_in as u32],
            &[Decoration::Patch as u32],
        ];
        let output = self.variable(OUTPUT, array, &decorations);
        let levels = levels
            .iter()
            .map(|level| self.constant(Op::Constant, float, &[level.to_bits()]));
        let levels: Vec<u32> = levels.collect();
        let value = self.constant(Op::ConstantComposite, array, &levels);
        push(&mut self.body, Op::Store, &[&[output, value]]);
    }

    fn finish(mut self, version: u32, vertices: u32) -> Vec<u32> {
        let void = self.ty(Op::TypeVoid, &[]);
        let (signature, main, label) = (self.ty(Op::TypeFunction, &[void]), self.id(), self.id());
        let mut words = vec![spirv::MAGIC_NUMBER, version, 0, self.bound, 0];
        words.extend(self.preamble);
        let model = ExecutionModel::TessellationControl as u32;
        push(
            &mut words,
            Op::EntryPoint,
            &[&[model, main], &MAIN, &self.interface],
        );
        push(
            &mut words,
            Op::ExecutionMode,
            &[&[main, ExecutionMode::OutputVertices as u32, vertices]],
        );
        words.extend(self.annotations);
        words.extend(self.declarations);
        push(&mut words, Op::Function, &[&[void, main, 0, signature]]);
        push(&mut words, Op::Label, &[&[label]]);
        words.extend(self.body);
        push(&mut words, Op::Return, &[]);
        push(&mut words, Op::FunctionEnd, &[]);
        words
    }
}

fn is_per_patch(decoration: &[u32]) -> bool {
    let levels = [BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner];
    decoration == [Decoration::Patch as u32]
        || (levels.iter()).any(|&level| decoration == [Decoration::BuiltIn as u32, level as u32])
}
