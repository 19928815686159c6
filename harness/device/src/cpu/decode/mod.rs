//! Decoding SPIR-V into bytecode.
//!
//! One pass reads the declarations, and then each function that the entry point can reach is
//! decoded once. Functions are never inlined. The decoder is no validator: it refuses what it
//! cannot make sense of, and whatever it accepts runs safely.

mod arithmetic;
mod composite;
mod control;
mod declare;
mod emit;
mod extended;
mod function;
mod graph;
mod image;
mod instruction;
mod interface;
mod linear;
mod pointer;
mod primitives;
mod quad;
mod samples;
mod subgroup;
mod types;
mod value;

use rustc_hash::FxHashMap;
use spirv::Decoration;

use super::bytecode::{FIRST_DESCRIPTOR_SLOT, Program, Reg};
use crate::limits::Limit;
use crate::reader::{self, Inst, invalid};
use crate::{Error, Result, ShaderDesc};
use emit::Emitter;
use function::Function;
use pointer::Pointer;
use types::{TypeId, Types};
use value::Value;

/// Decodes one entry point. With `count_loops` the code also counts each loop's back edges.
pub(super) fn decode(desc: &ShaderDesc<'_>, count_loops: bool) -> Result<Program> {
    let bound = reader::id_bound(desc.words)?;
    let mut decoder = Decoder::new(*desc, bound, count_loops);
    let decoded = decoder.declarations().and_then(|()| decoder.functions());
    match decoded {
        Ok(()) => decoder.finish(),
        Err(Error::InvalidSpirv { message, .. }) => Err(Error::InvalidSpirv {
            word: decoder.at,
            message,
        }),
        Err(other) => Err(other),
    }
}

/// What an id stands for.
#[derive(Clone, Copy)]
enum Def {
    Nothing,
    Type(TypeId),
    Value(Value),
    /// An index into [`Decoder::pointers`].
    Pointer(u32),
    /// A function that nothing has called yet, by the word at which it starts.
    UncalledFunction(u32),
    /// An index into [`Decoder::functions`].
    Function(u32),
    /// A block, by its index in its function.
    Block(u32),
    /// The `GLSL.std.450` instruction set.
    Glsl,
    /// An instruction set that has no effect, such as debug information.
    NonSemantic,
}

/// An id, or a member of a struct type, that decorations apply to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Target {
    id: u32,
    member: Option<u32>,
}

impl From<u32> for Target {
    fn from(id: u32) -> Self {
        Self { id, member: None }
    }
}

struct Decoder<'a> {
    desc: ShaderDesc<'a>,
    count_loops: bool,
    /// The word at which the current instruction starts.
    at: usize,
    defs: Vec<Def>,
    /// The first operand of each decoration, or 0.
    decorations: FxHashMap<(Target, Decoration), u32>,
    types: Types,
    /// The registers of all values, one after another.
    words: Vec<Reg>,
    pointers: Vec<Pointer>,
    /// The entry point and the functions that it is known to reach.
    functions: Vec<Function>,
    /// The id of the entry point's function, and those of its interface.
    entry_point: Option<(u32, &'a [u32])>,
    /// The ids of the constants that `LocalSizeId` names.
    local_size_ids: Option<[u32; 3]>,
    /// Whether the entry point has the mode `Xfb`.
    has_feedback: bool,
    /// For each register up to the last input, whether the code may read it.
    inputs_read: Vec<bool>,
    /// The register that counts the readings of the clock.
    clock: Option<Reg>,
    out: Emitter,
    /// The program but for what `out` holds.
    program: Program,
}

impl<'a> Decoder<'a> {
    fn new(desc: ShaderDesc<'a>, bound: u32, count_loops: bool) -> Self {
        Self {
            desc,
            count_loops,
            at: 0,
            defs: vec![Def::Nothing; bound as usize],
            decorations: FxHashMap::with_capacity_and_hasher(48, Default::default()),
            types: Types::default(),
            words: Vec::with_capacity(desc.words.len() / 3),
            pointers: Vec::with_capacity(desc.words.len() / 16),
            functions: Vec::new(),
            entry_point: None,
            local_size_ids: None,
            has_feedback: false,
            inputs_read: Vec::new(),
            clock: None,
            out: Emitter::new(desc.words.len()),
            program: Program {
                stage: desc.stage,
                code: Vec::new(),
                blocks: Vec::new(),
                initial: Vec::new(),
                inputs: Vec::new(),
                outputs: Vec::new(),
                bindings: Vec::new(),
                resource_slots: FIRST_DESCRIPTOR_SLOT,
                loops: Vec::new(),
                workgroup_size: [1; 3],
                shared_words: 0,
                modes: Default::default(),
                has_side_effects: false,
                uses_quads: false,
                uses_subgroups: false,
                subgroup_inputs: Vec::new(),
                early_fragment_tests: false,
            },
        }
    }

    fn finish(mut self) -> Result<Program> {
        self.finish_interface()?;
        self.check_primitives()?;
        self.out.resolve_labels();
        let mut program = self.program;
        program
            .bindings
            .sort_by_key(|binding| (binding.set, binding.binding));
        let lanes: u32 = program.workgroup_size.iter().product();
        let words = self.out.initial.len() as u64 * u64::from(lanes);
        Limit::WORKGROUP_WORDS.check(words)?;
        Ok(Program {
            code: self.out.code,
            blocks: self.out.blocks,
            initial: self.out.initial,
            ..program
        })
    }

    /// Reads the instruction at word `at`, which errors then point to.
    #[inline]
    fn read(&mut self, at: usize) -> Result<Inst<'a>> {
        self.at = at;
        Inst::read(self.desc.words, at)
    }

    #[inline]
    fn def(&self, id: u32) -> Def {
        self.defs.get(id as usize).copied().unwrap_or(Def::Nothing)
    }

    #[inline]
    fn define(&mut self, id: u32, def: Def) -> Result<()> {
        match self.defs.get_mut(id as usize) {
            Some(slot @ Def::Nothing) => *slot = def,
            Some(_) => return Err(invalid(format!("%{id} is defined twice"))),
            None => return Err(invalid(format!("%{id} is past the module's bound"))),
        }
        Ok(())
    }

    #[inline]
    fn type_id(&self, id: u32) -> Result<TypeId> {
        match self.def(id) {
            Def::Type(ty) => Ok(ty),
            _ => Err(invalid(format!("%{id} is not a type"))),
        }
    }

    fn decoration(&self, target: impl Into<Target>, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(target.into(), decoration)).copied()
    }
}
