//! Sites for the accesses that other invocations can see and for barriers, and tests of indices.
//!
//! The device finds races and accesses outside a buffer by itself. Indices are tested here, since
//! the back end's guards keep it from ever seeing one that is out of range.

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
use snout_spirv::Note;
use spirv::Dim;

use super::Sites;
use crate::Stage;
use crate::interface::watch::{Action, Memory, Subject};
use crate::ir::{
    Block, Builder, FunctionId, ImageShape, Inst, Intrinsic, IntrinsicKind as Kind, Module, Op,
    Operand, Place, Role, Shape, Storage, Type, Value, Values, Variable, VariableId,
};

/// Which accesses are watched. It is settled before other checks add their own.
pub(super) struct Scope {
    all: bool,
    is_compute: bool,
    /// An interlock orders fragments in a way that the device does not follow.
    has_interlock: bool,
    /// How many variables the source has.
    variables: usize,
    /// The parts of a whole load that nothing looks at, which the source did not ask for.
    idle_loads: SecondaryMap<FunctionId, EntitySet<Value>>,
}

impl Scope {
    pub(super) fn of(module: &Module, all: bool, has_whole_loads: bool) -> Scope {
        let mut scope = Scope {
            all,
            is_compute: module.stage == Stage::Compute,
            has_interlock: false,
            variables: module.variables.len(),
            idle_loads: SecondaryMap::new(),
        };
        for (id, function) in &module.functions {
            let idle = &mut scope.idle_loads[id];
            function.body.walk(&mut |inst| match inst {
                Inst::Load { result, .. } if has_whole_loads => _ = idle.insert(*result),
                Inst::Intrinsic(it) => scope.has_interlock |= it.kind == Kind::BeginInterlock,
                _ => {}
            });
            remove_used(&function.body, &function.values, idle);
        }
        scope
    }

    fn watches(&self, memory: &Memory) -> bool {
        match memory {
            Memory::Shared { .. } => self.is_compute,
            _ => self.all && !self.has_interlock,
        }
    }
}

fn remove_used(block: &Block, values: &Values, set: &mut EntitySet<Value>) {
    block.args.iter().for_each(|&value| _ = set.remove(value));
    for inst in &block.insts {
        inst.for_each_operand(values, |&value| _ = set.remove(value));
        inst.blocks().for_each(|it| remove_used(it, values, set));
    }
}

pub(super) fn watch(module: &mut Module, sites: &mut Sites, scope: &Scope) {
    let variables = &module.variables;
    let are_blocks_zeroed = variables
        .values()
        .any(|it| it.storage == Storage::SharedBlock && it.zeroed);
    for (id, function) in &mut module.functions {
        sites.rebuild(function, |sites, b, inst| {
            let is_idle =
                matches!(inst, Inst::Load { result, .. } if scope.idle_loads[id].contains(result));
            let is_shadow = inst
                .variable()
                .is_some_and(|it| it.index() >= scope.variables);
            if is_idle || is_shadow {
                return b.push(inst);
            }
            let mut watcher = Watcher {
                variables,
                scope,
                are_blocks_zeroed,
                sites,
                b,
            };
            watcher.instruction(inst);
        });
    }
}

struct Watcher<'a> {
    variables: &'a PrimaryMap<VariableId, Variable>,
    scope: &'a Scope,
    /// All blocks in shared memory alias, so one initialiser serves them all.
    are_blocks_zeroed: bool,
    sites: &'a mut Sites,
    b: &'a mut Builder,
}

