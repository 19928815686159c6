//! The state of writing one function, and the ways to add an instruction to it.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use snout_spirv::{Section, WordMap};
use spirv::{Decoration, GlslStd450Op as Glsl, Op as Sp};

use super::Globals;
use super::bounds::Bounds;
use super::control::Flow;
use super::writer::{Id, Words, Writer};
use crate::ir::{Block, Function, FunctionId, Position, Type, Value, Values, VariableId};

pub(super) struct FunctionWriter<'w, 'm> {
    pub(super) out: &'w mut Writer,
    pub(super) globals: &'w mut Globals<'m>,
    pub(super) function: &'m Function,
    pub(super) values: &'m Values,
    pub(super) is_entry: bool,
    pub(super) bounds: Bounds<'m>,
    pub(super) flow: Flow,
    /// All that precedes the code: the signature, the first label and the local variables.
    pub(super) prologue: Section,
    pub(super) code: Section,
    /// What the latest `OpLine` of the current block says.
    pub(super) position: Option<Position>,
    pub(super) locals: FxHashMap<VariableId, Id>,
    /// Zero, which is no id, for a value that has not been written.
    pub(super) ids: SecondaryMap<Value, Id>,
    /// Found when the first instruction with several results asks.
    used: Option<EntitySet<Value>>,
    /// Each pure instruction so far, with its result and the scope that it is in.
    computed: WordMap<(Id, u32)>,
    /// Whether each scope is still open, and so dominates what is written next.
    open_scopes: Vec<bool>,
    scope: u32,
}

impl<'w, 'm> FunctionWriter<'w, 'm> {
    pub(super) fn new(out: &'w mut Writer, globals: &'w mut Globals<'m>, id: FunctionId) -> Self {
        let module = globals.module;
        let function = &module.functions[id];
        let size = function.body.instruction_count();
        FunctionWriter {
            out,
            globals,
            function,
            values: &function.values,
            is_entry: id == module.entry(),
            bounds: Bounds::new(module, &function.values),
            flow: Flow::default(),
            prologue: Section::default(),
            code: Section::with_capacity(8 * size),
            position: None,
            locals: FxHashMap::default(),
            ids: function.values.side_table(),
            used: None,
            computed: WordMap::with_capacity(2 * size),
            open_scopes: vec![true],
            scope: 0,
        }
    }

    /// Writes the function, and returns its id.
    pub(super) fn write(mut self) -> Id {
        let id = self.signature();
        self.first_label();
        self.receive_overflow_params();
        if self.is_entry {
            self.store_long_initializers();
        }
        self.body();
        self.code.push(Sp::FunctionEnd, &[]);
        self.out.functions.append(&mut self.prologue);
        self.out.functions.append(&mut self.code);
        id
    }

    #[inline]
    pub(super) fn id(&mut self, value: Value) -> Id {
        if self.ids[value] == 0 {
            let constant = self.values.as_constant(value);
            self.ids[value] = self.out.constant(constant.expect("values precede uses"));
        }
        self.ids[value]
    }

    pub(super) fn ids_of(&mut self, values: &[Value]) -> Words {
        let mut ids = Words::new();
        values.iter().for_each(|&value| ids.push(self.id(value)));
        ids
    }

    pub(super) fn type_of(&mut self, value: Value) -> Id {
        self.out.scalar(self.values.ty(value))
    }

    pub(super) fn is_used(&mut self, value: Value) -> bool {
        let used = self.used.get_or_insert_with(|| {
            let mut used = EntitySet::with_capacity(self.values.len());
            add_used(&self.function.body, self.values, &mut used);
            used
        });
        used.contains(value)
    }

