//! Probes of images, with piglit's rules for what is close enough.
//!
//! Each probe describes its first mismatch, or gives `None`. The device hands over solid patches,
//! so a solid area costs one comparison.

use std::fmt::{Display, Write};

use snout_compiler::Api;
use snout_device::{Color, Device, Numeric, Rect};

use super::slip::Slip;
use super::surface::Surface;
use super::{Error, Result};
use crate::script::command::{Area, ColorProbe, Rgba};

/// `probe depth` ignores the `tolerance` command.
const DEPTH_TOLERANCE: f32 = 0.01;

/// All that decides whether a colour matches.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColorRule {
    pub(super) probe: ColorProbe,
    pub(super) tolerance: Rgba,
    pub(super) api: Api,
}

impl ColorRule {
    /// NaN matches only NaN. In piglit it matches anything.
    fn matches_as_floats(&self, observed: Rgba) -> bool {
        (0..self.probe.channels).all(|channel| {
            let (expected, observed) = (self.probe.expected[channel], observed[channel]);
            let is_close = (observed - expected).abs() <= self.tolerance[channel];
            is_close || observed == expected || (observed.is_nan() && expected.is_nan())
        })
    }

    /// The expected byte is rounded down, and the tolerance up.
    fn matches_as_bytes(&self, observed: Rgba) -> bool {
        (0..self.probe.channels).all(|channel| {
            let expected = (self.probe.expected[channel] * 255.0) as i32;
            let tolerance = (self.tolerance[channel] * 255.0).ceil() as u32;
            expected.abs_diff((observed[channel] * 255.0 + 0.5) as i32) <= tolerance
        })
    }

    fn matches(&self, as_bytes: bool, observed: Rgba) -> bool {
        match as_bytes {
            true => self.matches_as_bytes(observed),
            false => self.matches_as_floats(observed),
        }
    }

    /// Why the rule does not check what it seems to on a surface.
    pub(super) fn slip(&self, surface: Surface, area: Area) -> Option<Slip<'static>> {
        let as_bytes = self.compares_bytes(surface, area);
        let is_byte = |value: &f32| value * 255.0 > -1.0 && value * 255.0 < 256.0;
        if as_bytes
            && !self.probe.expected[..self.probe.channels]
                .iter()
                .all(is_byte)
        {
            return Some(Slip::UnreachableColor);
        }
        // A rule that accepts both ends of the format's range accepts all between them.
        let ends = match surface.format.numeric() {
            Numeric::Unorm => [0.0, 1.0],
            Numeric::Snorm => [-1.0, 1.0],
            _ => [f32::MIN, f32::MAX],
        };
        let accepts = |end: f32| {
            let mut color = [0.0, 0.0, 0.0, 1.0];
            color[..surface.format.channel_bits().len()].fill(end);
            self.matches(as_bytes, color)
        };
        ends.into_iter().all(accepts).then_some(Slip::VacuousProbe)
    }

    fn compares_bytes(&self, surface: Surface, area: Area) -> bool {
        self.api != Api::Es
            && !matches!(area, Area::Pixel(_) | Area::RelativePixel(_))
            && surface.format.numeric() == Numeric::Unorm
            && surface.format.channel_bits().iter().all(|&bits| bits <= 8)
    }
}

pub(super) fn color(
    device: &mut dyn Device,
    surface: Surface,
    area: Area,
    rule: ColorRule,
) -> Result<Option<String>> {
    if surface.format.numeric().is_integer() {
        return Err(Error::script(
            "a probe of floats cannot read an integer framebuffer",
        ));
    }
    let as_bytes = rule.compares_bytes(surface, area);
    let matches = |color: Color| rule.matches(as_bytes, color.floats());
    let mismatch = find_mismatch(device, surface, area, matches)?;
    let ColorProbe {
        expected, channels, ..
    } = rule.probe;
    Ok(mismatch.map(|mismatch| {
        mismatch.describe(
            &expected[..channels],
            &mismatch.color.floats().map(shortened)[..channels],
        )
    }))
}

