//! How shaders see images: views of them, and the samplers that filter them.

use serde::{Deserialize, Serialize};
use snout_spirv::Aspect;

use crate::{Color, Compare, Error, Format, ImageDesc, ImageId, ImageView, Result};

/// What an image's layers are, which decides the [`ViewShape`]s that it can be seen in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ImageKind {
    /// Rows. The height is 1.
    D1,
    /// Rectangles.
    D2,
    /// Squares, six for each cube: +x, −x, +y, −y, +z and −z.
    Cube,
    /// The slices of a volume. Each level has half as many as the one before.
    D3,
}

/// How coordinates address a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ViewShape {
    /// By x.
    D1,
    /// By x and a layer.
    D1Array,
    /// By x and y.
    D2,
    /// By x, y and a layer.
    D2Array,
    /// By x, y and z.
    D3,
    /// By a direction.
    Cube,
    /// By a direction and the number of a cube.
    CubeArray,
}

impl ViewShape {
    /// The kind of image that is made to be seen in this shape.
    pub fn kind(self) -> ImageKind {
        match self {
            Self::D1 | Self::D1Array => ImageKind::D1,
            Self::D2 | Self::D2Array => ImageKind::D2,
            Self::Cube | Self::CubeArray => ImageKind::Cube,
            Self::D3 => ImageKind::D3,
        }
    }
}

/// Where one channel of a lookup's result comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Swizzle {
    /// The texel's first channel.
    Red,
    /// Its second channel.
    Green,
    /// Its third channel.
    Blue,
    /// Its fourth channel.
    Alpha,
    /// The number 0.
    Zero,
    /// The number 1.
    One,
}

impl Swizzle {
    /// Leaves each channel where it is.
    pub const IDENTITY: [Self; 4] = [Self::Red, Self::Green, Self::Blue, Self::Alpha];

    /// Chooses among four channels and the two numbers.
    pub fn pick<T: Copy>(self, [red, green, blue, alpha]: [T; 4], zero: T, one: T) -> T {
        [red, green, blue, alpha, zero, one][self as usize]
    }
}

/// Some levels and layers of an image, as a shader sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextureView {
    /// The image.
    pub image: ImageId,
    /// How it is addressed, which must be as the shader declares it.
    pub shape: ViewShape,
    /// The image's format, or another colour format with the same texel size. Of an image with
    /// depth and stencil, its own format shows the depth and [`Format::Stencil8Uint`] the stencil.
    pub format: Format,
    /// The level that the shader knows as 0.
    pub base_level: u32,
    /// The number of levels.
    pub levels: u32,
    /// The layer that the shader knows as 0.
    pub base_layer: u32,
    /// The number of layers, each face counted. A volume has 1, whatever its depth.
    pub layers: u32,
    /// The source of each channel. A storage image has [`Swizzle::IDENTITY`].
    pub swizzle: [Swizzle; 4],
}

impl TextureView {
    /// The smallest view of this shape that starts at `first`: one level of one layer, cube or
    /// volume.
    pub fn new(first: ImageView, shape: ViewShape, format: Format) -> Self {
        Self {
            image: first.image,
            shape,
            format,
            base_level: first.level,
            levels: 1,
            base_layer: first.layer,
            layers: if shape.kind() == ImageKind::Cube {
                6
            } else {
                1
            },
            swizzle: Swizzle::IDENTITY,
        }
    }

    /// Its first level and layer.
    pub fn first(&self) -> ImageView {
        ImageView {
            image: self.image,
            level: self.base_level,
            layer: self.base_layer,
        }
    }

    /// The part of an image's texels that it shows, if it can show them.
    pub(crate) fn aspect(&self, stored: Format) -> Result<Aspect> {
        let format = self.format;
        let is_alike = format.is_color() && format.texel_size() == stored.texel_size();
        let aspect = match stored.is_color() {
            true => is_alike.then(|| format.aspects().next()).flatten(),
            false if format == stored => stored.aspects().next(),
            false => stored.aspects().find(|aspect| aspect.format == format),
        };
        aspect.ok_or_else(|| Error::command(format!("{stored:?} cannot be seen as {format:?}")))
    }

