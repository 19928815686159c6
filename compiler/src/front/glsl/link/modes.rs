//! What the units declare about their whole stage, and the execution modes that follow.

use spirv::ExecutionMode;

use super::merge::unify;
use super::stage::LinkedStage;
use super::{Link, Linker, failure};
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::hir::Unit;
use crate::front::glsl::qualifiers::{
    BLEND_EQUATIONS, DepthLayout, Primitive, Spacing, StageLayout, Winding,
};
use crate::ir::Mode;
use crate::{Stage, limits};

impl Linker<'_> {
    pub(super) fn link_modes(&mut self, stage: &mut LinkedStage) -> Link {
        let units = || stage.units.iter().map(|unit| &self.units[unit.index]);
        for unit in units() {
            merge_layout(&mut stage.layout, &unit.layout).map_err(|what| {
                failure(format!("the {} shaders disagree on {what}", stage.stage))
            })?;
        }
        let omits_layout = |unit: &Unit| {
            let mut variables = unit.variables.iter();
            unit.layout.frag_coord.is_none()
                && variables.any(|v| v.builtin == Some(BuiltinVar::FragCoord))
        };
        if stage.layout.frag_coord.is_some() && units().any(omits_layout) {
            return Err(failure(
                "`gl_FragCoord` is redeclared in only some shaders that use it",
            ));
        }
        stage.modes = modes(stage.stage, &stage.layout).map_err(|what| {
            failure(format!(
                "the {} shader does not declare {what}",
                stage.stage
            ))
        })?;
        stage.modes.extend(interlock(&stage.layout)?);
        if let Some(problem) = stage.layout.quad_problem() {
            return Err(failure(problem));
        }
        stage.hooks.lacks_group_size = stage.layout.has_variable_size;
        self.reflect_layout(&stage.layout);
        check_streams(stage)
    }

    /// Passes on what limits the draws and dispatches.
    fn reflect_layout(&mut self, layout: &StageLayout) {
        let reflection = &mut self.reflection;
        reflection.views = reflection.views.or(layout.views);
        reflection.has_variable_group_size |= layout.has_variable_size;
        let equations = BLEND_EQUATIONS.iter().enumerate();
        let supported = equations.filter(|(bit, _)| layout.blend_support >> bit & 1 != 0);
        reflection.blend_support.extend(supported.map(|it| it.1));
    }
}

/// An interlock without a layout orders the fragments of each pixel.
fn interlock(layout: &StageLayout) -> Link<Option<Mode>> {
    match layout.interlock_calls {
        0 => Ok(None),
        1 => Err(failure("the fragment shader never ends its interlock")),
        _ => Ok(Some(Mode {
            mode: (layout.interlock).unwrap_or(ExecutionMode::PixelInterlockOrderedEXT),
            operands: Vec::new(),
        })),
    }
}

fn check_streams(stage: &LinkedStage) -> Link {
    let last = limits::MAX_VERTEX_STREAMS as u32 - 1;
    if stage.last_stream > last {
        return Err(failure(format!("a vertex stream must be from 0 to {last}")));
    }
    if stage.last_stream > 0 && stage.layout.output_primitive != Some(Primitive::Points) {
        return Err(failure(
            "only points can go to a vertex stream other than 0",
        ));
    }
    Ok(())
}

/// On failure, says what the two disagree on.
fn merge_layout(ours: &mut StageLayout, theirs: &StageLayout) -> Result<(), &'static str> {
    unify(
        &mut ours.local_size,
        theirs.local_size,
        "the workgroup size",
    )?;
    unify(
        &mut ours.input_primitive,
        theirs.input_primitive,
        "the input primitive",
    )?;
    unify(
        &mut ours.output_primitive,
        theirs.output_primitive,
        "the output primitive",
    )?;
    unify(
        &mut ours.max_vertices,
        theirs.max_vertices,
        "`max_vertices`",
    )?;
    unify(&mut ours.invocations, theirs.invocations, "`invocations`")?;
    unify(
        &mut ours.patch_vertices,
        theirs.patch_vertices,
        "`vertices`",
    )?;
    unify(&mut ours.spacing, theirs.spacing, "the spacing")?;
    unify(&mut ours.winding, theirs.winding, "the winding")?;
    unify(
        &mut ours.frag_coord,
        theirs.frag_coord,
        "the layout of `gl_FragCoord`",
    )?;
    unify(
        &mut ours.depth,
        theirs.depth,
        "the layout of `gl_FragDepth`",
    )?;
    unify(&mut ours.interlock, theirs.interlock, "the interlock")?;
    unify(
        &mut ours.derivative_group,
        theirs.derivative_group,
        "the derivative group",
    )?;
    unify(&mut ours.views, theirs.views, "`num_views`")?;
    ours.has_uniform_control_flow |= theirs.has_uniform_control_flow;
    ours.reconverges_maximally |= theirs.reconverges_maximally;
    ours.has_variable_size |= theirs.has_variable_size;
    if ours.has_variable_size && ours.local_size.is_some() {
        return Err("whether the workgroup size is variable");
    }
    ours.blend_support |= theirs.blend_support;
    ours.has_nonuniform |= theirs.has_nonuniform;
    ours.interlock_calls += theirs.interlock_calls;
    ours.point_mode |= theirs.point_mode;
    ours.early_fragment_tests |= theirs.early_fragment_tests;
    ours.all_invariant |= theirs.all_invariant;
    Ok(())
}

