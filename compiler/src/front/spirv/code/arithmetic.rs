//! Applies a [`Rule`] to an instruction's operands, and converts between types.

use std::cell::{Cell, RefCell};

use smallvec::{SmallVec, smallvec};
use snout_spirv::{Id, Instruction, grammar};

use super::Reader;
use super::items::Data;
use super::rules::{DotProduct, Form, Reading, Rule};
use crate::CompileError;
use crate::front::integers::{integer_dot, packed_dot, reinterpret, saturating_add};
use crate::front::num::{Num, Nums, Sink, Tensor};
use crate::front::spirv::Result;
use crate::front::spirv::types::scalar_type;
use crate::interface::reflection::{NumericType, ScalarType};
use crate::ir::{Builder, Constant, Conversion, Op, Type, Value};

/// A builder that notes operands which do not fit, where a plain one would panic.
struct Checked<'b> {
    builder: RefCell<&'b mut Builder>,
    has_failed: Cell<bool>,
}

impl Sink for Checked<'_> {
    fn op(&self, op: Op, args: &[Value]) -> Value {
        let mut builder = self.builder.borrow_mut();
        let types: SmallVec<[Type; 4]> = args.iter().map(|&arg| builder.ty(arg)).collect();
        if op.result_type(&types).is_none() {
            self.has_failed.set(true);
            return args[0];
        }
        builder.op(op, args)
    }

    fn constant(&self, constant: Constant) -> Value {
        self.builder.borrow_mut().constant(constant)
    }
}

