//! The implementation limits of the GL that snout offers.
//!
//! This one table gives the shaders' `gl_Max…` constants, the linker's checks and the
//! answers to a script's requirements.

/// Declares each limit as a constant, and as a row of [`TABLE`].
macro_rules! limits {
    ($($name:ident = $value:expr $(, $glsl:ident)?;)*) => {
        $(
            #[doc = concat!("`GL_", stringify!($name), "`.")]
            pub const $name: i32 = $value;
        )*

        /// The GL name without `GL_`, the GLSL name (or nothing), and the value.
        const TABLE: &[(&str, &str, i32)] =
            &[$((stringify!($name), concat!($(stringify!($glsl))?), $name)),*];
    };
}

limits! {
    MAX_VERTEX_ATTRIBS = 32, gl_MaxVertexAttribs;
    MAX_DRAW_BUFFERS = 8, gl_MaxDrawBuffers;
    MAX_DUAL_SOURCE_DRAW_BUFFERS = 1, gl_MaxDualSourceDrawBuffersEXT;
    MAX_COLOR_ATTACHMENTS = 8;
    MAX_VIEWPORTS = 16, gl_MaxViewports;
    MAX_VIEWS_OVR = 6;
    MAX_SUBROUTINES = 256;
    MAX_SUBROUTINE_UNIFORM_LOCATIONS = 1024;
    NUM_PROGRAM_BINARY_FORMATS = 1;
    FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT = 1;
    MAX_SAMPLES = 16, gl_MaxSamples;
    MAX_INTEGER_SAMPLES = MAX_SAMPLES;

    MAX_TEXTURE_SIZE = 16384;
    MAX_RECTANGLE_TEXTURE_SIZE = MAX_TEXTURE_SIZE;
    MAX_CUBE_MAP_TEXTURE_SIZE = MAX_TEXTURE_SIZE;
    MAX_RENDERBUFFER_SIZE = MAX_TEXTURE_SIZE;
    MAX_FRAMEBUFFER_WIDTH = MAX_TEXTURE_SIZE;
    MAX_FRAMEBUFFER_HEIGHT = MAX_TEXTURE_SIZE;
    MAX_3D_TEXTURE_SIZE = 2048;
    MAX_ARRAY_TEXTURE_LAYERS = 2048;
    MAX_FRAMEBUFFER_LAYERS = MAX_ARRAY_TEXTURE_LAYERS;

    MAX_LIGHTS = 8, gl_MaxLights;
    MAX_CLIP_PLANES = 8, gl_MaxClipPlanes;
    MAX_TEXTURE_UNITS = 8, gl_MaxTextureUnits;
    MAX_TEXTURE_COORDS = 8, gl_MaxTextureCoords;

    MAX_CLIP_DISTANCES = MAX_CLIP_PLANES, gl_MaxClipDistances;
    MAX_CULL_DISTANCES = 8, gl_MaxCullDistances;
    MAX_COMBINED_CLIP_AND_CULL_DISTANCES = 8, gl_MaxCombinedClipAndCullDistances;

    MAX_VARYING_COMPONENTS = 128, gl_MaxVaryingComponents;
    MAX_VARYING_FLOATS = MAX_VARYING_COMPONENTS, gl_MaxVaryingFloats;
    MAX_VARYING_VECTORS = MAX_VARYING_COMPONENTS / 4, gl_MaxVaryingVectors;
    MAX_VERTEX_OUTPUT_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxVertexOutputComponents;
    MAX_VERTEX_OUTPUT_VECTORS = MAX_VARYING_VECTORS, gl_MaxVertexOutputVectors;
    MAX_FRAGMENT_INPUT_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxFragmentInputComponents;
    MAX_FRAGMENT_INPUT_VECTORS = MAX_VARYING_VECTORS, gl_MaxFragmentInputVectors;

    MAX_GEOMETRY_INPUT_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxGeometryInputComponents;
    MAX_GEOMETRY_OUTPUT_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxGeometryOutputComponents;
    MAX_GEOMETRY_VARYING_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxGeometryVaryingComponents;
    MAX_GEOMETRY_OUTPUT_VERTICES = 256, gl_MaxGeometryOutputVertices;
    MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS = 1024, gl_MaxGeometryTotalOutputComponents;
    MAX_GEOMETRY_SHADER_INVOCATIONS = 32;
    MAX_VERTEX_STREAMS = 4;

    MAX_PATCH_VERTICES = 32, gl_MaxPatchVertices;
    MAX_TESS_GEN_LEVEL = 64, gl_MaxTessGenLevel;
    MAX_TESS_PATCH_COMPONENTS = 120, gl_MaxTessPatchComponents;
    MAX_TESS_CONTROL_INPUT_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxTessControlInputComponents;
    MAX_TESS_CONTROL_OUTPUT_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxTessControlOutputComponents;
    MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS = 4096, gl_MaxTessControlTotalOutputComponents;
    MAX_TESS_EVALUATION_INPUT_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxTessEvaluationInputComponents;
    MAX_TESS_EVALUATION_OUTPUT_COMPONENTS = MAX_VARYING_COMPONENTS, gl_MaxTessEvaluationOutputComponents;

    MAX_TRANSFORM_FEEDBACK_BUFFERS = 4, gl_MaxTransformFeedbackBuffers;
    MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS = 64, gl_MaxTransformFeedbackInterleavedComponents;

    MAX_VERTEX_UNIFORM_COMPONENTS = UNIFORM_COMPONENTS, gl_MaxVertexUniformComponents;
    MAX_VERTEX_UNIFORM_VECTORS = UNIFORM_COMPONENTS / 4, gl_MaxVertexUniformVectors;
    MAX_TESS_CONTROL_UNIFORM_COMPONENTS = UNIFORM_COMPONENTS, gl_MaxTessControlUniformComponents;
    MAX_TESS_EVALUATION_UNIFORM_COMPONENTS = UNIFORM_COMPONENTS, gl_MaxTessEvaluationUniformComponents;
    MAX_GEOMETRY_UNIFORM_COMPONENTS = UNIFORM_COMPONENTS, gl_MaxGeometryUniformComponents;
    MAX_FRAGMENT_UNIFORM_COMPONENTS = UNIFORM_COMPONENTS, gl_MaxFragmentUniformComponents;
    MAX_FRAGMENT_UNIFORM_VECTORS = UNIFORM_COMPONENTS / 4, gl_MaxFragmentUniformVectors;
    MAX_COMPUTE_UNIFORM_COMPONENTS = UNIFORM_COMPONENTS, gl_MaxComputeUniformComponents;
    MAX_UNIFORM_LOCATIONS = 98304;

    MAX_VERTEX_UNIFORM_BLOCKS = UNIFORM_BLOCKS;
    MAX_FRAGMENT_UNIFORM_BLOCKS = UNIFORM_BLOCKS;
    MAX_COMBINED_UNIFORM_BLOCKS = 5 * UNIFORM_BLOCKS;
    MAX_UNIFORM_BUFFER_BINDINGS = 6 * UNIFORM_BLOCKS;
    MAX_UNIFORM_BLOCK_SIZE = 65536;
    MAX_VERTEX_SHADER_STORAGE_BLOCKS = STORAGE_BLOCKS;
    MAX_FRAGMENT_SHADER_STORAGE_BLOCKS = STORAGE_BLOCKS;
    MAX_COMBINED_SHADER_STORAGE_BLOCKS = 5 * STORAGE_BLOCKS;
    MAX_SHADER_STORAGE_BUFFER_BINDINGS = 5 * STORAGE_BLOCKS;
    MAX_SHADER_STORAGE_BLOCK_SIZE = 1 << 27;

    MAX_VERTEX_TEXTURE_IMAGE_UNITS = SAMPLERS, gl_MaxVertexTextureImageUnits;
    MAX_TESS_CONTROL_TEXTURE_IMAGE_UNITS = SAMPLERS, gl_MaxTessControlTextureImageUnits;
    MAX_TESS_EVALUATION_TEXTURE_IMAGE_UNITS = SAMPLERS, gl_MaxTessEvaluationTextureImageUnits;
    MAX_GEOMETRY_TEXTURE_IMAGE_UNITS = SAMPLERS, gl_MaxGeometryTextureImageUnits;
    MAX_TEXTURE_IMAGE_UNITS = SAMPLERS, gl_MaxTextureImageUnits;
    MAX_COMPUTE_TEXTURE_IMAGE_UNITS = SAMPLERS, gl_MaxComputeTextureImageUnits;
    MAX_COMBINED_TEXTURE_IMAGE_UNITS = 5 * SAMPLERS, gl_MaxCombinedTextureImageUnits;
    MIN_PROGRAM_TEXEL_OFFSET = -8, gl_MinProgramTexelOffset;
    MAX_PROGRAM_TEXEL_OFFSET = 7, gl_MaxProgramTexelOffset;
    MIN_PROGRAM_TEXTURE_GATHER_OFFSET = -32;
    MAX_PROGRAM_TEXTURE_GATHER_OFFSET = 31;

    MAX_IMAGE_UNITS = IMAGES, gl_MaxImageUnits;
    MAX_IMAGE_SAMPLES = MAX_SAMPLES, gl_MaxImageSamples;
    MAX_VERTEX_IMAGE_UNIFORMS = IMAGES, gl_MaxVertexImageUniforms;
    MAX_TESS_CONTROL_IMAGE_UNIFORMS = IMAGES, gl_MaxTessControlImageUniforms;
    MAX_TESS_EVALUATION_IMAGE_UNIFORMS = IMAGES, gl_MaxTessEvaluationImageUniforms;
    MAX_GEOMETRY_IMAGE_UNIFORMS = IMAGES, gl_MaxGeometryImageUniforms;
    MAX_FRAGMENT_IMAGE_UNIFORMS = IMAGES, gl_MaxFragmentImageUniforms;
    MAX_COMPUTE_IMAGE_UNIFORMS = IMAGES, gl_MaxComputeImageUniforms;
    MAX_COMBINED_IMAGE_UNIFORMS = 5 * IMAGES, gl_MaxCombinedImageUniforms;
    MAX_COMBINED_SHADER_OUTPUT_RESOURCES = 248, gl_MaxCombinedShaderOutputResources;
    MAX_COMBINED_IMAGE_UNITS_AND_FRAGMENT_OUTPUTS = MAX_COMBINED_SHADER_OUTPUT_RESOURCES,
        gl_MaxCombinedImageUnitsAndFragmentOutputs;

    MAX_VERTEX_ATOMIC_COUNTERS = COUNTERS, gl_MaxVertexAtomicCounters;
    MAX_TESS_CONTROL_ATOMIC_COUNTERS = COUNTERS, gl_MaxTessControlAtomicCounters;
    MAX_TESS_EVALUATION_ATOMIC_COUNTERS = COUNTERS, gl_MaxTessEvaluationAtomicCounters;
    MAX_GEOMETRY_ATOMIC_COUNTERS = COUNTERS, gl_MaxGeometryAtomicCounters;
    MAX_FRAGMENT_ATOMIC_COUNTERS = COUNTERS, gl_MaxFragmentAtomicCounters;
    MAX_COMPUTE_ATOMIC_COUNTERS = COUNTERS, gl_MaxComputeAtomicCounters;
    MAX_COMBINED_ATOMIC_COUNTERS = 5 * COUNTERS, gl_MaxCombinedAtomicCounters;
    MAX_VERTEX_ATOMIC_COUNTER_BUFFERS = COUNTER_BUFFERS, gl_MaxVertexAtomicCounterBuffers;
    MAX_TESS_CONTROL_ATOMIC_COUNTER_BUFFERS = COUNTER_BUFFERS, gl_MaxTessControlAtomicCounterBuffers;
    MAX_TESS_EVALUATION_ATOMIC_COUNTER_BUFFERS = COUNTER_BUFFERS, gl_MaxTessEvaluationAtomicCounterBuffers;
    MAX_GEOMETRY_ATOMIC_COUNTER_BUFFERS = COUNTER_BUFFERS, gl_MaxGeometryAtomicCounterBuffers;
    MAX_FRAGMENT_ATOMIC_COUNTER_BUFFERS = COUNTER_BUFFERS, gl_MaxFragmentAtomicCounterBuffers;
    MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS = COUNTER_BUFFERS, gl_MaxComputeAtomicCounterBuffers;
    MAX_COMBINED_ATOMIC_COUNTER_BUFFERS = 5 * COUNTER_BUFFERS, gl_MaxCombinedAtomicCounterBuffers;
    MAX_ATOMIC_COUNTER_BUFFER_BINDINGS = COUNTER_BUFFERS, gl_MaxAtomicCounterBindings;
    MAX_ATOMIC_COUNTER_BUFFER_SIZE = 4 * COUNTERS, gl_MaxAtomicCounterBufferSize;

    MAX_COMPUTE_WORK_GROUP_INVOCATIONS = 1024;
    MAX_COMPUTE_FIXED_GROUP_INVOCATIONS_ARB = MAX_COMPUTE_WORK_GROUP_INVOCATIONS;
    MAX_COMPUTE_VARIABLE_GROUP_INVOCATIONS_ARB = MAX_COMPUTE_WORK_GROUP_INVOCATIONS;
    MAX_COMPUTE_SHARED_MEMORY_SIZE = 32768;
}

