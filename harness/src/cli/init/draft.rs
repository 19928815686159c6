//! The `snout.yaml` that `init` writes.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;

use crate::globs;

/// The pattern that matches every shader.
const ALL: &str = "*";

/// Each key with its value, which is YAML.
type Keys = IndexMap<&'static str, String>;

#[derive(Clone, Default)]
pub(super) struct Draft {
    /// Whether Vulkan's GLSL may leave its bindings out.
    pub(super) auto_bind: bool,
    /// By the path of a file or folder. That of all is empty, and a folder precedes what is in it.
    entries: BTreeMap<String, Keys>,
    /// By the same paths.
    pub(super) comments: BTreeMap<String, &'static str>,
    /// Patterns, with the reasons.
    pub(super) ignored: Vec<(String, String)>,
}

impl Draft {
    pub(super) fn set(&mut self, path: &str, key: &'static str, value: impl Into<String>) {
        let keys = self.entries.entry(path.to_owned()).or_default();
        keys.insert(key, value.into());
    }

    pub(super) fn with(mut self, key: &'static str, value: &str) -> Draft {
        self.set("", key, value);
        self
    }

    /// Drops the entries that are about none of these files, which are in order.
    pub(super) fn keep_to(&mut self, files: &[&str]) {
        self.entries.retain(|path, _| {
            let next = files.get(files.partition_point(|it| *it < &**path));
            next.is_some_and(|file| is_within(file, path))
        });
    }

    /// Leaves out one file or folder.
    pub(super) fn ignore(&mut self, path: &str, why: impl Into<String>) {
        self.ignored.push((globs::literal(path), why.into()));
    }
}

/// Whether the file is at this path, or below it if it is a folder's.
pub(super) fn is_within(file: &str, path: &str) -> bool {
    file == path || (path.is_empty() || path.ends_with('/')) && file.starts_with(path)
}

/// Any text as a scalar of YAML, also inside brackets.
pub(super) fn scalar(text: &str) -> String {
    // With neither of these it might be `null`, or a number.
    let is_plain = text.contains(['/', '_'])
        && !text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain {
        return text.to_owned();
    }
    if text.chars().all(is_legible) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if is_legible(c) => c.to_string(),
        _ => format!("\\U{:08x}", c as u32),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// A map of YAML in one line, from any text to any text.
pub(super) fn map<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let entry = |(key, value)| format!("{}: {}", scalar(key), scalar(value));
    let entries: Vec<String> = entries.into_iter().map(entry).collect();
    format!("{{{}}}", entries.join(", "))
}

fn is_legible(c: char) -> bool {
    c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric()
}

impl Display for Draft {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(
            "# `snout bless` records what these shaders do, and `snout test` says what has changed.\n\
            \n\
            # A shader with no script runs on random inputs from this seed.\n\
            random-inputs: 1\n",
        )?;
        if self.auto_bind {
            f.write_str(
                "\n# Some of these shaders leave their locations and bindings to the compiler.\n\
                options: [auto-bind]\n",
            )?;
        }
        f.write_str(
            "\n# Each shader that a pattern matches is a test, and the stages of one name are linked.\n\
            # Patterns are as in .gitignore. A later one adds to an earlier one, as in\n\
            #   blur.comp: {defines: {RADIUS: 4}, variants: {FAST: [0, 1]}}\n\
            # `xfail` marks a shader that does not compile, and must go once it does.\n\
            shaders:\n",
        )?;
        for (path, keys) in &self.entries {
            let pattern = match &**path {
                "" => ALL.to_owned(),
                _ => globs::literal(path),
            };
            let keys: Vec<String> = keys.iter().map(|(k, v)| format!("{k}: {v}")).collect();
            write!(f, "  {}: {{{}}}", scalar(&pattern), keys.join(", "))?;
            match self.comments.get(path) {
                Some(comment) => writeln!(f, " # {comment}")?,
                None => writeln!(f)?,
            }
        }
        if !self.ignored.is_empty() {
            f.write_str("\n# These are no tests, and nor is what git ignores.\nignore:\n")?;
        }
        for (pattern, why) in &self.ignored {
            let why = why.replace(|c| !is_legible(c), "?");
            writeln!(f, "  - {} # {why}", scalar(pattern))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::yaml;

    #[test]
    fn any_text_reads_back() {
        for text in [
            "a/b.c",
            "null",
            "it's",
            "a: [b], #c",
            "\"\\\n\u{85}\u{2028}é",
        ] {
            let read = yaml::parse::<[String; 1]>(Path::new(""), &format!("[{}]", scalar(text)));
            assert_eq!(read.unwrap(), [text]);
        }
    }
}
