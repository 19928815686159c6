//! The layout that a pipeline's shaders declare, and what fills it.

use std::collections::BTreeMap;

use ash::vk;
use rustc_hash::FxHashMap;
use snout_spirv::Image;
use spirv::Dim;
use vk::DescriptorType as Type;

use super::buffer::check_offset;
use super::shader::Shader;
use super::{Driver, OrFail, at_most, convert, require};
use crate::inspect::{Binding, BindingKind};
use crate::vulkan::request::Resources;
use crate::{BufferId, BufferRange, Descriptor, Error, Resource, Result, Sampler, ShaderId};

/// A pipeline's layout, with one descriptor set for each of its sets.
#[derive(Clone)]
pub(super) struct Layout {
    pub(super) handle: vk::PipelineLayout,
    bindings: Vec<Binding>,
    /// Empty on a device that only compiles.
    sets: Vec<vk::DescriptorSet>,
    /// The stages that have push constants, and the size of those.
    push_constants: Option<(vk::ShaderStageFlags, u32)>,
}

/// The contents of one descriptor.
enum Info {
    Buffer(vk::DescriptorBufferInfo),
    Image(vk::DescriptorImageInfo),
    Texels(vk::BufferView),
}

fn descriptor_type(kind: BindingKind) -> Type {
    match kind {
        BindingKind::UniformBuffer => Type::UNIFORM_BUFFER,
        BindingKind::StorageBuffer => Type::STORAGE_BUFFER,
        BindingKind::Sampler => Type::SAMPLER,
        BindingKind::Image(image) | BindingKind::Texture(image) => match (image.dim, image.storage)
        {
            (Dim::DimSubpassData, _) => Type::INPUT_ATTACHMENT,
            (Dim::DimBuffer, true) => Type::STORAGE_TEXEL_BUFFER,
            (Dim::DimBuffer, false) => Type::UNIFORM_TEXEL_BUFFER,
            (_, true) => Type::STORAGE_IMAGE,
            (_, false) if kind == BindingKind::Image(image) => Type::SAMPLED_IMAGE,
            (_, false) => Type::COMBINED_IMAGE_SAMPLER,
        },
    }
}

/// All variables of a pipeline at one binding.
struct Shared {
    /// One that serves them all.
    binding: Binding,
    stages: vk::ShaderStageFlags,
    /// Whether they differ, as in their formats. Each then fits only the elements that it reaches.
    differ: bool,
}

/// By set and binding.
type Merged = BTreeMap<(u32, u32), Shared>;

/// The kind of descriptor that serves two variables at one binding, if one does.
fn shared_kind(first: BindingKind, second: BindingKind) -> Option<BindingKind> {
    if descriptor_type(first) == descriptor_type(second) {
        return Some(first);
    }
    // A combined descriptor also serves a variable that is only its image or only its sampler.
    let is_for_sampling = |kind| {
        matches!(
            descriptor_type(kind),
            Type::COMBINED_IMAGE_SAMPLER | Type::SAMPLED_IMAGE | Type::SAMPLER
        )
    };
    match (first, second) {
        (BindingKind::Image(image) | BindingKind::Texture(image), _)
        | (_, BindingKind::Image(image) | BindingKind::Texture(image))
            if is_for_sampling(first) && is_for_sampling(second) =>
        {
            Some(BindingKind::Texture(image))
        }
        _ => None,
    }
}

fn merge(shaders: &[&Shader]) -> Result<Merged> {
    let mut merged = Merged::new();
    for shader in shaders {
        for &declared in &shader.interface.bindings {
            let place = (declared.set, declared.binding);
            let shared = merged.entry(place).or_insert(Shared {
                binding: declared,
                stages: vk::ShaderStageFlags::empty(),
                differ: false,
            });
            let known = &mut shared.binding;
            shared.differ |= known.kind != declared.kind;
            known.kind = shared_kind(known.kind, declared.kind).ok_or_else(|| {
                let (set, binding) = place;
                Error::command(format!(
                    "set {set}, binding {binding} is declared as two kinds of resource"
                ))
            })?;
            known.count = known.count.max(declared.count);
            shared.stages |= convert::stage(shader.stage);
        }
    }
    Ok(merged)
}

