//! Draws. Every scene is drawn with and without the shortcuts, which must change nothing.

use std::sync::LazyLock;

use snout_device::cpu::CpuDevice;
use snout_device::{
    Attribute, Blend, BlendFactor, BlendOp, Color, ColorState, Compare, Counters, CullMode,
    DepthTest, Descriptor, Device, Draw, Equation, Format, FrontFace, ImageDesc, Indices, LogicOp,
    ProvokingVertex, Resource, Result, ShaderDesc, Stage, Topology, TripRange, Viewport,
};

use crate::support::{buffer, counting_loops, devices, glsl, optimised, words};
use crate::threads::alone_and_helped;

tests! {
    shortcuts_give_the_plain_paths_bytes_and_counts,
    shortcuts_merge_as_the_plain_path_does,
    each_interpolation_follows_its_formula,
    a_triangle_through_the_eye_is_clipped,
    clip_distances_cut_where_they_are_enabled,
    faces_are_told_apart_and_culled,
    the_nearest_fragment_wins,
    helper_lanes_give_derivatives_and_write_nothing,
    discard_ends_a_loop_and_is_counted_apart,
    lanes_that_part_in_a_loop_keep_their_pixels,
    points_are_squares,
    indices_pick_vertices,
}

const WIDTH: u32 = 50;
const HEIGHT: u32 = 40;
const PIXELS: u32 = WIDTH * HEIGHT;

/// The whole window, as a strip.
const WINDOW: [[f32; 4]; 4] = [
    [-1.0, -1.0, 0.0, 1.0],
    [1.0, -1.0, 0.0, 1.0],
    [-1.0, 1.0, 0.0, 1.0],
    [1.0, 1.0, 0.0, 1.0],
];

pub(crate) const VERTEX_SHADER: &str = "
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 color;
    layout(location = 0) out vec4 smooth_color;
    layout(location = 1) noperspective out vec4 linear_color;
    layout(location = 2) flat out vec4 flat_color;
    void main() {
        gl_Position = position;
        gl_PointSize = 4;
        gl_ClipDistance[0] = position.x;
        smooth_color = linear_color = flat_color = color;
    }";

static VERTEX: LazyLock<Vec<u32>> = LazyLock::new(|| glsl("vert", VERTEX_SHADER));

pub(crate) struct Scene {
    pub(crate) fragment: Vec<u32>,
    positions: Vec<[f32; 4]>,
    /// At first the positions again.
    colors: Vec<[f32; 4]>,
    indices: Option<(Vec<u32>, i32)>,
    format: Format,
    depth_test: Option<Compare>,
    color_state: ColorState,
    state: Box<dyn Fn(&mut Draw<'_>) + Sync>,
}

#[derive(PartialEq)]
pub(crate) struct Picture {
    pixels: Vec<Color>,
    /// What the fragment shader left in `tally`.
    tally: u32,
    counters: [Counters; 2],
}

impl Picture {
    fn at(&self, x: u32, y: u32) -> [f32; 4] {
        self.pixels[(y * WIDTH + x) as usize].floats()
    }

    /// Checks each pixel, given its centre.
    #[track_caller]
    fn check(&self, expected: impl Fn(f32, f32) -> [f32; 4]) {
        for (x, y) in (0..PIXELS).map(|at| (at % WIDTH, at / WIDTH)) {
            let found = self.at(x, y);
            let expected = expected(x as f32 + 0.5, y as f32 + 0.5);
            let is_near = found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-4);
            assert!(is_near, "at {x}, {y}: {found:?} instead of {expected:?}");
        }
    }
}

fn all(condition: bool) -> [f32; 4] {
    [condition.into(); 4]
}

