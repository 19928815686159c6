//! Random expressions. None has an effect.

use crate::program::{ARRAY_LENGTH, Generator, Type, Variable, WORDS};

/// The forms of an expression. `A` is an operand of its own type and `B` a boolean, `I` is an
/// `int`, `N` a shift count, and `T` the type's name.
const ANY: &[&str] = &["(B ? A : A)"];
const BOOLEAN: &[&str] = &["(A && A)", "(A || A)", "(A ^^ A)", "!A", "(A == A)"];
const NUMBER: &[&str] = &[
    "(A + A)",
    "(A + A)",
    "(A - A)",
    "(A * A)",
    "(-A)",
    "min(A, A)",
    "max(A, A)",
    "T(B)",
    "T(I)",
    "min(max(A, T(0)), T(1))",
];
const INTEGER: &[&str] = &[
    "(A & A)",
    "(A | A)",
    "(A ^ A)",
    "(~A)",
    "(A << N)",
    "(A >> N)",
    "(A / max(A, T(1)))",
    "(max(A, T(0)) % max(A, T(1)))",
];
const SIGNED: &[&str] = &["abs(A)", "sign(A)"];
const WORD: &[&str] = &[
    "T(bitCount(A))",
    "T(findLSB(A))",
    "T(findMSB(A))",
    "bitfieldReverse(A)",
    "bitfieldExtract(A, I & 15, I & 15)",
    "bitfieldInsert(A, A, I & 15, I & 15)",
];
const FLOAT: &[&str] = &[
    "(A / A)",
    "floor(A)",
    "ceil(A)",
    "trunc(A)",
    "roundEven(A)",
    "fract(A)",
    "sqrt(abs(A))",
    "inversesqrt(abs(A))",
    "fma(A, A, A)",
    "mix(A, A, A)",
    "step(A, A)",
    "mod(A, A)",
    "clamp(A, T(0), T(1))",
    "ldexp(A, I % 64)",
];

impl Generator {
    pub(crate) fn expression(&mut self, ty: Type, depth: u32) -> String {
        match self.rng.u8(..10) {
            _ if depth == 0 => self.leaf(ty),
            0 => self.leaf(ty),
            1 => self.conversion(ty, depth - 1),
            2..=7 if ty == Type::Bool => self.comparison(depth - 1),
            _ => {
                let families: &[&[&str]] = match ty {
                    Type::Bool => &[ANY, BOOLEAN],
                    Type::Int => &[ANY, NUMBER, INTEGER, SIGNED, WORD],
                    Type::Uint => &[ANY, NUMBER, INTEGER, WORD],
                    Type::Int64 => &[ANY, NUMBER, INTEGER, SIGNED],
                    Type::Uint64 => &[ANY, NUMBER, INTEGER],
                    Type::Float | Type::Double => &[ANY, NUMBER, SIGNED, FLOAT],
                };
                let form = self.pick(&families.concat());
                self.fill(form, ty, depth - 1)
            }
        }
    }

    fn fill(&mut self, form: &str, ty: Type, depth: u32) -> String {
        let mut text = String::new();
        let mut previous = ' ';
        for letter in form.chars() {
            match letter {
                // A capital in a function's name follows another letter.
                _ if previous.is_alphabetic() => text.push(letter),
                'A' => text += &self.expression(ty, depth),
                'B' => text += &self.expression(Type::Bool, depth),
                'I' => text += &self.expression(Type::Int, depth),
                'N' => {
                    let most = if matches!(ty, Type::Int | Type::Uint) {
                        31
                    } else {
                        63
                    };
                    text += &format!("({} & {most})", self.expression(Type::Int, depth));
                }
                'T' => text += ty.name(),
                _ => text.push(letter),
            }
            previous = letter;
        }
        text
    }

