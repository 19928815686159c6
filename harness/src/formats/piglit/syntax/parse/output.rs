//! The commands that set the tests and blending. Their arguments are those of GL's functions.

use snout_compiler::limits;
use snout_device::{BlendFactor, BlendOp, Compare, LogicOp, Rect, StencilOp};

use super::raster::FACES;
use super::{Cursor, Parsed, index_below};
use crate::gl::script::output::{ColorSetting, OutputSetting, StencilSetting};

const FUNCTIONS: &[(&str, Compare)] = &[
    ("GL_NEVER", Compare::Never),
    ("GL_LESS", Compare::Less),
    ("GL_EQUAL", Compare::Equal),
    ("GL_LEQUAL", Compare::LessOrEqual),
    ("GL_GREATER", Compare::Greater),
    ("GL_NOTEQUAL", Compare::NotEqual),
    ("GL_GEQUAL", Compare::GreaterOrEqual),
    ("GL_ALWAYS", Compare::Always),
];

const STENCIL_OPS: &[(&str, StencilOp)] = &[
    ("GL_KEEP", StencilOp::Keep),
    ("GL_ZERO", StencilOp::Zero),
    ("GL_REPLACE", StencilOp::Replace),
    ("GL_INCR", StencilOp::IncrementAndClamp),
    ("GL_DECR", StencilOp::DecrementAndClamp),
    ("GL_INVERT", StencilOp::Invert),
    ("GL_INCR_WRAP", StencilOp::IncrementAndWrap),
    ("GL_DECR_WRAP", StencilOp::DecrementAndWrap),
];

const BASIC_EQUATIONS: &[(&str, BlendOp)] = &[
    ("GL_FUNC_ADD", BlendOp::Add),
    ("GL_FUNC_SUBTRACT", BlendOp::Subtract),
    ("GL_FUNC_REVERSE_SUBTRACT", BlendOp::ReverseSubtract),
    ("GL_MIN", BlendOp::Min),
    ("GL_MAX", BlendOp::Max),
];

/// The setting that starts with `word`, if there is one.
pub(super) fn setting(word: &str, cursor: &mut Cursor<'_>) -> Parsed<Option<OutputSetting>> {
    if let Some(setting) = color_setting(word, cursor)? {
        return Ok(Some(OutputSetting::Color(None, setting)));
    }
    Ok(Some(match word {
        "attachment" => {
            let index = index_below(cursor, "a colour attachment", limits::MAX_DRAW_BUFFERS)?;
            let start = *cursor;
            let forms = "`enable GL_BLEND`, `blend func`, `blend equation` or `color mask`";
            let setting = color_setting(cursor.identifier(), cursor)?;
            OutputSetting::Color(
                Some(index as u8),
                setting.ok_or_else(|| start.expected(forms))?,
            )
        }
        "blend" if cursor.eat("color") => OutputSetting::BlendColor(cursor.floats()?),
        "logic" if cursor.eat("op") => {
            OutputSetting::LogicOp(cursor.required("an operation such as `GL_XOR`", |it| {
                match enumerant(it)? {
                    "EQUIV" => Some(LogicOp::Equivalent),
                    name => LogicOp::from_name(name),
                }
            })?)
        }
        "depthfunc" => OutputSetting::DepthFunc(function(cursor)?),
        "depth" if cursor.eat("mask") => OutputSetting::DepthMask(flag(cursor)?),
        "depth" if cursor.eat("bounds") => match shares(cursor)? {
            [least, most] if least > most => {
                return Err(cursor.error("the least depth must come first"));
            }
            bounds => OutputSetting::DepthBounds(bounds),
        },
        "stencil" => stencil(cursor)?,
        "scissor" => {
            let mut next = || cursor.unsigned();
            OutputSetting::Scissor(Rect::new(next()?, next()?, next()?, next()?))
        }
        "polygon" if cursor.eat("offset") => {
            let mut next = || cursor.required("a number", Cursor::c_float);
            let [factor, units] = [next()?, next()?];
            let clamp = match cursor.is_done() {
                true => 0.0,
                false => cursor.required("a number", Cursor::c_float)?,
            };
            OutputSetting::PolygonOffset([factor, units, clamp])
        }
        "sample" if cursor.eat("mask") => OutputSetting::SampleMask(bits(cursor)?),
        "min" if cursor.eat("sample shading") => {
            OutputSetting::MinSampleShading(shares::<1>(cursor)?[0])
        }
        _ => return Ok(None),
    }))
}

