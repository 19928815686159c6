//! The device's own form of a shader.
//!
//! Everything is a 32-bit register: constants, SSA values, inputs, outputs and the elements of
//! private variables. A smaller number has zeros above it, a 64-bit value is two registers and a
//! composite is many, so shuffles and most bit casts leave no instruction behind. Shaders cannot
//! recurse, so each function has registers of its own and there is no stack of values.
//!
//! Instructions compute *every* lane, active or not. That is harmless for a pure instruction: a
//! lane that waits after a loop gets the same result again from the same operands. Whatever is not
//! pure (a phi, a store, a load inside a loop) is written in the active lanes alone, by an
//! [`Instr::Assign`] or an [`Instr::SetVariable`].

use std::iter::StepBy;
use std::ops::Range;

use spirv::BuiltIn;

use super::alu::{Kernel, MAX_INPUTS};
use super::modes::PrimitiveModes;
use super::watch::{Watch, Watched};
use crate::Stage;
use crate::limits;

/// One word in each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reg(pub(super) u32);

impl Reg {
    /// The constant 0.
    pub(super) const ZERO: Self = Self(0);
    /// The constant 1.
    pub(super) const ONE: Self = Self(1);
    /// Whether a lane is running the current block.
    pub(super) const ACTIVE: Self = Self(2);
    /// The steps that a lane took while only some lanes ran.
    pub(super) const STEPS: Self = Self(3);
    /// The first of the registers that the machine and the pipeline compute in.
    pub(super) const SCRATCH: Self = Self(4);
    /// The number of registers above, scratch ones included.
    pub(super) const RESERVED: u32 = 20;

