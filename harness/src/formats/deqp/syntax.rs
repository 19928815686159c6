//! The outline of a `.test` file: its groups, imports and cases.
//!
//! A case is only skimmed here, so that a mistake inside it fails that case alone.

use super::SUFFIX;
use super::case::Part;
use super::lexer::{Kind, Lexer, Parsed};
use crate::limits::{CASES, GROUP_NESTING};

/// The names of a case and its groups become one file's name.
const MAX_NAME_BYTES: usize = 200;

/// The words that the body of a case usually starts with.
const IN_A_CASE: [&str; 8] = [
    "desc", "expect", "version", "require", "values", "both", "vertex", "fragment",
];

/// Where the body of a case starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) offset: usize,
    pub(super) line: u32,
}

pub(super) enum Entry {
    Case {
        /// With those of its groups, such as `varying.rules.unused`.
        name: String,
        place: Place,
        part: Part,
    },
    Import {
        /// The groups around it, each followed by a dot.
        groups: String,
        file: String,
        line: u32,
    },
}

/// Whether a text is meant as dEQP's, even if it is malformed.
pub(super) fn is_library(text: &str) -> bool {
    let mut lexer = Lexer::new(text, 0, 1);
    let [first, second, third] = [(); 3].map(|()| lexer.advance());
    let has_shader = || text.contains("\"\"") && text.contains("void main");
    match (first.kind, first.text) {
        (Kind::Word, "group") if (second.kind, third.kind) == (Kind::Word, Kind::String) => true,
        (Kind::Word, "import") => {
            second.kind == Kind::String && (second.text.ends_with(SUFFIX) || has_shader())
        }
        (Kind::Word, "case") => {
            IN_A_CASE.contains(&third.text) || third.text != "in" && has_shader()
        }
        _ => has_shader() && text.contains("DECLARATIONS}"),
    }
}

pub(super) fn opening_comments(text: &str) -> &str {
    &text[..Lexer::new(text, 0, 1).next.offset]
}

pub(super) fn entries(text: &str) -> Parsed<Vec<Entry>> {
    let mut lexer = Lexer::new(text, 0, 1);
    let mut entries = Vec::new();
    let mut groups: Vec<String> = Vec::new();
    loop {
        let count = CASES.check(entries.len());
        count.map_err(|error| lexer.error(error.to_string()))?;
        let prefix = groups.last().map_or("", String::as_str);
        let line = lexer.next.line;
        if lexer.eat("group") {
            let name = name(&mut lexer, prefix)?;
            lexer.string("the group's description")?;
            groups.push(name + ".");
            let depth = GROUP_NESTING.check(groups.len() as u64);
            depth.map_err(|error| lexer.error(error.to_string()))?;
        } else if lexer.eat("case") {
            let name = name(&mut lexer, prefix)?;
            let place = Place {
                offset: lexer.next.offset,
                line: lexer.next.line,
            };
            let parts: &[Part] = match skim_case(&mut lexer)? {
                true => &[Part::Vertex, Part::Fragment],
                false => &[Part::Whole],
            };
            entries.extend(parts.iter().map(|&part| Entry::Case {
                name: format!("{name}{}", part.suffix()),
                place,
                part,
            }));
        } else if lexer.eat("import") {
            let file = lexer.string("a file's name")?.to_owned();
            let groups = prefix.to_owned();
            entries.push(Entry::Import { groups, file, line });
        } else if groups.is_empty() {
            return match lexer.next.kind {
                Kind::End => Ok(entries),
                _ => Err(lexer.expected("`case`, `group` or `import`")),
            };
        } else if lexer.eat("end") {
            groups.pop();
        } else {
            return Err(lexer.expected("`case`, `group`, `import` or the group's `end`"));
        }
    }
}

fn name(lexer: &mut Lexer<'_>, prefix: &str) -> Parsed<String> {
    if prefix.len() + lexer.next.text.len() > MAX_NAME_BYTES && lexer.next.kind == Kind::Word {
        let message = format!("with its groups, this name has over {MAX_NAME_BYTES} characters");
        return Err(lexer.error(message));
    }
    lexer.take(Kind::Word, "a name", |name| {
        (!name.starts_with('.')).then(|| format!("{prefix}{name}"))
    })
}

/// Passes over a case and its `end`, and says whether it has a shader for `both` stages.
fn skim_case(lexer: &mut Lexer<'_>) -> Parsed<bool> {
    let mut is_for_both = false;
    let mut open_programs = 0;
    loop {
        match (lexer.next.kind, lexer.next.text) {
            (Kind::End | Kind::Unclosed, _) | (Kind::Word, "case" | "group") => {
                return Err(lexer.expected("the case's `end`"));
            }
            (Kind::Word, "both") => is_for_both = true,
            (Kind::Word, "pipeline_program") => open_programs += 1,
            (Kind::Word, "end") if open_programs > 0 => open_programs -= 1,
            (Kind::Word, "end") => {
                lexer.advance();
                return Ok(is_for_both);
            }
            _ => {}
        }
        lexer.advance();
    }
}
