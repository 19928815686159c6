//! The GL state that shaders read through built-in variables.

/// A piece of state in the default block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateSlot {
    /// Which state it is.
    pub state: State,
    /// The byte offset of its [`words`](State::words), which are contiguous.
    pub offset: u32,
}

/// State that the application does not set as a uniform. All of it is `f32`, but for
/// [`NumSamples`](Self::NumSamples) and [`LocalGroupSize`](Self::LocalGroupSize).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// A 4×4 matrix, column by column.
    Matrix(MatrixStack, MatrixForm),
    /// The inverse transpose of the model-view matrix's upper 3×3: three columns, each
    /// padded to four words.
    NormalMatrix,
    /// The factor that rescales normals.
    NormalScale,
    /// Near, far, and far − near.
    DepthRange,
    /// A user clip plane, in eye coordinates.
    ClipPlane(u8),
    /// Size, least size, greatest size, fade threshold, and the constant, linear and
    /// quadratic attenuation.
    Point,
    /// Colour (four words), density, start, end, and 1 / (end − start).
    Fog,
    /// A parameter of a light.
    Light(u8, LightField),
    /// The ambient colour of the scene.
    LightModelAmbient,
    /// A parameter of a material.
    Material(Side, MaterialField),
    /// The material's emission plus its ambient colour times that of the scene.
    SceneColor(Side),
    /// A light's ambient, diffuse or specular colour times the material's.
    LightProduct(u8, Side, MaterialField),
    /// The constant colour of a texture unit's environment.
    TextureEnvColor(u8),
    /// The eye-linear generation plane of a texture unit's coordinate (0 is S, 3 is Q).
    EyePlane(u8, u8),
    /// The object-linear generation plane of a texture unit's coordinate.
    ObjectPlane(u8, u8),
    /// The number of samples in the draw framebuffer, an `i32` of at least 1.
    NumSamples,
    /// The height of the draw framebuffer, for `origin_upper_left`.
    FramebufferHeight,
    /// The size of a dispatch's workgroups, as three `u32`.
    LocalGroupSize,
}

impl State {
    /// The number of 32-bit words that it takes.
    pub fn words(self) -> u32 {
        match self {
            Self::Matrix(..) => 16,
            Self::NormalMatrix => 12,
            Self::Fog => 8,
            Self::Point => 7,
            Self::DepthRange | Self::LocalGroupSize | Self::Light(_, LightField::SpotDirection) => {
                3
            }
            Self::NormalScale
            | Self::NumSamples
            | Self::FramebufferHeight
            | Self::Material(_, MaterialField::Shininess)
            | Self::Light(
                _,
                LightField::SpotExponent
                | LightField::SpotCutoff
                | LightField::SpotCosCutoff
                | LightField::ConstantAttenuation
                | LightField::LinearAttenuation
                | LightField::QuadraticAttenuation,
            ) => 1,
            _ => 4,
        }
    }
}

/// One of GL's matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixStack {
    /// The model-view matrix.
    ModelView,
    /// The projection matrix.
    Projection,
    /// The projection matrix times the model-view matrix.
    ModelViewProjection,
    /// The matrix of a texture unit.
    Texture(u8),
}

/// What is done to a matrix before the shader sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixForm {
    /// Nothing.
    Plain,
    /// It is inverted.
    Inverse,
    /// It is transposed.
    Transpose,
    /// It is inverted and transposed.
    InverseTranspose,
}

/// A side of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The front.
    Front,
    /// The back.
    Back,
}

/// A member of `gl_LightSourceParameters`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum LightField {
    Ambient,
    Diffuse,
    Specular,
    Position,
    HalfVector,
    SpotDirection,
    SpotExponent,
    SpotCutoff,
    SpotCosCutoff,
    ConstantAttenuation,
    LinearAttenuation,
    QuadraticAttenuation,
}

/// A member of `gl_MaterialParameters`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum MaterialField {
    Emission,
    Ambient,
    Diffuse,
    Specular,
    Shininess,
}

/// A vertex attribute of the compatibility profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FixedAttribute {
    /// `gl_Vertex`, which is also generic attribute 0.
    Vertex,
    /// `gl_Normal`.
    Normal,
    /// `gl_Color`.
    Color,
    /// `gl_SecondaryColor`.
    SecondaryColor,
    /// `gl_FogCoord`.
    FogCoord,
    /// `gl_MultiTexCoordN`.
    TexCoord(u8),
}
