//! Feeds the vertex shader's inputs: from `[vertex data]`, a rectangle, or GL's current values.

use snout_compiler::reflection::{self, AttributeSource, FixedAttribute, ScalarType};
use snout_compiler::{Api, limits};
use snout_device::limits::Limit;
use snout_device::{Attribute, BufferId, Format, Numeric};

use super::script::{Column, VertexData};
use super::slip::Slip;
use super::state::State;
use super::{Error, Result, listed};
use crate::session::{Name, Session, quoted};

/// The inputs that rectangles feed by name, and the locations that they are bound to.
pub(crate) const RECT_INPUTS: [(&str, u32); 2] = [
    ("piglit_vertex", POSITION),
    ("piglit_texcoord", TEXTURE_COORDINATE),
];

const POSITION: u32 = 0;
const TEXTURE_COORDINATE: u32 = 1;
const TEXTURE_UNITS: usize = limits::MAX_TEXTURE_COORDS as usize;

/// The scratch buffer holds `vec4`s: a rectangle's corners, and then the current values.
mod scratch {
    pub(super) const CORNERS: usize = 0;
    pub(super) const CORNER_TEX_COORDS: usize = 4;
    pub(super) const ZERO: usize = 8;
    pub(super) const NORMAL: usize = 9;
    pub(super) const COLOR: usize = 10;
    pub(super) const TEX_COORDS: usize = 11;
    pub(super) const LENGTH: usize = TEX_COORDS + super::TEXTURE_UNITS;
    pub(super) const ENTRY_BYTES: u32 = 16;
}

/// A rectangle in the units that the shader gets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rectangle {
    pub(super) position: [f32; 4],
    pub(super) texture: Option<[f32; 4]>,
}

/// A run of words for each vertex.
#[derive(Clone, Copy, Debug)]
struct Stream {
    buffer: BufferId,
    offset: u32,
    stride: u32,
    words: u32,
}

pub(super) struct Vertices<'a> {
    inputs: &'a [reflection::Attribute],
    /// The stream of each GL location that `[vertex data]` feeds.
    table: [Option<Stream>; limits::MAX_VERTEX_ATTRIBS as usize],
    scratch: BufferId,
    /// Where a rectangle's texture coordinates go.
    rect_tex_coords: AttributeSource,
    /// What is wrong with the vertex data.
    pub(super) slip: Option<Slip<'a>>,
}

impl<'a> Vertices<'a> {
    pub(super) fn new(
        session: &mut Session<'_, '_>,
        api: Api,
        inputs: &'a [reflection::Attribute],
        data: Option<&VertexData<'a>>,
    ) -> Result<Self> {
        let has_named_position = inputs.iter().any(|input| input.name == RECT_INPUTS[0].0);
        let scratch_size = scratch::LENGTH as u64 * u64::from(scratch::ENTRY_BYTES);
        let mut vertices = Vertices {
            inputs,
            table: [None; _],
            slip: None,
            scratch: session.create_buffer(Name::new("rectangle"), scratch_size)?,
            rect_tex_coords: match api == Api::Compatibility && !has_named_position {
                true => AttributeSource::Fixed(FixedAttribute::TexCoord(0)),
                false => AttributeSource::Generic(TEXTURE_COORDINATE),
            },
        };
        if let Some(data) = data {
            vertices.load_table(session, data)?;
        }
        Ok(vertices)
    }

    fn load_table(&mut self, session: &mut Session<'_, '_>, data: &VertexData<'a>) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(&data.words);
        let buffer = session.create_buffer(Name::new("vertices"), bytes.len() as u64)?;
        session.write_buffer(buffer, 0, bytes)?;
        for column in &data.columns {
            let location = self.first_location(column)?.saturating_add(column.slot);
            let limit = Limit::new("vertex attributes", self.table.len() as u64);
            limit.check(u64::from(location) + 1)?;
            if self.table[location as usize].is_some() {
                let message = format!("two columns feed location {location}");
                return Err(Error::script(message));
            }
            if !self.takes(location, column.scalar) {
                self.slip.get_or_insert(Slip::AttributeType(column.name));
            }
            self.table[location as usize] = Some(Stream {
                buffer,
                offset: column.offset * 4,
                stride: data.stride * 4,
                words: column.words(),
            });
        }
        Ok(())
    }

    /// Whether the inputs at a location can read values of a type. Integers may differ in sign.
    fn takes(&self, location: u32, given: ScalarType) -> bool {
        let is_integer = |scalar| matches!(scalar, ScalarType::Int | ScalarType::Uint);
        self.inputs.iter().all(|input| match input.source {
            AttributeSource::Generic(first)
                if (first..first + input.slots()).contains(&location) =>
            {
                let scalar = input.ty.scalar;
                scalar == given || (is_integer(scalar) && is_integer(given))
            }
            _ => true,
        })
    }

