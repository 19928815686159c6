//! The bytes of a memory in one case, and the numbers that a run has changed in them.

use snout_compiler::alone::{Home, Launch, Layout, Memory, MemoryKind, Variable};
use snout_compiler::reflection::Dimension;

use super::data::{self, Source};
use super::images::{self, Picture};
use super::nudge::Nudge;
use super::subject::Subject;
use crate::formats::Pinned;
use crate::record::{Case, Png, Written};

/// An open array has this many bytes, unless that leaves it very few elements.
const OPEN_BYTES: u32 = 1 << 16;
const LEAST_ELEMENTS: u32 = 512;
const MOST_OPEN_BYTES: u32 = 1 << 20;

/// Those of a picture that the user gives.
const MOST_PIXELS: u64 = 1 << 22;

/// What the records of outputs are filled with: a NaN that no arithmetic makes.
const UNWRITTEN: u32 = 0x7fa5_c3e1;

/// One memory of a subject, with the variables that lie in it.
pub(super) struct Contents<'a> {
    subject: &'a Subject<'a>,
    pub(super) memory: &'a Memory,
    /// Their indices. Where two views overlap, floats come last and so stay floats.
    pub(super) variables: Vec<usize>,
    /// The variable that is the length of its open array, if the code asks for that.
    pub(super) length: Option<usize>,
    pub(super) picture: Option<Picture>,
    /// The texels of a picture that the user gives.
    texels: Option<Vec<u8>>,
}

