//! Uniform and storage blocks.

use std::sync::Arc;

use super::layout::{Leaves, OVERGROWN, lay_out_members};
use super::stage::{Global, Home};
use super::uniforms::Shared;
use super::{Link, Linker, check_limit};
use crate::front::glsl::hir;
use crate::front::glsl::qualifiers::{Packing, Storage};
use crate::front::glsl::types::{ArrayType, Type};
use crate::interface::reflection::{Block, BlockLayout, BlockMember, Descriptor, TopLevelArray};
use crate::ir::{self, Shape};
use crate::{Stage, limits};

/// GL's limits for one kind of block.
struct Kind {
    name: &'static str,
    for_each_stage: i32,
    bindings: i32,
    bytes: i32,
}

const UNIFORM: Kind = Kind {
    name: "uniform blocks",
    for_each_stage: limits::UNIFORM_BLOCKS,
    bindings: limits::MAX_UNIFORM_BUFFER_BINDINGS,
    bytes: limits::MAX_UNIFORM_BLOCK_SIZE,
};

const STORAGE: Kind = Kind {
    name: "storage blocks",
    for_each_stage: limits::STORAGE_BLOCKS,
    bindings: limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
    bytes: limits::MAX_SHADER_STORAGE_BLOCK_SIZE,
};

impl Linker<'_> {
    /// Gives the blocks of a GL program their descriptors.
    pub(super) fn place_blocks(&mut self, blocks: &mut [Shared]) -> Link {
        let mut leaves = 0;
        for Shared { global, users, .. } in blocks {
            // Only a packed block may be inactive.
            if global.usage.used || global.variable.qualifiers.layout.packing != Packing::Packed {
                global.home = Home::Block(self.place_block(global, users, &mut leaves)?.into());
            }
        }
        let Linker { reflection, .. } = self;
        for (kind, blocks) in [
            (UNIFORM, &reflection.uniform_blocks),
            (STORAGE, &reflection.storage_blocks),
        ] {
            for stage in Stage::ALL {
                let count = blocks
                    .iter()
                    .filter(|block| block.stages.contains(stage))
                    .count();
                check_limit(*stage, kind.name, count as u32, kind.for_each_stage)?;
            }
        }
        Ok(())
    }

    /// Adds to the count of all blocks' `leaves`.
    fn place_block(
        &mut self,
        global: &Global,
        users: &[Stage],
        leaves: &mut usize,
    ) -> Link<ir::Variable> {
        let is_storage = global.storage() == Storage::Buffer;
        let kind = if is_storage { STORAGE } else { UNIFORM };
        let dimensions = self.dimensions(global.variable.ty);
        let count = dimensions.iter().copied().fold(1, u32::saturating_mul);
        let first_binding = global.variable.qualifiers.layout.binding;
        if first_binding.unwrap_or(0).saturating_add(count) > kind.bindings as u32 {
            let message = format!("is past the limit of {} bindings", kind.bindings);
            return Err(self.error(global, message));
        }
        let (shape, layout) = self.lay_out_block(global, kind.bytes.cast_unsigned())?;
        *leaves += layout.members.len() * count as usize;
        limits::check_at(limits::LEAVES, *leaves, || Some(self.locate(global).line))?;

        let binding = self.next_binding();
        let name = self.name_of(global).to_owned();
        let entries = (0..count).map(|element| Block {
            name: name.clone(),
            subscripts: Block::subscripts_of(element, &dimensions),
            array_index: element,
            binding: first_binding.map_or(0, |first| first + element),
            descriptor: Some(Descriptor::from(binding).after(element)),
            size: layout.size.next_multiple_of(16),
            members: layout.members.clone(),
            stages: users.to_vec(),
        });
        match is_storage {
            true => self.reflection.storage_blocks.extend(entries),
            false => self.reflection.uniform_blocks.extend(entries),
        }
        let shape = descriptor_array(shape, &dimensions);
        Ok(ir::Variable {
            spelling: self.instance_name(global),
            ..ir::Variable::new(name, shape, block_storage(global, binding))
        })
    }

    /// What the code calls a block that has an instance name.
    pub(super) fn instance_name(&self, global: &Global) -> Option<Arc<ir::Spelling>> {
        let name = &self.names[global.variable.name];
        (global.variable.block.is_some() && !name.is_empty()).then(|| {
            Arc::new(ir::Spelling {
                name: name.to_owned(),
                is_signed: None,
            })
        })
    }

    /// The shape and the contents of a block, or of one in an array of blocks.
    pub(super) fn lay_out_block(
        &self,
        global: &Global,
        most_bytes: u32,
    ) -> Link<(Shape, BlockLayout)> {
        let variable = &global.variable;
        let block = variable.block.as_ref().expect("the global is a block");
        let qualifiers = &variable.qualifiers;
        let packing = match (qualifiers.storage, qualifiers.layout.packing) {
            // The choice is the driver's, and piglit's tests count on this one.
            (Storage::Buffer, Packing::Shared | Packing::Packed) => Packing::Std430,
            (_, packing) => packing,
        };
        let layout = lay_out_members(&self.types, &block.members, packing);
        let laid_members = layout.members().to_vec();
        let laid = layout.finish();
        let size = laid.size.max(laid.reach);
        if size > most_bytes {
            return Err(self.error(global, format!("is over the limit of {most_bytes} bytes")));
        }
        if laid.is_overgrown {
            return Err(self.error(global, OVERGROWN));
        }
        let members = self.list_members(global, block, &laid_members);
        Ok((laid.shape, BlockLayout { size, members }))
    }

    /// The lengths of an array of arrays, outermost first.
    pub(super) fn dimensions(&self, ty: Type) -> Vec<u32> {
        let inner = |array: &ArrayType| self.types.as_array(array.element);
        let arrays = std::iter::successors(self.types.as_array(ty), inner);
        arrays.map(|array| array.length.unwrap_or(0)).collect()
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
        let mut leaves = Leaves::new(&self.types, &self.names);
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
                && array.element.as_numbers().is_none()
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
                    ty: leaf.ty.as_numbers()?,
                    is_address: leaf.ty.is_reference(),
                    name: leaf.name,
                    array_size: leaf.array_size,
                    placement: leaf.placement,
                    top_level,
                })
            });
        members.collect()
    }
}

/// Vulkan has only one dimension of descriptors, so an array of arrays is flattened. A length of 0
/// is left to the application.
pub(super) fn descriptor_array(element: Shape, dimensions: &[u32]) -> Shape {
    match dimensions.iter().copied().reduce(u32::saturating_mul) {
        Some(count) => Shape::Array {
            element: element.into(),
            length: (count > 0).then_some(count),
            stride: None,
        },
        None => element,
    }
}

pub(super) fn block_storage(global: &Global, binding: ir::Binding) -> ir::Storage {
    if global.storage() != Storage::Buffer {
        let inline = false;
        return ir::Storage::Uniform { binding, inline };
    }
    let mut members = global.variable.members().iter();
    let coherent = members.any(|member| member.qualifiers.memory.is_shared());
    ir::Storage::Buffer { binding, coherent }
}
