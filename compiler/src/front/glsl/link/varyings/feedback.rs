//! Transform feedback: where the `xfb_` qualifiers put each scalar of a stage's outputs.

use rustc_hash::FxHashMap;
use spirv::ExecutionMode;

use super::Side;
use super::packing::Packer;
use crate::error::Unsupported;
use crate::front::glsl::link::stage::{Global, LinkedStage};
use crate::front::glsl::link::wires::Wire;
use crate::front::glsl::link::{Link, Linker, failure};
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::{Layout, Storage};
use crate::front::glsl::types::{Contents, Type, Types};
use crate::interface::reflection::{Block, Captured, ScalarType};
use crate::ir::{Capture, Mode};
use crate::{Stage, limits};

const BUFFERS: usize = limits::MAX_TRANSFORM_FEEDBACK_BUFFERS as usize;
const WORDS: usize = limits::MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS as usize;

/// For each global that has a captured scalar, where each of its scalars goes.
pub(super) type Captures = FxHashMap<usize, Vec<Option<Capture>>>;

/// What one vertex takes in one buffer.
#[derive(Clone, Copy)]
struct Record {
    /// The global that each word belongs to.
    owners: [Option<usize>; WORDS],
    declared_stride: Option<u32>,
    stream: Option<u32>,
    /// The size of its largest scalar.
    alignment: u32,
    end: u32,
}

impl Record {
    const EMPTY: Record = Record {
        owners: [None; WORDS],
        declared_stride: None,
        stream: None,
        alignment: 4,
        end: 0,
    };

    fn stride(&self) -> u32 {
        (self.declared_stride).unwrap_or(self.end.next_multiple_of(self.alignment))
    }
}

/// A variable or block member, and the qualifiers that it has.
struct Piece {
    name: Symbol,
    ty: Type,
    layout: Layout,
    /// Whether it follows the piece before it, if it has no offset of its own.
    follows: bool,
}

