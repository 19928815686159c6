//! What a pipeline binds: `BIND`, `VERTEX_DATA` and `INDEX_DATA`.

use snout_device::BufferRange;
use snout_device::limits::{DESCRIPTORS, IMAGE_SIDE, LOCATIONS};

use super::pipeline::Draft;
use super::{OPENCL, Parser, RAY_TRACING};
use crate::formats::vulkan::element::Kind;
use crate::formats::vulkan::script::{Attribute, Bound, Pipeline};
use crate::formats::vulkan::words::{self, Flaw, Parsed};

const MAX_COLOR_ATTACHMENTS: usize = 8;

const USES: [&str; 13] = [
    "color",
    "depth_stencil",
    "resolve",
    "push_constant",
    "uniform",
    "storage",
    "uniform_dynamic",
    "storage_dynamic",
    "uniform_texel_buffer",
    "storage_texel_buffer",
    "storage_image",
    "sampled_image",
    "combined_image_sampler",
];

impl<'a> Parser<'a> {
    pub(super) fn bind(&mut self, draft: &mut Draft<'a>) -> Parsed<()> {
        if self.words.eat("ACCELERATION_STRUCTURE") {
            return Err(Flaw::lacks(RAY_TRACING));
        }
        let kind = self
            .words
            .keyword(&["BUFFER", "BUFFER_ARRAY", "SAMPLER", "SAMPLER_ARRAY"])?;
        let is_array = kind.ends_with("_ARRAY");
        if kind.starts_with("SAMPLER") {
            let mut samplers = Vec::new();
            while samplers.is_empty() || is_array && self.words.peek() != Some("DESCRIPTOR_SET") {
                samplers.push(Bound::Sampler(*self.samplers.take(&mut self.words)?));
            }
            let place = self.place()?;
            return self.set_binding(&mut draft.pipeline, place, samplers);
        }
        let mut buffers = Vec::new();
        while buffers.is_empty() || is_array && self.words.peek() != Some("AS") {
            buffers.push(*self.buffers.take(&mut self.words)?);
        }
        self.refuse_kernel()?;
        self.words.expect("AS")?;
        let usage = self
            .words
            .keyword(if is_array { &USES[4..] } else { &USES })?;
        match usage {
            "push_constant" => draft.pipeline.push_constants = Some(buffers[0]),
            "color" | "depth_stencil" | "resolve" => {
                self.bind_attachment(draft, buffers[0], usage)?
            }
            "storage_image" | "sampled_image" | "combined_image_sampler" => {
                self.bind_images(&mut draft.pipeline, &buffers, usage)?;
            }
            _ => self.bind_buffers(&mut draft.pipeline, &buffers, usage)?,
        }
        Ok(())
    }

    fn refuse_kernel(&mut self) -> Parsed<()> {
        match self.words.eat("KERNEL") {
            true => Err(Flaw::lacks(OPENCL)),
            false => Ok(()),
        }
    }

    fn place(&mut self) -> Parsed<(u32, u32)> {
        self.refuse_kernel()?;
        self.words.expect("DESCRIPTOR_SET")?;
        let set = self.words.integer("a set's number")?;
        self.words.expect("BINDING")?;
        Ok((set, self.words.integer("a binding's number")?))
    }

    fn set_binding(
        &self,
        pipeline: &mut Pipeline<'_>,
        place: (u32, u32),
        elements: Vec<Bound>,
    ) -> Parsed<()> {
        let count = elements.len().max(pipeline.bindings.len());
        DESCRIPTORS
            .check(count)
            .map_err(|it| self.words.error(it))?;
        pipeline.bindings.insert(place, elements.into());
        Ok(())
    }

    fn base_level(&mut self, buffers: &[usize]) -> Parsed<u32> {
        if !self.words.eat("BASE_MIP_LEVEL") {
            return Ok(0);
        }
        let most = IMAGE_SIDE.maximum.ilog2() + 1;
        let levels = buffers
            .iter()
            .map(|&it| self.script.buffers[it].levels)
            .fold(most, u32::min);
        self.words.take(&format!("a level below {levels}"), |word| {
            word.parse().ok().filter(|&it| it < levels)
        })
    }

    fn bind_attachment(&mut self, draft: &mut Draft<'a>, buffer: usize, usage: &str) -> Parsed<()> {
        let element = &self.script.buffers[buffer].element;
        let is_depth = usage == "depth_stencil";
        if draft.declared.is_compute || element.format.is_some_and(|it| it.is_color() == is_depth) {
            let message =
                format!("`{usage}` needs a graphics pipeline, and a buffer of such a format");
            return Err(self.words.error(message));
        }
        let target = &mut draft.target;
        match usage {
            "depth_stencil" => target.depth_stencil = Some(buffer),
            "resolve" => {
                if std::mem::take(&mut draft.inherits_resolves) {
                    target.resolves.clear();
                }
                target.resolves.push(buffer);
            }
            _ => {
                self.words.expect("LOCATION")?;
                let location: usize = self.words.take(
                    &format!("a location below {MAX_COLOR_ATTACHMENTS}"),
                    |word| word.parse().ok().filter(|&it| it < MAX_COLOR_ATTACHMENTS),
                )?;
                target
                    .colors
                    .resize(target.colors.len().max(location + 1), None);
                target.colors[location] = Some((buffer, self.base_level(&[buffer])?));
            }
        }
        Ok(())
    }

