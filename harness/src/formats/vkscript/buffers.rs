//! Storage buffers, uniform buffers and push constants. Each is made by the commands that name it,
//! and is as large as any of them needs.

use std::rc::Rc;

use snout_device::BufferRange;
use snout_device::limits::{BUFFER_BYTES, DESCRIPTORS};

use super::Parser;
use crate::formats::vulkan::element::{Element, Kind, Layout, Scalar, Shape};
use crate::formats::vulkan::script::{Bindings, Bound, Buffer, Command, Values};
use crate::formats::vulkan::words::{Flaw, Parsed, Words};

/// The name of a scalar, and what comes before `vec` and `mat` for it.
const SCALARS: [(&str, &str, Scalar); 11] = [
    ("float", "", Scalar::new(Kind::Float, 4)),
    ("double", "d", Scalar::new(Kind::Float, 8)),
    ("float16_t", "f16", Scalar::new(Kind::Float, 2)),
    ("int", "i", Scalar::new(Kind::Int, 4)),
    ("uint", "u", Scalar::new(Kind::Uint, 4)),
    ("int8_t", "i8", Scalar::new(Kind::Int, 1)),
    ("uint8_t", "u8", Scalar::new(Kind::Uint, 1)),
    ("int16_t", "i16", Scalar::new(Kind::Int, 2)),
    ("uint16_t", "u16", Scalar::new(Kind::Uint, 2)),
    ("int64_t", "i64", Scalar::new(Kind::Int, 8)),
    ("uint64_t", "u64", Scalar::new(Kind::Uint, 8)),
];

