//! What a program for Vulkan means to GL's scripts, whether it comes as GLSL or as SPIR-V.

use crate::interface::reflection::ScalarType;
use crate::limits;

/// The resources that are numbered together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ResourceClass {
    Texture,
    Image,
    StorageBlock,
    /// No script names one by its number.
    UniformBlock,
}

/// A resource as one stage declares it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Declared {
    pub(crate) class: ResourceClass,
    pub(crate) set: u32,
    pub(crate) binding: Option<u32>,
    pub(crate) elements: u32,
}

/// The GL binding point or unit of each resource.
///
/// In the order of sets and bindings, each keeps its binding if that is above the numbers of its
/// class so far, and within GL's limit. Otherwise it takes the next number.
pub(crate) fn gl_numbers(all: &[Declared]) -> Vec<u32> {
    let mut sorted: Vec<(&Declared, usize)> = all.iter().zip(0..).collect();
    sorted.sort();
    let mut numbers = vec![0; all.len()];
    for same_class in sorted.chunk_by(|a, b| a.0.class == b.0.class) {
        let limit = match same_class[0].0.class {
            ResourceClass::Texture => limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS,
            ResourceClass::Image => limits::MAX_IMAGE_UNITS,
            ResourceClass::StorageBlock => limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
            ResourceClass::UniformBlock => 0,
        };
        let address = |it: &Declared| it.binding.map(|binding| (it.set, binding));
        let mut next = 0_u32;
        for aliases in
            same_class.chunk_by(|a, b| a.0.binding.is_some() && address(a.0) == address(b.0))
        {
            let (longest, _) = aliases[aliases.len() - 1];
            let end = |first: u32| first.saturating_add(longest.elements);
            let fits = |&own: &u32| own >= next && end(own) <= limit.cast_unsigned();
            let number = longest.binding.filter(fits).unwrap_or(next);
            aliases.iter().for_each(|alias| numbers[alias.1] = number);
            next = end(number);
        }
    }
    numbers
}

/// Every whole number up to this one is a double, and no other is rounded to one of them.
const EXACT: f64 = ((1_u64 << f64::MANTISSA_DIGITS) - 1) as f64;

/// The bits of a specialisation constant, if its type has this value.
pub(crate) fn constant_bits(scalar: ScalarType, value: f64) -> Option<u64> {
    let within = |least: f64, most: f64| value.fract() == 0.0 && (least..=most).contains(&value);
    match scalar {
        ScalarType::Float => Some((value as f32).to_bits().into()),
        ScalarType::Double => Some(value.to_bits()),
        ScalarType::Bool => within(0.0, 1.0).then_some(value as u64),
        ScalarType::Int => {
            within(i32::MIN.into(), i32::MAX.into()).then_some((value as i32 as u32).into())
        }
        ScalarType::Uint => within(0.0, u32::MAX.into()).then_some(value as u64),
        ScalarType::Int64 => within(-EXACT, EXACT).then_some(value as i64 as u64),
        ScalarType::Uint64 => within(0.0, EXACT).then_some(value as u64),
    }
}
