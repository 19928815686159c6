//! Splits text into tokens, dropping comments and joining continued lines.

use memchr::{memchr, memchr2, memmem};
use xxhash_rust::xxh3::xxh3_64;

use super::names::{Names, Symbol};
use super::operators::BinaryOp;
use super::span::Span;
use super::token::{Punct, Token, TokenKind};

/// A `/*` with no end.
#[derive(Debug)]
pub(super) struct OpenComment(pub(super) Span);

/// The tokens of `text`. The last is an [`End`](TokenKind::End) that starts a line.
pub(super) fn tokenize(text: &str, names: &mut Names) -> Result<Vec<Token>, OpenComment> {
    names.reserve(text.len() / 32);
    let mut run = |text: &str| Lexer::new(text, |name| names.intern(name)).run();
    let Some(joined) = Joined::new(text) else {
        return run(text);
    };
    let mut tokens = run(&joined.text).map_err(|open| OpenComment(joined.original(open.0)))?;
    for token in &mut tokens {
        token.span = joined.original(token.span);
    }
    Ok(tokens)
}

/// A hash that comments and spacing do not move, except where spacing has a meaning: at the end
/// of a directive, and between a macro's name and a parenthesis.
pub(super) fn hash(text: &str) -> u64 {
    let joined = Joined::new(text);
    let text = joined.as_ref().map_or(text, |joined| &joined.text);
    match Lexer::new(text, |_| Symbol::UNUSED).respell() {
        Ok(spelled) => xxh3_64(&spelled),
        Err(OpenComment(comment)) => !hash(&text[..comment.start as usize]),
    }
}

fn spelling<'a>(token: &Token, text: &'a str) -> &'a [u8] {
    &text.as_bytes()[token.span.start as usize..token.span.end as usize]
}

/// Text without its line continuations, which may lie in the middle of a token.
struct Joined {
    text: String,
    /// For each continuation, its offset in `text` and the bytes removed up to there.
    cuts: Vec<(u32, u32)>,
}

impl Joined {
    /// `None` if the text has no backslash, as most have not.
    fn new(original: &str) -> Option<Joined> {
        memchr(b'\\', original.as_bytes())?;
        let mut text = String::with_capacity(original.len());
        let mut cuts = Vec::new();
        let mut rest = original;
        while let Some((before, after)) = rest.split_once('\\') {
            text.push_str(before);
            let mut endings = ["\r\n", "\n", "\r"].into_iter();
            match endings.find_map(|ending| after.strip_prefix(ending)) {
                Some(next_line) => {
                    let removed = original.len() - next_line.len() - text.len();
                    cuts.push((text.len() as u32, removed as u32));
                    rest = next_line;
                }
                None => {
                    text.push('\\');
                    rest = after;
                }
            }
        }
        text.push_str(rest);
        Some(Joined { text, cuts })
    }

    fn original(&self, span: Span) -> Span {
        let removed = |offset: u32| {
            let passed = self.cuts.partition_point(|cut| cut.0 <= offset);
            self.cuts[..passed].last().map_or(0, |cut| cut.1)
        };
        let last = span.end.saturating_sub(1).max(span.start);
        Span {
            start: span.start + removed(span.start),
            end: span.end + removed(last),
        }
    }
}

struct Lexer<'a, I> {
    text: &'a str,
    position: usize,
    intern: I,
    tokens: Vec<Token>,
}

impl<'a, I: FnMut(&str) -> Symbol> Lexer<'a, I> {
    fn new(text: &'a str, intern: I) -> Self {
        Lexer {
            text,
            position: text.len() - text.trim_start_matches('\u{feff}').len(),
            intern,
            tokens: Vec::new(),
        }
    }

    fn run(mut self) -> Result<Vec<Token>, OpenComment> {
        self.tokens.reserve(self.text.len() / 4 + 1);
        while let Some(token) = self.next(self.tokens.is_empty())? {
            self.tokens.push(token);
        }
        // An error at the end points just after the last token, not at trailing blank lines.
        let end = self.tokens.last().map_or(0, |last| last.span.end as usize);
        self.tokens.push(Token {
            starts_line: true,
            ..Token::new(TokenKind::End, span(end, end))
        });
        Ok(self.tokens)
    }