impl Scene {
    /// A triangle strip, with GL's conventions and no clip distance.
    pub(crate) fn new(fragment: &str, positions: &[[f32; 4]]) -> Self {
        let declarations = "layout(location = 0) in vec4 smooth_color;
            layout(location = 1) noperspective in vec4 linear_color;
            layout(location = 2) flat in vec4 flat_color;
            layout(location = 0) out vec4 color;
            layout(binding = 0) buffer Tally { uint tally; };";
        Self {
            fragment: glsl("frag", &format!("{declarations}\n{fragment}")),
            positions: positions.to_vec(),
            colors: positions.to_vec(),
            indices: None,
            format: Format::Rgba32Float,
            depth_test: None,
            color_state: ColorState::default(),
            state: Box::new(|_| {}),
        }
    }

    pub(crate) fn draw_with(
        &self,
        device: &mut CpuDevice,
        vertex: &[u32],
        fragment: &[u32],
    ) -> Result<Picture> {
        let vertex = device.create_shader(&ShaderDesc::new(Stage::Vertex, vertex))?;
        let fragment = device.create_shader(&ShaderDesc::new(Stage::Fragment, fragment))?;
        let desc = ImageDesc::new(self.format, WIDTH, HEIGHT);
        let color = device.create_image(&desc)?.into();
        let depth = device
            .create_image(&ImageDesc::new(Format::Depth24Unorm, WIDTH, HEIGHT))?
            .into();
        device.clear(depth, desc.rect(), Color::from_floats([1.0; 4]))?;
        let tally = buffer(device, &[0]);
        let attributes = [(0, &self.positions), (1, &self.colors)].map(|(location, values)| {
            let bits: Vec<u32> = values
                .as_flattened()
                .iter()
                .map(|value| value.to_bits())
                .collect();
            Attribute::new(location, Format::Rgba32Float, buffer(device, &bits), 0, 16)
        });

        let viewport = Viewport::new(0.0, 0.0, WIDTH as f32, HEIGHT as f32);
        let descriptors = [Descriptor::new(0, 0, Resource::StorageBuffer(tally))];
        let attachments = [Some(color)];
        let mut draw = Draw::new(
            vertex,
            Topology::TriangleStrip,
            self.positions.len() as u32,
            viewport,
        );
        draw.fragment_shader = Some(fragment);
        draw.descriptors = &descriptors;
        draw.attributes = &attributes;
        draw.color_attachments = &attachments;
        draw.color_states = std::slice::from_ref(&self.color_state);
        draw.negative_one_to_one = true;
        draw.clip_distances = 0;
        draw.front_face = FrontFace::Clockwise;
        draw.provoking_vertex = ProvokingVertex::Last;
        draw.depth_stencil_attachment = Some(depth);
        draw.depth_test = self.depth_test.map(DepthTest::new);
        if let Some((indices, base)) = &self.indices {
            draw.indices = Some(Indices::new(buffer(device, indices), 32, *base));
            draw.count = indices.len() as u32;
        }
        (self.state)(&mut draw);
        device.draw(&draw)?;

        let mut pixels = vec![Color::default(); PIXELS as usize];
        device.read_image(color, desc.rect(), &mut |patch| {
            for y in patch.rect.y..patch.rect.y + patch.rect.height {
                let row = &mut pixels[(y * WIDTH + patch.rect.x) as usize..];
                row[..patch.rect.width as usize].fill(self.format.decode(patch.texel));
            }
        })?;
        let counters = [vertex, fragment].map(|shader| device.counters(shader).unwrap());
        Ok(Picture {
            pixels,
            tally: words(device.read_buffer(tally)?)[0],
            counters,
        })
    }

    #[track_caller]
    fn draw(&self) -> Picture {
        let draw = |device: &mut CpuDevice| {
            device.reset(&counting_loops());
            self.draw_with(device, &VERTEX, &self.fragment).unwrap()
        };
        let pictures = devices().map(|mut device| draw(&mut device));
        let mut pictures = pictures.chain([alone_and_helped(draw)]);
        let plain = pictures.next().unwrap();
        for picture in pictures {
            assert_eq!(picture.counters, plain.counters);
            assert!(
                picture == plain,
                "the pixels differ from those of the plain path"
            );
        }
        plain
    }
}

