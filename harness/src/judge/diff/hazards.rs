//! Which hazards are new, and which are gone.

use super::{Difference, Kind, Pair};
use crate::record::{Hazard, Record};

/// A driver shows none, and a filter may hide one.
pub(super) fn are_comparable(before: &Record, after: &Record) -> bool {
    let is_searched = |record: &Record| record.device != "vulkan" && record.filters.is_empty();
    is_searched(before) && is_searched(after)
}

pub(super) fn compare(pair: Pair<'_>, found: &mut Vec<Difference>) {
    if !are_comparable(pair.before, pair.after) {
        let why = "hazards are looked for only on the cpu device, with no filter";
        return found.push(Difference::could_not_compare(Kind::Hazards, why));
    }
    let [old, new] = [pair.before, pair.after].map(Record::stored_hazards);
    for name in new.iter().filter(|name| !old.contains(name)) {
        let mut all = pair.after.counted_hazards();
        found.extend(all.find(|it| it.name == *name).map(new_hazard));
    }
    if !pair.is_cut_short() {
        for name in old.iter().filter(|name| !new.contains(name)) {
            let message = format!("a hazard is gone: {name}");
            found.push(Difference::new(Kind::Status, message));
        }
    }
}

/// The hazards that only `--validate` finds, but for those that an earlier run with it had too.
pub(crate) fn of_validate(before: Option<&Record>, after: &Record) -> Vec<Difference> {
    let known = before.iter().flat_map(|record| record.counted_hazards());
    let is_new = |it: &&Hazard| !known.clone().any(|old| old.validate && old.name == it.name);
    let further = after.counted_hazards().filter(|it| it.validate);
    let new = further.filter(is_new).map(new_hazard);
    new.chain(unsearched(after)).collect()
}

/// That `--validate` could not look for them all, if so.
pub(crate) fn unsearched(record: &Record) -> Option<Difference> {
    let why = format!(
        "not all hazards were looked for: {}",
        record.unsearched.as_ref()?
    );
    Some(Difference::could_not_compare(Kind::Hazards, why))
}

fn new_hazard(hazard: &Hazard) -> Difference {
    Difference {
        file: hazard.file.clone(),
        line: hazard.line,
        ..Difference::new(Kind::Hazards, format!("a new hazard: {}", hazard.name))
    }
}