    /// The text with one space before each token, and a newline after each directive. Only the
    /// tokens of the directive at hand are kept.
    fn respell(mut self) -> Result<Vec<u8>, OpenComment> {
        let mut spelled = Vec::with_capacity(2 * self.text.len() + 2);
        while let Some(token) = self.next(spelled.is_empty())? {
            if token.starts_line && !self.tokens.is_empty() {
                spelled.push(b'\n');
                self.tokens.clear();
            }
            let opens_parameters = token.is(Punct::OpenParen)
                && !token.follows_space
                && matches!(&self.tokens[..], [_, word, _] if spelling(word, self.text) == b"define");
            if !opens_parameters {
                spelled.push(b' ');
            }
            spelled.extend_from_slice(spelling(&token, self.text));
            if token.starts_directive() || !self.tokens.is_empty() {
                self.tokens.push(token);
            } else {
                self.respell_plain_code(&mut spelled);
            }
        }
        if !self.tokens.is_empty() {
            spelled.push(b'\n');
        }
        spelled.push(b' ');
        Ok(spelled)
    }

    /// Goes on over the commonest tokens of a line without making them, as every shader is read
    /// once for its hash and once more to compile it.
    fn respell_plain_code(&mut self, spelled: &mut Vec<u8>) {
        let mut rest = self.rest();
        loop {
            rest = match rest {
                [b' ' | b'\t', after @ ..] => after,
                &[single @ (b'(' | b')' | b'[' | b']' | b',' | b';'), ..]
                | &[
                    single @ (b'=' | b'+' | b'-' | b'*' | b'.'),
                    b' ' | b'a'..=b'z',
                    ..,
                ] => {
                    spelled.extend_from_slice(&[b' ', single]);
                    &rest[1..]
                }
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                    let length = rest.iter().position(|&byte| !is_name_byte(byte));
                    let (name, after) = rest.split_at(length.unwrap_or(rest.len()));
                    spelled.push(b' ');
                    spelled.extend_from_slice(name);
                    after
                }
                _ => break,
            };
        }
        self.position = self.text.len() - rest.len();
    }

    #[inline(always)]
    fn next(&mut self, is_first: bool) -> Result<Option<Token>, OpenComment> {
        let before = self.position;
        let starts_line = self.skip_blanks()? || is_first;
        let start = self.position;
        if start == self.text.len() {
            return Ok(None);
        }
        let kind = self.token(starts_line);
        Ok(Some(Token {
            starts_line,
            follows_space: start > before,
            ..Token::new(kind, span(start, self.position))
        }))
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    fn skip_while(&mut self, keep: impl Fn(u8) -> bool) {
        let rest = self.rest();
        self.position += rest
            .iter()
            .position(|&byte| !keep(byte))
            .unwrap_or(rest.len());
    }

    /// Returns whether a line ended. A block comment counts as a space, however long it is.
    fn skip_blanks(&mut self) -> Result<bool, OpenComment> {
        let mut new_line = false;
        loop {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
            match self.rest() {
                [b'\x0b' | b'\x0c', ..] => self.position += 1,
                [b'\n' | b'\r', ..] => {
                    self.position += 1;
                    new_line = true;
                }
                rest @ [b'/', b'/', ..] => {
                    self.position += memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                }
                [b'/', b'*', ..] => {
                    let body = self.position + 2;
                    let length = memmem::find(&self.text.as_bytes()[body..], b"*/");
                    let length = length.ok_or(OpenComment(span(self.position, body)))?;
                    self.position = body + length + 2;
                }
                _ => return Ok(new_line),
            }
        }
    }

    fn token(&mut self, starts_line: bool) -> TokenKind {
        let start = self.position;
        let make = match self.rest() {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                self.skip_while(is_name_byte);
                TokenKind::Name
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.skip_number();
                TokenKind::Number
            }
            [b'"', ..] if self.skip_string() || self.skip_path(b'"') => TokenKind::Path,
            [b'<', ..] if !starts_line && self.follows_include() && self.skip_path(b'>') => {
                TokenKind::Path
            }
            rest => {
                let (kind, length) = punctuation(rest).unwrap_or_else(|| {
                    let stray = self.text[start..].chars().next().unwrap_or_default();
                    (TokenKind::Stray(stray), stray.len_utf8())
                });
                self.position += length;
                return kind;
            }
        };
        make((self.intern)(&self.text[start..self.position]))
    }

    /// Unlike C's, a number ends at a second point, so that `1.0.xx` is a swizzle.
    fn skip_number(&mut self) {
        self.skip_while(|byte| byte.is_ascii_digit());
        if let [b'.', ..] = self.rest() {
            self.position += 1;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = self.rest() {
            self.position += 2;
        }
        self.skip_while(is_name_byte);
    }

    fn follows_include(&self) -> bool {
        matches!(self.tokens.as_slice(), [.., hash, word]
            if hash.starts_directive() && spelling(word, self.text) == b"include")
    }

    /// Moves past the first `"` on this line that has no backslash before it.
    fn skip_string(&mut self) -> bool {
        let mut rest = &self.rest()[1..];
        loop {
            rest = match rest {
                [] | [b'\n', ..] => return false,
                [b'"', after @ ..] => {
                    self.position = self.text.len() - after.len();
                    return true;
                }
                [b'\\', b'"' | b'\\', after @ ..] | [_, after @ ..] => after,
            };
        }
    }

    /// Moves past `close` if it is on this line.
    fn skip_path(&mut self, close: u8) -> bool {
        let inside = &self.rest()[1..];
        let end = inside.iter().position(|&b| b == close || b == b'\n');
        let end = end.filter(|&end| inside[end] == close);
        self.position += end.map_or(0, |end| end + 2);
        end.is_some()
    }
}

