//! The options that users set by name.

use super::PipelineError;
use crate::front;
use crate::interface::watch::Watch;

/// The one option that takes a number.
const SUBGROUP_SIZE: &str = "subgroup-size";

macro_rules! options {
    ($($(#[$doc:meta])* $field:ident $name:literal = $default:literal,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Options {
            $($(#[$doc])* pub(crate) $field: bool,)*
            /// The invocations in each subgroup, if the device is not to choose.
            pub(crate) subgroup_size: Option<u32>,
        }

        impl Options {
            pub(super) const STANDARD: Options = Options { $($field: $default,)* subgroup_size: None };
            pub(super) const NAMES: &[&str] = &[$($name,)* SUBGROUP_SIZE];

            fn by_name(&mut self, name: &str) -> Option<&mut bool> {
                match name {
                    $($name => Some(&mut self.$field),)*
                    _ => None,
                }
            }
        }
    };
}

options! {
    optimize "optimize" = true,
    /// Every operation is exact, as if all were `precise`.
    exact_math "exact-math" = false,
    /// `sqrt` and `inversesqrt` take the magnitude of their operand, as in Direct3D 9.
    force_abs_sqrt "force-abs-sqrt" = false,
    /// Vulkan's GLSL gets the locations and bindings that it leaves out.
    auto_bind "auto-bind" = false,
    /// SPIR-V for Vulkan goes to the device byte for byte.
    as_is "as-is" = false,
    /// Floats that are `mediump` or have `RelaxedPrecision` are computed in 16 bits.
    mediump_half "mediump-half" = false,
    lower_int64 "lower-int64" = false,
    lower_fp64 "lower-fp64" = false,
    /// The SPIR-V and the text of the IR say where in the source each instruction comes from.
    debug_lines "debug-lines" = false,
}

impl Options {
    pub(super) fn for_front_end(&self, watch: Option<Watch>) -> front::Options {
        front::Options {
            force_abs_sqrt: self.force_abs_sqrt,
            auto_bind: self.auto_bind,
            as_is: self.as_is,
            mediump_half: self.mediump_half,
            watch,
        }
    }

    pub(super) fn set(&mut self, setting: &str) -> Result<(), PipelineError> {
        let (name, value) = setting.split_once('=').unwrap_or((setting, "true"));
        let refuse = |expected| PipelineError::BadValue {
            option: name.to_owned(),
            value: value.to_owned(),
            expected,
        };
        if name == SUBGROUP_SIZE {
            let is_allowed = |size: &u32| size.is_power_of_two() && (4..=128).contains(size);
            let size = value.parse().ok().filter(is_allowed);
            self.subgroup_size = Some(size.ok_or_else(|| refuse("4, 8, 16, 32, 64 or 128"))?);
            return Ok(());
        }
        let Some(option) = self.by_name(name) else {
            return Err(PipelineError::UnknownOption(name.to_owned()));
        };
        *option = value.parse().map_err(|_| refuse("`true` or `false`"))?;
        Ok(())
    }
}
