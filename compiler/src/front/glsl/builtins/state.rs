//! The built-in uniforms, and the GL [`State`] behind each.

use crate::front::glsl::dialect::Dialect;
use crate::front::glsl::extensions::Extension;
use crate::front::glsl::names::Names;
use crate::front::glsl::types::{Field, Type, Types};
use crate::interface::reflection::{
    LightField, MaterialField, MatrixForm, MatrixStack, ScalarType, Side, State,
};
use crate::{Stage, limits};

/// A built-in uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StateVar {
    /// One that is a single piece of state.
    Single(State),
    TextureMatrices(MatrixForm),
    ClipPlanes,
    Material(Side),
    LightSources,
    LightProducts(Side),
    TextureEnvColors,
    EyePlanes(u8),
    ObjectPlanes(u8),
}

const FLOAT: Type = Type::FLOAT;
const VEC3: Type = Type::vector(ScalarType::Float, 3);
const VEC4: Type = Type::vector(ScalarType::Float, 4);
const MAT3: Type = Type::matrix(ScalarType::Float, 3, 3);
const MAT4: Type = Type::matrix(ScalarType::Float, 4, 4);

const MATERIAL: &[(&str, Type, MaterialField)] = &[
    ("emission", VEC4, MaterialField::Emission),
    ("ambient", VEC4, MaterialField::Ambient),
    ("diffuse", VEC4, MaterialField::Diffuse),
    ("specular", VEC4, MaterialField::Specular),
    ("shininess", FLOAT, MaterialField::Shininess),
];

const LIGHT_PRODUCTS: &[(&str, Type, MaterialField)] = &[MATERIAL[1], MATERIAL[2], MATERIAL[3]];

const LIGHT: &[(&str, Type, LightField)] = &[
    ("ambient", VEC4, LightField::Ambient),
    ("diffuse", VEC4, LightField::Diffuse),
    ("specular", VEC4, LightField::Specular),
    ("position", VEC4, LightField::Position),
    ("halfVector", VEC4, LightField::HalfVector),
    ("spotDirection", VEC3, LightField::SpotDirection),
    ("spotExponent", FLOAT, LightField::SpotExponent),
    ("spotCutoff", FLOAT, LightField::SpotCutoff),
    ("spotCosCutoff", FLOAT, LightField::SpotCosCutoff),
    (
        "constantAttenuation",
        FLOAT,
        LightField::ConstantAttenuation,
    ),
    ("linearAttenuation", FLOAT, LightField::LinearAttenuation),
    (
        "quadraticAttenuation",
        FLOAT,
        LightField::QuadraticAttenuation,
    ),
];

const POINT: &[&str] = &[
    "size",
    "sizeMin",
    "sizeMax",
    "fadeThresholdSize",
    "distanceConstantAttenuation",
    "distanceLinearAttenuation",
    "distanceQuadraticAttenuation",
];

/// The built-in struct of this name, if the dialect has one.
pub(crate) fn struct_type(
    name: &str,
    dialect: &Dialect,
    types: &mut Types,
    names: &mut Names,
) -> Option<Type> {
    let exists = dialect.compat || name == "gl_DepthRangeParameters" && !dialect.is_vulkan();
    exists.then(|| structure(name, types, names))?
}

