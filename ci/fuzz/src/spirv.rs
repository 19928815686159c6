//! Mutations of SPIR-V's instructions, which keep their lengths right.

use fastrand::Rng;

use crate::{graft, rearrange};

const HEADER_BYTES: usize = 20;

/// The byte of the header by which the target picks its options.
const GENERATOR: usize = 8;

/// The core's opcodes are below this.
const OPCODES: u32 = 404;

/// Numbers at which sizes, counts and offsets tend to go wrong.
const EDGES: [u32; 8] = [
    0,
    255,
    1 << 16,
    1 << 20,
    1 << 30,
    (1 << 31) - 1,
    1 << 31,
    u32::MAX,
];

#[derive(Clone)]
struct Inst {
    opcode: u32,
    operands: Vec<u32>,
}

/// Changes one instruction of a module, their order, or how it is compiled.
pub fn mutate(bytes: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut insts = instructions(bytes)?;
    let other = rng.choice(&insts)?.clone();
    let inst = rng.choice(&mut insts)?;
    let mut header = bytes[..HEADER_BYTES].to_vec();
    match rng.u8(..13) {
        0..=1 => rearrange(&mut insts, rng)?,
        2 => rearrange(&mut inst.operands, rng)?,
        3 => inst.opcode = other.opcode,
        4 => inst.opcode = nearby(inst.opcode, rng) & 0xffff,
        5 => inst.opcode = rng.u32(..OPCODES),
        6 => *rng.choice(&mut inst.operands)? = rng.choice(EDGES)?,
        7 => *rng.choice(&mut inst.operands)? = rng.u32(..64),
        8..=9 => *rng.choice(&mut inst.operands)? = rng.choice(other.operands)?,
        10 => header[GENERATOR] = rng.u8(..8),
        _ => {
            let operand = rng.choice(&mut inst.operands)?;
            *operand = nearby(*operand, rng);
        }
    }
    Some(module(&header, &insts))
}

/// Gives one module some instructions of another.
pub fn cross(one: &[u8], other: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut insts = instructions(one)?;
    graft(&mut insts, &instructions(other)?, rng)?;
    Some(module(&one[..HEADER_BYTES], &insts))
}

fn nearby(word: u32, rng: &mut Rng) -> u32 {
    word.wrapping_add_signed(rng.i32(-4..=4))
}

fn instructions(bytes: &[u8]) -> Option<Vec<Inst>> {
    let words = bytes.get(HEADER_BYTES..)?.as_chunks().0.iter();
    let mut words = words.map(|&word| u32::from_le_bytes(word));
    let mut insts = Vec::new();
    while let Some(first) = words.next() {
        let count = (first >> 16).checked_sub(1)?;
        insts.push(Inst {
            opcode: first & 0xffff,
            operands: words.by_ref().take(count as usize).collect(),
        });
    }
    Some(insts)
}

fn module(header: &[u8], insts: &[Inst]) -> Vec<u8> {
    let mut bytes = header.to_vec();
    for Inst { opcode, operands } in insts {
        let first = (operands.len() as u32 + 1) << 16 | opcode;
        bytes.extend(first.to_le_bytes());
        bytes.extend(operands.iter().flat_map(|word| word.to_le_bytes()));
    }
    bytes
}
