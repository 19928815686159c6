//! The state of the tests and of blending, and what it makes of a draw.

use snout_compiler::{Api, limits};
use snout_device::{
    Blend, ColorState, Compare, DepthBias, DepthTest, Draw, LogicOp, PolygonMode, Rect,
    StencilFace, StencilTest,
};

use super::script::output::{ColorSetting, Operation, OutputSetting, StencilSetting};
use crate::session::Rgba;

const ATTACHMENTS: usize = limits::MAX_DRAW_BUFFERS as usize;

#[derive(Clone, Debug)]
pub(super) struct OutputState {
    /// A bit for each [`Operation`] that is on.
    enabled: u32,
    /// That of each viewport. No command tells them apart.
    scissors: [Rect; limits::MAX_VIEWPORTS as usize],
    sample_mask: u32,
    min_sample_shading: f32,
    polygon_offset: DepthBias,
    pub(super) depth: DepthTest,
    depth_bounds: [f32; 2],
    pub(super) stencil: StencilTest,
    /// GL keeps an attachment's blend while blending is off.
    blends: [Blend; ATTACHMENTS],
    pub(super) colors: [ColorState; ATTACHMENTS],
    blend_color: Rgba,
    logic_op: LogicOp,
}

impl OutputState {
    pub(super) fn new(api: Api, [width, height]: [u32; 2]) -> Self {
        let always_converts = matches!(api, Api::Es | Api::Vulkan);
        OutputState {
            enabled: u32::from(always_converts) << Operation::Srgb as u32,
            scissors: [Rect::new(0, 0, width, height); _],
            sample_mask: u32::MAX,
            min_sample_shading: 0.0,
            polygon_offset: DepthBias::default(),
            depth: DepthTest::new(Compare::Less),
            depth_bounds: [0.0, 1.0],
            stencil: StencilTest::default(),
            blends: Default::default(),
            colors: Default::default(),
            blend_color: [0.0; 4],
            logic_op: LogicOp::Copy,
        }
    }

    pub(super) fn is_on(&self, operation: Operation) -> bool {
        (self.enabled >> operation as u32) & 1 != 0
    }

    /// The pixels that may change, if the scissor test is on.
    pub(super) fn scissor(&self) -> Option<Rect> {
        self.is_on(Operation::Scissor).then_some(self.scissors[0])
    }

    pub(super) fn set(&mut self, setting: OutputSetting) {
        match setting {
            OutputSetting::Enable(operation, on) => {
                self.enabled &= !(1 << operation as u32);
                self.enabled |= u32::from(on) << operation as u32;
            }
            OutputSetting::Scissor(rect) => self.scissors.fill(rect),
            OutputSetting::SampleMask(mask) => self.sample_mask = mask,
            OutputSetting::MinSampleShading(share) => self.min_sample_shading = share,
            OutputSetting::PolygonOffset([slope, constant, clamp]) => {
                self.polygon_offset = DepthBias {
                    constant,
                    clamp,
                    slope,
                };
            }
            OutputSetting::DepthFunc(compare) => self.depth.compare = compare,
            OutputSetting::DepthMask(write) => self.depth.write = write,
            OutputSetting::DepthBounds(bounds) => self.depth_bounds = bounds,
            OutputSetting::Stencil(chosen, setting) => {
                let faces = [&mut self.stencil.front, &mut self.stencil.back];
                for (face, _) in faces.into_iter().zip(chosen).filter(|it| it.1) {
                    set_stencil(face, setting);
                }
            }
            OutputSetting::Color(Some(attachment), setting) => {
                self.set_color(attachment.into(), setting);
            }
            OutputSetting::Color(None, setting) => {
                (0..ATTACHMENTS).for_each(|attachment| self.set_color(attachment, setting));
            }
            OutputSetting::BlendColor(color) => self.blend_color = color,
            OutputSetting::LogicOp(op) => self.logic_op = op,
        }
    }

    fn set_color(&mut self, attachment: usize, setting: ColorSetting) {
        let blend = &mut self.blends[attachment];
        let state = &mut self.colors[attachment];
        let mut is_blended = state.blend.is_some();
        match setting {
            ColorSetting::Blend(on) => is_blended = on,
            ColorSetting::Factors([color, alpha]) => {
                [blend.color.src, blend.color.dst] = color;
                [blend.alpha.src, blend.alpha.dst] = alpha;
            }
            ColorSetting::Equations(ops) => [blend.color.op, blend.alpha.op] = ops,
            ColorSetting::WriteMask(mask) => state.write_mask = mask,
        }
        state.blend = is_blended.then_some(*blend);
    }

    /// Sets this part of a draw's state, once the draw has its polygon mode.
    pub(super) fn apply<'d>(&'d self, draw: &mut Draw<'d>, samples: u32) {
        let is_on = |operation| self.is_on(operation);
        draw.rasterizer_discard = is_on(Operation::RasterizerDiscard);
        let offset = match draw.polygon_mode {
            PolygonMode::Fill => Operation::PolygonOffsetFill,
            PolygonMode::Line => Operation::PolygonOffsetLine,
            PolygonMode::Point => Operation::PolygonOffsetPoint,
        };
        draw.depth_bias = is_on(offset).then_some(self.polygon_offset);
        if is_on(Operation::Scissor) {
            draw.scissors = &self.scissors;
        }
        // With one sample GL leaves out all that is about samples.
        if samples > 1 {
            if is_on(Operation::SampleMask) {
                draw.sample_mask = self.sample_mask;
            }
            let shaded = self.min_sample_shading * samples as f32;
            draw.sample_shading = is_on(Operation::SampleShading) && shaded > 1.0;
            draw.alpha_to_coverage = is_on(Operation::AlphaToCoverage);
            draw.alpha_to_one = is_on(Operation::AlphaToOne);
        }
        draw.depth_bounds = is_on(Operation::DepthBounds).then_some(self.depth_bounds);
        draw.stencil_test = is_on(Operation::Stencil).then_some(self.stencil);
        draw.depth_test = is_on(Operation::Depth).then_some(self.depth);
        draw.color_states = &self.colors;
        draw.blend_constants = self.blend_color;
        draw.logic_op = is_on(Operation::Logic).then_some(self.logic_op);
        draw.raw_srgb = !is_on(Operation::Srgb);
    }
}

fn set_stencil(face: &mut StencilFace, setting: StencilSetting) {
    match setting {
        StencilSetting::Func(compare, reference, mask) => {
            face.compare = compare;
            face.reference = reference;
            face.compare_mask = mask;
        }
        StencilSetting::Ops(ops) => [face.fail, face.depth_fail, face.pass] = ops,
        StencilSetting::WriteMask(mask) => face.write_mask = mask,
    }
}