fn structure(name: &str, types: &mut Types, names: &mut Names) -> Option<Type> {
    fn floats(names: &[&'static str]) -> Vec<(&'static str, Type)> {
        names.iter().map(|&name| (name, FLOAT)).collect()
    }
    fn rows<T>(rows: &[(&'static str, Type, T)]) -> Vec<(&'static str, Type)> {
        rows.iter().map(|row| (row.0, row.1)).collect()
    }
    let members = match name {
        "gl_DepthRangeParameters" => floats(&["near", "far", "diff"]),
        "gl_PointParameters" => floats(POINT),
        "gl_FogParameters" => [
            vec![("color", VEC4)],
            floats(&["density", "start", "end", "scale"]),
        ]
        .concat(),
        "gl_MaterialParameters" => rows(MATERIAL),
        "gl_LightSourceParameters" => rows(LIGHT),
        "gl_LightProducts" => rows(LIGHT_PRODUCTS),
        "gl_LightModelParameters" => vec![("ambient", VEC4)],
        "gl_LightModelProducts" => vec![("sceneColor", VEC4)],
        _ => return None,
    };
    let field = |(name, ty)| Field {
        name: names.intern(name),
        ty,
    };
    let fields: Vec<Field> = members.into_iter().map(field).collect();
    Some(types.structure(names.intern(name), &fields))
}

impl StateVar {
    pub(super) fn from_name(name: &str, dialect: &Dialect) -> Option<StateVar> {
        let has_samples = dialect.at_least(400, 320)
            || dialect.has(Extension::ARB_sample_shading)
            || dialect.has(Extension::OES_sample_variables);
        let has_groups = dialect.stage == Stage::Compute
            && dialect.has(Extension::ARB_compute_variable_group_size);
        match name.strip_prefix("gl_")? {
            _ if dialect.is_vulkan() => None,
            "DepthRange" => Some(Self::Single(State::DepthRange)),
            "NumSamples" if has_samples => Some(Self::Single(State::NumSamples)),
            "LocalGroupSizeARB" if has_groups => Some(Self::Single(State::LocalGroupSize)),
            name if dialect.compat => Self::from_compat_name(name),
            _ => None,
        }
    }

    fn from_compat_name(name: &str) -> Option<StateVar> {
        let coordinate = |letter| ["S", "T", "R", "Q"].iter().position(|&c| c == letter);
        if let Some(letter) = name.strip_prefix("EyePlane") {
            return Some(Self::EyePlanes(coordinate(letter)? as u8));
        }
        if let Some(letter) = name.strip_prefix("ObjectPlane") {
            return Some(Self::ObjectPlanes(coordinate(letter)? as u8));
        }
        Some(match name {
            "NormalMatrix" => Self::Single(State::NormalMatrix),
            "NormalScale" => Self::Single(State::NormalScale),
            "Point" => Self::Single(State::Point),
            "Fog" => Self::Single(State::Fog),
            "LightModel" => Self::Single(State::LightModelAmbient),
            "FrontLightModelProduct" => Self::Single(State::SceneColor(Side::Front)),
            "BackLightModelProduct" => Self::Single(State::SceneColor(Side::Back)),
            "ClipPlane" => Self::ClipPlanes,
            "FrontMaterial" => Self::Material(Side::Front),
            "BackMaterial" => Self::Material(Side::Back),
            "LightSource" => Self::LightSources,
            "FrontLightProduct" => Self::LightProducts(Side::Front),
            "BackLightProduct" => Self::LightProducts(Side::Back),
            "TextureEnvColor" => Self::TextureEnvColors,
            _ => return Self::from_matrix_name(name),
        })
    }

    fn from_matrix_name(name: &str) -> Option<StateVar> {
        let (stack, form) = name.split_once("Matrix")?;
        let form = match form {
            "" => MatrixForm::Plain,
            "Inverse" => MatrixForm::Inverse,
            "Transpose" => MatrixForm::Transpose,
            "InverseTranspose" => MatrixForm::InverseTranspose,
            _ => return None,
        };
        let stack = match stack {
            "ModelView" => MatrixStack::ModelView,
            "Projection" => MatrixStack::Projection,
            "ModelViewProjection" => MatrixStack::ModelViewProjection,
            "Texture" => return Some(Self::TextureMatrices(form)),
            _ => return None,
        };
        Some(Self::Single(State::Matrix(stack, form)))
    }

    fn length(self) -> Option<i32> {
        match self {
            Self::Single(_) | Self::Material(_) => None,
            Self::ClipPlanes => Some(limits::MAX_CLIP_PLANES),
            Self::LightSources | Self::LightProducts(_) => Some(limits::MAX_LIGHTS),
            Self::TextureEnvColors => Some(limits::MAX_TEXTURE_UNITS),
            Self::TextureMatrices(_) | Self::EyePlanes(_) | Self::ObjectPlanes(_) => {
                Some(limits::MAX_TEXTURE_COORDS)
            }
        }
    }

    pub(crate) fn ty(self, types: &mut Types, names: &mut Names) -> Type {
        let mut named = |name| structure(name, types, names).expect("a built-in struct");
        let element = match self {
            Self::Single(State::Matrix(..)) | Self::TextureMatrices(_) => MAT4,
            Self::Single(State::NormalMatrix) => MAT3,
            Self::Single(State::NumSamples) => Type::INT,
            Self::Single(State::LocalGroupSize) => Type::vector(ScalarType::Uint, 3),
            Self::Single(State::DepthRange) => named("gl_DepthRangeParameters"),
            Self::Single(State::Point) => named("gl_PointParameters"),
            Self::Single(State::Fog) => named("gl_FogParameters"),
            Self::Single(State::LightModelAmbient) => named("gl_LightModelParameters"),
            Self::Single(State::SceneColor(_)) => named("gl_LightModelProducts"),
            Self::Single(_) => FLOAT,
            Self::Material(_) => named("gl_MaterialParameters"),
            Self::LightSources => named("gl_LightSourceParameters"),
            Self::LightProducts(_) => named("gl_LightProducts"),
            Self::ClipPlanes | Self::TextureEnvColors => VEC4,
            Self::EyePlanes(_) | Self::ObjectPlanes(_) => VEC4,
        };
        match self.length() {
            Some(length) => types.array(element, Some(length as u32)),
            None => element,
        }
    }

    /// The state that it holds, in the order of its elements and fields.
    pub(crate) fn states(self) -> Vec<State> {
        let mut states = Vec::new();
        for i in 0..self.length().unwrap_or(1) as u8 {
            match self {
                Self::Single(state) => states.push(state),
                Self::TextureMatrices(form) => {
                    states.push(State::Matrix(MatrixStack::Texture(i), form));
                }
                Self::ClipPlanes => states.push(State::ClipPlane(i)),
                Self::TextureEnvColors => states.push(State::TextureEnvColor(i)),
                Self::EyePlanes(coordinate) => states.push(State::EyePlane(i, coordinate)),
                Self::ObjectPlanes(coordinate) => states.push(State::ObjectPlane(i, coordinate)),
                Self::Material(side) => {
                    states.extend(MATERIAL.iter().map(|row| State::Material(side, row.2)));
                }
                Self::LightSources => states.extend(LIGHT.iter().map(|row| State::Light(i, row.2))),
                Self::LightProducts(side) => {
                    let fields = LIGHT_PRODUCTS.iter();
                    states.extend(fields.map(|row| State::LightProduct(i, side, row.2)));
                }
            }
        }
        states
    }
}