/// A type by its name in GLSL.
pub(super) fn shape_of(name: &str) -> Option<Shape> {
    SCALARS.into_iter().find_map(|(single, prefix, scalar)| {
        if name == single {
            return Some(Shape {
                scalar,
                columns: 1,
                rows: 1,
            });
        }
        let form = name.strip_prefix(prefix)?;
        if let Some(rows) = form.strip_prefix("vec") {
            return Some(Shape {
                scalar,
                columns: 1,
                rows: Shape::side(rows)?,
            });
        }
        let sides = form
            .strip_prefix("mat")
            .filter(|_| scalar.kind == Kind::Float)?;
        let (columns, rows) = sides.split_once('x').unwrap_or((sides, sides));
        Some(Shape {
            scalar,
            columns: Shape::side(columns)?,
            rows: Shape::side(rows)?,
        })
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Push,
    Uniform,
    Storage,
}

/// The set and binding of a buffer. Push constants have none.
pub(super) type Slot = Option<(u32, u32)>;

pub(super) struct Declared {
    index: usize,
    class: Class,
    /// Where it was first named.
    line: u32,
    /// The size that a command gave it.
    count: u64,
    /// The stride of the first type that it was used with.
    stride: Option<u64>,
    /// The end of the last byte that is written.
    end: u64,
}

/// The layout of each [`Class`], and whether its matrices are stored by rows.
pub(super) struct Layouts([(Layout, bool); 3]);

impl Layouts {
    pub(super) const DEFAULT: Layouts = Layouts([
        (Layout::Std430, false),
        (Layout::Std140, false),
        (Layout::Std430, false),
    ]);
}

pub(super) fn slot(words: &mut Words<'_>) -> Parsed<Slot> {
    words.take("a binding, or `SET:BINDING`", |word| {
        let (set, binding) = word.split_once(':').unwrap_or(("0", word));
        Some(Some((set.parse().ok()?, binding.parse().ok()?)))
    })
}

impl Parser<'_> {
    /// Reads what follows `ssbo`, `ubo` or `push`.
    pub(super) fn buffer_command(
        &mut self,
        class: Class,
        words: &mut Words<'_>,
    ) -> Parsed<Option<Command>> {
        if words.eat("layout") {
            let (layout, is_row_major) = &mut self.layouts.0[class as usize];
            (*layout, *is_row_major) = Layouts::DEFAULT.0[class as usize];
            while !words.is_at_end_of_line() {
                match words.keyword(&["std140", "std430", "row_major", "column_major"])? {
                    "std140" => *layout = Layout::Std140,
                    "std430" => *layout = Layout::Std430,
                    order => *is_row_major = order == "row_major",
                }
            }
            return Ok(None);
        }
        if class == Class::Push {
            return self.write(class, None, words).map(Some);
        }
        let slot = slot(words)?;
        if words.eat("subdata") {
            return self.write(class, slot, words).map(Some);
        }
        let count: u32 = words.integer("`subdata`, or a size")?;
        let declared = self.declare(class, slot, words)?;
        declared.count = declared.count.max(count.into());
        Ok(None)
    }

    /// Reads a type, an offset and values.
    pub(super) fn write(
        &mut self,
        class: Class,
        slot: Slot,
        words: &mut Words<'_>,
    ) -> Parsed<Command> {
        let element = self.element(class, words)?;
        let offset = u64::from(words.integer::<u32>("an offset in bytes")?);
        let bits = element.read_line(words, self.rules.literals)?;
        check_whole(&element, &bits, words)?;
        let declared = self.declare(class, slot, words)?;
        declared.stride.get_or_insert(element.stride);
        declared.end = declared.end.max(offset + element.extent(bits.len()));
        Ok(Command::Write(Values {
            buffer: declared.index,
            offset,
            element,
            bits,
        }))
    }

    pub(super) fn element(&self, class: Class, words: &mut Words<'_>) -> Parsed<Rc<Element>> {
        let shape = words.take("a type such as `uint` or `vec4`", shape_of)?;
        let (layout, is_row_major) = self.layouts.0[class as usize];
        let element = shape.element(layout, is_row_major, None);
        Ok(Rc::new(if self.rules.lists_are_arrays {
            element.in_array(layout)
        } else {
            element
        }))
    }

    fn declare(&mut self, class: Class, slot: Slot, words: &Words<'_>) -> Parsed<&mut Declared> {
        DESCRIPTORS
            .check(self.buffers.len())
            .map_err(|it| words.error(it))?;
        let declared = self.buffers.entry(slot).or_insert_with(|| {
            let name = match (class, slot) {
                (Class::Storage, Some((set, binding))) => format!("ssbo{set}_{binding}"),
                (_, Some((set, binding))) => format!("ubo{set}_{binding}"),
                (_, None) => "push_constants".to_owned(),
            };
            let byte = Shape {
                scalar: Scalar::new(Kind::Uint, 1),
                columns: 1,
                rows: 1,
            };
            self.script
                .buffers
                .push(Buffer::new(name, byte.element(Layout::Std430, false, None)));
            Declared {
                index: self.script.buffers.len() - 1,
                class,
                line: words.line(),
                count: 0,
                stride: None,
                end: 0,
            }
        });
        match declared.class == class {
            true => Ok(declared),
            false => {
                Err(words.error("this binding has both a uniform buffer and a storage buffer"))
            }
        }
    }

    /// The buffer that a probe reads as this element.
    pub(super) fn probed(
        &mut self,
        slot: Slot,
        element: &Element,
        words: &Words<'_>,
    ) -> Parsed<usize> {
        let declared = self
            .buffers
            .get_mut(&slot)
            .filter(|it| it.class == Class::Storage);
        let declared =
            declared.ok_or_else(|| words.error("no `ssbo` command above makes this buffer"))?;
        declared.stride.get_or_insert(element.stride);
        Ok(declared.index)
    }

    /// Gives each buffer its size. Returns the descriptors and the push constants.
    pub(super) fn size_buffers(&mut self) -> Parsed<(Bindings, Option<usize>)> {
        let (mut bindings, mut push_constants) = (Bindings::new(), None);
        for (slot, declared) in &self.buffers {
            let Declared {
                index,
                class,
                line,
                count,
                stride,
                end,
            } = *declared;
            let each = stride
                .filter(|_| self.rules.sizes_count_elements)
                .unwrap_or(1);
            let size = end.max(count * each);
            BUFFER_BYTES.check(size).map_err(|it| Flaw::at(line, it))?;
            self.script.buffers[index].size = size;
            let bound = if class == Class::Storage {
                Bound::Storage
            } else {
                Bound::Uniform
            };
            match *slot {
                Some(place) => {
                    _ = bindings.insert(place, [bound(index, BufferRange::default())].into())
                }
                None => push_constants = Some(index),
            }
        }
        Ok((bindings, push_constants))
    }
}

pub(super) fn check_whole(element: &Element, values: &[u64], words: &Words<'_>) -> Parsed<()> {
    let (each, found) = (element.leaves.len(), values.len());
    match found.is_multiple_of(each) {
        true => Ok(()),
        false => Err(words.error(format!(
            "expected a multiple of {each} values, found {found}"
        ))),
    }
}
