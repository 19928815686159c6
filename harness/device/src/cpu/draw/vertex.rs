//! Fetching and shading vertices.

use std::ops::Range;

use spirv::BuiltIn;

use crate::cpu::Shader;
use crate::cpu::bytecode::{Port, Program, Slot};
use crate::cpu::machine::{Machine, Mask, Registers};
use crate::cpu::memory::{Memory, read};
use crate::limits;
use crate::{Attribute, Draw, Error, Result};

/// The shaded vertices of one instance, in the order of the draw.
#[derive(Default)]
pub(super) struct Vertices {
    /// For each vertex, a word for each of the program's outputs.
    words: Vec<u32>,
    outputs: usize,
}

/// The vertices that a draw takes, which are the same in each instance.
#[derive(Default)]
pub(super) struct Order {
    /// The `VertexIndex` of each.
    indices: Vec<u32>,
    /// Those from one restart of the primitives to the next.
    pub(super) runs: Vec<Range<u32>>,
}

/// One pass over the vertices of a draw.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub(super) order: &'a Order,
    /// Counted from the draw's first.
    pub(super) number: u32,
    /// The `ViewIndex`.
    pub(super) view: u32,
}

impl Order {
    /// Frees it if it takes more than `bytes`.
    pub(super) fn trim(&mut self, bytes: usize) {
        if self.indices.capacity() * size_of::<u32>() > bytes {
            *self = Self::default();
        }
    }

    pub(super) fn find(&mut self, draw: &Draw<'_>, memory: &Memory) -> Result<()> {
        let positions = (0..draw.count).map(|position| draw.first.wrapping_add(position));
        self.indices.clear();
        self.runs.clear();
        let Some(indices) = draw.indices else {
            self.indices.extend(positions);
            self.end_run();
            return Ok(());
        };
        let buffer = memory.buffer(indices.buffer)?;
        let size = index_size(indices.bits)?;
        let restart = indices.restart.then(|| u32::MAX >> (32 - indices.bits));
        for position in positions {
            match read(buffer, u64::from(position) * size, size as usize) as u32 {
                index if Some(index) == restart => self.end_run(),
                index => self
                    .indices
                    .push(index.wrapping_add_signed(indices.base_vertex)),
            }
        }
        self.end_run();
        Ok(())
    }

    fn end_run(&mut self) {
        let run = self.runs.last().map_or(0, |last| last.end)..self.indices.len() as u32;
        if !run.is_empty() {
            self.runs.push(run);
        }
    }
}

impl Vertices {
    /// Frees the vertices if they take more than `bytes`.
    pub(super) fn trim(&mut self, bytes: usize) {
        if self.words.capacity() * size_of::<u32>() > bytes {
            self.words = Vec::new();
        }
    }

    /// One output of one vertex. An output that the shader does not have is zero.
    #[inline]
    pub(super) fn word(&self, vertex: u32, output: Option<usize>) -> u32 {
        output.map_or(0, |output| {
            self.words[vertex as usize * self.outputs + output]
        })
    }

    #[inline]
    pub(super) fn float(&self, vertex: u32, output: Option<usize>) -> f32 {
        f32::from_bits(self.word(vertex, output))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.words.as_slice())
    }

    /// Forgets all vertices, to take those of `program`.
    pub(super) fn restart(&mut self, program: &Program) {
        self.outputs = program.outputs.len();
        self.words.clear();
    }

    /// Adds a vertex, given a word for each output.
    pub(super) fn push(&mut self, outputs: impl Iterator<Item = u32>) -> Result<()> {
        self.words.extend(outputs);
        Ok(limits::VERTEX_WORDS.check(self.words.len())?)
    }

    pub(super) fn shade(
        &mut self,
        draw: &Draw<'_>,
        instance: Instance<'_>,
        shader: &mut Shader,
        machine: &mut Machine,
        memory: &mut Memory,
    ) -> Result<()> {
        self.restart(&shader.program);
        let words = u64::from(draw.count) * self.outputs as u64;
        limits::VERTEX_WORDS.check(words)?;
        memory.announce(words as usize * size_of::<u32>());
        machine.warm_up(&mut shader.program, memory, instance.order.indices.len());

        let width = machine.batch_lanes(&shader.program);
        for indices in instance.order.indices.chunks(width) {
            let lanes = indices.len();
            machine.begin(&shader.program, lanes);
            let batch = Fetch {
                draw,
                instance,
                indices,
                memory,
            };
            for port in &shader.program.inputs {
                batch.set_input(port, &mut machine.regs)?;
            }
            machine.run(shader, memory, Mask::first(lanes))?;
            for lane in 0..lanes {
                let outputs = shader.program.outputs.iter();
                self.words
                    .extend(outputs.map(|port| machine.regs.get(port.reg, lane)));
            }
        }
        Ok(())
    }
}

/// Where the inputs of one batch come from.
struct Fetch<'a> {
    draw: &'a Draw<'a>,
    instance: Instance<'a>,
    indices: &'a [u32],
    memory: &'a Memory,
}

impl Fetch<'_> {
    fn set_input(&self, port: &Port, regs: &mut Registers) -> Result<()> {
        let draw = self.draw;
        let value = match port.slot {
            Slot::Location(location, component) => {
                match draw
                    .attributes
                    .iter()
                    .find(|attribute| attribute.location == location)
                {
                    Some(attribute) => return self.set_attribute(attribute, component, port, regs),
                    None => 0,
                }
            }
            Slot::BuiltIn(BuiltIn::VertexIndex, _) => {
                regs.set_first(port.reg, self.indices.len(), |lane| self.indices[lane]);
                return Ok(());
            }
            Slot::BuiltIn(BuiltIn::InstanceIndex, _) => self.instance_index(),
            Slot::BuiltIn(BuiltIn::BaseInstance, _) => draw.first_instance,
            Slot::BuiltIn(BuiltIn::BaseVertex, _) => draw
                .indices
                .map_or(draw.first, |indices| indices.base_vertex as u32),
            Slot::BuiltIn(BuiltIn::DrawIndex, _) => draw.draw_index,
            Slot::BuiltIn(BuiltIn::ViewIndex, _) => self.instance.view,
            _ => 0,
        };
        regs.set_uniform(port.reg, value);
        Ok(())
    }

    fn instance_index(&self) -> u32 {
        self.draw.first_instance.wrapping_add(self.instance.number)
    }

    fn set_attribute(
        &self,
        attribute: &Attribute,
        component: u32,
        port: &Port,
        regs: &mut Registers,
    ) -> Result<()> {
        let format = attribute.format;
        let component = component as usize;
        if component >= format.channel_bits().len() {
            regs.set_uniform(port.reg, format.decode_channel(&[], component));
            return Ok(());
        }
        let buffer = self.memory.buffer(attribute.buffer)?;
        regs.set_first(port.reg, self.indices.len(), |lane| {
            let element = if attribute.per_instance {
                self.instance_index()
            } else {
                self.indices[lane]
            };
            let at = u64::from(element) * u64::from(attribute.stride) + u64::from(attribute.offset);
            format.decode_channel(from(buffer, at), component)
        });
        Ok(())
    }
}

fn index_size(bits: u8) -> Result<u64> {
    match bits {
        8 | 16 | 32 => Ok((bits / 8).into()),
        _ => Err(Error::command(format!("an index cannot have {bits} bits"))),
    }
}

/// The bytes of a buffer from `at` on.
#[inline]
fn from(buffer: &[u8], at: u64) -> &[u8] {
    let rest = usize::try_from(at).ok().and_then(|at| buffer.get(at..));
    rest.unwrap_or_default()
}
