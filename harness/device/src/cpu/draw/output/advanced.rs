//! The equations of `VK_EXT_blend_operation_advanced`, for premultiplied colours whose coverage is
//! uncorrelated.

use super::blend::{Rgba, max, min};
use crate::BlendOp::{self, *};

type Rgb = [f32; 3];

pub(super) fn blend(op: BlendOp, src: Rgba, dst: Rgba) -> Rgba {
    let (a_s, a_d) = (src[3], dst[3]);
    let each = |rgb: &dyn Fn(f32, f32) -> f32, alpha: f32| {
        let [red, green, blue] = [0, 1, 2].map(|channel| rgb(src[channel], dst[channel]));
        [red, green, blue, alpha]
    };
    let sum = min(1.0, a_s + a_d);
    match op {
        Plus => each(&|s, d| s + d, a_s + a_d),
        PlusClamped => each(&|s, d| min(1.0, s + d), sum),
        PlusClampedAlpha => each(&|s, d| min(sum, s + d), sum),
        PlusDarker => each(&|s, d| max(0.0, sum - ((a_s - s) + (a_d - d))), sum),
        Minus => each(&|s, d| d - s, a_d - a_s),
        MinusClamped => each(&|s, d| max(0.0, d - s), max(0.0, a_d - a_s)),
        Contrast => each(
            &|s, d| a_d / 2.0 + 2.0 * (d - a_d / 2.0) * (s - a_s / 2.0),
            a_d,
        ),
        InvertOvg => each(
            &|_, d| a_s * (1.0 - d) + (1.0 - a_s) * d,
            a_s + a_d - a_s * a_d,
        ),
        Red => [src[0], dst[1], dst[2], a_d],
        Green => [dst[0], src[1], dst[2], a_d],
        Blue => [dst[0], dst[1], src[2], a_d],
        _ => by_coverage(op, src, dst),
    }
}

/// Adds up three parts of a pixel: where both colours cover it, and where only one of them does.
fn by_coverage(op: BlendOp, src: Rgba, dst: Rgba) -> Rgba {
    let (a_s, a_d) = (src[3], dst[3]);
    let [x, y, z] = match op {
        Zero => [0.0, 0.0, 0.0],
        Src | DstAtop => [1.0, 1.0, 0.0],
        Dst | SrcAtop | Invert | InvertRgb => [1.0, 0.0, 1.0],
        SrcIn | DstIn => [1.0, 0.0, 0.0],
        SrcOut => [0.0, 1.0, 0.0],
        DstOut => [0.0, 0.0, 1.0],
        Xor => [0.0, 1.0, 1.0],
        _ => [1.0, 1.0, 1.0],
    };
    let both = x * a_s * a_d;
    let only_src = y * a_s * (1.0 - a_d);
    let only_dst = z * a_d * (1.0 - a_s);
    let [s, d] = [src, dst].map(|[red, green, blue, alpha]| match alpha == 0.0 {
        true => [0.0; 3],
        false => [red, green, blue].map(|channel| channel / alpha),
    });
    let mixed = match op {
        HslHue => with_luminosity(with_saturation(s, d), d),
        HslSaturation => with_luminosity(with_saturation(d, s), d),
        HslColor => with_luminosity(s, d),
        HslLuminosity => with_luminosity(d, s),
        _ => [0, 1, 2].map(|channel| mix(op, s[channel], d[channel])),
    };
    let [red, green, blue] = [0, 1, 2].map(|i| mixed[i] * both + s[i] * only_src + d[i] * only_dst);
    [red, green, blue, both + only_src + only_dst]
}

/// One channel of the part that both colours cover.
fn mix(op: BlendOp, s: f32, d: f32) -> f32 {
    match op {
        Src | SrcOver | SrcIn | SrcAtop => s,
        Dst | DstOver | DstIn | DstAtop => d,
        Multiply => s * d,
        Screen => s + d - s * d,
        Overlay => mix(HardLight, d, s),
        Darken => min(s, d),
        Lighten => max(s, d),
        ColorDodge if d <= 0.0 => 0.0,
        ColorDodge if s < 1.0 => min(1.0, d / (1.0 - s)),
        ColorDodge => 1.0,
        ColorBurn if d >= 1.0 => 1.0,
        ColorBurn if s > 0.0 => 1.0 - min(1.0, (1.0 - d) / s),
        HardLight if s <= 0.5 => 2.0 * s * d,
        HardLight => 1.0 - 2.0 * (1.0 - s) * (1.0 - d),
        SoftLight if s <= 0.5 => d - (1.0 - 2.0 * s) * d * (1.0 - d),
        SoftLight if d <= 0.25 => d + (2.0 * s - 1.0) * d * ((16.0 * d - 12.0) * d + 3.0),
        SoftLight => d + (2.0 * s - 1.0) * (d.sqrt() - d),
        Difference => (d - s).abs(),
        Exclusion => s + d - 2.0 * s * d,
        Invert => 1.0 - d,
        InvertRgb => s * (1.0 - d),
        LinearDodge => min(1.0, s + d),
        LinearBurn => max(0.0, s + d - 1.0),
        VividLight if s >= 1.0 => 1.0,
        VividLight if s >= 0.5 => min(1.0, d / (2.0 * (1.0 - s))),
        VividLight if s > 0.0 => 1.0 - min(1.0, (1.0 - d) / (2.0 * s)),
        LinearLight => (2.0 * s + d - 1.0).clamp(0.0, 1.0),
        PinLight if 2.0 * s - 1.0 > d => max(0.0, 2.0 * s - 1.0),
        PinLight => min(d, 2.0 * s),
        HardMix if s + d >= 1.0 => 1.0,
        _ => 0.0,
    }
}