impl Linker<'_> {
    /// Checks the qualifiers of a stage's outputs. They take effect in the last stage that makes
    /// vertices, whose captured outputs all count as used.
    pub(super) fn plan_feedback(&self, stage: &mut LinkedStage) -> Link<Captures> {
        let mut captures = Captures::default();
        let mut units = stage.units.iter().map(|unit| &self.units[unit.index]);
        if !stage.globals.iter().any(is_captured)
            && units.all(|it| it.layout.xfb_strides.is_empty())
        {
            return Ok(captures);
        }
        let mut records = self.declared_records(stage)?;
        let mut listed = Vec::new();
        for (index, global) in stage.globals.iter().enumerate() {
            if is_captured(global) {
                captures.insert(
                    index,
                    self.capture(stage, index, &mut records, &mut listed)?,
                );
            }
        }
        let later = [Stage::TessEval, Stage::Geometry];
        let is_last = !later.iter().any(|&it| it > stage.stage && self.has(it));
        if captures.is_empty() || !is_last || stage.stage == Stage::TessControl {
            return Ok(Captures::default());
        }
        for (&index, scalars) in &mut captures {
            stage.globals[index].usage.used = true;
            for capture in scalars.iter_mut().flatten() {
                capture.stride = records[capture.buffer as usize].stride();
            }
        }
        for captured in &mut listed {
            captured.stride = records[captured.buffer as usize].stride();
        }
        listed.sort_by_key(|it| (it.buffer, it.offset));
        stage.captured = listed;
        stage.modes.push(Mode {
            mode: ExecutionMode::Xfb,
            operands: Vec::new(),
        });
        Ok(captures)
    }

    /// Empty records, with the strides that the stage's units declare.
    fn declared_records(&self, stage: &LinkedStage) -> Link<[Record; BUFFERS]> {
        let mut records = [Record::EMPTY; BUFFERS];
        let units = stage.units.iter().map(|unit| &self.units[unit.index]);
        for &(buffer, stride) in units.flat_map(|unit| &unit.layout.xfb_strides) {
            let declared = &mut records[buffer as usize].declared_stride;
            if *declared.get_or_insert(stride) != stride {
                return Err(failure(format!(
                    "the {} shaders disagree on the `xfb_stride` of buffer {buffer}",
                    stage.stage
                )));
            }
        }
        Ok(records)
    }

    /// Places the scalars of one output. Each element of an array of blocks has its own buffer.
    fn capture(
        &self,
        stage: &LinkedStage,
        index: usize,
        records: &mut [Record; BUFFERS],
        listed: &mut Vec<Captured>,
    ) -> Link<Vec<Option<Capture>>> {
        let global = &stage.globals[index];
        let variable = &global.variable;
        let ty = self.type_for_a_vertex(stage, global);
        if !limits::PORT_SCALARS.allows(self.types.components(ty)) {
            return Err(self.error(global, "is too large for transform feedback"));
        }
        let dimensions = match variable.block {
            Some(_) => self.dimensions(ty),
            None => Vec::new(),
        };
        let mut scalars = Vec::new();
        for element in 0..dimensions.iter().product() {
            let subscripts = Block::subscripts_of(element, &dimensions).into_iter();
            let subscript: String = subscripts.map(|index| format!("[{index}]")).collect();
            let mut next = variable.qualifiers.layout.xfb_offset.unwrap_or(0);
            for Piece {
                name,
                ty,
                layout,
                follows,
            } in pieces(global, ty)
            {
                let Some(start) = layout.xfb_offset.or(follows.then_some(next)) else {
                    scalars.extend((0..self.types.components(ty)).map(|_| None));
                    continue;
                };
                let mut places = Vec::new();
                next = lay_out(&self.types, ty, start, &mut places);
                let first = scalars.len();
                for (offset, scalar) in places {
                    let capture = Capture {
                        buffer: layout.xfb_buffer.unwrap_or(0) + element,
                        stream: layout.stream.unwrap_or(0),
                        stride: 0,
                        offset,
                    };
                    self.claim(stage, index, capture, scalar, records)?;
                    scalars.push(Some(capture));
                }
                let name = self.member_name(global, Some(&subscript), &self.names[name]);
                listed.extend(self.list_captured(name, ty, &scalars[first..]));
            }
        }
        Ok(scalars)
    }

    /// The leaves of a value whose scalars go to these places. They have no strides yet.
    fn list_captured(&self, name: String, ty: Type, places: &[Option<Capture>]) -> Vec<Captured> {
        let mut next = 0;
        let captured = self.leaves(name, ty).into_iter().filter_map(|leaf| {
            let (ty, first) = (leaf.ty.as_numbers()?, (*places.get(next)?)?);
            next += (ty.components() * leaf.array_size.unwrap_or(1)) as usize;
            Some(Captured {
                name: leaf.name,
                ty,
                array_size: leaf.array_size,
                buffer: first.buffer,
                offset: first.offset,
                stride: 0,
            })
        });
        captured.collect()
    }

    /// Gives the bytes of one scalar in a buffer to a global.
    fn claim(
        &self,
        stage: &LinkedStage,
        index: usize,
        capture: Capture,
        scalar: ScalarType,
        records: &mut [Record; BUFFERS],
    ) -> Link {
        let Capture {
            buffer,
            offset,
            stream,
            ..
        } = capture;
        if scalar.is_small() {
            return Err(Unsupported::SmallCaptures.into());
        }
        let global = &stage.globals[index];
        let refuse = |message: String| Err(self.error(global, message));
        let Some(record) = records.get_mut(buffer as usize) else {
            return refuse(format!(
                "needs more than {BUFFERS} transform feedback buffers"
            ));
        };
        let size = scalar.size();
        let end = offset.saturating_add(size);
        let stride = record.declared_stride;
        if let Some(stride) = stride.filter(|&stride| end > stride) {
            return refuse(format!("does not fit the `xfb_stride` of {stride}"));
        } else if stride.is_some_and(|stride| !stride.is_multiple_of(size)) {
            return refuse("needs an `xfb_stride` that is a multiple of 8".into());
        } else if end as usize > 4 * WORDS {
            return refuse(format!("is captured past the limit of {WORDS} components"));
        } else if *record.stream.get_or_insert(stream) != stream {
            return refuse(format!("shares buffer {buffer} with another vertex stream"));
        }
        for owner in &mut record.owners[offset as usize / 4..end as usize / 4] {
            if let Some(other) = owner.replace(index).map(|other| &stage.globals[other]) {
                let name = self.name_of(other);
                let message = format!("overlaps `{name}` at byte {offset} of buffer {buffer}");
                return Err(self.conflict(other, global, message));
            }
        }
        record.alignment = record.alignment.max(size);
        record.end = record.end.max(end);
        Ok(())
    }

    /// Connects the captured outputs that the next stage does not read, and keeps the optimiser
    /// from removing any.
    pub(super) fn connect_feedback(&self, outputs: &mut Side, packer: &mut Packer) {
        for index in 0..outputs.varyings.len() {
            let varying = outputs.varyings[index];
            if outputs
                .wiring(&varying)
                .is_some_and(|it| !it.captures.is_empty())
            {
                let mut wires = self.complete_wires(outputs, &varying, packer);
                for wire in &mut wires {
                    if let Wire::Slot(slot) = wire {
                        slot.pinned = true;
                    }
                }
                outputs.connect(&varying, &wires);
            }
        }
    }
}

fn is_captured(global: &Global) -> bool {
    global.storage() == Storage::Out
        && global
            .variable
            .has_qualifiers(|it| it.layout.xfb_offset.is_some())
}

