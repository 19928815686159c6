//! The control shader for tessellation that has none, since Vulkan needs one.
//!
//! It is made from the evaluation shader's own declarations. Each per-vertex input stays an input
//! and gains an output with the same type and decorations, so both interfaces match by construction.

use rustc_hash::FxHashSet;
use snout_spirv::{Id, Module, Target, Variable, Writer};
use spirv::{BuiltIn, Decoration, ExecutionMode, FunctionControl, Op, StorageClass};

use crate::{Result, ShaderDesc, Stage, TessLevels};

/// A control shader that copies patches of `vertices` for `evaluation`, and sets these levels.
/// Its entry point is `main`, and it takes the same specialisation.
pub(super) fn control_shader(
    evaluation: &ShaderDesc<'_>,
    vertices: u32,
    levels: TessLevels,
) -> Result<Vec<u32>> {
    let module = Module::read(evaluation.words, evaluation.specialization)?;
    let entry_point = module.entry_point(Stage::TessEval, evaluation.entry_point)?;
    let mut shader = ControlShader {
        module: &module,
        listed: entry_point.interface.iter().copied().collect(),
        out: Writer::after(module.header),
        interface: Vec::new(),
    };
    shader.copy_declarations()?;
    let main = shader.start_main();
    shader.copy_vertices(vertices);
    shader.set_levels(BuiltIn::TessLevelOuter, &levels.outer);
    shader.set_levels(BuiltIn::TessLevelInner, &levels.inner);

    let ControlShader {
        mut out, interface, ..
    } = shader;
    out.functions.push(Op::Return, &[]);
    out.functions.push(Op::FunctionEnd, &[]);
    out.entry_point(Stage::TessControl, main, "main", &interface);
    out.execution_mode(main, ExecutionMode::OutputVertices, &[vertices]);
    Ok(out.finish()?)
}

struct ControlShader<'a> {
    /// The evaluation shader.
    module: &'a Module<'a>,
    /// The variables of its entry point.
    listed: FxHashSet<Id>,
    out: Writer,
    interface: Vec<Id>,
}

impl ControlShader<'_> {
    fn is_vertex_input(&self, variable: &Variable) -> bool {
        self.listed.contains(&variable.id) && self.module.is_per_vertex(Stage::TessEval, variable)
    }

    /// Takes over the capabilities, types, constants and per-vertex inputs, with their decorations.
    fn copy_declarations(&mut self) -> Result<()> {
        for instruction in self.module.declarations() {
            let op = instruction.op;
            let result = instruction.result();
            let variable = result.and_then(|id| self.module.variable(id));
            let is_kept = match op {
                Op::Capability | Op::Extension | Op::MemoryModel | Op::MemberDecorate => true,
                Op::Variable => variable.is_some_and(|it| self.is_vertex_input(it)),
                _ => op.is_type() || op.is_constant(),
            };
            if is_kept {
                self.out.copy(instruction)?;
                if let Some(id) = result {
                    self.copy_decorations(id, id);
                }
            }
        }
        Ok(())
    }

    fn copy_decorations(&mut self, from: Id, to: Id) {
        for (decoration, operands) in self.module.decorations(Target::from(from)) {
            // These need `OpDecorateString`, and only inform tools.
            if !matches!(
                decoration,
                Decoration::UserSemantic | Decoration::UserTypeGOOGLE
            ) {
                self.out.decorate(to, decoration, operands);
            }
        }
    }

    fn start_main(&mut self) -> Id {
        let out = &mut self.out;
        let void = out.ty(Op::TypeVoid, &[]);
        let signature = out.ty(Op::TypeFunction, &[void]);
        let main = out.compute(
            Op::Function,
            void,
            &[FunctionControl::NONE.bits(), signature],
        );
        let label = out.id();
        out.functions.push(Op::Label, &[label]);
        main
    }

    fn variable(&mut self, class: StorageClass, ty: Id) -> Id {
        let id = self.out.global(class, ty);
        self.interface.push(id);
        id
    }

    /// Each invocation copies its own vertex.
    fn copy_vertices(&mut self, vertices: u32) {
        let uint = self.out.uint();
        let built_in = self.variable(StorageClass::Input, uint);
        self.out.decorate(
            built_in,
            Decoration::BuiltIn,
            &[BuiltIn::InvocationId as u32],
        );
        let invocation = self.out.compute(Op::Load, uint, &[built_in]);
        for input in &self.module.variables {
            if !self.is_vertex_input(input) {
                continue;
            }
            let ty = self.module.type_for_a_vertex(Stage::TessEval, input);
            let array = self.out.new_array(ty, vertices);
            let output = self.variable(StorageClass::Output, array);
            self.copy_decorations(input.id, output);
            self.interface.push(input.id);

            let mut element = |class, variable| {
                let pointer = self.out.pointer(class, ty);
                self.out
                    .compute(Op::AccessChain, pointer, &[variable, invocation])
            };
            let from = element(StorageClass::Input, input.id);
            let to = element(StorageClass::Output, output);
            let value = self.out.compute(Op::Load, ty, &[from]);
            self.out.functions.push(Op::Store, &[to, value]);
        }
    }

    fn set_levels(&mut self, built_in: BuiltIn, levels: &[f32]) {
        let float = self.out.float();
        let array = self.out.new_array(float, levels.len() as u32);
        let output = self.variable(StorageClass::Output, array);
        let out = &mut self.out;
        out.decorate(output, Decoration::BuiltIn, &[built_in as u32]);
        out.decorate(output, Decoration::Patch, &[]);
        let levels: Vec<Id> = levels.iter().map(|&it| out.float_constant(it)).collect();
        let value = out.constant_of(Op::ConstantComposite, array, &levels);
        out.functions.push(Op::Store, &[output, value]);
    }
}
