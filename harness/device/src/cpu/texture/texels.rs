//! Reading a texel for each lane.
//!
//! Only the loads go lane by lane. Their words are then converted in vectors, a channel at a time.

use std::sync::LazyLock;

use super::strip::{STRIP_CHUNKS, Strip, Sweep};
use crate::cpu::alu::{
    Bits, CHUNK, Lanes, are_progressions, each_lane, is_progression, select, vectorised, widen_half,
};
use crate::cpu::surface::{Surface, by_texel_size};
use crate::{Format, Numeric, Texel};

/// In place of a coordinate: the texel lies in no surface.
pub(super) const OUTSIDE: i32 = -1;

/// The four channels of a colour in each lane, as the bits of floats or integers.
pub(in crate::cpu) type Colors = [Strip<u32>; 4];

/// The lanes of a chunk that lie side by side in a row of pixels.
const RUN: usize = CHUNK / 2;

/// The bytes of a texel in each lane, in as many words as they need.
pub(super) type Words = [Strip<u32>; 4];

/// Where each lane's texel is stored. Either coordinate may be [`OUTSIDE`], but the surface exists.
#[derive(Clone, Copy)]
pub(super) struct Places<'a> {
    pub(super) surface: &'a Strip<u32>,
    pub(super) x: &'a Strip<i32>,
    pub(super) y: &'a Strip<i32>,
}

/// How the texels of each chunk lie in memory.
#[derive(Default)]
pub(super) struct Survey {
    /// The number of each lane's texel in the surface of its chunk's first lane.
    indices: Strip<u32>,
    /// The chunks whose lanes are in several surfaces.
    scattered: Bits,
    /// The chunks that read two [runs](RUN) of neighbours, as a filter over a picture does.
    in_runs: Bits,
}

impl Places<'_> {
    /// Reads the texels. `outside` stands in for those in no surface, if there can be any.
    pub(super) fn load(
        self,
        sweep: Sweep,
        surfaces: &[Surface],
        outside: Option<Texel>,
        survey: &mut Survey,
        words: &mut Words,
    ) {
        self.survey(sweep, surfaces, survey);
        let size = surfaces[self.surface[0] as usize].format.texel_size();
        by_texel_size!(size, load(self, sweep, surfaces, survey, words));
        let Some(outside) = outside else { return };
        let Self { x, y, .. } = self;
        for (index, words) in words.iter_mut().enumerate().take(size.div_ceil(4)) {
            let word = (outside.to_bits() >> (32 * index)) as u32;
            sweep.update(words, move |lane, old| {
                select((x[lane] | y[lane]) < 0, word, old)
            });
        }
    }

    fn survey(self, sweep: Sweep, surfaces: &[Surface], survey: &mut Survey) {
        let Self { surface, x, y } = self;
        let all = survey.indices.chunks_mut();
        let may_scatter = surface.filling().is_none();
        (survey.scattered, survey.in_runs) = vectorised!(sweep.vectors, {
            let (mut scattered, mut in_runs) = (0, 0);
            for chunk in Bits::below(sweep.chunks).map(|chunk| chunk % STRIP_CHUNKS) {
                let (numbers, x, y) = (surface.chunk(chunk), x.chunk(chunk), y.chunk(chunk));
                scattered |= u64::from(may_scatter && !is_progression(numbers, 0)) << chunk;
                let width = surfaces[numbers[0] as usize].width;
                all[chunk] =
                    each_lane(|lane| y[lane].max(0) as u32 * width + x[lane].max(0) as u32);
            }
            for chunk in Bits::below(sweep.chunks).map(|chunk| chunk % STRIP_CHUNKS) {
                in_runs |= u64::from(are_progressions::<RUN>(&all[chunk], 1)) << chunk;
            }
            (Bits(scattered), Bits(in_runs))
        });
    }
}

fn load<const SIZE: usize>(
    Places { surface, x, y }: Places<'_>,
    sweep: Sweep,
    surfaces: &[Surface],
    survey: &Survey,
    words: &mut Words,
) {
    let words = &mut words.each_mut().map(Strip::chunks_mut);
    for chunk in 0..sweep.chunks.min(STRIP_CHUNKS) {
        let (numbers, indices) = (surface.chunk(chunk), survey.indices.chunk(chunk));
        let plain = surfaces[numbers[0] as usize].plain_texels::<SIZE>();
        match plain.filter(|_| !survey.scattered.contains(chunk)) {
            Some(texels) if SIZE == 4 && survey.in_runs.contains(chunk) => {
                let runs = words[0][chunk].as_chunks_mut::<RUN>().0;
                for (run, first) in runs.iter_mut().zip([indices[0], indices[RUN]]) {
                    let texels = &texels[first as usize..][..RUN];
                    *run = std::array::from_fn(|lane| word_of(&texels[lane]));
                }
            }
            Some(texels) => split(words, chunk, |lane| &texels[indices[lane] as usize]),
            None => split(words, chunk, |lane| {
                let [x, y] = [x, y].map(|it| it.chunk(chunk)[lane].max(0) as u32);
                surfaces[numbers[lane] as usize].texel_of_size::<SIZE>(x, y)
            }),
        }
    }
}

/// Deals out the texels of a chunk's lanes to the words.
#[inline(always)]
fn split<'a, const SIZE: usize>(
    words: &mut [&mut [Lanes<u32>; STRIP_CHUNKS]; 4],
    chunk: usize,
    texel: impl Fn(usize) -> &'a [u8; SIZE],
) {
    for lane in 0..CHUNK {
        for (words, bytes) in words.iter_mut().zip(texel(lane).chunks(4)) {
            words[chunk][lane] = word_of(bytes);
        }
    }
}

