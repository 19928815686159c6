//! `BUFFER` and `IMAGE`.

use snout_device::limits::{BUFFER_BYTES, IMAGE_BYTES, IMAGE_SIDE, MEMORY};
use snout_device::{ImageKind, Numeric};

use super::{Parser, escaped, image_file, unclosed};
use crate::formats::vulkan::element::{Kind, Literals, Number};
use crate::formats::vulkan::inputs::FileKind;
use crate::formats::vulkan::script::{Buffer, Extent};
use crate::formats::vulkan::words::{Flaw, Parsed, Words};

const MAX_SAMPLES: u32 = 64;

impl<'a> Parser<'a> {
    pub(super) fn buffer(&mut self) -> Parsed<()> {
        let name = self.buffers.new_name(&mut self.words)?;
        let buffer = match self.words.keyword(&["DATA_TYPE", "FORMAT"])? {
            "FORMAT" => self.buffer_of_format(name)?,
            _ => self.buffer_of_type(name)?,
        };
        self.add_buffer(name, buffer);
        Ok(())
    }

    pub(super) fn add_buffer(&mut self, name: &'a str, buffer: Buffer) -> usize {
        let index = self.script.buffers.len();
        self.buffers.all.insert(name, index);
        self.script.buffers.push(buffer);
        index
    }

    fn buffer_of_format(&mut self, name: &str) -> Parsed<Buffer> {
        let mut buffer = Buffer::new(escaped(name), self.format()?);
        while !self.words.is_at_end_of_line() {
            match self.words.keyword(&["MIP_LEVELS", "SAMPLES", "FILE"])? {
                "MIP_LEVELS" => buffer.levels = self.words.positive("a number of levels")?,
                "SAMPLES" => buffer.samples = self.samples()?,
                _ => {
                    self.words.expect("PNG")?;
                    let bytes = self.files.bytes(FileKind::Bytes, &mut self.words)?;
                    let picture =
                        image_file::Picture::open(bytes).map_err(|it| self.words.error(it))?;
                    buffer.set_extent(Extent::flat(picture.size()));
                    self.reserve(&buffer)?;
                    let texels = picture.texels(buffer.element.format);
                    buffer.contents = texels.map_err(|it| self.words.error(it))?;
                }
            }
        }
        Ok(buffer)
    }

    fn buffer_of_type(&mut self, name: &str) -> Parsed<Buffer> {
        let mut buffer = Buffer::new(escaped(name), self.data_type()?);
        match self.words.keyword(&["DATA", "SIZE", "WIDTH"])? {
            "DATA" => {
                self.data(&mut buffer)?;
                return Ok(buffer);
            }
            "SIZE" => {
                buffer.size =
                    u64::from(self.words.positive("a number of elements")?) * buffer.element.stride
            }
            _ => {
                let width = self.words.positive("a width")?;
                self.words.expect("HEIGHT")?;
                buffer.set_extent(Extent::flat([width, self.words.positive("a height")?]));
            }
        }
        self.reserve(&buffer)?;
        let initializer = self
            .words
            .keyword(&["FILL", "SERIES_FROM", "DATA", "FILE"])?;
        self.initialize(&mut buffer, initializer)?;
        Ok(buffer)
    }

