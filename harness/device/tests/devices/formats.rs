//! Every format in each of its uses. On lavapipe this holds the table of formats against a driver.

use snout_device::{
    Attribute, BufferRange, Color, Descriptor, Device, Dispatch, Error, Filter, Format, ImageDesc,
    Numeric, Rect, Resource, Result, Sampler, ShaderId, Stage, TextureView, Topology, Unsupported,
    ViewShape,
};

use crate::canvas::{Canvas, assert_near, cover, draw_with};
use crate::interface::shader;
use crate::support::{buffer, bytes, words};

device_tests! {
    every_format_is_a_texture,
    every_format_is_a_texel_buffer,
    every_format_is_an_attribute,
    every_format_is_an_attachment,
    depth_and_stencil_are_sampled_apart,
    a_texel_buffer_is_written_within_its_range,
    a_block_sees_only_its_range,
    unnormalised_coordinates_count_texels,
}

/// No float among them is a NaN, an infinity or a subnormal.
const BYTES: [u8; 16] = *b"\x51\x3a\x96\x35\x27\xc1\x43\x42\x19\x2e\x71\xbd\x05\x47\x88\x3f";

/// The prefix of GLSL's types for each kind of channel.
const KINDS: [&str; 3] = ["", "u", "i"];

fn kind(format: Format) -> usize {
    match format.numeric() {
        Numeric::Uint => 1,
        Numeric::Sint => 2,
        _ => 0,
    }
}

/// GLSL for the bits of `value`, a vector of this kind.
fn bits_of(kind: &str, value: &str) -> String {
    match kind {
        "" => format!("floatBitsToUint({value})"),
        _ => format!("uvec4({value})"),
    }
}

/// Checks that `read` gives what [`BYTES`] hold, in each colour format that the device has for it.
fn check_each(
    device: &mut dyn Device,
    mut read: impl FnMut(&mut dyn Device, Format) -> Result<Color>,
) {
    let mut checked = 0;
    for &format in Format::ALL.iter().filter(|format| format.is_color()) {
        let found = match read(device, format) {
            Err(Error::Unsupported(_)) if device.name() != "cpu" => continue,
            found => found.unwrap(),
        };
        let expected = format.decode(&BYTES);
        let case = format.vulkan_name();
        // Drivers approximate sRGB's curve, and may round to either neighbour.
        let tolerance = match format.numeric() {
            Numeric::Snorm => 1.01 / (1 << (format.channel_bits()[0] - 1)) as f32,
            _ if format.is_srgb() => 5e-3,
            _ => 1e-6,
        };
        match format.numeric().is_integer() {
            true => assert_eq!(found, expected, "{case}"),
            false => assert_near(found.floats(), expected.floats(), tolerance, case),
        }
        checked += 1;
    }
    assert!(checked >= 40, "only {checked} formats");
}

/// A kernel that stores the bits of a vector, which it has from what is at binding 1.
fn kernel(device: &mut dyn Device, kind: &str, ty: &str, value: &str) -> ShaderId {
    let source = format!(
        "layout(binding = 0) buffer Result {{ uvec4 result; }};
        layout(binding = 1) uniform {kind}{ty} source;
        void main() {{ result = {}; }}",
        bits_of(kind, value)
    );
    shader(device, Stage::Compute, &source)
}

fn run(
    device: &mut dyn Device,
    kernel: ShaderId,
    resource: Resource,
    range: BufferRange,
) -> Result<Color> {
    let result = buffer(device, &[0; 4]);
    let mut source = Descriptor::new(1, 0, resource);
    source.range = range;
    let descriptors = [
        Descriptor::new(0, 0, Resource::StorageBuffer(result)),
        source,
    ];
    device.dispatch(&Dispatch::new(kernel, [1; 3], &descriptors))?;
    Ok(Color(
        words(device.read_buffer(result)?).try_into().unwrap(),
    ))
}

/// Samples an image whose last of two texels has these bytes.
fn sample(
    device: &mut dyn Device,
    kernel: ShaderId,
    [stored, seen]: [Format; 2],
    texel: &[u8],
    sampler: Sampler,
) -> Result<Color> {
    let image = device.create_image(&ImageDesc::new(stored, 2, 1))?.into();
    device.write_image(image, Rect::new(1, 0, 1, 1), &texel[..stored.texel_size()])?;
    let view = TextureView::new(image, ViewShape::D2, seen);
    run(
        device,
        kernel,
        Resource::Texture(view, sampler),
        BufferRange::default(),
    )
}

const FETCH: &str = "texelFetch(source, ivec2(1, 0), 0)";

fn every_format_is_a_texture(device: &mut dyn Device) {
    let kernels = KINDS.map(|kind| kernel(device, kind, "sampler2D", FETCH));
    check_each(device, |device, format| {
        sample(
            device,
            kernels[kind(format)],
            [format; 2],
            &BYTES,
            Sampler::default(),
        )
    });
}

fn every_format_is_a_texel_buffer(device: &mut dyn Device) {
    let kernels = KINDS.map(|kind| kernel(device, kind, "samplerBuffer", "texelFetch(source, 2)"));
    check_each(device, |device, format| {
        let texels = device.create_buffer(256 + 3 * 16)?;
        device.write_buffer(texels, 256 + 2 * format.texel_size(), &BYTES)?;
        let range = BufferRange {
            offset: 256,
            size: None,
        };
        let resource = Resource::UniformTexelBuffer(texels, format);
        run(device, kernels[kind(format)], resource, range)
    });
}

