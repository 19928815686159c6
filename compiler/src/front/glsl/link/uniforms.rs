//! Joins the uniforms of a GL program's stages, and places those outside blocks in the default block.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::layout::{Leaf, Leaves, StructLayout, lay_out};
use super::opaque::{Descriptors, count_opaque};
use super::stage::{Global, Home, LinkedStage};
use super::{Link, Linker, check_limit, failure};
use crate::front::glsl::builtins::{BuiltinVar, StateVar};
use crate::front::glsl::hir::ExprKind;
use crate::front::glsl::qualifiers::{Packing, Storage};
use crate::front::glsl::types::{Contents, Type};
use crate::interface::reflection::{
    DEFAULT_BLOCK_BINDING, DataType, NumericType, State, StateSlot, Uniform, UniformStorage,
};
use crate::{Stage, ir, limits};

/// A uniform or a block of the whole program.
pub(super) struct Shared {
    pub(super) global: Global,
    /// Each stage that declares it, as an index, and its global there.
    declarations: SmallVec<[(usize, usize); 2]>,
    /// The position of its stage, if the stages are programs of their own.
    program: usize,
    /// The stages that use it.
    pub(super) users: SmallVec<[Stage; 8]>,
}

impl Linker<'_> {
    pub(super) fn link_uniforms(&mut self, stages: &mut [LinkedStage]) -> Link {
        let mut loose = self.merge_stages(stages)?;
        for shared in &mut loose {
            self.settle(&mut shared.global.variable);
        }
        let is_block = |shared: &mut Shared| shared.global.variable.block.is_some();
        let mut blocks: Vec<_> = loose.extract_if(.., is_block).collect();
        if !self.is_separate() {
            self.check_member_names(&blocks, &loose)?;
        }
        for stage in stages.iter() {
            self.check_uniform_limits(stage.stage, &loose)?;
        }
        if stages.iter().any(|stage| !stage.loops.is_empty()) {
            let names = loose.iter().map(|it| self.name_of(&it.global).to_owned());
            self.reflection.declared_uniforms = names.collect();
        }
        self.place_loose_uniforms(&mut loose, stages)?;
        self.place_blocks(&mut blocks)?;
        for shared in blocks.iter().chain(&loose) {
            for &(stage, index) in &shared.declarations {
                let global = &mut stages[stage].globals[index];
                global.variable.ty = shared.global.variable.ty;
                global.home = shared.global.home.clone();
            }
        }
        Ok(())
    }

    fn merge_stages(&mut self, stages: &[LinkedStage]) -> Link<Vec<Shared>> {
        let most = stages.iter().map(|stage| stage.globals.len()).sum();
        let mut all = Vec::<Shared>::with_capacity(most);
        let mut by_key = FxHashMap::<_, usize>::with_capacity_and_hasher(most, FxBuildHasher);
        for (position, stage) in stages.iter().enumerate() {
            for (index, global) in stage.globals.iter().enumerate() {
                if !matches!(global.storage(), Storage::Uniform | Storage::Buffer) {
                    continue;
                }
                if self
                    .types
                    .contains(global.variable.ty, Contents::SUBROUTINE)
                {
                    // Each stage has subroutine uniforms of its own.
                    continue;
                }
                let is_own = self.is_separate() && global.variable.builtin.is_none();
                let program = if is_own { position } else { 0 };
                let shared = match by_key.get(&(program, global.key())) {
                    Some(&known) => {
                        self.merge(&mut all[known].global, global)?;
                        &mut all[known]
                    }
                    None => {
                        by_key.insert((program, global.key()), all.len());
                        all.push_mut(Shared {
                            global: global.clone(),
                            declarations: SmallVec::new(),
                            program,
                            users: SmallVec::new(),
                        })
                    }
                };
                shared.declarations.push((position, index));
                if global.usage.used {
                    shared.users.push(stage.stage);
                }
            }
        }
        Ok(all)
    }

    /// The members of a block without an instance name are in the name space of the uniforms.
    fn check_member_names(&self, blocks: &[Shared], loose: &[Shared]) -> Link {
        if blocks.is_empty() {
            return Ok(());
        }
        let globals = loose.iter().map(|shared| &shared.global);
        let mut owners: FxHashMap<_, _> = globals
            .map(|global| (global.variable.name, global))
            .collect();
        for global in blocks.iter().map(|shared| &shared.global) {
            if !self.names[global.variable.name].is_empty() {
                continue;
            }
            for member in global.variable.members() {
                if let Some(owner) = owners.insert(member.name, global) {
                    let message = format!("declares `{}` a second time", &self.names[member.name]);
                    return Err(self.conflict(owner, global, message));
                }
            }
        }
        Ok(())
    }

    fn check_uniform_limits(&self, stage: Stage, loose: &[Shared]) -> Link {
        let types = || {
            let used = loose.iter().filter(|shared| shared.users.contains(&stage));
            used.map(|shared| shared.global.variable.ty)
        };
        // This comes first, and so bounds the work of the counts below.
        let components = types()
            .map(|ty| self.types.components(ty))
            .fold(0, u32::saturating_add);
        check_limit(
            stage,
            "uniform components",
            components,
            limits::UNIFORM_COMPONENTS,
        )?;
        let count = |wanted: fn(Type) -> bool| {
            types()
                .map(|ty| count_opaque(&self.types, ty, &wanted))
                .sum()
        };
        check_limit(
            stage,
            "samplers",
            count(|ty| matches!(ty, Type::Sampler(_))),
            limits::SAMPLERS,
        )?;
        check_limit(
            stage,
            "images",
            count(|ty| matches!(ty, Type::Image(_))),
            limits::IMAGES,
        )?;
        check_limit(
            stage,
            "atomic counters",
            count(|ty| ty == Type::AtomicUint),
            limits::COUNTERS,
        )
    }

    fn place_loose_uniforms(&mut self, loose: &mut [Shared], stages: &mut [LinkedStage]) -> Link {
        let mut locations = Vec::new();
        for program in 0..if self.is_separate() { stages.len() } else { 1 } {
            let own = loose.iter().filter(|shared| shared.program == program);
            locations.push(self.reserve_locations(own.map(|shared| &shared.global))?);
        }
        let mut block = StructLayout::new(Packing::Std140);
        let mut descriptors = Descriptors::default();
        self.reflection.uniforms.reserve(loose.len());
        for Shared {
            global,
            users,
            program,
            ..
        } in loose.iter_mut()
        {
            // Drivers keep a uniform that has an initialiser, and applications count on it.
            if !global.usage.used && global.variable.initializer.is_none() {
                continue;
            }
            let (member, leaves) = self.place_in_default_block(global, &mut block);
            let mut opaque = Vec::new();
            if let Some(BuiltinVar::State(state)) = global.variable.builtin {
                self.list_state(state, &leaves);
                self.list_builtin_uniform(state, users, leaves);
            } else {
                self.write_initializer(global, &leaves);
                self.list_uniforms(
                    global,
                    users,
                    leaves,
                    &mut locations[*program],
                    &mut descriptors,
                    &mut opaque,
                )?;
            }
            global.home = Home::Loose { member, opaque };
        }
        for stage in stages {
            self.place_subroutine_uniforms(stage, &mut block)?;
        }
        self.declare_descriptors(descriptors)?;
        if !block.members().is_empty() {
            let block = block.finish();
            self.reflection.default_block.resize(block.size as usize, 0);
            let storage = ir::Storage::Uniform {
                binding: ir::Binding::in_first_set(DEFAULT_BLOCK_BINDING),
                inline: true,
            };
            self.resources.default_block =
                Some(ir::Variable::new("uniforms", block.shape, storage));
        }
        Ok(())
    }

    /// Returns the uniform's member, unless it is wholly opaque, and its leaves.
    pub(super) fn place_in_default_block(
        &self,
        global: &Global,
        block: &mut StructLayout,
    ) -> (Option<u32>, Vec<Leaf>) {
        let ty = global.variable.ty;
        let laid = lay_out(&self.types, ty, Packing::Std140, false);
        let shape = laid.shape.clone();
        let member =
            (!self.types.innermost(ty).is_resource()).then(|| block.members().len() as u32);
        let offset = member.map_or(0, |_| block.push(laid, None, None));
        let mut leaves = Leaves::new(&self.types, &self.names);
        leaves.add(&mut self.name_of(global).to_owned(), ty, &shape, offset);
        (member, leaves.found)
    }

    /// Each piece of state starts at the first element that the one before it does not cover.
    fn list_state(&mut self, variable: StateVar, leaves: &[Leaf]) {
        let mut offsets = leaves.iter().flat_map(
            |Leaf {
                 array_size,
                 placement,
                 ..
             }| {
                (0..array_size.unwrap_or(1)).map(|i| placement.offset + i * placement.array_stride)
            },
        );
        let mut end = 0;
        for state in variable.states() {
            let offset = offsets
                .find(|&offset| offset >= end)
                .expect("a built-in's type holds its state");
            self.reflection.state.push(StateSlot { state, offset });
            end = offset + 4 * state.words();
        }
    }

    /// GL lists neither what only the linker asked for, nor the one that GLSL calls an input.
    fn list_builtin_uniform(&mut self, state: StateVar, users: &[Stage], leaves: Vec<Leaf>) {
        let own = &self.units[..self.source.units.len()];
        let mut variables = own.iter().flat_map(|unit| &unit.variables);
        let is_named = variables.any(|it| it.builtin == Some(BuiltinVar::State(state)));
        if !is_named || state == StateVar::Single(State::LocalGroupSize) {
            return;
        }
        let uniforms = leaves.into_iter().filter_map(|leaf| {
            Some(Uniform {
                ty: DataType::Numeric(leaf.ty.as_numbers()?),
                name: leaf.name,
                array_size: leaf.array_size,
                location: None,
                storage: UniformStorage::DefaultBlock(leaf.placement),
                stages: users.to_vec(),
            })
        });
        self.reflection.builtin_uniforms.extend(uniforms);
    }

    fn write_initializer(&mut self, global: &Global, leaves: &[Leaf]) {
        let unit = &self.units[global.unit];
        let Some(ExprKind::Constant(constant)) =
            global.variable.initializer.map(|id| unit[id].kind)
        else {
            return;
        };
        let bytes = &mut self.reflection.default_block;
        for (bits, (offset, size)) in unit[constant]
            .iter()
            .zip(leaves.iter().flat_map(scalar_extents))
        {
            bytes.resize(bytes.len().max(offset + size), 0);
            bytes[offset..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }

    fn list_uniforms(
        &mut self,
        global: &Global,
        users: &[Stage],
        leaves: Vec<Leaf>,
        locations: &mut Locations,
        descriptors: &mut Descriptors,
        opaque: &mut Vec<(Type, u32)>,
    ) -> Link {
        let layout = global.variable.qualifiers.layout;
        // The elements before this leaf: explicit locations, bindings and offsets count them.
        let mut before = 0;
        for leaf in leaves {
            let count = leaf.array_size.unwrap_or(1);
            let (ty, storage) = match leaf.ty {
                ty if let Some(ty) = ty.as_numbers() => (
                    DataType::Numeric(ty),
                    UniformStorage::DefaultBlock(leaf.placement),
                ),
                ty => {
                    let placed =
                        self.place_opaque(descriptors, ty, &layout, before..before + count);
                    if !opaque.iter().any(|first| first.0 == ty) {
                        opaque.push((ty, placed.value));
                    }
                    (placed.ty, placed.storage)
                }
            };
            let location = match layout.location {
                _ if ty == DataType::AtomicCounter => None,
                Some(first) => Some(first + before),
                None => Some(locations.take(count)?),
            };
            before += count;
            let Leaf {
                name, array_size, ..
            } = leaf;
            self.reflection.uniforms.push(Uniform {
                name,
                ty,
                array_size,
                location,
                storage,
                stages: users.to_vec(),
            });
        }
        Ok(())
    }

    /// Explicit locations are taken even by inactive uniforms.
    pub(super) fn reserve_locations<'g>(
        &self,
        globals: impl Iterator<Item = &'g Global>,
    ) -> Link<Locations> {
        let mut explicit = Vec::new();
        for global in globals {
            if let Some(first) = global.variable.qualifiers.layout.location {
                let end = first.saturating_add(self.count_locations(global.variable.ty));
                if end > limits::MAX_UNIFORM_LOCATIONS as u32 {
                    return Err(self.error(global, "is past the limit on uniform locations"));
                }
                explicit.push((first..end, global));
            }
        }
        explicit.sort_by_key(|(range, _)| range.start);
        if let Some(pair) = explicit
            .windows(2)
            .find(|pair| pair[0].0.end > pair[1].0.start)
        {
            let message = format!("shares a location with `{}`", self.name_of(pair[0].1));
            return Err(self.conflict(pair[0].1, pair[1].1, message));
        }
        let reserved = explicit.into_iter().rev().map(|(range, _)| range).collect();
        Ok(Locations { next: 0, reserved })
    }

    fn count_locations(&self, ty: Type) -> u32 {
        match ty {
            Type::Array(id) => {
                let array = self.types[id];
                self.count_locations(array.element)
                    .saturating_mul(array.length.unwrap_or(1))
            }
            Type::Struct(_) => {
                let fields = self.types.fields(ty).iter();
                fields
                    .map(|field| self.count_locations(field.ty))
                    .fold(0, u32::saturating_add)
            }
            _ => 1,
        }
    }
}

