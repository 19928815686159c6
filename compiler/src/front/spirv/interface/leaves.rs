//! The leaves of uniforms and blocks, with their places and names.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use snout_spirv::{Id, Kind, Member, Names, Target, Variable};

use crate::front::spirv::module::Module;
use crate::front::spirv::types::scalar_type;
use crate::front::spirv::{Result, invalid};
use crate::interface::reflection::{BlockLayout, BlockMember, DataType, Placement, TopLevelArray};
use crate::limits;

#[derive(Clone, Debug)]
pub(in crate::front::spirv) struct Leaf {
    /// As GL spells it, or empty.
    name: String,
    /// The id of `ty`.
    pub(in crate::front::spirv) id: Id,
    pub(in crate::front::spirv) ty: DataType,
    /// That of a runtime array is 0.
    pub(in crate::front::spirv) array_size: Option<u32>,
    /// Where the layout decorations put it.
    placement: Placement,
    top_level: TopLevelArray,
}

impl Leaf {
    pub(in crate::front::spirv) fn count(&self) -> u32 {
        self.array_size.unwrap_or(1)
    }

    fn into_member(self, module: &Module<'_>) -> Result<BlockMember> {
        let DataType::Numeric(ty) = self.ty else {
            return Err(invalid("a block holds a sampler or an image"));
        };
        Ok(BlockMember {
            name: self.name,
            ty,
            is_address: module.ty(self.id).is_address(),
            array_size: self.array_size,
            placement: self.placement,
            top_level: self.top_level,
        })
    }
}

/// A bound on the number of leaves of each array and struct. A few short declarations can make
/// more than could be visited.
#[derive(Default)]
pub(in crate::front::spirv) struct LeafCounts(FxHashMap<Id, u32>);

impl LeafCounts {
    pub(in crate::front::spirv) fn of(module: &snout_spirv::Module<'_>) -> LeafCounts {
        let mut counts = LeafCounts::default();
        let is_aggregate =
            |ty| matches!(module.ty(ty).kind, Kind::Array { .. } | Kind::Struct { .. });
        for ty in &module.types {
            let leaves = match ty.kind {
                Kind::Array {
                    element, length, ..
                } if is_aggregate(element) => {
                    counts.get(element).saturating_mul(length.unwrap_or(1))
                }
                _ => {
                    let members = module.members(ty.id).iter();
                    let each = members.map(|member| counts.get(member.ty));
                    each.fold(0, u32::saturating_add)
                }
            };
            if leaves > 1 {
                counts.0.insert(ty.id, leaves);
            }
        }
        counts
    }

    fn get(&self, ty: Id) -> u32 {
        self.0.get(&ty).copied().unwrap_or(1)
    }

    pub(super) fn check(&self, ty: Id) -> Result<()> {
        Ok(limits::LEAVES.check(self.get(ty))?)
    }
}

impl Module<'_> {
    /// The leaves of a type, in order and with no names.
    pub(in crate::front::spirv) fn leaves(&self, ty: Id) -> Result<Vec<Leaf>> {
        Walk::new(self).of(ty)
    }

    /// The contents of a block, or of one in an array of blocks. The members have names if the
    /// module's are given.
    pub(in crate::front::spirv) fn block_layout(
        &self,
        variable: &Variable,
        names: Option<&Names>,
    ) -> Result<BlockLayout> {
        let (block, _) = self.innermost(variable.ty);
        let mut walk = Walk::new(self);
        walk.is_storage_block = self.is_storage_block(variable);
        walk.names = names;
        if let Some(names) = names.filter(|names| !names.get(variable.id).is_empty()) {
            walk.name += names.get(block);
        }
        let members = walk.of(block)?.into_iter().map(|it| it.into_member(self));
        Ok(BlockLayout {
            members: members.collect::<Result<_>>()?,
            size: self.least_size(block),
        })
    }

    /// The bytes up to the end of a block, with a runtime array counted as one element.
    fn least_size(&self, block: Id) -> u32 {
        let end = |member: &Member| {
            let ty = match self.ty(member.ty).elements() {
                Some((element, None)) => element,
                _ => member.ty,
            };
            let offset = member.offset.unwrap_or(0);
            offset.saturating_add(self.extent(ty, member.matrix))
        };
        self.members(block).iter().map(end).max().unwrap_or(0)
    }

    /// The error for a type with no parts that reflection has no name for.
    pub(super) fn no_leaf(&self, ty: Id) -> crate::CompileError {
        let lack = self.ty(ty).scalar.and_then(|it| scalar_type(it).err());
        lack.unwrap_or_else(|| invalid(format!("an interface cannot hold the type %{ty}")))
    }
}

