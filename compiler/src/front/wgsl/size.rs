//! Refuses text on which naga would run out of stack or memory, which would end the whole run.

use rustc_hash::FxHashMap;

use super::Result;
use super::diagnostics::File;
use super::tokens::tokens;
use crate::limits;

pub(super) fn check(file: &File<'_>) -> Result<()> {
    check_nesting(file)?;
    check_constants(file)
}

/// A bound on the depth of the syntax inside one pair of brackets.
#[derive(Default)]
struct Depth {
    /// The operators and `else`s of the current argument or statement. Each may nest the others.
    links: usize,
    /// The deepest of the brackets in it.
    inner: usize,
    /// The deepest of those that came before it.
    earlier: usize,
}

impl Depth {
    fn so_far(&self) -> usize {
        self.earlier.max(self.links + self.inner)
    }

    fn start_next(&mut self) {
        *self = Depth {
            earlier: self.so_far(),
            ..Depth::default()
        };
    }
}

/// naga limits how brackets nest, but recurses without a limit along a chain such as `a + b + c`,
/// and along declarations that use one another.
fn check_nesting(file: &File<'_>) -> Result<()> {
    let is_operator = |token: &str| token.len() == 1 && "+-*/%&|^<>=!~.".contains(token);
    let mut outer = Vec::new();
    let mut depth = Depth::default();
    let mut declarations = 0;
    let mut previous = "";
    for (count, (offset, token)) in (1..).zip(tokens(file.unit.text)) {
        if previous == "}" && token != "else" {
            depth.start_next();
        }
        match token {
            "(" | "[" | "{" => outer.push(std::mem::take(&mut depth)),
            ")" | "]" | "}" => {
                let inner = depth.so_far();
                depth = outer.pop().unwrap_or_default();
                depth.inner = depth.inner.max(inner);
                depth.links += usize::from(token == "]");
            }
            "," | ";" => depth.start_next(),
            "alias" | "const" | "fn" | "override" | "struct" | "var" if outer.is_empty() => {
                declarations += 1;
            }
            "else" => depth.links += 1,
            _ => depth.links += usize::from(is_operator(token) && !is_operator(previous)),
        }
        previous = token;
        let line = || Some(file.position(offset)[0]);
        limits::check_at(limits::WGSL_TOKENS, count, line)?;
        limits::check_at(limits::WGSL_DECLARATIONS, declarations, line)?;
        limits::check_at(limits::WGSL_CHAIN, depth.so_far(), line)?;
    }
    Ok(())
}

/// The tokens of a `const` declaration after its name.
type Definition<'a> = Vec<&'a str>;

/// naga copies a constant into each one that is made of it, so a few lines can double it to any size.
fn check_constants(file: &File<'_>) -> Result<()> {
    let mut all = Vec::new();
    let mut sizes = Sizes::default();
    let mut braces = 0_isize;
    let mut tokens = tokens(file.unit.text);
    while let Some((offset, token)) = tokens.next() {
        braces += isize::from(token == "{") - isize::from(token == "}");
        if token == "const"
            && let Some((_, name)) = tokens.next()
        {
            let rest = tokens.by_ref().map(|(_, token)| token);
            let definition: Definition<'_> = rest.take_while(|&token| token != ";").collect();
            if braces == 0 {
                sizes.pending.insert(name, definition.clone());
                // It bounds the recursion below, even where brackets do not match.
                limits::WGSL_DECLARATIONS.check(sizes.pending.len())?;
            }
            all.push((offset, name, definition));
        }
    }
    for (offset, name, definition) in all {
        let size = sizes.of_definition(&definition);
        limits::check_at(limits::CONSTANTS, size, || Some(file.position(offset)[0]))?;
        // Scopes are not told apart, so a name stands for the largest constant that has had it.
        let size = size.max(sizes.of_name(name));
        sizes.known.insert(name, size);
    }
    Ok(())
}

/// Estimates of the scalars in constants.
#[derive(Default)]
struct Sizes<'a> {
    /// Those of the module's scope, which can be used before they are declared.
    pending: FxHashMap<&'a str, Definition<'a>>,
    known: FxHashMap<&'a str, usize>,
}

impl<'a> Sizes<'a> {
    fn of_name(&mut self, name: &'a str) -> usize {
        if let Some(definition) = self.pending.remove(name) {
            let size = self.of_definition(&definition);
            self.known.insert(name, size);
        }
        self.known.get(name).copied().unwrap_or(1)
    }

    /// Each argument is as large as the largest constant that it names.
    fn of_definition(&mut self, definition: &[&'a str]) -> usize {
        let arguments = definition.split(|&token| token == ",");
        let sizes = arguments.map(|argument| argument.iter().map(|it| self.of_name(it)).max());
        sizes.flatten().fold(0, usize::saturating_add)
    }
}
