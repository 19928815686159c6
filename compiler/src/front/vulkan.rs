//! What holds for a Vulkan program whether it comes as GLSL or as SPIR-V.

use rustc_hash::FxHashMap;

use crate::interface::reflection::{Descriptor, Pairing, Resource, ResourceKind, ScalarType};
use crate::ir::{self, Inst, Role};
use crate::limits::{self, vulkan};
use crate::{CompileError, Diagnostic, Stage};

/// The resources of a program's stages, which must fit in one pipeline layout.
#[derive(Default)]
pub(crate) struct PipelineLayout {
    resources: Vec<Resource>,
    /// The indices of those with each first descriptor.
    by_descriptor: FxHashMap<Option<Descriptor>, Vec<usize>>,
    /// The descriptors of each kind that each stage uses.
    counts: FxHashMap<(Stage, &'static str), u32>,
    /// The members of all elements of all blocks.
    leaves: usize,
}

impl PipelineLayout {
    /// Adds one stage's declaration. `blame` makes an error that points at it.
    pub(crate) fn add(
        &mut self,
        resource: Resource,
        blame: impl Fn(String) -> Diagnostic,
    ) -> Result<(), CompileError> {
        let fail = |problem| CompileError::Link(vec![blame(problem)]);
        self.check_limits(&resource).map_err(fail)?;
        let aliases = self.by_descriptor.entry(resource.descriptor).or_default();
        limits::ALIASES.check(aliases.len() + 1)?;
        let is_used = |it: &Resource| !it.stages.is_empty();
        let mut others = aliases.iter().map(|&index| &self.resources[index]);
        if let Some(descriptor) = resource.descriptor.filter(|_| is_used(&resource))
            && let Some(other) = others.find(|it| is_used(it) && !it.kind.goes_with(&resource.kind))
        {
            let (kind, name) = (other.kind.name(), &other.name);
            return Err(fail(format!(
                "is at {descriptor}, which the {kind} `{name}` has"
            )));
        }
        let is_same = |&index: &usize| {
            let it = &self.resources[index];
            it.name == resource.name
                && it.dimensions == resource.dimensions
                && it.is_unsized == resource.is_unsized
                && it.kind == resource.kind
        };
        if let Some(index) = aliases.iter().copied().find(is_same) {
            self.resources[index].stages.extend(resource.stages);
            return Ok(());
        }
        if let Some(layout) = resource.kind.block() {
            let leaves = layout
                .members
                .len()
                .saturating_mul(resource.count() as usize);
            self.leaves = self.leaves.saturating_add(leaves);
            limits::LEAVES.check(self.leaves)?;
        }
        aliases.push(self.resources.len());
        self.resources.push(resource);
        Ok(())
    }

    fn check_limits(&mut self, resource: &Resource) -> Result<(), String> {
        let most_bytes = match resource.kind {
            ResourceKind::PushConstants(_) => vulkan::PUSH_CONSTANT_BYTES,
            _ => vulkan::BLOCK_BYTES,
        };
        if resource
            .kind
            .block()
            .is_some_and(|layout| layout.size > most_bytes)
        {
            return Err(format!("is over the limit of {most_bytes} bytes"));
        }
        for &stage in &resource.stages {
            let (kind, most) = (resource.kind.name(), vulkan::DESCRIPTORS);
            let count = self.counts.entry((stage, kind)).or_default();
            *count = count.saturating_add(resource.count());
            if *count > most {
                return Err(format!("is past the limit of {most} {kind}s in a stage"));
            }
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Vec<Resource> {
        self.resources
    }
}

/// Every whole number up to this one is a double, and no other is rounded to one of them.
const EXACT: f64 = ((1_u64 << f64::MANTISSA_DIGITS) - 1) as f64;

/// The bits of a specialisation constant, if its type has this value.
pub(crate) fn constant_bits(scalar: ScalarType, value: f64) -> Option<u64> {
    let within = |least: f64, most: f64| value.fract() == 0.0 && (least..=most).contains(&value);
    let ty = scalar.ir_type();
    if ty.is_float() {
        return Some(ir::Constant::float(ty, value).bits());
    }
    let values = 2_f64.powi(ty.bits().cast_signed());
    let (least, most) = match scalar.is_signed_integer() {
        true => (-values / 2.0, values / 2.0 - 1.0),
        false => (0.0, values - 1.0),
    };
    within(least.max(-EXACT), most.min(EXACT)).then(|| ir::Constant::int(ty, value as i64).bits())
}

/// The samplers and textures that the lookups of a program's stages combine, each pair once.
pub(crate) fn list_pairings<'m>(modules: impl Iterator<Item = &'m ir::Module>) -> Vec<Pairing> {
    let mut pairings = Vec::new();
    for module in modules {
        let binding = |variable| module.variables[variable].storage.binding();
        for function in module.functions.values() {
            function.body.walk(&mut |inst| {
                if let Inst::Intrinsic(lookup) = inst
                    && let Some(sampler) = lookup.sampler.and_then(binding)
                    && let Some(texture) = inst.variable().and_then(binding)
                {
                    pairings.push(Pairing {
                        sampler: sampler.into(),
                        texture: texture.into(),
                        compares: lookup.operand(Role::Compare).next().is_some(),
                    });
                }
            });
        }
    }
    pairings.sort_unstable();
    pairings.dedup();
    pairings
}