impl Reader<'_> {
    fn wrong_operands(&self) -> CompileError {
        let name = grammar::name(self.at.op);
        self.invalid(format!(
            "the operands of Op{name} do not have the types that it takes"
        ))
    }

    /// A scalar, vector or matrix, with the type as which an instruction reads it.
    pub(super) fn operand(&mut self, id: Id, reading: Reading) -> Result<(NumericType, Data)> {
        let data = self.data(id)?;
        let ty = self.module.numeric_type(data.ty);
        let ty = ty.and_then(|ty| reading.of(ty));
        Ok((ty.ok_or_else(|| self.wrong_operands())?, data))
    }

    /// The scalar of a result's type, as an instruction reads it.
    pub(super) fn result_scalar(&self, ty: Id, reading: Reading) -> Result<ScalarType> {
        let ty = self.module.numeric_type(ty).and_then(|ty| reading.of(ty));
        Ok(ty.ok_or_else(|| self.wrong_operands())?.scalar)
    }

    pub(super) fn compute(
        &mut self,
        operands: &[(NumericType, Data)],
        formula: impl for<'n> FnOnce(&[Tensor<'n>]) -> Nums<'n>,
    ) -> Result<Vec<Value>> {
        let sink = Checked {
            builder: RefCell::new(&mut self.b),
            has_failed: Cell::new(false),
        };
        let tensors: Vec<Tensor> = operands
            .iter()
            .map(|(ty, data)| Tensor::new(&sink, *ty, &data.scalars))
            .collect();
        let results = formula(&tensors).iter().map(|num| num.value).collect();
        drop(tensors);
        match sink.has_failed.get() {
            true => Err(self.wrong_operands()),
            false => Ok(results),
        }
    }

    pub(super) fn apply(&mut self, rule: Rule, ids: &[Id]) -> Result<Vec<Value>> {
        if ids.len() != rule.operands.len() {
            return Err(self.invalid("the instruction has the wrong number of operands"));
        }
        let mut operands = Vec::new();
        for (&id, &reading) in ids.iter().zip(rule.operands) {
            operands.push(self.operand(id, reading)?);
        }
        let types: Vec<NumericType> = operands.iter().map(|(ty, _)| *ty).collect();
        let width = types.iter().map(|ty| ty.components()).max().unwrap_or(1);
        let fits = match rule.form {
            Form::Whole(_, fits) => fits(&types),
            _ => types.iter().all(|ty| [1, width].contains(&ty.components())),
        };
        if !fits {
            return Err(self.wrong_operands());
        }
        self.compute(&operands, |tensors| {
            let component = |index| tensors.iter().map(|it| it.splat(index)).collect::<Nums>();
            let components = (0..width as usize).map(component);
            match rule.form {
                Form::Op(op) => components.map(|a| a[0].op(op, &a[1..])).collect(),
                Form::Swapped(op) => components.map(|a| a[1].op(op, &a[..1])).collect(),
                Form::Each(formula) => components.map(|a| formula(&a)).collect(),
                Form::Pair(formula) => {
                    let pairs = components.map(|a| <(Num, Num)>::from(formula(&a)));
                    let (first, second): (Nums, Nums) = pairs.unzip();
                    first.into_iter().chain(second).collect()
                }
                Form::Whole(formula, _) => formula(tensors),
            }
        })
    }

    /// `readings` are those of the operand and of the result.
    pub(super) fn convert(
        &mut self,
        readings: [Reading; 2],
        ty: Id,
        it: Instruction<'_>,
    ) -> Result<Vec<Value>> {
        let operand = self.operand(it.first::<1>()?[0], readings[0])?;
        let to = self.result_scalar(ty, readings[1])?;
        self.compute(&[operand], |a| a[0].iter().map(|x| x.convert(to)).collect())
    }

    pub(super) fn bitcast(&mut self, ty: Id, it: Instruction<'_>) -> Result<Vec<Value>> {
        let data = self.data(it.first::<1>()?[0])?;
        let has_bits = |ty: &NumericType| ty.scalar != ScalarType::Bool;
        let [from, to] = [data.ty, ty].map(|ty| self.module.numeric_type(ty).filter(has_bits));
        let (Some(from), Some(to)) = (from, to) else {
            return Err(self.wrong_operands());
        };
        let bits = |ty: NumericType| ty.scalar.bits() * ty.components();
        if bits(from) != bits(to) {
            return Err(self.invalid("a bit cast changes the number of bits"));
        }
        self.compute(&[(from, data)], |a| reinterpret(&a[0], to.scalar))
    }

    pub(super) fn dot_product(
        &mut self,
        product: DotProduct,
        ty: Id,
        it: Instruction<'_>,
    ) -> Result<Vec<Value>> {
        let [first, second] = product.vectors;
        let to = self.result_scalar(ty, first)?;
        let [x, y] = it.first()?;
        let mut operands = vec![self.operand(x, first)?, self.operand(y, second)?];
        if product.accumulates {
            operands.push(self.operand(it.first::<3>()?[2], first)?);
        }
        if operands[0].0.components() != operands[1].0.components() {
            return Err(self.wrong_operands());
        }
        self.compute(&operands, |a| {
            // Only packed bytes come as scalars.
            let dot = match (&a[0][..], &a[1][..]) {
                (&[x], &[y]) => packed_dot(x, y, to),
                (x, y) => integer_dot(x, y, to),
            };
            smallvec![a.get(2).map_or(dot, |it| saturating_add(dot, it[0]))]
        })
    }

    /// A number at the width of `to`, which is of its kind. An integer is extended by the sign of
    /// `to`.
    pub(super) fn cast(&mut self, value: Value, to: ScalarType) -> Value {
        let from = self.b.ty(value);
        let conversion = match to.ir_type() {
            same if same == from => return value,
            _ if from.is_float() => Conversion::FloatToFloat,
            _ if to.bits() < from.bits() => Conversion::Narrow,
            _ if to.is_signed_integer() => Conversion::SignExtend,
            _ => Conversion::ZeroExtend,
        };
        let op = conversion.to(to.ir_type());
        self.b
            .op(op.expect("the op table has each conversion"), &[value])
    }

    /// The scalars of an operand, with any small numbers at 32 bits.
    pub(super) fn widened(&mut self, id: Id) -> Result<Vec<Value>> {
        let data = self.data(id)?;
        let scalar = self
            .module
            .ty(data.ty)
            .scalar
            .map(scalar_type)
            .transpose()?;
        let widen = |&value: &Value| scalar.map_or(value, |it| self.cast(value, it.widened()));
        Ok(data.scalars.iter().map(widen).collect())
    }

    /// Gives counts, places and exponents the widths that the result's type `ty` has for them.
    pub(super) fn resized(&mut self, mut results: Vec<Value>, ty: Id) -> Result<Vec<Value>> {
        for (value, &wanted) in results.iter_mut().zip(self.scalar_types(ty)?.iter()) {
            if self.b.ty(*value).is_int() && wanted.is_int() {
                *value = self.cast(*value, ScalarType::integer(wanted.bits(), true));
            }
        }
        Ok(results)
    }

    /// The 32-bit words of a 64-bit number, the low one first.
    pub(super) fn split(&mut self, value: Value) -> [Value; 2] {
        let ops = match self.b.ty(value) {
            Type::F64 => [Op::LowDouble, Op::HighDouble],
            _ => [Op::Low64, Op::High64],
        };
        ops.map(|op| self.b.op(op, &[value]))
    }

    /// The 64-bit number of this type that two words hold.
    pub(super) fn join(&mut self, words: &[Value], ty: Type) -> Value {
        let op = if ty.is_float() {
            Op::PackDouble
        } else {
            Op::Pack64
        };
        self.b.op(op, words)
    }
}
