//! A subject on a device: its module, the resources that it needs, and a way to run each case.

use std::ops::Range;

use snout_compiler::alone::{Home, ImageAccess, Launch, MemoryKind};
use snout_compiler::reflection;
use snout_compiler::{Alone, Spirv, Stage};
use snout_device::{
    BufferId, Counters, Descriptor, Device, Dispatch, Draw, Format, ImageDesc, ImageId, Options,
    Resource, ShaderDesc, ShaderId, Topology, Viewport,
};

use super::contents::{Contents, for_each_scalar};
use super::nudge::Nudge;
use super::subject::{Hits, Subject};
use super::{data, images};
use crate::record::{Case, Samples, Spread, Written};
use crate::session::{Error, Result};

/// The elements of an array of descriptors that have data of their own. Later ones repeat them.
const DISTINCT_ELEMENTS: u32 = 8;

pub(super) struct Rig<'a> {
    device: &'a mut dyn Device,
    subject: &'a Subject<'a>,
    shader: ShaderId,
    /// For a fragment shader: the vertex shader, and an image to draw to.
    points: Option<(ShaderId, ImageId)>,
    hits: BufferId,
    memories: Vec<Held<'a>>,
    /// The bytes that were made up or moved so far.
    pub(super) traffic: u64,
}

/// A memory on the device.
struct Held<'a> {
    contents: Contents<'a>,
    elements: Vec<Element>,
    /// A search changes few variables from one run to the next, so most bytes can stay.
    made_of: Option<Ingredients>,
}

/// All that decides the bytes of a memory.
#[derive(PartialEq)]
struct Ingredients {
    seed: u32,
    samples: Samples,
    spreads: Vec<Option<Spread>>,
    nudge: Option<Nudge>,
}

#[derive(Default)]
struct Element {
    bytes: Vec<u8>,
    /// With its size.
    buffer: Option<(BufferId, usize)>,
    image: Option<ImageId>,
}

/// The stage that a subject's module has.
pub(super) fn stage_of(launch: Launch) -> Stage {
    match launch {
        Launch::Vertices => Stage::Vertex,
        Launch::Pixels => Stage::Fragment,
        Launch::Patches | Launch::Dispatch { .. } => Stage::Compute,
    }
}