fn shortcuts_give_the_plain_paths_bytes_and_counts() {
    let mut scene = Scene::new(
        "void main() {
            color = linear_color + dFdx(smooth_color) + gl_FragCoord.zwzw / 8;
            for (float n = 0; n < flat_color.x * 5; n++) color *= gl_FrontFacing ? 0.9 : 0.7;
            if (flat_color.y > 0.8) discard;
        }",
        &[],
    );
    let mut random = fastrand::Rng::with_seed(5);
    let topologies = [
        Topology::TriangleStrip,
        Topology::TriangleFan,
        Topology::TriangleList,
        Topology::LineStrip,
        Topology::PointList,
    ];
    let mut executed = 0;
    for round in 0..600 {
        // Few coordinates and few colours make many rectangles, near misses and equal neighbours.
        let coordinates = [(); 4].map(|()| random.i32(-60..60) as f32 / 40.0);
        let palette = [(); 2].map(|()| [(); 4].map(|()| random.f32()));
        let position = |_| {
            [
                coordinates[random.usize(..2)],
                coordinates[random.usize(2..4)],
                0.0,
                1.0,
            ]
        };
        scene.positions = (0..9).map(position).collect();
        scene.positions[8] = [random.f32(), random.f32(), random.f32() * 3.0, 1.5];
        scene.colors = (0..9)
            .map(|_| palette[usize::from(random.u32(..6) == 0)])
            .collect();
        scene.format = [Format::Rgba8Unorm, Format::Rgba32Float, Format::Rg16Float][round % 3];
        scene.state = Box::new(move |draw| draw.topology = topologies[round % 5]);
        executed += scene.draw().counters[1].executed;
    }
    assert!(executed > 1_000_000, "the scenes cover next to nothing");
}

fn shortcuts_merge_as_the_plain_path_does() {
    let mut scene = Scene::new(
        "layout(location = 0, index = 1) out vec4 second;
        void main() { color = flat_color * 1.5 - 0.25; second = flat_color.wzyx; }",
        &[],
    );
    let mut random = fastrand::Rng::with_seed(6);
    let formats = Format::ALL.iter().filter(|format| format.is_color());
    let mut changed = 0;
    for &format in formats.cycle().take(200) {
        // Rectangles that overlap each other, the tiles and their edges, and then a triangle.
        scene.positions.clear();
        scene.colors.clear();
        for _ in 0..4 {
            let [a, b, c, d] = [(); 4].map(|()| random.i32(-60..60) as f32 / 40.0);
            let corners = [[a, c], [b, c], [a, d], [b, c], [b, d], [a, d]];
            scene
                .positions
                .extend(corners.map(|[x, y]| [x, y, 0.0, 1.0]));
            scene.colors.extend([[(); 4].map(|()| random.f32()); 6]);
        }
        scene.positions.truncate(21);
        let mut equation = |ops: &[BlendOp]| Equation {
            src: *random.choice(BlendFactor::ALL).unwrap(),
            dst: *random.choice(BlendFactor::ALL).unwrap(),
            op: *random.choice(ops).unwrap(),
        };
        let basic = &BlendOp::ALL[..5];
        let blends = [basic, basic, BlendOp::ALL].map(|ops| Blend {
            color: equation(ops),
            alpha: equation(basic),
        });
        scene.color_state = ColorState {
            blend: blends.get(random.usize(..4)).copied(),
            write_mask: [(); 4].map(|()| random.u32(..5) != 0),
        };
        let logic_op = LogicOp::ALL.get(random.usize(..64)).copied();
        scene.format = format;
        scene.state = Box::new(move |draw| {
            draw.topology = Topology::TriangleList;
            draw.blend_constants = [0.3, 0.6, 1.2, 0.4];
            draw.logic_op = logic_op;
        });
        let pixels = scene.draw().pixels;
        changed += usize::from(pixels.iter().any(|&pixel| pixel != pixels[0]));
    }
    assert!(changed > 100, "the scenes change next to nothing");
}

