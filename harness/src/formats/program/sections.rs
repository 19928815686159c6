//! GLSL that names its stages itself, under `#pragma stage` or `#pragma shader_stage`, or under
//! the lines that some engines have in their place.

use std::ops::Range;

use snout_compiler::Stage;

use super::naming::{AnyStage, stage_called};

/// The text with a space for each byte of a comment, but for its line ends.
pub(super) fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(slash) = rest.find('/') {
        code.push_str(&rest[..slash]);
        rest = &rest[slash..];
        let end = match rest.as_bytes().get(1) {
            Some(b'/') => rest.find('\n'),
            Some(b'*') => rest[2..].find("*/").map(|at| at + 4),
            _ => {
                code.push('/');
                rest = &rest[1..];
                continue;
            }
        };
        let (comment, after) = rest.split_at(end.unwrap_or(rest.len()));
        code.extend(blanks(comment));
        rest = after;
    }
    code + rest
}

fn blanks(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|it| if it == b'\n' { '\n' } else { ' ' })
}

/// The words of a line that is a directive, after its `#`.
pub(super) fn directive(line: &str) -> Option<impl Iterator<Item = &str>> {
    line.trim_start().strip_prefix('#').map(words)
}

/// The names and numbers in some code.
pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty())
}

fn is_version(line: &str) -> bool {
    directive(line).is_some_and(|mut words| words.next() == Some("version"))
}

pub(crate) fn has_version(text: &str) -> bool {
    without_comments(text).lines().any(is_version)
}

/// The lines from one pragma to the next. What comes before the first is common to all.
struct Section {
    stage: AnyStage,
    start: usize,
    pragma: Range<usize>,
}

/// A pragma inside an `#if` starts none, since the conditional would be cut in two.
fn sections(text: &str) -> Vec<Section> {
    let mut all = Vec::new();
    if !["stage", "#type", "#shader", "#["]
        .iter()
        .any(|it| text.contains(it))
    {
        return all;
    }
    let (mut depth, mut end) = (0usize, 0);
    // A `#version` that only directives follow belongs with the next pragma, unless it is the first.
    let mut version = None;
    for line in without_comments(text).split_inclusive('\n') {
        let start = end;
        end += line.len();
        let Some(mut words) = directive(line) else {
            version = version.filter(|_| line.trim().is_empty());
            continue;
        };
        let mut stage = None;
        match (words.next(), words.next(), words.next()) {
            (Some("if" | "ifdef" | "ifndef"), ..) => depth += 1,
            (Some("endif"), ..) => depth = depth.saturating_sub(1),
            (Some("version"), ..) => version = Some(start),
            (Some("pragma"), Some("stage" | "shader_stage"), Some(name)) => {
                stage = stage_called(name).or_else(|| Some(Err(format!("the stage `{name}`"))));
            }
            (Some("type" | "shader"), Some(name), None) => stage = stage_called(name),
            (Some(name), None, None) if line.starts_with("#[") => stage = stage_called(name),
            _ => {}
        }
        if let Some(stage) = stage.filter(|_| depth == 0) {
            all.push(Section {
                stage,
                start: version.take().filter(|_| !all.is_empty()).unwrap_or(start),
                pragma: start..end,
            });
        }
    }
    all
}

/// The stages that the text names, each once.
pub(super) fn stages(text: &str) -> Vec<AnyStage> {
    let mut stages: Vec<AnyStage> = sections(text).into_iter().map(|it| it.stage).collect();
    stages.sort();
    stages.dedup();
    stages
}

/// What one stage sees of a text that names its stages. The rest is blank, so that every line and
/// byte stays in its place.
pub(super) fn text_of(text: &str, stage: Stage) -> Result<Option<String>, String> {
    let all = sections(text);
    let Some(first) = all.first() else {
        return Ok(None);
    };
    if all.iter().all(|section| section.stage != Ok(stage)) {
        return Err(format!("its pragmas name no {stage} stage"));
    }
    let mut own = String::with_capacity(text.len());
    let ends = all.iter().skip(1).map(|it| it.start).chain([text.len()]);
    for (section, end) in all.iter().zip(ends) {
        if section.stage == Ok(stage) {
            own.push_str(&text[section.start..section.pragma.start]);
            // A `#version` may follow it, and must be the first directive.
            own.push_str(&without_pragma(&text[section.pragma.clone()]));
            own.push_str(&text[section.pragma.end..end]);
        } else {
            own.extend(blanks(&text[section.start..end]));
        }
    }
    let common = &text[..first.start];
    // With a `#version` for each stage, what comes before the first pragma is that stage's.
    let is_common = first.stage == Ok(stage) || !(has_version(common) && has_version(&own));
    Ok(Some(match is_common {
        true => common.to_owned() + &own,
        false => blanks(common).chain(own.chars()).collect(),
    }))
}

/// A pragma's line with only its comments, of which one may go on in the next line.
fn without_pragma(line: &str) -> String {
    let start = line.find('#').unwrap_or(0);
    let end = line[start..].find('/').map_or(line.len(), |at| start + at);
    let blank: String = blanks(&line[start..end]).collect();
    [&line[..start], &blank, &line[end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines that are left, with their numbers.
    fn seen(text: &str, stage: Stage) -> String {
        let own = text_of(text, stage).unwrap().unwrap();
        assert_eq!(own.len(), text.len());
        let lines = (1..).zip(own.lines()).filter(|it| !it.1.trim().is_empty());
        let lines: Vec<_> = lines.map(|(n, it)| format!("{n}:{}", it.trim())).collect();
        lines.join(" ")
    }

    #[test]
    fn what_precedes_the_first_pragma_is_common() {
        let text = "#version 450\nc\n#pragma stage vertex\né\n# pragma shader_stage(fragment)\nf";
        assert_eq!(seen(text, Stage::Vertex), "1:#version 450 2:c 4:é");
        assert_eq!(seen(text, Stage::Fragment), "1:#version 450 2:c 6:f");
        assert!(text_of(text, Stage::Compute).is_err());
    }

    #[test]
    fn each_stage_may_have_its_version_before_or_after_its_pragma() {
        let before = "#version 450\n#pragma stage : vert\nv\n#version 460\n#pragma stage : frag\nf";
        assert_eq!(seen(before, Stage::Vertex), "1:#version 450 3:v");
        assert_eq!(seen(before, Stage::Fragment), "4:#version 460 6:f");
        let after = "#pragma stage vertex\n#version 450\nv\n#pragma stage fragment\n#version 460";
        assert_eq!(seen(after, Stage::Vertex), "2:#version 450 3:v");
        assert_eq!(seen(after, Stage::Fragment), "5:#version 460");
    }

    #[test]
    fn the_lines_of_engines_do_as_well() {
        let text = "#type vertex\nv\n#shader pixel\nf\n#[compute]\nc\n#type other";
        assert_eq!(seen(text, Stage::Vertex), "2:v");
        assert_eq!(seen(text, Stage::Fragment), "4:f");
        assert_eq!(seen(text, Stage::Compute), "6:c 7:#type other");
    }

    #[test]
    fn a_pragma_in_a_comment_or_a_conditional_cuts_nothing() {
        let text = "/*\n#pragma stage vertex\n*/\n#ifdef A\n#pragma shader_stage(vertex)\n#endif";
        assert_eq!(text_of(text, Stage::Fragment), Ok(None));
    }
}
