//! Reading text, walking folders, and writing files so that nobody ever sees half of one.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use tempfile::TempPath;
use walkdir::WalkDir;

use crate::error::{Error, InFile, Result};

const TEMPORARY_PREFIX: &str = ".snout-unfinished-";

/// The text in `bytes`: UTF-8, or what a byte-order mark says.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    match text.contains('\n') {
        true => text,
        false => text.replace('\r', "\n").into(),
    }
}

/// Gives a file whose lines end in carriage returns alone the usual ends, as [`decode`] does.
/// Otherwise a comment on its first line would hide all the rest.
pub(crate) fn mend_line_ends(bytes: &mut [u8]) {
    if !bytes.contains(&b'\n') {
        let ends = bytes.iter_mut().filter(|byte| **byte == b'\r');
        ends.for_each(|end| *end = b'\n');
    }
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&fs::read(path).in_file(path)?).into_owned())
}

/// The bytes of a file, or `None` if there is no such file.
pub(crate) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).in_file(path),
    }
}

/// The lines of a list file with their numbers, trimmed, without blank lines and `#` comments.
pub(crate) fn list_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// Calls `visit` with each file below `root`, and with its name from there, such as `loops/a.yaml`.
/// Hidden entries, such as `.git` and editors' lock files, are passed over.
///
/// A filtered run of a large corpus is mostly this, so it takes paths apart as text.
pub(crate) fn walk(root: &Path, mut visit: impl FnMut(&Path, &str)) -> Result<()> {
    if !fs::metadata(root).in_file(root)?.is_dir() {
        return Err(Error::in_file(root, "not a folder"));
    }
    // Without doubled separators, each path starts with these very bytes.
    let root: PathBuf = root.components().collect();
    let prefix = root.join("").as_os_str().len();
    let mut visit = |path: &Path| {
        let name = String::from_utf8_lossy(&path.as_os_str().as_encoded_bytes()[prefix..]);
        match MAIN_SEPARATOR {
            '/' => visit(path, &name),
            other => visit(path, &name.replace(other, "/")),
        }
    };
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(&root)
        .min_depth(1)
        .follow_links(true)
        .into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => visit(entry.path()),
            Ok(_) => {}
            Err(error) => {
                match (error.path().filter(|_| error.depth() > 0), error.io_error()) {
                    (Some(path), _) if path.file_name().is_some_and(is_hidden) => {}
                    // A dangling link is a file that cannot be read: trouble for itself alone.
                    (Some(path), Some(cause)) if cause.kind() == ErrorKind::NotFound => visit(path),
                    (path, Some(cause)) => {
                        return Err(Error::in_file(path.unwrap_or(&root), cause));
                    }
                    (_, None) => return Err(Error::new(error)),
                }
            }
        }
    }
    Ok(())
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
            _ => text.push_str(&part.as_os_str().to_string_lossy()),
        }
    }
    text
}

/// The path `name` below `folder`. Whatever `name` holds, the result does not lead outside.
pub(crate) fn below(folder: &Path, name: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::ParentDir => path.push("__"),
            _ => {}
        }
    }
    path
}

/// Replaces or creates a file in one step, and creates its folder.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut file = NewFile::create(path)?;
    file.write(bytes.as_ref())?;
    file.finish()
}

/// Deletes the temporary files that a killed process left below `root`. Nobody else may be writing.
pub(crate) fn remove_unfinished(root: &Path) -> Result<()> {
    // What cannot be listed is reported by whatever needs it.
    let entries = WalkDir::new(root).into_iter().flatten();
    let mut unfinished = entries.filter(|entry| {
        entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(TEMPORARY_PREFIX.as_bytes())
    });
    unfinished.try_for_each(|entry| fs::remove_file(entry.path()).in_file(entry.path()))
}

/// The plain file that a link leads to. One such as /dev/stdout stands for an open stream instead.
fn linked_file(path: &Path) -> Option<PathBuf> {
    let is_stream = path.starts_with("/dev") || path.starts_with("/proc");
    if is_stream || !path.is_symlink() {
        return None;
    }
    path.canonicalize().ok().filter(|target| target.is_file())
}

/// A file that is written under a temporary name, and takes its own at [`NewFile::finish`].
pub(crate) struct NewFile {
    path: PathBuf,
    temporary: Option<TempPath>,
    writer: BufWriter<File>,
}

impl NewFile {
    pub(crate) fn create(path: &Path) -> Result<NewFile> {
        let path = &*linked_file(path).unwrap_or_else(|| path.to_owned());
        // Renaming would put a plain file in the place of /dev/stdout or a pipe.
        let is_special = fs::symlink_metadata(path).is_ok_and(|found| !found.is_file());
        let (file, temporary) = if is_special {
            (File::create(path).in_file(path)?, None)
        } else {
            let folder = path.parent().unwrap_or(Path::new(""));
            fs::create_dir_all(folder).in_file(folder)?;
            let mut builder = tempfile::Builder::new();
            let file = builder
                .prefix(TEMPORARY_PREFIX)
                .make_in(folder, |path| File::create_new(path));
            let (file, temporary) = file.in_file(path)?.into_parts();
            (file, Some(temporary))
        };
        Ok(NewFile {
            path: path.to_owned(),
            temporary,
            writer: BufWriter::new(file),
        })
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).in_file(&self.path)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.writer.flush().in_file(&self.path)?;
        drop(self.writer);
        match self.temporary {
            Some(temporary) => temporary.persist(&self.path).in_file(&self.path),
            None => Ok(()),
        }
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
    fn names_in_a_walk_do_not_depend_on_how_the_root_is_spelled() {
        let folder = tempfile::tempdir().unwrap();
        for file in ["root/a/b", "root/.git/config", "root/a/.#b"] {
            write(&folder.path().join(file), "").unwrap();
        }
        for root in ["root", "root/", "root//", "root/.", "./root/a/.."] {
            let mut names = Vec::new();
            walk(&folder.path().join(root), |_, name| {
                names.push(name.to_owned())
            })
            .unwrap();
            assert_eq!(names, ["a/b"], "{root}");
        }
    }

    #[test]
    fn slashed_paths_are_plain() {
        assert_eq!(slashed(Path::new("./a//b/")), "a/b");
        assert_eq!(slashed(Path::new("/a/../b")), "/a/../b");
    }

    #[test]
    fn an_unfinished_file_leaves_the_old_one_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write(&path, "old").unwrap();
        NewFile::create(&path)
            .unwrap()
            .write(&[b'x'; 100_000])
            .unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
