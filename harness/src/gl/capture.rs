//! Keeps what a script wrote, so that an expectation can guard more than its probes do.
//!
//! An output is taken at the first probe after each write to it, and at the end. The second time
//! that `color0` is taken, it is called `color0@2`.

use std::collections::BTreeMap;
use std::fmt;
use std::mem;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use snout_compiler::reflection::{BlockMember, ScalarType};
use snout_device::{BufferId, Color, Device, Format, Numeric, Rect, Texel};

use super::Result;
use super::framebuffer::Framebuffer;
use super::surface::Surface;
use crate::limits::CAPTURED_BYTES;
use crate::record::{Image, OrderedMap, Output};
use crate::script::command::BufferSlot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Color(usize),
    Depth,
    Image(u32),
    Buffer(BufferSlot),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Color(attachment) => write!(f, "color{attachment}"),
            Name::Depth => f.write_str("depth"),
            Name::Image(unit) => write!(f, "image{unit}"),
            Name::Buffer(slot) => slot.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Written {
    Surface(Surface),
    /// A surface with several samples in each pixel.
    Samples(Surface),
    Buffer(BufferId),
}

#[derive(Default)]
pub(super) struct Capture<'a> {
    /// `None` when outputs are not wanted.
    outputs: Option<OrderedMap<Output>>,
    /// Each with its name, and the members of the block that a buffer was written as.
    written: IndexMap<Written, (Name, &'a [BlockMember]), FxBuildHasher>,
    times_taken: BTreeMap<Name, u32>,
    bytes: u64,
}

impl<'a> Capture<'a> {
    pub(super) fn new(is_wanted: bool) -> Self {
        Capture {
            outputs: is_wanted.then(OrderedMap::default),
            ..Capture::default()
        }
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
                self.wrote(Name::Color(attachment), written(layer), &[]);
            }
        }
    }

    /// The blit's target is taken in place of these samples.
    pub(super) fn blitted(&mut self, samples: Surface) {
        self.written.shift_remove(&Written::Samples(samples));
    }

    pub(super) fn wrote_depth(&mut self, surface: Surface) {
        self.wrote(Name::Depth, Written::Surface(surface), &[]);
    }

    pub(super) fn wrote_image(&mut self, unit: u32, surface: Surface) {
        self.wrote(Name::Image(unit), Written::Surface(surface), &[]);
    }

    pub(super) fn wrote_buffer(
        &mut self,
        slot: BufferSlot,
        id: BufferId,
        members: &'a [BlockMember],
    ) {
        self.wrote(Name::Buffer(slot), Written::Buffer(id), members);
    }

    fn wrote(&mut self, name: Name, what: Written, members: &'a [BlockMember]) {
        if self.outputs.is_some() {
            self.written.entry(what).or_insert((name, members));
        }
    }

    /// Takes each output that was written since it was last taken.
    pub(super) fn take_written(&mut self, device: &mut dyn Device) -> Result<()> {
        self.written.sort_by_key(|_, &(name, _)| name);
        for (what, (name, members)) in mem::take(&mut self.written) {
            let output = match what {
                Written::Surface(surface) => Output::Image(self.image(device, surface)?),
                Written::Samples(surface) => {
                    let resolved = surface.resolved(device)?;
                    Output::Image(self.image(device, resolved)?)
                }
                Written::Buffer(buffer) => {
                    let contents = device.read_buffer(buffer)?;
                    self.spend(contents.len() as u64)?;
                    let mut bytes = contents.to_vec();
                    members
                        .iter()
                        .for_each(|member| unify_nans(member, &mut bytes));
                    Output::buffer(&bytes)
                }
            };
            let times = self.times_taken.entry(name).or_default();
            *times += 1;
            (self.outputs.get_or_insert_default()).insert(format!("{name}@{times}"), output);
        }
        Ok(())
    }

    pub(super) fn into_outputs(self) -> Option<OrderedMap<Output>> {
        self.outputs
    }

    fn spend(&mut self, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        Ok(CAPTURED_BYTES.check(self.bytes)?)
    }

    fn image(&mut self, device: &mut dyn Device, surface: Surface) -> Result<Image> {
        let Surface { view, format, rect } = surface;
        let mut first = None;
        let mut is_solid = true;
        device.read_image(view, rect, &mut |patch| {
            if is_solid {
                let texel = canonical(format, patch.texel);
                is_solid = *first.get_or_insert(texel) == texel;
            }
        })?;
        let solid = first.filter(|_| is_solid);
        let texels = match solid {
            Some(texel) => texel.bytes(format).to_vec(),
            None => {
                self.spend(rect.area() * format.texel_size().max(4) as u64)?;
                expand(device, surface)?
            }
        };
        let summarize = |pixels: &[[u8; 4]]| match solid {
            Some(_) => Image::solid(rect.width, rect.height, pixels[0]),
            None => Image::new(rect.width, rect.height, pixels),
        };
        if format == Format::Rgba8Unorm {
            return Ok(summarize(texels.as_chunks().0));
        }
        let each = texels.chunks(format.texel_size());
        let pixels: Vec<_> = each.map(|texel| picture(format, texel)).collect();
        Ok(summarize(&pixels).with_texels(&texels))
    }
}

