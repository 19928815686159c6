//! Splits a script into its sections.

use snout_compiler::Stage;

use crate::formats::vulkan::script::{Excerpt, Language};
use crate::formats::vulkan::words::{Flaw, Parsed, Words};
use crate::session::quoted;

pub(super) const STAGES: [(&str, Stage); 6] = [
    ("vertex", Stage::Vertex),
    ("tessellation control", Stage::TessControl),
    ("tessellation evaluation", Stage::TessEval),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// What comes before the first header.
    Preamble,
    Comment,
    Require,
    Shader(Stage, Language),
    Passthrough,
    VertexData,
    Indices,
    Test,
}

pub(super) struct Section<'a> {
    /// `None` if the header is not one that is known.
    pub(super) kind: Option<Kind>,
    pub(super) header: &'a str,
    pub(super) line: u32,
    pub(super) body: Excerpt<'a>,
}

impl<'a> Section<'a> {
    pub(super) fn known_kind(&self) -> Parsed<Kind> {
        self.kind.ok_or_else(|| {
            let found = quoted(self.header.trim());
            Flaw::at(
                self.line,
                format!("expected a section such as `[vertex shader]` or `[test]`, found {found}"),
            )
        })
    }

    pub(super) fn words(&self) -> Words<'a> {
        Words::new(self.body.text, self.body.first_line)
    }

    /// `read` must take all the words of each line that has any.
    pub(super) fn each_line(
        &self,
        mut read: impl FnMut(&mut Words<'a>) -> Parsed<()>,
    ) -> Parsed<()> {
        let mut words = self.words();
        while words.advance() {
            read(&mut words)?;
            words.end_line()?;
        }
        Ok(())
    }
}

fn kind_of(header: &str) -> Option<Kind> {
    let (name, rest) = header.strip_prefix('[')?.split_once(']')?;
    if !Words::new(rest, 1).is_at_end_of_line() {
        return None;
    }
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(match &*name {
        "comment" => Kind::Comment,
        "require" => Kind::Require,
        "vertex shader passthrough" => Kind::Passthrough,
        "vertex data" => Kind::VertexData,
        "indices" => Kind::Indices,
        "test" => Kind::Test,
        _ => {
            let (stage, form) = name.split_once(" shader")?;
            let language = match form {
                "" => Language::Glsl,
                " spirv" => Language::Assembly,
                " spirv hex" | " binary" => Language::Hex,
                _ => return None,
            };
            Kind::Shader(STAGES.iter().find(|it| it.0 == stage)?.1, language)
        }
    })
}

/// A line that starts with `[` is a header, unless it starts an attribute of GLSL.
pub(super) fn split(text: &str) -> impl Iterator<Item = Section<'_>> {
    let is_header = |line: &str| line.starts_with('[') && !line.starts_with("[[");
    let mut lines = text.split_inclusive('\n').zip(1..).peekable();
    let mut offset = 0;
    let mut is_first = true;
    std::iter::from_fn(move || {
        let (header, line, kind) = match std::mem::take(&mut is_first) {
            true => ("", 0, Some(Kind::Preamble)),
            false => lines
                .next()
                .map(|(header, line)| (header, line, kind_of(header)))?,
        };
        let start = offset + header.len();
        offset = start;
        while let Some((text, _)) = lines.next_if(|it| !is_header(it.0)) {
            offset += text.len();
        }
        let body = Excerpt {
            text: &text[start..offset],
            first_line: line + 1,
        };
        Some(Section {
            kind,
            header,
            line,
            body,
        })
    })
}
