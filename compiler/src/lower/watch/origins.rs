//! Follows bad values from where they are made to where they matter.
//!
//! Each value gets a *shadow*: the number of the site that made it bad, or zero. Shadows go wherever
//! their values do, through operations, jumps, calls, variables and shared memory. One that is not
//! zero is reported when its value leaves the shader or decides a branch.

use std::mem;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use snout_spirv::Note;

use super::operations::{undefined_result, with_number};
use super::{Sites, is_zero};
use crate::analysis::usage::variable_uses;
use crate::interface::watch::Subject;
use crate::ir::{
    Block, Builder, Effect, Inst, Interface, Intrinsic, IntrinsicKind as Kind, Module, Op, Operand,
    Operation, Place, Role, Shape, Storage, Type, Value, Values, Variable, VariableId,
};

/// Which values are bad.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Taint {
    /// Those of unset variables and undefined operations, and all that is computed from them.
    Undefined,
    /// The NaNs that arithmetic makes, for as long as they stay NaN. Only floats have shadows.
    Nan,
}

impl Taint {
    fn follows(self, ty: Type) -> bool {
        self == Taint::Undefined || ty.is_float()
    }

    /// The shape of a variable's shadow, if it holds anything that is followed.
    fn shadow_of(self, shape: &Shape) -> Option<Shape> {
        match shape {
            Shape::Scalar(ty) => self.follows(*ty).then_some(Shape::Scalar(Type::I32)),
            &Shape::Vector(ty, length) => {
                self.follows(ty).then_some(Shape::Vector(Type::I32, length))
            }
            Shape::Array {
                element, length, ..
            } => Some(Shape::array(self.shadow_of(element)?, (*length)?)),
            Shape::Struct(members) => {
                let parts: Vec<_> = members.iter().map(|it| self.shadow_of(&it.shape)).collect();
                let filled = |part: Option<Shape>| part.unwrap_or(Shape::Scalar(Type::I32));
                let has_any = parts.iter().any(Option::is_some);
                has_any.then(|| Shape::structure(parts.into_iter().map(filled)))
            }
            Shape::Image(_) | Shape::Sampler => None,
        }
    }

    /// Whether a variable starts bad. Its shadow then holds one more than the site, so that the
    /// zero which it starts as means unset.
    fn starts_in(self, variable: &Variable) -> bool {
        self == Taint::Undefined && variable.unset && variable.initializer.is_none()
    }
}

pub(super) fn trace(module: &mut Module, sites: &mut Sites, taint: Taint) {
    let uses = variable_uses(module);
    let mut shadow_variables = SecondaryMap::new();
    for id in module.variables.keys() {
        let variable = &module.variables[id];
        let can_be_bad = uses[id].stored || taint.starts_in(variable);
        let is_own = variable.storage.is_internal() || variable.storage == Storage::Shared;
        if let (true, Some(shape)) = (can_be_bad && is_own, taint.shadow_of(&variable.shape)) {
            let mut shadow = Variable::new("shadow", shape, variable.storage);
            shadow.zeroed = variable.storage == Storage::Shared;
            shadow_variables[id] = Some(module.variables.push(shadow));
        }
    }
    for function in module.functions.values_mut() {
        let mut tracer = Tracer {
            taint,
            variables: &module.variables,
            shadow_variables: &shadow_variables,
            shadows: SecondaryMap::new(),
            stream: None,
            b: sites.enter(function),
            sites,
        };
        tracer.block(&mut function.body);
        function.values = tracer.b.values;
        let followed = function.results.iter().filter(|&&ty| taint.follows(ty));
        function.results.extend(vec![Type::I32; followed.count()]);
    }
}

fn emission(inst: &Inst) -> Option<&Intrinsic> {
    match inst {
        Inst::Intrinsic(it) if it.kind == Kind::EmitVertex => Some(it),
        _ => None,
    }
}

