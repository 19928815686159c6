//! Shader modules, and whether the driver can take them.

use std::ffi::CString;

use ash::vk;
use spirv::{Capability, ExecutionMode};

use super::physical::FloatControl;
use super::subgroups::{self, SubgroupControl};
use super::{Driver, OrFail, at_most, convert, require};
use crate::inspect::{BindingKind, Interface, Port};
use crate::vulkan::request::ShaderRequest;
use crate::{Error, Result, ShaderDesc, ShaderId, Stage};

pub(super) struct Shader {
    pub(super) stage: Stage,
    pub(super) interface: Interface,
    pub(super) source: ShaderRequest,
    module: vk::ShaderModule,
    entry_point: CString,
    constants: Vec<vk::SpecializationMapEntry>,
    constant_bytes: Vec<u8>,
    subgroups: SubgroupControl,
}

impl Shader {
    pub(super) fn specialization(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default()
            .map_entries(&self.constants)
            .data(&self.constant_bytes)
    }

    pub(super) fn stage_info<'a>(
        &'a self,
        specialization: &'a vk::SpecializationInfo<'a>,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        let mut info = vk::PipelineShaderStageCreateInfo::default()
            .flags(self.subgroups.flags)
            .stage(convert::stage(self.stage))
            .module(self.module)
            .name(&self.entry_point);
        if let Some(size) = &self.subgroups.size {
            info.p_next = std::ptr::from_ref(size).cast();
        }
        match self.constants.is_empty() {
            true => info,
            false => info.specialization_info(specialization),
        }
    }
}

impl Driver {
    pub(in crate::vulkan) fn create_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId> {
        let interface = Interface::of(desc)?;
        self.check_features(desc.stage, &interface)?;
        check_limits(&self.context.physical.limits, desc.stage, &interface)?;
        let subgroups = self.subgroup_control(desc, &interface)?;

        let mut constants = Vec::new();
        let mut constant_bytes = Vec::new();
        for &(constant_id, size) in &interface.specialization_sizes {
            if let Some((_, bits)) = desc
                .specialization
                .iter()
                .rfind(|given| given.0 == constant_id)
            {
                let offset = constant_bytes.len() as u32;
                constants.push(vk::SpecializationMapEntry {
                    constant_id,
                    offset,
                    size,
                });
                constant_bytes.extend(&bits.to_le_bytes()[..size]);
            }
        }
        let mut names = interface.extensions.iter();
        let has_derivatives = names.any(|it| it.ends_with("_compute_shader_derivatives"));
        let respelled = has_derivatives.then(|| self.context.features.respelled(desc.words));
        let words = respelled.as_deref().unwrap_or(desc.words);
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        // SAFETY: the module's outline is sound. If its insides are not, the harm that the driver
        // can do ends with this process.
        let module = unsafe { self.context.device.create_shader_module(&info, None) };
        let shader = Shader {
            stage: desc.stage,
            source: desc.into(),
            module: self
                .test
                .objects
                .keep(module.or_fail("vkCreateShaderModule")?),
            entry_point: CString::new(desc.entry_point).expect("it equals a name in the module"),
            interface,
            constants,
            constant_bytes,
            subgroups,
        };
        self.test.shaders.push(shader);
        Ok(ShaderId(self.test.shaders.len() as u32 - 1))
    }

    pub(super) fn shaders(&self, ids: &[ShaderId]) -> Result<Vec<&Shader>> {
        let find = |id: &ShaderId| {
            let found = self.test.shaders.get(id.0 as usize);
            found.ok_or_else(|| Error::command(format!("there is no shader {}", id.0)))
        };
        ids.iter().map(find).collect()
    }

    fn check_features(&self, stage: Stage, interface: &Interface) -> Result<()> {
        let features = &self.context.features;
        for &atomic in &interface.atomics {
            features.check_atomic(atomic)?;
        }
        for name in &interface.extensions {
            features.check_extension(name)?;
        }
        for &capability in &interface.capabilities {
            self.check_capability(capability, stage)?;
        }
        for &(mode, _) in &interface.modes {
            features.check_mode(mode)?;
        }
        check_float_controls(&self.context.physical.floats, interface)?;
        let may_store = interface.bindings.iter().any(|binding| match binding.kind {
            BindingKind::Image(image) => image.storage,
            kind => kind == BindingKind::StorageBuffer,
        });
        match stage {
            _ if !may_store && !interface.uses_addresses() => Ok(()),
            Stage::Compute => Ok(()),
            Stage::Fragment => require(
                features.core.fragment_stores_and_atomics,
                "fragmentStoresAndAtomics",
            ),
            _ => require(
                features.core.vertex_pipeline_stores_and_atomics,
                "vertexPipelineStoresAndAtomics",
            ),
        }
    }

