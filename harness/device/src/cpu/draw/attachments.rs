//! Input attachments. The shader reads them as images, which descriptors of the device's own bind.

use crate::cpu::bytecode::{ATTACHMENT_SET, Program};
use crate::cpu::machine::Machine;
use crate::cpu::memory::Memory;
use crate::{Descriptor, Draw, ImageKind, Resource, Result, TextureView, ViewShape};

/// Binds a fragment shader anew if it has input attachments, which move on with each layer.
pub(super) fn bind(
    draw: &Draw<'_>,
    program: &Program,
    machine: &mut Machine,
    memory: &Memory,
) -> Result<()> {
    let from_last = program.bindings.iter().rev();
    let mut descriptors = Vec::new();
    for binding in from_last.take_while(|binding| binding.set == ATTACHMENT_SET) {
        if let Some(view) = view(draw, binding.binding as usize, memory)? {
            let mut descriptor = Descriptor::new(binding.binding, 0, Resource::SampledImage(view));
            descriptor.set = ATTACHMENT_SET;
            descriptors.push(descriptor);
        }
    }
    if descriptors.is_empty() {
        return Ok(());
    }
    descriptors.extend(draw.descriptors);
    machine.bind(program, &descriptors, memory)
}

fn view(draw: &Draw<'_>, index: usize, memory: &Memory) -> Result<Option<TextureView>> {
    let own = draw.input_attachments.get(index).copied().flatten();
    let color = draw.color_attachments.get(index).copied().flatten();
    let Some(first) = own.map(|view| view.first()).or(color) else {
        return Ok(None);
    };
    let desc = memory.image_desc(first.image)?;
    let shape = match desc.kind {
        ImageKind::D1 => ViewShape::D1,
        _ => ViewShape::D2,
    };
    let format = own.map_or(draw.seen_as(desc.format), |view| view.format);
    Ok(Some(TextureView::new(first, shape, format)))
}
