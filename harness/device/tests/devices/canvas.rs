//! Small images to draw to and read back, on any device.

use snout_device::{
    Color, Device, Draw, Format, ImageDesc, ImageView, Rect, Result, ShaderId, Stage, Topology,
    Viewport,
};

use crate::interface::shader;

pub(crate) const SIDE: u32 = 8;

/// The position of a vertex of one triangle that covers the image, and faces the back.
pub(crate) const COVER: &str = "vec2(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1)";

/// One layer of an image.
#[derive(Clone, Copy)]
pub(crate) struct Canvas {
    pub(crate) view: ImageView,
    pub(crate) format: Format,
}

impl Canvas {
    pub(crate) const RECT: Rect = Rect {
        x: 0,
        y: 0,
        width: SIDE,
        height: SIDE,
    };

    pub(crate) fn new(device: &mut dyn Device, format: Format) -> Self {
        Self::with(device, format, |_| {}).unwrap()
    }

    pub(crate) fn with(
        device: &mut dyn Device,
        format: Format,
        change: impl FnOnce(&mut ImageDesc),
    ) -> Result<Self> {
        let mut desc = ImageDesc::new(format, SIDE, SIDE);
        change(&mut desc);
        let view = device.create_image(&desc)?.into();
        Ok(Self { view, format })
    }

    pub(crate) fn layer(mut self, layer: u32) -> Self {
        self.view.layer = layer;
        self
    }

    pub(crate) fn clear(self, device: &mut dyn Device, color: Color) -> Self {
        device.clear(self.view, Self::RECT, color).unwrap();
        self
    }

    /// Draws with this as the only colour attachment.
    pub(crate) fn try_draw(self, device: &mut dyn Device, draw: &Draw<'_>) -> Result<()> {
        let attachments = [Some(self.view)];
        let mut draw = draw.clone();
        draw.color_attachments = &attachments;
        device.draw(&draw)
    }

    #[track_caller]
    pub(crate) fn draw(self, device: &mut dyn Device, draw: &Draw<'_>) -> Self {
        self.try_draw(device, draw).unwrap();
        self
    }

    /// Row by row.
    pub(crate) fn texels(self, device: &mut dyn Device) -> Vec<Color> {
        let mut texels = vec![Color::default(); (SIDE * SIDE) as usize];
        let read = device.read_image(self.view, Self::RECT, &mut |patch| {
            for y in patch.rect.y..patch.rect.y + patch.rect.height {
                let row = &mut texels[(y * SIDE + patch.rect.x) as usize..];
                row[..patch.rect.width as usize].fill(self.format.decode(patch.texel));
            }
        });
        read.unwrap();
        texels
    }

    /// The colour that every texel has.
    #[track_caller]
    pub(crate) fn solid(self, device: &mut dyn Device) -> Color {
        let texels = self.texels(device);
        assert!(texels.iter().all(|&it| it == texels[0]), "{texels:?}");
        texels[0]
    }

    /// Checks the first channel of each texel, given its column and row.
    #[track_caller]
    pub(crate) fn check(self, device: &mut dyn Device, expected: impl Fn(u32, u32) -> u32) {
        let found: Vec<u32> = self.texels(device).iter().map(|it| it.0[0]).collect();
        let expected = (0..SIDE * SIDE).map(|at| expected(at % SIDE, at / SIDE));
        assert_eq!(found, expected.collect::<Vec<_>>());
    }
}

/// A draw of the whole canvas.
pub(crate) fn draw_with(
    device: &mut dyn Device,
    vertex: &str,
    fragment: &str,
    topology: Topology,
    count: u32,
) -> Draw<'static> {
    let vertex: ShaderId = shader(device, Stage::Vertex, vertex);
    let viewport = Viewport::new(0.0, 0.0, SIDE as f32, SIDE as f32);
    let mut draw = Draw::new(vertex, topology, count, viewport);
    draw.fragment_shader = Some(shader(device, Stage::Fragment, fragment));
    draw
}

/// A draw of the [`COVER`], at this depth.
pub(crate) fn cover(device: &mut dyn Device, depth: &str, fragment: &str) -> Draw<'static> {
    let vertex =
        format!("void main() {{ vec2 at = {COVER}; gl_Position = vec4(at, {depth}, 1); }}");
    draw_with(device, &vertex, fragment, Topology::TriangleList, 3)
}

#[track_caller]
pub(crate) fn assert_near(found: [f32; 4], expected: [f32; 4], tolerance: f32, case: &str) {
    let is_near = (0..4).all(|it| (found[it] - expected[it]).abs() <= tolerance);
    assert!(is_near, "{case}: {found:?} instead of {expected:?}");
}
