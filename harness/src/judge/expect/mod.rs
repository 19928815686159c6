//! Expectations: what each test gave when it was last blessed.
//!
//! An expectation is another way to store a test's [records](crate::record::Record), made to be
//! reviewed as a diff. It reads back as records, so that one comparison serves for everything.

mod format;
mod owner;
mod store;
mod stored;

pub(crate) use format::render;
pub(crate) use owner::{Owner, Owners};
pub(crate) use store::{Store, attach_pictures, test_name};
pub(crate) use stored::Stored;
