//! An image, summarised so that people can review it.
//!
//! The hash decides whether two images are equal. Everything else is there to show how they differ:
//! an image of a few colours lists them, and the rectangles that they form when those are few too.
//! Any other image keeps its pixels as a PNG.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Hash, OrderedMap, Png};

/// The most colours that are listed.
const MAX_COLORS: usize = 4;
/// The most rectangles that are listed.
const MAX_RECTS: usize = 16;
/// A stored size can be anything, so no more pixels than this are rebuilt from one.
const MAX_PIXELS: u64 = 1 << 26;

/// Red, green, blue and alpha, 8 bits each. It prints as `#00ff00ff`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Color(pub(crate) [u8; 4]);

impl Color {
    fn parse(text: &str) -> Option<Color> {
        let bits = u32::from_str_radix(text.strip_prefix('#')?, 16).ok()?;
        Some(Color(bits.to_be_bytes()))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:08x}", u32::from_be_bytes(self.0))
    }
}

/// The contents of a render target or a storage image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Image {
    /// Width and height.
    pub(crate) size: Size,
    /// Covers the size and the value of every texel. All NaNs have one value.
    pub(crate) hash: Hash,
    /// Covers every bit, where the values leave some open, as they do a NaN's payload.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) bits: Option<Hash>,
    /// The value that shows as white, if that is not 1. Colours are then on a logarithmic scale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) white: Option<u64>,
    /// Whether every pixel's alpha is zero, though its picture is opaque so that it can be seen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_alpha: bool,
    /// The number of pixels of each colour; empty when there are many colours.
    #[serde(default, skip_serializing_if = "OrderedMap::is_empty")]
    pub(crate) colors: OrderedMap<u64>,
    /// Where the colours are, when there are several and they form few rectangles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rects: Vec<Rect>,
    /// The pixels, when the fields above do not give them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) png: Option<Png>,
}

impl Image {
    /// An image of one colour. Equal to what [`Image::new`] makes of its pixels.
    pub(crate) fn solid(width: u32, height: u32, color: [u8; 4]) -> Image {
        let size = Size { width, height };
        Image {
            size,
            hash: size.hash(&color),
            bits: None,
            white: None,
            no_alpha: false,
            colors: [(Color(color).to_string(), size.pixels())]
                .into_iter()
                .collect(),
            rects: Vec::new(),
            png: None,
        }
    }

    /// Summarises `width` × `height` RGBA pixels, bottom row first.
    pub(crate) fn new(width: u32, height: u32, pixels: &[[u8; 4]]) -> Image {
        let size = Size { width, height };
        debug_assert_eq!(pixels.len() as u64, size.pixels());
        let colors = count_colors(pixels).unwrap_or_default();
        if let [(Color(only), _)] = colors[..] {
            return Image::solid(width, height, only);
        }
        let rects = match colors[..] {
            [] => Vec::new(),
            _ => find_rects(width, pixels).unwrap_or_default(),
        };
        let needs_png = rects.is_empty() && !pixels.is_empty();
        Image {
            size,
            hash: size.hash(pixels.as_flattened()),
            bits: None,
            white: None,
            no_alpha: colors.is_empty() && has_no_alpha(pixels),
            colors: colors.iter().map(|(c, n)| (c.to_string(), *n)).collect(),
            rects,
            png: needs_png.then(|| Png::encode(size, pixels, png::Compression::Fast)),
        }
    }

    /// For a format that is not RGBA8: hashes the real texels, of which the pixels are only a view.
    pub(crate) fn with_texels(mut self, texels: &[u8]) -> Image {
        self.hash = self.size.hash(texels);
        self
    }

    /// For texels that are not the plainest spelling of their values: hashes them as they are.
    pub(crate) fn with_bits(mut self, texels: &[u8]) -> Image {
        self.bits = Some(self.size.hash(texels));
        self
    }

    /// Whether an expectation keeps this image as a PNG beside it.
    pub(crate) fn has_many_colors(&self) -> bool {
        self.colors.is_empty() && self.size.pixels() > 0
    }