impl<'a> Rig<'a> {
    /// Resets the device.
    pub(super) fn new(
        device: &'a mut dyn Device,
        options: &Options,
        subject: &'a Subject<'a>,
        module: &Spirv,
    ) -> Result<Rig<'a>> {
        device.reset(options);
        let interface = subject.interface();
        let mut description = ShaderDesc::new(stage_of(interface.launch), &module.words);
        description.subgroup_size = subject.alone.subgroup_size();
        // Or else they would be made of whatever the compiler had left in the other lanes.
        description.settles_derivatives = true;
        let shader = device.create_shader(&description)?;
        let mut points = None;
        if interface.launch == Launch::Pixels {
            let [width, height] = Alone::WINDOW;
            points = Some((
                device.create_shader(&ShaderDesc::new(Stage::Vertex, &Alone::points().words))?,
                device.create_image(&ImageDesc::new(Format::Rgba8Unorm, width, height))?,
            ));
        }
        let hits = device.create_buffer(4 * Samples::MOST * subject.hit_words().max(1))?;
        let held = |index| {
            let contents = Contents::new(subject, index).map_err(Error::Script)?;
            let elements = contents.memory.count.min(DISTINCT_ELEMENTS);
            Ok(Held {
                elements: (0..elements).map(|_| Element::default()).collect(),
                contents,
                made_of: None,
            })
        };
        Ok(Rig {
            memories: (0..interface.memories.len())
                .map(held)
                .collect::<Result<_>>()?,
            device,
            subject,
            shader,
            points,
            hits,
            traffic: 0,
        })
    }

    pub(super) fn counters(&mut self) -> Option<Counters> {
        self.device.counters(self.shader)
    }

    /// Runs a case, and gives what it wrote to each variable.
    pub(super) fn run(&mut self, case: &Case) -> Result<Vec<Written>> {
        self.run_nudged(case, None)
    }

    /// Draws one vertex or fragment of a case, with the inputs that it has among the others.
    pub(super) fn draw_sample(&mut self, case: &Case, sample: usize) -> Result<()> {
        self.load(case, None)?;
        self.launch(case, sample..sample + 1)
    }

    /// Like [`run`](Self::run), with the floats of the inputs moved a little.
    pub(super) fn run_nudged(&mut self, case: &Case, nudge: Option<Nudge>) -> Result<Vec<Written>> {
        self.load(case, nudge)?;
        self.launch(case, 0..case.samples.0.len())?;
        let mut written = vec![Written::new(); self.subject.interface().variables.len()];
        for held in self.memories.iter().filter(|it| it.contents.is_written()) {
            for (number, element) in (0..).zip(&held.elements) {
                let old = &element.bytes;
                let mut note = |new: &[u8]| held.contents.changes(number, old, new, &mut written);
                match (held.contents.picture.zip(element.image), element.buffer) {
                    (Some((picture, image)), _) => note(&picture.read(self.device, image)?),
                    (_, Some((buffer, _))) => note(&self.device.read_buffer(buffer)?[..old.len()]),
                    _ => {}
                }
            }
        }
        Ok(written)
    }

    /// The goals that each sample of the latest run met, if the module is a probe.
    pub(super) fn hits(&mut self, case: &Case) -> Result<Vec<Hits>> {
        let (samples, size) = (
            case.samples.0.len().max(1),
            4 * self.subject.hit_words().max(1),
        );
        let bytes = self
            .device
            .read_buffer(self.hits)?
            .chunks(size)
            .take(samples);
        let words = |bytes: &[u8]| {
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&it| u32::from_le_bytes(it))
                .collect()
        };
        Ok(bytes.map(words).map(Hits).collect())
    }

    fn load(&mut self, case: &Case, nudge: Option<Nudge>) -> Result<()> {
        let variables = &self.subject.interface().variables;
        let mut are_new = Vec::new();
        for held in &mut self.memories {
            let own = held.contents.variables.iter().chain(&held.contents.length);
            let spreads = own.map(|&it| case.set.get(&variables[it].name).cloned());
            let made_of = Some(Ingredients {
                seed: case.seed,
                samples: case.samples.clone(),
                spreads: spreads.collect(),
                nudge,
            });
            let is_new = held.made_of != made_of;
            held.made_of = made_of;
            for (number, element) in (0..).zip(&mut held.elements).filter(|_| is_new) {
                element.bytes = held.contents.fill(case, number);
                if let Some(nudge) = nudge {
                    held.contents
                        .nudge(nudge.part(number.into()), &mut element.bytes);
                }
                element.allocate(&held.contents, self.device)?;
                self.traffic += 16 * element.bytes.len() as u64;
            }
            are_new.push(is_new);
        }
        self.link_addresses(&mut are_new)?;
        for (held, is_new) in self.memories.iter().zip(are_new) {
            for element in held
                .elements
                .iter()
                .filter(|_| is_new || held.contents.is_written())
            {
                self.traffic += element.bytes.len() as u64;
                match (held.contents.picture.zip(element.image), element.buffer) {
                    (Some((picture, image)), _) => {
                        picture.write(self.device, image, &element.bytes)?
                    }
                    (_, Some((buffer, _))) => {
                        self.device.write_buffer(buffer, 0, &element.bytes)?
                    }
                    _ => {}
                }
            }
        }
        let zeros = vec![0; 4 * case.samples.0.len().max(1) * self.subject.hit_words()];
        Ok(self.device.write_buffer(self.hits, 0, &zeros)?)
    }

    /// The elements of an array of addresses lead to different parts of one buffer.
    fn link_addresses(&mut self, are_new: &mut [bool]) -> Result<()> {
        for (index, memory) in self.subject.interface().memories.iter().enumerate() {
            let (MemoryKind::Addressed(pointers), Some((buffer, _))) =
                (&memory.kind, self.memories[index].elements[0].buffer)
            else {
                continue;
            };
            let first = self.device.buffer_address(buffer)?;
            are_new[pointers.memory] = true;
            for Element { bytes, .. } in &mut self.memories[pointers.memory].elements {
                for_each_scalar(pointers, 8, bytes.len(), |repeat, number, offset| {
                    let address = first + 1024 * u64::from(repeat.wrapping_add(number) % 16);
                    bytes[offset..][..8].copy_from_slice(&address.to_le_bytes());
                });
            }
        }
        Ok(())
    }

    fn descriptors(&self) -> Vec<Descriptor> {
        let describe = |at: reflection::Descriptor, resource| {
            let mut descriptor = Descriptor::new(at.binding, at.element, resource);
            descriptor.set = at.set;
            descriptor
        };
        let hits = Resource::StorageBuffer(self.hits);
        let mut all = vec![describe(self.subject.interface().hits, hits)];
        for held in &self.memories {
            let memory = held.contents.memory;
            let elements = (0..memory.count).zip(held.elements.iter().cycle());
            for (first, (number, element)) in memory.descriptor.into_iter().cycle().zip(elements) {
                let resource = self.resource(&held.contents, element, number);
                let mut descriptor = describe(first.after(number), resource);
                descriptor.range.size = element.buffer.map(|_| element.bytes.len() as u64);
                all.push(descriptor);
            }
        }
        all
    }

    fn resource(&self, contents: &Contents<'_>, element: &Element, number: u32) -> Resource {
        let own = contents.variables.first();
        let id = own
            .map_or(0, |&it| self.subject.identities[it].id)
            .wrapping_add(number);
        let buffer = || element.buffer.expect("it was loaded").0;
        match contents.memory.kind {
            MemoryKind::Uniform => Resource::UniformBuffer(buffer()),
            MemoryKind::Sampler { compares } => {
                Resource::Sampler(images::sampler(id, true, compares))
            }
            MemoryKind::Image { ty, access } => {
                let format = images::format(ty, contents.memory.stride / 4);
                let sampler = images::sampler(id, data::is_float(ty.texel), ty.shadow);
                match (contents.picture.zip(element.image), access) {
                    (Some((picture, image)), _) => picture.resource(image, access, sampler),
                    (None, ImageAccess::Storage) => Resource::StorageTexelBuffer(buffer(), format),
                    (None, _) => Resource::UniformTexelBuffer(buffer(), format),
                }
            }
            _ => Resource::StorageBuffer(buffer()),
        }
    }

    fn launch(&mut self, case: &Case, samples: Range<usize>) -> Result<()> {
        let descriptors = self.descriptors();
        let mut memories = self.memories.iter();
        let pushed =
            memories.find(|it| matches!(it.contents.memory.kind, MemoryKind::PushConstants));
        let push_constants = pushed.map_or(&[][..], |it| &it.elements[0].bytes);
        let count = samples.len() as u32;
        let interface = self.subject.interface();
        if stage_of(interface.launch) == Stage::Compute {
            let mut variables = interface.variables.iter();
            let groups = variables.position(|it| matches!(it.home, Home::Groups { .. }));
            let groups = groups.map_or([count, 1, 1], |index| {
                [0, 1, 2].map(|axis| self.subject.source(index, case).integer(axis) as u32)
            });
            let mut dispatch = Dispatch::new(self.shader, groups, &descriptors);
            dispatch.push_constants = push_constants;
            return Ok(self.device.dispatch(&dispatch)?);
        }
        let [width, height] = Alone::WINDOW.map(|it| it as f32);
        let viewport = Viewport::new(0.0, 0.0, width, height);
        let first = self.points.map_or(self.shader, |it| it.0);
        let attachments = Vec::from_iter(self.points.map(|it| Some(it.1.into())));
        let mut draw = Draw::new(first, Topology::PointList, count, viewport);
        draw.first = samples.start as u32;
        draw.fragment_shader = self.points.map(|_| self.shader);
        draw.rasterizer_discard = self.points.is_none();
        draw.color_attachments = &attachments;
        draw.descriptors = &descriptors;
        draw.push_constants = push_constants;
        Ok(self.device.draw(&draw)?)
    }
}

impl Element {
    fn allocate(&mut self, contents: &Contents<'_>, device: &mut dyn Device) -> Result<()> {
        let size = self.bytes.len();
        match (&contents.memory.kind, contents.picture) {
            (MemoryKind::PushConstants | MemoryKind::Sampler { .. }, _) => {}
            (_, Some(picture)) if self.image.is_none() => {
                self.image = Some(picture.create(device)?)
            }
            (_, None) if self.buffer.is_none_or(|it| it.1 < size) => {
                let room = if self.buffer.is_some() {
                    2 * size
                } else {
                    size
                };
                self.buffer = Some((device.create_buffer(room)?, room));
            }
            _ => {}
        }
        Ok(())
    }
}
