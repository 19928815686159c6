//! The tokens of a `.test` file.

use memchr::memchr_iter;

use crate::formats::ScriptError;
use crate::session::quoted;

pub(super) type Parsed<T> = Result<T, ScriptError>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A keyword, a name or a number.
    Word,
    Symbol,
    /// Text between `"` and `"`.
    String,
    /// A shader, between `""` and `""`.
    Source,
    /// The quotes that open a string or a shader which has no end.
    Unclosed,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// Without any quotes.
    pub(super) text: &'a str,
    pub(super) line: u32,
    /// Where it starts in the file.
    pub(super) offset: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    /// Where the token after `next` is looked for, and the line there.
    offset: usize,
    line: u32,
    pub(super) next: Token<'a>,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'+')
}

/// The length of the text before `quotes`, unless those are escaped.
fn quoted_length(text: &[u8], quotes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at..].starts_with(quotes) {
            return Some(at);
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
}

impl<'a> Lexer<'a> {
    /// One that starts at a byte of the text, which is on this line.
    pub(super) fn new(text: &'a str, offset: usize, line: u32) -> Self {
        let next = Token {
            kind: Kind::End,
            text: "",
            line,
            offset,
        };
        let mut lexer = Lexer {
            text,
            offset,
            line,
            next,
        };
        lexer.advance();
        lexer
    }

    fn skip(&mut self, length: usize) {
        let skipped = &self.text.as_bytes()[self.offset..][..length];
        self.line += memchr_iter(b'\n', skipped).count() as u32;
        self.offset += length;
    }

    /// Takes the next token.
    pub(super) fn advance(&mut self) -> Token<'a> {
        let mut rest = self.text[self.offset..].trim_ascii_start();
        while rest.starts_with('#') {
            rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_ascii_start();
        }
        self.skip(self.text.len() - self.offset - rest.len());
        let between = |kind, quotes: &str| {
            let inside = &rest[quotes.len()..];
            match quoted_length(inside.as_bytes(), quotes.as_bytes()) {
                Some(length) => (kind, &inside[..length], length + 2 * quotes.len()),
                None => (Kind::Unclosed, &rest[..quotes.len()], rest.len()),
            }
        };
        let (kind, text, length) = match rest.as_bytes() {
            [] => (Kind::End, "", 0),
            [b'"', b'"', ..] => between(Kind::Source, "\"\""),
            [b'"', ..] => between(Kind::String, "\""),
            &[first, ..] if is_in_word(first) => {
                let length = rest.bytes().take_while(|&it| is_in_word(it)).count();
                (Kind::Word, &rest[..length], length)
            }
            _ => {
                let length = rest.chars().next().map_or(0, char::len_utf8);
                (Kind::Symbol, &rest[..length], length)
            }
        };
        // The end of the file is blamed on the last line that has anything.
        let line = if kind == Kind::End {
            self.next.line
        } else {
            self.line
        };
        let token = Token {
            kind,
            text,
            line,
            offset: self.offset,
        };
        self.skip(length);
        std::mem::replace(&mut self.next, token)
    }

    /// Takes the next token if it is this word or symbol.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_it = matches!(self.next.kind, Kind::Word | Kind::Symbol) && self.next.text == text;
        if is_it {
            self.advance();
        }
        is_it
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        match self.eat(text) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{text}`"))),
        }
    }

    /// Takes a token of one kind, if `read` makes something of its text.
    pub(super) fn take<T>(
        &mut self,
        kind: Kind,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Parsed<T> {
        let value = (self.next.kind == kind).then(|| read(self.next.text));
        let value = value.flatten().ok_or_else(|| self.expected(what))?;
        self.advance();
        Ok(value)
    }

    pub(super) fn one_of<T: Copy>(&mut self, what: &str, table: &[(&str, T)]) -> Parsed<T> {
        self.take(Kind::Word, what, |word| {
            Some(table.iter().find(|it| it.0 == word)?.1)
        })
    }

    pub(super) fn string(&mut self, what: &str) -> Parsed<&'a str> {
        self.take(Kind::String, &format!("{what} in quotes"), Some)
    }

    pub(super) fn error(&self, message: impl Into<String>) -> ScriptError {
        ScriptError::new(self.next.line, message)
    }

    pub(super) fn expected(&self, what: &str) -> ScriptError {
        let found = match self.next.kind {
            Kind::End => "the end of the file".to_owned(),
            Kind::Source => "a shader".to_owned(),
            Kind::String => "a string".to_owned(),
            Kind::Unclosed => format!("a `{}` that nothing closes", self.next.text),
            Kind::Word | Kind::Symbol => quoted(self.next.text),
        };
        self.error(format!("expected {what}, found {found}"))
    }
}
