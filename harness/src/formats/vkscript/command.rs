//! The commands of `[test]`.

use snout_compiler::Stage;
use snout_device::Topology;

use super::buffers::{self, Class};
use super::sections::STAGES;
use super::{Parser, TARGET};
use crate::formats::vulkan::script::{ClearValue, Color, Command, Draw, TOPOLOGIES, Vertices};
use crate::formats::vulkan::words::{Parsed, Words};
use crate::session::Located;

const GL_TOPOLOGIES: [(&str, Topology); 11] = [
    ("GL_POINTS", Topology::PointList),
    ("GL_LINES", Topology::LineList),
    ("GL_LINES_ADJACENCY", Topology::LineListWithAdjacency),
    ("GL_LINE_STRIP", Topology::LineStrip),
    ("GL_LINE_STRIP_ADJACENCY", Topology::LineStripWithAdjacency),
    ("GL_TRIANGLES", Topology::TriangleList),
    (
        "GL_TRIANGLES_ADJACENCY",
        Topology::TriangleListWithAdjacency,
    ),
    ("GL_TRIANGLE_STRIP", Topology::TriangleStrip),
    (
        "GL_TRIANGLE_STRIP_ADJACENCY",
        Topology::TriangleStripWithAdjacency,
    ),
    ("GL_TRIANGLE_FAN", Topology::TriangleFan),
    ("GL_PATCHES", Topology::PatchList),
];

impl<'a> Parser<'a> {
    pub(super) fn command(&mut self, words: &mut Words<'a>) -> Parsed<()> {
        let start = *words;
        if self.entry_point(words)? || self.property(words)? {
            return Ok(());
        }
        let command = match words.word().unwrap_or_default() {
            "clear" => Some(clear(words)?),
            "draw" => Some(self.draw(words)?),
            "compute" => Some(self.compute(words)?),
            "ssbo" => self.buffer_command(Class::Storage, words)?,
            "ubo" => self.buffer_command(Class::Uniform, words)?,
            "push" => self.buffer_command(Class::Push, words)?,
            "uniform" if words.eat("ubo") => {
                Some(self.write(Class::Uniform, buffers::slot(words)?, words)?)
            }
            "uniform" => Some(self.write(Class::Push, None, words)?),
            "probe" => Some(Command::Check(self.probe(false, words)?)),
            "relative" => {
                words.expect("probe")?;
                Some(Command::Check(self.probe(true, words)?))
            }
            "tolerance" => self.set_tolerance(words).map(|()| None)?,
            "patch" => {
                words.expect("parameter")?;
                words.expect("vertices")?;
                self.state.patch_vertices = words.positive("a number of vertices")?;
                None
            }
            _ => {
                return Err(
                    start.expected("a command such as `draw`, `compute`, `ssbo` or `probe`")
                );
            }
        };
        self.script
            .commands
            .extend(command.map(|it| Located::new(start.line(), it)));
        Ok(())
    }

    /// Says whether the line is `STAGE entrypoint NAME`.
    fn entry_point(&mut self, words: &mut Words<'a>) -> Parsed<bool> {
        let found = STAGES.into_iter().find_map(|(name, stage)| {
            let mut ahead = *words;
            let is_it = name
                .split(' ')
                .chain(["entrypoint"])
                .all(|word| ahead.eat(word));
            is_it.then_some((stage, ahead))
        });
        let Some((stage, ahead)) = found else {
            return Ok(false);
        };
        *words = ahead;
        let attached = self.stages.get_mut(&stage);
        let attached =
            attached.ok_or_else(|| words.error(format!("there is no {stage} shader")))?;
        attached.entry_point =
            Some(words.take("a function's name", Some)?).filter(|&it| it != "main");
        Ok(true)
    }

    fn compute(&mut self, words: &mut Words<'_>) -> Parsed<Command> {
        let mut groups = [0; 3];
        for count in &mut groups {
            *count = words.integer("a number of workgroups")?;
        }
        let pipeline = self.pipeline(true, words.line())?;
        Ok(Command::Dispatch(
            pipeline.ok_or_else(|| words.error("there is no compute shader"))?,
            groups,
        ))
    }

    fn draw(&mut self, words: &mut Words<'_>) -> Parsed<Command> {
        let pipeline = self
            .pipeline(false, words.line())?
            .filter(|_| self.stages.contains_key(&Stage::Vertex));
        let mut draw = Draw {
            pipeline: pipeline
                .ok_or_else(|| words.error("there is no vertex shader to draw with"))?,
            target: TARGET,
            state: self.state,
            topology: Topology::TriangleStrip,
            vertices: Vertices::Arrays { first: 0, count: 0 },
            first_instance: 0,
            instances: 1,
        };
        match words.keyword(&["rect", "arrays"])? {
            "rect" => self.rectangle(&mut draw, words)?,
            _ => arrays(&mut draw, words)?,
        }
        Ok(Command::Draw(Box::new(draw)))
    }

    fn rectangle(&self, draw: &mut Draw, words: &mut Words<'_>) -> Parsed<()> {
        let [is_in_pixels, is_patch] = flags(words, ["ortho", "patch"]);
        let [x, y] = [words.float("a position")?, words.float("a position")?];
        let [width, height] = [words.float("a width")?, words.float("a height")?];
        let mut corners = [
            [x, y],
            [x + width, y],
            [x, y + height],
            [x + width, y + height],
        ];
        if is_in_pixels {
            corners = corners.map(|it| self.script.targets[TARGET].normalized(it));
        }
        draw.vertices = Vertices::Corners(corners);
        if is_patch {
            draw.topology = Topology::PatchList;
            draw.state.patch_vertices = 4;
        }
        Ok(())
    }
}

/// Takes any of two words, in any order.
fn flags(words: &mut Words<'_>, [first, second]: [&str; 2]) -> [bool; 2] {
    let (early, has_second) = (words.eat(first), words.eat(second));
    [early || words.eat(first), has_second]
}

fn arrays(draw: &mut Draw, words: &mut Words<'_>) -> Parsed<()> {
    let [is_indexed, is_instanced] = flags(words, ["indexed", "instanced"]);
    draw.topology = match words.maybe_one_of(&GL_TOPOLOGIES) {
        Some(topology) => topology,
        None => words.one_of(&TOPOLOGIES)?,
    };
    let first: u32 = words.integer("the first vertex")?;
    let count = words.integer("a number of vertices")?;
    draw.vertices = match is_indexed {
        true => Vertices::Indexed {
            first: 0,
            count,
            base_vertex: first.cast_signed(),
        },
        false => Vertices::Arrays { first, count },
    };
    if is_instanced && !words.is_at_end_of_line() {
        draw.instances = words.integer("a number of instances")?;
    }
    Ok(())
}

fn clear(words: &mut Words<'_>) -> Parsed<Command> {
    if words.is_at_end_of_line() {
        return Ok(Command::Clear(TARGET));
    }
    let value = match words.keyword(&["color", "depth", "stencil"])? {
        "color" => ClearValue::Color(Color::Values(super::probe::numbers(words, 4)?)),
        "depth" => ClearValue::Depth(words.float("a depth")?),
        _ => ClearValue::Stencil(words.integer("an integer from 0 to 255")?),
    };
    Ok(Command::SetClear(TARGET, value))
}
