//! The operands to try: edge values, and random ones that are shaped to meet hard cases.

use snout_compiler::ir::Type;

use crate::kernel::Case;

const DEFAULT_SAMPLE: usize = 20_000;

/// The edges of the integers of this many bits, and of their halves.
fn integer_edges(bits: u32) -> Vec<u64> {
    let powers = [0, 1, 5, 6, 15, 16, 24, 31, 32, 33, 48, 53, 62, 63];
    let powers = powers.into_iter().filter(|&n| n < bits).map(|n| 1u64 << n);
    let near = powers.flat_map(|power| [power - 1, power, power + 1]);
    // These lie just beside a tie when they are rounded to a single or a double.
    let ties = [
        0x8000_0080_0000_0001,
        0x8000_0000_0000_0401,
        0x8000_0000_ffff_ffff,
    ];
    let signed = near
        .chain([49, 1074, 2098])
        .chain(ties)
        .flat_map(|n| [n, n.wrapping_neg()]);
    signed.map(|n| n & (u64::MAX >> (64 - bits))).collect()
}

fn double_edges() -> Vec<u64> {
    let powers = [
        -1022, -537, -150, -149, -126, -53, -1, 0, 1, 31, 32, 52, 53, 63, 64, 128, 1023,
    ];
    let powers = powers.map(|n| 2f64.powi(n).to_bits());
    let near = powers
        .into_iter()
        .flat_map(|bits| [bits - 1, bits, bits + 1]);
    let plain = [
        0.0,
        0.1,
        1.5,
        2.5,
        3.0,
        49.0,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let odd = [
        1,
        2,
        3,
        1 << 31,
        1 << 32,
        f64::INFINITY.to_bits() + 1,
        u64::MAX >> 1,
    ];
    let all = near.chain(plain.map(f64::to_bits)).chain(odd);
    all.flat_map(|bits| [bits, bits | 1 << 63]).collect()
}

fn single_edges() -> Vec<u64> {
    let rounded = double_edges()
        .into_iter()
        .map(|bits| (f64::from_bits(bits) as f32).to_bits());
    let near = rounded.flat_map(|bits| [bits.wrapping_sub(1), bits, bits.wrapping_add(1)]);
    near.map(u64::from).collect()
}

fn half_edges() -> Vec<u64> {
    let plain = [
        0.0, 0.1, 0.5, 1.0, 1.5, 2.5, 3.0, 128.0, 256.0, 2048.0, 32768.0,
    ];
    let plain = plain.map(|number| half::f16::from_f32(number).to_bits());
    // The least normal number, and infinity, which lies between the greatest number and a NaN.
    let near = plain.into_iter().chain([0x0400, 0x7c00]);
    let near = near.flat_map(|bits| [bits.wrapping_sub(1), bits, bits + 1]);
    near.flat_map(|bits| [bits, bits ^ 0x8000])
        .map(u64::from)
        .collect()
}

/// Doubles or singles on both sides of a tie between two halves.
fn beside_ties(ty: Type) -> impl Iterator<Item = u64> {
    let bits = move |tie: f32| match ty {
        Type::F32 => tie.to_bits().into(),
        _ => f64::from(tie).to_bits(),
    };
    let ties = [2049.0, 2051.0, 65520.0, 2f32.powi(-25)].map(bits);
    ties.into_iter().flat_map(|tie| [tie - 1, tie, tie + 1])
}

pub(crate) fn edges(ty: Type) -> Vec<u64> {
    let mut edges = match ty {
        Type::Bool => vec![0, 1],
        Type::F16 => half_edges(),
        Type::F32 => single_edges().into_iter().chain(beside_ties(ty)).collect(),
        Type::F64 => double_edges().into_iter().chain(beside_ties(ty)).collect(),
        _ => integer_edges(ty.bits()),
    };
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn below(&mut self, limit: u64) -> u64 {
        self.next() % limit
    }

    /// Half of the time long runs of zeros and ones, which make ties and long carries.
    fn bits(&mut self) -> u64 {
        match self.below(4) {
            0 => (0..3).fold(0, |runs, _| runs ^ (u64::MAX >> self.below(64))),
            1 => self.next() << self.below(64),
            _ => self.next(),
        }
    }

    /// A float with `fraction` bits after its point. Its exponent is anything, or near that of
    /// one, of the subnormals or of the greatest number.
    fn float(&mut self, bits: u32, fraction: u32) -> u64 {
        let exponents = 1 << (bits - 1 - fraction);
        let exponent = match self.below(8) {
            0 => self.below(3),
            1 => self.below(64),
            2 => exponents - 1 - self.below(64),
            3 | 4 => self.below(exponents),
            5 => exponents / 2 - 4 + self.below(8),
            _ => exponents / 2 - 60 + self.below(128),
        };
        (self.below(2) << (bits - 1)) | (exponent << fraction) | (self.bits() >> (64 - fraction))
    }

    fn operand(&mut self, ty: Type) -> u64 {
        match ty {
            Type::F16 => self.bits() & 0xffff,
            Type::F32 => self.float(32, 23),
            Type::F64 => self.float(64, 52),
            _ => {
                let magnitude = self.bits() >> self.below(64);
                let sign = if self.below(4) == 0 { u64::MAX } else { 0 };
                (magnitude ^ sign) & (u64::MAX >> (64 - ty.bits()))
            }
        }
    }

    /// A quarter of the cases of doubles are related, so that sums cancel and roots are exact.
    fn case(&mut self, types: &[Type]) -> Case {
        let mut case = Case::default();
        for (operand, &ty) in case.iter_mut().zip(types) {
            *operand = self.operand(ty);
        }
        let [a, b, ..] = case.map(f64::from_bits);
        let related = match types {
            [Type::F64] => a * a,
            [Type::F64, Type::F64] => a,
            [Type::F64, Type::F64, Type::F64] => a * b,
            _ => return case,
        };
        if self.below(4) == 0 {
            let nudged = related
                .to_bits()
                .wrapping_add(self.below(5))
                .wrapping_sub(2);
            case[types.len() - 1] = nudged ^ (self.below(2) << 63);
        }
        case
    }
}

/// All pairs of edge values for the first two operands. Each further operand takes a few of its
/// own with every pair.
fn edge_cases(types: &[Type]) -> Vec<Case> {
    const FURTHER: usize = 4;
    let mut random = Random(1);
    let mut cases = vec![Case::default()];
    for (place, &ty) in types.iter().enumerate() {
        let edges = edges(ty);
        let count = if place < 2 { edges.len() } else { FURTHER };
        let repeated = cases
            .iter()
            .flat_map(|&case| (0..count).map(move |n| (case, n)));
        let extend = |(mut case, n): (Case, usize)| {
            let chosen = if place < 2 { n } else { random.next() as usize };
            case[place] = edges[chosen % edges.len()];
            case
        };
        cases = repeated.map(extend).collect();
    }
    cases
}

pub(crate) fn cases(types: &[Type]) -> impl Iterator<Item = Case> {
    let count = std::env::var("SNOUT_CASES").map_or(DEFAULT_SAMPLE, |count| {
        count.parse().expect("SNOUT_CASES is a number")
    });
    let mut random = Random(2);
    let sample = std::iter::repeat_with(move || random.case(types)).take(count);
    edge_cases(types).into_iter().chain(sample)
}
