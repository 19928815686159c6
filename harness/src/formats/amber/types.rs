//! Data types, and `STRUCT`.

use std::rc::Rc;

use snout_device::limits::BUFFER_BYTES;

use super::Parser;
use crate::formats::vulkan::element::{Element, Kind, Layout, Leaf, Scalar, Shape};
use crate::formats::vulkan::words::Parsed;
use crate::limits::ELEMENT_VALUES;

pub(super) const SCALARS: [(&str, Scalar); 11] = [
    ("int8", Scalar::new(Kind::Int, 1)),
    ("int16", Scalar::new(Kind::Int, 2)),
    ("int32", Scalar::new(Kind::Int, 4)),
    ("int64", Scalar::new(Kind::Int, 8)),
    ("uint8", Scalar::new(Kind::Uint, 1)),
    ("uint16", Scalar::new(Kind::Uint, 2)),
    ("uint32", Scalar::new(Kind::Uint, 4)),
    ("uint64", Scalar::new(Kind::Uint, 8)),
    ("float16", Scalar::new(Kind::Float, 2)),
    ("float", Scalar::new(Kind::Float, 4)),
    ("double", Scalar::new(Kind::Float, 8)),
];

const LAYOUTS: [(&str, Layout); 2] = [("STD140", Layout::Std140), ("STD430", Layout::Std430)];

/// Its element under each of [`LAYOUTS`].
#[derive(Clone)]
pub(super) struct Structure([Rc<Element>; 2]);

enum Type {
    Shape(Shape),
    Structure(Structure),
    Texel(Element),
}

impl Type {
    fn element(&self, layout: Layout, matrix_stride: Option<u64>) -> Rc<Element> {
        match self {
            Type::Shape(shape) => shape.element(layout, false, matrix_stride).into(),
            Type::Structure(Structure([std140, _])) if layout == Layout::Std140 => std140.clone(),
            Type::Structure(Structure([_, std430])) => std430.clone(),
            Type::Texel(element) => element.clone().into(),
        }
    }
}

/// Such as `float`, `vec3<int32>` or `mat2x4<double>`.
fn shape_of(name: &str) -> Option<Shape> {
    let scalar = |name| Some(SCALARS.iter().find(|it| it.0 == name)?.1);
    let Some((form, inner)) = name.strip_suffix('>').and_then(|it| it.split_once('<')) else {
        return Some(Shape {
            scalar: scalar(name)?,
            columns: 1,
            rows: 1,
        });
    };
    let (columns, rows) = match form.strip_prefix("vec") {
        Some(rows) => (1, Shape::side(rows)?),
        None => {
            let (columns, rows) = form.strip_prefix("mat")?.split_once('x')?;
            (Shape::side(columns)?, Shape::side(rows)?)
        }
    };
    Some(Shape {
        scalar: scalar(inner)?,
        columns,
        rows,
    })
}

struct Member {
    ty: Type,
    length: Option<u32>,
    offset: Option<u64>,
    array_stride: Option<u64>,
    matrix_stride: Option<u64>,
}

impl Member {
    /// Puts it after what `whole` has.
    fn add_to(&self, whole: &mut Element, layout: Layout) -> Result<(), &'static str> {
        let mut element = Element::clone(&self.ty.element(layout, self.matrix_stride));
        if let (Type::Shape(shape), Some(stride)) = (&self.ty, self.matrix_stride)
            && (shape.columns == 1 || stride < u64::from(shape.rows * shape.scalar.bytes))
        {
            return Err("`MATRIX_STRIDE` is for a matrix, and must leave room for a column");
        }
        let mut size = element.size;
        if let Some(length) = self.length {
            element = element.in_array(layout);
            element.stride = self.array_stride.unwrap_or(element.stride);
            size = element.stride * u64::from(length);
        }
        if self.array_stride.is_some() && (self.length.is_none() || element.stride < element.size) {
            return Err("`ARRAY_STRIDE` is for an array, and must leave room for an element");
        }
        let offset = self
            .offset
            .unwrap_or(whole.size.next_multiple_of(element.alignment));
        if offset < whole.size {
            return Err("this `OFFSET` lies inside the member before");
        }
        let count = element.leaves.len() * self.length.unwrap_or(1) as usize;
        let leaves = (0..count).map(|index| element.leaf(index));
        whole.leaves.extend(leaves.map(|leaf| Leaf {
            offset: offset + leaf.offset,
            ..leaf
        }));
        whole.size = offset + size;
        whole.alignment = layout.of_aggregate(whole.alignment.max(element.alignment));
        Ok(())
    }
}

