//! Sending each primitive to the layer and the viewport that its provoking vertex names.

use smallvec::SmallVec;
use spirv::BuiltIn;

use super::assemble::Primitive;
use super::vertex::Vertices;
use crate::cpu::bytecode::{Program, Slot};
use crate::{Draw, ImageView};

/// Where a primitive is drawn. The default is where the draw's own state points.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Route {
    layer: u32,
    viewport: usize,
}

/// The outputs that choose a route.
pub(super) struct Router {
    layer: Option<usize>,
    viewport: Option<usize>,
    /// The layer of every primitive of a draw with views.
    view: Option<u32>,
    last_layer: u32,
    last_viewport: usize,
}

impl Router {
    pub(super) fn new(draw: &Draw<'_>, program: &Program, view: u32) -> Self {
        Self {
            layer: program.output(Slot::BuiltIn(BuiltIn::Layer, 0)),
            viewport: program.output(Slot::BuiltIn(BuiltIn::ViewportIndex, 0)),
            view: (draw.view_mask != 0).then_some(view),
            last_layer: draw.layers.saturating_sub(1),
            last_viewport: draw.more_viewports.len(),
        }
    }

    /// Numbers out of range are undefined. Here they mean the last layer and the first viewport.
    pub(super) fn route(&self, primitive: &Primitive, vertices: &Vertices) -> Route {
        let output = |output| vertices.word(primitive.provoking, output);
        let viewport = output(self.viewport) as usize;
        Route {
            layer: self
                .view
                .unwrap_or_else(|| output(self.layer).min(self.last_layer)),
            viewport: if viewport > self.last_viewport {
                0
            } else {
                viewport
            },
        }
    }
}

impl Route {
    /// Calls `then` with a draw that has only this layer and viewport.
    pub(super) fn follow<T>(self, draw: &Draw<'_>, then: impl FnOnce(&Draw<'_>) -> T) -> T {
        if self == Self::default() {
            return then(draw);
        }
        let in_layer = |mut view: ImageView| {
            view.layer = view.layer.saturating_add(self.layer);
            view
        };
        let colors = draw.color_attachments.iter();
        let colors: SmallVec<[_; 8]> = colors.map(|view| view.map(in_layer)).collect();
        let mut inputs: SmallVec<[_; 8]> = draw.input_attachments.into();
        for view in inputs.iter_mut().flatten() {
            view.base_layer = view.base_layer.saturating_add(self.layer);
        }
        let mut routed = draw.clone();
        routed.color_attachments = &colors;
        routed.depth_stencil_attachment = draw.depth_stencil_attachment.map(in_layer);
        routed.input_attachments = &inputs;
        if let Some(index) = self.viewport.checked_sub(1) {
            routed.viewport = draw.more_viewports[index];
            routed.scissors = draw.scissors.get(self.viewport..).unwrap_or_default();
        }
        then(&routed)
    }
}