fn check_limits(
    limits: &vk::PhysicalDeviceLimits,
    merged: &Merged,
    stage: vk::ShaderStageFlags,
) -> Result<()> {
    let sampled = [
        Type::COMBINED_IMAGE_SAMPLER,
        Type::SAMPLED_IMAGE,
        Type::UNIFORM_TEXEL_BUFFER,
    ];
    let rows: [(&[Type], u32, &str); 5] = [
        (
            &[Type::UNIFORM_BUFFER],
            limits.max_per_stage_descriptor_uniform_buffers,
            "maxPerStageDescriptorUniformBuffers",
        ),
        (
            &[Type::STORAGE_BUFFER],
            limits.max_per_stage_descriptor_storage_buffers,
            "maxPerStageDescriptorStorageBuffers",
        ),
        (
            &[Type::SAMPLER, Type::COMBINED_IMAGE_SAMPLER],
            limits.max_per_stage_descriptor_samplers,
            "maxPerStageDescriptorSamplers",
        ),
        (
            &sampled,
            limits.max_per_stage_descriptor_sampled_images,
            "maxPerStageDescriptorSampledImages",
        ),
        (
            &[Type::STORAGE_IMAGE, Type::STORAGE_TEXEL_BUFFER],
            limits.max_per_stage_descriptor_storage_images,
            "maxPerStageDescriptorStorageImages",
        ),
    ];
    rows.into_iter().try_for_each(|(types, max, name)| {
        let counts = merged.values().filter_map(
            |Shared {
                 binding, stages, ..
             }| {
                let counts =
                    stages.contains(stage) && types.contains(&descriptor_type(binding.kind));
                counts.then_some(u64::from(binding.count))
            },
        );
        at_most(counts.sum::<u64>(), max, name)
    })
}

impl Driver {
    pub(super) fn create_layout(&mut self, shaders: &[ShaderId]) -> Result<Layout> {
        let shaders = self.shaders(shaders)?;
        let limits = &self.context.physical.limits;
        let merged = merge(&shaders)?;
        let mut pushing = vk::ShaderStageFlags::empty();
        for shader in shaders {
            check_limits(limits, &merged, convert::stage(shader.stage))?;
            if shader.interface.has_push_constants {
                pushing |= convert::stage(shader.stage);
            }
        }
        let push_constants =
            (!pushing.is_empty()).then_some((pushing, limits.max_push_constants_size));
        let sets = merged
            .last_key_value()
            .map_or(0, |(&(set, _), _)| set.saturating_add(1));
        at_most(
            sets,
            limits.max_bound_descriptor_sets,
            "maxBoundDescriptorSets",
        )?;

        let set_layouts = (0..sets).map(|set| self.create_set_layout(&merged, set));
        let set_layouts = set_layouts.collect::<Result<Vec<_>>>()?;
        let range = push_constants.map(|(stage_flags, size)| vk::PushConstantRange {
            stage_flags,
            offset: 0,
            size,
        });
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(range.as_slice());
        // SAFETY: the sets and their descriptors are within the driver's limits.
        let handle = unsafe { self.context.device.create_pipeline_layout(&info, None) };
        let bindings: Vec<Binding> = merged.into_values().map(|it| it.binding).collect();
        Ok(Layout {
            handle: self
                .test
                .objects
                .keep(handle.or_fail("vkCreatePipelineLayout")?),
            sets: self.allocate_sets(&bindings, &set_layouts)?,
            bindings,
            push_constants,
        })
    }

