//! GL's enumerants for the types of variables.

use snout_compiler::reflection::{DataType, Dimension, NumericType, ScalarType, TextureType};

/// The name of GL's enumerant for a type, such as `GL_FLOAT_MAT2x3`.
pub(super) fn type_enum(ty: DataType) -> String {
    match ty {
        DataType::Numeric(ty) => numeric_enum(ty),
        DataType::Sampler(ty) => texture_enum("SAMPLER", ty),
        DataType::Image(ty) => texture_enum("IMAGE", ty),
        _ => "GL_UNSIGNED_INT_ATOMIC_COUNTER".to_owned(),
    }
}

fn numeric_enum(ty: NumericType) -> String {
    let (scalar, vendor) = match ty.scalar {
        ScalarType::Bool => ("BOOL", ""),
        ScalarType::Int => ("INT", ""),
        ScalarType::Uint => ("UNSIGNED_INT", ""),
        ScalarType::Int64 => ("INT64", "_ARB"),
        ScalarType::Uint64 => ("UNSIGNED_INT64", "_ARB"),
        ScalarType::Double => ("DOUBLE", ""),
        _ => ("FLOAT", ""),
    };
    let shape = match (ty.columns, ty.rows) {
        (1, 1) => String::new(),
        (1, rows) => format!("_VEC{rows}"),
        (columns, rows) if columns == rows => format!("_MAT{columns}"),
        (columns, rows) => format!("_MAT{columns}x{rows}"),
    };
    format!("GL_{scalar}{shape}{vendor}")
}

fn texture_enum(kind: &str, ty: TextureType) -> String {
    let texel = match ty.texel {
        ScalarType::Int => "INT_",
        ScalarType::Uint => "UNSIGNED_INT_",
        _ => "",
    };
    let target = match ty.dimension {
        Dimension::D1 => "1D",
        Dimension::D3 => "3D",
        Dimension::Cube if ty.arrayed => "CUBE_MAP",
        Dimension::Cube => "CUBE",
        Dimension::Rect => "2D_RECT",
        Dimension::Buffer => "BUFFER",
        _ => "2D",
    };
    let suffixes = [
        (ty.multisampled, "_MULTISAMPLE"),
        (ty.arrayed, "_ARRAY"),
        (ty.shadow, "_SHADOW"),
    ];
    let suffix: String = suffixes.iter().filter(|s| s.0).map(|s| s.1).collect();
    format!("GL_{texel}{kind}_{target}{suffix}")
}
