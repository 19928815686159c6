//! Mutations that know the shape of an input. What each target checks is in `snout::fuzzing`.
//!
//! Most changes to single bytes end in the first syntax error. Changes to whole words, lines and
//! instructions get past the parser, to the code that trusts it.

pub mod spirv;
pub mod text;

use std::ops::Range;

use fastrand::Rng;

/// Makes a fuzz target of a check, a mutation and a way to cross two inputs.
#[macro_export]
macro_rules! target {
    ($check:path, $mutate:path, $cross:path) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $check(bytes));

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            let mut rng = fastrand::Rng::with_seed(seed.into());
            match $mutate(&data[..size], &mut rng).filter(|_| rng.u8(..4) != 0) {
                Some(mutant) => $crate::fit(&mutant, &mut data[..most]),
                None => libfuzzer_sys::fuzzer_mutate(data, size, most),
            }
        });

        libfuzzer_sys::fuzz_crossover!(|one: &[u8], other: &[u8], out: &mut [u8], seed: u32| {
            let child = $cross(one, other, &mut fastrand::Rng::with_seed(seed.into()));
            $crate::fit(child.as_deref().unwrap_or(one), out)
        });
    };
}

/// Copies as much as there is room for, and says how much that is.
pub fn fit(bytes: &[u8], room: &mut [u8]) -> usize {
    let size = bytes.len().min(room.len());
    room[..size].copy_from_slice(&bytes[..size]);
    size
}

/// A few neighbouring places in a list of this length.
fn short_run(length: usize, rng: &mut Rng) -> Option<Range<usize>> {
    let start = rng.choice(0..length)?;
    let most = rng.choice([1, 1, 3, 8])?;
    Some(start..length.min(start + rng.usize(1..=most)))
}

/// Inserts a few of the donor's items, or writes them over some of the list's.
fn graft<T: Clone>(items: &mut Vec<T>, donor: &[T], rng: &mut Rng) -> Option<()> {
    let gift = &donor[short_run(donor.len(), rng)?];
    let place = short_run(items.len(), rng)?;
    let end = if rng.bool() { place.start } else { place.end };
    items.splice(place.start..end, gift.iter().cloned());
    Some(())
}

/// Removes, moves or repeats a few items.
fn rearrange<T: Clone>(items: &mut Vec<T>, rng: &mut Rng) -> Option<()> {
    let run = short_run(items.len(), rng)?;
    let chosen: Vec<T> = match rng.u8(..3) {
        0 => {
            items.drain(run);
            return Some(());
        }
        1 => items.drain(run).collect(),
        _ => items[run].to_vec(),
    };
    let place = rng.usize(..=items.len());
    items.splice(place..place, chosen);
    Some(())
}
