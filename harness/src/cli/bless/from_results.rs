//! `snout bless --from`: the records to bless, out of results files.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::harness::Harness;
use crate::record::{Record, Status, results};
use crate::session::tools::compiler::Compiler;
use crate::{corpus, files};

/// The selected records of these files, by test. Nothing is written unless all of them are sound.
pub(super) fn read(harness: &Harness, paths: &[PathBuf]) -> Result<Vec<(String, Vec<Record>)>> {
    let mut tests: BTreeMap<String, Vec<Record>> = BTreeMap::new();
    let (selection, only) = (&harness.selection, &harness.runner.overrides.only);
    for path in paths {
        for line in results::parse(path, &files::read_text(path)?) {
            let (line, record) = line?;
            let is_selected = selection.matches(&record.name)
                && selection.is_in_shard(&record.name)
                && (only.is_empty() || only.contains(&record.profile));
            // Such a skip is one that `--skips` kept from running.
            if !is_selected || (record.status == Status::Skip && record.outputs.is_none()) {
                continue;
            }
            check_record(&record).map_err(|message| Error::at(path, line, message))?;
            let records = tests.entry(record.name.clone()).or_default();
            match records.iter().find(|other| other.profile == record.profile) {
                None => records.push(record),
                Some(other) if *other == record => {}
                Some(_) => return Err(Error::at(path, line, results::conflict(&record))),
            }
        }
    }
    if tests.is_empty() {
        return Err(Error::new(
            "no test selected: the results have no record that matches",
        ));
    }
    Ok(tests.into_iter().collect())
}

/// The corpus that the results were made of, if it is still where they say.
pub(super) fn corpus(tests: &[(String, Vec<Record>)]) -> Option<PathBuf> {
    let (name, records) = tests.first()?;
    let path = Path::new(&records.first()?.path);
    let has_it = |folder: &&Path| corpus::find(folder, name).is_some_and(|test| test.path == path);
    let folder = path.ancestors().skip(1).find(has_it)?;
    Some(Path::new(".").join(folder)).filter(|folder| folder.is_dir())
}

fn check_record(record: &Record) -> Result<(), String> {
    let name = &record.name;
    let is_plain = Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    let can_be_stored = !record.status.is_failure() || record.xfail.is_some();
    if record.outputs.is_none() && can_be_stored {
        Err(format!(
            "`{name}` has no outputs: use the results of `snout test`, not of `snout run`"
        ))
    } else if name.is_empty() || !is_plain {
        Err(format!("`{name}` is not the name of a test in a corpus"))
    } else if record.device != "cpu" {
        Err(format!(
            "`{name}` ran on the device `{}`, but expectations are the cpu device's",
            record.device
        ))
    } else if !record.filters.is_empty() {
        Err(format!(
            "`{name}` ran through a --spirv-filter, but expectations are made with none"
        ))
    } else if record.compilers.iter().any(|it| Compiler::is_for_glsl(it)) {
        Err(format!(
            "`{name}` had a --compiler for glsl, but expectations are made with snout's own"
        ))
    } else {
        Ok(())
    }
}
