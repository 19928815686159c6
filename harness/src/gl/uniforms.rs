//! Uniform values: the default block, uniform blocks, and the units of images.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use snout_compiler::reflection::{
    Block, BlockMember, DEFAULT_BLOCK_BINDING, DataType, Descriptor, NumericType, Placement,
    Reflection, ScalarType, Uniform, UniformStorage,
};
use snout_compiler::{Api, Stage, limits};
use snout_device::Resource;

use super::script::command::BlockPlace;
use super::script::unit::Unit;
use super::slip::Slip;
use super::staged::{BlockContents, Staged};
use super::uniform_names::{Found, Named, UniformNames, subscripted};
use super::{Error, Result, Setup, listed};
use crate::session::{PipelineId, Session, quoted};

const INT: NumericType = NumericType {
    scalar: ScalarType::Int,
    columns: 1,
    rows: 1,
};

pub(super) struct Uniforms<'a> {
    pub(super) reflection: &'a Reflection,
    /// Which element of a block array `set` writes to.
    pub(super) block_array_index: u32,
    /// Whether the program is made of SPIR-V, in which members are found by the next two fields.
    pub(super) is_nameless: bool,
    pub(super) block_binding: Option<Unit>,
    block_place: Option<Placement>,
    is_vulkan: bool,
    ignore_missing: bool,
    /// One for each separable program of a pipeline, or else one for all.
    programs: Vec<UniformNames<'a>>,
    /// The one of them that `active shader program` picked.
    pub(super) active: Option<usize>,
    default_block: Staged,
    blocks: BlockContents,
    /// The unit that a script gave an element of a sampler or image uniform.
    units: FxHashMap<Descriptor, Unit>,
}

impl<'a> Uniforms<'a> {
    pub(super) fn new(reflection: &'a Reflection, setup: Setup<'_>) -> Self {
        let Setup { requirements, .. } = setup;
        let is_vulkan = setup.api == Api::Vulkan;
        Uniforms {
            reflection,
            block_array_index: 0,
            is_nameless: requirements.runs_spirv(),
            block_binding: None,
            block_place: None,
            is_vulkan,
            ignore_missing: requirements.ignore_missing_uniforms,
            programs: UniformNames::of_programs(reflection),
            active: None,
            default_block: Staged::new(reflection.default_block.clone()),
            blocks: BlockContents::new(&reflection.uniform_blocks),
            units: FxHashMap::default(),
        }
    }

    /// It does nothing if the stages are one program.
    pub(super) fn activate(&mut self, stage: Stage) -> Result<()> {
        let programs = &self.reflection.programs;
        self.active = programs.iter().position(|it| it.0 == stage);
        match self.active {
            None if !programs.is_empty() => {
                Err(Error::script(format!("the pipeline has no {stage} shader")))
            }
            _ => Ok(()),
        }
    }

