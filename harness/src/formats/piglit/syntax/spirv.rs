//! The sections of a run from SPIR-V.

use snout_compiler::Stage;

use super::cursor::{Cursor, Parsed};
use super::outline::Section;

/// `[vertex shader passthrough]`. Like piglit's, it lists the vertex and instance numbers among its
/// inputs, which scripts count.
pub(super) const PASSTHROUGH: &str = r#"
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %position %vertex %vertex_id %instance_id
    OpDecorate %position BuiltIn Position
    OpDecorate %vertex Location 0
    OpDecorate %vertex_id BuiltIn VertexId
    OpDecorate %instance_id BuiltIn InstanceId
    %void = OpTypeVoid
    %procedure = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %in_int = OpTypePointer Input %int
    %in_vec4 = OpTypePointer Input %vec4
    %out_vec4 = OpTypePointer Output %vec4
    %vertex_id = OpVariable %in_int Input
    %instance_id = OpVariable %in_int Input
    %vertex = OpVariable %in_vec4 Input
    %position = OpVariable %out_vec4 Output
    %main = OpFunction %void None %procedure
    %start = OpLabel
    %value = OpLoad %vec4 %vertex
    OpStore %position %value
    OpReturn
    OpFunctionEnd
"#;

/// The `SpecId` and the bits of each constant in a `[… shader specializations]` section.
pub(super) fn specializations(
    section: &Section<'_>,
    stage: Stage,
) -> Parsed<Vec<(Stage, u32, u32)>> {
    type Reader = fn(&mut Cursor<'_>) -> Option<u32>;
    const TYPES: &[(&str, Reader)] = &[
        ("uint", |cursor| cursor.c_word()),
        ("float", |cursor| cursor.c_float().map(f32::to_bits)),
    ];
    let line = |mut cursor: Cursor<'_>| {
        let read = cursor.one_of("`uint` or `float`", TYPES)?;
        let id = cursor.unsigned()?;
        let bits = cursor.required("a value of that type", read)?;
        cursor.finish()?;
        Ok((stage, id, bits))
    };
    section.lines().map(line).collect()
}
