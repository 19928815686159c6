//! The table of built-in inputs and outputs, and the `gl_Max…` constants.

use smallvec::{SmallVec, smallvec};

use super::availability::{ALWAYS, COMPAT, DESKTOP, When, since, when, with};
use super::ordering;
use super::state::StateVar;
use crate::front::glsl::dialect::{Dialect, NEVER};
use crate::front::glsl::extensions::Extension::*;
use crate::front::glsl::features;
use crate::front::glsl::names::Names;
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::types::{Field, Type, Types};
use crate::interface::reflection::{FixedAttribute, ScalarType};
use crate::{Stage, limits};

/// Which built-in variable something is. The variants are named after the variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltinVar {
    /// A vertex input of the compatibility profile.
    Attribute(FixedAttribute),
    /// A uniform.
    State(StateVar),
    /// `gl_in` or `gl_out`.
    PerVertex,

    VertexId,
    InstanceId,
    BaseVertex,
    BaseInstance,
    DrawId,

    Position,
    PointSize,
    ClipDistance,
    CullDistance,
    ClipVertex,
    FrontColor,
    BackColor,
    FrontSecondaryColor,
    BackSecondaryColor,
    TexCoord,
    FogFragCoord,

    PrimitiveId,
    InvocationId,
    PatchVerticesIn,
    TessCoord,
    TessLevelOuter,
    TessLevelInner,
    BoundingBox,
    Layer,
    ViewportIndex,
    ViewIndex,

    Color,
    SecondaryColor,
    FragCoord,
    FrontFacing,
    PointCoord,
    HelperInvocation,
    SampleId,
    SamplePosition,
    SampleMask,
    FragColor,
    FragData,
    LastFragData,
    FragDepth,
    FragStencilRef,
    BaryCoord,
    BaryCoordNoPersp,

    NumWorkGroups,
    WorkGroupId,
    LocalInvocationId,
    GlobalInvocationId,
    LocalInvocationIndex,
    NumSubgroups,
    SubgroupId,

    SubGroupSize,
    SubGroupInvocation,
    SubGroupEqMask,
    SubGroupGeMask,
    SubGroupGtMask,
    SubGroupLeMask,
    SubGroupLtMask,
}

/// The implicit declaration of a built-in variable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuiltinVariable {
    pub(crate) id: BuiltinVar,
    pub(crate) ty: Type,
    pub(crate) storage: Storage,
    pub(crate) flat: bool,
    pub(crate) patch: bool,
    /// The most that an array of open size may grow to.
    pub(crate) max_length: Option<u32>,
}

#[derive(Clone, Copy)]
enum Form {
    Plain(Type),
    Array(Type, i32),
    /// An array that the shader sizes, up to a limit.
    Open(Type, i32),
}

impl Form {
    fn resolve(self, types: &mut Types) -> (Type, Option<u32>) {
        match self {
            Form::Plain(ty) => (ty, None),
            Form::Array(ty, length) => (types.array(ty, Some(length as u32)), None),
            Form::Open(ty, limit) => (types.array(ty, None), Some(limit as u32)),
        }
    }
}

const VEC4_TYPE: Type = Type::vector(ScalarType::Float, 4);
const BOOL: Form = Form::Plain(Type::BOOL);
const INT: Form = Form::Plain(Type::INT);
const UINT: Form = Form::Plain(Type::UINT);
const UINT64: Form = Form::Plain(Type::scalar(ScalarType::Uint64));
const FLOAT: Form = Form::Plain(Type::FLOAT);
const VEC2: Form = Form::Plain(Type::vector(ScalarType::Float, 2));
const VEC3: Form = Form::Plain(Type::vector(ScalarType::Float, 3));
const VEC4: Form = Form::Plain(VEC4_TYPE);
const UVEC3: Form = Form::Plain(Type::vector(ScalarType::Uint, 3));
const UVEC4: Form = Form::Plain(Type::vector(ScalarType::Uint, 4));
const CLIP_DISTANCES: Form = Form::Open(Type::FLOAT, limits::MAX_CLIP_DISTANCES);
const CULL_DISTANCES: Form = Form::Open(Type::FLOAT, limits::MAX_CULL_DISTANCES);
const TEX_COORDS: Form = Form::Open(VEC4_TYPE, limits::MAX_TEXTURE_COORDS);
const SAMPLE_MASK: Form = Form::Array(Type::INT, 1);

