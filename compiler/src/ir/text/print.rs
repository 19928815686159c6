//! Writes a module as text. It copes with invalid modules, since those are the ones to look at.

use std::fmt::{self, Write};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use spirv::SelectionControl;

use super::declarations::{write_mode, write_source_loop, write_variable};
use super::tokens::{is_word_char, quoted};
use super::{JUMPS, SELECTION_HINTS};
use crate::ir::{
    Block, Def, FunctionId, Inst, Intrinsic, Jump, Loop, Module, Place, Position, SourceLoc,
    SourceTable, Switch, TripCount, Value, Values, VariableId,
};

/// With `{:#}`, the text also says where in the source each instruction comes from.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Names::new(self);
        writeln!(f, "stage {}", self.stage.short_name())?;
        let source = f.alternate().then_some(&*self.source);
        for (index, path) in source.iter().flat_map(|it| it.files.iter().enumerate()) {
            writeln!(f, "file {index} {}", quoted(path))?;
        }
        for mode in &self.modes {
            write_mode(f, mode)?;
            writeln!(f)?;
        }
        for (id, entry) in &self.loops {
            write!(f, "loop #{} ", id.as_u32())?;
            write_source_loop(f, entry)?;
            writeln!(f)?;
        }
        for (id, variable) in &self.variables {
            if !names.variables[id].is_empty() {
                write_variable(f, &names.variables[id], variable)?;
                writeln!(f)?;
            }
        }
        for id in self.functions.keys() {
            write!(f, "\n{}", Printer::print(self, &names, source, id)?.text)?;
        }
        Ok(())
    }
}

/// The first line of a function's `index`th statement. Statements are the instructions and the
/// jumps, in program order.
pub(in crate::ir) fn statement_text(module: &Module, function: FunctionId, index: usize) -> String {
    let names = Names::new(module);
    let printer = Printer::print(module, &names, None, function).ok();
    let line = printer.as_ref().and_then(|printer| {
        let start = *printer.statements.get(index)?;
        printer.text[start..].trim_start().lines().next()
    });
    line.unwrap_or_default().to_owned()
}

/// Distinct names that are each one token. A variable that no instruction names has none.
struct Names {
    variables: SecondaryMap<VariableId, String>,
    functions: SecondaryMap<FunctionId, String>,
}

impl Names {
    fn new(module: &Module) -> Names {
        let mut variables = SecondaryMap::new();
        let mut functions = SecondaryMap::new();
        let used = module.named_variables();
        let mut taken = FxHashMap::default();
        for (id, variable) in module.variables.iter().filter(|&(id, _)| used.contains(id)) {
            variables[id] = distinct_name(&variable.name, &mut taken);
        }
        taken.clear();
        for (id, function) in &module.functions {
            functions[id] = distinct_name(&function.name, &mut taken);
        }
        Names {
            variables,
            functions,
        }
    }
}

/// `taken` holds each name given so far, with the last suffix that was tried on it.
fn distinct_name(wish: &str, taken: &mut FxHashMap<String, u32>) -> String {
    let stem = match wish {
        "" => "_".to_owned(),
        _ => wish.replace(|c| !is_word_char(c), "_"),
    };
    let mut name = stem.clone();
    while taken.contains_key(&name) {
        let suffix = taken.entry(stem.clone()).or_default();
        *suffix += 1;
        name = format!("{stem}.{suffix}");
    }
    taken.insert(name.clone(), 0);
    name
}

struct Printer<'a> {
    names: &'a Names,
    /// Present if locations are to be printed.
    source: Option<&'a SourceTable>,
    values: &'a Values,
    numbers: FxHashMap<Value, usize>,
    text: String,
    depth: usize,
    /// Where each statement starts in the text.
    statements: Vec<usize>,
}

