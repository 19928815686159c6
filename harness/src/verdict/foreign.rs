//! What an expectation can say about a run on another device, or through another compiler.

use crate::diff::{self, Difference};
use crate::record::{Record, Status};

/// The stored outputs and status are the cpu device's, so the probes decide in their place. What
/// our compiler found holds everywhere, and is still compared.
pub(super) fn differences(expected: &Record, actual: &Record) -> Vec<Difference> {
    let has_compiled = |record: &Record| {
        record.source.is_some() || matches!(record.status, Status::Pass | Status::Warn)
    };
    let fails_in_both = expected.status == Status::Fail && actual.status == Status::Fail;
    if !(has_compiled(expected) && has_compiled(actual) || fails_in_both) {
        return Vec::new();
    }
    let mut comparable = Record {
        status: expected.status,
        reason: expected.reason.clone(),
        outputs: None,
        ..actual.clone()
    };
    let shaders = comparable.shaders.iter_mut().zip(&expected.shaders);
    for (shader, stored) in shaders {
        // A filter's statistics are counted in another way, and a driver has some of its own.
        let counted = |name| shader.stats.get(name).filter(|_| actual.filters.is_empty());
        let stats = stored
            .stats
            .iter()
            .map(|(name, value)| (name.to_owned(), *counted(name).unwrap_or(value)));
        shader.stats = stats.collect();
    }
    diff::differences(expected, &comparable)
}
