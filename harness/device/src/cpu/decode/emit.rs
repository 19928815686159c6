//! Writing bytecode: registers, instructions and blocks.

use super::invalid;
use crate::Result;
use crate::cpu::alu::{Kernel, MAX_INPUTS, Op, half_bits};
use crate::cpu::bytecode::{Block, BlockId, Exit, Instr, Reg};
use crate::cpu::work;
use crate::limits;

/// A number in one or two words. A Boolean counts as 32 bits.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    /// The low and the high word. Unless it is wide, that is [`Reg::ZERO`].
    pub(super) regs: [Reg; 2],
    pub(super) bits: u8,
}

impl Scalar {
    /// The value in `first` and, if it is wide, the register after it.
    pub(super) fn starting_at(first: Reg, bits: u8) -> Self {
        let high = if bits > 32 { first.plus(1) } else { Reg::ZERO };
        Self {
            regs: [first, high],
            bits,
        }
    }

    /// The 64-bit value in a low and a high word.
    pub(super) fn wide(regs: [Reg; 2]) -> Self {
        Self { regs, bits: 64 }
    }

    pub(super) fn is_wide(self) -> bool {
        self.bits > 32
    }

    pub(super) fn low(self) -> Reg {
        self.regs[0]
    }

    pub(super) fn words(&self) -> &[Reg] {
        &self.regs[..1 + usize::from(self.is_wide())]
    }
}

impl From<Reg> for Scalar {
    fn from(reg: Reg) -> Self {
        Self::starting_at(reg, 32)
    }
}

/// The greatest unsigned number of this many bits.
pub(super) fn all_ones(bits: u8) -> u64 {
    !u64::MAX.unbounded_shl(bits.into())
}

/// The nearest float of this many bits.
pub(super) fn float_bits(value: f64, bits: u8) -> u64 {
    match bits {
        64 => value.to_bits(),
        32 => (value as f32).to_bits().into(),
        _ => half_bits(value).into(),
    }
}

/// Stands for a block until all blocks have their places.
pub(super) type Label = u32;

/// The bytecode of a shader as it grows.
pub(super) struct Emitter {
    pub(super) code: Vec<Instr>,
    /// Their exits name labels until [`Self::resolve_labels`].
    pub(super) blocks: Vec<Block>,
    /// What each register holds when an invocation starts.
    pub(super) initial: Vec<u32>,
    pub(super) is_constant: Vec<bool>,
    places: Vec<BlockId>,
    /// The operations of the current block so far, as `executed` counts them.
    executed: u32,
    /// What the slow ones among them add to its [`work`].
    slow_work: u64,
    /// Whether the current block may run again while some lanes wait after a loop.
    pub(super) in_loop: bool,
    /// Whether operations are computed at once, for specialisation constants.
    pub(super) folding: bool,
    /// An operation was given operands of the wrong size. Noting it keeps formulas free of `?`.
    misfit: bool,
}

impl Emitter {
    /// An emitter with room for a module of this many words.
    pub(super) fn new(module_words: usize) -> Self {
        let registers = Reg::RESERVED as usize + module_words / 3;
        let mut emitter = Self {
            code: Vec::with_capacity(module_words / 4),
            blocks: Vec::new(),
            initial: Vec::with_capacity(registers),
            is_constant: Vec::with_capacity(registers),
            places: Vec::new(),
            executed: 0,
            slow_work: 0,
            in_loop: false,
            folding: false,
            misfit: false,
        };
        emitter.registers(Reg::RESERVED);
        emitter.initial[Reg::ONE.index()] = 1;
        emitter.is_constant[..=Reg::ONE.index()].fill(true);
        emitter
    }

    /// Fails if what was emitted so far is faulty or too much.
    #[inline]
    pub(super) fn check(&self) -> Result<()> {
        if self.misfit {
            return Err(invalid("an operand has the wrong bit width"));
        }
        limits::SHADER_WORDS.check(self.initial.len())?;
        limits::SHADER_INSTRUCTIONS.check(self.code.len())?;
        Ok(())
    }

