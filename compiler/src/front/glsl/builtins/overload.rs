//! The overloads of built-in functions, and their lookup by name.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::availability::{When, when};
use super::table::Row;
use super::textures::{self, Family, Lookup};
use super::{subgroups, table};
use crate::front::glsl::dialect::Dialect;
use crate::front::glsl::features;
use crate::front::glsl::types::Type;
use crate::front::num::{Num, Nums, Tensor};
use crate::interface::reflection::ScalarType;
use crate::ir::{IntrinsicKind, Op};

/// One signature of a built-in function.
#[derive(Clone, Debug)]
pub(crate) struct Overload {
    pub(crate) params: Vec<Param>,
    pub(crate) result: Type,
    pub(crate) expansion: Expansion,
    /// All of them must hold.
    conditions: Vec<When>,
    /// Where this holds, a more liberal overload with the same types takes its place.
    replaced: Option<When>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Param {
    pub(crate) ty: Type,
    pub(crate) mode: ParamMode,
}

/// What a parameter asks of its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParamMode {
    In,
    Out,
    /// A constant expression.
    Const,
    /// A buffer or shared variable, which is not converted.
    Memory,
    /// An input of the fragment stage, or a part of one.
    Interpolant,
    /// A constant power of two.
    Cluster,
    /// One of the constants that make up an [`Ordering`](super::Ordering).
    Ordering,
}

/// Whose data a subgroup's operation combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scan {
    /// That of all invocations.
    Total,
    /// That of the invocations up to and with one's own.
    Inclusive,
    /// That of those before one's own.
    Exclusive,
}

/// How a call becomes IR.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Expansion {
    /// One operation for each component. Here and below, a scalar argument serves every component.
    Op(Op),
    /// The same, on the magnitude of the argument under `force-abs-sqrt`.
    Root(Op),
    /// A formula for each component.
    Each(for<'a> fn(&[Num<'a>]) -> Num<'a>),
    /// A formula for each component that gives two values: first the result, unless that is
    /// `void`, and then the `out` parameters.
    Pair(for<'a> fn(&[Num<'a>]) -> [Num<'a>; 2]),
    /// A formula on whole arguments.
    Whole(for<'a> fn(&[Tensor<'a>]) -> Nums<'a>),
    /// Zeros, which is all that the noise functions are since GLSL 4.40.
    Zero,
    /// The derivative of each component.
    Derivative(IntrinsicKind),
    /// The sum of the magnitudes of two derivatives.
    Width(IntrinsicKind, IntrinsicKind),
    Interpolate,
    /// An atomic on a variable or a counter. The emitter picks the form for its type.
    Atomic(IntrinsicKind),
    /// Adds a constant to a counter, and gives the old value, or the new one if it went down.
    Count(i32),
    /// Subtracts from a counter.
    CountDown,
    /// A barrier, or the end of a vertex or primitive.
    Signal(IntrinsicKind),
    /// A barrier that is all in its [`Ordering`](super::Ordering).
    OrderedBarrier,
    /// One intrinsic on whole arguments: the data, and then the number of an invocation.
    Intrinsic(IntrinsicKind, Scan),
    /// Reads each component from another invocation of the subgroup.
    Across(IntrinsicKind),
    /// The same within a quad, in a direction.
    Swap(u32),
    /// Combines each component across the subgroup. The emitter picks the form for its type.
    Reduce(IntrinsicKind, Scan),
    /// Whether the whole subgroup has the same value.
    AllEqual,
    /// An intrinsic that gives a low and a high word, which are a `uvec2` or one `uint64_t`.
    Words(IntrinsicKind),
    /// A function of a sampler or image.
    Lookup(Lookup),
    /// `ftransform`.
    FixedTransform,
}

impl Expansion {
    /// Which atomic it is, of a variable, a counter or an image.
    pub(crate) fn atomic(self) -> Option<IntrinsicKind> {
        match self {
            Expansion::Atomic(kind) | Expansion::Lookup(Lookup { kind, .. }) => {
                kind.is_atomic().then_some(kind)
            }
            _ => None,
        }
    }

    /// Whether its first argument goes from one invocation to others.
    pub(crate) fn shares_data(self) -> bool {
        use Expansion::{Across, AllEqual, Reduce, Swap};
        matches!(self, Across(_) | Swap(_) | Reduce(..) | AllEqual)
    }
}

