//! The `snout` program as its users meet it, on small scratch projects.

mod bless;
mod ci;
mod compare;
mod configuration;
mod differences;
mod extensions;
mod filters;
mod history;
mod library;
mod limits;
mod mishaps;
mod programs;
mod project;
mod random_inputs;
mod rebuild;
mod run;
mod shaders;
mod verify_rules;
mod vulkan_glsl;
mod walkthrough;
