//! Pieces of Markdown, as GitHub and GitLab read it.

use std::fmt::{self, Display, Formatter, Write};

use super::text::Columns;
use super::{Detail, Printable, ShaderDbReport};
use crate::compare::stats::Deltas;

/// Prints users' text so that it stays text: no emphasis, link, tag, table cell or mention.
pub(super) struct Text<T>(pub(super) T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = Printable(&self.0).to_string();
        let bytes = text.as_bytes();
        let is_word = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        text.char_indices().try_for_each(|(at, c)| match c {
            '<' => f.write_str("&lt;"),
            '&' => f.write_str("&amp;"),
            // Inside a word it means nothing, and names are full of it.
            '_' if is_word(at.wrapping_sub(1)) && is_word(at + 1) => f.write_char(c),
            // Forges find mentions and references after reading escapes: a word joiner stops that.
            '@' | '#' => write!(f, "{c}&#8288;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => write!(f, "\\{c}"),
            _ => f.write_char(c),
        })
    }
}

/// Prints a table, and the blank line that ends it.
pub(super) struct Table<'a>(pub(super) &'a Columns);

impl Display for Table<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, row) in self.0.rows.iter().enumerate() {
            row.iter()
                .try_for_each(|cell| write!(f, "| {} ", Text(cell)))?;
            writeln!(f, "|")?;
            if index == 0 {
                let text = self.0.text_columns;
                writeln!(
                    f,
                    "{}{}|",
                    "|---".repeat(text),
                    "|--:".repeat(row.len() - text)
                )?;
            }
        }
        writeln!(f)
    }
}

/// Prints a table's first rows, and says how many more there are.
pub(super) fn first_rows(f: &mut Formatter<'_>, mut table: Columns, most: usize) -> fmt::Result {
    let more = table.len().saturating_sub(most);
    table.rows.truncate(table.rows.len() - more);
    Table(&table).fmt(f)?;
    if more == 0 {
        Ok(())
    } else {
        writeln!(f, "And {more} more.\n")
    }
}

/// Prints a table's first rows, if it has any, folded below a title.
pub(super) fn fold(f: &mut Formatter<'_>, title: &str, table: Columns, most: usize) -> fmt::Result {
    if table.len() == 0 {
        return Ok(());
    }
    open_fold(f, title)?;
    first_rows(f, table, most)?;
    writeln!(f, "</details>\n")
}

pub(super) fn open_fold(f: &mut Formatter<'_>, title: &str) -> fmt::Result {
    // Markdown is not read on this line, but HTML is.
    let title = maud::html! { (Printable(title)) }.into_string();
    writeln!(f, "<details><summary>{title}</summary>\n")
}

/// Prints the totals of each measurement as a table, and shader-db's own summary folded below it.
pub(super) struct Totals<'a>(pub(super) &'a Deltas<'a>, pub(super) Detail);

impl Display for Totals<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Totals(deltas, detail) = *self;
        let mut table = Columns::new(
            [
                "Statistic",
                "Verdict",
                "Total",
                "Affected",
                "Helped",
                "HURT",
            ],
            2,
        );
        for m in deltas
            .measurements
            .iter()
            .filter(|m| m.moved() || !detail.changes_only)
        {
            table.row([
                m.name.to_owned(),
                m.short_verdict().to_owned(),
                m.total.to_string(),
                if m.moved() {
                    m.affected.to_string()
                } else {
                    String::new()
                },
                m.helped.len().to_string(),
                m.hurt.len().to_string(),
            ]);
        }
        if table.len() > 0 {
            Table(&table).fmt(f)?;
        }
        if !deltas.any_change() {
            return Ok(());
        }

        writeln!(
            f,
            "<details><summary>shader-db summary, for the commit message</summary>\n"
        )?;
        // An indented block cannot be closed by anything in it, as a fenced one can.
        for line in ShaderDbReport(deltas, Detail::SUMMARY).to_string().lines() {
            writeln!(f, "{}{line}", if line.is_empty() { "" } else { "    " })?;
        }
        writeln!(f, "\n</details>\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_name_stays_text() {
        assert_eq!(
            Text("a|b <i>*x*</i> [l](u) @all _c_ arb_gpu\nd").to_string(),
            r"a\|b &lt;i>\*x\*&lt;/i> \[l\](u) @&#8288;all \_c\_ arb_gpu\\nd"
        );
    }
}