impl Overload {
    /// An overload that exists when `condition` holds and the dialect has all its types.
    pub(super) fn new(
        params: Vec<Param>,
        result: Type,
        expansion: Expansion,
        condition: When,
    ) -> Self {
        use ScalarType::*;
        let types = params.iter().map(|param| param.ty).chain([result]);
        let mut implied = Vec::new();
        for ty in types.filter_map(Type::numeric) {
            let for_scalar = match ty.scalar {
                Bool | Int | Float => None,
                Uint => Some(features::INTEGERS),
                Double => Some(features::DOUBLES),
                Int64 | Uint64 => Some(features::INT64),
                Int8 | Uint8 => Some(features::INT8),
                Int16 | Uint16 => Some(features::INT16),
                Float16 => Some(features::FLOAT16),
            };
            let is_oblong = ty.is_matrix() && ty.columns != ty.rows;
            let for_shape = is_oblong.then_some(features::GLSL_120);
            for feature in for_scalar.into_iter().chain(for_shape) {
                if !implied.contains(&feature) {
                    implied.push(feature);
                }
            }
        }
        let implied = implied.into_iter().map(when);
        Overload {
            conditions: [condition].into_iter().chain(implied).collect(),
            replaced: None,
            params,
            result,
            expansion,
        }
    }

    pub(super) fn unless(self, replaced: Option<When>) -> Self {
        Overload { replaced, ..self }
    }

    /// The same with a scope and semantics, if it is an atomic of a variable or an image.
    fn ordered(&self) -> Option<Overload> {
        let count = match self.expansion.atomic()? {
            _ if self.params[0].ty == Type::AtomicUint => return None,
            IntrinsicKind::AtomicCompareSwap => 5,
            _ => 3,
        };
        let (ty, mode) = (Type::INT, ParamMode::Ordering);
        let mut ordered = self.clone();
        ordered.params.extend(vec![Param { ty, mode }; count]);
        ordered.conditions.push(when(features::MEMORY_SCOPES));
        Some(ordered)
    }

    /// Whether it exists only in the form that has a scope and semantics.
    fn needs_ordering(&self) -> bool {
        use IntrinsicKind::{AtomicLoad, AtomicStore};
        matches!(self.expansion.atomic(), Some(AtomicLoad | AtomicStore))
    }

    pub(crate) fn is_available(&self, dialect: &Dialect) -> bool {
        self.conditions.iter().all(|when| when.holds(dialect))
            && !self.replaced.is_some_and(|when| when.holds(dialect))
    }

    /// Whether a call with constant arguments is a constant expression.
    pub(crate) fn is_constant(&self) -> bool {
        use Expansion::{Derivative, Each, Op, Root, Whole, Width};
        matches!(
            self.expansion,
            Op(_) | Root(_) | Each(_) | Whole(_) | Derivative(_) | Width(..)
        )
    }

    /// Whether it reads, and whether it writes, its image's texels or its variable in memory.
    pub(crate) fn access(&self) -> (bool, bool) {
        use IntrinsicKind::{AtomicLoad, AtomicStore, ImageLoad, ImageStore};
        match self.expansion {
            Expansion::Atomic(kind) | Expansion::Lookup(Lookup { kind, .. }) => match kind {
                ImageLoad | AtomicLoad => (true, false),
                ImageStore | AtomicStore => (false, true),
                _ => (kind.is_atomic(), kind.is_atomic()),
            },
            _ => (false, false),
        }
    }
}

/// Where the overloads of one name come from.
#[derive(Default)]
struct Entry {
    rows: Vec<&'static Row>,
    families: Vec<Family>,
    /// Without the small types, and with them. They double the overloads, and few shaders have any.
    overloads: [OnceLock<Vec<Overload>>; 2],
}

static ENTRIES: LazyLock<FxHashMap<Cow<'static, str>, Entry>> = LazyLock::new(|| {
    let mut entries = FxHashMap::<_, Entry>::default();
    for row in table::FUNCTIONS.iter().chain(subgroups::FUNCTIONS) {
        entries.entry(row.name().into()).or_default().rows.push(row);
    }
    for (name, family) in textures::families() {
        entries
            .entry(name.into())
            .or_default()
            .families
            .push(family);
    }
    entries
});

/// Whether any dialect has a built-in function of this name.
pub(crate) fn is_function(name: &str) -> bool {
    ENTRIES.contains_key(name)
}

/// The overloads of the built-in function of this name, among which are all that a dialect has.
pub(crate) fn overloads(name: &str, dialect: &Dialect) -> &'static [Overload] {
    let Some(entry) = ENTRIES.get(name) else {
        return &[];
    };
    let has_small_types = dialect.supports(features::SMALL_ARITHMETIC);
    entry.overloads[usize::from(has_small_types)].get_or_init(|| {
        let mut all = Vec::new();
        for row in &entry.rows {
            row.add_overloads(has_small_types, &mut all);
        }
        for family in &entry.families {
            family.add_overloads(&mut all);
        }
        let ordered: Vec<_> = all.iter().filter_map(Overload::ordered).collect();
        all.retain(|overload| !overload.needs_ordering());
        all.extend(ordered);
        all
    })
}

#[cfg(test)]
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    ENTRIES.keys().map(|name| &**name)
}
