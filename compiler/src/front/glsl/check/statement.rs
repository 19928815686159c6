//! Statements.

use rustc_hash::FxHashMap;
use spirv::SelectionControl;

use super::Checker;
use crate::Stage;
use crate::front::glsl::ast::{self, StmtKind};
use crate::front::glsl::features;
use crate::front::glsl::hir::{Case, ExprId, ExprKind, FunctionId, Loop, Stmt};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::ir::LoopHints;
use crate::limits;

/// Where the check is within a function.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub(super) function: FunctionId,
    pub(super) has_returned: bool,
    /// The innermost statement that controls this one.
    control: Option<Control>,
    in_loop: bool,
    in_switch: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Control {
    If,
    Loop,
    Switch,
}

impl Body {
    pub(super) fn new(function: FunctionId) -> Body {
        Body {
            function,
            has_returned: false,
            control: None,
            in_loop: false,
            in_switch: false,
        }
    }
}

impl Checker<'_, '_> {
    fn body(&mut self) -> &mut Body {
        self.body.as_mut().expect("only functions have statements")
    }

    pub(super) fn is_unconditional_in_main(&self) -> bool {
        self.body.is_some_and(|body| {
            let is_main = &self.names[self.unit[body.function].name] == "main";
            is_main && body.control.is_none() && !body.has_returned
        })
    }

    pub(super) fn statements(
        &mut self,
        statements: &[ast::Stmt],
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        statements
            .iter()
            .try_for_each(|statement| self.statement(statement, out))
    }

    fn statement(&mut self, statement: &ast::Stmt, out: &mut Vec<Stmt>) -> Result<()> {
        let span = statement.span;
        let simple = match &statement.kind {
            StmtKind::Empty => return Ok(()),
            StmtKind::Declaration(declaration) => return self.declaration(declaration, out),
            StmtKind::Compound(inner) => {
                return self.scoped(|checker| checker.statements(inner, out));
            }
            StmtKind::If(condition, accept, reject) => {
                return self.if_statement(*condition, accept, reject.as_deref(), out);
            }
            StmtKind::Loop(syntax) => {
                return self.controlled(Control::Loop, |checker| {
                    checker.loop_statement(syntax, span, out)
                });
            }
            StmtKind::Switch(selector, body) => {
                return self.controlled(Control::Switch, |checker| {
                    checker.switch(*selector, body, out)
                });
            }
            StmtKind::Attributed(attributes, inner) => {
                self.statement(inner, out)?;
                let checked = out.last_mut().expect("control flow leaves a statement");
                let mut attributes = attributes.iter();
                return attributes.try_for_each(|&it| self.statement_attribute(it, checked));
            }
            StmtKind::Expr(expr) => self.expression(*expr).map(Stmt::Expr),
            StmtKind::Label(_) => {
                Err(self.error(span, "a label must be directly inside a `switch`"))
            }
            StmtKind::Break => {
                let is_inside = self.body().in_loop || self.body().in_switch;
                self.ensure(
                    is_inside,
                    span,
                    "`break` must be inside a loop or a `switch`",
                )
                .map(|()| Stmt::Break(span))
            }
            StmtKind::Continue => {
                let is_inside = self.body().in_loop;
                self.ensure(is_inside, span, "`continue` must be inside a loop")
                    .map(|()| Stmt::Continue(span))
            }
            StmtKind::Discard => {
                let is_fragment = self.dialect.stage == Stage::Fragment;
                self.ensure(is_fragment, span, "only a fragment shader can `discard`")
                    .map(|()| Stmt::Discard(span))
            }
            StmtKind::Demote => {
                let is_fragment = self.dialect.stage == Stage::Fragment;
                self.ensure(is_fragment, span, "only a fragment shader can `demote`")
                    .map(|()| Stmt::Demote(span))
            }
            StmtKind::Return(value) => self.return_statement(*value, span),
        };
        match simple {
            Ok(checked) => out.push(checked),
            Err(rejection) => self.recover(rejection)?,
        }
        Ok(())
    }

    /// Runs `check` in a new scope, under a statement that controls it.
    fn controlled(
        &mut self,
        control: Control,
        check: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = *self.body();
        let body = self.body();
        body.control = Some(control);
        body.in_loop |= control == Control::Loop;
        body.in_switch |= control == Control::Switch;
        self.scoped(check)?;
        let has_returned = self.body().has_returned;
        self.body = Some(Body {
            has_returned,
            ..outer
        });
        Ok(())
    }

    fn if_statement(
        &mut self,
        condition: ast::ExprId,
        accept: &ast::Stmt,
        reject: Option<&ast::Stmt>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let condition = self.condition(condition)?;
        let mut branch = |statement: Option<&ast::Stmt>| -> Result<Vec<Stmt>> {
            let mut checked = Vec::new();
            if let Some(statement) = statement {
                self.controlled(Control::If, |checker| {
                    checker.statement(statement, &mut checked)
                })?;
            }
            Ok(checked)
        };
        let (accept, reject) = (branch(Some(accept))?, branch(reject)?);
        out.push(Stmt::If {
            condition,
            accept,
            reject,
            hint: SelectionControl::NONE,
        });
        Ok(())
    }

