//! The shaders' half of running GL on a Vulkan-shaped device.
//!
//! Some GL state has no counterpart on the device, and becomes code instead. That code is added to
//! a copy of the optimised module, after its statistics are taken, so a change of state costs no
//! new compilation. The linker leaves [`Hooks`] that say where the affected inputs and outputs are,
//! and pins their slots so that the optimiser leaves them alone.

mod clip;
mod colors;
mod depth_modes;
mod numbering;
mod points;
mod rectangles;
mod samples;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::mem;

use crate::interface::hooks::Hooks;
use crate::ir::{
    Builder, Function, Inst, Interface, IntrinsicKind, Jump, Mode, Module, Slot, Storage, Value,
    Variable, VariableId,
};
use crate::{Stage, Variant};

/// Declares the blocks that a variant may read, so that other lowerings reshape them too.
pub(crate) fn declare_blocks(module: &mut Module, hooks: &Hooks) {
    if let Some(clip_vertex) = &hooks.clip_vertex {
        find_or_add(module, clip_vertex.block.clone());
    }
}

/// The module as a device must run it in this state. It is copied only if that changes it.
pub(crate) fn lower<'m>(module: &'m Module, hooks: &Hooks, variant: &Variant) -> Cow<'m, Module> {
    let mut module = Cow::Borrowed(module);
    if depth_modes::may_matter(&module) {
        depth_modes::apply(module.to_mut(), &variant.depth_modes);
    }
    if rectangles::are_sampled(&module) {
        rectangles::normalize(module.to_mut());
    }
    if hooks.feeds_rasterizer
        && let Some((distances, planes)) = clip::disabled_distances(&module, variant.clip_planes)
    {
        clip::disarm_distances(module.to_mut(), distances, &planes);
    }
    if let Some(clip_vertex) = &hooks.clip_vertex
        && (clip_vertex.location.is_some() || variant.clip_planes != 0)
    {
        clip::apply_planes(module.to_mut(), clip_vertex, variant.clip_planes);
    }
    if variant.clamp_vertex_color && !hooks.clamped_locations.is_empty() {
        colors::clamp(module.to_mut(), &hooks.clamped_locations);
    }
    for color in &hooks.colors {
        if variant.flat_shading && color.follows_shade_model {
            colors::make_flat(module.to_mut(), color.front);
        }
        if let (true, Some(back)) = (variant.two_sided, color.back) {
            colors::choose_side(module.to_mut(), color.front, back);
        }
    }
    if hooks.broadcasts_color && variant.draw_buffers > 1 {
        colors::broadcast(module.to_mut(), variant.draw_buffers.into());
    }
    if hooks.lacks_group_size {
        module.to_mut().modes.push(Mode {
            mode: spirv::ExecutionMode::LocalSize,
            operands: variant.group_size.unwrap_or([1; 3]).into(),
        });
    }
    numbering::adjust(&mut module, variant);
    samples::adjust(&mut module, variant);
    if hooks.feeds_rasterizer {
        points::set_size(&mut module, variant);
    }
    module
}

fn find(module: &Module, storage: Storage) -> Option<VariableId> {
    let mut variables = module.variables.iter();
    variables
        .find(|(_, variable)| variable.storage == storage)
        .map(|(id, _)| id)
}

/// The module's variable with the same storage as this one, which is added if there is none.
fn find_or_add(module: &mut Module, variable: Variable) -> VariableId {
    find(module, variable.storage).unwrap_or_else(|| module.variables.push(variable))
}

/// The variables for the components of a location. `side` is `Storage::Input` or `Storage::Output`.
fn slots_at(
    module: &Module,
    side: fn(Interface) -> Storage,
    location: u32,
) -> Vec<(VariableId, Slot)> {
    let slots = module
        .variables
        .iter()
        .filter_map(|(id, variable)| match variable.storage {
            Storage::Input(interface @ Interface::Slot(slot))
            | Storage::Output(interface @ Interface::Slot(slot)) => {
                (variable.storage == side(interface) && slot.location == location)
                    .then_some((id, slot))
            }
            _ => None,
        });
    slots.collect()
}

/// Rebuilds the module from what `visit` emits for each instruction, which it must push to keep.
fn rebuild_insts(module: &mut Module, mut visit: impl FnMut(&mut Builder, Inst)) {
    for Function { values, body, .. } in module.functions.values_mut() {
        let mut b = Builder::resume(mem::take(values));
        body.walk_blocks_mut(&mut |block| {
            for inst in mem::take(&mut block.insts) {
                b.loc = inst.loc(&b.values);
                visit(&mut b, inst);
            }
            block.insts.extend(b.take_emitted());
        });
        *values = b.values;
    }
}

/// Adds code wherever the entry point returns.
fn finish_invocations(module: &mut Module, finish: impl Fn(&mut Builder)) {
    let entry = module.entry();
    let Function { values, body, .. } = &mut module.functions[entry];
    let mut b = Builder::resume(mem::take(values));
    body.for_each_exit_mut(Jump::Return, &mut |block| {
        b.loc = block.jump_loc;
        finish(&mut b);
        block.insts.extend(b.take_emitted());
    });
    *values = b.values;
}

/// Adds code wherever a vertex is complete.
fn finish_vertices(module: &mut Module, finish: impl Fn(&mut Builder)) {
    if module.stage != Stage::Geometry {
        return finish_invocations(module, finish);
    }
    rebuild_insts(module, |b, inst| {
        if matches!(&inst, Inst::Intrinsic(it) if it.kind == IntrinsicKind::EmitVertex) {
            finish(b);
        }
        b.push(inst);
    });
}

/// Changes each value that is stored to one of the variables.
fn replace_stored(
    module: &mut Module,
    variables: &[VariableId],
    change: impl Fn(&mut Builder, Value) -> Value,
) {
    rebuild_insts(module, |b, mut inst| {
        if let Inst::Store { place, value, .. } = &mut inst
            && variables.contains(&place.variable)
        {
            *value = change(b, *value);
        }
        b.push(inst);
    });
}
