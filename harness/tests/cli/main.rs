//! The `snout` program as its users meet it, on small scratch projects.

mod bless;
mod ci;
mod compare;
mod configuration;
mod debug_lines;
mod differences;
mod extensions;
mod filters;
mod gates;
mod guards;
mod history;
mod languages;
mod library;
mod limits;
mod mishaps;
mod programs;
mod project;
mod random_inputs;
mod rebuild;
mod run;
mod safety;
mod shaders;
mod verify_rules;
mod version_1;
mod vulkan_glsl;
mod walkthrough;
