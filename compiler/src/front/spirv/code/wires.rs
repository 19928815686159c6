//! How each scalar of an input or output is connected, by the decorations of its variable.

use snout_spirv::{Id, Kind, Target, Variable};
use spirv::{BuiltIn, Decoration, ExecutionMode};

use crate::CompileError;
use crate::front::spirv::link::{Home, Homes};
use crate::front::spirv::module::Module;
use crate::front::spirv::{Result, support};
use crate::interface::reflection::{NumericType, ScalarType};
use crate::ir::{Capture, Interpolation, Sampling, Shape, Slot, Type};
use crate::limits;

/// The connections of an input or output.
pub(super) struct Wiring {
    /// The number of vertices, if the variable is an array with an element for each.
    pub(super) vertices: Option<u32>,
    /// The type for one vertex.
    pub(super) ty: Id,
    /// One for each scalar of that type.
    pub(super) wires: Vec<Wire>,
}

#[derive(Clone)]
pub(super) struct Wire {
    pub(super) end: End,
    pub(super) ty: Type,
    pub(super) is_invariant: bool,
    /// Where transform feedback records the slot, or the whole built-in.
    pub(super) capture: Option<Capture>,
}

#[derive(Clone)]
pub(super) enum End {
    /// A 64-bit scalar has the next component too, for its high word.
    Slot(Slot),
    /// The scalar with this index, in a built-in of this shape.
    BuiltIn(BuiltIn, Shape, u32),
}

/// What the decorations on the way to a part say of it.
#[derive(Clone, Copy, Default)]
struct Qualities {
    slot: Slot,
    is_invariant: bool,
}

struct Walk<'a> {
    module: &'a Module<'a>,
    variable: &'a Variable,
    /// That of the next column.
    location: Option<u32>,
    /// That of the next scalar.
    capture: Option<Capture>,
    wires: Vec<Wire>,
}

impl Wiring {
    pub(super) fn of(module: &Module<'_>, variable: &Variable, homes: &Homes) -> Result<Wiring> {
        let ty = module.type_for_a_vertex(module.stage, variable);
        limits::PORT_SCALARS.check(module.ty(ty).size.scalars)?;
        let mut walk = Walk {
            module,
            variable,
            location: match homes.variables.get(&variable.id) {
                Some(&Home::Attribute { location }) => Some(location),
                _ => module.decoration(variable.id, Decoration::Location),
            },
            capture: None,
            wires: Vec::new(),
        };
        let qualities = walk.qualities(Qualities::default(), variable.id.into());
        for (element, target, ty) in module.pieces(variable)? {
            if target.member.is_some() && element == 0 {
                let own = module.decoration(target, Decoration::Location);
                walk.location = own.or(walk.location);
            }
            walk.capture = walk.capture_of(target, element);
            let qualities = walk.qualities(qualities, target);
            match module.built_in(target) {
                Some(built_in) => walk.built_in(built_in, ty, qualities)?,
                None => walk.located(ty, qualities)?,
            }
        }
        Ok(Wiring {
            vertices: (ty != variable.ty).then(|| module.parts(variable.ty)),
            ty,
            wires: walk.wires,
        })
    }
}

