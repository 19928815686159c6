//! The routines, each compiled from GLSL and optimised when a process first needs it.

use std::sync::OnceLock;

use crate::CompileError;
use crate::ir::edit::{Copier, enclose};
use crate::ir::{Function, FunctionId, Inst, Jump, Module, Op, SourceLoc, Type, Values};
use crate::opt::inline::inline_calls;

const SOURCE: &str = concat!(
    "#version 450\n",
    include_str!("int64.glsl"),
    include_str!("fp64.glsl"),
    include_str!("convert.glsl"),
);

/// The most instructions of a routine that is inlined. Past it, a call costs little in proportion.
const MAX_INLINED: usize = 32;

/// A function that calls nothing, names no variable and returns only at its end. It takes and
/// gives each 64-bit value as its low half and then its high half.
pub(super) struct Routine {
    pub(super) function: Function,
    pub(super) is_inlined: bool,
}

/// What turns the library's GLSL into IR.
pub(crate) struct Toolchain {
    /// Compiles a compute shader, without optimising it.
    pub(crate) translate: fn(&str) -> Result<Module, CompileError>,
    /// Optimises a module, and inlines nothing.
    pub(crate) optimize: fn(&mut Module) -> Result<(), CompileError>,
}

/// A routine for each operation that takes or gives a 64-bit value.
pub(crate) struct Library {
    toolchain: Toolchain,
    /// By the operation, and then by the type of its first operand.
    routines: [[OnceLock<Box<Routine>>; Type::ALL.len()]; Op::ALL.len()],
}

impl Library {
    pub(crate) const fn new(toolchain: Toolchain) -> Library {
        Library {
            toolchain,
            routines: [const { [const { OnceLock::new() }; _] }; _],
        }
    }

    /// The routine for `op` on operands of these types.
    pub(super) fn routine(&self, op: Op, operands: &[Type]) -> &Routine {
        let slot = &self.routines[op as usize][operands[0] as usize];
        slot.get_or_init(|| Box::new(build(&self.toolchain, op, operands)))
    }
}

fn build(toolchain: &Toolchain, op: Op, operands: &[Type]) -> Routine {
    let name = format!("{}_{}", op.name(), operands[0]);
    let text = format!("{SOURCE}{}", caller(&name, op, operands));
    let translated = (toolchain.translate)(&text);
    let mut module = translated.unwrap_or_else(|error| panic!("compiling {name}: {error}"));
    let routine = called_function(&module);
    inline_calls(&mut module, |callee| callee != routine);
    let optimised = (toolchain.optimize)(&mut module);
    optimised.unwrap_or_else(|error| panic!("optimising {name}: {error}"));

    let mut function = module.functions[called_function(&module)].clone();
    let body = &mut function.body;
    let values = &mut function.values;
    enclose(
        body,
        Jump::Return,
        &function.results,
        values,
        SourceLoc::NONE,
    );
    // Its locations are those of another module than the one that it goes into.
    body.relocate(values, SourceLoc::NONE);
    body.walk(&mut |inst| {
        let is_closed = inst.variable().is_none() && !matches!(inst, Inst::Call(_) | Inst::Loop(_));
        assert!(is_closed, "{name} depends on its module");
    });
    Routine {
        is_inlined: function.body.instruction_count() <= MAX_INLINED,
        function: compacted(&function),
    }
}

/// An entry point that calls the routine with operands of which nothing is known.
fn caller(name: &str, op: Op, operands: &[Type]) -> String {
    let glsl = |ty: Type| match ty {
        Type::Bool => "bool",
        Type::I32 => "uint",
        Type::F32 => "float",
        Type::I64 | Type::F64 => "uvec2",
        Type::I8 | Type::I16 | Type::F16 => unreachable!("small types go by way of 32 bits"),
    };
    let result = glsl(op.result_type(operands).expect("the IR is valid"));
    let names = &["first", "second", "third"][..operands.len()];
    let member = |(&ty, name)| format!("{} {name}; ", glsl(ty));
    let members: String = operands.iter().zip(names).map(member).collect();
    format!(
        "layout(local_size_x = 1) in;
         buffer Call {{ {members} {result} result; }} call;
         void main() {{ call.result = {name}(call.{}); }}",
        names.join(", call.")
    )
}

fn called_function(module: &Module) -> FunctionId {
    let mut insts = module.functions[module.entry()].body.insts.iter();
    let callee = insts.find_map(|inst| match inst {
        Inst::Call(call) => Some(call.function),
        _ => None,
    });
    callee.expect("the entry point calls the routine")
}

/// A copy without the values that optimising left behind, which each later pass would pay for.
fn compacted(function: &Function) -> Function {
    let mut values = Values::default();
    let types = function.body.params.iter().map(|&p| function.values.ty(p));
    let params: Vec<_> = types.map(|ty| values.opaque(ty)).collect();
    let mut copier = Copier::between(&function.values, &mut values);
    let mut body = copier.instantiate(&function.body, &params);
    body.params = params;
    Function {
        name: function.name.clone(),
        results: function.results.clone(),
        values,
        body,
    }
}
