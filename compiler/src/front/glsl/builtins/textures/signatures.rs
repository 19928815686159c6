//! The parameters and results of each family's overloads.

use super::{
    FLOAT_ACCESS, FLOAT_ADD, FLOAT_BOUNDS, FLOAT_EXCHANGE, FULL_GATHER, Family, GATHER_ANY_OFFSET,
    Level, Lookup, Offsets, Operation, SHADOW_LOD, Sampling, axes, coordinate_count,
};
use crate::front::glsl::builtins::availability::When;
use crate::front::glsl::builtins::overload::{Expansion, Overload, Param, ParamMode};
use crate::front::glsl::types::Type;
use crate::interface::reflection::Dimension::{Buffer, Cube, D1, D2, D3, Rect};
use crate::interface::reflection::ScalarType::{self, Float, Int, Uint};
use crate::interface::reflection::TextureType;
use crate::ir::{IntrinsicKind, Role};

fn has_levels(texture: TextureType) -> bool {
    !texture.multisampled && !matches!(texture.dimension, Rect | Buffer)
}

impl Sampling {
    fn suits(self, texture: TextureType) -> bool {
        let TextureType {
            dimension,
            arrayed,
            shadow,
            ..
        } = texture;
        let level_suits = match self.level {
            Level::Implicit => true,
            Level::Lod => dimension != Rect,
            Level::Grad => !(shadow && coordinate_count(texture) > 3),
        };
        level_suits
            && !texture.multisampled
            && dimension != Buffer
            && !(self.projective && (arrayed || dimension == Cube))
            && !(self.offset && dimension == Cube)
    }
}

/// Every sampler type. The image types are those that are not shadow ones.
fn texture_types() -> impl Iterator<Item = TextureType> {
    let plain = [D1, D2, D3, Cube, Rect, Buffer].map(|dimension| (dimension, false, false));
    let others = [
        (D1, true, false),
        (D2, true, false),
        (Cube, true, false),
        (D2, false, true),
        (D2, true, true),
    ];
    plain
        .into_iter()
        .chain(others)
        .flat_map(|(dimension, arrayed, multisampled)| {
            let compares = !multisampled && !matches!(dimension, D3 | Buffer);
            let kinds = [(Float, false), (Int, false), (Uint, false), (Float, true)];
            let kinds = kinds.into_iter().filter(move |kind| compares || !kind.1);
            kinds.map(move |(texel, shadow)| TextureType {
                dimension,
                texel,
                arrayed,
                multisampled,
                shadow,
            })
        })
}

/// An overload whose parameters are being listed.
#[derive(Clone)]
struct Draft {
    params: Vec<Param>,
    lookup: Lookup,
}

impl Draft {
    fn new(kind: IntrinsicKind, first: Type) -> Draft {
        let ty = first;
        let mode = ParamMode::In;
        Draft {
            params: vec![Param { ty, mode }],
            lookup: Lookup {
                kind,
                projective: false,
                roles: [None; 4],
            },
        }
    }

    fn param(mut self, mode: ParamMode, role: Role, ty: Type) -> Draft {
        self.lookup.roles[self.params.len() - 1] = Some(role);
        self.params.push(Param { ty, mode });
        self
    }

    fn with(self, role: Role, scalar: ScalarType, size: u8) -> Draft {
        self.param(ParamMode::In, role, Type::vector(scalar, size))
    }

    fn with_if(self, condition: bool, role: Role, scalar: ScalarType, size: u8) -> Draft {
        if condition {
            self.with(role, scalar, size)
        } else {
            self
        }
    }

    fn with_offset_if(self, condition: bool, texture: TextureType) -> Draft {
        if condition {
            self.param(
                ParamMode::Const,
                Role::Offset,
                Type::vector(Int, axes(texture)),
            )
        } else {
            self
        }
    }

    fn finish(self, result: Type, when: When) -> Overload {
        Overload::new(self.params, result, Expansion::Lookup(self.lookup), when)
    }
}

