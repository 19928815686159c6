//! GLSL types.
//!
//! A [`Type`] is a small value that is compared with `==`. Scalars, vectors, matrices and opaque
//! types describe themselves, so tables can name them in constants. Arrays and structs are
//! interned in the program's [`Types`]: two structs with the same name and fields are one type,
//! whichever units declared them.

use std::fmt::Write;
use std::ops::Index;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::names::{Names, Symbol};
use crate::interface::reflection::{Dimension, NumericType, ScalarType, TextureType};

impl ScalarType {
    pub(crate) const fn is_integer(self) -> bool {
        self.ir_type().is_int()
    }

    pub(crate) const fn is_float(self) -> bool {
        self.ir_type().is_float()
    }
}

impl NumericType {
    pub(crate) const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub(crate) const fn is_vector(self) -> bool {
        self.rows > 1 && self.columns == 1
    }

    pub(crate) const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// The same shape with other components.
    pub(crate) const fn with_scalar(self, scalar: ScalarType) -> Type {
        Type::Numeric(NumericType { scalar, ..self })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArrayId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StructId(u32);

/// Each declaration of a `buffer_reference` block makes a type of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReferenceId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Numeric(NumericType),
    Sampler(TextureType),
    Image(TextureType),
    /// Vulkan's `texture2D` and its like.
    Texture(TextureType),
    /// Vulkan's `sampler` or `samplerShadow`.
    SamplerState {
        shadow: bool,
    },
    /// Vulkan's `subpassInput` and its like.
    Attachment(TextureType),
    /// The address of a block. The unit that declares it knows the block's members.
    Reference(ReferenceId),
    AtomicUint,
    /// The subroutine type of this name.
    Subroutine(Symbol),
    Array(ArrayId),
    /// A struct, or the contents of an interface block.
    Struct(StructId),
}

impl Type {
    pub(crate) const BOOL: Type = Type::scalar(ScalarType::Bool);
    pub(crate) const INT: Type = Type::scalar(ScalarType::Int);
    pub(crate) const UINT: Type = Type::scalar(ScalarType::Uint);
    pub(crate) const FLOAT: Type = Type::scalar(ScalarType::Float);
    pub(crate) const UINT64: Type = Type::scalar(ScalarType::Uint64);
    /// `ivec2[4]`, the one array that a built-in function takes. Every [`Types`] starts with it.
    pub(crate) const GATHER_OFFSETS: Type = Type::Array(ArrayId(0));

    pub(crate) const fn scalar(scalar: ScalarType) -> Type {
        Type::matrix(scalar, 1, 1)
    }

    /// A vector, or a scalar when `size` is 1.
    pub(crate) const fn vector(scalar: ScalarType, size: u8) -> Type {
        Type::matrix(scalar, 1, size)
    }

    pub(crate) const fn matrix(scalar: ScalarType, columns: u8, rows: u8) -> Type {
        Type::Numeric(NumericType {
            scalar,
            columns,
            rows,
        })
    }

    pub(crate) const fn numeric(self) -> Option<NumericType> {
        match self {
            Type::Numeric(numeric) => Some(numeric),
            _ => None,
        }
    }

    /// The numbers that stand for a value: its own, or the one of an address.
    pub(crate) const fn as_numbers(self) -> Option<NumericType> {
        match self {
            Type::Reference(_) => Type::UINT64.numeric(),
            _ => self.numeric(),
        }
    }

    pub(crate) const fn is_reference(self) -> bool {
        matches!(self, Type::Reference(_))
    }

    pub(crate) const fn is_opaque(self) -> bool {
        matches!(
            self,
            Type::Sampler(_)
                | Type::Image(_)
                | Type::Texture(_)
                | Type::SamplerState { .. }
                | Type::Attachment(_)
                | Type::AtomicUint
                | Type::Subroutine(_)
        )
    }

    /// Whether its value picks a descriptor. That of a subroutine uniform is a plain number.
    pub(crate) fn is_resource(self) -> bool {
        self.is_opaque() && !matches!(self, Type::Subroutine(_))
    }

