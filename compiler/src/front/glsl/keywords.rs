//! Which words are keywords, type names or reserved, by version and extension.

use super::dialect::{Dialect, Feature, NEVER};
use super::extensions::Extension::*;
use super::features as feature;
use super::qualifiers::{Interpolation, Precision};
use super::types::Type;
use crate::interface::reflection::{Dimension, ScalarType, TextureType};

/// What a name token is to the parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Identifier,
    Keyword(Keyword),
    Qualifier(QualifierWord),
    Type(Type),
    /// A word that this dialect keeps for later.
    Reserved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Break,
    Case,
    Continue,
    Default,
    Demote,
    Discard,
    Do,
    Else,
    False,
    For,
    If,
    Layout,
    Precision,
    Return,
    Struct,
    Subroutine,
    Switch,
    Terminate,
    True,
    /// Starts `unsigned int`, in `EXT_gpu_shader4`.
    Unsigned,
    While,
}

/// A qualifier that is a single word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum QualifierWord {
    Const,
    In,
    Out,
    InOut,
    Attribute,
    Varying,
    Uniform,
    Buffer,
    Shared,
    Centroid,
    Sample,
    Patch,
    Interpolation(Interpolation),
    Precision(Precision),
    Invariant,
    Precise,
    Nonuniform,
    Coherent,
    /// `devicecoherent` and its like.
    CoherentIn(spirv::Scope),
    Nonprivate,
    Volatile,
    Restrict,
    Readonly,
    Writeonly,
}

/// A word's meaning, the feature that brings it, and the desktop and ES versions from which it is
/// reserved even without the feature.
type Entry = (Word, Feature, (u16, u16));

const ALWAYS: Feature = Feature::new(110, 100, &[]);
const NOWHERE: Feature = Feature::new(NEVER, NEVER, &[]);
const UNRESERVED: (u16, u16) = (NEVER, NEVER);

pub(super) fn classify(text: &str, dialect: &Dialect) -> Word {
    if dialect.is_vulkan() {
        if let Some(ty) = vulkan_type(text) {
            return Word::Type(ty);
        }
        if matches!(text, "atomic_uint" | "subroutine") {
            return Word::Reserved;
        }
    }
    match entry(text) {
        // The only keywords that a later version takes away.
        Some((Word::Qualifier(QualifierWord::Attribute | QualifierWord::Varying), ..))
            if dialect.at_least(NEVER, 300) =>
        {
            Word::Reserved
        }
        Some((Word::Qualifier(QualifierWord::Attribute), ..))
            if dialect.version >= 420 && !dialect.compat && !dialect.lenient =>
        {
            Word::Reserved
        }
        _ if matches!((text, dialect.version), ("packed", _) | ("row_major", 130))
            && !dialect.supports(feature::UNIFORM_BLOCKS) =>
        {
            Word::Reserved
        }
        Some((word, feature, _)) if dialect.supports(feature) => word,
        Some((_, _, (desktop, es))) if dialect.at_least(desktop, es) => Word::Reserved,
        _ => Word::Identifier,
    }
}

/// Says what would make `text` a keyword or a type, if this dialect lacks it.
pub(super) fn hint(text: &str, dialect: &Dialect) -> Option<String> {
    let (_, feature, _) = entry(text)?;
    let needs = feature.requirements(dialect);
    (!dialect.supports(feature) && !needs.is_empty()).then(|| format!("`{text}` needs {needs}"))
}

fn entry(text: &str) -> Option<Entry> {
    keyword(text)
        .or_else(|| qualifier(text))
        .or_else(|| numeric_type(text))
        .or_else(|| texture_type(text))
        .or_else(|| Some((Word::Reserved, NOWHERE, reserved(text)?)))
}

