//! The tokens of a file that mean something. It shares no code with snout's own readers.

use std::ops::Range;

use regex::Regex;
use serde_json::Value;

pub(crate) type Token = Range<usize>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    Shader,
    Script,
    Yaml,
}

/// The tokens of those parts of a file that are in this language, outside comments.
pub(crate) fn find(file: &str, text: &str, language: Language) -> Vec<Token> {
    let mut found = Vec::new();
    for (header, part) in parts(file, text) {
        let (own, comment) = match header {
            "yaml" => (Language::Yaml, r"(?m:^| )#.*"),
            "require" | "test" | "vertex data" | "elements" => (Language::Script, r"#.*|//.*"),
            // An id's name is not in the binary.
            _ if header.ends_with("spirv") => (Language::Shader, r";.*|%\w+"),
            _ if header.ends_with("program") => (Language::Shader, r"#.*"),
            _ => (Language::Shader, r"//.*|/\*(?s:.*?)\*/"),
        };
        if own == language {
            let pattern = Regex::new(&format!(r"(?:{comment})|([\w.]+|[^\s\\])")).unwrap();
            let all = pattern.captures_iter(&text[part.clone()]);
            let tokens = all.filter_map(|it| it.get(1));
            found.extend(tokens.map(|it| part.start + it.start()..part.start + it.end()));
        }
    }
    found
}

/// The body of each section, with its name.
fn parts<'a>(file: &str, text: &'a str) -> Vec<(&'a str, Token)> {
    if file.ends_with(".yaml") {
        return vec![("yaml", 0..text.len())];
    }
    if !file.ends_with(".shader_test") && !file.ends_with(".script") {
        return vec![("shader", 0..text.len())];
    }
    let header = Regex::new(r"(?m)^\[(.*)\]").unwrap();
    let headers: Vec<_> = header.find_iter(text).collect();
    let ends = headers.iter().skip(1).map(|next| next.start());
    let sections = headers.iter().zip(ends.chain([text.len()]));
    sections
        .map(|(it, end)| (it.as_str().trim_matches(['[', ']']), it.end()..end))
        .collect()
}

/// Whether an edit of YAML only spells the same data in another way.
pub(crate) fn mean_the_same(file: &str, before: &str, after: &str) -> bool {
    let data = |text| serde_yaml::from_str::<Value>(text).ok();
    file.ends_with(".yaml") && data(before).is_some() && data(before) == data(after)
}
