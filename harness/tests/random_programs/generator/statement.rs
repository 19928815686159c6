//! Random statements that run straight through.

use super::types::{BOOL, Scalar, Type, UINT};
use super::{Generator, MOST_TRIPS_OF_A_CALL};

impl Generator {
    pub(super) fn simple_statement(&mut self) {
        match self.rng.u8(..12) {
            0..=2 => self.declaration(),
            3 if self.has_small_scalars() && self.rng.bool() => {
                let (part, ty) = self.small_part();
                let value = self.expression(&ty, 2);
                self.line(format!("{part} = {value};"));
            }
            3 => {
                let (word, value) = (self.word(), self.expression(&UINT, 2));
                self.line(format!("{word} = {value};"));
            }
            4..=5 => self.call(),
            6 if self.rng.bool() => self.built_in_with_outputs(),
            _ => self.assignment(),
        }
    }

    pub(super) fn declaration(&mut self) {
        let ty = self.any_type();
        self.declaration_of(&ty);
    }

    fn declaration_of(&mut self, ty: &Type) -> String {
        let name = self.name("v");
        let value = match self.one_in(10) {
            true => self.constant(ty),
            false => self.expression(ty, 2),
        };
        self.line(format!("{ty} {name} = {value};"));
        self.declare(&name, ty, true);
        name
    }

    /// A place to write to, in a new variable if there is none.
    fn target(&mut self, ty: &Type, taken: &[String]) -> String {
        self.writable(ty, taken)
            .unwrap_or_else(|| self.declaration_of(ty))
    }

    pub(super) fn assignment(&mut self) {
        let ty = self.any_type();
        let forms: &[&str] = match ty {
            Type::Vector(Scalar::Bool, _) | Type::Array(..) | Type::Struct(_) => &[" = A"],
            Type::Vector(scalar, _) if !scalar.is_float() => &[
                " = A", " = A", " += A", " += C", " *= A", " ^= A", " >>= N", "++",
            ],
            _ => &[" = A", " = A", " += A", " -= C", " *= S", "--"],
        };
        let place = self.target(&ty, &[]);
        let (form, depth) = (self.pick(forms), self.rng.u32(..4));
        let change = self.fill(form, &ty, depth);
        self.line(format!("{place}{change};"));
        if self.one_in(3) {
            self.observe(&place, &ty);
        }
    }

    /// No variable gets two results, since the order in which they are copied out is not defined.
    fn call(&mut self) {
        let function = self.rng.choice(&self.functions).cloned();
        let function = function.filter(|it| !it.uses_subgroups || self.allows_subgroups());
        let Some(function) = function.filter(|it| it.trips * self.passes <= MOST_TRIPS_OF_A_CALL)
        else {
            return self.assignment();
        };
        self.uses_subgroups |= function.uses_subgroups;
        self.trips += function.trips * self.passes;
        let mut args = Vec::new();
        for (direction, ty) in &function.params {
            args.push(match *direction {
                "in" => self.expression(ty, 1),
                _ => self.target(ty, &args),
            });
        }
        let call = format!("{}({})", function.name, args.join(", "));
        let Some(ty) = &function.result else {
            return self.line(format!("{call};"));
        };
        let name = self.name("r");
        let value = match self.one_in(4) {
            true => format!(
                "{} ? {call} : {}",
                self.expression(&BOOL, 1),
                self.constant(ty)
            ),
            false => call,
        };
        self.line(format!("{ty} {name} = {value};"));
        self.declare(&name, ty, true);
    }

    fn built_in_with_outputs(&mut self) {
        let (scalar, size) = (self.any_scalar(), self.pick(&[1, 1, 2]));
        let (function, scalar, second) = match (scalar, self.rng.u8(..3)) {
            (_, 0) if scalar.is_float() => ("modf", scalar, scalar),
            _ if scalar.is_float() => ("frexp", scalar, Scalar::Int),
            (Scalar::Int, _) => ("imulExtended", scalar, scalar),
            (_, 0) => ("umulExtended", Scalar::Uint, Scalar::Uint),
            (_, 1) => ("uaddCarry", Scalar::Uint, Scalar::Uint),
            _ => ("usubBorrow", Scalar::Uint, Scalar::Uint),
        };
        let ty = Type::Vector(scalar, size);
        let first = self.declaration_of(&ty);
        let second = self.target(&Type::Vector(second, size), std::slice::from_ref(&first));
        let operands = self.fill(if scalar.is_float() { "A" } else { "A, A" }, &ty, 1);
        self.line(match function.ends_with("Extended") {
            true => format!("{function}({operands}, {first}, {second});"),
            false => format!("{first} = {function}({operands}, {second});"),
        });
    }
}
