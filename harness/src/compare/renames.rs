//! Which lost test is which gained one.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Side;
use crate::record::Hash;

/// The hashes of a test's shaders and script, or of one of the two.
type Identity = (Option<Hash>, Option<Hash>);

/// The new name of each test that has one: where a lost and a gained test share a hash that no
/// other such test has. Tests that share both hashes are paired first, then those with the same
/// shaders, and then those with the same script.
pub(super) fn find(before: &Side, after: &Side) -> BTreeMap<String, String> {
    let mut lost = only_in(before, after);
    let mut gained = only_in(after, before);
    let mut renames = BTreeMap::new();
    let keys: [fn(Identity) -> Option<Identity>; 3] = [
        |(source, script)| source.and(script).and(Some((source, script))),
        |(source, _)| source.and(Some((source, None))),
        |(_, script)| script.and(Some((None, script))),
    ];
    for key in keys {
        let mut groups: FxHashMap<Identity, [Vec<&str>; 2]> = FxHashMap::default();
        for (side, tests) in [&lost, &gained].into_iter().enumerate() {
            for (&name, &identity) in tests {
                if let Some(key) = key(identity) {
                    groups.entry(key).or_default()[side].push(name);
                }
            }
        }
        for [old, new] in groups.values() {
            if let (&[old], &[new]) = (&old[..], &new[..]) {
                lost.remove(old);
                gained.remove(new);
                renames.insert(old.to_owned(), new.to_owned());
            }
        }
    }
    renames
}

fn only_in<'a>(side: &'a Side, other: &Side) -> BTreeMap<&'a str, Identity> {
    let names = side.records.keys().map(|(name, _)| name.as_str());
    let others: BTreeSet<&str> = other.records.keys().map(|(name, _)| &**name).collect();
    let identified = names
        .filter(|name| !others.contains(name))
        .filter_map(|name| {
            let record = side.records_of(name).next()?;
            // Unrelated programs with no script have the same hash of it.
            let has_script = record.was_executed() && record.random_inputs.is_none();
            Some((name, (record.source, record.script.filter(|_| has_script))))
        });
    identified.collect()
}
