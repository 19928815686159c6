//! Moves over blanks, comments and single tokens.

use memchr::{memchr2, memchr3, memmem};

use super::OpenComment;
use crate::front::glsl::names::Symbol;
use crate::front::glsl::operators::BinaryOp;
use crate::front::glsl::span::Span;
use crate::front::glsl::token::{Punct, TokenKind};

/// A place in a text. Its methods are inlined into the lexer's loop, which keeps it in registers.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, position: usize) -> Self {
        let rest = match position {
            0 => text.trim_start_matches('\u{feff}').as_bytes(),
            _ => &text.as_bytes()[position..],
        };
        Cursor { text, rest }
    }

    pub(super) fn position(self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub(super) fn is_at_end(self) -> bool {
        self.rest.is_empty()
    }

    /// Whether the next token is `#`.
    pub(super) fn is_at_hash(self) -> bool {
        matches!(self.rest, [b'#', after @ ..] if after.first() != Some(&b'#'))
    }

    #[inline(always)]
    fn skip_while(&mut self, keep: impl Fn(u8) -> bool) {
        while let [byte, after @ ..] = self.rest
            && keep(*byte)
        {
            self.rest = after;
        }
    }

    /// Returns whether a line ended. A block comment counts as a space, however long it is.
    #[inline(always)]
    pub(super) fn skip_blanks(&mut self) -> Result<bool, OpenComment> {
        let mut new_line = false;
        loop {
            self.skip_while(|byte| byte == b' ');
            self.rest = match self.rest {
                [b'0'..=b'z', ..] => return Ok(new_line),
                [b'\t' | b'\x0b' | b'\x0c', after @ ..] => after,
                [b'\n' | b'\r', after @ ..] => {
                    new_line = true;
                    after
                }
                [b'/', b'/' | b'*', ..] => self.after_comment()?,
                _ => return Ok(new_line),
            };
        }
    }

    fn after_comment(self) -> Result<&'a [u8], OpenComment> {
        let (opening, body) = self.rest.split_at(2);
        if opening == b"//" {
            return Ok(&body[memchr2(b'\n', b'\r', body).unwrap_or(body.len())..]);
        }
        let start = self.position() as u32;
        let end = start + 2;
        let length = memmem::find(body, b"*/").ok_or(OpenComment(Span { start, end }))?;
        Ok(&body[length + 2..])
    }

    /// The end of the last token before the next directive, given the `end` of the token before the
    /// cursor. Of the code, only what may hide a `#` or be one is looked at.
    pub(super) fn end_of_code(mut self, mut end: usize) -> Result<usize, OpenComment> {
        let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t'..=b'\r');
        let mut starts_line = end == 0;
        loop {
            let found = memchr3(b'#', b'/', b'"', self.rest).unwrap_or(self.rest.len());
            if let Some(last) = self.rest[..found].iter().rposition(|byte| !is_blank(byte)) {
                self.rest = &self.rest[last + 1..];
                end = self.position();
                starts_line = false;
            }
            starts_line |= self.skip_blanks()?;
            if self.is_at_end() || starts_line && self.is_at_hash() {
                return Ok(end);
            }
            self.token(|| false, |_| Symbol::UNUSED);
            end = self.position();
            starts_line = false;
        }
    }

    /// Takes the token that starts here. A `<` may start a path if the token `is_included`.
    #[inline(always)]
    pub(super) fn token(
        &mut self,
        is_included: impl FnOnce() -> bool,
        intern: impl FnOnce(&str) -> Symbol,
    ) -> TokenKind {
        let start = self.position();
        let spelled = |end: Self| intern(&end.text[start..end.position()]);
        match self.rest {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                self.skip_name();
                TokenKind::Name(spelled(*self))
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.skip_number();
                TokenKind::Number(spelled(*self))
            }
            [b'"', inside @ ..] if let Some(after) = after_string(inside) => {
                self.rest = after;
                TokenKind::Path(spelled(*self))
            }
            [b'<', inside @ ..]
                if is_included()
                    && let Some(after) = after_path(inside) =>
            {
                self.rest = after;
                TokenKind::Path(spelled(*self))
            }
            rest => {
                let (kind, length) = punctuation(rest).unwrap_or_else(|| {
                    let stray = self.text[start..].chars().next().unwrap_or_default();
                    (TokenKind::Stray(stray), stray.len_utf8())
                });
                self.rest = &rest[length..];
                kind
            }
        }
    }

    /// Names are most of a shader's bytes. A branch on each byte would often be mispredicted, so
    /// this looks at eight at once.
    #[inline(always)]
    fn skip_name(&mut self) {
        while let Some((&chunk, after)) = self.rest.split_first_chunk() {
            let others = !name_bytes(u64::from_le_bytes(chunk)) & TOP_BITS;
            if others != 0 {
                self.rest = &self.rest[others.trailing_zeros() as usize / 8..];
                return;
            }
            self.rest = after;
        }
        self.skip_while(is_name_byte);
    }

    /// Unlike C's, a number ends at a second point, so that `1.0.xx` is a swizzle.
    #[inline(always)]
    fn skip_number(&mut self) {
        self.skip_while(|byte| byte.is_ascii_digit());
        if let [b'.', after @ ..] = self.rest {
            self.rest = after;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', after @ ..] = self.rest {
            self.rest = after;
        }
        self.skip_while(is_name_byte);
    }
}

