//! The operators that the syntax tree and the typed tree share.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    /// `+`, whose result is its operand as an r-value.
    Plus,
    Negate,
    /// `!`
    Not,
    /// `~`
    Complement,
}

impl UnaryOp {
    pub(crate) fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Negate => "-",
            UnaryOp::Not => "!",
            UnaryOp::Complement => "~",
        }
    }
}

macro_rules! binary_ops {
    ($($op:ident $spelling:literal $precedence:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum BinaryOp {
            $($op,)*
        }

        impl BinaryOp {
            pub(crate) fn spelling(self) -> &'static str {
                match self {
                    $(BinaryOp::$op => $spelling,)*
                }
            }

            /// Higher binds tighter; the lowest is 1. All associate to the left.
            pub(crate) fn precedence(self) -> u8 {
                match self {
                    $(BinaryOp::$op => $precedence,)*
                }
            }
        }
    };
}

binary_ops! {
    Mul "*" 11,
    Div "/" 11,
    Rem "%" 11,
    Add "+" 10,
    Sub "-" 10,
    ShiftLeft "<<" 9,
    ShiftRight ">>" 9,
    Less "<" 8,
    Greater ">" 8,
    LessEqual "<=" 8,
    GreaterEqual ">=" 8,
    Equal "==" 7,
    NotEqual "!=" 7,
    BitAnd "&" 6,
    BitXor "^" 5,
    BitOr "|" 4,
    LogicalAnd "&&" 3,
    LogicalXor "^^" 2,
    LogicalOr "||" 1,
}
