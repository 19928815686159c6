//! Things that many tests may say alike, such as why they were skipped.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::plural;

const MAX_LINES: usize = 10;

/// For each message, the first test that gave it and how many did.
#[derive(Default)]
pub(super) struct Groups(BTreeMap<String, (String, usize)>);

impl Groups {
    pub(super) fn add(&mut self, message: &str, test: impl FnOnce() -> String) {
        match self.0.get_mut(message) {
            Some((_, count)) => *count += 1,
            None => drop(self.0.insert(message.to_owned(), (test(), 1))),
        }
    }

    /// The commonest messages, each in a line such as `skipped a and 2 more: needs GL_x`.
    pub(super) fn lines(&self, start: &str) -> Vec<String> {
        let mut groups: Vec<_> = self.0.iter().collect();
        groups.sort_by_key(|(_, (_, count))| Reverse(*count));
        let line = |(message, (first, count)): &(&String, &(String, usize))| match count {
            1 => format!("{start} {first}: {message}"),
            _ => format!("{start} {first} and {} more: {message}", count - 1),
        };
        let mut lines: Vec<String> = groups.iter().take(MAX_LINES).map(line).collect();
        if groups.len() > MAX_LINES {
            let more = plural(groups.len() - MAX_LINES, "more reason");
            lines.push(format!("{start} others for {more}: --verbose lists them"));
        }
        lines
    }
}