    fn create_set_layout(&mut self, merged: &Merged, set: u32) -> Result<vk::DescriptorSetLayout> {
        let can_be_partial =
            self.context.features.v12.descriptor_binding_partially_bound == vk::TRUE;
        let mut bindings = Vec::new();
        let mut flags = Vec::new();
        for (_, shared) in merged.range((set, 0)..=(set, u32::MAX)) {
            let binding = vk::DescriptorSetLayoutBinding::default()
                .binding(shared.binding.binding)
                .descriptor_type(descriptor_type(shared.binding.kind))
                .descriptor_count(shared.binding.count)
                .stage_flags(shared.stages);
            bindings.push(binding);
            // Without this flag every element must fit every variable, whether it is reached or not.
            flags.push(
                match shared.differ && shared.binding.count > 1 && can_be_partial {
                    true => vk::DescriptorBindingFlags::PARTIALLY_BOUND,
                    false => vk::DescriptorBindingFlags::empty(),
                },
            );
        }
        let mut flags =
            vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let info = vk::DescriptorSetLayoutCreateInfo::default()
            .bindings(&bindings)
            .push_next(&mut flags);
        // SAFETY: each binding occurs once.
        let layout = unsafe {
            self.context
                .device
                .create_descriptor_set_layout(&info, None)
        };
        Ok(self
            .test
            .objects
            .keep(layout.or_fail("vkCreateDescriptorSetLayout")?))
    }

