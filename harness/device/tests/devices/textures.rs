//! Lookups in many lanes, and the forms of texture and subgroup instructions that snout's own
//! compiler never writes.

use snout_device::cpu::CpuDevice;
use snout_device::{
    Color, Descriptor, Device, Dispatch, Error, Filter, Format, ImageDesc, ImageId, ImageKind,
    ImageView, Rect, Resource, Sampler, ShaderDesc, Stage, TextureView, ViewShape, Wrap,
};

use crate::support::{LANES, buffer, check_module, devices, extended_kernel, glsl, words};

tests! {
    one_image_takes_several_samplers,
    neighbouring_lanes_read_their_own_texels,
    a_cube_is_filtered_across_edges_and_corners,
    each_sample_of_each_layer_is_its_own,
    a_view_must_lie_within_its_image,
    subgroups_have_sixteen_lanes,
}

/// An image of floats, each of whose layers is solid.
fn solid_layers(device: &mut CpuDevice, kind: ImageKind, values: &[f32]) -> ImageId {
    let mut desc = ImageDesc::new(Format::R32Float, 2, 2);
    desc.kind = kind;
    desc.layers = values.len() as u32;
    let image = device.create_image(&desc).unwrap();
    for (layer, &value) in (0..).zip(values) {
        let mut view = ImageView::from(image);
        view.layer = layer;
        let color = Color::from_floats([value; 4]);
        device.clear(view, desc.rect(), color).unwrap();
    }
    image
}

/// The values of float expressions, with each resource at a binding of its own from 1 on.
fn evaluate(
    device: &mut CpuDevice,
    declarations: &str,
    expressions: &[&str],
    resources: &[Resource],
) -> Result<Vec<f32>, Error> {
    let count = expressions.len();
    let list = expressions.join(", ");
    let module = glsl(
        "comp",
        &format!(
            "layout(binding = 0) buffer Results {{ float results[{count}]; }};
            {declarations}
            void main() {{ results = float[]({list}); }}"
        ),
    );
    let results = run_with(device, &module, count, resources)?;
    Ok(results.into_iter().map(f32::from_bits).collect())
}

/// The `count` words that one workgroup leaves at binding 0.
fn run_with(
    device: &mut CpuDevice,
    module: &[u32],
    count: usize,
    resources: &[Resource],
) -> Result<Vec<u32>, Error> {
    let shader = device.create_shader(&ShaderDesc::new(Stage::Compute, module))?;
    let results = buffer(device, &vec![0; count]);
    let all = [Resource::StorageBuffer(results)].into_iter();
    let all = (0..).zip(all.chain(resources.iter().copied()));
    let descriptors: Vec<_> = all.map(|(at, it)| Descriptor::new(at, 0, it)).collect();
    device.dispatch(&Dispatch::new(shader, [1; 3], &descriptors))?;
    Ok(words(device.read_buffer(results)?))
}

fn one_image_takes_several_samplers() {
    let mut device = CpuDevice::new();
    let image = solid_layers(&mut device, ImageKind::D2, &[8.0]);
    let left = Rect::new(0, 0, 1, 2);
    device.clear(image.into(), left, Color::default()).unwrap();
    let edge = Sampler::default();
    let mut smooth = Sampler::default();
    (smooth.magnify, smooth.wrap) = (Filter::Linear, [Wrap::Repeat; 3]);
    let view = TextureView::new(image.into(), ViewShape::D2, Format::R32Float);
    let found = evaluate(
        &mut device,
        "layout(binding = 1) uniform texture2D picture;
        layout(binding = 2) uniform sampler edge;
        layout(binding = 3) uniform sampler soft;
        float at(sampler how, float s) { return textureLod(sampler2D(picture, how), vec2(s), 0).x; }",
        &[
            "at(edge, 0.875)",
            "at(soft, 0.875)",
            "textureProjLod(sampler2D(picture, soft), vec3(1.5, 0, 4), 0).x",
            "texelFetch(sampler2D(picture, edge), ivec2(1), 0).x",
            "texelFetch(sampler2D(picture, edge), ivec2(2), 0).x",
        ],
        &[
            Resource::SampledImage(view),
            Resource::Sampler(edge),
            Resource::Sampler(smooth),
        ],
    );
    assert_eq!(found.unwrap(), [8.0, 6.0, 2.0, 8.0, 0.0]);
}

/// Lanes that read a row as it lies, backwards or with gaps each take another way to their texels.
fn neighbouring_lanes_read_their_own_texels() {
    const WIDTH: u32 = 128;
    let value = |x: u32, y: u32| x % WIDTH + 100 * y;
    let column = |i: u32| [i, 90 - i, 3 * i, i + 72][i as usize / 16 % 4];
    let module = extended_kernel(
        LANES,
        "layout(binding = 1) uniform sampler2D picture;",
        "uint x = uint[](i, 90 - i, 3 * i, i + 72)[i / 16 % 4];
        float mean = textureLod(picture, vec2(x + 0.75, 1) / vec2(128, 2), 0).x;
        results[i] = uint(round(mean * 255 * 4));",
    );
    let expected: Vec<u32> = (0..LANES)
        .map(column)
        .map(|x| 3 * value(x, 0) + value(x + 1, 0) + 4 * 50)
        .collect();
    let formats = [
        Format::R8Unorm,
        Format::Bgra8Unorm,
        Format::R32Float,
        Format::Rgba32Float,
    ];
    for (mut device, format) in formats
        .iter()
        .flat_map(|&it| devices().map(move |d| (d, it)))
    {
        let desc = ImageDesc::new(format, WIDTH, 2);
        let image = device.create_image(&desc).unwrap().into();
        let mut texels = Vec::new();
        for at in 0..2 * WIDTH {
            let red = value(at, at / WIDTH) as f32 / 255.0;
            texels.extend(
                format
                    .encode(Color::from_floats([red, 0.0, 1.0, 1.0]))
                    .bytes(format),
            );
        }
        device.write_image(image, desc.rect(), &texels).unwrap();
        let mut sampler = Sampler::default();
        sampler.magnify = Filter::Linear;
        sampler.wrap = [Wrap::Repeat; 3];
        let texture = Resource::Texture(TextureView::new(image, ViewShape::D2, format), sampler);
        let found = run_with(&mut device, &module, LANES as usize, &[texture]);
        assert_eq!(found.unwrap(), expected, "{format:?}");
    }
}

