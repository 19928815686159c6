//! Splits a text into words and punctuation. Line ends mean nothing, and `//` starts a comment.

use std::str::FromStr;

use super::ParseError;
use crate::limits;

pub(super) type Result<T> = std::result::Result<T, ParseError>;

/// Whether `c` may be part of a name, keyword or number.
pub(super) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-' | '+')
}

/// `text` as one token, which [`Tokens::string`] reads back.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', r#"\""#);
    format!("\"{}\"", escaped.replace('\n', r"\n"))
}

/// The string at the start of `text`, with the number of bytes that it takes there.
fn unquoted(text: &str) -> Option<(String, usize)> {
    let mut chars = text.strip_prefix('"')?.chars();
    let mut string = String::new();
    loop {
        string.push(match chars.next()? {
            '"' => return Some((string, text.len() - chars.as_str().len())),
            '\n' => return None,
            '\\' => match chars.next()? {
                'n' => '\n',
                escaped @ ('"' | '\\') => escaped,
                _ => return None,
            },
            plain => plain,
        });
    }
}

/// A cursor with one token of look-ahead. At the end of the text the token is empty.
pub(super) struct Tokens<'a> {
    next: &'a str,
    rest: &'a str,
    /// The line of the next token.
    line: u32,
    /// The line of the token that was taken last.
    last_line: u32,
    depth: u32,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Tokens<'a> {
        let mut tokens = Tokens {
            next: "",
            rest: text.trim_start_matches('\u{feff}'),
            line: 1,
            last_line: 1,
            depth: 0,
        };
        tokens.take();
        tokens
    }

    pub(super) fn peek(&self) -> &'a str {
        self.next
    }

    pub(super) fn line(&self) -> u32 {
        self.line
    }

    pub(super) fn take(&mut self) -> &'a str {
        self.last_line = self.line;
        self.skip_space();
        let length = match self.rest.chars().next() {
            _ if self.rest.starts_with("->") => 2,
            Some('"') => unquoted(self.rest).map_or(1, |(_, length)| length),
            Some(c) if is_word_char(c) || matches!(c, '%' | '@') => {
                let tail = self.rest[1..].trim_start_matches(is_word_char);
                self.rest.len() - tail.len()
            }
            other => other.map_or(0, char::len_utf8),
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        std::mem::replace(&mut self.next, token)
    }

    fn skip_space(&mut self) {
        loop {
            let blank = |c: char| c.is_whitespace() && c != '\n';
            self.rest = self.rest.trim_start_matches(blank);
            if self.rest.starts_with("//") {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
            }
            let Some(rest) = self.rest.strip_prefix('\n') else {
                return;
            };
            self.rest = rest;
            self.line = self.line.saturating_add(1);
        }
    }

    /// Takes the next token if it is this one.
    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.eat_with(|next| (next == token).then_some(()))
            .is_some()
    }

    /// Takes the next token if `read` makes something of it.
    pub(super) fn eat_with<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let found = read(self.next)?;
        self.take();
        Some(found)
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            return Ok(());
        }
        Err(self.expected(&format!("`{token}`")))
    }

    pub(super) fn expect_with<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        self.eat_with(read).ok_or_else(|| self.expected(what))
    }

    pub(super) fn parse<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.expect_with(what, |word| word.parse().ok())
    }

    /// The number after `keyword`, if that comes next.
    pub(super) fn keyed_number<T: FromStr>(&mut self, keyword: &str) -> Result<Option<T>> {
        let present = self.eat(keyword);
        present.then(|| self.parse("a number")).transpose()
    }

    pub(super) fn name(&mut self) -> Result<&'a str> {
        self.expect_with("a name", |word| {
            word.starts_with(is_word_char).then_some(word)
        })
    }

    pub(super) fn string(&mut self) -> Result<String> {
        self.expect_with("a string in quotes", |token| Some(unquoted(token)?.0))
    }

    /// Goes one level deeper, until [`leave`](Self::leave).
    pub(super) fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        let checked = limits::TEXT_NESTING.check(self.depth);
        checked.map_err(|error| self.error(error.to_string()))
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Steps through a list with commas between its items: whether an item comes next, or else
    /// `close`, which is taken.
    pub(super) fn has_item(&mut self, first: bool, close: &str) -> Result<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if first || self.eat(",") {
            return Ok(true);
        }
        Err(self.expected(&format!("`,` or `{close}`")))
    }

    /// An error at the token that was taken last.
    pub(super) fn error(&self, message: String) -> ParseError {
        let line = self.last_line;
        ParseError { line, message }
    }

    pub(super) fn expected(&self, what: &str) -> ParseError {
        let (line, message) = match self.next {
            "" => (
                self.last_line,
                format!("expected {what}, but the text ends"),
            ),
            found => (self.line, format!("expected {what}, found `{found}`")),
        };
        ParseError { line, message }
    }
}