    fn allocate_sets(
        &mut self,
        bindings: &[Binding],
        layouts: &[vk::DescriptorSetLayout],
    ) -> Result<Vec<vk::DescriptorSet>> {
        if bindings.is_empty() || !self.context.runs {
            return Ok(Vec::new());
        }
        let sizes = bindings.iter().map(|binding| vk::DescriptorPoolSize {
            ty: descriptor_type(binding.kind),
            descriptor_count: binding.count.max(1),
        });
        let sizes: Vec<_> = sizes.collect();
        let device = &self.context.device;
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(layouts.len() as u32)
            .pool_sizes(&sizes);
        // SAFETY: no count is zero.
        let pool = unsafe { device.create_descriptor_pool(&info, None) }
            .or_fail("vkCreateDescriptorPool")?;
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.test.objects.keep(pool))
            .set_layouts(layouts);
        // SAFETY: the pool was made for exactly these sets.
        unsafe { device.allocate_descriptor_sets(&info) }.or_fail("vkAllocateDescriptorSets")
    }

    /// Writes every descriptor of a layout.
    pub(super) fn fill_sets(&mut self, layout: &Layout, resources: &Resources) -> Result<()> {
        self.context.check_runs()?;
        let max_push = self.context.physical.limits.max_push_constants_size;
        at_most(
            resources.push_constants.len(),
            max_push,
            "maxPushConstantsSize",
        )?;
        let given = resources.descriptors.iter().map(|descriptor| {
            let Descriptor {
                set,
                binding,
                element,
                resource,
                range,
            } = *descriptor;
            ((set, binding, element), (resource, range))
        });
        let given: FxHashMap<_, _> = given.collect();
        for binding in &layout.bindings {
            for element in 0..binding.count {
                let info = match given.get(&(binding.set, binding.binding, element)) {
                    Some(&(resource, range)) => self.describe(binding.kind, resource, range)?,
                    None => self.describe_nothing(binding.kind)?,
                };
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(layout.sets[binding.set as usize])
                    .dst_binding(binding.binding)
                    .dst_array_element(element)
                    .descriptor_type(descriptor_type(binding.kind));
                let write = match &info {
                    Info::Buffer(info) => write.buffer_info(std::slice::from_ref(info)),
                    Info::Image(info) => write.image_info(std::slice::from_ref(info)),
                    Info::Texels(view) => write.texel_buffer_view(std::slice::from_ref(view)),
                };
                // SAFETY: the set is idle, and the resource is of the binding's type.
                unsafe { self.context.device.update_descriptor_sets(&[write], &[]) };
            }
        }
        Ok(())
    }

    fn describe(
        &mut self,
        kind: BindingKind,
        resource: Resource,
        range: BufferRange,
    ) -> Result<Info> {
        let image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
        match (resource, kind) {
            (Resource::UniformBuffer(id), BindingKind::UniformBuffer)
            | (Resource::StorageBuffer(id), BindingKind::StorageBuffer) => {
                self.describe_buffer(kind, id, range)
            }
            (
                Resource::UniformTexelBuffer(id, format),
                BindingKind::Image(declared @ Image { storage: false, .. })
                | BindingKind::Texture(declared),
            )
            | (
                Resource::StorageTexelBuffer(id, format),
                BindingKind::Image(declared @ Image { storage: true, .. }),
            ) => match self.texel_view(id, range, format, declared)? {
                Some(view) => Ok(Info::Texels(view)),
                None => self.describe_nothing(kind),
            },
            (
                Resource::StorageImage(view),
                BindingKind::Image(declared @ Image { storage: true, .. }),
            )
            | (
                Resource::SampledImage(view) | Resource::Texture(view, _),
                BindingKind::Image(declared @ Image { storage: false, .. }),
            ) => Ok(Info::Image(
                image.image_view(self.shader_view(view, declared)?),
            )),
            (Resource::Texture(view, sampler), BindingKind::Texture(declared)) => {
                let image = image.image_view(self.shader_view(view, declared)?);
                Ok(Info::Image(
                    image.sampler(self.sampler(sampler, Some(view))?),
                ))
            }
            (Resource::Sampler(sampler) | Resource::Texture(_, sampler), BindingKind::Sampler) => {
                Ok(Info::Image(image.sampler(self.sampler(sampler, None)?)))
            }
            _ => Err(Error::command(format!(
                "{resource:?} is bound to a {kind:?}"
            ))),
        }
    }

    fn describe_buffer(
        &mut self,
        kind: BindingKind,
        id: BufferId,
        range: BufferRange,
    ) -> Result<Info> {
        let buffer = self.buffer(id)?;
        let bytes = range.within(buffer.size)?;
        if bytes.is_empty() {
            return self.describe_nothing(kind);
        }
        let limits = &self.context.physical.limits;
        let (name, most, alignment) = match kind {
            BindingKind::UniformBuffer => (
                "Uniform",
                limits.max_uniform_buffer_range,
                limits.min_uniform_buffer_offset_alignment,
            ),
            _ => (
                "Storage",
                limits.max_storage_buffer_range,
                limits.min_storage_buffer_offset_alignment,
            ),
        };
        at_most(bytes.len(), most, &format!("max{name}BufferRange"))?;
        check_offset(range.offset, alignment, name)?;
        Ok(Info::Buffer(vk::DescriptorBufferInfo {
            buffer: buffer.handle,
            offset: range.offset,
            range: bytes.len() as u64,
        }))
    }

    /// A descriptor that reads as zeros and drops writes.
    fn describe_nothing(&mut self, kind: BindingKind) -> Result<Info> {
        require(
            self.context.features.robustness.null_descriptor,
            "nullDescriptor",
        )?;
        let image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
        Ok(match descriptor_type(kind) {
            Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER => {
                Info::Buffer(vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE))
            }
            Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => {
                Info::Texels(vk::BufferView::null())
            }
            Type::SAMPLER | Type::COMBINED_IMAGE_SAMPLER => {
                Info::Image(image.sampler(self.sampler(Sampler::default(), None)?))
            }
            _ => Info::Image(image),
        })
    }
}

impl Layout {
    /// # Safety
    ///
    /// The commands are being recorded, and [`Driver::fill_sets`] took these resources.
    pub(super) unsafe fn bind(
        &self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        point: vk::PipelineBindPoint,
        resources: &Resources,
    ) {
        if !self.sets.is_empty() {
            // SAFETY: the caller's promise.
            unsafe {
                device.cmd_bind_descriptor_sets(commands, point, self.handle, 0, &self.sets, &[])
            };
        }
        if let Some((stages, size)) = self.push_constants {
            let mut bytes = resources.push_constants.clone();
            bytes.resize(size as usize, 0);
            // SAFETY: the caller's promise, and this is exactly the layout's range.
            unsafe { device.cmd_push_constants(commands, self.handle, stages, 0, &bytes) };
        }
    }
}
