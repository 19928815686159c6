//! `glGetProgramiv`.

use snout_compiler::Stage;
use spirv::ExecutionMode as Mode;

use super::list::number;
use super::{Asked, Error, Result, no_such};
use crate::gl::dispatch::fixed_size;
use crate::gl::script::query::{Answer, Interface};

/// The parameters that sum up an interface: its count, and the length of its longest name.
const SUMMARIES: &[(Interface, &str, &str)] = &[
    (
        Interface::Uniform,
        "ACTIVE_UNIFORMS",
        "ACTIVE_UNIFORM_MAX_LENGTH",
    ),
    (
        Interface::UniformBlock,
        "ACTIVE_UNIFORM_BLOCKS",
        "ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH",
    ),
    (
        Interface::Input,
        "ACTIVE_ATTRIBUTES",
        "ACTIVE_ATTRIBUTE_MAX_LENGTH",
    ),
    (
        Interface::FeedbackVarying,
        "TRANSFORM_FEEDBACK_VARYINGS",
        "TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH",
    ),
];

/// The parameters that are not about what the program is, with the name of that feature.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("ATTACHED_SHADERS", "queries of attached shaders"),
    ("INFO_LOG_LENGTH", "queries of the info log"),
    ("PROGRAM_BINARY_LENGTH", "program binaries"),
    ("PROGRAM_BINARY_RETRIEVABLE_HINT", "program binaries"),
    ("VALIDATE_STATUS", "program validation"),
];

type Choices = &'static [(Mode, &'static str)];

const GEOMETRY_INPUTS: Choices = &[
    (Mode::InputPoints, "GL_POINTS"),
    (Mode::InputLines, "GL_LINES"),
    (Mode::InputLinesAdjacency, "GL_LINES_ADJACENCY"),
    (Mode::Triangles, "GL_TRIANGLES"),
    (Mode::InputTrianglesAdjacency, "GL_TRIANGLES_ADJACENCY"),
];
const GEOMETRY_OUTPUTS: Choices = &[
    (Mode::OutputPoints, "GL_POINTS"),
    (Mode::OutputLineStrip, "GL_LINE_STRIP"),
    (Mode::OutputTriangleStrip, "GL_TRIANGLE_STRIP"),
];
const DOMAINS: Choices = &[
    (Mode::Triangles, "GL_TRIANGLES"),
    (Mode::Quads, "GL_QUADS"),
    (Mode::Isolines, "GL_ISOLINES"),
];
const SPACINGS: Choices = &[
    (Mode::SpacingEqual, "GL_EQUAL"),
    (Mode::SpacingFractionalEven, "GL_FRACTIONAL_EVEN"),
    (Mode::SpacingFractionalOdd, "GL_FRACTIONAL_ODD"),
];
const ORDERS: Choices = &[
    (Mode::VertexOrderCcw, "GL_CCW"),
    (Mode::VertexOrderCw, "GL_CW"),
];

impl Asked<'_> {
    pub(super) fn program_parameter(self, parameter: &str) -> Result<Answer<'static>> {
        if let Some(&(interface, count, _)) = SUMMARIES
            .iter()
            .find(|it| it.1 == parameter || it.2 == parameter)
        {
            return match parameter == count {
                _ if interface == Interface::Input && self.shader(Stage::Vertex).is_none() => {
                    Ok(number(0))
                }
                true => self.summary(interface, "ACTIVE_RESOURCES"),
                false => self.summary(interface, "MAX_NAME_LENGTH"),
            };
        }
        if let Some((_, feature)) = UNSUPPORTED.iter().find(|it| it.0 == parameter) {
            return Err(Error::Unsupported(feature));
        }
        let count = |stage, mode| Ok(number(self.mode(stage, mode)?.unwrap_or(1)));
        match parameter {
            "TRANSFORM_FEEDBACK_BUFFER_MODE" => {
                Ok(Answer::Enumerant("GL_INTERLEAVED_ATTRIBS".into()))
            }
            "COMPUTE_WORK_GROUP_SIZE" => match fixed_size(self.program) {
                Some(size) => Ok(Answer::numbers(size.map(u32::cast_signed))),
                None => Err(Error::script("the program has no fixed size of workgroups")),
            },
            "DELETE_STATUS" => Ok(number(0)),
            "ACTIVE_ATOMIC_COUNTER_BUFFERS" => {
                self.summary(Interface::CounterBuffer, "ACTIVE_RESOURCES")
            }
            "GEOMETRY_VERTICES_OUT" => count(Stage::Geometry, Mode::OutputVertices),
            "GEOMETRY_SHADER_INVOCATIONS" => count(Stage::Geometry, Mode::Invocations),
            "GEOMETRY_INPUT_TYPE" => self.choice(Stage::Geometry, GEOMETRY_INPUTS),
            "GEOMETRY_OUTPUT_TYPE" => self.choice(Stage::Geometry, GEOMETRY_OUTPUTS),
            "TESS_CONTROL_OUTPUT_VERTICES" => count(Stage::TessControl, Mode::OutputVertices),
            "TESS_GEN_MODE" => self.choice(Stage::TessEval, DOMAINS),
            "TESS_GEN_SPACING" => self.choice(Stage::TessEval, SPACINGS),
            "TESS_GEN_VERTEX_ORDER" => self.choice(Stage::TessEval, ORDERS),
            "TESS_GEN_POINT_MODE" => Ok(number(
                self.mode(Stage::TessEval, Mode::PointMode)?.is_some(),
            )),
            _ => Err(no_such("program", parameter)),
        }
    }

    /// The operand of an execution mode, or 0 for one that has none.
    fn mode(self, stage: Stage, mode: Mode) -> Result<Option<u32>> {
        let shader = self
            .shader(stage)
            .ok_or_else(|| Error::script(format!("the program has no {stage} shader")))?;
        Ok(shader
            .mode(mode)
            .map(|operands| operands.first().copied().unwrap_or(0)))
    }

    /// The first choice is the default.
    fn choice(self, stage: Stage, choices: Choices) -> Result<Answer<'static>> {
        let mut chosen = choices[0].1;
        for &(mode, name) in choices {
            if self.mode(stage, mode)?.is_some() {
                chosen = name;
            }
        }
        Ok(Answer::Enumerant(chosen.into()))
    }
}