    /// Refuses a view that its image does not have.
    pub(crate) fn check(&self, desc: &ImageDesc) -> Result<()> {
        let within = |first: u32, count: u32, all: u32| {
            count > 0 && first.checked_add(count).is_some_and(|end| end <= all)
        };
        let has_shape = match self.shape {
            ViewShape::D2 => desc.kind != ImageKind::D1 && self.layers == 1,
            ViewShape::D2Array => matches!(desc.kind, ImageKind::D2 | ImageKind::Cube),
            shape if shape.kind() != desc.kind => false,
            ViewShape::D1 => self.layers == 1,
            ViewShape::D1Array => true,
            ViewShape::D3 => (self.base_layer, self.layers) == (0, 1),
            ViewShape::Cube => self.layers == 6,
            ViewShape::CubeArray => self.layers.is_multiple_of(6),
        };
        let is_inside = within(self.base_level, self.levels, desc.levels) && {
            let last_level = self.base_level + self.levels - 1;
            within(self.base_layer, self.layers, desc.layers_at(last_level))
        };
        self.aspect(desc.format)?;
        if !(has_shape && is_inside) {
            return Err(Error::command(format!("{desc:?} has no {self:?}")));
        }
        Ok(())
    }
}

impl ImageDesc {
    /// The layers of one level. Only those of a volume depend on the level.
    pub fn layers_at(&self, level: u32) -> u32 {
        match self.kind {
            ImageKind::D3 => self.layers.unbounded_shr(level).max(1),
            _ => self.layers,
        }
    }

    /// The levels of a full mipmap, down to one texel.
    pub fn most_levels(&self) -> u32 {
        let depth = match self.kind {
            ImageKind::D3 => self.layers,
            _ => 1,
        };
        self.width.max(self.height).max(depth).max(1).ilog2() + 1
    }

    /// Refuses a size that the image's kind cannot have.
    pub(crate) fn check_kind(&self) -> Result<()> {
        match self.kind {
            ImageKind::D1 if self.height != 1 => Err(Error::command("a 1D image has one row")),
            ImageKind::Cube if self.width != self.height || !self.layers.is_multiple_of(6) => {
                Err(Error::command("a cube has six square faces"))
            }
            _ => Ok(()),
        }
    }
}

/// How a value between texels, or between levels, is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Filter {
    /// It is the nearest one.
    Nearest,
    /// It is a weighted mean of the two neighbours along each axis.
    Linear,
}

/// What lies beyond a texture's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// Copies of it.
    Repeat,
    /// Copies, of which every other one is mirrored.
    MirroredRepeat,
    /// The texel at the edge.
    ClampToEdge,
    /// The [`Sampler::border`].
    ClampToBorder,
    /// One mirrored copy before the first texel, and then the texels at the edges.
    MirrorClampToEdge,
}

/// How a texture is filtered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sampler {
    /// The filter where the level of detail is at most 0.
    pub magnify: Filter,
    /// The filter where it is more.
    pub minify: Filter,
    /// The filter between levels. Without one, only the view's first level is sampled.
    pub mipmap: Option<Filter>,
    /// The wrap mode of each axis.
    pub wrap: [Wrap; 3],
    /// Whether the next face of a cube lies beyond an edge, instead of what `wrap` says.
    pub seamless: bool,
    /// The colour for [`Wrap::ClampToBorder`].
    pub border: Color,
    /// How a lookup's reference must compare with a texel's depth to give 1.
    pub compare: Option<Compare>,
    /// What is added to the level of detail.
    pub lod_bias: f32,
    /// The least level of detail.
    pub min_lod: f32,
    /// The greatest level of detail.
    pub max_lod: f32,
    /// Whether coordinates count texels. Only the first level is then sampled, with `magnify`.
    pub unnormalized: bool,
}

impl Default for Sampler {
    /// The nearest texel of the first level, clamped to the edges.
    fn default() -> Self {
        Self {
            magnify: Filter::Nearest,
            minify: Filter::Nearest,
            mipmap: None,
            wrap: [Wrap::ClampToEdge; 3],
            seamless: true,
            border: Color::default(),
            compare: None,
            lod_bias: 0.0,
            min_lod: -1000.0,
            max_lod: 1000.0,
            unnormalized: false,
        }
    }
}