/// Every texel of a surface, row by row.
fn expand(device: &mut dyn Device, Surface { view, format, rect }: Surface) -> Result<Vec<u8>> {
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
        texels.extend_from_slice(canonical(format, patch.texel).bytes(format));
        repeat_last(&mut texels, size, width - 1);
        if x + width == rect.width {
            repeat_last(&mut texels, rect.width as usize * size, height - 1);
        }
    })?;
    Ok(texels)
}

/// The texel with every NaN made the same one.
fn canonical(format: Format, texel: &[u8]) -> Texel {
    let color = format.decode(texel);
    if format.numeric() != Numeric::Float {
        return format.encode(color);
    }
    let unify = |value: f32| {
        if value.is_nan() {
            f32::from_bits(FLOAT_NAN)
        } else {
            value
        }
    };
    format.encode(Color::from_floats(color.floats().map(unify)))
}

/// How a texel looks in a picture. Integers show as their low bytes.
fn picture(format: Format, texel: &[u8]) -> [u8; 4] {
    let color = format.decode(texel);
    if format.numeric().is_integer() {
        return color.0.map(|value| value as u8);
    }
    color.floats().map(|value| (value * 255.0).round() as u8)
}

const FLOAT_NAN: u32 = 0x7fc0_0000;
const DOUBLE_NAN: u64 = 0x7ff8 << 48;

/// Makes every NaN in a member of a block the same one.
fn unify_nans(member: &BlockMember, bytes: &mut [u8]) {
    let BlockMember { ty, placement, .. } = member;
    if !matches!(ty.scalar, ScalarType::Float | ScalarType::Double) {
        return;
    }
    let room = (bytes.len() as u32).saturating_sub(placement.offset);
    let elements = match member.array_size {
        Some(0) => room.div_ceil(placement.array_stride.max(1)),
        size => size.unwrap_or(1),
    };
    for element in 0..elements {
        for index in 0..ty.components() {
            let (column, row) = (index / u32::from(ty.rows), index % u32::from(ty.rows));
            let offset = placement.offset_of(ty.scalar, element, column, row) as usize;
            let rest = bytes.get_mut(offset..).unwrap_or_default();
            if ty.scalar == ScalarType::Float {
                if let Some(value) = rest
                    .first_chunk_mut()
                    .filter(|v| f32::from_le_bytes(**v).is_nan())
                {
                    *value = FLOAT_NAN.to_le_bytes();
                }
            } else if let Some(value) = rest
                .first_chunk_mut()
                .filter(|v| f64::from_le_bytes(**v).is_nan())
            {
                *value = DOUBLE_NAN.to_le_bytes();
            }
        }
    }
}
