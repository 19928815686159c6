//! Which output feeds each input, and whether their declarations agree.

use rustc_hash::FxHashMap;

use super::{Side, Varying};
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::link::stage::Global;
use crate::front::glsl::link::{Link, Linker};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::{Interpolation, Qualifiers, Sampling};
use crate::front::glsl::types::Type;

/// What an input finds its output by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Address {
    Builtin(BuiltinVar),
    Block(Symbol),
    Name(Symbol),
    Location { location: u32, component: u32 },
}

/// A location counts before a name.
pub(super) fn address(global: &Global, varying: &Varying) -> Address {
    by_location(varying).unwrap_or_else(|| by_name(global, varying))
}

pub(super) fn by_name(global: &Global, varying: &Varying) -> Address {
    match (varying.builtin, &global.variable.block) {
        (Some(builtin), _) => Address::Builtin(builtin),
        (None, Some(block)) => Address::Block(block.name),
        (None, None) => Address::Name(global.variable.name),
    }
}

fn by_location(varying: &Varying) -> Option<Address> {
    let layout = varying.qualifiers.layout;
    Some(Address::Location {
        location: layout.location?,
        component: layout.component.unwrap_or(0),
    })
}

impl Linker<'_> {
    /// The pairs of an output and the input that it feeds.
    pub(super) fn match_varyings(
        &self,
        outputs: &Side,
        inputs: &Side,
    ) -> Link<Vec<(Varying, Varying)>> {
        let mut by_address = FxHashMap::default();
        for output in &outputs.varyings {
            by_address.insert(by_name(outputs.global(output), output), output);
            by_address.extend(by_location(output).map(|address| (address, output)));
        }
        let mut pairs = Vec::new();
        for input in &inputs.varyings {
            let global = inputs.global(input);
            match by_address.get(&address(global, input)) {
                Some(&output) if input.builtin.is_some() => pairs.push((*output, *input)),
                Some(&output) => {
                    self.check_pair(outputs, output, inputs, input)?;
                    self.check_written(outputs, output, global)?;
                    pairs.push((*output, *input));
                }
                None if global.usage.used && input.builtin.is_none() && !outputs.stage.supplied => {
                    let message = format!("is not an output of the {} shader", outputs.stage.stage);
                    return Err(self.error(global, message));
                }
                None => {}
            }
        }
        Ok(pairs)
    }

    /// Before GLSL 1.30 it is not enough that an input's output is declared.
    fn check_written(&self, outputs: &Side, output: &Varying, input: &Global) -> Link {
        let is_strict = self.is_before(130, 0) && !self.is_lenient();
        if is_strict && input.usage.used && !outputs.global(output).usage.used {
            let message = format!("is never written by the {} shader", outputs.stage.stage);
            return Err(self.error(input, message));
        }
        Ok(())
    }

    fn check_pair(&self, outputs: &Side, output: &Varying, inputs: &Side, input: &Varying) -> Link {
        let (first, second) = (outputs.global(output), inputs.global(input));
        if output.qualifiers.layout.stream > Some(0) && second.usage.used {
            let message = "comes from a vertex stream that is not rasterised";
            return Err(self.conflict(first, second, message));
        }
        if !self.same_structure(output.ty, input.ty) {
            let [written, read] =
                [output, input].map(|varying| self.types.name(varying.ty, &self.names));
            let message = format!(
                "does not match the {} shader's output: `{read}` against `{written}`",
                outputs.stage.stage
            );
            return Err(self.conflict(first, second, message));
        }
        let (Some(written), Some(read)) = (&first.variable.block, &second.variable.block) else {
            return self.check_qualifiers(outputs, output, inputs, input);
        };
        for (written, read) in written.members.iter().zip(&read.members) {
            let (ours, theirs) = (written.qualifiers.layout, read.qualifiers.layout);
            let moved = (ours.location, ours.component) != (theirs.location, theirs.component);
            if let Some(what) = self
                .mismatch(&written.qualifiers, &read.qualifiers)
                .or(moved.then_some("location"))
            {
                let message = format!(
                    "changes the {what} of `{}` between stages",
                    &self.names[read.name]
                );
                return Err(self.conflict(first, second, message));
            }
        }
        Ok(())
    }

    pub(super) fn check_qualifiers(
        &self,
        outputs: &Side,
        output: &Varying,
        inputs: &Side,
        input: &Varying,
    ) -> Link {
        // `#pragma STDGL invariant(all)` goes with an input that is invariant or not.
        let mut written = output.qualifiers;
        written.invariant |= outputs.stage.layout.all_invariant && input.qualifiers.invariant;
        match self.mismatch(&written, &input.qualifiers) {
            Some(what) if !outputs.stage.supplied && !inputs.stage.supplied => {
                let message = format!("changes its {what} between stages");
                Err(self.conflict(outputs.global(output), inputs.global(input), message))
            }
            _ => Ok(()),
        }
    }

    /// What an output and an input disagree on, of what the program's version wants to agree.
    pub(super) fn mismatch(&self, output: &Qualifiers, input: &Qualifiers) -> Option<&'static str> {
        // Only in ES is it the same to say `smooth` as to say nothing.
        let default = self.is_es().then_some(Interpolation::Smooth);
        let interpolation = |qualifiers: &Qualifiers| qualifiers.interpolation.or(default);
        let per_sample = |qualifiers: &Qualifiers| qualifiers.sampling == Sampling::Sample;
        let differences = [
            (output.patch != input.patch, "`patch` qualifier"),
            (
                interpolation(output) != interpolation(input) && self.is_before(440, u16::MAX),
                "interpolation",
            ),
            (
                per_sample(output) != per_sample(input) && self.is_before(430, 0),
                "`sample` qualifier",
            ),
            (
                output.invariant != input.invariant && self.is_before(420, 300),
                "invariance",
            ),
        ];
        differences
            .into_iter()
            .find(|difference| difference.0)
            .map(|difference| difference.1)
    }

    /// Across stages, structs need the same fields but not the same name.
    pub(super) fn same_structure(&self, first: Type, second: Type) -> bool {
        match (first, second) {
            _ if first == second => true,
            (Type::Array(a), Type::Array(b)) => {
                let (a, b) = (self.types[a], self.types[b]);
                a.length == b.length && self.same_structure(a.element, b.element)
            }
            (Type::Struct(_), Type::Struct(_)) => {
                let (a, b) = (self.types.fields(first), self.types.fields(second));
                a.len() == b.len()
                    && a.iter()
                        .zip(b)
                        .all(|(a, b)| a.name == b.name && self.same_structure(a.ty, b.ty))
            }
            _ => false,
        }
    }
}
