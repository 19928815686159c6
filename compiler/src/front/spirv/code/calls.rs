//! Functions and calls.
//!
//! The IR's functions take only scalars. So a function is read once for each way in which pointers,
//! images and samplers are passed to it, and of those it takes only the indices that are not
//! constant. A variable of the caller's own is copied in and out, once however many of the
//! arguments point into it.

use std::mem;
use std::rc::Rc;

use snout_spirv::{Id, Instruction, Kind};

use super::graph::Graph;
use super::items::{Handle, Item, Pointer, Root};
use super::structure::Scope;
use super::{Frame, Reader, folding, visibility};
use crate::error::SpirvFeature;
use crate::front::spirv::{Result, unsupported};
use crate::ir::{Builder, Function, FunctionId, Jump, Type, Value};

/// A function, with all about its arguments that is not passed at run time.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    function: Id,
    arguments: Vec<Argument>,
    /// The types of the caller's variables that the arguments point into.
    borrowed: Vec<Id>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Argument {
    /// Of this type.
    Data(Id),
    Pointer(Pattern),
    /// With its sampler, if that is a separate one.
    Handle(Pattern, Option<Pattern>),
}

/// A [`Pointer`] without the values of its caller.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pattern {
    origin: Origin,
    /// `None` for an index that is a parameter.
    path: Vec<Option<u32>>,
    ty: Id,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Global(Id),
    /// The index in [`Instance::borrowed`].
    Borrowed(usize),
    /// An address or a variable pointer of this type, which is a parameter.
    Value(Id),
}

/// What the caller hands over.
#[derive(Default)]
struct Passed {
    scalars: Vec<Value>,
    lent: Vec<Pointer>,
}

impl Instance {
    pub(super) fn without_arguments(function: Id) -> Instance {
        Instance {
            function,
            ..Instance::default()
        }
    }
}

impl<'m> Reader<'m> {
    pub(super) fn call(&mut self, it: Instruction<'m>) -> Result<Vec<Value>> {
        let [function] = it.first()?;
        let mut passed = Passed::default();
        let arguments = it.after(1).iter().map(|&id| self.pass(id, &mut passed));
        let arguments = arguments.collect::<Result<_>>()?;
        let callee = self.callee(Instance {
            function,
            arguments,
            borrowed: passed.lent.iter().map(|variable| variable.ty).collect(),
        })?;
        let mut args = Vec::new();
        for variable in &passed.lent {
            args.extend(self.load(variable)?);
        }
        let copied = args.len();
        args.extend(passed.scalars);
        let types = self.ir.functions[callee].results.clone();
        self.spend(1 + args.len())?;
        let mut results = self.b.call(callee, args, &types);
        let copies = results.split_off(results.len() - copied);
        let mut rest = &copies[..];
        for variable in &passed.lent {
            let (own, later) = rest.split_at(self.scalar_types(variable.ty)?.len());
            self.store(variable, own)?;
            rest = later;
        }
        Ok(results)
    }

    fn pass(&mut self, id: Id, passed: &mut Passed) -> Result<Argument> {
        Ok(match self.item(id)? {
            Item::Data(data) => {
                self.spend_steps(data.scalars.len())?;
                passed.scalars.extend_from_slice(&data.scalars);
                Argument::Data(data.ty)
            }
            Item::Pointer(pointer) => Argument::Pointer(self.pattern(&pointer, passed)),
            Item::Handle(Handle { source, sampler }) => Argument::Handle(
                self.pattern(&source, passed),
                sampler.map(|sampler| self.pattern(&sampler, passed)),
            ),
            Item::Texel(..) => return Err(unsupported(SpirvFeature::VariablePointers)),
        })
    }

    fn pattern(&self, pointer: &Pointer, passed: &mut Passed) -> Pattern {
        let origin = match pointer.root {
            Root::Global(id) => Origin::Global(id),
            Root::Value(value, ty) => {
                passed.scalars.push(value);
                Origin::Value(ty)
            }
            root @ Root::Local(_, ty) => {
                let known = passed.lent.iter().position(|it| it.root == root);
                Origin::Borrowed(known.unwrap_or_else(|| {
                    passed.lent.push(Pointer::whole(root, ty));
                    passed.lent.len() - 1
                }))
            }
        };
        let indices = pointer.path.iter().copied();
        let dynamic = indices.clone().filter(|&index| self.known(index).is_none());
        passed.scalars.extend(dynamic);
        Pattern {
            origin,
            path: indices.map(|index| self.known(index)).collect(),
            ty: pointer.ty,
        }
    }

    fn callee(&mut self, instance: Instance) -> Result<FunctionId> {
        if let Some(&known) = self.instances.get(&instance) {
            return Ok(known);
        }
        let function = self.function(&instance)?;
        let id = self.ir.functions.push(function);
        self.instances.insert(instance, id);
        Ok(id)
    }

