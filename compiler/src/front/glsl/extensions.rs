//! The one table of the extensions that `#extension` accepts, and in which contexts.

use crate::front::source::Api;

/// The contexts that offer an extension.
#[derive(Clone, Copy, Debug)]
enum Offer {
    Desktop,
    Compatibility,
    /// ES shaders of at least this version.
    Es(u16),
    /// Desktop, and ES shaders of at least this version.
    Both(u16),
    /// Units that are files, in any context.
    Files,
    /// Programs for Vulkan.
    Vulkan,
}

macro_rules! extensions {
    ($($name:ident: $offer:expr,)*) => {
        /// An extension of the language, named as in GLSL without `GL_`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(non_camel_case_types, reason = "these are the registry's names")]
        pub(crate) enum Extension {
            $($name,)*
        }

        const TABLE: &[(Extension, &str, Offer)] = {
            use Offer::*;
            &[$((Extension::$name, concat!("GL_", stringify!($name)), $offer),)*]
        };

        impl Extension {
            pub(crate) fn from_name(name: &str) -> Option<Extension> {
                match name.strip_prefix("GL_")? {
                    $(stringify!($name) => Some(Extension::$name),)*
                    _ => None,
                }
            }
        }
    };
}

extensions! {
    AMD_conservative_depth: Desktop,
    AMD_gpu_shader_half_float: Desktop,
    AMD_gpu_shader_int16: Desktop,
    AMD_shader_stencil_export: Desktop,
    AMD_shader_trinary_minmax: Desktop,
    AMD_texture_texture4: Desktop,
    AMD_vertex_shader_layer: Desktop,
    AMD_vertex_shader_viewport_index: Desktop,
    ANDROID_extension_pack_es31a: Es(310),
    ARB_ES3_1_compatibility: Desktop,
    ARB_arrays_of_arrays: Desktop,
    ARB_compatibility: Compatibility,
    ARB_compute_shader: Desktop,
    ARB_compute_variable_group_size: Desktop,
    ARB_conservative_depth: Desktop,
    ARB_cull_distance: Desktop,
    ARB_derivative_control: Desktop,
    ARB_draw_buffers: Desktop,
    ARB_draw_instanced: Desktop,
    ARB_enhanced_layouts: Desktop,
    ARB_explicit_attrib_location: Desktop,
    ARB_explicit_uniform_location: Desktop,
    ARB_fragment_coord_conventions: Desktop,
    ARB_fragment_layer_viewport: Desktop,
    ARB_fragment_shader_interlock: Desktop,
    ARB_gpu_shader5: Desktop,
    ARB_gpu_shader_fp64: Desktop,
    ARB_gpu_shader_int64: Desktop,
    ARB_sample_shading: Desktop,
    ARB_separate_shader_objects: Desktop,
    ARB_shader_atomic_counter_ops: Desktop,
    ARB_shader_atomic_counters: Desktop,
    ARB_shader_ballot: Desktop,
    ARB_shader_bit_encoding: Desktop,
    ARB_shader_clock: Desktop,
    ARB_shader_draw_parameters: Desktop,
    ARB_shader_group_vote: Desktop,
    ARB_shader_image_load_store: Desktop,
    ARB_shader_image_size: Desktop,
    ARB_shader_precision: Desktop,
    ARB_shader_stencil_export: Desktop,
    ARB_shader_storage_buffer_object: Desktop,
    ARB_shader_subroutine: Desktop,
    ARB_shader_texture_image_samples: Desktop,
    ARB_shader_texture_lod: Desktop,
    ARB_shader_viewport_layer_array: Desktop,
    ARB_shading_language_420pack: Desktop,
    ARB_shading_language_include: Desktop,
    ARB_shading_language_packing: Desktop,
    ARB_tessellation_shader: Desktop,
    ARB_texture_cube_map_array: Desktop,
    ARB_texture_gather: Desktop,
    ARB_texture_multisample: Desktop,
    ARB_texture_query_levels: Desktop,
    ARB_texture_query_lod: Desktop,
    ARB_texture_rectangle: Desktop,
    ARB_uniform_buffer_object: Desktop,
    ARB_vertex_attrib_64bit: Desktop,
    ARB_viewport_array: Desktop,
    EXT_buffer_reference: Both(310),
    EXT_buffer_reference2: Both(310),
    EXT_buffer_reference_uvec2: Both(310),
    EXT_clip_cull_distance: Es(300),
    EXT_control_flow_attributes: Both(310),
    EXT_control_flow_attributes2: Both(310),
    EXT_debug_printf: Vulkan,
    EXT_demote_to_helper_invocation: Both(310),
    EXT_draw_buffers: Es(100),
    EXT_frag_depth: Es(100),
    EXT_fragment_shader_barycentric: Both(310),
    EXT_geometry_point_size: Es(310),
    EXT_geometry_shader: Es(310),
    EXT_gpu_shader4: Compatibility,
    EXT_gpu_shader5: Es(310),
    EXT_integer_dot_product: Both(310),
    EXT_maximal_reconvergence: Both(310),
    EXT_multiview: Vulkan,
    EXT_nonuniform_qualifier: Vulkan,
    EXT_null_initializer: Vulkan,
    EXT_primitive_bounding_box: Es(310),
    EXT_samplerless_texture_functions: Vulkan,
    EXT_scalar_block_layout: Vulkan,
    EXT_separate_shader_objects: Es(100),
    EXT_shader_16bit_storage: Both(310),
    EXT_shader_8bit_storage: Both(310),
    EXT_shader_atomic_float: Both(310),
    EXT_shader_atomic_float2: Both(310),
    EXT_shader_atomic_int64: Both(310),
    EXT_shader_explicit_arithmetic_types: Both(310),
    EXT_shader_explicit_arithmetic_types_float16: Both(310),
    EXT_shader_explicit_arithmetic_types_float32: Both(310),
    EXT_shader_explicit_arithmetic_types_float64: Both(310),
    EXT_shader_explicit_arithmetic_types_int16: Both(310),
    EXT_shader_explicit_arithmetic_types_int32: Both(310),
    EXT_shader_explicit_arithmetic_types_int64: Both(310),
    EXT_shader_explicit_arithmetic_types_int8: Both(310),
    EXT_shader_framebuffer_fetch: Both(100),
    EXT_shader_framebuffer_fetch_non_coherent: Both(100),
    EXT_shader_image_load_formatted: Desktop,
    EXT_shader_implicit_conversions: Es(310),
    EXT_shader_integer_mix: Both(300),
    EXT_shader_io_blocks: Es(310),
    EXT_shader_samples_identical: Both(310),
    EXT_shader_subgroup_extended_types_float16: Both(310),
    EXT_shader_subgroup_extended_types_int16: Both(310),
    EXT_shader_subgroup_extended_types_int64: Both(310),
    EXT_shader_subgroup_extended_types_int8: Both(310),
    EXT_shader_texture_lod: Es(100),
    EXT_shared_memory_block: Vulkan,
    EXT_subgroup_uniform_control_flow: Both(310),
    EXT_terminate_invocation: Both(310),
    EXT_tessellation_point_size: Es(310),
    EXT_tessellation_shader: Es(310),
    EXT_texture_array: Compatibility,
    EXT_texture_buffer: Es(310),
    EXT_texture_cube_map_array: Es(310),
    EXT_texture_shadow_lod: Both(300),
    GOOGLE_cpp_style_line_directive: Files,
    GOOGLE_include_directive: Files,
    INTEL_shader_atomic_float_minmax: Desktop,
    KHR_blend_equation_advanced: Both(300),
    KHR_compute_shader_derivatives: Both(310),
    KHR_memory_scope_semantics: Both(310),
    KHR_shader_subgroup_arithmetic: Both(310),
    KHR_shader_subgroup_ballot: Both(310),
    KHR_shader_subgroup_basic: Both(310),
    KHR_shader_subgroup_clustered: Both(310),
    KHR_shader_subgroup_quad: Both(310),
    KHR_shader_subgroup_rotate: Both(310),
    KHR_shader_subgroup_shuffle: Both(310),
    KHR_shader_subgroup_shuffle_relative: Both(310),
    KHR_shader_subgroup_vote: Both(310),
    KHR_vulkan_glsl: Vulkan,
    MESA_shader_integer_functions: Both(300),
    NV_compute_shader_derivatives: Both(320),
    NV_fragment_shader_barycentric: Both(310),
    NV_image_formats: Es(310),
    NV_shader_atomic_float: Desktop,
    NV_shader_atomic_int64: Desktop,
    OES_geometry_point_size: Es(310),
    OES_geometry_shader: Es(310),
    OES_gpu_shader5: Es(310),
    OES_primitive_bounding_box: Es(310),
    OES_sample_variables: Es(300),
    OES_shader_image_atomic: Es(310),
    OES_shader_io_blocks: Es(310),
    OES_shader_multisample_interpolation: Es(300),
    OES_standard_derivatives: Es(100),
    OES_tessellation_point_size: Es(310),
    OES_tessellation_shader: Es(310),
    OES_texture_3D: Es(100),
    OES_texture_buffer: Es(310),
    OES_texture_cube_map_array: Es(310),
    OES_texture_storage_multisample_2d_array: Es(310),
    OES_viewport_array: Es(310),
    OVR_multiview: Both(300),
    OVR_multiview2: Both(300),
}