    /// Makes `count` neighbouring registers, and gives the first.
    pub(super) fn registers(&mut self, count: u32) -> Reg {
        let first = self.initial.len();
        self.initial.resize(first + count as usize, 0);
        self.is_constant.resize(first + count as usize, false);
        Reg(first as u32)
    }

    pub(super) fn constant(&mut self, value: u32) -> Reg {
        match value {
            0 => Reg::ZERO,
            1 => Reg::ONE,
            _ => {
                self.initial.push(value);
                self.is_constant.push(true);
                Reg(self.initial.len() as u32 - 1)
            }
        }
    }

    /// The low `bits` of a value.
    pub(super) fn scalar_constant(&mut self, value: u64, bits: u8) -> Scalar {
        let value = value & all_ones(bits);
        Scalar {
            regs: [value, value >> 32].map(|word| self.constant(word as u32)),
            bits,
        }
    }

    /// A float of the same width as `like`.
    pub(super) fn float(&mut self, value: f64, like: Scalar) -> Scalar {
        self.scalar_constant(float_bits(value, like.bits), like.bits)
    }

    pub(super) fn constant_value(&self, reg: Reg) -> Option<u32> {
        self.is_constant[reg.index()].then(|| self.initial[reg.index()])
    }

    pub(super) fn push(&mut self, instr: Instr) {
        self.code.push(instr);
    }

    /// Adds to what the current block counts as `executed`.
    pub(super) fn count(&mut self, operations: u32) {
        if !self.folding {
            self.executed = self.executed.saturating_add(operations);
        }
    }

    /// One of the shader's operations, as wide as its first operand.
    pub(super) fn op(&mut self, op: Op, operands: &[Scalar]) -> Scalar {
        self.count(1);
        self.uncounted(op, operands)
    }

    /// An operation that the device needs for itself, such as working out an address.
    pub(super) fn uncounted(&mut self, op: Op, operands: &[Scalar]) -> Scalar {
        match (op, operands) {
            (_, [first, ..]) if first.bits < 32 => self.small_op(op, operands),
            (Op::UDiv | Op::UMod, &[a, b]) if !a.is_wide() => self.divide_words(op, a, b),
            _ => {
                let kernel = op.kernel(operands.first().is_some_and(|first| first.is_wide()));
                self.apply(kernel, operands, work::of_operation(op))
            }
        }
    }

    /// Kernels find their places by unsigned division, so that has faster forms.
    fn divide_words(&mut self, op: Op, a: Scalar, b: Scalar) -> Scalar {
        let power = self
            .constant_value(b.low())
            .filter(|it| it.is_power_of_two());
        let (op, b) = match (op, power) {
            (Op::UDiv, Some(power)) => (Op::UShr, self.constant(power.ilog2()).into()),
            (_, Some(power)) => (Op::And, self.constant(power - 1).into()),
            (Op::UDiv, None) => (Op::WordDiv, b),
            (_, None) => (Op::WordMod, b),
        };
        self.uncounted(op, &[a, b])
    }

    /// Runs a kernel, which takes this much more [`work`] than a simple one.
    pub(super) fn apply(
        &mut self,
        kernel: &'static Kernel,
        operands: &[Scalar],
        slow_work: u64,
    ) -> Scalar {
        let mut src = [Reg::ZERO; MAX_INPUTS];
        let mut inputs = 0;
        for operand in operands {
            for &word in operand.words() {
                src[inputs % MAX_INPUTS] = word;
                inputs += 1;
            }
        }
        self.misfit |= inputs != kernel.inputs;
        let bits = 32 * kernel.outputs as u8;
        if self.folding {
            let value = (kernel.lane)(&src.map(|reg| self.initial[reg.index()]));
            return self.scalar_constant(value, bits);
        }
        let dst = self.registers(kernel.outputs as u32);
        self.slow_work += slow_work;
        self.push(Instr::Alu { kernel, dst, src });
        Scalar::starting_at(dst, bits)
    }

