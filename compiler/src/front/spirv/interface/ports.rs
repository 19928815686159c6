//! The leaves of inputs and outputs, and where their decorations put them.

use snout_spirv::{Error, Id, Kind, Target, Variable};
use spirv::{BuiltIn, Decoration, ExecutionMode, StorageClass};

use crate::front::spirv::Result;
use crate::front::spirv::module::Module;
use crate::front::stages::Varyings;
use crate::interface::reflection::{Captured, FragmentOutput, NumericType, Port, ScalarType};
use crate::ir::{Capture, Interpolation, Sampling, Slot};
use crate::{CompileError, Stage, limits};

#[derive(Clone, Copy)]
pub(in crate::front::spirv) struct PortLeaf {
    pub(in crate::front::spirv) ty: NumericType,
    pub(in crate::front::spirv) array_size: Option<u32>,
    pub(in crate::front::spirv) built_in: Option<BuiltIn>,
    /// That of its first scalar. The location of a built-in means nothing.
    pub(in crate::front::spirv) slot: Slot,
    pub(in crate::front::spirv) is_invariant: bool,
    /// Where transform feedback records its first scalar. The others follow with no gaps.
    pub(in crate::front::spirv) capture: Option<Capture>,
}

impl PortLeaf {
    fn columns(&self) -> u32 {
        self.array_size.unwrap_or(1) * u32::from(self.ty.columns)
    }

    pub(in crate::front::spirv) fn scalars(&self) -> u32 {
        self.columns() * u32::from(self.ty.rows)
    }

    pub(in crate::front::spirv) fn location(&self) -> Option<u32> {
        self.built_in.is_none().then_some(self.slot.location)
    }

    /// The slot of each scalar. A 64-bit one has the next component too, for its high word.
    pub(in crate::front::spirv) fn slots(self) -> impl Iterator<Item = Slot> {
        let rows = u32::from(self.ty.rows);
        (0..self.scalars()).map(move |index| {
            let word = self.slot.component + index % rows * self.ty.scalar.words();
            let locations = index / rows * self.ty.locations_per_column() + word / 4;
            Slot {
                location: self.slot.location.saturating_add(locations),
                component: word % 4,
                signed: self.ty.scalar.widened() == ScalarType::Int,
                pinned: self.capture.is_some(),
                ..self.slot
            }
        })
    }
}

/// Which locations the leaves of a variable get.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::front::spirv) enum Numbering {
    Declared,
    /// From this location on, whatever the variable declares.
    From(u32),
    /// As declared for GL, where a column of any width is one vertex attribute.
    Attributes,
}