fn span(start: usize, end: usize) -> Span {
    Span {
        start: start as u32,
        end: end as u32,
    }
}

fn is_name_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < table.len() {
            table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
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

    /// The text under each token's span.
    fn pieces(text: &str) -> Vec<&str> {
        let mut tokens = tokenize(text, &mut Names::default()).unwrap();
        tokens.pop();
        let piece = |token: &Token| &text[token.span.start as usize..token.span.end as usize];
        tokens.iter().map(piece).collect()
    }

    #[test]
    fn takes_the_longest_operator() {
        assert_eq!(
            pieces("a<<=b+++c^^d"),
            ["a", "<<=", "b", "++", "+", "c", "^^", "d"]
        );
    }

    #[test]
    fn ends_numbers_where_glsl_does() {
        assert_eq!(
            pieces("1.e-3f+.5 0x1e+2"),
            ["1.e-3f", "+", ".5", "0x1e", "+", "2"]
        );
        assert_eq!(pieces("1.0.xx"), ["1.0", ".", "xx"]);
    }

    #[test]
    fn keeps_spans_across_continuations() {
        assert_eq!(
            pieces("a\\\r\nb c\\\n // d \\\n e\nf"),
            ["a\\\r\nb", "c", "f"]
        );
    }

    #[test]
    fn hash_ignores_comments_and_spacing() {
        let plain = hash("#define A 1\nint x = A;");
        assert_eq!(
            plain,
            hash("\u{feff} # define\tA 1 // \u{fffd}\r\n\r\nint/**/x\n=A ;\n")
        );
        assert_ne!(plain, hash("#define A 1 int\nx = A;"));
        assert_ne!(plain, hash("#define A 1\nintx = A;"));
        assert_ne!(hash("#define F(x)"), hash("#define F (x)"));
        assert_ne!(hash("int x;"), hash("int x; /* open"));
        assert_ne!(hash("int y; /* open"), hash("int x; /* open"));
    }

    #[test]
    fn the_hash_sees_the_tokens_that_the_compiler_sees() {
        let pieces = [
            "a", "1", "e", ".", "+", "-", "*", "=", "(", " ", "/", "<", "\n",
        ];
        for index in 0..pieces.len().pow(4) {
            let piece = |place| pieces[index / pieces.len().pow(place) % pieces.len()];
            let text = format!("x {} */", [0, 1, 2, 3].map(piece).concat());
            let tokens = tokenize(&text, &mut Names::default()).unwrap();
            let spaced = |token| [b" ", spelling(token, &text)].concat();
            let spelled: Vec<u8> = tokens.iter().flat_map(spaced).collect();
            assert_eq!(hash(&text), xxh3_64(&spelled), "{text}");
        }
    }
}
