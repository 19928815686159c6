//! Joins the units of one stage.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::calls::Routine;
use super::subroutines::Subroutine;
use super::usage::Usage;
use super::wires::Wiring;
use super::{Link, Linker, check_limit, failure};
use crate::front::glsl::builtins::{self, BuiltinVar, StateVar};
use crate::front::glsl::dialect::{Dialect, NEVER};
use crate::front::glsl::hir::{self, ExprKind};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::{Qualifiers, StageLayout, Storage};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::front::stages::Varyings;
use crate::interface::hooks::Hooks;
use crate::interface::reflection::{Captured, State};
use crate::{Api, Stage, ir, limits};

/// One stage of a linked program.
pub(crate) struct LinkedStage {
    pub(crate) stage: Stage,
    /// Whether it stands in for a fixed-function stage.
    pub(crate) supplied: bool,
    /// In the order of the program's units.
    pub(crate) units: Vec<UnitLinks>,
    pub(crate) globals: Vec<Global>,
    pub(crate) routines: Vec<Routine>,
    pub(crate) subroutines: Vec<Subroutine>,
    /// The routines that can run, callees first. The last is `main`.
    pub(crate) order: Vec<usize>,
    /// The calls in the initialisers of globals, each with its unit.
    pub(crate) initial_calls: Vec<(usize, hir::ExprId)>,
    pub(crate) loops: Vec<ir::SourceLoop>,
    pub(crate) layout: StageLayout,
    /// The highest vertex stream that a geometry shader emits to.
    pub(super) last_stream: u32,
    pub(crate) modes: Vec<ir::Mode>,
    pub(crate) hooks: Hooks,
    pub(crate) varyings: Varyings,
    /// What transform feedback records of it.
    pub(super) captured: Vec<Captured>,
}

/// What a unit's names mean in its stage.
pub(crate) struct UnitLinks {
    /// Its index among the program's units.
    pub(crate) index: usize,
    /// For each of its variables, the stage's global that it is.
    pub(crate) globals: Vec<Option<usize>>,
    /// For each of its variables, whether anything but the declaration gives it a value.
    pub(crate) written: Vec<bool>,
    /// For each of its functions, the routine that has the body.
    pub(crate) routines: Vec<Option<usize>>,
}

/// All the declarations of one global, merged.
#[derive(Clone)]
pub(crate) struct Global {
    pub(crate) variable: hir::Variable,
    /// The unit that the variable's span and initialiser belong to.
    pub(crate) unit: usize,
    pub(crate) usage: Usage,
    pub(crate) home: Home,
}

/// Where a global's value is.
#[derive(Clone, Default)]
pub(crate) enum Home {
    /// In a variable of the module: private, or shared by a workgroup.
    #[default]
    Module,
    /// Outside any block. Its numbers are in a member of the default block, and for each opaque
    /// type in it this has the value of its first leaf.
    Loose {
        member: Option<u32>,
        opaque: Vec<(Type, u32)>,
    },
    /// In a buffer, or an array of them.
    Block(Box<ir::Variable>),
    /// In a descriptor of its own, or an array of them. An opaque value is an index into that.
    Descriptor(Box<ir::Variable>),
    /// In the stage's inputs or outputs.
    Wired(Wiring),
}

/// Blocks have a name space for each storage class, and all other globals share one.
pub(super) type Key = (Option<Storage>, Symbol);

impl Global {
    pub(super) fn link_name(&self) -> Symbol {
        match (&self.variable.block, self.variable.builtin) {
            (Some(block), None) => block.name,
            _ => self.variable.name,
        }
    }

    pub(super) fn key(&self) -> Key {
        let is_block = self.variable.block.is_some() && self.variable.builtin.is_none();
        (is_block.then_some(self.storage()), self.link_name())
    }

    pub(crate) fn storage(&self) -> Storage {
        self.variable.qualifiers.storage
    }
}

impl LinkedStage {
    pub(super) fn unit_indices(&self) -> Vec<usize> {
        self.units.iter().map(|unit| unit.index).collect()
    }

    fn position_of(&self, index: usize) -> usize {
        self.units.partition_point(|unit| unit.index < index)
    }

    pub(crate) fn unit(&self, index: usize) -> &UnitLinks {
        &self.units[self.position_of(index)]
    }

