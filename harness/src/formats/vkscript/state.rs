//! The commands that set a pipeline's state, by the names of Vulkan's structures.

use snout_device::{
    BlendFactor, BlendOp, Compare, CullMode, FrontFace, LogicOp, PolygonMode, StencilFace,
    StencilOp,
};

use super::Parser;
use crate::formats::vulkan::script::{State, TOPOLOGIES};
use crate::formats::vulkan::words::{self, Parsed, Words};

impl Parser<'_> {
    /// Says whether the line sets a property.
    pub(super) fn property(&mut self, words: &mut Words<'_>) -> Parsed<bool> {
        let start = *words;
        let name = words.word().unwrap_or_default();
        let stencil = &mut self.state.stencil_test.value;
        let is_known = match name.split_once('.') {
            Some(("front", name)) => set_face(&mut stencil.front, name, words)?,
            Some(("back", name)) => set_face(&mut stencil.back, name, words)?,
            _ => set(&mut self.state, name, words)?,
        };
        if !is_known {
            *words = start;
        }
        Ok(is_known)
    }
}

fn set(state: &mut State, name: &str, words: &mut Words<'_>) -> Parsed<bool> {
    const POLYGON_MODES: [(&str, PolygonMode); 3] = [
        ("VK_POLYGON_MODE_FILL", PolygonMode::Fill),
        ("VK_POLYGON_MODE_LINE", PolygonMode::Line),
        ("VK_POLYGON_MODE_POINT", PolygonMode::Point),
    ];
    const FRONT_FACES: [(&str, FrontFace); 2] = [
        (
            "VK_FRONT_FACE_COUNTER_CLOCKWISE",
            FrontFace::CounterClockwise,
        ),
        ("VK_FRONT_FACE_CLOCKWISE", FrontFace::Clockwise),
    ];
    const CULLED: [(&str, usize); 4] = [
        ("VK_CULL_MODE_NONE", 0),
        ("VK_CULL_MODE_FRONT_BIT", 1),
        ("VK_CULL_MODE_BACK_BIT", 2),
        ("VK_CULL_MODE_FRONT_AND_BACK", 3),
    ];
    const COMPONENTS: [(&str, usize); 4] = [
        ("VK_COLOR_COMPONENT_R_BIT", 1),
        ("VK_COLOR_COMPONENT_G_BIT", 2),
        ("VK_COLOR_COMPONENT_B_BIT", 4),
        ("VK_COLOR_COMPONENT_A_BIT", 8),
    ];
    let factor =
        |words: &mut Words<'_>| enumerant(words, "VK_BLEND_FACTOR_", BlendFactor::from_name);
    let blend_op = |words: &mut Words<'_>| {
        enumerant(words, "VK_BLEND_OP_", |name| {
            BlendOp::from_name(name.trim_end_matches("_EXT"))
        })
    };
    let (blend, bias) = (&mut state.blend.value, &mut state.depth_bias.value);
    match name {
        "primitiveRestartEnable" => state.primitive_restart = boolean(words)?,
        "depthClampEnable" => state.depth_clamp = boolean(words)?,
        "rasterizerDiscardEnable" => state.rasterizer_discard = boolean(words)?,
        "depthBiasEnable" => state.depth_bias.is_on = boolean(words)?,
        "logicOpEnable" => state.logic_op.is_on = boolean(words)?,
        "blendEnable" => state.blend.is_on = boolean(words)?,
        "depthTestEnable" => state.depth_test.is_on = boolean(words)?,
        "depthWriteEnable" => state.depth_write = boolean(words)?,
        "depthBoundsTestEnable" => state.depth_bounds.is_on = boolean(words)?,
        "stencilTestEnable" => state.stencil_test.is_on = boolean(words)?,
        // Each draw names its own.
        "topology" => {
            _ = enumerant(words, "VK_PRIMITIVE_TOPOLOGY_", |name| {
                TOPOLOGIES.iter().find(|it| it.0 == name)
            })?
        }
        "patchControlPoints" => state.patch_vertices = words.positive("a number of points")?,
        "polygonMode" => state.polygon_mode = words.one_of(&POLYGON_MODES)?,
        "frontFace" => state.front_face = words.one_of(&FRONT_FACES)?,
        "cullMode" => {
            let modes = [
                CullMode::None,
                CullMode::Front,
                CullMode::Back,
                CullMode::FrontAndBack,
            ];
            state.cull_mode = modes[mask(words, &CULLED)?];
        }
        "colorWriteMask" => {
            let mask = mask(words, &COMPONENTS)?;
            state.write_mask = COMPONENTS.map(|it| mask & it.1 != 0);
        }
        "logicOp" => state.logic_op.value = enumerant(words, "VK_LOGIC_OP_", LogicOp::from_name)?,
        "depthCompareOp" => state.depth_test.value = compare(words)?,
        "depthBiasConstantFactor" => bias.constant = words.float("a number")?,
        "depthBiasClamp" => bias.clamp = words.float("a number")?,
        "depthBiasSlopeFactor" => bias.slope = words.float("a number")?,
        "lineWidth" => state.line_width = words.float("a width")?,
        "minDepthBounds" => state.depth_bounds.value[0] = words.float("a depth")?,
        "maxDepthBounds" => state.depth_bounds.value[1] = words.float("a depth")?,
        "srcColorBlendFactor" => blend.color.src = factor(words)?,
        "dstColorBlendFactor" => blend.color.dst = factor(words)?,
        "srcAlphaBlendFactor" => blend.alpha.src = factor(words)?,
        "dstAlphaBlendFactor" => blend.alpha.dst = factor(words)?,
        "colorBlendOp" => blend.color.op = blend_op(words)?,
        "alphaBlendOp" => blend.alpha.op = blend_op(words)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn set_face(face: &mut StencilFace, name: &str, words: &mut Words<'_>) -> Parsed<bool> {
    let operation =
        |words: &mut Words<'_>| enumerant(words, "VK_STENCIL_OP_", StencilOp::from_name);
    // Vulkan takes 32 bits, and uses as many as the attachment has.
    let byte = |words: &mut Words<'_>| {
        words
            .integer::<u32>("an unsigned integer")
            .map(|it| it as u8)
    };
    match name {
        "compareOp" => face.compare = compare(words)?,
        "failOp" => face.fail = operation(words)?,
        "passOp" => face.pass = operation(words)?,
        "depthFailOp" => face.depth_fail = operation(words)?,
        "compareMask" => face.compare_mask = byte(words)?,
        "writeMask" => face.write_mask = byte(words)?,
        "reference" => face.reference = byte(words)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn boolean(words: &mut Words<'_>) -> Parsed<bool> {
    words.take("`true` or `false`", |word| {
        match &*word.to_ascii_lowercase() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    })
}

fn compare(words: &mut Words<'_>) -> Parsed<Compare> {
    enumerant(words, "VK_COMPARE_OP_", Compare::from_name)
}

fn enumerant<T>(
    words: &mut Words<'_>,
    prefix: &str,
    from_name: impl Fn(&str) -> Option<T>,
) -> Parsed<T> {
    words.take(&format!("one of Vulkan's `{prefix}…`"), |word| {
        from_name(word.strip_prefix(prefix)?)
    })
}

/// Takes bits or numbers, with `|` between them.
fn mask(words: &mut Words<'_>, bits: &[(&str, usize)]) -> Parsed<usize> {
    let all = bits.iter().fold(0, |all, it| all | it.1);
    let mut mask = 0;
    loop {
        let number = words.maybe(|word| {
            usize::try_from(words::integer(word)?)
                .ok()
                .filter(|&it| it <= all)
        });
        mask |= number.map_or_else(|| words.one_of(bits), Ok)?;
        if !words.eat("|") {
            return Ok(mask);
        }
    }
}
