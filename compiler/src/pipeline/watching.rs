//! Compiles a program to be watched: notes first, and then the optimisations that keep them true.

use super::{Driver, Pipeline};
use crate::CompileError;
use crate::front::{LinkedShader, Origin};
use crate::interface::watch::{Legend, Watch};
use crate::lower::watch::instrument;
use crate::opt::varyings;

/// The passes that merge or move accesses, or carry what one stage does into another.
const HIDE_HAZARDS: [&str; 5] = ["forward", "share", "hoist", "unroll", "varyings"];

/// The passes after which a loop's trips could not be counted.
const REMOVE_LOOPS: [&str; 2] = ["unroll", "dead-loops"];

impl Pipeline {
    /// The pipeline that shows this of the programs that this one compiles. What they compute stays
    /// as the options make it, but they have no statistics that mean anything.
    #[doc(hidden)]
    #[must_use]
    pub fn watching(&self, watch: Watch) -> Pipeline {
        let mut options = self.options;
        options.as_is = false;
        options.lower_int64 = false;
        options.lower_fp64 = false;
        // Whether the plain run was optimised must not change what this one finds.
        options.exact_math |= !options.optimize || matches!(watch, Watch::Hazards { .. });
        options.optimize = true;
        let disabled = match watch {
            Watch::Hazards { .. } => &HIDE_HAZARDS[..],
            Watch::Coverage => &REMOVE_LOOPS,
            Watch::Prints => &[],
        };
        Pipeline {
            options,
            watch: Some(watch),
            disabled: disabled.iter().map(|&name| name.to_owned()).collect(),
            ..Pipeline::standard().validate(self.validates)
        }
    }
}

/// Adds the notes to a program's stages, which are in pipeline order.
pub(super) fn add_notes(
    shaders: &mut [LinkedShader],
    watch: Watch,
) -> Result<Vec<Legend>, CompileError> {
    if matches!(watch, Watch::Hazards { all: true, .. }) {
        remove_unread_varyings(shaders)?;
    }
    let legends = shaders.iter_mut().map(|shader| {
        let has_whole_loads = !matches!(shader.origin, Origin::Source);
        instrument(&mut shader.module, watch, has_whole_loads)
    });
    Ok(legends.collect())
}

/// A stage may leave unset what the next has no use for. Only optimising shows what that is.
fn remove_unread_varyings(shaders: &mut [LinkedShader]) -> Result<(), CompileError> {
    for next in (1..shaders.len()).rev() {
        let mut consumer = shaders[next].module.clone();
        Driver::new(&Pipeline::standard()).run(&mut [&mut consumer])?;
        varyings::remove_unread(&mut shaders[next - 1].module, &consumer);
    }
    Ok(())
}
