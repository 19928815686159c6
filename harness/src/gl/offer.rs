//! The GL that snout offers, and whether that meets a test's requirements.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use snout_compiler::{Api, glsl_extensions, limits};

use super::script::{Condition, GlslVersion, RequiredApi};
use crate::session::{Comparison, Located};

const DESKTOP_VERSION: u32 = 46;
const ES_VERSION: u32 = 32;
const DESKTOP_GLSL: u32 = 460;
const ES_GLSL: u32 = 320;

/// From these versions on, piglit asks for a core context.
const FIRST_CORE_VERSION: u32 = 31;
const CORE_GLSL: &[u32] = &[140, 150, 330, 400, 410, 420, 430, 440, 450, 460];

const SUBGROUP_SIZE: &str = "GL_SUBGROUP_SIZE_KHR";
/// The most common ones come first.
const SUBGROUP_SIZES: [u32; 6] = [32, 16, 64, 8, 4, 128];

/// The desktop extensions that add nothing to the language. The compiler lists the others.
const API_EXTENSIONS: &[&str] = &[
    "GL_ARB_ES2_compatibility",
    "GL_ARB_ES3_compatibility",
    "GL_ARB_base_instance",
    "GL_ARB_blend_func_extended",
    "GL_ARB_depth_clamp",
    "GL_ARB_depth_texture",
    "GL_ARB_draw_buffers_blend",
    "GL_ARB_draw_elements_base_vertex",
    "GL_ARB_fragment_program",
    "GL_ARB_fragment_program_shadow",
    "GL_ARB_fragment_shader",
    "GL_ARB_framebuffer_object",
    "GL_ARB_framebuffer_sRGB",
    "GL_ARB_get_program_binary",
    "GL_ARB_gl_spirv",
    "GL_ARB_half_float_vertex",
    "GL_ARB_polygon_offset_clamp",
    "GL_ARB_program_interface_query",
    "GL_ARB_provoking_vertex",
    "GL_ARB_seamless_cube_map",
    "GL_ARB_shader_objects",
    "GL_ARB_shading_language_100",
    "GL_ARB_shadow",
    "GL_ARB_spirv_extensions",
    "GL_ARB_texture_border_clamp",
    "GL_ARB_texture_cube_map",
    "GL_ARB_texture_float",
    "GL_ARB_texture_mirror_clamp_to_edge",
    "GL_ARB_texture_mirrored_repeat",
    "GL_ARB_texture_non_power_of_two",
    "GL_ARB_texture_rg",
    "GL_ARB_texture_storage",
    "GL_ARB_texture_swizzle",
    "GL_ARB_transform_feedback3",
    "GL_ARB_vertex_program",
    "GL_ARB_vertex_shader",
    "GL_EXT_depth_bounds_test",
    "GL_EXT_framebuffer_object",
    "GL_EXT_provoking_vertex",
    "GL_EXT_shadow_funcs",
    "GL_EXT_texture3D",
    "GL_EXT_texture_buffer_object",
    "GL_EXT_texture_integer",
    "GL_EXT_texture_sRGB",
    "GL_EXT_texture_swizzle",
    "GL_EXT_transform_feedback",
    "GL_KHR_shader_subgroup",
];

/// The kind of context that piglit would make for a script with these conditions.
pub(crate) fn api_for(conditions: &[Located<Condition<'_>>]) -> Api {
    let mut api = Api::Compatibility;
    for condition in conditions {
        match condition.value {
            Condition::Glsl(GlslVersion { es: true, .. }) | Condition::Gl(RequiredApi::Es, ..) => {
                return Api::Es;
            }
            Condition::Gl(RequiredApi::Compatibility, ..) => return Api::Compatibility,
            Condition::Gl(RequiredApi::Core, ..) | Condition::SpirV => api = Api::Core,
            Condition::Gl(_, Comparison::Less | Comparison::LessOrEqual, _) => {}
            Condition::Gl(_, _, FIRST_CORE_VERSION..) => api = Api::Core,
            Condition::Glsl(version) if CORE_GLSL.contains(&version.number) => api = Api::Core,
            _ => {}
        }
    }
    api
}

/// The first condition that a context does not meet, as the reason for a skip.
pub(crate) fn unmet(api: Api, conditions: &[Located<Condition<'_>>]) -> Option<Located<String>> {
    // The script of a Vulkan program may ask for what a core context has.
    let api = if api == Api::Vulkan { Api::Core } else { api };
    let hidden = FxHashSet::from_iter(hidden(conditions));
    let has_subgroup_size = subgroup_size(conditions, None).is_some();
    conditions.iter().find_map(|condition| {
        let need = unmet_need(api, condition.value, &hidden, has_subgroup_size)?;
        Some(Located::new(condition.line, format!("requires {need}")))
    })
}

/// The extensions that the compiler is to hide, because a test needs a GL without them.
pub(crate) fn hidden<'a>(conditions: &[Located<Condition<'a>>]) -> Vec<&'a str> {
    let absent = |condition: &Located<Condition<'a>>| match condition.value {
        Condition::Extension { name, present } => (!present).then_some(name),
        _ => None,
    };
    conditions.iter().filter_map(absent).collect()
}

