//! Puts what the device found in the terms of the source.

use rustc_hash::FxHashSet;
use snout_compiler::Stage;
use snout_compiler::watch::{Action, Legend, Memory, Site, Spot, Subject};
use snout_device::limits::WATCHED_WORDS;
use snout_device::{Fault, Finding};

use super::name_of;
use crate::formats::{Failure, Job, Outcome, Pointer};
use crate::record::{Hazard, HazardKind, HazardName};

/// A record lists no more than this many. One mistake in a macro can be on any number of lines.
const MOST_HAZARDS: usize = 100;

/// A hazard, with its message as people see it.
pub(super) struct Found {
    pub(super) hazard: Hazard,
    pub(super) shown: Failure,
    identity: Identity,
}

impl Found {
    pub(super) fn is_like(&self, other: &Found) -> bool {
        self.identity == other.identity
    }
}

/// What makes two findings one hazard: its kind, its variable, and the starts of its lines. A race
/// has two lines, in either order.
type Identity = (HazardKind, Option<String>, [Option<Spot>; 2]);

/// The hazards of a watched run, each once, in the order of their lines.
pub(super) fn of(job: &Job<'_>, watched: &Outcome) -> Vec<Found> {
    let mut all = Vec::new();
    for shader in &watched.observed {
        let findings = shader.seen.iter().flat_map(|seen| &seen.findings);
        let guesses = guesses(findings.clone(), &shader.legend);
        let findings = findings.filter(|it| {
            it.fault != Fault::Race || !guesses.contains(&sorted([it.site, it.other_site]))
        });
        let described = findings.filter_map(|it| Description::of(shader.stage, &shader.legend, it));
        all.extend(described);
    }
    // What is unwritten only because it comes too late, or is out of range, is that other hazard.
    let causes = all
        .iter()
        .filter(|it| matches!(it.kind, HazardKind::Race | HazardKind::Bounds));
    let causes: FxHashSet<_> = causes.flat_map(|it| it.sites().map(place_of)).collect();
    all.retain(|it| it.kind != HazardKind::Uninitialized || !causes.contains(&place_of(it.site)));

    let mut known = FxHashSet::default();
    all.retain(|it| known.insert(it.identity()));
    all.sort_by_key(|it| &it.site.spot);
    all.truncate(MOST_HAZARDS);
    all.into_iter().map(|it| it.found(job)).collect()
}

/// The sites of each read and of a compare-and-swap that follows it at the same place. That is how a
/// loop builds any other atomic, and a stale value costs it no more than another trip.
fn guesses<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    legend: &Legend,
) -> FxHashSet<[u32; 2]> {
    let does = |site, action| {
        let subject = legend.site(site).map(|it| &it.subject);
        matches!(subject, Some(Subject::Access(own, _)) if *own == action)
    };
    let pairs = findings.map(|it| [it.site, it.other_site]);
    let pairs =
        pairs.filter(|&[later, earlier]| does(later, Action::Swap) && does(earlier, Action::Read));
    pairs.map(sorted).collect()
}

fn sorted<T: Ord>(mut pair: [T; 2]) -> [T; 2] {
    pair.sort_unstable();
    pair
}

fn place_of(site: &Site) -> (Option<&Spot>, Option<&str>) {
    (site.spot.as_ref(), site.variable.as_deref())
}

/// The hazard of a test whose suspicion could be neither confirmed nor cleared.
pub(super) fn unconfirmed(job: &Job<'_>, suspicion: Fault, why: &str) -> Found {
    let kind = match suspicion {
        Fault::PartialBarrier => HazardKind::Barrier,
        Fault::Unwritten => HazardKind::Uninitialized,
        _ => HazardKind::Race,
    };
    let message = format!("there may be one, and the run that would tell ended early: {why}");
    Found {
        shown: job.warning(&format!("{kind}: {message}"), &[]),
        identity: (kind, None, [None, None]),
        hazard: Hazard {
            message,
            ..Hazard::from(HazardName {
                kind,
                function: None,
                variable: None,
            })
        },
    }
}

