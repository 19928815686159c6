//! Pointers into variables that have moved.

use smallvec::SmallVec;
use snout_spirv::{Id, Instruction, Kind, Variable};
use spirv::{Decoration, Op, StorageClass};

use super::Translator;
use crate::error::SpirvFeature;
use crate::front::spirv::link::Home;
use crate::front::spirv::module::Module;
use crate::front::spirv::{Result, invalid, unsupported};
use crate::interface::reflection::{DEFAULT_BLOCK_BINDING, ScalarType};
use crate::limits;

/// What an image's variable says of the accesses to it.
const MEMORY_DECORATIONS: [Decoration; 5] = [
    Decoration::Coherent,
    Decoration::Volatile,
    Decoration::Restrict,
    Decoration::NonReadable,
    Decoration::NonWritable,
];

/// About what each of the instructions that load a uniform takes.
const WORDS_OF_AN_INSTRUCTION: usize = 5;

/// Where a variable went.
#[derive(Clone, Debug)]
pub(super) enum Root {
    /// Its first word in the default block, and the array for each type of sampler or image.
    Loose {
        word: u32,
        arrays: Vec<(Id, Id)>,
    },
    Counter {
        buffer: Id,
        word: u32,
    },
    /// A flat array in place of `depth` nested ones.
    Blocks {
        array: Id,
        class: StorageClass,
        depth: usize,
    },
    /// A private variable of the same type.
    Copy(Id),
}

#[derive(Clone, Debug)]
pub(super) struct Pointer {
    variable: Variable,
    path: SmallVec<[Id; 4]>,
}

/// A number that is partly known.
#[derive(Clone, Copy, Debug)]
struct Offset {
    computed: Option<Id>,
    known: u32,
}

/// Gives the word with this index in a value, as a `uint`.
pub(super) type Words<'w> = dyn FnMut(&mut Translator<'_>, u32) -> Id + 'w;

