//! The functions of samplers and images.
//!
//! There are thousands of overloads, but they are regular. A name is a [`Family`]: an operation,
//! with the sampler types that it takes. Its parameters follow from the two.

use super::availability::{ALWAYS, DESKTOP, When, since, with};
use super::overload::{Expansion, Overload, Param, ParamMode};
use crate::Stage;
use crate::glsl::dialect::NEVER;
use crate::glsl::extensions::Extension::*;
use crate::glsl::types::Type;
use crate::ir::{IntrinsicKind, Role};
use crate::reflection::Dimension::{self, Buffer, Cube, D1, D2, D3, Rect};
use crate::reflection::ScalarType::{self, Float, Int, Uint};
use crate::reflection::TextureType;

/// What a call with a sampler or image as its first argument does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lookup {
    pub(crate) kind: IntrinsicKind,
    /// The last component of the coordinates divides the others.
    pub(crate) projective: bool,
    /// What each of the other arguments is for. A shadow reference that has no argument of its own
    /// is in the coordinates.
    pub(crate) roles: [Option<Role>; 4],
}

/// The number of coordinates that address a texture, without the layer.
fn axes(texture: TextureType) -> u8 {
    match texture.dimension {
        D1 | Buffer => 1,
        D2 | Rect => 2,
        D3 | Cube => 3,
    }
}

/// The number of coordinates that sample a texture, with the layer.
pub(crate) fn coordinate_count(texture: TextureType) -> u8 {
    axes(texture) + u8::from(texture.arrayed)
}

fn has_levels(texture: TextureType) -> bool {
    !texture.multisampled && !matches!(texture.dimension, Rect | Buffer)
}

#[derive(Clone, Copy)]
enum Operation {
    Sample(Sampling),
    Fetch { offset: bool },
    Gather { offset: bool },
    Size,
    Query(IntrinsicKind),
    Image(IntrinsicKind),
}

#[derive(Clone, Copy)]
struct Sampling {
    projective: bool,
    level: Level,
    offset: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Implicit,
    Lod,
    Grad,
}

/// The one shape of sampler that a name from before GLSL 1.30 takes.
#[derive(Clone, Copy)]
struct Target {
    dimension: Dimension,
    arrayed: bool,
    shadow: bool,
}

/// The overloads that share a name and an operation.
#[derive(Clone, Copy)]
pub(super) struct Family {
    operation: Operation,
    target: Option<Target>,
    when: When,
}

const V130: When = since(130, 300, &[]);
const SHADER4: When = with(&[EXT_gpu_shader4]).deprecated();
const RECTANGLES: When = DESKTOP.deprecated();
const ARRAYS: When = with(&[EXT_texture_array, EXT_gpu_shader4]).deprecated();
const GATHER: When = since(400, 310, &[ARB_texture_gather, ARB_gpu_shader5]);
const FULL_GATHER: When = since(400, 310, &[ARB_gpu_shader5]);
const GATHER_ANY_OFFSET: When = since(
    400,
    320,
    &[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5],
);
const IMAGES: When = since(420, 310, &[ARB_shader_image_load_store]);
const IMAGE_ATOMICS: When = since(
    420,
    320,
    &[ARB_shader_image_load_store, OES_shader_image_atomic],
);
const SAMPLES: When = since(450, NEVER, &[ARB_shader_texture_image_samples]);

#[rustfmt::skip]
const NAMED: &[(&str, Operation, When)] = {
    use IntrinsicKind::*;
    use Operation::{Image, Query};
    &[
        ("texelFetch",          Operation::Fetch { offset: false }, V130),
        ("texelFetchOffset",    Operation::Fetch { offset: true },  V130),
        ("textureGather",       Operation::Gather { offset: false }, GATHER),
        ("textureGatherOffset", Operation::Gather { offset: true }, GATHER),
        ("texture4",            Operation::Gather { offset: false },  with(&[AMD_texture_texture4])),
        ("textureSize",         Operation::Size,          V130),
        ("textureQueryLod",     Query(QueryLod),          since(400, NEVER, &[]).in_fragment()),
        ("textureQueryLOD",     Query(QueryLod),          with(&[ARB_texture_query_lod]).in_fragment()),
        ("textureQueryLevels",  Query(QueryLevels),       since(430, NEVER, &[ARB_texture_query_levels])),
        ("textureSamples",      Query(QuerySamples),      SAMPLES),
        ("imageSize",           Image(QuerySize),         since(430, 310, &[ARB_shader_image_size])),
        ("imageSamples",        Image(QuerySamples),      SAMPLES),
        ("imageLoad",           Image(ImageLoad),         IMAGES),
        ("imageStore",          Image(ImageStore),        IMAGES),
        ("imageAtomicAdd",      Image(AtomicAdd),         IMAGE_ATOMICS),
        ("imageAtomicMin",      Image(AtomicUMin),        IMAGE_ATOMICS),
        ("imageAtomicMax",      Image(AtomicUMax),        IMAGE_ATOMICS),
        ("imageAtomicAnd",      Image(AtomicAnd),         IMAGE_ATOMICS),
        ("imageAtomicOr",       Image(AtomicOr),          IMAGE_ATOMICS),
        ("imageAtomicXor",      Image(AtomicXor),         IMAGE_ATOMICS),
        ("imageAtomicExchange", Image(AtomicExchange),    IMAGE_ATOMICS),
        ("imageAtomicCompSwap", Image(AtomicCompareSwap), IMAGE_ATOMICS),
    ]
};

