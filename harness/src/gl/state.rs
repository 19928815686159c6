//! The part of GL's state that is plain values.

use rustc_hash::FxHashMap;
use snout_compiler::reflection::LightField;
use snout_compiler::{Api, Variant, limits};
use snout_device::{CullMode, PolygonMode, TessLevels, Viewport};

use super::matrix::Matrix;
use super::output::OutputState;
use super::script::command::{Capability, Setting};
use crate::session::Rgba;

#[derive(Clone, Debug)]
pub(super) struct State {
    /// `clear` touches only the buffers whose value was set.
    pub(super) clear_color: Option<Rgba>,
    pub(super) clear_depth: Option<f32>,
    pub(super) clear_stencil: Option<u8>,
    /// No command sets the model-view matrix to anything but the identity.
    pub(super) projection: Matrix,
    pub(super) viewports: [Viewport; limits::MAX_VIEWPORTS as usize],
    /// With no bit set there is one view, and no multiview.
    pub(super) view_mask: u32,
    pub(super) patch_vertices: u32,
    pub(super) default_levels: TessLevels,
    pub(super) clip_planes: [[f32; 4]; limits::MAX_CLIP_PLANES as usize],
    pub(super) color: Rgba,
    pub(super) tex_coords: [[f32; 4]; limits::MAX_TEXTURE_COORDS as usize],
    pub(super) depth_clamp: bool,
    culls: bool,
    culled_faces: CullMode,
    pub(super) front_clockwise: bool,
    pub(super) provoking_first: bool,
    /// That of front faces, and that of back faces.
    pub(super) polygon_modes: [PolygonMode; 2],
    pub(super) line_width: f32,
    restarts: bool,
    restarts_at_fixed_index: bool,
    restart_index: u32,
    pub(super) seamless_cubes: bool,
    pub(super) output: OutputState,
    /// That of the workgroups of the dispatch that is under way.
    pub(super) group_size: [u32; 3],
    /// The properties of lights that a command has set.
    pub(super) lights: FxHashMap<(u8, LightField), [f32; 4]>,
    /// The state that the shaders' code depends on.
    pub(super) variant: Variant,
}

/// The variant for GL's initial state.
pub(crate) fn initial_variant(api: Api) -> Variant {
    let mut variant = Variant::default();
    variant.clamp_vertex_color = api == Api::Compatibility;
    variant.fixed_point_size = !matches!(api, Api::Es | Api::Vulkan);
    if api == Api::Vulkan {
        // Every distance that a shader writes clips.
        variant.clip_planes = u8::MAX;
    }
    variant.draw_buffers = 1;
    variant.ignore_sample_mask = api != Api::Vulkan;
    variant
}

impl State {
    pub(super) fn new(api: Api, [width, height]: [u32; 2]) -> Self {
        State {
            clear_color: None,
            clear_depth: None,
            clear_stencil: None,
            projection: Matrix::IDENTITY,
            viewports: [Viewport::new(0.0, 0.0, width as f32, height as f32); _],
            view_mask: 0,
            patch_vertices: 3,
            default_levels: TessLevels::default(),
            clip_planes: Default::default(),
            color: [1.0; 4],
            tex_coords: [[0.0, 0.0, 0.0, 1.0]; _],
            depth_clamp: false,
            culls: false,
            culled_faces: CullMode::Back,
            front_clockwise: false,
            provoking_first: false,
            polygon_modes: [PolygonMode::Fill; 2],
            line_width: 1.0,
            restarts: false,
            restarts_at_fixed_index: false,
            restart_index: 0,
            seamless_cubes: false,
            output: OutputState::new(api, [width, height]),
            group_size: [1; 3],
            lights: FxHashMap::default(),
            variant: initial_variant(api),
        }
    }

    pub(super) fn set(&mut self, setting: Setting, [width, height]: [u32; 2]) {
        match setting {
            Setting::ClearColor(color) => self.clear_color = Some(color),
            Setting::ClearDepth(depth) => self.clear_depth = Some(depth),
            Setting::ClearStencil(index) => self.clear_stencil = Some(index),
            Setting::Output(setting) => self.output.set(setting),
            Setting::Ortho(sides) => {
                let whole = [0.0, width as f32, 0.0, height as f32];
                self.projection = Matrix::ortho(sides.unwrap_or(whole));
            }
            Setting::Frustum(planes) => {
                self.projection = Matrix::frustum(planes).unwrap_or(Matrix::IDENTITY);
            }
            Setting::Enable(capability, on) => self.enable(capability, on),
            Setting::FlatShading(flat) => self.variant.flat_shading = flat,
            Setting::ClipPlane(index, plane) => self.clip_planes[usize::from(index)] = plane,
            Setting::Color(color) => self.color = color,
            Setting::TexCoord(unit, value) => self.tex_coords[usize::from(unit)] = value,
            Setting::ProvokingFirst(first) => self.provoking_first = first,
            Setting::DepthRange(range) => {
                for viewport in &mut self.viewports {
                    [viewport.min_depth, viewport.max_depth] = range;
                }
            }
            Setting::LineWidth(width) => self.line_width = width,
            Setting::RestartIndex(index) => self.restart_index = index,
            Setting::CullFace(faces) => self.culled_faces = faces,
            Setting::FrontClockwise(clockwise) => self.front_clockwise = clockwise,
            Setting::PolygonMode(modes) => {
                for (mode, new) in self.polygon_modes.iter_mut().zip(modes) {
                    *mode = new.unwrap_or(*mode);
                }
            }
            Setting::Light(index, field, value) => _ = self.lights.insert((index, field), value),
            Setting::Viewport(index, rect) => {
                let viewport = &mut self.viewports[usize::from(index)];
                [viewport.x, viewport.y, viewport.width, viewport.height] = rect;
            }
            Setting::ViewMask(mask) => self.view_mask = mask,
            Setting::PatchVertices(count) => self.patch_vertices = count,
            Setting::DefaultOuterLevels(levels) => self.default_levels.outer = levels,
            Setting::DefaultInnerLevels(levels) => self.default_levels.inner = levels,
        }
    }

    fn enable(&mut self, capability: Capability, on: bool) {
        match capability {
            Capability::ClipPlane(index) => {
                self.variant.clip_planes &= !(1 << index);
                self.variant.clip_planes |= u8::from(on) << index;
            }
            Capability::TwoSidedColor => self.variant.two_sided = on,
            Capability::ProgramPointSize => self.variant.fixed_point_size = !on,
            Capability::DepthClamp => self.depth_clamp = on,
            Capability::CullFace => self.culls = on,
            Capability::Restart => self.restarts = on,
            Capability::RestartAtFixedIndex => self.restarts_at_fixed_index = on,
            Capability::SeamlessCubes => self.seamless_cubes = on,
        }
    }

    pub(super) fn cull_mode(&self) -> CullMode {
        if self.culls {
            self.culled_faces
        } else {
            CullMode::None
        }
    }

    /// The element that starts the primitives anew. Elements have 32 bits.
    pub(super) fn restart(&self) -> Option<u32> {
        let fixed = self.restarts_at_fixed_index.then_some(u32::MAX);
        fixed.or(self.restarts.then_some(self.restart_index))
    }
}