impl Extension {
    /// The name with `GL_`.
    pub(crate) fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub(crate) fn all() -> impl Iterator<Item = Extension> {
        TABLE.iter().map(|row| row.0)
    }

    /// Whether a shader may enable it. `api` is [`Api::Es`] for an ES shader in any context.
    pub(crate) fn is_offered(self, api: Api, version: u16) -> bool {
        match (TABLE[self as usize].2, api) {
            (Offer::Es(least) | Offer::Both(least), Api::Es) => version >= least,
            (Offer::Desktop | Offer::Both(_), Api::Core | Api::Compatibility) => true,
            (Offer::Compatibility, Api::Compatibility) => true,
            _ => false,
        }
    }

    pub(crate) fn is_for_files(self) -> bool {
        matches!(TABLE[self as usize].2, Offer::Files)
    }

    /// Whether a directive may name it in a program for Vulkan, and only there.
    pub(crate) fn is_for_vulkan(self) -> bool {
        matches!(TABLE[self as usize].2, Offer::Vulkan) && self != Self::KHR_vulkan_glsl
    }

    pub(crate) fn is_only_for_gl(self) -> bool {
        matches!(
            self,
            Self::ARB_compute_variable_group_size
                | Self::ARB_shader_subroutine
                | Self::EXT_shader_framebuffer_fetch
                | Self::EXT_shader_framebuffer_fetch_non_coherent
        )
    }

