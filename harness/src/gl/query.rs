//! Checks a script's claims about what GL's queries report.

use snout_compiler::reflection::{
    DataType, Dimension, NumericType, Placement, ScalarType, TextureType, UniformStorage,
};

use super::uniforms::{Named, Uniforms};
use super::{Error, Result};
use crate::script::command::{UniformProperty, UniformQuery};
use crate::script::quoted;

/// What GL reports where a property does not apply.
const NONE: i64 = -1;

/// What `glGetActiveUniformsiv` knows of a uniform.
struct Facts<'a> {
    name: &'a str,
    ty: DataType,
    array_size: Option<u32>,
    block: Option<usize>,
    counter_buffer: Option<usize>,
    /// Only a uniform in a buffer of the application's has one.
    placement: Option<Placement>,
}

pub(super) fn check_uniform(uniforms: &Uniforms<'_>, query: &UniformQuery<'_>) -> Result<()> {
    let Some((named, 0)) = uniforms.find(query.name) else {
        return Err(Error::script(format!(
            "{} is not an active uniform",
            quoted(query.name)
        )));
    };
    let observed = facts(uniforms, named).report(query.property);
    let expected = match query.expected {
        "GL_FALSE" => "0",
        "GL_TRUE" => "1",
        other => other,
    };
    if query.property == UniformProperty::Type && !expected.starts_with("GL_") {
        return Err(Error::Unsupported("a uniform's type given as a number"));
    }
    if observed == expected {
        return Ok(());
    }
    let name = quoted(query.name);
    Err(Error::script(format!(
        "active uniform {name}: expected {expected}, observed {observed}"
    )))
}

fn facts<'a>(uniforms: &Uniforms<'a>, named: Named<'a>) -> Facts<'a> {
    match named {
        Named::Member(block, member) => Facts {
            name: &member.name,
            ty: DataType::Numeric(member.ty),
            array_size: member.array_size,
            block: Some(block),
            counter_buffer: None,
            placement: Some(member.placement),
        },
        Named::Loose(uniform) => {
            let mut facts = Facts {
                name: &uniform.name,
                ty: uniform.ty,
                array_size: uniform.array_size,
                block: None,
                counter_buffer: None,
                placement: None,
            };
            if let UniformStorage::Counter { binding, offset } = uniform.storage {
                let mut buffers = uniforms.reflection.counter_buffers.iter();
                facts.counter_buffer = buffers.position(|buffer| buffer.binding == binding);
                let placement = facts.placement.insert(Placement::default());
                placement.offset = offset;
                placement.array_stride = uniform.array_size.map_or(0, |_| 4);
            }
            facts
        }
    }
}

impl Facts<'_> {
    fn report(&self, property: UniformProperty) -> String {
        let placed = |get: fn(Placement) -> u32| self.placement.map_or(NONE, |p| get(p).into());
        let index = |index: Option<usize>| index.map_or(NONE, |index| index as i64);
        let number = match property {
            UniformProperty::Type => return type_enum(self.ty),
            UniformProperty::Size => self.array_size.unwrap_or(1).into(),
            UniformProperty::NameLength => {
                let suffix = if self.array_size.is_some() {
                    "[0]\0"
                } else {
                    "\0"
                };
                (self.name.len() + suffix.len()) as i64
            }
            UniformProperty::BlockIndex => index(self.block),
            UniformProperty::CounterBufferIndex => index(self.counter_buffer),
            UniformProperty::Offset => placed(|place| place.offset),
            UniformProperty::ArrayStride => placed(|place| place.array_stride),
            UniformProperty::MatrixStride => placed(|place| place.matrix_stride),
            UniformProperty::IsRowMajor => self.placement.is_some_and(|p| p.row_major).into(),
        };
        number.to_string()
    }
}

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
