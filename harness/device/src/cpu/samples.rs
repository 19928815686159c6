//! Images with several samples. Each sample is an image of its own, with the id after the last's.

use super::alu::canonical_bits;
use super::memory::Memory;
use super::{surface_with, work};
use crate::{Color, Error, ImageDesc, ImageId, ImageView, Rect, Result, Unsupported};

/// The most samples in a pixel that is drawn to.
pub(super) const MAX: usize = 16;

/// The most in a texel that only shaders write.
const MAX_STORED: u32 = 64;

/// Where in a pixel the samples lie: Vulkan's standard locations.
pub(super) fn positions(count: u32) -> Result<impl Iterator<Item = [f32; 2]>> {
    #[rustfmt::skip]
    let sixteenths: &[[u8; 2]] = match count {
        1 => &[[8, 8]],
        2 => &[[12, 12], [4, 4]],
        4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
        8 => &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
        16 => &[
            [9, 9], [7, 5], [5, 10], [12, 7], [3, 6], [10, 13], [13, 11], [11, 3],
            [6, 14], [8, 1], [4, 2], [2, 12], [0, 8], [15, 4], [14, 15], [1, 0],
        ],
        _ => return Err(Unsupported::RasterizationSamples(count).into()),
    };
    Ok(sixteenths
        .iter()
        .map(|at| at.map(|at| f32::from(at) / 16.0)))
}

pub(super) fn create_image(memory: &mut Memory, desc: &ImageDesc) -> Result<ImageId> {
    if !desc.samples.is_power_of_two() || desc.samples > MAX_STORED {
        return Err(Unsupported::Samples(desc.samples).into());
    }
    let first = memory.create_image(desc)?;
    for _ in 1..desc.samples {
        memory.create_image(&ImageDesc {
            samples: 1,
            ..*desc
        })?;
    }
    Ok(first)
}

/// The view of one sample, which the image must have.
pub(super) fn view_of(mut view: ImageView, sample: u32) -> ImageView {
    view.image.0 += sample;
    view
}

/// The view of each sample.
pub(super) fn views(memory: &Memory, view: ImageView) -> impl Iterator<Item = ImageView> + use<> {
    (0..memory.samples(view.image)).map(move |sample| view_of(view, sample))
}

pub(super) fn resolve(
    memory: &mut Memory,
    from: ImageView,
    to: ImageView,
    rect: Rect,
) -> Result<()> {
    let format = surface_with(memory, from, rect)?.format;
    if surface_with(memory, to, rect)?.format != format || memory.samples(to.image) != 1 {
        let message = "a resolve needs a target with one sample and the same format";
        return Err(Error::command(message));
    }
    let target = memory.surface_index(to)?;
    let sources = views(memory, from).map(|view| memory.surface_index(view));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    memory
        .work
        .spend(rect.area() * sources.len() as u64 * work::SAMPLE)?;
    let is_averaged = !format.numeric().is_integer() && format.is_color();
    for y in rect.y..rect.y + rect.height {
        for x in rect.x..rect.x + rect.width {
            let sample = |&source: &usize| format.decode(memory.surfaces[source].texel(x, y));
            let color = match is_averaged {
                true => mean(sources.iter().map(sample)),
                false => sample(&sources[0]),
            };
            let texel = memory.surfaces[target].row_mut(x..x + 1, y);
            texel.copy_from_slice(format.encode(color).bytes(format));
        }
    }
    Ok(())
}

fn mean(colors: impl ExactSizeIterator<Item = Color>) -> Color {
    let (count, mut sums) = (colors.len() as f64, [0.0; 4]);
    for color in colors {
        for (sum, channel) in sums.iter_mut().zip(color.floats()) {
            *sum += f64::from(channel);
        }
    }
    Color(sums.map(|sum| canonical_bits((sum / count) as f32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_has_the_one_nan() {
        let first = Color::from_floats([f32::INFINITY, f32::from_bits(0xffc1_2345), 1.0, 0.0]);
        let second = Color::from_floats([f32::NEG_INFINITY, 0.0, 2.0, 0.0]);
        let expected = [0x7fc0_0000, 0x7fc0_0000, 1.5f32.to_bits(), 0];
        assert_eq!(mean([first, second].into_iter()).0, expected);
    }
}
