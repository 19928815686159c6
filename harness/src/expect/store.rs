//! The expectations folder: a YAML file for each test, with its pictures beside it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::format;
use crate::error::{Error, InFile, Result};
use crate::files;
use crate::record::{Image, Output, Png, Record};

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
        files::below(&self.root, &format!("{name}{SUFFIX}"))
    }

    pub(crate) fn picture_path(&self, record: &Record, output: &str) -> PathBuf {
        files::below(&self.root, &picture_name(record, output))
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

    /// A test's stored records with their pictures, or `None` if it has no file.
    pub(crate) fn read(&self, name: &str) -> Result<Option<Vec<Record>>> {
        let path = self.path(name);
        let Some(bytes) = files::read_if_present(&path)? else {
            return Ok(None);
        };
        let mut records = format::parse(name, &path, &files::decode(&bytes))?;
        for record in &mut records {
            attach_pictures(record, |file| fs::read(files::below(&self.root, file)).ok());
        }
        Ok(Some(records))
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

    /// Whether this name's file is an expectation, if perhaps a damaged one, and not somebody else's.
    pub(crate) fn has_own_file(&self, name: &str) -> bool {
        let resembles = |text: String| format::resembles_expectation(&text);
        match self.read(name) {
            Ok(records) => records.is_some(),
            Err(_) => files::read_text(&self.path(name)).is_ok_and(resembles),
        }
    }

    /// Whether this test's file may be sound though it is of no use now: a later snout wrote it,
    /// or the system will not read it.
    pub(crate) fn may_be_sound(&self, name: &str) -> bool {
        files::read_text(&self.path(name)).map_or(true, |text| format::is_newer(&text))
    }

    /// Makes `records` the test's expectation in place of `old`, and says whether any file changed.
    ///
    /// The YAML goes last but for the deletions, so that it never names a picture that is not there.
    pub(crate) fn write(&self, name: &str, records: &[&Record], old: &[&Record]) -> Result<bool> {
        let mut changed = false;
        let mut kept = Vec::new();
        for record in records {
            for (output, image) in pictures(record) {
                let path = self.picture_path(record, output);
                changed |= write_picture(&path, image)?;
                kept.push(path);
            }
        }
        let (path, text) = (self.path(name), format::render(records.iter().copied()));
        if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            files::write(&path, text)?;
            changed = true;
        }
        kept.sort_unstable();
        self.remove_pictures(old.iter().copied(), &kept)?;
        Ok(changed)
    }

    /// Deletes a test's expectation with its pictures, and the folders that this leaves empty.
    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        self.remove_pictures(&self.read(name)?.unwrap_or_default(), &[])?;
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

    fn remove_pictures<'a>(
        &self,
        records: impl IntoIterator<Item = &'a Record>,
        kept: &[PathBuf],
    ) -> Result<()> {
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
    files::write(
        path,
        Png::encode(image.size, &pixels, png::Compression::High).0,
    )?;
    Ok(true)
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
