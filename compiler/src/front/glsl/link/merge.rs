//! Merges the declarations of one global, and settles the sizes that they leave open.

use super::stage::{Global, LinkedStage};
use super::{Link, Linker};
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::hir::{self, BlockMember, ExprKind};
use crate::front::glsl::qualifiers::{Interpolation, Primitive, Qualifiers, Storage};
use crate::front::glsl::types::{Contents, Type};
use crate::{Stage, limits};

/// A type, with the highest constant index into its outermost dimension.
type Indexed = (Type, Option<u32>);

/// What two declarations disagree on.
type Mismatch = &'static str;

impl Linker<'_> {
    /// Adds a further declaration to a global, of its own stage or, for a uniform, of any stage.
    pub(super) fn merge(&mut self, global: &mut Global, other: &Global) -> Link {
        let merged = self.merged(global, other).map_err(|mismatch| {
            self.conflict(
                global,
                other,
                format!("is declared with different {mismatch}"),
            )
        })?;
        global.variable = merged;
        global.usage.add(other.usage);
        if global.variable.initializer.is_none() && other.variable.initializer.is_some() {
            global.variable.initializer = other.variable.initializer;
            global.variable.span = other.variable.span;
            global.unit = other.unit;
        }
        Ok(())
    }

    fn merged(&mut self, first: &Global, second: &Global) -> Result<hir::Variable, Mismatch> {
        let (mut merged, other) = (first.variable.clone(), &second.variable);
        let compares_precision = self.is_es()
            && merged.qualifiers.storage == Storage::Uniform
            && (first.usage.used && second.usage.used || !self.is_before(0, 300));
        if compares_precision
            && (merged.qualifiers.precision != other.qualifiers.precision
                || merged.block.is_none()
                    && self.fields_differ(other.ty, [first.unit, second.unit]))
        {
            return Err("precisions");
        }
        merge_qualifiers(
            &mut merged.qualifiers,
            &other.qualifiers,
            merged.builtin.is_some(),
        )?;
        merged.is_unsized |= other.is_unsized;
        let mut other_ty = other.ty;
        if let (Some(block), Some(other_block)) = (&mut merged.block, &other.block) {
            let named = |variable: &hir::Variable| !self.names[variable.name].is_empty();
            let names_matter = matches!(other.qualifiers.storage, Storage::In | Storage::Out);
            if named(&first.variable) != named(other) || (names_matter && merged.name != other.name)
            {
                return Err("instance names");
            }
            self.merge_members(&mut block.members, &other_block.members)?;
            merged.ty = self.block_type(merged.ty, block);
            other_ty = self.block_type(other_ty, block);
        }
        (merged.ty, merged.max_index) =
            self.merge_types((merged.ty, merged.max_index), (other_ty, other.max_index))?;
        if let (Some(one), Some(another)) = (merged.initializer, other.initializer) {
            let (first, second) = (&self.units[first.unit], &self.units[second.unit]);
            match (first[one].kind, second[another].kind) {
                (ExprKind::Constant(a), ExprKind::Constant(b)) if first[a] == second[b] => {}
                _ => return Err("initialisers"),
            }
        }
        Ok(merged)
    }

    /// Whether two units give any field within a type different precisions.
    fn fields_differ(&self, ty: Type, units: [usize; 2]) -> bool {
        let ty = self.types.innermost(ty);
        let [ours, theirs] = units.map(|unit| self.units[unit].field_precisions.get(&ty));
        let mut fields = self.types.fields(ty).iter();
        ours.zip(theirs).is_some_and(|(a, b)| a != b)
            || fields.any(|field| self.fields_differ(field.ty, units))
    }

    fn merge_members(
        &self,
        members: &mut [BlockMember],
        others: &[BlockMember],
    ) -> Result<(), Mismatch> {
        if !members
            .iter()
            .map(|member| member.name)
            .eq(others.iter().map(|other| other.name))
        {
            return Err("members");
        }
        for (member, other) in members.iter_mut().zip(others) {
            // Only desktop GLSL lets one declaration give another's array its size.
            if self.is_es() && member.ty != other.ty {
                return Err("types");
            }
            (member.ty, member.max_index) =
                self.merge_types((member.ty, member.max_index), (other.ty, other.max_index))?;
            let (ours, theirs) = (&member.qualifiers, &other.qualifiers);
            let has_order = self.is_es() || self.types.contains(member.ty, Contents::MATRIX);
            if (has_order && ours.layout.row_major != theirs.layout.row_major)
                || ours.layout.offset != theirs.layout.offset
            {
                return Err("member layouts");
            }
            if ours.memory != theirs.memory {
                return Err("memory qualifiers");
            }
            merge_qualifiers(&mut member.qualifiers, theirs, false)?;
        }
        Ok(())
    }

    /// An array of open size goes with any size that holds its indices.
    fn merge_types(&self, first: Indexed, second: Indexed) -> Result<Indexed, Mismatch> {
        let max_index = first.1.max(second.1);
        let arrays = self
            .types
            .as_array(first.0)
            .zip(self.types.as_array(second.0));
        let (ty, length) = match arrays {
            _ if first.0 == second.0 => return Ok((first.0, max_index)),
            Some((a, b)) if a.element == b.element && a.length.is_none() => (second.0, b.length),
            Some((a, b)) if a.element == b.element && b.length.is_none() => (first.0, a.length),
            _ => return Err("types"),
        };
        if max_index >= length {
            return Err("sizes, and an index is past the end of one");
        }
        Ok((ty, max_index))
    }

    /// `ty`, a block or an array of them, with the members' types as they are now.
    fn block_type(&mut self, ty: Type, block: &hir::Block) -> Type {
        if let Some(array) = self.types.as_array(ty) {
            let element = self.block_type(array.element, block);
            return self.types.array(element, array.length);
        }
        let fields: Vec<_> = block.members.iter().map(BlockMember::field).collect();
        self.types.structure(block.name, &fields)
    }

    /// Sizes the open arrays of a stage, but for its uniforms, which wait for the other stages.
    pub(super) fn settle_sizes(&mut self, stage: &mut LinkedStage) -> Link {
        for index in 0..stage.globals.len() {
            let vertices = stage.vertex_count(&stage.globals[index]);
            let global = &mut stage.globals[index];
            // The checker has sized a fragment's per-vertex inputs, which may leave vertices out.
            if let Some(vertices) = vertices.filter(|_| stage.stage != Stage::Fragment) {
                self.settle_vertex_count(global, vertices)?;
            }
            if !matches!(global.storage(), Storage::Uniform | Storage::Buffer) {
                self.settle(&mut global.variable);
            }
        }
        for index in stage.unit_indices() {
            for local in 0..self.units[index].variables.len() {
                let variable = &self.units[index].variables[local];
                if variable.qualifiers.storage == Storage::Local {
                    self.units[index].variables[local].ty =
                        self.settled((variable.ty, variable.max_index));
                }
            }
        }
        Ok(())
    }

    /// The type of an input or output, without the dimension that has an element for each vertex.
    pub(super) fn type_for_a_vertex(&self, stage: &LinkedStage, global: &Global) -> Type {
        let ty = global.variable.ty;
        stage
            .vertex_count(global)
            .and(self.types.element(ty))
            .unwrap_or(ty)
    }

    fn settle_vertex_count(&mut self, global: &mut Global, vertices: u32) -> Link {
        let Some(array) = self.types.as_array(global.variable.ty) else {
            return Err(self.error(global, "must be an array, with an element for each vertex"));
        };
        if array.length.is_some_and(|length| length != vertices)
            || global.variable.max_index >= Some(vertices)
        {
            return Err(self.error(
                global,
                format!("does not fit a primitive of {vertices} vertices"),
            ));
        }
        global.variable.ty = self.types.array(array.element, Some(vertices));
        Ok(())
    }

    /// Gives each open array in a variable the least size that holds its indices.
    pub(super) fn settle(&mut self, variable: &mut hir::Variable) {
        if !self.types.contains(variable.ty, Contents::OPEN_ARRAY) {
            return;
        }
        if let Some(block) = &mut variable.block {
            // The buffer sizes the last member of a storage block.
            let open = usize::from(variable.qualifiers.storage == Storage::Buffer);
            for member in block.members.iter_mut().rev().skip(open) {
                member.ty = self.settled((member.ty, member.max_index));
            }
            variable.ty = self.block_type(variable.ty, block);
        }
        if !variable.is_unsized {
            variable.ty = self.settled((variable.ty, variable.max_index));
        }
    }

    fn settled(&mut self, (ty, max_index): Indexed) -> Type {
        match self.types.as_array(ty) {
            Some(array) if array.length.is_none() => self.types.array(
                array.element,
                Some(max_index.unwrap_or(0).saturating_add(1)),
            ),
            _ => ty,
        }
    }
}

