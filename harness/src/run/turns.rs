//! Whether the caller's own passes ever ran. A run in which one did not says nothing about it.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::corpus::Profile;
use crate::error::{Error, Result};
use crate::formats::Outcome;

/// Whether each inserted pass has run, by profile and name.
type Tally = BTreeMap<(String, String), bool>;

/// The passes of the profiles under which something was compiled. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turns(Arc<Mutex<Tally>>);

impl Turns {
    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn note(&self, profile: &Profile, outcome: &Outcome) {
        if outcome.record.shaders.is_empty() && outcome.broken_pass.is_none() {
            return;
        }
        for pass in profile.pipeline.inserted_passes() {
            // What a broken pass stopped is no news.
            let has_run = outcome.broken_pass.is_some()
                || outcome.inserted_passes_run.iter().any(|it| it == pass);
            let key = (profile.name.clone(), pass.to_owned());
            *self.tally().entry(key).or_default() |= has_run;
        }
    }

    /// Fails if a pass has not run on any program since the last call.
    pub(crate) fn check(&self) -> Result<()> {
        let tally = mem::take(&mut *self.tally());
        match tally.iter().find(|(_, has_run)| !**has_run) {
            Some(((profile, pass), _)) => Err(never_ran(profile, pass)),
            None => Ok(()),
        }
    }
}

pub(crate) fn never_ran(profile: &str, pass: &str) -> Error {
    Error::new(format!(
        "the pass `{pass}` of the profile `{profile}` never ran, since the pass that it follows \
        never had its turn"
    ))
}
