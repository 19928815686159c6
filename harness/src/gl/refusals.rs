//! The commands that are slips whatever came before them, in one kind of context or in all.

use snout_compiler::{Api, limits};
use snout_device::Wrap;

use super::matrix::Matrix;
use super::script::command::{Capability, Command, ListCommand, Mode, Setting, Vertices};
use super::script::output::{Operation, OutputSetting};
use super::script::texture::{Parameter, Target};
use super::slip::Slip;

/// Why GL would refuse a command.
pub(super) fn refusal(api: Api, command: &Command<'_>) -> Option<Slip<'static>> {
    let lacking = match api {
        Api::Compatibility => None,
        Api::Es => {
            let feature = compatibility_only(command).or_else(|| desktop_only(command));
            feature.map(Slip::NotInEs)
        }
        Api::Vulkan => {
            let feature = compatibility_only(command).or_else(|| gl_only(command));
            feature.map(Slip::NotInVulkan)
        }
        _ => compatibility_only(command).map(Slip::NotInCore),
    };
    lacking.or_else(|| invalid_value(api, command))
}

/// The feature that a command needs of the compatibility profile.
fn compatibility_only(command: &Command<'_>) -> Option<&'static str> {
    Some(match command {
        Command::Set(setting) => match setting {
            Setting::Ortho(_) | Setting::Frustum(_) => "projection matrix",
            Setting::FlatShading(_) => "shade model",
            Setting::ClipPlane(..) => "clip plane equations",
            Setting::Color(_) | Setting::TexCoord(..) => "fixed-function attributes",
            Setting::Light(..) => "lights",
            Setting::Enable(Capability::TwoSidedColor, _) => "two-sided colours",
            Setting::PolygonMode([None, _] | [_, None]) => "polygon mode for one face",
            _ => return None,
        },
        Command::Draw(draw) => match draw.vertices {
            Vertices::Arrays { mode, .. }
            | Vertices::MultiArrays { mode, .. }
            | Vertices::Elements { mode, .. }
                if matches!(mode, Mode::Quads | Mode::QuadStrip | Mode::Polygon) =>
            {
                "quads or polygons"
            }
            _ => return None,
        },
        Command::TextureParameter(_, Parameter::DepthMode(_)) => "depth texture mode",
        Command::List(ListCommand::Begin { .. }) => "display lists",
        Command::Parameter(..) => "assembly programs",
        _ => return None,
    })
}

/// The feature that a command needs of any GL.
fn gl_only(command: &Command<'_>) -> Option<&'static str> {
    let disables_clipping = matches!(
        command,
        Command::Set(Setting::Enable(Capability::ClipPlane(_), false))
    );
    disables_clipping.then_some("way to disable a clip distance")
}

/// The feature that a command needs of desktop GL.
fn desktop_only(command: &Command<'_>) -> Option<&'static str> {
    Some(match command {
        Command::Set(Setting::PolygonMode(_)) => "polygon mode",
        Command::Set(Setting::ProvokingFirst(_)) => "choice of the provoking vertex",
        Command::Set(Setting::Enable(Capability::ProgramPointSize, _)) => "fixed point size",
        Command::Set(Setting::DefaultOuterLevels(_) | Setting::DefaultInnerLevels(_)) => {
            "default tessellation levels"
        }
        Command::Set(Setting::Enable(Capability::Restart, _) | Setting::RestartIndex(_)) => {
            "choice of the restart index"
        }
        Command::Set(Setting::Enable(Capability::SeamlessCubes, _)) => "cube maps with seams",
        Command::Set(Setting::Output(setting)) => match setting {
            OutputSetting::Enable(Operation::Logic, _) | OutputSetting::LogicOp(_) => {
                "logic operations"
            }
            OutputSetting::Enable(Operation::DepthBounds, _) | OutputSetting::DepthBounds(_) => {
                "depth bounds"
            }
            OutputSetting::Enable(
                Operation::PolygonOffsetLine | Operation::PolygonOffsetPoint,
                _,
            ) => "polygon mode",
            OutputSetting::Enable(Operation::Srgb, _) => "switch for sRGB",
            _ => return None,
        },
        Command::Texture(texture) => match texture.target {
            Target::D1 | Target::D1Array => "1D textures",
            Target::Rect => "rectangle textures",
            _ => return None,
        },
        Command::TextureParameter(_, Parameter::LodBias(_)) => "bias in a texture's state",
        _ => return None,
    })
}

fn invalid_value(api: Api, command: &Command<'_>) -> Option<Slip<'static>> {
    match *command {
        Command::Compute { groups, .. } => {
            let mut limits = limits::MAX_COMPUTE_WORK_GROUP_COUNT;
            if api == Api::Vulkan {
                // Desktop drivers take this many along the first axis.
                limits[0] = i32::MAX;
            }
            let mut axes = groups.into_iter().zip(limits);
            let exceeded = axes.find(|&(count, most)| count > most.cast_unsigned());
            exceeded.map(|(_, most)| Slip::TooManyGroups(most))
        }
        Command::Set(Setting::Ortho(Some([left, right, bottom, top]))) => {
            (left == right || bottom == top).then_some(Slip::EmptyProjection)
        }
        Command::Set(Setting::Frustum(planes)) if Matrix::frustum(planes).is_none() => {
            Some(Slip::EmptyProjection)
        }
        Command::TextureParameter(
            Target::Rect,
            Parameter::Wrap(0 | 1, Wrap::Repeat | Wrap::MirroredRepeat | Wrap::MirrorClampToEdge)
            | Parameter::Minify(_, Some(_))
            | Parameter::BaseLevel(1..),
        ) => Some(Slip::RectangleParameter),
        _ => None,
    }
}
