//! The `texture`, `texparameter` and `sampler` commands.

use snout_compiler::DepthMode;
use snout_device::Filter::{Linear, Nearest};
use snout_device::{Compare, Filter, Format, Swizzle, Wrap};

use super::format::{format, sized_format};
use super::resource::unit;
use super::{Cursor, Parsed, Read, Slip, Slips, skip_if_lacking};
use crate::gl::script::command::Command;
use crate::gl::script::texture::{Parameter, Target, Texels, Texture};
use crate::gl::script::unit::Unit;

const TARGETS: &[(&str, Target)] = &[
    ("1D", Target::D1),
    ("1DArray", Target::D1Array),
    ("2D", Target::D2),
    ("2DArray", Target::D2Array),
    ("3D", Target::D3),
    ("Rect", Target::Rect),
    ("Cube", Target::Cube),
    ("CubeArray", Target::CubeArray),
];

const FILTERS: &[(&str, (Filter, Option<Filter>))] = &[
    ("nearest", (Nearest, None)),
    ("linear", (Linear, None)),
    ("nearest_mipmap_nearest", (Nearest, Some(Nearest))),
    ("linear_mipmap_nearest", (Linear, Some(Nearest))),
    ("nearest_mipmap_linear", (Nearest, Some(Linear))),
    ("linear_mipmap_linear", (Linear, Some(Linear))),
];

const WRAPS: &[(&str, Wrap)] = &[
    ("repeat", Wrap::Repeat),
    ("mirrored_repeat", Wrap::MirroredRepeat),
    ("clamp_to_edge", Wrap::ClampToEdge),
    ("clamp_to_border", Wrap::ClampToBorder),
    ("mirror_clamp_to_edge", Wrap::MirrorClampToEdge),
];

const OTHER_WRAPS: &[&str] = &["clamp", "mirror_clamp", "mirror_clamp_to_border"];

const COMPARISONS: &[(&str, Compare)] = &[
    ("never", Compare::Never),
    ("less", Compare::Less),
    ("equal", Compare::Equal),
    ("lequal", Compare::LessOrEqual),
    ("greater", Compare::Greater),
    ("notequal", Compare::NotEqual),
    ("gequal", Compare::GreaterOrEqual),
    ("always", Compare::Always),
];

const DEPTH_MODES: &[(&str, DepthMode)] = &[
    ("luminance", DepthMode::Luminance),
    ("intensity", DepthMode::Intensity),
    ("alpha", DepthMode::Alpha),
    ("red", DepthMode::Red),
];

const SWIZZLES: &[(&str, Swizzle)] = &[
    ("red", Swizzle::Red),
    ("green", Swizzle::Green),
    ("blue", Swizzle::Blue),
    ("alpha", Swizzle::Alpha),
    ("zero", Swizzle::Zero),
    ("one", Swizzle::One),
];

const OTHER_PARAMETERS: &[&str] = &["compare_mode", "max_anisotropy", "max_lod", "min_lod"];

/// Nearest texels and one wrap mode, followed by any other parameters.
macro_rules! nearest {
    ($wrap:ident $(, $more:expr)*) => {
        &[
            Parameter::Minify(Nearest, None),
            Parameter::Magnify(Nearest),
            Parameter::Wrap(0, Wrap::$wrap),
            Parameter::Wrap(1, Wrap::$wrap),
            Parameter::Wrap(2, Wrap::$wrap),
            $($more),*
        ]
    };
}

const PLAIN: &[Parameter] = nearest!(ClampToEdge);
const MIPMAPPED: &[Parameter] = nearest!(ClampToEdge, Parameter::Minify(Nearest, Some(Nearest)));
const BORDERED: &[Parameter] = nearest!(ClampToBorder, Parameter::Border([1.0, 0.0, 0.0, 1.0]));
const SHADOW: &[Parameter] = nearest!(
    ClampToEdge,
    Parameter::Compares,
    Parameter::CompareFunction(Compare::Greater)
);

pub(super) fn target(cursor: &mut Cursor<'_>) -> Parsed<Target> {
    cursor.one_of("a target such as `2D`", TARGETS)
}

fn plain(unit: Unit, target: Target, sides: [u32; 3], texels: Texels) -> Texture {
    let [width, height, layers] = sides;
    Texture {
        unit,
        target,
        format: Format::Rgba8Unorm,
        size: [width, height],
        layers,
        first_level: 0,
        levels: 1,
        immutable: false,
        texels,
        parameters: PLAIN,
    }
}

