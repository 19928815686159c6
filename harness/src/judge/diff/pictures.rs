//! Pictures of an image that changed.

use super::outputs::has_same_values;
use crate::record::{Output, Png, Record};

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
            Some(Output::Image(before)) if has_same_values(before, after) => return None,
            Some(Output::Image(before)) => Some(before),
            _ => None,
        };
        let effort = png::Compression::Balanced;
        let comparable = before.filter(|it| (it.size, it.white) == (after.size, after.white));
        let both = comparable.and_then(|before| before.pixels().zip(after.pixels()));
        let difference = both.map(|(old, new)| {
            let marked: Vec<[u8; 4]> = old.into_iter().zip(new).map(|(a, b)| mark(a, b)).collect();
            Png::encode(after.size, &marked, effort)
        });
        Some(Pictures {
            expected: before.and_then(|before| before.picture(effort)),
            actual: after.picture(effort),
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