    pub(crate) const fn is_array(self) -> bool {
        matches!(self, Type::Array(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArrayType {
    pub(crate) element: Type,
    /// `None` while the size is open: the linker settles it, or, for the last member of a
    /// storage block, the buffer does. Only an outermost dimension stays open.
    pub(crate) length: Option<u32>,
    /// Present if `length` is the value of a specialisation constant.
    pub(crate) specialized: Option<SpecializedLength>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SpecializedLength {
    /// The constant's place among its unit's scalars. Arrays are of one type only if the very same
    /// constant sizes them.
    pub(crate) scalar: u32,
    /// The length if no constant is given a value, by which a block is laid out.
    pub(crate) default: u32,
    /// Whether the constant has an id of its own, and is not computed from others.
    pub(crate) has_id: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub(crate) name: Symbol,
    pub(crate) ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StructType {
    /// The empty string for an anonymous struct.
    pub(crate) name: Symbol,
    pub(crate) fields: Rc<[Field]>,
}

/// The kinds of leaf that occur somewhere within a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contents(u16);

impl Contents {
    pub(crate) const NONE: Contents = Contents(0);
    pub(crate) const BOOL: Contents = Contents(1);
    pub(crate) const INTEGER: Contents = Contents(1 << 1);
    pub(crate) const WIDE: Contents = Contents(1 << 2);
    pub(crate) const MATRIX: Contents = Contents(1 << 3);
    pub(crate) const SAMPLER: Contents = Contents(1 << 4);
    pub(crate) const IMAGE: Contents = Contents(1 << 5);
    pub(crate) const ATOMIC: Contents = Contents(1 << 6);
    pub(crate) const SUBROUTINE: Contents = Contents(1 << 7);
    pub(crate) const ARRAY: Contents = Contents(1 << 8);
    pub(crate) const OPEN_ARRAY: Contents = Contents(1 << 9);
    pub(crate) const STRUCT: Contents = Contents(1 << 10);
    pub(crate) const SPECIALIZED_ARRAY: Contents = Contents(1 << 11);
    pub(crate) const REFERENCE: Contents = Contents(1 << 12);
    pub(crate) const INT8: Contents = Contents(1 << 13);
    pub(crate) const INT16: Contents = Contents(1 << 14);
    pub(crate) const FLOAT16: Contents = Contents(1 << 15);
    pub(crate) const SMALL: Contents = Self::INT8.or(Self::INT16).or(Self::FLOAT16);
    pub(crate) const OPAQUE: Contents = Self::SAMPLER
        .or(Self::IMAGE)
        .or(Self::ATOMIC)
        .or(Self::SUBROUTINE);

    pub(crate) const fn or(self, other: Contents) -> Contents {
        Contents(self.0 | other.0)
    }

    const fn only_if(self, condition: bool) -> Contents {
        if condition { self } else { Contents::NONE }
    }

    const fn of_numbers(ty: NumericType) -> Contents {
        Self::of_scalar(ty.scalar).or(Self::MATRIX.only_if(ty.is_matrix()))
    }

    const fn of_scalar(scalar: ScalarType) -> Contents {
        use ScalarType::*;
        match scalar {
            Float => Self::NONE,
            Bool => Self::BOOL,
            Int | Uint => Self::INTEGER,
            Int8 | Uint8 => Self::INTEGER.or(Self::INT8),
            Int16 | Uint16 => Self::INTEGER.or(Self::INT16),
            Int64 | Uint64 => Self::INTEGER.or(Self::WIDE),
            Float16 => Self::FLOAT16,
            Double => Self::WIDE,
        }
    }
}

/// Facts about a whole type. They are kept because a struct that holds two of the struct before
/// it doubles the cost of a walk with each declaration.
#[derive(Clone, Copy, Debug)]
struct Summary {
    components: u32,
    depth: u32,
    members: u32,
    contents: Contents,
}

/// Spares each use of a field a walk through those before it.
#[derive(Debug, Default)]
struct FieldIndex {
    positions: FxHashMap<Symbol, u32>,
    /// The scalars before each field.
    offsets: Vec<u32>,
}

/// The arrays and structs of one program: `types[array_id]`, `types[struct_id]`.
#[derive(Debug)]
pub(crate) struct Types {
    arrays: Vec<(ArrayType, Summary)>,
    structs: Vec<(StructType, Summary, FieldIndex)>,
    array_ids: FxHashMap<ArrayType, ArrayId>,
    struct_ids: FxHashMap<StructType, StructId>,
    /// The name of each reference type.
    references: Vec<Symbol>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Types {
            arrays: Vec::new(),
            structs: Vec::new(),
            array_ids: FxHashMap::default(),
            struct_ids: FxHashMap::default(),
            references: Vec::new(),
        };
        let offsets = types.array(Type::vector(ScalarType::Int, 2), Some(4));
        debug_assert_eq!(offsets, Type::GATHER_OFFSETS);
        types
    }
}

impl Types {
    pub(crate) fn array(&mut self, element: Type, length: Option<u32>) -> Type {
        self.intern_array(ArrayType {
            element,
            length,
            specialized: None,
        })
    }

    pub(crate) fn intern_array(&mut self, array: ArrayType) -> Type {
        let inner = self.summary(array.element);
        let id = self.array_ids.entry(array).or_insert_with(|| {
            let own = Contents::ARRAY
                .or(Contents::OPEN_ARRAY.only_if(array.length.is_none()))
                .or(Contents::SPECIALIZED_ARRAY.only_if(array.specialized.is_some()));
            let summary = Summary {
                components: inner.components.saturating_mul(array.length.unwrap_or(0)),
                depth: inner.depth + 1,
                members: inner.members,
                contents: inner.contents.or(own),
            };
            self.arrays.push((array, summary));
            ArrayId(self.arrays.len() as u32 - 1)
        });
        Type::Array(*id)
    }

    pub(crate) fn structure(&mut self, name: Symbol, fields: &[Field]) -> Type {
        let mut summary = Summary {
            components: 0,
            depth: 1,
            members: 0,
            contents: Contents::STRUCT,
        };
        let mut index = FieldIndex::default();
        for (position, field) in (0..).zip(fields) {
            index.positions.entry(field.name).or_insert(position);
            index.offsets.push(summary.components);
            let inner = self.summary(field.ty);
            summary.components = summary.components.saturating_add(inner.components);
            summary.depth = summary.depth.max(inner.depth + 1);
            summary.members = summary.members.saturating_add(inner.members + 1);
            summary.contents = summary.contents.or(inner.contents);
        }
        let fields = fields.into();
        let entry = self.struct_ids.entry(StructType { name, fields });
        let id = entry.or_insert_with_key(|key| {
            self.structs.push((key.clone(), summary, index));
            StructId(self.structs.len() as u32 - 1)
        });
        Type::Struct(*id)
    }

    pub(crate) fn new_reference(&mut self, name: Symbol) -> ReferenceId {
        self.references.push(name);
        ReferenceId(self.references.len() as u32 - 1)
    }

    pub(crate) fn as_array(&self, ty: Type) -> Option<ArrayType> {
        match ty {
            Type::Array(id) => Some(self[id]),
            _ => None,
        }
    }

    /// The fields of a struct; none for any other type.
    pub(crate) fn fields(&self, ty: Type) -> &[Field] {
        match ty {
            Type::Struct(id) => &self[id].fields,
            _ => &[],
        }
    }

    /// The position of a struct's field.
    pub(crate) fn field_named(&self, ty: Type, name: Symbol) -> Option<u32> {
        let Type::Struct(id) = ty else { return None };
        self.structs[id.0 as usize].2.positions.get(&name).copied()
    }

    /// The scalars before a field, element, column or component.
    pub(crate) fn components_before(&self, ty: Type, part: u32) -> u32 {
        match (ty, self.element(ty)) {
            (Type::Struct(id), _) => self.structs[id.0 as usize].2.offsets[part as usize],
            (_, element) => part.wrapping_mul(element.map_or(0, |it| self.components(it))),
        }
    }

    /// The type with every outer array dimension removed.
    pub(crate) fn innermost(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self[id].element;
        }
        ty
    }

    /// What `[]` yields: an array's element, a matrix's column or a vector's component.
    pub(crate) fn element(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Array(id) => Some(self[id].element),
            Type::Numeric(n) if n.is_matrix() => Some(Type::vector(n.scalar, n.rows)),
            Type::Numeric(n) if n.is_vector() => Some(Type::scalar(n.scalar)),
            _ => None,
        }
    }

    /// The scalars in a value, saturating. An opaque type counts one, an open array none.
    #[inline]
    pub(crate) fn components(&self, ty: Type) -> u32 {
        ty.numeric()
            .map_or_else(|| self.summary(ty).components, NumericType::components)
    }

    /// The bytes of a value's scalars, without any padding, saturating.
    pub(crate) fn packed_size(&self, ty: Type) -> u32 {
        match (ty, self.as_array(ty)) {
            (_, Some(array)) => self
                .packed_size(array.element)
                .saturating_mul(array.length.unwrap_or(0)),
            (Type::Struct(_), _) => {
                let sizes = self.fields(ty).iter().map(|it| self.packed_size(it.ty));
                sizes.fold(0, u32::saturating_add)
            }
            _ => ty
                .as_numbers()
                .map_or(0, |it| it.components() * it.scalar.size()),
        }
    }

    /// How many arrays and structs enclose the deepest leaf.
    pub(crate) fn depth(&self, ty: Type) -> u32 {
        self.summary(ty).depth
    }

    /// The members of a struct with those of all structs in it. An array counts as one element.
    pub(crate) fn nested_members(&self, ty: Type) -> u32 {
        self.summary(ty).members
    }

    /// Whether any of `wanted` occurs in the type, or is the type.
    #[inline(always)]
    pub(crate) fn contains(&self, ty: Type, wanted: Contents) -> bool {
        let contents = ty
            .numeric()
            .map_or_else(|| self.summary(ty).contents, Contents::of_numbers);
        contents.0 & wanted.0 != 0
    }

    fn summary(&self, ty: Type) -> Summary {
        let (components, contents) = match ty {
            Type::Array(id) => return self.arrays[id.0 as usize].1,
            Type::Struct(id) => return self.structs[id.0 as usize].1,
            Type::Void => (0, Contents::NONE),
            Type::Sampler(_)
            | Type::Texture(_)
            | Type::SamplerState { .. }
            | Type::Attachment(_) => (1, Contents::SAMPLER),
            Type::Image(_) => (1, Contents::IMAGE),
            Type::AtomicUint => (1, Contents::ATOMIC),
            Type::Subroutine(_) => (1, Contents::SUBROUTINE),
            Type::Reference(_) => (
                1,
                Contents::of_scalar(ScalarType::Uint64).or(Contents::REFERENCE),
            ),
            Type::Numeric(n) => (n.components(), Contents::of_numbers(n)),
        };
        Summary {
            components,
            depth: 0,
            members: 0,
            contents,
        }
    }

    /// The type as GLSL spells it.
    pub(crate) fn name(&self, ty: Type, names: &Names) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Numeric(numeric) => numeric.to_string(),
            Type::Sampler(texture) => texture_name("sampler", texture),
            Type::Image(texture) => texture_name("image", texture),
            Type::Texture(texture) => texture_name("texture", texture),
            Type::SamplerState { shadow: false } => "sampler".into(),
            Type::SamplerState { shadow: true } => "samplerShadow".into(),
            Type::Attachment(texture) => texture_name("subpassInput", texture).replace("2D", ""),
            Type::Reference(id) => names[self.references[id.0 as usize]].into(),
            Type::AtomicUint => "atomic_uint".into(),
            Type::Subroutine(name) => names[name].into(),
            Type::Struct(id) => match &names[self[id].name] {
                "" => "struct {...}".into(),
                name => name.into(),
            },
            Type::Array(_) => {
                let mut name = self.name(self.innermost(ty), names);
                let mut rest = ty;
                while let Some(array) = self.as_array(rest) {
                    let length = match (array.length, array.specialized) {
                        (_, Some(_)) => "specialised".to_owned(),
                        (Some(length), None) => length.to_string(),
                        (None, None) => String::new(),
                    };
                    let _ = write!(name, "[{length}]");
                    rest = array.element;
                }
                name
            }
        }
    }
}

fn texture_name(kind: &str, texture: TextureType) -> String {
    let prefix = match texture.texel {
        ScalarType::Int => "i",
        ScalarType::Uint => "u",
        _ => "",
    };
    let dimension = match texture.dimension {
        Dimension::D1 => "1D",
        Dimension::D2 => "2D",
        Dimension::D3 => "3D",
        Dimension::Cube => "Cube",
        Dimension::Rect => "2DRect",
        Dimension::Buffer => "Buffer",
    };
    let samples = if texture.multisampled { "MS" } else { "" };
    let array = if texture.arrayed { "Array" } else { "" };
    let shadow = if texture.shadow { "Shadow" } else { "" };
    format!("{prefix}{kind}{dimension}{samples}{array}{shadow}")
}

impl Index<ArrayId> for Types {
    type Output = ArrayType;

    fn index(&self, id: ArrayId) -> &ArrayType {
        &self.arrays[id.0 as usize].0
    }
}

impl Index<StructId> for Types {
    type Output = StructType;

    fn index(&self, id: StructId) -> &StructType {
        &self.structs[id.0 as usize].0
    }
}
