//! The files that a run leaves for each shader.

use std::path::PathBuf;

use crate::error::Result;
use crate::formats::Outcome;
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
        if let Some(folder) = &self.ir {
            for dump in &outcome.ir {
                let name = record.ir_file_name(dump.stage.short_name());
                files::write(&paths::below(folder, &name), &dump.text)?;
            }
        }
        if let Some(folder) = &self.spirv {
            for dump in &outcome.spirv {
                let name = record.file_name(&match (dump.stage.short_name(), dump.variant) {
                    (stage, 0) => format!("{stage}.spv"),
                    (stage, variant) => format!("{stage}.{variant}.spv"),
                });
                files::write(
                    &paths::below(folder, &name),
                    bytemuck::cast_slice::<u32, u8>(&dump.words),
                )?;
            }
        }
        Ok(())
    }
}
