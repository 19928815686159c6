//! Declarations that have only qualifiers: defaults, and the layout of a whole stage.

use rustc_hash::FxHashMap;

use super::Checker;
use super::layout::Key;
use super::qualifier::{Item, Written};
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::{Layout, Packing, Primitive, Qualifiers, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::front::glsl::{ast, features};
use crate::{Stage, limits};

/// The vertices whose values a fragment can read.
const TRIANGLE: u32 = 3;

/// What earlier global declarations mean for later ones.
#[derive(Default)]
pub(super) struct Defaults {
    uniform: Layout,
    buffer: Layout,
    shared: Layout,
    output: Layout,
    /// By binding, where the next atomic counter goes.
    pub(super) counter_offsets: [u32; limits::MAX_ATOMIC_COUNTER_BUFFER_BINDINGS as usize],
    /// The size that a layout or a declaration has given a geometry shader's inputs, or a
    /// tessellation control shader's outputs, and where.
    vertices: Option<(u32, Span)>,
    /// Whether a layout has been applied to the arrays that came before it.
    has_sized_arrays: bool,
    /// The names of the blocks so far, by interface.
    pub(super) blocks: FxHashMap<(Storage, Symbol), Span>,
    /// The push constant block, if there has been one.
    pub(super) push_constants: Option<Span>,
}

impl Defaults {
    pub(super) fn new(is_vulkan: bool) -> Defaults {
        let mut defaults = Defaults::default();
        if is_vulkan {
            defaults.uniform.packing = Packing::Std140;
            defaults.buffer.packing = Packing::Std430;
            defaults.shared.packing = Packing::Std430;
        }
        defaults
    }

    pub(super) fn for_block(&self, storage: Storage) -> Qualifiers {
        let layout = match storage {
            Storage::Uniform => self.uniform,
            Storage::Buffer => self.buffer,
            Storage::Shared => self.shared,
            Storage::Out => self.output,
            _ => Layout::default(),
        };
        Qualifiers {
            storage,
            layout,
            ..Qualifiers::default()
        }
    }

    pub(super) fn for_variable(&self, storage: Storage) -> Qualifiers {
        match storage {
            Storage::Out => self.for_block(storage),
            _ => Qualifiers {
                storage,
                ..Qualifiers::default()
            },
        }
    }
}

/// Sets `slot`, and says whether it was empty or had that value already.
fn agree<T: PartialEq + Copy>(slot: &mut Option<T>, value: T) -> bool {
    slot.replace(value).is_none_or(|old| old == value)
}

impl Checker<'_, '_> {
    pub(super) fn default_layout(&mut self, qualifiers: &[ast::Qualifier]) -> Result<()> {
        let (written, span) = (self.written(qualifiers)?, qualifiers[0].span);
        self.ensure(
            self.is_global(),
            span,
            "a layout can be declared only at global scope",
        )?;
        let storage = self.block_storage(&written, span)?;
        let stage = self.dialect.stage;
        self.allow_only(&written, "this declaration", |key| {
            match (key, storage, stage) {
                (Key::Word(word), ..) => Some(word) == written.storage_word(),
                (_, Storage::Uniform | Storage::Buffer | Storage::Shared, _) => {
                    self.is_block_default(key, storage)
                }
                (Key::Stream | Key::XfbBuffer | Key::XfbStride, ..) => {
                    self.interface_takes(storage, key)
                }
                (Key::Primitive(primitive), ..) => takes_primitive(stage, storage, primitive),
                (Key::Invocations, Storage::In, Stage::Geometry)
                | (Key::MaxVertices, Storage::Out, Stage::Geometry)
                | (Key::Vertices, Storage::Out, Stage::TessControl)
                | (
                    Key::Spacing(_) | Key::Winding(_) | Key::PointMode,
                    Storage::In,
                    Stage::TessEval,
                )
                | (Key::Views, Storage::In, Stage::Vertex)
                | (Key::DerivativeGroup(_) | Key::VariableSize, Storage::In, Stage::Compute)
                | (Key::BlendSupport(_), Storage::Out, Stage::Fragment)
                | (Key::EarlyFragmentTests | Key::Interlock(_), Storage::In, Stage::Fragment)
                | (Key::LocalSize(_) | Key::LocalSizeId(_), Storage::In, Stage::Compute) => true,
                _ => false,
            }
        })?;
        let defaults = written.over(self.defaults.for_block(storage));
        match storage {
            Storage::Uniform => {
                self.require(
                    features::UNIFORM_BLOCKS,
                    "a default layout for blocks",
                    span,
                )?;
                self.defaults.uniform = defaults.layout;
            }
            Storage::Buffer => self.defaults.buffer = defaults.layout,
            Storage::Shared => self.defaults.shared = defaults.layout,
            Storage::Out => self.defaults.output = defaults.layout,
            _ => {}
        }
        self.check_capture(&written, &defaults, Type::Void)?;
        written
            .items
            .iter()
            .try_for_each(|&item| self.stage_item(item, storage))?;
        self.declare_workgroup(&written)
    }

    /// The storage of a block, or of a declaration of defaults.
    pub(super) fn block_storage(&self, written: &Written<'_>, span: Span) -> Result<Storage> {
        match written.storage_word() {
            Some(Word::Uniform) => Ok(Storage::Uniform),
            Some(Word::Buffer) => Ok(Storage::Buffer),
            Some(Word::Shared) if self.dialect.stage == Stage::Compute => {
                self.require(features::SHARED_BLOCKS, "a shared block", span)?;
                Ok(Storage::Shared)
            }
            Some(Word::In) => Ok(Storage::In),
            Some(Word::Out) => Ok(Storage::Out),
            _ => Err(self.error(span, "expected `in`, `out`, `uniform` or `buffer`")),
        }
    }

    fn stage_item(&mut self, item: Item, storage: Storage) -> Result<()> {
        let layout = &mut self.unit.layout;
        layout.point_mode |= item.key == Key::PointMode;
        layout.early_fragment_tests |= item.key == Key::EarlyFragmentTests;
        layout.has_variable_size |= item.key == Key::VariableSize;
        if let Key::BlendSupport(equations) = item.key {
            layout.blend_support |= equations;
        }
        let agrees = match item.key {
            Key::Primitive(primitive) if storage == Storage::In => {
                agree(&mut layout.input_primitive, primitive)
            }
            Key::Primitive(primitive) => agree(&mut layout.output_primitive, primitive),
            Key::Interlock(mode) => agree(&mut layout.interlock, mode),
            Key::DerivativeGroup(mode) => agree(&mut layout.derivative_group, mode),
            Key::Views => agree(&mut layout.views, item.value),
            Key::Spacing(spacing) => agree(&mut layout.spacing, spacing),
            Key::Winding(winding) => agree(&mut layout.winding, winding),
            Key::MaxVertices => agree(&mut layout.max_vertices, item.value),
            Key::Invocations => agree(&mut layout.invocations, item.value),
            Key::Vertices => agree(&mut layout.patch_vertices, item.value),
            _ => true,
        };
        self.ensure(agrees, item.span, "this conflicts with an earlier layout")?;
        match item.key {
            Key::MaxVertices => self.at_most(item, limits::MAX_GEOMETRY_OUTPUT_VERTICES),
            Key::Invocations => self.at_most(item, limits::MAX_GEOMETRY_SHADER_INVOCATIONS),
            Key::Views => self.at_most(item, limits::MAX_VIEWS_OVR),
            Key::LocalSize(axis) => {
                self.at_most(item, self.dialect.compute_limits().workgroup_size[axis])
            }
            Key::Vertices => {
                self.at_most(item, limits::MAX_PATCH_VERTICES)?;
                self.size_earlier_arrays(storage, item.span)
            }
            Key::Primitive(_) if storage == Storage::In => {
                self.size_earlier_arrays(storage, item.span)
            }
            _ => Ok(()),
        }
    }

    /// The size of per-vertex arrays, if the stage or its layout fixes it.
    fn vertices_by_layout(&self, storage: Storage) -> Option<u32> {
        let layout = &self.unit.layout;
        match (self.dialect.stage, storage) {
            (Stage::Geometry, _) => layout.input_primitive?.input_vertices(),
            (Stage::Fragment, _) => Some(TRIANGLE),
            (_, Storage::Out) => layout.patch_vertices,
            _ => Some(limits::MAX_PATCH_VERTICES.cast_unsigned()),
        }
    }

    /// Applies a layout to the per-vertex arrays that were declared before it.
    fn size_earlier_arrays(&mut self, storage: Storage, span: Span) -> Result<()> {
        let Some(length) = self.vertices_by_layout(storage) else {
            return Ok(());
        };
        self.agree_on_vertices(length, span)?;
        if std::mem::replace(&mut self.defaults.has_sized_arrays, true) {
            return Ok(());
        }
        for id in self.unit.globals.clone() {
            let variable = &self.unit[id];
            if variable.qualifiers.storage == storage
                && self.is_per_vertex(&variable.qualifiers)
                && let Some(array) = self.types.as_array(variable.ty)
            {
                let ty = self.array_of(array.element, Some(length), span)?;
                self.resize(id, ty, span)?;
            }
        }
        Ok(())
    }

    fn agree_on_vertices(&mut self, length: u32, span: Span) -> Result<()> {
        match *self.defaults.vertices.get_or_insert((length, span)) {
            (known, _) if known == length => Ok(()),
            (known, earlier) => {
                let message = format!(
                    "this means {length} vertices, but an earlier declaration means {known}"
                );
                Err(self.conflict(span, message, earlier))
            }
        }
    }

    /// `ty`, with the size that the stage gives it if the variable is per-vertex.
    pub(super) fn size_per_vertex(
        &mut self,
        qualifiers: &Qualifiers,
        ty: Type,
        span: Span,
    ) -> Result<Type> {
        if !self.is_per_vertex(qualifiers) {
            return Ok(ty);
        }
        let Some(array) = self.types.as_array(ty) else {
            return Err(self.error(
                span,
                "this must be an array, with an element for each vertex",
            ));
        };
        let implied = self.vertices_by_layout(qualifiers.storage);
        match array.length {
            None => return self.array_of(array.element, implied, span),
            Some(length) if self.dialect.stage == Stage::Fragment => {
                let message = "a fragment's primitive has at most 3 vertices";
                self.ensure(length <= TRIANGLE, span, message)?;
            }
            Some(length)
                if qualifiers.storage == Storage::In && self.dialect.stage != Stage::Geometry =>
            {
                self.ensure(
                    Some(length) == implied,
                    span,
                    "a per-vertex input's size must be `gl_MaxPatchVertices`",
                )?;
            }
            Some(length) => self.agree_on_vertices(length, span)?,
        }
        Ok(ty)
    }
}

fn takes_primitive(stage: Stage, storage: Storage, primitive: Primitive) -> bool {
    use Primitive::*;
    match (stage, storage) {
        (Stage::Geometry, Storage::In) => primitive.input_vertices().is_some(),
        (Stage::Geometry, _) => matches!(primitive, Points | LineStrip | TriangleStrip),
        (Stage::TessEval, Storage::In) => matches!(primitive, Triangles | Quads | Isolines),
        _ => false,
    }
}