    /// A picture for people, if what is at hand gives its pixels. One with no alpha is opaque.
    pub(crate) fn picture(&self, effort: png::Compression) -> Option<Png> {
        let mut pixels = self.pixels()?;
        if has_no_alpha(&pixels) {
            pixels.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
        Some(Png::encode(self.size, &pixels, effort))
    }

    /// The pixels, bottom row first, if what is at hand gives them.
    pub(crate) fn pixels(&self) -> Option<Vec<[u8; 4]>> {
        let count = Some(self.size.pixels()).filter(|n| (1..=MAX_PIXELS).contains(n))? as usize;
        if let Some(png) = &self.png {
            let mut pixels = png.decode(self.size)?;
            if self.no_alpha {
                pixels.iter_mut().for_each(|pixel| pixel[3] = 0);
            }
            return Some(pixels);
        }
        if self.colors.len() == 1 {
            let (only, _) = self.colors.iter().next()?;
            return Some(vec![Color::parse(only)?.0; count]);
        }
        if self.rects.is_empty() {
            return None;
        }
        let mut pixels = vec![[0; 4]; count];
        for rect in &self.rects {
            let rows = pixels.chunks_mut(self.size.width as usize);
            for row in rows.skip(rect.y as usize).take(rect.height as usize) {
                let row = row.get_mut(rect.x as usize..)?;
                row.get_mut(..rect.width as usize)?.fill(rect.color.0);
            }
        }
        Some(pixels)
    }
}

fn has_no_alpha(pixels: &[[u8; 4]]) -> bool {
    !pixels.is_empty() && pixels.iter().all(|pixel| pixel[3] == 0)
}

/// The colours in ascending order with their counts, or `None` when there are too many.
fn count_colors(pixels: &[[u8; 4]]) -> Option<Vec<(Color, u64)>> {
    let mut counts: Vec<(Color, u64)> = Vec::new();
    for run in pixels.chunk_by(|a, b| a == b) {
        let (color, length) = (Color(run[0]), run.len() as u64);
        match counts.binary_search_by_key(&color, |&(color, _)| color) {
            Ok(at) => counts[at].1 += length,
            Err(_) if counts.len() == MAX_COLORS => return None,
            Err(at) => counts.insert(at, (color, length)),
        }
    }
    Some(counts)
}

/// Covers the image with rectangles of one colour, or gives `None` when that takes too many.
fn find_rects(width: u32, pixels: &[[u8; 4]]) -> Option<Vec<Rect>> {
    let mut rects: Vec<Rect> = Vec::new();
    for (y, row) in (0..).zip(pixels.chunks(width as usize)) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let (width, color) = (run.len() as u32, Color(run[0]));
            let continues =
                |r: &Rect| (r.x, r.y + r.height, r.width, r.color) == (x, y, width, color);
            match rects.iter().position(continues) {
                Some(at) => rects[at].height += 1,
                None if rects.len() == MAX_RECTS => return None,
                None => rects.push(Rect {
                    x,
                    y,
                    width,
                    height: 1,
                    color,
                }),
            }
            x += width;
        }
    }
    Some(rects)
}

/// Stored as `250x250`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Size {
    pub(crate) fn pixels(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    fn hash(self, bytes: &[u8]) -> Hash {
        let seed = u64::from(self.width) << 32 | u64::from(self.height);
        Hash(xxh3_64_with_seed(bytes, seed))
    }

    fn parse(text: &str) -> Option<Size> {
        let (width, height) = text.split_once('x')?;
        Some(Size {
            width: width.parse().ok()?,
            height: height.parse().ok()?,
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl From<Size> for String {
    fn from(size: Size) -> String {
        size.to_string()
    }
}

impl TryFrom<String> for Size {
    type Error = String;

    fn try_from(text: String) -> Result<Size, String> {
        Size::parse(&text).ok_or_else(|| format!("`{text}` is not a size like 250x250"))
    }
}

/// Stored as `125x250 at 0,0 is #00ff00ff`, by its bottom left corner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Rect {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
    color: Color,
}

impl Rect {
    fn parse(text: &str) -> Option<Rect> {
        let (size, rest) = text.split_once(" at ")?;
        let (corner, color) = rest.split_once(" is ")?;
        let (x, y) = corner.split_once(',')?;
        let Size { width, height } = Size::parse(size)?;
        let color = Color::parse(color)?;
        Some(Rect {
            x: x.parse().ok()?,
            y: y.parse().ok()?,
            width,
            height,
            color,
        })
    }
}

impl From<Rect> for String {
    fn from(
        Rect {
            x,
            y,
            width,
            height,
            color,
        }: Rect,
    ) -> String {
        format!("{width}x{height} at {x},{y} is {color}")
    }
}

impl TryFrom<String> for Rect {
    type Error = String;

    fn try_from(text: String) -> Result<Rect, String> {
        Rect::parse(&text)
            .ok_or_else(|| format!("`{text}` is not a rectangle like `8x8 at 0,0 is #00ff00ff`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 4] = [255, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 255, 0, 255];

    #[test]
    fn the_solid_shortcut_gives_the_same_image() {
        assert_eq!(Image::new(3, 2, &[GREEN; 6]), Image::solid(3, 2, GREEN));
        assert_ne!(
            Image::solid(3, 2, GREEN).hash,
            Image::solid(2, 3, GREEN).hash
        );
    }

    #[test]
    fn a_few_rectangles_stand_for_the_pixels() {
        let pixels = [RED, GREEN, GREEN, RED, GREEN, GREEN, RED, RED, RED];
        let image = Image::new(3, 3, &pixels);
        let rects: Vec<String> = image.rects.iter().map(|&rect| rect.into()).collect();
        let expected = [
            "1x2 at 0,0 is #ff0000ff",
            "2x2 at 1,0 is #00ff00ff",
            "3x1 at 0,2 is #ff0000ff",
        ];
        assert_eq!(rects, expected);
        assert_eq!(image.colors.get("#ff0000ff"), Some(&5));
        assert_eq!(image.png, None);
        assert_eq!(image.pixels().unwrap(), pixels);
    }

    #[test]
    fn the_fifth_colour_makes_a_picture() {
        let ramp: Vec<[u8; 4]> = (0..5).map(|i| [i, 0, 0, 255]).collect();
        assert!(!Image::new(1, 4, &ramp[..4]).has_many_colors());
        let image = Image::new(1, 5, &ramp);
        assert!(image.has_many_colors());
        assert_eq!(image.pixels().unwrap(), ramp);
    }

    #[test]
    fn an_absurd_stored_size_allocates_nothing() {
        assert_eq!(Image::solid(200_000, 200_000, RED).pixels(), None);
    }
}