impl<'a> Printer<'a> {
    fn print(
        module: &'a Module,
        names: &'a Names,
        source: Option<&'a SourceTable>,
        id: FunctionId,
    ) -> Result<Self, fmt::Error> {
        let function = &module.functions[id];
        let mut printer = Printer {
            names,
            source,
            values: &function.values,
            numbers: FxHashMap::default(),
            text: format!("fn {}(", names.functions[id]),
            depth: 0,
            statements: Vec::new(),
        };
        printer.list(&function.body.params, Self::typed_value)?;
        printer.text.push(')');
        for (index, ty) in function.results.iter().enumerate() {
            write!(
                printer.text,
                "{} {ty}",
                if index == 0 { " ->" } else { "," }
            )?;
        }
        printer.block(&function.body, Jump::Return)?;
        printer.text.push('\n');
        Ok(printer)
    }

    fn value(&mut self, value: Value) -> fmt::Result {
        if let Some(constant) = self.values.as_constant(value) {
            return write!(self.text, "{constant}");
        }
        let next = self.numbers.len();
        write!(self.text, "%{}", self.numbers.entry(value).or_insert(next))
    }

    fn typed_value(&mut self, value: Value) -> fmt::Result {
        self.value(value)?;
        write!(self.text, ": {}", self.values.ty(value))
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = &'a T>,
        write: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result
    where
        T: Copy + 'a,
    {
        for (index, &item) in items.into_iter().enumerate() {
            self.text.push_str(if index > 0 { ", " } else { "" });
            write(self, item)?;
        }
        Ok(())
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("    ", self.depth));
    }

    fn position(&self, loc: SourceLoc) -> Option<Position> {
        self.source?.position(loc)
    }

    fn location(&mut self, loc: SourceLoc) -> fmt::Result {
        match self.position(loc) {
            Some(Position { file, line, column }) => write!(self.text, "!{file}:{line}:{column} "),
            None => Ok(()),
        }
    }

    fn jump_goes_unsaid(&self, block: &Block, usual: Jump) -> bool {
        block.jump == usual && block.args.is_empty() && self.position(block.jump_loc).is_none()
    }

    /// `usual` is the jump that goes without saying.
    fn block(&mut self, block: &'a Block, usual: Jump) -> fmt::Result {
        self.text.push_str(" {");
        self.depth += 1;
        for inst in &block.insts {
            self.statements.push(self.text.len());
            self.new_line();
            self.location(inst.loc(self.values))?;
            self.inst(inst)?;
        }
        self.statements.push(self.text.len());
        if !self.jump_goes_unsaid(block, usual) {
            self.new_line();
            self.location(block.jump_loc)?;
            self.text.extend(JUMPS.name(block.jump));
            self.text.extend(block.args.first().map(|_| ' '));
            self.list(&block.args, Self::value)?;
        }
        self.depth -= 1;
        self.new_line();
        self.text.write_char('}')
    }

    /// A block after the first, which is left out if it has nothing to say.
    fn optional_block(&mut self, keyword: &str, block: &'a Block, usual: Jump) -> fmt::Result {
        let is_bare = block.params.is_empty() && block.insts.is_empty();
        if is_bare && self.jump_goes_unsaid(block, usual) {
            self.statements.push(self.text.len() - 1);
            return Ok(());
        }
        write!(self.text, " {keyword}")?;
        if !block.params.is_empty() {
            self.text.push_str(" (");
            self.list(&block.params, Self::typed_value)?;
            self.text.push(')');
        }
        self.block(block, usual)
    }

