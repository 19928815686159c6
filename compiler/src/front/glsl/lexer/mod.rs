//! Splits text into tokens, dropping comments and joining continued lines.
//!
//! The preprocessor takes a text [`Piece`] by piece, so that it can pass over the code that a
//! conditional excludes without making tokens of it.

mod cursor;
mod hash;
mod joined;
#[cfg(test)]
mod tests;

use self::cursor::Cursor;
pub(super) use self::hash::hash;
use self::joined::Joined;
use super::names::{Names, Symbol};
use super::span::Span;
use super::token::Token;

/// The most tokens in a piece of code. So few stay in the processor's cache until they are used.
const MAX_CODE_TOKENS: usize = 256;

/// A `/*` with no end.
#[derive(Debug)]
pub(super) struct OpenComment(pub(super) Span);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    /// A whole line that starts with `#`.
    Directive,
    /// Some of the tokens before the next directive.
    Code,
}

/// A text, and how far it has been read.
pub(super) struct Lexer<'a> {
    joined: Joined<'a>,
    /// The end of the last token that was read or passed over, or 0 if there is none.
    position: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Lexer {
            joined: Joined::new(text),
            position: 0,
        }
    }

    pub(super) fn is_at_start(&self) -> bool {
        self.position == 0
    }

    /// The empty span after the last token that was read.
    pub(super) fn here(&self) -> Span {
        let end = self.position as u32;
        self.joined.original(Span { start: end, end })
    }

    /// Replaces `tokens` by those of the next piece. There is none at the end of the text.
    pub(super) fn read(
        &mut self,
        tokens: &mut Vec<Token>,
        names: &mut Names,
    ) -> Result<Option<Piece>, OpenComment> {
        let piece = self.scan(tokens, |name| names.intern(name));
        let piece = piece.map_err(|open| OpenComment(self.joined.original(open.0)))?;
        if self.joined.has_cuts() {
            for token in tokens {
                token.span = self.joined.original(token.span);
            }
        }
        Ok(piece)
    }

    /// Passes over all code before the next directive.
    pub(super) fn skip_code(&mut self) -> Result<(), OpenComment> {
        let skipped = Cursor::new(&self.joined.text, self.position).end_of_code(self.position);
        self.position = skipped.map_err(|open| OpenComment(self.joined.original(open.0)))?;
        Ok(())
    }

    /// Like [`read`](Self::read), but with spans in the joined text.
    fn scan(
        &mut self,
        tokens: &mut Vec<Token>,
        mut intern: impl FnMut(&str) -> Symbol,
    ) -> Result<Option<Piece>, OpenComment> {
        tokens.clear();
        tokens.reserve(MAX_CODE_TOKENS.min(self.joined.text.len()));
        let text = &*self.joined.text;
        let mut end = self.position;
        let mut cursor = Cursor::new(text, end);
        let starts_line = cursor.skip_blanks()? || end == 0;
        let is_directive = starts_line && cursor.is_at_hash();
        while !cursor.is_at_end() {
            let start = cursor.position();
            let is_included = || {
                is_directive
                    && matches!(&tokens[..], [_, word] if spelling(word, text) == b"include")
            };
            let kind = cursor.token(is_included, &mut intern);
            let follows_space = start > end;
            end = cursor.position();
            let span = Span {
                start: start as u32,
                end: end as u32,
            };
            tokens.push(Token {
                follows_space,
                ..Token::new(kind, span)
            });
            let starts_line = cursor.skip_blanks()?;
            if starts_line && (is_directive || cursor.is_at_hash())
                || tokens.len() == MAX_CODE_TOKENS && !is_directive
            {
                break;
            }
        }
        self.position = end;
        Ok(match is_directive {
            true => Some(Piece::Directive),
            false => (!tokens.is_empty()).then_some(Piece::Code),
        })
    }
}

/// All the tokens of a short text.
pub(super) fn tokenize(text: &str, names: &mut Names) -> Result<Vec<Token>, OpenComment> {
    let mut lexer = Lexer::new(text);
    let mut all = Vec::new();
    let mut piece = Vec::new();
    while lexer.read(&mut piece, names)?.is_some() {
        all.extend_from_slice(&piece);
    }
    Ok(all)
}

fn spelling<'a>(token: &Token, text: &'a str) -> &'a [u8] {
    &text.as_bytes()[token.span.start as usize..token.span.end as usize]
}
