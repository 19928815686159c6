//! Calls of built-in functions.

use smallvec::{SmallVec, smallvec};

use super::expression::numeric;
use super::reference::{Reference, Root, ir_types};
use super::{Emit, Emitter, Scalars, internal, values};
use crate::error::Unsupported;
use crate::front::glsl::builtins::{
    BuiltinVar, Expansion, Ordering, Overload, ParamMode, StateVar,
};
use crate::front::glsl::hir::{BinaryOp, ExprId, ExprKind};
use crate::front::glsl::link::{COUNTER_BUFFER_SHIFT, Home};
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::types::Type;
use crate::front::num::{Nums, Tensor};
use crate::interface::reflection::{
    FixedAttribute, MatrixForm, MatrixStack, NumericType, ScalarType, State,
};
use crate::ir::{self, IntrinsicKind, Op, Operand, Place, Role, Value};

pub(super) fn operands(role: Role, values: &[Value]) -> impl Iterator<Item = Operand> {
    values.iter().map(move |&value| Operand { role, value })
}

/// `inputs` ends with any data, and a comparand comes before that.
fn atomic_operands(inputs: &[Scalars]) -> impl Iterator<Item = Operand> {
    let roles = inputs.iter().rev().zip([Role::Data, Role::Compare]);
    roles.flat_map(|(input, role)| operands(role, input))
}

/// The tables name the unsigned form of an atomic or a reduction for every type.
pub(super) fn for_type(kind: IntrinsicKind, scalar: ScalarType) -> IntrinsicKind {
    use IntrinsicKind::*;
    let (signed, float) = match kind {
        AtomicAdd => (kind, AtomicFAdd),
        AtomicUMin => (AtomicIMin, AtomicFMin),
        AtomicUMax => (AtomicIMax, AtomicFMax),
        SubgroupIAdd => (kind, SubgroupFAdd),
        SubgroupIMul => (kind, SubgroupFMul),
        SubgroupUMin => (SubgroupIMin, SubgroupFMin),
        SubgroupUMax => (SubgroupIMax, SubgroupFMax),
        _ => return kind,
    };
    if scalar.is_float() {
        float
    } else if scalar.is_signed_integer() {
        signed
    } else {
        kind
    }
}

