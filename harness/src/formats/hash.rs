//! The `script` hash: all that feeds a test besides its shaders.
//!
//! It is of the text and not of the parsed commands, so that a script has one even if it is
//! malformed or needs what snout lacks. Expectations store it, so its recipe must not change.

use std::mem;

use xxhash_rust::xxh3::xxh3_64;

/// What a byte means to the hash.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Blank,
    /// Blanks around it mean nothing.
    Punctuation,
    /// It may start a comment.
    Comment,
    Word,
}

const CLASSES: [Class; 256] = {
    let mut classes = [Class::Word; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            0..=b' ' => Class::Blank,
            b'(' | b')' | b',' | b';' | b':' | b'=' | b'<' | b'>' | b'!' => Class::Punctuation,
            b'#' | b'/' => Class::Comment,
            _ => Class::Word,
        };
        byte += 1;
    }
    classes
};

/// Whether a line has only names and numbers with one space between them, as most have. The folds do
/// not stop early, so that they become vector code.
fn is_plain(line: &[u8]) -> bool {
    let fits = |byte: u8| (byte > b'>') | matches!(byte, b' ' | b'0'..=b'9' | b'-' | b'.');
    let pairs = line.iter().zip(line.get(1..).unwrap_or_default());
    line.iter().fold(true, |all, &byte| all & fits(byte))
        && pairs.fold(true, |all, (&a, &b)| all & ((a != b' ') | (b != b' ')))
}

/// Lines without their comments, and with no more spacing than parts their words.
#[derive(Default)]
pub(crate) struct ScriptHasher(Vec<u8>);

impl ScriptHasher {
    pub(crate) fn lines(&mut self, text: &str) {
        self.0.reserve(text.len());
        text.lines().for_each(|line| self.line(line));
    }

    pub(crate) fn line(&mut self, line: &str) {
        let out = &mut self.0;
        let start = out.len();
        let mut rest = line.as_bytes().trim_ascii();
        // The inside of a block comment.
        if rest.starts_with(b"*") {
            return;
        }
        if is_plain(rest) {
            out.extend_from_slice(mem::take(&mut rest));
        }
        let mut previous = Class::Punctuation;
        let mut is_apart = false;
        while let &[first, ref others @ ..] = rest {
            let class = match (CLASSES[usize::from(first)], first, others) {
                (_, b'#', _) | (_, b'/', [b'/' | b'*', ..]) => break,
                (Class::Comment, ..) => Class::Word,
                (class, ..) => class,
            };
            let is_like = |byte: &&u8| CLASSES[usize::from(**byte)] == class;
            let (run, after) = rest.split_at(1 + others.iter().take_while(is_like).count());
            if class != Class::Blank {
                if is_apart && (previous, class) == (Class::Word, Class::Word) {
                    out.push(b' ');
                }
                out.extend_from_slice(run);
                previous = class;
            }
            is_apart = class == Class::Blank;
            rest = after;
        }
        if out.len() > start {
            out.push(b'\n');
        }
    }

    /// Adds a text of which nothing is known, not even what its comments are.
    pub(crate) fn malformed(&mut self, text: &str) {
        text.split_whitespace().for_each(|word| self.word(word));
    }

    /// Adds a word of a format that finds its own.
    pub(crate) fn word(&mut self, word: &str) {
        self.0.extend_from_slice(word.as_bytes());
        self.0.push(b' ');
    }

    pub(crate) fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}
