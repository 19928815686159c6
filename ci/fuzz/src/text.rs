//! Mutations of words and lines.

use fastrand::Rng;

use crate::{graft, rearrange};

/// Numbers at which sizes, counts and conversions tend to go wrong.
const EDGES: &str = "0 1 2 3 4 5 7 8 16 31 32 33 63 64 255 256 1024 65535 65536 -1 -2 \
    0x40000000 2147483647 2147483648 -2147483648 4294967295 4294967296 4294967295u \
    9223372036854775807 18446744073709551615 0.0 -0.0 0.5 1e38 1e308 -1e308 1e-320 inf nan";

/// Changes the words or the lines of a text.
pub fn mutate(bytes: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut parts = words(bytes);
    match rng.u8(..8) {
        0..=1 => {
            parts = lines(bytes);
            rearrange(&mut parts, rng)?;
        }
        2 => rearrange(&mut parts, rng)?,
        3..=4 => {
            let edges: Vec<_> = EDGES.split(' ').map(str::as_bytes).collect();
            replace(&mut parts, &edges, is_number, rng)?;
        }
        5 => replace(&mut parts, &words(bytes), is_symbol, rng)?,
        _ => replace(&mut parts, &words(bytes), is_name, rng)?,
    }
    Some(parts.concat())
}

/// Mostly changes the commands of a shader test, since a broken shader keeps them from running.
pub fn mutate_script(bytes: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    const HEADER: &[u8] = b"[test]\n";
    let header = bytes.windows(HEADER.len()).position(|it| it == HEADER);
    match header.filter(|_| rng.u8(..4) != 0) {
        Some(start) => {
            let (shaders, commands) = bytes.split_at(start + HEADER.len());
            Some([shaders, &mutate(commands, rng)?].concat())
        }
        None => mutate(bytes, rng),
    }
}

/// Gives one text some lines, some words or a name of another.
pub fn cross(one: &[u8], other: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut parts = words(one);
    match rng.u8(..4) {
        0 => replace(&mut parts, &words(other), is_name, rng)?,
        1 => graft(&mut parts, &words(other), rng)?,
        _ => {
            parts = lines(one);
            graft(&mut parts, &lines(other), rng)?;
        }
    }
    Some(parts.concat())
}

/// Replaces one word of a kind, or now and then all that are equal to it, with one of the donor's.
fn replace<'a>(
    words: &mut [&'a [u8]],
    donor: &[&'a [u8]],
    is_of_kind: fn(&[u8]) -> bool,
    rng: &mut Rng,
) -> Option<()> {
    let mut choose = |words: &[&[u8]]| {
        let places = (0..words.len()).filter(|&place| is_of_kind(words[place]));
        rng.choice(places.collect::<Vec<_>>())
    };
    let (place, new) = (choose(words)?, donor[choose(donor)?]);
    let old = std::mem::replace(&mut words[place], new);
    if rng.u8(..4) == 0 {
        for word in words.iter_mut().filter(|word| **word == old) {
            *word = new;
        }
    }
    Some(())
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Names, numbers, runs of spaces, and each other byte by itself.
fn words(bytes: &[u8]) -> Vec<&[u8]> {
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || b"_%@".contains(&byte);
    let stick = |&a: &u8, &b: &u8| (is_letter(a) && is_letter(b)) || [a, b] == *b"  ";
    bytes.chunk_by(stick).collect()
}

fn is_number(word: &[u8]) -> bool {
    str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok()) || word[0].is_ascii_digit()
}

fn is_name(word: &[u8]) -> bool {
    word[0].is_ascii_alphabetic() || b"_%@".contains(&word[0])
}

fn is_symbol(word: &[u8]) -> bool {
    word[0].is_ascii_punctuation() && !is_name(word)
}
