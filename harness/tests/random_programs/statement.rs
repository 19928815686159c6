//! Random statements.

use crate::program::{ARRAY_LENGTH, Generator, Type, Variable};

/// The jumps that are allowed at some point.
#[derive(Clone, Copy, Default)]
struct Jumps {
    can_break: bool,
    can_continue: bool,
}

const IN_LOOP: Jumps = Jumps {
    can_break: true,
    can_continue: true,
};

impl Generator {
    /// The statements of a function, nested at most `depth` deep.
    pub(crate) fn statements(&mut self, depth: u32) {
        self.sequence(depth, Jumps::default());
    }

    /// Ends by observing the variables that it declared and some others, so that little is dead.
    fn sequence(&mut self, depth: u32, jumps: Jumps) {
        let outer = self.variables.len();
        for _ in 0..self.rng.u32(1..3 + 2 * depth) {
            self.statement(depth, jumps);
        }
        for (index, variable) in self.variables.clone().iter().enumerate() {
            if variable.is_writable
                && self.rng.u8(..8) < if index < outer { depth as u8 * 2 } else { 6 }
            {
                let place = self.place(variable);
                self.observe(&place, variable.ty);
            }
        }
        self.variables.truncate(outer);
    }

    fn block(&mut self, head: String, depth: u32, jumps: Jumps) {
        self.open(head);
        if self.rng.u8(..3) == 0 {
            self.assignment();
        } else {
            self.sequence(depth - 1, jumps);
        }
        if self.rng.u8(..12) == 0 {
            self.jump(jumps);
        }
        self.close();
    }

    fn statement(&mut self, depth: u32, jumps: Jumps) {
        match self.rng.u8(..if depth == 0 { 10 } else { 17 }) {
            0..=1 => self.declaration(),
            2..=5 => self.assignment(),
            6 => {
                let (word, value) = (self.word(), self.expression(Type::Uint, 2));
                self.line(format!("{word} = {value};"));
            }
            7 => self.call(),
            8..=9 => {
                let condition = self.expression(Type::Bool, 2);
                self.open(format!("if ({condition})"));
                self.jump(jumps);
                self.close();
            }
            10..=12 => {
                let condition = self.expression(Type::Bool, 2);
                self.block(format!("if ({condition})"), depth, jumps);
                if self.rng.bool() {
                    self.block("else".to_owned(), depth, jumps);
                }
            }
            13 => self.switch(depth, jumps),
            _ => self.repetition(depth),
        }
    }

    pub(crate) fn declaration(&mut self) {
        let (name, ty) = (self.name("v"), self.any_type());
        let is_indexed = self.rng.u8(..3) == 0;
        let (count, depth) = if is_indexed {
            (ARRAY_LENGTH, 1)
        } else {
            (1, 3)
        };
        let is_table = self.rng.u8(..4) == 0;
        let mut part = || {
            if is_table {
                self.literal(ty)
            } else {
                self.expression(ty, depth)
            }
        };
        let parts = (0..count).map(|_| part()).collect::<Vec<_>>().join(", ");
        let type_name = match (is_indexed, self.rng.bool()) {
            (false, _) => ty.name().to_owned(),
            (true, true) => format!("{}{ARRAY_LENGTH}", ty.vector()),
            (true, false) => format!("{}[{ARRAY_LENGTH}]", ty.name()),
        };
        self.line(format!("{type_name} {name} = {type_name}({parts});"));
        self.variables.push(Variable {
            name,
            ty,
            is_indexed,
            is_writable: true,
        });
    }

    fn assignment(&mut self) {
        let ty = self.any_type();
        if let Some(variable) = self.variable(ty, true) {
            let operator = if ty == Type::Bool {
                "="
            } else {
                self.pick(&["=", "=", "+=", "*="])
            };
            let depth = self.rng.u32(..4);
            let (place, value) = (self.place(&variable), self.expression(ty, depth));
            self.line(format!("{place} {operator} {value};"));
        }
    }

    fn call(&mut self) {
        let Some(function) = self.rng.choice(&self.functions).cloned() else {
            return;
        };
        let mut args = Vec::new();
        for &(ty, is_inout) in &function.params {
            let mut arg = self.expression(ty, 1);
            // A variable for each, since the order in which results are copied out is not defined.
            if is_inout {
                let name = self.name("a");
                self.line(format!("{} {name} = {arg};", ty.name()));
                self.declare(name.clone(), ty, true);
                arg = name;
            }
            args.push(arg);
        }
        let name = self.name("r");
        self.line(format!(
            "{} {name} = {}({});",
            function.result.name(),
            function.name,
            args.join(", ")
        ));
        self.declare(name, function.result, true);
    }

    fn jump(&mut self, jumps: Jumps) {
        match (self.rng.u8(..5), self.result) {
            (0..=1, _) if jumps.can_break => self.line("break;"),
            (2..=3, _) if jumps.can_continue => self.line("continue;"),
            (_, Some(ty)) => {
                let value = self.expression(ty, 1);
                self.line(format!("return {value};"));
            }
            (4, None) if jumps.can_continue => self.line("words[id][0] ^= hash; return;"),
            _ => self.line("hash++;"),
        }
    }

    fn switch(&mut self, depth: u32, jumps: Jumps) {
        let selector = self.expression(Type::Int, 2);
        let mut labels = ["case 0:", "case 1:", "case 2:", "case 3:", "default:"];
        self.rng.shuffle(&mut labels);
        let can_break = true;
        self.open(format!("switch ({selector} & 3)"));
        for label in &labels[..self.rng.usize(1..=4)] {
            self.block((*label).to_owned(), depth, Jumps { can_break, ..jumps });
            if self.rng.u8(..3) != 0 {
                self.line("break;");
            }
        }
        self.close();
    }

    /// A loop that ends within a few trips, or now and then too many to unroll.
    fn repetition(&mut self, depth: u32) {
        let outer = self.variables.len();
        let (i, input) = (self.name("i"), self.expression(Type::Int, 1));
        let most = if depth == 1 && self.result.is_none() && self.rng.bool() {
            40
        } else {
            5
        };
        let count = self.rng.u32(..most);
        let limit = match self.rng.u8(..5) {
            0 => format!("({input} & 3)"),
            1 => format!("min({input}, {count})"),
            _ => count.to_string(),
        };
        self.declare(i.clone(), Type::Int, false);
        match self.rng.u8(..6) {
            0 => {
                self.line(format!("int {i} = 0;"));
                self.block("do".to_owned(), depth, IN_LOOP);
                self.line(format!("while (++{i} < {limit});"));
            }
            1 => {
                self.line(format!("int {i} = {limit};"));
                self.block(format!("while ({i} > 0 && {i}-- != 77)"), depth, IN_LOOP);
            }
            2 => self.block(
                format!("for (int {i} = {input} & 15; {i} != 0; {i} >>= 1)"),
                depth,
                IN_LOOP,
            ),
            3 => self.block(
                format!("for (int {i} = 1; {i} < {count} + 3; {i} *= 2)"),
                depth,
                IN_LOOP,
            ),
            _ => self.block(
                format!("for (int {i} = 0; {i} < {limit}; {i}++)"),
                depth,
                IN_LOOP,
            ),
        }
        self.variables.truncate(outer);
    }
}
