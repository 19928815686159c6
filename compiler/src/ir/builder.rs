//! Builds a function from top to bottom.
//!
//! A construct is built from the inside: open a block, fill it, close it, and then hand the
//! closed blocks to [`Builder::push_if`], [`Builder::push_switch`] or [`Builder::push_loop`].

use std::mem;

use snout_spirv::Note;
use spirv::SelectionControl;

use super::{
    Block, Call, Case, Constant, Findings, Function, FunctionId, If, Inst, Intrinsic,
    IntrinsicKind, Jump, Loop, LoopHints, LoopId, Op, Operand, Operation, Place, Role, SourceLoc,
    Switch, TripCount, Type, Value, Values, VariableId,
};

#[derive(Default)]
pub(crate) struct Builder {
    pub(crate) values: Values,
    /// Whether operations on constants give constants, and emit nothing.
    pub(crate) folds: bool,
    /// Whether new operations are exact.
    pub(crate) exact: bool,
    /// Whether arithmetic on singles is done in halves, as a phone does it for `mediump`.
    pub(crate) relaxed: bool,
    /// Where new instructions come from.
    pub(crate) loc: SourceLoc,
    /// The instructions of all open blocks, so that each block is allocated once, at its size.
    insts: Vec<Inst>,
    current: OpenBlock,
    enclosing: Vec<OpenBlock>,
}

#[derive(Default)]
struct OpenBlock {
    /// All but its instructions.
    block: Block,
    /// Where those start among the builder's.
    start: usize,
    /// It has its jump, so whatever is emitted from now on is dead, and dropped.
    ended: bool,
}

impl Builder {
    /// Goes on with the values of an existing function, in a new outermost block.
    pub(crate) fn resume(values: Values) -> Builder {
        Builder {
            values,
            ..Builder::default()
        }
    }