impl Parser<'_> {
    fn type_named(&self, name: &str) -> Option<Type> {
        let structure = || self.structures.all.get(name).cloned().map(Type::Structure);
        let shape = shape_of(name).map(Type::Shape);
        shape
            .or_else(structure)
            .or_else(|| Element::named(name).map(Type::Texel))
    }

    /// Takes a type, and the layout that may follow it.
    pub(super) fn data_type(&mut self) -> Parsed<Rc<Element>> {
        let word = self.words.peek().unwrap_or_default();
        let (name, is_array) = word
            .strip_suffix("[]")
            .map_or((word, false), |name| (name, true));
        let what = "a type such as `uint32`, `vec4<float>` or `R8G8B8A8_UNORM`";
        let ty = self
            .type_named(name)
            .ok_or_else(|| self.words.expected(what))?;
        self.words.word();
        let layout = self.words.maybe_one_of(&LAYOUTS).unwrap_or(Layout::Std430);
        let element = ty.element(layout, None);
        Ok(match ty {
            Type::Shape(_) if is_array => Element::clone(&element).in_array(layout).into(),
            // A structure has the stride of its array already.
            _ => element,
        })
    }

    pub(super) fn format(&mut self) -> Parsed<Element> {
        self.words
            .take("a format such as `R8G8B8A8_UNORM`", Element::named)
    }

    pub(super) fn structure(&mut self) -> Parsed<()> {
        let line = self.words.line();
        let name = self.structures.new_name(&mut self.words)?;
        let stride = self
            .words
            .eat("STRIDE")
            .then(|| self.words.positive("a stride"))
            .transpose()?;
        let empty = Element {
            leaves: Vec::new(),
            size: 0,
            alignment: 1,
            stride: 0,
            format: None,
        };
        let mut elements = [empty.clone(), empty];
        while self.is_in_block("STRUCT", line)? {
            let member = self.member()?;
            let values = member.ty.element(Layout::Std430, None).leaves.len() as u64;
            self.values_in_types += values * u64::from(member.length.unwrap_or(1));
            ELEMENT_VALUES
                .check(self.values_in_types)
                .map_err(|it| self.words.error(it))?;
            for (whole, (_, layout)) in elements.iter_mut().zip(LAYOUTS) {
                member
                    .add_to(whole, layout)
                    .map_err(|it| self.words.error(it))?;
                BUFFER_BYTES
                    .check(whole.size)
                    .map_err(|it| self.words.error(it))?;
            }
        }
        let [_, tightest] = &elements;
        if tightest.leaves.is_empty() || stride.is_some_and(|it| u64::from(it) < tightest.size) {
            return Err(self
                .words
                .error("a structure needs a member, and a `STRIDE` must leave room for all"));
        }
        let finish = |mut whole: Element| {
            whole.size = match stride {
                Some(stride) => whole.size.max(stride.into()),
                None => whole.size.next_multiple_of(whole.alignment),
            };
            whole.stride = whole.size;
            Rc::new(whole)
        };
        self.structures
            .all
            .insert(name, Structure(elements.map(finish)));
        Ok(())
    }

    fn member(&mut self) -> Parsed<Member> {
        let word = self.words.peek().unwrap_or_default();
        let array = word.strip_suffix(']').and_then(|it| it.split_once('['));
        let length = array.map(|(_, length)| length.parse().ok().filter(|&it| it > 0));
        let ty = self
            .type_named(array.map_or(word, |it| it.0))
            .filter(|_| length != Some(None));
        let ty = ty.ok_or_else(|| {
            self.words
                .expected("a member's type, such as `float` or `int32[4]`")
        })?;
        self.words.word();
        self.words.take("the member's name", Some)?;
        let mut member = Member {
            ty,
            length: length.flatten(),
            offset: None,
            array_stride: None,
            matrix_stride: None,
        };
        while !self.words.is_at_end_of_line() {
            let field = match self
                .words
                .keyword(&["OFFSET", "ARRAY_STRIDE", "MATRIX_STRIDE"])?
            {
                "OFFSET" => &mut member.offset,
                "ARRAY_STRIDE" => &mut member.array_stride,
                _ => &mut member.matrix_stride,
            };
            *field = Some(self.words.integer::<u32>("a number of bytes")?.into());
        }
        Ok(member)
    }
}
