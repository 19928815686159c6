//! The capabilities and extensions that the parts of a module need.

use spirv::{BuiltIn, Capability, Dim, ExecutionMode};

use super::writer::Writer;
use crate::Stage;
use crate::ir::{IntrinsicKind, Shape, Storage, Type, Width};

/// The capabilities that are not part of the version that is written, and their extensions.
/// Derivatives in compute have NVIDIA's name, which more validators know than the later one.
#[rustfmt::skip]
const EXTENSIONS: &[(Capability, &str)] = {
    use Capability::*;
    &[
        (AtomicFloat16AddEXT,              "SPV_EXT_shader_atomic_float16_add"),
        (AtomicFloat16AddEXT,              "SPV_EXT_shader_atomic_float_add"),
        (AtomicFloat32AddEXT,              "SPV_EXT_shader_atomic_float_add"),
        (AtomicFloat64AddEXT,              "SPV_EXT_shader_atomic_float_add"),
        (AtomicFloat16MinMaxEXT,           "SPV_EXT_shader_atomic_float_min_max"),
        (AtomicFloat32MinMaxEXT,           "SPV_EXT_shader_atomic_float_min_max"),
        (AtomicFloat64MinMaxEXT,           "SPV_EXT_shader_atomic_float_min_max"),
        (ComputeDerivativeGroupLinearKHR,  "SPV_NV_compute_shader_derivatives"),
        (ComputeDerivativeGroupQuadsKHR,   "SPV_NV_compute_shader_derivatives"),
        (DemoteToHelperInvocation,         "SPV_EXT_demote_to_helper_invocation"),
        (DotProduct,                       "SPV_KHR_integer_dot_product"),
        (FragmentBarycentricKHR,           "SPV_KHR_fragment_shader_barycentric"),
        (FragmentShaderPixelInterlockEXT,  "SPV_EXT_fragment_shader_interlock"),
        (FragmentShaderSampleInterlockEXT, "SPV_EXT_fragment_shader_interlock"),
        (GroupNonUniformRotateKHR,         "SPV_KHR_subgroup_rotate"),
        (ShaderClockKHR,                   "SPV_KHR_shader_clock"),
        (StencilExportEXT,                 "SPV_EXT_shader_stencil_export"),
        (WorkgroupMemoryExplicitLayoutKHR, "SPV_KHR_workgroup_memory_explicit_layout"),
    ]
};

impl Writer {
    pub(super) fn declare_extensions(&mut self) {
        for &(capability, extension) in EXTENSIONS {
            if self.requires(capability) {
                self.extension(extension);
            }
        }
    }

    pub(super) fn require_for_mode(&mut self, mode: ExecutionMode) {
        use ExecutionMode::*;
        let capability = match mode {
            SubgroupUniformControlFlowKHR => {
                return self.extension("SPV_KHR_subgroup_uniform_control_flow");
            }
            MaximallyReconvergesKHR => return self.extension("SPV_KHR_maximal_reconvergence"),
            EarlyAndLateFragmentTestsAMD => {
                return self.extension("SPV_AMD_shader_early_and_late_fragment_tests");
            }
            Xfb => Capability::TransformFeedback,
            DenormPreserve => Capability::DenormPreserve,
            RoundingModeRTE => Capability::RoundingModeRTE,
            PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT => {
                Capability::FragmentShaderPixelInterlockEXT
            }
            SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT => {
                Capability::FragmentShaderSampleInterlockEXT
            }
            DerivativeGroupQuadsKHR => Capability::ComputeDerivativeGroupQuadsKHR,
            DerivativeGroupLinearKHR => Capability::ComputeDerivativeGroupLinearKHR,
            _ => return,
        };
        self.require(capability);
    }

    /// Requires what it takes to keep the small types of a shape in this storage.
    pub(super) fn require_for_storage(&mut self, shape: &Shape, storage: Storage) {
        use Capability::*;
        let [for_8_bits, for_16_bits] = match storage {
            Storage::Buffer { .. } => BUFFER_ACCESS,
            Storage::Uniform { .. } => [
                UniformAndStorageBuffer8BitAccess,
                UniformAndStorageBuffer16BitAccess,
            ],
            Storage::PushConstant => [StoragePushConstant8, StoragePushConstant16],
            Storage::SharedBlock => {
                self.require(WorkgroupMemoryExplicitLayoutKHR);
                [
                    WorkgroupMemoryExplicitLayout8BitAccessKHR,
                    WorkgroupMemoryExplicitLayout16BitAccessKHR,
                ]
            }
            _ => return,
        };
        self.require_by_width(shape, [for_8_bits, for_16_bits]);
    }

    pub(super) fn require_for_address(&mut self, ty: Type) {
        self.use_buffer_addresses();
        self.require_by_width(&Shape::Scalar(ty), BUFFER_ACCESS);
    }

