//! Hashes a text by its tokens.

use xxhash_rust::xxh3::xxh3_64;

use super::cursor::Cursor;
use super::{Lexer, OpenComment, spelling};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::token::Punct;

/// A hash that comments and spacing do not move, except where spacing has a meaning: at the end
/// of a directive, and between a macro's name and a parenthesis.
pub(in crate::front::glsl) fn hash(text: &str) -> u64 {
    let mut lexer = Lexer::new(text);
    match respell(&mut lexer) {
        Ok(spelled) => xxh3_64(&spelled),
        Err(OpenComment(comment)) => !hash(&lexer.joined.text[..comment.start as usize]),
    }
}

/// The text with a space before each token and at the end, and a newline after each directive.
fn respell(lexer: &mut Lexer) -> Result<Vec<u8>, OpenComment> {
    let mut spelled = Vec::with_capacity(2 * lexer.joined.text.len());
    let mut tokens = Vec::new();
    loop {
        respell_code(lexer, &mut spelled)?;
        if lexer.scan(&mut tokens, |_| Symbol::UNUSED)?.is_none() {
            spelled.push(b' ');
            return Ok(spelled);
        }
        let text = &*lexer.joined.text;
        let has_parameters = matches!(&tokens[..], [_, word, _, open, ..]
            if open.is(Punct::OpenParen) && !open.follows_space && spelling(word, text) == b"define");
        for (index, token) in tokens.iter().enumerate() {
            if !(has_parameters && index == 3) {
                spelled.push(b' ');
            }
            spelled.extend_from_slice(spelling(token, text));
        }
        spelled.push(b'\n');
    }
}

/// Adds all code before the next directive, without keeping tokens of it.
fn respell_code(lexer: &mut Lexer, spelled: &mut Vec<u8>) -> Result<(), OpenComment> {
    let text = &*lexer.joined.text;
    let mut end = lexer.position;
    let mut cursor = Cursor::new(text, end);
    loop {
        let starts_line = cursor.skip_blanks()? || end == 0;
        if cursor.is_at_end() || starts_line && cursor.is_at_hash() {
            lexer.position = end;
            return Ok(());
        }
        let start = cursor.position();
        cursor.token(|| false, |_| Symbol::UNUSED);
        end = cursor.position();
        spelled.push(b' ');
        let rest = &text.as_bytes()[start..];
        let length = spelled.len() + end - start;
        // A copy of a fixed size is one instruction, where one of the token's size is a call.
        match rest.first_chunk::<16>() {
            Some(chunk) if end - start <= chunk.len() => spelled.extend_from_slice(chunk),
            _ => spelled.extend_from_slice(&rest[..end - start]),
        }
        spelled.truncate(length);
    }
}
