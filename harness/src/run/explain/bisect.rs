//! Runs a test after each prefix of its pipeline, to find the pass and the rule that change it.

use snout_compiler::{Pipeline, Stage};

use super::{LOWERINGS, Subject, changes};
use crate::formats::Outcome;
use crate::record::Record;

/// The first step of a pipeline after which a test behaves otherwise than unoptimised.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Culprit {
    /// The profile whose pipeline it is.
    pub profile: String,
    /// The pass's name, or the filter's command.
    pub pass: String,
    /// If the step is a `--spirv-filter`, its place among them, from 0.
    pub(crate) filter: Option<usize>,
    /// The stage that the pass ran on, if it was one.
    pub stage: Option<Stage>,
    /// The pipeline of that stage, if the test's script names those.
    pub pipeline: Option<String>,
    /// The algebraic rule, if the pass applied rules.
    pub rule: Option<String>,
    /// How the status and outputs then differ, in the reader's terms.
    pub changes: Vec<String>,
    /// The first pass after which the status differs, if that is a later one. Rounding may move an
    /// output harmlessly before a wrong pass fails a probe.
    pub later_failure: Option<Box<Culprit>>,
}

pub(super) fn find(subject: &Subject, text: &str, reference: &Record) -> Option<Culprit> {
    let search = Search {
        subject,
        text,
        reference,
    };
    let whole = subject.run(text).record;
    if changes(reference, &whole).is_empty() {
        return None;
    }
    let differs = |record: &Record| !changes(reference, record).is_empty();
    let (mut culprit, record) = search.first(&differs)?;
    if record.status != whole.status {
        let later = search.first(&|record| record.status == whole.status);
        culprit.later_failure = later.map(|(later, _)| Box::new(later));
    }
    Some(culprit)
}

type Symptom<'a> = &'a dyn Fn(&Record) -> bool;

struct Search<'a> {
    subject: &'a Subject<'a>,
    text: &'a str,
    reference: &'a Record,
}

impl Search<'_> {
    /// The first step with the symptom, and the record after it.
    fn first(&self, shows: Symptom) -> Option<(Culprit, Record)> {
        self.first_lowering(shows)
            .or_else(|| self.first_pass(shows))
            .or_else(|| self.first_filter(shows))
    }

    /// The filters come after the whole pipeline.
    fn first_filter(&self, shows: Symptom) -> Option<(Culprit, Record)> {
        let (pipeline, filters) = (&self.subject.profile.pipeline, &self.subject.runner.filters);
        filters.iter().enumerate().find_map(|(index, filter)| {
            let record = self
                .subject
                .run_through(self.text, pipeline, &filters[..=index])
                .record;
            let culprit = Culprit {
                filter: Some(index),
                ..self.blame(&filter.to_string(), &record)
            };
            shows(&record).then_some((culprit, record))
        })
    }

    fn first_lowering(&self, shows: Symptom) -> Option<(Culprit, Record)> {
        LOWERINGS.iter().enumerate().find_map(|(index, lowering)| {
            let record = self.subject.run_without(self.text, &LOWERINGS[index + 1..]);
            shows(&record).then(|| (self.blame(lowering, &record), record))
        })
    }

    /// Tries every prefix in turn, since a later pass may hide or undo what an earlier one did.
    fn first_pass(&self, shows: Symptom) -> Option<(Culprit, Record)> {
        for count in 1.. {
            let prefix = self
                .subject
                .profile
                .pipeline
                .clone()
                .stop_after_passes(count)
                .trace(true);
            let Outcome {
                record,
                passes,
                broken_pass,
                ..
            } = self.subject.run_through(self.text, &prefix, &[]);
            if let Some(pass) = broken_pass {
                return Some((self.blame(&pass, &record), record));
            }
            let counted: Vec<_> = passes
                .iter()
                .filter(|(_, run)| run.changed && !run.required)
                .collect();
            let (pipeline, last) = counted.get(count - 1)?;
            if shows(&record) {
                let earlier_rules = counted[..count - 1]
                    .iter()
                    .map(|(_, run)| run.rules.len())
                    .sum();
                let culprit = Culprit {
                    stage: Some(last.stage),
                    pipeline: pipeline.clone(),
                    rule: self.first_rule(&prefix, earlier_rules, &last.rules, shows),
                    ..self.blame(&last.pass, &record)
                };
                return Some((culprit, record));
            }
        }
        None
    }

    /// A run can apply thousands of rules, so this search halves them.
    fn first_rule(
        &self,
        prefix: &Pipeline,
        earlier: usize,
        rules: &[&str],
        shows: Symptom,
    ) -> Option<String> {
        let is_sound = |&count: &usize| {
            let pipeline = prefix.clone().stop_after_rules(earlier + count);
            !shows(&self.subject.run_through(self.text, &pipeline, &[]).record)
        };
        let counts: Vec<usize> = (1..=rules.len()).collect();
        rules
            .get(counts.partition_point(is_sound))
            .map(|&rule| rule.to_owned())
    }

    fn blame(&self, pass: &str, record: &Record) -> Culprit {
        Culprit {
            profile: self.subject.profile.name.clone(),
            pass: pass.to_owned(),
            filter: None,
            stage: None,
            pipeline: None,
            rule: None,
            changes: changes(self.reference, record),
            later_failure: None,
        }
    }
}
