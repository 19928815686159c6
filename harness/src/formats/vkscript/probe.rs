//! `probe` and `tolerance`.

use super::buffers::{self, Class};
use super::{COLOR, Parser, TARGET};
use crate::formats::vulkan::element::Kind;
use crate::formats::vulkan::script::{Check, Color, Pixels, Rule, Tolerance, Values};
use crate::formats::vulkan::words::{self, Parsed, Words};
use crate::session::Comparison;

/// Takes so many numbers, with or without commas between them.
pub(super) fn numbers(words: &mut Words<'_>, count: usize) -> Parsed<[f64; 4]> {
    let mut numbers = [0.0; 4];
    for (index, number) in numbers[..count].iter_mut().enumerate() {
        if index > 0 {
            words.eat(",");
        }
        *number = words.take("a number", |word| {
            word.parse()
                .ok()
                .or_else(|| Some(words::integer(word)? as f64))
        })?;
    }
    Ok(numbers)
}

fn tuple(words: &mut Words<'_>, count: usize) -> Parsed<[f64; 4]> {
    words.expect("(")?;
    let numbers = numbers(words, count)?;
    words.expect(")").map(|()| numbers)
}

impl Parser<'_> {
    pub(super) fn set_tolerance(&mut self, words: &mut Words<'_>) -> Parsed<()> {
        let next = |words: &mut Words<'_>| {
            let tolerance = words.take("a tolerance such as `0.01` or `1%`", Tolerance::parse)?;
            words.eat(",");
            Ok(tolerance)
        };
        let first = next(words)?;
        self.tolerance = Some(match words.is_at_end_of_line() {
            true => [first; 4],
            false => [first, next(words)?, next(words)?, next(words)?],
        });
        Ok(())
    }

    /// Reads what follows `probe`.
    pub(super) fn probe(&mut self, is_relative: bool, words: &mut Words<'_>) -> Parsed<Check> {
        if !is_relative && words.eat("ssbo") {
            return self.probe_buffer(words);
        }
        let is_all = !is_relative && words.eat("all");
        let is_rect = !is_all && words.eat("rect");
        let channels = words.one_of(&[("rgb", 3), ("rgba", 4)])?;
        let size = self.script.targets[TARGET].size;
        let (rect, expected) = if is_all {
            (
                [0, 0, size[0].cast_signed(), size[1].cast_signed()],
                numbers(words, channels)?,
            )
        } else {
            let count = if is_rect { 4 } else { 2 };
            let place = tuple(words, count)?;
            if !place.iter().all(|it| it.is_finite() && *it >= 0.0) {
                return Err(words.error("the probe leaves the framebuffer"));
            }
            let pixels = |index: usize| match index < count {
                true if is_relative => (place[index] as f32 * size[index % 2] as f32) as i32,
                true => place[index] as i32,
                false => 1,
            };
            (std::array::from_fn(pixels), tuple(words, channels)?)
        };
        Ok(Check::Pixels(Pixels {
            buffer: COLOR,
            rect,
            expected: Color::Values(expected),
            channels,
            tolerance: self
                .tolerance
                .unwrap_or([Tolerance::Absolute(self.rules.pixel_tolerance); 4]),
        }))
    }

    fn probe_buffer(&mut self, words: &mut Words<'_>) -> Parsed<Check> {
        let element = self.element(Class::Storage, words)?;
        let buffer = self.probed(buffers::slot(words)?, &element, words)?;
        let offset = words.integer::<u32>("an offset in bytes")?.into();
        let is_fuzzy =
            self.rules.has_fuzzy_integers || element.leaves[0].scalar.kind == Kind::Float;
        let rule = match words.maybe_one_of(&Comparison::SYMBOLS) {
            Some(comparison) => Rule::Compare(comparison),
            None if !words.eat("~=") => {
                return Err(words.expected("a comparison such as `==` or `~=`"));
            }
            None if is_fuzzy => Rule::Near(
                self.tolerance
                    .unwrap_or([Tolerance::Absolute(self.rules.value_tolerance); 4]),
            ),
            None => Rule::Compare(Comparison::Equal),
        };
        let bits = element.read_expected(words, self.rules.literals, rule)?;
        buffers::check_whole(&element, &bits, words)?;
        Ok(Check::Values(
            Values {
                buffer,
                offset,
                element,
                bits,
            },
            rule,
        ))
    }
}
