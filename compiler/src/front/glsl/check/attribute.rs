//! Attributes in `[[` and `]]`, on control flow and on `main`.
//!
//! One that is unknown, or that means nothing where it stands, is ignored with a warning.

use spirv::SelectionControl;

use super::Checker;
use crate::front::glsl::ast::{Attribute, Name};
use crate::front::glsl::features;
use crate::front::glsl::hir::Stmt;
use crate::front::glsl::rejection::Result;
use crate::ir::LoopHint;

impl Checker<'_, '_> {
    pub(super) fn statement_attribute(
        &mut self,
        attribute: Attribute,
        statement: &mut Stmt,
    ) -> Result<()> {
        let Name { symbol, span } = attribute.name;
        self.require(features::CONTROL_FLOW_ATTRIBUTES, "an attribute", span)?;
        let name = match &self.names[symbol] {
            "loop" => "dont_unroll",
            "branch" => "dont_flatten",
            name => name,
        };
        let selection = match name {
            "flatten" => Some(SelectionControl::FLATTEN),
            "dont_flatten" => Some(SelectionControl::DONT_FLATTEN),
            _ => None,
        };
        match (statement, selection, LoopHint::from_name(name)) {
            (Stmt::If { hint, .. } | Stmt::Switch { hint, .. }, Some(selection), _) => {
                self.expect_no_argument(attribute)?;
                *hint = selection;
            }
            (Stmt::Loop(it), _, Some(hint)) if hint.has_number() => {
                if name != "dependency_length" {
                    self.require(features::ITERATION_ATTRIBUTES, &format!("`{name}`"), span)?;
                }
                let may_be_zero = !matches!(name, "dependency_length" | "iteration_multiple");
                let count = self.attribute_count(attribute, may_be_zero)?;
                it.hints.add(hint, count);
            }
            (Stmt::Loop(it), _, Some(hint)) => {
                self.expect_no_argument(attribute)?;
                it.hints.add(hint, 0);
            }
            _ => self.ignore(attribute),
        }
        Ok(())
    }

    pub(super) fn function_attribute(&mut self, attribute: Attribute, is_main: bool) -> Result<()> {
        let Name { symbol, span } = attribute.name;
        let what = "this attribute of a function";
        match &self.names[symbol] {
            "subgroup_uniform_control_flow" if is_main => {
                self.require(features::UNIFORM_CONTROL_FLOW, what, span)?;
                self.unit.layout.has_uniform_control_flow = true;
            }
            "maximally_reconverges" if is_main => {
                self.require(features::MAXIMAL_RECONVERGENCE, what, span)?;
                self.unit.layout.reconverges_maximally = true;
            }
            _ => {
                self.require(features::FUNCTION_ATTRIBUTES, what, span)?;
                self.ignore(attribute);
                return Ok(());
            }
        }
        self.expect_no_argument(attribute)
    }

    fn attribute_count(&mut self, attribute: Attribute, may_be_zero: bool) -> Result<u32> {
        let Some(argument) = attribute.argument else {
            return Err(self.error(attribute.name.span, "this attribute needs a number"));
        };
        let what = "an attribute's number";
        let count = self.count_expression(argument, what)?;
        let count = self.require_literal(count, what)?;
        self.count(count, if may_be_zero { 0 } else { 1 }, what)
    }

    fn expect_no_argument(&self, attribute: Attribute) -> Result<()> {
        let message = "this attribute takes no argument";
        self.ensure(attribute.argument.is_none(), attribute.name.span, message)
    }

    fn ignore(&mut self, attribute: Attribute) {
        let Name { symbol, span } = attribute.name;
        let message = format!("the attribute `{}` means nothing here", &self.names[symbol]);
        self.warn(span, message);
    }
}
