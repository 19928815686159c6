//! The devices on which `snout` runs SPIR-V.
//!
//! **This package is a part of `snout`, and has no stable API.** Anything in it may change in any
//! release, so `snout` requires its exact version.
//!
//! A [`Device`] takes Vulkan-shaped work: shaders as SPIR-V words, buffers, images, draws and
//! dispatches. It knows nothing of GL, of the compiler or of expectations. Every command has
//! finished, and its writes are visible to the next, when it returns.
//!
//! Coordinates are Vulkan's. Row 0 of an image is where normalised `y = -1` lands, and pixel
//! centres lie at half-integers. A caller that treats row 0 as GL's bottom row flips nothing but
//! the [`FrontFace`].
//!
//! [`cpu::CpuDevice`] runs the work in software, bit for bit alike on every machine.
//! [`vulkan::VulkanDevice`] gives it to a driver. [`inspect`] measures a module without running it.

mod command;
mod counters;
pub mod cpu;
mod device;
mod error;
pub mod inspect;
pub mod limits;
mod output;
mod resource;
mod stages;
mod texture;
mod unsupported;
pub mod vulkan;
mod watch;

pub use command::{
    Attribute, BufferRange, CullMode, Descriptor, Dispatch, Draw, FrontFace, Indices, PolygonMode,
    ProvokingVertex, Resource, Topology, Viewport,
};
pub use counters::{Counters, DriverStatistics, LoopCounts, TripRange};
pub use device::{Abilities, Device, Options};
pub use error::{Error, Result};
pub use output::{
    Blend, BlendFactor, BlendOp, ColorState, Compare, DepthBias, DepthTest, Equation, LogicOp,
    StencilFace, StencilOp, StencilTest,
};
pub use resource::{BufferId, ImageDesc, ImageId, ImageView, Patch, Rect, ShaderDesc, ShaderId};
pub use snout_spirv::{Color, Format, Numeric, Stage, Texel};
pub use stages::{Feedback, TessLevels, Tessellation};
pub use texture::{Filter, ImageKind, Sampler, Swizzle, TextureView, ViewShape, Wrap};
pub use unsupported::Unsupported;
pub use watch::{Fault, Finding, Invocation, PrintedLine, Seen, Watching};
