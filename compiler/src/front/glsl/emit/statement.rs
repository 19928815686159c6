//! Statements.

use super::watched::is_counted;
use super::{Emit, Emitter};
use crate::front::glsl::hir::{self, Case, ExprId, Stmt};
use crate::front::glsl::span::Span;
use crate::ir::edit::enclose;
use crate::ir::{self, Block, IntrinsicKind, Jump, Op, SourceLoc, Value};

/// What a `break` can refer to.
#[derive(Clone, Copy)]
pub(super) enum Enclosing {
    Loop,
    Switch,
}

fn empty(jump: Jump) -> Block {
    Block::jumping(jump, Vec::new())
}

impl Emitter<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) -> Emit {
        statements
            .iter()
            .try_for_each(|statement| self.statement(statement, true))
    }

    /// A value that it declares `is_visible` to all uses of the variable unless it is in a case.
    fn statement(&mut self, statement: &Stmt, is_visible: bool) -> Emit {
        let outer = self.b.loc;
        self.locate(self.span_of(statement));
        if is_counted(statement) {
            self.mark();
        }
        match statement {
            Stmt::Expr(expr) => _ = self.expression(*expr)?,
            Stmt::Declare(id, value) => {
                let value = value.map(|value| self.expression(value)).transpose()?;
                self.declare(*id, value, is_visible)?;
            }
            Stmt::If {
                condition,
                accept,
                reject,
                hint,
            } => {
                self.if_statement(*condition, accept, reject)?;
                self.b.hint_selection(*hint);
            }
            Stmt::Loop(it) => self.loop_statement(it)?,
            Stmt::Switch {
                selector,
                cases,
                hint,
            } => {
                self.switch(*selector, cases)?;
                self.b.hint_selection(*hint);
            }
            Stmt::Return(value, _) => self.return_statement(*value)?,
            Stmt::Continue(_) => self.b.jump(Jump::Continue, Vec::new()),
            Stmt::Break(_) => match self.frame.enclosing.last() {
                Some(Enclosing::Switch) => self.b.jump(Jump::Leave, Vec::new()),
                _ => self.b.jump(Jump::Break, Vec::new()),
            },
            Stmt::Discard(_) => self.b.jump(Jump::Discard, Vec::new()),
            Stmt::Demote(_) => {
                _ = self
                    .b
                    .intrinsic(IntrinsicKind::Demote, None, Vec::new(), &[])
            }
        }
        self.b.loc = outer;
        Ok(())
    }

    /// A branch is where the expression that decides it is.
    pub(super) fn span_of(&self, statement: &Stmt) -> Span {
        match *statement {
            Stmt::Expr(expr)
            | Stmt::If {
                condition: expr, ..
            }
            | Stmt::Switch { selector: expr, .. } => self.unit[expr].span,
            Stmt::Declare(id, _) => self.unit[id].span,
            Stmt::Loop(ref it) => it.span,
            Stmt::Break(span)
            | Stmt::Continue(span)
            | Stmt::Return(_, span)
            | Stmt::Discard(span)
            | Stmt::Demote(span) => span,
        }
    }

    /// A block with what `fill` emits, which ends in `jump` if control gets that far.
    fn block(&mut self, jump: Jump, fill: impl FnOnce(&mut Self) -> Emit) -> Emit<Block> {
        self.b.open_block();
        fill(self)?;
        Ok(self.b.close_block(jump, Vec::new()))
    }

    fn if_statement(&mut self, condition: ExprId, accept: &[Stmt], reject: &[Stmt]) -> Emit {
        let condition = self.scalar(condition)?;
        let known = self
            .b
            .values
            .as_constant(condition)
            .map(ir::Constant::is_true);
        let was_ruled_out = self.frame.is_ruled_out;
        self.frame.is_ruled_out = was_ruled_out || known == Some(false);
        let then = self.block(Jump::Merge, |e| e.statements(accept))?;
        self.frame.is_ruled_out = was_ruled_out || known == Some(true);
        let otherwise = self.block(Jump::Merge, |e| e.statements(reject))?;
        self.frame.is_ruled_out = was_ruled_out;
        self.b.push_if(condition, then, otherwise, &[]);
        Ok(())
    }

    fn loop_statement(&mut self, it: &hir::Loop) -> Emit {
        let id = self.frame.take_loop();
        self.frame.enclosing.push(Enclosing::Loop);
        let mut body = self.block(Jump::Continue, |e| {
            e.break_unless(it.condition.filter(|_| it.tests_first))?;
            e.statements(&it.body)
        })?;
        self.frame.enclosing.pop();
        if !it.tests_first {
            self.test_last(&mut body, it.condition)?;
        }
        let continuing = self.block(Jump::Repeat, |e| {
            it.step.map_or(Ok(()), |step| e.expression(step).map(drop))
        })?;
        self.b.push_loop(Some(id), body, continuing);
        self.b.hint_loop(it.hints);
        Ok(())
    }

    /// A continue block cannot leave its loop, so a `do` loop tests at the end of its body. Each
    /// `continue` goes to that one test, where a subgroup must be together again.
    fn test_last(&mut self, body: &mut Block, condition: Option<ExprId>) -> Emit {
        if body.has_exit(Jump::Continue) {
            let values = &mut self.b.values;
            enclose(body, Jump::Continue, &[], values, SourceLoc::NONE);
            let test = self.block(Jump::Continue, |e| e.break_unless(condition))?;
            body.insts.extend(test.insts);
        }
        Ok(())
    }

    fn break_unless(&mut self, condition: Option<ExprId>) -> Emit {
        let Some(condition) = condition else {
            return Ok(());
        };
        self.spend(1)?;
        let condition = self.scalar(condition)?;
        self.b
            .push_if(condition, empty(Jump::Merge), empty(Jump::Break), &[]);
        Ok(())
    }

    /// The IR's cases do not fall through, so each run of cases that do becomes one.
    fn switch(&mut self, selector: ExprId, cases: &[Case]) -> Emit {
        let selector = self.scalar(selector)?;
        let mut labelled = Vec::new();
        let mut default = empty(Jump::Leave);
        self.frame.enclosing.push(Enclosing::Switch);
        for run in runs_of(cases) {
            let block = self.block(Jump::Leave, |e| e.run_of_cases(selector, run))?;
            if run.iter().any(|case| case.is_default) {
                default = block;
            } else {
                let labels = run
                    .iter()
                    .flat_map(|case| case.values.iter().copied())
                    .collect();
                labelled.push(ir::Case { labels, block });
            }
        }
        self.frame.enclosing.pop();
        self.b.push_switch(selector, labelled, default, &[]);
        Ok(())
    }

    /// Each case of a run is guarded by whether control entered the run at it or before it.
    fn run_of_cases(&mut self, selector: Value, run: &[Case]) -> Emit {
        let Some((last, guarded)) = run.split_last() else {
            return Ok(());
        };
        let default = run
            .iter()
            .position(|case| case.is_default)
            .unwrap_or(run.len());
        let mut guards = vec![selector; guarded.len()];
        // Before the default, the selector is one of the labels so far.
        let mut entered = None;
        for (guard, case) in guards.iter_mut().zip(&run[..default]) {
            *guard = self.matches_or(selector, case, entered);
            entered = Some(*guard);
        }
        // From the default on, it is none of the labels still to come.
        let mut later = None;
        for index in (default..guarded.len()).rev() {
            let matches = self.matches_or(selector, &run[index + 1], later);
            later = Some(matches);
            guards[index] = self.b.op(Op::Not, &[matches]);
        }
        for (case, guard) in guarded.iter().zip(guards) {
            let then = self.block(Jump::Merge, |e| e.case_body(case))?;
            // It is no branch of the source.
            let switch = std::mem::take(&mut self.b.loc);
            self.b.push_if(guard, then, empty(Jump::Merge), &[]);
            self.b.loc = switch;
        }
        self.case_body(last)
    }

    fn matches_or(&mut self, selector: Value, case: &Case, mut any: Option<Value>) -> Value {
        for &label in &case.values {
            let matches = self.is_index(selector, label);
            any = Some(any.map_or(matches, |any| self.b.op(Op::Or, &[any, matches])));
        }
        any.unwrap_or_else(|| self.b.constant(false))
    }

    /// The cases share one scope, so a later one may use a variable that this one declares.
    fn case_body(&mut self, case: &Case) -> Emit {
        case.body
            .iter()
            .try_for_each(|statement| self.statement(statement, false))
    }
}

/// The cases, cut wherever control does not fall from one into the next.
pub(super) fn runs_of(cases: &[Case]) -> impl Iterator<Item = &[Case]> {
    cases.split_inclusive(|case| ends_in_jump(&case.body))
}

fn ends_in_jump(statements: &[Stmt]) -> bool {
    match statements.last() {
        Some(Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(..) | Stmt::Discard(_)) => true,
        Some(Stmt::If { accept, reject, .. }) => ends_in_jump(accept) && ends_in_jump(reject),
        _ => false,
    }
}
