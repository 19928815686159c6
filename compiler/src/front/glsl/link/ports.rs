//! A program's inputs and outputs as GL lists them, by section 7.3.1.1 of its specification.

use super::Linker;
use super::layout::{Leaf, Leaves, lay_out};
use super::stage::{Global, LinkedStage};
use crate::Stage;
use crate::front::glsl::qualifiers::{Packing, Storage};
use crate::front::glsl::types::Type;
use crate::interface::reflection::{AttributeSource, Port, Ports};

impl Linker<'_> {
    /// Runs once the attributes and the colours have their locations.
    pub(super) fn list_ports(&self, stages: &[LinkedStage]) -> Option<Ports> {
        let own = || stages.iter().filter(|stage| !stage.supplied);
        Some(Ports {
            inputs: self.ports_of(own().next()?, Storage::In),
            outputs: self.ports_of(own().next_back()?, Storage::Out),
        })
    }

    fn ports_of(&self, stage: &LinkedStage, storage: Storage) -> Vec<Port> {
        let mut ports = Vec::new();
        let globals = stage.globals.iter();
        for global in globals.filter(|it| it.storage() == storage && it.usage.used) {
            let variable = &global.variable;
            let mut next = self.outer_location(stage.stage, global);
            let parts = match &variable.block {
                Some(block) => (block.members.iter())
                    .map(|it| {
                        (
                            self.member_name(global, None, &self.names[it.name]),
                            it.ty,
                            it.qualifiers,
                        )
                    })
                    .collect(),
                None => {
                    let ty = self.type_for_a_vertex(stage, global);
                    vec![(self.name_of(global).to_owned(), ty, variable.qualifiers)]
                }
            };
            for (name, ty, qualifiers) in parts {
                next = qualifiers.layout.location.or(next);
                for leaf in self.leaves(name, ty) {
                    let Some(ty) = leaf.ty.as_numbers() else {
                        continue;
                    };
                    ports.push(Port {
                        name: leaf.name,
                        ty,
                        array_size: leaf.array_size,
                        location: next,
                        component: qualifiers.layout.component.unwrap_or(0),
                        index: qualifiers.layout.index.unwrap_or(0),
                        patch: qualifiers.patch,
                        stage: stage.stage,
                    });
                    let columns = leaf.array_size.unwrap_or(1) * u32::from(ty.columns);
                    next = next.map(|it| it.saturating_add(columns * ty.locations_per_column()));
                }
            }
        }
        ports
    }

    /// A varying has a location only if it declares one, and a built-in has none.
    fn outer_location(&self, stage: Stage, global: &Global) -> Option<u32> {
        let (name, reflection) = (self.name_of(global), &self.reflection);
        match (stage, global.storage()) {
            _ if global.variable.builtin.is_some() => None,
            (Stage::Vertex, Storage::In) => {
                match reflection
                    .attributes
                    .iter()
                    .find(|it| it.name == name)?
                    .source
                {
                    AttributeSource::Generic(location) => Some(location),
                    AttributeSource::Fixed(_) => None,
                }
            }
            (Stage::Fragment, Storage::Out) => Some(
                reflection
                    .outputs
                    .iter()
                    .find(|it| it.name == name)?
                    .location,
            ),
            _ => global.variable.qualifiers.layout.location,
        }
    }

    /// GL's name for a member of a block, or of the element of a block array with this `subscript`.
    pub(super) fn member_name(
        &self,
        global: &Global,
        subscript: Option<&str>,
        member: &str,
    ) -> String {
        match &global.variable.block {
            Some(block) if !self.names[global.variable.name].is_empty() => {
                format!(
                    "{}{}.{member}",
                    &self.names[block.name],
                    subscript.unwrap_or_default()
                )
            }
            _ => member.to_owned(),
        }
    }

    /// Spells out a value that lies in no buffer, so the placements mean nothing.
    pub(super) fn leaves(&self, mut name: String, ty: Type) -> Vec<Leaf> {
        let shape = lay_out(&self.types, ty, Packing::Std430, false).shape;
        let mut leaves = Leaves::new(&self.types, &self.names);
        leaves.add(&mut name, ty, &shape, 0);
        leaves.found
    }
}
