//! Samplers.

use ash::vk;

use super::{Driver, OrFail, at_most, convert, require};
use crate::{Color, Filter, ImageKind, Result, Sampler, Swizzle, TextureView, Unsupported, Wrap};

/// A sampler, and the view that it is for, where that is known.
pub(super) type SamplerKey = (Sampler, Option<TextureView>);

/// Vulkan cannot turn mipmaps off. This level of detail still minifies, but rounds to level 0.
const FIRST_LEVEL_ONLY: f32 = 0.25;

/// The border colours that every driver has.
fn built_in_border(color: Color, is_integer: bool) -> Option<vk::BorderColor> {
    use vk::BorderColor as Border;
    let (one, names) = match is_integer {
        true => (
            1,
            [
                Border::INT_TRANSPARENT_BLACK,
                Border::INT_OPAQUE_BLACK,
                Border::INT_OPAQUE_WHITE,
            ],
        ),
        false => (
            1f32.to_bits(),
            [
                Border::FLOAT_TRANSPARENT_BLACK,
                Border::FLOAT_OPAQUE_BLACK,
                Border::FLOAT_OPAQUE_WHITE,
            ],
        ),
    };
    let colors = [[0; 4], [0, 0, 0, one], [one; 4]];
    Some(names[colors.iter().position(|&known| known == color.0)?])
}

impl Driver {
    pub(super) fn sampler(
        &mut self,
        sampler: Sampler,
        view: Option<TextureView>,
    ) -> Result<vk::Sampler> {
        let key = (sampler, view);
        if let Some(&(_, known)) = self.test.samplers.iter().rfind(|entry| entry.0 == key) {
            return Ok(known);
        }
        let mut info = self.filtering(sampler, view)?;
        let mut custom = vk::SamplerCustomBorderColorCreateInfoEXT::default().custom_border_color(
            vk::ClearColorValue {
                uint32: sampler.border.0,
            },
        );
        let mut mapping = vk::SamplerBorderColorComponentMappingCreateInfoEXT::default();
        if sampler.wrap.contains(&Wrap::ClampToBorder) {
            let features = &self.context.features;
            let is_integer = view.is_some_and(|view| view.format.numeric().is_integer());
            let built_in = built_in_border(sampler.border, is_integer);
            info.border_color = built_in.unwrap_or(match is_integer {
                true => vk::BorderColor::INT_CUSTOM_EXT,
                false => vk::BorderColor::FLOAT_CUSTOM_EXT,
            });
            if built_in.is_none() {
                require(features.borders.custom_border_colors, "customBorderColors")?;
                match view {
                    Some(view) if view.format.is_color() => {
                        custom.format = convert::format(view.format)
                    }
                    _ => require(
                        features.borders.custom_border_color_without_format,
                        "customBorderColorWithoutFormat",
                    )?,
                }
                info = info.push_next(&mut custom);
            }
            let is_grey = built_in.is_some() && sampler.border.0[0] == sampler.border.0[3];
            if let Some(view) = view.filter(|view| view.swizzle != Swizzle::IDENTITY && !is_grey) {
                require(
                    features.border_swizzle.border_color_swizzle,
                    "borderColorSwizzle",
                )?;
                mapping.components = convert::swizzle(view.swizzle);
                info = info.push_next(&mut mapping);
            }
        }
        // SAFETY: each setting that is optional was checked.
        let created = unsafe { self.context.device.create_sampler(&info, None) };
        let handle = self.test.objects.keep(created.or_fail("vkCreateSampler")?);
        self.test.samplers.push((key, handle));
        Ok(handle)
    }

    /// All of a sampler but its border.
    fn filtering<'a>(
        &self,
        sampler: Sampler,
        view: Option<TextureView>,
    ) -> Result<vk::SamplerCreateInfo<'a>> {
        let Sampler {
            magnify,
            minify,
            mipmap,
            wrap,
            seamless,
            border: _,
            compare,
            lod_bias,
            min_lod,
            max_lod,
            unnormalized,
        } = sampler;
        let features = &self.context.features;
        let limits = &self.context.physical.limits;
        if compare.is_some() {
            features.check_subset(
                |it| it.mutable_comparison_samplers,
                "mutableComparisonSamplers",
            )?;
        }
        if lod_bias != 0.0 {
            features.check_subset(|it| it.sampler_mip_lod_bias, "samplerMipLodBias")?;
        }
        let is_linear = [Some(magnify), Some(minify), mipmap].contains(&Some(Filter::Linear));
        if let Some(view) = view.filter(|_| is_linear && compare.is_none()) {
            let stored = self.image(view.image.into())?.stored;
            let format = convert::format(if stored.is_color() {
                view.format
            } else {
                stored
            });
            let abilities = self
                .context
                .format_properties(format)
                .optimal_tiling_features;
            if !abilities.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR) {
                let format = format!("{format:?}");
                return Err(Unsupported::LinearFiltering { format }.into());
            }
        }
        if wrap.contains(&Wrap::MirrorClampToEdge) {
            require(
                features.v12.sampler_mirror_clamp_to_edge,
                "samplerMirrorClampToEdge",
            )?;
        }
        let mut flags = vk::SamplerCreateFlags::empty();
        if !seamless && view.is_none_or(|view| view.shape.kind() == ImageKind::Cube) {
            require(features.seams.non_seamless_cube_map, "nonSeamlessCubeMap")?;
            flags = vk::SamplerCreateFlags::NON_SEAMLESS_CUBE_MAP_EXT;
        }
        at_most(
            lod_bias.abs().ceil() as u64,
            limits.max_sampler_lod_bias as u32,
            "maxSamplerLodBias",
        )?;
        let [min_lod, max_lod] = [min_lod, max_lod].map(|lod| {
            if mipmap.is_some() {
                lod
            } else {
                lod.min(FIRST_LEVEL_ONLY)
            }
        });
        let [u, v, w] = wrap.map(convert::wrap);
        let info = vk::SamplerCreateInfo::default()
            .flags(flags)
            .mag_filter(convert::filter(magnify))
            .min_filter(convert::filter(minify))
            .mipmap_mode(match mipmap {
                Some(Filter::Linear) => vk::SamplerMipmapMode::LINEAR,
                Some(Filter::Nearest) | None => vk::SamplerMipmapMode::NEAREST,
            })
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(w)
            .compare_enable(compare.is_some())
            .compare_op(compare.map(convert::compare).unwrap_or_default())
            .mip_lod_bias(lod_bias)
            .min_lod(min_lod.min(max_lod))
            .max_lod(max_lod);
        if !unnormalized {
            return Ok(info);
        }
        let clamps = |wrap: &Wrap| matches!(wrap, Wrap::ClampToEdge | Wrap::ClampToBorder);
        if compare.is_some() || !wrap[..2].iter().all(clamps) {
            return Err(Unsupported::UnnormalizedSampler.into());
        }
        Ok(info
            .unnormalized_coordinates(true)
            .min_filter(info.mag_filter)
            .mipmap_mode(vk::SamplerMipmapMode::NEAREST)
            .min_lod(0.0)
            .max_lod(0.0))
    }
}
