//! YAML in and out. No other module names the libraries that do it.

use std::fmt;
use std::path::Path;

use saphyr_parser::{Event, Parser};
use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::{Error, Result};
use crate::files;
use crate::limits::{CONFIG_BYTES, YAML_NESTING};

/// Parses the text of the file at `path`.
pub(crate) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    check_nesting(path, text)?;
    serde_yaml::from_str(text).map_err(|error| {
        let mut message = error.to_string();
        let (mut line, column) = error
            .location()
            .map_or((1, 1), |at| (at.line(), at.column()));
        message = message.replacen(&format!(" at line {line} column {column}"), "", 1);
        if let Some((_, key)) = message.split_once("duplicate field `") {
            line = second_use(text, key.trim_end_matches('`'), line, column).unwrap_or(line);
        }
        let source = text.lines().nth(line - 1).unwrap_or_default();
        if source.trim_start_matches(' ').starts_with('\t') {
            message = "YAML does not allow a tab in the indentation: use spaces".to_owned();
        }
        Error::at(path, line, message)
    })
}

/// Like [`parse`], for a file that people write. Its aliases could multiply it without bound.
pub(crate) fn parse_config<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    files::check_checkout(path, text)?;
    check_nesting(path, text)?;
    let mut size = ExpandedSize(0);
    // Any other mistake is told better by the real parse.
    _ = (&mut size).deserialize(serde_yaml::Deserializer::from_str(text));
    CONFIG_BYTES
        .check(size.0)
        .map_err(|error| Error::in_file(path, error))?;
    parse(path, text)
}

/// Adds up the bytes of a document's scalars, and one for each node, until they pass the limit.
struct ExpandedSize(u64);

impl<'de> DeserializeSeed<'de> for &mut ExpandedSize {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        self.0 += 1;
        CONFIG_BYTES.check(self.0).map_err(de::Error::custom)?;
        input.deserialize_any(self)
    }
}

macro_rules! visit_short_scalars {
    ($($visit:ident($($ty:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $ty)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for &mut ExpandedSize {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_short_scalars! {
        visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64),
        visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128)
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.0 += text.len() as u64;
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_key_seed(&mut *self)?.is_some() {
            entries.next_value_seed(&mut *self)?;
        }
        Ok(())
    }
}

/// The library puts a repeated field at the start of its map. This finds the repetition itself.
fn second_use(text: &str, key: &str, map_line: usize, map_column: usize) -> Option<usize> {
    let is_use = |line: &str| {
        line.get(map_column - 1..)?
            .strip_prefix(key)?
            .trim_start()
            .strip_prefix(':')
            .map(drop)
    };
    let lines = (1..).zip(text.lines()).skip(map_line - 1);
    lines
        .filter_map(|(number, line)| is_use(line).map(|()| number))
        .nth(1)
}

/// Refuses nested flow collections before `serde_yaml`, which takes quadratic time in their depth.
fn check_nesting(path: &Path, text: &str) -> Result<()> {
    if !text.contains(['[', '{']) {
        return Ok(());
    }
    let mut depth = 0;
    for event in Parser::new_from_str(text) {
        let line = match event {
            Ok((Event::SequenceStart(..) | Event::MappingStart(..), span)) => {
                depth += 1;
                span.start.line()
            }
            Ok((Event::SequenceEnd | Event::MappingEnd, _)) => {
                depth -= 1;
                continue;
            }
            Ok(_) => continue,
            // Looking ahead, the parser may meet its own limit, which is above ours.
            Err(error) if error.info().contains("recursion limit") => {
                depth = u64::MAX;
                error.marker().line()
            }
            // Any other mistake is told by the real parse.
            Err(_) => break,
        };
        let checked = YAML_NESTING.check(depth);
        checked.map_err(|error| Error::at(path, line, error))?;
    }
    Ok(())
}

/// The first line that has `scalar` outside a comment. The library keeps no places for a text that
/// parsed, so this is how a value that turns out to be wrong gets its line.
pub(crate) fn line_of(text: &str, scalar: &str) -> usize {
    let has_scalar = |line: &str| {
        let content = line.split('#').next().unwrap_or_default();
        content
            .split(|c: char| c.is_whitespace() || ",:[]{}'\"".contains(c))
            .any(|word| word == scalar)
    };
    // A pattern can have the characters that end other scalars.
    let has_text = |line: &str| !line.trim_start().starts_with('#') && line.contains(scalar);
    let whole = text.lines().position(has_scalar);
    whole
        .or_else(|| text.lines().position(has_text))
        .map_or(1, |index| index + 1)
}

/// For `deserialize_with` on an optional field: tells one that is empty or `null` from one left out.
pub(crate) fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

pub(crate) fn to_string(value: &impl Serialize) -> String {
    serde_yaml::to_string(value).expect("our types are plain maps, lists and scalars")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::OrderedMap;

    fn error(text: &str) -> String {
        let parsed = parse::<OrderedMap<OrderedMap<u32>>>(Path::new("x.yaml"), text);
        parsed.unwrap_err().to_string()
    }

    #[test]
    fn a_duplicate_key_is_reported_on_its_own_line() {
        assert_eq!(
            error("a:\n  b: 1\n  c: 2\n  b: 3\n"),
            "x.yaml:4: a: duplicate key `b`"
        );
    }

    #[test]
    fn a_tab_is_named() {
        assert!(error("a:\n\tb: 1\n").starts_with("x.yaml:2: YAML does not allow a tab"));
    }

    #[test]
    fn nesting_has_a_limit() {
        let nested =
            |depth: u64| error(&("[".repeat(depth as usize) + &"]".repeat(depth as usize)));
        assert!(!nested(YAML_NESTING.maximum).contains(YAML_NESTING.name));
        assert!(nested(YAML_NESTING.maximum + 1).contains(YAML_NESTING.name));
        assert!(error(&"{[".repeat(500_000)).contains(YAML_NESTING.name));
    }

    #[test]
    fn brackets_in_comments_and_strings_nest_nothing() {
        let text = format!("{}a: '{}'\n", "# [\n".repeat(130), "{".repeat(130));
        let parsed: OrderedMap<String> = parse(Path::new("x.yaml"), &text).unwrap();
        assert_eq!(parsed.get("a").map(String::len), Some(130));
    }
}
