//! Subroutines. Each has an index in its stage, and a subroutine uniform is a word of the default
//! block that holds one.

use std::collections::BTreeSet;

use super::layout::StructLayout;
use super::stage::{Home, LinkedStage};
use super::{Link, Linker, check_limit};
use crate::front::glsl::hir::SubroutineRole;
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::types::Type;
use crate::interface::reflection::{self, SubroutineUniform};
use crate::limits;

/// A function that subroutine uniforms can choose.
pub(crate) struct Subroutine {
    pub(crate) routine: usize,
    pub(crate) index: u32,
    name: Symbol,
    types: Vec<Symbol>,
}

impl LinkedStage {
    /// The functions of the subroutine type with this name.
    pub(crate) fn subroutines_of(&self, ty: Symbol) -> impl Iterator<Item = &Subroutine> {
        (self.subroutines.iter()).filter(move |subroutine| subroutine.types.contains(&ty))
    }
}

impl Linker<'_> {
    /// Functions without an `index` qualifier get the lowest indices that are free.
    pub(super) fn number_subroutines(&self, stage: &LinkedStage) -> Link<Vec<Subroutine>> {
        let (mut found, mut taken) = (Vec::new(), BTreeSet::new());
        for (position, routine) in stage.routines.iter().enumerate() {
            let function = &self.units[routine.unit][routine.function];
            let SubroutineRole::Implements(types) = &function.subroutine else {
                continue;
            };
            let index = function.qualifiers.layout.index;
            if index.is_some_and(|index| !taken.insert(index)) {
                let (unit, id) = (routine.unit, routine.function);
                let message = "has the index of another subroutine";
                return Err(self.function_error(unit, id, function.span, message));
            }
            found.push((position, index, function.name, types));
        }
        let count = found.len() as u32;
        check_limit(stage.stage, "subroutines", count, limits::MAX_SUBROUTINES)?;
        let mut free = (0..).filter(|index| !taken.contains(index));
        let numbered = found
            .into_iter()
            .map(|(routine, index, name, types)| Subroutine {
                routine,
                index: index.or_else(|| free.next()).unwrap_or_default(),
                name,
                types: types.clone(),
            });
        Ok(numbered.collect())
    }

    pub(super) fn place_subroutine_uniforms(
        &mut self,
        stage: &mut LinkedStage,
        block: &mut StructLayout,
    ) -> Link {
        let uniforms: Vec<(usize, Symbol)> = (stage.globals.iter().enumerate())
            .filter(|(_, global)| global.storage() == Storage::Uniform)
            .filter_map(
                |(index, global)| match self.types.innermost(global.variable.ty) {
                    Type::Subroutine(ty) => Some((index, ty)),
                    _ => None,
                },
            )
            .collect();
        for subroutine in &stage.subroutines {
            let described = self.describe(subroutine);
            self.reflection.subroutines.push((stage.stage, described));
        }
        let globals = uniforms.iter().map(|&(index, _)| &stage.globals[index]);
        let mut locations = self.reserve_locations(globals)?;
        let (what, limit) = (
            "subroutine uniform locations",
            limits::MAX_SUBROUTINE_UNIFORM_LOCATIONS,
        );
        for (index, ty) in uniforms {
            self.settle(&mut stage.globals[index].variable);
            let global = &stage.globals[index];
            let count = self.types.components(global.variable.ty);
            check_limit(stage.stage, what, count, limit)?;
            let mut location = match global.variable.qualifiers.layout.location {
                Some(location) => location,
                None => locations.take(count)?,
            };
            check_limit(stage.stage, what, location + count, limit)?;
            if !global.usage.used {
                continue;
            }
            let choices = self.choices(stage, ty);
            if choices.is_empty() {
                return Err(self.error(global, "has no subroutine of its type to call"));
            }
            let (member, leaves) = self.place_in_default_block(global, block);
            for leaf in leaves {
                self.add_subroutine_uniform(SubroutineUniform {
                    stage: stage.stage,
                    name: leaf.name,
                    array_size: leaf.array_size,
                    location,
                    placement: leaf.placement,
                    choices: choices.clone(),
                });
                location += leaf.array_size.unwrap_or(1);
            }
            let opaque = Vec::new();
            stage.globals[index].home = Home::Loose { member, opaque };
        }
        Ok(())
    }

    fn choices(&self, stage: &LinkedStage, ty: Symbol) -> Vec<reflection::Subroutine> {
        stage
            .subroutines_of(ty)
            .map(|it| self.describe(it))
            .collect()
    }

    fn describe(&self, subroutine: &Subroutine) -> reflection::Subroutine {
        reflection::Subroutine {
            name: self.names[subroutine.name].to_owned(),
            index: subroutine.index,
        }
    }

    /// Each element starts with its first choice.
    fn add_subroutine_uniform(&mut self, uniform: SubroutineUniform) {
        let (place, bytes) = (uniform.placement, &mut self.reflection.default_block);
        for element in 0..uniform.array_size.unwrap_or(1) {
            let offset = (place.offset + element * place.array_stride) as usize;
            bytes.resize(bytes.len().max(offset + 4), 0);
            bytes[offset..][..4].copy_from_slice(&uniform.choices[0].index.to_le_bytes());
        }
        self.reflection.subroutine_uniforms.push(uniform);
    }
}
