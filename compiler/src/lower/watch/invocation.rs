//! The three numbers by which people know an invocation.

use std::mem;

use snout_spirv::Note;
use spirv::BuiltIn;

use crate::Stage;
use crate::ir::{Builder, Interface, Module, Op, Place, Shape, Storage, Type, Value, Variable};

/// Starts the entry point with a [`Note::Invocation`].
pub(super) fn name(module: &mut Module) {
    let entry = module.entry();
    let mut b = Builder::resume(mem::take(&mut module.functions[entry].values));
    let stage = module.stage;
    let mut read = |built_in, shape| read(module, &mut b, built_in, shape);
    let number = Shape::Scalar(Type::I32);
    let mut numbers = match stage {
        Stage::Vertex => [BuiltIn::VertexIndex, BuiltIn::InstanceIndex]
            .map(|it| read(it, number.clone()))
            .concat(),
        Stage::TessControl | Stage::Geometry => [BuiltIn::PrimitiveId, BuiltIn::InvocationId]
            .map(|it| read(it, number.clone()))
            .concat(),
        Stage::TessEval => read(BuiltIn::PrimitiveId, number),
        Stage::Fragment => {
            let centre = read(BuiltIn::FragCoord, Shape::Vector(Type::F32, 4));
            let axes = centre[..2].iter();
            axes.map(|&axis| b.op(Op::F2U32, &[axis])).collect()
        }
        Stage::Compute => read(BuiltIn::GlobalInvocationId, Shape::Vector(Type::I32, 3)),
    };
    numbers.resize(3, b.constant(0u32));
    b.note(Note::Invocation, Note::NO_SITE, None, &numbers);

    let main = &mut module.functions[entry];
    main.body.insts.splice(..0, b.take_emitted());
    main.values = b.values;
}

/// The components of a built-in input, which is declared if the shader does not use it.
fn read(module: &mut Module, b: &mut Builder, built_in: BuiltIn, shape: Shape) -> Vec<Value> {
    let storage = Storage::Input(Interface::BuiltIn(built_in));
    let known = module.variables.iter().find(|it| it.1.storage == storage);
    let variable = known.map(|(id, _)| id).unwrap_or_else(|| {
        let variable = Variable::new(format!("gl_{built_in:?}"), shape.clone(), storage);
        module.variables.push(variable)
    });
    let mut values = Vec::new();
    shape.for_each_scalar(&mut |path, ty| {
        let path = path.iter().map(|&index| b.constant(index)).collect();
        values.push(b.load(Place { variable, path }, ty));
    });
    values
}
