//! `[vertex data]` and `[indices]`.

use snout_device::limits::LOCATIONS;

use super::Parser;
use super::sections::Section;
use crate::formats::vulkan::element::{Element, Kind, Layout, Scalar, Shape};
use crate::formats::vulkan::script::{Attribute, Buffer};
use crate::formats::vulkan::words::{Flaw, Parsed};

/// The bits of each of GL's types, and the letter for its sign if it is an integer.
const GL_TYPES: [(&str, u8, Option<&str>); 9] = [
    ("byte", 8, Some("S")),
    ("ubyte", 8, Some("U")),
    ("short", 16, Some("S")),
    ("ushort", 16, Some("U")),
    ("int", 32, Some("S")),
    ("uint", 32, Some("U")),
    ("half", 16, None),
    ("float", 32, None),
    ("double", 64, None),
];

/// Reads `LOCATION/FORMAT`, or `LOCATION/GL_TYPE/GLSL_TYPE`.
fn column(header: &str) -> Option<(u32, Element)> {
    let (location, rest) = header.split_once('/')?;
    let location = location
        .parse()
        .ok()
        .filter(|&it| u64::from(it) < LOCATIONS.maximum)?;
    let Some((gl_type, glsl_type)) = rest.split_once('/') else {
        return Some((
            location,
            Element::named(rest).filter(Element::is_attribute)?,
        ));
    };
    let &(_, bits, sign) = GL_TYPES.iter().find(|it| it.0 == gl_type)?;
    let shape = super::buffers::shape_of(glsl_type).filter(|it| it.columns == 1)?;
    let channels: String = "RGBA"[..shape.rows.into()]
        .chars()
        .map(|it| format!("{it}{bits}"))
        .collect();
    let numeric = sign.map_or("SFLOAT".to_owned(), |sign| format!("{sign}INT"));
    Some((location, Element::named(&format!("{channels}_{numeric}"))?))
}

impl Parser<'_> {
    /// Each column gets a buffer of its own, which keeps every attribute aligned.
    pub(super) fn vertex_data(&mut self, section: &Section<'_>) -> Parsed<()> {
        if !self.attributes.is_empty() {
            return Err(Flaw::at(section.line, "`[vertex data]` is given twice"));
        }
        let mut columns: Vec<(u32, Element, Vec<u64>)> = Vec::new();
        section.each_line(|words| {
            if columns.is_empty() {
                while !words.is_at_end_of_line() {
                    let (location, element) =
                        words.take("a column such as `0/R32G32_SFLOAT`", column)?;
                    if columns.iter().any(|it| it.0 == location) {
                        return Err(words.error(format!("two columns feed location {location}")));
                    }
                    columns.push((location, element, Vec::new()));
                }
                return Ok(());
            }
            for (_, element, values) in &mut columns {
                for leaf in &element.leaves {
                    values.push(leaf.scalar.read(words, self.rules.literals)?);
                }
            }
            Ok(())
        })?;
        for (location, element, values) in columns.into_iter().filter(|it| !it.2.is_empty()) {
            let buffer = self.add_buffer_of("vertices", element, values);
            let element = self.script.buffers[buffer].element.clone();
            let stride = element.stride as u32;
            self.attributes.push(Attribute {
                location,
                buffer,
                element,
                offset: 0,
                stride,
                per_instance: false,
            });
        }
        Ok(())
    }

    /// They have 16 bits if they fit, so that 65535 restarts a primitive.
    pub(super) fn indices(&mut self, section: &Section<'_>) -> Parsed<()> {
        if self.indices.is_some() {
            return Err(Flaw::at(section.line, "`[indices]` is given twice"));
        }
        let mut words = section.words();
        let mut values = Vec::new();
        while words.advance() {
            values.push(u64::from(words.integer::<u32>("an index")?));
        }
        let bytes = if values.iter().all(|&it| it <= u16::MAX.into()) {
            2
        } else {
            4
        };
        let shape = Shape {
            scalar: Scalar::new(Kind::Uint, bytes),
            columns: 1,
            rows: 1,
        };
        self.indices = Some(self.add_buffer_of(
            "indices",
            shape.element(Layout::Std430, false, None),
            values,
        ));
        Ok(())
    }

    fn add_buffer_of(&mut self, name: &str, element: Element, values: Vec<u64>) -> usize {
        let mut buffer = Buffer::new(name, element);
        buffer.size = (values.len() / buffer.element.leaves.len()) as u64 * buffer.element.stride;
        buffer.contents = vec![0; buffer.size as usize];
        buffer.element.store(values, &mut buffer.contents);
        self.script.buffers.push(buffer);
        self.script.buffers.len() - 1
    }
}
