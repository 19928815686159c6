//! `snout verify-rules`.

use std::collections::BTreeSet;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;
use snout_compiler::Rules;
use snout_compiler::verify::{Rule, Solver, check_meaning};

use super::z3::Z3;
use crate::error::{Error, Result};
use crate::harness::{Harness, with_rules_of};
use crate::report::{self, RulesReport};

/// Checking an operation's meaning involves no search, so only a stuck solver takes this long.
const MEANING_SECONDS: u32 = 120;

#[derive(Args)]
pub(super) struct Arguments {
    /// Only rules whose names contain one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Add the rules of this file
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// Check the selected rules as if they were all marked exact
    #[arg(long)]
    as_exact: bool,
    /// Only test, even if z3 is installed
    #[arg(long)]
    no_solver: bool,
    /// Fail if z3 is missing, or leaves an exact rule unproved
    #[arg(long, conflicts_with = "no_solver")]
    require_proofs: bool,
    /// How long z3 may take for one rule at one size
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: NonZeroU32,
    /// How many rules to check at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub(super) fn main(mut harness: Harness, arguments: Arguments) -> Result<bool> {
    harness.jobs = arguments.jobs.or(harness.jobs);
    let rules = selected_rules(&arguments)?;
    let has_solver = !arguments.no_solver && Z3::is_installed();
    if arguments.require_proofs && !has_solver {
        return Err(Error::new("--require-proofs needs `z3` on the PATH"));
    }
    if has_solver && !meanings_agree(&harness, &rules)? {
        return Ok(false);
    }

    let z3 = has_solver.then_some(Z3 {
        seconds: arguments.timeout.get(),
    });
    let solver = || z3.as_ref().map(|z3| z3 as &dyn Solver);
    let mut report = RulesReport::default();
    harness.in_order(
        &rules,
        |&rule| Ok((rule, rule.check(solver()))),
        |(rule, findings)| report.rule(&rule, &findings),
    )?;
    report.summarise()?;
    if !has_solver && !arguments.no_solver {
        report::note("note: with z3 on the PATH, the rules are also checked for all values");
    }
    if arguments.require_proofs && report.has_unproved_exact_rules() {
        report::print(format_args!("Not every exact rule is proved.\n"))?;
        return Ok(false);
    }
    Ok(report.all_hold())
}

fn selected_rules(arguments: &Arguments) -> Result<Vec<Rule>> {
    let filters = &arguments.filters;
    let is_selected =
        |rule: &Rule| filters.is_empty() || filters.iter().any(|it| rule.name().contains(it));
    let mark = |rule: Rule| {
        if arguments.as_exact {
            rule.as_exact()
        } else {
            rule
        }
    };
    let mut files = arguments.rules.iter();
    let added = files.try_fold(Rules::default(), |rules, file| with_rules_of(file, rules))?;
    let all = Rule::added(added).chain(Rule::all());
    let rules: Vec<Rule> = all.filter(is_selected).map(mark).collect();
    let is_idle = |filter: &&String| !rules.iter().any(|rule| rule.name().contains(*filter));
    match filters.iter().find(is_idle) {
        Some(filter) => Err(Error::new(format!("no rule's name contains `{filter}`"))),
        None => Ok(rules),
    }
}

/// Whether z3 and the constant folder agree on each operation that the rules mention.
fn meanings_agree(harness: &Harness, rules: &[Rule]) -> Result<bool> {
    let operations: BTreeSet<_> = rules.iter().flat_map(Rule::operations).collect();
    let z3 = Z3 {
        seconds: MEANING_SECONDS,
    };
    let mut agree = true;
    harness.in_order(
        &Vec::from_iter(operations),
        |&op| Ok(check_meaning(op, &z3).map_err(|error| (op, error))),
        |outcome| {
            let Err((op, error)) = outcome else {
                return Ok(());
            };
            agree = false;
            let (name, error) = (op.name(), report::Printable(error));
            report::print(format_args!("FAILED the SMT meaning of {name}: {error}\n"))
        },
    )?;
    Ok(agree)
}
