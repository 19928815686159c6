//! Uniform blocks, storage blocks and atomic counters.

use snout_spirv::Variable;
use spirv::Decoration;

use super::{Home, Linker};
use crate::front::spirv::module::Module;
use crate::front::spirv::{Result, check_api_limit};
use crate::interface::reflection::{
    Block, CounterBuffer, DataType, Descriptor, Uniform, UniformStorage,
};
use crate::limits;

impl Linker {
    pub(super) fn counter(&mut self, module: &Module<'_>, variable: &Variable) -> Result<Home> {
        let of = |decoration| module.decoration(variable.id, decoration).unwrap_or(0);
        let binding = of(Decoration::Binding);
        let first = of(Decoration::Offset);
        let end = first.saturating_add(module.words(variable.ty).saturating_mul(4));
        let bytes = limits::MAX_ATOMIC_COUNTER_BUFFER_SIZE;
        check_api_limit("bytes of counters", end, bytes)?;
        let bindings = limits::MAX_ATOMIC_COUNTER_BUFFER_BINDINGS;
        check_api_limit("counter bindings", binding.saturating_add(1), bindings)?;

        let mut offset = first;
        for leaf in module.leaves(variable.ty)? {
            let uniforms = &mut self.reflection.uniforms;
            let known = self.counters.entry((binding, offset));
            let index = *known.or_insert(uniforms.len());
            if index == uniforms.len() {
                uniforms.push(Uniform {
                    name: String::new(),
                    ty: DataType::AtomicCounter,
                    array_size: leaf.array_size,
                    location: None,
                    storage: UniformStorage::Counter { binding, offset },
                    stages: Vec::new(),
                });
            }
            uniforms[index].stages.push(module.stage);
            offset += module.words(leaf.id) * 4 * leaf.count();
        }

        let buffer = self.counter_buffer(binding);
        buffer.size = buffer.size.max(end);
        Ok(Home::Counter {
            binding: buffer.descriptor.binding,
            word: first / 4,
        })
    }

    /// The buffers are in the order of their bindings.
    fn counter_buffer(&mut self, binding: u32) -> &mut CounterBuffer {
        let buffers = &self.reflection.counter_buffers;
        let index = buffers.partition_point(|buffer| buffer.binding < binding);
        if buffers.get(index).is_none_or(|it| it.binding != binding) {
            let buffer = CounterBuffer {
                binding,
                descriptor: Descriptor::in_first_set(self.next_binding(), 0),
                size: 0,
            };
            self.reflection.counter_buffers.insert(index, buffer);
        }
        &mut self.reflection.counter_buffers[index]
    }

    pub(super) fn block(&mut self, module: &Module<'_>, variable: &Variable) -> Result<Home> {
        let (_, dimensions) = module.without_arrays(variable.ty);
        let count = dimensions.iter().copied().fold(1, u32::saturating_mul);
        let first = module.decoration(variable.id, Decoration::Binding);
        let first = first.unwrap_or(0);
        let layout = module.block_layout(variable, None)?;
        let fresh = self.next_binding();
        let (blocks, bindings, bytes) = match module.is_storage_block(variable) {
            true => (
                &mut self.reflection.storage_blocks,
                limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
                limits::MAX_SHADER_STORAGE_BLOCK_SIZE,
            ),
            false => (
                &mut self.reflection.uniform_blocks,
                limits::MAX_UNIFORM_BUFFER_BINDINGS,
                limits::MAX_UNIFORM_BLOCK_SIZE,
            ),
        };
        check_api_limit("block bindings", first.saturating_add(count), bindings)?;
        check_api_limit("bytes in a block", layout.size, bytes)?;

        let binding_of = |block: &Block| block.descriptor.map(|descriptor| descriptor.binding);
        let is_same = |block: &&Block| {
            let array = blocks
                .iter()
                .filter(|it| binding_of(it) == binding_of(block));
            (block.binding, block.array_index) == (first, 0)
                && block.members == layout.members
                && array.count() >= count as usize
        };
        let known = blocks.iter().find(is_same).and_then(binding_of);
        let binding = known.unwrap_or(fresh);
        if known.is_none() {
            blocks.extend((0..count).map(|element| Block {
                name: String::new(),
                subscripts: Block::subscripts_of(element, &dimensions),
                array_index: element,
                binding: first + element,
                descriptor: Some(Descriptor::in_first_set(binding, element)),
                size: layout.size.next_multiple_of(16),
                members: layout.members.clone(),
                stages: Vec::new(),
            }));
        }
        for block in blocks.iter_mut() {
            if binding_of(block) == Some(binding) {
                block.stages.push(module.stage);
            }
        }
        check_api_limit("blocks", blocks.len() as u32, bindings)?;
        Ok(Home::Block { binding })
    }
}
