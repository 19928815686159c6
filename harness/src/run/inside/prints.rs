//! The text of `debugPrintfEXT`.

use std::slice;

use fish_printf::{Arg, ToArg, printf_c_locale};
use snout_compiler::ir::{Constant, Type};
use snout_compiler::watch::Subject;
use snout_device::limits::PRINTED_LINES;

use super::name_of;
use crate::formats::Observed;

/// A call's text is cut off after so many bytes.
const MOST_BYTES: usize = 1000;

/// What the shaders printed: by command, then by stage, then by invocation.
pub(super) fn lines(shaders: &[Observed]) -> Vec<String> {
    let mut all = Vec::new();
    let mut printed = 0;
    for shader in shaders {
        for seen in &shader.seen {
            printed += seen.printed;
            all.extend(seen.lines.iter().map(|line| (line, &shader.legend)));
        }
    }
    all.sort_by_key(|&(line, _)| line);
    all.truncate(PRINTED_LINES);

    let mut lines = Vec::new();
    let mut command = 1;
    for (line, legend) in &all {
        let Some(Subject::Print(format, types)) = legend.site(line.site).map(|it| &it.subject)
        else {
            continue;
        };
        if line.command != command {
            command = line.command;
            lines.push(format!("draw or dispatch {command}:"));
        }
        let mut bits = line.values.iter();
        let argument = |&(ty, length): &(Type, u32)| {
            let components = bits.by_ref().take(length as usize);
            components.map(|&bits| Constant::new(ty, bits)).collect()
        };
        let text = formatted(format, &types.iter().map(argument).collect::<Vec<_>>());
        let [z, y, x] = line.reversed_invocation;
        let who = name_of(line.stage, [x, y, z]);
        let text = text.strip_suffix('\n').unwrap_or(&text);
        lines.extend(text.split('\n').map(|part| format!("{who}: {part}")));
    }
    match printed - all.len() as u64 {
        0 => {}
        more => lines.push(format!(
            "and {more} more: `--printf-at` picks one invocation"
        )),
    }
    lines
}

/// One conversion, such as `%08.3v4f`.
struct Conversion<'a> {
    /// Its flags, width and precision.
    layout: &'a str,
    letter: char,
    /// The bytes that it takes of the format.
    length: usize,
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`. The values' own types say how wide and how many they are.
    fn parse(text: &'a str) -> Option<Self> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.".contains(c));
        let layout = &text[..text.len() - rest.len()];
        let rest = match rest.strip_prefix('v') {
            Some(rest) => rest.strip_prefix(['2', '3', '4'])?,
            None => rest,
        };
        let rest = rest.trim_start_matches(['l', 'h']);
        let letter = rest
            .chars()
            .next()
            .filter(|&c| "diuoxXpaAeEfFgG".contains(c))?;
        // The extension's own documents put the `l` of a 64-bit number last.
        let suffix = usize::from(rest.starts_with("ul"));
        let mut numbers = layout.split(|c: char| !c.is_ascii_digit());
        numbers.all(|it| it.len() <= 3).then_some(Conversion {
            layout,
            letter,
            length: text.len() - rest.len() + 1 + suffix,
        })
    }

    fn write(&self, value: Constant, text: &mut String) -> Option<()> {
        let bits = value.bits();
        let signed = match value.ty() {
            Type::Bool => bits as i64,
            _ => value.signed(),
        };
        let (letter, mut argument): (&str, Arg<'_>) = match (self.letter, value.as_float()) {
            ('d' | 'i', Some(float)) => ("", (float as i64).to_arg()),
            ('d' | 'i', None) => ("", signed.to_arg()),
            ('u', Some(float)) => ("", (float as u64).to_arg()),
            ('u' | 'o' | 'x' | 'X', _) => ("", bits.to_arg()),
            ('p', _) => ("#x", bits.to_arg()),
            (_, float) => ("", float.unwrap_or(signed as f64).to_arg()),
        };
        let format = match letter {
            "" => format!("%{}{}", self.layout, self.letter),
            own => format!("%{own}"),
        };
        let written = printf_c_locale(text, format.as_str(), slice::from_mut(&mut argument));
        written.ok().map(drop)
    }
}

/// A conversion that is malformed, or has no argument left, stays as it is written.
fn formatted(mut format: &str, arguments: &[Vec<Constant>]) -> String {
    let mut arguments = arguments.iter();
    let mut text = String::new();
    while let Some((plain, rest)) = format.split_once('%').filter(|_| text.len() < MOST_BYTES) {
        text += plain;
        let conversion = Conversion::parse(rest);
        let Some((conversion, values)) = conversion.and_then(|it| Some((it, arguments.next()?)))
        else {
            text.push('%');
            format = rest.strip_prefix('%').unwrap_or(rest);
            continue;
        };
        for (index, &value) in values.iter().enumerate() {
            text += if index == 0 { "" } else { ", " };
            if conversion.write(value, &mut text).is_none() {
                text += &format!("%{}", &rest[..conversion.length]);
            }
        }
        format = &rest[conversion.length..];
    }
    text += &format[..format.floor_char_boundary(MOST_BYTES)];
    text.truncate(text.floor_char_boundary(MOST_BYTES));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one(format: &str, value: impl Into<Constant>) -> String {
        formatted(format, &[vec![value.into()]])
    }

    /// The expected texts are what C's `printf` gives.
    #[test]
    fn numbers_are_spelled_as_in_c() {
        assert_eq!(one("%d|", -7), "-7|");
        assert_eq!(one("%u", -1), "4294967295");
        assert_eq!(one("%#06x", 255), "0x00ff");
        assert_eq!(one("%lu", 1u64 << 40), "1099511627776");
        assert_eq!(one("%ul!", 1u64 << 40), "1099511627776!");
        assert_eq!(one("%f", 0.1f32), "0.100000");
        assert_eq!(one("%8.2e", 1536.0f32), "1.54e+03");
        assert_eq!(one("%g", 1e-5f64), "1e-05");
        assert_eq!(one("%a", 1.5f32), "0x1.8p+0");
        assert_eq!(one("%d%%", true), "1%");
    }

    #[test]
    fn a_vector_has_commas() {
        let vector = [1.0f32, 2.5, -3.0].map(Constant::from).to_vec();
        assert_eq!(formatted("(%.1v3f)", &[vector]), "(1.0, 2.5, -3.0)");
    }

    #[test]
    fn a_wrong_format_stays_text() {
        assert_eq!(one("%s %n %d %d %", 3), "%s %n 3 %d %");
        assert_eq!(one("%99999999d", 3), "%99999999d");
        assert_eq!(one(&"é".repeat(9000), 3).len(), MOST_BYTES);
    }
}
