//! Finding the shaders that a draw names.

use crate::cpu::Shader;
use crate::cpu::bytecode::Program;
use crate::{Draw, Error, Result, ShaderId, Stage, Topology};

/// The shader of each stage.
pub(in crate::cpu) struct Shaders<'a> {
    pub(super) vertex: &'a mut Shader,
    pub(super) control: Option<&'a mut Shader>,
    pub(super) evaluation: Option<&'a mut Shader>,
    pub(super) geometry: Option<&'a mut Shader>,
    pub(super) fragment: Option<&'a mut Shader>,
}

impl<'a> Shaders<'a> {
    /// Picks them from all of the device's, and checks that each is of its stage.
    pub(in crate::cpu) fn of(draw: &Draw<'_>, all: &'a mut [Shader]) -> Result<Self> {
        let tessellation = draw.tessellation;
        match (draw.topology == Topology::PatchList, tessellation) {
            (true, None) => return Err(Error::command("patches need tessellation shaders")),
            (false, Some(_)) => return Err(Error::command("tessellation shaders need patches")),
            _ => {}
        }
        let wanted = [
            (Stage::Vertex, Some(draw.vertex_shader)),
            (
                Stage::TessControl,
                tessellation.and_then(|t| t.control_shader),
            ),
            (Stage::TessEval, tessellation.map(|t| t.evaluation_shader)),
            (Stage::Geometry, draw.geometry_shader),
            (Stage::Fragment, draw.fragment_shader),
        ];
        let mut found = [const { None }; 5];
        for (id, shader) in (0..).zip(all) {
            let key = (shader.program.stage, Some(ShaderId(id)));
            if let Some(place) = wanted.iter().position(|&wanted| wanted == key) {
                found[place] = Some(shader);
            }
        }
        for ((stage, id), shader) in wanted.into_iter().zip(&found) {
            if let (Some(ShaderId(id)), None) = (id, shader) {
                return Err(Error::command(format!("there is no {stage} shader {id}")));
            }
        }
        let [vertex, control, evaluation, geometry, fragment] = found;
        Ok(Self {
            vertex: vertex.expect("a draw names a vertex shader, and it was found"),
            control,
            evaluation,
            geometry,
            fragment,
        })
    }

    pub(super) fn last_before_rasterizer(&self) -> &Program {
        let later = self.geometry.as_deref().or(self.evaluation.as_deref());
        &later.unwrap_or(self.vertex).program
    }
}