fn every_format_is_an_attribute(device: &mut dyn Device) {
    let draws = KINDS.map(|kind| {
        let vertex = format!(
            "layout(binding = 0) buffer Result {{ uvec4 result; }};
            layout(location = 0) in {kind}vec4 value;
            void main() {{ result = {}; }}",
            bits_of(kind, "value")
        );
        draw_with(device, &vertex, "void main() {}", Topology::PointList, 1)
    });
    let elements = buffer(device, &[[0; 4].to_vec(), words(&BYTES)].concat());
    let result = buffer(device, &[0; 4]);
    let descriptors = [Descriptor::new(0, 0, Resource::StorageBuffer(result))];
    check_each(device, |device, format| {
        // Lavapipe 22 claims these, and fetches something else.
        if device.name() != "cpu" && format.vulkan_name().ends_with("PACK16") {
            return Err(Unsupported::AttributeFormat(format).into());
        }
        let attributes = [Attribute::new(0, format, elements, 0, 16)];
        let mut draw = draws[kind(format)].clone();
        draw.first = 1;
        draw.attributes = &attributes;
        draw.descriptors = &descriptors;
        draw.rasterizer_discard = true;
        device.draw(&draw)?;
        Ok(Color(
            words(device.read_buffer(result)?).try_into().unwrap(),
        ))
    });
}

fn every_format_is_an_attachment(device: &mut dyn Device) {
    let draws = KINDS.map(|kind| {
        let source = format!(
            "layout(push_constant) uniform Color {{ {kind}vec4 value; }};
            layout(location = 0) out {kind}vec4 color;
            void main() {{ color = value; }}"
        );
        cover(device, "0", &source)
    });
    check_each(device, |device, format| {
        let value = bytes(&format.decode(&BYTES).0);
        let mut draw = draws[kind(format)].clone();
        draw.push_constants = &value;
        let canvas = Canvas::with(device, format, |_| {})?;
        canvas.try_draw(device, &draw)?;
        Ok(canvas.solid(device))
    });
}

fn depth_and_stencil_are_sampled_apart(device: &mut dyn Device) {
    let [of_floats, of_uints] = ["", "u"].map(|kind| kernel(device, kind, "sampler2D", FETCH));
    let sampler = Sampler::default();
    for (format, texel) in [
        (Format::Depth24UnormStencil8, &[0, 0, 0x40, 77][..]),
        (
            Format::Depth32FloatStencil8,
            &[0, 0, 0x80, 0x3e, 77, 0, 0, 0],
        ),
    ] {
        let depth = sample(device, of_floats, [format; 2], texel, sampler).unwrap();
        assert!((depth.floats()[0] - 0.25).abs() < 1e-6, "{depth:?}");
        let formats = [format, Format::Stencil8Uint];
        let stencil = sample(device, of_uints, formats, texel, sampler).unwrap();
        assert_eq!(stencil.0[0], 77);
    }
}

fn a_texel_buffer_is_written_within_its_range(device: &mut dyn Device) {
    let source = "layout(binding = 0, r32ui) uniform uimageBuffer texels;
        void main() {
            imageStore(texels, 0, uvec4(imageSize(texels)));
            imageAtomicAdd(texels, 1, imageLoad(texels, 2).x);
        }";
    let kernel = shader(device, Stage::Compute, source);
    let texels = buffer(device, &(0..70).collect::<Vec<_>>());
    let mut descriptor =
        Descriptor::new(0, 0, Resource::StorageTexelBuffer(texels, Format::R32Uint));
    descriptor.range = BufferRange {
        offset: 256,
        size: Some(12),
    };
    device
        .dispatch(&Dispatch::new(kernel, [1; 3], &[descriptor]))
        .unwrap();
    let found = words(device.read_buffer(texels).unwrap());
    assert_eq!(found[63..68], [63, 3, 65 + 66, 66, 67]);
}

fn a_block_sees_only_its_range(device: &mut dyn Device) {
    let source = "layout(binding = 0) buffer Written { uint written[]; };
        layout(binding = 1) uniform Read { uint read; };
        void main() { written[0] = written.length(); written[1] = read; }";
    let kernel = shader(device, Stage::Compute, source);
    let shared = buffer(device, &(0..200).collect::<Vec<_>>());
    let mut descriptors = [
        Descriptor::new(0, 0, Resource::StorageBuffer(shared)),
        Descriptor::new(1, 0, Resource::UniformBuffer(shared)),
    ];
    descriptors[0].range = BufferRange {
        offset: 256,
        size: Some(16),
    };
    descriptors[1].range.offset = 512;
    device
        .dispatch(&Dispatch::new(kernel, [1; 3], &descriptors))
        .unwrap();
    let found = words(device.read_buffer(shared).unwrap());
    assert_eq!(found[63..69], [63, 4, 128, 66, 67, 68]);

    descriptors[1].range.size = Some(300);
    let refused = device.dispatch(&Dispatch::new(kernel, [1; 3], &descriptors));
    assert!(
        matches!(refused, Err(Error::InvalidCommand(_))),
        "{refused:?}"
    );
}

fn unnormalised_coordinates_count_texels(device: &mut dyn Device) {
    let kernel = kernel(
        device,
        "",
        "sampler2D",
        "textureLod(source, vec2(0.75, 0.5), 0)",
    );
    let mut sampler = Sampler::default();
    sampler.magnify = Filter::Linear;
    sampler.unnormalized = true;
    let found = sample(
        device,
        kernel,
        [Format::R32Float; 2],
        &8f32.to_le_bytes(),
        sampler,
    );
    assert_eq!(found.unwrap().floats()[0], 2.0);
}
