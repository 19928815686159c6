//! Built-in variables and constants: entering them on first use, and redeclaring them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use super::layout::Key;
use super::qualifier::Written;
use crate::Stage;
use crate::front::glsl::ast::{self, Declarator, Name};
use crate::front::glsl::builtins::{self, BuiltinVar, BuiltinVariable};
use crate::front::glsl::dialect::{Dialect, Feature};
use crate::front::glsl::features;
use crate::front::glsl::hir::{Block, BlockMember, ExprId, VariableId};
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::{FragCoordLayout, Interpolation, Qualifiers, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::interface::reflection::ScalarType;

/// The built-in variables that the unit has named so far. No declaration can hide them.
#[derive(Default)]
pub(super) struct Builtins(FxHashMap<Symbol, VariableId>);

impl Checker<'_, '_> {
    /// A use of the built-in variable or constant `name`, if there is one.
    pub(super) fn builtin(&mut self, symbol: Symbol, span: Span) -> Result<Option<ExprId>> {
        if let Some(id) = self.builtin_variable(Name { symbol, span })? {
            return Ok(Some(self.use_variable(id, span)));
        }
        if let Some(&constant) = self.specialization.builtins.get(&symbol) {
            return Ok(Some(self.reuse(constant, span)));
        }
        let name = &self.names[symbol];
        if name == "gl_WorkGroupSize" && self.dialect.stage == Stage::Compute {
            return self.workgroup_size(span).map(Some);
        }
        let Some(values) = builtins::constant(name, &self.dialect) else {
            return Ok(None);
        };
        let bits = |value: &i32| u64::from(value.cast_unsigned());
        let scalars: SmallVec<[u64; 3]> = values.iter().map(bits).collect();
        let ty = Type::vector(ScalarType::Int, scalars.len() as u8);
        Ok(Some(self.constant(ty, &scalars, span)))
    }

    /// The implicit declaration of `name` in a shader of `stage`.
    fn implicit(&mut self, name: Symbol, stage: Stage) -> Option<BuiltinVariable> {
        let text = Some(&self.names[name])
            .filter(|text| text.starts_with("gl_"))?
            .to_owned();
        builtins::variable(
            &text,
            &Dialect {
                stage,
                ..self.dialect
            },
            self.types,
            self.names,
        )
    }

    /// The most elements that a built-in array of open size can have.
    pub(super) fn max_length(&mut self, name: Symbol) -> Option<u32> {
        // A vertex shader has every member of `gl_PerVertex` as a variable.
        let own = self.implicit(name, self.dialect.stage);
        own.or_else(|| self.implicit(name, Stage::Vertex))?
            .max_length
    }

    pub(super) fn builtin_variable(&mut self, name: Name) -> Result<Option<VariableId>> {
        if let Some(&id) = self.builtins.0.get(&name.symbol) {
            return Ok(Some(id));
        }
        let Some(implicit) = self.implicit(name.symbol, self.dialect.stage) else {
            return Ok(None);
        };
        let storage = match implicit.id {
            // No stage feeds it: it is a global that the entry point fills.
            BuiltinVar::LastFragData => Storage::Global,
            _ => implicit.storage,
        };
        let is_left_out = storage == Storage::Out
            && self.unit.per_vertex_out.is_some()
            && builtins::per_vertex_member(&self.names[name.symbol]).is_some();
        self.ensure(
            !is_left_out,
            name.span,
            "the redeclared `gl_PerVertex` leaves this member out",
        )?;
        let mut qualifiers = Qualifiers {
            storage,
            interpolation: implicit.flat.then_some(Interpolation::Flat),
            patch: implicit.patch,
            ..Qualifiers::default()
        };
        qualifiers.memory.readonly = implicit.id == BuiltinVar::LastFragData;
        if implicit.id != BuiltinVar::PerVertex {
            return Ok(Some(self.add_builtin(
                name,
                implicit.id,
                implicit.ty,
                qualifiers,
            )));
        }
        let fields = self.types.fields(self.types.innermost(implicit.ty)).iter();
        let members = fields.map(|field| BlockMember {
            name: field.name,
            ty: field.ty,
            qualifiers,
            span: name.span,
            max_index: None,
        });
        let members = members.collect();
        let ty = self.size_per_vertex(&qualifiers, implicit.ty, name.span)?;
        Ok(Some(self.add_vertex_array(name, ty, qualifiers, members)))
    }

    fn add_builtin(
        &mut self,
        name: Name,
        which: BuiltinVar,
        ty: Type,
        qualifiers: Qualifiers,
    ) -> VariableId {
        let id = self.add_variable(name, ty, qualifiers);
        self.unit[id].builtin = Some(which);
        self.builtins.0.insert(name.symbol, id);
        id
    }

    /// Adds `gl_in` or `gl_out`.
    fn add_vertex_array(
        &mut self,
        name: Name,
        ty: Type,
        qualifiers: Qualifiers,
        members: Vec<BlockMember>,
    ) -> VariableId {
        let id = self.add_builtin(name, BuiltinVar::PerVertex, ty, qualifiers);
        let name = self.names.intern("gl_PerVertex");
        self.unit[id].block = Some(Box::new(Block { name, members }));
        id
    }

    /// Obeys a global declaration that names a built-in variable, and says whether it was one.
    pub(super) fn redeclare_builtin(
        &mut self,
        declarator: &Declarator,
        ty: Type,
        storage: Storage,
        written: &Written<'_>,
    ) -> Result<bool> {
        let Name { symbol, span } = declarator.name;
        let id = match self.is_global() {
            true => self.builtin_variable(declarator.name)?,
            false => None,
        };
        let Some((id, which)) = id.and_then(|id| Some((id, self.unit[id].builtin?))) else {
            return Ok(false);
        };
        let is_resized = self.can_resize(id, ty);
        let old = &self.unit[id];
        let is_lenient = self.dialect.lenient;
        let same_storage =
            storage == old.qualifiers.storage || is_lenient && storage == Storage::Global;
        let is_same =
            same_storage && (is_resized || old.ty == ty) && declarator.initializer.is_none();
        self.ensure(
            is_same,
            span,
            "a built-in variable must keep its type and storage",
        )?;
        let is_in_block = self.unit.per_vertex_out.is_some()
            && storage == Storage::Out
            && builtins::per_vertex_member(&self.names[symbol]).is_some();
        self.ensure(
            !is_in_block,
            span,
            "this variable is already redeclared in `gl_PerVertex`",
        )?;
        let feature = redeclaration_feature(which);
        match feature {
            _ if is_resized || is_lenient => {}
            Some(feature) => self.require(
                feature,
                &format!("redeclaring `{}`", &self.names[symbol]),
                span,
            )?,
            None => {
                return Err(self.error(
                    span,
                    format!("`{}` cannot be redeclared", &self.names[symbol]),
                ));
            }
        }
        self.allow_only(written, "this built-in variable", |key| match key {
            Key::OriginUpperLeft | Key::PixelCenterInteger => which == BuiltinVar::FragCoord,
            Key::Depth(_) => which == BuiltinVar::FragDepth,
            Key::NonCoherent => which == BuiltinVar::LastFragData,
            Key::Location | Key::Component | Key::Index | Key::Word(Word::InOut) => false,
            _ => key == Key::Word(Word::Uniform) || self.interface_takes(storage, key),
        })?;
        self.check_builtin_length(symbol, ty, span)?;
        self.resize(id, ty, span)?;
        self.unit[id].qualifiers = written.over(self.unit[id].qualifiers);
        self.fragment_conventions(id, written, span)?;
        Ok(true)
    }

    fn check_builtin_length(&mut self, name: Symbol, ty: Type, span: Span) -> Result<()> {
        match self.length_of(ty).zip(self.max_length(name)) {
            Some((length, most)) if length > most => Err(self.error(
                span,
                format!("`{}` can have at most {most} elements", &self.names[name]),
            )),
            _ => Ok(()),
        }
    }

    /// Records what a redeclared `gl_FragCoord` or `gl_FragDepth` says.
    fn fragment_conventions(
        &mut self,
        id: VariableId,
        written: &Written<'_>,
        span: Span,
    ) -> Result<()> {
        let which = self.unit[id].builtin;
        let layout = &mut self.unit.layout;
        // `None` for the first redeclaration.
        let agrees = match which {
            Some(BuiltinVar::FragCoord) => {
                let new = FragCoordLayout {
                    origin_upper_left: written.get(Key::OriginUpperLeft).is_some(),
                    pixel_center_integer: written.get(Key::PixelCenterInteger).is_some(),
                };
                layout.frag_coord.replace(new).map(|old| old == new)
            }
            Some(BuiltinVar::FragDepth) => {
                let new = written.items.iter().find_map(|item| match item.key {
                    Key::Depth(depth) => Some(depth),
                    _ => None,
                });
                std::mem::replace(&mut layout.depth, new).map(|old| Some(old) == new)
            }
            _ => return Ok(()),
        };
        match agrees {
            Some(agrees) => {
                self.ensure(agrees, span, "this differs from the earlier redeclaration")
            }
            None => self.ensure(
                !self.usage[id.index()].is_used,
                span,
                "the redeclaration must come before any use",
            ),
        }
    }

    pub(super) fn redeclare_per_vertex(
        &mut self,
        syntax: &ast::Block,
        qualifiers: Qualifiers,
        ty: Type,
        members: Vec<BlockMember>,
    ) -> Result<()> {
        let (span, storage) = (syntax.name.span, qualifiers.storage);
        let instance = syntax.instance.as_ref().map(|instance| instance.name);
        let wanted = match storage {
            Storage::In if self.is_per_vertex(&qualifiers) => Some("gl_in"),
            Storage::Out if self.is_per_vertex(&qualifiers) => Some("gl_out"),
            Storage::Out => None,
            _ => return Err(self.error(span, "this stage has no such `gl_PerVertex`")),
        };
        if instance.map(|name| &self.names[name.symbol]) != wanted {
            let wanted = wanted.map_or("no instance name".into(), |name| {
                format!("the instance name `{name}`")
            });
            return Err(self.error(span, format!("this `gl_PerVertex` must have {wanted}")));
        }
        let is_flat = self
            .types
            .element(ty)
            .is_none_or(|vertex| instance.is_some() && !vertex.is_array());
        self.ensure(is_flat, span, "`gl_PerVertex` cannot be an array of arrays")?;
        let is_member = |symbol| builtins::per_vertex_member(&self.names[symbol]).is_some();
        let is_replaced =
            |symbol| instance.map_or_else(|| is_member(symbol), |name| name.symbol == symbol);
        let is_late = self.builtins.0.keys().copied().any(is_replaced);
        self.ensure(
            !is_late,
            span,
            "`gl_PerVertex` must be redeclared before any use of its members",
        )?;
        let mut next_offset = qualifiers.layout.xfb_offset;
        for member in &members {
            let which = self.per_vertex_member(member, instance.is_none())?;
            if instance.is_none() {
                let name = Name {
                    symbol: member.name,
                    span: member.span,
                };
                // Each member becomes a variable, so it takes its part of the block's capture along.
                let mut own = member.qualifiers;
                own.layout.xfb_offset = own.layout.xfb_offset.or(next_offset);
                let size = self.types.components(member.ty).saturating_mul(4);
                next_offset = next_offset
                    .and(own.layout.xfb_offset)
                    .map(|start| start.saturating_add(size));
                self.add_builtin(name, which, member.ty, own);
            }
        }
        if let Some(name) = instance {
            self.add_vertex_array(name, ty, qualifiers, members.clone());
        }
        match storage {
            Storage::In => self.unit.per_vertex_in = Some(members),
            _ => self.unit.per_vertex_out = Some(members),
        }
        Ok(())
    }

    fn per_vertex_member(
        &mut self,
        member: &BlockMember,
        is_own_output: bool,
    ) -> Result<BuiltinVar> {
        let is_usual = builtins::per_vertex_member(&self.names[member.name]).is_some();
        // Extensions add these two to the block of a stage that is not the geometry stage.
        let is_added =
            |id| is_own_output && matches!(id, BuiltinVar::Layer | BuiltinVar::ViewportIndex);
        let implicit = self.implicit(member.name, Stage::Vertex);
        let Some(implicit) = implicit.filter(|implicit| is_usual || is_added(implicit.id)) else {
            return Err(self.error(member.span, "`gl_PerVertex` has no such member"));
        };
        let element = |ty| self.types.as_array(ty).map(|array| array.element);
        let is_same = implicit.ty == member.ty
            || implicit.ty.is_array() && element(implicit.ty) == element(member.ty);
        self.ensure(
            is_same,
            member.span,
            "a built-in variable must keep its type",
        )?;
        self.check_builtin_length(member.name, member.ty, member.span)?;
        Ok(implicit.id)
    }
}

/// What lets a shader redeclare the variable, other than to give an array its size.
fn redeclaration_feature(which: BuiltinVar) -> Option<Feature> {
    use BuiltinVar::*;
    Some(match which {
        FragCoord => features::FRAG_COORD_LAYOUT,
        FragDepth => features::DEPTH_LAYOUT,
        FragStencilRef => features::GLSL_130,
        LastFragData => features::FRAMEBUFFER_FETCH,
        Color | SecondaryColor | FrontColor | BackColor | FrontSecondaryColor
        | BackSecondaryColor => features::DESKTOP_130,
        Position | PointSize => features::VARYING_LOCATIONS,
        _ => return None,
    })
}