/// A setting that each colour attachment has.
fn color_setting(word: &str, cursor: &mut Cursor<'_>) -> Parsed<Option<ColorSetting>> {
    Ok(Some(match word {
        "enable" | "disable" if cursor.eat("GL_BLEND") => ColorSetting::Blend(word == "enable"),
        "blend" if cursor.eat("func") => {
            let color = [factor(cursor)?, factor(cursor)?];
            ColorSetting::Factors(match cursor.is_done() {
                true => [color; 2],
                false => [color, [factor(cursor)?, factor(cursor)?]],
            })
        }
        "blend" if cursor.eat("equation") => ColorSetting::Equations(equations(cursor)?),
        "color" if cursor.eat("mask") => {
            ColorSetting::WriteMask([flag(cursor)?, flag(cursor)?, flag(cursor)?, flag(cursor)?])
        }
        _ => return Ok(None),
    }))
}

/// An advanced equation stands alone.
fn equations(cursor: &mut Cursor<'_>) -> Parsed<[BlendOp; 2]> {
    let mut ahead = *cursor;
    let name = enumerant(&mut ahead).map(|name| name.trim_end_matches("_KHR"));
    if let Some(op) = name
        .and_then(BlendOp::from_name)
        .filter(|op| op.is_of_khr())
    {
        *cursor = ahead;
        return Ok([op; 2]);
    }
    let what = "an equation such as `GL_FUNC_ADD`";
    let color = cursor.one_of(what, BASIC_EQUATIONS)?;
    Ok(match cursor.is_done() {
        true => [color; 2],
        false => [color, cursor.one_of(what, BASIC_EQUATIONS)?],
    })
}

fn stencil(cursor: &mut Cursor<'_>) -> Parsed<OutputSetting> {
    let start = *cursor;
    let word = cursor.identifier();
    let face = FACES.iter().find(|face| cursor.eat(face.0));
    let mut op = || cursor.one_of("an operation such as `GL_KEEP`", STENCIL_OPS);
    // GL takes a mask of any width, and uses as many bits as the buffer has.
    let setting = match word {
        "op" => StencilSetting::Ops([op()?, op()?, op()?]),
        "func" => StencilSetting::Func(function(cursor)?, index(cursor)?, bits(cursor)? as u8),
        "mask" => StencilSetting::WriteMask(bits(cursor)? as u8),
        _ => return Err(start.expected("`func`, `op` or `mask`")),
    };
    Ok(OutputSetting::Stencil(
        face.map_or([true; 2], |face| face.1),
        setting,
    ))
}

/// A stencil index.
pub(super) fn index(cursor: &mut Cursor<'_>) -> Parsed<u8> {
    cursor.required("a stencil index from 0 to 255", |it| {
        it.c_word()?.try_into().ok()
    })
}

/// Numbers from 0 to 1.
pub(super) fn shares<const N: usize>(cursor: &mut Cursor<'_>) -> Parsed<[f32; N]> {
    let values = cursor.floats()?;
    match values.iter().all(|value| (0.0..=1.0).contains(value)) {
        true => Ok(values),
        false => Err(cursor.error("GL would clamp a value to lie from 0 to 1")),
    }
}

fn bits(cursor: &mut Cursor<'_>) -> Parsed<u32> {
    cursor.required("a mask of 32 bits", Cursor::c_word)
}

fn flag(cursor: &mut Cursor<'_>) -> Parsed<bool> {
    let words = [
        ("1", true),
        ("0", false),
        ("GL_TRUE", true),
        ("GL_FALSE", false),
    ];
    cursor.one_of("`0` or `1`", &words)
}

fn function(cursor: &mut Cursor<'_>) -> Parsed<Compare> {
    cursor.one_of("a function such as `GL_LESS`", FUNCTIONS)
}

fn factor(cursor: &mut Cursor<'_>) -> Parsed<BlendFactor> {
    cursor.required("a factor such as `GL_SRC_ALPHA`", |it| {
        BlendFactor::from_name(enumerant(it)?)
    })
}

fn enumerant<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    cursor.identifier().strip_prefix("GL_")
}