    /// Runs `write` for code that does not dominate what follows it.
    pub(super) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, self.open_scopes.len() as u32);
        self.open_scopes.push(true);
        let mark = self.bounds.conditions.mark();
        let result = write(self);
        self.bounds.conditions.forget(mark);
        self.open_scopes[self.scope as usize] = false;
        self.scope = outer;
        result
    }

    /// Adds an instruction that has a result, of the type `ty`.
    pub(super) fn emit(&mut self, op: Sp, ty: Id, operands: &[u32]) -> Id {
        let id = self.out.id();
        self.code.push_parts(op, &[&[ty, id], operands]);
        id
    }

    /// Adds an instruction whose result depends on its operands alone, unless an equal one
    /// dominates it. Thus guards, access chains and vectors are shared.
    pub(super) fn pure(&mut self, op: Sp, ty: Id, operands: &[u32]) -> Id {
        self.arithmetic(op, ty, operands, false)
    }

    /// Like [`pure`](Self::pure), for an instruction that may be exact.
    pub(super) fn arithmetic(&mut self, op: Sp, ty: Id, operands: &[u32], exact: bool) -> Id {
        let kind = op as u32 | (u32::from(exact) << 16);
        let known = self.computed.entry([&[kind, ty], operands]);
        if known.0 == 0 || !self.open_scopes[known.1 as usize] {
            *known = (self.out.id(), self.scope);
            self.code.push_parts(op, &[&[ty, known.0], operands]);
            if exact {
                self.out.decorate(known.0, Decoration::NoContraction, &[]);
            }
        }
        known.0
    }

    /// A pure instruction with a scalar result.
    pub(super) fn scalar(&mut self, op: Sp, ty: Type, operands: &[u32]) -> Id {
        let ty = self.out.scalar(ty);
        self.pure(op, ty, operands)
    }

    /// The operands of `OpExtInst` for an instruction of `GLSL.std.450`.
    pub(super) fn glsl_operands(&mut self, op: Glsl, operands: &[Id]) -> Words {
        let mut all: Words = smallvec![self.out.glsl_import(), op as u32];
        operands.iter().for_each(|&operand| all.push(operand));
        all
    }

    /// An instruction of `GLSL.std.450` with a scalar result.
    pub(super) fn glsl(&mut self, op: Glsl, ty: Type, operands: &[Id]) -> Id {
        let operands = self.glsl_operands(op, operands);
        self.scalar(Sp::ExtInst, ty, &operands)
    }

    pub(super) fn select(&mut self, ty: Type, condition: Id, then: Id, otherwise: Id) -> Id {
        self.scalar(Sp::Select, ty, &[condition, then, otherwise])
    }

    /// The vector of these components, or the one component itself.
    pub(super) fn vector(&mut self, components: &[Value]) -> Id {
        let ids = self.ids_of(components);
        let ty = self.out.vector(self.values.ty(components[0]), ids.len());
        match ids[..] {
            [id] => id,
            _ if self.are_constants(components) => {
                self.out.constant_of(Sp::ConstantComposite, ty, &ids)
            }
            _ => self.pure(Sp::CompositeConstruct, ty, &ids),
        }
    }

    /// Like [`vector`](Self::vector), with a signed integer type.
    pub(super) fn signed_vector(&mut self, components: &[Value]) -> Id {
        let signed = self.out.signed();
        let ty = self.out.vector_of(signed, components.len());
        if !self.are_constants(components) {
            let unsigned = self.vector(components);
            return self.pure(Sp::Bitcast, ty, &[unsigned]);
        }
        let constants = components
            .iter()
            .filter_map(|&value| self.values.as_constant(value));
        let ids: Words = constants
            .map(|it| {
                self.out
                    .constant_of(Sp::Constant, signed, &[it.bits() as u32])
            })
            .collect();
        match ids[..] {
            [id] => id,
            _ => self.out.constant_of(Sp::ConstantComposite, ty, &ids),
        }
    }

    pub(super) fn are_constants(&self, values: &[Value]) -> bool {
        values
            .iter()
            .all(|&value| self.values.as_constant(value).is_some())
    }

    /// Takes the `results` that are used out of a `composite`, which is the result itself if
    /// there is only one.
    pub(super) fn unpack(&mut self, composite: Id, results: &[Value]) {
        if let [result] = results {
            self.ids[*result] = composite;
            return;
        }
        for (index, &result) in (0..).zip(results) {
            if self.is_used(result) {
                let ty = self.type_of(result);
                self.ids[result] = self.pure(Sp::CompositeExtract, ty, &[composite, index]);
            }
        }
    }
}

fn add_used(block: &Block, values: &Values, used: &mut EntitySet<Value>) {
    used.extend(block.args.iter().copied());
    for inst in &block.insts {
        inst.for_each_operand(values, |&value| used.extend([value]));
        inst.blocks()
            .for_each(|inner| add_used(inner, values, used));
    }
}
