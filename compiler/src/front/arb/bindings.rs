//! The names through which a program reaches GL: `vertex.…`, `fragment.…`, `result.…`, `state.…`
//! and `program.…`. Each becomes a GLSL expression of type `vec4`.

use std::collections::BTreeSet;

use super::tokens::{Parsed, Tokens};
use crate::{Stage, limits};

const TEXTURE_COORDS: u32 = limits::MAX_TEXTURE_COORDS as u32;
const LIGHTS: u32 = limits::MAX_LIGHTS as u32;
/// Of each kind.
pub(super) const MAX_PARAMETERS: u32 = 1024;

/// One of the vectors that an application sets for ARB assembly programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProgramParameter {
    /// `program.env[n]`.
    Env(u32),
    /// `program.local[n]`.
    Local(u32),
}

impl ProgramParameter {
    /// How many there are of each kind.
    pub const COUNT: u32 = MAX_PARAMETERS;

    /// The name of the `vec4` uniform that holds it, if the program of this stage uses it.
    pub fn uniform_name(self, stage: Stage) -> String {
        match self {
            ProgramParameter::Env(index) => format!("{}_env_{index}", stage.short_name()),
            ProgramParameter::Local(index) => format!("{}_local_{index}", stage.short_name()),
        }
    }
}

/// An output, which GLSL may have only one component of.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Output {
    pub(super) variable: String,
    pub(super) swizzle: &'static str,
}

pub(super) struct Bindings {
    pub(super) stage: Stage,
    /// The GLSL declarations that the expressions need.
    pub(super) declarations: BTreeSet<String>,
}

impl Bindings {
    /// What follows `vertex` or `fragment`.
    pub(super) fn attribute(&mut self, tokens: &mut Tokens) -> Parsed<String> {
        const VERTEX: &[(&str, &str)] = &[
            ("position", "gl_Vertex"),
            ("normal", "vec4(gl_Normal, 1)"),
            ("color", "gl_Color"),
            ("fogcoord", "vec4(gl_FogCoord, 0, 0, 1)"),
            ("texcoord", "gl_MultiTexCoord#"),
            ("attrib", "attribute_#"),
        ];
        const FRAGMENT: &[(&str, &str)] = &[
            ("position", "gl_FragCoord"),
            ("color", "gl_Color"),
            ("fogcoord", "vec4(gl_FogFragCoord, 0, 0, 1)"),
            ("texcoord", "gl_TexCoord[#]"),
        ];
        let table = if self.stage == Stage::Vertex {
            VERTEX
        } else {
            FRAGMENT
        };
        Ok(match tokens.expect_field(table)? {
            "gl_Color" => format!("gl_{}Color", color_kind(tokens)),
            "attribute_#" => match tokens.index(limits::MAX_VERTEX_ATTRIBS as u32)? {
                0 => "gl_Vertex".to_owned(),
                n => self.declare(
                    format!("layout(location = {n}) in vec4"),
                    format!("attribute_{n}"),
                ),
            },
            form => with_index(form, tokens, TEXTURE_COORDS)?,
        })
    }

    /// What follows `result`.
    pub(super) fn output(&self, tokens: &mut Tokens) -> Parsed<Output> {
        const VERTEX: &[(&str, (&str, &str))] = &[
            ("position", ("gl_Position", "")),
            ("color", ("gl_FrontColor", "")),
            ("fogcoord", ("gl_FogFragCoord", ".x")),
            ("pointsize", ("gl_PointSize", ".x")),
            ("texcoord", ("gl_TexCoord[#]", "")),
        ];
        const FRAGMENT: &[(&str, (&str, &str))] = &[
            ("color", ("gl_FragColor", "")),
            ("depth", ("gl_FragDepth", ".z")),
        ];
        let table = if self.stage == Stage::Vertex {
            VERTEX
        } else {
            FRAGMENT
        };
        let (form, swizzle) = tokens.expect_field(table)?;
        let variable = match form {
            "gl_FrontColor" => format!("gl_{}{}Color", side(tokens), color_kind(tokens)),
            "gl_FragColor" if tokens.peek(0) == "[" => {
                with_index("gl_FragData[#]", tokens, limits::MAX_DRAW_BUFFERS as u32)?
            }
            _ => with_index(form, tokens, TEXTURE_COORDS)?,
        };
        Ok(Output { variable, swizzle })
    }

    /// The vectors that one item of a parameter's value stands for. A lone number fills its vector.
    pub(super) fn parameters(&mut self, tokens: &mut Tokens) -> Parsed<Vec<String>> {
        if tokens.eat("state") {
            return state(tokens);
        }
        if tokens.eat("program") {
            let kinds: [(_, fn(_) -> _); 2] = [
                ("env", ProgramParameter::Env),
                ("local", ProgramParameter::Local),
            ];
            let kind = tokens.expect_field(&kinds)?;
            let uniform = |index| {
                self.declare(
                    "uniform vec4".to_owned(),
                    kind(index).uniform_name(self.stage),
                )
            };
            return Ok(tokens.indices(MAX_PARAMETERS)?.map(uniform).collect());
        }
        let mut numbers = [0.0, 0.0, 0.0, 1.0];
        if tokens.eat("{") {
            for (index, number) in numbers.iter_mut().enumerate() {
                if index == 0 || tokens.eat(",") {
                    *number = tokens.number()?;
                }
            }
            tokens.expect("}")?;
        } else {
            numbers = [tokens.number()?; 4];
        }
        let [x, y, z, w] = numbers.map(f32::to_bits);
        Ok(vec![format!(
            "uintBitsToFloat(uvec4({x}u, {y}u, {z}u, {w}u))"
        )])
    }