/// Up to four bytes as a number.
#[inline(always)]
fn word_of(bytes: &[u8]) -> u32 {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    u32::from_le_bytes(word)
}

/// Where a channel lies in the words of a stored texel, and what its bits mean.
#[derive(Clone, Copy)]
pub(super) enum Channel {
    /// One that the format lacks, or that a swizzle replaces.
    Constant(u32),
    Stored(Field),
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    word: usize,
    shift: u32,
    bits: u8,
    numeric: Numeric,
    is_srgb: bool,
}

impl Channel {
    /// Those of a format whose bytes start at `first_byte` of a stored texel.
    pub(super) fn all(format: Format, first_byte: usize) -> [Self; 4] {
        std::array::from_fn(|channel| {
            let Some(&bits) = format.channel_bits().get(channel) else {
                return Self::Constant(format.decode(&[]).0[channel]);
            };
            let mask = format.mask([0, 1, 2, 3].map(|other| other == channel));
            let first_bit = (mask << (8 * first_byte)).trailing_zeros();
            Self::Stored(Field {
                word: (first_bit / u32::BITS) as usize,
                shift: first_bit % u32::BITS,
                bits,
                numeric: format.numeric(),
                is_srgb: format.is_srgb() && channel < 3,
            })
        })
    }

    /// Its word and its lowest bit there, if it is a byte that stands for 0 to 1.
    pub(super) fn as_unorm8(self) -> Option<(usize, u32)> {
        match self {
            Self::Stored(Field {
                word,
                shift,
                bits: 8,
                numeric: Numeric::Unorm,
                is_srgb: false,
            }) => Some((word, shift)),
            _ => None,
        }
    }

    /// Sets `values` to what [`Format::decode`] makes of it.
    pub(super) fn decode(self, sweep: Sweep, words: &Words, values: &mut Strip<u32>) {
        let field = match self {
            Self::Constant(value) => return values.fill(value),
            Self::Stored(field) => field,
        };
        let Field { bits, shift, .. } = field;
        let words = &words[field.word];
        let ones = u32::MAX >> (32 - bits);
        let stored = move |lane: usize| (words[lane] >> shift) & ones;
        // Each arm is a loop in which the kind of number is fixed.
        match field.numeric {
            _ if field.is_srgb => {
                let linear = &*LINEAR;
                sweep.set(values, move |lane| linear[usize::from(stored(lane) as u8)]);
            }
            Numeric::Unorm if bits == 8 => sweep.set(values, move |lane| unorm8(stored(lane))),
            Numeric::Unorm => sweep.set(values, move |lane| {
                Numeric::Unorm.decode(stored(lane), bits)
            }),
            Numeric::Float if bits < 32 => {
                sweep.set(values, move |lane| small_float(stored(lane), bits))
            }
            Numeric::Float | Numeric::Uint => sweep.set(values, stored),
            other => sweep.set(values, move |lane| other.decode(stored(lane), bits)),
        }
    }
}

/// The bits of the linear value of each byte of sRGB.
static LINEAR: LazyLock<[u32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| Format::R8Srgb.decode(&[byte as u8]).0[0]));

/// A byte divided by 255, without a division. The first product is exact, and the second so small
/// that its error does not show.
#[inline(always)]
pub(super) fn unorm8(byte: u32) -> u32 {
    const HIGH: f32 = 257.0 / 65_536.0;
    const LOW: f32 = 1.0 / (255.0 * 65_536.0);
    let value = byte as i32 as f32;
    (value * HIGH + value * LOW).to_bits()
}

/// The floats of 11 and 10 bits are halves without the sign and the lowest bits.
#[inline(always)]
fn small_float(stored: u32, bits: u8) -> u32 {
    const QUIET: u32 = 1 << 22;
    let value = widen_half(stored << 15u8.saturating_sub(bits));
    value.to_bits() | if value.is_nan() { QUIET } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::alu::{Isa, Vectors};

    #[test]
    fn every_format_decodes_as_its_table_says() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut words = Words::default();
        for word in &mut words {
            // Each byte has every value in some lane.
            let mut bytes = [std::array::from_fn::<_, 256, _>(|byte| byte as u8); 4];
            bytes.iter_mut().for_each(|bytes| random.shuffle(bytes));
            **word = std::array::from_fn(|lane| u32::from_le_bytes(bytes.map(|it| it[lane])));
        }
        for aspect in Format::ALL.iter().flat_map(|format| format.aspects()) {
            let channels = Channel::all(aspect.format, aspect.bytes.start);
            let expected: [_; 256] = std::array::from_fn(|lane| {
                let bytes = words.each_ref().map(|words| words[lane].to_le_bytes());
                aspect
                    .format
                    .decode(&bytes.as_flattened()[aspect.bytes.start..])
            });
            for isa in [Isa::Baseline, Isa::Avx2, Isa::Avx512] {
                let vectors = Vectors::at_most(isa);
                let chunks = STRIP_CHUNKS;
                for (index, channel) in channels.into_iter().enumerate() {
                    let mut found = Strip::default();
                    channel.decode(Sweep { vectors, chunks }, &words, &mut found);
                    assert_eq!(
                        *found,
                        expected.map(|it| it.0[index]),
                        "{aspect:?}, {isa:?}"
                    );
                }
            }
        }
    }
}