/// The parts of the names from before GLSL 1.30: the shape, and when a plain lookup in it exists.
#[rustfmt::skip]
const TARGETS: &[(&str, Dimension, bool, When)] = &[
    ("1D",      D1,     false, DESKTOP.deprecated()),
    ("2D",      D2,     false, ALWAYS.deprecated()),
    ("3D",      D3,     false, since(110, NEVER, &[OES_texture_3D]).deprecated()),
    ("Cube",    Cube,   false, ALWAYS.deprecated()),
    ("2DRect",  Rect,   false, RECTANGLES),
    ("1DArray", D1,     true,  ARRAYS),
    ("2DArray", D2,     true,  ARRAYS),
    ("Buffer",  Buffer, false, SHADER4),
];

/// Every family, with its name.
pub(super) fn families() -> Vec<(String, Family)> {
    let mut all = Vec::new();
    let mut add = |name: String, operation, target, when| {
        all.push((
            name,
            Family {
                operation,
                target,
                when,
            },
        ));
    };
    for &(name, operation, when) in NAMED {
        add(name.into(), operation, None, when);
    }
    for (suffix, sampling) in samplings() {
        add(
            format!("texture{suffix}"),
            Operation::Sample(sampling),
            None,
            V130,
        );
    }
    for &(shape, dimension, arrayed, plain) in TARGETS {
        let target = |shadow| {
            Some(Target {
                dimension,
                arrayed,
                shadow,
            })
        };
        for (prefix, shadow) in [("texture", false), ("shadow", true)] {
            let plain = match (shadow, dimension) {
                (true, Cube) => SHADER4,
                (true, D2) if !arrayed => DESKTOP.deprecated(),
                _ => plain,
            };
            for (suffix, sampling) in samplings() {
                for (vendor, when) in sampling.old_spellings(plain) {
                    let name = format!("{prefix}{shape}{suffix}{vendor}");
                    add(name, Operation::Sample(sampling), target(shadow), when);
                }
            }
        }
        add(
            format!("textureSize{shape}"),
            Operation::Size,
            target(false),
            SHADER4,
        );
        for (suffix, offset) in [("", false), ("Offset", true)] {
            let name = format!("texelFetch{shape}{suffix}");
            add(name, Operation::Fetch { offset }, target(false), SHADER4);
        }
    }
    all
}

/// Each way to sample, with what it adds to the function's name.
fn samplings() -> impl Iterator<Item = (&'static str, Sampling)> {
    let suffixes = [
        "",
        "Offset",
        "Lod",
        "LodOffset",
        "Grad",
        "GradOffset",
        "Proj",
        "ProjOffset",
        "ProjLod",
        "ProjLodOffset",
        "ProjGrad",
        "ProjGradOffset",
    ];
    suffixes.into_iter().map(|suffix| {
        let level = match (suffix.contains("Lod"), suffix.contains("Grad")) {
            (true, _) => Level::Lod,
            (_, true) => Level::Grad,
            _ => Level::Implicit,
        };
        let (projective, offset) = (suffix.contains("Proj"), suffix.contains("Offset"));
        (
            suffix,
            Sampling {
                projective,
                level,
                offset,
            },
        )
    })
}

impl Sampling {
    /// The vendor suffixes under which it exists among the names from before GLSL 1.30.
    fn old_spellings(self, plain: When) -> Vec<(&'static str, When)> {
        const LOD_EXTENSION: When = with(&[ARB_shader_texture_lod]).deprecated();
        const LOD_ANYWHERE: When = since(130, NEVER, &[ARB_shader_texture_lod, EXT_gpu_shader4])
            .deprecated()
            .in_fragment();
        const BEFORE_FRAGMENT: &[Stage] = &[
            Stage::Vertex,
            Stage::TessControl,
            Stage::TessEval,
            Stage::Geometry,
            Stage::Compute,
        ];
        match self.level {
            _ if self.offset => vec![("", SHADER4)],
            Level::Implicit => vec![("", plain)],
            Level::Lod => vec![("", plain.only_in(BEFORE_FRAGMENT)), ("", LOD_ANYWHERE)],
            Level::Grad => vec![("", SHADER4), ("ARB", LOD_EXTENSION)],
        }
    }