    pub(super) fn declare(&mut self, qualifiers: String, name: String) -> String {
        self.declarations.insert(format!("{qualifiers} {name};"));
        name
    }
}

/// Fills in the `#` of a form, if it has one.
fn with_index(form: &str, tokens: &mut Tokens, limit: u32) -> Parsed<String> {
    if !form.contains('#') {
        return Ok(form.to_owned());
    }
    Ok(form.replace('#', &tokens.optional_index(limit)?.to_string()))
}

fn side(tokens: &mut Tokens) -> &'static str {
    tokens
        .field(&[("front", "Front"), ("back", "Back")])
        .unwrap_or("Front")
}

fn color_kind(tokens: &mut Tokens) -> &'static str {
    tokens
        .field(&[("primary", ""), ("secondary", "Secondary")])
        .unwrap_or("")
}

/// Each property's expression, with `@` for the struct that holds it.
type Properties = &'static [(&'static str, &'static str)];

const MATERIAL: Properties = &[
    ("ambient", "@.ambient"),
    ("diffuse", "@.diffuse"),
    ("specular", "@.specular"),
    ("emission", "@.emission"),
    ("shininess", "vec4(@.shininess, 0, 0, 1)"),
];
const LIGHT: Properties = &[
    ("ambient", "@.ambient"),
    ("diffuse", "@.diffuse"),
    ("specular", "@.specular"),
    ("position", "@.position"),
    (
        "attenuation",
        "vec4(@.constantAttenuation, @.linearAttenuation, @.quadraticAttenuation, @.spotExponent)",
    ),
    ("spot", "vec4(@.spotDirection, @.spotCosCutoff)"),
    ("half", "@.halfVector"),
];
const FOG: Properties = &[
    ("color", "@.color"),
    ("params", "vec4(@.density, @.start, @.end, @.scale)"),
];
const POINT: Properties = &[
    (
        "size",
        "vec4(@.size, @.sizeMin, @.sizeMax, @.fadeThresholdSize)",
    ),
    (
        "attenuation",
        "vec4(@.distanceConstantAttenuation, @.distanceLinearAttenuation, @.distanceQuadraticAttenuation, 1)",
    ),
];

/// What follows `state`.
fn state(tokens: &mut Tokens) -> Parsed<Vec<String>> {
    const GROUPS: [&str; 11] = [
        "matrix",
        "material",
        "light",
        "lightmodel",
        "lightprod",
        "texgen",
        "texenv",
        "fog",
        "clip",
        "point",
        "depth",
    ];
    let (holder, properties): (String, Properties) = match tokens
        .expect_field(&GROUPS.map(|name| (name, name)))?
    {
        "matrix" => return matrix_rows(tokens),
        "material" => (format!("gl_{}Material", side(tokens)), MATERIAL),
        "light" => (format!("gl_LightSource[{}]", tokens.index(LIGHTS)?), LIGHT),
        "lightmodel" => (
            format!("gl_{}LightModelProduct", side(tokens)),
            &[
                ("ambient", "gl_LightModel.ambient"),
                ("scenecolor", "@.sceneColor"),
            ],
        ),
        "lightprod" => {
            let light = tokens.index(LIGHTS)?;
            (
                format!("gl_{}LightProduct[{light}]", side(tokens)),
                &MATERIAL[..3],
            )
        }
        "texgen" => {
            let unit = tokens.optional_index(TEXTURE_COORDS)?;
            let space = tokens.expect_field(&[("eye", "Eye"), ("object", "Object")])?;
            let axis = tokens.expect_field(&[("s", 'S'), ("t", 'T'), ("r", 'R'), ("q", 'Q')])?;
            return Ok(vec![format!("gl_{space}Plane{axis}[{unit}]")]);
        }
        "texenv" => {
            let color = with_index(
                "gl_TextureEnvColor[#]",
                tokens,
                limits::MAX_TEXTURE_UNITS as u32,
            )?;
            (color, &[("color", "@")])
        }
        "fog" => ("gl_Fog".to_owned(), FOG),
        "clip" => {
            let plane = tokens.index(limits::MAX_CLIP_PLANES as u32)?;
            (format!("gl_ClipPlane[{plane}]"), &[("plane", "@")])
        }
        "point" => ("gl_Point".to_owned(), POINT),
        _ => (
            "gl_DepthRange".to_owned(),
            &[("range", "vec4(@.near, @.far, @.diff, 1)")],
        ),
    };
    let form = tokens.expect_field(properties)?;
    if form.contains("spotDirection") {
        tokens.expect_field(&[("direction", ())])?;
    }
    Ok(vec![form.replace('@', &holder)])
}

fn matrix_rows(tokens: &mut Tokens) -> Parsed<Vec<String>> {
    let name = tokens.expect_field(&[
        ("modelview", "ModelView"),
        ("projection", "Projection"),
        ("mvp", "ModelViewProjection"),
        ("texture", "Texture"),
    ])?;
    let index = match name {
        "Texture" => with_index("[#]", tokens, TEXTURE_COORDS)?,
        "ModelView" => tokens.optional_index(1).map(|_| String::new())?,
        _ => String::new(),
    };
    // GLSL indexes columns, so a row is a column of the transpose.
    let forms = [
        ("inverse", "InverseTranspose"),
        ("transpose", ""),
        ("invtrans", "Inverse"),
    ];
    let form = tokens.field(&forms).unwrap_or("Transpose");
    let rows = match tokens.field(&[("row", ())]) {
        Some(()) => tokens.indices(4)?,
        None => 0..4,
    };
    Ok(rows
        .map(|row| format!("gl_{name}Matrix{form}{index}[{row}]"))
        .collect())
}