    /// Makes room for so many more instructions, and their values.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.insts.reserve(count);
        self.values.reserve(count);
    }

    /// Adds a parameter to the open block.
    pub(crate) fn param(&mut self, ty: Type) -> Value {
        let value = self.values.opaque(ty);
        self.current.block.params.push(value);
        value
    }

    pub(crate) fn ty(&self, value: Value) -> Type {
        self.values.ty(value)
    }

    pub(crate) fn constant(&mut self, constant: impl Into<Constant>) -> Value {
        self.values.constant(constant)
    }

    pub(crate) fn op(&mut self, op: Op, args: &[Value]) -> Value {
        if self.relaxed {
            self.relaxed_op(op, args)
        } else {
            self.plain_op(op, args)
        }
    }

    /// A single rounded to the nearest half, as a single. Any other value stays as it is.
    pub(crate) fn relax(&mut self, value: Value) -> Value {
        if self.ty(value) != Type::F32 || self.widened_half(value).is_some() {
            return value;
        }
        let half = self.plain_op(Op::F2F16, &[value]);
        self.plain_op(Op::F2F32, &[half])
    }

    /// The half that a single was made from, if it was.
    fn widened_half(&self, single: Value) -> Option<Value> {
        let operation = self.values.as_operation(single)?;
        let operand = operation.args()[0];
        (operation.op == Op::F2F32 && self.ty(operand) == Type::F16).then_some(operand)
    }

    fn relaxed_op(&mut self, op: Op, args: &[Value]) -> Value {
        if op.conversion().is_some() {
            let converted = self.plain_op(op, args);
            return self.relax(converted);
        }
        if !op.computes_on_floats() || self.ty(args[0]) != Type::F32 {
            return self.plain_op(op, args);
        }
        let mut halves = args.to_vec();
        for arg in &mut halves {
            if self.ty(*arg) == Type::F32 {
                let known = self.widened_half(*arg);
                *arg = known.unwrap_or_else(|| self.plain_op(Op::F2F16, &[*arg]));
            }
        }
        let result = self.plain_op(op, &halves);
        match self.ty(result) {
            Type::F16 => self.plain_op(Op::F2F32, &[result]),
            _ => result,
        }
    }

    fn plain_op(&mut self, op: Op, args: &[Value]) -> Value {
        let operation = Operation::new(op, args, self.exact);
        if self.folds
            && let Some(constant) = self.values.evaluate(&operation)
        {
            return self.constant(constant);
        }
        let value = self.values.operation(operation);
        self.values.set_loc(value, self.loc);
        self.push(Inst::Op(value));
        value
    }

    /// `choices[index]`, or `outside` if there is no such choice.
    pub(crate) fn pick(&mut self, choices: &[Value], index: Value, outside: Value) -> Value {
        let Some((&first, rest)) = choices.split_first() else {
            return outside;
        };
        let inside = (1u32..).zip(rest).fold(first, |others, (i, &choice)| {
            let number = self.constant(i);
            let chosen = self.op(Op::IEq, &[index, number]);
            self.op(Op::Select, &[chosen, choice, others])
        });
        // In this form the last select folds away if the index is known to be in range.
        let count = self.constant(choices.len() as u32);
        let is_inside = self.op(Op::ULt, &[index, count]);
        self.op(Op::Select, &[is_inside, inside, outside])
    }

    pub(crate) fn load(&mut self, place: Place, ty: Type) -> Value {
        let result = self.values.opaque(ty);
        self.values.set_loc(result, self.loc);
        self.push(Inst::Load { result, place });
        result
    }

    pub(crate) fn store(&mut self, place: Place, value: Value) {
        let loc = self.loc;
        self.push(Inst::Store { place, value, loc });
    }

    pub(crate) fn clear(&mut self, variable: VariableId) {
        self.push(Inst::Clear(variable, self.loc));
    }

    pub(crate) fn call(
        &mut self,
        function: FunctionId,
        args: Vec<Value>,
        results: &[Type],
    ) -> Vec<Value> {
        self.push_with_results(results, |results, loc| {
            Inst::Call(Box::new(Call {
                function,
                args,
                results,
                loc,
            }))
        })
    }

    pub(crate) fn intrinsic(
        &mut self,
        kind: IntrinsicKind,
        place: Option<Place>,
        operands: Vec<Operand>,
        results: &[Type],
    ) -> Vec<Value> {
        self.intrinsic_with_sampler(kind, place, None, operands, results)
    }

    pub(crate) fn intrinsic_with_sampler(
        &mut self,
        kind: IntrinsicKind,
        place: Option<Place>,
        sampler: Option<VariableId>,
        operands: Vec<Operand>,
        results: &[Type],
    ) -> Vec<Value> {
        self.push_with_results(results, |results, loc| {
            Inst::Intrinsic(Box::new(Intrinsic {
                kind,
                place,
                sampler,
                operands,
                results,
                loc,
            }))
        })
    }

    /// Adds a note for the invocations in which `condition` holds, or else for all.
    pub(crate) fn note(&mut self, note: Note, site: u32, condition: Option<Value>, data: &[Value]) {
        let condition = condition.unwrap_or_else(|| self.constant(true));
        let first = [self.constant(note as u32), self.constant(site), condition];
        let role = Role::Data;
        let all = first.iter().chain(data);
        let operands = all.map(|&value| Operand { role, value }).collect();
        self.intrinsic(IntrinsicKind::Note, None, operands, &[]);
    }

    /// Adds a note that does nothing, so that coverage counts this place even if it has no code.
    pub(crate) fn mark(&mut self) {
        self.note(Note::Site, Note::NO_SITE, None, &[]);
    }

    /// Starts a block inside the open one.
    pub(crate) fn open_block(&mut self) {
        self.enclosing.push(mem::take(&mut self.current));
        self.current.start = self.insts.len();
    }

    /// Ends the open block early, unless it has ended already.
    pub(crate) fn jump(&mut self, jump: Jump, args: Vec<Value>) {
        self.end(jump, args, self.loc);
    }

    fn end(&mut self, jump: Jump, args: Vec<Value>, loc: SourceLoc) {
        if !mem::replace(&mut self.current.ended, true) {
            self.current.block.jump = jump;
            self.current.block.args = args;
            self.current.block.jump_loc = loc;
        }
    }

    /// Returns the open block, ended with this jump unless it has one, and goes back outside it.
    pub(crate) fn close_block(&mut self, jump: Jump, args: Vec<Value>) -> Block {
        self.end(jump, args, SourceLoc::NONE);
        self.current.block.insts = match self.enclosing.is_empty() {
            true => mem::take(&mut self.insts),
            false => self.insts.split_off(self.current.start),
        };
        let outer = self.enclosing.pop().unwrap_or_default();
        mem::replace(&mut self.current, outer).block
    }

    pub(crate) fn push_if(
        &mut self,
        condition: Value,
        then: Block,
        otherwise: Block,
        results: &[Type],
    ) -> Vec<Value> {
        self.push_with_results(results, |results, loc| {
            Inst::If(Box::new(If {
                condition,
                then,
                otherwise,
                results,
                hint: SelectionControl::NONE,
                loc,
            }))
        })
    }

    pub(crate) fn push_switch(
        &mut self,
        selector: Value,
        cases: Vec<Case>,
        default: Block,
        results: &[Type],
    ) -> Vec<Value> {
        self.push_with_results(results, |results, loc| {
            Inst::Switch(Box::new(Switch {
                selector,
                cases,
                default,
                results,
                hint: SelectionControl::NONE,
                loc,
            }))
        })
    }

    /// Adds a loop that carries its state in variables, as the front end's do.
    pub(crate) fn push_loop(&mut self, source: Option<LoopId>, body: Block, continuing: Block) {
        self.push(Inst::Loop(Box::new(Loop {
            source,
            trips: TripCount::Unknown,
            findings: Findings::default(),
            hints: LoopHints::default(),
            init: Vec::new(),
            body,
            continuing,
            results: Vec::new(),
            loc: self.loc,
        })));
    }

    /// Gives a hint to the `if` or `switch` that was just added.
    pub(crate) fn hint_selection(&mut self, hint: SelectionControl) {
        match self.latest() {
            Some(Inst::If(it)) => it.hint = hint,
            Some(Inst::Switch(it)) => it.hint = hint,
            _ => {}
        }
    }

    /// Gives hints to the loop that was just added.
    pub(crate) fn hint_loop(&mut self, hints: LoopHints) {
        if let Some(Inst::Loop(it)) = self.latest() {
            it.hints = hints;
        }
    }

    /// The instruction that was just added, unless it was dropped as dead.
    fn latest(&mut self) -> Option<&mut Inst> {
        let OpenBlock { start, ended, .. } = self.current;
        self.insts[start..].last_mut().filter(|_| !ended)
    }

    /// Adds an instruction that is complete, and keeps its own location.
    pub(crate) fn push(&mut self, inst: Inst) {
        if !self.current.ended {
            self.insts.push(inst);
        }
    }

    pub(crate) fn has_emitted(&self) -> bool {
        self.insts.len() > self.current.start
    }

    /// Takes what was emitted into the open block so far.
    pub(crate) fn take_emitted(&mut self) -> impl Iterator<Item = Inst> {
        self.insts.drain(self.current.start..)
    }

    fn push_with_results(
        &mut self,
        types: &[Type],
        make: impl FnOnce(Vec<Value>, SourceLoc) -> Inst,
    ) -> Vec<Value> {
        let results: Vec<Value> = types.iter().map(|&ty| self.values.opaque(ty)).collect();
        self.push(make(results.clone(), self.loc));
        results
    }

    /// The function, which returns `returned` if control reaches the end of its body.
    pub(crate) fn finish(mut self, name: String, returned: Vec<Value>) -> Function {
        debug_assert!(self.enclosing.is_empty(), "a block of {name} is still open");
        Function {
            name,
            results: returned.iter().map(|&value| self.ty(value)).collect(),
            body: self.close_block(Jump::Return, returned),
            values: self.values,
        }
    }
}
