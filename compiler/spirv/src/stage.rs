//! The stages of a graphics or compute pipeline.

use std::fmt;

use serde::{Deserialize, Serialize};
use spirv::ExecutionModel;

/// A shader stage. Stages order as data flows through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stage {
    /// Runs once for each vertex.
    Vertex,
    /// Runs once for each vertex of an output patch.
    TessControl,
    /// Runs once for each vertex that the tessellator makes.
    TessEval,
    /// Runs once for each primitive.
    Geometry,
    /// Runs once for each fragment.
    Fragment,
    /// Runs in workgroups, outside the graphics pipeline.
    Compute,
}

impl Stage {
    /// Every stage, in pipeline order.
    pub const ALL: &[Stage] = &[
        Stage::Vertex,
        Stage::TessControl,
        Stage::TessEval,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
    ];

    /// The abbreviation in results and expectations, such as `fs`.
    pub fn short_name(self) -> &'static str {
        match self {
            Stage::Vertex => "vs",
            Stage::TessControl => "tcs",
            Stage::TessEval => "tes",
            Stage::Geometry => "gs",
            Stage::Fragment => "fs",
            Stage::Compute => "cs",
        }
    }

    /// SPIR-V's name for the stage.
    #[doc(hidden)]
    pub fn execution_model(self) -> ExecutionModel {
        match self {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::TessControl => ExecutionModel::TessellationControl,
            Stage::TessEval => ExecutionModel::TessellationEvaluation,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
        }
    }

    /// The stage that SPIR-V has this name for, if it is one of these.
    #[doc(hidden)]
    pub fn from_execution_model(model: ExecutionModel) -> Option<Stage> {
        let mut all = Stage::ALL.iter().copied();
        all.find(|stage| stage.execution_model() == model)
    }

    /// The stage whose [`short_name`](Self::short_name) this is.
    pub fn from_short_name(name: &str) -> Option<Stage> {
        Stage::ALL.iter().copied().find(|s| s.short_name() == name)
    }
}

/// The name in prose, such as `fragment`.
impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stage::Vertex => "vertex",
            Stage::TessControl => "tessellation control",
            Stage::TessEval => "tessellation evaluation",
            Stage::Geometry => "geometry",
            Stage::Fragment => "fragment",
            Stage::Compute => "compute",
        })
    }
}
