//! Reads the rule table. `docs/internals/optimizer.md` describes the notation.
//!
//! ```text
//! rule       = ("exact" | "inexact") NAME ":" pattern "=>" term ["if" term,*] ["for OP in" OP*]
//! pattern    = ["once"] OP "(" pattern,* ")" | ["#"] VARIABLE [":" TYPE] | LITERAL
//! term       = (OP | DEFINITION | "width") "(" term,* ")" | VARIABLE | LITERAL
//! definition = "let" NAME "(" VARIABLE,* ")" "=" term
//! ```

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rule::{Literal, MAX_NODES, Node, NodeIndex, Rule, Term};
use super::table::DEFINITIONS;
use crate::ir::{Op, Type};

type Result<T> = std::result::Result<T, String>;

/// What stands for each operation of a family in turn.
const PLACEHOLDER: &str = "OP";

/// The statements of a file. Each starts at the left margin, and indented lines continue it.
pub(super) fn statements(mut text: &'static str) -> impl Iterator<Item = &'static str> {
    let next = move || {
        let mut breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let end = breaks.find(|&at| !text[at..].starts_with(' '));
        let (statement, rest) = text.split_at(end.unwrap_or(text.len()));
        text = rest;
        (!statement.is_empty()).then(|| statement.trim_ascii_end())
    };
    std::iter::from_fn(next).filter(|text| !text.is_empty() && !text.starts_with("//"))
}

/// A rule as it is written, with only as much parsed as it takes to find it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) exact: bool,
    /// All that follows the name.
    pub(crate) body: &'static str,
    /// The name of the operation at the pattern's root, or the placeholder.
    root: &'static str,
    /// The operations that the placeholder stands for, if there is one.
    family: &'static str,
}

impl Entry {
    pub(crate) fn new(text: &'static str) -> Result<Entry> {
        let mut words = Words(text);
        let exact = match words.next() {
            "exact" => true,
            "inexact" => false,
            other => return Err(format!("`{other}` is neither `exact` nor `inexact`")),
        };
        let name = words.next();
        if !name.starts_with(|first: char| first.is_ascii_alphanumeric()) {
            return Err(format!("expected a rule's name, found `{name}`"));
        }
        words.expect(":")?;
        // Most entries end in a parenthesis, which spares them the search.
        let tail = text.bytes().rposition(|byte| byte == b')');
        let tail = tail.map_or("", |at| &text[at..]);
        Ok(Entry {
            family: tail.split_once("for OP in").map_or("", |(_, list)| list),
            name,
            exact,
            body: words.0.trim_ascii_start(),
            root: words.next(),
        })
    }

    /// Its rules: one, or one for each operation of its family, which comes with it.
    ///
    /// # Panics
    ///
    /// If the entry is malformed. A test parses the whole table.
    pub(crate) fn rules(&self) -> impl Iterator<Item = (Option<&'static str>, Rule)> {
        self.members().map(|member| (member, self.rule(member)))
    }

    /// As [`rules`](Self::rules), for an entry that may be malformed.
    pub(super) fn try_rules(&self) -> impl Iterator<Item = Result<(Option<&'static str>, Rule)>> {
        self.members()
            .map(|member| Ok((member, self.parse(member)?)))
    }

    /// Those of its rules that have `op` at their root.
    pub(super) fn rules_for(&self, op: Op) -> Vec<Rule> {
        let name = op.name();
        if self.root == name {
            self.rules().map(|(_, rule)| rule).collect()
        } else if self.root == PLACEHOLDER && self.members().any(|it| it == Some(name)) {
            vec![self.rule(Some(name))]
        } else {
            Vec::new()
        }
    }