const CLIP: When = since(130, NEVER, &[EXT_clip_cull_distance]);
const CULL: When = since(450, NEVER, &[ARB_cull_distance, EXT_clip_cull_distance]);
const SAMPLES: When = since(400, 320, &[ARB_sample_shading, OES_sample_variables]);
const SAMPLE_MASK_IN: When = since(400, 320, &[ARB_gpu_shader5, OES_sample_variables]);
const BALLOT: When = with(&[ARB_shader_ballot]);
const SUBGROUPS: When = when(features::SUBGROUPS);
const MASKS: When = with(&[KHR_shader_subgroup_ballot]);
const GRAPHICS: &[Stage] = &[
    Stage::Vertex,
    Stage::TessControl,
    Stage::TessEval,
    Stage::Geometry,
    Stage::Fragment,
];
const COLORS: Form = Form::Array(VEC4_TYPE, limits::MAX_DRAW_BUFFERS);
const FETCH: When = with(&[
    EXT_shader_framebuffer_fetch,
    EXT_shader_framebuffer_fetch_non_coherent,
]);
const DRAW_PARAMETERS: When = with(&[ARB_shader_draw_parameters]);
const LAYER_OUT: When = with(&[ARB_shader_viewport_layer_array, AMD_vertex_shader_layer]);
const VIEWPORT_OUT: When = with(&[
    ARB_shader_viewport_layer_array,
    AMD_vertex_shader_viewport_index,
]);
const PRIMITIVE_IN: When = since(
    150,
    320,
    &[EXT_gpu_shader4, OES_geometry_shader, EXT_geometry_shader],
);
const LAYER_IN: When = since(
    430,
    320,
    &[
        ARB_fragment_layer_viewport,
        OES_geometry_shader,
        EXT_geometry_shader,
    ],
);

