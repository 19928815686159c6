//! The owner of a test's Vulkan objects.

use ash::vk;

macro_rules! objects {
    ($($kind:ident => $destroy:ident,)*) => {
        pub(super) enum Object {
            $($kind(vk::$kind),)*
        }

        $(impl From<vk::$kind> for Object {
            fn from(handle: vk::$kind) -> Self {
                Self::$kind(handle)
            }
        })*

        impl Objects {
            /// Destroys every object, each before those that it was made from.
            pub(super) fn destroy(self, device: &ash::Device) {
                for object in self.0.into_iter().rev() {
                    match object {
                        // SAFETY: the device is idle, and the handles go with their owner.
                        $(Object::$kind(handle) => unsafe { device.$destroy(handle, None) },)*
                    }
                }
            }
        }
    };
}

objects! {
    Buffer => destroy_buffer,
    BufferView => destroy_buffer_view,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    DeviceMemory => free_memory,
    Framebuffer => destroy_framebuffer,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    RenderPass => destroy_render_pass,
    Sampler => destroy_sampler,
    ShaderModule => destroy_shader_module,
}

#[derive(Default)]
pub(super) struct Objects(Vec<Object>);

impl Objects {
    /// Takes charge of a new object.
    pub(super) fn keep<T: Copy + Into<Object>>(&mut self, handle: T) -> T {
        self.0.push(handle.into());
        handle
    }
}
