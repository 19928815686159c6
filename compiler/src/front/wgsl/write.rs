//! Has naga write an entry point as SPIR-V, with the lines and the names of the source.

use naga::back::spv::{self, WriterFlags, ZeroInitializeWorkgroupMemoryMode};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, ArraySize, Block, EntryPoint, Module, Span, Statement, TypeInner};
use spirv::Capability;

use super::diagnostics::{File, unsupported};
use super::{Result, amend};
use crate::interface::watch::Watch;

pub(super) fn words(
    mut module: Module,
    info: &ModuleInfo,
    entry_point: &EntryPoint,
    file: &File<'_>,
    watch: Option<Watch>,
) -> Result<Vec<u32>> {
    let offsets = number_statements(&mut module);
    let blanks = " ".repeat(offsets.len() + 1);
    let mut options = spv::Options {
        debug_info: Some(spv::DebugInfo {
            source_code: &blanks,
            file_name: file.unit.path.unwrap_or_default(),
            language: spv::SourceLanguage::WGSL,
        }),
        ..options(&module)
    };
    // An index that naga has clamped could not be seen to be out of range.
    if let Some(Watch::Hazards { all: true, .. }) = watch {
        options.bounds_check_policies = BoundsCheckPolicies::default();
    }
    let chosen = spv::PipelineOptions {
        shader_stage: entry_point.stage,
        entry_point: entry_point.name.clone(),
    };
    let words = spv::write_vec(&module, info, &options, Some(&chosen));
    let words = words.map_err(|error| unsupported(&error))?;
    let words = amend::sample_masks(&words)?;
    let words = amend::shift_counts(&words)?;
    amend::debug_information(&words, |number| {
        Some(file.position((*offsets.get(number)?)?))
    })
}

/// What makes SPIR-V for Vulkan behave as WGSL says.
fn options(module: &Module) -> spv::Options<'static> {
    spv::Options {
        lang_version: (1, 3),
        // WebGPU's clip space has y upwards, and Vulkan's downwards.
        flags: WriterFlags::ADJUST_COORDINATE_SPACE
            | WriterFlags::CLAMP_FRAG_DEPTH
            | WriterFlags::DEBUG
            | WriterFlags::LABEL_VARYINGS,
        // Of the results that WGSL allows, clamping is the one that adds no branch.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            // naga would try to clamp the index of the buffer too, and has no length for that. The
            // IR then reads zero and drops a write, which WGSL also allows.
            buffer: match has_unsized_array_of_buffers(module) {
                true => BoundsCheckPolicy::Unchecked,
                false => BoundsCheckPolicy::Restrict,
            },
            image_load: BoundsCheckPolicy::Restrict,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        zero_initialize_workgroup_memory: ZeroInitializeWorkgroupMemoryMode::Polyfill,
        emit_int_div_checks: true,
        capabilities: Some(capabilities()),
        // Its counter would give each loop a second exit, and a bound that the source lacks.
        force_loop_bounding: false,
        // A group is then the set of its number.
        fake_missing_bindings: true,
        ..spv::Options::default()
    }
}

fn has_unsized_array_of_buffers(module: &Module) -> bool {
    let mut variables = module.global_variables.iter();
    variables.any(|(_, it)| match module.types[it.ty].inner {
        TypeInner::BindingArray { size, .. } => {
            size == ArraySize::Dynamic && it.space != AddressSpace::Handle
        }
        _ => false,
    })
}

/// All but `Int8`. naga would use that to pack bytes, which WGSL can do on a device that lacks it.
fn capabilities() -> naga::FastHashSet<Capability> {
    let all = (0..=u16::MAX.into()).filter_map(Capability::from_u32);
    all.filter(|&it| it != Capability::Int8).collect()
}

/// Replaces each statement's span by its number, and returns the offsets where they started.
///
/// naga finds a statement's line by reading all the text before it, which takes minutes for a long
/// file. It is given a short line of blanks instead, so that it writes the numbers as columns.
fn number_statements(module: &mut Module) -> Vec<Option<usize>> {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    let entry_points = module.entry_points.iter_mut().map(|it| &mut it.function);
    let bodies = functions.chain(entry_points).map(|it| &mut it.body);
    let mut pending: Vec<&mut Block> = bodies.collect();
    let mut offsets = Vec::new();
    while let Some(block) = pending.pop() {
        for (statement, span) in block.span_iter_mut() {
            if let Some(span) = span {
                let number = offsets.len() as u32;
                offsets.push(span.to_range().map(|bytes| bytes.start));
                *span = Span::new(number, number + 1);
            }
            match statement {
                Statement::Block(inner) => pending.push(inner),
                Statement::If { accept, reject, .. } => pending.extend([accept, reject]),
                Statement::Switch { cases, .. } => {
                    pending.extend(cases.iter_mut().map(|case| &mut case.body));
                }
                Statement::Loop {
                    body, continuing, ..
                } => pending.extend([body, continuing]),
                _ => {}
            }
        }
    }
    offsets
}