type Row = (&'static str, BuiltinVar, Form, When);

use BuiltinVar as V;

/// The members of `gl_PerVertex`, which are also the outputs of the stages that make vertices.
#[rustfmt::skip]
const PER_VERTEX: &[Row] = &[
    ("gl_Position",            V::Position,            VEC4,           ALWAYS),
    ("gl_PointSize",           V::PointSize,           FLOAT,          ALWAYS),
    ("gl_ClipDistance",        V::ClipDistance,        CLIP_DISTANCES, CLIP),
    ("gl_CullDistance",        V::CullDistance,        CULL_DISTANCES, CULL),
    ("gl_ClipVertex",          V::ClipVertex,          VEC4,           COMPAT),
    ("gl_FrontColor",          V::FrontColor,          VEC4,           COMPAT),
    ("gl_BackColor",           V::BackColor,           VEC4,           COMPAT),
    ("gl_FrontSecondaryColor", V::FrontSecondaryColor, VEC4,           COMPAT),
    ("gl_BackSecondaryColor",  V::BackSecondaryColor,  VEC4,           COMPAT),
    ("gl_TexCoord",            V::TexCoord,            TEX_COORDS,     COMPAT),
    ("gl_FogFragCoord",        V::FogFragCoord,        FLOAT,          COMPAT),
];

const fn attribute(name: &'static str, attribute: FixedAttribute, form: Form) -> Row {
    (name, V::Attribute(attribute), form, COMPAT)
}

#[rustfmt::skip]
const VERTEX_IN: &[Row] = &[
    attribute("gl_Vertex",         FixedAttribute::Vertex,         VEC4),
    attribute("gl_Normal",         FixedAttribute::Normal,         VEC3),
    attribute("gl_Color",          FixedAttribute::Color,          VEC4),
    attribute("gl_SecondaryColor", FixedAttribute::SecondaryColor, VEC4),
    attribute("gl_FogCoord",       FixedAttribute::FogCoord,       FLOAT),
    attribute("gl_MultiTexCoord0", FixedAttribute::TexCoord(0),    VEC4),
    attribute("gl_MultiTexCoord1", FixedAttribute::TexCoord(1),    VEC4),
    attribute("gl_MultiTexCoord2", FixedAttribute::TexCoord(2),    VEC4),
    attribute("gl_MultiTexCoord3", FixedAttribute::TexCoord(3),    VEC4),
    attribute("gl_MultiTexCoord4", FixedAttribute::TexCoord(4),    VEC4),
    attribute("gl_MultiTexCoord5", FixedAttribute::TexCoord(5),    VEC4),
    attribute("gl_MultiTexCoord6", FixedAttribute::TexCoord(6),    VEC4),
    attribute("gl_MultiTexCoord7", FixedAttribute::TexCoord(7),    VEC4),
    ("gl_VertexID",        V::VertexId,     INT, since(130, 300, &[EXT_gpu_shader4]).not_in_vulkan()),
    ("gl_InstanceID",      V::InstanceId,   INT, since(140, 300, &[EXT_gpu_shader4, ARB_draw_instanced]).not_in_vulkan()),
    ("gl_VertexIndex",     V::VertexId,     INT, with(&[KHR_vulkan_glsl])),
    ("gl_InstanceIndex",   V::InstanceId,   INT, with(&[KHR_vulkan_glsl])),
    ("gl_InstanceIDARB",   V::InstanceId,   INT, with(&[ARB_draw_instanced])),
    ("gl_BaseVertex",      V::BaseVertex,   INT, since(460, NEVER, &[])),
    ("gl_BaseInstance",    V::BaseInstance, INT, since(460, NEVER, &[])),
    ("gl_DrawID",          V::DrawId,       INT, since(460, NEVER, &[])),
    ("gl_BaseVertexARB",   V::BaseVertex,   INT, DRAW_PARAMETERS),
    ("gl_BaseInstanceARB", V::BaseInstance, INT, DRAW_PARAMETERS),
    ("gl_DrawIDARB",       V::DrawId,       INT, DRAW_PARAMETERS),
];

/// What vertex and tessellation evaluation shaders write besides [`PER_VERTEX`].
#[rustfmt::skip]
const VERTEX_OUT: &[Row] = &[
    ("gl_Layer",         V::Layer,         INT, LAYER_OUT),
    ("gl_ViewportIndex", V::ViewportIndex, INT, VIEWPORT_OUT),
];

#[rustfmt::skip]
const TESS_IN: &[Row] = &[
    ("gl_PatchVerticesIn", V::PatchVerticesIn, INT, ALWAYS),
    ("gl_PrimitiveID",     V::PrimitiveId,     INT, ALWAYS),
];

const TESS_CONTROL_IN: &[Row] = &[("gl_InvocationID", V::InvocationId, INT, ALWAYS)];
const TESS_EVAL_IN: &[Row] = &[("gl_TessCoord", V::TessCoord, VEC3, ALWAYS)];

#[rustfmt::skip]
const TESS_LEVELS: &[Row] = &[
    ("gl_TessLevelOuter", V::TessLevelOuter, Form::Array(Type::FLOAT, 4), ALWAYS),
    ("gl_TessLevelInner", V::TessLevelInner, Form::Array(Type::FLOAT, 2), ALWAYS),
];

/// Only a hint, so nothing reads it but the shader itself.
#[rustfmt::skip]
const BOUNDING_BOX: &[Row] = &[
    ("gl_BoundingBox",    V::BoundingBox, Form::Array(VEC4_TYPE, 2), since(NEVER, 320, &[])),
    ("gl_BoundingBoxEXT", V::BoundingBox, Form::Array(VEC4_TYPE, 2), with(&[EXT_primitive_bounding_box])),
    ("gl_BoundingBoxOES", V::BoundingBox, Form::Array(VEC4_TYPE, 2), with(&[OES_primitive_bounding_box])),
];

#[rustfmt::skip]
const GEOMETRY_IN: &[Row] = &[
    ("gl_PrimitiveIDIn", V::PrimitiveId,  INT, ALWAYS),
    ("gl_InvocationID",  V::InvocationId, INT, since(400, 310, &[ARB_gpu_shader5])),
];

#[rustfmt::skip]
const GEOMETRY_OUT: &[Row] = &[
    ("gl_PrimitiveID",   V::PrimitiveId,   INT, ALWAYS),
    ("gl_Layer",         V::Layer,         INT, ALWAYS),
    ("gl_ViewportIndex", V::ViewportIndex, INT, since(410, NEVER, &[ARB_viewport_array, OES_viewport_array])),
];

#[rustfmt::skip]
const FRAGMENT_IN: &[Row] = &[
    ("gl_FragCoord",        V::FragCoord,        VEC4,           ALWAYS),
    ("gl_FrontFacing",      V::FrontFacing,      BOOL,           ALWAYS),
    ("gl_PointCoord",       V::PointCoord,       VEC2,           ALWAYS),
    ("gl_Color",            V::Color,            VEC4,           COMPAT),
    ("gl_SecondaryColor",   V::SecondaryColor,   VEC4,           COMPAT),
    ("gl_TexCoord",         V::TexCoord,         TEX_COORDS,     COMPAT),
    ("gl_FogFragCoord",     V::FogFragCoord,     FLOAT,          COMPAT),
    ("gl_ClipDistance",     V::ClipDistance,     CLIP_DISTANCES, CLIP),
    ("gl_CullDistance",     V::CullDistance,     CULL_DISTANCES, CULL),
    ("gl_PrimitiveID",      V::PrimitiveId,      INT,            PRIMITIVE_IN),
    ("gl_Layer",            V::Layer,            INT,            LAYER_IN),
    ("gl_ViewportIndex",    V::ViewportIndex,    INT,            since(430, NEVER, &[ARB_fragment_layer_viewport, OES_viewport_array])),
    ("gl_HelperInvocation", V::HelperInvocation, BOOL,           since(450, 310, &[ARB_ES3_1_compatibility])),
    ("gl_SampleID",         V::SampleId,         INT,            SAMPLES),
    ("gl_SamplePosition",   V::SamplePosition,   VEC2,           SAMPLES),
    ("gl_SampleMaskIn",     V::SampleMask,       SAMPLE_MASK,    SAMPLE_MASK_IN),
    ("gl_LastFragData",     V::LastFragData,     COLORS,         FETCH.early()),
    ("gl_BaryCoordEXT",        V::BaryCoord,        VEC3, when(features::EXT_BARYCENTRICS)),
    ("gl_BaryCoordNoPerspEXT", V::BaryCoordNoPersp, VEC3, when(features::EXT_BARYCENTRICS)),
    ("gl_BaryCoordNV",         V::BaryCoord,        VEC3, when(features::NV_BARYCENTRICS)),
    ("gl_BaryCoordNoPerspNV",  V::BaryCoordNoPersp, VEC3, when(features::NV_BARYCENTRICS)),
];

#[rustfmt::skip]
const FRAGMENT_OUT: &[Row] = &[
    ("gl_FragColor",    V::FragColor,  VEC4,        ALWAYS.deprecated()),
    ("gl_FragData",     V::FragData,   COLORS,      ALWAYS.deprecated()),
    ("gl_FragDepth",    V::FragDepth,  FLOAT,       since(110, 300, &[])),
    ("gl_FragDepthEXT", V::FragDepth,  FLOAT,       with(&[EXT_frag_depth])),
    ("gl_SampleMask",   V::SampleMask, SAMPLE_MASK, SAMPLES),
    ("gl_FragStencilRefARB", V::FragStencilRef, INT, with(&[ARB_shader_stencil_export])),
    ("gl_FragStencilRefAMD", V::FragStencilRef, INT, with(&[AMD_shader_stencil_export])),
];

#[rustfmt::skip]
const COMPUTE_IN: &[Row] = &[
    ("gl_NumWorkGroups",        V::NumWorkGroups,        UVEC3, ALWAYS),
    ("gl_WorkGroupID",          V::WorkGroupId,          UVEC3, ALWAYS),
    ("gl_LocalInvocationID",    V::LocalInvocationId,    UVEC3, ALWAYS),
    ("gl_GlobalInvocationID",   V::GlobalInvocationId,   UVEC3, ALWAYS),
    ("gl_LocalInvocationIndex", V::LocalInvocationIndex, UINT,  ALWAYS),
    ("gl_NumSubgroups",         V::NumSubgroups,         UINT,  SUBGROUPS),
    ("gl_SubgroupID",           V::SubgroupId,           UINT,  SUBGROUPS),
];

/// The inputs of every stage.
#[rustfmt::skip]
const COMMON_IN: &[Row] = &[
    ("gl_SubGroupSizeARB",       V::SubGroupSize,       UINT,   BALLOT),
    ("gl_SubGroupInvocationARB", V::SubGroupInvocation, UINT,   BALLOT),
    ("gl_SubGroupEqMaskARB",     V::SubGroupEqMask,     UINT64, BALLOT),
    ("gl_SubGroupGeMaskARB",     V::SubGroupGeMask,     UINT64, BALLOT),
    ("gl_SubGroupGtMaskARB",     V::SubGroupGtMask,     UINT64, BALLOT),
    ("gl_SubGroupLeMaskARB",     V::SubGroupLeMask,     UINT64, BALLOT),
    ("gl_SubGroupLtMaskARB",     V::SubGroupLtMask,     UINT64, BALLOT),
    ("gl_SubgroupSize",          V::SubGroupSize,       UINT,   SUBGROUPS),
    ("gl_SubgroupInvocationID",  V::SubGroupInvocation, UINT,   SUBGROUPS),
    ("gl_SubgroupEqMask",        V::SubGroupEqMask,     UVEC4,  MASKS),
    ("gl_SubgroupGeMask",        V::SubGroupGeMask,     UVEC4,  MASKS),
    ("gl_SubgroupGtMask",        V::SubGroupGtMask,     UVEC4,  MASKS),
    ("gl_SubgroupLeMask",        V::SubGroupLeMask,     UVEC4,  MASKS),
    ("gl_SubgroupLtMask",        V::SubGroupLtMask,     UVEC4,  MASKS),
    ("gl_ViewIndex",             V::ViewIndex,          INT,    with(&[EXT_multiview]).only_in(GRAPHICS)),
    ("gl_ViewID_OVR",            V::ViewIndex,          UINT,   when(features::OVR_MULTIVIEW).only_in(GRAPHICS)),
];

type Tables = &'static [&'static [Row]];

