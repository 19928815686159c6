//! The size of a shader's subgroups, and the operations on them.

use ash::vk;
use spirv::Capability;

use super::physical::Physical;
use super::{Driver, at_most, convert};
use crate::inspect::Interface;
use crate::{Result, ShaderDesc, Stage, Unsupported};

/// What a stage of a pipeline asks of its subgroups.
#[derive(Default)]
pub(super) struct SubgroupControl {
    pub(super) size: Option<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo<'static>>,
    pub(super) flags: vk::PipelineShaderStageCreateFlags,
}

/// The class of subgroup operations that a capability stands for.
pub(super) fn operations(capability: Capability) -> Option<vk::SubgroupFeatureFlags> {
    use Capability::*;
    use vk::SubgroupFeatureFlags as Operations;
    Some(match capability {
        GroupNonUniform => Operations::BASIC,
        GroupNonUniformVote => Operations::VOTE,
        GroupNonUniformArithmetic => Operations::ARITHMETIC,
        GroupNonUniformBallot => Operations::BALLOT,
        GroupNonUniformShuffle => Operations::SHUFFLE,
        GroupNonUniformShuffleRelative => Operations::SHUFFLE_RELATIVE,
        GroupNonUniformClustered => Operations::CLUSTERED,
        GroupNonUniformQuad => Operations::QUAD,
        GroupNonUniformRotateKHR => Operations::ROTATE_KHR,
        _ => return None,
    })
}

fn sees_subgroups(interface: &Interface) -> bool {
    interface.capabilities.iter().any(|&capability| {
        use Capability::{SubgroupBallotKHR, SubgroupVoteKHR};
        matches!(capability, SubgroupBallotKHR | SubgroupVoteKHR)
            || operations(capability).is_some()
    })
}

impl Physical {
    pub(super) fn subgroup_sizes(&self) -> (u32, u32) {
        let control = &self.size_control;
        (control.min_subgroup_size, control.max_subgroup_size)
    }

    pub(super) fn check_operations(
        &self,
        operations: vk::SubgroupFeatureFlags,
        stage: Stage,
    ) -> Result<()> {
        let has = &self.subgroups;
        let lacks_quads = operations == vk::SubgroupFeatureFlags::QUAD
            && !matches!(stage, Stage::Fragment | Stage::Compute)
            && has.quad_operations_in_all_stages == vk::FALSE;
        if lacks_quads
            || !has.supported_operations.contains(operations)
            || !has.supported_stages.contains(convert::stage(stage))
        {
            let class = format!("{operations:?}");
            return Err(Unsupported::SubgroupOperations { class, stage }.into());
        }
        Ok(())
    }
}

impl Driver {
    /// Asks for a shader's size of subgroups, and for full ones wherever Vulkan allows that.
    pub(super) fn subgroup_control(
        &self,
        desc: &ShaderDesc<'_>,
        interface: &Interface,
    ) -> Result<SubgroupControl> {
        let mut control = SubgroupControl::default();
        if !sees_subgroups(interface) {
            return Ok(control);
        }
        let stage = desc.stage;
        let features = &self.context.features.v13;
        let properties = &self.context.physical.size_control;
        let (least, greatest) = self.context.physical.subgroup_sizes();
        let [width, height, depth] = interface.workgroup_size;

        // A driver that has only this size needs no asking.
        if let Some(size) = desc.subgroup_size
            && (least, greatest) != (size, size)
        {
            let stages = properties.required_subgroup_size_stages;
            let can_ask = features.subgroup_size_control == vk::TRUE
                && stages.contains(convert::stage(stage));
            if !(can_ask && size.is_power_of_two() && (least..=greatest).contains(&size)) {
                return Err(Unsupported::SubgroupSize { size, stage }.into());
            }
            let invocations = width.saturating_mul(height).saturating_mul(depth);
            if stage == Stage::Compute {
                at_most(
                    invocations.div_ceil(size),
                    properties.max_compute_workgroup_subgroups,
                    "maxComputeWorkgroupSubgroups",
                )?;
            }
            let info = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
            control.size = Some(info.required_subgroup_size(size));
        }
        if stage == Stage::Compute
            && features.compute_full_subgroups == vk::TRUE
            && width.is_multiple_of(desc.subgroup_size.unwrap_or(greatest))
        {
            control.flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
        }
        Ok(control)
    }
}