    fn comparison(&mut self, depth: u32) -> String {
        let ty = self.any_type();
        let orders = ["==", "!=", "<", "<=", ">", ">="];
        let operator = self.pick(&orders[..if ty == Type::Bool { 2 } else { 6 }]);
        self.fill(&format!("(A {operator} A)"), ty, depth)
    }

    fn conversion(&mut self, to: Type, depth: u32) -> String {
        let from = self.any_type();
        let value = self.expression(from, depth);
        if from.is_float() && !to.is_float() && to != Type::Bool {
            let name = from.name();
            format!("{}(clamp({value}, {name}(0), {name}(2e9)))", to.name())
        } else {
            format!("{}({value})", to.name())
        }
    }

    fn leaf(&mut self, ty: Type) -> String {
        match (self.rng.u8(..12), self.variable(ty, false)) {
            (0, _) => format!("{}(id)", ty.name()),
            (1, _) => format!("{}({})", ty.name(), self.word()),
            (5.., Some(variable)) => self.place(&variable),
            _ => self.literal(ty),
        }
    }

    /// A word of the buffer.
    pub(crate) fn word(&mut self) -> String {
        format!("words[id][{}]", self.index(WORDS))
    }

    /// A variable in scope, the more likely the newer.
    pub(crate) fn variable(&mut self, ty: Type, writable: bool) -> Option<Variable> {
        let fits = |variable: &&Variable| variable.ty == ty && (variable.is_writable || !writable);
        let all: Vec<&Variable> = self.variables.iter().filter(fits).collect();
        let [a, b] = [(); 2].map(|()| self.rng.usize(..all.len().max(1)));
        all.get(a.max(b)).map(|&variable| variable.clone())
    }

    /// One scalar of a variable.
    pub(crate) fn place(&mut self, variable: &Variable) -> String {
        if variable.is_indexed {
            format!("{}[{}]", variable.name, self.index(ARRAY_LENGTH))
        } else {
            variable.name.clone()
        }
    }

    fn index(&mut self, length: usize) -> String {
        match self.variable(Type::Int, false) {
            Some(variable) if !variable.is_indexed && self.rng.u8(..3) == 0 => {
                format!("{} & {}", variable.name, length - 1)
            }
            _ => self.rng.usize(..length.min(5)).to_string(),
        }
    }

    pub(crate) fn literal(&mut self, ty: Type) -> String {
        let bits = self.bits(ty);
        match ty {
            Type::Bool => (bits & 1 == 1).to_string(),
            Type::Int => format!("int({bits:#x}u)"),
            Type::Uint => format!("{bits}u"),
            Type::Int64 => format!("int64_t({bits:#x}UL)"),
            Type::Uint64 => format!("{bits}UL"),
            Type::Float => format!("uintBitsToFloat({bits:#x}u)"),
            Type::Double => format!("uint64BitsToDouble({bits:#x}UL)"),
        }
    }

    /// The bits of a constant: mostly one that some rule of the optimiser looks for.
    pub(crate) fn bits(&mut self, ty: Type) -> u64 {
        if ty.is_float() {
            let odd = f64::from(self.rng.i16(..)) / 7.0;
            let rare = self.pick(&[f64::INFINITY, f64::NAN, 1e-40, 1e-310, 3e38, 0.25]);
            let magnitude = self.pick(&[0.0, 1.0, 1.0, 2.0, 0.5, 3.0, odd, odd, rare]);
            let value = magnitude * self.pick(&[1.0, 1.0, -1.0]);
            return match ty {
                Type::Float => (value as f32).to_bits().into(),
                _ => value.to_bits(),
            };
        }
        let size = if matches!(ty, Type::Int64 | Type::Uint64) {
            64
        } else {
            32
        };
        let power = 1u64 << self.rng.u32(..size);
        let (small, any) = (self.rng.u64(..40), self.rng.u64(..));
        self.pick(&[0, 1, u64::MAX, small, small, power, power - 1, any])
            & (u64::MAX >> (64 - size))
    }
}