/// The subgroup size for a run: `preferred`, unless the conditions ask for another.
pub(crate) fn subgroup_size(
    conditions: &[Located<Condition<'_>>],
    preferred: Option<u32>,
) -> Option<u32> {
    let bounds = conditions.iter().filter_map(|it| match it.value {
        Condition::Limit(SUBGROUP_SIZE, comparison, value) => Some((comparison, value)),
        _ => None,
    });
    if bounds.clone().next().is_none() {
        return preferred;
    }
    let fits = |&size: &u32| {
        bounds
            .clone()
            .all(|(is, value)| is.holds(size.into(), value))
    };
    preferred.into_iter().chain(SUBGROUP_SIZES).find(fits)
}

/// `hidden` and `has_subgroup_size` say what all the conditions come to together.
fn unmet_need(
    api: Api,
    condition: Condition<'_>,
    hidden: &FxHashSet<&str>,
    has_subgroup_size: bool,
) -> Option<String> {
    let is_es = api == Api::Es;
    match condition {
        Condition::Glsl(version) => {
            let offered = if is_es { ES_GLSL } else { DESKTOP_GLSL };
            (version.es != is_es || version.number > offered).then(|| version.to_string())
        }
        Condition::Gl(wanted, comparison, version) => {
            let (name, is_that_api, offered) = match wanted {
                RequiredApi::Es => ("GL ES", is_es, ES_VERSION),
                RequiredApi::Desktop => ("GL", !is_es, DESKTOP_VERSION),
                RequiredApi::Core => ("GL CORE", api == Api::Core, DESKTOP_VERSION),
                RequiredApi::Compatibility => {
                    ("GL COMPAT", api == Api::Compatibility, DESKTOP_VERSION)
                }
            };
            let is_met = is_that_api && comparison.holds(offered, version);
            (!is_met).then(|| format!("{name} {comparison} {}.{}", version / 10, version % 10))
        }
        Condition::Extension { name, present } => match (present, has_extension(api, name)) {
            (true, false) => Some(name.to_owned()),
            // Only the language can be without an extension that snout has.
            (false, true) if API_EXTENSIONS.contains(&name) => Some(format!("a GL without {name}")),
            (true, true) if hidden.contains(name) => {
                Some(format!("a GL both with and without {name}"))
            }
            _ => None,
        },
        Condition::Limit(SUBGROUP_SIZE, comparison, value) => {
            (!has_subgroup_size).then(|| format!("{SUBGROUP_SIZE} {comparison} {value}"))
        }
        Condition::Limit(name, comparison, value) => {
            let Some(offered) = limits::by_gl_name(name) else {
                return Some(format!("{name}, which snout does not have"));
            };
            (!comparison.holds(offered.into(), value))
                .then(|| format!("{name} {comparison} {value}, and it is {offered}"))
        }
        Condition::SpirV => is_es.then(|| "GL_ARB_gl_spirv".to_owned()),
        Condition::ForcedGlsl => Some("a run that is forced from SPIR-V to GLSL".to_owned()),
    }
}

fn has_extension(api: Api, name: &str) -> bool {
    static OFFERED: LazyLock<FxHashSet<(Api, &str)>> = LazyLock::new(|| {
        let of = |api: Api| {
            let own = API_EXTENSIONS
                .iter()
                .copied()
                .filter(move |_| api != Api::Es);
            glsl_extensions(api).chain(own).map(move |name| (api, name))
        };
        [Api::Compatibility, Api::Core, Api::Es]
            .into_iter()
            .flat_map(of)
            .collect()
    });
    OFFERED.contains(&(api, name))
}
