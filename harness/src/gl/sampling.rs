//! A texture's sampling state, and the view and sampler that it comes to.

use std::ops::Range;

use snout_compiler::reflection::{ScalarType, TextureType};
use snout_compiler::{Api, DepthMode};
use snout_device::{
    Compare, Filter, Format, ImageDesc, ImageId, Sampler, Swizzle, TextureView, ViewShape, Wrap,
};

use super::script::texture::{Parameter, Target, Texture};
use crate::session::color_in;

/// GL's initial `TEXTURE_MAX_LEVEL`.
const INITIAL_MAX_LEVEL: u32 = 1000;

pub(super) fn shape_of(target: Target) -> ViewShape {
    match target {
        Target::D1 => ViewShape::D1,
        Target::D1Array => ViewShape::D1Array,
        Target::D2 | Target::Rect => ViewShape::D2,
        Target::D2Array => ViewShape::D2Array,
        Target::D3 => ViewShape::D3,
        Target::Cube => ViewShape::Cube,
        Target::CubeArray => ViewShape::CubeArray,
    }
}

/// A format that a sampler of this type can read.
pub(super) fn format_for(ty: TextureType) -> Format {
    match ty.texel {
        _ if ty.shadow => Format::Depth16Unorm,
        ScalarType::Int => Format::Rgba8Sint,
        ScalarType::Uint => Format::Rgba8Uint,
        _ => Format::Rgba8Unorm,
    }
}

/// A texture object.
pub(super) struct Object {
    pub(super) image: ImageId,
    pub(super) description: ImageDesc,
    pub(super) target: Target,
    /// GL's number for the image's level 0.
    pub(super) first_level: u32,
    pub(super) depth_mode: DepthMode,
    /// Whether `texparameter` has changed its wrap modes or its border.
    pub(super) has_chosen_edges: bool,
    immutable: bool,
    sampler: Sampler,
    compares: bool,
    compare_function: Compare,
    swizzle: [Swizzle; 4],
    base_level: u32,
    max_level: u32,
}

impl Object {
    pub(super) fn new(api: Api, texture: &Texture, image: ImageId, description: ImageDesc) -> Self {
        let mut sampler = Sampler::default();
        sampler.magnify = Filter::Linear;
        sampler.seamless = matches!(api, Api::Es | Api::Vulkan);
        if texture.target == Target::Rect {
            sampler.minify = Filter::Linear;
        } else {
            sampler.mipmap = Some(Filter::Linear);
            sampler.wrap = [Wrap::Repeat; 3];
        }
        // GL's initial filters would make a texture of integers incomplete, even for a fetch.
        if api == Api::Vulkan && description.format.numeric().is_integer() {
            sampler.magnify = Filter::Nearest;
            sampler.mipmap = Some(Filter::Nearest);
        }
        let mut object = Object {
            image,
            description,
            target: texture.target,
            first_level: texture.first_level,
            depth_mode: match api {
                Api::Compatibility => DepthMode::Luminance,
                _ => DepthMode::Red,
            },
            has_chosen_edges: false,
            immutable: texture.immutable,
            sampler,
            compares: false,
            compare_function: Compare::LessOrEqual,
            swizzle: Swizzle::IDENTITY,
            base_level: 0,
            max_level: INITIAL_MAX_LEVEL,
        };
        for &parameter in texture.parameters {
            object.set(match parameter {
                // piglit gives its patterns no border in GL ES.
                Parameter::Wrap(axis, _) if api == Api::Es => {
                    Parameter::Wrap(axis, Wrap::ClampToEdge)
                }
                _ => parameter,
            });
        }
        object
    }

    pub(super) fn set(&mut self, parameter: Parameter) {
        let sampler = &mut self.sampler;
        match parameter {
            Parameter::Minify(..)
            | Parameter::Magnify(_)
            | Parameter::Wrap(..)
            | Parameter::LodBias(_) => {
                parameter.apply_to(sampler);
            }
            Parameter::Border(color) => sampler.border = color_in(self.description.format, color),
            Parameter::Compares => self.compares = true,
            Parameter::CompareFunction(function) => self.compare_function = function,
            Parameter::DepthMode(mode) => self.depth_mode = mode,
            Parameter::Swizzle(channel, source) => self.swizzle[channel] = source,
            Parameter::BaseLevel(level) => self.base_level = level,
            Parameter::MaxLevel(level) => self.max_level = level,
        }
    }

    /// The image's levels that lookups reach, or `None` if GL calls the texture incomplete.
    fn levels(&self) -> Option<Range<u32>> {
        let all = &self.description;
        let sampler = &self.sampler;
        let filters = [Some(sampler.minify), Some(sampler.magnify), sampler.mipmap];
        if all.format.numeric().is_integer() && filters.contains(&Some(Filter::Linear)) {
            return None;
        }
        if self.immutable {
            let base = self.base_level.min(all.levels - 1);
            return Some(base..self.max_level.clamp(base, all.levels - 1) + 1);
        }
        let base = self.base_level.checked_sub(self.first_level)?;
        let last = self.max_level.checked_sub(self.first_level);
        let last = last.map(|last| last.min(all.most_levels() - 1));
        match last.filter(|last| (base..all.levels).contains(last)) {
            Some(last) => Some(base..last + 1),
            None => (sampler.mipmap.is_none() && base < all.levels).then(|| base..base + 1),
        }
    }

    /// What a sampler of this type sees, or `None` if the texture is incomplete.
    pub(super) fn sampled(&self, ty: TextureType) -> Option<(TextureView, Sampler)> {
        use Swizzle::{One, Red, Zero};
        let levels = self.levels()?;
        let all = &self.description;
        let mut view = TextureView::new(self.image.into(), shape_of(self.target), all.format);
        view.base_level = levels.start;
        view.levels = levels.len() as u32;
        if self.target != Target::D3 {
            view.layers = all.layers;
        }
        // The compiler applies the depth mode to the result of a comparison.
        let channels = match all.format.is_depth() && !ty.shadow {
            true => self.depth_mode.channels(Red, Zero, One),
            false => Swizzle::IDENTITY,
        };
        view.swizzle = self.swizzle.map(|source| source.pick(channels, Zero, One));
        let mut sampler = self.sampler;
        sampler.compare = (self.compares && ty.shadow).then_some(self.compare_function);
        Some((view, sampler))
    }
}
