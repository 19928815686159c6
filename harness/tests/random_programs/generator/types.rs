//! GLSL's types.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Bool,
    Int,
    Uint,
    Int64,
    Uint64,
    Float,
    Double,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Half,
}

impl Scalar {
    pub(super) const ALL: [Scalar; 12] = {
        use Scalar::*;
        [
            Bool, Int, Uint, Int64, Uint64, Float, Double, Int8, Uint8, Int16, Uint16, Half,
        ]
    };

    /// Its own name, and what the names of its vectors and matrices start with.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Scalar::Bool => ("bool", "b"),
            Scalar::Int => ("int", "i"),
            Scalar::Uint => ("uint", "u"),
            Scalar::Int64 => ("int64_t", "i64"),
            Scalar::Uint64 => ("uint64_t", "u64"),
            Scalar::Float => ("float", ""),
            Scalar::Double => ("double", "d"),
            Scalar::Int8 => ("int8_t", "i8"),
            Scalar::Uint8 => ("uint8_t", "u8"),
            Scalar::Int16 => ("int16_t", "i16"),
            Scalar::Uint16 => ("uint16_t", "u16"),
            Scalar::Half => ("float16_t", "f16"),
        }
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self, Scalar::Half | Scalar::Float | Scalar::Double)
    }

    pub(super) fn is_signed(self) -> bool {
        use Scalar::*;
        !matches!(self, Bool | Uint8 | Uint16 | Uint | Uint64)
    }

    pub(super) fn width(self) -> u32 {
        match self {
            Scalar::Int64 | Scalar::Uint64 | Scalar::Double => 64,
            Scalar::Bool | Scalar::Int | Scalar::Uint | Scalar::Float => 32,
            Scalar::Int16 | Scalar::Uint16 | Scalar::Half => 16,
            Scalar::Int8 | Scalar::Uint8 => 8,
        }
    }

    pub(super) fn is_small(self) -> bool {
        self.width() < 32
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    /// With one component it is a scalar.
    Vector(Scalar, usize),
    /// The columns, then the rows.
    Matrix(Scalar, usize, usize),
    Array(Rc<Type>, usize),
    /// Its name and its members, which are called `m0`, `m1` and so on.
    Struct(Rc<(String, Vec<Type>)>),
}

pub(super) const BOOL: Type = Type::Vector(Scalar::Bool, 1);
pub(super) const INT: Type = Type::Vector(Scalar::Int, 1);
pub(super) const UINT: Type = Type::Vector(Scalar::Uint, 1);

impl Type {
    /// The scalar or vector of this name.
    pub(super) fn named(name: &str) -> Type {
        let of_scalar = |scalar| (1..=4).map(move |size| Type::Vector(scalar, size));
        let mut all = Scalar::ALL.into_iter().flat_map(of_scalar);
        all.find(|ty| ty.to_string() == name).unwrap()
    }

    /// Its components, columns, elements or members.
    pub(super) fn parts(&self) -> Vec<Type> {
        match self {
            Type::Vector(_, 1) => Vec::new(),
            &Type::Vector(scalar, size) => vec![Type::Vector(scalar, 1); size],
            &Type::Matrix(scalar, columns, rows) => vec![Type::Vector(scalar, rows); columns],
            Type::Array(element, length) => vec![Type::clone(element); *length],
            Type::Struct(definition) => definition.1.clone(),
        }
    }

    pub(super) fn scalar_count(&self) -> usize {
        let of_parts: usize = self.parts().iter().map(Type::scalar_count).sum();
        of_parts.max(1)
    }

    /// Whether indices, members and a swizzle lead from this type to `inner`.
    pub(super) fn holds(&self, inner: &Type) -> bool {
        match (self, inner) {
            _ if self == inner => true,
            (Type::Vector(scalar, size), Type::Vector(wanted, count)) => {
                scalar == wanted && count <= size
            }
            (Type::Vector(..), _) => false,
            (&Type::Matrix(scalar, _, rows), _) => Type::Vector(scalar, rows).holds(inner),
            (Type::Array(element, _), _) => element.holds(inner),
            (Type::Struct(definition), _) => definition.1.iter().any(|ty| ty.holds(inner)),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Vector(scalar, 1) => f.write_str(scalar.names().0),
            Type::Vector(scalar, size) => write!(f, "{}vec{size}", scalar.names().1),
            Type::Matrix(scalar, columns, rows) => {
                write!(f, "{}mat{columns}x{rows}", scalar.names().1)
            }
            Type::Array(element, length) => {
                // The outermost length is written first.
                let element = element.to_string();
                let (base, lengths) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{base}[{length}]{lengths}")
            }
            Type::Struct(definition) => f.write_str(&definition.0),
        }
    }
}
