//! Pieces that every text report is made of.

use std::fmt::{self, Display, Formatter, Write};

/// What starts a command to GitHub's runner, anywhere in a line.
pub(super) const RUNNER_COMMAND: &str = "##[";

/// Prints users' text on one line, with control characters spelled out, so that a test's name can
/// neither drive the terminal nor pose as a line of the report.
pub(crate) struct Printable<T>(pub(crate) T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string().replace(RUNNER_COMMAND, r"##\[");
        text.chars().try_for_each(|c| match c {
            c if c.is_control() && c != '\t' => write!(f, "{}", c.escape_default()),
            c => f.write_char(c),
        })
    }
}

/// `1 test`, `2 tests`.
pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A table: some columns of text, then columns of figures. It prints with aligned columns.
pub(crate) struct Columns {
    /// The headings, then the rows.
    pub(super) rows: Vec<Vec<String>>,
    pub(super) text_columns: usize,
}

impl Columns {
    pub(crate) fn new<T: Display>(
        headings: impl IntoIterator<Item = T>,
        text_columns: usize,
    ) -> Columns {
        let mut table = Columns {
            rows: Vec::new(),
            text_columns,
        };
        table.row(headings);
        table
    }

    /// The number of rows below the headings.
    pub(super) fn len(&self) -> usize {
        self.rows.len() - 1
    }

    pub(crate) fn row<T: Display>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.rows.push(
            cells
                .into_iter()
                .map(|cell| Printable(cell).to_string())
                .collect(),
        );
    }
}

impl Display for Columns {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            self.rows
                .iter()
                .map(|row| row[column].chars().count())
                .max()
        };
        let widths: Vec<usize> = (0..self.rows[0].len()).filter_map(width).collect();
        for row in &self.rows {
            let mut line = String::new();
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - cell.chars().count());
                let [left, right] = if column < self.text_columns {
                    [cell, &padding]
                } else {
                    [&padding, cell]
                };
                write!(line, "{left}{right}  ")?;
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
