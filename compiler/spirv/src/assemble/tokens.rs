//! Splits assembly into words and strings.

use super::AssemblyError;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    /// That of a string includes its quotes.
    pub(super) text: &'a str,
    /// Its offset in the text.
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn error(&self, message: impl Into<String>) -> AssemblyError {
        AssemblyError {
            bytes: self.start..self.start + self.text.len(),
            message: message.into(),
        }
    }

    /// The text of a string. A backslash makes the next character an ordinary one.
    pub(super) fn unquoted(&self) -> String {
        let mut chars = self.text[1..self.text.len() - 1].chars();
        let next = || match chars.next()? {
            '\\' => chars.next(),
            other => Some(other),
        };
        std::iter::from_fn(next).collect()
    }
}

/// A `;`, or a `#` at the start of a line, begins a comment.
pub(super) fn tokenize(text: &str) -> Result<Vec<Token<'_>>, AssemblyError> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let rest @ [first, ..] = &text.as_bytes()[start..] {
        let up_to = |end: fn(&u8) -> bool| rest.iter().position(end).unwrap_or(rest.len());
        let token = |length: usize| Token {
            text: &text[start..start + length],
            start,
        };
        let starts_line = start == 0 || text.as_bytes()[start - 1] == b'\n';
        start += if first.is_ascii_whitespace() {
            1
        } else if *first == b';' || (*first == b'#' && starts_line) {
            up_to(|&byte| byte == b'\n')
        } else {
            let length = match first {
                b'"' => {
                    string_length(rest).ok_or_else(|| token(1).error("this string has no end"))?
                }
                _ => up_to(|&byte| byte.is_ascii_whitespace() || byte == b';'),
            };
            tokens.push(token(length));
            length
        };
    }
    Ok(tokens)
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
