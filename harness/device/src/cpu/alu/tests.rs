//! Checks of the table against values worked out from SPIR-V's definitions, and of the row loops
//! against the table.

use super::{Bits, CHUNK, Chunk, Isa, MAX_INPUTS, Op, Rows, VARYING, Vectors};
use crate::cpu::bytecode::Reg;

const POISON: u32 = 0x5bad_c0de;
const NAN: u32 = 0x7fc0_0000;

fn narrow(op: Op, words: &[u32]) -> u32 {
    let mut arguments = [0; MAX_INPUTS];
    arguments[..words.len()].copy_from_slice(words);
    (op.kernel(false).lane)(&arguments) as u32
}

fn float<const N: usize>(op: Op, operands: [f32; N]) -> u32 {
    narrow(op, &operands.map(f32::to_bits))
}

fn wide<const N: usize>(op: Op, operands: [u64; N]) -> u64 {
    let word = |at: usize| {
        operands
            .get(at / 2)
            .map_or(0, |bits| (bits >> (at % 2 * 32)) as u32)
    };
    (op.kernel(true).lane)(&std::array::from_fn(word))
}

#[test]
fn what_spirv_leaves_undefined_is_unlike_hardware() {
    let min = i32::MIN as u32;
    for op in [Op::Shl, Op::UShr, Op::SShr] {
        assert_eq!(narrow(op, &[8, 32]), POISON);
        assert_eq!(wide(op, [8, 64]) as u32, POISON);
    }
    for op in [
        Op::UDiv,
        Op::UMod,
        Op::SDiv,
        Op::SRem,
        Op::SMod,
        Op::WordDiv,
        Op::WordMod,
    ] {
        assert_eq!(narrow(op, &[7, 0]), POISON);
    }
    assert_eq!(narrow(Op::SDiv, &[min, u32::MAX]), POISON);
    assert_eq!(narrow(Op::SRem, &[min, u32::MAX]), POISON);
    for value in [f32::NAN, 2_147_483_648.0, -2_147_483_904.0] {
        assert_eq!(float(Op::FToS32, [value]), POISON);
    }
    assert_eq!(float(Op::FToU32, [-1.0]), POISON);
    assert_eq!(float(Op::FMin, [1.0, f32::NAN]), NAN);
    assert_eq!(float(Op::FMax, [f32::NAN, 1.0]), NAN);
}

#[test]
fn the_edges_of_what_is_defined_are_right() {
    assert_eq!(narrow(Op::Shl, &[1, 31]), 1 << 31);
    assert_eq!(wide(Op::SShr, [1 << 63, 63]), u64::MAX);
    assert_eq!(float(Op::FToS32, [-2_147_483_648.0]), 1 << 31);
    assert_eq!(float(Op::FToU32, [-0.9]), 0);
    assert_eq!(float(Op::FToU32, [4_294_967_040.0]), 0xffff_ff00);
    assert_eq!(wide(Op::FToS32, [(-2_147_483_648.9f64).to_bits()]), 1 << 31);
    assert_eq!(wide(Op::FToS64, [(-(2f64.powi(63))).to_bits()]), 1 << 63);
    assert_eq!(narrow(Op::SRem, &[-7i32 as u32, 3]), -1i32 as u32);
    assert_eq!(narrow(Op::SMod, &[-7i32 as u32, 3]), 2);
    assert_eq!(narrow(Op::SExtract, &[0xf0, 4, 4]), u32::MAX);
    assert_eq!(narrow(Op::SExtract, &[u32::MAX, 32, 0]), 0);
    assert_eq!(narrow(Op::Insert, &[1, 0xabcd_0000, 0, 32]), 0xabcd_0000);
    assert_eq!(float(Op::NMin, [f32::NAN, 1.0]), 1f32.to_bits());
    assert_eq!(float(Op::NMin, [0.0, -0.0]), (-0f32).to_bits());
    assert_eq!(float(Op::NMax, [-0.0, 0.0]), 0);
    assert_eq!(
        float(Op::PackUnorm4x8, [0.5, f32::NAN, 7.0, 0.1]),
        0x1aff_0080
    );
}