/// `GL_MAX_COMPUTE_WORK_GROUP_COUNT`, for each axis.
pub const MAX_COMPUTE_WORK_GROUP_COUNT: [i32; 3] = [65535; 3];
/// `GL_MAX_COMPUTE_WORK_GROUP_SIZE`, for each axis.
pub const MAX_COMPUTE_WORK_GROUP_SIZE: [i32; 3] = [1024, 1024, 64];

pub(crate) const COMPUTE: super::ComputeLimits = super::ComputeLimits {
    workgroup_size: MAX_COMPUTE_WORK_GROUP_SIZE,
    shared_bytes: MAX_COMPUTE_SHARED_MEMORY_SIZE,
};

// Every stage has the same resources.
pub(crate) const UNIFORM_COMPONENTS: i32 = 16384;
pub(crate) const UNIFORM_BLOCKS: i32 = 15;
pub(crate) const STORAGE_BLOCKS: i32 = 16;
pub(crate) const SAMPLERS: i32 = 32;
pub(crate) const IMAGES: i32 = 32;
pub(crate) const COUNTERS: i32 = 4096;
pub(crate) const COUNTER_BUFFERS: i32 = 8;

/// The limit with this GL name, such as `GL_MAX_VERTEX_ATTRIBS`.
pub fn by_gl_name(name: &str) -> Option<i32> {
    let name = name.strip_prefix("GL_")?;
    TABLE.iter().find(|row| row.0 == name).map(|row| row.2)
}

/// The limit with this GLSL name, such as `gl_MaxVertexAttribs`.
pub(crate) fn by_glsl_name(name: &str) -> Option<i32> {
    TABLE.iter().find(|row| row.1 == name).map(|row| row.2)
}