    /// The register `offset` places further on.
    pub(super) const fn plus(self, offset: u32) -> Self {
        Self(self.0 + offset)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A decoded entry point.
pub(super) struct Program {
    pub(super) stage: Stage,
    pub(super) code: Vec<Instr>,
    /// In an order where lanes meet again: see the machine's scheduler. The first is the entry.
    pub(super) blocks: Vec<Block>,
    /// What each register holds when an invocation starts.
    pub(super) initial: Vec<u32>,
    /// For each of those, whether it is one of the module's constants.
    pub(super) is_constant: Vec<bool>,
    /// So many more registers follow. No value in them outlives its block.
    pub(super) temporaries: u32,
    /// Whether it has been [tightened](super::tighten).
    pub(super) is_tight: bool,
    /// The input words that the code may read, by rising slot.
    pub(super) inputs: Vec<Port>,
    /// The output words, by rising slot.
    pub(super) outputs: Vec<Port>,
    /// By rising set and binding.
    pub(super) bindings: Vec<Binding>,
    /// The number of resource slots before those of runtime arrays.
    pub(super) resource_slots: u32,
    /// The loops whose back edges are counted.
    pub(super) loops: Vec<CountedLoop>,
    pub(super) workgroup_size: [u32; 3],
    /// Whether four neighbouring lanes of a workgroup are a square of it, and not part of a row.
    pub(super) has_square_quads: bool,
    pub(super) subgroup_size: u32,
    pub(super) shared_words: u32,
    pub(super) modes: PrimitiveModes,
    /// Whether it may write a buffer or an image.
    pub(super) has_side_effects: bool,
    /// Whether a lane may see its neighbours in a quad, so that helper lanes must run.
    pub(super) uses_quads: bool,
    /// Whether a lane may see the others of its subgroup, or its place among them.
    pub(super) uses_subgroups: bool,
    /// The inputs that tell that place. They are not among [`Self::inputs`].
    pub(super) subgroup_inputs: Vec<Port>,
    pub(super) early_fragment_tests: bool,
    pub(super) watched: Watched,
}

impl Program {
    pub(super) fn constant(&self, reg: Reg) -> Option<u32> {
        (self.is_constant.get(reg.index()) == Some(&true)).then(|| self.initial[reg.index()])
    }

    /// Whether its results could show which lanes are in one batch.
    pub(super) fn sees_its_batch(&self) -> bool {
        self.has_side_effects || self.uses_quads || self.uses_subgroups
    }

    /// Whether nothing shows where in a batch a lane is, or in which order lanes run their blocks.
    pub(super) fn has_anonymous_lanes(&self) -> bool {
        self.stage == Stage::Fragment && !self.sees_its_batch()
    }

    /// The most memory that the registers of so many lanes take.
    pub(super) fn row_bytes(&self, lanes: usize) -> usize {
        size_of_val(self.initial.as_slice()) * lanes
    }

    /// The variables that one binding feeds. Several may alias it.
    pub(super) fn bindings_at(&self, set: u32, binding: u32) -> impl Iterator<Item = &Binding> {
        let order = move |other: &Binding| (other.set, other.binding).cmp(&(set, binding));
        let first = self.bindings.partition_point(|other| order(other).is_lt());
        self.bindings[first..]
            .iter()
            .take_while(move |other| order(other).is_eq())
    }

    /// The place of `slot` in [`Self::outputs`].
    pub(super) fn output(&self, slot: Slot) -> Option<usize> {
        self.outputs
            .binary_search_by_key(&slot, |port| port.slot)
            .ok()
    }

    /// The register of an output.
    pub(super) fn output_reg(&self, slot: Slot) -> Option<Reg> {
        self.output(slot).map(|index| self.outputs[index].reg)
    }
}

/// Straight-line code and the way out of it.
pub(super) struct Block {
    pub(super) code: Range<u32>,
    /// What it adds to `executed` for each lane.
    pub(super) executed: u32,
    /// What it takes from each lane's step budget.
    pub(super) steps: u32,
    /// What it takes from the test's [work](super::work) for each chunk of lanes.
    pub(super) work: u64,
    pub(super) exit: Exit,
}

impl Block {
    /// Those of its instructions in [`Program::code`].
    #[inline]
    pub(super) fn indices(&self) -> Range<usize> {
        self.code.start as usize..self.code.end as usize
    }
}

/// An index into [`Program::blocks`].
pub(super) type BlockId = u32;

/// How a block ends.
pub(super) enum Exit {
    Jump(BlockId),
    Branch {
        condition: Reg,
        then: BlockId,
        otherwise: BlockId,
    },
    Switch(Box<Switch>),
    /// Runs the function with this first block, and then goes on with the next block.
    Call(BlockId),
    Return,
    /// Ends the lanes, and discards their fragments.
    Kill,
}

/// A branch on a 32-bit or 64-bit value.
pub(super) struct Switch {
    /// The low and high word.
    pub(super) selector: [Reg; 2],
    /// By rising value.
    pub(super) cases: Vec<(u64, BlockId)>,
    pub(super) default: BlockId,
}

impl Switch {
    pub(super) fn target(&self, value: u64) -> BlockId {
        let found = self.cases.binary_search_by_key(&value, |case| case.0);
        found.map_or(self.default, |case| self.cases[case].1)
    }
}

/// One step of a block. A result of several words goes to `dst` and the registers after it.
pub(super) enum Instr {
    /// Unused sources are [`Reg::ZERO`].
    Alu {
        kernel: &'static Kernel,
        dst: Reg,
        src: [Reg; MAX_INPUTS],
    },
    Move {
        dst: Reg,
        src: Reg,
    },
    Select {
        dst: Reg,
        /// The condition, the word where it holds, and the word where it does not.
        src: [Reg; 3],
    },
    /// Copies a word, in active lanes, to a register that no index reaches.
    Assign {
        dst: Reg,
        src: Reg,
    },
    /// The same for a word of a variable.
    SetVariable {
        dst: Reg,
        src: Reg,
    },
    /// Clears `count` registers in every lane.
    Zero {
        dst: Reg,
        count: u32,
    },
    /// Reads the register whose number is `index + offset`.
    LoadIndexed {
        dst: Reg,
        index: Reg,
        offset: u32,
    },
    /// Writes the register whose number is `index + offset`, in active lanes.
    StoreIndexed {
        src: Reg,
        index: Reg,
        offset: u32,
    },
    /// Reads `count` neighbouring numbers, each of one, two or four `bytes`.
    Load {
        dst: Reg,
        from: Address,
        bytes: u8,
        count: u32,
    },
    /// Writes the low `bytes` of a word.
    Store {
        src: Reg,
        to: Address,
        bytes: u8,
    },
    Atomic(Box<Atomic>),
    /// The elements of a runtime array that end in its buffer, or else those that start there.
    ArrayLength {
        dst: Reg,
        array: Address,
        stride: u32,
        are_whole: bool,
    },
    ReadImage(Box<ImageRead>),
    WriteImage(Box<ImageWrite>),
    /// Gives each active lane something made of `src` in the active lanes of its subgroup.
    AcrossSubgroup {
        dst: Reg,
        src: Reg,
        how: Across,
    },
    /// Reads `src` from another lane of the quad: the one numbered `(lane & keep) | set` in its
    /// chunk. See [`QUAD_X`] and [`QUAD_Y`].
    QuadSwizzle {
        dst: Reg,
        src: Reg,
        keep: u8,
        set: u8,
    },
    /// Adds a vertex with the current outputs to this stream, in active lanes.
    EmitVertex(usize),
    /// Ends the strip of this stream, in active lanes.
    EndPrimitive(usize),
    /// Turns the active lanes into helpers.
    Demote,
    IsHelper {
        dst: Reg,
    },
    /// Whether a part of the lane's quad is not active.
    IsTorn {
        dst: Reg,
    },
    /// Records that the active lanes leave the loop at this index of [`Program::loops`].
    LeaveLoop(u32),
    Watch(Box<Watch>),
}

/// The bytes in a register.
pub(super) const WORD_BYTES: u32 = 4;

/// The byte `index + offset` of the buffer in a resource slot. It need not be aligned.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) slot: Reg,
    pub(super) index: Reg,
    pub(super) offset: u32,
    /// Whether `index` and `slot` are instead the low and the high word of a device address.
    pub(super) is_physical: bool,
}

/// A handle has an image's resource slot below this bit, and from it up that of a separate sampler.
/// Where that is 0, the sampler is in the image's slot.
pub(super) const SAMPLER_SHIFT: u32 = limits::DESCRIPTORS.maximum.ilog2();

/// Reads four words from the image of a handle.
pub(super) struct ImageRead {
    pub(super) dst: Reg,
    pub(super) handle: Reg,
    pub(super) reading: Reading,
}

/// What an [`ImageRead`] gives.
pub(super) enum Reading {
    Texel(TexelAt),
    Sample(LookupAt),
    Gather {
        at: LookupAt,
        channel: Reg,
        /// An offset for each of the four texels.
        offsets: Option<[[Reg; 2]; 4]>,
    },
    Lod(LookupAt),
    Size {
        level: Reg,
    },
    Levels,
    Samples,
}

/// Writes a texel of the image of a handle.
pub(super) struct ImageWrite {
    pub(super) handle: Reg,
    pub(super) at: TexelAt,
    pub(super) src: [Reg; 4],
    /// Where the old first channel goes, and how it is combined with `src`.
    pub(super) atomic: Option<(Reg, Update)>,
}

/// A texel by integer coordinates.
#[derive(Clone, Copy)]
pub(super) struct TexelAt {
    pub(super) coordinates: [Reg; 3],
    pub(super) level: Reg,
    pub(super) sample: Reg,
}

/// The operands of an instruction that uses a sampler.
pub(super) struct LookupAt {
    pub(super) coordinates: [Reg; 4],
    pub(super) offset: [Reg; 3],
    pub(super) reference: Option<Reg>,
    /// Without them `bias` is the level of detail.
    pub(super) slopes: Option<Slopes>,
    pub(super) bias: Reg,
    pub(super) min_lod: Option<Reg>,
}

/// How the coordinates of a lookup change along x and y.
#[derive(Clone, Copy)]
pub(super) enum Slopes {
    Given([[Reg; 3]; 2]),
    /// The fine derivatives of the first `count`, in quads whose lanes differ in these two bits.
    InQuad {
        axes: [u8; 2],
        count: usize,
    },
}

/// What an [`Instr::AcrossSubgroup`] gives.
pub(super) enum Across {
    /// Four words, with a bit for each invocation in which the word is not zero.
    Ballot,
    /// The word of the first invocation.
    First,
    /// The word of the invocation whose number is in this register, or zero if it is not active.
    Invocation(Reg),
    Combine(Box<Combination>),
}

/// A reduction or a scan, in the order of the invocations.
pub(super) struct Combination {
    pub(super) kernel: &'static Kernel,
    /// The high word of a 64-bit operand.
    pub(super) high: Reg,
    /// The size of the groups that are combined: a power of two, and at most a subgroup.
    pub(super) cluster: u32,
    pub(super) span: Span,
}

/// The invocations of a cluster whose values one of them gets.
#[derive(Clone, Copy)]
pub(super) enum Span {
    All,
    UpToOwn,
    /// The first gets this identity.
    BeforeOwn(u64),
}

/// An atomic update, which gives the old value. Operands are a low and a high word.
#[derive(Clone, Copy)]
pub(super) struct Atomic {
    pub(super) dst: Reg,
    pub(super) at: Address,
    /// Two, four or eight.
    pub(super) bytes: u8,
    pub(super) update: Update,
    pub(super) value: [Reg; 2],
}

/// How an [`Atomic`] makes the new value.
#[derive(Clone, Copy)]
pub(super) enum Update {
    Exchange,
    CompareExchange([Reg; 2]),
    /// Applies the operation to the old value and the operand.
    Combine(&'static Kernel),
}

/// The bit of a fragment's lane number that tells its column within its quad.
pub(super) const QUAD_X: u8 = 1;
/// The bit of a fragment's lane number that tells its row within its quad.
pub(super) const QUAD_Y: u8 = 8;
/// The same in a compute shader, whose quads are four neighbouring lanes.
pub(super) const COMPUTE_QUAD_Y: u8 = 2;

/// The resource slot of a workgroup's shared memory. Slot 0, that of a null pointer, stays empty.
pub(super) const SHARED_SLOT: u32 = 1;
/// The resource slot of the push constants.
pub(super) const PUSH_CONSTANT_SLOT: u32 = 2;
/// The first resource slot that descriptors fill.
pub(super) const FIRST_DESCRIPTOR_SLOT: u32 = 3;

/// The set of input attachments, whatever the module says. Each has its index as its binding.
pub(super) const ATTACHMENT_SET: u32 = u32::MAX;

/// The resource slots of one descriptor binding, one for each array element.
pub(super) struct Binding {
    pub(super) set: u32,
    pub(super) binding: u32,
    /// Runtime arrays take turns at the slots that the others leave, so the used ones stay few.
    pub(super) slots: StepBy<Range<u32>>,
    pub(super) is_runtime_array: bool,
}

/// A loop whose back edges are counted.
pub(super) struct CountedLoop {
    /// The label id of its header.
    pub(super) header: u32,
    /// Zero outside the loop. Inside it, one more than the back edges taken.
    pub(super) counter: Reg,
}

/// One word of a stage's inputs or outputs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Port {
    pub(super) slot: Slot,
    /// For an output of a tessellation control shader, the number of a word of shared memory.
    pub(super) reg: Reg,
    pub(super) per_vertex: Option<PerVertex>,
    pub(super) capture: Option<Capture>,
    pub(super) sampling: Sampling,
    pub(super) interpolation: Interpolation,
}

impl Port {
    /// Its register for one vertex of a primitive or patch.
    pub(super) fn reg_at(&self, vertex: u32) -> Reg {
        let distance = |array: PerVertex| vertex.min(array.count - 1) * array.stride;
        self.reg.plus(self.per_vertex.map_or(0, distance))
    }
}

/// How a [`Port`] repeats for each vertex of a primitive or patch.
#[derive(Clone, Copy, Debug)]
pub(super) struct PerVertex {
    pub(super) count: u32,
    /// The registers from one vertex to the next.
    pub(super) stride: u32,
}

/// Where transform feedback records an output word. The stride and the offset are in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capture {
    pub(super) buffer: u32,
    pub(super) stride: u32,
    pub(super) offset: u32,
    pub(super) stream: u32,
}

/// What a [`Port`] connects to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    /// A location and one of its four components.
    Location(u32, u32),
    /// The same for a whole patch.
    Patch(u32, u32),
    /// The same for the second source of a blend.
    SecondSource(u32, u32),
    /// How far a sample lies from the centre of its pixel: by sample and axis.
    SampleOffset(u8, u8),
    /// A built-in variable and one of its words.
    BuiltIn(BuiltIn, u32),
}

/// How a fragment input varies over a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interpolation {
    Perspective,
    Linear,
    Flat,
    /// Not at all: it is the output of this one of the primitive's vertices.
    Vertex(u8),
}

/// Where in its pixel a fragment input is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Sampling {
    #[default]
    Centre,
    Centroid,
    Sample,
    /// At the centre, even when the shader runs for each sample.
    Origin,
    /// A varying is the ratio of two planes, from which code can get it at any offset from its
    /// origin. This is the upper plane's change for each pixel along x (1) or y (2).
    Numerator(u8),
    /// The same for the lower plane, or its value at the centre (0).
    Denominator(u8),
}
