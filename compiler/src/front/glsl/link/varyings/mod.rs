//! Connects each stage's outputs to the next stage's inputs.
//!
//! Only what is written on one side and used on the other is connected. In GL, explicit
//! locations decide which variables match, but where both stages are known the scalars are then
//! packed anew. In Vulkan they stay where they are: see [`by_location`].

mod by_location;
mod feedback;
mod matching;
mod packing;
mod separate;

use rustc_hash::FxHashMap;

use self::feedback::Captures;
use self::packing::Packer;
use super::stage::{Global, Home, LinkedStage};
use super::wires::{Wire, Wiring, builtin_wires, for_each_column, vulkan_builtin};
use super::{Link, Linker, check_limit};
use crate::Stage;
use crate::front::glsl::builtins::{self, BuiltinVar, StateVar};
use crate::front::glsl::qualifiers::{Interpolation, Qualifiers, Storage};
use crate::front::glsl::types::Type;
use crate::interface::hooks::{ClipVertex, Color};
use crate::ir::Slot;
use crate::limits;

/// What is matched as a whole: a variable, a block, or a member of `gl_in` or `gl_out`.
#[derive(Clone, Copy)]
struct Varying {
    global: usize,
    /// The index of its first scalar among the global's.
    start: usize,
    /// The type for one vertex.
    ty: Type,
    builtin: Option<BuiltinVar>,
    qualifiers: Qualifiers,
}

/// The inputs or the outputs of a stage.
struct Side<'s> {
    stage: &'s mut LinkedStage,
    varyings: Vec<Varying>,
}

impl Side<'_> {
    fn global(&self, varying: &Varying) -> &Global {
        &self.stage.globals[varying.global]
    }

    fn used(&self) -> Vec<Varying> {
        let used = self
            .varyings
            .iter()
            .filter(|varying| self.global(varying).usage.used);
        used.copied().collect()
    }

    fn used_builtin(&self, id: BuiltinVar) -> Option<Varying> {
        let is_it = |it: &&Varying| it.builtin == Some(id) && self.global(it).usage.used;
        self.varyings.iter().find(is_it).copied()
    }

    fn wiring(&self, varying: &Varying) -> Option<&Wiring> {
        match &self.global(varying).home {
            Home::Wired(wiring) => Some(wiring),
            _ => None,
        }
    }

    fn connect(&mut self, varying: &Varying, wires: &[Wire]) {
        if let Home::Wired(wiring) = &mut self.stage.globals[varying.global].home {
            wiring.wires[varying.start..][..wires.len()].copy_from_slice(wires);
        }
    }
}

/// Each colour that a fragment shader reads, and the outputs that feed it.
const COLORS: [(BuiltinVar, &str, BuiltinVar, BuiltinVar); 2] = [
    (
        BuiltinVar::Color,
        "gl_FrontColor",
        BuiltinVar::FrontColor,
        BuiltinVar::BackColor,
    ),
    (
        BuiltinVar::SecondaryColor,
        "gl_FrontSecondaryColor",
        BuiltinVar::FrontSecondaryColor,
        BuiltinVar::BackSecondaryColor,
    ),
];