    fn bind_images(
        &mut self,
        pipeline: &mut Pipeline<'_>,
        buffers: &[usize],
        usage: &str,
    ) -> Parsed<()> {
        let mut sampler = None;
        if usage == "combined_image_sampler" {
            self.words.expect("SAMPLER")?;
            sampler = Some(*self.samplers.take(&mut self.words)?);
        }
        let place = self.place()?;
        let level = self.base_level(buffers)?;
        let bound = |&buffer: &usize| match usage {
            "storage_image" => Bound::StorageImage(buffer, level),
            _ => Bound::SampledImage(buffer, level, sampler),
        };
        self.set_binding(pipeline, place, buffers.iter().map(bound).collect())
    }

    fn bind_buffers(
        &mut self,
        pipeline: &mut Pipeline<'_>,
        buffers: &[usize],
        usage: &str,
    ) -> Parsed<()> {
        let place = self.place()?;
        let mut ranges = vec![BufferRange::default(); buffers.len()];
        if usage.ends_with("_dynamic") {
            self.words.expect("OFFSET")?;
            self.add_offsets(&mut ranges)?;
        }
        if self.words.eat("DESCRIPTOR_OFFSET") {
            self.add_offsets(&mut ranges)?;
        }
        if self.words.eat("DESCRIPTOR_RANGE") {
            for range in &mut ranges {
                range.size =
                    self.words
                        .take("a number of bytes for each buffer, or -1", |word| {
                            match words::integer(word)? {
                                -1 => Some(None),
                                bytes => u64::try_from(bytes).ok().filter(|&it| it > 0).map(Some),
                            }
                        })?;
            }
        }
        let bound = match usage {
            "uniform" | "uniform_dynamic" => Bound::Uniform,
            "storage" | "storage_dynamic" => Bound::Storage,
            "uniform_texel_buffer" => Bound::UniformTexels,
            _ => Bound::StorageTexels,
        };
        let elements = buffers
            .iter()
            .zip(ranges)
            .map(|(&buffer, range)| bound(buffer, range));
        self.set_binding(pipeline, place, elements.collect())
    }

    fn add_offsets(&mut self, ranges: &mut [BufferRange]) -> Parsed<()> {
        for range in ranges {
            range.offset += u64::from(self.words.integer::<u32>("an offset for each buffer")?);
        }
        Ok(())
    }

    pub(super) fn vertex_data(&mut self, pipeline: &mut Pipeline<'_>) -> Parsed<()> {
        let buffer = *self.buffers.take(&mut self.words)?;
        self.words.expect("LOCATION")?;
        let location = self.words.integer("a location")?;
        LOCATIONS
            .check(u64::from(location) + 1)
            .map_err(|it| self.words.error(it))?;
        let mut element = self.script.buffers[buffer].element.clone();
        let (mut offset, mut stride, mut per_instance) = (0, None, false);
        while !self.words.is_at_end_of_line() {
            match self
                .words
                .keyword(&["RATE", "FORMAT", "OFFSET", "STRIDE"])?
            {
                "RATE" => {
                    per_instance = self
                        .words
                        .one_of(&[("vertex", false), ("instance", true)])?
                }
                "FORMAT" => element = self.format()?.into(),
                "OFFSET" => offset = self.words.integer("a number of bytes")?,
                _ => stride = Some(self.words.positive("a stride")?),
            }
        }
        if !element.is_attribute() {
            return Err(self
                .words
                .error("the buffer's elements are no vectors: give a `FORMAT`"));
        }
        let stride = stride.unwrap_or(element.stride as u32);
        pipeline.attributes.retain(|it| it.location != location);
        pipeline.attributes.push(Attribute {
            location,
            buffer,
            element,
            offset,
            stride,
            per_instance,
        });
        Ok(())
    }

    pub(super) fn index_data(&mut self, pipeline: &mut Pipeline<'_>) -> Parsed<()> {
        let buffer = *self.buffers.take(&mut self.words)?;
        let element = &self.script.buffers[buffer].element;
        match element.leaves[..] {
            [only] if only.scalar.kind != Kind::Float && matches!(element.stride, 1 | 2 | 4) => {
                pipeline.indices = Some(buffer);
                Ok(())
            }
            _ => Err(self.words.error("indices are integers of 8, 16 or 32 bits")),
        }
    }
}