    pub(super) fn unit_mut(&mut self, index: usize) -> &mut UnitLinks {
        let position = self.position_of(index);
        &mut self.units[position]
    }

    /// About how many variables its inputs and outputs become.
    pub(crate) fn wire_count(&self) -> usize {
        let wires = |global: &Global| match &global.home {
            Home::Wired(wiring) if global.usage.used => wiring.wires.len(),
            _ => 0,
        };
        self.globals.iter().map(wires).sum()
    }

    /// The global that is this built-in, if the stage uses it.
    pub(crate) fn builtin(&self, id: BuiltinVar) -> Option<usize> {
        let matches = |global: &Global| global.variable.builtin == Some(id) && global.usage.used;
        self.globals.iter().position(matches)
    }

    /// The built-in, if the stage writes it.
    pub(super) fn written(&self, id: BuiltinVar) -> Option<&Global> {
        let global = &self.globals[self.builtin(id)?];
        global.usage.written.then_some(global)
    }
}

impl Linker<'_> {
    pub(super) fn link_stage(&mut self, stage: Stage) -> Link<LinkedStage> {
        let mut linked = self.merge_units(stage)?;
        self.link_calls(&mut linked)?;
        self.link_modes(&mut linked)?;
        self.settle_sizes(&mut linked)?;
        self.check_outputs(&linked)?;
        self.link_shared_memory(&mut linked)?;
        self.require_hidden_state(&mut linked);
        Ok(linked)
    }

    /// Adds the state that a stage needs without naming it.
    fn require_hidden_state(&mut self, stage: &mut LinkedStage) {
        let writes = |id| stage.written(id).is_some();
        // From GLSL 1.30 on, the position stands in for a clip vertex that is not written.
        let clips_position = self.source.api == Api::Compatibility
            && !self.is_before(130, NEVER)
            && writes(BuiltinVar::Position)
            && !writes(BuiltinVar::ClipDistance);
        if clips_position || writes(BuiltinVar::ClipVertex) {
            self.require_builtin(stage, "gl_ClipPlane");
        }
        let is_flipped = stage
            .layout
            .frag_coord
            .is_some_and(|layout| layout.origin_upper_left && !self.is_vulkan());
        if is_flipped && stage.builtin(BuiltinVar::FragCoord).is_some() {
            let id = BuiltinVar::State(StateVar::Single(State::FramebufferHeight));
            self.add_builtin(
                stage,
                "gl_FramebufferHeight",
                id,
                Type::FLOAT,
                Storage::Uniform,
            );
        }
    }

    fn merge_units(&mut self, stage: Stage) -> Link<LinkedStage> {
        let (mut units, mut globals) = (Vec::new(), Vec::<Global>::new());
        let mut by_key = FxHashMap::default();
        for index in 0..self.units.len() {
            let unit = &self.units[index];
            if unit.dialect.stage != stage {
                continue;
            }
            let mut links = UnitLinks {
                index,
                globals: vec![None; unit.variables.len()],
                written: vec![false; unit.variables.len()],
                routines: Vec::new(),
            };
            let declared = declared_globals(unit);
            globals.reserve(declared.len() + 1);
            by_key.reserve(declared.len());
            for id in declared {
                let global = Global::new(self.units[index][id].clone(), index);
                let position = match by_key.entry(global.key()) {
                    Entry::Occupied(entry) => {
                        self.merge(&mut globals[*entry.get()], &global)?;
                        *entry.get()
                    }
                    Entry::Vacant(entry) => {
                        globals.push(global);
                        *entry.insert(globals.len() - 1)
                    }
                };
                links.globals[id.index()] = Some(position);
            }
            units.push(links);
        }
        Ok(LinkedStage {
            stage,
            supplied: self.is_supplied(units[0].index),
            units,
            globals,
            routines: Vec::new(),
            subroutines: Vec::new(),
            order: Vec::new(),
            initial_calls: Vec::new(),
            loops: Vec::new(),
            layout: StageLayout::default(),
            last_stream: 0,
            modes: Vec::new(),
            hooks: Hooks::default(),
            varyings: Varyings::default(),
            captured: Vec::new(),
        })
    }

    /// Makes the stage use a built-in of the compatibility profile, and returns its global.
    pub(super) fn require_builtin(&mut self, stage: &mut LinkedStage, name: &str) -> usize {
        let dialect = Dialect {
            compat: true,
            ..self.units[stage.units[0].index].dialect
        };
        let builtin = builtins::variable(name, &dialect, &mut self.types, &mut self.names);
        let builtin = builtin.expect("the linker asks only for built-ins that exist");
        self.add_builtin(stage, name, builtin.id, builtin.ty, builtin.storage)
    }

    fn add_builtin(
        &mut self,
        stage: &mut LinkedStage,
        name: &str,
        id: BuiltinVar,
        ty: Type,
        storage: Storage,
    ) -> usize {
        let existing = stage
            .globals
            .iter()
            .position(|global| global.variable.builtin == Some(id));
        let position = existing.unwrap_or_else(|| {
            let qualifiers = Qualifiers {
                storage,
                ..Qualifiers::default()
            };
            let variable = hir::Variable {
                builtin: Some(id),
                ..hir::Variable::new(self.names.intern(name), ty, qualifiers, Span::default())
            };
            stage
                .globals
                .push(Global::new(variable, stage.units[0].index));
            stage.globals.len() - 1
        });
        stage.globals[position].usage.add(Usage::READ);
        position
    }

    fn check_outputs(&self, stage: &LinkedStage) -> Link {
        use BuiltinVar::{ClipDistance, ClipVertex, CullDistance, FragColor, FragData, Position};
        let needs_position = stage.stage == Stage::Vertex && self.is_before(140, 0);
        if needs_position && stage.written(Position).is_none() {
            return Err(failure("the vertex shader does not write `gl_Position`"));
        }
        for (one, other) in [
            (ClipVertex, ClipDistance),
            (ClipVertex, CullDistance),
            (FragColor, FragData),
        ] {
            if let (Some(one), Some(other)) = (stage.written(one), stage.written(other)) {
                let message = format!("is written as well as `{}`", self.name_of(one));
                return Err(self.conflict(one, other, message));
            }
        }
        let distances = [ClipDistance, CullDistance]
            .into_iter()
            .filter_map(|id| stage.written(id));
        let count = distances
            .map(|global| self.types.components(global.variable.ty))
            .sum();
        let limit = limits::MAX_COMBINED_CLIP_AND_CULL_DISTANCES;
        check_limit(stage.stage, "clip and cull distances", count, limit)
    }

    /// Shared variables lie side by side, and shared blocks on top of each other.
    fn link_shared_memory(&self, stage: &mut LinkedStage) -> Link {
        let limit = self.units[0].dialect.compute_limits().shared_bytes;
        let globals = stage.globals.iter_mut();
        let (blocks, variables): (Vec<_>, Vec<_>) = globals
            .filter(|global| global.storage() == Storage::Shared)
            .partition(|global| global.variable.block.is_some());
        if let (Some(block), Some(variable)) = (blocks.first(), variables.first()) {
            let message = "is shared, and so must be in a block as other shared memory is";
            return Err(self.conflict(block, variable, message));
        }
        for global in blocks {
            let (shape, _) = self.lay_out_block(global, limit.cast_unsigned())?;
            let name = self.name_of(global).to_owned();
            global.home =
                Home::Block(ir::Variable::new(name, shape, ir::Storage::SharedBlock).into());
        }
        let sizes = variables
            .iter()
            .map(|it| self.types.packed_size(it.variable.ty));
        let bytes = sizes.fold(0, u32::saturating_add);
        check_limit(stage.stage, "bytes of shared memory", bytes, limit)
    }
}

impl Global {
    fn new(variable: hir::Variable, unit: usize) -> Global {
        Global {
            variable,
            unit,
            usage: Usage::default(),
            home: Home::default(),
        }
    }
}

/// The globals of a unit, but for the constants, whose uses have become their values.
fn declared_globals(unit: &hir::Unit) -> Vec<hir::VariableId> {
    let is_folded = |variable: &hir::Variable| {
        let initializer = variable.initializer.map(|id| unit[id].kind);
        variable.qualifiers.constant && matches!(initializer, Some(ExprKind::Constant(_)))
    };
    let mut kept = unit.globals.clone();
    kept.retain(|&id| !is_folded(&unit[id]));
    kept
}
