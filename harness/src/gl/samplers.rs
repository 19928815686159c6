//! The samplers of a Vulkan program, each of which has a state of its own.
//!
//! GL keeps that state in the texture. So a sampler that no `sampler` command has set takes the
//! state of the textures that it filters.

use std::collections::BTreeMap;

use snout_compiler::reflection::{Descriptor, Pairing, Resource};
use snout_device::{Color, Sampler};

use super::script::texture::Parameter;
use super::{Error, Result};

#[derive(Default)]
pub(super) struct Samplers {
    set_by_script: BTreeMap<Descriptor, Sampler>,
}

/// The sampling state of a texture that is bound.
#[derive(Clone, Copy)]
pub(super) struct TextureState {
    pub(super) sampler: Sampler,
    /// Whether `texparameter` has changed its wrap modes or its border.
    pub(super) has_chosen_edges: bool,
}

impl Samplers {
    pub(super) fn set(&mut self, descriptor: Descriptor, parameter: Parameter) {
        let sampler = self.set_by_script.entry(descriptor).or_default();
        match parameter {
            Parameter::Border(color) => sampler.border = Color::from_floats(color),
            Parameter::CompareFunction(function) => sampler.compare = Some(function),
            _ => parameter.apply_to(sampler),
        }
    }

    /// The state that the script has given a sampler. One that `compares` must say how.
    pub(super) fn get(&self, descriptor: Descriptor, compares: bool) -> Result<Option<Sampler>> {
        let Some(mut sampler) = self.set_by_script.get(&descriptor).copied() else {
            return Ok(None);
        };
        if compares && sampler.compare.is_none() {
            let message =
                format!("the sampler at {descriptor} compares, and has no `compare_func`");
            return Err(Error::script(message));
        }
        sampler.compare = sampler.compare.filter(|_| compares);
        Ok(Some(sampler))
    }
}

/// The one state of the textures that a sampler filters. `bound` has those of each binding.
pub(super) fn inherited(
    sampler: &Resource,
    pairings: &[Pairing],
    bound: &BTreeMap<Descriptor, Vec<TextureState>>,
) -> Result<Sampler> {
    let states_of = |pairing: &Pairing| bound.get(&pairing.texture).into_iter().flatten();
    let all = || pairings.iter().flat_map(states_of);
    let comparing = pairings.iter().filter(|pairing| pairing.compares);
    let mut comparisons = comparing.flat_map(states_of).map(|it| it.sampler.compare);
    let compare = comparisons.next().flatten();
    // The kinds of texture start with different wrap modes, which few scripts care about.
    let chosen = all().find(|state| state.has_chosen_edges);
    let first = chosen.or(all().next()).map(|state| state.sampler);
    let mut result = first.unwrap_or_default();
    result.compare = compare;
    let agrees = |state: &TextureState| {
        let mut other = state.sampler;
        other.compare = compare;
        if !state.has_chosen_edges {
            other.wrap = result.wrap;
            other.border = result.border;
        }
        other == result
    };
    if all().all(agrees) && comparisons.all(|other| other == compare) {
        return Ok(result);
    }
    let (name, descriptor) = (&sampler.name, pairings[0].sampler);
    Err(Error::script(format!(
        "`{name}` is one sampler, and its textures have different parameters: set its own with \
         `sampler {descriptor} NAME VALUE`"
    )))
}
