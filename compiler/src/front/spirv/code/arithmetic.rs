//! Applies a [`Rule`] to an instruction's operands, and converts between types.

use std::cell::{Cell, RefCell};

use smallvec::SmallVec;
use snout_spirv::{Id, Instruction, grammar};

use super::Reader;
use super::items::Data;
use super::rules::{Form, Reading, Rule};
use crate::CompileError;
use crate::front::num::{Num, Nums, Sink, Tensor};
use crate::front::spirv::Result;
use crate::interface::reflection::NumericType;
use crate::ir::{Builder, Constant, Op, Type, Value};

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
    fn operand(&mut self, id: Id, reading: Reading) -> Result<(NumericType, Data)> {
        let data = self.data(id)?;
        let ty = self.module.numeric_type(data.ty);
        let ty = ty.and_then(|ty| reading.of(ty));
        Ok((ty.ok_or_else(|| self.wrong_operands())?, data))
    }

    fn compute(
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
        let result = self.module.numeric_type(ty);
        let result = result.and_then(|ty| readings[1].of(ty));
        let to = result.ok_or_else(|| self.wrong_operands())?.scalar;
        self.compute(&[operand], |a| a[0].iter().map(|x| x.convert(to)).collect())
    }

    pub(super) fn bitcast(&mut self, ty: Id, it: Instruction<'_>) -> Result<Vec<Value>> {
        let types = self.scalar_types(ty)?;
        let data = self.data(it.first::<1>()?[0])?;
        let ir_type = |ty| self.module.numeric_type(ty).map(|it| it.scalar.ir_type());
        let (Some(from), Some(to)) = (ir_type(data.ty), ir_type(ty)) else {
            return Err(self.wrong_operands());
        };
        let bits = |ty: Type, count: usize| ty.bits() as usize * count;
        if from == Type::Bool || to == Type::Bool {
            return Err(self.wrong_operands());
        }
        if bits(from, data.scalars.len()) != bits(to, types.len()) {
            return Err(self.invalid("a bit cast changes the number of bits"));
        }
        let same_width = match (from, to) {
            _ if from == to => return Ok(data.scalars.to_vec()),
            (Type::F64, Type::I64) => Some(Op::DoubleBits),
            (Type::I64, Type::F64) => Some(Op::BitsDouble),
            _ => None,
        };
        if let Some(op) = same_width {
            return Ok(data.scalars.iter().map(|&x| self.b.op(op, &[x])).collect());
        }
        let words = data.scalars.iter().flat_map(|&value| self.split(value));
        let words: Vec<Value> = words.collect();
        let scalars = words.chunks(to.bits() as usize / 32);
        Ok(scalars.map(|words| self.join(words, to)).collect())
    }

    /// The 32-bit words of a number, the low one first. A Boolean has none.
    pub(super) fn split(&mut self, value: Value) -> SmallVec<[Value; 2]> {
        let ops: &[Op] = match self.b.ty(value) {
            Type::Bool | Type::I8 | Type::I16 | Type::F16 => &[],
            Type::I32 => return smallvec::smallvec![value],
            Type::F32 => &[Op::FloatBits],
            Type::I64 => &[Op::Low64, Op::High64],
            Type::F64 => &[Op::LowDouble, Op::HighDouble],
        };
        ops.iter().map(|&op| self.b.op(op, &[value])).collect()
    }

    /// The scalar that these words hold. A Boolean is true unless its word is zero.
    pub(super) fn join(&mut self, words: &[Value], ty: Type) -> Value {
        match ty {
            Type::Bool => {
                let zero = self.b.constant(0u32);
                self.b.op(Op::INe, &[words[0], zero])
            }
            Type::I8 | Type::I16 | Type::F16 => self.b.values.zero(ty),
            Type::I32 => words[0],
            Type::F32 => self.b.op(Op::BitsFloat, words),
            Type::I64 => self.b.op(Op::Pack64, words),
            Type::F64 => self.b.op(Op::PackDouble, words),
        }
    }
}
