//! The elements of a script's buffers: which numbers they hold, and where.

use std::cmp::Ordering;
use std::fmt;

use half::f16;
use snout_device::{Format, Numeric};

use super::script::Rule;
use super::words::{self, Parsed, Words};
use crate::session::Comparison;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Int,
    Uint,
    Float,
}

/// The type of one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scalar {
    pub(crate) kind: Kind,
    pub(crate) bytes: u8,
}

/// Whose rules make the bits of a float from its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Literals {
    /// A half is rounded towards zero. The CTS's expected values depend on that.
    Amber,
    /// The middle of a tolerance, which is rounded to nearest.
    Nearest,
    /// Likewise, but a hexadecimal number is the float's bits.
    VkRunner,
}

/// One number, exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    pub(crate) fn as_float(self) -> f64 {
        match self {
            Number::Integer(value) => value as f64,
            Number::Float(value) => value,
        }
    }

    pub(super) fn distance(self, other: Number) -> f64 {
        match (self, other) {
            (Number::Integer(a), Number::Integer(b)) => a.abs_diff(b) as f64,
            _ => (self.as_float() - other.as_float()).abs(),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Number::Integer(a), Number::Integer(b)) => a.partial_cmp(b),
            _ => self.as_float().partial_cmp(&other.as_float()),
        }
    }
}

impl Scalar {
    pub(crate) const fn new(kind: Kind, bytes: u8) -> Scalar {
        Scalar { kind, bytes }
    }

    fn bits(self) -> u32 {
        8 * u32::from(self.bytes)
    }

    /// The least and the greatest value of an integer.
    pub(super) fn range(self) -> Option<[i128; 2]> {
        let count = 1 << self.bits();
        match self.kind {
            Kind::Int => Some([-count / 2, count / 2 - 1]),
            Kind::Uint => Some([0, count - 1]),
            Kind::Float => None,
        }
    }

    /// The bits of a number. An integer wraps, and a float is rounded to nearest.
    pub(crate) fn encode(self, number: Number) -> u64 {
        match (self.kind, self.bytes, number) {
            (Kind::Float, 2, _) => f16::from_f64(number.as_float()).to_bits().into(),
            (Kind::Float, 4, _) => (number.as_float() as f32).to_bits().into(),
            (Kind::Float, ..) => number.as_float().to_bits(),
            (.., Number::Integer(value)) => value as u64 & u64::MAX >> (64 - self.bits()),
            (.., Number::Float(value)) => self.encode(Number::Integer(value as i128)),
        }
    }

    pub(crate) fn decode(self, bits: u64) -> Number {
        let unused = 64 - self.bits();
        match (self.kind, self.bytes) {
            (Kind::Float, 2) => Number::Float(f16::from_bits(bits as u16).into()),
            (Kind::Float, 4) => Number::Float(f32::from_bits(bits as u32).into()),
            (Kind::Float, _) => Number::Float(f64::from_bits(bits)),
            (Kind::Int, _) => Number::Integer(((bits << unused) as i64 >> unused).into()),
            (Kind::Uint, _) => Number::Integer(bits.into()),
        }
    }

    /// The bits of the number at the start of `bytes`.
    pub(super) fn load(self, bytes: &[u8]) -> u64 {
        let size = usize::from(self.bytes);
        let mut all = [0; 8];
        all[..size].copy_from_slice(&bytes[..size]);
        u64::from_le_bytes(all)
    }

    /// Its shortest text that reads back as the same bits.
    pub(super) fn show(self, bits: u64) -> String {
        match self.decode(bits) {
            Number::Integer(value) => value.to_string(),
            Number::Float(value) if self.bytes < 8 => format!("{:?}", value as f32),
            Number::Float(value) => format!("{value:?}"),
        }
    }

    /// The number that a word stands for. An integer may be written with either signedness.
    pub(crate) fn number(self, word: &str) -> Option<Number> {
        let fits = |value: &i128| (-(1 << (self.bits() - 1))..1 << self.bits()).contains(value);
        if self.kind != Kind::Float {
            let whole = || word.parse::<f64>().ok().filter(|it| it.fract() == 0.0);
            let value = words::integer(word).or_else(|| Some(whole()? as i128));
            return value.filter(fits).map(Number::Integer);
        }
        let value = word
            .parse()
            .ok()
            .or_else(|| Some(words::integer(word)? as f64));
        value.map(Number::Float)
    }

