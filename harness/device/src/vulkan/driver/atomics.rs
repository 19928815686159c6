//! The features for atomics on floats and on 64-bit integers.
//!
//! One capability of SPIR-V serves buffers, shared memory and images, and an exchange needs none.
//! Vulkan has a feature for each of these, so the instructions themselves are checked.

use ash::vk;
use snout_spirv::ScalarKind;
use spirv::StorageClass;

use super::features::Features;
use super::require;
use crate::Result;
use crate::inspect::{Atomic, AtomicOperation};

/// The name of a feature in the specification.
fn name(memory: &str, is_float: bool, bits: u8, operation: AtomicOperation) -> String {
    let number = if is_float { "Float" } else { "Int" };
    let kind = match operation {
        AtomicOperation::Plain => "Atomics",
        AtomicOperation::FloatAdd => "AtomicAdd",
        AtomicOperation::FloatMinMax => "AtomicMinMax",
    };
    format!("shader{memory}{number}{bits}{kind}")
}

impl Features {
    pub(super) fn check_atomic(&self, atomic: Atomic) -> Result<()> {
        let Atomic {
            class,
            scalar,
            operation,
        } = atomic;
        let is_float = scalar.kind == ScalarKind::Float;
        if !is_float && scalar.bits == 32 {
            return Ok(());
        }
        let (column, memory) = match class {
            StorageClass::Image => (2, "Image"),
            StorageClass::Workgroup => (1, "Shared"),
            _ => (0, "Buffer"),
        };
        let row = self.atomics(is_float, scalar.bits, operation);
        require(row[column], &name(memory, is_float, scalar.bits, operation))
    }

    /// Refuses such atomics unless some memory has them, which is all that their capability needs.
    pub(super) fn check_any_atomics(
        &self,
        is_float: bool,
        bits: u8,
        operation: AtomicOperation,
    ) -> Result<()> {
        let has_any = self.atomics(is_float, bits, operation).contains(&vk::TRUE);
        require(has_any.into(), &name("Buffer", is_float, bits, operation))
    }

    /// The features for buffers, shared memory and images.
    #[rustfmt::skip]
    fn atomics(&self, is_float: bool, bits: u8, operation: AtomicOperation) -> [vk::Bool32; 3] {
        use AtomicOperation::{FloatAdd, FloatMinMax, Plain};
        const NO: vk::Bool32 = vk::FALSE;
        let Features { v12, atomic_float: one, atomic_float2: two, .. } = self;
        match (is_float, bits, operation) {
            (false, 64, Plain)      => [v12.shader_buffer_int64_atomics, v12.shader_shared_int64_atomics, NO],
            (true, 16, Plain)       => [two.shader_buffer_float16_atomics, two.shader_shared_float16_atomics, NO],
            (true, 16, FloatAdd)    => [two.shader_buffer_float16_atomic_add, two.shader_shared_float16_atomic_add, NO],
            (true, 16, FloatMinMax) => [two.shader_buffer_float16_atomic_min_max, two.shader_shared_float16_atomic_min_max, NO],
            (true, 32, Plain)       => [one.shader_buffer_float32_atomics, one.shader_shared_float32_atomics,
                                        one.shader_image_float32_atomics],
            (true, 32, FloatAdd)    => [one.shader_buffer_float32_atomic_add, one.shader_shared_float32_atomic_add,
                                        one.shader_image_float32_atomic_add],
            (true, 32, FloatMinMax) => [two.shader_buffer_float32_atomic_min_max, two.shader_shared_float32_atomic_min_max,
                                        two.shader_image_float32_atomic_min_max],
            (true, 64, Plain)       => [one.shader_buffer_float64_atomics, one.shader_shared_float64_atomics, NO],
            (true, 64, FloatAdd)    => [one.shader_buffer_float64_atomic_add, one.shader_shared_float64_atomic_add, NO],
            (true, 64, FloatMinMax) => [two.shader_buffer_float64_atomic_min_max, two.shader_shared_float64_atomic_min_max, NO],
            _ => [NO; 3],
        }
    }
}

#[cfg(test)]
mod tests {
    use snout_spirv::{Version, assemble};

    use super::*;
    use crate::inspect::Interface;
    use crate::{ShaderDesc, Stage, Unsupported};

    /// Checks a shader with one atomic on a driver that has these atomics only in buffers.
    fn check(ty: &str, class: &str, op: &str) -> Result<()> {
        let text = format!(
            "OpEntryPoint GLCompute %main \"main\"
            %ty = OpType{ty}
            %pointer = OpTypePointer {class} %ty
            %main = OpFunction %ty None %ty
            %start = OpLabel
            %place = OpUndef %pointer
            %old = Op{op} %ty %place %place %place %place
            OpReturn
            OpFunctionEnd"
        );
        let words = assemble(&text, Version::new(1, 5)).unwrap();
        let interface = Interface::of(&ShaderDesc::new(Stage::Compute, &words)).unwrap();
        let mut features = Features::default();
        features.v12.shader_buffer_int64_atomics = vk::TRUE;
        features.atomic_float.shader_buffer_float32_atomics = vk::TRUE;
        features.atomic_float.shader_buffer_float32_atomic_add = vk::TRUE;
        features.check_atomic(interface.atomics[0])
    }

    #[test]
    fn each_memory_has_its_own_feature() {
        for (ty, class, op, missing) in [
            ("Int 32 0", "Image", "AtomicIAdd", None),
            ("Int 64 0", "StorageBuffer", "AtomicIAdd", None),
            (
                "Int 64 1",
                "Workgroup",
                "AtomicSMax",
                Some("shaderSharedInt64Atomics"),
            ),
            ("Float 32", "Uniform", "AtomicExchange", None),
            (
                "Float 32",
                "Image",
                "AtomicExchange",
                Some("shaderImageFloat32Atomics"),
            ),
            ("Float 32", "StorageBuffer", "AtomicFAddEXT", None),
            (
                "Float 32",
                "Workgroup",
                "AtomicFAddEXT",
                Some("shaderSharedFloat32AtomicAdd"),
            ),
            (
                "Float 32",
                "StorageBuffer",
                "AtomicFMinEXT",
                Some("shaderBufferFloat32AtomicMinMax"),
            ),
            (
                "Float 64",
                "StorageBuffer",
                "AtomicFAddEXT",
                Some("shaderBufferFloat64AtomicAdd"),
            ),
        ] {
            let expected = missing.map(|name| Unsupported::Feature(name.to_owned()).into());
            assert_eq!(
                check(ty, class, op).err(),
                expected,
                "{op} of {ty} in {class}"
            );
        }
    }
}
