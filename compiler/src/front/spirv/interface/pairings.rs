//! Which samplers filter which textures, in a module that has no IR to tell it.

use rustc_hash::FxHashMap;
use snout_spirv::{Id, Variable};
use spirv::Op;

use crate::front::spirv::module::Module;
use crate::interface::reflection::Pairing;

impl Module<'_> {
    /// Follows loads and access chains from each `OpSampledImage` back to its variables. `None` if
    /// an image or a sampler gets there in another way, such as through a parameter.
    pub(in crate::front::spirv) fn trace_pairings(&self) -> Option<Vec<Pairing>> {
        let mut sources: FxHashMap<Id, &Variable> = FxHashMap::default();
        let mut combined = FxHashMap::default();
        let mut pairings = Vec::new();
        let functions = self.reachable(&self.entry).ok()?.into_iter();
        for it in functions.flat_map(|function| function.body.clone()) {
            let source = |id| self.variable(id).or(sources.get(&id).copied());
            match (it.op, it.operands) {
                (Op::SampledImage, &[_, id, image, sampler]) => {
                    combined.insert(id, pairings.len());
                    pairings.push(Pairing {
                        sampler: self.descriptor(source(sampler)?),
                        texture: self.descriptor(source(image)?),
                        compares: false,
                    });
                }
                (
                    Op::Load | Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain,
                    &[_, id, from, ..],
                ) => {
                    sources.extend(source(from).map(|variable| (id, variable)));
                    combined.extend(combined.get(&from).map(|&index| (id, index)));
                }
                (op, [_, _, image, ..]) if compares(op) => {
                    if let Some(&index) = combined.get(image) {
                        pairings[index].compares = true;
                    }
                }
                _ => {}
            }
        }
        Some(pairings)
    }
}

fn compares(op: Op) -> bool {
    matches!(
        op,
        Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleDrefExplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageSampleProjDrefExplicitLod
            | Op::ImageDrefGather
            | Op::ImageSparseSampleDrefImplicitLod
            | Op::ImageSparseSampleDrefExplicitLod
            | Op::ImageSparseDrefGather
    )
}
