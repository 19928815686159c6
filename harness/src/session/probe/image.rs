//! Probes of images.
//!
//! Each describes its first mismatch, or gives `None`. The device hands over solid patches, so a
//! solid area costs one comparison.

use std::fmt::{Display, Write};

use snout_device::{Color, Device, Format, Numeric};

use crate::session::{Error, Result, Rgba, Surface};

/// All that decides whether a colour matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColorRule {
    pub(crate) expected: Rgba,
    /// How many channels are checked, from red on.
    pub(crate) channels: usize,
    pub(crate) tolerance: Rgba,
    /// Whether channels are compared as bytes, with the expected one rounded down and the
    /// tolerance up.
    pub(crate) as_bytes: bool,
}

impl ColorRule {
    /// NaN matches only NaN.
    fn matches(&self, observed: Rgba) -> bool {
        (0..self.channels).all(|channel| {
            let expected = self.expected[channel];
            let observed = observed[channel];
            let tolerance = self.tolerance[channel];
            if self.as_bytes {
                let difference =
                    ((expected * 255.0) as i32).abs_diff((observed * 255.0 + 0.5) as i32);
                return difference <= (tolerance * 255.0).ceil() as u32;
            }
            let is_same = observed == expected || (observed.is_nan() && expected.is_nan());
            is_same || (observed - expected).abs() <= tolerance
        })
    }

    /// A rule that accepts both ends of a format's range accepts all between them.
    pub(super) fn accepts_all_of(&self, format: Format) -> bool {
        let ends = match format.numeric() {
            Numeric::Unorm => [0.0, 1.0],
            Numeric::Snorm => [-1.0, 1.0],
            _ => [f32::MIN, f32::MAX],
        };
        ends.into_iter().all(|end| {
            let mut color = [0.0, 0.0, 0.0, 1.0];
            color[..format.channel_bits().len()].fill(end);
            self.matches(color)
        })
    }
}

pub(super) fn color(
    device: &mut dyn Device,
    surface: Surface,
    rule: ColorRule,
) -> Result<Option<String>> {
    if surface.format.numeric().is_integer() {
        let message = "a probe of floats cannot read an integer framebuffer";
        return Err(Error::script(message));
    }
    let expected = &rule.expected[..rule.channels];
    let is_byte = |value: &f32| value * 255.0 > -1.0 && value * 255.0 < 256.0;
    if rule.as_bytes && !expected.iter().all(is_byte) {
        let message = "the probe expects a value that an 8-bit framebuffer cannot hold";
        return Err(Error::script(message));
    }
    let mismatch = find_mismatch(device, surface, |color| rule.matches(color.floats()))?;
    Ok(mismatch.map(|mismatch| {
        let observed = mismatch.color.floats().map(shortened);
        mismatch.describe(expected, &observed[..rule.channels])
    }))
}

pub(super) fn integer(
    device: &mut dyn Device,
    surface: Surface,
    expected: [i32; 4],
) -> Result<Option<String>> {
    if !surface.format.numeric().is_integer() {
        let message = "a probe of integers needs an integer framebuffer";
        return Err(Error::script(message));
    }
    let signed = |color: Color| color.0.map(u32::cast_signed);
    let mismatch = find_mismatch(device, surface, |color| signed(color) == expected)?;
    Ok(mismatch.map(|mismatch| mismatch.describe(&expected, &signed(mismatch.color))))
}

pub(super) fn depth(
    device: &mut dyn Device,
    surface: Surface,
    expected: f32,
    tolerance: f32,
) -> Result<Option<String>> {
    let depth = |color: Color| color.floats()[0];
    let is_close = |color| (depth(color) - expected).abs() < tolerance;
    let mismatch = find_mismatch(device, surface, is_close)?;
    Ok(mismatch.map(|it| it.describe(&[expected], &[shortened(depth(it.color))])))
}

pub(super) fn stencil(
    device: &mut dyn Device,
    surface: Surface,
    expected: u8,
) -> Result<Option<String>> {
    let missing = || Error::script("the framebuffer to probe has no stencil buffer");
    let channel = surface.format.stencil_channel().ok_or_else(missing)?;
    let index = |color: Color| color.0[channel] as u8;
    let mismatch = find_mismatch(device, surface, |color| index(color) == expected)?;
    Ok(mismatch.map(|it| it.describe(&[expected], &[index(it.color)])))
}

/// Four decimals tell 8-bit values apart, and read better than all of them.
fn shortened(value: f32) -> f32 {
    match value.abs() {
        0.001..=1.0 => (value * 1e4).round() / 1e4,
        _ => value,
    }
}

/// The pixels of a probe that are wrong.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mismatch {
    /// The first of them, row by row.
    first: [u32; 2],
    pub(crate) color: Color,
    wrong: u64,
    probed: u64,
}

impl Mismatch {
    fn describe<T: Display>(&self, expected: &[T], observed: &[T]) -> String {
        format!("probe {}", self.contrast(expected, observed))
    }

    /// Where it is, what is wrong there, and how much else is.
    pub(crate) fn contrast<T: Display>(&self, expected: &[T], observed: &[T]) -> String {
        let tuple = |values: &[T]| {
            values
                .iter()
                .map(T::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let [x, y] = self.first;
        let expected = tuple(expected);
        let observed = tuple(observed);
        let mut text = format!("at ({x}, {y}): expected ({expected}), observed ({observed})");
        if self.probed > 1 {
            let _ = write!(text, "; {} of {} pixels are wrong", self.wrong, self.probed);
        }
        text
    }
}

pub(super) fn find_mismatch(
    device: &mut dyn Device,
    surface: Surface,
    matches: impl Fn(Color) -> bool,
) -> Result<Option<Mismatch>> {
    let rect = surface.rect;
    let mut mismatch = None;
    device.read_image(surface.view, rect, &mut |patch| {
        let color = surface.format.decode(patch.texel);
        if !matches(color) {
            let first = Mismatch {
                first: [patch.rect.x, patch.rect.y],
                color,
                wrong: 0,
                probed: rect.area(),
            };
            mismatch.get_or_insert(first).wrong += patch.rect.area();
        }
    })?;
    Ok(mismatch)
}