    /// Takes a number of this type, and gives its bits.
    pub(crate) fn read(self, words: &mut Words<'_>, literals: Literals) -> Parsed<u64> {
        let bits = words.maybe(|word| match (self.kind, literals) {
            // A NaN keeps its payload only if it is never a float.
            (Kind::Float, Literals::VkRunner) if word.starts_with("0x") => {
                let bits = Scalar::new(Kind::Uint, self.bytes);
                Some(bits.encode(bits.number(word)?))
            }
            (Kind::Float, Literals::Amber) if self.bytes == 2 => {
                let value = self.number(word)?.as_float() as f32;
                let nearest = f16::from_f32(value);
                let is_too_far = f32::from(nearest).abs() > value.abs();
                Some(u64::from(nearest.to_bits()) - u64::from(is_too_far))
            }
            _ => Some(self.encode(self.number(word)?)),
        });
        bits.ok_or_else(|| words.expected(&self.to_string()))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Float => f.write_str("a number"),
            _ => write!(f, "an integer of {} bits", self.bits()),
        }
    }
}

/// One number in an element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaf {
    pub(crate) offset: u64,
    pub(crate) scalar: Scalar,
    /// Its place in its vector or column, which picks its tolerance.
    pub(crate) component: u8,
}

/// GLSL's rules for the places of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    Std140,
    Std430,
}

impl Layout {
    /// The alignment of an array or a structure whose parts have this one.
    pub(crate) fn of_aggregate(self, alignment: u64) -> u64 {
        match self {
            Layout::Std140 => alignment.max(16),
            Layout::Std430 => alignment,
        }
    }
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub(crate) scalar: Scalar,
    pub(crate) columns: u8,
    pub(crate) rows: u8,
}

impl Shape {
    /// The number of columns or rows that a digit gives.
    pub(crate) fn side(digit: &str) -> Option<u8> {
        ["2", "3", "4"]
            .contains(&digit)
            .then(|| digit.as_bytes()[0] - b'0')
    }

    /// `matrix_stride` replaces the one that the layout gives.
    pub(crate) fn element(
        self,
        layout: Layout,
        is_row_major: bool,
        matrix_stride: Option<u64>,
    ) -> Element {
        let Shape {
            scalar,
            columns,
            rows,
        } = self;
        let is_row_major = is_row_major && columns > 1;
        let (vectors, length) = if is_row_major {
            (rows, columns)
        } else {
            (columns, rows)
        };
        let bytes = u64::from(scalar.bytes);
        let mut alignment = bytes * u64::from(length.next_power_of_two());
        let mut size = bytes * u64::from(length);
        if columns > 1 {
            alignment = layout.of_aggregate(alignment);
            size = matrix_stride.unwrap_or(alignment) * u64::from(vectors);
        }
        let places = (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
        let leaf = |(column, row): (u8, u8)| {
            let (vector, index) = if is_row_major {
                (row, column)
            } else {
                (column, row)
            };
            let offset =
                u64::from(vector) * matrix_stride.unwrap_or(alignment) + u64::from(index) * bytes;
            Leaf {
                offset,
                scalar,
                component: row,
            }
        };
        let numeric = match scalar.kind {
            Kind::Int => Numeric::Sint,
            Kind::Uint => Numeric::Uint,
            Kind::Float => Numeric::Float,
        };
        let format = Format::plain(numeric, scalar.bits() as u8, rows.into());
        Element {
            leaves: places.map(leaf).collect(),
            size,
            alignment,
            stride: size.next_multiple_of(alignment),
            format: format.filter(|_| columns == 1),
        }
    }
}

/// What a buffer is an array of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Element {
    /// In the order in which a script lists their values. There is at least one.
    pub(crate) leaves: Vec<Leaf>,
    /// The bytes that it takes in a structure.
    pub(crate) size: u64,
    pub(crate) alignment: u64,
    /// The bytes from one element to the next. No leaf reaches past them.
    pub(crate) stride: u64,
    /// What it is as a texel or a vertex attribute, if it can be one.
    pub(crate) format: Option<Format>,
}

impl Element {
    /// The element that fills a texel. Its values are the raw bits of the channels, in the order of
    /// the format's name. A packed texel is one value.
    pub(crate) fn of_format(format: Format) -> Element {
        Element::of_texel(format, format.vulkan_name())
    }

    /// A format may have a packed name and a plain one.
    fn of_texel(format: Format, name: &str) -> Element {
        let size = format.texel_size() as u8;
        let bits = format.channel_bits();
        let channel = |bits: u8| match format.numeric() {
            Numeric::Float => Scalar::new(Kind::Float, bits / 8),
            Numeric::Sint | Numeric::Snorm | Numeric::Sscaled => Scalar::new(Kind::Int, bits / 8),
            _ => Scalar::new(Kind::Uint, bits / 8),
        };
        let scalars = match bits {
            _ if name.contains("PACK") || bits[0] == 24 => {
                vec![Scalar::new(Kind::Uint, size)]
            }
            &[depth, _] if format.is_depth() => vec![channel(depth), Scalar::new(Kind::Uint, 1)],
            _ => bits.iter().map(|&bits| channel(bits)).collect(),
        };
        Element::of_channels(&scalars, size.into(), Some(format))
    }