impl Translator<'_> {
    /// Declares the new home of a variable, if it needs one.
    pub(super) fn rehouse(&mut self, variable: &Variable) {
        let root = match self.homes.variables.get(&variable.id) {
            Some(Home::Loose { word, arrays }) => {
                let arrays = arrays.iter().map(|array| {
                    let ty = self.out.new_array(array.ty, array.length);
                    (array.ty, self.descriptor_for(variable, ty, array.binding))
                });
                Root::Loose {
                    word: *word,
                    arrays: arrays.collect(),
                }
            }
            Some(&Home::Counter { binding, word }) => Root::Counter {
                buffer: self.counter_buffer(binding),
                word,
            },
            Some(&Home::Block { binding }) if self.dropped.contains(&variable.id) => {
                let (block, lengths) = self.module.without_arrays(variable.ty);
                let ty = self.out.new_array(block, lengths.iter().product());
                Root::Blocks {
                    array: self.descriptor_for(variable, ty, binding),
                    class: variable.class,
                    depth: lengths.len(),
                }
            }
            Some(&Home::Block { binding }) => return self.bind(variable.id, binding),
            _ if self.needs_copy(variable) => {
                Root::Copy(self.variable(StorageClass::Private, variable.ty))
            }
            _ => return,
        };
        let variable = *variable;
        let path = SmallVec::new();
        self.roots.insert(variable.id, root);
        self.pointers
            .insert(variable.id, Pointer { variable, path });
    }

    fn descriptor_for(&mut self, variable: &Variable, ty: Id, binding: u32) -> Id {
        let id = self.descriptor(variable.class, ty, binding);
        for decoration in MEMORY_DECORATIONS {
            if self.module.decoration(variable.id, decoration).is_some() {
                self.out.decorate(id, decoration, &[]);
            }
        }
        id
    }

    fn counter_buffer(&mut self, binding: u32) -> Id {
        if let Some(&buffer) = self.counter_buffers.get(&binding) {
            return buffer;
        }
        let uint = self.out.uint();
        let words = self.out.new_type(Op::TypeRuntimeArray, &[uint]);
        let block = self.block_of(words, 4);
        let buffer = self.descriptor(StorageClass::StorageBuffer, block, binding);
        self.counter_buffers.insert(binding, buffer);
        buffer
    }

    /// Deals with an instruction that lengthens a pointer's path, or that loads numbers from the
    /// default block. Says whether this was one.
    pub(super) fn follow(&mut self, inst: Instruction<'_>) -> Result<bool> {
        let [result_type, result, base, ..] = *inst.operands else {
            return Ok(false);
        };
        let is_load = inst.op == Op::Load;
        let is_chain = matches!(
            inst.op,
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject
        );
        let found = self.pointers.get(&base);
        let Some(mut pointer) = found.filter(|_| is_chain || is_load).cloned() else {
            return Ok(false);
        };
        if is_chain {
            pointer.path.extend_from_slice(inst.after(3));
            self.pointee(&pointer)?;
            self.pointers.insert(result, pointer);
            return Ok(true);
        }
        let module = self.module;
        let ty = self.pointee(&pointer)?;
        let Root::Loose { word, .. } = self.roots[&pointer.variable.id] else {
            return Ok(false);
        };
        if module.has_textures(ty) {
            return Ok(false);
        }
        let first = self.offset(pointer.variable.ty, &pointer.path, word, &|ty| {
            module.words(ty)
        });
        let value = self.build(ty, 0, &mut |this, index| {
            let known = first.known.wrapping_add(index);
            this.default_word(Offset { known, ..first })
        })?;
        self.out
            .functions
            .push(Op::CopyObject, &[result_type, result, value]);
        Ok(true)
    }

    /// The type that a pointer points to. It is an error if the path leads nowhere.
    fn pointee(&self, pointer: &Pointer) -> Result<Id> {
        let step = |ty, &index| match self.module.ty(ty).kind {
            Kind::Struct { .. } => self.module.part_type(ty, self.module.integer(index)?),
            _ => self.module.part_type(ty, 0),
        };
        pointer
            .path
            .iter()
            .try_fold(pointer.variable.ty, step)
            .ok_or_else(|| invalid("an access chain leads out of its variable"))
    }

    /// A pointer to the same thing in its new home.
    pub(super) fn resolve(&mut self, pointer: &Pointer) -> Result<Id> {
        let module = self.module;
        let ty = self.pointee(pointer)?;
        let whole = pointer.variable.ty;
        let path = &pointer.path[..];
        let count = |whole| count_of(module, ty, whole);
        let aggregate = || unsupported(SpirvFeature::WholeUniform);
        Ok(match self.roots[&pointer.variable.id].clone() {
            Root::Copy(copy) => self.chain(StorageClass::Private, ty, copy, path),
            Root::Loose { arrays, .. } => {
                let (_, array) = *arrays.iter().find(|it| it.0 == ty).ok_or_else(aggregate)?;
                let index = self.index(whole, path, 0, &count);
                self.chain(StorageClass::UniformConstant, ty, array, &[index])
            }
            Root::Counter { buffer, word } if module.parts(ty) == 0 => {
                let path = [
                    self.out.uint_constant(0),
                    self.index(whole, path, word, &count),
                ];
                self.chain(StorageClass::StorageBuffer, ty, buffer, &path)
            }
            Root::Blocks {
                array,
                class,
                depth,
            } if path.len() >= depth => {
                let (block, _) = module.without_arrays(whole);
                let index = self.index(whole, &path[..depth], 0, &|it| count_of(module, block, it));
                let path = [&[index], &path[depth..]].concat();
                self.chain(class, ty, array, &path)
            }
            Root::Counter { .. } | Root::Blocks { .. } => return Err(aggregate()),
        })
    }

    fn index(&mut self, ty: Id, path: &[Id], first: u32, size: &dyn Fn(Id) -> u32) -> Id {
        let offset = self.offset(ty, path, first, size);
        self.sum(offset)
    }

    fn sum(&mut self, offset: Offset) -> Id {
        match (offset.computed, offset.known) {
            (None, known) => self.out.uint_constant(known),
            (Some(computed), 0) => computed,
            (Some(computed), known) => self.with_number(Op::IAdd, computed, known),
        }
    }

    /// `first`, plus the size of all that comes before the end of a valid path.
    fn offset(&mut self, mut ty: Id, path: &[Id], first: u32, size: &dyn Fn(Id) -> u32) -> Offset {
        let module = self.module;
        let mut computed = None;
        let mut known = first;
        for &index in path {
            let constant = module.integer(index);
            let part = module.part_type(ty, constant.unwrap_or(0)).unwrap_or(0);
            match (module.ty(ty).kind, constant) {
                (Kind::Struct { .. }, Some(index)) => {
                    let members = &module.members(ty)[..index as usize];
                    let before = members.iter().map(|member| size(member.ty));
                    known = before.fold(known, u32::wrapping_add);
                }
                (_, Some(index)) => known = known.wrapping_add(index.wrapping_mul(size(part))),
                (_, None) => {
                    let uint = self.out.uint();
                    let term = self.with_number(Op::IMul, index, size(part));
                    computed = Some(
                        computed.map_or(term, |sum| self.out.compute(Op::IAdd, uint, &[sum, term])),
                    );
                }
            }
            ty = part;
        }
        Offset { computed, known }
    }

    pub(super) fn known_default_word(&mut self, known: u32) -> Id {
        let computed = None;
        self.default_word(Offset { computed, known })
    }

    /// The default block, which is declared as an array of `uvec4`.
    fn default_block(&mut self) -> Id {
        if let Some(block) = self.default_block {
            return block;
        }
        let row = self.uvec(4);
        let rows = self.out.new_array(row, self.homes.default_words / 4);
        let ty = self.block_of(rows, 16);
        let block = self.descriptor(StorageClass::Uniform, ty, DEFAULT_BLOCK_BINDING);
        *self.default_block.insert(block)
    }

    fn default_word(&mut self, word: Offset) -> Id {
        let block = self.default_block();
        let [row, column] = match word.computed {
            None => [word.known / 4, word.known % 4].map(|index| self.out.uint_constant(index)),
            Some(_) => {
                let word = self.sum(word);
                [(Op::ShiftRightLogical, 2), (Op::BitwiseAnd, 3)]
                    .map(|(op, number)| self.with_number(op, word, number))
            }
        };
        let uint = self.out.uint();
        let path = [self.out.uint_constant(0), row, column];
        let pointer = self.chain(StorageClass::Uniform, uint, block, &path);
        self.out.compute(Op::Load, uint, &[pointer])
    }

    /// Puts a value together from packed words, the first of which has the index `first`.
    pub(super) fn build(&mut self, ty: Id, first: u32, words: &mut Words<'_>) -> Result<Id> {
        let module = self.module;
        // Loading a loose uniform takes code for each word, so a small module can grow huge.
        limits::INSTRUCTIONS.check(self.out.functions.words().len() / WORDS_OF_AN_INSTRUCTION)?;
        if let (Kind::Scalar(_), Some(numeric)) = (module.ty(ty).kind, module.numeric_type(ty)) {
            let low = words(self, first);
            return Ok(match numeric.scalar {
                ScalarType::Uint => low,
                ScalarType::Bool => {
                    let zero = self.out.uint_constant(0);
                    self.out.compute(Op::INotEqual, ty, &[low, zero])
                }
                ScalarType::Int | ScalarType::Float => self.out.compute(Op::Bitcast, ty, &[low]),
                ScalarType::Int64 | ScalarType::Uint64 | ScalarType::Double => {
                    let high = words(self, first + 1);
                    let pair = self.uvec(2);
                    let pair = self.out.compute(Op::CompositeConstruct, pair, &[low, high]);
                    self.out.compute(Op::Bitcast, ty, &[pair])
                }
            });
        }
        let (mut parts, mut next) = (SmallVec::<[Id; 4]>::new(), first);
        for part in (0..module.parts(ty)).filter_map(|index| module.part_type(ty, index)) {
            parts.push(self.build(part, next, words)?);
            next += module.words(part);
        }
        Ok(self.out.compute(Op::CompositeConstruct, ty, &parts))
    }
}

/// The number of values of the type `wanted` in one of the type `ty`.
fn count_of(module: &Module, wanted: Id, ty: Id) -> u32 {
    match module.ty(ty).kind {
        _ if ty == wanted => 1,
        Kind::Array { element, .. } => count_of(module, wanted, element) * module.parts(ty),
        _ => module
            .members(ty)
            .iter()
            .map(|it| count_of(module, wanted, it.ty))
            .sum(),
    }
}
