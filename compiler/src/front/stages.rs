//! Joins stages that were compiled one by one, and that meet by location alone.
//!
//! That is how SPIR-V's stages meet, and all of Vulkan's, so they may be in different languages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::vulkan::PipelineLayout;
use super::{Linked, LinkedShader, Origin};
use crate::interface::reflection::{Ports, Reflection, ScalarType};
use crate::ir::edit::Substitution;
use crate::ir::{Interface, Module, Slot, Storage};
use crate::{Api, CompileError, Diagnostic, ProgramSource, Stage};

/// The scalars at the two ends of a stage, other than built-ins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Varyings {
    /// Those of the inputs that its code names.
    pub(crate) inputs: Vec<(Slot, ScalarType)>,
    /// Those of all outputs that it declares.
    pub(crate) outputs: Vec<(Slot, ScalarType)>,
}

/// What matches an input with an output.
type Key = (u32, u32, bool);

fn key(slot: Slot) -> Key {
    (slot.location, slot.component, slot.patch)
}

pub(super) fn link_error(message: impl Into<String>) -> CompileError {
    CompileError::Link(vec![Diagnostic::error(message)])
}

/// Fails unless these stages, which are in pipeline order, make a program.
pub(super) fn check(stages: &[Stage], source: &ProgramSource<'_>) -> Result<(), CompileError> {
    use Stage::{Compute, Geometry, TessControl, TessEval, Vertex};
    if let Some([stage, _]) = stages.array_windows().find(|[a, b]| a == b) {
        return Err(link_error(format!(
            "the {stage} stage has two SPIR-V modules"
        )));
    }
    if stages.contains(&Compute) && stages.len() > 1 {
        let message = "a compute shader cannot be linked with other stages";
        return Err(link_error(message));
    }
    let needs = [
        (Geometry, Vertex),
        (TessEval, Vertex),
        (TessControl, TessEval),
    ];
    for (stage, needed) in needs {
        if !source.separable && stages.contains(&stage) && !stages.contains(&needed) {
            return Err(link_error(format!(
                "a {stage} shader needs a {needed} shader"
            )));
        }
    }
    Ok(())
}

/// Makes one program for Vulkan of several with one stage each, which are in pipeline order.
pub(super) fn join(parts: Vec<Linked>, source: &ProgramSource<'_>) -> Result<Linked, CompileError> {
    let mut whole = Linked {
        shaders: Vec::new(),
        reflection: Reflection {
            ports: outer_ports(&parts),
            ..Reflection::default()
        },
        warnings: Vec::new(),
    };
    let reflection = &mut whole.reflection;
    let mut layout = PipelineLayout::default();
    for part in parts {
        let stage = part.shaders[0].module.stage;
        for resource in part.reflection.resources {
            let subject = format!("the {stage} shader's `{}`", resource.name);
            let blame = |problem| Diagnostic::error(format!("{subject} {problem}"));
            layout.add(resource, blame)?;
        }
        reflection.pairings.extend(part.reflection.pairings);
        reflection.attributes.extend(part.reflection.attributes);
        reflection.outputs.extend(part.reflection.outputs);
        if stage < Stage::Fragment {
            reflection.captured = part.reflection.captured;
        }
        whole.shaders.extend(part.shaders);
        whole.warnings.extend(part.warnings);
    }
    reflection.resources = layout.finish();
    reflection.pairings.sort_unstable();
    reflection.pairings.dedup();
    reflection.derive_gl_view();
    connect(&mut whole.shaders, source)?;
    Ok(whole)
}

fn outer_ports(parts: &[Linked]) -> Option<Ports> {
    Some(Ports {
        inputs: parts.first()?.reflection.ports.as_ref()?.inputs.clone(),
        outputs: parts.last()?.reflection.ports.as_ref()?.outputs.clone(),
    })
}

/// Matches the inputs of each stage with the outputs of the one before it.
pub(super) fn connect(
    shaders: &mut [LinkedShader],
    source: &ProgramSource<'_>,
) -> Result<(), CompileError> {
    for next in 1..shaders.len() {
        if let [producer, consumer] = &mut shaders[next - 1..=next] {
            check_inputs(producer, consumer, source.api)?;
            // The IR of a module that goes to the device untouched only describes it.
            if !matches!(consumer.origin, Origin::AsIs { .. }) {
                zero_unwritten(&written_by(producer), &mut consumer.module);
            }
        }
    }
    let mut backwards = shaders.iter_mut().rev();
    if let Some(last) = backwards.find(|shader| shader.module.stage < Stage::Fragment) {
        last.hooks.feeds_rasterizer = true;
    }
    Ok(())
}

/// Vulkan needs an output of the same type for each scalar. GL lets it be missing, or have another
/// sign.
fn check_inputs(
    producer: &LinkedShader,
    consumer: &LinkedShader,
    api: Api,
) -> Result<(), CompileError> {
    let outputs = producer.varyings.outputs.iter();
    let outputs: FxHashMap<_, _> = outputs.map(|&(slot, ty)| (key(slot), ty)).collect();
    let is_strict = api == Api::Vulkan;
    for &(slot, read) in &consumer.varyings.inputs {
        let problem = match outputs.get(&key(slot)) {
            None if is_strict => "no such output",
            Some(written)
                if written.ir_type() != read.ir_type() || is_strict && *written != read =>
            {
                "an output of another type"
            }
            _ => continue,
        };
        return Err(link_error(format!(
            "the {} shader reads component {} of location {}, where the {} shader has {problem}",
            consumer.module.stage, slot.component, slot.location, producer.module.stage,
        )));
    }
    Ok(())
}

/// The slots that a stage may store to.
fn written_by(shader: &LinkedShader) -> FxHashSet<Key> {
    let mut written = FxHashSet::default();
    for variable in shader.module.variables.values() {
        if let Storage::Output(Interface::Slot(slot)) = variable.storage {
            written.insert(key(slot));
        }
    }
    if let Origin::AsIs {
        unread: Some(_), ..
    } = shader.origin
    {
        for &(slot, ty) in &shader.varyings.outputs {
            let words = 0..ty.words();
            written.extend(words.map(|word| (slot.location, slot.component + word, slot.patch)));
        }
    }
    written
}

/// Makes each input that is not among `written` read zero.
fn zero_unwritten(written: &FxHashSet<Key>, module: &mut Module) {
    let is_unwritten = |storage| match storage {
        Storage::Input(Interface::Slot(slot)) => !written.contains(&key(slot)),
        _ => false,
    };
    let variables = &module.variables;
    if !variables.values().any(|it| is_unwritten(it.storage)) {
        return;
    }
    for function in module.functions.values_mut() {
        let values = &mut function.values;
        let mut zeros = Substitution::default();
        function.body.walk_blocks_mut(&mut |block| {
            let reads = block.insts.extract_if(.., |inst| {
                let variable = inst.variable();
                variable.is_some_and(|id| is_unwritten(variables[id].storage))
            });
            for read in reads {
                for &result in read.results() {
                    zeros.replace(result, values.zero(values.ty(result)));
                }
            }
        });
        zeros.apply_to_block(&mut function.body, values);
    }
}
