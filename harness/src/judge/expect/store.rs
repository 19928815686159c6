//! The expectations folder: a YAML file for each test, with its pictures beside it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Stored, format};
use crate::error::{Error, InFile, Result};
use crate::record::{Image, Output, Png, Record, Version};
use crate::{files, paths};

const SUFFIX: &str = ".yaml";

/// The test that a file of this name, from the folder's root, would be the expectation of.
pub(crate) fn test_name(file_name: &str) -> Option<&str> {
    file_name.strip_suffix(SUFFIX)
}

fn picture_name(record: &Record, output: &str) -> String {
    record.file_name(&format!("{output}.png"))
}

/// The images of a record that are stored as pictures, by output name.
fn pictures(record: &Record) -> impl Iterator<Item = (&str, &Image)> {
    let outputs = record.outputs.iter().flat_map(|outputs| outputs.iter());
    outputs.filter_map(|(name, output)| match output {
        Output::Image(image) if image.has_many_colors() => Some((name, image)),
        _ => None,
    })
}

/// Gives a parsed record its pictures. `read` gets each file's name from the folder's root.
pub(crate) fn attach_pictures(record: &mut Record, mut read: impl FnMut(&str) -> Option<Vec<u8>>) {
    let Some(mut outputs) = record.outputs.take() else {
        return;
    };
    for (name, output) in outputs.iter_mut() {
        if let Output::Image(image) = output
            && image.has_many_colors()
        {
            image.png = read(&picture_name(record, name)).map(Png);
        }
    }
    record.outputs = Some(outputs);
}

/// A folder of expectations. It need not exist.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    root: PathBuf,
}

impl Store {
    pub(crate) fn new(root: PathBuf) -> Store {
        Store { root }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        paths::below(&self.root, format!("{name}{SUFFIX}"))
    }

    pub(crate) fn picture_path(&self, record: &Record, output: &str) -> PathBuf {
        paths::below(&self.root, picture_name(record, output))
    }

    /// The sorted names of the tests that have a file here, and that `keep` selects.
    pub(crate) fn names(&self, keep: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut names = Vec::new();
        if self.root.try_exists().in_file(&self.root)? {
            files::walk(&self.root, |_, file| {
                names.extend(test_name(file).filter(|name| keep(name)).map(str::to_owned));
            })?;
        }
        names.sort_unstable();
        Ok(names)
    }

    /// A test's expectation, with its pictures.
    pub(crate) fn read(&self, name: &str) -> Stored {
        let stored = self.read_file(name);
        if let (Stored::Missing, Some(former)) = (&stored, self.former_name(name))
            && let Stored::Sound(mut expectation) = self.read_file(&former)
        {
            for record in &mut expectation.records {
                name.clone_into(&mut record.name);
            }
            return Stored::Sound(expectation);
        }
        stored
    }

    fn read_file(&self, name: &str) -> Stored {
        let path = self.path(name);
        let mut stored = match files::read_if_present(&path) {
            Ok(Some(bytes)) => Stored::parse(name, &path, &bytes),
            Ok(None) if path.is_symlink() => {
                Stored::Unrelated(Error::in_file(&path, "a link that leads nowhere"))
            }
            Ok(None) => Stored::Missing,
            Err(error) if error.is_impossible_name() => Stored::Missing,
            Err(error) => Stored::Inaccessible(error),
        };
        if let Stored::Sound(expectation) = &mut stored {
            for record in &mut expectation.records {
                attach_pictures(record, |file| fs::read(paths::below(&self.root, file)).ok());
            }
        }
        stored
    }

    /// The other name under which version 1 stored this test.
    pub(crate) fn former_name(&self, name: &str) -> Option<String> {
        let former = paths::lossy(name)?;
        let is_old =
            matches!(self.read_file(&former), Stored::Sound(it) if it.version == Version::FIRST);
        is_old.then_some(former)
    }