/// A stage's inputs and its outputs.
fn tables(stage: Stage) -> (Tables, Tables) {
    match stage {
        Stage::Vertex => (&[VERTEX_IN], &[PER_VERTEX, VERTEX_OUT]),
        Stage::TessControl => (&[TESS_IN, TESS_CONTROL_IN], &[TESS_LEVELS, BOUNDING_BOX]),
        Stage::TessEval => (
            &[TESS_IN, TESS_EVAL_IN, TESS_LEVELS],
            &[PER_VERTEX, VERTEX_OUT],
        ),
        Stage::Geometry => (&[GEOMETRY_IN], &[PER_VERTEX, GEOMETRY_OUT]),
        Stage::Fragment => (&[FRAGMENT_IN], &[FRAGMENT_OUT]),
        Stage::Compute => (&[COMPUTE_IN], &[]),
    }
}

/// The built-in variable of this name, if the dialect has one.
pub(crate) fn variable(
    name: &str,
    dialect: &Dialect,
    types: &mut Types,
    names: &mut Names,
) -> Option<BuiltinVariable> {
    let find = |tables: Tables| {
        let mut rows = tables.iter().copied().flatten();
        rows.find(|row| row.0 == name && row.3.holds(dialect))
    };
    let (inputs, outputs) = tables(dialect.stage);
    let (id, storage, (ty, max_length)) = if let Some(row) = find(outputs) {
        (row.1, Storage::Out, row.2.resolve(types))
    } else if let Some(row) = find(inputs).or_else(|| find(&[COMMON_IN])) {
        (row.1, Storage::In, row.2.resolve(types))
    } else if let Some(storage) = vertex_array_storage(name, dialect.stage) {
        let element = per_vertex_type(dialect, types, names);
        let form = Form::Open(element, limits::MAX_PATCH_VERTICES);
        (V::PerVertex, storage, form.resolve(types))
    } else {
        let state = StateVar::from_name(name, dialect)?;
        (
            V::State(state),
            Storage::Uniform,
            (state.ty(types, names), None),
        )
    };
    Some(BuiltinVariable {
        id,
        ty,
        storage,
        flat: storage == Storage::In && dialect.stage == Stage::Fragment && ty == Type::INT,
        patch: matches!(id, V::TessLevelOuter | V::TessLevelInner | V::BoundingBox),
        max_length,
    })
}

