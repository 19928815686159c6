//! How exactly floats are computed: float controls, rounding modes and relaxed precision.

use snout_spirv::{Id, Instruction, Scalar, ScalarKind};
use spirv::{Decoration, ExecutionMode, FPRoundingMode, Op as Sp};

use super::Reader;
use super::items::Root;
use super::rules::Reading;
use crate::error::SpirvFeature;
use crate::front::integers::reinterpret;
use crate::front::num::Num;
use crate::front::spirv::module::Module;
use crate::front::spirv::{Result, unsupported};
use crate::interface::reflection::ScalarType;
use crate::ir::Value;

/// The widths of the floats for which some control rules out rewrites that may change a result.
pub(super) fn exact_widths(module: &Module<'_>) -> Vec<u32> {
    use ExecutionMode::{
        DenormPreserve, FPFastMathDefault, RoundingModeRTE, SignedZeroInfNanPreserve,
    };
    let width = |it: &snout_spirv::Mode<'_>| match (it.mode, it.operands) {
        (DenormPreserve | RoundingModeRTE | SignedZeroInfNanPreserve, &[width]) => Some(width),
        (FPFastMathDefault, &[ty, _]) => Some(module.ty(ty).scalar?.bits.into()),
        _ => None,
    };
    let mut widths: Vec<u32> = module.modes(&module.entry).filter_map(width).collect();
    widths.sort_unstable();
    widths.dedup();
    widths
}

impl<'m> Reader<'m> {
    /// The result `id` of an instruction that gives numbers, as exact as its decorations say.
    pub(super) fn with_precision(
        &mut self,
        ty: Id,
        id: Id,
        it: Instruction<'m>,
    ) -> Result<Vec<Value>> {
        let has = |decoration| self.module.has_decoration(id, decoration);
        let width = self.float_width(ty);
        // What is no float may still come from floats, and a conversion has two widths.
        let is_controlled = match width.filter(|_| it.op != Sp::FConvert) {
            Some(width) => self.exact_widths.contains(&width),
            None => !self.exact_widths.is_empty(),
        };
        let rounding = self.module.decoration(id, Decoration::FPRoundingMode);
        self.b.exact = is_controlled
            || rounding.is_some()
            || has(Decoration::NoContraction)
            || has(Decoration::FPFastMathMode);
        let scalars = match rounding.map(FPRoundingMode::from_u32) {
            None | Some(Some(FPRoundingMode::RTE)) => {
                self.numbers(ty, it, width == Some(32) && self.is_relaxed(id))?
            }
            Some(Some(mode)) if it.op == Sp::FConvert => self.directed_conversion(mode, ty, it)?,
            _ => {
                return Err(unsupported(SpirvFeature::Decoration(
                    Decoration::FPRoundingMode,
                )));
            }
        };
        self.b.exact = false;
        Ok(scalars)
    }

    fn float_width(&self, ty: Id) -> Option<u32> {
        let Scalar { kind, bits } = self.module.ty(ty).scalar?;
        (kind == ScalarKind::Float).then_some(bits.into())
    }

    /// Whether the singles of a result or of a variable have only the precision of halves.
    pub(super) fn is_relaxed(&self, id: Id) -> bool {
        self.setting.options.mediump_half
            && self.module.has_decoration(id, Decoration::RelaxedPrecision)
    }

    pub(super) fn is_relaxed_variable(&self, root: Root) -> bool {
        match root {
            Root::Global(id) => self.is_relaxed(id),
            Root::Local(variable, _) => self.relaxed_locals.contains(variable),
            Root::Value(..) => false,
        }
    }

    pub(super) fn relaxed(&mut self, scalars: &[Value]) -> Vec<Value> {
        scalars.iter().map(|&value| self.b.relax(value)).collect()
    }

    fn directed_conversion(
        &mut self,
        mode: FPRoundingMode,
        ty: Id,
        it: Instruction<'_>,
    ) -> Result<Vec<Value>> {
        let operand = self.operand(it.first::<1>()?[0], Reading::Float)?;
        let to = self.result_scalar(ty, Reading::Float)?;
        self.compute(&[operand], |a| {
            a[0].iter().map(|&x| rounded(x, to, mode)).collect()
        })
    }
}

/// Rounds to the nearest, and steps to its neighbour if that has gone the wrong way. The bits of a
/// float count its magnitude, up to infinity.
fn rounded(x: Num<'_>, to: ScalarType, mode: FPRoundingMode) -> Num<'_> {
    let nearest = x.convert(to);
    if to.bits() >= x.scalar.bits() {
        return nearest;
    }
    let back = nearest.convert(x.scalar);
    let bits = reinterpret(&[nearest], ScalarType::integer(to.bits(), true))[0];
    let upwards = bits.less(0).select(bits.literal(-1), 1);
    let (is_wrong, step) = match mode {
        FPRoundingMode::RTP => (back.less(x), upwards),
        FPRoundingMode::RTN => (x.less(back), -upwards),
        _ => (x.abs().less(back.abs()), bits.literal(-1)),
    };
    is_wrong.select(reinterpret(&[bits + step], to)[0], nearest)
}
