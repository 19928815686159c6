//! What one module declares, in its own terms. It holds for GL's SPIR-V and Vulkan's alike.

use snout_spirv::{Id, Target, Variable};
use spirv::{Decoration, ExecutionMode, Op, StorageClass};

use super::module::Module;
use super::types::Leaf;
use super::{Result, invalid};
use crate::Stage;
use crate::error::SpirvFeature;
use crate::interface::reflection::{Captured, DataType, NumericType, Placement, Port};

/// A variable that the application feeds, and that some function uses.
pub(super) struct Resource<'m> {
    pub(super) variable: &'m Variable,
    pub(super) kind: ResourceKind,
    pub(super) binding: Option<u32>,
    /// For an array of blocks, those of one block.
    pub(super) leaves: Vec<Leaf>,
}

pub(super) enum ResourceKind {
    /// Numbers, samplers and images outside blocks.
    Loose {
        location: Option<u32>,
    },
    Counter {
        offset: u32,
    },
    Block {
        is_storage: bool,
        /// The lengths of an array of blocks, outermost first.
        dimensions: Vec<u32>,
        /// The bytes that it spans, a runtime array counted as one element.
        size: u32,
    },
}

impl Module<'_> {
    pub(super) fn resources(&self) -> Result<Vec<Resource<'_>>> {
        let used = self.variables.iter().filter(|it| self.is_used(it));
        used.filter_map(|variable| self.resource(variable).transpose())
            .collect()
    }

    fn resource<'m>(&self, variable: &'m Variable) -> Result<Option<Resource<'m>>> {
        let of = |decoration| self.decoration(variable.id, decoration);
        let (kind, leaves) = match variable.class {
            StorageClass::UniformConstant => {
                let location = of(Decoration::Location);
                (ResourceKind::Loose { location }, self.leaves(variable.ty)?)
            }
            StorageClass::AtomicCounter => {
                let offset = of(Decoration::Offset).unwrap_or(0);
                (ResourceKind::Counter { offset }, self.leaves(variable.ty)?)
            }
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                let (block, dimensions) = self.without_arrays(variable.ty);
                let is_storage = self.is_storage_block(variable);
                let leaves = match is_storage {
                    true => self.storage_leaves(block)?,
                    false => self.leaves(block)?,
                };
                let kind = ResourceKind::Block {
                    is_storage,
                    dimensions,
                    size: self.extent(block, Placement::default()),
                };
                (kind, leaves)
            }
            _ => return Ok(None),
        };
        Ok(Some(Resource {
            variable,
            kind,
            binding: of(Decoration::Binding),
            leaves,
        }))
    }

    /// The members of each block in a variable, or else the variable as a whole. Each comes with
    /// the number of its block in the array.
    pub(super) fn pieces(&self, variable: &Variable) -> Result<Vec<(u32, Target, Id)>> {
        let ty = self.type_for_a_vertex(self.stage, variable);
        self.check_leaves(ty)?;
        let (block, dimensions) = self.without_arrays(ty);
        let members = self.members(block);
        if members.is_empty() || !self.has_decoration(block, Decoration::Block) {
            return Ok(vec![(0, variable.id.into(), ty)]);
        }
        let pieces = (0..dimensions.iter().product()).flat_map(|element| {
            let members = (0..).zip(members);
            members.map(move |(index, member)| (element, Target::member(block, index), member.ty))
        });
        Ok(pieces.collect())
    }

    /// The leaves of an input or output.
    pub(super) fn ports_of(&self, variable: &Variable) -> Result<Vec<Port>> {
        let is_attribute = self.stage == Stage::Vertex && variable.class == StorageClass::Input;
        let mut next = self.decoration(variable.id, Decoration::Location);
        let mut ports = Vec::new();
        for (element, target, ty) in self.pieces(variable)? {
            let own = |decoration| self.decoration(target, decoration);
            let of = |decoration| own(decoration).or(self.decoration(variable.id, decoration));
            let is_built_in = self.built_in(target).is_some();
            next = own(Decoration::Location).filter(|_| element == 0).or(next);
            if next.is_none() && !is_built_in {
                return Err(invalid("an input or output has no `Location`"));
            }
            for leaf in self.leaves(ty)? {
                let ty = numeric(&leaf)?;
                ports.push(Port {
                    name: String::new(),
                    ty,
                    array_size: leaf.array_size,
                    location: next.filter(|_| !is_built_in),
                    component: of(Decoration::Component).unwrap_or(0),
                    index: of(Decoration::Index).unwrap_or(0),
                    patch: of(Decoration::Patch).is_some(),
                    stage: self.stage,
                });
                // In GL, a column of any width is one attribute.
                let column = if is_attribute {
                    1
                } else {
                    ty.locations_per_column()
                };
                let taken = leaf.count().saturating_mul(u32::from(ty.columns) * column);
                next = next.map(|location| location.saturating_add(taken));
            }
        }
        Ok(ports)
    }

    /// The leaves of all the entry point's inputs, or of all its outputs.
    pub(super) fn all_ports(&self, class: StorageClass) -> Result<Vec<Port>> {
        let mut ports = Vec::new();
        for variable in self.ports(class) {
            ports.extend(self.ports_of(variable)?);
        }
        Ok(ports)
    }

    /// The leaves of the outputs that have an `Offset`. They are packed, each to its scalar's size.
    pub(super) fn captured(&self) -> Result<Vec<Captured>> {
        let mut captured = Vec::new();
        if !self.has_mode(ExecutionMode::Xfb) {
            return Ok(captured);
        }
        for variable in self.ports(StorageClass::Output) {
            for (element, target, ty) in self.pieces(variable)? {
                let own = |decoration| self.decoration(target, decoration);
                let of = |decoration| own(decoration).or(self.decoration(variable.id, decoration));
                let (Some(mut offset), Some(buffer)) =
                    (own(Decoration::Offset), of(Decoration::XfbBuffer))
                else {
                    continue;
                };
                for leaf in self.leaves(ty)? {
                    let ty = numeric(&leaf)?;
                    let size = ty.scalar.size();
                    offset = offset.checked_next_multiple_of(size).unwrap_or(offset);
                    captured.push(Captured {
                        name: String::new(),
                        ty,
                        array_size: leaf.array_size,
                        buffer: buffer.saturating_add(element),
                        offset,
                        stride: of(Decoration::XfbStride).unwrap_or(0),
                    });
                    let bytes = leaf.count().saturating_mul(ty.components() * size);
                    offset = offset.saturating_add(bytes);
                }
            }
        }
        Ok(captured)
    }

    /// The bits of a constant, word by word, with a truth as 0 or 1.
    pub(super) fn constant_words(&self, id: Id, ty: Id, out: &mut Vec<u32>) -> Result<()> {
        let constant = self.constant(id).filter(|it| it.ty == ty);
        let constant = constant
            .ok_or_else(|| invalid("an initialiser is no constant of the variable's type"))?;
        let end = out.len() + self.words(ty) as usize;
        if let Some(bits) = constant.bits {
            out.extend([bits as u32, (bits >> 32) as u32]);
        } else if let Some(parts) = constant.constituents() {
            for (index, &part) in (0..self.parts(ty)).zip(parts) {
                self.constant_words(part, self.part_type(ty, index).unwrap_or(0), out)?;
            }
        } else if constant.instruction.op == Op::SpecConstantOp {
            return Err(super::unsupported(SpirvFeature::ComputedInitializers));
        }
        out.resize(end, 0);
        Ok(())
    }
}

pub(super) fn numeric(leaf: &Leaf) -> Result<NumericType> {
    match leaf.ty {
        DataType::Numeric(ty) => Ok(ty),
        _ => Err(invalid("a sampler or image is where only numbers may be")),
    }
}
