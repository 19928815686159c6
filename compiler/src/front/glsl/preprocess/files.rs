//! Where `#include` looks when a unit is a file.
//!
//! The compiler opens nothing. Its caller asks [`include_candidates`] which files a text may need,
//! and supplies those that exist.

use crate::front::glsl::lexer::Lexer;
use crate::front::glsl::names::Names;
use crate::front::glsl::token::TokenKind;

/// For each `#include` in the file at `path`, the paths that it tries, in order. Those in groups
/// that a conditional excludes are listed too.
///
/// ```
/// let found = snout_compiler::include_candidates("fx/a.frag", "#include \"b.glsl\"", &["lib"]);
/// assert_eq!(found, [["fx/b.glsl", "lib/b.glsl"]]);
/// ```
pub fn include_candidates(path: &str, text: &str, include_paths: &[&str]) -> Vec<Vec<String>> {
    let mut names = Names::default();
    let mut lexer = Lexer::new(text);
    let mut line = Vec::new();
    let mut all = Vec::new();
    // A comment with no end is for the preprocessor to report.
    while lexer.skip_code().is_ok()
        && let Ok(Some(_)) = lexer.read(&mut line, &mut names)
    {
        if let [_hash, word, operand, ..] = &line[..]
            && let (Some(word), TokenKind::Path(written)) = (word.name(), operand.kind)
            && &names[word] == "include"
        {
            all.push(candidates(path, &names[written], include_paths));
        }
    }
    all
}

/// `written` still has its quotes or brackets. In quotes, it is first tried beside its includer.
pub(super) fn candidates(includer: &str, written: &str, include_paths: &[&str]) -> Vec<String> {
    let path = &written[1..written.len() - 1];
    if path.starts_with('/') {
        return vec![path.to_owned()];
    }
    let beside = &includer[..includer.rfind('/').map_or(0, |slash| slash + 1)];
    let beside = written.starts_with('"').then_some(beside);
    let folders = beside.into_iter().chain(include_paths.iter().copied());
    folders.map(|folder| join(folder, path)).collect()
}

/// The path without the `.` and `..` that can be worked out, so that a file has one name.
fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if folder.starts_with('/') { "/" } else { "" };
    root.to_owned() + &parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_one_name() {
        assert_eq!(join("a/b/", "../c/./d"), "a/c/d");
        assert_eq!(join("a", "../../../d"), "../../d");
        assert_eq!(join("/a/../b", "d"), "/b/d");
        assert_eq!(join("", "d"), "d");
    }

    #[test]
    fn brackets_skip_the_includers_folder_and_comments_hold_no_directive() {
        let text = "// #include \"no\"\n#if 0\n # include <b>\n#endif\n#line 1 \"no\"";
        assert_eq!(include_candidates("fx/a", text, &["lib"]), [["lib/b"]]);
    }
}