fn keyword(text: &str) -> Option<Entry> {
    let (keyword, feature, reserved) = match text {
        "break" => (Keyword::Break, ALWAYS, UNRESERVED),
        "continue" => (Keyword::Continue, ALWAYS, UNRESERVED),
        "discard" => (Keyword::Discard, ALWAYS, UNRESERVED),
        "do" => (Keyword::Do, ALWAYS, UNRESERVED),
        "else" => (Keyword::Else, ALWAYS, UNRESERVED),
        "false" => (Keyword::False, ALWAYS, UNRESERVED),
        "for" => (Keyword::For, ALWAYS, UNRESERVED),
        "if" => (Keyword::If, ALWAYS, UNRESERVED),
        "return" => (Keyword::Return, ALWAYS, UNRESERVED),
        "struct" => (Keyword::Struct, ALWAYS, UNRESERVED),
        "true" => (Keyword::True, ALWAYS, UNRESERVED),
        "while" => (Keyword::While, ALWAYS, UNRESERVED),
        "switch" => (Keyword::Switch, feature::GLSL_130, (110, 100)),
        "case" => (Keyword::Case, feature::GLSL_130, UNRESERVED),
        "default" => (Keyword::Default, feature::GLSL_130, (110, 100)),
        "demote" => (Keyword::Demote, feature::DEMOTE, UNRESERVED),
        "terminateInvocation" => (Keyword::Terminate, feature::TERMINATE, UNRESERVED),
        "layout" => (Keyword::Layout, feature::LAYOUT, UNRESERVED),
        "precision" => (Keyword::Precision, feature::PRECISION, (120, 100)),
        "subroutine" => (Keyword::Subroutine, feature::SUBROUTINES, (400, 300)),
        "unsigned" => (Keyword::Unsigned, feature::GPU_SHADER4, (110, 100)),
        "void" => return Some((Word::Type(Type::Void), ALWAYS, UNRESERVED)),
        "atomic_uint" => {
            return Some((
                Word::Type(Type::AtomicUint),
                feature::ATOMIC_COUNTERS,
                (420, 300),
            ));
        }
        _ => return None,
    };
    Some((Word::Keyword(keyword), feature, reserved))
}

fn qualifier(text: &str) -> Option<Entry> {
    use QualifierWord as Q;
    use spirv::Scope;
    let interpolation = Q::Interpolation;
    let per_vertex = interpolation(Interpolation::PerVertex);
    let coherent_in = |scope| (Q::CoherentIn(scope), feature::MEMORY_SCOPES, UNRESERVED);
    let (qualifier, feature, reserved) = match text {
        "const" => (Q::Const, ALWAYS, UNRESERVED),
        "in" => (Q::In, ALWAYS, UNRESERVED),
        "out" => (Q::Out, ALWAYS, UNRESERVED),
        "inout" => (Q::InOut, ALWAYS, UNRESERVED),
        "attribute" => (Q::Attribute, ALWAYS, UNRESERVED),
        "varying" => (Q::Varying, ALWAYS, UNRESERVED),
        "uniform" => (Q::Uniform, ALWAYS, UNRESERVED),
        "buffer" => (Q::Buffer, feature::STORAGE_BLOCKS, UNRESERVED),
        "shared" => (Q::Shared, feature::COMPUTE, UNRESERVED),
        "centroid" => (Q::Centroid, feature::CENTROID, UNRESERVED),
        "sample" => (Q::Sample, feature::SAMPLE_QUALIFIER, (400, 300)),
        "patch" => (Q::Patch, feature::TESSELLATION, (400, 300)),
        "smooth" => (
            interpolation(Interpolation::Smooth),
            feature::GLSL_130,
            UNRESERVED,
        ),
        "flat" => (
            interpolation(Interpolation::Flat),
            feature::INTEGERS,
            (130, 100),
        ),
        "noperspective" => (
            interpolation(Interpolation::NoPerspective),
            feature::DESKTOP_130,
            (130, 300),
        ),
        "pervertexEXT" => (per_vertex, feature::EXT_BARYCENTRICS, UNRESERVED),
        "pervertexNV" => (per_vertex, feature::NV_BARYCENTRICS, UNRESERVED),
        "nonuniformEXT" => (Q::Nonuniform, feature::NONUNIFORM, UNRESERVED),
        "devicecoherent" => coherent_in(Scope::Device),
        "queuefamilycoherent" => coherent_in(Scope::QueueFamily),
        "workgroupcoherent" => coherent_in(Scope::Workgroup),
        "subgroupcoherent" => coherent_in(Scope::Subgroup),
        "nonprivate" => (Q::Nonprivate, feature::MEMORY_SCOPES, UNRESERVED),
        "lowp" => (Q::Precision(Precision::Low), feature::PRECISION, (120, 100)),
        "mediump" => (
            Q::Precision(Precision::Medium),
            feature::PRECISION,
            (120, 100),
        ),
        "highp" => (
            Q::Precision(Precision::High),
            feature::PRECISION,
            (120, 100),
        ),
        "invariant" => (Q::Invariant, feature::INVARIANT, UNRESERVED),
        "precise" => (Q::Precise, feature::GPU_SHADER5, (400, 310)),
        "coherent" => (Q::Coherent, feature::MEMORY_QUALIFIERS, (420, 300)),
        "volatile" => (Q::Volatile, feature::MEMORY_QUALIFIERS, (110, 100)),
        "restrict" => (Q::Restrict, feature::MEMORY_QUALIFIERS, (420, 300)),
        "readonly" => (Q::Readonly, feature::MEMORY_QUALIFIERS, (420, 300)),
        "writeonly" => (Q::Writeonly, feature::MEMORY_QUALIFIERS, (420, 300)),
        _ => return None,
    };
    Some((Word::Qualifier(qualifier), feature, reserved))
}

