//! The files that a run leaves for each shader.

use std::path::PathBuf;

use snout_compiler::Stage;

use crate::error::Result;
use crate::formats::Outcome;
use crate::record::shader_label;
use crate::{files, paths};

/// The folders that get a file for each shader or picture.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dumps {
    pub(crate) ir: Option<PathBuf>,
    pub(crate) spirv: Option<PathBuf>,
    pub(crate) artifacts: Option<PathBuf>,
}

impl Dumps {
    pub(super) fn write(&self, outcome: &Outcome) -> Result<()> {
        let record = &outcome.record;
        let label = |stage: Stage, pipeline: &Option<String>| {
            shader_label(stage.short_name(), pipeline.as_deref())
        };
        if let Some(folder) = &self.ir {
            for dump in &outcome.ir {
                let name = record.ir_file_name(&label(dump.stage, &dump.pipeline));
                files::write(&paths::below(folder, &name), &dump.text)?;
            }
        }
        if let Some(folder) = &self.spirv {
            for dump in &outcome.spirv {
                let ending = match dump.variant {
                    0 => "spv".to_owned(),
                    variant => format!("{variant}.spv"),
                };
                let name = record.shader_file_name(&label(dump.stage, &dump.pipeline), &ending);
                files::write(
                    &paths::below(folder, &name),
                    bytemuck::cast_slice::<u32, u8>(&dump.words),
                )?;
            }
        }
        Ok(())
    }
}