impl Watcher<'_> {
    fn instruction(&mut self, inst: Inst) {
        let variable = inst.variable().map(|id| &self.variables[id]);
        let watched = self.subject(&inst);
        let mut in_range = None;
        if self.scope.all || watched.is_some() {
            in_range = inst.place().and_then(|place| self.test_indices(place));
        }
        if let (true, Inst::Intrinsic(it)) = (self.scope.all, &inst) {
            let is_inside = self.test_texel(it, in_range);
            in_range = self.both(in_range, is_inside);
        }
        let Some((subject, operands)) = watched else {
            return self.b.push(inst);
        };
        let site = self.sites.number(subject, self.b.loc, variable);
        let results = inst.results().to_vec();
        self.b.note(Note::Site, site, in_range, &operands);
        self.b.push(inst);
        // Its results are named, so that a load stays even if nothing needs it.
        self.b.note(Note::Site, Note::NO_SITE, None, &results);
    }

    /// What an instruction is to the device's watch, with the values that say what it reaches.
    fn subject(&self, inst: &Inst) -> Option<(Subject, Vec<Value>)> {
        let operands = |role| match inst {
            Inst::Intrinsic(it) => it.operand(role).collect(),
            _ => Vec::new(),
        };
        let action = match inst {
            Inst::Load { .. } => Action::Read,
            Inst::Store { .. } => Action::Write,
            Inst::Intrinsic(it) => match it.kind {
                Kind::Barrier if self.scope.is_compute => {
                    return Some((Subject::Barrier, Vec::new()));
                }
                Kind::ImageLoad | Kind::AddressLoad => Action::Read,
                Kind::ImageStore | Kind::AddressStore => Action::Write,
                Kind::AtomicCompareSwap => Action::Swap,
                kind if kind.is_atomic() => Action::Atomic,
                _ => return None,
            },
            _ => return None,
        };
        let (memory, operands) = match inst.place() {
            None => (Memory::Address, operands(Role::Address)),
            Some(place) => match self.variables[place.variable].storage {
                Storage::Shared | Storage::SharedBlock => (self.shared(place), place.path.to_vec()),
                Storage::Buffer { .. } | Storage::Uniform { inline: false, .. } => {
                    (Memory::Buffer, Vec::new())
                }
                Storage::Resource { .. } => (Memory::Image, operands(Role::Coord)),
                _ => return None,
            },
        };
        let is_watched = self.scope.watches(&memory);
        is_watched.then_some((Subject::Access(action, memory), operands))
    }

    fn shared(&self, place: &Place) -> Memory {
        let variable = &self.variables[place.variable];
        let shapes = self.shapes_along(place).into_iter();
        Memory::Shared {
            members: shapes.map(|it| matches!(it, Shape::Struct(_))).collect(),
            is_zeroed: match variable.storage {
                Storage::SharedBlock => self.are_blocks_zeroed,
                _ => variable.zeroed,
            },
        }
    }

    /// What each step of a place's path chooses from.
    fn shapes_along(&self, place: &Place) -> Vec<Shape> {
        let mut shape = Some(&self.variables[place.variable].shape);
        let step = |&index: &Value| {
            let whole = shape?;
            let known = self.b.values.as_constant(index);
            shape = whole.part(known.map(|it| it.bits() as u32));
            Some(whole.clone())
        };
        place.path.iter().map_while(step).collect()
    }

    /// Whether all indices of a place are in range, unless they surely are.
    fn test_indices(&mut self, place: &Place) -> Option<Value> {
        let variable = &self.variables[place.variable];
        // The source does not know the block of GL's loose uniforms by any name.
        let is_named = !matches!(variable.storage, Storage::Uniform { inline: true, .. });
        let mut all = None;
        for (depth, shape) in self.shapes_along(place).into_iter().enumerate() {
            let length = match shape.length() {
                Some(length) => self.b.constant(length),
                // Only the device knows how many descriptors there are.
                None if depth == 0 => continue,
                None => {
                    let array = Place {
                        variable: place.variable,
                        path: place.path[..depth].into(),
                    };
                    let results = [Type::I32];
                    self.b
                        .intrinsic(Kind::ArrayLength, Some(array), Vec::new(), &results)[0]
                }
            };
            let index = place.path[depth];
            let holds = self.b.op(Op::ULt, &[index, length]);
            if self
                .b
                .values
                .as_constant(holds)
                .is_some_and(|it| it.is_true())
            {
                continue;
            }
            if self.scope.all {
                let is_wrong = self.first_to_fail(all, holds);
                let variable = is_named.then_some(variable);
                let values = [index, length];
                self.sites
                    .report(self.b, Subject::Index, variable, is_wrong, &values);
            }
            all = self.both(all, Some(holds));
        }
        all
    }

    /// Whether the coordinates of a texel are inside its image, if the intrinsic names a texel.
    fn test_texel(&mut self, it: &Intrinsic, is_bound: Option<Value>) -> Option<Value> {
        let place = it.place.as_ref()?;
        let variable = &self.variables[place.variable];
        let &Shape::Image(image) = variable.shape_at(place, &self.b.values)? else {
            return None;
        };
        let names_texel = matches!(it.kind, Kind::Fetch | Kind::ImageLoad | Kind::ImageStore);
        if !names_texel && !it.kind.is_atomic() {
            return None;
        }
        let size = self.size(it, place, &image);
        let mut texel: Vec<Value> = it.operand(Role::Coord).take(size.len()).collect();
        for (axis, offset) in texel.iter_mut().zip(it.operand(Role::Offset)) {
            *axis = self.b.op(Op::IAdd, &[*axis, offset]);
        }
        let mut all = None;
        for (&axis, &length) in texel.iter().zip(&size) {
            let holds = self.b.op(Op::ULt, &[axis, length]);
            all = self.both(all, Some(holds));
        }
        let is_wrong = self.first_to_fail(is_bound, all?);
        let values = [texel, size].concat();
        self.sites
            .report(self.b, Subject::Texel, Some(variable), is_wrong, &values);
        all
    }

    /// The size of the level that an intrinsic reads, along each of its coordinates.
    fn size(&mut self, it: &Intrinsic, place: &Place, image: &ImageShape) -> Vec<Value> {
        let level = image.has_levels().then(|| Operand {
            role: Role::Lod,
            value: it
                .operand(Role::Lod)
                .next()
                .unwrap_or(self.b.constant(0u32)),
        });
        let types = vec![Type::I32; image.size_components()];
        let operands = Vec::from_iter(level);
        let mut size = self
            .b
            .intrinsic(Kind::QuerySize, Some(place.clone()), operands, &types);
        if image.dim == Dim::DimCube {
            let faces = self.b.constant(6u32);
            match size.get_mut(2) {
                Some(cubes) => *cubes = self.b.op(Op::IMul, &[*cubes, faces]),
                None => size.push(faces),
            }
        }
        size
    }

    fn both(&mut self, first: Option<Value>, second: Option<Value>) -> Option<Value> {
        match (first, second) {
            (Some(first), Some(second)) => Some(self.b.op(Op::And, &[first, second])),
            _ => first.or(second),
        }
    }

    /// Whether a test fails though the `earlier` ones hold, without which it means nothing.
    fn first_to_fail(&mut self, earlier: Option<Value>, holds: Value) -> Value {
        let fails = self.b.op(Op::Not, &[holds]);
        earlier.map_or(fails, |it| self.b.op(Op::And, &[it, fails]))
    }
}