fn each_interpolation_follows_its_formula() {
    // The right side of the window is three times as far away.
    let far = |[x, y, _, _]: [f32; 4]| {
        if x > 0.0 {
            [3.0 * x, 3.0 * y, 3.0, 3.0]
        } else {
            [x, y, -1.0, 1.0]
        }
    };
    let source = "void main() { color = vec4(smooth_color.w, linear_color.w, gl_FragCoord.zw); }";
    Scene::new(source, &WINDOW.map(far)).draw().check(|x, _| {
        let across = x / WIDTH as f32;
        let inverse_w = (1.0 - across) + across / 3.0;
        [1.0 / inverse_w, 1.0 + 2.0 * across, across, inverse_w]
    });

    let mut scene = Scene::new("void main() { color = flat_color; }", &WINDOW);
    assert_eq!(
        [scene.draw().at(0, 0), scene.draw().at(49, 39)],
        [WINDOW[2], WINDOW[3]]
    );
    scene.state = Box::new(|draw| draw.provoking_vertex = ProvokingVertex::First);
    assert_eq!(
        [scene.draw().at(0, 0), scene.draw().at(49, 39)],
        [WINDOW[0], WINDOW[1]]
    );
}

fn a_triangle_through_the_eye_is_clipped() {
    // A floor at y = -1, from behind the eye to 10 ahead, seen with the near plane at 0.5.
    let floor =
        [(-1e4, -1.0), (1e4, -1.0), (-1e4, 10.0), (1e4, 10.0)].map(|(x, w)| [x, -1.0, w - 1.0, w]);
    Scene::new("void main() { color = vec4(1 / smooth_color.w); }", &floor)
        .draw()
        .check(|_, y| {
            let down = 1.0 - 2.0 * y / HEIGHT as f32;
            [if down > 0.1 { down } else { 0.0 }; 4]
        });
}

fn clip_distances_cut_where_they_are_enabled() {
    let mut scene = Scene::new("void main() { color = vec4(1); }", &WINDOW);
    scene.draw().check(|_, _| all(true));
    scene.state = Box::new(|draw| draw.clip_distances = 1);
    scene.draw().check(|x, _| all(x > 25.0));
    scene.state = Box::new(|draw| draw.viewport = Viewport::new(10.0, -5.0, 100.0, 20.0));
    scene.draw().check(|x, y| all(x > 10.0 && y < 15.0));
}

fn faces_are_told_apart_and_culled() {
    let mut scene = Scene::new(
        "void main() { color = vec4(gl_FrontFacing ? 1 : 2); }",
        &WINDOW,
    );
    for (front_face, cull_mode, expected) in [
        (FrontFace::Clockwise, CullMode::Back, 1.0),
        (FrontFace::Clockwise, CullMode::Front, 0.0),
        (FrontFace::CounterClockwise, CullMode::None, 2.0),
        (FrontFace::CounterClockwise, CullMode::Back, 0.0),
    ] {
        scene.state =
            Box::new(move |draw| (draw.front_face, draw.cull_mode) = (front_face, cull_mode));
        scene.draw().check(|_, _| [expected; 4]);
    }
}

fn the_nearest_fragment_wins() {
    let cover =
        |slope: f32| [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|[x, y]| [x, y, slope * x, 1.0]);
    for (source, left_wins) in [
        ("void main() { color = vec4(gl_PrimitiveID); }", true),
        (
            "void main() { color = vec4(gl_PrimitiveID); gl_FragDepth = 1 - gl_FragCoord.z; }",
            false,
        ),
    ] {
        let mut scene = Scene::new(source, &[cover(0.0), cover(0.3)].concat());
        scene.depth_test = Some(Compare::Less);
        scene.state = Box::new(|draw| draw.topology = Topology::TriangleList);
        scene.draw().check(|x, _| all((x < 25.0) == left_wins));
    }
}

