//! Shader statistics of two sides, and what shader-db makes of them.
//!
//! Each side is a [`Table`] with one row a shader, whether it came from records or from a log.
//! [`Deltas`] joins two tables into totals, helped and hurt shaders, and confidence intervals.

mod deltas;
mod summary;
mod table;

pub(crate) use deltas::{DeltaOptions, Deltas, Measurement, ShaderChange};
pub(crate) use summary::{Conclusion, Spread};
pub(crate) use table::{ShaderId, Table};

/// The name of a statistic in reports: logs abbreviate one.
pub(crate) fn full_name(name: &str) -> &str {
    if name.eq_ignore_ascii_case("inst") {
        "instructions"
    } else {
        name
    }
}