impl Family {
    pub(crate) fn add_overloads(&self, all: &mut Vec<Overload>) {
        for texture in texture_types().filter(|&texture| self.takes(texture)) {
            match self.operation {
                Operation::Sample(sampling) => self.add_samples(sampling, texture, all),
                Operation::Gather(offsets) => self.add_gathers(offsets, texture, all),
                Operation::Fetch { offset } => all.extend(self.fetch(offset, texture)),
                Operation::Query(kind) => all.extend(self.query(kind, texture)),
                Operation::Image(kind) => all.extend(self.image(kind, texture)),
                Operation::LoadAttachment => all.extend(self.attachment(texture)),
                Operation::SamplesIdentical if texture.multisampled => {
                    let draft = Draft::new(IntrinsicKind::Fetch, Type::Sampler(texture));
                    let params = draft
                        .with(Role::Coord, Int, coordinate_count(texture))
                        .params;
                    all.push(Overload::new(
                        params,
                        Type::BOOL,
                        Expansion::Zero,
                        self.when,
                    ));
                }
                Operation::SamplesIdentical => {}
                Operation::Size => {
                    let draft = Draft::new(IntrinsicKind::QuerySize, Type::Sampler(texture));
                    let draft = draft.with_if(has_levels(texture), Role::Lod, Int, 1);
                    all.push(draft.finish(size_type(texture), self.when));
                }
            }
        }
    }

    fn takes(&self, texture: TextureType) -> bool {
        self.target.is_none_or(|target| {
            (target.dimension, target.arrayed, target.shadow, false)
                == (
                    texture.dimension,
                    texture.arrayed,
                    texture.shadow,
                    texture.multisampled,
                )
        })
    }

    fn add_samples(&self, sampling: Sampling, texture: TextureType, all: &mut Vec<Overload>) {
        if !sampling.suits(texture) {
            return;
        }
        // A shadow reference follows the coordinates, but is never before the third component.
        let count = coordinate_count(texture);
        let packed = if texture.shadow {
            (count + 1).max(3)
        } else {
            count
        };
        let mut sizes = vec![packed + u8::from(sampling.projective)];
        if sampling.projective && sizes[0] < 4 {
            sizes.push(4);
        }
        let scalar_result = texture.shadow && self.target.is_none();
        let result = Type::vector(texture.texel, if scalar_result { 1 } else { 4 });
        let kind = match sampling.level {
            Level::Implicit => IntrinsicKind::Sample,
            Level::Lod | Level::Grad => IntrinsicKind::SampleLevel,
        };
        for size in sizes {
            let mut draft = Draft::new(kind, Type::Sampler(texture))
                .with(Role::Coord, Float, size.min(4))
                .with_if(size > 4, Role::Compare, Float, 1)
                .with_if(sampling.level == Level::Lod, Role::Lod, Float, 1)
                .with_if(
                    sampling.level == Level::Grad,
                    Role::Ddx,
                    Float,
                    axes(texture),
                )
                .with_if(
                    sampling.level == Level::Grad,
                    Role::Ddy,
                    Float,
                    axes(texture),
                )
                .with_offset_if(sampling.offset, texture);
            draft.lookup.projective = sampling.projective;
            if sampling.level == Level::Implicit
                && has_levels(texture)
                && let Some(when) =
                    self.unless_left_out(texture.shadow && texture.arrayed && count > 2)
            {
                let biased = draft.clone().with(Role::Bias, Float, 1);
                all.push(biased.finish(result, when.with_quads()));
            }
            let when =
                self.unless_left_out(texture.shadow && count > 2 && sampling.level == Level::Lod);
            all.extend(when.map(|when| draft.finish(result, when)));
        }
    }

    /// When an overload exists. The specification leaves out a bias or a level where a shadow
    /// lookup's coordinates fill four components, and an extension adds them to the newer names.
    fn unless_left_out(&self, is_left_out: bool) -> Option<When> {
        match is_left_out {
            true => self.target.is_none().then_some(SHADOW_LOD),
            false => Some(self.when),
        }
    }

    fn add_gathers(&self, offsets: Offsets, texture: TextureType, all: &mut Vec<Overload>) {
        let is_plain_cube = texture.dimension == Cube && offsets == Offsets::None;
        if texture.multisampled || !(matches!(texture.dimension, D2 | Rect) || is_plain_cube) {
            return;
        }
        let result = Type::vector(texture.texel, 4);
        let draft = Draft::new(IntrinsicKind::Gather, Type::Sampler(texture))
            .with(Role::Coord, Float, coordinate_count(texture))
            .with_if(texture.shadow, Role::Compare, Float, 1);
        // The first extension had neither shadow nor rectangle gathers, nor a choice of component.
        let is_basic = !texture.shadow && texture.dimension != Rect;
        let mut add = |draft: Draft, [basic, full]: [When; 2], unless: Option<When>| {
            if !texture.shadow {
                let chosen = draft
                    .clone()
                    .param(ParamMode::Const, Role::Component, Type::INT);
                all.push(chosen.finish(result, full).unless(unless));
            }
            let when = if is_basic { basic } else { full };
            all.push(draft.finish(result, when).unless(unless));
        };
        match offsets {
            Offsets::None => add(draft, [self.when, FULL_GATHER], None),
            Offsets::One => {
                let constant = draft.clone().with_offset_if(true, texture);
                add(constant, [self.when, FULL_GATHER], Some(GATHER_ANY_OFFSET));
                add(
                    draft.with(Role::Offset, Int, 2),
                    [GATHER_ANY_OFFSET; 2],
                    None,
                );
            }
            Offsets::Four => {
                let draft = draft.param(ParamMode::Const, Role::Offset, Type::GATHER_OFFSETS);
                add(draft, [self.when; 2], None);
            }
        }
    }