    /// Whether any context offers it to ES shaders, or else to desktop ones.
    pub(crate) fn exists_in(self, es: bool, is_vulkan: bool) -> bool {
        matches!(TABLE[self as usize].2, Offer::Vulkan) && is_vulkan
            || self.is_ever_offered(if es { Api::Es } else { Api::Compatibility })
    }

    fn is_ever_offered(self, api: Api) -> bool {
        self.is_offered(api, u16::MAX)
    }

    /// The extensions that enabling this one enables too.
    pub(crate) fn implies(self) -> &'static [Extension] {
        match self {
            Self::OES_geometry_shader | Self::OES_tessellation_shader => {
                &[Self::OES_shader_io_blocks]
            }
            Self::EXT_geometry_shader | Self::EXT_tessellation_shader => {
                &[Self::EXT_shader_io_blocks]
            }
            Self::EXT_shader_subgroup_extended_types_float16 => {
                &[Self::EXT_shader_explicit_arithmetic_types_float16]
            }
            Self::EXT_shader_subgroup_extended_types_int8 => {
                &[Self::EXT_shader_explicit_arithmetic_types_int8]
            }
            Self::EXT_shader_subgroup_extended_types_int16 => {
                &[Self::EXT_shader_explicit_arithmetic_types_int16]
            }
            Self::EXT_shader_subgroup_extended_types_int64 => {
                &[Self::EXT_shader_explicit_arithmetic_types_int64]
            }
            Self::ANDROID_extension_pack_es31a => &[
                Self::EXT_geometry_shader,
                Self::EXT_gpu_shader5,
                Self::EXT_primitive_bounding_box,
                Self::EXT_shader_io_blocks,
                Self::EXT_tessellation_shader,
                Self::EXT_texture_buffer,
                Self::EXT_texture_cube_map_array,
                Self::KHR_blend_equation_advanced,
                Self::OES_sample_variables,
                Self::OES_shader_image_atomic,
                Self::OES_shader_multisample_interpolation,
                Self::OES_texture_storage_multisample_2d_array,
            ],
            _ => &[],
        }
    }
}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExtensionSet([u64; TABLE.len().div_ceil(64)]);

impl ExtensionSet {
    pub(crate) fn contains(self, extension: Extension) -> bool {
        self.0[extension as usize / 64] >> (extension as usize % 64) & 1 != 0
    }

    pub(crate) fn set(&mut self, extension: Extension, present: bool) {
        let (word, bit) = (extension as usize / 64, extension as usize % 64);
        self.0[word] = self.0[word] & !(1 << bit) | u64::from(present) << bit;
    }
}

/// The names of the GLSL extensions that a context offers, such as `GL_ARB_gpu_shader5`.
pub fn glsl_extensions(api: Api) -> impl Iterator<Item = &'static str> {
    let offered = Extension::all().filter(move |e| e.is_ever_offered(api));
    offered.map(Extension::name)
}
