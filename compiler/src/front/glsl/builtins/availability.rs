//! Which dialects have a built-in.

use crate::Stage;
use crate::front::glsl::dialect::{Dialect, Feature, NEVER};
use crate::front::glsl::extensions::Extension;
use crate::front::glsl::features;

/// The condition under which a built-in exists.
#[derive(Clone, Copy, Debug)]
pub(super) struct When {
    feature: Feature,
    profile: Profile,
    in_vulkan: bool,
    /// Empty for every stage.
    stages: &'static [Stage],
    /// Whether it is only for the stages that can take derivatives.
    needs_quads: bool,
}

#[derive(Clone, Copy, Debug)]
enum Profile {
    Any,
    Compatibility,
    /// Core profiles kept it until GLSL 4.20 and GLSL ES 3.00.
    Deprecated,
    /// Only before GLSL 1.30 and GLSL ES 3.00.
    Early,
}

pub(super) const ALWAYS: When = since(110, 100, &[]);
pub(super) const DESKTOP: When = since(110, NEVER, &[]);
pub(super) const COMPAT: When = When {
    profile: Profile::Compatibility,
    ..ALWAYS
};

/// From these desktop and ES versions on, or with one of the extensions.
pub(super) const fn since(desktop: u16, es: u16, extensions: &'static [Extension]) -> When {
    when(Feature::new(desktop, es, extensions))
}

/// Wherever a part of the language is.
pub(super) const fn when(feature: Feature) -> When {
    When {
        feature,
        profile: Profile::Any,
        in_vulkan: true,
        stages: &[],
        needs_quads: false,
    }
}

/// Only with one of the extensions.
pub(super) const fn with(extensions: &'static [Extension]) -> When {
    since(NEVER, NEVER, extensions)
}

impl When {
    pub(super) const fn deprecated(self) -> When {
        let profile = Profile::Deprecated;
        When { profile, ..self }
    }

    pub(super) const fn not_in_vulkan(self) -> When {
        let in_vulkan = false;
        When { in_vulkan, ..self }
    }

    /// For the texture functions that have the sampler's type in their names.
    pub(super) const fn old_lookup(self) -> When {
        self.deprecated().not_in_vulkan()
    }

    pub(super) const fn early(self) -> When {
        let profile = Profile::Early;
        When { profile, ..self }
    }

    pub(super) const fn only_in(self, stages: &'static [Stage]) -> When {
        When { stages, ..self }
    }

    pub(super) const fn in_fragment(self) -> When {
        self.only_in(&[Stage::Fragment])
    }

    pub(super) const fn with_quads(self) -> When {
        let needs_quads = true;
        When {
            needs_quads,
            ..self
        }
    }

    pub(super) fn holds(&self, dialect: &Dialect) -> bool {
        let in_profile = match self.profile {
            Profile::Any => true,
            Profile::Early => !dialect.at_least(130, 300),
            Profile::Compatibility => dialect.compat,
            Profile::Deprecated => dialect.compat || !dialect.at_least(420, 300),
        };
        in_profile
            && (self.in_vulkan || !dialect.is_vulkan())
            && dialect.supports(self.feature)
            && (self.stages.is_empty() || self.stages.contains(&dialect.stage))
            && (!self.needs_quads || has_quads(dialect))
    }
}

fn has_quads(dialect: &Dialect) -> bool {
    match dialect.stage {
        Stage::Fragment => true,
        Stage::Compute => dialect.supports(features::COMPUTE_DERIVATIVES),
        _ => false,
    }
}
