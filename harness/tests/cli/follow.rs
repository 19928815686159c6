//! Follows a walk-through in the documentation, as its reader would.

use crate::project::{Project, Said};

/// Runs each `$` line. The lines after one are parts of its output, and it must succeed unless
/// `echo $?` follows. Returns how many commands failed as the page says.
fn follow_session(project: &Project, session: &str) -> usize {
    let session = format!("\n{session}");
    let mut steps = session.split("\n$ ").skip(1).peekable();
    let mut failures = 0;
    while let Some(step) = steps.next() {
        let mut lines = step.lines();
        let status = steps.next_if(|next| next.starts_with("echo $?"));
        let status = status.map_or(0, |it| it.lines().nth(1).unwrap().parse().unwrap());
        let mut shell = project.command("sh", "");
        let said = Said::by(shell.args(["-c", lines.next().unwrap()])).exits(status);
        lines.fold(said, Said::says);
        failures += usize::from(status != 0);
    }
    failures
}

/// Writes the files and runs the sessions below the first subheading. Returns how many commands failed.
pub(crate) fn follow_first_section(project: &Project, page: &str) -> usize {
    let section = page.split("\n## ").nth(1).unwrap();
    let parts: Vec<&str> = section.split("```").collect();
    let mut failures = 0;
    for [prose, block] in parts.as_chunks().0 {
        match block.split_once('\n').unwrap() {
            ("console", session) => failures += follow_session(project, session),
            // A list of commands to choose from.
            ("sh", _) => {}
            // A file's name is the last thing in backticks before it.
            (_, text) => _ = project.write(prose.rsplit('`').nth(1).unwrap(), text),
        }
    }
    failures
}