fn vertex_array_storage(name: &str, stage: Stage) -> Option<Storage> {
    match (name, stage) {
        ("gl_in", Stage::TessControl | Stage::TessEval | Stage::Geometry) => Some(Storage::In),
        ("gl_out", Stage::TessControl) => Some(Storage::Out),
        _ => None,
    }
}

fn per_vertex_type(dialect: &Dialect, types: &mut Types, names: &mut Names) -> Type {
    let rows = PER_VERTEX.iter().filter(|row| row.3.holds(dialect));
    let field = |row: &Row| Field {
        name: names.intern(row.0),
        ty: row.2.resolve(types).0,
    };
    let fields: Vec<Field> = rows.map(field).collect();
    types.structure(names.intern("gl_PerVertex"), &fields)
}

/// Which built-in a member of `gl_PerVertex` is.
pub(crate) fn per_vertex_member(name: &str) -> Option<BuiltinVar> {
    PER_VERTEX.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// The value of a built-in constant: one `int`, or an `ivec3`.
pub(crate) fn constant(name: &str, dialect: &Dialect) -> Option<SmallVec<[i32; 3]>> {
    if let Some(value) = ordering::constant(name) {
        let exists = dialect.supports(features::MEMORY_SCOPES);
        return exists.then(|| smallvec![value.cast_signed()]);
    }
    let value = match name {
        "gl_MaxInputAttachments" => smallvec![limits::vulkan::INPUT_ATTACHMENTS],
        "gl_MaxComputeWorkGroupCount" => limits::MAX_COMPUTE_WORK_GROUP_COUNT.into(),
        "gl_MaxComputeWorkGroupSize" => limits::MAX_COMPUTE_WORK_GROUP_SIZE.into(),
        _ => smallvec![limits::by_glsl_name(name)?],
    };
    has_constant(name, dialect).then_some(value)
}

/// A constant exists when every feature that its name mentions does.
fn has_constant(name: &str, dialect: &Dialect) -> bool {
    const IMAGES: When = since(420, 310, &[ARB_shader_image_load_store]);
    #[rustfmt::skip]
    const TOPICS: &[(&str, When)] = &[
        ("Lights",            COMPAT),
        ("ClipPlanes",        COMPAT),
        ("MaxTextureUnits",   COMPAT),
        ("TextureCoords",     COMPAT),
        ("Floats",            DESKTOP),
        ("Components",        since(110, 310, &[])),
        ("VaryingComponents", since(130, NEVER, &[])),
        ("putComponents",     since(150, 310, &[])),
        ("Vectors",           since(410, 100, &[])),
        ("putVectors",        since(NEVER, 300, &[])),
        ("TexelOffset",       since(130, 300, &[EXT_gpu_shader4, ARB_shading_language_420pack])),
        ("ClipDistances",     CLIP),
        ("Cull",              CULL),
        ("DualSource",        with(&[])),
        ("InputAttachments",  with(&[KHR_vulkan_glsl])),
        ("Viewports",         since(410, NEVER, &[ARB_viewport_array, OES_viewport_array])),
        ("MaxSamples",        since(450, 320, &[ARB_ES3_1_compatibility, OES_sample_variables])),
        ("TransformFeedback", since(440, NEVER, &[ARB_enhanced_layouts])),
        ("Geometry",          since(150, 320, &[OES_geometry_shader, EXT_geometry_shader])),
        ("Tess",              TESSELLATION),
        ("PatchVertices",     TESSELLATION),
        ("Compute",           since(430, 310, &[ARB_compute_shader])),
        ("Atomic",            since(420, 310, &[ARB_shader_atomic_counters, ARB_compute_shader])),
        ("ImageUniforms",     since(420, 310, &[ARB_shader_image_load_store, ARB_compute_shader, ARB_ES3_1_compatibility])),
        ("MaxImage",          IMAGES),
        ("FragmentOutputs",   IMAGES),
        ("OutputResources",   since(430, 310, &[ARB_shader_storage_buffer_object, ARB_ES3_1_compatibility])),
    ];
    const TESSELLATION: When = since(
        400,
        320,
        &[
            ARB_tessellation_shader,
            OES_tessellation_shader,
            EXT_tessellation_shader,
        ],
    );

    // The desktop's counters and images come with a constant for every graphics stage.
    let is_for_all_stages = !dialect.es
        && (name.contains("Atomic") || name.contains("Image"))
        && !name.contains("TextureImage");
    let is_implied = |topic: &str| is_for_all_stages && matches!(topic, "Geometry" | "Tess");
    let mut mentioned = TOPICS.iter().filter(|topic| name.contains(topic.0));
    mentioned.all(|topic| is_implied(topic.0) || topic.1.holds(dialect))
}
