//! Reads a script word by word. A `#` starts a comment, and a `\` joins two lines.

use std::fmt::Display;

use crate::formats::ScriptError;
use crate::session::quoted;

/// Why a script is not run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Flaw {
    Malformed(ScriptError),
    /// It needs this, which snout lacks.
    Lacks(String),
}

impl Flaw {
    pub(crate) fn at(line: u32, message: impl Display) -> Flaw {
        Flaw::Malformed(ScriptError::new(line, message.to_string()))
    }

    pub(crate) fn lacks(feature: impl Into<String>) -> Flaw {
        Flaw::Lacks(feature.into())
    }
}

pub(crate) type Parsed<T> = Result<T, Flaw>;

/// The characters that are words by themselves.
const PUNCTUATION: &[u8] = b"(),|";

/// A place in a script, which is at a word or at the end of a line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Words<'a> {
    rest: &'a str,
    line: u32,
}

/// An integer in decimal, or after `0x` in hexadecimal.
pub(crate) fn integer(word: &str) -> Option<i128> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    if digits.contains(['-', '+']) {
        return None;
    }
    let magnitude = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    let magnitude = i128::from(magnitude.ok()?);
    Some(if word.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

/// The names in a table, as a message offers them.
pub(crate) fn alternatives<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

impl<'a> Words<'a> {
    /// At the start of a text, which is on this line of its file.
    pub(crate) fn new(text: &'a str, line: u32) -> Self {
        let mut words = Words { rest: text, line };
        words.skip_blanks();
        words
    }

    pub(crate) fn line(&self) -> u32 {
        self.line
    }

    fn skip_blanks(&mut self) {
        let trim =
            |text: &'a str| text.trim_start_matches(|c: char| c != '\n' && c.is_ascii_whitespace());
        self.rest = trim(self.rest);
        while let Some(after) = self.rest.strip_prefix('\\').map(trim)
            && let Some(next) = after.strip_prefix('\n').or(after.is_empty().then_some(""))
        {
            self.rest = trim(next);
            self.line += 1;
        }
        if self.rest.starts_with('#') {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
    }

    /// The next word of this line.
    pub(crate) fn peek(&self) -> Option<&'a str> {
        let bytes = self.rest.as_bytes();
        let ends = |byte: &u8| {
            byte.is_ascii_whitespace() || b"#\\".contains(byte) || PUNCTUATION.contains(byte)
        };
        let length = match bytes {
            [] | [b'\n', ..] => return None,
            [b'"', inside @ ..] => match inside.iter().position(|it| b"\"\n".contains(it)) {
                Some(end) => end + 1 + usize::from(inside[end] == b'"'),
                None => bytes.len(),
            },
            [first, ..] if PUNCTUATION.contains(first) => 1,
            [_, others @ ..] => 1 + others.iter().position(ends).unwrap_or(others.len()),
        };
        Some(&self.rest[..length])
    }

    /// Takes the next word of this line.
    pub(crate) fn word(&mut self) -> Option<&'a str> {
        let word = self.peek()?;
        self.rest = &self.rest[word.len()..];
        self.skip_blanks();
        Some(word)
    }

    pub(crate) fn is_at_end_of_line(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('\n')
    }

    /// Goes on to the next word, on whichever line, and says whether there is one.
    pub(crate) fn advance(&mut self) -> bool {
        while let Some(next) = self.rest.strip_prefix('\n') {
            self.rest = next;
            // The end of the text is blamed on its last line.
            self.line += u32::from(!next.is_empty());
            self.skip_blanks();
        }
        !self.rest.is_empty()
    }

    /// At the end of a line, takes the lines up to one that starts with `END`, and that word.
    pub(crate) fn text_until_end(&mut self) -> Option<(&'a str, u32)> {
        let body = self.rest.strip_prefix('\n')?;
        let first_line = self.line + 1;
        let mut length = 0;
        for (text, line) in body.split_inclusive('\n').zip(first_line..) {
            let after = text.trim_ascii_start().strip_prefix("END");
            if after.is_some_and(|it| Words::new(it, line).is_at_end_of_line()) {
                *self = Words::new(&body[length..], line);
                self.word();
                return Some((&body[..length], first_line));
            }
            length += text.len();
        }
        None
    }

    pub(crate) fn error(&self, message: impl Display) -> Flaw {
        Flaw::at(self.line, message)
    }

    pub(crate) fn expected(&self, what: &str) -> Flaw {
        let found = match self.peek() {
            Some(word) => quoted(word),
            None if self.rest.is_empty() => "the end of the text".to_owned(),
            None => "the end of the line".to_owned(),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    pub(crate) fn end_line(&self) -> Parsed<()> {
        match self.is_at_end_of_line() {
            true => Ok(()),
            false => Err(self.expected("the end of the line")),
        }
    }

    /// Takes the next word if it is this one.
    pub(crate) fn eat(&mut self, word: &str) -> bool {
        self.rest.starts_with(word) && self.peek() == Some(word) && self.word().is_some()
    }

    pub(crate) fn expect(&mut self, word: &str) -> Parsed<()> {
        match self.eat(word) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{word}`"))),
        }
    }

    /// Takes the next word if `read` makes something of it.
    pub(crate) fn maybe<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.word();
        Some(value)
    }

    pub(crate) fn take<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Parsed<T> {
        self.maybe(read).ok_or_else(|| self.expected(what))
    }

    pub(crate) fn maybe_one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.maybe(|word| Some(table.iter().find(|it| it.0 == word)?.1))
    }

    pub(crate) fn one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Parsed<T> {
        let found = self.maybe_one_of(table);
        found.ok_or_else(|| self.expected(&alternatives(table.iter().map(|it| it.0))))
    }

    pub(crate) fn keyword(&mut self, all: &[&str]) -> Parsed<&'a str> {
        let found = self.maybe(|word| all.contains(&word).then_some(word));
        found.ok_or_else(|| self.expected(&alternatives(all.iter().copied())))
    }

    /// An integer that fits the type.
    pub(crate) fn integer<T: TryFrom<i128>>(&mut self, what: &str) -> Parsed<T> {
        self.take(what, |word| integer(word)?.try_into().ok())
    }

    pub(crate) fn positive(&mut self, what: &str) -> Parsed<u32> {
        let found = self.maybe(|word| integer(word)?.try_into().ok().filter(|&it| it > 0));
        found.ok_or_else(|| self.expected(&format!("{what} of 1 or more")))
    }

    /// A finite number.
    pub(crate) fn float(&mut self, what: &str) -> Parsed<f32> {
        self.take(what, |word| {
            let number = word.parse().ok().or_else(|| Some(integer(word)? as f32));
            number.filter(|it| it.is_finite())
        })
    }

    /// A file's name, which may be in quotes.
    pub(crate) fn path(&mut self) -> Parsed<&'a str> {
        self.take("a file's name", |word| match word.strip_prefix('"') {
            Some(inside) => inside.strip_suffix('"').filter(|it| !it.is_empty()),
            None => Some(word),
        })
    }
}