fn a_cube_is_filtered_across_edges_and_corners() {
    let mut device = CpuDevice::new();
    let faces = [3.0, 100.0, 9.0, 100.0, 24.0, 100.0];
    let image = solid_layers(&mut device, ImageKind::Cube, &faces);
    let view = TextureView::new(image.into(), ViewShape::Cube, Format::R32Float);
    // An edge gives the mean of two faces, and a corner that of three. Without seams, ties go to z.
    for (seamless, expected) in [(true, [3.0, 13.5, 12.0]), (false, [3.0, 24.0, 24.0])] {
        let mut sampler = Sampler::default();
        sampler.magnify = Filter::Linear;
        sampler.seamless = seamless;
        let found = evaluate(
            &mut device,
            "layout(binding = 1) uniform samplerCube cube;
            float at(vec3 direction) { return round(textureLod(cube, direction, 0).x * 64) / 64; }",
            &["at(vec3(1, 0, 0))", "at(vec3(1, 0, 1))", "at(vec3(1))"],
            &[Resource::Texture(view, sampler)],
        );
        assert_eq!(found.unwrap(), expected);
    }
}

fn each_sample_of_each_layer_is_its_own() {
    let mut device = CpuDevice::new();
    let mut desc = ImageDesc::new(Format::R32Float, 2, 2);
    desc.layers = 2;
    desc.samples = 4;
    let image = device.create_image(&desc).unwrap();
    let mut second = ImageView::from(image);
    second.layer = 1;
    let five = Color::from_floats([5.0; 4]);
    device.clear(second, desc.rect(), five).unwrap();
    let mut view = TextureView::new(image.into(), ViewShape::D2Array, Format::R32Float);
    view.layers = 2;
    let found = evaluate(
        &mut device,
        "layout(binding = 1, r32f) uniform image2DMSArray picture;
        float at(int layer, int n) { return imageLoad(picture, ivec3(1, 1, layer), n).x; }",
        &[
            "imageAtomicExchange(picture, ivec3(1), 2, 7.0)",
            "at(1, 2)",
            "at(1, 3)",
            "at(0, 1)",
            "at(0, 2)",
            "at(1, 4)",
            "imageSamples(picture)",
        ],
        &[Resource::StorageImage(view)],
    );
    assert_eq!(found.unwrap(), [5.0, 7.0, 5.0, 0.0, 0.0, 0.0, 4.0]);
}

fn a_view_must_lie_within_its_image() {
    let mut device = CpuDevice::new();
    let image = solid_layers(&mut device, ImageKind::D2, &[1.0, 2.0]);
    let faults: [fn(&mut TextureView); 5] = [
        |view| view.levels = 2,
        |view| view.layers = 0,
        |view| view.base_layer = u32::MAX,
        |view| view.shape = ViewShape::Cube,
        |view| view.format = Format::Rg32Float,
    ];
    for fault in faults {
        let mut view = TextureView::new(image.into(), ViewShape::D2Array, Format::R32Float);
        fault(&mut view);
        let found = evaluate(
            &mut device,
            "layout(binding = 1) uniform sampler2DArray layers;",
            &["textureLod(layers, vec3(0), 0).x"],
            &[Resource::Texture(view, Sampler::default())],
        );
        assert!(matches!(found, Err(Error::InvalidCommand(_))), "{view:?}");
    }
}

fn subgroups_have_sixteen_lanes() {
    let module = glsl(
        "comp",
        &format!(
            "#extension GL_KHR_shader_subgroup_ballot : require
            layout(local_size_x = {LANES}) in;
            layout(binding = 0) buffer Results {{ uint results[]; }};
            void main() {{
                uint i = gl_LocalInvocationIndex;
                if (i % 3 == 0)
                    results[i] = subgroupBallot(true).x | subgroupBroadcastFirst(i) << 16
                        | gl_SubgroupID << 24 | uint(subgroupElect()) << 31;
                else
                    results[i] = gl_SubgroupGtMask.x;
            }}"
        ),
    );
    check_module(&module, &[], |i| {
        if i % 3 != 0 {
            return 0xfffe << (i % 16) & 0xffff;
        }
        let members = (0..LANES).filter(|other| other / 16 == i / 16 && other % 3 == 0);
        let ballot: u32 = members.clone().map(|other| 1 << (other % 16)).sum();
        let first = members.min().unwrap();
        ballot | first << 16 | (i / 16) << 24 | u32::from(i == first) << 31
    });
}
