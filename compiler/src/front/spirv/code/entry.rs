//! The entry point: what happens before and after its code, and the finished module.

use std::mem;

use cranelift_entity::EntityRef;
use spirv::StorageClass;

use super::calls::Instance;
use super::items::{Pointer, Root};
use super::{Code, Reader, folding};
use crate::front::spirv::Result;
use crate::ir::{Block, Builder, Inst, IntrinsicKind, Jump, Shape};
use crate::opt::promote;
use crate::{CompileError, Stage};

impl Reader<'_> {
    pub(super) fn entry_point(&mut self) -> Result<()> {
        let module = self.module;
        let mut main = self.function(&Instance::without_arguments(module.entry.function))?;
        if !main.results.is_empty() {
            return Err(self.invalid("an entry point returns nothing"));
        }
        let outputs = module.ports(StorageClass::Output);
        let initialized = outputs.filter(|variable| variable.initializer.is_some());
        self.initialized_by_code.extend(initialized.map(|it| it.id));

        let name = main.name.clone();
        let ends_with_outputs =
            self.has_shadows() && !matches!(module.stage, Stage::Geometry | Stage::Compute);
        // The outputs are written after the code, so a `return` must not skip that.
        if ends_with_outputs && main.body.has_early_exit(Jump::Return) {
            let callee = self.ir.functions.push(main);
            self.b = folding(Builder::default());
            self.store_initializers()?;
            self.b.call(callee, Vec::new(), &[]);
        } else {
            self.resume(&mut main);
            self.store_initializers()?;
            for inst in main.body.insts {
                self.b.push(inst);
            }
            self.b.loc = main.body.jump_loc;
            if main.body.jump != Jump::Return {
                self.b.jump(main.body.jump, Vec::new());
            }
        }
        if ends_with_outputs {
            self.copy_shadows()?;
        }
        let main = mem::take(&mut self.b).finish(name, Vec::new());
        self.ir.functions.push(main);
        if module.stage == Stage::Geometry && self.has_shadows() {
            self.copy_shadows_for_each_vertex()?;
        }
        Ok(())
    }

    fn store_initializers(&mut self) -> Result<()> {
        for id in mem::take(&mut self.initialized_by_code) {
            let variable = self.global(id);
            if let Some(initializer) = variable.initializer {
                self.at = self.module.instruction_at(variable.offset)?;
                let value = self.value(initializer)?;
                let whole = Pointer::whole(Root::Global(id), variable.ty);
                self.store(&whole, &value)?;
            }
        }
        Ok(())
    }

    /// This waits until all functions are read, since only then are the outputs in use known.
    fn copy_shadows_for_each_vertex(&mut self) -> Result<()> {
        let mut functions = mem::take(&mut self.ir.functions);
        for function in functions.values_mut() {
            self.resume(function);
            let mut outcome = Ok(());
            function.body.walk_blocks_mut(&mut |block| {
                if outcome.is_ok() {
                    outcome = self.copy_shadows_in(block);
                }
            });
            outcome?;
            function.values = mem::take(&mut self.b.values);
        }
        self.ir.functions = functions;
        Ok(())
    }

    fn copy_shadows_in(&mut self, block: &mut Block) -> Result<()> {
        for inst in mem::take(&mut block.insts) {
            if let Inst::Intrinsic(it) = &inst
                && it.kind == IntrinsicKind::EmitVertex
            {
                self.b.loc = it.loc;
                self.copy_shadows()?;
                block.insts.extend(self.b.take_emitted());
            }
            block.insts.push(inst);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Code> {
        let mut module = self.ir;
        for (id, variable) in self.descriptors {
            let variable = &mut module.variables[variable];
            let is_array = matches!(variable.shape, Shape::Array { .. });
            variable.nonuniform |= is_array && self.nonuniform.contains(&id);
        }
        module.source = self.lines.table.into();
        module.validate().map_err(|error| CompileError::Internal {
            pass: "the SPIR-V front end".to_owned(),
            message: format!("made invalid IR: {error}"),
        })?;
        promote::run_on(&mut module, &self.temporaries);
        let loops = self.loops.iter().map(|(&label, id)| (label, id.index()));
        let mut loop_headers: Vec<_> = loops.collect();
        loop_headers.sort_unstable();
        Ok(Code {
            module,
            loop_headers,
        })
    }
}