    /// An operation on a word and a constant.
    pub(super) fn with_constant(&mut self, op: Op, word: Reg, value: u32) -> Reg {
        let value = self.constant(value);
        self.word_op(op, [word, value])
    }

    /// An [`uncounted`](Self::uncounted) operation on single words.
    pub(super) fn word_op<const N: usize>(&mut self, op: Op, operands: [Reg; N]) -> Reg {
        self.uncounted(op, &operands.map(Scalar::from)).low()
    }

    /// A count or an index as one word. A wide one that does not fit becomes the largest.
    pub(super) fn narrowed(&mut self, value: Scalar) -> Reg {
        match self.constant_value(value.regs[1]) {
            Some(0) => value.low(),
            _ => self.uncounted(Op::Saturate32, &[value]).low(),
        }
    }

    /// Chooses one word, uncounted.
    pub(super) fn select_word(&mut self, condition: Reg, then: Reg, otherwise: Reg) -> Reg {
        if let Some(value) = self.constant_value(condition) {
            return if value == 0 { otherwise } else { then };
        }
        let dst = self.registers(1);
        let src = [condition, then, otherwise];
        self.push(Instr::Select { dst, src });
        dst
    }

    pub(super) fn select(&mut self, condition: Scalar, then: Scalar, otherwise: Scalar) -> Scalar {
        self.count(1);
        let mut result = then;
        for word in 0..then.words().len() {
            result.regs[word] =
                self.select_word(condition.low(), then.regs[word], otherwise.regs[word]);
        }
        result
    }

    /// Sets a word of a variable, or of anything else that outlives its block, in the active lanes.
    pub(super) fn assign(&mut self, dst: Reg, src: Reg) {
        self.push(Instr::SetVariable { dst, src });
    }

    /// The value that a register has now, which later writes to it will not change.
    pub(super) fn snapshot(&mut self, src: Reg) -> Reg {
        let dst = self.registers(1);
        if self.in_loop {
            self.push(Instr::Assign { dst, src });
        } else {
            self.push(Instr::Move { dst, src });
        }
        dst
    }

    /// The result of an impure instruction, kept for the lanes that leave the loop around it.
    pub(super) fn kept(&mut self, result: Reg) -> Reg {
        if self.in_loop {
            self.snapshot(result)
        } else {
            result
        }
    }

    /// Makes `count` neighbouring labels, and gives the first.
    pub(super) fn labels(&mut self, count: usize) -> Label {
        let first = self.places.len();
        self.places.resize(first + count, 0);
        first as Label
    }

    /// Gives a label to the block that starts now.
    pub(super) fn place(&mut self, label: Label) {
        self.places[label as usize] = self.blocks.len() as BlockId;
    }

    /// Ends a block of the shader.
    pub(super) fn end_block(&mut self, exit: Exit) {
        self.end(exit, 1);
    }

    /// Ends a block that the decoder put on an edge, which takes no step.
    pub(super) fn end_edge(&mut self, target: Label) {
        self.end(Exit::Jump(target), 0);
    }

    fn end(&mut self, exit: Exit, own_steps: u32) {
        let start = self.blocks.last().map_or(0, |block| block.code.end);
        let executed = std::mem::take(&mut self.executed);
        let code = self.code[start as usize..].iter();
        self.blocks.push(Block {
            code: start..self.code.len() as u32,
            executed,
            steps: executed.saturating_add(own_steps),
            work: work::of_exit(&exit)
                + std::mem::take(&mut self.slow_work)
                + code.map(work::of_instruction).sum::<u64>(),
            exit,
        });
    }

    /// Replaces the labels in all exits by their blocks.
    pub(super) fn resolve_labels(&mut self) {
        for block in &mut self.blocks {
            block.exit.retarget(&self.places);
        }
    }
}