/// What follows the first `"` on this line that has no backslash before it, or else the last that has.
fn after_string(mut inside: &[u8]) -> Option<&[u8]> {
    let mut after_escaped = None;
    loop {
        inside = match inside {
            [] | [b'\n', ..] => return after_escaped,
            [b'"', after @ ..] => return Some(after),
            [b'\\', b'"', after @ ..] => after_escaped.insert(after),
            [b'\\', b'\\', after @ ..] | [_, after @ ..] => after,
        };
    }
}

/// What follows the first `>` on this line.
fn after_path(inside: &[u8]) -> Option<&[u8]> {
    let end = memchr2(b'>', b'\n', inside)?;
    inside[end..].strip_prefix(b">")
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

const TOP_BITS: u64 = u64::from_le_bytes([0x80; 8]);

/// Sets the top bit of each of eight bytes that [`is_name_byte`], and clears that of the others.
#[inline(always)]
fn name_bytes(bytes: u64) -> u64 {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    // With seven bits to a byte, no sum carries into the next.
    let at_least = |seven: u64, least: u8| seven + each(0x80 - least);
    let within = |seven, first, last: u8| at_least(seven, first) & !at_least(seven, last + 1);
    let seven = bytes & !TOP_BITS;
    let letters = within(seven | each(b'a' - b'A'), b'a', b'z');
    (letters | within(seven, b'0', b'9') | within(seven, b'_', b'_')) & !bytes
}

/// The longest punctuation or operator at the start of `text`, and its length.
#[inline(always)]
fn punctuation(text: &[u8]) -> Option<(TokenKind, usize)> {
    let punct = |punct: Punct| (TokenKind::Punct(punct), punct.spelling().len());
    let operator = |op: BinaryOp| (TokenKind::Operator(op), op.spelling().len());
    let assignable = |op: BinaryOp| match op.spelling().len() {
        length if text.get(length) == Some(&b'=') => (TokenKind::Compound(op), length + 1),
        _ => operator(op),
    };
    Some(match text {
        [b'(', ..] => punct(Punct::OpenParen),
        [b')', ..] => punct(Punct::CloseParen),
        [b'[', ..] => punct(Punct::OpenBracket),
        [b']', ..] => punct(Punct::CloseBracket),
        [b'{', ..] => punct(Punct::OpenBrace),
        [b'}', ..] => punct(Punct::CloseBrace),
        [b'.', ..] => punct(Punct::Dot),
        [b',', ..] => punct(Punct::Comma),
        [b':', ..] => punct(Punct::Colon),
        [b';', ..] => punct(Punct::Semicolon),
        [b'?', ..] => punct(Punct::Question),
        [b'~', ..] => punct(Punct::Tilde),
        [b'#', b'#', ..] => punct(Punct::Paste),
        [b'#', ..] => punct(Punct::Hash),
        [b'=', b'=', ..] => operator(BinaryOp::Equal),
        [b'=', ..] => punct(Punct::Assign),
        [b'!', b'=', ..] => operator(BinaryOp::NotEqual),
        [b'!', ..] => punct(Punct::Bang),
        [b'+', b'+', ..] => punct(Punct::Increment),
        [b'+', ..] => assignable(BinaryOp::Add),
        [b'-', b'-', ..] => punct(Punct::Decrement),
        [b'-', ..] => assignable(BinaryOp::Sub),
        [b'*', ..] => assignable(BinaryOp::Mul),
        [b'/', ..] => assignable(BinaryOp::Div),
        [b'%', ..] => assignable(BinaryOp::Rem),
        [b'<', b'<', ..] => assignable(BinaryOp::ShiftLeft),
        [b'<', b'=', ..] => operator(BinaryOp::LessEqual),
        [b'<', ..] => operator(BinaryOp::Less),
        [b'>', b'>', ..] => assignable(BinaryOp::ShiftRight),
        [b'>', b'=', ..] => operator(BinaryOp::GreaterEqual),
        [b'>', ..] => operator(BinaryOp::Greater),
        [b'&', b'&', ..] => operator(BinaryOp::LogicalAnd),
        [b'&', ..] => assignable(BinaryOp::BitAnd),
        [b'^', b'^', ..] => operator(BinaryOp::LogicalXor),
        [b'^', ..] => assignable(BinaryOp::BitXor),
        [b'|', b'|', ..] => operator(BinaryOp::LogicalOr),
        [b'|', ..] => assignable(BinaryOp::BitOr),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_ends_at_any_other_character_in_any_place() {
        for last in ('\0'..='\u{17f}').chain(['€']) {
            for length in 1..20 {
                let text = format!("{}{last}+ and more", "z".repeat(length));
                let mut cursor = Cursor::new(&text, 0);
                cursor.skip_name();
                let goes_on = last.is_ascii_alphanumeric() || last == '_';
                assert_eq!(cursor.position(), length + usize::from(goes_on), "{text}");
            }
        }
    }
}
