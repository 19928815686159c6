//! Images with several samples. Each sample is an image of its own, with the id after the last's.

use super::memory::Memory;
use super::{surface_with, work};
use crate::{Color, Error, ImageDesc, ImageId, ImageView, Rect, Result, Unsupported};

/// The most samples in a texel.
pub(super) const MAX: usize = 4;

/// Where in a pixel the samples lie: Vulkan's standard locations.
pub(super) fn positions(count: u32) -> Option<&'static [[f32; 2]]> {
    Some(match count {
        1 => &[[0.5, 0.5]],
        2 => &[[0.75, 0.75], [0.25, 0.25]],
        4 => &[
            [0.375, 0.125],
            [0.875, 0.375],
            [0.125, 0.625],
            [0.625, 0.875],
        ],
        _ => return None,
    })
}

pub(super) fn create_image(memory: &mut Memory, desc: &ImageDesc) -> Result<ImageId> {
    if positions(desc.samples).is_none() {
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
    let is_averaged = !format.numeric().is_integer() && !format.is_depth();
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
    Color::from_floats(sums.map(|sum| (sum / count) as f32))
}
