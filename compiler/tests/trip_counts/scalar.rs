//! GLSL's scalar types, with Rust's arithmetic standing for theirs.

use fastrand::Rng;
use half::f16;

#[derive(Clone, Copy)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    ShiftLeft,
    ShiftRight,
}

impl Arithmetic {
    pub(crate) fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "<<", ">>"][self as usize]
    }
}

pub(crate) trait Scalar: Copy + PartialOrd {
    const NAME: &str;
    const UPDATES: &[Arithmetic];

    /// A start or a limit.
    fn random(rng: &mut Rng) -> Self;
    /// The right operand of an update. It is never zero.
    fn random_step(rng: &mut Rng, update: Arithmetic) -> Self;
    fn apply(self, update: Arithmetic, step: Self) -> Self;
    fn glsl(self) -> String;
}

macro_rules! integers {
    ($($ty:ty, $name:literal, $suffix:literal;)*) => {$(
        impl Scalar for $ty {
            const NAME: &str = $name;
            const UPDATES: &[Arithmetic] = {
                use Arithmetic::*;
                &[Add, Add, Subtract, Multiply, Divide, ShiftLeft, ShiftRight]
            };

            fn random(rng: &mut Rng) -> Self {
                let near = [0, 0, Self::MIN, Self::MAX, 1 << rng.u32(..Self::BITS), rng.u64(..) as Self];
                near[rng.usize(..near.len())].wrapping_add(rng.i8(-40..40) as Self)
            }

            fn random_step(rng: &mut Rng, update: Arithmetic) -> Self {
                match update {
                    Arithmetic::ShiftLeft | Arithmetic::ShiftRight => rng.u8(1..6) as Self,
                    _ if rng.bool() => rng.u8(1..8) as Self,
                    _ => Self::random(rng) | 1 << rng.u8(..3),
                }
            }

            fn apply(self, update: Arithmetic, step: Self) -> Self {
                match update {
                    Arithmetic::Add => self.wrapping_add(step),
                    Arithmetic::Subtract => self.wrapping_sub(step),
                    Arithmetic::Multiply => self.wrapping_mul(step),
                    Arithmetic::Divide => self.wrapping_div(step),
                    Arithmetic::ShiftLeft => self << step,
                    Arithmetic::ShiftRight => self >> step,
                }
            }

            fn glsl(self) -> String {
                format!("{}({self:#x}{})", $name, $suffix)
            }
        }
    )*};
}

integers! {
    i8, "int8_t", "u";
    u8, "uint8_t", "u";
    i16, "int16_t", "u";
    u16, "uint16_t", "u";
    i32, "int", "u";
    u32, "uint", "u";
    i64, "int64_t", "UL";
    u64, "uint64_t", "UL";
}

macro_rules! floats {
    ($($ty:ty, $name:literal, $suffix:literal;)*) => {$(
        impl Scalar for $ty {
            const NAME: &str = $name;
            const UPDATES: &[Arithmetic] = {
                use Arithmetic::*;
                &[Add, Subtract, Multiply, Divide]
            };

            fn random(rng: &mut Rng) -> Self {
                let scale = [0.1, 1.0, 0.003, 1e6][rng.usize(..4)];
                Self::from(rng.i8(..)) * scale
            }

            fn random_step(rng: &mut Rng, _: Arithmetic) -> Self {
                let scale = [0.1, 0.1, -0.3, 0.011][rng.usize(..4)];
                Self::from(rng.u8(1..40)) * scale
            }

            fn apply(self, update: Arithmetic, step: Self) -> Self {
                match update {
                    Arithmetic::Add => self + step,
                    Arithmetic::Subtract => self - step,
                    Arithmetic::Multiply => self * step,
                    Arithmetic::Divide => self / step,
                    _ => unreachable!("floats are not shifted"),
                }
            }

            fn glsl(self) -> String {
                match self {
                    _ if self.is_finite() => format!("({self:e}{})", $suffix),
                    _ => format!("({}(sign({:?})) / 0.0)", $name, if self.is_nan() { 0.0 } else { self.signum() }),
                }
            }
        }
    )*};
}

floats! {
    f32, "float", "";
    f64, "double", "lf";
}

/// A single is wide enough that rounding its sum, product or quotient again gives the nearest half.
impl Scalar for f16 {
    const NAME: &str = "float16_t";
    const UPDATES: &[Arithmetic] = f32::UPDATES;

    fn random(rng: &mut Rng) -> f16 {
        f16::from_f32(f32::random(rng))
    }

    fn random_step(rng: &mut Rng, update: Arithmetic) -> f16 {
        f16::from_f32(f32::random_step(rng, update))
    }

    fn apply(self, update: Arithmetic, step: f16) -> f16 {
        f16::from_f32(self.to_f32().apply(update, step.to_f32()))
    }

    fn glsl(self) -> String {
        format!("float16_t({})", self.to_f32().glsl())
    }
}