    fn members(&self) -> impl Iterator<Item = Option<&'static str>> + use<> {
        let single = self.family.is_empty().then_some(None);
        self.family.split_ascii_whitespace().map(Some).chain(single)
    }

    fn rule(&self, member: Option<&'static str>) -> Rule {
        let rule = self.parse(member);
        rule.unwrap_or_else(|error| panic!("{error} in the rule `{}`", self.name))
    }

    fn parse(&self, member: Option<&'static str>) -> Result<Rule> {
        let parser = Parser {
            words: Words(self.body),
            member,
            pattern: Vec::with_capacity(MAX_NODES / 2),
        };
        parser.rule(self)
    }
}

/// The rest of a text, as words and punctuation.
#[derive(Clone, Copy)]
struct Words(&'static str);

impl Words {
    /// The next word or mark, which is empty at the end.
    fn next(&mut self) -> &'static str {
        let text = self.0.trim_ascii_start();
        let in_word =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
        let length = match text.as_bytes() {
            [] => 0,
            [b'=', b'>', ..] => 2,
            bytes => bytes.iter().take_while(|byte| in_word(byte)).count().max(1),
        };
        let (word, rest) = text.split_at(text.ceil_char_boundary(length));
        self.0 = rest;
        word
    }

    fn accept(&mut self, expected: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.next() == expected;
        if found {
            *self = ahead;
        }
        found
    }

    fn expect(&mut self, expected: &str) -> Result<()> {
        match self.next() {
            word if word == expected => Ok(()),
            "" => Err(format!("expected `{expected}` at the end")),
            word if expected.is_empty() => Err(format!("expected the end, found `{word}`")),
            word => Err(format!("expected `{expected}`, found `{word}`")),
        }
    }
}

/// What a name before a parenthesis can be.
#[derive(Clone, Copy)]
enum Callee {
    Op(Op),
    /// It holds what follows the definition's name.
    Definition(Words),
}

static CALLEES: LazyLock<FxHashMap<&str, Callee>> = LazyLock::new(|| {
    let ops = Op::ALL.iter().map(|&op| (op.name(), Callee::Op(op)));
    let definitions = statements(DEFINITIONS).map(|text| {
        let mut words = Words(text.trim_start_matches("let"));
        (words.next(), Callee::Definition(words))
    });
    ops.chain(definitions).collect()
});

