//! Copies blocks, giving each value that they define a new name.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Def, Inst, Value, Values};

pub(crate) struct Copier<'a> {
    /// The values of the function that is copied from, unless that is the one copied into.
    source: Option<&'a Values>,
    target: &'a mut Values,
    renamed: FxHashMap<Value, Value>,
}

impl<'a> Copier<'a> {
    /// Copies within one function. Values from outside the copied blocks keep their names.
    pub(crate) fn within(values: &'a mut Values) -> Copier<'a> {
        Copier {
            source: None,
            target: values,
            renamed: FxHashMap::default(),
        }
    }

    pub(crate) fn between(source: &'a Values, target: &'a mut Values) -> Copier<'a> {
        Copier {
            source: Some(source),
            ..Copier::within(target)
        }
    }

    /// A copy of `block` without parameters, which reads `args` in their place.
    pub(crate) fn instantiate(&mut self, block: &Block, args: &[Value]) -> Block {
        let mut copy = block.clone();
        let size = block.instruction_count();
        self.target.reserve(size);
        self.renamed.reserve(args.len() + size + size / 4);
        self.renamed
            .extend(copy.params.drain(..).zip(args.iter().copied()));
        self.rename_block(&mut copy);
        copy
    }

    /// The name in the copies of each value that they define, or read in place of a parameter.
    pub(crate) fn into_names(self) -> FxHashMap<Value, Value> {
        self.renamed
    }

    fn rename_block(&mut self, block: &mut Block) {
        block.params.iter_mut().for_each(|param| self.define(param));
        for inst in &mut block.insts {
            if !matches!(inst, Inst::Op(_)) {
                inst.for_each_own_operand_mut(|value| self.read(value));
                inst.blocks_mut().for_each(|inner| self.rename_block(inner));
            }
            inst.results_mut()
                .iter_mut()
                .for_each(|result| self.define(result));
        }
        block.args.iter_mut().for_each(|arg| self.read(arg));
    }

    fn define(&mut self, value: &mut Value) {
        let mut def = self.source.unwrap_or(self.target)[*value];
        if let Def::Op(operation) = &mut def {
            let operands = operation.args_mut();
            operands.iter_mut().for_each(|arg| self.read(arg));
        }
        let copy = self.target.copy(self.source, *value, def);
        self.renamed.insert(*value, copy);
        *value = copy;
    }

    fn read(&mut self, value: &mut Value) {
        if let Some(&copy) = self.renamed.get(value) {
            *value = copy;
        } else if let Some(constant) = self.source.and_then(|source| source.as_constant(*value)) {
            *value = self.target.constant(constant);
        }
    }
}
