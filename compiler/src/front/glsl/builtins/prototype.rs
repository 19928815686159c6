//! Turns a row's generic prototype into overloads.
//!
//! A type in a prototype is `void`, `counter`, or a letter for the component type followed by a
//! shape. The letters are `B`ool, `I`nt, `U`int, `L` for `int64_t`, `Q` for `uint64_t`, `F`loat,
//! `D`ouble, `H`alf, and `T` for each of the row's types in turn. From `T` follow `J` and `K`, the
//! signed and the unsigned integer of its size, `W`, which is `T` widened to 32 bits, and `X` and
//! `Z`, the integers of twice and four times its size. A shape is nothing for a scalar, one size
//! for a vector, or columns and rows for a matrix. A size is a digit or a variable: `n` runs from 1
//! to 4, and `v` and `w` from 2 to 4. So `Tvw outerProduct(Tw, Tv)` is nine overloads for each `T`.

use super::overload::{Overload, Param, ParamMode};
use super::table::Row;
use crate::front::glsl::types::Type;
use crate::interface::reflection::ScalarType;

/// Values for the variables of a prototype.
#[derive(Clone, Copy)]
struct Instance {
    scalar: ScalarType,
    /// The value of `n` or `v`.
    first: u8,
    /// The value of `w`.
    second: u8,
}

impl Row {
    /// The result, the name and the parameters.
    fn parts(&self) -> (&'static str, &'static str, &'static str) {
        let parts = self.prototype.split_once(' ').and_then(|(result, rest)| {
            let (name, params) = rest.strip_suffix(')')?.split_once('(')?;
            Some((result, name, params))
        });
        parts.expect("a prototype has the form `result name(parameters)`")
    }

    pub(super) fn name(&self) -> &'static str {
        self.parts().1
    }

    pub(super) fn add_overloads(&self, has_small_types: bool, all: &mut Vec<Overload>) {
        let (result, _, params) = self.parts();
        let params: Vec<_> = params.split_terminator(", ").map(split_mode).collect();
        let uses = |variable| {
            let mut words = params.iter().map(|param| param.1).chain([result]);
            words.any(|word| word.starts_with(char::is_uppercase) && word.contains(variable))
        };
        let firsts = match (uses('n'), uses('v')) {
            (true, _) => 1..=4,
            (_, true) => 2..=4,
            _ => 1..=1,
        };
        let seconds = if uses('w') { 2..=4 } else { 1..=1 };
        let scalars = self.scalars.iter();
        for &scalar in scalars.filter(|scalar| has_small_types || !scalar.is_small()) {
            for (first, second) in firsts
                .clone()
                .flat_map(|a| seconds.clone().map(move |b| (a, b)))
            {
                let instance = Instance {
                    scalar,
                    first,
                    second,
                };
                let param = |&(mode, word)| Param {
                    ty: instance.ty(word),
                    mode,
                };
                let params = params.iter().map(param).collect();
                all.push(Overload::new(
                    params,
                    instance.ty(result),
                    self.expansion,
                    self.when,
                ));
            }
        }
    }
}

fn split_mode(param: &str) -> (ParamMode, &str) {
    match param.split_once(' ') {
        None => (ParamMode::In, param),
        Some(("out", ty)) => (ParamMode::Out, ty),
        Some(("const", ty)) => (ParamMode::Const, ty),
        Some(("memory", ty)) => (ParamMode::Memory, ty),
        Some(("input", ty)) => (ParamMode::Interpolant, ty),
        Some(("cluster", ty)) => (ParamMode::Cluster, ty),
        Some(("order", ty)) => (ParamMode::Ordering, ty),
        Some((mode, _)) => panic!("`{mode}` is not a parameter mode"),
    }
}

impl Instance {
    fn ty(self, word: &str) -> Type {
        match word.as_bytes() {
            b"void" => Type::Void,
            b"counter" => Type::AtomicUint,
            &[letter] => Type::scalar(self.scalar(letter)),
            &[letter, size] => Type::vector(self.scalar(letter), self.size(size)),
            &[letter, columns, rows] => {
                Type::matrix(self.scalar(letter), self.size(columns), self.size(rows))
            }
            _ => panic!("`{word}` is not a type"),
        }
    }

    fn scalar(self, letter: u8) -> ScalarType {
        let (bits, is_signed) = (self.scalar.bits(), self.scalar.is_signed_integer());
        match letter {
            b'T' => self.scalar,
            b'J' => ScalarType::integer(bits, true),
            b'K' => ScalarType::integer(bits, false),
            b'W' => self.scalar.widened(),
            b'X' => ScalarType::integer(2 * bits, is_signed),
            b'Z' => ScalarType::integer(4 * bits, is_signed),
            b'H' => ScalarType::Float16,
            b'B' => ScalarType::Bool,
            b'I' => ScalarType::Int,
            b'U' => ScalarType::Uint,
            b'L' => ScalarType::Int64,
            b'Q' => ScalarType::Uint64,
            b'F' => ScalarType::Float,
            b'D' => ScalarType::Double,
            _ => panic!("`{}` is not a component type", char::from(letter)),
        }
    }

    fn size(self, letter: u8) -> u8 {
        match letter {
            b'n' | b'v' => self.first,
            b'w' => self.second,
            digit => digit - b'0',
        }
    }
}