impl Linker<'_> {
    pub(super) fn link_varyings(&mut self, stages: &mut [LinkedStage]) -> Link {
        let inputs = self.side(&mut stages[0], Storage::In)?;
        if !matches!(inputs.stage.stage, Stage::Vertex | Stage::Compute) {
            self.connect_outside(inputs)?;
        } else if self.is_vulkan() {
            // Unlike GL's, its vertex inputs must not overlap even if they are unused.
            self.check_locations(&inputs)?;
        }
        for next in 1..stages.len() {
            let (before, after) = stages.split_at_mut(next);
            self.connect_stages(&mut before[next - 1], &mut after[0])?;
        }
        let last = stages.last_mut().expect("a program has a stage");
        let outputs = self.side(last, Storage::Out)?;
        if !matches!(outputs.stage.stage, Stage::Fragment | Stage::Compute) {
            outputs.stage.hooks.feeds_rasterizer = !self.source.separable;
            self.connect_outside(outputs)?;
        }
        Ok(())
    }

    /// Lists one side of a stage. Vulkan's built-ins are connected at once, and the rest is not yet.
    fn side<'s>(&self, stage: &'s mut LinkedStage, storage: Storage) -> Link<Side<'s>> {
        let mut captures = match storage {
            Storage::Out => self.plan_feedback(stage)?,
            _ => Captures::default(),
        };
        let count = stage
            .globals
            .iter()
            .filter(|it| it.storage() == storage)
            .count();
        let mut side = Side {
            stage,
            varyings: Vec::with_capacity(count),
        };
        for index in 0..side.stage.globals.len() {
            let global = &side.stage.globals[index];
            if global.storage() != storage {
                continue;
            }
            let vertices = side.stage.vertex_count(global);
            let ty = self.type_for_a_vertex(side.stage, global);
            let scalars = self.types.components(ty);
            limits::check_at(limits::PORT_SCALARS, scalars as usize, || {
                Some(self.locate(global).line)
            })?;
            let (varyings, is_used) = (self.split(index, global, ty), global.usage.used);
            let wires = vec![Wire::None; scalars as usize];
            side.stage.globals[index].home = Home::Wired(Wiring {
                vertices,
                wires,
                captures: captures.remove(&index).unwrap_or_default(),
            });
            for varying in varyings {
                match varying.builtin.and_then(vulkan_builtin) {
                    Some(builtin) if is_used => {
                        side.connect(&varying, &builtin_wires(&self.types, builtin, varying.ty));
                    }
                    Some(_) => {}
                    None => side.varyings.push(varying),
                }
            }
        }
        Ok(side)
    }

    /// The varyings that a global is made of.
    fn split(&self, index: usize, global: &Global, ty: Type) -> Vec<Varying> {
        let variable = &global.variable;
        let whole = Varying {
            global: index,
            start: 0,
            ty,
            builtin: variable.builtin,
            qualifiers: variable.qualifiers,
        };
        if variable.builtin != Some(BuiltinVar::PerVertex) {
            return vec![whole];
        }
        let mut end = 0;
        let members = self.types.fields(ty).iter().map(|field| {
            let start = end;
            end += self.types.components(field.ty) as usize;
            let builtin = builtins::per_vertex_member(&self.names[field.name]);
            Varying {
                start,
                ty: field.ty,
                builtin,
                ..whole
            }
        });
        members.collect()
    }

    fn connect_stages(&mut self, producer: &mut LinkedStage, consumer: &mut LinkedStage) -> Link {
        for (color, front, _, back) in COLORS {
            // A variant chooses between the two, so a back colour needs a front one.
            if consumer.builtin(color).is_some() && producer.builtin(back).is_some() {
                self.require_builtin(producer, front);
            }
        }
        let mut outputs = self.side(producer, Storage::Out)?;
        let mut inputs = self.side(consumer, Storage::In)?;
        if self.is_vulkan() {
            self.supply_matching_locations(&mut outputs, &mut inputs)?;
        }
        self.check_locations(&outputs)?;
        self.check_locations(&inputs)?;

        let mut packer = Packer::new(inputs.stage.stage == Stage::Fragment);
        match self.is_vulkan() {
            true => self.connect_by_location(&mut outputs, &mut inputs)?,
            false if self.is_separate() => {
                self.connect_separate(&mut outputs, &mut inputs, &mut packer)
            }
            false => self.connect_packed(&mut outputs, &mut inputs, &mut packer)?,
        }
        if self.is_separate() && self.is_es() && self.reflection.pipeline_fault.is_none() {
            self.reflection.pipeline_fault = self.inexact_match(&outputs, &inputs);
        }
        if inputs.stage.stage == Stage::Fragment {
            outputs.stage.hooks.feeds_rasterizer = true;
            self.connect_colors(&mut outputs, &mut inputs, &mut packer)?;
            self.connect_clip_vertex(&mut outputs, &mut packer);
        }
        self.connect_feedback(&mut outputs, &mut packer);
        packer.check_limits(outputs.stage.stage)?;
        // A control shader's invocations may read each other's outputs, even those that go no
        // further, and a separate program cannot know which are read.
        let is_shared = outputs.stage.stage == Stage::TessControl;
        if is_shared || self.is_separate() {
            for varying in outputs.used() {
                if is_shared || varying.builtin.is_none() {
                    let wires = self.complete_wires(&outputs, &varying, &mut packer);
                    outputs.connect(&varying, &wires);
                }
            }
        }
        Ok(())
    }

    fn connect_packed(&self, outputs: &mut Side, inputs: &mut Side, packer: &mut Packer) -> Link {
        for (output, input) in self.match_varyings(outputs, inputs)? {
            if outputs.global(&output).usage.used && inputs.global(&input).usage.used {
                // The two sides may give `gl_TexCoord` different sizes.
                let smaller = [output.ty, input.ty]
                    .into_iter()
                    .min_by_key(|&ty| self.types.components(ty));
                let shared = Varying {
                    ty: smaller.unwrap_or(input.ty),
                    ..input
                };
                let wires = packer.pack(&self.types, &self.parts(inputs.global(&input), &shared));
                outputs.connect(&output, &wires);
                inputs.connect(&input, &wires);
            }
        }
        Ok(())
    }

    /// The wires of a varying, with new ones for the scalars that have none.
    fn complete_wires(&self, side: &Side, varying: &Varying, packer: &mut Packer) -> Vec<Wire> {
        let count = self.types.components(varying.ty) as usize;
        let known = (side.wiring(varying)).map(|it| &it.wires[varying.start..][..count]);
        let mut wires = known.unwrap_or_default().to_vec();
        if wires.contains(&Wire::None) {
            let parts = self.parts(side.global(varying), varying);
            let own = self.is_vulkan().then(|| packer.locate(&self.types, &parts));
            let new = own
                .flatten()
                .unwrap_or_else(|| packer.pack(&self.types, &parts));
            for (wire, new) in wires.iter_mut().zip(new) {
                if *wire == Wire::None {
                    *wire = new;
                }
            }
        }
        wires
    }

    /// Each colour has a location to itself, which a variant can make flat.
    fn connect_colors(&self, outputs: &mut Side, inputs: &mut Side, packer: &mut Packer) -> Link {
        for (color, _, front, back) in COLORS {
            let Some(input) = inputs.used_builtin(color) else {
                continue;
            };
            let mut connect = |id| -> Link<Option<[Slot; 4]>> {
                let Some(output) = outputs.used_builtin(id) else {
                    return Ok(None);
                };
                if outputs.global(&output).usage.written && !self.is_separate() {
                    self.check_qualifiers(outputs, &output, inputs, &input)?;
                }
                let slots = packer.pinned_location(&input.qualifiers);
                outputs.connect(&output, &slots.map(Wire::Slot));
                outputs
                    .stage
                    .hooks
                    .clamped_locations
                    .push(slots[0].location);
                Ok(Some(slots))
            };
            if let (Some(front), back) = (connect(front)?, connect(back)?) {
                inputs.connect(&input, &front.map(Wire::Slot));
                inputs.stage.hooks.colors.push(Color {
                    front: front[0].location,
                    back: back.map(|slots| slots[0].location),
                    follows_shade_model: input.qualifiers.interpolation.is_none(),
                });
            }
        }
        Ok(())
    }

    /// `gl_ClipVertex` is an output until a variant turns it into clip distances.
    fn connect_clip_vertex(&self, outputs: &mut Side, packer: &mut Packer) {
        let stage = &*outputs.stage;
        let planes = stage.builtin(BuiltinVar::State(StateVar::ClipPlanes));
        let (
            Some(&Home::Loose {
                member: Some(member),
                ..
            }),
            Some(block),
            None,
        ) = (
            planes.map(|index| &stage.globals[index].home),
            self.resources.default_block.clone(),
            stage.written(BuiltinVar::ClipDistance),
        )
        else {
            return;
        };
        let location = outputs.used_builtin(BuiltinVar::ClipVertex).map(|output| {
            let slots = packer.pinned_location(&output.qualifiers);
            outputs.connect(&output, &slots.map(Wire::Slot));
            slots[0].location
        });
        outputs.stage.hooks.clip_vertex = Some(ClipVertex {
            location,
            block,
            member,
        });
    }

    /// Connects a side that faces another program, or nothing. Explicit locations are kept, and
    /// the rest follow them in the order of their names.
    fn connect_outside(&self, mut side: Side) -> Link {
        if self.is_vulkan() {
            self.supply_locations(&mut side)?;
        }
        let end = self.check_locations(&side)?;
        if self.is_vulkan() {
            self.list_outer(&mut side);
        }
        let mut packer = Packer::new(side.stage.stage == Stage::Fragment);
        packer.skip_to(end);
        let mut used = side.used();
        used.sort_by_key(|varying| self.name_of(side.global(varying)));
        for varying in used {
            let parts = self.parts(side.global(&varying), &varying);
            let wires = packer
                .locate(&self.types, &parts)
                .unwrap_or_else(|| packer.pack(&self.types, &parts));
            side.connect(&varying, &wires);
        }
        packer.check_limits(side.stage.stage)
    }

    /// The pieces of a varying that have qualifiers of their own, in order.
    fn parts(&self, global: &Global, varying: &Varying) -> Vec<(Type, Qualifiers)> {
        let (Some(block), None) = (&global.variable.block, varying.builtin) else {
            return vec![(varying.ty, varying.qualifiers)];
        };
        let count: u32 = self.dimensions(varying.ty).iter().product();
        let members = (0..count).flat_map(|_| &block.members);
        let mut parts: Vec<_> = members
            .map(|member| (member.ty, member.qualifiers))
            .collect();
        // A part without a location follows the one before it, and so does each further element.
        for (_, qualifiers) in parts.iter_mut().skip(block.members.len()) {
            qualifiers.layout.location = None;
        }
        if let Some((_, first)) = parts.first_mut() {
            first.layout.location = first.layout.location.or(varying.qualifiers.layout.location);
        }
        parts
    }

    /// For each scalar, what it must have in common with those that share its location.
    fn kinds(&self, parts: &[(Type, Qualifiers)]) -> Vec<impl Copy + Eq + use<>> {
        let mut kinds = Vec::new();
        for (ty, qualifiers) in parts {
            let interpolation = qualifiers.interpolation.unwrap_or(Interpolation::Smooth);
            for_each_column(&self.types, *ty, &mut |column| {
                let number = (column.scalar.is_float(), column.scalar.size());
                let kind = (number, interpolation, qualifiers.sampling, qualifiers.patch);
                kinds.extend(std::iter::repeat_n(kind, column.rows.into()));
            });
        }
        kinds
    }

    /// Checks that explicit locations are in range and apart, and returns the one after the last.
    fn check_locations(&self, side: &Side) -> Link<u32> {
        let (mut owners, mut kinds) = (FxHashMap::default(), FxHashMap::default());
        let mut end = 0;
        for varying in &side.varyings {
            let global = side.global(varying);
            if varying.qualifiers.layout.location.is_none() && global.variable.block.is_none() {
                continue;
            }
            let parts = self.parts(global, varying);
            let wires = Packer::new(false).locate(&self.types, &parts);
            for (wire, kind) in wires.into_iter().flatten().zip(self.kinds(&parts)) {
                let Wire::Slot(slot) = wire else { continue };
                end = end.max(slot.location.saturating_add(1));
                check_limit(
                    side.stage.stage,
                    "varying locations",
                    end,
                    limits::MAX_VARYING_VECTORS,
                )?;
                let (first_kind, first) = *kinds.entry(slot.location).or_insert((kind, global));
                if first_kind != kind {
                    let message = format!(
                        "shares location {} with another type or interpolation",
                        slot.location
                    );
                    return Err(self.conflict(first, global, message));
                }
                if let Some(owner) = owners.insert((slot.location, slot.component), global) {
                    let message = format!(
                        "overlaps `{}` at location {}",
                        self.name_of(owner),
                        slot.location
                    );
                    return Err(self.conflict(owner, global, message));
                }
            }
        }
        Ok(end)
    }
}