/// The width, height and layers, of which a target has some.
fn sides(
    target: Target,
    cursor: &mut Cursor<'_>,
    mut next: impl FnMut(&mut Cursor<'_>) -> Parsed<u32>,
) -> Parsed<[u32; 3]> {
    let mut next = || next(cursor);
    Ok(match target {
        Target::D1 => [next()?, 1, 1],
        Target::D1Array => [next()?, 1, next()?],
        Target::D2 | Target::Rect => [next()?, next()?, 1],
        Target::Cube => [next()?, next()?, 6],
        Target::D2Array | Target::D3 | Target::CubeArray => [next()?, next()?, next()?],
    })
}

/// A unit, and a size in parentheses.
fn sized(cursor: &mut Cursor<'_>, target: Target, texels: Texels) -> Parsed<Texture> {
    let unit = unit(cursor)?;
    let mut before = "(";
    let sides = sides(target, cursor, |cursor| {
        cursor.symbol(std::mem::replace(&mut before, ","))?;
        cursor.unsigned()
    })?;
    cursor.symbol(")")?;
    Ok(plain(unit, target, sides, texels))
}

pub(super) fn texture<'a>(cursor: &mut Cursor<'a>, slips: &mut Slips<'a>) -> Read<Texture> {
    let start = *cursor;
    let kind = cursor.identifier();
    let is_shadow =
        |row: &&(&str, Target)| kind.strip_prefix("shadow") == Some(row.0) && row.1 != Target::D3;
    if let Some(&(_, target)) = TARGETS.iter().find(is_shadow) {
        return Ok(Texture {
            format: Format::Depth24Unorm,
            parameters: SHADOW,
            ..sized(cursor, target, Texels::Ramp)?
        });
    }
    Ok(match kind {
        "rgbw" => rgbw(cursor)?,
        "junk" if cursor.eat("2DArray") => Texture {
            parameters: &[],
            ..sized(cursor, Target::D2Array, Texels::Undefined)?
        },
        "miptree" => miptree(cursor, slips)?,
        "checkerboard" | "quads" => cells(cursor, kind == "checkerboard")?,
        "integer" => integer(cursor)?,
        "storage" => storage(cursor)?,
        _ => return Err(start.expected("a kind of texture such as `rgbw`").into()),
    })
}

fn miptree<'a>(cursor: &mut Cursor<'a>, slips: &mut Slips<'a>) -> Parsed<Texture> {
    let unit = unit(cursor)?;
    if cursor.peek() == Some(b'(') {
        cursor.tuple::<u32, 2>(Cursor::decimal)?;
        cursor.slip(slips, Slip::MiptreeSize)?;
    }
    Ok(Texture {
        levels: 4,
        parameters: MIPMAPPED,
        ..plain(unit, Target::D2, [8, 8, 1], Texels::SolidSlices)
    })
}

fn integer(cursor: &mut Cursor<'_>) -> Read<Texture> {
    let texture = sized(cursor, Target::D2, Texels::Undefined)?;
    let [b, a] = cursor.tuple(Cursor::decimal)?;
    let start = *cursor;
    let format = format(cursor)?;
    if !format.numeric().is_integer() {
        return Err(start.expected("a format of integers").into());
    }
    Ok(Texture {
        format,
        texels: Texels::Positions { b, a },
        ..texture
    })
}

fn rgbw(cursor: &mut Cursor<'_>) -> Read<Texture> {
    let start = *cursor;
    let named = TARGETS.iter().find(|row| cursor.eat(row.0));
    Ok(match named.map_or(Target::D2, |row| row.1) {
        Target::D1 => plain(unit(cursor)?, Target::D1, [4, 1, 1], Texels::Rgbw),
        Target::D3 => plain(unit(cursor)?, Target::D3, [2, 2, 2], Texels::Rgbw),
        array @ (Target::D1Array | Target::D2Array) => sized(cursor, array, Texels::SolidSlices)?,
        Target::D2 => {
            let mut texture = sized(cursor, Target::D2, Texels::Rgbw)?;
            if cursor.rest().starts_with("GL_") {
                texture.format = format(cursor)?;
            }
            texture
        }
        _ => return Err(start.expected("`1D`, `3D`, an array or a unit").into()),
    })
}