/// Says so if the search for races ran out of room.
pub(super) fn overflow(watched: &Outcome) -> Option<String> {
    let mut seen = watched.observed.iter().flat_map(|it| &it.seen);
    seen.any(|it| it.is_incomplete).then(|| {
        format!("a command reaches more than the limit of {WATCHED_WORDS} words that can race")
    })
}

/// One finding in words.
struct Description<'a> {
    kind: HazardKind,
    message: String,
    invocation: String,
    address: Option<String>,
    site: &'a Site,
    label: String,
    other: Option<(&'a Site, String)>,
}

impl<'a> Description<'a> {
    fn of(stage: Stage, legend: &'a Legend, finding: &Finding) -> Option<Self> {
        let site = legend.site(finding.site)?;
        let who = name_of(stage, finding.invocation);
        let whom = finding.other_invocation.map(|it| name_of(stage, it));
        let mut this = Description {
            kind: HazardKind::Bounds,
            message: String::new(),
            invocation: who.clone(),
            address: address(site, finding),
            site,
            label: "here".to_owned(),
            other: None,
        };
        let what = match (&site.subject, &this.address, &site.variable) {
            (Subject::Access(_, Memory::Shared { .. }), Some(address), _) => format!("`{address}`"),
            (_, Some(address), Some(variable)) => format!("{address} of `{variable}`"),
            (_, address, _) => address.clone().unwrap_or_default(),
        };
        this.message = match (finding.fault, &site.subject) {
            (Fault::Race, Subject::Access(action, _)) => {
                let earlier = legend.site(finding.other_site)?;
                let Subject::Access(earlier_action, _) = earlier.subject else {
                    return None;
                };
                let (does, did) = (verbs(*action)[0], verbs(earlier_action)[1]);
                let (whom, how) = match (stage, whom) {
                    (Stage::Compute, Some(whom)) => (whom, "with no barrier between"),
                    (Stage::Compute, None) => ("another workgroup".to_owned(), "in no fixed order"),
                    (_, whom) => (whom.unwrap_or("another one".into()), "in no fixed order"),
                };
                this.kind = HazardKind::Race;
                this.label = format!("{who} {does} it");
                this.other = Some((earlier, format!("{whom} {did} it")));
                format!("{who} {does} {what}, which {whom} {did}, {how}")
            }
            (Fault::PartialBarrier, _) => {
                this.kind = HazardKind::Barrier;
                this.label = "the whole workgroup must get here".to_owned();
                format!("{who} reaches a barrier that {} does not", whom?)
            }
            (Fault::Unwritten, Subject::Access(action, Memory::Shared { is_zeroed, .. })) => {
                this.kind = (!is_zeroed).then_some(HazardKind::Uninitialized)?;
                this.label = "shared memory starts with any contents".to_owned();
                format!(
                    "{who} {} {what}, which nothing has written",
                    verbs(*action)[0]
                )
            }
            (Fault::Outside, Subject::Access(action, memory)) => {
                let outside = match memory {
                    Memory::Address => "in no buffer",
                    _ => "past the end of its buffer",
                };
                format!("{who} {} {what}, which is {outside}", verbs(*action)[0])
            }
            (_, Subject::Index) => {
                let length = finding.values.get(2)?;
                format!("{who} uses {what}, where the length is {length}")
            }
            (_, Subject::Texel) => {
                let size = &finding.values[1 + finding.values.len() / 2..];
                format!("{who} uses {what}, where the size is {}", list(size, "x"))
            }
            (_, Subject::Undefined(what)) => {
                this.kind = HazardKind::Undefined;
                format!("{who} has {what}")
            }
            (_, Subject::Use(usage)) => this.of_origin(legend.site(finding.other_site)?, usage)?,
            _ => return None,
        };
        Some(this)
    }

