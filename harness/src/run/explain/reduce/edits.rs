//! The edits that are tried on a file, the boldest first.
//!
//! They know only lines, words and brackets. Most make nonsense, which costs a failed compile, but
//! they work on shaders, scripts and files that do not parse alike.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

type Span = Range<usize>;

/// Replacements of spans, which are in order.
pub(super) struct Edit(Vec<(Span, String)>);

impl Edit {
    fn deleting(spans: impl IntoIterator<Item = Span>) -> Edit {
        Edit(
            spans
                .into_iter()
                .map(|span| (span, String::new()))
                .collect(),
        )
    }

    fn replacing(span: Span, text: &str) -> Edit {
        Edit(vec![(span, text.to_owned())])
    }

    /// The edited text, without the blank lines that this leaves.
    pub(super) fn apply(&self, text: &str) -> String {
        let mut edited = String::new();
        let mut done = 0;
        for (span, replacement) in &self.0 {
            if span.start >= done {
                edited += &text[done..span.start];
                edited += replacement;
                done = span.end;
            }
        }
        edited += &text[done..];
        let lines = edited
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty());
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}

pub(super) const STRATEGIES: [fn(&str) -> Vec<Edit>; 7] = [
    comments,
    runs_of_lines,
    statements,
    names,
    definitions,
    groups,
    operands,
];

fn comments(text: &str) -> Vec<Edit> {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"//.*|/\*(?s:.*?)\*/|# .*"));
    let spans = || COMMENT.find_iter(text).map(|comment| comment.range());
    let each = spans().map(|span| Edit::deleting([span]));
    [Edit::deleting(spans())].into_iter().chain(each).collect()
}

/// Halves of the file, then quarters, and so on. Each size starts from the end, where the uses are.
fn runs_of_lines(text: &str) -> Vec<Edit> {
    let lines = lines(text);
    let sizes = std::iter::successors(Some(lines.len() / 2), |size| Some(size / 2));
    let runs = sizes
        .take_while(|&size| size > 0)
        .flat_map(|size| lines.rchunks(size));
    runs.map(|run| Edit::deleting(run.iter().cloned()))
        .collect()
}

/// Each statement or function whole, and each block without what heads it.
fn statements(text: &str) -> Vec<Edit> {
    let tokens = Tokens::of(text);
    let mut edits = Vec::new();
    for last in (0..tokens.len()).rev() {
        match (tokens.word(last), tokens.partners[last]) {
            (";", _) => edits.push(Edit::deleting([
                tokens.span(tokens.statement_start(last), last)
            ])),
            ("}", Some(open)) => {
                let start = tokens.statement_start(open);
                edits.push(Edit::deleting([tokens.span(start, last)]));
                edits.push(Edit::deleting([
                    tokens.span(start, open),
                    tokens.span(last, last),
                ]));
            }
            _ => {}
        }
    }
    edits
}

/// All lines with one name, such as a uniform's declaration, its use and the command that sets it.
fn names(text: &str) -> Vec<Edit> {
    let (tokens, lines) = (Tokens::of(text), lines(text));
    let line_of = |&index: &usize| {
        let start = tokens.spans[index].start;
        lines[lines.partition_point(|line| line.end <= start)].clone()
    };
    let uses = tokens.uses().into_values();
    uses.map(|uses| Edit::deleting(uses.iter().map(line_of)))
        .collect()
}

/// Removes `type name = …;`, and puts a word of its value, or all of it, where the name is used.
fn definitions(text: &str) -> Vec<Edit> {
    let tokens = Tokens::of(text);
    let mut edits = Vec::new();
    for uses in tokens.uses().into_values() {
        let name = uses[0];
        let Some(end) = (name..tokens.len()).find(|&index| tokens.word(index) == ";") else {
            continue;
        };
        if name + 2 >= end || tokens.word(name + 1) != "=" {
            continue;
        }
        let words = (name + 2..end).map(|index| tokens.word(index).to_owned());
        let words = words.filter(|word| word.starts_with(char::is_alphanumeric));
        let value = format!("({})", &text[tokens.span(name + 2, end - 1)]);
        for replacement in words.take(4).chain([value]) {
            let mut edit = Edit::deleting([tokens.span(tokens.statement_start(name), end)]);
            let spans = uses[1..].iter().map(|&index| tokens.spans[index].clone());
            edit.0.extend(spans.map(|span| (span, replacement.clone())));
            edits.push(edit);
        }
    }
    edits
}