fn cells(cursor: &mut Cursor<'_>, is_checkerboard: bool) -> Parsed<Texture> {
    let unit = unit(cursor)?;
    let first_level = cursor.unsigned()?;
    let size @ [width, height]: [u32; 2] = cursor.tuple(Cursor::decimal)?;
    let cell_size = match is_checkerboard {
        true => size.map(|side| side / 2),
        false => cursor.tuple(Cursor::decimal)?,
    };
    let mut color = || cursor.tuple(Cursor::c_float);
    let first = color()?;
    let second = color()?;
    let colors = match is_checkerboard {
        true => [first, second, second, first],
        false => [first, second, color()?, color()?],
    };
    let texels = Texels::Cells {
        size: cell_size.map(|side| side.max(1)),
        colors,
    };
    Ok(Texture {
        first_level,
        parameters: BORDERED,
        ..plain(unit, Target::D2, [width, height, 1], texels)
    })
}

fn storage(cursor: &mut Cursor<'_>) -> Read<Texture> {
    let unit = unit(cursor)?;
    let target = target(cursor)?;
    let format = sized_format(cursor)?;
    cursor.symbol("(")?;
    let levels = cursor.unsigned()?;
    let sides = sides(target, cursor, |cursor| cursor.unsigned())?;
    cursor.symbol(")")?;
    if target == Target::Rect && levels > 1 {
        return Err(cursor.error("a rectangle texture has one level").into());
    }
    Ok(Texture {
        format,
        levels,
        immutable: true,
        parameters: &[],
        ..plain(unit, target, sides, Texels::Undefined)
    })
}

pub(super) fn texture_parameter<'a>(cursor: &mut Cursor<'a>) -> Read<Command<'a>> {
    Ok(Command::TextureParameter(
        target(cursor)?,
        parameter(cursor)?,
    ))
}

pub(super) fn sampler_parameter<'a>(cursor: &mut Cursor<'a>) -> Read<Command<'a>> {
    let descriptor = cursor.descriptor()?;
    let descriptor = descriptor.ok_or_else(|| cursor.expected("`SET:BINDING`"))?;
    let start = *cursor;
    match parameter(cursor)? {
        Parameter::DepthMode(_)
        | Parameter::Swizzle(..)
        | Parameter::BaseLevel(_)
        | Parameter::MaxLevel(_) => Err(start
            .expected("a parameter of a sampler, such as `min`")
            .into()),
        parameter => Ok(Command::SamplerParameter(descriptor, parameter)),
    }
}

fn parameter(cursor: &mut Cursor<'_>) -> Read<Parameter> {
    let start = *cursor;
    let name = cursor.identifier();
    let among = |names: &[&str]| names.iter().position(|it| *it == name);
    Ok(match name {
        "min" => {
            let (filter, mipmap) = cursor.one_of("a filter such as `linear`", FILTERS)?;
            Parameter::Minify(filter, mipmap)
        }
        "mag" => Parameter::Magnify(cursor.one_of("`nearest` or `linear`", &FILTERS[..2])?.0),
        "compare_func" => {
            Parameter::CompareFunction(cursor.one_of("a comparison such as `less`", COMPARISONS)?)
        }
        "depth_mode" => Parameter::DepthMode(cursor.one_of("a mode such as `red`", DEPTH_MODES)?),
        "border_color" => Parameter::Border(cursor.floats()?),
        "lod_bias" => Parameter::LodBias(cursor.required("a number", Cursor::c_float)?),
        "base_level" => Parameter::BaseLevel(cursor.unsigned()?),
        "max_level" => Parameter::MaxLevel(cursor.unsigned()?),
        _ if let Some(axis) = among(&["wrap_s", "wrap_t", "wrap_r"]) => {
            skip_if_lacking(*cursor, "wrap mode", OTHER_WRAPS)?;
            Parameter::Wrap(axis, cursor.one_of("a mode such as `repeat`", WRAPS)?)
        }
        _ if let Some(channel) = among(&["swizzle_r", "swizzle_g", "swizzle_b", "swizzle_a"]) => {
            Parameter::Swizzle(channel, cursor.one_of("a channel such as `red`", SWIZZLES)?)
        }
        _ => {
            skip_if_lacking(start, "texture parameter", OTHER_PARAMETERS)?;
            return Err(start.expected("a texture parameter such as `min`").into());
        }
    })
}