fn member_placement(member: &Member) -> Placement {
    Placement {
        offset: member.offset.unwrap_or(0),
        array_stride: 0,
        matrix_stride: member.matrix.stride.unwrap_or(0),
        row_major: member.matrix.row_major,
    }
}

struct Walk<'m> {
    module: &'m Module<'m>,
    names: Option<&'m Names>,
    /// Of an array of aggregates at the top of one, GL lists only the first element.
    is_storage_block: bool,
    /// That of the part at hand.
    name: String,
    top_level: TopLevelArray,
    found: Vec<Leaf>,
}

impl<'m> Walk<'m> {
    fn new(module: &'m Module<'m>) -> Self {
        Walk {
            module,
            names: None,
            is_storage_block: false,
            name: String::new(),
            top_level: TopLevelArray::NONE,
            found: Vec::new(),
        }
    }

    fn of(mut self, ty: Id) -> Result<Vec<Leaf>> {
        self.module.leaf_counts.check(ty)?;
        self.visit(ty, Placement::default(), 0)?;
        Ok(self.found)
    }

    fn visit(&mut self, id: Id, place: Placement, depth: u32) -> Result<()> {
        match self.module.ty(id).kind {
            Kind::Array {
                element,
                length,
                stride,
            } => self.array(element, length, stride.unwrap_or(0), place, depth),
            Kind::Struct { .. } => self.structure(id, place, depth),
            _ => self.leaf(id, None, place),
        }
    }

    fn structure(&mut self, id: Id, place: Placement, depth: u32) -> Result<()> {
        let outer = self.name.len();
        for (index, member) in (0..).zip(self.module.members(id)) {
            if let Some(names) = self.names {
                self.name += if outer == 0 { "" } else { "." };
                self.name += names.get(Target::member(id, index));
            }
            let mut inner = member_placement(member);
            inner.offset = inner.offset.saturating_add(place.offset);
            self.visit(member.ty, inner, depth + 1)?;
            self.name.truncate(outer);
        }
        Ok(())
    }

    fn array(
        &mut self,
        element: Id,
        length: Option<u32>,
        stride: u32,
        mut place: Placement,
        depth: u32,
    ) -> Result<()> {
        let size = length.unwrap_or(0);
        if self.module.basic(element).is_some() {
            place.array_stride = stride;
            return self.leaf(element, Some(size), place);
        }
        if self.is_storage_block && depth == 1 {
            self.top_level = TopLevelArray { size, stride };
            self.element(element, 0, place, depth)?;
            self.top_level = TopLevelArray::NONE;
            return Ok(());
        }
        for index in 0..length.unwrap_or(1) {
            self.element(element, index, place, depth)?;
            place.offset = place.offset.saturating_add(stride);
        }
        Ok(())
    }

    fn element(&mut self, ty: Id, index: u32, place: Placement, depth: u32) -> Result<()> {
        let outer = self.name.len();
        if self.names.is_some() {
            _ = write!(self.name, "[{index}]");
        }
        self.visit(ty, place, depth + 1)?;
        self.name.truncate(outer);
        Ok(())
    }

    fn leaf(&mut self, id: Id, array_size: Option<u32>, placement: Placement) -> Result<()> {
        let module = self.module;
        self.found.push(Leaf {
            name: self.name.clone(),
            id,
            ty: module.basic(id).ok_or_else(|| module.no_leaf(id))?,
            array_size,
            placement,
            top_level: self.top_level,
        });
        Ok(())
    }
}