fn luminosity([red, green, blue]: Rgb) -> f32 {
    0.30 * red + 0.59 * green + 0.11 * blue
}

/// The least and the greatest channel.
fn extremes([red, green, blue]: Rgb) -> (f32, f32) {
    (min(min(red, green), blue), max(max(red, green), blue))
}

/// A colour with the luminosity of another, drawn towards grey as far as it takes to fit 0 to 1.
fn with_luminosity(color: Rgb, other: Rgb) -> Rgb {
    let grey = luminosity(other);
    let shift = grey - luminosity(color);
    let mut color = color.map(|channel| channel + shift);
    let (least, most) = extremes(color);
    if least < 0.0 {
        color = color.map(|channel| grey + (channel - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        color = color.map(|channel| grey + (channel - grey) * (1.0 - grey) / (most - grey));
    }
    color
}

/// A colour's hue, with the saturation of another.
fn with_saturation(color: Rgb, other: Rgb) -> Rgb {
    let (least, most) = extremes(color);
    let (other_least, other_most) = extremes(other);
    match most > least {
        true => {
            color.map(|channel| (channel - least) * (other_most - other_least) / (most - least))
        }
        false => [0.0; 3],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(op: BlendOp, src: Rgba, dst: Rgba, expected: Rgba) {
        let found = blend(op, src, dst);
        let is_near = (0..4).all(|channel| (found[channel] - expected[channel]).abs() < 1e-6);
        assert!(is_near, "{op:?} gives {found:?} instead of {expected:?}");
    }

    /// Porter and Duff give each operator as a factor for each premultiplied colour.
    #[test]
    fn the_compositing_operators_are_those_of_porter_and_duff() {
        let src = [0.1, 0.2, 0.3, 0.4];
        let dst = [0.7, 0.1, 0.4, 0.75];
        for (op, of_src, of_dst) in [
            (Zero, 0.0, 0.0),
            (Src, 1.0, 0.0),
            (Dst, 0.0, 1.0),
            (SrcOver, 1.0, 0.6),
            (DstOver, 0.25, 1.0),
            (SrcIn, 0.75, 0.0),
            (DstIn, 0.0, 0.4),
            (SrcOut, 0.25, 0.0),
            (DstOut, 0.0, 0.6),
            (SrcAtop, 0.75, 0.6),
            (DstAtop, 0.25, 0.4),
            (Xor, 0.25, 0.6),
            (Plus, 1.0, 1.0),
            (Minus, -1.0, 1.0),
        ] {
            let expected = [0, 1, 2, 3].map(|i| src[i] * of_src + dst[i] * of_dst);
            check(op, src, dst, expected);
        }
    }

    #[test]
    fn opaque_colours_mix_by_the_tables_of_the_extension() {
        let src = [0.25, 0.75, 1.0, 1.0];
        let dst = [0.8, 0.2, 0.49, 1.0];
        for (op, [red, green, blue]) in [
            (Multiply, [0.2, 0.15, 0.49]),
            (Screen, [0.85, 0.8, 1.0]),
            (Overlay, [0.7, 0.3, 0.98]),
            (HardLight, [0.4, 0.6, 1.0]),
            (SoftLight, [0.72, 0.324, 0.7]),
            (ColorDodge, [1.0, 0.8, 1.0]),
            (ColorBurn, [0.2, 0.0, 0.49]),
            (Difference, [0.55, 0.55, 0.51]),
            (Exclusion, [0.65, 0.65, 0.51]),
            (VividLight, [0.6, 0.4, 1.0]),
            (LinearLight, [0.3, 0.7, 1.0]),
            (PinLight, [0.5, 0.5, 1.0]),
            (HardMix, [1.0, 0.0, 1.0]),
            // The luminosities are 0.6275 and 0.4119, and the saturations 0.75 and 0.6.
            (HslColor, [0.0344, 0.5344, 0.7844]),
            (HslHue, [0.1099, 0.5099, 0.7099]),
            (HslSaturation, [0.897025, 0.147025, 0.509525]),
        ] {
            check(op, src, dst, [red, green, blue, 1.0]);
        }
    }
}
