//! Interface blocks.

use std::ops::Range;

use super::Checker;
use super::interface::Interface;
use super::layout::Key;
use super::qualifier::Written;
use super::scope::Meaning;
use crate::front::glsl::ast::{self, BaseType, Name};
use crate::front::glsl::features;
use crate::front::glsl::hir::{Block, BlockMember, VariableId};
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::link::layout::{StructLayout, lay_out};
use crate::front::glsl::qualifiers::{Interpolation, Layout, Packing, Qualifiers, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
use crate::{Diagnostic, Stage, limits};

fn is_buffer_backed(storage: Storage) -> bool {
    matches!(storage, Storage::Uniform | Storage::Buffer)
}

/// Whether a block's members have offsets.
fn is_laid_out(storage: Storage) -> bool {
    is_buffer_backed(storage) || storage == Storage::Shared
}

impl Checker<'_, '_> {
    pub(super) fn block(&mut self, syntax: &ast::Block) -> Result<()> {
        let name = syntax.name;
        self.ensure(
            self.is_global(),
            name.span,
            "a block can be declared only at global scope",
        )?;
        let written = self.written(&syntax.qualifiers)?;
        let storage = self.block_storage(&written, name.span)?;
        self.check_block_qualifiers(syntax, &written, storage)?;
        if let Some(earlier) = self
            .defaults
            .blocks
            .insert((storage, name.symbol), name.span)
        {
            let message = format!("there is already a block `{}`", &self.names[name.symbol]);
            return Err(self.conflict(name.span, message, earlier));
        }
        let mut qualifiers = written.over(self.defaults.for_block(storage));
        let members = self.block_members(syntax, &qualifiers)?;
        qualifiers.patch |= members.iter().all(|member| member.qualifiers.patch);

        let mut ty = self.block_type(name, &members)?;
        let is_referent = written.get(Key::BufferReference).is_some();
        if is_referent {
            let block = Block {
                name: name.symbol,
                members: members.clone(),
            };
            self.define_reference(name, &written, qualifiers, ty, block)?;
            if syntax.instance.is_none() {
                return Ok(());
            }
        }
        if let Some(instance) = &syntax.instance {
            ty = self.with_dimensions(ty, &instance.dimensions)?;
            self.check_block_array(&qualifiers, ty, &members, instance.name.span)?;
        }
        let instance = match &syntax.instance {
            Some(instance) => instance.name,
            None => Name {
                symbol: self.names.intern(""),
                span: name.span,
            },
        };
        ty = self.size_per_vertex(&qualifiers, ty, instance.span)?;
        self.check_capture(&written, &qualifiers, ty)?;
        let bindings = match storage {
            Storage::Uniform => limits::MAX_UNIFORM_BUFFER_BINDINGS,
            _ => limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
        };
        self.check_range(self.gl_binding(&written), ty, bindings)?;
        if &self.names[name.symbol] == "gl_PerVertex" {
            return self.redeclare_per_vertex(syntax, qualifiers, ty, members);
        }
        self.check_push_constants(&written, ty)?;
        self.check_vulkan_placement(&written, &qualifiers, &members, name.span)?;

        match self.dialect.lenient || is_referent {
            true => self.check_not_reserved(name)?,
            false => self.declare(name, Meaning::Block)?,
        }
        let id = self.add_variable(instance, ty, qualifiers);
        self.declare_block_names(id, syntax, &members)?;
        self.unit[id].block = Some(Box::new(Block {
            name: name.symbol,
            members,
        }));
        Ok(())
    }

    fn declare_block_names(
        &mut self,
        id: VariableId,
        syntax: &ast::Block,
        members: &[BlockMember],
    ) -> Result<()> {
        for (position, member) in members.iter().enumerate() {
            let name = Name {
                symbol: member.name,
                span: member.span,
            };
            match syntax.instance {
                Some(_) => self.check_not_reserved(name)?,
                None => self.declare(name, Meaning::Member(id, position as u32))?,
            }
        }
        let instance = syntax.instance.as_ref();
        instance.map_or(Ok(()), |instance| {
            self.declare(instance.name, Meaning::Variable(id))
        })
    }

    fn block_type(&mut self, name: Name, members: &[BlockMember]) -> Result<Type> {
        let fields: Vec<_> = members.iter().map(BlockMember::field).collect();
        let ty = self.types.structure(name.symbol, &fields);
        self.note_precisions(ty, members.iter().map(|it| it.qualifiers.precision));
        self.within_type_limits(ty, name.span)
    }

    fn check_block_qualifiers(
        &self,
        syntax: &ast::Block,
        written: &Written<'_>,
        storage: Storage,
    ) -> Result<()> {
        let span = syntax.name.span;
        match storage {
            Storage::Uniform => self.require(features::UNIFORM_BLOCKS, "a uniform block", span)?,
            Storage::Buffer | Storage::Shared => {}
            _ => {
                self.require(features::IO_BLOCKS, "an input or output block", span)?;
                let is_varying = self.interface(storage) == Interface::Varying
                    && self.dialect.stage != Stage::Compute;
                self.ensure(
                    is_varying,
                    span,
                    "only what passes between two stages can be in a block",
                )?;
            }
        }
        if let Some(instance) = &syntax.instance {
            self.require(
                features::INSTANCE_NAMES,
                "an instance name",
                instance.name.span,
            )?;
        }
        self.allow_only(written, "this block", |key| match key {
            Key::Word(Word::Uniform | Word::Buffer | Word::Shared | Word::In | Word::Out) => true,
            Key::Set | Key::Binding => is_buffer_backed(storage),
            Key::Align => is_laid_out(storage),
            Key::BufferReference => storage == Storage::Buffer,
            Key::ReferenceAlign => written.get(Key::BufferReference).is_some(),
            Key::PushConstant => storage == Storage::Uniform,
            Key::Packing(_) if written.get(Key::PushConstant).is_some() => true,
            _ if is_laid_out(storage) => {
                self.is_block_default(key, storage) || self.is_block_memory(key, storage)
            }
            Key::Word(Word::Patch | Word::Interpolation(Interpolation::PerVertex))
            | Key::Location
            | Key::Stream => self.interface_takes(storage, key),
            _ => key.is_xfb() && self.interface_takes(storage, key),
        })?;
        let qualifiers = written.over(self.defaults.for_block(storage));
        self.check_placement(written, &qualifiers)
    }

    /// Checks `location`, `offset` and `align`, on a block or on a member.
    fn check_placement(&self, written: &Written<'_>, qualifiers: &Qualifiers) -> Result<()> {
        for item in &written.items {
            match item.key {
                Key::Location => {
                    self.require(features::VARYING_LOCATIONS, "`location` here", item.span)?
                }
                Key::Offset | Key::Align => {
                    if !self.dialect.is_vulkan() {
                        self.require(features::ENHANCED_LAYOUTS, "`offset` in a block", item.span)?;
                    }
                    let is_fixed =
                        !matches!(qualifiers.layout.packing, Packing::Shared | Packing::Packed);
                    self.ensure(
                        is_fixed,
                        item.span,
                        "this needs a block that is `std140` or `std430`",
                    )?;
                    let is_valid = item.key == Key::Offset || item.value.is_power_of_two();
                    self.ensure(is_valid, item.span, "`align` must be a power of two")?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_block_array(
        &self,
        qualifiers: &Qualifiers,
        ty: Type,
        members: &[BlockMember],
        span: Span,
    ) -> Result<()> {
        self.ensure(
            qualifiers.storage != Storage::Shared || !ty.is_array(),
            span,
            "a shared block cannot be an array",
        )?;
        let vertex = self
            .types
            .element(ty)
            .filter(|_| self.is_per_vertex(qualifiers));
        let is_repeated = vertex.unwrap_or(ty).is_array();
        let has_locations = members
            .iter()
            .any(|member| member.qualifiers.layout.location.is_some());
        self.ensure(
            !is_repeated || !has_locations,
            span,
            "the members of an array of blocks cannot have locations",
        )?;
        let is_nested = self.types.element(ty).is_some_and(Type::is_array);
        self.ensure(
            !self.dialect.es || !is_nested,
            span,
            "in ES a block cannot be an array of arrays",
        )?;
        let mut dimensions = std::iter::successors(self.types.as_array(ty), |array| {
            self.types.as_array(array.element)
        });
        let may_be_open = self.is_per_vertex(qualifiers)
            || is_buffer_backed(qualifiers.storage) && self.dialect.supports(features::NONUNIFORM)
            || !self.dialect.es
                && (self.dialect.is_vulkan() || !is_buffer_backed(qualifiers.storage));
        let outermost = dimensions.next();
        let is_sized = outermost.is_none_or(|array| array.length.is_some() || may_be_open)
            && dimensions.all(|array| array.length.is_some());
        self.ensure(is_sized, span, "this array of blocks needs a size")
    }

    fn block_members(
        &mut self,
        syntax: &ast::Block,
        block: &Qualifiers,
    ) -> Result<Vec<BlockMember>> {
        self.check_member_names(&syntax.members)?;
        // A block's location, binding and capture offset are where it starts, not each member's.
        let layout = Layout {
            location: None,
            binding: None,
            xfb_offset: None,
            ..block.layout
        };
        let inherited = Qualifiers { layout, ..*block };
        let mut members = Vec::with_capacity(syntax.members.len());
        for group in &syntax.members {
            let written = self.written(&group.qualifiers)?;
            self.check_member_qualifiers(&written, block)?;
            let defines_struct = matches!(group.ty.base, BaseType::Struct(..));
            self.ensure(
                !defines_struct,
                group.ty.span,
                "a struct cannot be defined inside a block",
            )?;
            let base = self.type_specifier(&group.ty)?;
            let mut qualifiers = written.over(inherited);
            qualifiers.precision = self.precision(&written, base, group.ty.span)?;
            for declarator in &group.declarators {
                let Name { symbol, span } = declarator.name;
                let ty = self.with_dimensions(base, &declarator.dimensions)?;
                self.ensure(ty != Type::Void, span, "a member cannot be `void`")?;
                self.ensure(
                    !self.types.contains(ty, Contents::OPAQUE),
                    span,
                    "a block cannot hold an opaque type",
                )?;
                self.check_inner_sizes(ty, span)?;
                if !is_buffer_backed(block.storage) {
                    self.require_arithmetic(ty, "a member of this block", span)?;
                }
                if !is_laid_out(block.storage) {
                    self.check_interface_type(&qualifiers, ty, span)?;
                    self.check_component(&written, qualifiers.layout.location.is_some(), ty)?;
                    self.check_capture(&written, &qualifiers, ty)?;
                }
                members.push(BlockMember {
                    name: symbol,
                    ty,
                    qualifiers,
                    span,
                    max_index: None,
                });
            }
        }
        self.check_members_together(&members, block)?;
        self.check_offsets(&members, block.layout.packing)?;
        Ok(members)
    }

    fn check_member_qualifiers(&self, written: &Written<'_>, block: &Qualifiers) -> Result<()> {
        let storage = block.storage;
        self.allow_only(written, "a member of this block", |key| match key {
            Key::Word(Word::Uniform) => storage == Storage::Uniform,
            Key::Word(Word::Buffer) => storage == Storage::Buffer,
            Key::Word(Word::Shared) => storage == Storage::Shared,
            Key::Word(Word::In) => storage == Storage::In,
            Key::Word(Word::Out) => storage == Storage::Out,
            Key::Word(Word::Attribute | Word::Varying | Word::Nonuniform) => false,
            Key::Word(Word::Interpolation(Interpolation::PerVertex)) => false,
            Key::Word(Word::Precision(_) | Word::Precise) => true,
            Key::RowMajor(_) | Key::Offset | Key::Align => is_laid_out(storage),
            _ if is_laid_out(storage) => self.is_block_memory(key, storage),
            _ => self.interface_takes(storage, key),
        })?;
        for (key, of_block) in [
            (Key::Stream, block.layout.stream),
            (Key::XfbBuffer, block.layout.xfb_buffer),
        ] {
            if let Some(item) = written.get(key) {
                self.ensure(
                    item.value == of_block.unwrap_or(0),
                    item.span,
                    "this must be the same as the block's",
                )?;
            }
        }
        self.check_placement(written, block)
    }

    fn check_members_together(&self, members: &[BlockMember], block: &Qualifiers) -> Result<()> {
        let has_location = |member: &BlockMember| member.qualifiers.layout.location.is_some();
        for (position, member) in members.iter().enumerate() {
            let may_be_open = match block.storage {
                Storage::Buffer => position + 1 == members.len() || !self.dialect.es,
                _ => !self.dialect.es || self.names[member.name].starts_with("gl_"),
            };
            let is_open = self.types.contains(member.ty, Contents::OPEN_ARRAY);
            self.ensure(
                may_be_open || !is_open,
                member.span,
                "this array needs a size",
            )?;
            let is_alike = block.layout.location.is_some()
                || has_location(member) == has_location(&members[0]);
            let message =
                "in a block without a `location`, either all members have one or none has";
            self.ensure(is_alike, member.span, message)?;
        }
        Ok(())
    }

    fn check_offsets(&mut self, members: &[BlockMember], packing: Packing) -> Result<()> {
        let has_offset = |member: &BlockMember| member.qualifiers.layout.offset.is_some();
        if !members.iter().any(has_offset) {
            return Ok(());
        }
        let mut placed = StructLayout::new(packing);
        let mut extents: Vec<(Range<u32>, &BlockMember)> = Vec::new();
        for (position, member) in members.iter().enumerate() {
            let layout = member.qualifiers.layout;
            let laid = lay_out(self.types, member.ty, packing, layout.row_major);
            if let Some(offset) = layout.offset {
                self.check_alignment(member, offset, laid.align)?;
                let end = extents.last().map_or(0, |(bytes, _)| bytes.end);
                if offset < end && !self.dialect.is_vulkan() {
                    let message =
                        format!("offset {offset} is before the end of the previous member, {end}");
                    return Err(self.error(member.span, message));
                }
            }
            let is_endless = position + 1 == members.len()
                && member.qualifiers.storage == Storage::Buffer
                && self.types.contains(member.ty, Contents::OPEN_ARRAY);
            let size = if is_endless { u32::MAX } else { laid.size };
            let start = placed.push(laid, layout.offset, layout.align);
            extents.push((start..start.saturating_add(size), member));
        }
        extents.sort_by_key(|(bytes, _)| bytes.start);
        for [(first_bytes, first), (bytes, second)] in extents.array_windows() {
            if bytes.start < first_bytes.end {
                let (name, offset) = (&self.names[first.name], bytes.start);
                let message = format!("at offset {offset}, this member lies within `{name}`");
                return Err(self.conflict(second.span, message, first.span));
            }
        }
        Ok(())
    }

    fn check_alignment(&mut self, member: &BlockMember, offset: u32, align: u32) -> Result<()> {
        if offset.is_multiple_of(align) {
            return Ok(());
        }
        let message =
            format!("offset {offset} is not a multiple of this member's alignment, {align}");
        match member.ty.numeric() {
            // glslang takes such a vector, and moves it as the layout here does.
            Some(ty)
                if self.dialect.is_vulkan()
                    && ty.is_vector()
                    && offset.is_multiple_of(ty.scalar.size()) =>
            {
                let place = self.unit.source_map.locate(member.span);
                let warning = Diagnostic::warning(message).at(place);
                let moved = format!(
                    "it moves to offset {}",
                    u64::from(offset).next_multiple_of(align.into())
                );
                self.unit.warnings.push(warning.note(moved));
                Ok(())
            }
            _ => Err(self.error(member.span, message)),
        }
    }
}
