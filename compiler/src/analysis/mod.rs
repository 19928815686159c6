//! Facts about the IR that passes and statistics use. Nothing here changes what a module means.

pub(crate) mod pressure;
pub(crate) mod range;
