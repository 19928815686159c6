//! The GL state that changes a shader's code.

use std::num::NonZeroU32;

use crate::interface::reflection::{Dimension, TextureType};

/// Selects one variant of a shader. The default adds no code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Variant {
    /// The compatibility colours are not interpolated.
    pub flat_shading: bool,
    /// Back faces take the back colours.
    pub two_sided: bool,
    /// Vertex colours are clamped to 0…1.
    pub clamp_vertex_color: bool,
    /// The enabled clip planes, one bit each.
    pub clip_planes: u8,
    /// The draw is of points, so a vertex shader must give them a size.
    pub draws_points: bool,
    /// Points are one pixel wide, whatever `gl_PointSize` says.
    pub fixed_point_size: bool,
    /// How many colour attachments `gl_FragColor` is copied to.
    pub draw_buffers: u8,
    /// How many of the device's triangles share a `gl_PrimitiveID`, if GL's primitives were split.
    pub triangles_per_primitive: Option<NonZeroU32>,
    /// The draw has no indices, so `gl_BaseVertex` is 0 and not, as in Vulkan, its first vertex.
    pub zero_base_vertex: bool,
    /// The attachments have several samples, so a fetch from them is of the fragment's own.
    pub multisampled: bool,
    /// `gl_SampleMask` has no effect, as in GL when there is only one sample.
    pub ignore_sample_mask: bool,
    /// What `shadow2D` and its kin make of a comparison's result.
    pub depth_modes: DepthModes,
    /// The size of workgroups, for a shader that leaves it to the dispatch. It is otherwise 1×1×1.
    pub group_size: Option<[u32; 3]>,
}

/// Which channels a depth texture's one value appears in: GL's `DEPTH_TEXTURE_MODE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthMode {
    /// Red, green and blue.
    #[default]
    Luminance,
    /// All four.
    Intensity,
    /// Alpha.
    Alpha,
    /// Red.
    Red,
}

impl DepthMode {
    /// The four channels, given the value and the two numbers that fill the others.
    pub fn channels<T: Copy>(self, value: T, zero: T, one: T) -> [T; 4] {
        match self {
            Self::Luminance => [value, value, value, one],
            Self::Intensity => [value; 4],
            Self::Alpha => [zero, zero, zero, value],
            Self::Red => [value, zero, zero, one],
        }
    }
}

/// The [`DepthMode`] of the first 32 descriptors of each type of shadow sampler. Any others have
/// the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DepthModes {
    modes: [u64; 6],
    /// A bit for each texture that has colours in place of depths.
    colors: [u32; 6],
}

impl DepthModes {
    /// Sets the mode of one element of the descriptor array for a type.
    pub fn set(&mut self, ty: TextureType, element: u32, mode: DepthMode) {
        if let Some((row, shift)) = Self::place(ty.dimension, ty.arrayed, element) {
            self.modes[row] = self.modes[row] & !(3 << shift) | (mode as u64) << shift;
        }
    }

    /// Says whether the texture of such an element has colours. GL compares only depths, so a
    /// lookup then gives the colour.
    pub fn set_is_color(&mut self, ty: TextureType, element: u32, is_color: bool) {
        if let Some((row, _)) = Self::place(ty.dimension, ty.arrayed, element) {
            self.colors[row] = self.colors[row] & !(1 << element) | u32::from(is_color) << element;
        }
    }

    pub(crate) fn is_color(&self, dimension: Dimension, arrayed: bool, element: u32) -> bool {
        let place = Self::place(dimension, arrayed, element);
        place.is_some_and(|(row, _)| self.colors[row] >> element & 1 != 0)
    }

    pub(crate) fn get(&self, dimension: Dimension, arrayed: bool, element: u32) -> DepthMode {
        use DepthMode::*;
        let place = Self::place(dimension, arrayed, element);
        let bits = place.map_or(0, |(row, shift)| self.modes[row] >> shift & 3);
        [Luminance, Intensity, Alpha, Red][bits as usize]
    }

    /// Only these types have a lookup that the mode affects.
    fn place(dimension: Dimension, arrayed: bool, element: u32) -> Option<(usize, u32)> {
        let row = match (dimension, arrayed) {
            (Dimension::D1, _) => usize::from(arrayed),
            (Dimension::D2, _) => 2 + usize::from(arrayed),
            (Dimension::Rect, false) => 4,
            (Dimension::Cube, false) => 5,
            _ => return None,
        };
        (element < 32).then(|| (row, 2 * element))
    }
}