    fn first_location(&self, column: &Column<'_>) -> Result<u32> {
        let by_name = self.inputs.iter().find_map(|input| match input.source {
            AttributeSource::Generic(location) if input.name == column.name => Some(location),
            _ => None,
        });
        let location = by_name.or_else(|| column.name.parse().ok());
        location.ok_or_else(|| {
            let named = self.inputs.iter().filter(|input| !input.name.is_empty());
            let known = listed(named.map(|input| quoted(&input.name)));
            let name = quoted(column.name);
            Error::script(format!(
                "{name} is not an active attribute; the program has {known}"
            ))
        })
    }

    /// The device's attributes for a draw of `rectangle`, or else of the vertex data.
    pub(super) fn bind(
        &self,
        session: &mut Session<'_, '_>,
        state: &State,
        rectangle: Option<Rectangle>,
        out: &mut Vec<Attribute>,
    ) -> Result<()> {
        let contents = scratch_contents(state, rectangle);
        session.write_buffer(self.scratch, 0, bytemuck::cast_slice(&contents))?;
        for input in self.inputs {
            for slot in 0..input.slots() {
                let source = match input.source {
                    AttributeSource::Generic(first) => AttributeSource::Generic(first + slot),
                    AttributeSource::Fixed(FixedAttribute::Vertex) => {
                        AttributeSource::Generic(POSITION)
                    }
                    fixed => fixed,
                };
                let stream = self
                    .array(source, rectangle)
                    .unwrap_or_else(|| self.current(source));
                split_into_locations(input, slot, stream, out);
            }
        }
        Ok(())
    }

    /// The array that is enabled for an input.
    fn array(&self, source: AttributeSource, rectangle: Option<Rectangle>) -> Option<Stream> {
        let corners = |first| Some(self.in_scratch(first, scratch::ENTRY_BYTES, 4));
        match (source, rectangle) {
            (AttributeSource::Generic(location), None) => *self.table.get(location as usize)?,
            (AttributeSource::Generic(POSITION), Some(_)) => corners(scratch::CORNERS),
            (
                _,
                Some(Rectangle {
                    texture: Some(_), ..
                }),
            ) if source == self.rect_tex_coords => corners(scratch::CORNER_TEX_COORDS),
            _ => None,
        }
    }

    /// The value that an input without an array has at every vertex.
    fn current(&self, source: AttributeSource) -> Stream {
        let (entry, words) = match source {
            AttributeSource::Fixed(FixedAttribute::Normal) => (scratch::NORMAL, 3),
            AttributeSource::Fixed(FixedAttribute::Color) => (scratch::COLOR, 4),
            AttributeSource::Fixed(FixedAttribute::TexCoord(unit)) => {
                (scratch::TEX_COORDS + usize::from(unit), 4)
            }
            // The device adds a one of the input's own type.
            _ => (scratch::ZERO, 3),
        };
        self.in_scratch(entry, 0, words)
    }

    fn in_scratch(&self, entry: usize, stride: u32, words: u32) -> Stream {
        Stream {
            buffer: self.scratch,
            offset: entry as u32 * scratch::ENTRY_BYTES,
            stride,
            words,
        }
    }
}

fn scratch_contents(state: &State, rectangle: Option<Rectangle>) -> [[f32; 4]; scratch::LENGTH] {
    let corners = |[x, y, width, height]: [f32; 4]| {
        let right = x + width;
        let top = y + height;
        [(x, y), (right, y), (x, top), (right, top)].map(|(x, y)| [x, y, 0.0, 1.0])
    };
    let mut contents = [[0.0; 4]; _];
    if let Some(Rectangle { position, texture }) = rectangle {
        contents[scratch::CORNERS..][..4].copy_from_slice(&corners(position));
        let tex_coords = corners(texture.unwrap_or_default());
        contents[scratch::CORNER_TEX_COORDS..][..4].copy_from_slice(&tex_coords);
    }
    contents[scratch::NORMAL] = [0.0, 0.0, 1.0, 0.0];
    contents[scratch::COLOR] = state.color;
    contents[scratch::TEX_COORDS..].copy_from_slice(&state.tex_coords);
    contents
}

/// A slot of 64-bit values is read as pairs of `uint`s, and may run on into a second location.
fn split_into_locations(
    input: &reflection::Attribute,
    slot: u32,
    stream: Stream,
    out: &mut Vec<Attribute>,
) {
    let numeric = match input.ty.scalar {
        ScalarType::Float => Numeric::Float,
        ScalarType::Int => Numeric::Sint,
        _ => Numeric::Uint,
    };
    for part in 0..stream
        .words
        .div_ceil(4)
        .min(input.ty.locations_per_column())
    {
        let words = (stream.words - 4 * part).min(4) as usize;
        let format = Format::plain(numeric, 32, words).expect("words have formats");
        let location = input.device_location_of(slot) + part;
        // Inputs that share a location by their components are fed by one attribute.
        if out.iter().any(|it| it.location == location) {
            continue;
        }
        let offset = stream.offset + 16 * part;
        out.push(Attribute::new(
            location,
            format,
            stream.buffer,
            offset,
            stream.stride,
        ));
    }
}
