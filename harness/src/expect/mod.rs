//! Expectations: what each test gave when it was last blessed.
//!
//! An expectation is another way to store a test's [records](crate::record::Record), made to be
//! reviewed as a diff. It reads back as records, so that one comparison serves for everything.

mod format;
mod store;

pub(crate) use format::{parse, render, resembles_expectation};
pub(crate) use store::{Store, attach_pictures, test_name};
