//! Reading text, walking folders, and writing files so that nobody ever sees half of one.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use memchr::{memchr, memmem};
use tempfile::TempPath;
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, InFile, Result};
use crate::limits::FILE_BYTES;
use crate::paths;

const TEMPORARY_PREFIX: &str = ".snout-unfinished-";

/// The text in `bytes`: UTF-8, or what a byte-order mark says. Its lines end in `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    match memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text,
    }
}

/// Fails if git has left something else in the place of the text of the file at `path`.
pub(crate) fn check_checkout(path: &Path, text: &str) -> Result<()> {
    if is_lfs_pointer(text) {
        let message = "a git-lfs pointer, and not the file that it stands for";
        return Err(Error::in_file(path, message));
    }
    let starts_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    match memmem::find_iter(text.as_bytes(), "<<<<<<< ").find(starts_line) {
        Some(at) => {
            let line = text[..at].lines().count() + 1;
            Err(Error::at(path, line, "conflict markers of a merge"))
        }
        None => Ok(()),
    }
}

pub(crate) fn is_lfs_pointer(text: &str) -> bool {
    text.starts_with("version https://git-lfs.github.com/spec/")
}

/// The text of the file at `path`, which holds `bytes`.
pub(crate) fn text<'a>(path: &Path, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let text = decode(bytes);
    check_checkout(path, &text)?;
    Ok(text)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(text(path, &fs::read(path).in_file(path)?)?.into_owned())
}

/// Reads a file of a test, but no more of it than shows that it is past the limit.
pub(crate) fn read_start(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len().min(FILE_BYTES.maximum);
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(FILE_BYTES.maximum + 1).read_to_end(&mut bytes)?;
        io::Result::Ok(bytes)
    };
    read().in_file(path)
}

/// The bytes of a file that a test needs.
pub(crate) fn read_limited(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_start(path)?;
    FILE_BYTES.check(bytes.len() as u64).in_file(path)?;
    Ok(bytes)
}

/// The text of a test file or a script.
pub(crate) fn read_limited_text(path: &Path) -> Result<String> {
    Ok(text(path, &read_limited(path)?)?.into_owned())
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
pub(crate) fn walk(root: &Path, visit: impl FnMut(&Path, &str)) -> Result<()> {
    walk_where(root, |_, _| true, visit)
}

/// Also passes over what `keeps` refuses, which gets each path and whether it is a folder's.
///
/// A filtered run of a large corpus is mostly this, so it takes paths apart as text.
pub(crate) fn walk_where(
    root: &Path,
    keeps: impl Fn(&Path, bool) -> bool,
    mut visit: impl FnMut(&Path, &str),
) -> Result<()> {
    if !fs::metadata(root).in_file(root)?.is_dir() {
        return Err(Error::in_file(root, "not a folder"));
    }
    // Without doubled separators, each path starts with these very bytes.
    let root: PathBuf = root.components().collect();
    let prefix = root.join("").as_os_str().len();
    let mut visit = |path: &Path| {
        let name = paths::escaped(&path.as_os_str().as_encoded_bytes()[prefix..]);
        match MAIN_SEPARATOR {
            '/' => visit(path, &name),
            other => visit(path, &name.replace(other, "/")),
        }
    };
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let is_kept = |entry: &DirEntry| {
        !is_hidden(entry.file_name()) && keeps(entry.path(), entry.file_type().is_dir())
    };
    let entries = WalkDir::new(&root)
        .min_depth(1)
        .follow_links(true)
        .into_iter();
    for entry in entries.filter_entry(is_kept) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => visit(entry.path()),
            Ok(_) => {}
            Err(error) => {
                match (error.path().filter(|_| error.depth() > 0), error.io_error()) {
                    (Some(path), _) if path.file_name().is_some_and(is_hidden) => {}
                    (Some(path), _) if !keeps(path, path.is_dir()) => {}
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
    let own = own_prefix();
    let mut unfinished = entries.filter(|entry| {
        let name = entry.file_name().as_encoded_bytes();
        name.starts_with(TEMPORARY_PREFIX.as_bytes()) && !name.starts_with(own.as_bytes())
    });
    unfinished.try_for_each(|entry| fs::remove_file(entry.path()).in_file(entry.path()))
}

/// How the names of this process's temporary files start.
fn own_prefix() -> String {
    format!("{TEMPORARY_PREFIX}{}-", std::process::id())
}

/// Whether a path such as /dev/stdout stands for an open stream, whatever that leads to.
pub(crate) fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm") || path.starts_with("/proc")
}

/// The plain file that a link leads to.
fn linked_file(path: &Path) -> Option<PathBuf> {
    if is_stream(path) || !path.is_symlink() {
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
            fs::create_dir_all(folder).in_file(path)?;
            let file = tempfile::Builder::new()
                .prefix(&own_prefix())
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
    fn a_byte_order_mark_names_the_encoding() {
        for bytes in [
            &b"a\xc3\xa9\r\n\xff"[..],
            b"\xef\xbb\xbfa\xc3\xa9\r\xff",
            b"\xff\xfea\0\xe9\0\n\0x",
            b"\xfe\xff\0a\0\xe9\0\n\xd8\0",
        ] {
            assert_eq!(decode(bytes), "aé\n\u{fffd}", "{bytes:?}");
        }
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
