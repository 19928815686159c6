//! `snout review`: `bless`, for those differences that the user accepts one by one.

use std::io::{self, IsTerminal};

use clap::Args;
use console::Term;

use super::{Writer, prepare};
use crate::cli::flags::{Patterns, Running};
use crate::error::{Error, Result};
use crate::harness::Harness;
use crate::judge::expect::Store;
use crate::judge::verdict::Verdict;
use crate::report::{self, Blessings, Changes, Reporter};

const KEYS: &str = "[a]ccept, [r]eject, accept [A]ll that are left, or [q]uit? ";

#[derive(Args)]
#[command(mut_args = super::hide_refused_flags)]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    patterns: Patterns,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Accept,
    Reject,
    AcceptAll,
    Quit,
}

pub(in crate::cli) fn main(mut harness: Harness, arguments: Arguments) -> Result<bool> {
    arguments.patterns.apply(&mut harness);
    let mut results = arguments.running.apply(&mut harness)?;
    prepare(&mut harness)?;
    let harness = &harness;
    let (tests, orphans) = harness.tests_and_orphans()?;
    let writer = Writer::new(harness, false)?;
    let renamed = writer.survey(&orphans)?;

    let (bar, mut pending) = (report::progress_bar(tests.len()), Vec::new());
    harness.for_each_test(
        &tests,
        |test| renamed.check(test),
        |verdict| {
            bar.inc(1);
            results.iter_mut().try_for_each(|it| it.verdict(&verdict))?;
            pending.extend(verdict.is_failure().then_some(verdict));
            Ok(())
        },
    )?;
    bar.finish_and_clear();
    results.map(Box::new).map(Reporter::finish).transpose()?;
    let unchanged = tests.len() - pending.len();
    let (mut open, failing): (Vec<_>, Vec<_>) =
        pending.into_iter().partition(Verdict::can_be_blessed);
    open.extend(orphans.iter().map(|it| Verdict::orphan(it, &harness.store)));
    let accepted = ask_about_each(&harness.store, &open)?;

    // What is written is what was shown, whatever has become of the files since.
    let _turn = writer.take_turn()?;
    let mut report = Blessings::new(accepted.len() + failing.len());
    report.passed_over(unchanged, open.len() - accepted.len());
    for verdict in accepted.into_iter().chain(&failing) {
        match orphans.binary_search(&verdict.name) {
            Ok(_) => writer.delete(&verdict.name, &mut report)?,
            Err(_) => report.test(verdict, writer.bless(verdict)?)?,
        }
    }
    report.finish()
}

/// Returns those that are accepted.
fn ask_about_each<'a>(store: &Store, all: &'a [Verdict]) -> Result<Vec<&'a Verdict>> {
    let mut accepted = Vec::new();
    for (index, verdict) in all.iter().enumerate() {
        let shown = Changes { verdict, store };
        report::print(format_args!("[{}/{}] {shown}", index + 1, all.len()))?;
        match ask()? {
            Answer::Accept => accepted.push(verdict),
            Answer::Reject => {}
            Answer::AcceptAll => return Ok(accepted.into_iter().chain(&all[index..]).collect()),
            Answer::Quit => break,
        }
    }
    Ok(accepted)
}

/// The end of the input accepts nothing.
fn ask() -> Result<Answer> {
    loop {
        report::print(KEYS)?;
        let typed =
            read().map_err(|error| Error::new(format!("cannot read an answer: {error}")))?;
        let typed = typed.as_deref().map_or("q", str::trim);
        report::print(format_args!("{}\n\n", report::Printable(typed)))?;
        // The other letters are those of `git add -p` and `cargo insta review`.
        return Ok(match typed {
            "a" | "y" | "accept" => Answer::Accept,
            "r" | "n" | "s" | "reject" => Answer::Reject,
            "A" => Answer::AcceptAll,
            "q" | "quit" => Answer::Quit,
            _ => continue,
        });
    }
}

/// One key from a terminal, and otherwise one line.
fn read() -> io::Result<Option<String>> {
    let terminal = Term::stdout();
    if io::stdin().is_terminal() && terminal.is_term() {
        return terminal.read_char().map(|key| Some(key.into()));
    }
    io::stdin().lines().next().transpose()
}