impl Walk<'_> {
    fn invalid(&self, message: impl Into<String>) -> CompileError {
        snout_spirv::Error::invalid(self.variable.offset, message).into()
    }

    fn qualities(&self, mut qualities: Qualities, target: Target) -> Qualities {
        let slot = &mut qualities.slot;
        for (decoration, operands) in self.module.decorations(target) {
            let operand = operands.first().copied().unwrap_or(0);
            match decoration {
                Decoration::Flat => slot.interpolation = Interpolation::Flat,
                Decoration::NoPerspective if slot.interpolation != Interpolation::Flat => {
                    slot.interpolation = Interpolation::NoPerspective;
                }
                Decoration::Centroid => slot.sampling = Sampling::Centroid,
                Decoration::Sample => slot.sampling = Sampling::Sample,
                Decoration::Patch => slot.patch = true,
                Decoration::Component => slot.component = operand,
                Decoration::Index => slot.blend_index = operand,
                Decoration::Invariant => qualities.is_invariant = true,
                _ => {}
            }
        }
        qualities
    }

    /// Each block of an array, which `element` counts, has a buffer of its own.
    fn capture_of(&self, target: Target, element: u32) -> Option<Capture> {
        let module = self.module;
        let own = |decoration| module.decoration(target, decoration);
        let of = |decoration| own(decoration).or(module.decoration(self.variable.id, decoration));
        let capture = Capture {
            buffer: of(Decoration::XfbBuffer)?.saturating_add(element),
            offset: own(Decoration::Offset)?,
            stride: of(Decoration::XfbStride).unwrap_or(0),
            stream: of(Decoration::Stream).unwrap_or(0),
        };
        module.has_mode(ExecutionMode::Xfb).then_some(capture)
    }

    fn built_in(&mut self, built_in: BuiltIn, ty: Id, qualities: Qualities) -> Result<()> {
        let declared = self.module.ty(ty);
        let (scalar, shape) = support::built_in_shape(built_in, declared.size.scalars)?;
        let (element, lengths) = self.module.without_arrays(ty);
        let fits = self.module.numeric_type(element).is_some_and(|numeric| {
            numeric.scalar.ir_type() == scalar
                && lengths.len() == usize::from(matches!(shape, Shape::Array { .. }))
                && shape.scalar_count() == declared.size.scalars as usize
        });
        if !fits {
            return Err(self.invalid(format!("the built-in {built_in:?} has the wrong type")));
        }
        self.wires
            .extend((0..declared.size.scalars).map(|index| Wire {
                end: End::BuiltIn(built_in, shape.clone(), index),
                ty: scalar,
                is_invariant: qualities.is_invariant,
                capture: self.capture,
            }));
        Ok(())
    }

    fn located(&mut self, ty: Id, qualities: Qualities) -> Result<()> {
        let module = self.module;
        if let Some(numeric) = module.numeric_type(ty) {
            return (0..numeric.columns).try_for_each(|_| self.column(numeric, qualities));
        }
        match module.ty(ty).kind {
            _ if module.ty(ty).size.scalars == 0 => Ok(()),
            Kind::Array { element, .. } => {
                (0..module.parts(ty)).try_for_each(|_| self.located(element, qualities))
            }
            _ => (0..)
                .zip(module.members(ty))
                .try_for_each(|(index, member)| {
                    self.located(
                        member.ty,
                        self.qualities(qualities, Target::member(ty, index)),
                    )
                }),
        }
    }

    fn column(&mut self, ty: NumericType, qualities: Qualities) -> Result<()> {
        let Some(location) = self.location else {
            return Err(self.invalid("an input or output has no `Location`"));
        };
        let size = ty.scalar.size();
        let first = qualities.slot.component;
        if ty.scalar == ScalarType::Bool || first > 3 || !(first * 4).is_multiple_of(size) {
            return Err(self.invalid("an input or output does not fit its location"));
        }
        for row in 0..u32::from(ty.rows) {
            let word = first + row * size / 4;
            let capture = self.capture.map(|capture| Capture {
                offset: capture
                    .offset
                    .checked_next_multiple_of(size)
                    .unwrap_or(u32::MAX),
                ..capture
            });
            self.capture = capture.map(|capture| Capture {
                offset: capture.offset.saturating_add(size),
                ..capture
            });
            self.wires.push(Wire {
                end: End::Slot(Slot {
                    location: location.saturating_add(word / 4),
                    component: word % 4,
                    signed: ty.scalar == ScalarType::Int,
                    pinned: capture.is_some(),
                    ..qualities.slot
                }),
                ty: ty.scalar.ir_type(),
                is_invariant: qualities.is_invariant,
                capture,
            });
        }
        self.location = Some(location.saturating_add(ty.locations_per_column()));
        Ok(())
    }
}