    /// Subgroup operations and float controls are properties of the device, not features.
    fn check_capability(&self, capability: Capability, stage: Stage) -> Result<()> {
        use Capability::*;
        match capability {
            GroupNonUniformRotateKHR => self.context.features.check_capability(capability),
            _ if let Some(operations) = subgroups::operations(capability) => {
                self.context.physical.check_operations(operations, stage)
            }
            // These are checked by their execution modes, which give the width.
            SignedZeroInfNanPreserve
            | DenormPreserve
            | DenormFlushToZero
            | RoundingModeRTE
            | RoundingModeRTZ => Ok(()),
            _ => self.context.features.check_capability(capability),
        }
    }
}

fn check_float_controls(controls: &[FloatControl], interface: &Interface) -> Result<()> {
    let is_used =
        |&&(mode, width, _): &&FloatControl| interface.modes(mode).any(|it| it == [width]);
    let mut used = controls.iter().filter(is_used);
    used.try_for_each(|&(mode, width, has)| require(has, &format!("shader{mode:?}Float{width}")))
}

fn locations(ports: &[Port]) -> u64 {
    let ends = ports.iter().map(|port| u64::from(port.location) + 1);
    ends.max().unwrap_or(0)
}

fn check_limits(
    limits: &vk::PhysicalDeviceLimits,
    stage: Stage,
    interface: &Interface,
) -> Result<()> {
    let inputs = locations(&interface.inputs);
    let outputs = locations(&interface.outputs);
    // Built-in variables take components too.
    let in_components = 4 * inputs + interface.built_in_inputs;
    let out_components = 4 * outputs + interface.built_in_outputs;
    let mode = |mode| {
        interface
            .mode(mode)
            .and_then(|operands| operands.first())
            .map_or(1, |&it| u64::from(it))
    };
    let [x, y, z] = interface.workgroup_size.map(u64::from);
    let [max_x, max_y, max_z] = limits.max_compute_work_group_size;
    let rows: &[(u64, u32, &str)] = match stage {
        Stage::Vertex => &[
            (
                inputs,
                limits.max_vertex_input_attributes,
                "maxVertexInputAttributes",
            ),
            (
                out_components,
                limits.max_vertex_output_components,
                "maxVertexOutputComponents",
            ),
        ],
        Stage::TessControl => &[
            (
                in_components,
                limits.max_tessellation_control_per_vertex_input_components,
                "maxTessellationControlPerVertexInputComponents",
            ),
            (
                out_components,
                limits.max_tessellation_control_per_vertex_output_components,
                "maxTessellationControlPerVertexOutputComponents",
            ),
            (
                mode(ExecutionMode::OutputVertices),
                limits.max_tessellation_patch_size,
                "maxTessellationPatchSize",
            ),
        ],
        Stage::TessEval => &[
            (
                in_components,
                limits.max_tessellation_evaluation_input_components,
                "maxTessellationEvaluationInputComponents",
            ),
            (
                out_components,
                limits.max_tessellation_evaluation_output_components,
                "maxTessellationEvaluationOutputComponents",
            ),
        ],
        Stage::Geometry => &[
            (
                in_components,
                limits.max_geometry_input_components,
                "maxGeometryInputComponents",
            ),
            (
                out_components,
                limits.max_geometry_output_components,
                "maxGeometryOutputComponents",
            ),
            (
                mode(ExecutionMode::OutputVertices),
                limits.max_geometry_output_vertices,
                "maxGeometryOutputVertices",
            ),
            (
                mode(ExecutionMode::Invocations),
                limits.max_geometry_shader_invocations,
                "maxGeometryShaderInvocations",
            ),
        ],
        Stage::Fragment => &[
            (
                4 * inputs,
                limits.max_fragment_input_components,
                "maxFragmentInputComponents",
            ),
            (
                outputs,
                limits.max_fragment_output_attachments,
                "maxFragmentOutputAttachments",
            ),
        ],
        Stage::Compute => &[
            (x, max_x, "maxComputeWorkGroupSize[0]"),
            (y, max_y, "maxComputeWorkGroupSize[1]"),
            (z, max_z, "maxComputeWorkGroupSize[2]"),
            (
                x.saturating_mul(y).saturating_mul(z),
                limits.max_compute_work_group_invocations,
                "maxComputeWorkGroupInvocations",
            ),
            (
                interface.shared_bytes,
                limits.max_compute_shared_memory_size,
                "maxComputeSharedMemorySize",
            ),
        ],
    };
    rows.iter()
        .try_for_each(|&(needed, max, name)| at_most(needed, max, name))
}