    fn of_channels(scalars: &[Scalar], stride: u64, format: Option<Format>) -> Element {
        let first = u64::from(scalars[0].bytes);
        let leaf = |(&scalar, component): (_, u8)| Leaf {
            offset: u64::from(component) * first,
            scalar,
            component,
        };
        Element {
            leaves: scalars.iter().zip(0..).map(leaf).collect(),
            size: stride,
            alignment: first,
            stride,
            format,
        }
    }

    /// That of a format with Vulkan's name. One of 64 bits makes a buffer or an attribute, and no image.
    pub(crate) fn named(name: &str) -> Option<Element> {
        if let Some(format) = Format::from_vulkan_name(name) {
            return Some(Element::of_texel(format, name));
        }
        let (channels, numeric) = name.split_once('_')?;
        let count = ["R64", "R64G64", "R64G64B64", "R64G64B64A64"]
            .iter()
            .position(|it| *it == channels)?
            + 1;
        let kinds = [
            ("SINT", Kind::Int),
            ("UINT", Kind::Uint),
            ("SFLOAT", Kind::Float),
        ];
        let scalar = Scalar::new(kinds.iter().find(|it| it.0 == numeric)?.1, 8);
        Some(Element::of_channels(
            &vec![scalar; count],
            8 * count as u64,
            None,
        ))
    }

    /// The same, with the stride that it has in an array.
    pub(crate) fn in_array(mut self, layout: Layout) -> Element {
        self.alignment = layout.of_aggregate(self.alignment);
        self.stride = self.stride.next_multiple_of(self.alignment);
        self
    }

    /// The leaf of the value with this index in a list, with its offset from the list's start.
    pub(crate) fn leaf(&self, index: usize) -> Leaf {
        let count = self.leaves.len();
        let leaf = self.leaves[index % count];
        Leaf {
            offset: (index / count) as u64 * self.stride + leaf.offset,
            ..leaf
        }
    }

    /// The bytes up to the end of the last of so many values.
    pub(crate) fn extent(&self, values: usize) -> u64 {
        let last = values.saturating_sub(self.leaves.len())..values;
        let ends = last
            .map(|index| self.leaf(index))
            .map(|it| it.offset + u64::from(it.scalar.bytes));
        ends.max().unwrap_or(0)
    }

    /// Takes values until the end of the line.
    pub(crate) fn read_line(&self, words: &mut Words<'_>, literals: Literals) -> Parsed<Vec<u64>> {
        let mut values = Vec::new();
        while values.is_empty() || !words.is_at_end_of_line() {
            values.push(self.leaf(values.len()).scalar.read(words, literals)?);
        }
        Ok(values)
    }

    /// Likewise those of a check. Where order counts, an integer must have its type's signedness.
    pub(crate) fn read_expected(
        &self,
        words: &mut Words<'_>,
        literals: Literals,
        rule: Rule,
    ) -> Parsed<Vec<u64>> {
        let mut start = *words;
        let literals = match (literals, rule) {
            (Literals::Amber, Rule::Near(_)) => Literals::Nearest,
            _ => literals,
        };
        let values = self.read_line(words, literals)?;
        if !matches!(
            rule,
            Rule::Compare(Comparison::Equal | Comparison::NotEqual)
        ) {
            for (index, &bits) in values.iter().enumerate() {
                let scalar = self.leaf(index).scalar;
                let is_kept = |word| {
                    scalar.kind == Kind::Float || scalar.number(word) == Some(scalar.decode(bits))
                };
                start.take("a value that the type can hold", |word| {
                    is_kept(word).then_some(())
                })?;
            }
        }
        Ok(values)
    }

    /// Whether it is a texel, or a vector of 64-bit numbers.
    pub(crate) fn is_attribute(&self) -> bool {
        let is_wide = |(leaf, index): (&Leaf, u8)| {
            (leaf.scalar.bytes, leaf.component, leaf.offset) == (8, index, 8 * u64::from(index))
        };
        self.format.map_or_else(
            || self.leaves.iter().zip(0..).all(is_wide),
            Format::is_color,
        )
    }

    /// Writes a list of values to the start of `bytes`, and leaves the padding alone.
    pub(crate) fn store(&self, values: impl IntoIterator<Item = u64>, bytes: &mut [u8]) {
        for (index, bits) in values.into_iter().enumerate() {
            let Leaf { offset, scalar, .. } = self.leaf(index);
            let size = usize::from(scalar.bytes);
            bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }
}
