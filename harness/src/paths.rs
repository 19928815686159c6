//! Paths as names, and names as paths.

use std::borrow::Cow;
use std::fmt::Write;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

/// A file's name as text. A byte that is not UTF-8 is spelled like `%E9`, so that names stay apart.
pub(crate) fn escaped(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            write!(text, "%{byte:02X}").expect("a string takes any write");
        }
    }
    text.into()
}

/// The path that is not UTF-8, and that [`escaped`] spells in this way, if there is one.
#[cfg(unix)]
pub(crate) fn unescaped(name: &str) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStringExt;

    let (first, others) = name.split_once('%')?;
    let mut bytes = first.as_bytes().to_vec();
    for piece in others.split('%') {
        let byte = piece
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok());
        match byte.filter(|byte| !byte.is_ascii()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    let path = PathBuf::from(std::ffi::OsString::from_vec(bytes));
    path.to_str().is_none().then_some(path)
}

#[cfg(not(unix))]
pub(crate) fn unescaped(_: &str) -> Option<PathBuf> {
    None
}

/// How format version 1 spelled a name that is not UTF-8: with one character for all such bytes.
pub(crate) fn lossy(name: &str) -> Option<String> {
    Some(unescaped(name)?.to_string_lossy().into_owned())
}

/// Text as a part of a file's name that every system allows, and that a baseline can have.
pub(crate) fn portable(text: &str) -> String {
    let mut name = String::new();
    for c in text.chars() {
        match c.is_ascii_control() || r#"%/\:*?"<>|,"#.contains(c) {
            true => name += &format!("%{:02X}", c as u8),
            false => name.push(c),
        }
    }
    name
}

/// A path as text, with `/` between its parts on every system and without `./`.
pub(crate) fn slashed(path: &Path) -> String {
    let mut text = String::with_capacity(path.as_os_str().len());
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if !text.is_empty() && !text.ends_with('/') {
            text.push('/');
        }
        match part {
            Component::RootDir if text.is_empty() => text.push('/'),
            Component::RootDir => {}
            _ => text.push_str(&escaped(part.as_os_str().as_encoded_bytes())),
        }
    }
    text
}

/// The folder in a name such as `loops/shift`. It is empty, or ends in `/`.
pub(crate) fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The path `name` below `folder`. Whatever `name` holds, the result does not lead outside.
pub(crate) fn below(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    let mut path = folder.to_owned();
    for part in name.as_ref().components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::ParentDir => path.push("__"),
            _ => {}
        }
    }
    path
}

/// Whether no file can have this path: a part is too long, or is taken by a file or a folder.
pub(crate) fn is_impossible(path: &Path) -> bool {
    match fs::metadata(path) {
        Ok(found) => found.is_dir(),
        Err(error) => matches!(
            error.kind(),
            ErrorKind::InvalidFilename | ErrorKind::NotADirectory
        ),
    }
}

/// The absolute path without `.` and `..`, going by its words and not by where links lead.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(Path::new(".").join(path));
    let mut plain = PathBuf::new();
    for part in absolute.as_deref().unwrap_or(path).components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}

/// The way from a folder to a path, such as `../corpus`.
pub(crate) fn relative(from: &Path, to: &Path) -> String {
    let (from, to) = (normalized(from), normalized(to));
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(to.components().skip(shared)).collect();
    match slashed(&way) {
        way if way.is_empty() => ".".to_owned(),
        way => way,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_outside_a_folder() {
        let out = Path::new("out");
        assert_eq!(below(out, "/abs/x.spv"), Path::new("out/abs/x.spv"));
        assert_eq!(below(out, "../.././x.spv"), Path::new("out/__/__/x.spv"));
    }

    #[test]
    fn slashed_paths_are_plain() {
        assert_eq!(slashed(Path::new("./a//b/")), "a/b");
        assert_eq!(slashed(Path::new("/a/../b")), "/a/../b");
    }

    #[test]
    #[cfg(unix)]
    fn bytes_that_are_not_text_are_spelled_out() {
        let bytes = b"100%/caf\xe9%20";
        assert_eq!(escaped(bytes), "100%/caf%E9%20");
        let path = unescaped("100%/caf%E9%20").unwrap();
        assert_eq!(path.as_os_str().as_encoded_bytes(), bytes);
        assert_eq!(unescaped("caf%C3%A9"), None);
    }

    #[test]
    fn the_way_between_folders_goes_up_and_then_down() {
        let way = |from, to| relative(Path::new(from), Path::new(to));
        assert_eq!(way("a/b", "./a/x/../c"), "../c");
        assert_eq!(way("", "a"), "a");
        assert_eq!(way("a/", "a"), ".");
    }
}