impl Module<'_> {
    /// The leaves of an input or output. Those of an array over vertices are one vertex's.
    pub(in crate::front::spirv) fn port_leaves(
        &self,
        variable: &Variable,
        numbering: Numbering,
    ) -> Result<Vec<PortLeaf>> {
        let ty = self.type_for_a_vertex(self.stage, variable);
        limits::PORT_SCALARS.check(self.ty(ty).size.scalars)?;
        self.leaf_counts.check(ty)?;
        let mut walk = Walk {
            module: self,
            variable,
            numbering,
            location: match numbering {
                Numbering::From(location) => Some(location),
                _ => self.decoration(variable.id, Decoration::Location),
            },
            capture: None,
            found: Vec::new(),
        };
        walk.variable(ty)?;
        Ok(walk.found)
    }

    fn all_port_leaves(&self, class: StorageClass, numbering: Numbering) -> Result<Vec<PortLeaf>> {
        let mut leaves = Vec::new();
        for variable in self.ports(class) {
            leaves.extend(self.port_leaves(variable, numbering)?);
            limits::LEAVES.check(leaves.len())?;
        }
        Ok(leaves)
    }

    /// All the entry point's inputs, or all its outputs.
    pub(in crate::front::spirv) fn list_ports(
        &self,
        class: StorageClass,
        numbering: Numbering,
    ) -> Result<Vec<Port>> {
        let port = |leaf: PortLeaf| Port {
            name: String::new(),
            ty: leaf.ty,
            array_size: leaf.array_size,
            location: leaf.location(),
            component: leaf.slot.component,
            index: leaf.slot.blend_index,
            patch: leaf.slot.patch,
            stage: self.stage,
        };
        let leaves = self.all_port_leaves(class, numbering)?;
        Ok(leaves.into_iter().map(port).collect())
    }

    pub(in crate::front::spirv) fn list_colors(&self) -> Result<Vec<FragmentOutput>> {
        if self.stage != Stage::Fragment {
            return Ok(Vec::new());
        }
        let color = |leaf: PortLeaf| {
            Some(FragmentOutput {
                name: String::new(),
                ty: leaf.ty.widened(),
                array_size: leaf.array_size,
                location: leaf.location()?,
                index: leaf.slot.blend_index,
            })
        };
        let leaves = self.all_port_leaves(StorageClass::Output, Numbering::Declared)?;
        Ok(leaves.into_iter().filter_map(color).collect())
    }

    pub(in crate::front::spirv) fn list_captured(&self) -> Result<Vec<Captured>> {
        if !self.has_mode(ExecutionMode::Xfb) {
            return Ok(Vec::new());
        }
        let captured = |leaf: PortLeaf| {
            leaf.capture.map(|capture| Captured {
                name: String::new(),
                ty: leaf.ty,
                array_size: leaf.array_size,
                buffer: capture.buffer,
                offset: capture.offset,
                stride: capture.stride,
            })
        };
        let leaves = self.all_port_leaves(StorageClass::Output, Numbering::Declared)?;
        Ok(leaves.into_iter().filter_map(captured).collect())
    }

    pub(in crate::front::spirv) fn list_varyings(&self) -> Result<Varyings> {
        let mut varyings = Varyings::default();
        let used_inputs = self
            .ports(StorageClass::Input)
            .filter(|it| self.is_used(it));
        for variable in used_inputs.chain(self.ports(StorageClass::Output)) {
            let scalars = match variable.class {
                StorageClass::Input => &mut varyings.inputs,
                _ => &mut varyings.outputs,
            };
            for leaf in self.port_leaves(variable, Numbering::Declared)? {
                if leaf.built_in.is_none() {
                    scalars.extend(leaf.slots().map(|slot| (slot, leaf.ty.scalar)));
                }
            }
            limits::LEAVES.check(scalars.len())?;
        }
        Ok(varyings)
    }
}

/// What the decorations on the way to a part say of it.
#[derive(Clone, Copy, Default)]
struct Qualities {
    slot: Slot,
    built_in: Option<BuiltIn>,
    is_invariant: bool,
}

struct Walk<'a> {
    module: &'a Module<'a>,
    variable: &'a Variable,
    numbering: Numbering,
    /// That of the next leaf.
    location: Option<u32>,
    /// Where the last leaf ended.
    capture: Option<Capture>,
    found: Vec<PortLeaf>,
}

