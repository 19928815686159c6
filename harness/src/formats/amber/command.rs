//! The commands that do something: `RUN`, `CLEAR`, `COPY`, `EXPECT` and `REPEAT`.

use snout_compiler::Stage;
use snout_device::Topology;

use super::Parser;
use crate::formats::vulkan::element::Literals;
use crate::formats::vulkan::script::{
    Check, ClearValue, Color, Command, Draw, Measure, Pixels, Rule, TOPOLOGIES, Tolerance, Values,
    Vertices,
};
use crate::formats::vulkan::words::{Flaw, Parsed};
use crate::session::{Comparison, Located};

/// Half a step of an 8-bit channel.
const PIXEL_TOLERANCE: Tolerance = Tolerance::Absolute(0.002);

const BYTE: &str = "an integer from 0 to 255";

const COMPARISONS: [(&str, Comparison); 6] = [
    ("EQ", Comparison::Equal),
    ("NE", Comparison::NotEqual),
    ("LT", Comparison::Less),
    ("LE", Comparison::LessOrEqual),
    ("GT", Comparison::Greater),
    ("GE", Comparison::GreaterOrEqual),
];

impl Parser<'_> {
    /// `what` is all that could stand here.
    pub(super) fn command(&mut self, what: &str) -> Parsed<()> {
        let start = self.words;
        let command = match self.words.word().unwrap_or_default() {
            "RUN" => self.run()?,
            "EXPECT" => Command::Check(self.expectation()?),
            "COPY" => self.copy()?,
            "CLEAR" => Command::Clear(self.graphics_pipeline()?),
            "CLEAR_COLOR" => {
                Command::SetClear(self.graphics_pipeline()?, ClearValue::Color(self.color(4)?))
            }
            "CLEAR_DEPTH" => Command::SetClear(
                self.graphics_pipeline()?,
                ClearValue::Depth(self.words.float("a depth")?),
            ),
            "CLEAR_STENCIL" => Command::SetClear(
                self.graphics_pipeline()?,
                ClearValue::Stencil(self.words.integer(BYTE)?),
            ),
            _ => return Err(start.expected(what)),
        };
        self.script
            .commands
            .push(Located::new(start.line(), command));
        Ok(())
    }

    pub(super) fn repeat(&mut self) -> Parsed<()> {
        let line = self.words.line();
        let count = self.words.positive("a count")?;
        let first = self.script.commands.len();
        while self.is_in_block("REPEAT", line)? {
            self.command("`RUN`, `EXPECT`, `COPY`, a kind of `CLEAR`, or `END`")?;
        }
        let body = first..self.script.commands.len();
        if body.is_empty() {
            return Err(Flaw::at(line, "this `REPEAT` has no command"));
        }
        self.script
            .commands
            .push(Located::new(line, Command::Repeat(body, count - 1)));
        Ok(())
    }

    fn graphics_pipeline(&mut self) -> Parsed<usize> {
        let start = self.words;
        let index = *self.pipelines.take(&mut self.words)?;
        match self.declared[index].is_compute {
            true => Err(start.expected("a graphics pipeline")),
            false => Ok(index),
        }
    }

    fn color(&mut self, channels: usize) -> Parsed<Color> {
        let mut bytes = [0; 4];
        for byte in &mut bytes[..channels] {
            *byte = self.words.integer(BYTE)?;
        }
        Ok(Color::Bytes(bytes))
    }

    /// A destination that has no size yet takes that of the source.
    fn copy(&mut self) -> Parsed<Command> {
        let from = *self.buffers.take(&mut self.words)?;
        self.words.expect("TO")?;
        let to = *self.buffers.take(&mut self.words)?;
        let Ok([source, target]) = self.script.buffers.get_disjoint_mut([from, to]) else {
            return Err(self.words.error("a buffer cannot be copied to itself"));
        };
        if target.size == 0 {
            (target.size, target.extent) = (source.size, source.extent);
        }
        if source.size == 0 || source.size != target.size || source.element != target.element {
            return Err(self
                .words
                .error("a copy needs two buffers of one type and size"));
        }
        // No later pipeline can give them another size.
        self.attachments.extend([from, to]);
        Ok(Command::Copy { from, to })
    }

    fn run(&mut self) -> Parsed<Command> {
        // Nothing in a record depends on time.
        self.words.eat("TIMED_EXECUTION");
        let pipeline = *self.pipelines.take(&mut self.words)?;
        if self.declared[pipeline].is_compute {
            let mut groups = [0; 3];
            for count in &mut groups {
                *count = self.words.integer("a number of workgroups")?;
            }
            return Ok(Command::Dispatch(pipeline, groups));
        }
        let mut draw = Draw {
            pipeline,
            target: pipeline,
            state: self.declared[pipeline].state,
            topology: Topology::TriangleList,
            vertices: Vertices::Arrays { first: 0, count: 0 },
            first_instance: 0,
            instances: 1,
        };
        match self
            .words
            .keyword(&["DRAW_RECT", "DRAW_GRID", "DRAW_ARRAY"])?
        {
            "DRAW_RECT" => {
                let [[left, top], [right, bottom]] = self.rectangle(pipeline)?;
                draw.vertices =
                    Vertices::Corners([[left, bottom], [left, top], [right, bottom], [right, top]]);
                draw.topology = Topology::TriangleStrip;
                if self.script.pipelines[pipeline]
                    .stages
                    .iter()
                    .any(|it| it.stage == Stage::TessEval)
                {
                    draw.topology = Topology::PatchList;
                    draw.state.patch_vertices = 4;
                }
            }
            "DRAW_GRID" => {
                let corners = self.rectangle(pipeline)?;
                self.words.expect("CELLS")?;
                let cells = [
                    self.words.positive("a number of columns")?,
                    self.words.positive("a number of rows")?,
                ];
                draw.vertices = Vertices::Grid(corners, cells);
            }
            _ => self.array(&mut draw)?,
        }
        Ok(Command::Draw(Box::new(draw)))
    }

    /// Takes a position and a size in pixels, and gives two corners in normalised coordinates.
    fn rectangle(&mut self, target: usize) -> Parsed<[[f32; 2]; 2]> {
        self.words.expect("POS")?;
        let [x, y] = [
            self.words.float("a position")?,
            self.words.float("a position")?,
        ];
        self.words.expect("SIZE")?;
        let [width, height] = [self.words.float("a width")?, self.words.float("a height")?];
        let target = &self.script.targets[target];
        Ok([[x, y], [x + width, y + height]].map(|it| target.normalized(it)))
    }

    fn array(&mut self, draw: &mut Draw) -> Parsed<()> {
        self.words.expect("AS")?;
        draw.topology = match self.words.eat("TRIANGLE_fan") {
            true => Topology::TriangleFan,
            false => self.words.one_of(&TOPOLOGIES)?,
        };
        let (mut is_indexed, mut first, mut count) = (false, 0, None);
        while !self.words.is_at_end_of_line() {
            match self.words.keyword(&[
                "INDEXED",
                "START_IDX",
                "COUNT",
                "START_INSTANCE",
                "INSTANCE_COUNT",
            ])? {
                "INDEXED" => is_indexed = true,
                "START_IDX" => first = self.words.integer("an index")?,
                "COUNT" => count = Some(self.words.positive("a count")?),
                "START_INSTANCE" => draw.first_instance = self.words.integer("an index")?,
                _ => draw.instances = self.words.positive("a count")?,
            }
        }
        let (pipeline, buffers) = (&self.script.pipelines[draw.pipeline], &self.script.buffers);
        let available = match is_indexed {
            true => pipeline.indices.map(|it| buffers[it].elements()),
            false => {
                let attributes = pipeline.attributes.iter().filter(|it| !it.per_instance);
                attributes
                    .map(|it| it.elements_in(&buffers[it.buffer]))
                    .min()
            }
        };
        let rest = available
            .and_then(|all| u32::try_from(all).ok()?.checked_sub(first))
            .filter(|&it| it > 0);
        let count = count
            .or(rest)
            .ok_or_else(|| self.words.error("the pipeline has no vertex to draw"))?;
        draw.vertices = match is_indexed {
            true => Vertices::Indexed {
                first,
                count,
                base_vertex: 0,
            },
            false => Vertices::Arrays { first, count },
        };
        Ok(())
    }

    fn expectation(&mut self) -> Parsed<Check> {
        let buffer = *self.buffers.take(&mut self.words)?;
        let measure = match self.words.keyword(&[
            "IDX",
            "EQ_BUFFER",
            "RMSE_BUFFER",
            "EQ_HISTOGRAM_EMD_BUFFER",
        ])? {
            "IDX" => return self.indexed_expectation(buffer),
            "EQ_BUFFER" => None,
            "RMSE_BUFFER" => Some(Measure::RootMeanSquare as fn(f64) -> Measure),
            _ => Some(Measure::EarthMovers as fn(f64) -> Measure),
        };
        let pair = [buffer, *self.buffers.take(&mut self.words)?];
        let Some(measure) = measure else {
            return Ok(Check::Buffers(pair, Measure::Equal));
        };
        self.words.expect("TOLERANCE")?;
        let most = self
            .words
            .take("a number from 0 up", |word| match Tolerance::parse(word)? {
                Tolerance::Absolute(most) => Some(most),
                Tolerance::Percent(_) => None,
            })?;
        Ok(Check::Buffers(pair, measure(most)))
    }

    fn indexed_expectation(&mut self, buffer: usize) -> Parsed<Check> {
        let offset = self
            .words
            .integer::<u32>("an offset in bytes, or a column")?;
        if let Some(y) = self.words.maybe(|word| word.parse().ok()) {
            return self
                .pixels(buffer, [offset.cast_signed(), y])
                .map(Check::Pixels);
        }
        let rule = match self.tolerances(Tolerance::Absolute(0.0))? {
            Some(all) => self.words.expect("EQ").map(|()| Rule::Near(all))?,
            None => Rule::Compare(self.words.one_of(&COMPARISONS)?),
        };
        let element = self.script.buffers[buffer].element.clone();
        let bits = element.read_expected(&mut self.words, Literals::Amber, rule)?;
        Ok(Check::Values(
            Values {
                buffer,
                offset: offset.into(),
                element,
                bits,
            },
            rule,
        ))
    }

    fn pixels(&mut self, buffer: usize, [x, y]: [i32; 2]) -> Parsed<Pixels> {
        self.words.expect("SIZE")?;
        let rect = [
            x,
            y,
            self.words.integer("a width")?,
            self.words.integer("a height")?,
        ];
        let channels = self.words.one_of(&[("EQ_RGB", 3), ("EQ_RGBA", 4)])?;
        let expected = self.color(channels)?;
        let tolerance = self
            .tolerances(PIXEL_TOLERANCE)?
            .unwrap_or([PIXEL_TOLERANCE; 4]);
        Ok(Pixels {
            buffer,
            rect,
            expected,
            channels,
            tolerance,
        })
    }

    /// One serves for all components. Of several, those that are left out are `default`.
    fn tolerances(&mut self, default: Tolerance) -> Parsed<Option<[Tolerance; 4]>> {
        if !self.words.eat("TOLERANCE") {
            return Ok(None);
        }
        let first = self
            .words
            .take("a tolerance such as `0.01` or `1%`", Tolerance::parse)?;
        Ok(Some(
            match [(); 3].map(|()| self.words.maybe(Tolerance::parse)) {
                [None, ..] => [first; 4],
                [second, third, fourth] => {
                    [Some(first), second, third, fourth].map(|it| it.unwrap_or(default))
                }
            },
        ))
    }
}
