//! Which pixel or word changed, and from what to what.

use crate::record::{Color, Image, Output, Png, Record, Size};

/// How many changed words of a buffer are spelled out.
const WORDS_SHOWN: usize = 4;

/// Says how an output changed, or gives `None` if it did not.
pub(super) fn describe(before: &Output, after: &Output) -> Option<String> {
    match (before, after) {
        (Output::Image(before), Output::Image(after)) => image(before, after),
        (Output::Buffer(before), Output::Buffer(after)) => buffer(before, after),
        (Output::Image(_), Output::Buffer(_)) => Some("an image -> a buffer".to_owned()),
        (Output::Buffer(_), Output::Image(_)) => Some("a buffer -> an image".to_owned()),
    }
}

fn buffer(before: &[u32], after: &[u32]) -> Option<String> {
    if before.len() != after.len() {
        return Some(format!("{} bytes -> {}", before.len() * 4, after.len() * 4));
    }
    let mut changed = (0..before.len()).filter(|&i| before[i] != after[i]);
    let word = |i: usize| {
        format!(
            "word at byte {}: {:08x} -> {:08x}",
            i * 4,
            before[i],
            after[i]
        )
    };
    let mut parts: Vec<String> = changed.by_ref().take(WORDS_SHOWN).map(word).collect();
    parts.extend(
        Some(changed.count())
            .filter(|&more| more > 0)
            .map(|more| format!("and {more} more")),
    );
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn is_same(before: &Image, after: &Image) -> bool {
    (before.size, before.hash, &before.colors, &before.rects)
        == (after.size, after.hash, &after.colors, &after.rects)
}

fn image(before: &Image, after: &Image) -> Option<String> {
    if is_same(before, after) {
        return None;
    }
    if before.size != after.size {
        return Some(format!("size {} -> {}", before.size, after.size));
    }
    let message = changed_pixels(before, after).or_else(|| changed_colors(before, after));
    Some(message.unwrap_or_else(|| {
        if before.hash == after.hash {
            "the stored rectangles are not those of the image".to_owned()
        } else {
            format!("hash {} -> {}", before.hash, after.hash)
        }
    }))
}

fn place(size: Size, index: usize) -> String {
    let width = size.width as usize;
    format!("({}, {})", index % width, index / width)
}

fn changed_pixels(before: &Image, after: &Image) -> Option<String> {
    let (old, new) = (before.pixels()?, after.pixels()?);
    let mut changed = (0..old.len()).filter(|&i| old[i] != new[i]);
    let first = changed.next()?;
    let at = place(after.size, first);
    let pixel = format!("pixel {at}: {} -> {}", Color(old[first]), Color(new[first]));
    Some(match changed.count() + 1 {
        1 => format!("{pixel}, the only one that changed"),
        count => format!("{pixel}, the first of {count} that changed"),
    })
}

/// For an image of which only the count of each colour was stored.
fn changed_colors(before: &Image, after: &Image) -> Option<String> {
    let stray = after
        .pixels()
        .filter(|_| !before.colors.is_empty())
        .and_then(|pixels| {
            let is_new = |pixel: &[u8; 4]| before.colors.get(&Color(*pixel).to_string()).is_none();
            let index = pixels.iter().position(is_new)?;
            Some(format!(
                "pixel {} has the new colour {}",
                place(after.size, index),
                Color(pixels[index])
            ))
        });
    let are_counted = !before.colors.is_empty() && !after.colors.is_empty();
    let counts = before
        .colors
        .zip(&after.colors)
        .filter(|(_, old, new)| are_counted && old != new);
    let counts = counts.map(|(color, old, new)| {
        format!(
            "{color}: {} pixels -> {}",
            old.unwrap_or(&0),
            new.unwrap_or(&0)
        )
    });
    let parts: Vec<String> = stray.into_iter().chain(counts).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// The pictures that show how an image changed. Each is there if what is stored gives its pixels.
pub(crate) struct Pictures {
    pub(crate) expected: Option<Png>,
    pub(crate) actual: Option<Png>,
    /// Changed pixels in red, over a pale copy of the others.
    pub(crate) difference: Option<Png>,
}

impl Pictures {
    /// The pictures of each image of `after` that is new or changed, by output name.
    pub(crate) fn of_records(before: Option<&Record>, after: &Record) -> Vec<(String, Pictures)> {
        let old = |name| before?.outputs.as_ref()?.get(name);
        let new = after.outputs.iter().flat_map(|outputs| outputs.iter());
        new.filter_map(|(name, output)| Some((name.to_owned(), Pictures::of(old(name), output)?)))
            .collect()
    }

    fn of(before: Option<&Output>, after: &Output) -> Option<Pictures> {
        let Output::Image(after) = after else {
            return None;
        };
        let before = match before {
            Some(Output::Image(before)) if is_same(before, after) => return None,
            Some(Output::Image(before)) => Some(before),
            _ => None,
        };
        let encode =
            |size, pixels: &[[u8; 4]]| Png::encode(size, pixels, png::Compression::Balanced);
        let old = before.and_then(|before| Some((before.size, before.pixels()?)));
        let new = after.pixels();
        let difference = old
            .as_ref()
            .zip(new.as_ref())
            .filter(|((size, _), _)| *size == after.size);
        let difference = difference.map(|((size, old), new)| {
            let marked: Vec<[u8; 4]> = old.iter().zip(new).map(|(&a, &b)| mark(a, b)).collect();
            encode(*size, &marked)
        });
        Some(Pictures {
            expected: old.map(|(size, pixels)| encode(size, &pixels)),
            actual: new.map(|pixels| encode(after.size, &pixels)),
            difference,
        })
    }

    /// The pictures that there are, by name.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, &Png)> {
        [
            ("expected", &self.expected),
            ("actual", &self.actual),
            ("difference", &self.difference),
        ]
        .into_iter()
        .filter_map(|(name, png)| Some((name, png.as_ref()?)))
    }
}

fn mark(before: [u8; 4], after: [u8; 4]) -> [u8; 4] {
    if before != after {
        return [255, 0, 0, 255];
    }
    let grey = 192 + after[0] / 16 + after[1] / 8 + after[2] / 16;
    [grey, grey, grey, 255]
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 4] = [255, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 255, 0, 255];

    #[test]
    fn one_changed_pixel_is_named() {
        let after = Image::new(3, 2, &[GREEN, GREEN, GREEN, GREEN, GREEN, RED]);
        assert_eq!(
            image(&Image::solid(3, 2, GREEN), &after).unwrap(),
            "pixel (2, 1): #00ff00ff -> #ff0000ff, the only one that changed"
        );
    }

    #[test]
    fn colour_counts_stand_in_for_pixels_that_were_not_stored() {
        let mut pixels: Vec<[u8; 4]> = (0..40)
            .map(|i| if i % 2 == 0 { RED } else { GREEN })
            .collect();
        let before = Image {
            png: None,
            ..Image::new(40, 1, &pixels)
        };
        pixels[7] = [0, 0, 255, 255];
        assert_eq!(
            image(&before, &Image::new(40, 1, &pixels)).unwrap(),
            "pixel (7, 0) has the new colour #0000ffff, #00ff00ff: 20 pixels -> 19, #0000ffff: 0 pixels -> 1"
        );
    }

    #[test]
    fn a_change_below_eight_bits_still_shows() {
        let [before, after] = [1, 2].map(|bits| Image::solid(1, 1, RED).with_texels(&[bits]));
        assert!(image(&before, &after).unwrap().starts_with("hash "));
    }

    #[test]
    fn changed_words_are_named_by_their_byte() {
        assert_eq!(
            buffer(&[1, 9], &[1, 10]).unwrap(),
            "word at byte 4: 00000009 -> 0000000a"
        );
        assert!(buffer(&[0; 7], &[1; 7]).unwrap().ends_with("and 3 more"));
        assert_eq!(buffer(&[1], &[1]), None);
    }
}
