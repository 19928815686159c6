//! What geometry and tessellation shaders declare about their primitives.

use spirv::ExecutionMode;

/// The execution modes of one shader. The two tessellation shaders may share theirs out freely.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PrimitiveModes {
    /// The vertices of a geometry shader's input primitive, adjacent ones included.
    pub(super) input_vertices: Option<usize>,
    /// The corners of a geometry shader's output primitive.
    pub(super) output_corners: Option<usize>,
    /// The most vertices that a geometry shader emits, or those of a control shader's patch.
    pub(super) output_vertices: Option<u32>,
    pub(super) invocations: Option<u32>,
    pub(super) domain: Option<Domain>,
    pub(super) spacing: Option<Spacing>,
    pub(super) clockwise: Option<bool>,
    pub(super) point_mode: bool,
}

/// What the tessellator divides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Domain {
    Triangles,
    Quads,
    Isolines,
}

/// How a level becomes the segments of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    Equal,
    FractionalEven,
    FractionalOdd,
}

impl PrimitiveModes {
    /// Notes a mode with its first operand, and tells whether it is one about primitives.
    pub(super) fn declare(&mut self, mode: ExecutionMode, operand: Option<u32>) -> bool {
        use ExecutionMode as Mode;
        match mode {
            Mode::InputPoints => self.input_vertices = Some(1),
            Mode::InputLines => self.input_vertices = Some(2),
            Mode::InputLinesAdjacency => self.input_vertices = Some(4),
            Mode::InputTrianglesAdjacency => self.input_vertices = Some(6),
            Mode::Triangles => {
                self.input_vertices = Some(3);
                self.domain = Some(Domain::Triangles);
            }
            Mode::Quads => self.domain = Some(Domain::Quads),
            Mode::Isolines => self.domain = Some(Domain::Isolines),
            Mode::OutputPoints => self.output_corners = Some(1),
            Mode::OutputLineStrip => self.output_corners = Some(2),
            Mode::OutputTriangleStrip => self.output_corners = Some(3),
            Mode::OutputVertices => self.output_vertices = operand,
            Mode::Invocations => self.invocations = operand,
            Mode::SpacingEqual => self.spacing = Some(Spacing::Equal),
            Mode::SpacingFractionalEven => self.spacing = Some(Spacing::FractionalEven),
            Mode::SpacingFractionalOdd => self.spacing = Some(Spacing::FractionalOdd),
            Mode::VertexOrderCw => self.clockwise = Some(true),
            Mode::VertexOrderCcw => self.clockwise = Some(false),
            Mode::PointMode => self.point_mode = true,
            _ => return false,
        }
        true
    }

    /// These tessellation modes, and the other shader's where this one has none.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            output_vertices: self.output_vertices.or(other.output_vertices),
            domain: self.domain.or(other.domain),
            spacing: self.spacing.or(other.spacing),
            clockwise: self.clockwise.or(other.clockwise),
            point_mode: self.point_mode || other.point_mode,
            ..self
        }
    }
}
