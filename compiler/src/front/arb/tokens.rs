//! The words of an assembly program.

use std::ops::Range;

use crate::{Diagnostic, Location, UnitSource};

pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

pub(super) struct Tokens<'a> {
    unit: UnitSource<'a>,
    index: usize,
    spans: Vec<Range<usize>>,
    next: usize,
}

impl<'a> Tokens<'a> {
    /// Reads up to `END`. Whatever follows that is no part of the program.
    pub(super) fn new(unit: &UnitSource<'a>, index: usize) -> Tokens<'a> {
        let text = unit.text;
        let mut spans = Vec::new();
        let mut start = 0;
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let length = match first {
                '#' => rest.find('\n').unwrap_or(rest.len()),
                _ => token_length(rest).unwrap_or(first.len_utf8()),
            };
            if first != '#' && !first.is_whitespace() {
                spans.push(start..start + length);
            }
            if &rest[..length] == "END" {
                break;
            }
            start += length;
        }
        Tokens {
            unit: *unit,
            index,
            spans,
            next: 0,
        }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &'a str> {
        self.spans.iter().map(|span| &self.unit.text[span.clone()])
    }

    /// The word this many ahead. It is empty at the end.
    pub(super) fn peek(&self, ahead: usize) -> &'a str {
        let span = self.spans.get(self.next + ahead);
        span.map_or("", |span| &self.unit.text[span.clone()])
    }

    pub(super) fn take(&mut self) -> &'a str {
        let word = self.peek(0);
        self.next += 1;
        word
    }

    pub(super) fn eat(&mut self, word: &str) -> bool {
        let found = self.peek(0) == word;
        self.next += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, word: &str) -> Parsed<()> {
        match self.take() {
            found if found == word => Ok(()),
            _ => Err(self.expected(&format!("`{word}`"))),
        }
    }

    /// Takes `.name`, for the first of the table's names that comes next.
    pub(super) fn field<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let row = table
            .iter()
            .find(|row| self.peek(0) == "." && self.peek(1) == row.0)?;
        self.next += 2;
        Some(row.1)
    }

    pub(super) fn expect_field<T: Copy>(&mut self, table: &[(&str, T)]) -> Parsed<T> {
        self.field(table).ok_or_else(|| {
            self.eat(".");
            self.take();
            let names: Vec<&str> = table.iter().map(|row| row.0).collect();
            self.expected(&format!("one of {}", names.join(", ")))
        })
    }

    pub(super) fn name(&mut self) -> Parsed<&'a str> {
        let word = self.take();
        let is_name = word.starts_with(|c: char| is_name_char(c) && !c.is_ascii_digit());
        is_name
            .then_some(word)
            .ok_or_else(|| self.expected("a name"))
    }

    /// A whole number below `limit`.
    pub(super) fn integer(&mut self, limit: u32) -> Parsed<u32> {
        let number = self.take().parse().ok().filter(|&number| number < limit);
        number.ok_or_else(|| self.expected(&format!("a whole number below {limit}")))
    }

    /// `[n]`.
    pub(super) fn index(&mut self, limit: u32) -> Parsed<u32> {
        self.expect("[")?;
        let index = self.integer(limit)?;
        self.expect("]").map(|()| index)
    }

    /// `[n]`, or 0 if there is no bracket.
    pub(super) fn optional_index(&mut self, limit: u32) -> Parsed<u32> {
        if self.peek(0) == "[" {
            self.index(limit)
        } else {
            Ok(0)
        }
    }

    /// `[n]` or `[first..last]`.
    pub(super) fn indices(&mut self, limit: u32) -> Parsed<Range<u32>> {
        self.expect("[")?;
        let first = self.integer(limit)?;
        let last = if self.eat("..") {
            self.integer(limit)?
        } else {
            first
        };
        if last < first {
            return Err(self.error("this range ends before it starts"));
        }
        self.expect("]").map(|()| first..last + 1)
    }

    /// Takes a sign if there is one, and returns whether it is a minus.
    pub(super) fn minus(&mut self) -> bool {
        !self.eat("+") && self.eat("-")
    }

    pub(super) fn is_number_next(&self) -> bool {
        self.peek(0)
            .trim_start_matches('.')
            .starts_with(|c: char| c.is_ascii_digit())
    }

    pub(super) fn number(&mut self) -> Parsed<f32> {
        let sign = if self.minus() { -1.0 } else { 1.0 };
        let is_number = self.is_number_next();
        let number = self.take().parse::<f32>().ok().filter(|_| is_number);
        Ok(sign * number.ok_or_else(|| self.expected("a number"))?)
    }

    /// Says that the word just taken should have been something else.
    pub(super) fn expected(&self, what: &str) -> Box<Diagnostic> {
        match self.spans.get(self.next - 1) {
            Some(span) => self.error(format!(
                "expected {what}, found `{}`",
                &self.unit.text[span.clone()]
            )),
            None => self.error(format!("expected {what}, but the program ends")),
        }
    }

    /// An error at the word just taken.
    pub(super) fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        let span = self
            .spans
            .get(self.next.saturating_sub(1))
            .or(self.spans.last());
        let bytes = span.cloned().unwrap_or(0..0);
        let newlines = self.unit.text[..bytes.start].matches('\n').count();
        Box::new(Diagnostic::error(message).at(Location {
            unit: self.index,
            include: None,
            line: self.unit.first_line + newlines as u32,
            bytes,
        }))
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

/// The length of the token that `text` starts with, if that is more than one character.
fn token_length(text: &str) -> Option<usize> {
    let run = |from: usize, is_part: fn(char) -> bool| {
        from + text[from..]
            .find(|c| !is_part(c))
            .unwrap_or(text.len() - from)
    };
    let digits = |from| run(from, |c| c.is_ascii_digit());
    if text.starts_with("!!") {
        return Some(run(2, |c| is_name_char(c) || c == '.'));
    }
    if text.starts_with("..") {
        return Some(2);
    }
    let mut end = digits(0);
    // The dots of `0..3` are no decimal point.
    if text[end..].starts_with('.') && !text[end..].starts_with("..") && (end > 0 || digits(1) > 1)
    {
        end = digits(end + 1);
    }
    if end > 0 && text[end..].starts_with(['e', 'E']) {
        end = digits(end + 1 + usize::from(text[end + 1..].starts_with(['+', '-'])));
    }
    // Targets such as `2D` start with a digit too.
    Some(run(end, is_name_char)).filter(|&end| end > 0)
}