    fn inst(&mut self, inst: &'a Inst) -> fmt::Result {
        match inst {
            Inst::Op(_) | Inst::Load { .. } | Inst::Call(_) => {
                self.list(inst.results(), Self::value)?;
            }
            _ => self.list(inst.results(), Self::typed_value)?,
        }
        self.text.extend(inst.results().first().map(|_| " = "));
        match inst {
            Inst::Op(value) => self.operation(*value),
            Inst::Load { place, .. } => self.place("load", place),
            Inst::Store { place, value, .. } => {
                self.place("store", place)?;
                self.text.push_str(", ");
                self.value(*value)
            }
            Inst::Clear(variable, _) => self.place("clear", &Place::whole(*variable)),
            Inst::Call(call) => {
                write!(self.text, "call {}(", self.names.functions[call.function])?;
                self.list(&call.args, Self::value)?;
                self.text.write_char(')')
            }
            Inst::Intrinsic(intrinsic) => self.intrinsic(intrinsic),
            Inst::If(it) => {
                self.selection("if", it.hint, it.condition)?;
                self.block(&it.then, Jump::Merge)?;
                self.optional_block("else", &it.otherwise, Jump::Merge)
            }
            Inst::Switch(it) => self.switch(it),
            Inst::Loop(it) => self.repetition(it),
        }
    }

    fn operation(&mut self, value: Value) -> fmt::Result {
        let Def::Op(operation) = &self.values[value] else {
            return self.text.write_char('?');
        };
        let exact = if operation.exact { "exact " } else { "" };
        write!(self.text, "{exact}{} ", operation.op.name())?;
        self.list(operation.args(), Self::value)
    }

    fn place(&mut self, keyword: &str, place: &Place) -> fmt::Result {
        let name = &self.names.variables[place.variable];
        write!(self.text, "{keyword} @{name}")?;
        place.path.iter().try_for_each(|&step| {
            self.text.push('[');
            self.value(step)?;
            self.text.write_char(']')
        })
    }

    fn intrinsic(&mut self, intrinsic: &'a Intrinsic) -> fmt::Result {
        match &intrinsic.place {
            Some(place) => self.place(intrinsic.kind.name(), place)?,
            None => self.text.push_str(intrinsic.kind.name()),
        }
        if let Some(sampler) = intrinsic.sampler {
            write!(self.text, " with @{}", self.names.variables[sampler])?;
        }
        for group in intrinsic.operands.chunk_by(|a, b| a.role == b.role) {
            write!(self.text, " {}(", group[0].role.name())?;
            self.list(group.iter().map(|operand| &operand.value), Self::value)?;
            self.text.push(')');
        }
        Ok(())
    }

    fn selection(&mut self, keyword: &str, hint: SelectionControl, value: Value) -> fmt::Result {
        for word in [keyword].into_iter().chain(SELECTION_HINTS.name(hint)) {
            write!(self.text, "{word} ")?;
        }
        self.value(value)
    }

    fn switch(&mut self, switch: &'a Switch) -> fmt::Result {
        self.selection("switch", switch.hint, switch.selector)?;
        for case in &switch.cases {
            self.text.push_str(" case ");
            self.list(&case.labels, |this, label| {
                write!(this.text, "{}", label.cast_signed())
            })?;
            self.block(&case.block, Jump::Leave)?;
        }
        self.text.push_str(" default");
        self.block(&switch.default, Jump::Leave)
    }

    fn repetition(&mut self, it: &'a Loop) -> fmt::Result {
        self.text.push_str("loop");
        if let Some(source) = it.source {
            write!(self.text, " #{}", source.as_u32())?;
        }
        if it.trips != TripCount::Unknown {
            write!(self.text, " {}", it.trips)?;
        }
        for (hint, number) in it.hints.iter() {
            write!(self.text, " {}", hint.name())?;
            number.map_or(Ok(()), |number| write!(self.text, " {number}"))?;
        }
        for (index, (&param, &first)) in it.body.params.iter().zip(&it.init).enumerate() {
            self.text.push_str(if index == 0 { " (" } else { ", " });
            self.value(param)?;
            self.text.push_str(" = ");
            self.value(first)?;
        }
        self.text.extend(it.init.first().map(|_| ')'));
        self.block(&it.body, Jump::Continue)?;
        self.optional_block("continuing", &it.continuing, Jump::Repeat)
    }
}