    fn fetch(&self, offset: bool, texture: TextureType) -> Option<Overload> {
        let takes_offset = !texture.multisampled && texture.dimension != Buffer;
        if texture.shadow || texture.dimension == Cube || (offset && !takes_offset) {
            return None;
        }
        let draft = Draft::new(IntrinsicKind::Fetch, Type::Sampler(texture))
            .with(Role::Coord, Int, coordinate_count(texture))
            .with_if(has_levels(texture), Role::Lod, Int, 1)
            .with_if(texture.multisampled, Role::Sample, Int, 1)
            .with_offset_if(offset, texture);
        Some(draft.finish(Type::vector(texture.texel, 4), self.when))
    }

    fn query(&self, kind: IntrinsicKind, texture: TextureType) -> Option<Overload> {
        let draft = Draft::new(kind, Type::Sampler(texture));
        let (exists, draft, result) = match kind {
            IntrinsicKind::QuerySamples => (texture.multisampled, draft, Type::INT),
            IntrinsicKind::QueryLevels => (has_levels(texture), draft, Type::INT),
            _ => {
                let draft = draft.with(Role::Coord, Float, axes(texture));
                (has_levels(texture), draft, Type::vector(Float, 2))
            }
        };
        exists.then(|| draft.finish(result, self.when))
    }

    fn attachment(&self, ty: TextureType) -> Option<Overload> {
        let draft = Draft::new(IntrinsicKind::AttachmentLoad, Type::Attachment(ty));
        let draft = draft.with_if(ty.multisampled, Role::Sample, Int, 1);
        let exists = ty.dimension == D2 && !ty.arrayed && !ty.shadow;
        exists.then(|| draft.finish(Type::vector(ty.texel, 4), self.when))
    }

    fn image(&self, kind: IntrinsicKind, image: TextureType) -> Option<Overload> {
        use IntrinsicKind::*;
        let draft = Draft::new(kind, Type::Image(image));
        // The faces of a cube are layers here.
        let addressed = draft
            .clone()
            .with(Role::Coord, Int, coordinate_count(image).min(3))
            .with_if(image.multisampled, Role::Sample, Int, 1);
        let (draft, result) = match kind {
            _ if image.shadow => return None,
            QuerySize => (draft, size_type(image)),
            QuerySamples => (image.multisampled.then_some(draft)?, Type::INT),
            ImageLoad => (addressed, Type::vector(image.texel, 4)),
            ImageStore => (addressed.with(Role::Data, image.texel, 4), Type::Void),
            AtomicLoad => (addressed, Type::scalar(image.texel)),
            AtomicStore => (addressed.with(Role::Data, image.texel, 1), Type::Void),
            _ => {
                let draft =
                    addressed.with_if(kind == AtomicCompareSwap, Role::Compare, image.texel, 1);
                (
                    draft.with(Role::Data, image.texel, 1),
                    Type::scalar(image.texel),
                )
            }
        };
        let when = match (kind, image.texel) {
            (AtomicExchange, Float) => FLOAT_EXCHANGE,
            (AtomicAdd, Float) => FLOAT_ADD,
            (AtomicLoad | AtomicStore, Float) => FLOAT_ACCESS,
            (AtomicUMin | AtomicUMax, Float) => FLOAT_BOUNDS,
            (_, Float) if kind.is_atomic() => return None,
            _ => self.when,
        };
        Some(draft.finish(result, when))
    }
}

fn size_type(texture: TextureType) -> Type {
    Type::vector(
        Int,
        coordinate_count(texture) - u8::from(texture.dimension == Cube),
    )
}
