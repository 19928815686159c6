//! What only geometry and tessellation shaders have: emitting, and interfaces with an element for
//! each vertex. Also where transform feedback records an output.

use snout_spirv::{Id, Instruction, Kind, Target, Variable, grammar};
use spirv::{Decoration, Op};

use super::{Decoder, invalid};
use crate::cpu::bytecode::{Capture, Instr, PerVertex};
use crate::limits;
use crate::{Result, Stage};

/// The transform feedback decorations that hold for the next word of an output.
#[derive(Clone, Copy, Default)]
pub(super) struct CaptureCursor {
    pub(super) buffer: Option<u32>,
    stride: u32,
    stream: u32,
    /// `None` while what is listed has no `Offset`, and lies in nothing that has one.
    pub(super) offset: Option<u32>,
    /// Where the struct starts that a member's `Offset` counts from.
    pub(super) base: u32,
}

impl CaptureCursor {
    /// Where the next word is recorded, if it is.
    pub(super) fn next_word(&mut self) -> Option<Capture> {
        let offset = self.offset?;
        self.offset = Some(offset.saturating_add(4));
        Some(Capture {
            buffer: self.buffer?,
            stride: self.stride,
            stream: self.stream,
            offset,
        })
    }

    /// Skips to where a 64-bit number may start.
    pub(super) fn align_wide(&mut self) {
        self.offset = self.offset.map(|offset| offset.saturating_add(7) & !7);
    }
}

impl Decoder<'_> {
    /// Decodes `OpEmitVertex`, `OpEndPrimitive` and their forms with a stream.
    pub(super) fn primitive_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        if self.program.stage != Stage::Geometry {
            let name = grammar::name(inst.op);
            return Err(invalid(format!("Op{name} needs a geometry shader")));
        }
        let stream = match inst.operands.first() {
            Some(&id) => self.constant_word(id)?,
            None => 0,
        };
        check_stream(stream)?;
        self.out.push(match inst.op {
            Op::EmitVertex | Op::EmitStreamVertex => Instr::EmitVertex(stream as usize),
            _ => Instr::EndPrimitive(stream as usize),
        });
        Ok(())
    }

    /// The type for one vertex and the layout, if a variable has an element for each vertex.
    pub(super) fn per_vertex(&self, variable: &Variable) -> Result<Option<(Id, PerVertex)>> {
        if !self.module.is_per_vertex(self.program.stage, variable) {
            return Ok(None);
        }
        let Kind::Array {
            element,
            length: Some(count),
            ..
        } = self.module.ty(variable.ty).kind
        else {
            let id = variable.id;
            return Err(invalid(format!("%{id} needs an element for each vertex")));
        };
        let stride = self.word_count(element);
        Ok(Some((element, PerVertex { count, stride })))
    }

    /// Applies the decorations of a variable or a member.
    pub(super) fn steer_capture(&self, target: Target, cursor: &mut CaptureCursor) {
        if !self.has_feedback {
            return;
        }
        let decoration = |decoration| self.module.decoration(target, decoration);
        // A member can only repeat its block's buffer, which moves on in an array of blocks.
        cursor.buffer = cursor.buffer.or(decoration(Decoration::XfbBuffer));
        cursor.stride = decoration(Decoration::XfbStride).unwrap_or(cursor.stride);
        cursor.stream = decoration(Decoration::Stream).unwrap_or(cursor.stream);
        if let Some(offset) = decoration(Decoration::Offset) {
            cursor.offset = Some(cursor.base.saturating_add(offset));
        }
    }

    /// Refuses modes and captures that are past the device's limits.
    pub(super) fn check_primitives(&self) -> Result<()> {
        let modes = self.program.modes;
        limits::EMITTED_VERTICES.check(modes.output_vertices.unwrap_or(0))?;
        limits::GEOMETRY_INVOCATIONS.check(modes.invocations.unwrap_or(1))?;
        for capture in self.program.outputs.iter().filter_map(|port| port.capture) {
            check_stream(capture.stream)?;
            limits::USED_FEEDBACK_BUFFERS.check(u64::from(capture.buffer) + 1)?;
        }
        Ok(())
    }
}

fn check_stream(stream: u32) -> Result<()> {
    let streams = u64::from(stream) + 1;
    Ok(limits::USED_STREAMS.check(streams)?)
}
