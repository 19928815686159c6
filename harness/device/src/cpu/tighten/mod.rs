//! Makes bytecode quicker, once it is known to run for many lanes.
//!
//! The decoder gives every value a register of its own, so that nearly each instruction stores a row
//! which has left the first-level cache. Here the values that never leave their block lose their
//! copies, stay in the processor's registers from one operation to the next, or take turns at a few
//! rows. [`exits`] changes the order of blocks. No result changes, and each run of a block
//! counts for what it did before. A block that is put off runs less often, and so adds less work.

mod exits;

use std::{mem, ptr};

use smallvec::SmallVec;

use super::alu::{MAX_INPUTS, Op};
use super::bytecode::{Block, Exit, Instr, Program, Reg};

/// An operation, the operands that may be the result of another, that other, and the two as one.
/// It takes the operands of the inner operation first.
const CHAINS: &[(Op, &[usize], Op, Op)] = &[
    (Op::FAdd, &[0, 1], Op::FMul, Op::MulAdd),
    (Op::FAdd, &[0, 1], Op::FAdd, Op::AddAdd),
    (Op::FSub, &[0], Op::FMul, Op::MulSub),
    (Op::FSub, &[1], Op::FMul, Op::MulSubFrom),
    (Op::FMul, &[0, 1], Op::FMul, Op::MulMul),
    (Op::FMul, &[0, 1], Op::FAdd, Op::AddMul),
    (Op::FMul, &[0, 1], Op::FSub, Op::SubMul),
    (Op::MulAdd, &[2], Op::FMul, Op::MulAddMul),
    (Op::MulSub, &[2], Op::FMul, Op::MulSubFromMul),
    (Op::IAdd, &[0, 1], Op::IMul, Op::IMulAdd),
];

pub(super) fn tighten(program: &mut Program) {
    join_blocks(program);
    drop_copies(program);
    chain_operations(program);
    share_rows(program);
    if program.has_anonymous_lanes() {
        exits::postpone(&mut program.blocks);
    }
}

/// Moves into each block the next one, if only its jump goes there. The emptied one never runs.
fn join_blocks(program: &mut Program) {
    let blocks = &mut program.blocks;
    let mut entries = vec![0u32; blocks.len() + 1];
    for (id, block) in (0..).zip(&*blocks) {
        block
            .exit
            .each_target(id, |target| entries[target as usize] += 1);
    }
    for next in (1..blocks.len()).rev() {
        let [block, later] = blocks
            .get_disjoint_mut([next - 1, next])
            .expect("they are two");
        // A call returns to the block after its own.
        let can_move = entries[next] == 1 && !matches!(later.exit, Exit::Call(_));
        if can_move && matches!(block.exit, Exit::Jump(target) if target as usize == next) {
            block.code.end = later.code.end;
            later.code.start = later.code.end;
            block.executed = block.executed.saturating_add(later.executed);
            block.steps = block.steps.saturating_add(later.steps);
            block.work += later.work;
            block.exit = mem::replace(&mut later.exit, Exit::Return);
        }
    }
}

/// How a program uses one register.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// The instructions that give it a value of its own. Variables have none.
    definitions: u32,
    /// The last of those, and the last instruction that reads it.
    defined_at: usize,
    last_read: usize,
    reads: u32,
    /// Whether anything reads it but a [plain operand](Instr::plain_operands) later in its block.
    escapes: bool,
}

impl Usage {
    fn of_all(program: &mut Program) -> Vec<Self> {
        let mut all = vec![Self::default(); program.initial.len()];
        for block in &program.blocks {
            let start = block.code.start as usize;
            for at in block.indices() {
                let instr = &mut program.code[at];
                for reg in instr.plain_operands() {
                    let usage = &mut all[reg.index()];
                    usage.escapes |= usage.definitions == 0 || usage.defined_at < start;
                    usage.reads += 1;
                    usage.last_read = at;
                }
                instr.each_other_operand(|reg| all[reg.index()].escapes = true);
                for usage in &mut all[instr.values()] {
                    usage.definitions += 1;
                    usage.defined_at = at;
                }
            }
            block
                .exit
                .each_operand(|reg| all[reg.index()].escapes = true);
        }
        all
    }

    /// Whether it holds a value from one instruction to some later ones of the same block.
    fn is_local(&self) -> bool {
        self.definitions == 1 && !self.escapes
    }
}