    /// Reads a function, and then goes on with the one at hand.
    pub(super) fn function(&mut self, instance: &Instance) -> Result<Function> {
        let id = instance.function;
        let Some(declared) = self.module.function(id) else {
            return Err(self.invalid(format!("%{id} is not a function")));
        };
        if self.callers.contains(&id) {
            return Err(self.invalid(format!("the function %{id} calls itself")));
        }
        let graph = match self.graphs.get(&id) {
            Some(known) => known.clone(),
            None => Rc::new(Graph::of(declared, self.module)?),
        };
        self.graphs.insert(id, graph.clone());
        if graph.parameters.len() != instance.arguments.len() {
            return Err(self.invalid(format!("%{id} takes another number of arguments")));
        }
        let call = self.at;
        let outer_builder = mem::replace(&mut self.b, folding(Builder::default()));
        let outer_frame = mem::take(&mut self.frame);
        self.frame.result_type = declared.result_type;
        self.callers.push(id);
        self.mark_start(declared)?;
        self.parameters(&graph, instance)?;
        self.nested(|this| this.region(&graph, graph.first, Scope::default()))?;
        let unreached = self.unreached_results()?;
        self.callers.pop();
        self.frame = outer_frame;
        self.at = call;
        let builder = mem::replace(&mut self.b, outer_builder);
        self.spend(builder.values.len())?;
        let mut function = builder.finish(self.function_name(id), unreached);
        visibility::repair(&mut function, |ty| self.temporary(ty));
        Ok(function)
    }

    /// Zeros of the types that the function gives, for an end that control does not get to.
    fn unreached_results(&mut self) -> Result<Vec<Value>> {
        let mut zeros = self.zeros(self.frame.result_type)?;
        for variable in self.frame.borrowed.clone() {
            zeros.extend(self.zeros(variable.ty)?);
        }
        Ok(zeros)
    }

    fn parameters(&mut self, graph: &Graph<'m>, instance: &Instance) -> Result<()> {
        for &ty in &instance.borrowed {
            let copy = self.local("parameter", ty)?;
            let scalars = self.scalar_parameters(ty)?;
            self.store(&copy, &scalars)?;
            self.frame.borrowed.push(copy);
        }
        for (parameter, argument) in graph.parameters.iter().zip(&instance.arguments) {
            let [ty, id] = parameter.first()?;
            let kind = self.module.ty(ty).kind;
            match argument {
                Argument::Data(given) if *given == ty => {
                    let mut scalars = self.scalar_parameters(ty)?;
                    if self.is_relaxed(id) {
                        scalars = self.relaxed(&scalars);
                    }
                    self.define_data(ty, id, &scalars)?;
                }
                Argument::Pointer(pattern) if matches!(kind, Kind::Pointer { pointee, .. } if pointee == pattern.ty) =>
                {
                    let pointer = self.pointer_parameter(pattern);
                    self.define(id, Item::Pointer(pointer))?;
                }
                Argument::Handle(source, sampler) if self.module.has_textures(ty) => {
                    let source = self.pointer_parameter(source);
                    let sampler = sampler.as_ref().map(|it| self.pointer_parameter(it));
                    self.define(id, Item::Handle(Handle { source, sampler }))?;
                }
                _ => return Err(self.invalid(format!("the argument for %{id} has another type"))),
            }
        }
        Ok(())
    }

    fn scalar_parameters(&mut self, ty: Id) -> Result<Vec<Value>> {
        let types = self.scalar_types(ty)?;
        Ok(types.iter().map(|&ty| self.b.param(ty)).collect())
    }

    fn pointer_parameter(&mut self, pattern: &Pattern) -> Pointer {
        let root = match pattern.origin {
            Origin::Global(id) => Root::Global(id),
            Origin::Borrowed(index) => self.frame.borrowed[index].root,
            Origin::Value(ty) => Root::Value(self.b.param(Type::I64), ty),
        };
        let index = |step: &Option<u32>| match *step {
            Some(index) => self.b.constant(index),
            None => self.b.param(Type::I32),
        };
        Pointer {
            path: pattern.path.iter().map(index).collect(),
            ..Pointer::whole(root, pattern.ty)
        }
    }

    pub(super) fn return_with(&mut self, value: &[Value]) -> Result<()> {
        self.check_type(value, self.frame.result_type, "the returned value")?;
        self.spend(value.len())?;
        let mut results = value.to_vec();
        for variable in self.frame.borrowed.clone() {
            results.extend(self.load(&variable)?);
        }
        self.b.jump(Jump::Return, results);
        Ok(())
    }

    /// The name by which a function's loops are known.
    pub(super) fn function_name(&self, id: Id) -> String {
        if id == self.module.entry.function {
            return self.module.entry.name.clone();
        }
        // glslang adds the types of the parameters, as in `shade(vf3;`.
        match self.names.get(id).split('(').next() {
            None | Some("") => "function".to_owned(),
            Some(name) => name.to_owned(),
        }
    }

    /// Takes up the code of a finished function again, in a frame of its own.
    pub(super) fn resume(&mut self, function: &mut Function) {
        self.b = folding(Builder::resume(mem::take(&mut function.values)));
        self.frame = Frame::default();
    }
}