fn helper_lanes_give_derivatives_and_write_nothing() {
    let source = "void main() {
        float own[2];
        own[int(gl_FragCoord.x) % 2] = gl_FragCoord.x * gl_FragCoord.y;
        if (gl_FragCoord.x < 3) demote;
        float product = own[int(gl_FragCoord.x) % 2];
        color = vec4(dFdxFine(product), dFdyFine(product), dFdxCoarse(product), gl_HelperInvocation);
        atomicAdd(tally, 1);
    }";
    let picture = Scene::new(source, &WINDOW).draw();
    picture.check(|x, y| {
        if x < 3.0 {
            all(false)
        } else {
            [y, x, y - (y - 0.5) % 2.0, 0.0]
        }
    });
    assert_eq!(picture.tally, (WIDTH - 3) * HEIGHT);
}

fn discard_ends_a_loop_and_is_counted_apart() {
    let source = "void stop(int n) { if (n == int(gl_FragCoord.x) + 2) discard; }
    void main() {
        for (int n = 0; n < 12; n++) stop(n);
        while (gl_FragCoord.x < 10) {}
        color = vec4(1);
    }";
    let picture = Scene::new(source, &WINDOW).draw();
    picture.check(|x, _| all(x > 10.0));
    let counts = &picture.counters[1].loops[0];
    assert_eq!(counts.left, Some(TripRange { min: 12, max: 12 }));
    assert_eq!(counts.discarded, Some(TripRange { min: 2, max: 11 }));
}

/// Neighbours leave the loop far apart and in every way, so lanes are packed and exits postponed.
fn lanes_that_part_in_a_loop_keep_their_pixels() {
    let mut scene = Scene::new(
        "uint halvings(uint n) {
            for (uint count = 0; ; count++, n /= 2) if (n % 2 == 1) return count;
        }
        void main() {
            uint n = uint(gl_FragCoord.x) + 50 * uint(gl_FragCoord.y) + 1, steps = 0, most = n;
            color = vec4(0);
            while (n != 1) {
                if (n == 17) {
                    for (uint k = 0; k < steps; k++) color.z += 2;
                    break;
                }
                if (n == 85) discard;
                n = n % 2 == 0 ? n >> halvings(n) : 3 * n + 1;
                most = max(most, n);
                steps++;
            }
            color.xy = vec2(steps, most);
        }",
        &WINDOW,
    );
    let expected = |x: f32, y: f32| {
        let next = |&n: &u32| match n {
            1 | 17 | 85 => None,
            _ if n % 2 == 0 => Some(n >> n.trailing_zeros()),
            _ => Some(3 * n + 1),
        };
        let path: Vec<u32> =
            std::iter::successors(Some(x as u32 + 50 * y as u32 + 1), next).collect();
        let steps = (path.len() - 1) as f32;
        let most = *path.iter().max().unwrap() as f32;
        match path[path.len() - 1] {
            85 => [0.0; 4],
            17 => [steps, most, 2.0 * steps, 0.0],
            _ => [steps, most, 0.0, 0.0],
        }
    };
    scene.depth_test = Some(Compare::Less);
    scene.draw().check(expected);
    scene.fragment = optimised(&scene.fragment);
    scene.draw().check(expected);
}

fn points_are_squares() {
    let centres = [[0.0, 0.0, 0.0, 1.0], [1.01, 0.0, 0.0, 1.0]];
    let mut scene = Scene::new("void main() { color = gl_PointCoord.xyxy; }", &centres);
    scene.state = Box::new(|draw| draw.topology = Topology::PointList);
    scene.draw().check(|x, y| {
        let [s, t] = [(x - 23.0) / 4.0, (y - 18.0) / 4.0];
        if [s, t].iter().all(|value| (0.0..1.0).contains(value)) {
            [s, t, s, t]
        } else {
            all(false)
        }
    });
}

fn indices_pick_vertices() {
    let mut scene = Scene::new(
        "void main() { color = vec4(1); atomicAdd(tally, 1); }",
        &WINDOW,
    );
    scene.indices = Some((vec![10, 11, 12, 11, 13, 12], -10));
    scene.state = Box::new(|draw| (draw.topology, draw.instances) = (Topology::TriangleList, 3));
    let picture = scene.draw();
    picture.check(|_, _| all(true));
    assert_eq!(
        picture.tally,
        3 * PIXELS,
        "each pixel is drawn once for each instance"
    );
}
