//! Vulkan's stages, which meet by location alone.
//!
//! Each scalar stays where its qualifiers put it. Names, blocks and interpolation need not agree,
//! and an input may take only a part of an output.

use rustc_hash::{FxHashMap, FxHashSet};

use super::packing::Packer;
use super::{Side, Varying};
use crate::Stage;
use crate::front::glsl::link::wires::{Wire, for_each_column};
use crate::front::glsl::link::{Link, Linker};
use crate::front::glsl::qualifiers::Storage;
use crate::interface::reflection::ScalarType;
use crate::ir::Slot;

impl Linker<'_> {
    pub(super) fn connect_by_location(&self, outputs: &mut Side, inputs: &mut Side) -> Link {
        let packer = Packer::new(inputs.stage.stage == Stage::Fragment);
        let mut sources = FxHashMap::default();
        for (index, output) in outputs.varyings.iter().enumerate() {
            for (slot, scalar) in self.slots(outputs, output, &packer) {
                sources.insert((slot.location, slot.component, slot.patch), (index, scalar));
            }
        }
        let mut is_read = vec![false; outputs.varyings.len()];
        for input in inputs.used() {
            let mut wires = Vec::new();
            for (slot, scalar) in self.slots(inputs, &input, &packer) {
                let source = sources.get(&(slot.location, slot.component, slot.patch));
                let index = self.check_source(outputs, source, inputs, &input, (slot, scalar))?;
                let is_written = outputs.global(&outputs.varyings[index]).usage.used;
                is_read[index] = is_written;
                wires.push(if is_written {
                    Wire::Slot(slot)
                } else {
                    Wire::None
                });
            }
            inputs.connect(&input, &wires);
        }
        for index in (0..is_read.len()).filter(|&index| is_read[index]) {
            let output = outputs.varyings[index];
            let slots = self.slots(outputs, &output, &packer).into_iter();
            let wires: Vec<_> = slots.map(|(slot, _)| Wire::Slot(slot)).collect();
            outputs.connect(&output, &wires);
        }
        Ok(())
    }

    /// Notes the scalars of a side that may meet a stage in another language.
    pub(super) fn list_outer(&self, side: &mut Side) {
        let packer = Packer::new(false);
        for varying in side.varyings.clone() {
            let slots = self.slots(side, &varying, &packer);
            let global = side.global(&varying);
            match global.storage() {
                Storage::Out => side.stage.varyings.outputs.extend(slots),
                _ if global.usage.used => side.stage.varyings.inputs.extend(slots),
                _ => {}
            }
        }
    }

    /// The place and the type of each scalar of a varying.
    pub(super) fn slots(
        &self,
        side: &Side,
        varying: &Varying,
        packer: &Packer,
    ) -> Vec<(Slot, ScalarType)> {
        let parts = self.parts(side.global(varying), varying);
        let mut scalars = Vec::new();
        for &(ty, _) in &parts {
            for_each_column(&self.types, ty, &mut |column| {
                scalars.extend(std::iter::repeat_n(column.scalar, column.rows.into()));
            });
        }
        let wires = packer.locate(&self.types, &parts).into_iter().flatten();
        let slots = wires.filter_map(|wire| match wire {
            Wire::Slot(slot) => Some(slot),
            _ => None,
        });
        slots.zip(scalars).collect()
    }

    /// Checks the `source` of one scalar of an input, and returns the index of its output.
    fn check_source(
        &self,
        outputs: &Side,
        source: Option<&(usize, ScalarType)>,
        inputs: &Side,
        input: &Varying,
        (slot, scalar): (Slot, ScalarType),
    ) -> Link<usize> {
        let (reader, producer) = (inputs.global(input), outputs.stage.stage);
        let Slot {
            location,
            component,
            ..
        } = slot;
        let Some(&(index, written)) = source else {
            let message = format!(
                "reads component {component} of location {location}, where the {producer} shader \
                 has no such output"
            );
            return Err(self.error(reader, message));
        };
        let output = &outputs.varyings[index];
        let message = if written != scalar {
            let [written, read] = [output, input].map(|it| self.types.name(it.ty, &self.names));
            format!("does not match the {producer} shader's output: `{read}` against `{written}`")
        } else if output.qualifiers.layout.stream > Some(0) {
            "comes from a vertex stream that is not rasterised".to_owned()
        } else {
            return Ok(index);
        };
        Err(self.conflict(outputs.global(output), reader, message))
    }

    /// Gives the varyings that have no location the next free ones, in order of declaration. Only
    /// `auto-bind` lets there be any.
    pub(super) fn supply_locations(&self, side: &mut Side) -> Link {
        let mut next = self.check_locations(side)?;
        let packer = Packer::new(false);
        for index in self.unlocated(side) {
            side.varyings[index].qualifiers.layout.location = Some(next);
            let slots = self.slots(side, &side.varyings[index], &packer);
            next = slots.last().map_or(next, |(slot, _)| slot.location + 1);
        }
        Ok(())
    }

    /// Supplies the locations of two stages. An input takes that of the output with its name. The
    /// others take, in order, those of the outputs that are left.
    pub(super) fn supply_matching_locations(&self, outputs: &mut Side, inputs: &mut Side) -> Link {
        let mut unclaimed = self.unlocated(outputs);
        self.supply_locations(outputs)?;
        let name = |side: &Side, index: usize| side.global(&side.varyings[index]).link_name();
        let location = |index: usize| outputs.varyings[index].qualifiers.layout.location;
        let all = 0..outputs.varyings.len();
        let by_name: FxHashMap<_, _> = all.map(|index| (name(outputs, index), index)).collect();
        let names: FxHashSet<_> = (0..inputs.varyings.len())
            .map(|index| name(inputs, index))
            .collect();
        unclaimed.retain(|&index| !names.contains(&name(outputs, index)));
        let mut unclaimed = unclaimed.into_iter();
        for index in self.unlocated(inputs) {
            let namesake = by_name.get(&name(inputs, index)).copied();
            let output = namesake.or_else(|| unclaimed.next());
            let input = &mut inputs.varyings[index];
            input.qualifiers.layout.location = output.and_then(location);
            if output.is_none() && inputs.global(&inputs.varyings[index]).usage.used {
                let message = format!("is not an output of the {} shader", outputs.stage.stage);
                return Err(self.error(inputs.global(&inputs.varyings[index]), message));
            }
        }
        self.supply_locations(inputs)
    }

    /// The indices of the varyings that have no location.
    fn unlocated(&self, side: &Side) -> Vec<usize> {
        let has_location = |varying: &Varying| {
            let parts = self.parts(side.global(varying), varying);
            parts
                .first()
                .is_some_and(|(_, it)| it.layout.location.is_some())
        };
        let all = 0..side.varyings.len();
        all.filter(|&index| !has_location(&side.varyings[index]))
            .collect()
    }
}
