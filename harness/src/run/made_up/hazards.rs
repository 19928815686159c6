//! Leaves out the hazards that only implausible inputs cause. Those are not the shader's.

use snout_compiler::alone::{Aim, Fed, Home, Launch, Variable};
use snout_compiler::watch::{Legend, Memory, Spot, Subject as Topic};
use snout_device::{Fault, Finding, Seen};

use super::data::is_float;
use super::subject::Subject;
use super::trial::Trial;
use crate::record::{Case, Term};

/// The most sizes that are made larger one by one.
const MOST_SIZES: usize = 16;

/// Whose fault a finding is.
#[derive(PartialEq)]
enum Blame {
    Shader,
    Inputs,
    /// The shader's, if no inputs get to it without the finding.
    Doubt,
}

/// Tells the findings of one subject apart.
pub(super) struct Sieve<'a> {
    subject: &'a Subject<'a>,
    legend: &'a Legend,
    fed: Fed,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, legend: &'a Legend) -> Sieve<'a> {
        let fed = subject.alone.fed();
        Sieve {
            subject,
            legend,
            fed,
        }
    }

    fn spot(&self, site: u32) -> Option<&Spot> {
        self.legend.site(site)?.spot.as_ref()
    }

    fn blame(&self, finding: &Finding) -> Blame {
        let site = match finding.fault {
            Fault::Reported if finding.other_site != 0 => finding.other_site,
            _ => finding.site,
        };
        let is_fed = |site| {
            self.spot(site)
                .is_none_or(|it| self.fed.accesses.contains(it))
        };
        let is_fed = is_fed(site) || finding.fault == Fault::Race && is_fed(finding.other_site);
        match (finding.fault, self.legend.site(site).map(|it| &it.subject)) {
            // The sizes of buffers and images are made up.
            (Fault::Outside, _) | (_, Some(Topic::Texel)) => Blame::Inputs,
            (Fault::Race, Some(Topic::Access(_, Memory::Shared { .. }))) if !is_fed => {
                Blame::Shader
            }
            (_, Some(Topic::Access(_, Memory::Shared { .. }))) => Blame::Doubt,
            (Fault::Race, _) | (_, Some(Topic::Index)) if is_fed => Blame::Inputs,
            (Fault::Reported, Some(Topic::Nan | Topic::Undefined(_)))
                if self
                    .spot(site)
                    .is_none_or(|it| self.fed.operations.contains(it)) =>
            {
                Blame::Inputs
            }
            _ => Blame::Doubt,
        }
    }

    /// Whether a run got to the line of a finding, and did not have it.
    fn refutes(&self, trial: &Trial, seen: &Seen, finding: &Finding) -> bool {
        let is_there = |spot: &Spot| {
            let wanted = self.spot(finding.site);
            wanted.is_none_or(|it| (&it.file, it.line) == (&spot.file, spot.line))
        };
        let mut goals = self.subject.goals().iter().enumerate();
        let gets_there = goals.any(|(index, goal)| {
            let has_line = goal.spots.is_empty() || goal.spots.iter().any(is_there);
            goal.aim == Aim::Reach && trial.met.has(index) && has_line
        });
        let is_same = |it: &Finding| {
            it.fault == finding.fault && [it.site, it.other_site].contains(&finding.site)
        };
        gets_there && !seen.findings.iter().any(is_same)
    }

    /// Drops from `all` the findings that are the inputs' fault, or that this run shows to be.
    pub(super) fn sift(&self, trial: &Trial, seen: &Seen, all: &mut [Seen]) {
        for own in all {
            own.findings.retain(|it| match self.blame(it) {
                Blame::Shader => true,
                Blame::Inputs => false,
                Blame::Doubt => !self.refutes(trial, seen, it),
            });
        }
    }

    pub(super) fn has_doubts(&self, all: &[Seen]) -> bool {
        let mut findings = all.iter().flat_map(|it| &it.findings);
        findings.any(|it| self.blame(it) == Blame::Doubt)
    }

    /// A kernel may count on sizes that fill its workgroups, which no goal asks for. These are a
    /// case with such sizes: all together, and each alone.
    pub(super) fn roomier(&self, case: &Case) -> Vec<Case> {
        let interface = self.subject.interface();
        let Launch::Dispatch { invocations } = interface.launch else {
            return Vec::new();
        };
        let sizes = interface.variables.iter().filter(|it| {
            it.steers && !is_float(it.ty.scalar) && !matches!(it.home, Home::Groups { .. })
        });
        let sizes: Vec<_> = sizes.collect();
        let choices = std::iter::once(&sizes[..]).chain(sizes.chunks(1).take(MOST_SIZES));
        let with = |sizes: &[&Variable], groups: u32| {
            let mut case = case.clone();
            for size in sizes {
                let term = Term::Exactly((groups * invocations).into());
                case.set.insert(size.name.clone(), term.into());
            }
            case
        };
        choices.flat_map(|it| [with(it, 1), with(it, 4)]).collect()
    }
}