    /// Makes it one about where a bad value came from, and gives its message.
    fn of_origin(&mut self, origin: &'a Site, usage: &str) -> Option<String> {
        let (kind, what, label) = match (&origin.subject, &origin.variable) {
            (Subject::Unset, Some(variable)) => (
                HazardKind::Uninitialized,
                format!("an unset value of `{variable}`"),
                "it is unset here",
            ),
            (Subject::Undefined(what), _) => (
                HazardKind::Undefined,
                format!("the result of {what}"),
                "this is undefined",
            ),
            (Subject::Nan, _) => (HazardKind::Nan, "a NaN".to_owned(), "this makes it"),
            _ => return None,
        };
        self.other = Some((self.site, format!("it reaches {usage}")));
        self.site = origin;
        self.kind = kind;
        self.label = label.to_owned();
        Some(format!("in {}, {what} reaches {usage}", self.invocation))
    }

    fn sites(&self) -> impl Iterator<Item = &'a Site> + use<'a> {
        let other = self.other.as_ref().map(|it| it.0);
        [self.site].into_iter().chain(other)
    }

    fn identity(&self) -> Identity {
        let line = |site: &Site| site.spot.clone().map(|spot| Spot { column: 1, ..spot });
        let other = self
            .other
            .as_ref()
            .filter(|_| self.kind == HazardKind::Race);
        let lines = sorted([line(self.site), other.and_then(|it| line(it.0))]);
        (
            self.kind,
            self.site.variable.as_deref().map(str::to_owned),
            lines,
        )
    }

    fn found(self, job: &Job<'_>) -> Found {
        let labelled = [(self.site, &self.label)].into_iter();
        let labelled = labelled.chain(self.other.iter().map(|(site, label)| (*site, label)));
        let pointers = labelled.filter_map(|(site, label)| {
            Some(Pointer {
                spot: site.spot.as_ref()?,
                label,
                is_access: site.variable.is_some() || site.subject == Subject::Index,
            })
        });
        let pointers: Vec<_> = pointers.collect();
        let spot = self.site.spot.as_ref();
        let other = self.other.as_ref().and_then(|it| it.0.spot.as_ref());
        Found {
            shown: job.warning(&format!("{}: {}", self.kind, self.message), &pointers),
            identity: self.identity(),
            hazard: Hazard {
                message: self.message,
                file: spot.and_then(|it| job.other_file(it)),
                line: spot.map(|it| it.line),
                other_file: other.and_then(|it| job.other_file(it)),
                other_line: other.map(|it| it.line),
                invocation: Some(self.invocation),
                address: self.address,
                ..Hazard::from(HazardName {
                    kind: self.kind,
                    function: Some(self.site.function.to_string()),
                    variable: self.site.variable.as_deref().map(str::to_owned),
                })
            },
        }
    }
}

/// What an invocation does, and what one did.
fn verbs(action: Action) -> [&'static str; 2] {
    match action {
        Action::Read => ["reads", "read"],
        Action::Write => ["writes", "wrote"],
        Action::Swap | Action::Atomic => ["atomically updates", "atomically updated"],
    }
}

/// What a finding reached. The values of a test start with its cause.
fn address(site: &Site, finding: &Finding) -> Option<String> {
    let values = &finding.values[..];
    Some(match &site.subject {
        Subject::Access(_, Memory::Shared { members, .. }) => {
            let step = |(index, &is_member)| match is_member {
                true => format!(".{index}"),
                false => format!("[{index}]"),
            };
            let steps: String = values.iter().zip(members).map(step).collect();
            format!("{}{steps}", site.variable.as_deref()?)
        }
        Subject::Access(_, Memory::Buffer) => format!("byte {}", finding.byte),
        Subject::Access(_, Memory::Address) => format!("address {:#x}", values.first()?),
        Subject::Access(_, Memory::Image) => format!("texel {}", list(values, ",")),
        Subject::Index => format!("index {}", list(values.get(1..2)?, "")),
        Subject::Texel => format!("texel {}", list(values.get(1..=values.len() / 2)?, ",")),
        _ => return None,
    })
}

/// Indices are mostly signed, and no array is so long that it matters.
fn list(numbers: &[u64], separator: &str) -> String {
    let numbers = numbers.iter().map(|&it| (it as i32).to_string());
    numbers.collect::<Vec<_>>().join(separator)
}
