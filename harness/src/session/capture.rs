//! Keeps what a script wrote, so that an expectation can guard more than its probes do.
//!
//! An output is taken at the first probe after each write to it, and at the end. The second time
//! that `color0` is taken, it is called `color0@2`.

use std::collections::BTreeMap;
use std::mem;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use snout_device::{BufferId, Color, Device, Format, ImageId, Numeric, Rect};

use super::{Framebuffer, Layout, Name, Result, Surface};
use crate::limits::CAPTURED_BYTES;
use crate::record::{Image, OrderedMap, Output, Record, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Written {
    Surface(Surface),
    /// A surface with several samples in each pixel.
    Samples(Surface),
    Buffer(BufferId),
}

/// What a script wrote.
#[derive(Debug, Default)]
pub(crate) struct Captured {
    /// `None` when outputs are not wanted.
    outputs: Option<OrderedMap<Output>>,
    values: OrderedMap<Values>,
}

impl Captured {
    pub(crate) fn move_to(&mut self, record: &mut Record) {
        record.outputs = self.outputs.take();
        record.values = mem::take(&mut self.values);
    }
}

#[derive(Default)]
pub(super) struct Capture<'a> {
    taken: Captured,
    /// Each with its name, and how a buffer was laid out when it was written.
    written: IndexMap<Written, (Name<'a>, Layout<'a>), FxBuildHasher>,
    /// The images that have a name of their own as outputs, each with its samples.
    named: FxHashMap<ImageId, (Name<'a>, u32)>,
    times_taken: BTreeMap<Name<'a>, u32>,
    bytes: u64,
}

impl<'a> Capture<'a> {
    pub(super) fn new(is_wanted: bool) -> Self {
        Capture {
            taken: Captured {
                outputs: is_wanted.then(OrderedMap::default),
                values: OrderedMap::default(),
            },
            ..Capture::default()
        }
    }

    pub(super) fn is_wanted(&self) -> bool {
        self.taken.outputs.is_some()
    }

    pub(super) fn name_image(&mut self, image: ImageId, name: Name<'a>, samples: u32) {
        self.named.insert(image, (name, samples));
    }

    pub(super) fn wrote_colors(&mut self, framebuffer: &Framebuffer) {
        let written = match framebuffer.samples {
            1 => Written::Surface,
            _ => Written::Samples,
        };
        for (attachment, surface) in framebuffer.colors.iter().enumerate() {
            for layer in surface
                .iter()
                .flat_map(|first| first.layers(framebuffer.layers))
            {
                self.wrote(
                    Name::numbered("color", attachment as u32),
                    written(layer),
                    Layout::Unknown,
                );
            }
        }
    }

    /// The blit's target is taken in place of these samples.
    pub(super) fn blitted(&mut self, samples: Surface) {
        self.written.shift_remove(&Written::Samples(samples));
    }

    pub(super) fn wrote_depth(&mut self, framebuffer: &Framebuffer) {
        for layer in framebuffer.depth_layers() {
            self.wrote(Name::new("depth"), Written::Surface(layer), Layout::Unknown);
        }
    }

    pub(super) fn wrote_image(&mut self, name: Name<'a>, surface: Surface) {
        self.wrote(name, Written::Surface(surface), Layout::Unknown);
    }

    pub(super) fn wrote_buffer(&mut self, name: Name<'a>, id: BufferId, layout: Layout<'a>) {
        self.wrote(name, Written::Buffer(id), layout);
    }

    fn wrote(&mut self, name: Name<'a>, what: Written, layout: Layout<'a>) {
        if !self.is_wanted() {
            return;
        }
        let (what, name) = match what {
            Written::Surface(surface) | Written::Samples(surface) => {
                match self.named.get(&surface.view.image) {
                    Some(&(name, 1)) => (Written::Surface(surface), name),
                    // Only colours can be resolved.
                    Some(_) if !surface.format.is_color() => return,
                    Some(&(name, _)) => (Written::Samples(surface), name),
                    None => (what, name),
                }
            }
            Written::Buffer(_) => (what, name),
        };
        self.written.entry(what).or_insert((name, layout));
    }

    /// Takes each output that was written since it was last taken: the images, then the buffers.
    pub(super) fn take_written(&mut self, device: &mut dyn Device) -> Result<()> {
        let is_buffer = |what: &Written| matches!(what, Written::Buffer(_));
        self.written
            .sort_by_key(|what, &(name, _)| (is_buffer(what), name));
        for (what, (name, layout)) in mem::take(&mut self.written) {
            let (output, values) = match what {
                Written::Surface(surface) => self.image(device, surface)?,
                Written::Samples(surface) => {
                    let resolved = surface.resolved(device)?;
                    self.image(device, resolved)?
                }
                Written::Buffer(buffer) => {
                    let bytes = device.read_buffer(buffer)?;
                    self.spend(bytes.len() as u64)?;
                    let types = layout.types(bytes.len().div_ceil(4));
                    (Output::buffer(bytes), Values::Buffer(types))
                }
            };
            let times = self.times_taken.entry(name).or_default();
            *times += 1;
            let name = format!("{name}@{times}");
            self.taken.values.insert(name.clone(), values);
            self.taken
                .outputs
                .get_or_insert_default()
                .insert(name, output);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Captured {
        self.taken
    }

    fn spend(&mut self, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        Ok(CAPTURED_BYTES.check(self.bytes)?)
    }

    fn image(&mut self, device: &mut dyn Device, surface: Surface) -> Result<(Output, Values)> {
        let Surface { view, format, rect } = surface;
        let mut texels = Vec::new();
        let mut is_solid = true;
        device.read_image(view, rect, &mut |patch| {
            if texels.is_empty() {
                texels.extend_from_slice(patch.texel);
            }
            is_solid = is_solid && texels == patch.texel;
        })?;
        if !is_solid {
            self.spend(rect.area() * format.texel_size().max(4) as u64)?;
            texels = expand(device, surface)?;
        }
        let image = summarize(format, rect, &texels);
        Ok((Output::Image(image), Values::Image { format, texels }))
    }
}

/// `texels` are all those of the image, or its only one.
fn summarize(format: Format, Rect { width, height, .. }: Rect, texels: &[u8]) -> Image {
    let of_pixels = |pixels: &[[u8; 4]]| match pixels {
        &[only] => Image::solid(width, height, only),
        _ => Image::new(width, height, pixels),
    };
    if format == Format::Rgba8Unorm {
        return of_pixels(texels.as_chunks().0);
    }
    let size = format.texel_size();
    let mut plain = Vec::with_capacity(texels.len());
    for texel in texels.chunks(size) {
        plain.extend_from_slice(format.encode(value_of(format, texel)).bytes(format));
    }
    let is_plain = plain == texels;
    if plain.chunks(size).all(|texel| texel == &plain[..size]) {
        plain.truncate(size);
    }
    let white = white_of(format, &plain);
    let pixels = plain.chunks(size).map(|it| picture(format, it, white));
    let mut image = of_pixels(&pixels.collect::<Vec<_>>()).with_texels(&plain);
    image.white = white;
    if is_plain {
        image
    } else {
        image.with_bits(texels)
    }
}

/// Every texel of a surface, row by row.
pub(super) fn expand(
    device: &mut dyn Device,
    Surface { view, format, rect }: Surface,
) -> Result<Vec<u8>> {
    let size = format.texel_size();
    let mut texels = Vec::with_capacity(rect.area() as usize * size);
    let repeat_last = |texels: &mut Vec<u8>, length: usize, times: u32| {
        let start = texels.len() - length;
        (0..times).for_each(|_| texels.extend_from_within(start..start + length));
    };
    device.read_image(view, rect, &mut |patch| {
        let Rect {
            x, width, height, ..
        } = patch.rect;
        texels.extend_from_slice(patch.texel);
        repeat_last(&mut texels, size, width - 1);
        if x + width == rect.width {
            repeat_last(&mut texels, rect.width as usize * size, height - 1);
        }
    })?;
    Ok(texels)
}

/// A texel's channels, with every NaN made the same one.
fn value_of(format: Format, texel: &[u8]) -> Color {
    const NAN: f32 = f32::from_bits(0x7fc0_0000);
    let color = format.decode(texel);
    if format.numeric() != Numeric::Float {
        return color;
    }
    Color::from_floats(color.floats().map(|it| if it.is_nan() { NAN } else { it }))
}

/// The power of two that no finite colour is above, if some are above 1. One texel needs no scale.
fn white_of(format: Format, texels: &[u8]) -> Option<u64> {
    let size = format.texel_size();
    if format.numeric() != Numeric::Float || texels.len() == size {
        return None;
    }
    let colors = texels.chunks(size).map(|it| format.decode(it).floats());
    let values = colors.flat_map(|[red, green, blue, _]| [red, green, blue]);
    let brightest = values.filter(|it| it.is_finite()).fold(0.0, f32::max);
    // What rounds to white in any case is no reason to dim the rest.
    let whole = (brightest > 1.0 + 0.5 / 255.0).then_some(brightest.ceil() as u64)?;
    Some(whole.checked_next_power_of_two().unwrap_or(u64::MAX))
}

/// How a texel looks in a picture. Integers show as their low bytes.
fn picture(format: Format, texel: &[u8], white: Option<u64>) -> [u8; 4] {
    let color = format.decode(texel);
    if format.numeric().is_integer() {
        return color.0.map(|value| value as u8);
    }
    let mut values = color.floats();
    if let Some(white) = white {
        for value in &mut values[..3] {
            *value = libm::log1pf(value.max(0.0)) / libm::log1pf(white as f32);
        }
    }
    values.map(|value| (value * 255.0).round() as u8)
}