/// The offset and size of each scalar of a leaf, in order.
fn scalar_extents(leaf: &Leaf) -> impl Iterator<Item = (usize, usize)> {
    let extents = move |ty: NumericType| {
        let (rows, components) = (u32::from(ty.rows), ty.components());
        (0..leaf.array_size.unwrap_or(1) * components).map(move |i| {
            let offset = leaf.placement.offset_of(
                ty.scalar,
                i / components,
                i % components / rows,
                i % rows,
            );
            (offset as usize, ty.scalar.size() as usize)
        })
    };
    leaf.ty.as_numbers().into_iter().flat_map(extents)
}

/// Gives out uniform locations in order, around the explicit ones.
pub(super) struct Locations {
    next: u32,
    /// Those that are still ahead, the nearest last.
    reserved: Vec<Range<u32>>,
}

impl Locations {
    pub(super) fn take(&mut self, count: u32) -> Link<u32> {
        while let Some(range) = self
            .reserved
            .pop_if(|range| range.start < self.next + count)
        {
            self.next = range.end;
        }
        self.next += count;
        if self.next > limits::MAX_UNIFORM_LOCATIONS as u32 {
            return Err(failure(
                "the program is past the limit on uniform locations",
            ));
        }
        Ok(self.next - count)
    }
}
