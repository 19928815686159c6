//! Writing a binary: its sections, and the ids, types and constants that they share.

mod word_map;

use smallvec::{SmallVec, smallvec};
use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, MemoryModel, Op, StorageClass,
};

pub use word_map::WordMap;

use crate::{Exceeded, Header, Id, Instruction, Stage, Version, grammar, limits};

/// The operands of one instruction.
pub type Words = SmallVec<[u32; 8]>;

/// Names are only for people to read, so a longer one is left out.
const MAX_NAME_BYTES: usize = 256;

/// As in SPIR-V. No real path is longer.
const MAX_STRING_BYTES: usize = 65_535;

/// A literal string, with its terminating zero.
pub fn string_words(text: &str) -> Words {
    let mut words = smallvec![0; text.len() / 4 + 1];
    for (index, byte) in text.bytes().enumerate() {
        words[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    words
}

/// A run of instructions.
#[derive(Default)]
pub struct Section {
    words: Vec<u32>,
    /// The most operand words in any instruction. [`Writer::finish`] checks it.
    longest: usize,
}

impl Section {
    /// An empty section with room for this many words.
    pub fn with_capacity(words: usize) -> Section {
        let words = Vec::with_capacity(words);
        Section { words, longest: 0 }
    }

    /// The words so far.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The same, to fill in operands that were not known when their instructions were added.
    #[inline]
    pub fn words_mut(&mut self) -> &mut [u32] {
        &mut self.words
    }

    /// Adds an instruction.
    #[inline]
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.push_parts(op, &[operands]);
    }

    /// Adds an instruction whose operands are the `parts`, one after another.
    #[inline]
    pub fn push_parts(&mut self, op: Op, parts: &[&[u32]]) {
        let count: usize = parts.iter().map(|part| part.len()).sum();
        self.longest = self.longest.max(count);
        self.words.push(((count as u32 + 1) << 16) | op as u32);
        for part in parts {
            self.words.extend_from_slice(part);
        }
    }

    /// Moves the instructions of another section to the end of this one.
    pub fn append(&mut self, other: &mut Section) {
        self.longest = self.longest.max(other.longest);
        self.words.append(&mut other.words);
    }
}

/// A module as it grows. Its parts may be added in any order.
pub struct Writer {
    header: Header,
    capabilities: Vec<Capability>,
    extensions: Vec<String>,
    imports: Vec<(Id, String)>,
    memory_model: [u32; 2],
    entry_points: Section,
    modes: Section,
    /// The first part of the debug information.
    sources: Section,
    names: Section,
    annotations: Section,
    /// The types, constants and global variables.
    pub declarations: Section,
    /// The functions.
    pub functions: Section,
    /// Types and constants, by their opcode and all that tells them apart. 0 is no id.
    interned: WordMap<Id>,
}

impl Writer {
    /// An empty module for shaders.
    pub fn new(version: Version) -> Writer {
        let mut writer = Writer::after(Header { version, bound: 1 });
        writer.require(Capability::Shader);
        writer
    }

    /// An empty module whose new ids follow those of another, so that it can
    /// [copy](Self::copy) that one's instructions.
    pub fn after(header: Header) -> Writer {
        Writer {
            header,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            imports: Vec::new(),
            memory_model: [AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32],
            entry_points: Section::default(),
            modes: Section::default(),
            sources: Section::default(),
            names: Section::default(),
            annotations: Section::default(),
            declarations: Section::default(),
            functions: Section::default(),
            interned: WordMap::with_capacity(100),
        }
    }

    /// A new id.
    #[inline]
    pub fn id(&mut self) -> Id {
        self.header.bound += 1;
        self.header.bound - 1
    }

    /// Declares a capability, once.
    #[inline]
    pub fn require(&mut self, capability: Capability) {
        if !self.requires(capability) {
            self.capabilities.push(capability);
        }
    }

    /// Whether a capability is declared.
    pub fn requires(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// Declares an extension, once.
    pub fn extension(&mut self, name: &str) {
        if !self.extensions.iter().any(|known| known == name) {
            self.extensions.push(name.to_owned());
        }
    }

    /// Lets the module have pointers that are buffer addresses.
    pub fn use_buffer_addresses(&mut self) {
        self.require(Capability::PhysicalStorageBufferAddresses);
        self.memory_model[0] = AddressingModel::PhysicalStorageBuffer64 as u32;
    }

    /// The id of the extended instruction set with this name.
    pub fn import(&mut self, name: &str) -> Id {
        if let Some(&(id, _)) = self.imports.iter().find(|it| it.1 == name) {
            return id;
        }
        let id = self.id();
        self.imports.push((id, name.to_owned()));
        id
    }

    /// Makes a function an entry point that lists the variables of `interface`.
    pub fn entry_point(&mut self, stage: Stage, function: Id, name: &str, interface: &[Id]) {
        let first = [stage.execution_model() as u32, function];
        let parts = [&first, &string_words(name)[..], interface];
        self.entry_points.push_parts(Op::EntryPoint, &parts);
    }

    /// Gives an entry point an execution mode whose operands are literals.
    pub fn execution_mode(&mut self, function: Id, mode: ExecutionMode, operands: &[u32]) {
        let parts = [&[function, mode as u32], operands];
        self.modes.push_parts(Op::ExecutionMode, &parts);
    }

    /// An `OpString`, such as the path of a source file.
    pub fn string(&mut self, text: &str) -> Id {
        let id = self.id();
        let text = &text[..text.floor_char_boundary(MAX_STRING_BYTES)];
        self.sources
            .push_parts(Op::String, &[&[id], &string_words(text)]);
        id
    }

    /// Gives an id a debug name.
    pub fn name(&mut self, id: Id, name: &str) {
        if (1..=MAX_NAME_BYTES).contains(&name.len()) {
            self.names
                .push_parts(Op::Name, &[&[id], &string_words(name)]);
        }
    }

    /// Decorates an id.
    #[inline]
    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        let parts = [&[id, decoration as u32], operands];
        self.annotations.push_parts(Op::Decorate, &parts);
    }

    /// Decorates a member of a struct type.
    pub fn decorate_member(
        &mut self,
        id: Id,
        index: u32,
        decoration: Decoration,
        operands: &[u32],
    ) {
        let parts = [&[id, index, decoration as u32], operands];
        self.annotations.push_parts(Op::MemberDecorate, &parts);
    }

    /// The id for an opcode and the two parts of its key, and whether it is new.
    fn intern(&mut self, op: Op, first: &[u32], second: &[u32]) -> (Id, bool) {
        let id = self
            .interned
            .entry([&[op as u32, first.len() as u32], first, second]);
        let is_new = *id == 0;
        if is_new {
            *id = self.header.bound;
            self.header.bound += 1;
        }
        (*id, is_new)
    }

    /// A type that differs from others by its `layout` too, and whether it is new, and so still
    /// lacks that layout's decorations.
    pub fn laid_out_type(&mut self, op: Op, operands: &[u32], layout: &[u32]) -> (Id, bool) {
        let (id, is_new) = self.intern(op, operands, layout);
        if is_new {
            self.declarations.push_parts(op, &[&[id], operands]);
        }
        (id, is_new)
    }

    /// A type, which is declared once.
    pub fn ty(&mut self, op: Op, operands: &[u32]) -> Id {
        self.laid_out_type(op, operands, &[]).0
    }

    /// An array or struct type that nothing else shares, so that it may be decorated.
    pub fn new_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.id();
        self.declarations.push_parts(op, &[&[id], operands]);
        id
    }

    /// The 32-bit integer type without a sign.
    pub fn uint(&mut self) -> Id {
        self.ty(Op::TypeInt, &[32, 0])
    }

    /// The 32-bit float type.
    pub fn float(&mut self) -> Id {
        self.ty(Op::TypeFloat, &[32])
    }

    /// `count` of the `component` type, which is that type itself for a count of one.
    pub fn vector_of(&mut self, component: Id, count: usize) -> Id {
        match count {
            1 => component,
            _ => self.ty(Op::TypeVector, &[component, count as u32]),
        }
    }

    /// An array type that nothing else shares.
    pub fn new_array(&mut self, element: Id, length: u32) -> Id {
        let length = self.uint_constant(length);
        self.new_type(Op::TypeArray, &[element, length])
    }

    /// A pointer type.
    pub fn pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.ty(Op::TypePointer, &[class as u32, pointee])
    }

    /// A constant, which is declared once.
    pub fn constant_of(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let (id, is_new) = self.intern(op, &[ty], operands);
        if is_new {
            self.declarations.push_parts(op, &[&[ty, id], operands]);
        }
        id
    }

    /// A constant of the type [`uint`](Self::uint).
    pub fn uint_constant(&mut self, value: u32) -> Id {
        let ty = self.uint();
        self.constant_of(Op::Constant, ty, &[value])
    }

    /// A constant of the type [`float`](Self::float).
    pub fn float_constant(&mut self, value: f32) -> Id {
        let ty = self.float();
        self.constant_of(Op::Constant, ty, &[value.to_bits()])
    }

    /// A variable outside the functions, whose value has the type `ty`.
    pub fn global(&mut self, class: StorageClass, ty: Id) -> Id {
        let pointer = self.pointer(class, ty);
        let id = self.id();
        self.declarations
            .push(Op::Variable, &[pointer, id, class as u32]);
        id
    }

    /// Adds an instruction to the functions, and gives its result, which has the type `ty`.
    pub fn compute(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.functions.push_parts(op, &[&[ty, id], operands]);
        id
    }

    /// Puts a declaration of the module that this one comes [after](Self::after) in its section.
    ///
    /// SPIR-V allows only one declaration of most types, so later requests get the copy.
    pub fn copy(&mut self, instruction: Instruction<'_>) -> crate::Result<()> {
        let Instruction { op, operands, .. } = instruction;
        match op {
            Op::Capability => {
                let [number] = instruction.first()?;
                let known = Capability::from_u32(number);
                self.require(known.ok_or(crate::Unsupported::Capability(number))?);
            }
            // Repeats are rare and harmless, and looking for them would take quadratic time.
            Op::Extension => self.extensions.push(instruction.string(0)?.0),
            Op::ExtInstImport => {
                let [id] = instruction.first()?;
                self.imports.push((id, instruction.string(1)?.0));
            }
            Op::MemoryModel => self.memory_model = instruction.first()?,
            Op::EntryPoint => self.entry_points.push(op, operands),
            Op::ExecutionMode | Op::ExecutionModeId => self.modes.push(op, operands),
            Op::Line | Op::NoLine => self.declarations.push(op, operands),
            Op::Name | Op::MemberName | Op::ModuleProcessed => self.names.push(op, operands),
            _ if op.is_debug() => self.sources.push(op, operands),
            _ if op.is_annotation() => self.annotations.push(op, operands),
            _ => {
                self.declarations.push(op, operands);
                self.share(instruction)?;
            }
        }
        Ok(())
    }

    /// Lets [`Self::ty`] find a copied type. Aggregates are left out, as they may have a layout.
    fn share(&mut self, instruction: Instruction<'_>) -> crate::Result<()> {
        let op = instruction.op;
        let is_aggregate = matches!(op, Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct);
        if op.is_type() && !is_aggregate && grammar::result_index(op).is_some() {
            let [id] = instruction.first()?;
            let operands = instruction.after(1);
            let known = self
                .interned
                .entry([&[op as u32, operands.len() as u32], operands]);
            if *known == 0 {
                *known = id;
            }
        }
        Ok(())
    }

    /// The binary, unless one of its instructions is too long.
    pub fn finish(self) -> Result<Vec<u32>, Exceeded> {
        let mut preamble = Section::with_capacity(32);
        for &capability in &self.capabilities {
            preamble.push(Op::Capability, &[capability as u32]);
        }
        for name in &self.extensions {
            preamble.push(Op::Extension, &string_words(name));
        }
        for (id, name) in &self.imports {
            preamble.push_parts(Op::ExtInstImport, &[&[*id], &string_words(name)]);
        }
        preamble.push(Op::MemoryModel, &self.memory_model);
        let sections = [
            &preamble,
            &self.entry_points,
            &self.modes,
            &self.sources,
            &self.names,
            &self.annotations,
            &self.declarations,
            &self.functions,
        ];
        join(self.header, &sections)
    }
}