#[test]
fn words_divide_as_integers_do() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..20_000 {
        let b = (random.u32(..) >> random.u32(..32)).max(1);
        // Just beside a multiple is where a rounded quotient would be wrong.
        let a = (random.u32(..) / b * b).wrapping_sub(random.u32(..2));
        assert_eq!(narrow(Op::WordDiv, &[a, b]), a / b);
        assert_eq!(narrow(Op::WordMod, &[a, b]), a % b);
    }
}

#[test]
fn arithmetic_is_ieee_with_one_nan() {
    assert_eq!(narrow(Op::FAdd, &[1, 2]), 3, "subnormals are kept");
    assert_eq!(narrow(Op::FMul, &[0xffc1_2345, 0]), NAN);
    assert_eq!(wide(Op::FDiv, [0, 0]), 0x7ff8 << 48);
    assert_eq!(narrow(Op::FNeg, &[0xffc1_2345]), 0x7fc1_2345);
    // (1 + e)(1 - e) - 1 is -e² only if the product is not rounded.
    let e = f32::EPSILON;
    assert_eq!(float(Op::Fma, [1.0 + e, 1.0 - e, -1.0]), (-e * e).to_bits());
}

#[test]
fn every_instruction_set_gives_the_bits_of_a_single_lane() {
    const CHUNKS: usize = 8;
    const EDGES: [u32; 14] = [
        0,
        1,
        31,
        32,
        u32::MAX,
        0x8000_0000,
        0x3f00_0000,
        0x3f80_0000,
        0xbfc0_0000,
        0x4f00_0000,
        0x7f80_0000,
        0xffc0_0001,
        0x41e0_0000,
        0x7ff0_0000,
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let mut word = || {
        if random.bool() {
            random.u32(..)
        } else {
            EDGES[random.usize(..EDGES.len())]
        }
    };
    let storage = (0..(MAX_INPUTS + 2) * CHUNKS).map(|_| Chunk(std::array::from_fn(|_| word())));
    let mut rows = Rows {
        states: vec![0; MAX_INPUTS + 2],
        storage: storage.collect(),
        chunks: CHUNKS,
        active: Bits::below(CHUNKS),
        first_temporary: 0,
    };
    rows.reserve();
    let src = [0, 1, 2, 3, 4, 5].map(Reg);
    let dst = Reg(MAX_INPUTS as u32);
    let get = |rows: &Rows, reg: Reg, lane: usize| match rows.states[reg.index()] {
        VARYING => rows.storage[reg.index() * CHUNKS + lane / CHUNK].0[lane % CHUNK],
        value => value as u32,
    };

    let kernels = Op::ALL.iter().flat_map(|&op| {
        let kernels = [op.kernel(false), op.kernel(true)].into_iter();
        kernels.chain(op.half_kernel()).map(move |it| (op, it))
    });
    for (op, kernel) in kernels {
        // Each bit says whether an input is uniform.
        for uniform in 0..1 << kernel.inputs {
            for (input, state) in rows.states[..MAX_INPUTS].iter_mut().enumerate() {
                let is_uniform = (uniform >> input) & 1 != 0;
                *state = if is_uniform { word().into() } else { VARYING };
            }
            for isa in [Isa::Baseline, Isa::Avx2, Isa::Avx512] {
                rows.states[dst.index()..].fill(0);
                kernel.run(Vectors::at_most(isa), &mut rows, dst, &src);
                for lane in 0..CHUNKS * CHUNK {
                    let arguments = src.map(|reg| get(&rows, reg, lane));
                    let [low, high] = [dst, dst.plus(1)].map(|reg| get(&rows, reg, lane));
                    assert_eq!(
                        u64::from(low) | (u64::from(high) << 32),
                        (kernel.lane)(&arguments),
                        "{op:?} {isa:?} {arguments:x?}"
                    );
                }
            }
        }
    }
}
