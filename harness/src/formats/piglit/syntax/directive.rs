//! The `# snout: …` comments before a file's first section.

use memchr::memmem;

use super::cursor::{Cursor, Parsed};
use super::outline::next_header;
use crate::formats::assertion::Assertion;
use crate::record::HazardKind;

/// One setting from a `# snout:` comment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Directive {
    pub(crate) line: u32,
    pub(crate) kind: DirectiveKind,
}

/// What a [`Directive`] sets.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DirectiveKind {
    /// A compiler option: `NAME` or `NAME=VALUE`.
    Option(String),
    /// A profile to run the file under.
    Profile(String),
    /// Why the file is expected to fail.
    Xfail(String),
    /// How far a driver's or a filter's floats may be from the cpu device's.
    Tolerance(f64),
    /// A kind of hazard that is not to count, and why.
    Allow(HazardKind, String),
    /// What must be true of the compiled shaders.
    Assert(Assertion),
    /// Nothing: the comment only looks like a directive, for this reason.
    NearMiss(&'static str),
}

/// Reads the directives of a file, which stand before its first section header.
///
/// They may also be written as `// snout: …`, which a compiler test needs.
pub(crate) fn directives(text: &str) -> Parsed<Vec<Directive>> {
    let (preamble, rest) = text.split_at(next_header(text.as_bytes()));
    let mut directives = Vec::new();
    let mut line = 0;
    for text in preamble.lines() {
        line += 1;
        if let Some(cursor) = after_marker(text, line) {
            let kinds = parse_kinds(cursor)?;
            directives.extend(kinds.into_iter().map(|kind| Directive { line, kind }));
        } else if resembles_directive(text) {
            let kind = DirectiveKind::NearMiss(
                "not a directive, which starts with `# snout:` in lower case and with plain spaces",
            );
            directives.push(Directive { line, kind });
        }
    }
    if memmem::find(rest.as_bytes(), b"snout:").is_some() {
        let mut lines = rest.lines().zip(line + 1..);
        let late = lines.find(|&(text, line)| after_marker(text, line).is_some());
        let kind = DirectiveKind::NearMiss("not a directive, since it follows the first section");
        directives.extend(late.map(|(_, line)| Directive { line, kind }));
    }
    Ok(directives)
}

fn after_marker(text: &str, line: u32) -> Option<Cursor<'_>> {
    let mut cursor = Cursor::new(text, line);
    let is_comment = cursor.eat_symbol("#") || cursor.eat_symbol("//");
    (is_comment && cursor.eat_symbol("snout:")).then_some(cursor)
}

/// Whether the line's first word is `snout`, in any case, and its second that of a directive.
fn resembles_directive(text: &str) -> bool {
    let mut words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty());
    let mut is_next = |any: &[&str]| {
        let word = words.next().unwrap_or_default();
        any.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    let known = ["allow", "assert", "option", "profile", "xfail", "tolerance"];
    is_next(&["snout"]) && is_next(&known)
}

fn parse_kinds(mut cursor: Cursor<'_>) -> Parsed<Vec<DirectiveKind>> {
    let kind = if cursor.eat("option") {
        DirectiveKind::Option
    } else if cursor.eat("profile") {
        DirectiveKind::Profile
    } else if cursor.eat("xfail") {
        return match cursor.rest() {
            "" => Err(cursor.expected("the reason why the test fails")),
            reason => Ok(vec![DirectiveKind::Xfail(reason.to_owned())]),
        };
    } else if cursor.eat("allow") {
        let kind = cursor.word().trim_end_matches(':').parse();
        let kind = kind.map_err(|message: String| cursor.error(message))?;
        return match cursor.rest() {
            "" => Err(cursor.expected("the reason why the hazard is harmless")),
            reason => Ok(vec![DirectiveKind::Allow(kind, reason.to_owned())]),
        };
    } else if cursor.eat("assert") {
        let parsed = cursor.rest().parse();
        let assertion = parsed.map_err(|message: String| cursor.error(message))?;
        return Ok(vec![DirectiveKind::Assert(assertion)]);
    } else if cursor.eat("tolerance") {
        return match cursor.rest().parse() {
            Ok(value) => Ok(vec![DirectiveKind::Tolerance(value)]),
            Err(_) => Err(cursor.expected("one number")),
        };
    } else {
        let known = "`allow`, `assert`, `option`, `profile`, `tolerance` or `xfail` after `snout:`";
        return Err(cursor.expected(known));
    };
    if cursor.at_end() {
        return Err(cursor.expected("a name"));
    }
    let names = std::iter::from_fn(|| (!cursor.at_end()).then(|| cursor.word()));
    Ok(names.map(|name| kind(name.to_owned())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_before_the_first_section_count() {
        let text = "# snout: option a b=1\n# snout is a harness\n\
            //snout:\txfail  bug #7 \n[require]\n# snout: profile late\n";
        let found: Vec<_> = directives(text)
            .unwrap()
            .into_iter()
            .map(|directive| (directive.line, directive.kind))
            .collect();
        let expected = [
            (1, DirectiveKind::Option("a".into())),
            (1, DirectiveKind::Option("b=1".into())),
            (3, DirectiveKind::Xfail("bug #7".into())),
            (
                5,
                DirectiveKind::NearMiss("not a directive, since it follows the first section"),
            ),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_comment_that_misses_being_a_directive_is_told() {
        for text in [
            "#\u{a0}snout: xfail a",
            "# Snout: profile a",
            "/* snout option a */",
        ] {
            let found = directives(text).unwrap();
            assert!(
                matches!(found[0].kind, DirectiveKind::NearMiss(_)),
                "{text}"
            );
        }
    }

    #[test]
    fn a_mistake_is_an_error_with_its_line() {
        for text in [
            "\n# snout: opton a",
            "\n# snout: xfail",
            "\n# snout: option",
        ] {
            assert_eq!(directives(text).unwrap_err().line, 2, "{text}");
        }
    }
}
