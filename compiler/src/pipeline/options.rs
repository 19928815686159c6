//! The options that users set by name.

use super::PipelineError;
use crate::front;

macro_rules! options {
    ($($(#[$doc:meta])* $field:ident $name:literal = $default:literal,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Options {
            $($(#[$doc])* pub(crate) $field: bool,)*
        }

        impl Options {
            pub(super) const STANDARD: Options = Options { $($field: $default,)* };
            pub(super) const NAMES: &[&str] = &[$($name),*];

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
    pub(super) fn for_front_end(&self) -> front::Options {
        front::Options {
            force_abs_sqrt: self.force_abs_sqrt,
            auto_bind: self.auto_bind,
            as_is: self.as_is,
            mediump_half: self.mediump_half,
        }
    }

    pub(super) fn set(&mut self, setting: &str) -> Result<(), PipelineError> {
        let (name, value) = setting.split_once('=').unwrap_or((setting, "true"));
        let Some(option) = self.by_name(name) else {
            return Err(PipelineError::UnknownOption(name.to_owned()));
        };
        *option = value.parse().map_err(|_| PipelineError::BadValue {
            option: name.to_owned(),
            value: value.to_owned(),
        })?;
        Ok(())
    }
}