impl Walk<'_> {
    fn invalid(&self, message: impl Into<String>) -> CompileError {
        Error::invalid(self.variable.offset, message).into()
    }

    /// The members of a block may have locations and offsets of their own.
    fn variable(&mut self, ty: Id) -> Result<()> {
        let module = self.module;
        let whole = self.variable.id.into();
        let qualities = self.qualities(Qualities::default(), whole);
        let (block, count) = module.innermost(ty);
        if module.members(block).is_empty() || !module.has_decoration(block, Decoration::Block) {
            self.capture = self.capture_of(whole, 0);
            return self.part(ty, qualities);
        }
        for element in 0..count.unwrap_or(0) {
            for (index, member) in (0..).zip(module.members(block)) {
                let target = Target::member(block, index);
                let own = module.decoration(target, Decoration::Location);
                self.location = own.filter(|_| element == 0).or(self.location);
                self.capture = self.capture_of(target, element);
                self.part(member.ty, self.qualities(qualities, target))?;
            }
        }
        Ok(())
    }

    fn qualities(&self, mut qualities: Qualities, target: Target) -> Qualities {
        let slot = &mut qualities.slot;
        for (decoration, operands) in self.module.decorations(target) {
            let operand = operands.first().copied().unwrap_or(0);
            match decoration {
                Decoration::Flat => slot.interpolation = Interpolation::Flat,
                Decoration::NoPerspective if slot.interpolation != Interpolation::Flat => {
                    slot.interpolation = Interpolation::NoPerspective;
                }
                Decoration::Centroid => slot.sampling = Sampling::Centroid,
                Decoration::Sample => slot.sampling = Sampling::Sample,
                Decoration::Patch => slot.patch = true,
                Decoration::Component => slot.component = operand,
                Decoration::Index => slot.blend_index = operand,
                Decoration::Invariant => qualities.is_invariant = true,
                Decoration::BuiltIn => qualities.built_in = BuiltIn::from_u32(operand),
                _ => {}
            }
        }
        qualities
    }

    /// Each block of an array, which `element` counts, has a buffer of its own.
    fn capture_of(&self, target: Target, element: u32) -> Option<Capture> {
        let module = self.module;
        let own = |decoration| module.decoration(target, decoration);
        let of = |decoration| own(decoration).or(module.decoration(self.variable.id, decoration));
        let capture = Capture {
            buffer: of(Decoration::XfbBuffer)?.saturating_add(element),
            offset: own(Decoration::Offset)?,
            stride: of(Decoration::XfbStride).unwrap_or(0),
            stream: of(Decoration::Stream).unwrap_or(0),
        };
        module.has_mode(ExecutionMode::Xfb).then_some(capture)
    }

    fn part(&mut self, ty: Id, qualities: Qualities) -> Result<()> {
        let module = self.module;
        if let Some(numeric) = module.numeric_type(ty) {
            return self.leaf(numeric, None, qualities);
        }
        match module.ty(ty).kind {
            Kind::Array {
                element,
                length: Some(length),
                ..
            } => match module.numeric_type(element) {
                Some(numeric) => self.leaf(numeric, Some(length), qualities),
                None => (0..length).try_for_each(|_| self.part(element, qualities)),
            },
            Kind::Struct { .. } => {
                for (index, member) in (0..).zip(module.members(ty)) {
                    let qualities = self.qualities(qualities, Target::member(ty, index));
                    self.part(member.ty, qualities)?;
                }
                Ok(())
            }
            _ => Err(module.no_leaf(ty)),
        }
    }

    fn leaf(
        &mut self,
        ty: NumericType,
        array_size: Option<u32>,
        qualities: Qualities,
    ) -> Result<()> {
        let mut leaf = PortLeaf {
            ty,
            array_size,
            built_in: qualities.built_in,
            slot: qualities.slot,
            is_invariant: qualities.is_invariant,
            capture: None,
        };
        if self.module.is_uninterpolated(self.variable) {
            leaf.slot.interpolation = Interpolation::PerVertex;
        }
        if ty.scalar.is_small() && self.capture.is_some() {
            return Err(self.invalid("transform feedback records no 8-bit or 16-bit number"));
        }
        if leaf.built_in.is_none() {
            leaf.slot.location = self.take_locations(&leaf)?;
        }
        if let Some(capture) = &mut self.capture {
            let size = ty.scalar.size();
            let aligned = capture.offset.checked_next_multiple_of(size);
            capture.offset = aligned.unwrap_or(u32::MAX);
            leaf.capture = Some(*capture);
            capture.offset = capture.offset.saturating_add(leaf.scalars() * size);
        }
        self.found.push(leaf);
        Ok(())
    }

    /// Returns the first of them.
    fn take_locations(&mut self, leaf: &PortLeaf) -> Result<u32> {
        let Some(first) = self.location else {
            return Err(self.invalid("an input or output has no `Location`"));
        };
        let (scalar, component) = (leaf.ty.scalar, leaf.slot.component);
        if scalar == ScalarType::Bool
            || component > 3
            || !(component * 4).is_multiple_of(scalar.size())
        {
            return Err(self.invalid("an input or output does not fit its location"));
        }
        let each = match self.numbering {
            Numbering::Attributes => 1,
            _ => leaf.ty.locations_per_column(),
        };
        self.location = Some(first.saturating_add(leaf.columns() * each));
        Ok(first)
    }
}