    fn loop_statement(
        &mut self,
        syntax: &ast::Loop,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let mut body = Vec::new();
        if let Some(init) = &syntax.init {
            self.statement(init, out)?;
        }
        if !syntax.tests_first {
            self.scoped(|checker| checker.statement(&syntax.body, &mut body))?;
        }
        let condition = syntax
            .condition
            .as_ref()
            .map(|c| self.loop_condition(c, out))
            .transpose()?;
        let step = syntax.step.map(|step| self.expression(step)).transpose()?;
        match &syntax.body.kind {
            _ if !syntax.tests_first => {}
            // The braces open no scope of their own, so the body cannot hide the loop's variable.
            StmtKind::Compound(inner) if self.dialect.at_least(130, 100) => {
                self.statements(inner, &mut body)?
            }
            _ => self.statement(&syntax.body, &mut body)?,
        }
        out.push(Stmt::Loop(Box::new(Loop {
            condition,
            tests_first: syntax.tests_first,
            body,
            step,
            hints: LoopHints::default(),
            span,
        })));
        Ok(())
    }

    fn loop_condition(
        &mut self,
        condition: &ast::Condition,
        out: &mut Vec<Stmt>,
    ) -> Result<ExprId> {
        let variables = match condition {
            ast::Condition::Expr(expr) => return self.condition(*expr),
            ast::Condition::Declaration(variables) => variables,
        };
        let (name, mut declared) = (variables.declarators[0].name, Vec::new());
        self.variables(variables, &mut declared)?;
        let mut condition = self.identifier(name.symbol, name.span)?;
        if let Some(Stmt::Declare(variable, Some(value))) = declared.pop() {
            out.push(Stmt::Declare(variable, None));
            let assign = ExprKind::Assign {
                op: None,
                target: condition,
                value,
            };
            condition = self.push(assign, self.type_of(value), name.span);
        }
        self.expect_type(condition, Type::BOOL, "a condition")?;
        Ok(condition)
    }

    fn switch(
        &mut self,
        selector: ast::ExprId,
        body: &[ast::Stmt],
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let selector = self.value(selector)?;
        self.expect_integer(selector, "the value of a `switch`")?;
        let mut cases = Vec::new();
        let mut labels = FxHashMap::default();
        let is_label = |statement: &ast::Stmt| matches!(statement.kind, StmtKind::Label(_));
        for run in body.chunk_by(|a, b| is_label(a) || !is_label(b)) {
            let (run_labels, statements) = run.split_at(run.partition_point(is_label));
            self.ensure(
                !run_labels.is_empty(),
                run[0].span,
                "a `switch` must start with a label",
            )?;
            self.ensure(
                !statements.is_empty(),
                run[0].span,
                "a statement must follow the last label",
            )?;
            let mut case = Case::default();
            for label in run_labels {
                let value = match label.kind {
                    StmtKind::Label(Some(value)) => Some(self.case_value(value, selector)?),
                    _ => None,
                };
                if let Some(earlier) = labels.insert(value, label.span) {
                    return Err(self.conflict(
                        label.span,
                        "the `switch` already has this label",
                        earlier,
                    ));
                }
                let map = &self.unit.source_map;
                map.within(limits::LABELS, labels.len(), label.span)?;
                case.values.extend(value);
                case.is_default |= value.is_none();
            }
            self.statements(statements, &mut case.body)?;
            cases.push(case);
        }
        out.push(Stmt::Switch {
            selector,
            cases,
            hint: SelectionControl::NONE,
        });
        Ok(())
    }

    fn case_value(&mut self, value: ast::ExprId, selector: ExprId) -> Result<u32> {
        let value = self.value(value)?;
        let value = self.widen(value);
        self.expect_integer(value, "a label")?;
        // Converting either side to `uint` keeps the bits, which are all that is compared.
        // glslang does so in every version.
        if self.conversion(Type::INT, Type::UINT).is_none() && !self.dialect.is_vulkan() {
            self.expect_type(value, self.type_of(selector), "a label")?;
        }
        let value = self.require_literal(value, "a label")?;
        Ok(self.integer_value(value).unwrap_or_default() as u32)
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) -> Result<Stmt> {
        self.body().has_returned = true;
        let function = self.body().function;
        let result = self.unit[function].result;
        let Some(value) = value else {
            self.ensure(
                result == Type::Void,
                span,
                "this function must return a value",
            )?;
            return Ok(Stmt::Return(None, span));
        };
        let mut value = self.value(value)?;
        self.ensure(
            result != Type::Void,
            span,
            "a `void` function cannot return a value",
        )?;
        if self.dialect.supports(features::PACK_420) || self.dialect.lenient {
            value = self.convert(value, result);
        }
        self.expect_type(value, result, "the returned value")?;
        Ok(Stmt::Return(Some(value), span))
    }
}
