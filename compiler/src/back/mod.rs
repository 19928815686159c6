//! The back end: writes a module as SPIR-V for Vulkan 1.3.
//!
//! One walk over each function writes its words. Types, constants, variables and capabilities
//! are declared when an instruction first needs them, so the binary holds nothing unused.
//! Integers have unsigned types, except where an interface is matched by sign.
//!
//! SPIR-V leaves some cases undefined that the IR defines. There the back end adds a *guard*:
//! see `guards` for arithmetic and `access` for indices. `bounds` finds where none is needed.

mod access;
mod addresses;
mod bounds;
mod calls;
mod capabilities;
mod control;
mod function;
mod guards;
mod images;
mod intrinsics;
mod limits;
mod lines;
mod ops;
mod subgroups;
#[cfg(test)]
mod tests;
mod variables;
mod writer;

use std::borrow::Cow;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Capability, ExecutionMode};

use crate::Stage;
use crate::ir::{FunctionId, Interface, Module, Storage, Type, VariableId};
use function::FunctionWriter;
pub(crate) use limits::check_limits;
use writer::{Id, Writer};

const ENTRY_POINT: &str = "main";

/// A SPIR-V module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spirv {
    /// The binary.
    pub words: Vec<u32>,
    /// The name of the entry point, which is `main` unless the module is passed on `as-is`.
    pub entry_point: Cow<'static, str>,
    /// The bits that its specialisation constants must be given, by `SpecId`.
    pub specialization: Vec<(u32, u64)>,
    /// For each copy of a source loop, the id of its header's label and its index in
    /// [`Shader::loops`](crate::Shader::loops).
    pub loops: Vec<(u32, usize)>,
}

impl Module {
    /// Writes this module as it stands as SPIR-V for Vulkan 1.3.
    ///
    /// # Panics
    ///
    /// If an instruction would be longer than SPIR-V allows. [`compile`](crate::compile) refuses
    /// such modules, so only a parsed one can be.
    #[doc(hidden)]
    pub fn to_spirv(&self) -> Spirv {
        emit(self, &[])
    }

    /// As [`to_spirv`](Self::to_spirv), with an `OpLine` wherever the source location changes.
    #[doc(hidden)]
    pub fn to_spirv_with_lines(&self) -> Spirv {
        emit(self, &self.source.files)
    }
}

/// What the functions of a module share while they are written.
struct Globals<'a> {
    module: &'a Module,
    functions: PrimaryMap<FunctionId, Id>,
    /// Of those declared so far, locals aside.
    variables: SecondaryMap<VariableId, Option<Id>>,
    /// Each variable outside the functions, as the entry point must list them.
    interface: Vec<Id>,
    /// The ids that are decorated as differing between invocations.
    nonuniform: FxHashSet<Id>,
    /// For each type, the array that passes what does not fit in a call.
    overflow: [Option<Id>; Type::ALL.len()],
    loops: Vec<(Id, usize)>,
    /// The name of each source file. There are none unless lines are written.
    files: Vec<Id>,
}

fn emit(module: &Module, files: &[String]) -> Spirv {
    let mut writer = Writer::new();
    let mut globals = Globals {
        module,
        functions: PrimaryMap::with_capacity(module.functions.len()),
        variables: SecondaryMap::with_capacity(module.variables.len()),
        interface: Vec::new(),
        nonuniform: FxHashSet::default(),
        overflow: Default::default(),
        loops: Vec::new(),
        files: files.iter().map(|path| writer.string(path)).collect(),
    };
    for id in module.functions.keys() {
        let written = FunctionWriter::new(&mut writer, &mut globals, id).write();
        globals.functions.push(written);
    }
    entry_point(&mut writer, &globals);
    Spirv {
        words: writer.finish(),
        entry_point: ENTRY_POINT.into(),
        specialization: Vec::new(),
        loops: globals.loops,
    }
}

fn entry_point(writer: &mut Writer, globals: &Globals) {
    let module = globals.module;
    writer.require(match module.stage {
        Stage::Vertex | Stage::Fragment | Stage::Compute => Capability::Shader,
        Stage::TessControl | Stage::TessEval => Capability::Tessellation,
        Stage::Geometry => Capability::Geometry,
    });

    let entry = globals.functions[module.entry()];
    writer.entry_point(module.stage, entry, ENTRY_POINT, &globals.interface);

    if module.stage == Stage::Fragment {
        writer.execution_mode(entry, ExecutionMode::OriginUpperLeft, &[]);
    }
    for (built_in, mode) in [
        (BuiltIn::FragDepth, ExecutionMode::DepthReplacing),
        (
            BuiltIn::FragStencilRefEXT,
            ExecutionMode::StencilRefReplacingEXT,
        ),
    ] {
        let output = Storage::Output(Interface::BuiltIn(built_in));
        let mut variables = module.variables.iter();
        if variables.any(|(id, it)| it.storage == output && globals.variables[id].is_some()) {
            writer.execution_mode(entry, mode, &[]);
        }
    }
    for width in std::mem::take(&mut writer.exact_widths) {
        writer.execution_mode(entry, ExecutionMode::SignedZeroInfNanPreserve, &[width]);
    }
    for mode in &module.modes {
        writer.execution_mode(entry, mode.mode, &mode.operands);
        writer.require_for_mode(mode.mode);
    }
}
