//! What only the Vulkan device has to take care of.

use snout_device::{Descriptor, Device, Dispatch, Error, Resource, Stage, Topology, limits};

use crate::interface::{draw_of, render, shader};
use crate::support::{buffer, words};

device_tests! {
    a_draw_that_rasterises_nothing_keeps_its_attachments,
    a_buffer_is_fetched_once_for_many_reads,
    a_read_sees_every_earlier_command,
    buffers_with_an_address_have_a_limit,
}

fn a_draw_that_rasterises_nothing_keeps_its_attachments(device: &mut dyn Device) {
    let vertex = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 4; }";
    let fragment = "layout(location = 0) out uint color; void main() { color = 1; }";
    let vertex = shader(device, Stage::Vertex, vertex);
    let fragment = shader(device, Stage::Fragment, fragment);
    let mut draw = draw_of(vertex, fragment, Topology::PointList);
    assert_eq!(render(device, &draw), [1; 16]);
    draw.rasterizer_discard = true;
    assert_eq!(render(device, &draw), [0; 16]);
}

fn a_buffer_is_fetched_once_for_many_reads(device: &mut dyn Device) {
    // To fetch these each time would take far longer than the driver may.
    const SIZE: usize = 1 << 20;
    let buffers = [(); 2].map(|()| device.create_buffer(SIZE).unwrap());
    for _ in 0..1_000_000 {
        for buffer in buffers {
            assert_eq!(device.read_buffer(buffer).unwrap().len(), SIZE);
        }
    }
}

fn a_read_sees_every_earlier_command(device: &mut dyn Device) {
    let source = "layout(binding = 0) buffer Counter { uint count; }; void main() { count++; }";
    let shader = shader(device, Stage::Compute, source);
    let counter = buffer(device, &[1]);
    let read = |device: &mut dyn Device| device.read_buffer(counter).map(words);
    assert_eq!(read(device), Ok(vec![1]));
    let descriptors = [Descriptor::new(0, 0, Resource::StorageBuffer(counter))];
    device
        .dispatch(&Dispatch::new(shader, [1; 3], &descriptors))
        .unwrap();
    assert_eq!(read(device), Ok(vec![2]));
    device.write_buffer(counter, 0, &[7]).unwrap();
    assert_eq!(read(device), Ok(vec![7]));
    device.reset(&Default::default());
    assert!(read(device).is_err());
}

fn buffers_with_an_address_have_a_limit(device: &mut dyn Device) {
    let limit = limits::ADDRESSED_BUFFERS;
    let mut another = || {
        device
            .create_buffer(4)
            .and_then(|it| device.buffer_address(it))
    };
    assert!((0..limit.maximum).all(|_| another().is_ok()));
    assert_eq!(another(), Err(Error::Limit(limit)));
}
