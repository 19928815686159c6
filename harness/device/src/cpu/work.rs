//! What a test's work counts for, against [`limits::WORK`].
//!
//! A unit is one arithmetic instruction over a chunk of lanes. All else is priced at roughly the
//! units that take as long, so that the limit ends any test within seconds, yet at the same point
//! on every machine.

use super::alu::{CHUNK, Op};
use super::bytecode::{Across, Exit, Instr, Program};
use crate::limits;
use crate::{Error, Format, Rect, Result};

/// A draw or dispatch, with what its caller did to prepare it.
pub(super) const COMMAND: u64 = 1 << 10;
/// Clipping and setting up one primitive.
pub(super) const PRIMITIVE: u64 = 256;
/// Finding the pixels of one row of a shape.
pub(super) const ROW: u64 = 16;
/// Testing and writing one fragment.
pub(super) const FRAGMENT: u64 = 2;
/// Blending one fragment into one attachment, or merging it in another way.
pub(super) const MERGE: u64 = 32;
/// A sample that is written or resolved on its own.
pub(super) const SAMPLE: u64 = 16;
/// A texel that the caller writes or an area of one colour that it reads, with the caller's part.
pub(super) const TRANSFER: u64 = 64;
/// Reading a texel for each lane of a chunk, and mixing it in.
pub(super) const TEXELS: u64 = 20;
/// Finding a chunk's levels of detail from slopes.
pub(super) const DETAIL: u64 = 48;
/// Finding a chunk's texels beyond the edges of a cube's faces.
pub(super) const CUBE_EDGE: u64 = 64;
/// A chunk of lanes that are handled one by one.
const EACH_LANE: u64 = 2 * CHUNK as u64;

/// The work that a test may still do.
#[derive(Clone)]
pub(super) struct Work {
    left: u64,
    maximum: u64,
}

impl Work {
    pub(super) fn new(maximum: u64) -> Self {
        let left = maximum;
        Self { left, maximum }
    }

    pub(super) fn left(&self) -> u64 {
        self.left
    }

    #[inline]
    pub(super) fn spend(&mut self, units: u64) -> Result<()> {
        let Some(left) = self.left.checked_sub(units) else {
            let maximum = self.maximum;
            return Err(Error::WorkLimit { maximum });
        };
        self.left = left;
        Ok(())
    }
}

impl Default for Work {
    fn default() -> Self {
        Self::new(limits::WORK.maximum)
    }
}

/// Setting pixels to one value, or finding that they have one. Memory bounds the speed of both.
pub(super) fn of_fill(rect: Rect, format: Format) -> u64 {
    of_copy(rect.area() as usize * format.texel_size())
}

/// Making bytes and writing them to a buffer.
pub(super) fn of_copy(bytes: usize) -> u64 {
    bytes as u64 / 16
}

/// Looking at one image with so many chunks, besides what [`TEXELS`] and its like count.
pub(super) fn of_lookup(chunks: usize) -> u64 {
    192 + 24 * chunks as u64
}

/// Starting a batch, giving it its inputs and taking its outputs.
pub(super) fn of_batch(program: &Program, chunks: u64) -> u64 {
    let cleared = program.initial.len() as u64 + u64::from(program.shared_words);
    let ports = (program.inputs.len() + program.outputs.len()) as u64;
    64 + cleared / 4 + ports * chunks * CHUNK as u64
}

/// What an operation takes over one chunk, beyond the unit of its instruction.
pub(super) fn of_operation(op: Op) -> u64 {
    use Op::*;
    match op {
        Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | FRem => {
            4 * EACH_LANE
        }
        WordDiv | WordMod => 8,
        Pow | UDiv | UMod | SDiv | SRem | SMod | FMod | Ldexp => EACH_LANE,
        Sin | Cos | Exp2 | Log2 | Exp | Log => 12,
        FDiv | Sqrt | InverseSqrt => 3,
        _ => 0,
    }
}

/// The same for an operation that has a form of its own for halves.
pub(super) fn of_half_operation(op: Op) -> u64 {
    match of_operation(op) {
        0 => 2,
        _ => 4 * EACH_LANE,
    }
}

/// What a batch multiplies the work of each block by. Fetching an instruction takes as long as three chunks.
pub(super) fn of_width(chunks: u64) -> u64 {
    chunks + 3
}

/// What the work of a program's blocks is multiplied by, since huge code outgrows the caches.
pub(super) fn slowness(instructions: usize) -> u64 {
    if instructions > 1 << 14 { 3 } else { 1 }
}

/// Leaving a block, for one chunk.
pub(super) fn of_exit(exit: &Exit) -> u64 {
    match exit {
        Exit::Switch(_) => 4 * EACH_LANE,
        _ => 1,
    }
}

/// One instruction over one chunk.
pub(super) fn of_instruction(instr: &Instr) -> u64 {
    match *instr {
        Instr::WriteImage(_) => 16 * EACH_LANE,
        Instr::Atomic(_) => 8 * EACH_LANE,
        Instr::Store { .. } | Instr::EmitVertex(_) | Instr::EndPrimitive(_) => 2 * EACH_LANE,
        Instr::AcrossSubgroup {
            how: Across::Combine(_),
            ..
        } => 2 * EACH_LANE,
        Instr::AcrossSubgroup { .. } => EACH_LANE,
        // These mostly have the same address in all lanes, and then cost next to nothing.
        Instr::LoadIndexed { .. } | Instr::StoreIndexed { .. } => EACH_LANE / 8,
        Instr::Load { count, .. } => u64::from(count) * EACH_LANE / 8,
        // Looking at a test must not bring it any nearer to the limit.
        Instr::Watch(_) => 0,
        Instr::Zero { count, .. } => 1 + u64::from(count) / 8,
        _ => 1,
    }
}
