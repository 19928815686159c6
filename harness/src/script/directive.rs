//! The `# snout: …` comments before a file's first section.

use super::cursor::{Cursor, Parsed};
use super::outline::next_header;

/// One setting from a `# snout:` comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Directive {
    pub(crate) line: u32,
    pub(crate) kind: DirectiveKind,
}

/// What a [`Directive`] sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DirectiveKind {
    /// A compiler option: `NAME` or `NAME=VALUE`.
    Option(String),
    /// A profile to run the file under.
    Profile(String),
    /// Why the file is expected to fail.
    Xfail(String),
}

/// Reads the directives of a file, without looking past its first section header.
///
/// They may also be written as `// snout: …`, which a compiler test needs.
pub(crate) fn directives(bytes: &[u8]) -> Parsed<Vec<Directive>> {
    let bytes = super::without_byte_order_mark(bytes);
    let preamble = String::from_utf8_lossy(&bytes[..next_header(bytes)]);
    let mut directives = Vec::new();
    for (text, line) in preamble.lines().zip(1..) {
        let mut cursor = Cursor::new(text, line);
        if (cursor.eat_symbol("#") || cursor.eat_symbol("//")) && cursor.eat_symbol("snout:") {
            let kinds = parse_kinds(cursor)?;
            directives.extend(kinds.into_iter().map(|kind| Directive { line, kind }));
        }
    }
    Ok(directives)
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
    } else {
        return Err(cursor.expected("`option`, `profile` or `xfail` after `snout:`"));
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
        let text = b"\xef\xbb\xbf# snout: option a b=1\r\n# caf\xe9\n\
            //snout:\txfail  bug #7 \n[require]\n# snout: profile late\n";
        let found: Vec<_> = (directives(text).unwrap().into_iter())
            .map(|directive| (directive.line, directive.kind))
            .collect();
        let expected = [
            (1, DirectiveKind::Option("a".into())),
            (1, DirectiveKind::Option("b=1".into())),
            (3, DirectiveKind::Xfail("bug #7".into())),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_mistake_is_an_error_with_its_line() {
        for text in [
            "\n# snout: opton a",
            "\n# snout: xfail",
            "\n# snout: option",
        ] {
            assert_eq!(directives(text.as_bytes()).unwrap_err().line, 2, "{text}");
        }
    }
}
