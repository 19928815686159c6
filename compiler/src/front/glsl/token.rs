//! Tokens. Keywords are still names here: which words are keywords depends on the `#version`.

use super::names::{Names, Symbol};
use super::operators::BinaryOp;
use super::span::Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
    pub(super) follows_space: bool,
    /// A macro's name that came out of that same macro, and so is never expanded.
    pub(super) is_final: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Name(Symbol),
    /// A number with its suffix, not yet known to be well formed.
    Number(Symbol),
    /// A path in a directive or the format of a print, with its quotes or angle brackets.
    Path(Symbol),
    Punct(Punct),
    /// A binary operator; `+` and `-` are unary too.
    Operator(BinaryOp),
    /// An operator followed by `=`, such as `+=`.
    Compound(BinaryOp),
    /// A character that is not part of GLSL, which is an error only if it reaches the parser.
    Stray(char),
    End,
}

macro_rules! punctuation {
    ($($name:ident $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Punct {
            $($name,)*
        }

        impl Punct {
            pub(super) fn spelling(self) -> &'static str {
                match self {
                    $(Punct::$name => $spelling,)*
                }
            }
        }
    };
}

punctuation! {
    OpenParen "(",
    CloseParen ")",
    OpenBracket "[",
    CloseBracket "]",
    OpenBrace "{",
    CloseBrace "}",
    Dot ".",
    Comma ",",
    Colon ":",
    Semicolon ";",
    Question "?",
    Assign "=",
    Bang "!",
    Tilde "~",
    Increment "++",
    Decrement "--",
    Hash "#",
    Paste "##",
}

impl Token {
    pub(super) fn new(kind: TokenKind, span: Span) -> Token {
        Token {
            kind,
            span,
            follows_space: false,
            is_final: false,
        }
    }

    pub(super) fn is(&self, punct: Punct) -> bool {
        self.kind == TokenKind::Punct(punct)
    }

    pub(super) fn name(&self) -> Option<Symbol> {
        match self.kind {
            TokenKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Appends the token's text.
    pub(super) fn spell(&self, names: &Names, text: &mut String) {
        match self.kind {
            TokenKind::Name(s) | TokenKind::Number(s) | TokenKind::Path(s) => {
                text.push_str(&names[s]);
            }
            TokenKind::Punct(punct) => text.push_str(punct.spelling()),
            TokenKind::Operator(op) => text.push_str(op.spelling()),
            TokenKind::Compound(op) => text.extend([op.spelling(), "="]),
            TokenKind::Stray(character) => text.push(character),
            TokenKind::End => {}
        }
    }

    /// The token as a message names it.
    pub(super) fn describe(&self, names: &Names) -> String {
        match self.kind {
            TokenKind::End => "the end of the shader".into(),
            TokenKind::Stray(c) if !c.is_ascii_graphic() => {
                format!("the character U+{:04X}", u32::from(c))
            }
            _ => {
                let mut text = String::from("`");
                self.spell(names, &mut text);
                text + "`"
            }
        }
    }
}
