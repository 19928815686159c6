//! When each part of the language exists: the first desktop version, the first ES version, and
//! the extensions that bring it earlier.

use super::dialect::{Dialect, Feature, NEVER, version_name};
use super::extensions::Extension::*;

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident: $desktop:expr, $es:expr $(, $extension:ident)*;)*) => {$(
        $(#[$doc])*
        pub(super) const $name: Feature = Feature::new($desktop, $es, &[$($extension),*]);
    )*};
}

features! {
    /// Arrays as values, and matrices that are not square.
    GLSL_120: 120, 300;
    /// `switch` and `smooth`.
    GLSL_130: 130, 300;
    /// Unsigned integers, `%`, bit operations, `flat` and integer samplers.
    INTEGERS: 130, 300, EXT_gpu_shader4;
    /// The parts of those that ES leaves out: `noperspective` and 1D integer samplers.
    DESKTOP_130: 130, NEVER, EXT_gpu_shader4;
    GPU_SHADER4: NEVER, NEVER, EXT_gpu_shader4;
    PRECISION: 130, 100;
    INVARIANT: 120, 100;
    CENTROID: 120, 300, EXT_gpu_shader4;
    ARRAY_OUTPUTS: 120, 100;
    ARRAY_ATTRIBUTES: 150, NEVER;
    STRUCT_VARYINGS: 150, 300;
    GLOBAL_IN_OUT: 130, 300,
        AMD_conservative_depth, ARB_conservative_depth, ARB_explicit_attrib_location,
        ARB_fragment_coord_conventions, ARB_separate_shader_objects, EXT_gpu_shader4,
        EXT_separate_shader_objects;
    INTERPOLANT_SWIZZLES: 440, NEVER;
    UNIFORM_INITIALIZERS: 120, NEVER;
    IMPLICIT_CONVERSIONS: 120, NEVER, EXT_shader_implicit_conversions;
    /// `int` converts to `uint`, and the best of several inexact overloads is chosen.
    RANKED_CONVERSIONS: 400, NEVER,
        ARB_gpu_shader5, MESA_shader_integer_functions, EXT_shader_implicit_conversions;
    DOUBLES: 400, NEVER, ARB_gpu_shader_fp64,
        EXT_shader_explicit_arithmetic_types_float64, EXT_shader_explicit_arithmetic_types;
    DOUBLE_ATTRIBUTES: 410, NEVER, ARB_vertex_attrib_64bit;
    INT64: NEVER, NEVER, ARB_gpu_shader_int64,
        EXT_shader_explicit_arithmetic_types_int64, EXT_shader_explicit_arithmetic_types;
    /// `precise`, and indexing arrays of samplers and blocks with a variable.
    GPU_SHADER5: 400, 320, ARB_gpu_shader5, OES_gpu_shader5, EXT_gpu_shader5;
    SAMPLE_QUALIFIER: 400, 320, ARB_gpu_shader5, OES_shader_multisample_interpolation;
    ARRAYS_OF_ARRAYS: 430, 310, ARB_arrays_of_arrays;
    /// Initialiser lists, swizzles of scalars, converted results, and `const` for any value.
    PACK_420: 420, NEVER, ARB_shading_language_420pack;
    /// Qualifiers in any order, and `.length()` of a vector or matrix.
    RELAXED_420: 420, 310, ARB_shading_language_420pack;
    SUBROUTINES: 400, NEVER, ARB_shader_subroutine;

    /// The conversions, and the ranking of overloads, that come with any type of explicit size.
    EXPLICIT_TYPES: NEVER, NEVER,
        EXT_shader_explicit_arithmetic_types,
        EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types_int16,
        EXT_shader_explicit_arithmetic_types_int32, EXT_shader_explicit_arithmetic_types_int64,
        EXT_shader_explicit_arithmetic_types_float16, EXT_shader_explicit_arithmetic_types_float32,
        EXT_shader_explicit_arithmetic_types_float64;
    INT8: NEVER, NEVER,
        EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types;
    INT16: NEVER, NEVER, AMD_gpu_shader_int16,
        EXT_shader_explicit_arithmetic_types_int16, EXT_shader_explicit_arithmetic_types;
    FLOAT16: NEVER, NEVER, AMD_gpu_shader_half_float,
        EXT_shader_explicit_arithmetic_types_float16, EXT_shader_explicit_arithmetic_types;
    /// Any of the three above.
    SMALL_ARITHMETIC: NEVER, NEVER,
        AMD_gpu_shader_half_float, AMD_gpu_shader_int16, EXT_shader_explicit_arithmetic_types,
        EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types_int16,
        EXT_shader_explicit_arithmetic_types_float16;
    /// The names of the small scalars and vectors, which may only be for storage.
    INT8_NAMES: NEVER, NEVER, EXT_shader_8bit_storage,
        EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types;
    INT16_NAMES: NEVER, NEVER, AMD_gpu_shader_int16, EXT_shader_16bit_storage,
        EXT_shader_explicit_arithmetic_types_int16, EXT_shader_explicit_arithmetic_types;
    FLOAT16_NAMES: NEVER, NEVER, AMD_gpu_shader_half_float, EXT_shader_16bit_storage,
        EXT_shader_explicit_arithmetic_types_float16, EXT_shader_explicit_arithmetic_types;
    /// Other names for the older types.
    INT32_NAMES: NEVER, NEVER,
        EXT_shader_explicit_arithmetic_types_int32, EXT_shader_explicit_arithmetic_types;
    FLOAT32_NAMES: NEVER, NEVER,
        EXT_shader_explicit_arithmetic_types_float32, EXT_shader_explicit_arithmetic_types;
    FLOAT64_NAMES: NEVER, NEVER,
        EXT_shader_explicit_arithmetic_types_float64, EXT_shader_explicit_arithmetic_types;

    CONTROL_FLOW_ATTRIBUTES: NEVER, NEVER,
        EXT_control_flow_attributes, EXT_control_flow_attributes2;
    ITERATION_ATTRIBUTES: NEVER, NEVER, EXT_control_flow_attributes2;
    FUNCTION_ATTRIBUTES: NEVER, NEVER, EXT_subgroup_uniform_control_flow, EXT_maximal_reconvergence;
    UNIFORM_CONTROL_FLOW: NEVER, NEVER, EXT_subgroup_uniform_control_flow;
    MAXIMAL_RECONVERGENCE: NEVER, NEVER, EXT_maximal_reconvergence;
    DEMOTE: NEVER, NEVER, EXT_demote_to_helper_invocation;
    TERMINATE: NEVER, NEVER, EXT_terminate_invocation;
    NULL_INITIALIZERS: NEVER, NEVER, EXT_null_initializer;
    DEBUG_PRINTF: NEVER, NEVER, EXT_debug_printf;

    /// Each of the subgroup extensions brings the basic one.
    SUBGROUPS: NEVER, NEVER,
        KHR_shader_subgroup_basic, KHR_shader_subgroup_vote, KHR_shader_subgroup_arithmetic,
        KHR_shader_subgroup_ballot, KHR_shader_subgroup_shuffle,
        KHR_shader_subgroup_shuffle_relative, KHR_shader_subgroup_clustered,
        KHR_shader_subgroup_quad, KHR_shader_subgroup_rotate;
    SUBGROUP_INT8: NEVER, NEVER, EXT_shader_subgroup_extended_types_int8;
    SUBGROUP_INT16: NEVER, NEVER, EXT_shader_subgroup_extended_types_int16;
    SUBGROUP_INT64: NEVER, NEVER, EXT_shader_subgroup_extended_types_int64;
    SUBGROUP_FLOAT16: NEVER, NEVER, EXT_shader_subgroup_extended_types_float16;

    MEMORY_SCOPES: NEVER, NEVER, KHR_memory_scope_semantics;
    REFERENCES: NEVER, NEVER, EXT_buffer_reference, EXT_buffer_reference2,
        EXT_buffer_reference_uvec2;
    REFERENCE_ARITHMETIC: NEVER, NEVER, EXT_buffer_reference2;
    REFERENCE_WORDS: NEVER, NEVER, EXT_buffer_reference_uvec2;
    /// `scalar`, and `std430` for uniform blocks.
    SCALAR_LAYOUT: NEVER, NEVER, EXT_scalar_block_layout;
    SHARED_BLOCKS: NEVER, NEVER, EXT_shared_memory_block;
    /// `nonuniformEXT`, and arrays of descriptors that the application sizes.
    NONUNIFORM: NEVER, NEVER, EXT_nonuniform_qualifier;

    CUBE_ARRAYS: 400, 320,
        ARB_texture_cube_map_array, OES_texture_cube_map_array, EXT_texture_cube_map_array;
    IMAGES: 420, 310, ARB_shader_image_load_store;
    MORE_IMAGE_FORMATS: 420, NEVER, ARB_shader_image_load_store, NV_image_formats;
    NORM16_IMAGE_FORMATS: 420, NEVER, ARB_shader_image_load_store;
    ATOMIC_COUNTERS: 420, 310, ARB_shader_atomic_counters;
    MEMORY_QUALIFIERS: 420, 310, ARB_shader_image_load_store, ARB_shader_storage_buffer_object;

    UNIFORM_BLOCKS: 140, 300, ARB_uniform_buffer_object;
    INSTANCE_NAMES: 150, 300;
    STORAGE_BLOCKS: 430, 310, ARB_shader_storage_buffer_object;
    IO_BLOCKS: 150, 320, OES_shader_io_blocks, EXT_shader_io_blocks;

    GEOMETRY: 150, 320, OES_geometry_shader, EXT_geometry_shader;
    GEOMETRY_INVOCATIONS: 400, 320, ARB_gpu_shader5, OES_geometry_shader, EXT_geometry_shader;
    STREAMS: 400, NEVER, ARB_gpu_shader5;
    TESSELLATION: 400, 320,
        ARB_tessellation_shader, OES_tessellation_shader, EXT_tessellation_shader;
    COMPUTE: 430, 310, ARB_compute_shader;
    VARIABLE_GROUP_SIZE: NEVER, NEVER, ARB_compute_variable_group_size;
    COMPUTE_DERIVATIVES: NEVER, NEVER,
        KHR_compute_shader_derivatives, NV_compute_shader_derivatives;
    KHR_DERIVATIVE_GROUPS: NEVER, NEVER, KHR_compute_shader_derivatives;
    NV_DERIVATIVE_GROUPS: NEVER, NEVER, NV_compute_shader_derivatives;
    EXT_BARYCENTRICS: NEVER, NEVER, EXT_fragment_shader_barycentric;
    NV_BARYCENTRICS: NEVER, NEVER, NV_fragment_shader_barycentric;
    OVR_MULTIVIEW: NEVER, NEVER, OVR_multiview, OVR_multiview2;

    VULKAN: NEVER, NEVER, KHR_vulkan_glsl;
    SAMPLERLESS: NEVER, NEVER, EXT_samplerless_texture_functions;

    LAYOUT: 140, 300,
        AMD_conservative_depth, ARB_compute_shader, ARB_conservative_depth,
        ARB_explicit_attrib_location, ARB_fragment_coord_conventions, ARB_separate_shader_objects,
        ARB_shader_atomic_counters, ARB_shader_image_load_store, ARB_shader_storage_buffer_object,
        ARB_shading_language_420pack, ARB_tessellation_shader, ARB_uniform_buffer_object,
        EXT_separate_shader_objects, KHR_blend_equation_advanced,
        EXT_shader_framebuffer_fetch_non_coherent, OVR_multiview, OVR_multiview2;
    /// `location` on a vertex input or a fragment output.
    ATTRIBUTE_LOCATIONS: 330, 300, ARB_explicit_attrib_location;
    OUTPUT_INDEX: 330, NEVER, ARB_explicit_attrib_location;
    REPEATED_LAYOUTS: 420, 310, ARB_shading_language_420pack, ARB_enhanced_layouts;
    VARYING_LOCATIONS: 410, 310, ARB_separate_shader_objects, EXT_separate_shader_objects;
    UNIFORM_LOCATIONS: 430, 310, ARB_explicit_uniform_location;
    BINDINGS: 420, 310,
        ARB_shading_language_420pack, ARB_shader_atomic_counters, ARB_shader_storage_buffer_object;
    ENHANCED_LAYOUTS: 440, NEVER, ARB_enhanced_layouts;
    FRAG_COORD_LAYOUT: 150, NEVER, ARB_fragment_coord_conventions;
    ADVANCED_BLENDING: NEVER, 320, KHR_blend_equation_advanced;
    INTERLOCK: NEVER, NEVER, ARB_fragment_shader_interlock;
    FRAMEBUFFER_FETCH: NEVER, NEVER,
        EXT_shader_framebuffer_fetch, EXT_shader_framebuffer_fetch_non_coherent;
    COHERENT_FETCH: NEVER, NEVER, EXT_shader_framebuffer_fetch;
    NON_COHERENT_FETCH: NEVER, NEVER, EXT_shader_framebuffer_fetch_non_coherent;
    DEPTH_LAYOUT: 420, NEVER, ARB_conservative_depth, AMD_conservative_depth;
}

impl Feature {
    /// What a shader needs for the feature, such as `GLSL 4.00 or GL_ARB_gpu_shader_fp64`.
    /// Empty if nothing brings it to the language in question.
    pub(super) fn requirements(self, dialect: &Dialect) -> String {
        let (es, is_vulkan) = (dialect.es, dialect.is_vulkan());
        let version = if es { self.es } else { self.desktop };
        let version = (version != NEVER).then(|| version_name(version, es));
        let extensions = self
            .extensions
            .iter()
            .filter(|&&extension| match extension {
                // Its parts are named instead.
                EXT_shader_explicit_arithmetic_types => false,
                // The shader may have been given the wrong API.
                KHR_vulkan_glsl => true,
                _ => extension.exists_in(es, is_vulkan),
            });
        let all: Vec<_> = version
            .into_iter()
            .chain(extensions.map(|e| e.name().into()))
            .collect();
        all.join(" or ")
    }
}
