//! The limits on a test's time, as `--limit` and `limits` in `snout.yaml` move them.

use std::str::FromStr;

use snout_device::limits::{Limit, MOST_STEPS, STEPS, WORK};

/// A corpus may be a stranger's, so its files can raise a limit to only so many times the default.
const MOST_IN_A_FILE: u64 = 16;

/// A limit that users can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Budget {
    Steps,
    Work,
}

impl Budget {
    const ALL: [Budget; 2] = [Budget::Steps, Budget::Work];

    fn name(self) -> &'static str {
        match self {
            Budget::Steps => "steps",
            Budget::Work => "work",
        }
    }

    fn default(self) -> Limit {
        match self {
            Budget::Steps => STEPS,
            Budget::Work => WORK,
        }
    }

    fn most(self) -> u64 {
        match self {
            Budget::Steps => MOST_STEPS,
            Budget::Work => u64::MAX,
        }
    }

    fn most_in_a_file(self) -> u64 {
        MOST_IN_A_FILE * self.default().maximum
    }

    /// What a refusal says of it.
    pub(super) fn advice(self) -> String {
        let name = self.name();
        format!("`--limit {name}=N` moves it, and so does `limits` in snout.yaml")
    }
}

/// A budget with its new size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved(Budget, u64);

impl Moved {
    pub(crate) fn new(name: &str, size: u64) -> Result<Moved, String> {
        let budget = Budget::ALL.into_iter().find(|it| it.name() == name);
        let budget = budget.ok_or(format!(
            "unknown limit `{name}`: there are `steps` and `work`"
        ))?;
        match (1..=budget.most()).contains(&size) {
            true => Ok(Moved(budget, size)),
            false => Err(format!("`{name}` must be from 1 to {}", budget.most())),
        }
    }

    /// The same for one that a file of the corpus asks for.
    pub(crate) fn in_file(name: &str, size: u64) -> Result<Moved, String> {
        let moved = Moved::new(name, size)?;
        match moved.0.most_in_a_file() {
            most if size > most => Err(format!(
                "a snout.yaml can raise `{name}` to {most}, and only `--limit {name}=N` further"
            )),
            _ => Ok(moved),
        }
    }
}

impl FromStr for Moved {
    type Err = String;

    fn from_str(text: &str) -> Result<Moved, String> {
        let (name, size) = text.split_once('=').unwrap_or((text, ""));
        let size = size
            .parse()
            .map_err(|_| "expected `steps=N` or `work=N`, with a whole number")?;
        Moved::new(name, size)
    }
}

/// The size of each budget that was moved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budgets([Option<u64>; Budget::ALL.len()]);

impl Budgets {
    pub(crate) fn set(&mut self, Moved(budget, size): Moved) {
        self.0[budget as usize] = Some(size);
    }

    /// These, and `others` for those that were not moved.
    pub(crate) fn or(self, others: Budgets) -> Budgets {
        Budgets(std::array::from_fn(|index| {
            self.0[index].or(others.0[index])
        }))
    }

    pub(super) fn size(self, budget: Budget) -> u64 {
        self.0[budget as usize].unwrap_or(budget.default().maximum)
    }

    /// The `limits` that move them so, as far as a file can.
    pub(crate) fn limits(self) -> impl Iterator<Item = (&'static str, u64)> {
        let all = Budget::ALL.into_iter().zip(self.0);
        all.filter_map(|(budget, size)| Some((budget.name(), size?.min(budget.most_in_a_file()))))
    }

    /// The flags that move them so.
    pub(crate) fn flags(self) -> impl Iterator<Item = String> {
        let all = Budget::ALL.into_iter().zip(self.0);
        all.filter_map(|(budget, size)| Some(format!("--limit={}={}", budget.name(), size?)))
    }
}
