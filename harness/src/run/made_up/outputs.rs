//! What a stage's cases wrote, and whether a mistake in the stage would show there.

use snout_compiler::Stage;
use snout_compiler::alone::Variable;

use super::subject::Subject;
use super::trial::Trial;
use crate::formats::Attempt;
use crate::record::{Numbers, OrderedMap, Output, Scalar, Written, output_name};

/// What a stage has written to each variable, over all its cases.
#[derive(Default)]
pub(super) struct Outputs(OrderedMap<Tally>);

#[derive(Default)]
struct Tally {
    numbers: Numbers,
    /// The first value of each component.
    firsts: Vec<Option<Scalar>>,
    varies: bool,
    /// Whether it says that something happened, so that it need not be written.
    is_event: bool,
}

impl Outputs {
    pub(super) fn add(
        &mut self,
        subject: &Subject<'_>,
        trials: &[Trial],
        recorded: &[Vec<Written>],
    ) {
        let variables = subject.interface().variables.iter().enumerate();
        for (index, variable) in variables.filter(|it| it.1.is_written) {
            let tally = self.0.get_or_default(&variable.name);
            for (trial, written) in trials.iter().zip(recorded) {
                tally.add(variable, trial, &written[index]);
            }
        }
    }

    /// Adds them to the record, if outputs are wanted.
    pub(super) fn store(&self, attempt: &mut Attempt<'_>, stage: Stage) {
        if attempt.options.capture_outputs {
            let outputs = attempt.outcome.record.outputs.get_or_insert_default();
            for (name, tally) in self.0.iter().filter(|it| !it.1.numbers.is_empty()) {
                let output = Output::Numbers(tally.numbers.clone());
                outputs.insert(output_name(stage.short_name(), name), output);
            }
        }
    }

    /// Why a mistake in the stage would not show, if it would not.
    pub(super) fn weakness(&self) -> Option<String> {
        let outputs = || self.0.iter().filter(|it| !it.1.is_event);
        let varies = self.0.iter().any(|it| it.1.varies);
        match outputs().find(|it| it.1.numbers.is_empty()) {
            Some((name, _)) => Some(format!("output `{name}` is never written")),
            None if varies => None,
            None if outputs().next().is_none() => Some("outputs are never written".to_owned()),
            None => Some("outputs are all alike, whatever the inputs".to_owned()),
        }
    }
}

impl Tally {
    fn add(&mut self, variable: &Variable, trial: &Trial, written: &Written) {
        let components = variable.ty.components();
        self.numbers.add(trial.case.case, written, components);
        self.is_event = variable.place == "discard";
        self.firsts.resize(components as usize, None);
        for &(place, scalar) in written {
            self.varies |=
                *self.firsts[(place % components) as usize].get_or_insert(scalar) != scalar;
        }
        if self.is_event {
            // Some fragments are discarded, and others are not.
            let outcomes = [
                (!written.is_empty(), 1),
                (written.len() < trial.samples.len(), 0),
            ];
            for (_, outcome) in outcomes.into_iter().filter(|it| it.0) {
                let outcome = Scalar::Integer(outcome);
                self.varies |= *self.firsts[0].get_or_insert(outcome) != outcome;
            }
        }
    }
}
