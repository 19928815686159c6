//! Writes the probe that tells a wrong run from the right one.

use crate::record::{Output, Record};

/// Commands for the end of a script, which check a value that `wrong` ends with and `right` not.
pub(super) fn telling_apart(right: &Record, wrong: &Record) -> Option<String> {
    let (right, wrong) = (right.outputs.as_ref()?, wrong.outputs.as_ref()?);
    let changed = right.iter().filter_map(|(name, expected)| {
        let observed = wrong.get(name).filter(|&observed| observed != expected)?;
        Some((name, expected, observed))
    });
    match changed.last()? {
        (name, Output::Buffer(expected), Output::Buffer(observed)) => {
            let (binding, _) = name.strip_prefix("ssbo")?.split_once('@')?;
            let index = first_difference(expected, observed)?;
            Some(format!(
                "probe ssbo uint {binding} {} == {:#x}\n",
                index * 4,
                expected[index]
            ))
        }
        (_, Output::Image(image), Output::Image(observed)) => {
            let expected = image.pixels()?;
            let index = first_difference(&expected, &observed.pixels()?)?;
            let width = image.size.width as usize;
            let [r, g, b, a] = expected[index].map(|byte| f32::from(byte) / 255.0);
            Some(format!(
                "tolerance 0.002 0.002 0.002 0.002\nprobe rgba {} {} {r:.3} {g:.3} {b:.3} {a:.3}\n",
                index % width,
                index / width,
            ))
        }
        _ => None,
    }
}

fn first_difference<T: PartialEq>(a: &[T], b: &[T]) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| a != b)
}
