//! GLSL's names for numeric types, as `uniform` commands and vertex columns write them.

use snout_compiler::reflection::{NumericType, ScalarType};

pub(super) fn numeric_type(name: &str) -> Option<NumericType> {
    let (scalar, shape) = match name.as_bytes() {
        b"float" => (ScalarType::Float, None),
        b"int" => (ScalarType::Int, None),
        b"uint" => (ScalarType::Uint, None),
        b"double" => (ScalarType::Double, None),
        b"int64_t" => (ScalarType::Int64, None),
        b"uint64_t" => (ScalarType::Uint64, None),
        b"int8_t" => (ScalarType::Int8, None),
        b"uint8_t" => (ScalarType::Uint8, None),
        b"int16_t" => (ScalarType::Int16, None),
        b"uint16_t" => (ScalarType::Uint16, None),
        b"float16_t" => (ScalarType::Float16, None),
        [b'i', b'8', shape @ ..] => (ScalarType::Int8, Some(shape)),
        [b'u', b'8', shape @ ..] => (ScalarType::Uint8, Some(shape)),
        [b'i', b'1', b'6', shape @ ..] => (ScalarType::Int16, Some(shape)),
        [b'u', b'1', b'6', shape @ ..] => (ScalarType::Uint16, Some(shape)),
        [b'f', b'1', b'6', shape @ ..] => (ScalarType::Float16, Some(shape)),
        [b'i', b'6', b'4', shape @ ..] => (ScalarType::Int64, Some(shape)),
        [b'u', b'6', b'4', shape @ ..] => (ScalarType::Uint64, Some(shape)),
        [b'i', shape @ ..] => (ScalarType::Int, Some(shape)),
        [b'u', shape @ ..] => (ScalarType::Uint, Some(shape)),
        [b'd', shape @ ..] => (ScalarType::Double, Some(shape)),
        shape => (ScalarType::Float, Some(shape)),
    };
    let size = |digit: &u8| (b'2'..=b'4').contains(digit).then(|| digit - b'0');
    let has_matrices = matches!(scalar.widened(), ScalarType::Float | ScalarType::Double);
    let (columns, rows) = match shape {
        None => (1, 1),
        Some([b'v', b'e', b'c', rows]) => (1, size(rows)?),
        Some([b'm', b'a', b't', both]) if has_matrices => (size(both)?, size(both)?),
        Some([b'm', b'a', b't', columns, b'x', rows]) if has_matrices => {
            (size(columns)?, size(rows)?)
        }
        Some(_) => return None,
    };
    Some(NumericType {
        scalar,
        columns,
        rows,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip() {
        for name in [
            "uint", "int64_t", "vec3", "u64vec2", "ivec4", "mat3", "dmat2x4", "int8_t", "u16vec3",
            "f16mat2",
        ] {
            assert_eq!(numeric_type(name).unwrap().to_string(), name);
        }
        for name in ["", "vec", "vec5", "imat2", "mat2x", "bool", "floats"] {
            assert_eq!(numeric_type(name), None, "{name}");
        }
    }
}