    fn suits(self, texture: TextureType) -> bool {
        let TextureType {
            dimension,
            arrayed,
            shadow,
            ..
        } = texture;
        let level_suits = match self.level {
            Level::Implicit => true,
            // The specification leaves these out where the coordinates fill four components.
            Level::Lod => dimension != Rect && !(shadow && coordinate_count(texture) > 2),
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
        let (ty, mode) = (first, ParamMode::In);
        Draft {
            params: vec![Param { ty, mode }],
            lookup: Lookup {
                kind,
                projective: false,
                roles: [None; 4],
            },
        }
    }

    fn param(mut self, mode: ParamMode, role: Role, scalar: ScalarType, size: u8) -> Draft {
        self.lookup.roles[self.params.len() - 1] = Some(role);
        let ty = Type::vector(scalar, size);
        self.params.push(Param { ty, mode });
        self
    }

    fn with(self, role: Role, scalar: ScalarType, size: u8) -> Draft {
        self.param(ParamMode::In, role, scalar, size)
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
            self.param(ParamMode::Const, Role::Offset, Int, axes(texture))
        } else {
            self
        }
    }

    fn finish(self, result: Type, when: When) -> Overload {
        Overload::new(self.params, result, Expansion::Lookup(self.lookup), when)
    }
}

impl Family {
    pub(super) fn add_overloads(&self, all: &mut Vec<Overload>) {
        for texture in texture_types().filter(|&texture| self.takes(texture)) {
            match self.operation {
                Operation::Sample(sampling) => self.add_samples(sampling, texture, all),
                Operation::Gather { offset } => self.add_gathers(offset, texture, all),
                Operation::Fetch { offset } => all.extend(self.fetch(offset, texture)),
                Operation::Query(kind) => all.extend(self.query(kind, texture)),
                Operation::Image(kind) => all.extend(self.image(kind, texture)),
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
            let layered_shadow = texture.shadow && texture.arrayed && texture.dimension != D1;
            if sampling.level == Level::Implicit && has_levels(texture) && !layered_shadow {
                let biased = draft.clone().with(Role::Bias, Float, 1);
                all.push(biased.finish(result, self.when.in_fragment()));
            }
            all.push(draft.finish(result, self.when));
        }
    }

    fn add_gathers(&self, offset: bool, texture: TextureType, all: &mut Vec<Overload>) {
        let flat = matches!(texture.dimension, D2 | Rect);
        if texture.multisampled || !(flat || (texture.dimension == Cube && !offset)) {
            return;
        }
        let result = Type::vector(texture.texel, 4);
        let draft = Draft::new(IntrinsicKind::Gather, Type::Sampler(texture))
            .with(Role::Coord, Float, coordinate_count(texture))
            .with_if(texture.shadow, Role::Compare, Float, 1);
        let mut add = |draft: Draft, basic: When, full: When, unless: Option<When>| {
            if !texture.shadow {
                let chosen = draft
                    .clone()
                    .param(ParamMode::Const, Role::Component, Int, 1);
                all.push(chosen.finish(result, full).unless(unless));
            }
            let is_basic = !texture.shadow && texture.dimension != Rect;
            all.push(
                draft
                    .finish(result, if is_basic { basic } else { full })
                    .unless(unless),
            );
        };
        if offset {
            add(
                draft.clone().with(Role::Offset, Int, 2),
                GATHER_ANY_OFFSET,
                GATHER_ANY_OFFSET,
                None,
            );
            add(
                draft.with_offset_if(true, texture),
                self.when,
                FULL_GATHER,
                Some(GATHER_ANY_OFFSET),
            );
        } else {
            add(draft, self.when, FULL_GATHER, None);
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
            _ if image.texel == Float && kind != AtomicExchange => return None,
            _ => {
                let draft =
                    addressed.with_if(kind == AtomicCompareSwap, Role::Compare, image.texel, 1);
                (
                    draft.with(Role::Data, image.texel, 1),
                    Type::scalar(image.texel),
                )
            }
        };
        Some(draft.finish(result, self.when))
    }
}

fn size_type(texture: TextureType) -> Type {
    Type::vector(
        Int,
        coordinate_count(texture) - u8::from(texture.dimension == Cube),
    )
}
