//! The `script` hash: all that feeds a test besides its shaders.
//!
//! It is of the text and not of the parsed commands, so that a script has one even if it is
//! malformed or needs what snout lacks. Expectations store it, so its recipe must not change.

use xxhash_rust::xxh3::xxh3_64;

use super::{Outline, SectionKind};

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

/// Lines without their comments, and with no more spacing than parts their words.
#[derive(Default)]
pub(crate) struct ScriptHasher(Vec<u8>);

impl ScriptHasher {
    pub(crate) fn line(&mut self, line: &str) {
        let out = &mut self.0;
        let start = out.len();
        let mut rest = line.as_bytes();
        // The inside of a block comment.
        if rest.trim_ascii_start().starts_with(b"*") {
            return;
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
        for word in text.split_whitespace() {
            self.0.extend_from_slice(word.as_bytes());
            self.0.push(b' ');
        }
    }

    /// Adds the sections that the source hash does not cover.
    pub(crate) fn outline(&mut self, outline: &Outline<'_>) {
        for section in &outline.sections {
            match SectionKind::of(section) {
                Ok(SectionKind::Other | SectionKind::Unsupported(_)) | Err(_) => {
                    self.0.reserve(section.body.len());
                    self.line(&format!("[{}]", section.name));
                    section.body.lines().for_each(|line| self.line(line));
                }
                // The source hash has their text, but not their stage.
                Ok(SectionKind::Assembly(_) | SectionKind::SpirV(_)) => self.line(section.name),
                Ok(_) => {}
            }
        }
    }

    pub(crate) fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(text: &str) -> u64 {
        let mut hasher = ScriptHasher::default();
        hasher.outline(&Outline::parse(text).unwrap());
        hasher.finish()
    }

    const PLAIN: &str = "[require]\nGLSL >= 1.30\n[fragment shader]\nvoid main() {}\n\
        [vertex data]\np/float/vec2\n1 2\n[test]\nclear\nprobe rect rgba (0, 0, 1, 1) (0, 1, 0, 1)\n";

    #[test]
    fn comments_spacing_and_shaders_do_not_move_it() {
        for (from, to) in [
            (
                "[require]\n",
                "# Why.\n[require]\n// So.\n/* And\n * so.\n */\n",
            ),
            (" >= ", ">="),
            ("clear", "\n\t clear   # all of it\n# Then:"),
            ("(0, 0, 1, 1) (", "( 0,0,1,1 )("),
            ("main() {}", "main() { discard; }"),
        ] {
            assert_eq!(hash(&PLAIN.replace(from, to)), hash(PLAIN), "{to}");
        }
    }

    #[test]
    fn any_other_edit_does() {
        for (from, to) in [
            ("1.30", "1.20"),
            ("1 2", "12"),
            ("1 2", "1\n2"),
            ("p/float", "p/int"),
            ("clear\n", ""),
            ("probe", "# probe"),
            ("[vertex data]", "[elements]"),
        ] {
            assert_ne!(hash(&PLAIN.replace(from, to)), hash(PLAIN), "{to}");
        }
    }
}
