//! Uniform and storage blocks.

use super::layout::{Leaves, StructLayout, lay_out};
use super::stage::{Global, Home};
use super::uniforms::Shared;
use super::{Link, Linker, check_limit};
use crate::front::glsl::hir;
use crate::front::glsl::qualifiers::{Packing, Storage};
use crate::front::glsl::types::{ArrayType, Type};
use crate::interface::reflection::{Block, BlockMember, Descriptor, TopLevelArray};
use crate::ir::{self, Shape};
use crate::limits::Limit;
use crate::{Stage, limits};

impl Linker<'_> {
    pub(super) fn place_blocks(&mut self, blocks: &mut [Shared]) -> Link {
        for Shared { global, users, .. } in blocks {
            // Only a packed block may be inactive.
            if global.usage.used || global.variable.qualifiers.layout.packing != Packing::Packed {
                global.home = Home::Block(self.place_block(global, users)?);
            }
        }
        let (reflection, limits) = (&self.reflection, self.limits());
        for (name, blocks, limits) in [
            (
                "uniform blocks",
                &reflection.uniform_blocks,
                &limits.uniform_blocks,
            ),
            (
                "storage blocks",
                &reflection.storage_blocks,
                &limits.storage_blocks,
            ),
        ] {
            for stage in Stage::ALL {
                let count = blocks
                    .iter()
                    .filter(|block| block.stages.contains(stage))
                    .count();
                check_limit(*stage, name, count as u32, limits.count)?;
            }
        }
        Ok(())
    }

    fn place_block(&mut self, global: &Global, users: &[Stage]) -> Link<ir::Variable> {
        let variable = &global.variable;
        let block = variable
            .block
            .as_ref()
            .expect("only blocks are placed here");
        let is_storage = global.storage() == Storage::Buffer;
        let (limits, bindings) = match is_storage {
            true => (
                &self.limits().storage_blocks,
                limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
            ),
            false => (
                &self.limits().uniform_blocks,
                limits::MAX_UNIFORM_BUFFER_BINDINGS,
            ),
        };

        let dimensions = self.dimensions(variable.ty);
        let count = dimensions
            .iter()
            .fold(1, |count: u32, &length| count.saturating_mul(length));
        let first_binding = variable.qualifiers.layout.binding;
        if first_binding.unwrap_or(0).saturating_add(count) > bindings as u32 && !self.is_vulkan() {
            return Err(self.error(global, format!("is past the limit of {bindings} bindings")));
        }
        let layout = self.lay_out_members(block, variable.qualifiers.layout.packing);
        let laid_members = layout.members().to_vec();
        let laid = layout.finish();
        let size = laid.size.max(laid.reach);
        if size > limits.bytes as u32 {
            return Err(self.error(
                global,
                format!("is over the limit of {} bytes", limits.bytes),
            ));
        }
        let members = self.list_members(global, block, &laid_members);
        let reflection = &self.reflection;
        let earlier = (reflection.uniform_blocks.iter()).chain(&reflection.storage_blocks);
        let leaves: usize = earlier.map(|block| block.members.len()).sum();
        let line = || Some(self.locate(global).line);
        Limit::LEAVES.check_at(leaves + members.len() * count as usize, line)?;

        let binding = self.next_binding();
        let name = self.name_of(global).to_owned();
        let entries = (0..count).map(|element| Block {
            name: name.clone(),
            subscripts: Block::subscripts_of(element, &dimensions),
            array_index: element,
            binding: first_binding.map_or(0, |first| first + element),
            descriptor: Descriptor { binding, element },
            size: size.next_multiple_of(16),
            members: members.clone(),
            stages: users.to_vec(),
        });
        let storage = if is_storage {
            self.reflection.storage_blocks.extend(entries);
            let mut memory = block.members.iter().map(|member| member.qualifiers.memory);
            let coherent = memory.any(|memory| memory.coherent || memory.volatile);
            ir::Storage::Buffer { binding, coherent }
        } else {
            self.reflection.uniform_blocks.extend(entries);
            ir::Storage::Uniform { binding }
        };
        // Vulkan has only one dimension of descriptors.
        let shape = if dimensions.is_empty() {
            laid.shape
        } else {
            Shape::array(laid.shape, count)
        };
        Ok(ir::Variable::new(name, shape, storage))
    }

    /// The lengths of an array of arrays, outermost first.
    pub(super) fn dimensions(&self, ty: Type) -> Vec<u32> {
        let inner = |array: &ArrayType| self.types.as_array(array.element);
        let arrays = std::iter::successors(self.types.as_array(ty), inner);
        arrays.map(|array| array.length.unwrap_or(0)).collect()
    }

    fn lay_out_members(&self, block: &hir::Block, packing: Packing) -> StructLayout {
        let mut layout = StructLayout::new(packing);
        for member in &block.members {
            let qualifiers = member.qualifiers.layout;
            let laid = lay_out(&self.types, member.ty, packing, qualifiers.row_major);
            layout.push(laid, qualifiers.offset, qualifiers.align);
        }
        layout
    }

    fn list_members(
        &self,
        global: &Global,
        block: &hir::Block,
        laid: &[ir::Member],
    ) -> Vec<BlockMember> {
        let prefix = match &self.names[global.variable.name] {
            "" => String::new(),
            _ => format!("{}.", &self.names[block.name]),
        };
        let mut leaves = Leaves {
            types: &self.types,
            names: &self.names,
            row_major: false,
            found: Vec::new(),
        };
        let mut top_levels = Vec::new();
        for (member, laid) in block.members.iter().zip(laid) {
            let mut name = prefix.clone() + &self.names[member.name];
            let (mut ty, mut shape) = (member.ty, &laid.shape);
            let mut top_level = TopLevelArray::NONE;
            // Of an array of aggregates at the top of a storage block, GL lists the first element.
            if let (
                Storage::Buffer,
                Some(array),
                Shape::Array {
                    element, stride, ..
                },
            ) = (global.storage(), self.types.as_array(ty), shape)
                && array.element.numeric().is_none()
            {
                name += "[0]";
                top_level = TopLevelArray {
                    size: array.length.unwrap_or(0),
                    stride: stride.unwrap_or(0),
                };
                (ty, shape) = (array.element, element);
            }
            leaves.row_major = member.qualifiers.layout.row_major;
            leaves.add(&mut name, ty, shape, laid.offset.unwrap_or(0));
            top_levels.resize(leaves.found.len(), top_level);
        }
        let members = leaves
            .found
            .into_iter()
            .zip(top_levels)
            .filter_map(|(leaf, top_level)| {
                Some(BlockMember {
                    ty: leaf.ty.numeric()?,
                    name: leaf.name,
                    array_size: leaf.array_size,
                    placement: leaf.placement,
                    top_level,
                })
            });
        members.collect()
    }
}
