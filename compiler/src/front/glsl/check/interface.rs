//! The rules for a stage's inputs and outputs, alone or in blocks.

use super::Checker;
use super::layout::Key;
use super::qualifier::{Item, Written};
use crate::error::Unsupported;
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::features;
use crate::front::glsl::hir::VariableId;
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::qualifiers::{Interpolation, Qualifiers, Storage};
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
use crate::{Stage, limits};

/// What lies on the other side of an input or output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interface {
    Attribute,
    /// Another stage.
    Varying,
    FragmentOutput,
}

impl Checker<'_, '_> {
    pub(super) fn interface(&self, storage: Storage) -> Interface {
        match (self.dialect.stage, storage) {
            (Stage::Vertex, Storage::In) => Interface::Attribute,
            (Stage::Fragment, Storage::Out) => Interface::FragmentOutput,
            _ => Interface::Varying,
        }
    }

    /// What a message calls an input or output.
    pub(super) fn describe_interface(&self, storage: Storage) -> &'static str {
        match (self.interface(storage), storage) {
            (Interface::Attribute, _) => "a vertex input",
            (Interface::FragmentOutput, _) => "a fragment output",
            (Interface::Varying, Storage::In) => "an input of this stage",
            (Interface::Varying, _) => "an output of this stage",
        }
    }

    /// Whether a variable is an array with an element for each vertex of a primitive or patch.
    pub(super) fn is_per_vertex(&self, qualifiers: &Qualifiers) -> bool {
        match (self.dialect.stage, qualifiers.storage) {
            (Stage::Geometry | Stage::TessControl | Stage::TessEval, Storage::In)
            | (Stage::TessControl, Storage::Out) => !qualifiers.patch,
            (Stage::Fragment, Storage::In) => {
                qualifiers.interpolation == Some(Interpolation::PerVertex)
            }
            _ => false,
        }
    }

    pub(super) fn may_be_invariant(&self, id: VariableId) -> bool {
        let variable = &self.unit[id];
        match variable.builtin {
            Some(BuiltinVar::FrontFacing) if self.dialect.es => false,
            _ => self.interface_takes(variable.qualifiers.storage, Key::Word(Word::Invariant)),
        }
    }

    /// Whether an input or output of this stage can have the qualifier.
    pub(super) fn interface_takes(&self, storage: Storage, key: Key) -> bool {
        let (stage, interface) = (self.dialect.stage, self.interface(storage));
        let (is_output, is_varying) = (storage == Storage::Out, interface == Interface::Varying);
        match key {
            Key::Word(word) => match word {
                Word::In | Word::Out | Word::Attribute | Word::Varying => true,
                Word::InOut => interface == Interface::FragmentOutput,
                Word::Precision(_) | Word::Precise => true,
                Word::Nonuniform => !is_output,
                Word::Interpolation(Interpolation::PerVertex) => {
                    is_varying && stage == Stage::Fragment
                }
                Word::Interpolation(_) | Word::Centroid | Word::Sample => is_varying,
                Word::Patch => {
                    stage
                        == if is_output {
                            Stage::TessControl
                        } else {
                            Stage::TessEval
                        }
                }
                Word::Invariant if is_output => is_varying || self.dialect.at_least(130, 100),
                Word::Invariant => {
                    storage == Storage::In && is_varying && !self.dialect.at_least(420, 300)
                }
                _ => false,
            },
            Key::Location | Key::Component => true,
            Key::Index | Key::NonCoherent => interface == Interface::FragmentOutput,
            Key::Stream => is_output && stage == Stage::Geometry,
            _ => key.is_xfb() && is_output && is_varying,
        }
    }

    /// Checks an input or output outside a block, and returns its type with any implied size.
    pub(super) fn interface_variable(
        &mut self,
        written: &Written<'_>,
        qualifiers: &Qualifiers,
        ty: Type,
        span: Span,
    ) -> Result<Type> {
        let storage = qualifiers.storage;
        self.allow_only(written, self.describe_interface(storage), |key| {
            self.interface_takes(storage, key)
        })?;
        if matches!(
            written.storage_word(),
            Some(Word::Attribute | Word::Varying)
        ) {
            self.allow_only(written, "an `attribute` or `varying`", |key| {
                matches!(key, Key::Word(_))
            })?;
        }
        if written.has(Word::Varying) && qualifiers.interpolation.is_some() {
            self.require(
                features::GPU_SHADER4,
                "an interpolation qualifier on a `varying`",
                span,
            )?;
        }
        if let Some(location) = written.get(Key::Location) {
            let feature = match self.interface(storage) {
                Interface::Varying => features::VARYING_LOCATIONS,
                _ => features::ATTRIBUTE_LOCATIONS,
            };
            self.require(feature, "`location` on this variable", location.span)?;
        }
        if let Some(index) = written.get(Key::Index) {
            self.require(features::OUTPUT_INDEX, "`index`", index.span)?;
            self.ensure(
                qualifiers.layout.location.is_some(),
                index.span,
                "`index` needs a `location`",
            )?;
            self.at_most(index, 1)?;
        }
        let ty = self.size_per_vertex(qualifiers, ty, span)?;
        let vertex = self
            .types
            .element(ty)
            .filter(|_| self.is_per_vertex(qualifiers));
        self.check_interface_type(qualifiers, vertex.unwrap_or(ty), span)?;
        self.ensure(
            !(self.dialect.es && qualifiers.patch && self.types.depth(ty) > 1),
            span,
            "in ES a `patch` variable has only one level of array or struct",
        )?;
        self.check_component(written, qualifiers.layout.location.is_some(), ty)?;
        self.check_capture(written, qualifiers, ty)?;
        Ok(ty)
    }

    pub(super) fn check_interface_type(
        &self,
        qualifiers: &Qualifiers,
        ty: Type,
        span: Span,
    ) -> Result<()> {
        let has = |contents| self.types.contains(ty, contents);
        let (dialect, storage) = (&self.dialect, qualifiers.storage);
        let (interface, what) = (self.interface(storage), self.describe_interface(storage));
        let forbidden = match interface {
            Interface::Attribute => Contents::STRUCT,
            Interface::Varying => Contents::NONE,
            Interface::FragmentOutput => Contents::STRUCT.or(Contents::MATRIX).or(Contents::WIDE),
        };
        // ES allows one level of array or struct at the ends of the pipeline.
        let is_too_deep = dialect.es
            && matches!(dialect.stage, Stage::Vertex | Stage::Fragment)
            && self.types.depth(ty) > 1;
        if has(forbidden.or(Contents::BOOL).or(Contents::OPAQUE)) || is_too_deep {
            return Err(self.error(span, format!("{what} cannot be {}", self.one(ty))));
        }
        if has(Contents::INTEGER) {
            self.require(features::INTEGERS, "an integer input or output", span)?;
        }
        if has(Contents::STRUCT) {
            self.require(
                features::STRUCT_VARYINGS,
                "a struct as an input or output",
                span,
            )?;
        }
        if interface == Interface::Attribute && ty.is_array() {
            self.require(
                features::ARRAY_ATTRIBUTES,
                "an array as a vertex input",
                span,
            )?;
        }
        if interface == Interface::Attribute && has(Contents::WIDE) && !has(Contents::INTEGER) {
            self.require(
                features::DOUBLE_ATTRIBUTES,
                "a double as a vertex input",
                span,
            )?;
        }
        let is_interpolated = match (dialect.stage, storage) {
            (Stage::Fragment, Storage::In) => true,
            (Stage::Vertex, Storage::Out) => dialect.es && dialect.version == 300,
            _ => false,
        };
        let is_flat = matches!(
            qualifiers.interpolation,
            Some(Interpolation::Flat | Interpolation::PerVertex)
        );
        if is_interpolated && !is_flat && has(Contents::INTEGER.or(Contents::WIDE)) {
            return Err(self.error(
                span,
                format!("{} cannot be interpolated: it must be `flat`", self.one(ty)),
            ));
        }
        Ok(())
    }

    pub(super) fn check_component(
        &self,
        written: &Written<'_>,
        has_location: bool,
        ty: Type,
    ) -> Result<()> {
        let Some(component) = written.get(Key::Component) else {
            return Ok(());
        };
        self.ensure(
            has_location,
            component.span,
            "`component` needs a `location`",
        )?;
        let vector = self
            .types
            .innermost(ty)
            .numeric()
            .filter(|n| !n.is_matrix() && n.words_per_column() <= 4);
        let Some(vector) = vector else {
            return Err(self.error(
                component.span,
                format!("`component` is not allowed on {}", self.one(ty)),
            ));
        };
        self.at_most(component, 4 - vector.words_per_column() as i32)?;
        self.multiple_of(component, vector.scalar.words())
    }

    /// Checks the qualifiers for streams and transform feedback, and records a stride.
    pub(super) fn check_capture(
        &mut self,
        written: &Written<'_>,
        qualifiers: &Qualifiers,
        ty: Type,
    ) -> Result<()> {
        let alignment = if self.types.contains(ty, Contents::WIDE) {
            8
        } else {
            4
        };
        for &item in &written.items {
            match item.key {
                Key::Stream => self.at_most(item, limits::MAX_VERTEX_STREAMS - 1)?,
                Key::XfbBuffer => self.at_most(item, limits::MAX_TRANSFORM_FEEDBACK_BUFFERS - 1)?,
                // The linker would refuse it too, but the rules below are not those of such types.
                Key::XfbOffset if self.types.contains(ty, Contents::SMALL) => {
                    return Err(Rejection::unsupported(Unsupported::SmallCaptures));
                }
                Key::XfbOffset => {
                    self.multiple_of(item, alignment)?;
                    let is_sized = !self.types.contains(ty, Contents::OPEN_ARRAY);
                    self.ensure(is_sized, item.span, "a captured array needs a size")?;
                }
                Key::XfbStride => {
                    self.multiple_of(item, alignment)?;
                    self.set_stride(qualifiers.layout.xfb_buffer.unwrap_or(0), item)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn set_stride(&mut self, buffer: u32, stride: Item) -> Result<()> {
        self.at_most(
            stride,
            4 * limits::MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS,
        )?;
        match self
            .unit
            .layout
            .xfb_strides
            .iter()
            .find(|known| known.0 == buffer)
        {
            Some(known) => self.ensure(
                known.1 == stride.value,
                stride.span,
                "this buffer already has another stride",
            ),
            None => {
                self.unit.layout.xfb_strides.push((buffer, stride.value));
                Ok(())
            }
        }
    }

    /// `noncoherent` belongs on what is fetched, and is a must without the coherent extension.
    pub(super) fn check_fetches(&self) -> Result<()> {
        let may_be_coherent = self.dialect.supports(features::COHERENT_FETCH);
        for variable in self.unit.globals.iter().map(|&id| &self.unit[id]) {
            let is_fetched =
                variable.qualifiers.fetched || variable.builtin == Some(BuiltinVar::LastFragData);
            let problem = match (is_fetched, variable.qualifiers.layout.noncoherent) {
                (false, true) => "`noncoherent` is allowed only on an `inout` output",
                (true, false) if !may_be_coherent => {
                    "without GL_EXT_shader_framebuffer_fetch this needs `layout(noncoherent)`"
                }
                _ => continue,
            };
            return Err(self.error(variable.span, problem));
        }
        Ok(())
    }

    /// A fragment shader writes `gl_FragColor`, `gl_FragData` or outputs of its own, but only one.
    pub(super) fn check_fragment_outputs(&self) -> Result<()> {
        let written = self.unit.globals.iter().filter_map(|&id| {
            let variable = &self.unit[id];
            let is_color = self.interface(variable.qualifiers.storage) == Interface::FragmentOutput
                && matches!(
                    variable.builtin,
                    None | Some(BuiltinVar::FragColor | BuiltinVar::FragData)
                );
            Some((
                variable,
                self.usage[id.index()].written.filter(|_| is_color)?,
            ))
        });
        let mut first = None;
        for (variable, span) in written {
            let (other, other_span) = *first.get_or_insert((variable, span));
            if other.builtin != variable.builtin {
                let (a, b) = (&self.names[other.name], &self.names[variable.name]);
                let error = self.error(span, format!("a shader cannot write both `{a}` and `{b}`"));
                return Err(error.label(
                    self.unit.source_map.locate(other_span),
                    "the other is written here",
                ));
            }
        }
        Ok(())
    }
}