    /// The active uniform of this name, and the array element that the name picks.
    pub(super) fn find(&self, name: &str) -> Option<Found<'a>> {
        self.programs.iter().find_map(|names| names.find(name))
    }

    /// Looks in the active program, and then in the only one that has what is sought.
    fn search(&self, name: &str, location: Option<u32>) -> Result<Option<Found<'a>>> {
        let find = |names: &UniformNames<'a>| match location {
            Some(location) => names.find_location(location),
            None => names.find(name),
        };
        if let Some(found) = self.active.and_then(|index| find(&self.programs[index])) {
            return Ok(Some(found));
        }
        let mut all = self.programs.iter().filter_map(find);
        match (all.next(), all.next()) {
            (found, None) => Ok(found),
            _ => Err(Error::script(format!(
                "several programs have the uniform {}: pick one with `active shader program`",
                quoted(name)
            ))),
        }
    }

    /// Carries out a `uniform` command, and says what is wrong with it.
    pub(super) fn set(
        &mut self,
        name: &'a str,
        ty: NumericType,
        values: &[u64],
    ) -> Result<Option<Slip<'a>>> {
        let location = name.parse().ok();
        let found = self.search(name, location)?;
        // A Vulkan module may have lost its names, and is then set like one for GL.
        let has_descriptor = matches!(self.block_binding, Some(Unit::Descriptor(_)));
        let is_placed = self.is_nameless || has_descriptor && found.is_none();
        if is_placed && location.is_none() && !self.reflection.uniform_blocks.is_empty() {
            let fits = self.set_placed(ty, values)?;
            return Ok((!fits).then_some(Slip::PastBlock(name)));
        }
        match (found, location) {
            (Some((Named::Loose(uniform), element)), _) => {
                Ok(self.set_loose(name, uniform, element, ty, values))
            }
            (Some((Named::Member(block, member), element)), _) => {
                self.set_member(block, member, element, ty, values)
            }
            (None, _) if self.ignore_missing => Ok(None),
            (None, Some(location)) => Ok(Some(Slip::InactiveLocation(location))),
            (None, None) => Err(self.unknown(name)),
        }
    }

    /// A shader may hold an address as a reference, a `uint64_t` or a `uvec2`.
    pub(super) fn set_address(&mut self, name: &'a str, address: u64) -> Result<Option<Slip<'a>>> {
        let pair = NumericType {
            scalar: ScalarType::Uint,
            rows: 2,
            ..INT
        };
        let whole = NumericType {
            scalar: ScalarType::Uint64,
            ..INT
        };
        let (ty, values) = match self.find(name) {
            Some((Named::Member(_, member), _)) if member.ty == pair => {
                (pair, &[address & u64::from(u32::MAX), address >> 32][..])
            }
            _ => (whole, &[address][..]),
        };
        self.set(name, ty, values)
    }

    fn unknown(&self, name: &str) -> Error {
        let loose = self.reflection.uniforms.iter().map(|uniform| &uniform.name);
        let blocks = self.reflection.uniform_blocks.iter();
        let members = blocks.flat_map(|block| &block.members).map(|it| &it.name);
        let named = loose.chain(members).filter(|name| !name.is_empty());
        let (name, known) = (quoted(name), listed(named.map(|name| quoted(name))));
        Error::script(format!(
            "{name} is not an active uniform; the program has {known}"
        ))
    }

    /// Makes a texture or image read what the script makes for the descriptor `source`.
    pub(super) fn redirect(&mut self, name: &str, source: Descriptor) -> Result<()> {
        match self.find(name) {
            Some((Named::Loose(uniform), element))
                if let UniformStorage::Opaque { descriptor, .. } = uniform.storage =>
            {
                self.units
                    .insert(descriptor.after(element), Unit::Descriptor(source));
                Ok(())
            }
            Some(_) => Err(Error::script(format!(
                "{} is no texture or image",
                quoted(name)
            ))),
            None if self.ignore_missing => Ok(()),
            None => Err(self.unknown(name)),
        }
    }

    /// piglit writes the bytes whatever the member's type is, and its tests rely on that.
    fn set_member(
        &mut self,
        block: usize,
        member: &'a BlockMember,
        element: u32,
        given: NumericType,
        values: &[u64],
    ) -> Result<Option<Slip<'a>>> {
        let mut all = SmallVec::from_buf([(block, member)]);
        if self.is_vulkan {
            all.extend_from_slice(self.programs[0].namesakes(&member.name));
        }
        // SPIR-V has no `bool` in a block, so another compiler's module of the shader has a `uint`.
        let truths =
            (self.is_vulkan && given.scalar == ScalarType::Int && values.iter().all(|&it| it <= 1))
                .then_some(NumericType {
                    scalar: ScalarType::Uint,
                    ..given
                });
        let takes_it = |(_, member): &(_, &BlockMember)| {
            given == member.ty
                || truths == Some(member.ty)
                || (sets_bool(given, member.ty) && given.scalar.size() == 4)
        };
        let BlockMember { ref name, ty, .. } = *member;
        let slip = if all.iter().any(takes_it) {
            None
        } else if given.scalar == ty.scalar && given.columns == 1 && ty.columns == 1 {
            Some(Slip::MemberLength { name, ty, given })
        } else {
            Some(Slip::UniformType { name, given })
        };
        for (block, member) in all {
            let block = self.block_element(block)?;
            block.write_value(&member.placement, element, given, values.iter().copied());
        }
        Ok(slip)
    }

    /// Sets the uniform that holds an ARB program's parameter. GL lets unused ones be set.
    pub(super) fn set_parameter(&mut self, name: &str, value: [f32; 4]) {
        if let Some((Named::Loose(uniform), _)) = self.find(name)
            && let DataType::Numeric(ty) = uniform.ty
        {
            let bits = value.map(|x| x.to_bits().into());
            self.set_loose(&uniform.name, uniform, 0, ty, &bits);
        }
    }

    /// Chooses the function of one element of a subroutine uniform.
    pub(super) fn choose(&mut self, stage: Stage, name: &str, function: &str) -> Result<()> {
        let found = subscripted(name)
            .into_iter()
            .chain([(name, 0)])
            .find_map(|(name, element)| {
                let mut all = self.reflection.subroutine_uniforms.iter();
                let uniform = all.find(|uniform| uniform.stage == stage && uniform.name == name)?;
                (element < uniform.array_size.unwrap_or(1)).then_some((uniform, element))
            });
        let name = quoted(name);
        let quoted_function = quoted(function);
        let (uniform, element) = found.ok_or_else(|| {
            Error::script(format!(
                "the {stage} shader has no active subroutine uniform {name}"
            ))
        })?;
        let choice = uniform
            .choices
            .iter()
            .find(|choice| choice.name == function);
        let choice = choice.ok_or_else(|| {
            Error::script(format!("{quoted_function} is not a subroutine for {name}"))
        })?;
        let index = [choice.index.into()].into_iter();
        self.default_block
            .write_value(&uniform.placement, element, INT, index);
        Ok(())
    }

    /// Gives the uniforms outside blocks the values that they had after linking.
    pub(super) fn reset(&mut self) {
        self.default_block.write(0, &self.reflection.default_block);
        self.units.clear();
    }

    pub(super) fn place(&mut self, place: BlockPlace) {
        let placement = &mut self.block_place;
        match place {
            BlockPlace::Binding(binding) => self.block_binding = Some(binding),
            BlockPlace::Offset(offset) => placement.get_or_insert_default().offset = offset,
            BlockPlace::MatrixStride(bytes) => {
                placement.get_or_insert_default().matrix_stride = bytes
            }
            BlockPlace::RowMajor(is) => placement.get_or_insert_default().row_major = is,
        }
    }

    /// Writes a value where the `block` commands say, and says whether all of it fits.
    fn set_placed(&mut self, ty: NumericType, values: &[u64]) -> Result<bool> {
        let (Some(first), Some(place)) = (self.block_binding, self.block_place) else {
            let message =
                "SPIR-V has no names: give a location, or `block binding` and `block offset`";
            return Err(Error::script(message));
        };
        if ty.columns > 1 && place.matrix_stride == 0 {
            return Err(Error::script("a matrix needs a `block matrix stride`"));
        }
        let binding = match first {
            Unit::Number(first) => Unit::Number(first.saturating_add(self.block_array_index)),
            Unit::Descriptor(first) => Unit::Descriptor(first.after(self.block_array_index)),
        };
        let is_there = |block: &Block| match binding {
            Unit::Number(number) => block.binding == number,
            Unit::Descriptor(descriptor) => block.descriptor == Some(descriptor),
        };
        let mut fits = None;
        for (index, block) in self.reflection.uniform_blocks.iter().enumerate() {
            if is_there(block) && place.offset.max(place.matrix_stride) < block.size {
                let staged = self.blocks.of(index);
                staged.write_value(&place, 0, ty, values.iter().copied());
                fits = Some(end_of(place, 0, ty) <= block.size.into());
            }
        }
        fits.ok_or_else(|| {
            let offset = place.offset;
            Error::script(format!(
                "no uniform block at binding {binding} has byte {offset}"
            ))
        })
    }

    fn block_element(&mut self, first: usize) -> Result<&mut Staged> {
        let blocks = &self.reflection.uniform_blocks;
        if blocks[first].subscripts.is_empty() {
            return Ok(self.blocks.of(first));
        }
        let name = &blocks[first].name;
        let element = self.block_array_index;
        match blocks.get(first + element as usize) {
            Some(block) if block.name == *name && block.array_index == element => {
                Ok(self.blocks.of(first + element as usize))
            }
            _ => Err(Error::script(format!(
                "the block array `{name}` has no element {element}"
            ))),
        }
    }

    fn set_loose(
        &mut self,
        name: &'a str,
        uniform: &'a Uniform,
        element: u32,
        given: NumericType,
        values: &[u64],
    ) -> Option<Slip<'a>> {
        let first = values[0];
        let values = values.iter().copied();
        match (uniform.storage, uniform.ty) {
            (UniformStorage::DefaultBlock(place), DataType::Numeric(ty)) if ty == given => {
                self.default_block.write_value(&place, element, ty, values);
            }
            (UniformStorage::DefaultBlock(place), DataType::Numeric(ty))
                if sets_bool(given, ty) =>
            {
                let truths = values.map(|bits| is_true(given.scalar, bits).into());
                self.default_block.write_value(&place, element, ty, truths);
            }
            (UniformStorage::Opaque { descriptor, .. }, _) if given == INT => {
                let count = match uniform.ty {
                    DataType::Image(_) => limits::MAX_IMAGE_UNITS,
                    _ => limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS,
                };
                let unit = first as i32;
                if !(0..count).contains(&unit) {
                    return Some(Slip::NoSuchUnit { name, unit, count });
                }
                let unit = Unit::Number(unit.cast_unsigned());
                self.units.insert(descriptor.after(element), unit);
            }
            _ => return Some(Slip::UniformType { name, given }),
        }
        None
    }

    /// The unit that a script gave an element of a sampler or image uniform.
    pub(super) fn unit(&self, descriptor: Descriptor) -> Option<Unit> {
        self.units.get(&descriptor).copied()
    }

    /// Sets a piece of built-in state in the default block.
    pub(super) fn set_state(&mut self, offset: u32, words: &[f32]) {
        self.default_block
            .write(offset as usize, bytemuck::cast_slice(words));
    }

    /// Brings the session's buffers up to date, and binds them.
    pub(super) fn bind(
        &mut self,
        session: &mut Session<'_, '_>,
        pipeline: PipelineId,
    ) -> Result<()> {
        if !self.default_block.bytes.is_empty() {
            let resource = Resource::UniformBuffer(self.default_block.upload(session)?);
            session
                .bindings(pipeline)
                .bind(0, DEFAULT_BLOCK_BINDING, 0, resource);
        }
        self.blocks.bind(session, pipeline)
    }
}

/// The offset of the byte after one element of a value.
pub(super) fn end_of(mut place: Placement, element: u32, ty: NumericType) -> u64 {
    place.row_major &= ty.columns > 1;
    let [column, row] = [ty.columns, ty.rows].map(|count| u32::from(count) - 1);
    u64::from(place.offset_of(ty.scalar, element, column, row)) + u64::from(ty.scalar.size())
}

fn sets_bool(given: NumericType, ty: NumericType) -> bool {
    ty.scalar == ScalarType::Bool
        && given.scalar != ScalarType::Double
        && (given.columns, given.rows) == (ty.columns, ty.rows)
}

fn is_true(scalar: ScalarType, bits: u64) -> bool {
    match scalar {
        ScalarType::Float => f32::from_bits(bits as u32) != 0.0,
        ScalarType::Int | ScalarType::Uint => bits as u32 != 0,
        _ => bits != 0,
    }
}
