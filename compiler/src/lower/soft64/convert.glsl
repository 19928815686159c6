// Conversions to and from 64-bit types. They work on bits alone, so they serve whichever of the
// two types is lowered.

const uint SINGLE_INFINITY = 0x7f800000u;
const uint SINGLE_NAN = 0x7fc00000u;
const int SINGLE_BIAS = 127;

// To floats

// `round_to_double`, for a single.
float round_to_single(uint sign, Magnitude exact)
{
    Magnitude m = normalized(exact, 63);
    int biased = m.exponent + 63 + SINGLE_BIAS;
    uint word = m.significand.y | min(m.significand.x, 1u);
    int subnormal_shift = clamp(1 - biased, 0, 31);
    uint shifted = word >> subnormal_shift;
    word = shifted | uint(shifted << subnormal_shift != word);

    uint kept = word >> 8;
    bool rounds_up = (word & 0xffu) + (kept & 1u) > 0x80u;
    uint bits = kept + uint(rounds_up) + (max(biased - 1, 0) << 23);
    bits = biased >= 0xff ? SINGLE_INFINITY : bits;
    return uintBitsToFloat(sign | (is_zero(exact.significand) ? 0u : bits));
}

float f2f32_f64(uvec2 a)
{
    float rounded = round_to_single(sign_of(a), magnitude_of(a));
    return uintBitsToFloat(fisnan_f64(a) ? SINGLE_NAN : floatBitsToUint(rounded));
}

// The integer's top 32 bits, with the rest made sticky, round as the whole of it would.
float u2f32_i64(uvec2 a)
{
    int excess = findMSB(a.y) + 1;
    float scale = uintBitsToFloat((SINGLE_BIAS + excess) << 23);
    return float(shift_out(a, excess).x) * scale;
}

float i2f32_i64(uvec2 a)
{
    return uintBitsToFloat(sign_of(a) | floatBitsToUint(u2f32_i64(iabs_i64(a))));
}

uvec2 u2f64_i64(uvec2 a) { return round_to_double(0u, Magnitude(a, 0)); }
uvec2 i2f64_i64(uvec2 a) { return with_sign(sign_of(a), u2f64_i64(iabs_i64(a))); }

// word * 2^exponent, which must be zero or a normal double.
uvec2 exact_double(uint sign, uint word, int exponent)
{
    int top = findMSB(word);
    uint significand = word << (31 - top);
    uint high = (significand >> 11) + ((exponent + top + BIAS - 1) << 20);
    return uvec2(significand << 21, sign | (word == 0u ? 0u : high));
}

uvec2 u2f64_i32(uint a) { return exact_double(0u, a, 0); }
uvec2 i2f64_i32(uint a) { return exact_double(a & SIGN, abs(int(a)), 0); }

uvec2 f2f64_f32(float a)
{
    uint bits = floatBitsToUint(a);
    uint magnitude = bits & ~SIGN;
    int biased = int(magnitude >> 23);
    uint significand = (bits & 0x7fffffu) | (biased != 0 ? 0x800000u : 0u);
    uvec2 finite = exact_double(bits & SIGN, significand, max(biased, 1) - SINGLE_BIAS - 23);
    uvec2 infinite = with_sign(bits & SIGN, INFINITY);
    return magnitude < SINGLE_INFINITY ? finite : magnitude == SINGLE_INFINITY ? infinite : NAN;
}

// To integers. They truncate and saturate, and NaN gives zero.

// The whole part of the magnitude.
uvec2 whole_part(uvec2 a)
{
    int top = biased_exponent(a) - BIAS;
    uvec2 significand = left(a, 11) | uvec2(0u, SIGN);
    uvec2 whole = ushr_i64(significand, 63 - top);
    return top < 0 || fisnan_f64(a) ? ZERO : top > 63 ? ALL_ONES : whole;
}

// The same for a single. Both halves are exact, since a single has only 24 bits.
uvec2 whole_part(float a)
{
    const float WORD = 4294967296.0;
    uint magnitude = floatBitsToUint(a) & ~SIGN;
    precise float high = trunc(abs(a) * (1.0 / WORD));
    precise float low = abs(a) - high * WORD;
    bool overflows = magnitude >= floatBitsToUint(WORD * WORD) && magnitude <= SINGLE_INFINITY;
    return overflows ? ALL_ONES : uvec2(low, high);
}

uvec2 to_signed(bool negative, uvec2 magnitude)
{
    uvec2 extreme = negative ? uvec2(0u, SIGN) : uvec2(0xffffffffu, ~SIGN);
    return magnitude.y >= SIGN ? extreme : negated_if(negative, magnitude);
}

uvec2 f2u64_f64(uvec2 a) { return is_negative(a) ? ZERO : whole_part(a); }
uvec2 f2i64_f64(uvec2 a) { return to_signed(is_negative(a), whole_part(a)); }
uvec2 f2u64_f32(float a) { return floatBitsToInt(a) < 0 ? ZERO : whole_part(a); }
uvec2 f2i64_f32(float a) { return to_signed(floatBitsToInt(a) < 0, whole_part(a)); }

// `whole_part`, saturated to 32 bits.
uint whole_word(uvec2 a)
{
    int top = biased_exponent(a) - BIAS;
    uint whole = (left(a, 11).y | SIGN) >> (31 - top);
    return top < 0 || fisnan_f64(a) ? 0u : top > 31 ? 0xffffffffu : whole;
}

uint f2u32_f64(uvec2 a) { return is_negative(a) ? 0u : whole_word(a); }

uint f2i32_f64(uvec2 a)
{
    uint whole = whole_word(a);
    return is_negative(a) ? -min(whole, SIGN) : min(whole, ~SIGN);
}