pub(super) fn integer(
    device: &mut dyn Device,
    surface: Surface,
    area: Area,
    expected: [i32; 4],
) -> Result<Option<String>> {
    if !surface.format.numeric().is_integer() {
        return Err(Error::script(
            "a probe of integers needs an integer framebuffer",
        ));
    }
    let signed = |color: Color| color.0.map(u32::cast_signed);
    let mismatch = find_mismatch(device, surface, area, |color| signed(color) == expected)?;
    Ok(mismatch.map(|mismatch| mismatch.describe(&expected, &signed(mismatch.color))))
}

pub(super) fn depth(
    device: &mut dyn Device,
    surface: Surface,
    area: Area,
    expected: f32,
) -> Result<Option<String>> {
    let depth = |color: Color| color.floats()[0];
    let is_close = |color| (depth(color) - expected).abs() < DEPTH_TOLERANCE;
    let mismatch = find_mismatch(device, surface, area, is_close)?;
    Ok(
        mismatch
            .map(|mismatch| mismatch.describe(&[expected], &[shortened(depth(mismatch.color))])),
    )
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
struct Mismatch {
    /// The first of them, from the lower left.
    first: [u32; 2],
    color: Color,
    wrong: u64,
    probed: u64,
}

impl Mismatch {
    fn describe<T: Display>(&self, expected: &[T], observed: &[T]) -> String {
        let tuple = |values: &[T]| {
            values
                .iter()
                .map(T::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let ([x, y], expected, observed) = (self.first, tuple(expected), tuple(observed));
        let mut text = format!("probe at ({x}, {y}): expected ({expected}), observed ({observed})");
        if self.probed > 1 {
            let _ = write!(text, "; {} of {} pixels are wrong", self.wrong, self.probed);
        }
        text
    }
}

fn find_mismatch(
    device: &mut dyn Device,
    surface: Surface,
    area: Area,
    matches: impl Fn(Color) -> bool,
) -> Result<Option<Mismatch>> {
    let rect = pixels(area, surface.rect)?;
    if rect.area() == 0 {
        return Ok(None);
    }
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

/// Why a probe does not cover the pixels that it seems to.
pub(super) fn area_slip(area: Area, surface: Surface) -> Result<Option<Slip<'static>>> {
    let is_fraction = |value: &f32| (0.0..=1.0).contains(value);
    Ok(match area {
        _ if pixels(area, surface.rect)?.area() == 0 => Some(Slip::EmptyProbe),
        Area::RelativePixel(place) if !place.iter().all(is_fraction) => Some(Slip::RelativePlace),
        _ => None,
    })
}

/// The pixels that a probe names. What GL reads outside the framebuffer is undefined.
fn pixels(area: Area, whole: Rect) -> Result<Rect> {
    let scale = |fraction: f32, side: u32| (fraction * side as f32) as i32;
    let inside = |fraction: f32, side: u32| scale(fraction, side).min(side as i32 - 1);
    let (across, up) = (whole.width, whole.height);
    let [x, y, width, height] = match area {
        Area::All => return Ok(whole),
        Area::Pixel([x, y]) => [x, y, 1, 1],
        Area::RelativePixel([x, y]) => [inside(x, across), inside(y, up), 1, 1],
        Area::Rect(rect) => rect,
        Area::RelativeRect([x, y, width, height]) => [
            scale(x, across),
            scale(y, up),
            scale(width, across),
            scale(height, up),
        ],
    };
    if width == 0 || height == 0 {
        return Ok(Rect::default());
    }
    let fits = |start: i32, length: i32, side: u32| {
        start >= 0 && length > 0 && start as u32 + length as u32 <= side
    };
    if !(fits(x, width, across) && fits(y, height, up)) {
        return Err(Error::script(format!(
            "the probe of {width}x{height} pixels at ({x}, {y}) leaves the {across}x{up} framebuffer"
        )));
    }
    Ok(Rect::new(x as u32, y as u32, width as u32, height as u32))
}
