//! GLSL for the fixed-function stages that a compatibility program leaves out.
//!
//! They are as in GL's initial state: no lighting, no texture coordinate generation, no texturing
//! and no fog.

use std::fmt::Write;

use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::hir::Unit;
use crate::front::glsl::types::Types;
use crate::{Api, ProgramSource, Stage, limits};

/// The stage that the program lacks, if any, and its source.
pub(crate) fn missing_stage(
    source: &ProgramSource,
    units: &[Unit],
    types: &Types,
) -> Option<(Stage, String)> {
    let all = |stage| units.iter().all(|unit| unit.dialect.stage == stage);
    let has = |stage| units.iter().any(|unit| unit.dialect.stage == stage);
    if source.api != Api::Compatibility || source.separable || units.first()?.dialect.es {
        None
    } else if all(Stage::Fragment) {
        Some((Stage::Vertex, vertex_shader(units, types)))
    } else if has(Stage::Vertex) && !has(Stage::Fragment) {
        Some((
            Stage::Fragment,
            "void main() { gl_FragColor = gl_Color; }".to_owned(),
        ))
    } else {
        None
    }
}

/// Makes only the outputs that the fragment shader names.
fn vertex_shader(fragment_units: &[Unit], types: &Types) -> String {
    let mut body = "gl_Position = ftransform();".to_owned();
    for variable in fragment_units.iter().flat_map(|unit| &unit.variables) {
        match variable.builtin {
            Some(BuiltinVar::Color) => body += "gl_FrontColor = gl_Color;",
            Some(BuiltinVar::SecondaryColor) => {
                body += "gl_FrontSecondaryColor = gl_SecondaryColor;"
            }
            Some(BuiltinVar::FogFragCoord) => {
                body += "gl_FogFragCoord = abs((gl_ModelViewMatrix * gl_Vertex).z);"
            }
            Some(BuiltinVar::TexCoord) => {
                let count =
                    (types.components(variable.ty) / 4).max(variable.max_index.unwrap_or(0) + 1);
                for i in 0..count.min(limits::MAX_TEXTURE_COORDS as u32) {
                    let _ = write!(
                        body,
                        "gl_TexCoord[{i}] = gl_TextureMatrix[{i}] * gl_MultiTexCoord{i};"
                    );
                }
            }
            _ => {}
        }
    }
    format!("void main() {{ gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex; {body} }}")
}
