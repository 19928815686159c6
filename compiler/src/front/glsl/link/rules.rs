//! Rules that GLSL leaves to link time, but that decide nothing about where things live.

use rustc_hash::FxHashMap;

use super::stage::LinkedStage;
use super::{Link, Linker};
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::hir::{ExprKind, SubroutineRole, Unit};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Contents;
use crate::{CompileError, Diagnostic, Stage};

impl Linker<'_> {
    /// Runs when each stage's units are merged, and before the stages are joined.
    pub(super) fn check_rules(&self, stages: &[LinkedStage]) -> Link {
        for stage in stages {
            self.check_constants(stage)?;
            self.check_subroutine_names(stage)?;
            self.check_open_members(stage)?;
        }
        self.check_builtin_invariance(stages)
    }

    fn named_error(&self, unit: &Unit, name: Symbol, span: Span, message: &str) -> CompileError {
        let diagnostic = Diagnostic::error(format!("`{}` {message}", &self.names[name]));
        CompileError::Link(vec![diagnostic.at(unit.source_map.locate(span))])
    }

    /// The units of a stage share their `const` globals too, though each use is already a value.
    fn check_constants(&self, stage: &LinkedStage) -> Link {
        if stage.units.len() == 1 {
            return Ok(());
        }
        let mut values = FxHashMap::default();
        for unit in stage.units.iter().map(|links| &self.units[links.index]) {
            for variable in unit.globals.iter().map(|&id| &unit[id]) {
                if variable.qualifiers.constant
                    && let Some(ExprKind::Constant(value)) =
                        variable.initializer.map(|id| unit[id].kind)
                    && let value = (variable.ty, &unit[value])
                    && *values.entry(variable.name).or_insert(value) != value
                {
                    let message = "has another value in another shader of this stage";
                    return Err(self.named_error(unit, variable.name, variable.span, message));
                }
            }
        }
        Ok(())
    }

    /// The API chooses a subroutine by its name alone.
    fn check_subroutine_names(&self, stage: &LinkedStage) -> Link {
        let mut is_subroutine = FxHashMap::default();
        for routine in &stage.routines {
            let unit = &self.units[routine.unit];
            let function = &unit[routine.function];
            let is_one = function.subroutine != SubroutineRole::None;
            if is_subroutine
                .insert(function.name, is_one)
                .is_some_and(|was_one| was_one || is_one)
            {
                let message = "is a subroutine, and cannot be overloaded";
                return Err(self.named_error(unit, function.name, function.span, message));
            }
        }
        Ok(())
    }

    /// A buffer sizes only its block's last member. Any other needs a constant index to go by.
    fn check_open_members(&self, stage: &LinkedStage) -> Link {
        for global in stage
            .globals
            .iter()
            .filter(|global| global.storage() == Storage::Buffer)
        {
            for member in global.variable.members().iter().rev().skip(1) {
                if member.max_index.is_none()
                    && self.types.contains(member.ty, Contents::OPEN_ARRAY)
                {
                    let name = &self.names[member.name];
                    return Err(self.error(
                        global,
                        format!("has `{name}` without a size before its last member"),
                    ));
                }
            }
        }
        Ok(())
    }

    /// In ES 1.00 a fragment's coordinates can be invariant only if what they come from is.
    fn check_builtin_invariance(&self, stages: &[LinkedStage]) -> Link {
        use BuiltinVar::{FragCoord, PointCoord, PointSize, Position};
        let [vertex, fragment] = stages else {
            return Ok(());
        };
        if !self.is_es()
            || self.is_separate()
            || vertex.stage != Stage::Vertex
            || vertex.layout.all_invariant
        {
            return Ok(());
        }
        let invariant = |stage: &LinkedStage, id| {
            let mut variables = stage.globals.iter().map(|global| &global.variable);
            variables
                .position(|variable| variable.builtin == Some(id) && variable.qualifiers.invariant)
        };
        for (input, output, name) in [
            (FragCoord, Position, "gl_Position"),
            (PointCoord, PointSize, "gl_PointSize"),
        ] {
            if let (Some(input), None) = (invariant(fragment, input), invariant(vertex, output)) {
                return Err(self.error(
                    &fragment.globals[input],
                    format!("is invariant, and `{name}` is not"),
                ));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::Stage::{Fragment, Geometry, Vertex};
    use crate::front::glsl;
    use crate::{Api, CompileError, ProgramSource, Stage, UnitSource};

    const MAIN: &str = "void main() { gl_Position = vec4(0); }";

    /// Links the units with `good`, and then with `bad`, in place of `@`.
    fn check(version: u16, units: &[(Stage, &str)], good: &str, bad: &str, message: &str) {
        let link = |piece: &str| {
            let texts: Vec<_> = units
                .iter()
                .map(|unit| unit.1.replace('@', piece))
                .collect();
            let mut program = ProgramSource::new(Api::Compatibility);
            for (unit, text) in units.iter().zip(&texts) {
                program = program
                    .unit(UnitSource::new(unit.0, text).supplied_version(version, version == 100));
            }
            glsl::translate(&program, Default::default()).map(drop)
        };
        assert_eq!(link(good), Ok(()));
        let error = link(bad).unwrap_err();
        assert!(
            matches!(error, CompileError::Link(_)) && error.to_string().contains(message),
            "{error}"
        );
    }

    #[test]
    fn constants_of_one_name_agree() {
        let units = [
            (Vertex, MAIN),
            (Vertex, "const int n = 2;"),
            (Vertex, "const int n = @;"),
        ];
        check(110, &units, "1 + 1", "3", "another value");
    }

    #[test]
    fn only_a_last_member_is_sized_by_its_buffer() {
        let units = [(
            Vertex,
            "buffer B { vec4 a[]; vec4 b[]; }; void main() { gl_Position = @[1]; }",
        )];
        check(430, &units, "a", "b", "without a size");
    }

    #[test]
    fn an_invariant_fragment_position_needs_an_invariant_source() {
        let vertex = format!("invariant @; {MAIN}");
        let units = [
            (Vertex, &*vertex),
            (Fragment, "invariant gl_FragCoord; void main() {}"),
        ];
        check(
            100,
            &units,
            "gl_Position",
            "gl_PointSize",
            "`gl_Position` is not",
        );
    }

    #[test]
    fn per_vertex_is_the_same_across_an_interface() {
        let vertex = format!("out gl_PerVertex {{ vec4 gl_Position; }}; {MAIN}");
        let geometry = "layout(points) in; layout(points, max_vertices = 1) out; @ \
                        void main() { gl_Position = gl_in[0].gl_Position; }";
        let same = "in gl_PerVertex { vec4 gl_Position; } gl_in[];";
        check(
            150,
            &[(Vertex, &vertex), (Geometry, geometry)],
            same,
            "",
            "in the same way",
        );
    }

    #[test]
    fn a_location_holds_one_kind_of_number() {
        let vertex = format!(
            "layout(location = 1) flat out int a; layout(location = 1, component = 1) flat out @ b; {MAIN}"
        );
        check(
            440,
            &[(Vertex, &vertex), (Fragment, "void main() {}")],
            "uint",
            "float",
            "shares location 1",
        );
    }

    #[test]
    fn an_old_varying_that_is_read_must_be_written() {
        let units = [
            (
                Vertex,
                "varying vec4 v; void main() { gl_Position = @ vec4(0); }",
            ),
            (
                Fragment,
                "varying vec4 v; void main() { gl_FragColor = v; }",
            ),
        ];
        check(120, &units, "v =", "", "never written");
    }
}
