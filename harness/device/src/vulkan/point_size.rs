//! The size of 1 for points whose shader gives them none. Vulkan leaves that size undefined.

use snout_spirv::{EntryPoint, Instruction, Module, Target, Writer};
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use crate::{Result, ShaderDesc, Stage};

/// The module with only this entry point, which also writes 1 to `PointSize` for each vertex.
pub(super) fn with_point_size(desc: &ShaderDesc<'_>) -> Result<Vec<u32>> {
    let module = Module::read(desc.words, desc.specialization)?;
    let entry_point = module.entry_point(desc.stage, desc.entry_point)?;
    let mut out = Writer::after(module.header);
    for inst in module.declarations() {
        let is_kept = match inst.op {
            Op::EntryPoint => false,
            Op::ExecutionMode | Op::ExecutionModeId => inst.first()? == [entry_point.function],
            _ => true,
        };
        if is_kept {
            out.copy(inst)?;
        }
    }
    out.require(match desc.stage {
        Stage::Geometry => Capability::GeometryPointSize,
        Stage::TessEval => Capability::TessellationPointSize,
        _ => Capability::Shader,
    });

    let mut interface = entry_point.interface.to_vec();
    let size = declared_size(&module, entry_point).unwrap_or_else(|| {
        let float = out.float();
        let output = out.global(StorageClass::Output, float);
        out.decorate(output, Decoration::BuiltIn, &[BuiltIn::PointSize as u32]);
        interface.push(output);
        output.into()
    });
    out.entry_point(
        desc.stage,
        entry_point.function,
        desc.entry_point,
        &interface,
    );

    let mut is_starting = false;
    for inst in module.code() {
        // A geometry shader's outputs are undefined again after each vertex.
        let emits = matches!(inst.op, Op::EmitVertex | Op::EmitStreamVertex);
        if emits || (is_starting && !opens_function(&module, inst)) {
            store_one(&mut out, size);
            is_starting = false;
        }
        is_starting |= inst.op == Op::Function && inst.result() == Some(entry_point.function);
        out.functions.push(inst.op, inst.operands);
    }
    Ok(out.finish()?)
}

/// The output variable that is or holds `PointSize`, with the member of its block if it holds it.
fn declared_size(module: &Module<'_>, entry_point: &EntryPoint<'_>) -> Option<Target> {
    let is_size = |target: Target| module.built_in(target) == Some(BuiltIn::PointSize);
    let listed = entry_point
        .interface
        .iter()
        .filter_map(|&id| module.variable(id));
    let mut outputs = listed.filter(|it| it.class == StorageClass::Output);
    outputs.find_map(|output| {
        let id = output.id;
        let mut members = 0..module.members(output.ty).len() as u32;
        let member = members.find(|&index| is_size(Target::member(output.ty, index)));
        (member.is_some() || is_size(id.into())).then_some(Target { id, member })
    })
}

/// Whether an instruction may stand before or among a function's variables.
fn opens_function(module: &Module<'_>, inst: Instruction<'_>) -> bool {
    matches!(inst.op, Op::Label | Op::Variable | Op::Line | Op::NoLine)
        || module.is_non_semantic(inst)
}

fn store_one(out: &mut Writer, size: Target) {
    let mut pointer = size.id;
    if let Some(member) = size.member {
        let float = out.float();
        let ty = out.pointer(StorageClass::Output, float);
        let index = out.uint_constant(member);
        pointer = out.compute(Op::AccessChain, ty, &[size.id, index]);
    }
    let one = out.float_constant(1.0);
    out.functions.push(Op::Store, &[pointer, one]);
}