    pub(super) fn image(&mut self) -> Parsed<()> {
        const OPTIONS: [&str; 11] = [
            "DIM_1D",
            "DIM_2D",
            "DIM_3D",
            "WIDTH",
            "HEIGHT",
            "DEPTH",
            "MIP_LEVELS",
            "SAMPLES",
            "FILL",
            "SERIES_FROM",
            "DATA",
        ];
        let name = self.buffers.new_name(&mut self.words)?;
        let element = match self.words.keyword(&["DATA_TYPE", "FORMAT"])? {
            "FORMAT" => self.format()?.into(),
            _ => self.data_type()?,
        };
        let mut buffer = Buffer::new(escaped(name), element);
        let (mut kind, mut sides, mut initializer) = (None, [None; 3], None);
        while initializer.is_none() && !self.words.is_at_end_of_line() {
            match self.words.keyword(&OPTIONS)? {
                "DIM_1D" => kind = Some((ImageKind::D1, 1)),
                "DIM_2D" => kind = Some((ImageKind::D2, 2)),
                "DIM_3D" => kind = Some((ImageKind::D3, 3)),
                "WIDTH" => sides[0] = Some(self.words.positive("a width")?),
                "HEIGHT" => sides[1] = Some(self.words.positive("a height")?),
                "DEPTH" => sides[2] = Some(self.words.positive("a depth")?),
                "MIP_LEVELS" => buffer.levels = self.words.positive("a number of levels")?,
                "SAMPLES" => buffer.samples = self.samples()?,
                other => initializer = Some(other),
            }
        }
        let (kind, count) = kind.ok_or_else(|| {
            self.words
                .error("an image needs `DIM_1D`, `DIM_2D` or `DIM_3D`")
        })?;
        let (own, others) = sides.split_at(count);
        if own.contains(&None) || others.iter().flatten().any(|&side| side > 1) {
            let sides = [
                "`WIDTH`",
                "`WIDTH` and `HEIGHT`",
                "`WIDTH`, `HEIGHT` and `DEPTH`",
            ][count - 1];
            return Err(self
                .words
                .error(format!("the size of a `DIM_{count}D` image is its {sides}")));
        }
        buffer.set_extent(Extent {
            kind,
            size: sides.map(|it| it.unwrap_or(1)),
        });
        self.reserve(&buffer)?;
        if let Some(initializer) = initializer {
            self.initialize(&mut buffer, initializer)?;
        }
        self.add_buffer(name, buffer);
        Ok(())
    }

    fn samples(&mut self) -> Parsed<u32> {
        self.words.take("1, 2, 4, 8, 16, 32 or 64 samples", |word| {
            word.parse()
                .ok()
                .filter(|&it: &u32| it.is_power_of_two() && it <= MAX_SAMPLES)
        })
    }

    /// Fails if the buffer is too large, alone or with all the others.
    pub(super) fn reserve(&mut self, buffer: &Buffer) -> Parsed<()> {
        let mut sides = buffer.extent.iter().flat_map(|it| it.size);
        let limit = if buffer.extent.is_some() {
            IMAGE_BYTES
        } else {
            BUFFER_BYTES
        };
        self.bytes = self.bytes.saturating_add(buffer.size);
        let checked = sides.try_for_each(|side| IMAGE_SIDE.check(side));
        let checked = checked
            .and(limit.check(buffer.size))
            .and(MEMORY.check(self.bytes));
        checked.map_err(|it| self.words.error(it))
    }

    /// Gives a buffer that has a size its contents.
    fn initialize(&mut self, buffer: &mut Buffer, keyword: &str) -> Parsed<()> {
        let (line, size) = (self.words.line(), buffer.size);
        match keyword {
            "FILL" => return self.fill(buffer),
            "SERIES_FROM" => return self.series(buffer),
            "DATA" => {
                self.bytes -= size;
                self.data(buffer)?;
            }
            _ => {
                self.bytes -= size;
                self.file(buffer)?;
                // As in Amber, a longer file makes a longer buffer.
                if buffer.extent.is_none() && buffer.size > size {
                    return Ok(());
                }
            }
        }
        if buffer.size != size {
            let (given, wanted) = (buffer.elements(), size / buffer.element.stride);
            return Err(Flaw::at(
                line,
                format!("expected {wanted} elements, found {given}"),
            ));
        }
        Ok(())
    }

    fn fill(&mut self, buffer: &mut Buffer) -> Parsed<()> {
        let element = &buffer.element;
        let start = self.words;
        let mut values = Vec::new();
        for leaf in &element.leaves {
            self.words = start;
            values.push(leaf.scalar.read(&mut self.words, Literals::Amber)?);
        }
        if values.iter().any(|&bits| bits != 0) {
            let mut one = vec![0; element.stride as usize];
            element.store(values, &mut one);
            buffer.contents = one.repeat(buffer.elements() as usize);
        }
        Ok(())
    }

