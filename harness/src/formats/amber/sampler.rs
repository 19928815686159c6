//! `SAMPLER`.

use snout_device::{Color, Compare, Filter, Sampler, Wrap};

use super::Parser;
use crate::formats::vulkan::words::Parsed;

const OPTIONS: [&str; 12] = [
    "MAG_FILTER",
    "MIN_FILTER",
    "ADDRESS_MODE_U",
    "ADDRESS_MODE_V",
    "ADDRESS_MODE_W",
    "BORDER_COLOR",
    "MIN_LOD",
    "MAX_LOD",
    "NORMALIZED_COORDS",
    "UNNORMALIZED_COORDS",
    "COMPARE",
    "COMPARE_OP",
];

const FILTERS: [(&str, Filter); 2] = [("nearest", Filter::Nearest), ("linear", Filter::Linear)];

const WRAPS: [(&str, Wrap); 6] = [
    ("repeat", Wrap::Repeat),
    ("mirrored_repeat", Wrap::MirroredRepeat),
    ("clamp_to_edge", Wrap::ClampToEdge),
    ("clamp_to_border", Wrap::ClampToBorder),
    ("mirrored_clamp_to_edge", Wrap::MirrorClampToEdge),
    ("mirror_clamp_to_edge", Wrap::MirrorClampToEdge),
];

const ONE: u32 = 1.0_f32.to_bits();

const BORDERS: [(&str, [u32; 4]); 6] = [
    ("float_transparent_black", [0; 4]),
    ("int_transparent_black", [0; 4]),
    ("float_opaque_black", [0, 0, 0, ONE]),
    ("int_opaque_black", [0, 0, 0, 1]),
    ("float_opaque_white", [ONE; 4]),
    ("int_opaque_white", [1; 4]),
];

impl Parser<'_> {
    pub(super) fn sampler(&mut self) -> Parsed<()> {
        let name = self.samplers.new_name(&mut self.words)?;
        let mut sampler = Sampler::default();
        sampler.mipmap = Some(Filter::Nearest);
        sampler.wrap = [Wrap::Repeat; 3];
        sampler.min_lod = 0.0;
        sampler.max_lod = 1.0;
        let (mut compares, mut compare) = (false, Compare::Never);
        while !self.words.is_at_end_of_line() {
            match self.words.keyword(&OPTIONS)? {
                "MAG_FILTER" => sampler.magnify = self.words.one_of(&FILTERS)?,
                "MIN_FILTER" => sampler.minify = self.words.one_of(&FILTERS)?,
                "ADDRESS_MODE_U" => sampler.wrap[0] = self.words.one_of(&WRAPS)?,
                "ADDRESS_MODE_V" => sampler.wrap[1] = self.words.one_of(&WRAPS)?,
                "ADDRESS_MODE_W" => sampler.wrap[2] = self.words.one_of(&WRAPS)?,
                "BORDER_COLOR" => sampler.border = Color(self.words.one_of(&BORDERS)?),
                "MIN_LOD" => sampler.min_lod = self.words.float("a level of detail")?,
                "MAX_LOD" => sampler.max_lod = self.words.float("a level of detail")?,
                "COMPARE" => compares = self.switch()?,
                "COMPARE_OP" => compare = self.compare_op()?,
                coordinates => sampler.unnormalized = coordinates == "UNNORMALIZED_COORDS",
            }
        }
        sampler.compare = compares.then_some(compare);
        if sampler.unnormalized {
            sampler.min_lod = 0.0;
            sampler.max_lod = 0.0;
        }
        if sampler.max_lod < sampler.min_lod {
            return Err(self.words.error("`MAX_LOD` is less than `MIN_LOD`"));
        }
        self.samplers.all.insert(name, sampler);
        Ok(())
    }
}
