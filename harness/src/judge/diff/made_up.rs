//! The outputs of made-up inputs, and the code that those inputs leave untested.

use rustc_hash::FxHashMap;

use super::numbers::{self, Departure};
use super::{Difference, Kind, Pair};
use crate::record::{Case, Gap, Numbers, Output, Recipe, Record, output_name};

/// How many changes in untested code are spelled out for a stage.
const GAPS_SHOWN: usize = 4;

const OLD_GENERATOR: &str = "the outputs are from an earlier snout's random inputs, which cannot be \
    made again: they need a new `bless`";

/// Whether the outputs are this module's to compare.
pub(super) fn compare(pair: Pair<'_>, found: &mut Vec<Difference>) -> bool {
    let Pair { before, after } = pair;
    let unknown = |why: &str| Difference::could_not_compare(Kind::Outputs, why);
    let [old, new] = [before, after].map(|it| !it.inputs.is_empty());
    if old != new {
        let without = if old { after } else { before };
        let is_seeded = without.random_inputs.is_some() || pair.older().is_some();
        let is_old = is_seeded && without.has_outputs();
        found.extend(is_old.then(|| unknown(OLD_GENERATOR)));
        return is_old;
    }
    if !old || pair.is_cut_short() {
        return false;
    }
    if before.random_inputs != after.random_inputs {
        found.push(unknown("the outputs are those of two different seeds"));
        return true;
    }
    for (stage, old, new) in before.inputs.zip(&after.inputs) {
        match (old, new) {
            (Some(old), Some(new)) => {
                let stage = Stage {
                    pair,
                    name: stage,
                    old,
                    new,
                };
                stage.outputs(found);
                // With the same source, only another version of snout can have moved the hashes.
                if before.source != after.source || before.compiled != after.compiled {
                    stage.gaps(found);
                }
            }
            _ => found.push(unknown(&format!("{stage}: only one side ran it"))),
        }
    }
    true
}

struct Stage<'a> {
    pair: Pair<'a>,
    name: &'a str,
    old: &'a Recipe,
    new: &'a Recipe,
}

impl Stage<'_> {
    /// Each variable's name before and after.
    fn names(&self) -> Vec<[Option<&str>; 2]> {
        let mut names = indexmap::IndexMap::<u32, [Option<&str>; 2]>::new();
        for (side, recipe) in [self.old, self.new].into_iter().enumerate() {
            for (name, identity) in recipe.variables.iter() {
                names.entry(identity.id).or_default()[side] = Some(name);
            }
        }
        names.into_values().collect()
    }

    /// Whether a case gave the same data to each variable that both sides have.
    fn is_same(&self, old: &Case, new: &Case, names: &[[Option<&str>; 2]]) -> bool {
        let mut shared = names.iter().filter_map(|[old, new]| old.zip(*new));
        let usual = |recipe: &Recipe, name| recipe.variables.get(name).map(|it| it.spread.clone());
        (old.case, old.seed, &old.samples) == (new.case, new.seed, &new.samples)
            && old.constants == new.constants
            && shared.all(|(before, after)| {
                old.set.get(before) == new.set.get(after)
                    && usual(self.old, before) == usual(self.new, after)
            })
    }

    fn outputs(&self, found: &mut Vec<Difference>) {
        let names = self.names();
        let is_kept = |old: &&Case| {
            self.new
                .cases
                .iter()
                .any(|new| self.is_same(old, new, &names))
        };
        let cases: Vec<u32> = self
            .old
            .cases
            .iter()
            .filter(is_kept)
            .map(|it| it.case)
            .collect();
        if cases.len() < self.old.cases.len() || cases.is_empty() != self.new.cases.is_empty() {
            let (stage, all) = (self.name, self.old.cases.len());
            let why = format!(
                "{stage}: only {} of {all} cases have the same inputs",
                cases.len()
            );
            found.push(Difference::could_not_compare(Kind::Outputs, why));
        }
        let none = Numbers::default();
        for [old, new] in names {
            let sides = [(self.pair.before, old), (self.pair.after, new)];
            let sides = sides.map(|(record, name)| self.numbers(record, name).unwrap_or(&none));
            let name = output_name(self.name, new.or(old).unwrap_or_default());
            found.extend(match numbers::compare(sides, &cases, self.new.tolerance) {
                None => None,
                Some(Departure::Beyond(how)) => {
                    Some(Difference::new(Kind::Outputs, format!("{name}: {how}")))
                }
                Some(Departure::Rounding(most)) => {
                    let most = most.max(f32::EPSILON.into());
                    let message = format!("{name}: rounding, by at most {most:.0e} of a value");
                    Some(Difference::new(Kind::Rounding, message))
                }
            });
        }
    }

    fn numbers<'r>(&self, record: &'r Record, variable: Option<&str>) -> Option<&'r Numbers> {
        match record
            .outputs
            .as_ref()?
            .get(&output_name(self.name, variable?))?
        {
            Output::Numbers(numbers) => Some(numbers),
            _ => None,
        }
    }

    fn gaps(&self, found: &mut Vec<Difference>) {
        let stage = self.name;
        let unknown = |why: String| Difference::could_not_compare(Kind::Outputs, why);
        let new = lacking(&self.new.untested, &self.old.untested);
        for gap in new.iter().take(GAPS_SHOWN) {
            let what = match &*gap.what {
                "" => "code that the inputs do not test",
                what => what,
            };
            let (file, line) = gap.place.clone().unzip();
            found.push(Difference {
                file: file.flatten(),
                line,
                ..unknown(format!("{stage}: could not compare a change in {what}"))
            });
        }
        if let more @ 1.. = new.len().saturating_sub(GAPS_SHOWN) {
            found.push(unknown(format!(
                "{stage}: could not compare {more} more such changes"
            )));
        }
        // New cases close gaps without any change in them.
        let has_same_cases = self.old.cases.len() == self.new.cases.len();
        let is_gone = !lacking(&self.old.untested, &self.new.untested).is_empty();
        if new.is_empty() && is_gone && (has_same_cases || self.old.code != self.new.code) {
            let why = "could not compare the removal of code that the inputs did not test";
            found.push(unknown(format!("{stage}: {why}")));
        }
    }
}

/// The gaps that `others` lack. Equal ones are counted.
fn lacking<'a>(gaps: &'a [Gap], others: &[Gap]) -> Vec<&'a Gap> {
    let mut counts = FxHashMap::<_, isize>::default();
    for gap in others {
        *counts.entry(gap.hash).or_default() += 1;
    }
    let is_lacking = |gap: &&Gap| {
        let count = counts.entry(gap.hash).or_default();
        *count -= 1;
        *count < 0
    };
    gaps.iter().filter(is_lacking).collect()
}
