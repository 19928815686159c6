//! Functions and calls.
//!
//! A call copies its arguments into the callee's own registers, and its result out of them.

use snout_spirv::{Id, Instruction, Kind};
use spirv::{Op, StorageClass};

use super::emit::Label;
use super::pointer::{Pointer, Space};
use super::value::Words;
use super::{Decoder, Def, invalid};
use crate::Result;
use crate::cpu::bytecode::{Exit, Instr, Reg};

/// A function that the entry point reaches.
pub(super) struct Function {
    /// The word at which its blocks start.
    pub(super) body: usize,
    pub(super) entry: Label,
    /// The type and first register of its result.
    pub(super) result: (Id, Reg),
    parameters: Vec<Parameter>,
    /// The function that each of its calls goes to.
    callees: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Parameter {
    /// The type and the first register.
    Value(Id, Reg),
    /// A pointer whose slot and index the caller fills in.
    Pointer(Pointer),
}

impl Decoder<'_> {
    /// Decodes the entry point and everything that it calls.
    pub(super) fn functions(&mut self) -> Result<()> {
        self.function(self.entry_point.function)?;
        let mut next = 0;
        while next < self.functions.len() {
            self.body(next)?;
            next += 1;
        }
        self.refuse_recursion()
    }

    /// The index of a function. At its first call, this makes its registers and queues its body.
    fn function(&mut self, id: u32) -> Result<usize> {
        if let Def::Function(index) = self.def(id) {
            return Ok(index as usize);
        }
        let Some(declared) = self.module.function(id) else {
            return Err(invalid(format!("%{id} is not a function")));
        };
        let call = self.at;
        let mut at = declared.offset;
        let mut inst = self.read(at)?;
        let result = self.type_id(declared.result_type)?;
        let mut parameters = Vec::new();
        loop {
            at += inst.size();
            inst = self.read(at)?;
            match inst.op {
                Op::FunctionParameter => parameters.push(self.parameter(inst)?),
                Op::Label | Op::FunctionEnd => break,
                _ => {}
            }
        }
        let function = Function {
            body: at,
            entry: self.out.labels(1),
            result: (result, self.out.registers(self.held_words(result)?)),
            parameters,
            callees: Vec::new(),
        };
        self.define(id, Def::Function(self.functions.len() as u32))?;
        self.functions.push(function);
        self.at = call;
        Ok(self.functions.len() - 1)
    }

    fn parameter(&mut self, inst: Instruction<'_>) -> Result<Parameter> {
        let [ty, id] = inst.first()?;
        let ty = self.type_id(ty)?;
        let Kind::Pointer { class, pointee } = self.module.ty(ty).kind else {
            return Ok(Parameter::Value(ty, self.define_registers(id, ty)?));
        };
        let space = match class {
            StorageClass::Function | StorageClass::Private => Space::Registers,
            StorageClass::UniformConstant => Space::Handles,
            StorageClass::PhysicalStorageBuffer => {
                return Ok(Parameter::Value(ty, self.define_registers(id, ty)?));
            }
            _ => self.variable_space(class)?,
        };
        let slot = self.out.registers(2);
        let mut pointer = Pointer::new(space, pointee, slot, 0);
        pointer.index = slot.plus(1);
        self.define_variable_pointer(id, ty, pointer)?;
        Ok(Parameter::Pointer(pointer))
    }

    /// Decodes a call in the function `caller`, which ends a block of bytecode.
    pub(super) fn call(&mut self, caller: usize, inst: Instruction<'_>) -> Result<()> {
        let [ty, id, callee] = inst.first()?;
        let callee = self.function(callee)?;
        self.functions[caller].callees.push(callee);
        let arguments = inst.after(3);
        if arguments.len() != self.functions[callee].parameters.len() {
            return Err(invalid("a call has the wrong number of arguments"));
        }
        for (index, &argument) in arguments.iter().enumerate() {
            self.copy_argument(argument, self.functions[callee].parameters[index])?;
            self.out.check()?;
        }
        let Function {
            entry,
            result: (result, first),
            ..
        } = self.functions[callee];
        self.out.end_block(Exit::Call(entry));
        let words = 0..self.word_count(result);
        let words: Words = words
            .map(|word| self.out.snapshot(first.plus(word)))
            .collect();
        self.define_value(id, self.type_id(ty)?, &words)
    }

    fn copy_argument(&mut self, argument: u32, parameter: Parameter) -> Result<()> {
        match parameter {
            Parameter::Value(ty, first) => {
                for (word, src) in (0..).zip(self.words_as(argument, ty)?) {
                    self.out.push(Instr::Move {
                        dst: first.plus(word),
                        src,
                    });
                }
            }
            Parameter::Pointer(parameter) => {
                let pointer = self.pointer(argument)?;
                if (pointer.space, pointer.ty) != (parameter.space, parameter.ty) {
                    return Err(invalid(format!("%{argument} does not fit its parameter")));
                }
                let offset = self.whole_offset(&pointer);
                self.out.push(Instr::Move {
                    dst: parameter.slot,
                    src: pointer.slot,
                });
                self.out.push(Instr::Move {
                    dst: parameter.index,
                    src: offset,
                });
            }
        }
        Ok(())
    }

    /// Removes one function after another that no remaining function calls. If any are left over,
    /// they call each other.
    fn refuse_recursion(&self) -> Result<()> {
        let mut calls_to = vec![0; self.functions.len()];
        for &callee in self.functions.iter().flat_map(|function| &function.callees) {
            calls_to[callee] += 1;
        }
        let mut uncalled = Vec::from_iter((calls_to[0] == 0).then_some(0));
        while let Some(function) = uncalled.pop() {
            for &callee in &self.functions[function].callees {
                calls_to[callee] -= 1;
                uncalled.extend((calls_to[callee] == 0).then_some(callee));
            }
        }
        if calls_to.iter().any(|&calls| calls != 0) {
            return Err(invalid("a function is recursive"));
        }
        Ok(())
    }
}