/// A binary that is made of these sections.
pub(crate) fn join(header: Header, sections: &[&Section]) -> Result<Vec<u32>, Exceeded> {
    let size: usize = sections.iter().map(|section| section.words.len()).sum();
    let mut words = Vec::with_capacity(Header::WORDS + size);
    words.extend(header.words());
    for section in sections {
        limits::OPERAND_WORDS.check(section.longest)?;
        words.extend_from_slice(&section.words);
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Module, assemble};

    const VERSION: Version = Version::new(1, 3);

    #[test]
    fn sections_come_in_order_and_types_once() {
        let mut writer = Writer::new(VERSION);
        let uint = writer.uint();
        let seven = writer.uint_constant(7);
        writer.decorate(seven, Decoration::RelaxedPrecision, &[]);
        writer.name(uint, "u");
        writer.require(Capability::Int64);
        writer.require(Capability::Shader);
        assert_eq!(writer.uint_constant(7), seven);
        let expected = "OpCapability Shader
            OpCapability Int64
            OpMemoryModel Logical GLSL450
            OpName %uint \"u\"
            OpDecorate %seven RelaxedPrecision
            %uint = OpTypeInt 32 0
            %seven = OpConstant %uint 7";
        assert_eq!(
            writer.finish().unwrap(),
            assemble(expected, VERSION).unwrap()
        );
    }

    #[test]
    fn a_copied_type_is_shared() {
        let text = "OpCapability Shader OpMemoryModel Logical Vulkan
            %bool = OpTypeBool %uint = OpTypeInt 32 0";
        let words = assemble(text, VERSION).unwrap();
        let module = Module::read(&words, &[]).unwrap();
        let mut writer = Writer::after(module.header);
        module
            .declarations()
            .try_for_each(|it| writer.copy(it))
            .unwrap();
        assert_eq!(writer.uint(), 2);
        assert_eq!(writer.finish(), Ok(words));
    }

    #[test]
    fn an_instruction_must_fit_its_size() {
        let limit = limits::OPERAND_WORDS;
        let finish = |operands: u64| {
            let mut writer = Writer::new(VERSION);
            writer.new_type(Op::TypeStruct, &vec![1; operands as usize - 1]);
            writer.finish().map(drop)
        };
        assert_eq!(finish(limit.maximum), Ok(()));
        assert_eq!(finish(limit.maximum + 1), Err(Exceeded(limit)));
    }
}