fn reserved(text: &str) -> Option<(u16, u16)> {
    Some(match text {
        "asm" | "class" | "union" | "enum" | "typedef" | "template" | "this" | "goto"
        | "inline" | "noinline" | "public" | "static" | "extern" | "external" | "interface"
        | "long" | "short" | "half" | "fixed" | "input" | "output" | "hvec2" | "hvec3"
        | "hvec4" | "fvec2" | "fvec3" | "fvec4" | "sampler3DRect" | "sizeof" | "cast"
        | "namespace" | "using" => (110, 100),
        "superp" => (130, 100),
        "common" | "partition" | "active" | "filter" => (130, 300),
        "image1DShadow" | "image2DShadow" | "image1DArrayShadow" | "image2DArrayShadow" => {
            (130, NEVER)
        }
        "resource" => (420, 300),
        _ => return None,
    })
}

fn numeric_type(text: &str) -> Option<Entry> {
    use ScalarType::*;
    /// A component type, its name, what stands before `vec` and `mat`, and what brings them.
    #[rustfmt::skip]
    const SCALARS: &[(ScalarType, &str, &str, Feature)] = &[
        (Float,   "float",     "",    ALWAYS),
        (Int,     "int",       "i",   ALWAYS),
        (Bool,    "bool",      "b",   ALWAYS),
        (Uint,    "uint",      "u",   feature::INTEGERS),
        (Double,  "double",    "d",   feature::DOUBLES),
        (Int8,    "int8_t",    "i8",  feature::INT8_NAMES),
        (Uint8,   "uint8_t",   "u8",  feature::INT8_NAMES),
        (Int16,   "int16_t",   "i16", feature::INT16_NAMES),
        (Uint16,  "uint16_t",  "u16", feature::INT16_NAMES),
        (Int,     "int32_t",   "i32", feature::INT32_NAMES),
        (Uint,    "uint32_t",  "u32", feature::INT32_NAMES),
        (Int64,   "int64_t",   "i64", feature::INT64),
        (Uint64,  "uint64_t",  "u64", feature::INT64),
        (Float16, "float16_t", "f16", feature::FLOAT16_NAMES),
        (Float,   "float32_t", "f32", feature::FLOAT32_NAMES),
        (Double,  "float64_t", "f64", feature::FLOAT64_NAMES),
    ];
    // Most names are the shader's own, and are spared the search.
    if !text.ends_with(['t', 'l', 'e', '2', '3', '4']) || !(3..=9).contains(&text.len()) {
        return None;
    }
    let size = |digit: &u8| digit - b'0';
    let (row, (columns, rows)) = SCALARS.iter().find_map(|row| {
        let &(scalar, name, prefix, _) = row;
        let shape = match text.strip_prefix(prefix).map(str::as_bytes) {
            _ if text == name => (1, 1),
            Some([b'v', b'e', b'c', rows @ b'2'..=b'4']) => (1, size(rows)),
            _ if !scalar.is_float() => return None,
            Some([b'm', b'a', b't', both @ b'2'..=b'4']) => (size(both), size(both)),
            Some(
                [
                    b'm',
                    b'a',
                    b't',
                    columns @ b'2'..=b'4',
                    b'x',
                    rows @ b'2'..=b'4',
                ],
            ) => (size(columns), size(rows)),
            _ => return None,
        };
        Some((row, shape))
    })?;
    let &(scalar, _, prefix, feature) = row;
    let (feature, reserved) = match prefix {
        "d" if columns == 1 => (feature, (110, 100)),
        "" if text.contains('x') => (feature::GLSL_120, UNRESERVED),
        "f16" if columns > 1 => (feature::FLOAT16, UNRESERVED),
        _ => (feature, UNRESERVED),
    };
    Some((
        Word::Type(Type::matrix(scalar, columns, rows)),
        feature,
        reserved,
    ))
}

fn texture_type(text: &str) -> Option<Entry> {
    let prefixes = [
        ("", ScalarType::Float),
        ("i", ScalarType::Int),
        ("u", ScalarType::Uint),
    ];
    let (texel, is_image, shape) = prefixes.into_iter().find_map(|(prefix, texel)| {
        let rest = text.strip_prefix(prefix)?;
        let sampler = rest
            .strip_prefix("sampler")
            .map(|shape| (texel, false, shape));
        sampler.or_else(|| Some((texel, true, rest.strip_prefix("image")?)))
    })?;
    let plain = shape.strip_suffix("Shadow");
    let (dimension, multisampled, arrayed) = match plain.unwrap_or(shape) {
        "1D" => (Dimension::D1, false, false),
        "1DArray" => (Dimension::D1, false, true),
        "2D" => (Dimension::D2, false, false),
        "2DArray" => (Dimension::D2, false, true),
        "2DRect" => (Dimension::Rect, false, false),
        "Cube" => (Dimension::Cube, false, false),
        "CubeArray" => (Dimension::Cube, false, true),
        _ if plain.is_some() => return None,
        "2DMS" => (Dimension::D2, true, false),
        "2DMSArray" => (Dimension::D2, true, true),
        "3D" => (Dimension::D3, false, false),
        "Buffer" => (Dimension::Buffer, false, false),
        _ => return None,
    };
    let texture = TextureType {
        dimension,
        texel,
        arrayed,
        multisampled,
        shadow: plain.is_some(),
    };
    if texture.shadow && (is_image || texel != ScalarType::Float) {
        return None;
    }
    Some(match is_image {
        true => image_entry(texture),
        false => sampler_entry(texture),
    })
}