    /// Creates the folder, and waits until no other `bless` writes there. The result holds the turn.
    ///
    /// Where folders cannot be locked it is `None`. Each file is still replaced in one step.
    pub(crate) fn lock(&self, before_waiting: impl FnOnce()) -> Result<Option<File>> {
        fs::create_dir_all(&self.root).in_file(&self.root)?;
        let turn = File::open(&self.root).ok();
        Ok(turn.filter(|folder| match folder.try_lock() {
            Err(TryLockError::WouldBlock) => {
                before_waiting();
                folder.lock().is_ok()
            }
            tried => tried.is_ok(),
        }))
    }

    /// Makes `records` the test's expectation in place of `old`, and says whether any file changed.
    /// `corpus` is what its [`Owner`](super::Owner) gives.
    ///
    /// The YAML goes last but for the deletions, so that it never names a picture that is not there.
    pub(crate) fn write(
        &self,
        name: &str,
        corpus: Option<&str>,
        records: &[&Record],
        old: &[Record],
    ) -> Result<bool> {
        let mut changed = false;
        let mut kept = Vec::new();
        for record in records {
            for (output, image) in pictures(record) {
                let path = self.picture_path(record, output);
                changed |= write_picture(&path, image)?;
                kept.push(path);
            }
        }
        let path = self.path(name);
        let text = format::render(records.iter().copied(), corpus);
        // The line ends that a checkout gave it are no change.
        if !fs::read(&path).is_ok_and(|bytes| files::decode(&bytes) == text) {
            files::write(&path, text)?;
            changed = true;
        }
        if let Some(former) = self.former_name(name) {
            self.remove(&former, self.read_file(&former).records())?;
        }
        kept.sort_unstable();
        self.remove_pictures(old, &kept)?;
        Ok(changed)
    }

    /// Deletes a test's expectation with the pictures of its records, and the folders that this
    /// leaves empty.
    pub(crate) fn remove(&self, name: &str, records: &[Record]) -> Result<()> {
        self.remove_pictures(records, &[])?;
        let path = self.path(name);
        remove_if_present(&path)?;
        let folders = path
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.root);
        // This stops at the first folder that still holds something.
        folders
            .map(fs::remove_dir)
            .take_while(Result::is_ok)
            .for_each(drop);
        Ok(())
    }

    /// A file in the place of one of these records' pictures that is no picture, and must be left.
    pub(crate) fn file_in_the_way(&self, records: &[&Record], old: &[Record]) -> Option<PathBuf> {
        let places = |record: &Record| -> Vec<PathBuf> {
            let outputs = pictures(record).map(|(output, _)| output);
            outputs.map(|it| self.picture_path(record, it)).collect()
        };
        let own: FxHashSet<PathBuf> = old.iter().flat_map(places).collect();
        let mut wanted = records.iter().flat_map(|record| places(record));
        wanted.find(|path| match fs::read(path) {
            Ok(bytes) if Png::has_signature(&bytes) => false,
            Ok(bytes) if files::is_lfs_pointer(&files::decode(&bytes)) => true,
            Ok(_) => path.is_symlink() || !own.contains(path),
            Err(_) => path.is_symlink(),
        })
    }

    fn remove_pictures(&self, records: &[Record], kept: &[PathBuf]) -> Result<()> {
        for record in records {
            let paths = pictures(record).map(|(output, _)| self.picture_path(record, output));
            paths
                .filter(|path| kept.binary_search(path).is_err())
                .try_for_each(|path| remove_if_present(&path))?;
        }
        Ok(())
    }
}

/// Writes a picture unless the file shows it already: another encoder's bytes are no change.
fn write_picture(path: &Path, image: &Image) -> Result<bool> {
    let Some(pixels) = image.pixels() else {
        return Ok(false);
    };
    let stored = Image {
        png: fs::read(path).ok().map(Png),
        ..image.clone()
    };
    if stored.pixels().is_some_and(|stored| stored == pixels) {
        return Ok(false);
    }
    let picture = image.picture(png::Compression::High);
    picture.map_or(Ok(false), |png| files::write(path, png.0).map(|()| true))
}

/// Another `bless` may have been quicker.
fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(Error::in_file(path, error))
        }
        _ => Ok(()),
    }
}
