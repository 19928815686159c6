//! Variables, and the indices, members and swizzles that lead into them.

use super::types::{INT, Scalar, Type};
use super::{Generator, SMALL_PARTS, WORDS};

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) is_writable: bool,
}

impl Generator {
    pub(super) fn declare(&mut self, name: &str, ty: &Type, is_writable: bool) {
        self.variables.push(Variable {
            name: name.to_owned(),
            ty: ty.clone(),
            is_writable,
        });
    }

    /// A variable in scope. The newest is the most likely, so that results are used.
    fn variable(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let all: Vec<&Variable> = self.variables.iter().filter(|it| fits(it)).collect();
        let chosen = self.rng.usize(..=all.len());
        all.get(chosen)
            .or(all.last())
            .map(|&variable| variable.clone())
    }

    pub(super) fn readable(&mut self, ty: &Type) -> Option<String> {
        let variable = self.variable(|it| it.ty.holds(ty))?;
        Some(self.descend(variable.name, &variable.ty, ty))
    }

    /// A place to write to, in none of the variables that the `taken` places are in.
    pub(super) fn writable(&mut self, ty: &Type, taken: &[String]) -> Option<String> {
        let is_taken = |name: &str| taken.iter().any(|place| place.starts_with(name));
        let variable =
            self.variable(|it| it.is_writable && it.ty.holds(ty) && !is_taken(&it.name))?;
        Some(self.descend(variable.name, &variable.ty, ty))
    }

    fn descend(&mut self, place: String, ty: &Type, wanted: &Type) -> String {
        match (ty, wanted) {
            (&Type::Vector(_, size @ 2..), &Type::Vector(_, count)) if self.rng.bool() => {
                self.swizzle(&place, size, count)
            }
            _ if ty == wanted => place,
            (&Type::Vector(_, size), &Type::Vector(_, count @ 2..)) => {
                self.swizzle(&place, size, count)
            }
            _ => {
                let (place, part) = self.step(&place, ty, |part| part.holds(wanted));
                self.descend(place, &part, wanted)
            }
        }
    }

    /// One scalar of a variable.
    pub(super) fn any_scalar_of(&mut self, place: &str, ty: &Type) -> (String, Scalar) {
        if let &Type::Vector(scalar, 1) = ty {
            return (place.to_owned(), scalar);
        }
        let (place, part) = self.step(place, ty, |_| true);
        self.any_scalar_of(&place, &part)
    }

    fn step(&mut self, place: &str, ty: &Type, fits: impl Fn(&Type) -> bool) -> (String, Type) {
        let parts = ty.parts();
        let fitting: Vec<_> = (0..parts.len()).filter(|&at| fits(&parts[at])).collect();
        let chosen = self.pick(&fitting);
        let place = match ty {
            Type::Struct(_) => format!("{place}.m{chosen}"),
            _ => format!("{place}[{}]", self.index(parts.len())),
        };
        (place, parts[chosen].clone())
    }

    /// It repeats no component, so it can be written to.
    fn swizzle(&mut self, place: &str, size: usize, count: usize) -> String {
        let mut letters: Vec<char> = "xyzw"[..size].chars().collect();
        self.rng.shuffle(&mut letters);
        format!("{place}.{}", String::from_iter(&letters[..count]))
    }

    fn index(&mut self, length: usize) -> String {
        let (last, variable) = (length - 1, self.variable(|it| it.ty == INT));
        match (self.rng.u8(..12), variable.map(|it| it.name)) {
            (0, _) => format!("id % {length}u"),
            (1, Some(name)) => format!("clamp({name}, 0, {last})"),
            (2..=3, Some(name)) => format!("{name} & {last}"),
            _ => self.rng.usize(..length).to_string(),
        }
    }

    /// One of the invocation's bytes or 16-bit integers in the second buffer, and its type.
    pub(super) fn small_part(&mut self) -> (String, Type) {
        let (name, scalar) = self.pick(&[("bytes", Scalar::Uint8), ("shorts", Scalar::Uint16)]);
        let index = self.index(SMALL_PARTS);
        (format!("{name}[id][{index}]"), Type::Vector(scalar, 1))
    }

    /// One of the invocation's words in the buffer.
    pub(super) fn word(&mut self) -> String {
        format!("words[id][{}]", self.index(WORDS))
    }
}
