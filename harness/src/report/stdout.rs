//! The process's own output.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Printable;
use crate::error::{Error, Result};

/// Prints to standard output, in colour only on a terminal.
///
/// A reader that has left, as `head` does, is no error: the work goes on, so that the files are
/// written and the exit status is still the verdict.
pub(crate) fn print(text: impl Display) -> Result<()> {
    print_commands(without_commands(&text.to_string()))
}

/// GitHub's runner obeys a line that starts with `::`, as the name of a test can make one.
fn without_commands(text: &str) -> Cow<'_, str> {
    let is_command = |line: &str| line.trim_start().starts_with("::");
    if !text.lines().any(is_command) {
        return text.into();
    }
    let lines = text.split_inclusive('\n');
    lines
        .map(|line| match is_command(line) {
            true => line.replacen("::", r"\::", 1),
            false => line.to_owned(),
        })
        .collect()
}

/// Like [`print()`], for lines that are meant for that runner.
pub(super) fn print_commands(text: impl Display) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out
        .write_all(text.to_string().as_bytes())
        .and_then(|()| out.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// Prints a line to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn note(text: impl Display) {
    writeln!(
        anstream::stderr(),
        "{}",
        without_commands(&text.to_string())
    )
    .ok();
}

/// Tells of something that does not bear on the exit status.
pub(crate) fn remark(text: impl Display) {
    note(format_args!("note: {}", Printable(text)));
}

/// A bar on standard error, which shows only on a terminal and leaves nothing behind.
pub(crate) fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len}, {eta} left {msg}");
    let bar = ProgressBar::new(length as u64).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.expect("the template is valid"))
}

/// Reports an error that ends the command.
pub(crate) fn refuse(error: &Error) -> ExitCode {
    let style = anstyle::AnsiColor::Red.on_default().bold();
    let lines: Vec<String> = error
        .to_string()
        .lines()
        .map(|line| Printable(line).to_string())
        .collect();
    note(format_args!(
        "{style}error{style:#}: {}",
        lines.join("\n    ")
    ));
    ExitCode::from(2)
}
