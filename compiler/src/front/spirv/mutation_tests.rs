//! Damaged modules get an error or compile to valid IR, and never cause a panic.
//!
//! `SNOUT_MUTATIONS` sets how many are tried of each module.

use fastrand::Rng;
use snout_spirv::{Header, Version};

use crate::{Api, CompileError, Pipeline, ProgramSource, Stage, UnitSource, Variant, compile};

/// The fuzz target starts from these too.
const SEEDS: [(Stage, &str); 2] = [
    (Stage::Fragment, include_str!("seeds/fragment.spvasm")),
    (Stage::Compute, include_str!("seeds/compute.spvasm")),
];

/// The words of each instruction.
fn instructions(mut words: &[u32]) -> Vec<Vec<u32>> {
    let next = || {
        Some(
            words
                .split_off(..(*words.first()? >> 16) as usize)?
                .to_vec(),
        )
    };
    std::iter::from_fn(next).collect()
}

/// Most changes keep the instructions whole, so that they get past the reader.
fn mutate(all: &mut Vec<Vec<u32>>, bound: u32, rng: &mut Rng) {
    let index = rng.usize(..all.len());
    let other = rng.usize(..all.len());
    let operand = rng.usize(..all[index].len());
    match rng.u8(..10) {
        0 => drop(all.remove(index)),
        1 => all.insert(index, all[other].clone()),
        2 => all.swap(index, other),
        3 => all[index][0] = all[index][0] & !0xffff | rng.u32(..420),
        4 => all[index].truncate(operand.max(1)),
        5 => all[index][operand] = [0, 1 << 20, 1 << 31, u32::MAX][rng.usize(..4)],
        6 => all[index][operand] = all[index][operand].wrapping_add_signed(rng.i32(-3..=3)),
        _ => all[index][operand] = rng.u32(..bound),
    }
}

fn compiles(stage: Stage, words: &[u32], round: u64) -> bool {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let unit = UnitSource::binary(stage, &bytes, "main");
    let source = ProgramSource::new(Api::Vulkan).unit(unit).separable(true);
    match compile(&source, &Pipeline::standard().validate(true)) {
        Ok(program) => {
            let emitted = program.shaders[0].spirv(&Variant::default());
            let counted = crate::count_spirv(stage, &emitted);
            assert!(counted.is_ok(), "round {round}: {counted:?}");
            true
        }
        Err(error @ CompileError::Internal { .. }) => panic!("round {round}: {error}"),
        Err(_) => false,
    }
}

#[test]
fn damaged_code_never_panics() {
    for (stage, text) in SEEDS {
        damage(
            stage,
            &snout_spirv::assemble(text, Version::new(1, 3)).unwrap(),
        );
    }
}

fn damage(stage: Stage, whole: &[u32]) {
    assert!(compiles(stage, whole, 0));
    let (header, rest) = whole.split_at(Header::WORDS);
    let bound = Header::read(header).unwrap().bound;
    let rounds = std::env::var("SNOUT_MUTATIONS").map_or(1_500, |it| it.parse().unwrap());
    let mut compiled = 0;
    for round in 1..=rounds {
        let mut rng = Rng::with_seed(round);
        let mut all = instructions(rest);
        for _ in 0..rng.u8(1..=2) {
            mutate(&mut all, bound, &mut rng);
        }
        let mut words = header.to_vec();
        for mut instruction in all {
            instruction[0] = (instruction.len() as u32) << 16 | instruction[0] & 0xffff;
            words.extend(instruction);
        }
        compiled += u64::from(compiles(stage, &words, round));
    }
    assert!((rounds / 100..rounds / 2).contains(&compiled), "{compiled}");
}

#[test]
fn a_module_that_is_cut_short_is_refused() {
    let (stage, text) = SEEDS[0];
    let whole = snout_spirv::assemble(text, Version::new(1, 3)).unwrap();
    for length in 0..whole.len() {
        assert!(!compiles(stage, &whole[..length], 0), "{length}");
    }
}
