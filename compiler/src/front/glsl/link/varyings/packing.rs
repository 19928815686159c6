//! Gives the scalars of varyings their locations and components.

use crate::front::glsl::link::wires::{Wire, add_located_wires, for_each_column};
use crate::front::glsl::link::{Link, check_limit};
use crate::front::glsl::qualifiers::Qualifiers;
use crate::front::glsl::types::{Contents, Type, Types};
use crate::interface::reflection::ScalarType;
use crate::ir::{Interpolation, Slot};
use crate::{Stage, limits};

/// Fills locations scalar by scalar. Vulkan wants the components of a location to agree in type
/// and interpolation, so each such class has a location of its own to fill.
pub(super) struct Packer {
    /// Whether the varyings are read by a fragment shader.
    interpolates: bool,
    next_location: u32,
    /// For each class: whether it is of floats, its qualifiers, and the last slot that it took.
    open: Vec<(bool, Slot, Slot)>,
    /// The 32-bit components so far: those for each vertex, and those for each patch.
    words: [u32; 2],
}

impl Packer {
    pub(super) fn new(interpolates: bool) -> Packer {
        Packer {
            interpolates,
            next_location: 0,
            open: Vec::new(),
            words: [0; 2],
        }
    }

    pub(super) fn skip_to(&mut self, location: u32) {
        self.next_location = location;
    }

    /// A slot with the qualifiers, at no particular place.
    fn class(&self, qualifiers: &Qualifiers, is_float: bool) -> Slot {
        let plain = Slot {
            patch: qualifiers.patch,
            ..Slot::default()
        };
        if !self.interpolates {
            return plain;
        }
        Slot {
            interpolation: match is_float
                || qualifiers.interpolation == Some(Interpolation::PerVertex)
            {
                true => qualifiers.interpolation.unwrap_or_default(),
                false => Interpolation::Flat,
            },
            sampling: qualifiers.sampling,
            ..plain
        }
    }

    pub(super) fn pack(&mut self, types: &Types, parts: &[(Type, Qualifiers)]) -> Vec<Wire> {
        let mut wires = Vec::new();
        for (ty, qualifiers) in parts {
            for_each_column(types, *ty, &mut |column| {
                let is_float = column.scalar.widened() == ScalarType::Float;
                let (class, words) = (self.class(qualifiers, is_float), column.scalar.words());
                wires.extend(
                    (0..column.rows).map(|_| Wire::Slot(self.take(is_float, class, words))),
                );
            });
        }
        wires
    }

    /// The first of one or two adjacent components.
    fn take(&mut self, is_float: bool, class: Slot, words: u32) -> Slot {
        self.words[usize::from(class.patch)] += words;
        let position = self
            .open
            .iter()
            .position(|open| (open.0, open.1) == (is_float, class));
        let last = match position {
            Some(position) => &mut self.open[position].2,
            None => {
                &mut self
                    .open
                    .push_mut((
                        is_float,
                        class,
                        Slot {
                            component: 3,
                            ..class
                        },
                    ))
                    .2
            }
        };
        let mut slot = Slot {
            component: last.component + 1,
            ..*last
        };
        if slot.component + words > 4 {
            (slot.location, slot.component) = (self.next_location, 0);
            self.next_location += 1;
        }
        *last = Slot {
            component: slot.component + words - 1,
            ..slot
        };
        slot
    }

    /// The wires that explicit locations give, if the first part has one.
    pub(super) fn locate(&self, types: &Types, parts: &[(Type, Qualifiers)]) -> Option<Vec<Wire>> {
        let mut next = parts.first()?.1.layout.location?;
        let mut wires = Vec::new();
        for (ty, qualifiers) in parts {
            let is_float = !types.contains(*ty, Contents::INTEGER.or(Contents::WIDE));
            let first = Slot {
                location: qualifiers.layout.location.unwrap_or(next),
                component: qualifiers.layout.component.unwrap_or(0),
                ..self.class(qualifiers, is_float)
            };
            next = add_located_wires(types, *ty, first, &mut wires);
        }
        Some(wires)
    }

    /// A whole location, which the optimiser must leave as it is for the variants.
    pub(super) fn pinned_location(&mut self, qualifiers: &Qualifiers) -> [Slot; 4] {
        let class = self.class(qualifiers, true);
        let location = self.next_location;
        self.next_location += 1;
        [0, 1, 2, 3].map(|component| Slot {
            location,
            component,
            pinned: true,
            ..class
        })
    }

    pub(super) fn check_limits(&self, stage: Stage) -> Link {
        check_limit(
            stage,
            "varying components",
            self.words[0],
            limits::MAX_VARYING_COMPONENTS,
        )?;
        check_limit(
            stage,
            "patch components",
            self.words[1],
            limits::MAX_TESS_PATCH_COMPONENTS,
        )
    }
}
