//! The rules for redeclaring `gl_PerVertex`, which is one block on both sides of an interface.

use super::{Link, Linker};
use crate::front::glsl::builtins::{self, BuiltinVar};
use crate::front::glsl::dialect::NEVER;
use crate::front::glsl::hir::{BlockMember, Unit};
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::span::Span;
use crate::{CompileError, Diagnostic, Stage};

/// One unit's view of the block.
struct View<'u> {
    unit: &'u Unit<'u>,
    /// `None` if the unit uses the block as it is built in.
    members: Option<&'u [BlockMember]>,
    /// The redeclaration, or the first use.
    span: Span,
}

impl View<'_> {
    fn agrees_with(&self, other: &View) -> bool {
        let names = |view: &View| -> Option<Vec<_>> {
            Some(view.members?.iter().map(|member| member.name).collect())
        };
        names(self) == names(other)
    }

    fn diagnostic(&self, message: &str) -> Diagnostic {
        Diagnostic::error(message).at(self.unit.source_map.locate(self.span))
    }
}

impl Linker<'_> {
    pub(super) fn check_per_vertex(&self) -> Link {
        let own = &self.units[..self.source.units.len()];
        let is_present = |stage: &Stage| own.iter().any(|unit| unit.dialect.stage == *stage);
        let stages = Stage::ALL.iter().copied().filter(is_present).map(Some);
        let mut producer = None;
        for consumer in stages.chain([None]) {
            let views = own
                .iter()
                .filter_map(|unit| match Some(unit.dialect.stage) {
                    stage if stage == producer => self.view(unit, Storage::Out),
                    stage if stage == consumer => self.view(unit, Storage::In),
                    _ => None,
                });
            let views: Vec<_> = views.collect();
            self.check_views(&views, producer.is_some() && consumer.is_some())?;
            producer = consumer;
        }
        Ok(())
    }

    /// `None` if the unit neither redeclares nor uses the block on that side.
    fn view<'u>(&self, unit: &'u Unit, storage: Storage) -> Option<View<'u>> {
        let members = match storage {
            Storage::In => unit.per_vertex_in.as_deref(),
            _ => unit.per_vertex_out.as_deref(),
        };
        let mut globals = unit.globals.iter().map(|&id| &unit[id]);
        let first = globals.find(|variable| {
            let is_member = || {
                storage == Storage::Out
                    && builtins::per_vertex_member(&self.names[variable.name]).is_some()
            };
            variable.qualifiers.storage == storage
                && variable
                    .builtin
                    .is_some_and(|id| id == BuiltinVar::PerVertex || is_member())
        })?;
        Some(View {
            unit,
            members,
            span: first.span,
        })
    }

    fn check_views(&self, views: &[View], is_between_stages: bool) -> Link {
        if let Some(other) = views.iter().find(|other| !other.agrees_with(&views[0])) {
            let message = "all users of `gl_PerVertex` must redeclare it in the same way";
            let first = views[0].unit.source_map.locate(views[0].span);
            let diagnostic = other.diagnostic(message).label(first, "the other user");
            return Err(CompileError::Link(vec![diagnostic]));
        }
        let must_redeclare = is_between_stages
            && self.source.separable
            && !self.is_lenient()
            && !self.is_before(150, NEVER);
        match views.first() {
            Some(view) if must_redeclare && view.members.is_none() => {
                let message = "a separable program must redeclare `gl_PerVertex` to use it";
                Err(CompileError::Link(vec![view.diagnostic(message)]))
            }
            _ => Ok(()),
        }
    }
}
