//! The place, operands and results that each intrinsic takes.

use spirv::Dim;

use super::{Check, Checker, require};
use crate::Stage;
use crate::ir::Type::{Bool, F32, I32};
use crate::ir::{
    Effect, ImageShape, Intrinsic, IntrinsicKind as Kind, Role, Shape, Storage, Type, Value,
};

/// Matches an intrinsic's operands against a signature, one role at a time.
struct Signature<'a> {
    checker: &'a Checker<'a>,
    intrinsic: &'a Intrinsic,
    matched: usize,
}

impl Signature<'_> {
    fn has(&self, role: Role) -> bool {
        self.intrinsic.operand(role).next().is_some()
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
        let is_constant = |value| self.checker.values.as_constant(value).is_some();
        if !self.intrinsic.operand(role).all(is_constant) {
            return Err(format!("the `{}` operand must be constant", role.name()));
        }
        self.allows(role, I32, count)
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
            Kind::EmitVertex | Kind::EndPrimitive => {
                let is_geometry = self.checker.module.stage == Stage::Geometry;
                require(is_geometry, "only a geometry shader makes primitives")?;
                self.allows_constant(Role::Stream, 1)?;
                self.gives(I32, 0)
            }
            Kind::Ddx | Kind::DdxFine | Kind::DdxCoarse => self.derivative(),
            Kind::Ddy | Kind::DdyFine | Kind::DdyCoarse => self.derivative(),
            Kind::VoteAny | Kind::VoteAll | Kind::VoteEqual => {
                self.needs(Role::Data, Bool, 1)?;
                self.gives(Bool, 1)
            }
            Kind::Ballot => {
                self.needs(Role::Data, Bool, 1)?;
                self.gives(I32, 2)
            }
            Kind::ReadInvocation | Kind::ReadFirst => self.broadcast(),
            Kind::BeginInterlock | Kind::EndInterlock => self.gives(I32, 0),
            Kind::Clock => self.gives(I32, 2),
            Kind::AttachmentLoad | Kind::SignedAttachmentLoad => self.attachment(),
            _ => Err("the intrinsic needs a place".into()),
        }
    }

    fn broadcast(&mut self) -> Check {
        let mut data = self.intrinsic.operand(Role::Data);
        let is_float = data.any(|value| self.checker.values.ty(value) == F32);
        let ty = if is_float { F32 } else { I32 };
        let is_chosen = self.intrinsic.kind == Kind::ReadInvocation;
        self.needs(Role::Data, ty, 1)?;
        self.needs(Role::Invocation, I32, is_chosen.into())?;
        self.gives(ty, 1)
    }

    fn attachment(&mut self) -> Check {
        let is_fragment = self.checker.module.stage == Stage::Fragment;
        require(is_fragment, "only a fragment shader has attachments")?;
        require(self.has(Role::Attachment), "the attachment is not named")?;
        self.allows_constant(Role::Attachment, 1)?;
        self.allows(Role::Sample, I32, 1)?;
        let mut results = self.intrinsic.results.iter();
        let is_float = self.intrinsic.kind == Kind::AttachmentLoad
            && results.any(|&result| self.checker.values.ty(result) == F32);
        self.gives(if is_float { F32 } else { I32 }, 4)
    }

    fn derivative(&mut self) -> Check {
        self.needs(Role::Data, F32, 1)?;
        self.gives(F32, 1)
    }

    fn on_memory(&mut self, shape: &Shape, storage: Storage) -> Check {
        match (self.intrinsic.kind, shape, storage) {
            (Kind::ArrayLength, Shape::Array { length: None, .. }, _) => self.gives(I32, 1),
            (Kind::Interpolate, Shape::Scalar(F32), Storage::Input(_)) => {
                if self.has(Role::Sample) {
                    self.needs(Role::Sample, I32, 1)?;
                } else {
                    self.allows(Role::Offset, F32, 2)?;
                }
                self.gives(F32, 1)
            }
            (_, Shape::Scalar(ty), Storage::Buffer { .. } | Storage::Shared) => self.atomic(*ty),
            _ => Err(format!("the intrinsic does not work on this {shape}")),
        }
    }

    fn atomic(&mut self, ty: Type) -> Check {
        let kind = self.intrinsic.kind;
        let fits = match kind {
            Kind::AtomicFAdd => ty == F32,
            Kind::AtomicExchange => ty.is_int() || ty == F32,
            _ => kind.is_atomic() && ty.is_int(),
        };
        require(fits, "the intrinsic does not work on this place")?;
        self.needs(Role::Data, ty, 1)?;
        self.needs(Role::Compare, ty, (kind == Kind::AtomicCompareSwap).into())?;
        self.gives(ty, 1)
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
    pub(super) fn intrinsic(&self, intrinsic: &Intrinsic) -> Check {
        let needs_neighbours = intrinsic.kind.effect() == Effect::Convergent;
        let is_allowed = !needs_neighbours || self.module.stage == Stage::Fragment;
        require(is_allowed, "the intrinsic is only for fragment shaders")?;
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
