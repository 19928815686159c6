//! WGSL, which naga turns into SPIR-V for the SPIR-V front end.
//!
//! [`tokens`] looks at the text without naga: for its hash, its entry points and its [`size`]. Then
//! naga [reads](read) the module, gives its [`overrides`] their values, and
//! [writes](mod@write) one entry point, which [`amend`] finishes.

mod amend;
mod diagnostics;
mod overrides;
mod read;
mod recent;
mod size;
#[cfg(test)]
mod tests;
mod tokens;
mod write;

use std::rc::Rc;

use naga::{EntryPoint, Module, ShaderStage};
use rustc_hash::FxHashMap;

pub(crate) use tokens::source_hash;
pub use tokens::{WgslEntryPoint, wgsl_entry_points};

use crate::front::Options;
use crate::ir::SpecConstant;
use crate::{CompileError, Diagnostic, Language, ProgramSource, Stage, UnitSource};
use diagnostics::File;

type Result<T> = std::result::Result<T, CompileError>;

/// The SPIR-V of one unit. It has no constants left to specialise.
pub(crate) struct Binary {
    pub(crate) bytes: Vec<u8>,
    pub(crate) entry_point: String,
    /// The overrides that it was made with.
    pub(crate) constants: Vec<SpecConstant>,
}

/// Makes a binary of each unit of a program that is in WGSL, by the unit's index.
pub(crate) fn binaries(
    source: &ProgramSource<'_>,
    options: Options,
) -> Result<FxHashMap<usize, Binary>> {
    let units = source.units.iter().enumerate();
    let units = units.filter(|(_, unit)| matches!(unit.language, Language::Wgsl { .. }));
    let parsed = units.map(|(index, unit)| Parsed::new(File::new(index, unit)));
    let parsed = parsed.collect::<Result<Vec<_>>>()?;
    overrides::check_names(source, &parsed)?;
    let binary = |it: &Parsed<'_>| Ok((it.file.index, it.binary(source, options)?));
    parsed.iter().map(binary).collect()
}

/// Parses and validates a whole WGSL module, whatever entry points it has.
pub fn check_wgsl(unit: &UnitSource<'_>) -> Result<()> {
    crate::limits::SHADER_BYTES.check(unit.text.len())?;
    Parsed::new(File::new(0, unit)).map(drop)
}

/// A valid module.
struct Parsed<'a> {
    file: File<'a>,
    module: Rc<Module>,
}

impl<'a> Parsed<'a> {
    fn new(file: File<'a>) -> Result<Self> {
        let module = read::module(&file)?;
        Ok(Parsed { file, module })
    }

    fn binary(&self, source: &ProgramSource<'_>, options: Options) -> Result<Binary> {
        let entry_point = self.entry_point()?;
        let (module, info) = overrides::apply(self, entry_point, source)?;
        let words = write::words(module, &info, entry_point, &self.file, options.watch)?;
        Ok(Binary {
            bytes: words.into_iter().flat_map(u32::to_le_bytes).collect(),
            entry_point: entry_point.name.clone(),
            constants: overrides::list(&self.module),
        })
    }

    /// As in WebGPU, a stage's only entry point need not be named.
    fn entry_point(&self) -> Result<&EntryPoint> {
        let UnitSource {
            stage, language, ..
        } = self.file.unit;
        let wanted = match language {
            Language::Wgsl { entry_point } => entry_point,
            _ => None,
        };
        let all = self.module.entry_points.iter();
        let of_stage: Vec<_> = all.filter(|it| stage_of(it.stage) == Some(stage)).collect();
        let found = match (wanted, &of_stage[..]) {
            (Some(name), _) => of_stage.iter().find(|it| it.name == name),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        if let Some(found) = found {
            return Ok(found);
        }
        let names: Vec<_> = of_stage.iter().map(|it| format!("`{}`", it.name)).collect();
        let names = names.join(", ");
        let problem = match wanted {
            _ if of_stage.is_empty() => format!("no {stage} entry point"),
            Some(name) => format!("no {stage} entry point `{name}`, only {names}"),
            None => format!("several {stage} entry points, so name one: {names}"),
        };
        let file = self.file.unit.path.unwrap_or("the module");
        let error = Diagnostic::error(format!("{file} has {problem}"));
        Err(CompileError::Link(vec![error]))
    }
}

fn stage_of(stage: ShaderStage) -> Option<Stage> {
    match stage {
        ShaderStage::Vertex => Some(Stage::Vertex),
        ShaderStage::Fragment => Some(Stage::Fragment),
        ShaderStage::Compute => Some(Stage::Compute),
        _ => None,
    }
}