/// Replaces a call, or what stands in brackets, with one of its parts or with a number.
fn groups(text: &str) -> Vec<Edit> {
    let tokens = Tokens::of(text);
    let mut edits = Vec::new();
    for open in (1..tokens.len()).filter(|&index| tokens.word(index) == "(") {
        let Some(close) = tokens.partners[open] else {
            continue;
        };
        let whole = tokens.span(open - usize::from(tokens.is_name(open - 1)), close);
        edits.extend(["1", "1.0"].map(|number| Edit::replacing(whole.clone(), number)));
        let mut start = open + 1;
        while start < close {
            let end = tokens.part_end(start, close);
            edits.push(Edit::replacing(
                whole.clone(),
                &text[tokens.span(start, end)],
            ));
            // Or leaves out that one argument, with the comma before it.
            edits.extend((start > open + 1).then(|| Edit::deleting([tokens.span(start - 1, end)])));
            start = end + 2;
        }
    }
    edits
}

/// Drops an operator with the operand on either side, or puts a number for a name.
fn operands(text: &str) -> Vec<Edit> {
    let tokens = Tokens::of(text);
    let mut edits = Vec::new();
    for index in 1..tokens.len().saturating_sub(1) {
        if tokens
            .word(index)
            .starts_with(['+', '-', '*', '/', '%', '&', '|', '^', '<', '>'])
        {
            edits.push(Edit::deleting([
                tokens.span(index, tokens.operand_end(index + 1))
            ]));
            edits.push(Edit::deleting([tokens.span(index - 1, index)]));
        } else if tokens.is_name(index) && !tokens.is_name(index - 1) {
            edits.push(Edit::replacing(tokens.spans[index].clone(), "1"));
        }
    }
    edits
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Each line with its newline.
fn lines(text: &str) -> Vec<Span> {
    let spans = text.split_inclusive('\n').scan(0, |start, line| {
        *start += line.len();
        Some(*start - line.len()..*start)
    });
    spans.collect()
}

struct Tokens<'a> {
    text: &'a str,
    spans: Vec<Span>,
    /// For each bracket, the one that goes with it.
    partners: Vec<Option<usize>>,
}

impl<'a> Tokens<'a> {
    /// A section's header and a directive are one token each.
    fn of(text: &'a str) -> Tokens<'a> {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| regex(r"(?m)^\[.*|#.*|\d[\w.]*|\w+|[-+*/%&|^<>=!]+|\S"));
        let spans: Vec<Span> = TOKEN.find_iter(text).map(|token| token.range()).collect();
        let mut partners = vec![None; spans.len()];
        let mut open = Vec::new();
        for (index, span) in spans.iter().enumerate() {
            match &text[span.clone()] {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => {
                    if let Some(partner) = open.pop() {
                        (partners[index], partners[partner]) = (Some(partner), Some(index));
                    }
                }
                _ => {}
            }
        }
        Tokens {
            text,
            spans,
            partners,
        }
    }

    fn len(&self) -> usize {
        self.spans.len()
    }

    fn word(&self, index: usize) -> &'a str {
        &self.text[self.spans[index].clone()]
    }

    fn is_name(&self, index: usize) -> bool {
        self.word(index)
            .starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    fn span(&self, first: usize, last: usize) -> Span {
        self.spans[first].start..self.spans[last].end
    }

    /// Where each name stands.
    fn uses(&self) -> BTreeMap<&'a str, Vec<usize>> {
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for index in (0..self.len()).filter(|&index| self.is_name(index)) {
            uses.entry(self.word(index)).or_default().push(index);
        }
        uses
    }

    fn statement_start(&self, mut index: usize) -> usize {
        while let Some(previous) = index.checked_sub(1) {
            let word = self.word(previous);
            let is_whole_line = word.len() > 1 && word.starts_with(['#', '[']);
            if matches!(word, ";" | "{" | "}") || is_whole_line {
                break;
            }
            index = self.partners[previous].map_or(previous, |partner| partner.min(previous));
        }
        index
    }

    /// The token itself, or if it opens a bracket, the one that closes it.
    fn skip(&self, index: usize) -> usize {
        self.partners[index].map_or(index, |partner| partner.max(index))
    }

    /// The last token before the next comma outside brackets, or before `close`.
    fn part_end(&self, start: usize, close: usize) -> usize {
        let mut last = self.skip(start);
        while last + 1 < close && self.word(last + 1) != "," {
            last = self.skip(last + 1);
        }
        last
    }

    /// The last token of an operand, with its arguments, indices and fields.
    fn operand_end(&self, start: usize) -> usize {
        let mut last = self.skip(start);
        while last + 2 < self.len() {
            last = match self.word(last + 1) {
                "(" | "[" => self.skip(last + 1),
                "." => last + 2,
                _ => break,
            };
        }
        last
    }
}