impl<'a> Contents<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, index: usize) -> Result<Contents<'a>, String> {
        let interface = subject.interface();
        let mut contents = Contents {
            subject,
            memory: &interface.memories[index],
            variables: Vec::new(),
            length: None,
            picture: None,
            texels: None,
        };
        for (variable, it) in interface.variables.iter().enumerate() {
            match &it.home {
                Home::Memory(layout) if layout.memory == index => contents.variables.push(variable),
                &Home::Length { memory } if memory == index => contents.length = Some(variable),
                _ => {}
            }
        }
        contents.variables.sort_by_key(|&it| {
            let is_float = data::is_float(interface.variables[it].ty.scalar);
            (
                subject.pins[it].is_some(),
                is_float,
                subject.identities[it].id,
            )
        });
        for &index in &contents.variables {
            let (Variable { name, ty, .. }, _) = contents.variable(index);
            let file = contents.file(index);
            if file.is_some_and(|bytes| bytes.len() < ty.scalar.size() as usize) {
                return Err(format!("the file for `{name}` is shorter than one scalar"));
            }
        }
        if let MemoryKind::Image { ty, access } = contents.memory.kind
            && ty.dimension != Dimension::Buffer
        {
            let (variable, _) = contents.variable(contents.variables[0]);
            let file = contents.file(contents.variables[0]);
            let given = file.map(|bytes| {
                let picture = Png::pixels_of(bytes, |size| size.pixels() <= MOST_PIXELS);
                let picture =
                    picture.filter(|_| matches!(ty.dimension, Dimension::D2 | Dimension::Rect));
                let why =
                    "must be a colour PNG of 8 bits and at most 2048×2048 pixels, for a 2D image";
                picture.ok_or_else(|| format!("the file for `{}` {why}", variable.name))
            });
            let (size, pixels) = given.transpose()?.unzip();
            let format = images::format(ty, variable.ty.components());
            contents.picture = Some(Picture::new(ty, access, format, size));
            contents.texels = pixels.map(|it| texels(&it, variable));
        }
        Ok(contents)
    }

    fn variable(&self, index: usize) -> (&'a Variable, &'a Layout) {
        let variable = &self.subject.interface().variables[index];
        match &variable.home {
            Home::Memory(layout) => (variable, layout),
            _ => unreachable!("it lies in this memory"),
        }
    }

    fn file(&self, variable: usize) -> Option<&'a [u8]> {
        match self.subject.pins[variable]? {
            Pinned::File(bytes) => Some(bytes),
            Pinned::Spread(_) => None,
        }
    }

    pub(super) fn is_written(&self) -> bool {
        self.variables
            .iter()
            .any(|&it| self.variable(it).0.is_written)
    }

    /// The records that a sample has.
    fn lanes(&self) -> usize {
        match (&self.memory.kind, self.subject.interface().launch) {
            (MemoryKind::Inputs, Launch::Pixels) => 4,
            _ => 1,
        }
    }

    fn size(&self, case: &Case) -> usize {
        let Memory { bytes, stride, .. } = *self.memory;
        let most = (MOST_OPEN_BYTES / stride.max(1)).max(1);
        let of_file = |&index: &usize| {
            let (variable, layout) = self.variable(index);
            let element = (layout.span * variable.ty.scalar.size()) as usize;
            let repeats = self.file(index)?.len().div_ceil(element);
            Some((repeats * layout.stride? as usize).div_ceil(stride as usize))
        };
        let repeats = match (&self.memory.kind, self.picture, self.length) {
            (_, Some(picture), _) => return picture.bytes(),
            (MemoryKind::Inputs | MemoryKind::Outputs, ..) => case.samples.0.len() * self.lanes(),
            _ if let Some(repeats) = self.variables.iter().find_map(of_file) => repeats,
            (_, _, Some(length)) => {
                (self.subject.source(length, case).integer(0)).clamp(1, most.into()) as usize
            }
            _ => (OPEN_BYTES / stride.max(1)).max(LEAST_ELEMENTS).min(most) as usize,
        };
        (bytes as usize + repeats * stride as usize)
            .next_multiple_of(4)
            .max(4)
    }

    /// The bytes of one element.
    pub(super) fn fill(&self, case: &Case, element: u32) -> Vec<u8> {
        let size = self.size(case);
        if let MemoryKind::Outputs = self.memory.kind {
            return UNWRITTEN.to_le_bytes().repeat(size / 4);
        }
        if let Some(texels) = &self.texels {
            return texels.iter().copied().cycle().take(size).collect();
        }
        let mut bytes = vec![0; size];
        for &index in &self.variables {
            let mut source = self.subject.source(index, case).part(element.into());
            if matches!(self.memory.kind, MemoryKind::Image { ty, .. } if ty.shadow) {
                source = source.of_depths();
            }
            self.put(index, source, case, &mut bytes);
        }
        bytes
    }

    /// Moves each float among the bytes of one element. A quad's four move alike.
    pub(super) fn nudge(&self, nudge: Nudge, bytes: &mut [u8]) {
        if let MemoryKind::Outputs = self.memory.kind {
            return;
        }
        let lanes = self.lanes() as u32;
        for &index in &self.variables {
            let (variable, layout) = self.variable(index);
            let (scalar, size) = (variable.ty.scalar, variable.ty.scalar.size() as usize);
            let nudge = nudge.part(index as u64);
            for_each_scalar(layout, size, bytes.len(), |repeat, number, offset| {
                let own = nudge.part((repeat / lanes).into()).part(number.into());
                own.apply(scalar, &mut bytes[offset..][..size]);
            });
        }
    }

    fn put(&self, index: usize, source: Source<'_>, case: &Case, bytes: &mut [u8]) {
        let (variable, layout) = self.variable(index);
        let size = variable.ty.scalar.size() as usize;
        let file = self.file(index);
        let (is_sampled, lanes) = (matches!(self.memory.kind, MemoryKind::Inputs), self.lanes());
        for_each_scalar(layout, size, bytes.len(), |repeat, number, offset| {
            let among_all = repeat.wrapping_mul(layout.span).wrapping_add(number);
            let target = &mut bytes[offset..][..size];
            let bits = match (file, is_sampled) {
                (Some(file), _) => {
                    let own = (repeat / lanes as u32) * layout.span + number;
                    let at = own as usize % (file.len() / size) * size;
                    return target.copy_from_slice(&file[at..][..size]);
                }
                (None, true) => {
                    let sample = case.samples.0[repeat as usize / lanes];
                    source
                        .part(sample.into())
                        .bits(number, repeat % lanes as u32)
                }
                (None, false) => source.bits(among_all, 0),
            };
            target.copy_from_slice(&bits.to_le_bytes()[..size]);
        });
    }

    /// Adds to `written`, which is by variable, the scalars of one element that a run has changed.
    pub(super) fn changes(&self, element: u32, old: &[u8], new: &[u8], written: &mut [Written]) {
        // Most of a large buffer stays as it was.
        let blocks = old.chunks(256).zip(new.chunks(256));
        let end = blocks.map(|(old, new)| old != new).rposition(|it| it);
        let end = end.map_or(0, |last| (last * 256 + 256 + 8).min(old.len()));
        for &index in &self.variables {
            let (variable, layout) = self.variable(index);
            let (scalar, size) = (variable.ty.scalar, variable.ty.scalar.size() as usize);
            let repeats = layout.stride.map_or(1, |it| old.len() as u32 / it + 1);
            let before = element.saturating_mul(repeats);
            let end = if variable.is_written { end } else { 0 };
            for_each_scalar(layout, size, end, |repeat, number, offset| {
                let [old, new] = [old, new].map(|bytes| &bytes[offset..][..size]);
                if old != new {
                    let first = before.saturating_add(repeat).saturating_mul(layout.span);
                    written[index].push((first.saturating_add(number), data::read(scalar, new)));
                }
            });
        }
    }
}

/// Visits the repeat, the number and the offset of each scalar of `size` bytes that lies before `end`.
pub(super) fn for_each_scalar(
    layout: &Layout,
    size: usize,
    end: usize,
    mut visit: impl FnMut(u32, u32, usize),
) {
    let stride = layout.stride.unwrap_or(0) as usize;
    for repeat in 0..layout.stride.map_or(1, |_| end.div_ceil(stride)) {
        for &(number, offset) in &layout.scalars {
            let offset = repeat * stride + offset as usize;
            if offset + size <= end {
                visit(repeat as u32, number, offset);
            }
        }
    }
}

/// Floats go from 0 to 1, and integers to 255.
fn texels(pixels: &[[u8; 4]], variable: &Variable) -> Vec<u8> {
    let channels = pixels.iter().flat_map(|it| &it[..variable.ty.rows.into()]);
    let word = |&channel: &u8| match data::is_float(variable.ty.scalar) {
        true => (f32::from(channel) / 255.0).to_bits(),
        false => channel.into(),
    };
    channels.flat_map(|it| word(it).to_le_bytes()).collect()
}