    fn require_by_width(&mut self, shape: &Shape, capabilities: [Capability; 2]) {
        match shape {
            Shape::Scalar(ty) | Shape::Vector(ty, _) => match ty.width() {
                Width::W8 => self.require(capabilities[0]),
                Width::W16 => self.require(capabilities[1]),
                Width::W1 | Width::W32 | Width::W64 => {}
            },
            Shape::Array { element, .. } => self.require_by_width(element, capabilities),
            Shape::Struct(members) => {
                for member in members.iter() {
                    self.require_by_width(&member.shape, capabilities);
                }
            }
            Shape::Image(_) | Shape::Sampler => {}
        }
    }
}

const BUFFER_ACCESS: [Capability; 2] = [
    Capability::StorageBuffer8BitAccess,
    Capability::StorageBuffer16BitAccess,
];

pub(super) fn of_built_in(built_in: BuiltIn, stage: Stage) -> Capability {
    use BuiltIn::*;
    match (built_in, stage) {
        (ClipDistance, _) => Capability::ClipDistance,
        (CullDistance, _) => Capability::CullDistance,
        (PointSize, Stage::TessControl | Stage::TessEval) => Capability::TessellationPointSize,
        (PointSize, Stage::Geometry) => Capability::GeometryPointSize,
        (Layer, Stage::Vertex | Stage::TessEval) => Capability::ShaderLayer,
        (Layer | PrimitiveId, Stage::Fragment) => Capability::Geometry,
        (ViewportIndex, Stage::Vertex | Stage::TessEval) => Capability::ShaderViewportIndex,
        (ViewportIndex, _) => Capability::MultiViewport,
        (SampleId | SamplePosition, _) => Capability::SampleRateShading,
        (SubgroupSize | SubgroupLocalInvocationId | NumSubgroups | SubgroupId, _) => {
            Capability::GroupNonUniform
        }
        (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask, _) => {
            Capability::GroupNonUniformBallot
        }
        (BaseVertex | BaseInstance | DrawIndex, _) => Capability::DrawParameters,
        (ViewIndex, _) => Capability::MultiView,
        (DeviceIndex, _) => Capability::DeviceGroup,
        (FragStencilRefEXT, _) => Capability::StencilExportEXT,
        (BaryCoordKHR | BaryCoordNoPerspKHR, _) => Capability::FragmentBarycentricKHR,
        _ => Capability::Shader,
    }
}

pub(super) fn of_atomic(kind: IntrinsicKind, ty: Type) -> Capability {
    use IntrinsicKind::{AtomicFAdd, AtomicFMax, AtomicFMin};
    match (kind, ty) {
        (AtomicFAdd, Type::F16) => Capability::AtomicFloat16AddEXT,
        (AtomicFAdd, Type::F32) => Capability::AtomicFloat32AddEXT,
        (AtomicFAdd, _) => Capability::AtomicFloat64AddEXT,
        (AtomicFMin | AtomicFMax, Type::F16) => Capability::AtomicFloat16MinMaxEXT,
        (AtomicFMin | AtomicFMax, Type::F32) => Capability::AtomicFloat32MinMaxEXT,
        (AtomicFMin | AtomicFMax, _) => Capability::AtomicFloat64MinMaxEXT,
        (_, Type::I64) => Capability::Int64Atomics,
        _ => Capability::Shader,
    }
}

/// What it takes to index an array of descriptors with a value that all invocations share, and
/// with one that they need not. `pointee` is what the whole path reaches.
pub(super) fn of_indexing(storage: Storage, pointee: &Shape) -> Option<[Capability; 2]> {
    use Capability::*;
    let sampled = [
        SampledImageArrayDynamicIndexing,
        SampledImageArrayNonUniformIndexing,
    ];
    Some(match (storage, pointee) {
        (Storage::Uniform { .. }, _) => [
            UniformBufferArrayDynamicIndexing,
            UniformBufferArrayNonUniformIndexing,
        ],
        (Storage::Buffer { .. }, _) => [
            StorageBufferArrayDynamicIndexing,
            StorageBufferArrayNonUniformIndexing,
        ],
        (_, Shape::Sampler) => sampled,
        (_, Shape::Image(image)) => match (image.dim, image.storage) {
            (Dim::DimSubpassData, _) => [
                InputAttachmentArrayDynamicIndexing,
                InputAttachmentArrayNonUniformIndexing,
            ],
            (Dim::DimBuffer, None) => [
                UniformTexelBufferArrayDynamicIndexing,
                UniformTexelBufferArrayNonUniformIndexing,
            ],
            (Dim::DimBuffer, _) => [
                StorageTexelBufferArrayDynamicIndexing,
                StorageTexelBufferArrayNonUniformIndexing,
            ],
            (_, None) => sampled,
            (_, _) => [
                StorageImageArrayDynamicIndexing,
                StorageImageArrayNonUniformIndexing,
            ],
        },
        _ => return None,
    })
}
