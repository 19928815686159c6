//! Signatures, calls and returns.
//!
//! Several results travel as a struct. Parameters and results past SPIR-V's limit travel through
//! private arrays, which are read at once and so can serve every function.

use smallvec::smallvec;
use spirv::{FunctionControl, Op as Sp, StorageClass};

use super::function::FunctionWriter;
use super::limits::MAX_PARAMETERS;
use super::writer::{Id, Words};
use crate::ir::{Call, Function, Type, Value};

/// Splits a list into what is passed directly and what overflows.
fn split<T>(list: &[T]) -> (&[T], &[T]) {
    list.split_at(list.len().min(MAX_PARAMETERS))
}

impl FunctionWriter<'_, '_> {
    fn result_type(&mut self, function: &Function) -> Id {
        let direct = split(&function.results).0.iter();
        let types: Words = direct.map(|&ty| self.out.scalar(ty)).collect();
        match types[..] {
            [] => self.out.ty(Sp::TypeVoid, &[]),
            [ty] => ty,
            _ => self.out.ty(Sp::TypeStruct, &types),
        }
    }

    /// Opens the function, and returns its id.
    pub(super) fn signature(&mut self) -> Id {
        let params = split(&self.function.body.params).0;
        let mut types: Words = smallvec![self.result_type(self.function)];
        types.extend(params.iter().map(|&param| self.type_of(param)));
        let ty = self.out.ty(Sp::TypeFunction, &types);
        let id = self.out.id();
        let control = FunctionControl::NONE.bits();
        self.prologue
            .push(Sp::Function, &[types[0], id, control, ty]);
        self.out.name(id, &self.function.name);
        for (&param, &ty) in params.iter().zip(&types[1..]) {
            self.ids[param] = self.out.id();
            self.prologue
                .push(Sp::FunctionParameter, &[ty, self.ids[param]]);
        }
        id
    }

    pub(super) fn receive_overflow_params(&mut self) {
        self.load_overflow(split(&self.function.body.params).1);
    }

    pub(super) fn call(&mut self, call: &Call) {
        let (args, more_args) = split(&call.args);
        let (results, more_results) = split(&call.results);
        self.store_overflow(more_args);
        let ty = self.result_type(&self.globals.module.functions[call.function]);
        let mut operands = self.ids_of(args);
        operands.insert(0, self.globals.functions[call.function]);
        let returned = self.emit(Sp::FunctionCall, ty, &operands);
        self.unpack(returned, results);
        self.load_overflow(more_results);
    }

    /// The operand of the instruction that returns these values, if it takes one.
    pub(super) fn return_value(&mut self, results: &[Value]) -> Option<Id> {
        let (direct, overflow) = split(results);
        self.store_overflow(overflow);
        let ids = self.ids_of(direct);
        let ty = self.result_type(self.function);
        match ids[..] {
            [] | [_] => ids.first().copied(),
            _ if self.are_constants(direct) => {
                Some(self.out.constant_of(Sp::ConstantComposite, ty, &ids))
            }
            _ => Some(self.pure(Sp::CompositeConstruct, ty, &ids)),
        }
    }

    fn store_overflow(&mut self, values: &[Value]) {
        for (index, &value) in (0..).zip(values) {
            let pointer = self.overflow_element(self.values.ty(value), index);
            let id = self.id(value);
            self.code.push(Sp::Store, &[pointer, id]);
        }
    }

    fn load_overflow(&mut self, values: &[Value]) {
        for (index, &value) in (0..).zip(values) {
            let pointer = self.overflow_element(self.values.ty(value), index);
            let ty = self.type_of(value);
            self.ids[value] = self.emit(Sp::Load, ty, &[pointer]);
        }
    }

    fn overflow_element(&mut self, ty: Type, index: u32) -> Id {
        let array = self.globals.overflow[ty as usize].unwrap_or_else(|| {
            let functions = self.globals.module.functions.values();
            let longest = functions.map(|f| f.results.len().max(f.body.params.len()));
            let length = longest.max().map(|count| (count - MAX_PARAMETERS) as u32);
            let element = self.out.scalar(ty);
            let array = self.out.array(element, length, None);
            self.declare_variable(StorageClass::Private, array, None)
        });
        self.globals.overflow[ty as usize] = Some(array);
        self.private_element(array, &[index], ty)
    }
}