impl LinkedStage {
    /// The number of elements, if the global is an array with one for each vertex.
    pub(super) fn vertex_count(&self, global: &Global) -> Option<u32> {
        let variable = &global.variable;
        if variable.qualifiers.patch
            || variable
                .builtin
                .is_some_and(|id| id != BuiltinVar::PerVertex)
        {
            return None;
        }
        match (self.stage, global.storage()) {
            (Stage::Geometry, Storage::In) => self.layout.input_primitive?.input_vertices(),
            (Stage::TessControl, Storage::Out) => self.layout.patch_vertices,
            (Stage::Fragment, Storage::In) => {
                let is_per_vertex =
                    variable.qualifiers.interpolation == Some(Interpolation::PerVertex);
                Primitive::Triangles
                    .input_vertices()
                    .filter(|_| is_per_vertex)
            }
            (Stage::TessControl | Stage::TessEval, Storage::In) => {
                Some(limits::MAX_PATCH_VERTICES as u32)
            }
            _ => None,
        }
    }
}

/// A unit that only uses a built-in goes with one that redeclares it.
fn merge_qualifiers(
    ours: &mut Qualifiers,
    theirs: &Qualifiers,
    is_builtin: bool,
) -> Result<(), Mismatch> {
    let differences = [
        (ours.storage != theirs.storage, "storage qualifiers"),
        (ours.layout.packing != theirs.layout.packing, "layouts"),
        (ours.layout.format != theirs.layout.format, "image formats"),
        (
            !is_builtin && ours.invariant != theirs.invariant,
            "invariance",
        ),
        (
            !is_builtin && ours.interpolation != theirs.interpolation,
            "interpolation",
        ),
        (
            (ours.sampling, ours.patch) != (theirs.sampling, theirs.patch),
            "auxiliary qualifiers",
        ),
    ];
    if let Some(&(_, what)) = differences.iter().find(|difference| difference.0) {
        return Err(what);
    }
    ours.invariant |= theirs.invariant;
    ours.precise |= theirs.precise;
    unify(
        &mut ours.interpolation,
        theirs.interpolation,
        "interpolation",
    )?;
    let (ours, theirs) = (&mut ours.layout, &theirs.layout);
    unify(&mut ours.location, theirs.location, "locations")?;
    unify(&mut ours.component, theirs.component, "components")?;
    unify(&mut ours.index, theirs.index, "indices")?;
    unify(&mut ours.binding, theirs.binding, "bindings")?;
    unify(&mut ours.stream, theirs.stream, "vertex streams")?;
    unify(
        &mut ours.xfb_buffer,
        theirs.xfb_buffer,
        "`xfb_buffer` qualifiers",
    )?;
    unify(
        &mut ours.xfb_offset,
        theirs.xfb_offset,
        "`xfb_offset` qualifiers",
    )?;
    unify(&mut ours.offset, theirs.offset, "offsets")
}

/// What only one declaration says holds for both, and what both say must agree.
pub(super) fn unify<T: PartialEq + Copy>(
    ours: &mut Option<T>,
    theirs: Option<T>,
    what: Mismatch,
) -> Result<(), Mismatch> {
    match (*ours, theirs) {
        (Some(a), Some(b)) if a != b => return Err(what),
        (None, _) => *ours = theirs,
        _ => {}
    }
    Ok(())
}
