//! Compiler tests: one shader, with a `[config]` block in a comment that says whether it is valid.

use memchr::memmem;

use super::cursor::{Cursor, Parsed};
use super::{ScriptError, require};
use crate::gl::script::{Condition, GlslVersion};
use crate::session::{Located, quoted};

const START: &str = "[config]";
const END: &str = "[end config]";

/// The versions that exist only in GLSL ES, and so need no `es`.
const ES_VERSIONS: [u32; 4] = [100, 300, 310, 320];

/// The `[config]` block of a compiler test.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Config<'a> {
    /// Whether the shader is valid.
    pub(crate) expect_pass: Located<bool>,
    /// Picks the context. It adds no `#version` to the shader.
    pub(crate) version: GlslVersion,
    /// Whether the version is marked `compatibility`.
    pub(crate) compatibility: bool,
    /// The version and the extensions, as a script would require them.
    pub(crate) conditions: Vec<Located<Condition<'a>>>,
    /// Whether a failure to link counts like a failure to compile.
    pub(crate) check_link: bool,
    /// Whether an empty named string exists for `#include` to find.
    pub(crate) dummy_include: bool,
    pub(crate) include_path: Option<&'a str>,
}

impl<'a> Config<'a> {
    /// Whether the file has a block. A shader without one is no test.
    pub(crate) fn is_in(text: &str) -> bool {
        memmem::find(text.as_bytes(), START.as_bytes()).is_some()
    }

    /// Whether the text has a block, or what is left of one whose first line is wrong.
    pub(crate) fn is_meant_in(text: &str) -> bool {
        Config::is_in(text) || text.contains("expect_result")
    }

    /// The lines of the block, whether or not they make sense.
    pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
        let lines = text.lines().map(|line| after_leader(line, 0).rest());
        let from_start = lines.skip_while(|line| !line.starts_with(START));
        from_start.take_while(|line| !line.starts_with(END))
    }

    pub(crate) fn parse(text: &'a str) -> Parsed<Self> {
        let mut lines = text
            .lines()
            .zip(1..)
            .map(|(text, line)| after_leader(text, line));
        let start = lines
            .find(|cursor| cursor.rest().starts_with(START))
            .ok_or_else(|| ScriptError::new(1, "no line opens a `[config]` block"))?;
        let mut keys = Keys::default();
        for cursor in lines.filter(|cursor| !cursor.rest().is_empty()) {
            if cursor.rest().starts_with(END) {
                return keys.into_config(start);
            }
            keys.read(cursor)?;
        }
        Err(start.error("this block lacks its `[end config]`"))
    }
}

/// The line without the `//`, `/*` or `*` that makes it a comment.
fn after_leader(text: &str, line: u32) -> Cursor<'_> {
    let mut cursor = Cursor::new(text, line);
    let _ = cursor.eat_symbol("//") || cursor.eat_symbol("/*") || cursor.eat_symbol("*");
    cursor
}

/// The value of each key that was seen.
#[derive(Default)]
struct Keys<'a> {
    expect_result: Option<Cursor<'a>>,
    glsl_version: Option<Cursor<'a>>,
    require_extensions: Option<Cursor<'a>>,
    check_link: Option<Cursor<'a>>,
    dummy_shader_include: Option<Cursor<'a>>,
    shader_include_path: Option<Cursor<'a>>,
}

impl<'a> Keys<'a> {
    fn read(&mut self, mut cursor: Cursor<'a>) -> Parsed<()> {
        let start = cursor;
        let key = cursor.identifier();
        let slot = match key {
            "expect_result" => &mut self.expect_result,
            "glsl_version" => &mut self.glsl_version,
            "require_extensions" => &mut self.require_extensions,
            "check_link" => &mut self.check_link,
            "dummy_shader_include" => &mut self.dummy_shader_include,
            "shader_include_path" => &mut self.shader_include_path,
            _ => return Err(start.expected("a key of `[config]`, or `[end config]`")),
        };
        cursor.symbol(":")?;
        match slot.replace(cursor) {
            Some(_) => Err(cursor.error(format!("{} is given twice", quoted(key)))),
            None => Ok(()),
        }
    }

    fn into_config(self, start: Cursor<'a>) -> Parsed<Config<'a>> {
        let missing = |key| start.error(format!("this block lacks `{key}`"));
        let mut result = self.expect_result.ok_or_else(|| missing("expect_result"))?;
        let expect_pass = result.one_of("`pass` or `fail`", &[("pass", true), ("fail", false)])?;

        let mut cursor = self.glsl_version.ok_or_else(|| missing("glsl_version"))?;
        let number = require::version(&mut cursor, 100)?;
        let es = cursor.eat("es") || ES_VERSIONS.contains(&number);
        let version = GlslVersion { number, es };

        let mut conditions = vec![Located::new(cursor.line(), Condition::Glsl(version))];
        if let Some(names) = self.require_extensions {
            conditions.extend(names.rest().split_ascii_whitespace().map(|word| {
                let name = word.trim_start_matches('!');
                let present = name == word;
                Located::new(names.line(), Condition::Extension { name, present })
            }));
        }

        Ok(Config {
            expect_pass: Located::new(result.line(), expect_pass),
            version,
            compatibility: cursor.eat("compatibility"),
            conditions,
            check_link: switch(self.check_link)?,
            dummy_include: switch(self.dummy_shader_include)?,
            include_path: self.shader_include_path.map(|path| path.rest()),
        })
    }
}

/// The value of a key that is false unless it is given.
fn switch(value: Option<Cursor<'_>>) -> Parsed<bool> {
    let Some(mut cursor) = value else {
        return Ok(false);
    };
    cursor.required("`true` or `false`", |it| {
        it.identifier().to_ascii_lowercase().parse().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_comment_style() {
        let text = "/*[config]\r\n *\r\n * expect_result: fail\r\n\r\n\
            // glsl_version: 1.50compatibility\n * check_link: True\n\
            * require_extensions: GL_A !GL_B\n * [end config] */";
        let config = Config::parse(text).unwrap();
        assert_eq!(config.expect_pass, Located::new(3, false));
        assert_eq!(config.version.to_string(), "GLSL 1.50");
        assert!(config.compatibility && config.check_link);
        let absent = Condition::Extension {
            name: "GL_B",
            present: false,
        };
        assert_eq!(config.conditions[2], Located::new(7, absent));
    }

    #[test]
    fn some_versions_are_es_without_saying_so() {
        for (version, name) in [
            ("3.00", "GLSL ES 3.00"),
            ("1.0 es", "GLSL ES 1.00"),
            ("3.30", "GLSL 3.30"),
        ] {
            let text = format!(
                "// [config]\n// expect_result: pass\n// glsl_version: {version}\n// [end config]"
            );
            assert_eq!(Config::parse(&text).unwrap().version.to_string(), name);
        }
    }

    #[test]
    fn a_malformed_block_is_an_error_with_its_line() {
        for (body, line) in [
            ("// glsl_version: 1.10\n// [end config]", 1),
            ("// expect_result: pass\n// expect_result: pass", 3),
            ("// expect: pass", 2),
            (
                "// expect_result: pass\n// glsl_version: 1.10\n// check_link: yes\n// [end config]",
                4,
            ),
            ("// expect_result: maybe\n// [end config]", 2),
            ("// expect_result: pass\n// glsl_version: 1.10", 1),
        ] {
            let text = format!("// [config]\n{body}");
            assert_eq!(Config::parse(&text).unwrap_err().line, line, "{body}");
        }
    }
}
