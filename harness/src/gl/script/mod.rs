//! A script for GL, as data. A format reads one from a file, and [`run`](super::run) carries it out.

pub(crate) mod command;
pub(crate) mod output;
pub(crate) mod query;
mod requirements;
pub(crate) mod texture;
pub(crate) mod unit;
mod vertex_data;

use command::Commands;

pub(crate) use requirements::{Condition, GlslVersion, RequiredApi, Requirements};
pub(crate) use vertex_data::{Column, VertexData};

/// What a test does with its program.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Script<'a> {
    pub(crate) vertex_data: Option<VertexData<'a>>,
    pub(crate) elements: Vec<u32>,
    pub(crate) commands: Commands<'a>,
}