/// The stream of each vertex that a block itself emits, the last first. The outputs of all streams
/// are stored before each.
fn emitted_streams(block: &Block, values: &Values) -> Vec<u32> {
    let stream = |it: &Intrinsic| {
        let number = it
            .operand(Role::Stream)
            .find_map(|it| values.as_constant(it));
        number.map_or(0, |it| it.bits() as u32)
    };
    block
        .insts
        .iter()
        .rev()
        .filter_map(emission)
        .map(stream)
        .collect()
}

struct Tracer<'a> {
    taint: Taint,
    variables: &'a PrimaryMap<VariableId, Variable>,
    shadow_variables: &'a SecondaryMap<VariableId, Option<VariableId>>,
    /// `None` for a value that cannot be bad.
    shadows: SecondaryMap<Value, Option<Value>>,
    /// The stream of the block's next vertex, if it emits another.
    stream: Option<u32>,
    sites: &'a mut Sites,
    b: Builder,
}

impl Tracer<'_> {
    fn block(&mut self, block: &mut Block) {
        self.receive(&mut block.params);
        self.b.open_block();
        let mut streams = emitted_streams(block, &self.b.values);
        for inst in mem::take(&mut block.insts) {
            self.b.loc = inst.loc(&self.b.values);
            self.stream = streams.last().copied();
            streams.pop_if(|_| emission(&inst).is_some());
            self.instruction(inst);
        }
        self.pass(&mut block.args);
        block.insts = self.b.close_block(block.jump, Vec::new()).insts;
    }

    /// Adds their shadows to the arguments of a jump or a call.
    fn pass(&mut self, values: &mut Vec<Value>) {
        for value in values.clone() {
            if self.taint.follows(self.b.ty(value)) {
                values.push(self.shadow(value));
            }
        }
    }

    /// Adds their shadows to the parameters or results that [`Self::pass`] feeds.
    fn receive(&mut self, values: &mut Vec<Value>) {
        for value in values.clone() {
            if self.taint.follows(self.b.ty(value)) {
                values.push(*self.shadows[value].insert(self.b.values.opaque(Type::I32)));
            }
        }
    }

    fn instruction(&mut self, mut inst: Inst) {
        match &mut inst {
            &mut Inst::Op(value) => {
                self.b.push(inst);
                return self.operation(value);
            }
            Inst::Load { result, place } => self.load(*result, place),
            Inst::Store { place, value, .. } => self.store(place, *value),
            Inst::Clear(variable, _) => {
                if let Some(shadow) = self.shadow_variables[*variable] {
                    self.b.clear(shadow);
                }
            }
            Inst::Call(call) => {
                self.pass(&mut call.args);
                self.receive(&mut call.results);
            }
            Inst::Intrinsic(it) => self.intrinsic(it),
            Inst::If(it) => {
                self.forbid("a branch", [it.condition]);
                self.receive(&mut it.results);
            }
            Inst::Switch(it) => {
                self.forbid("a branch", [it.selector]);
                self.receive(&mut it.results);
            }
            Inst::Loop(it) => {
                self.pass(&mut it.init);
                self.receive(&mut it.results);
            }
        }
        inst.blocks_mut().for_each(|block| self.block(block));
        self.b.push(inst);
    }

    fn shadow(&mut self, value: Value) -> Value {
        self.shadows[value].unwrap_or_else(|| self.b.constant(0u32))
    }

    /// One of two shadows that is not zero, if either is not.
    fn either(&mut self, a: Value, b: Value) -> Value {
        match (is_zero(&self.b, a), is_zero(&self.b, b)) {
            (true, _) => b,
            (_, true) => a,
            _ => self.b.op(Op::UMax, &[a, b]),
        }
    }

    /// The shadow of something that depends on all of these values.
    fn joined(&mut self, values: impl IntoIterator<Item = Value>) -> Value {
        let clean = self.b.constant(0u32);
        values.into_iter().fold(clean, |so_far, value| {
            let shadow = self.shadow(value);
            self.either(so_far, shadow)
        })
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        match self.b.values.as_constant(condition) {
            _ if then == otherwise => then,
            Some(known) if known.is_true() => then,
            Some(_) => otherwise,
            None => self.b.op(Op::Select, &[condition, then, otherwise]),
        }
    }

    /// The number of a site at the instruction at hand.
    fn site(&mut self, subject: Subject, variable: Option<&Variable>) -> Value {
        let number = self.sites.number(subject, self.b.loc, variable);
        self.b.constant(number)
    }

    /// Reports any of these values that is bad, since it reaches `what`.
    fn forbid(&mut self, what: &'static str, values: impl IntoIterator<Item = Value>) {
        for value in values {
            let cause = self.shadow(value);
            if !is_zero(&self.b, cause) {
                let site = self.sites.number(Subject::Use(what), self.b.loc, None);
                self.b.note(Note::Report, site, None, &[cause]);
            }
        }
    }

    fn operation(&mut self, value: Value) {
        let ty = self.b.ty(value);
        let operation = self.b.values.as_operation(value).copied();
        let Some(operation) = operation.filter(|_| self.taint.follows(ty)) else {
            return;
        };
        self.shadows[value] = Some(match (operation.op, operation.args()) {
            (Op::Select, &[condition, then, otherwise]) => {
                let [of_condition, then, otherwise] =
                    [condition, then, otherwise].map(|it| self.shadow(it));
                let chosen = self.select(condition, then, otherwise);
                self.either(of_condition, chosen)
            }
            _ if self.taint == Taint::Nan => self.made_nan(value, &operation),
            (Op::And | Op::Or, &[a, b]) if ty == Type::Bool => self.logic(operation.op, [a, b]),
            _ => self.made_undefined(ty, &operation),
        });
    }

    /// A sound operand that decides the result makes the other one harmless.
    fn logic(&mut self, op: Op, operands: [Value; 2]) -> Value {
        let clean = self.b.constant(0u32);
        let mut shadow = self.joined(operands);
        for operand in operands {
            let own = self.shadow(operand);
            let is_sound = with_number(&mut self.b, Op::IEq, own, 0);
            let if_decisive = self.select(is_sound, clean, shadow);
            shadow = match op {
                Op::And => self.select(operand, shadow, if_decisive),
                _ => self.select(operand, if_decisive, shadow),
            };
        }
        shadow
    }

    fn made_undefined(&mut self, ty: Type, operation: &Operation) -> Value {
        let inherited = self.joined(operation.args().iter().copied());
        let Some((what, is_wrong)) = undefined_result(&mut self.b, operation, ty) else {
            return inherited;
        };
        if is_zero(&self.b, is_wrong) {
            return inherited;
        }
        let here = self.site(Subject::Undefined(what), None);
        let own = self.select(is_wrong, here, inherited);
        let was_sound = with_number(&mut self.b, Op::IEq, inherited, 0);
        self.select(was_sound, own, inherited)
    }

    /// A NaN that is made of an integer's bits, or that came in as one, is data and has no origin.
    fn made_nan(&mut self, value: Value, operation: &Operation) -> Value {
        let clean = self.b.constant(0u32);
        let mut floats = operation.args().to_vec();
        floats.retain(|&arg| self.b.ty(arg).is_float());
        if floats.is_empty() {
            return clean;
        }
        let inherited = self.joined(floats.iter().copied());
        let mut origin = self.site(Subject::Nan, None);
        for operand in floats {
            let was_nan = self.b.op(Op::FIsNan, &[operand]);
            origin = self.select(was_nan, inherited, origin);
        }
        let is_nan = self.b.op(Op::FIsNan, &[value]);
        self.select(is_nan, origin, clean)
    }

    fn shadow_place(&self, place: &Place) -> Option<Place> {
        Some(Place {
            variable: self.shadow_variables[place.variable]?,
            path: place.path.clone(),
        })
    }

    fn load(&mut self, result: Value, place: &Place) {
        if !self.taint.follows(self.b.ty(result)) {
            return;
        }
        let mut shadow = self.joined(place.path.iter().copied());
        if let Some(shadow_place) = self.shadow_place(place) {
            let variable = &self.variables[place.variable];
            let mut held = self.b.load(shadow_place, Type::I32);
            if self.taint.starts_in(variable) {
                let is_unset = with_number(&mut self.b, Op::IEq, held, 0);
                let here = self.site(Subject::Unset, Some(variable));
                let stored = with_number(&mut self.b, Op::ISub, held, 1);
                held = self.select(is_unset, here, stored);
            }
            shadow = self.either(shadow, held);
        }
        self.shadows[result] = Some(shadow);
    }

    /// Whether what is stored to a variable here surely leaves the shader.
    fn is_output(&self, variable: &Variable) -> bool {
        let own_stream = variable.capture.map_or(0, |it| it.stream);
        match variable.storage {
            Storage::Output(_) if self.stream.is_some_and(|it| it != own_stream) => false,
            // GL's state decides whether one such as a back colour is used.
            Storage::Output(Interface::Slot(slot)) => !slot.pinned || variable.capture.is_some(),
            Storage::Output(_) | Storage::Buffer { .. } => true,
            _ => false,
        }
    }

    fn store(&mut self, place: &Place, value: Value) {
        let variable = &self.variables[place.variable];
        self.forbid("the index of a store", place.path.iter().copied());
        if self.is_output(variable) {
            return self.forbid("an output", [value]);
        }
        let is_followed = self.taint.follows(self.b.ty(value));
        if let Some(shadow_place) = self.shadow_place(place).filter(|_| is_followed) {
            let mut held = self.shadow(value);
            if self.taint.starts_in(variable) {
                held = with_number(&mut self.b, Op::IAdd, held, 1);
            }
            self.b.store(shadow_place, held);
        }
    }

    fn intrinsic(&mut self, it: &Intrinsic) {
        let storage = it
            .place
            .as_ref()
            .map(|it| self.variables[it.variable].storage);
        let path = it.place.iter().flat_map(|place| place.path.iter().copied());
        let inputs = it.operands.iter().map(|operand| operand.value).chain(path);
        let shadow = match it.kind {
            Kind::Note => return,
            _ if matches!(storage, Some(Storage::Shared | Storage::SharedBlock)) => return,
            kind if kind.effect() == Effect::Writes => return self.forbid("an output", inputs),
            _ if !it
                .results
                .iter()
                .any(|&it| self.taint.follows(self.b.ty(it))) =>
            {
                return;
            }
            kind if kind.is_shuffle() => self.shuffled(it),
            kind if kind.reduction().is_some() => {
                let own = self.joined(it.operand(Role::Data));
                match is_zero(&self.b, own) {
                    true => own,
                    false => self.across_subgroup(Kind::SubgroupUMax, it, own),
                }
            }
            // A lookup at NaN gives some texel.
            _ if self.taint == Taint::Nan => self.joined(it.operand(Role::Data)),
            _ => self.joined(inputs),
        };
        for &result in &it.results {
            self.shadows[result] = Some(shadow);
        }
    }

    /// The shadow comes from the same invocation as the data. One that is not active gives zero on
    /// the cpu device, so each sends one more than its shadow.
    fn shuffled(&mut self, it: &Intrinsic) -> Value {
        let own = self.joined(it.operand(Role::Data));
        if self.taint == Taint::Nan {
            return self.across_subgroup(it.kind, it, own);
        }
        let sent = with_number(&mut self.b, Op::IAdd, own, 1);
        let received = self.across_subgroup(it.kind, it, sent);
        let is_absent = with_number(&mut self.b, Op::IEq, received, 0);
        let what = "a read from an invocation that is not active";
        let here = self.site(Subject::Undefined(what), None);
        let theirs = with_number(&mut self.b, Op::ISub, received, 1);
        let shadow = self.select(is_absent, here, theirs);
        let of_choice = self.joined(it.operand(Role::Invocation));
        self.either(shadow, of_choice)
    }

    /// An intrinsic with the operands of `like`, but for its data.
    fn across_subgroup(&mut self, kind: Kind, like: &Intrinsic, data: Value) -> Value {
        let operands = like.operands.iter().map(|&operand| match operand.role {
            role @ Role::Data => Operand { role, value: data },
            _ => operand,
        });
        self.b
            .intrinsic(kind, None, operands.collect(), &[Type::I32])[0]
    }
}
