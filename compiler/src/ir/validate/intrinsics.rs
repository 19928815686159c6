//! The place, operands and results that each intrinsic takes.

use spirv::{Dim, ExecutionMode};

use super::{Check, Checker, require};
use crate::Stage;
use crate::ir::Type::{Bool, F32, I32, I64};
use crate::ir::{
    Effect, ImageShape, Intrinsic, IntrinsicKind as Kind, Role, Shape, Storage, Type, Value,
};

const ONLY_FOR_FRAGMENTS: &str = "the intrinsic is only for fragment shaders";

/// Matches an intrinsic's operands against a signature, one role at a time.
struct Signature<'a> {
    checker: &'a Checker<'a>,
    intrinsic: &'a Intrinsic,
    matched: usize,
}

impl Signature<'_> {
    fn has(&self, role: Role) -> bool {
        self.intrinsic.has(role)
    }

    fn needs(&mut self, role: Role, ty: Type, count: usize) -> Check {
        let values: Vec<Value> = self.intrinsic.operand(role).collect();
        self.matched += values.len();
        let what = format!("`{}` operand", role.name());
        self.checker.expect_types(&what, &values, &vec![ty; count])
    }

    fn allows(&mut self, role: Role, ty: Type, count: usize) -> Check {
        self.needs(role, ty, if self.has(role) { count } else { 0 })
    }

    fn allows_constant(&mut self, role: Role, count: usize) -> Check {
        self.allows_constant_of(role, I32, count)
    }

    fn allows_constant_of(&mut self, role: Role, ty: Type, count: usize) -> Check {
        let is_constant = |value| self.checker.values.as_constant(value).is_some();
        if !self.intrinsic.operand(role).all(is_constant) {
            return Err(format!("the `{}` operand must be constant", role.name()));
        }
        self.allows(role, ty, count)
    }

    /// The type of the data, or else of the result, where the intrinsic takes several.
    fn own_type(&self) -> Type {
        let data = self.intrinsic.operand(Role::Data).next();
        let value = data.or(self.intrinsic.results.first().copied());
        value.map_or(I32, |value| self.checker.values.ty(value))
    }

    fn gives(&self, ty: Type, count: usize) -> Check {
        let all_matched = self.matched == self.intrinsic.operands.len();
        require(all_matched, "an operand has a role that is not taken here")?;
        let results = &self.intrinsic.results;
        self.checker
            .expect_types("results", results, &vec![ty; count])
    }

    fn without_place(&mut self) -> Check {
        match self.intrinsic.kind {
            Kind::Barrier | Kind::MemoryBarrier | Kind::GroupMemoryBarrier => self.gives(I32, 0),
            Kind::SubgroupBarrier | Kind::SubgroupMemoryBarrier => self.gives(I32, 0),
            Kind::EmitVertex | Kind::EndPrimitive => {
                let is_geometry = self.checker.module.stage == Stage::Geometry;
                require(is_geometry, "only a geometry shader makes primitives")?;
                self.allows_constant(Role::Stream, 1)?;
                self.gives(I32, 0)
            }
            Kind::Ddx | Kind::DdxFine | Kind::DdxCoarse => self.derivative(),
            Kind::Ddy | Kind::DdyFine | Kind::DdyCoarse => self.derivative(),
            Kind::BeginInterlock | Kind::EndInterlock => self.gives(I32, 0),
            Kind::Clock => self.gives(I32, 2),
            Kind::Note => self.note(),
            kind @ (Kind::Demote | Kind::IsHelper) => {
                self.only_in_fragment_shaders()?;
                self.gives(Bool, (kind == Kind::IsHelper).into())
            }
            kind if kind.effect() == Effect::Subgroup => self.across_subgroup(),
            _ if self.has(Role::Address) => self.at_address(),
            _ => Err("the intrinsic needs a place".into()),
        }
    }

    fn note(&mut self) -> Check {
        let values = self.checker.values;
        let data: Vec<Value> = self.intrinsic.operand(Role::Data).collect();
        let is_number = |it| values.as_constant(it).is_some() && values.ty(it) == I32;
        let fits = matches!(data[..], [note, site, condition, ..]
            if is_number(note) && is_number(site) && values.ty(condition) == Bool);
        require(fits, "a note starts with two constants and a condition")?;
        self.matched += data.len();
        self.gives(I32, 0)
    }

    fn only_in_fragment_shaders(&self) -> Check {
        let is_fragment = self.checker.module.stage == Stage::Fragment;
        require(is_fragment, ONLY_FOR_FRAGMENTS)
    }

    fn across_subgroup(&mut self) -> Check {
        let kind = self.intrinsic.kind;
        let ty = self.own_type();
        match kind {
            Kind::Elect => self.gives(Bool, 1),
            Kind::VoteAny | Kind::VoteAll | Kind::VoteEqual => {
                let data = if kind == Kind::VoteEqual { ty } else { Bool };
                self.needs(Role::Data, data, 1)?;
                self.gives(Bool, 1)
            }
            Kind::Ballot => {
                self.needs(Role::Data, Bool, 1)?;
                self.gives(I32, 2).or_else(|_| self.gives(I32, 4))
            }
            Kind::InverseBallot | Kind::BallotBit => {
                self.needs(Role::Data, I32, 4)?;
                self.needs(Role::Invocation, I32, (kind == Kind::BallotBit).into())?;
                self.gives(Bool, 1)
            }
            Kind::BallotCount | Kind::BallotLowest | Kind::BallotHighest => {
                self.needs(Role::Data, I32, 4)?;
                if kind == Kind::BallotCount {
                    self.allows_constant_of(Role::Inclusive, Bool, 1)?;
                }
                self.gives(I32, 1)
            }
            _ if kind.is_shuffle() => self.shuffle(ty),
            _ => self.reduction(ty),
        }
    }

    fn shuffle(&mut self, ty: Type) -> Check {
        self.needs(Role::Data, ty, 1)?;
        match self.intrinsic.kind {
            Kind::ReadFirst => {}
            Kind::QuadSwap => {
                let direction = self.constant(Role::Invocation);
                let message = "a swap's direction is the constant 0, 1 or 2";
                require(direction.is_some_and(|it| it < 3), message)?;
                self.needs(Role::Invocation, I32, 1)?;
            }
            kind => {
                self.needs(Role::Invocation, I32, 1)?;
                if kind == Kind::Rotate {
                    self.allows_cluster()?;
                }
            }
        }
        self.gives(ty, 1)
    }

    fn reduction(&mut self, ty: Type) -> Check {
        let op = self.intrinsic.kind.reduction();
        let fits = op.is_some_and(|op| op.result_type(&[ty, ty]).is_some());
        require(fits, "the reduction does not take data of this type")?;
        self.needs(Role::Data, ty, 1)?;
        if self.has(Role::Inclusive) {
            self.allows_constant_of(Role::Inclusive, Bool, 1)?;
        } else {
            self.allows_cluster()?;
        }
        self.gives(ty, 1)
    }

    fn allows_cluster(&mut self) -> Check {
        self.allows_constant(Role::Cluster, 1)?;
        let size = self.constant(Role::Cluster);
        let message = "a cluster's size is a power of two";
        require(size.is_none_or(u64::is_power_of_two), message)
    }

    fn constant(&self, role: Role) -> Option<u64> {
        let value = self.intrinsic.operand(role).next()?;
        Some(self.checker.values.as_constant(value)?.bits())
    }

    fn at_address(&mut self) -> Check {
        match self.intrinsic.operand(Role::Address).count() {
            1 => self.needs(Role::Address, I64, 1)?,
            _ => self.needs(Role::Address, I32, 2)?,
        }
        let ty = self.own_type();
        require(ty != Bool, "a buffer holds booleans as integers")?;
        match self.intrinsic.kind {
            kind @ (Kind::AddressLoad | Kind::AddressStore) => {
                let stores = kind == Kind::AddressStore;
                self.allows_constant_of(Role::Coherent, Bool, 1)?;
                self.needs(Role::Data, ty, stores.into())?;
                self.gives(ty, (!stores).into())
            }
            _ => self.atomic(ty),
        }
    }

    fn derivative(&mut self) -> Check {
        self.needs(Role::Data, F32, 1)?;
        self.gives(F32, 1)
    }

    fn on_memory(&mut self, shape: &Shape, storage: Storage) -> Check {
        match (self.intrinsic.kind, shape, storage) {
            (
                Kind::ArrayLength,
                Shape::Array {
                    length: None,
                    stride,
                    ..
                },
                _,
            ) => {
                require(stride.is_some(), "the number of descriptors is not known")?;
                self.gives(I32, 1)
            }
            (Kind::Interpolate, Shape::Scalar(F32), Storage::Input(_)) => {
                if self.has(Role::Sample) {
                    self.needs(Role::Sample, I32, 1)?;
                } else {
                    self.allows(Role::Offset, F32, 2)?;
                }
                self.gives(F32, 1)
            }
            (
                _,
                Shape::Scalar(ty),
                Storage::Buffer { .. } | Storage::Shared | Storage::SharedBlock,
            ) => self.atomic(*ty),
            _ => Err(format!("the intrinsic does not work on this {shape}")),
        }
    }

    fn atomic(&mut self, ty: Type) -> Check {
        let kind = self.intrinsic.kind;
        let fits = match kind {
            Kind::AtomicFAdd | Kind::AtomicFMin | Kind::AtomicFMax => ty.is_float(),
            Kind::AtomicExchange | Kind::AtomicLoad | Kind::AtomicStore if ty.is_float() => true,
            _ => kind.is_atomic() && matches!(ty, I32 | I64),
        };
        require(fits, "the intrinsic does not work on this place")?;
        self.needs(Role::Data, ty, (kind != Kind::AtomicLoad).into())?;
        self.needs(Role::Compare, ty, (kind == Kind::AtomicCompareSwap).into())?;
        self.gives(ty, (kind != Kind::AtomicStore).into())
    }

    fn sampler(&mut self, is_needed: bool) -> Check {
        let Some(place) = self.intrinsic.sampler_place() else {
            return require(!is_needed, "filtering a separate texture needs a sampler");
        };
        require(is_needed, "the intrinsic takes no sampler")?;
        self.allows(Role::Element, I32, 1)?;
        let is_sampler = *self.checker.shape_at(&place)? == Shape::Sampler;
        require(is_sampler, "the lookup's sampler is not a sampler")
    }

    fn on_image(&mut self, image: &ImageShape) -> Check {
        let texel = image.texel.ty();
        match self.intrinsic.kind {
            kind if image.is_attachment() => {
                let message = "an input attachment can only be loaded from";
                require(kind == Kind::AttachmentLoad, message)?;
                self.only_in_fragment_shaders()?;
                self.needs(Role::Sample, I32, image.multisampled.into())?;
                self.gives(texel, 4)
            }
            Kind::QuerySize => {
                self.needs(Role::Lod, I32, image.has_levels().into())?;
                self.gives(I32, image.size_components())
            }
            Kind::QuerySamples if image.multisampled => self.gives(I32, 1),
            Kind::QueryLevels if image.has_levels() => self.gives(I32, 1),
            Kind::QueryLod if image.has_levels() => {
                self.needs(Role::Coord, F32, image.axes())?;
                self.gives(F32, 2)
            }
            Kind::Sample | Kind::SampleLevel | Kind::Gather if image.has_levels() => {
                self.filtering(image)
            }
            Kind::Fetch if image.storage.is_none() && image.dim != Dim::DimCube => {
                self.texel_address(image)?;
                self.allows(Role::Lod, I32, image.has_levels().into())?;
                self.allows_constant(Role::Offset, image.axes())?;
                self.gives(texel, 4)
            }
            _ if image.storage.is_none() => Err("the intrinsic does not suit the texture".into()),
            Kind::ImageLoad => {
                self.texel_address(image)?;
                self.gives(texel, 4)
            }
            Kind::ImageStore => {
                self.texel_address(image)?;
                self.needs(Role::Data, texel, 4)?;
                self.gives(texel, 0)
            }
            _ => {
                self.texel_address(image)?;
                self.atomic(texel)
            }
        }
    }

    fn texel_address(&mut self, image: &ImageShape) -> Check {
        // The faces and layers of a cube array share one coordinate.
        let layer = usize::from(image.arrayed && image.dim != Dim::DimCube);
        self.needs(Role::Coord, I32, image.axes() + layer)?;
        self.needs(Role::Sample, I32, image.multisampled.into())
    }

    fn filtering(&mut self, image: &ImageShape) -> Check {
        let kind = self.intrinsic.kind;
        let axes = image.axes();
        self.needs(Role::Coord, F32, axes + usize::from(image.arrayed))?;
        let compares = image.shadow || image.separate && self.has(Role::Compare);
        self.needs(Role::Compare, F32, compares.into())?;
        match kind {
            Kind::Sample => self.allows(Role::Bias, F32, 1)?,
            Kind::Gather => self.allows_constant(Role::Component, 1)?,
            _ if self.has(Role::Lod) => self.needs(Role::Lod, F32, 1)?,
            _ => {
                self.needs(Role::Ddx, F32, axes)?;
                self.needs(Role::Ddy, F32, axes)?;
            }
        }
        if kind == Kind::Sample || self.has(Role::Ddx) {
            self.allows(Role::MinLod, F32, 1)?;
        }
        match (kind, self.intrinsic.operand(Role::Offset).count()) {
            (Kind::Gather, 8) => self.allows_constant(Role::Offset, 8)?,
            (Kind::Gather, _) => self.allows(Role::Offset, I32, 2)?,
            _ => self.allows_constant(Role::Offset, axes)?,
        }
        // A comparison may have four results until a variant applies the depth texture mode.
        let awaits_mode = image.shadow && self.intrinsic.results.len() == 4;
        let is_comparison = compares && kind != Kind::Gather && !awaits_mode;
        self.gives(image.texel.ty(), if is_comparison { 1 } else { 4 })
    }
}

impl Checker<'_> {
    fn has_quads(&self) -> bool {
        use ExecutionMode::{DerivativeGroupLinearKHR, DerivativeGroupQuadsKHR};
        let mut modes = self.module.modes.iter();
        self.module.stage == Stage::Fragment
            || modes.any(|it| matches!(it.mode, DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR))
    }

    pub(super) fn intrinsic(&self, intrinsic: &Intrinsic) -> Check {
        let needs_neighbours = intrinsic.kind.effect() == Effect::Convergent;
        require(!needs_neighbours || self.has_quads(), ONLY_FOR_FRAGMENTS)?;
        let mut signature = Signature {
            checker: self,
            intrinsic,
            matched: 0,
        };
        let Some(place) = &intrinsic.place else {
            signature.sampler(false)?;
            return signature.without_place();
        };
        let shape = self.shape_at(place)?;
        let is_separate = matches!(shape, Shape::Image(image) if image.separate);
        signature.sampler(is_separate && intrinsic.kind.filters())?;
        match shape {
            Shape::Image(image) => signature.on_image(image),
            shape => signature.on_memory(shape, self.module.variables[place.variable].storage),
        }
    }
}
