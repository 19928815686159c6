//! The functions of samplers and images.
//!
//! There are thousands of overloads, but they are regular. A name is a [`Family`]: an operation,
//! with the sampler types that it takes. Its parameters follow from the two.

mod signatures;

use super::availability::{ALWAYS, DESKTOP, When, since, with};
use crate::Stage;
use crate::front::glsl::dialect::NEVER;
use crate::front::glsl::extensions::Extension::*;
use crate::interface::reflection::Dimension::{self, Buffer, Cube, D1, D2, D3, Rect};
use crate::interface::reflection::TextureType;
use crate::ir::{IntrinsicKind, Role};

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

impl Lookup {
    /// Whether it gives a fact about the texture, and not a texel.
    pub(crate) fn is_query(self) -> bool {
        use IntrinsicKind::{QueryLevels, QueryLod, QuerySamples, QuerySize};
        matches!(self.kind, QueryLevels | QueryLod | QuerySamples | QuerySize)
    }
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

#[derive(Clone, Copy)]
enum Operation {
    Sample(Sampling),
    Fetch {
        offset: bool,
    },
    Gather(Offsets),
    Size,
    /// Whether a texel's samples are known to be equal. It may always say no, and does.
    SamplesIdentical,
    Query(IntrinsicKind),
    Image(IntrinsicKind),
    LoadAttachment,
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Offsets {
    None,
    One,
    Four,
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
pub(crate) struct Family {
    operation: Operation,
    target: Option<Target>,
    when: When,
}

const V130: When = since(130, 300, &[]);
const SHADER4: When = with(&[EXT_gpu_shader4]).old_lookup();
const RECTANGLES: When = DESKTOP.old_lookup();
const ARRAYS: When = with(&[EXT_texture_array, EXT_gpu_shader4]).old_lookup();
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
const FLOAT_EXCHANGE: When = since(
    450,
    320,
    &[
        ARB_ES3_1_compatibility,
        OES_shader_image_atomic,
        NV_shader_atomic_float,
        EXT_shader_atomic_float,
    ],
);
const FLOAT_ADD: When = with(&[NV_shader_atomic_float, EXT_shader_atomic_float]);
const FLOAT_ACCESS: When = with(&[EXT_shader_atomic_float]);
const FLOAT_BOUNDS: When = with(&[EXT_shader_atomic_float2]);
const SHADOW_LOD: When = with(&[EXT_texture_shadow_lod]);
const SAMPLES: When = since(450, NEVER, &[ARB_shader_texture_image_samples]);

#[rustfmt::skip]
const NAMED: &[(&str, Operation, When)] = {
    use IntrinsicKind::*;
    use Operation::{Image, Query};
    &[
        ("texelFetch",          Operation::Fetch { offset: false }, V130),
        ("texelFetchOffset",    Operation::Fetch { offset: true },  V130),
        ("textureGather",       Operation::Gather(Offsets::None),   GATHER),
        ("textureGatherOffset", Operation::Gather(Offsets::One),    GATHER),
        ("textureGatherOffsets", Operation::Gather(Offsets::Four),  GATHER_ANY_OFFSET),
        ("texture4",            Operation::Gather(Offsets::None),   with(&[AMD_texture_texture4])),
        ("textureSize",         Operation::Size,          V130),
        ("textureQueryLod",     Query(QueryLod),          since(400, NEVER, &[]).with_quads()),
        ("textureQueryLOD",     Query(QueryLod),          with(&[ARB_texture_query_lod]).with_quads()),
        ("textureQueryLevels",  Query(QueryLevels),       since(430, NEVER, &[ARB_texture_query_levels])),
        ("textureSamples",      Query(QuerySamples),      SAMPLES),
        ("textureSamplesIdenticalEXT", Operation::SamplesIdentical, with(&[EXT_shader_samples_identical])),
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
        ("imageAtomicLoad",     Image(AtomicLoad),        IMAGE_ATOMICS),
        ("imageAtomicStore",    Image(AtomicStore),       IMAGE_ATOMICS),
        ("subpassLoad",         Operation::LoadAttachment, with(&[KHR_vulkan_glsl]).in_fragment()),
    ]
};

/// The parts of the names from before GLSL 1.30: the shape, and when a plain lookup in it exists.
#[rustfmt::skip]
const TARGETS: &[(&str, Dimension, bool, When)] = &[
    ("1D",      D1,     false, DESKTOP.old_lookup()),
    ("2D",      D2,     false, ALWAYS.old_lookup()),
    ("3D",      D3,     false, since(110, NEVER, &[OES_texture_3D]).old_lookup()),
    ("Cube",    Cube,   false, ALWAYS.old_lookup()),
    ("2DRect",  Rect,   false, RECTANGLES),
    ("1DArray", D1,     true,  ARRAYS),
    ("2DArray", D2,     true,  ARRAYS),
    ("Buffer",  Buffer, false, SHADER4),
];

/// What `GL_EXT_shader_texture_lod` adds to GLSL ES 1.00: the name, the shape, whether the lookup
/// is projective, and how it gets its level.
#[rustfmt::skip]
const ES_LEVELS: &[(&str, Dimension, bool, Level)] = &[
    ("texture2DLodEXT",      D2,   false, Level::Lod),
    ("texture2DProjLodEXT",  D2,   true,  Level::Lod),
    ("textureCubeLodEXT",    Cube, false, Level::Lod),
    ("texture2DGradEXT",     D2,   false, Level::Grad),
    ("texture2DProjGradEXT", D2,   true,  Level::Grad),
    ("textureCubeGradEXT",   Cube, false, Level::Grad),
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
    for &(name, dimension, projective, level) in ES_LEVELS {
        let sampling = Sampling {
            projective,
            level,
            offset: false,
        };
        let target = Target {
            dimension,
            arrayed: false,
            shadow: false,
        };
        let when = with(&[EXT_shader_texture_lod]).old_lookup();
        let when = match level {
            Level::Lod => when.in_fragment(),
            _ => when,
        };
        add(name.into(), Operation::Sample(sampling), Some(target), when);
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
                (true, D2) if !arrayed => DESKTOP.old_lookup(),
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
        let projective = suffix.contains("Proj");
        let offset = suffix.contains("Offset");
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
        const LOD_EXTENSION: When = with(&[ARB_shader_texture_lod]).old_lookup();
        const LOD_ANYWHERE: When = since(130, NEVER, &[ARB_shader_texture_lod, EXT_gpu_shader4])
            .old_lookup()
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
}