/// The types whose names are free in GL, where `texture2D` is a function.
fn vulkan_type(text: &str) -> Option<Type> {
    if matches!(text, "sampler" | "samplerShadow") {
        let shadow = text != "sampler";
        return Some(Type::SamplerState { shadow });
    }
    if let Some((prefix, samples @ ("" | "MS"))) = text.split_once("subpassInput") {
        return match texture_type(&format!("{prefix}sampler2D{samples}"))?.0 {
            Word::Type(Type::Sampler(texture)) => Some(Type::Attachment(texture)),
            _ => None,
        };
    }
    let (prefix, shape) = text.split_once("texture")?;
    match texture_type(&format!("{prefix}sampler{shape}"))?.0 {
        Word::Type(Type::Sampler(texture)) if !texture.shadow => Some(Type::Texture(texture)),
        _ => None,
    }
}

macro_rules! since {
    ($desktop:expr, $es:expr $(, $extension:ident)*) => {
        Feature { desktop: $desktop, es: $es, extensions: &[$($extension),*] }
    };
}

fn sampler_entry(texture: TextureType) -> Entry {
    use Dimension::*;
    let is_float = texture.texel == ScalarType::Float;
    let (feature, reserved) = match (texture.dimension, texture.arrayed) {
        (_, false) if texture.multisampled => {
            (since!(150, 310, ARB_texture_multisample), (150, 300))
        }
        (_, true) if texture.multisampled => (
            since!(
                150,
                320,
                ARB_texture_multisample,
                OES_texture_storage_multisample_2d_array
            ),
            (150, 300),
        ),
        (Cube, true) => (feature::CUBE_ARRAYS, (400, 310)),
        (Buffer, _) => (
            since!(
                140,
                320,
                EXT_gpu_shader4,
                OES_texture_buffer,
                EXT_texture_buffer
            ),
            (130, 300),
        ),
        (Rect, _) if is_float => (since!(140, NEVER, ARB_texture_rectangle), (110, 100)),
        (Rect, _) => (since!(140, NEVER, EXT_gpu_shader4), (140, 300)),
        (D1, _) if !is_float => (feature::DESKTOP_130, (130, 300)),
        _ if !is_float => (feature::INTEGERS, UNRESERVED),
        (D1, true) => (
            since!(130, NEVER, EXT_gpu_shader4, EXT_texture_array),
            (130, 300),
        ),
        (_, true) => (
            since!(130, 300, EXT_gpu_shader4, EXT_texture_array),
            UNRESERVED,
        ),
        (D1, false) => (since!(110, NEVER), (110, 100)),
        (D3, false) => (since!(110, 300, OES_texture_3D), (110, 100)),
        (Cube, false) if texture.shadow => (feature::INTEGERS, UNRESERVED),
        (D2, false) if texture.shadow => (since!(110, 300), (110, 100)),
        (D2 | Cube, false) => (ALWAYS, UNRESERVED),
    };
    (Word::Type(Type::Sampler(texture)), feature, reserved)
}

fn image_entry(texture: TextureType) -> Entry {
    use Dimension::*;
    let desktop_only = since!(420, NEVER, ARB_shader_image_load_store);
    let (feature, reserved) = match (texture.dimension, texture.arrayed) {
        _ if texture.multisampled => (desktop_only, (420, 310)),
        (Rect, _) => (desktop_only, (420, 310)),
        (D1, _) => (desktop_only, (130, 300)),
        (Cube, true) => (
            since!(
                420,
                320,
                ARB_shader_image_load_store,
                OES_texture_cube_map_array,
                EXT_texture_cube_map_array
            ),
            (420, 310),
        ),
        (Buffer, _) => (
            since!(
                420,
                320,
                ARB_shader_image_load_store,
                OES_texture_buffer,
                EXT_texture_buffer
            ),
            (130, 300),
        ),
        _ => (feature::IMAGES, (130, 300)),
    };
    (Word::Type(Type::Image(texture)), feature, reserved)
}