/// The members of one block, or else the whole variable, which is of type `ty`.
fn pieces(global: &Global, ty: Type) -> Vec<Piece> {
    let layout = global.variable.qualifiers.layout;
    let follows = layout.xfb_offset.is_some();
    let Some(block) = &global.variable.block else {
        return vec![Piece {
            name: global.variable.name,
            ty,
            layout,
            follows,
        }];
    };
    let members = block.members.iter().map(|member| Piece {
        name: member.name,
        ty: member.ty,
        layout: member.qualifiers.layout,
        follows,
    });
    members.collect()
}

/// Lists the offset and type of each scalar of a value, and returns where it ends.
///
/// Scalars are packed tightly, but whatever holds a 64-bit one starts and ends at a multiple of 8.
fn lay_out(types: &Types, ty: Type, start: u32, places: &mut Vec<(u32, ScalarType)>) -> u32 {
    let alignment = if types.contains(ty, Contents::WIDE) {
        8
    } else {
        4
    };
    let aligned = |offset: u32| {
        offset
            .checked_next_multiple_of(alignment)
            .unwrap_or(u32::MAX)
    };
    let mut next = aligned(start);
    match ty {
        Type::Numeric(numeric) => {
            for _ in 0..types.components(ty) {
                places.push((next, numeric.scalar));
                next = next.saturating_add(alignment);
            }
        }
        Type::Array(id) => {
            for _ in 0..types[id].length.unwrap_or(0) {
                next = lay_out(types, types[id].element, next, places);
            }
        }
        _ => {
            for field in types.fields(ty) {
                next = lay_out(types, field.ty, next, places);
            }
        }
    }
    aligned(next)
}

#[cfg(test)]
mod tests {
    use crate::Stage::{self, Geometry, Vertex};
    use crate::front::glsl::testing::{link, try_link};

    const POINTS: &str = "layout(points) in; layout(points, max_vertices = 1) out;";

    /// The buffer, stride and offset of each word that a stage records.
    fn captures(units: &[(Stage, &str)], stage: Stage) -> Vec<[u32; 3]> {
        let linked = link(440, units);
        let mut modules = linked.shaders.iter().map(|shader| &shader.module);
        let module = modules.find(|module| module.stage == stage).unwrap();
        let captures = module.variables.values().filter_map(|it| it.capture);
        let mut words: Vec<_> = captures.map(|c| [c.buffer, c.stride, c.offset]).collect();
        words.sort_unstable();
        words
    }

    fn of_vertex(outputs: &str) -> Vec<[u32; 3]> {
        captures(&[(Vertex, &format!("{outputs} void main() {{}}"))], Vertex)
    }

    #[test]
    fn doubles_are_aligned_and_pad_the_stride() {
        let words = of_vertex("layout(xfb_offset = 0) out B { float a; double b; float c; };");
        assert_eq!(words, [0, 8, 12, 16].map(|offset| [0, 24, offset]));
    }

    #[test]
    fn each_block_of_an_array_has_a_buffer() {
        let block =
            "layout(xfb_buffer = 1) out B { float a; layout(xfb_offset = 4) float b; } x[2];";
        assert_eq!(of_vertex(block), [[1, 8, 4], [2, 8, 4]]);
    }

    #[test]
    fn only_the_last_stage_records() {
        let output = "layout(xfb_offset = 4) out float a;";
        let vertex = format!("{output} void main() {{}}");
        let geometry = format!("{POINTS} {output} void main() {{ EmitVertex(); }}");
        let units = [(Vertex, &*vertex), (Geometry, &*geometry)];
        assert_eq!(captures(&units, Vertex), [[0; 3]; 0]);
        assert_eq!(captures(&units, Geometry), [[0, 8, 4]]);
    }

    #[test]
    fn outputs_that_do_not_fit_are_refused() {
        for (outputs, reason) in [
            (
                "layout(xfb_offset = 0) out vec2 a; layout(xfb_offset = 4) out float b;",
                "overlaps",
            ),
            (
                "layout(xfb_offset = 4, xfb_stride = 8) out vec2 a;",
                "does not fit",
            ),
            (
                "layout(xfb_stride = 12) out; layout(xfb_offset = 0) out double a;",
                "multiple of 8",
            ),
            ("layout(xfb_offset = 256) out float a;", "limit of 64"),
            (
                "layout(xfb_buffer = 3, xfb_offset = 0) out B { float a; } b[2];",
                "more than 4",
            ),
            (
                "layout(xfb_offset = 0) out float a; layout(stream = 1, xfb_offset = 4) out float b;",
                "another vertex stream",
            ),
        ] {
            let geometry = format!("{POINTS} {outputs} void main() {{}}");
            let linked = try_link(440, &[(Vertex, "void main() {}"), (Geometry, &geometry)]);
            let error = format!("{:?}", linked.err());
            assert!(error.contains(reason), "{outputs}: {error}");
        }
    }
}
