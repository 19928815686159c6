//! The forms of slip: lines that GL would refuse, that drop values, or that check nothing.
//!
//! A slip fails the test, unless piglit's own files have that form of slip. Such a one is
//! tolerated in every script, and is listed in the test's record. A line that cannot be read or
//! carried out at all is a plain error, and has no form here.

#[cfg(test)]
mod tests;

use snout_compiler::reflection::NumericType;

use super::script::command::BufferSlot;
use super::script::unit::Unit;
use crate::record;
use crate::session::Located;

/// The most slips that are listed of one part of a script.
const MAX_LISTED: usize = 16;

/// What is wrong with a line. A message has no line number, because expectations store it.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Slip<'a> {
    // The text of a line.
    #[error("`{0}` requires nothing: an extension's name starts with `GL_`")]
    BareExtension(&'a str),
    #[error("an `rgb` probe does not check its fourth value")]
    FourthChannel,
    #[error("`texture miptree` ignores the size that follows it")]
    MiptreeSize,
    #[error("`{0}` is given too few values, so the others are zero")]
    TooFewValues(&'a str),
    #[error("`{0}` is given too many values, so the last are dropped")]
    TooManyValues(&'a str),
    #[error("a value of `{0}` does not fit in 32 bits, so the high ones are dropped")]
    WideInteger(&'a str),
    #[error("a value of `{name}` does not fit in {width} bits")]
    WideSmallInteger { name: &'a str, width: u32 },

    // Uniforms.
    #[error("`{name}` cannot be set as a `{given}`")]
    UniformType { name: &'a str, given: NumericType },
    /// A member of a block is set as a shorter or longer vector of its own scalars.
    #[error("`{name}` is a `{ty}`, and gets the bytes of a `{given}`")]
    MemberLength {
        name: &'a str,
        ty: NumericType,
        given: NumericType,
    },
    #[error("no active uniform has location {0}")]
    InactiveLocation(u32),
    #[error("a value of `{0}` lies past the end of its block")]
    PastBlock(&'a str),
    #[error("`{name}` cannot use unit {unit}: there are {count}")]
    NoSuchUnit {
        name: &'a str,
        unit: i32,
        count: i32,
    },

    // State.
    #[error("a core context has no {0}: require `GL COMPAT`")]
    NotInCore(&'static str),
    #[error("GL ES has no {0}")]
    NotInEs(&'static str),
    #[error("Vulkan has no {0}")]
    NotInVulkan(&'static str),
    #[error("GL refuses a projection that has no volume, or a frustum behind the eye")]
    EmptyProjection,
    #[error("`clear` clears nothing before a `clear color` or `clear depth`")]
    EmptyClear,
    #[error("`calllist` has no commands to call")]
    EmptyList,
    #[error("the display list lacks its `endlist`")]
    OpenList,

    // Textures and framebuffers.
    #[error("`texparameter` changes nothing: the last texture has another target")]
    ParameterTarget,
    #[error("a rectangle texture has no mipmaps, and does not repeat")]
    RectangleParameter,
    #[error("the texture on unit {0} has another target")]
    AttachmentTarget(Unit),
    #[error("the framebuffer has no attachment, so GL refuses to draw to it")]
    NoAttachment,
    #[error("GL refuses a blit between integers and another type")]
    BlitType,
    #[error("GL refuses a linear blit of integers")]
    BlitLinear,
    #[error("GL refuses a blit that both resolves samples and scales")]
    BlitScalesSamples,
    #[error("the blit copies a framebuffer onto itself")]
    BlitInPlace,

    // Draws and dispatches.
    #[error("GL refuses an advanced or a dual-source blend with several colour attachments")]
    BlendOfSeveral,
    #[error(
        "GL refuses an advanced blend that the fragment shader has no `blend_support_` layout for"
    )]
    UnsupportedBlend,
    #[error("GL refuses to draw with this pipeline: {0}")]
    InvalidPipeline(&'a str),
    #[error("the program has {views} views, so the `view mask` must be {mask}")]
    ViewCount { views: u32, mask: u32 },
    #[error("the shader's workgroups have a variable size, so it needs `compute group size`")]
    NoGroupSize,
    #[error("the shader's workgroups have a fixed size")]
    FixedGroupSize,
    #[error("GL refuses workgroups of this size")]
    GroupSize,
    #[error("over the limit on workgroups along an axis ({0})")]
    TooManyGroups(i32),
    #[error("the shader uses {0}, which no command has made")]
    UnboundBuffer(BufferSlot),
    #[error("{0} and {1} are one binding, and the script makes a buffer for each")]
    TwoBuffers(BufferSlot, BufferSlot),
    #[error("{slot} has {size} bytes, and the shader's variables need {needed}")]
    SmallBuffer {
        slot: BufferSlot,
        size: u64,
        needed: u64,
    },
    /// The buffer would hold the block's values if they were tightly packed.
    #[error("{slot} has {size} bytes, and with their padding the shader's variables need {needed}")]
    NoRoomForPadding {
        slot: BufferSlot,
        size: u64,
        needed: u64,
    },
    #[error("an element of `{name}` uses image unit {unit}, to which nothing is bound")]
    UnboundImageArray { name: &'a str, unit: Unit },
    #[error("`{name}` uses image unit {unit}, to which nothing is bound")]
    UnboundImage { name: &'a str, unit: Unit },
    #[error("the texture or format of image unit {unit} does not fit `{name}`")]
    UnfitImage { name: &'a str, unit: Unit },
    #[error("the format of the texel buffer on unit {unit} does not fit `{name}`")]
    UnfitTexelBuffer { name: &'a str, unit: Unit },
    #[error(
        "input attachment {index} has no 2D texture that fits at {unit}, and no colour attachment"
    )]
    UnboundAttachment { index: u32, unit: Unit },
    #[error("the view mask has view {view}, and the framebuffer has {layers} layers")]
    NoLayerForView { view: u32, layers: u32 },
    #[error("`{first}` and `{second}` are samplers of different types, and both use unit {unit}")]
    SharedUnit {
        first: &'a str,
        second: &'a str,
        unit: Unit,
    },
    #[error("the vertex data of `{0}` is of another type than the shader's input")]
    AttributeType(&'a str),

    // Probes.
    #[error("the probe's place is not between 0 and 1, so it reads the nearest edge")]
    RelativePlace,
}

impl Slip<'_> {
    /// Whether piglit's own files have this form of slip.
    fn is_tolerated(self) -> bool {
        matches!(
            self,
            Slip::BareExtension(_)
                | Slip::FourthChannel
                | Slip::MiptreeSize
                | Slip::TooFewValues(_)
                | Slip::TooManyValues(_)
                | Slip::WideInteger(_)
                | Slip::MemberLength { .. }
                | Slip::EmptyClear
                | Slip::NoRoomForPadding { .. }
                | Slip::UnboundImageArray { .. }
        )
    }
}

/// The tolerated slips of a script, each at the first line that has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Slips<'a>(Vec<Located<Slip<'a>>>);

impl<'a> Slips<'a> {
    /// Lists a slip that is tolerated, and gives any other back as an error.
    pub(crate) fn note(&mut self, line: u32, slip: Slip<'a>) -> Result<(), Slip<'a>> {
        if !slip.is_tolerated() {
            return Err(slip);
        }
        if self.0.len() < MAX_LISTED && self.0.iter().all(|known| known.value != slip) {
            self.0.push(Located::new(line, slip));
        }
        Ok(())
    }

    pub(crate) fn records(&self) -> Vec<record::Slip> {
        let record = |slip: &Located<Slip<'_>>| record::Slip {
            line: slip.line,
            message: slip.value.to_string(),
        };
        self.0.iter().map(record).collect()
    }
}
