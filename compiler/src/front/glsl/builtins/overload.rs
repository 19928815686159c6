//! The overloads of built-in functions, and their lookup by name.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::availability::{When, since, with};
use super::table::{FUNCTIONS, Row};
use super::textures::{self, Family, Lookup};
use crate::front::glsl::dialect::{Dialect, NEVER};
use crate::front::glsl::extensions::Extension::*;
use crate::front::glsl::types::Type;
use crate::front::num::{Num, Nums, Tensor};
use crate::interface::reflection::ScalarType;
use crate::ir::{Effect, IntrinsicKind, Op};

/// One signature of a built-in function.
#[derive(Debug)]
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
    /// A vote or a broadcast of each component, across the subgroup.
    Across(IntrinsicKind),
    /// An intrinsic that gives a low and a high word, which are a `uvec2` or one `uint64_t`.
    Words(IntrinsicKind),
    /// A function of a sampler or image.
    Lookup(Lookup),
    /// `ftransform`.
    FixedTransform,
}

impl Overload {
    /// An overload that exists when `when` holds and the dialect has all its types.
    pub(super) fn new(params: Vec<Param>, result: Type, expansion: Expansion, when: When) -> Self {
        let types = || {
            let all = params.iter().map(|param| param.ty).chain([result]);
            all.filter_map(Type::numeric)
        };
        let has = |scalar| types().any(|ty| ty.scalar == scalar);
        let implied = [
            (has(ScalarType::Uint), since(130, 300, &[EXT_gpu_shader4])),
            (
                has(ScalarType::Double),
                since(400, NEVER, &[ARB_gpu_shader_fp64]),
            ),
            (
                has(ScalarType::Int64) || has(ScalarType::Uint64),
                with(&[ARB_gpu_shader_int64]),
            ),
            (
                types().any(|ty| ty.is_matrix() && ty.columns != ty.rows),
                since(120, 300, &[]),
            ),
        ];
        let implied = implied.into_iter().filter(|row| row.0).map(|row| row.1);
        Overload {
            conditions: [when].into_iter().chain(implied).collect(),
            replaced: None,
            params,
            result,
            expansion,
        }
    }

    pub(super) fn unless(self, replaced: Option<When>) -> Self {
        Overload { replaced, ..self }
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

    /// Whether it reads, and whether it writes, the texels of its image argument.
    pub(crate) fn image_access(&self) -> (bool, bool) {
        let Expansion::Lookup(Lookup { kind, .. }) = self.expansion else {
            return (false, false);
        };
        let writes = kind.effect() == Effect::Writes;
        let reads =
            kind == IntrinsicKind::ImageLoad || (writes && kind != IntrinsicKind::ImageStore);
        (reads, writes)
    }
}

/// Where the overloads of one name come from.
#[derive(Default)]
struct Entry {
    rows: Vec<&'static Row>,
    families: Vec<Family>,
    overloads: OnceLock<Vec<Overload>>,
}

static ENTRIES: LazyLock<FxHashMap<Cow<'static, str>, Entry>> = LazyLock::new(|| {
    let mut entries = FxHashMap::<_, Entry>::default();
    for row in FUNCTIONS {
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

/// Every overload of the built-in function of this name, in any dialect.
pub(crate) fn overloads(name: &str) -> &'static [Overload] {
    let Some(entry) = ENTRIES.get(name) else {
        return &[];
    };
    entry.overloads.get_or_init(|| {
        let mut all = Vec::new();
        entry
            .rows
            .iter()
            .for_each(|row| row.add_overloads(&mut all));
        entry
            .families
            .iter()
            .for_each(|family| family.add_overloads(&mut all));
        all
    })
}

#[cfg(test)]
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    ENTRIES.keys().map(|name| &**name)
}