/// The arguments of the definition that is being expanded.
type Scope<'a> = Option<&'a [(&'static str, Term)]>;

struct Parser {
    words: Words,
    /// The operation that the placeholder stands for.
    member: Option<&'static str>,
    pattern: Vec<Node>,
}

impl Parser {
    fn rule(mut self, entry: &Entry) -> Result<Rule> {
        self.node()?;
        self.words.expect("=>")?;
        let replacement = self.term(None)?;
        let conditions = if self.words.accept("if") {
            self.terms(None)?
        } else {
            Vec::new()
        };
        self.words.expect(self.member.map_or("", |_| "for"))?;
        let is_ranged = |(index, node): (NodeIndex, &Node)| {
            let varies = matches!(
                node,
                Node::Variable {
                    constant: false,
                    ..
                }
            );
            (varies && conditions.iter().any(|it| it.reads(index))).then_some(index)
        };
        Ok(Rule {
            name: entry.name,
            exact: entry.exact,
            ranged: (0..).zip(&self.pattern).filter_map(is_ranged).collect(),
            pattern: self.pattern,
            conditions,
            replacement,
        })
    }

    fn node(&mut self) -> Result<NodeIndex> {
        let index = self.pattern.len();
        if index == MAX_NODES {
            return Err(format!("a pattern has more than {MAX_NODES} nodes"));
        }
        let (mark, word) = match self.words.next() {
            mark @ ("once" | "#") => (mark, self.words.next()),
            word => ("", word),
        };
        if self.words.accept("(") {
            self.op_node(word, mark == "once")?;
        } else {
            let leaf = self.leaf(word, mark == "#")?;
            self.pattern.push(leaf);
        }
        Ok(index as NodeIndex)
    }

    fn op_node(&mut self, name: &str, once: bool) -> Result<()> {
        let Callee::Op(op) = self.callee(name)? else {
            return Err(format!("a pattern cannot use the definition `{name}`"));
        };
        let index = self.pattern.len();
        let mut operands = [0; Op::MAX_ARITY];
        self.pattern.push(Node::Op { op, once, operands });
        for (position, operand) in operands.iter_mut().enumerate().take(op.arity()) {
            if position > 0 {
                self.words.expect(",")?;
            }
            *operand = self.node()?;
        }
        self.pattern[index] = Node::Op { op, once, operands };
        self.words.expect(")")
    }

    fn leaf(&mut self, name: &'static str, constant: bool) -> Result<Node> {
        if let Some(literal) = literal(name) {
            return Ok(Node::Literal(literal));
        }
        if let Some(first) = self.variable(name) {
            return Ok(Node::Same(first));
        }
        let mut ty = None;
        if self.words.accept(":") {
            let word = self.words.next();
            let named = Type::from_name(word);
            ty = Some(named.ok_or_else(|| format!("`{word}` is not a type"))?);
        }
        Ok(Node::Variable { name, constant, ty })
    }

    fn variable(&self, word: &str) -> Option<NodeIndex> {
        let is_named = |node: &Node| matches!(node, Node::Variable { name, .. } if *name == word);
        Some(self.pattern.iter().position(is_named)? as NodeIndex)
    }

    fn callee(&self, word: &str) -> Result<Callee> {
        let name = self.member.filter(|_| word == PLACEHOLDER).unwrap_or(word);
        let callee = CALLEES.get(name).copied();
        callee.ok_or_else(|| format!("`{name}` is not an operation"))
    }

    fn terms(&mut self, scope: Scope) -> Result<Vec<Term>> {
        let mut terms = SmallVec::<[Term; Op::MAX_ARITY]>::new();
        loop {
            terms.push(self.term(scope)?);
            if !self.words.accept(",") {
                return Ok(terms.into_vec());
            }
        }
    }

    fn term(&mut self, scope: Scope) -> Result<Term> {
        let word = self.words.next();
        if !self.words.accept("(") {
            let named = || match scope {
                Some(arguments) => {
                    Some(arguments.iter().find(|(name, _)| *name == word)?.1.clone())
                }
                None => self.variable(word).map(Term::Variable),
            };
            let term = named().or_else(|| literal(word).map(Term::Literal));
            return term.ok_or_else(|| format!("`{word}` is not bound"));
        }
        let operands = self.terms(scope)?;
        self.words.expect(")")?;
        if let ("width", [Term::Variable(variable)]) = (word, &operands[..]) {
            return Ok(Term::Width(*variable));
        }
        match self.callee(word)? {
            Callee::Op(op) if op.arity() == operands.len() => Ok(Term::Op(op, operands.into())),
            Callee::Op(op) => Err(format!("`{word}` takes {} operands", op.arity())),
            Callee::Definition(definition) => self.expand(definition, operands),
        }
    }

    fn expand(&mut self, mut definition: Words, operands: Vec<Term>) -> Result<Term> {
        let mut arguments = Vec::with_capacity(operands.len());
        for operand in operands {
            definition.expect(if arguments.is_empty() { "(" } else { "," })?;
            arguments.push((definition.next(), operand));
        }
        definition.expect(")")?;
        definition.expect("=")?;
        let outer = std::mem::replace(&mut self.words, definition);
        let term = self.term(Some(&arguments));
        self.words = outer;
        term
    }
}

fn literal(word: &str) -> Option<Literal> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |rest| (-1, rest));
    if !digits.starts_with(|first: char| first.is_ascii_digit()) {
        return word.parse().ok().map(Literal::Bool);
    }
    let whole = match digits.strip_prefix("0x") {
        Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16),
        None => digits.parse(),
    };
    match whole {
        Ok(number) if word != "-0" => Some(Literal::Whole(sign * number)),
        _ => word.parse().ok().map(Literal::Float),
    }
}