/// Drops each [`Instr::Assign`] to a local register whose idle lanes have no say in anything.
fn drop_copies(program: &mut Program) {
    let usage = Usage::of_all(program);
    // A pure operation runs in idle lanes too, where it must give what it gave before.
    let mut idle_lanes_matter: Vec<bool> = usage.iter().map(|it| !it.is_local()).collect();
    for instr in program.code.iter_mut().rev() {
        let is_masked = matches!(instr, Instr::Assign { .. });
        let results = &idle_lanes_matter[instr.values()];
        if !is_masked && (results.is_empty() || results.contains(&true)) {
            for reg in instr.plain_operands() {
                idle_lanes_matter[reg.index()] = true;
            }
        }
    }
    let mut names: Vec<Reg> = (0..usage.len() as u32).map(Reg).collect();
    retain(program, |_, instr| {
        for reg in instr.plain_operands() {
            *reg = names[reg.index()];
        }
        match *instr {
            Instr::Assign { dst, src }
                if !idle_lanes_matter[dst.index()] && usage[src.index()].definitions == 1 =>
            {
                names[dst.index()] = src;
                false
            }
            _ => true,
        }
    });
}

/// Makes one operation of two, wherever only the second reads the result of the first.
fn chain_operations(program: &mut Program) {
    let usage = Usage::of_all(program);
    let code = &mut program.code;
    let mut is_absorbed = vec![false; code.len()];
    // Only phis and variables change, and the inner operation must not move past that.
    let mut last_change = 0;
    for at in 0..code.len() {
        if code[at].may_change_registers(|reg| usage[reg.index()].definitions > 1) {
            last_change = at;
        }
        for &(outer, positions, inner, both) in CHAINS {
            for &position in positions {
                let Some((dst, mut operands)) = operation(&code[at], outer) else {
                    break;
                };
                let link = usage[operands.remove(position).index()];
                let can_move = link.is_local() && link.reads == 1 && link.defined_at >= last_change;
                let Some((_, first)) =
                    operation(&code[link.defined_at], inner).filter(|_| can_move)
                else {
                    continue;
                };
                let mut all = first.into_iter().chain(operands);
                let src = [(); MAX_INPUTS].map(|()| all.next().unwrap_or(Reg::ZERO));
                let kernel = both.kernel(false);
                code[at] = Instr::Alu { kernel, dst, src };
                is_absorbed[link.defined_at] = true;
            }
        }
    }
    retain(program, |at, _| !is_absorbed[at]);
}

/// The result and the operands of an instruction, if it is the 32-bit form of this operation.
fn operation(instr: &Instr, op: Op) -> Option<(Reg, SmallVec<[Reg; MAX_INPUTS]>)> {
    match *instr {
        Instr::Alu {
            kernel,
            dst,
            ref src,
        } if ptr::eq(kernel, op.kernel(false)) => Some((dst, src[..kernel.inputs].into())),
        _ => None,
    }
}

/// Moves local values to [temporary](Program::temporaries) registers, the one freed last first.
fn share_rows(program: &mut Program) {
    let usage = Usage::of_all(program);
    let lasting = usage.len() as u32;
    let mut names: Vec<Reg> = (0..lasting).map(Reg).collect();
    let mut free = Vec::new();
    for (at, instr) in program.code.iter_mut().enumerate() {
        let freed = free.len();
        for reg in instr.plain_operands() {
            let name = names[reg.index()];
            if name != *reg && usage[reg.index()].last_read == at && !free[freed..].contains(&name)
            {
                free.push(name);
            }
            *reg = name;
        }
        if let Some(dst) = instr
            .pure_result()
            .filter(|dst| usage[dst.index()].is_local())
        {
            let name = free.pop().unwrap_or_else(|| {
                program.temporaries += 1;
                Reg(lasting + program.temporaries - 1)
            });
            names[dst.index()] = name;
            *dst = name;
        }
    }
}

/// Keeps the instructions that `keep` asks for. It gets each in turn, with its index.
fn retain(program: &mut Program, mut keep: impl FnMut(usize, &mut Instr) -> bool) {
    // The number that is kept before each index.
    let mut before = vec![0];
    program.code.retain_mut(|instr| {
        let at = before.len() - 1;
        let is_kept = keep(at, instr);
        before.push(before[at] + u32::from(is_kept));
        is_kept
    });
    for Block { code, .. } in &mut program.blocks {
        *code = before[code.start as usize]..before[code.end as usize];
    }
}