    fn series(&mut self, buffer: &mut Buffer) -> Parsed<()> {
        let element = &buffer.element;
        let scalar = element.leaves[0].scalar;
        if element.leaves.iter().any(|leaf| leaf.scalar != scalar) {
            return Err(self.words.error("a series needs values of one type"));
        }
        let start = self
            .words
            .take(&scalar.to_string(), |word| scalar.number(word))?;
        self.words.expect("INC_BY")?;
        let step = self
            .words
            .take(&scalar.to_string(), |word| scalar.number(word))?;
        let series = std::iter::successors(Some(start), |&last| {
            Some(match (scalar.kind, last, step) {
                (Kind::Int | Kind::Uint, Number::Integer(last), Number::Integer(step)) => {
                    Number::Integer(last + step)
                }
                _ => Number::Float(last.as_float() + step.as_float()),
            })
        });
        let count = buffer.elements() as usize * element.leaves.len();
        buffer.contents = vec![0; buffer.size as usize];
        element.store(
            series.take(count).map(|it| scalar.encode(it)),
            &mut buffer.contents,
        );
        Ok(())
    }

    /// Reads values up to `END`. They give the buffer its size.
    fn data(&mut self, buffer: &mut Buffer) -> Parsed<()> {
        let line = self.words.line();
        let (values, overflow) = Self::read_values(&mut self.words, buffer)?;
        if let Some(line) = overflow {
            self.slip(
                line,
                "a channel of an image is too large, and keeps its low bits",
            );
        }
        if !self.words.eat("END") {
            return Err(unclosed("DATA", line));
        }
        self.set_values(buffer, values)
    }

    fn file(&mut self, buffer: &mut Buffer) -> Parsed<()> {
        if self.words.keyword(&["TEXT", "BINARY"])? == "BINARY" {
            buffer.contents = self.files.bytes(FileKind::Bytes, &mut self.words)?.to_vec();
            // The last element need not have its padding.
            let element = &buffer.element;
            let length = buffer.contents.len() as u64;
            if !length.is_multiple_of(element.stride)
                && length % element.stride < element.extent(element.leaves.len())
            {
                return Err(self
                    .words
                    .error(format!("the file's {length} bytes end inside an element")));
            }
            buffer.size = length.next_multiple_of(element.stride);
            return self.reserve(buffer);
        }
        let name = self.words.peek().unwrap_or_default();
        let mut words = Words::new(self.files.numbers(&mut self.words)?, 1);
        let values = Self::read_values(&mut words, buffer).and_then(|read| match read {
            (values, None) => words.end_line().map(|()| values),
            (_, Some(line)) => Err(Flaw::at(line, "a channel is too large")),
        });
        let values = values.map_err(|flaw| match flaw {
            Flaw::Malformed(error) => self.words.error(format!("{name}:{}: {error}", error.line)),
            lack => lack,
        })?;
        self.set_values(buffer, values)
    }

    fn set_values(&mut self, buffer: &mut Buffer, values: Vec<u64>) -> Parsed<()> {
        let each = buffer.element.leaves.len();
        if values.is_empty() || !values.len().is_multiple_of(each) {
            let found = values.len();
            let message =
                format!("expected whole elements of {each} values each, found {found} values");
            return Err(self.words.error(message));
        }
        buffer.size = (values.len() / each) as u64 * buffer.element.stride;
        self.reserve(buffer)?;
        buffer.contents = vec![0; buffer.size as usize];
        buffer.element.store(values, &mut buffer.contents);
        Ok(())
    }

    /// Takes values on any number of lines, up to an `END` or the end of the text. Gives them with
    /// the first line on which a texel's channel is too large.
    fn read_values(words: &mut Words<'_>, buffer: &Buffer) -> Parsed<(Vec<u64>, Option<u32>)> {
        let is_unorm = buffer
            .element
            .format
            .is_some_and(|it| it.numeric() == Numeric::Unorm);
        let (mut values, mut overflow) = (Vec::new(), None);
        while words.advance() && words.peek() != Some("END") {
            let scalar = buffer.element.leaf(values.len()).scalar;
            values.push(match scalar.read(words, Literals::Amber) {
                Err(flaw) if is_unorm && buffer.extent.is_some() => {
                    overflow.get_or_insert(words.line());
                    words
                        .maybe(|word| word.parse::<u16>().ok())
                        .ok_or(flaw)?
                        .into()
                }
                bits => bits?,
            });
        }
        Ok((values, overflow))
    }
}