/// On failure, says what the stage must declare.
fn modes(stage: Stage, layout: &StageLayout) -> Result<Vec<Mode>, &'static str> {
    use ExecutionMode::*;
    let mut modes = Vec::new();
    let mut add = |mode, operands: &[u32]| {
        modes.push(Mode {
            mode,
            operands: operands.to_vec(),
        })
    };
    match stage {
        Stage::Vertex => {}
        Stage::TessControl => add(
            OutputVertices,
            &[layout.patch_vertices.ok_or("`vertices`")?],
        ),
        Stage::TessEval => {
            add(
                input_mode(layout.input_primitive.ok_or("a primitive mode")?),
                &[],
            );
            let spacing = match layout.spacing {
                None | Some(Spacing::Equal) => SpacingEqual,
                Some(Spacing::FractionalEven) => SpacingFractionalEven,
                Some(Spacing::FractionalOdd) => SpacingFractionalOdd,
            };
            add(spacing, &[]);
            let clockwise = layout.winding == Some(Winding::Clockwise);
            add(
                if clockwise {
                    VertexOrderCw
                } else {
                    VertexOrderCcw
                },
                &[],
            );
            if layout.point_mode {
                add(PointMode, &[]);
            }
        }
        Stage::Geometry => {
            add(
                input_mode(layout.input_primitive.ok_or("an input primitive")?),
                &[],
            );
            let output = match layout.output_primitive.ok_or("an output primitive")? {
                Primitive::LineStrip => OutputLineStrip,
                Primitive::TriangleStrip => OutputTriangleStrip,
                _ => OutputPoints,
            };
            add(output, &[]);
            add(
                OutputVertices,
                &[layout.max_vertices.ok_or("`max_vertices`")?],
            );
            add(Invocations, &[layout.invocations.unwrap_or(1)]);
        }
        Stage::Fragment => {
            if layout.early_fragment_tests {
                add(EarlyFragmentTests, &[]);
            }
            match layout.depth {
                Some(DepthLayout::Greater) => add(DepthGreater, &[]),
                Some(DepthLayout::Less) => add(DepthLess, &[]),
                Some(DepthLayout::Unchanged) => add(DepthUnchanged, &[]),
                Some(DepthLayout::Any) | None => {}
            }
        }
        Stage::Compute if layout.has_variable_size => {}
        Stage::Compute => add(LocalSize, &layout.local_size.ok_or("a workgroup size")?),
    }
    let others = [
        layout.derivative_group,
        layout
            .has_uniform_control_flow
            .then_some(SubgroupUniformControlFlowKHR),
        layout
            .reconverges_maximally
            .then_some(MaximallyReconvergesKHR),
    ];
    others.into_iter().flatten().for_each(|mode| add(mode, &[]));
    Ok(modes)
}

fn input_mode(primitive: Primitive) -> ExecutionMode {
    match primitive {
        Primitive::Points => ExecutionMode::InputPoints,
        Primitive::Lines | Primitive::LineStrip => ExecutionMode::InputLines,
        Primitive::LinesAdjacency => ExecutionMode::InputLinesAdjacency,
        Primitive::Triangles | Primitive::TriangleStrip => ExecutionMode::Triangles,
        Primitive::TrianglesAdjacency => ExecutionMode::InputTrianglesAdjacency,
        Primitive::Quads => ExecutionMode::Quads,
        Primitive::Isolines => ExecutionMode::Isolines,
    }
}