impl Emitter<'_> {
    pub(super) fn builtin_call(
        &mut self,
        overload: &Overload,
        arguments: &[ExprId],
        is_relaxed: bool,
    ) -> Emit<Scalars> {
        let mut inputs = SmallVec::<[Scalars; 3]>::new();
        let mut outputs = Vec::new();
        let mut subject = None;
        let mut ordering = SmallVec::<[u32; 5]>::new();
        for (param, &argument) in overload.params.iter().zip(arguments) {
            match param.mode {
                ParamMode::In | ParamMode::Const | ParamMode::Cluster => {
                    inputs.push(self.expression(argument)?);
                }
                ParamMode::Ordering => {
                    let number = self.scalar(argument)?;
                    ordering.extend(self.known(number));
                }
                ParamMode::Out => outputs.push(self.output(argument, param.ty)?),
                ParamMode::Memory => subject = Some(self.reference(argument)?),
                ParamMode::Interpolant => subject = Some(self.interpolant(argument)?),
            }
        }
        let ordering = (!ordering.is_empty()).then(|| Ordering::new(&ordering));
        let ordering = ordering.transpose().map_err(internal)?;
        let [before, after] = ordering.map_or([None; 2], |it| it.fences(self.module.stage));
        self.barrier(before);
        self.barrier(ordering.and_then(Ordering::wait));
        let results = match overload.expansion {
            Expansion::OrderedBarrier => Scalars::new(),
            Expansion::Lookup(lookup) => self.lookup(overload, lookup, arguments[0], &inputs)?,
            _ => self.expand(overload, &inputs, subject, is_relaxed)?,
        };
        // With nothing between them, one fence serves as both.
        let is_fence = matches!(overload.expansion, Expansion::OrderedBarrier)
            && ordering.and_then(Ordering::wait).is_none();
        self.barrier(after.filter(|_| !is_fence || before.is_none()));
        match outputs.is_empty() {
            true => Ok(results),
            false => self.copy_out(&results, overload.result, &outputs),
        }
    }

    fn barrier(&mut self, kind: Option<IntrinsicKind>) {
        if let Some(kind) = kind {
            self.b.intrinsic(kind, None, Vec::new(), &[]);
        }
    }

    fn expand(
        &mut self,
        overload: &Overload,
        inputs: &[Scalars],
        subject: Option<Reference>,
        is_relaxed: bool,
    ) -> Emit<Scalars> {
        match (overload.expansion, subject) {
            (Expansion::Zero, _) => self.zeros(overload.result),
            (Expansion::Derivative(kind), _) => Ok(inputs[0]
                .iter()
                .map(|&x| self.derivative(kind, x))
                .collect()),
            (Expansion::Width(along_x, along_y), _) => Ok(inputs[0]
                .iter()
                .map(|&x| self.width([along_x, along_y], x))
                .collect()),
            (Expansion::Interpolate, Some(input)) => self.interpolate(&input, inputs.first()),
            (Expansion::Atomic(kind), Some(memory)) => {
                self.atomic(kind, memory, inputs, overload.result)
            }
            (Expansion::Atomic(_) | Expansion::Count(_) | Expansion::CountDown, None) => {
                self.count(overload.expansion, inputs)
            }
            (Expansion::Signal(kind), _) => self.signal(kind, inputs.first()),
            (Expansion::Intrinsic(..), _) => self.subgroup_call(overload, inputs),
            (expansion, _) if expansion.shares_data() => self.subgroup_call(overload, inputs),
            (Expansion::Words(kind), _) => Ok(self.words(kind, inputs, overload.result)),
            (Expansion::FixedTransform, _) => self.fixed_transform(),
            _ => self.at_precision(is_relaxed, |e| e.formula(overload, inputs)),
        }
    }

    fn atomic(
        &mut self,
        kind: IntrinsicKind,
        mut memory: Reference,
        inputs: &[Scalars],
        result: Type,
    ) -> Emit<Scalars> {
        let ty = numeric(memory.ty)?;
        if kind == IntrinsicKind::AtomicCompareSwap && ty.scalar.is_float() {
            return Err(Box::new(Unsupported::FloatCompareSwap.into()));
        }
        if let Some(swizzle) = memory.swizzle.filter(|_| ty.is_vector()) {
            memory
                .path
                .push(self.index_constant(swizzle.components[0].into()));
        }
        let (place, address) = match memory.root {
            Root::Pointer(pointer) => (None, Some(self.address_of(pointer, &memory.path)?)),
            _ => (Some(self.place(&memory.root, &memory.path)?), None),
        };
        let all = operands(Role::Address, address.as_slice());
        let all = all.chain(atomic_operands(inputs)).collect();
        let (kind, results) = (for_type(kind, ty.scalar), ir_types(self.types, result));
        Ok(self.b.intrinsic(kind, place, all, &results).into())
    }

    fn formula(&mut self, overload: &Overload, inputs: &[Scalars]) -> Emit<Scalars> {
        let types = overload
            .params
            .iter()
            .filter_map(|param| param.ty.numeric());
        let force_abs_sqrt = self.force_abs_sqrt;
        self.compute(|sink| {
            let tensor = |(ty, input): (NumericType, &Scalars)| Tensor::new(sink, ty, input);
            let args: SmallVec<[Tensor; 3]> = types.zip(inputs).map(tensor).collect();
            let width = inputs.iter().map(Scalars::len).max().unwrap_or(0);
            let components =
                (0..width).map(|i| args.iter().map(|arg| arg.splat(i)).collect::<Nums>());
            Ok(match overload.expansion {
                Expansion::Root(op) if force_abs_sqrt => {
                    values(components.map(|a| a[0].abs().unary(op)))
                }
                Expansion::Op(op) | Expansion::Root(op) => {
                    values(components.map(|a| a[0].op(op, &a[1..])))
                }
                Expansion::Each(formula) => values(components.map(|a| formula(&a))),
                Expansion::Whole(formula) => values(formula(&args)),
                Expansion::Pair(formula) => {
                    let (first, second): (Nums, Nums) =
                        components.map(|a| formula(&a).into()).unzip();
                    values(first.into_iter().chain(second))
                }
                _ => return Err(internal("a built-in function has no formula")),
            })
        })
    }

    fn derivative(&mut self, kind: IntrinsicKind, x: Value) -> Value {
        let ty = self.b.ty(x);
        if self.b.values.as_constant(x).is_some() || !self.has_quads() {
            return self.b.values.zero(ty);
        }
        let data = operands(Role::Data, &[self.widen(x, false)]).collect();
        let slope = self.b.intrinsic(kind, None, data, &[ir::Type::F32])[0];
        self.narrow(slope, ty)
    }

    fn width(&mut self, kinds: [IntrinsicKind; 2], x: Value) -> Value {
        let magnitudes = kinds.map(|kind| {
            let slope = self.derivative(kind, x);
            self.b.op(Op::FAbs, &[slope])
        });
        self.b.op(Op::FAdd, &magnitudes)
    }

    /// A reference to an input itself, and not to its shadow.
    fn interpolant(&mut self, argument: ExprId) -> Emit<Reference> {
        let mut base = argument;
        while let ExprKind::Field(inner, _)
        | ExprKind::Index(inner, _)
        | ExprKind::Swizzle(inner, _) = self.unit[base].kind
        {
            base = inner;
        }
        let mut reference = self.reference(argument)?;
        if let ExprKind::Variable(variable) = self.unit[base].kind
            && let Some(global) = self.global_index(variable)?
        {
            reference.root = Root::Linked(global);
        }
        Ok(reference)
    }

    fn interpolate(&mut self, input: &Reference, at: Option<&Scalars>) -> Emit<Scalars> {
        let at = at.into_iter().flatten();
        let at: Scalars = at.map(|&value| self.widen(value, true)).collect();
        let at: Vec<_> = operands(
            if at.len() == 1 {
                Role::Sample
            } else {
                Role::Offset
            },
            &at,
        )
        .collect();
        if let Root::Linked(index) = input.root
            && let global = &self.linked()?.stage.globals[index]
            && let Home::Wired(wiring) = &global.home
        {
            return self.map_leaves(input, |e, path, ty| {
                e.read_wired(global, wiring, path, ty, Some(&at))
            });
        }
        Err(internal("only an input can be interpolated"))
    }

    fn counter_atomic(&mut self, kind: IntrinsicKind, place: Place, inputs: &[Scalars]) -> Scalars {
        let all = atomic_operands(inputs).collect();
        self.b
            .intrinsic(kind, Some(place), all, &[ir::Type::I32])
            .into()
    }

    fn words(&mut self, kind: IntrinsicKind, inputs: &[Scalars], result: Type) -> Scalars {
        let data = inputs.iter().flat_map(|input| operands(Role::Data, input));
        let words = self
            .b
            .intrinsic(kind, None, data.collect(), &[ir::Type::I32; 2]);
        match self.types.components(result) {
            1 => smallvec![self.b.op(Op::Pack64, &words)],
            _ => words.into(),
        }
    }

    /// A function of an atomic counter.
    fn count(&mut self, expansion: Expansion, inputs: &[Scalars]) -> Emit<Scalars> {
        let counter = inputs[0][0];
        let shift = self.index_constant(COUNTER_BUFFER_SHIFT);
        let mask = self.index_constant((1 << COUNTER_BUFFER_SHIFT) - 1);
        let path = [
            self.b.op(Op::UShr, &[counter, shift]),
            self.index_constant(0),
            self.b.op(Op::And, &[counter, mask]),
        ];
        let place = Place {
            variable: self.opaque_array(Type::AtomicUint)?,
            path: path[..].into(),
        };
        let step = match expansion {
            Expansion::Atomic(kind) => return Ok(self.counter_atomic(kind, place, &inputs[1..])),
            // Reading a counter is no race.
            Expansion::Count(0) if self.is_literal() => {
                return Ok(self.counter_atomic(IntrinsicKind::AtomicLoad, place, &[]));
            }
            Expansion::Count(0) => return Ok(smallvec![self.b.load(place, ir::Type::I32)]),
            Expansion::Count(step) => self.b.constant(step),
            _ => self.b.op(Op::INeg, &inputs[1]),
        };
        let old = self.counter_atomic(IntrinsicKind::AtomicAdd, place, &[smallvec![step]]);
        Ok(match expansion {
            Expansion::Count(..0) => smallvec![self.b.op(Op::IAdd, &[old[0], step])],
            _ => old,
        })
    }

    fn signal(&mut self, kind: IntrinsicKind, stream: Option<&Scalars>) -> Emit<Scalars> {
        if kind == IntrinsicKind::EmitVertex {
            self.copy_shadows(Storage::Out)?;
        }
        let stream = stream
            .into_iter()
            .flat_map(|stream| operands(Role::Stream, stream));
        Ok(self.b.intrinsic(kind, None, stream.collect(), &[]).into())
    }

    fn fixed_transform(&mut self) -> Emit<Scalars> {
        let matrix = State::Matrix(MatrixStack::ModelViewProjection, MatrixForm::Plain);
        let matrix = self.builtin(BuiltinVar::State(StateVar::Single(matrix)))?;
        let vertex = self.builtin(BuiltinVar::Attribute(FixedAttribute::Vertex))?;
        let mat4 = Type::matrix(ScalarType::Float, 4, 4);
        let vec4 = Type::vector(ScalarType::Float, 4);
        self.binary(BinaryOp::Mul, (mat4, &matrix), (vec4, &vertex))
    }

    /// The value of a built-in variable that the linker saw would be needed.
    pub(super) fn builtin(&mut self, id: BuiltinVar) -> Emit<Scalars> {
        let stage = self.linked()?.stage;
        let index = *self.builtins.entry(id).or_insert_with(|| stage.builtin(id));
        let index = index.ok_or_else(|| internal("a built-in is not linked"))?;
        let reference = self.global(index)?;
        self.load(&reference)
    }
}
