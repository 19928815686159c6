//! The `snout` program as its users meet it, on small scratch projects.

mod compare;
mod history;
mod project;
