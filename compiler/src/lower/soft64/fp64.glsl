// IEEE doubles from 32-bit integers. A double is the uvec2 of its bits, and a `sign` is either
// zero or SIGN. Rounding is to the nearest, with ties to even. Arithmetic yields only one NaN.
//
// Each operation works out its result exactly, or to at least 55 bits with a *sticky* lowest bit
// that is set if anything nonzero was dropped. That is all that `round_to_double` needs to know.

const uvec2 UNITY = uvec2(0u, 0x3ff00000u);
const uvec2 HALF = uvec2(0u, 0x3fe00000u);
const uvec2 INFINITY = uvec2(0u, 0x7ff00000u);
const uvec2 NAN = uvec2(0u, 0x7ff80000u);
const int BIAS = 1023;

uint sign_of(uvec2 a) { return a.y & SIGN; }
uvec2 with_sign(uint sign, uvec2 magnitude) { return uvec2(magnitude.x, magnitude.y | sign); }
int biased_exponent(uvec2 a) { return int(bitfieldExtract(a.y, 20, 11)); }

uvec2 fneg_f64(uvec2 a) { return uvec2(a.x, a.y ^ SIGN); }
uvec2 fabs_f64(uvec2 a) { return uvec2(a.x, a.y & ~SIGN); }

bool is_finite(uvec2 a) { return biased_exponent(a) != 0x7ff; }
bool is_either_zero(uvec2 a) { return is_zero(fabs_f64(a)); }
bool fisinf_f64(uvec2 a) { return fabs_f64(a) == INFINITY; }
bool fisnan_f64(uvec2 a) { return (fabs_f64(a).y | min(a.x, 1u)) > INFINITY.y; }

uvec2 canonical(uvec2 a) { return fisnan_f64(a) ? NAN : a; }

// Taking apart and rounding

// The magnitude significand * 2^exponent.
struct Magnitude {
    uvec2 significand;
    int exponent;
};

Magnitude magnitude_of(uvec2 a)
{
    int biased = biased_exponent(a);
    uint high = (a.y & 0xfffffu) | (biased != 0 ? 0x100000u : 0u);
    return Magnitude(uvec2(a.x, high), max(biased, 1) - BIAS - 52);
}

// The same magnitude, with the top bit of its significand moved up to `place`.
Magnitude normalized(Magnitude m, int place)
{
    int shift = place - top_bit(m.significand);
    return Magnitude(ishl_i64(m.significand, shift), m.exponent - shift);
}

// The magnitude of `a`, with bit 52 set even if `a` is subnormal.
Magnitude normal_magnitude_of(uvec2 a)
{
    Magnitude m = magnitude_of(a);
    if (biased_exponent(a) == 0)
        m = normalized(m, 52);
    return m;
}

uvec2 with_sticky(uvec2 a, bool inexact) { return uvec2(a.x | uint(inexact), a.y); }

// Shifts right by any count. Past 63 only the sticky bit is left either way.
uvec2 shift_out(uvec2 a, int count)
{
    int n = min(count, 63);
    uvec2 kept = ushr_i64(a, n);
    return with_sticky(kept, ishl_i64(kept, n) != a);
}

uvec2 round_to_double(uint sign, Magnitude exact)
{
    Magnitude m = normalized(exact, 63);
    int biased = m.exponent + 63 + BIAS;
    if (biased < 1)
        m.significand = shift_out(m.significand, 1 - biased);
    uvec2 kept = right(m.significand, 11);
    bool rounds_up = (m.significand.x & 0x7ffu) + (kept.x & 1u) > 0x400u;

    // The leading one adds to the exponent's field, and so does a carry out of the rounding.
    uvec2 bits = iadd_i64(kept, uvec2(rounds_up, max(biased - 1, 0) << 20));
    bits = biased >= 0x7ff ? INFINITY : bits;
    return with_sign(sign, is_zero(exact.significand) ? ZERO : bits);
}

// Comparisons

bool are_ordered(uvec2 a, uvec2 b) { return !(fisnan_f64(a) || fisnan_f64(b)); }
bool are_both_zero(uvec2 a, uvec2 b) { return is_either_zero(a | b); }

// An order on all numbers, in which -0 comes before +0.
bool precedes(uvec2 a, uvec2 b)
{
    uint both_negative = int(a.y & b.y) >> 31;
    return ilt_i64(a ^ both_negative, b ^ both_negative);
}

bool flt_f64(uvec2 a, uvec2 b)
{
    return are_ordered(a, b) && precedes(a, b) && !are_both_zero(a, b);
}

bool fge_f64(uvec2 a, uvec2 b)
{
    return are_ordered(a, b) && (!precedes(a, b) || are_both_zero(a, b));
}

bool feq_f64(uvec2 a, uvec2 b) { return (a == b && !fisnan_f64(a)) || are_both_zero(a, b); }
bool fne_f64(uvec2 a, uvec2 b) { return !feq_f64(a, b); }

// `a` if it is preferred, else `b`; but in any case a number rather than NaN.
uvec2 choose_number(uvec2 a, uvec2 b, bool prefers_a)
{
    return !fisnan_f64(a) && (prefers_a || fisnan_f64(b)) ? a : canonical(b);
}

uvec2 fmin_f64(uvec2 a, uvec2 b) { return choose_number(a, b, precedes(a, b)); }
uvec2 fmax_f64(uvec2 a, uvec2 b) { return choose_number(a, b, precedes(b, a)); }

uvec2 fsat_f64(uvec2 a)
{
    return is_negative(a) || fisnan_f64(a) ? ZERO : a.y < UNITY.y ? a : UNITY;
}

uvec2 fsign_f64(uvec2 a)
{
    return is_either_zero(a) || fisnan_f64(a) ? ZERO : with_sign(sign_of(a), UNITY);
}

// Sums

uvec2 fadd_f64(uvec2 a, uvec2 b)
{
    bool swaps = ult_i64(fabs_f64(a), fabs_f64(b));
    uvec2 larger = swaps ? b : a;
    uvec2 smaller = swaps ? a : b;
    bool subtracts = is_negative(a ^ b);
    if (!is_finite(larger))
        return fisnan_f64(larger) || (subtracts && !is_finite(smaller)) ? NAN : larger;

    // With ten spare bits, whatever is shifted out is too small to cancel more than one bit.
    Magnitude x = magnitude_of(larger);
    Magnitude y = magnitude_of(smaller);
    uvec2 aligned = shift_out(left(y.significand, 10), x.exponent - y.exponent);
    uvec2 sum = iadd_i64(left(x.significand, 10), negated_if(subtracts, aligned));
    return round_to_double(sign_of(is_zero(sum) ? a & b : larger), Magnitude(sum, x.exponent - 10));
}

uvec2 fsub_f64(uvec2 a, uvec2 b) { return fadd_f64(a, fneg_f64(b)); }

// Products. A uvec4 is a 128-bit integer, with xy its low half and zw its high half.

// The product of two significands, moved up so that its top bit is bit 125 or 126.
uvec4 wide_product(uvec2 x, uvec2 y)
{
    uvec2 a = left(x, 10);
    uvec2 b = left(y, 11);
    uvec2 low = full_product(a.x, b.x);
    uvec2 first = iadd_i64(full_product(a.x, b.y), uvec2(low.y, 0u));
    uvec2 second = iadd_i64(full_product(a.y, b.x), uvec2(first.x, 0u));
    uvec2 carried = iadd_i64(uvec2(first.y, 0u), uvec2(second.y, 0u));
    return uvec4(low.x, second.x, iadd_i64(full_product(a.y, b.y), carried));
}

// The product when a factor is infinite or NaN.
uvec2 infinite_product(uvec2 a, uvec2 b)
{
    bool is_defined = are_ordered(a, b) && !is_either_zero(a) && !is_either_zero(b);
    return is_defined ? with_sign(sign_of(a ^ b), INFINITY) : NAN;
}

uvec2 fmul_f64(uvec2 a, uvec2 b)
{
    if (!is_finite(a) || !is_finite(b))
        return infinite_product(a, b);
    Magnitude x = normal_magnitude_of(a);
    Magnitude y = normal_magnitude_of(b);
    uvec4 product = wide_product(x.significand, y.significand);
    uvec2 high = with_sticky(product.zw, !is_zero(product.xy));
    return round_to_double(sign_of(a ^ b), Magnitude(high, x.exponent + y.exponent - 21 + 64));
}

uvec4 wide_sum(uvec4 a, uvec4 b)
{
    uvec2 low = iadd_i64(a.xy, b.xy);
    return uvec4(low, iadd_i64(iadd_i64(a.zw, b.zw), uvec2(ult_i64(low, a.xy), 0u)));
}

uvec4 wide_negated_if(bool condition, uvec4 a)
{
    uvec4 negated = uvec4(ineg_i64(a.xy), is_zero(a.xy) ? ineg_i64(a.zw) : ~a.zw);
    return condition ? negated : a;
}

// `shift_out` for 128 bits.
uvec4 wide_shift_out(uvec4 a, int count)
{
    int n = min(count, 127);
    uint lost = n >= 64 ? a.x | a.y : 0u;
    a = n >= 64 ? uvec4(a.zw, 0u, 0u) : a;
    lost |= (n & 32) != 0 ? a.x : 0u;
    a = (n & 32) != 0 ? uvec4(a.yzw, 0u) : a;
    uvec4 crossing = a << 1 << ~n;
    return (a >> n) | uvec4(crossing.y | min(lost | crossing.x, 1u), crossing.zw, 0u);
}

uvec2 ffma_f64(uvec2 a, uvec2 b, uvec2 c)
{
    bool subtracts = is_negative(a ^ b ^ c);
    if (!is_finite(a) || !is_finite(b))
        return fisnan_f64(c) || (subtracts && !is_finite(c)) ? NAN : infinite_product(a, b);
    if (!is_finite(c))
        return canonical(c);
    if (is_either_zero(a) || is_either_zero(b))
        return subtracts && is_either_zero(c) ? ZERO : c;

    // Both terms reach nearly to bit 127 and end in over 20 zeros, so that a shift which loses
    // bits leaves a term too small to cancel the other.
    Magnitude x = normal_magnitude_of(a);
    Magnitude y = normal_magnitude_of(b);
    Magnitude z = normal_magnitude_of(c);
    uvec4 product = wide_product(x.significand, y.significand);
    uvec4 addend = uvec4(ZERO, left(z.significand, 10));
    int product_exponent = x.exponent + y.exponent - 21;
    int addend_exponent = z.exponent - 74;

    bool product_leads = product_exponent >= addend_exponent;
    int exponent = max(product_exponent, addend_exponent);
    int gap = abs(product_exponent - addend_exponent);
    uvec4 aligned = wide_shift_out(product_leads ? addend : product, gap);
    uvec4 sum = wide_sum(product_leads ? product : addend, wide_negated_if(subtracts, aligned));
    bool flips = subtracts && is_negative(sum.zw);
    sum = wide_negated_if(flips, sum);

    int excess = top_bit(sum.zw) + 1;
    uvec2 significand = wide_shift_out(sum, excess).xy;
    uint sign = sign_of(product_leads ? a ^ b : c) ^ (flips ? SIGN : 0u);
    Magnitude exact = Magnitude(significand, exponent + excess);
    return round_to_double(is_zero(significand) ? 0u : sign, exact);
}

// Quotients and roots

// The next 14 bits of a quotient of significands. The estimate from the divisor's top 17 bits is
// at most one too large. The true remainder is small, so it is enough to find its low 64 bits.
uint quotient_digit(inout uvec2 remainder, uvec2 divisor)
{
    uint digit = right(remainder, 22).x / ((divisor.y >> 4) | 0x10000u);
    remainder = isub_i64(left(remainder, 14), imul_i64(uvec2(digit, 0u), divisor));
    correct_digit(digit, remainder, divisor);
    return digit;
}

uvec2 fdiv_f64(uvec2 a, uvec2 b)
{
    uint sign = sign_of(a ^ b);
    bool is_infinite = !is_finite(a) || is_either_zero(b);
    bool vanishes = !is_finite(b) || is_either_zero(a);
    if (is_infinite || vanishes) {
        bool is_defined = are_ordered(a, b) && is_infinite != vanishes;
        return is_defined ? with_sign(sign, is_infinite ? INFINITY : ZERO) : NAN;
    }
    Magnitude x = normal_magnitude_of(a);
    Magnitude y = normal_magnitude_of(b);
    uvec2 remainder = x.significand;
    uint high = quotient_digit(remainder, y.significand) << 14;
    high |= quotient_digit(remainder, y.significand);
    uint low = quotient_digit(remainder, y.significand) << 14;
    low |= quotient_digit(remainder, y.significand);
    uvec2 quotient = with_sticky(uvec2((high << 28) | low, high >> 4), !is_zero(remainder));
    return round_to_double(sign, Magnitude(quotient, x.exponent - y.exponent - 56));
}

// The 27-bit integer square root of a number from 2^52 up to 2^54.
//
// A root can be doubled in length by one step of Newton's method, which is at most one too large:
// the new bits are the remainder, divided by twice the root so far.
uint short_root(uvec2 a)
{
    // The hardware's root need only be right to within one.
    uint top = right(a, 26).x;
    uint root = uint(sqrt(float(top)) + 0.5);
    root -= uint(root * root > top);

    uint remainder = ((top - root * root) << 13) | bitfieldExtract(a.x, 13, 13);
    root = (root << 13) + remainder / ((2u * root) | uint(root == 0u));
    return root - uint(int(a.x - root * root) < 0);
}

uvec2 fsqrt_f64(uvec2 a)
{
    if (is_either_zero(a) || a == INFINITY)
        return a;
    if (is_negative(a) || !is_finite(a))
        return NAN;
    Magnitude x = normal_magnitude_of(a);
    uvec2 square = (x.exponent & 1) != 0 ? left(x.significand, 1) : x.significand;

    // One more step gives the 54-bit root of square * 2^54.
    uint high = short_root(square);
    uint low = divide_by_word(left(uvec2(square.x - high * high, 0u), 31), high << 5);
    uvec2 root = iadd_i64(left(uvec2(high, 0u), 27), uvec2(low, 0u));
    uvec2 remainder = isub_i64(uvec2(0u, square.x << 22), imul_i64(root, root));

    // A root that is too large by one is never exact once corrected.
    root = isub_i64(root, uvec2(is_negative(remainder), 0u));
    uvec2 significand = with_sticky(left(root, 1), !is_zero(remainder));
    return round_to_double(0u, Magnitude(significand, (x.exponent >> 1) - 28));
}

uvec2 frsq_f64(uvec2 a) { return fdiv_f64(UNITY, fsqrt_f64(a)); }

// Whole numbers

// The bits of `a` that lie after the binary point, if its magnitude is at least one.
uvec2 fraction_mask(uvec2 a)
{
    return ushr_i64(uvec2(0xffffffffu, 0xfffffu), min(biased_exponent(a) - BIAS, 52));
}

// Adds `increment` to the bits of `a`, and drops its fraction. A magnitude below one has no
// place for that, and becomes one if it `reaches_one`.
uvec2 to_whole(uvec2 a, uvec2 increment, bool reaches_one)
{
    uvec2 small = with_sign(sign_of(a), reaches_one ? UNITY : ZERO);
    uvec2 large = iadd_i64(a, increment) & ~fraction_mask(a);
    return fisnan_f64(a) ? NAN : biased_exponent(a) < BIAS ? small : large;
}

uvec2 to_whole_directed(uvec2 a, bool away_from_zero)
{
    uvec2 mask = fraction_mask(a);
    return to_whole(a, away_from_zero ? mask : ZERO, away_from_zero && !is_either_zero(a));
}

uvec2 ftrunc_f64(uvec2 a) { return to_whole_directed(a, false); }
uvec2 ffloor_f64(uvec2 a) { return to_whole_directed(a, is_negative(a)); }
uvec2 fceil_f64(uvec2 a) { return to_whole_directed(a, !is_negative(a)); }

// Adds just under a half, or a half to an odd number.
uvec2 fround_f64(uvec2 a)
{
    uvec2 mask = fraction_mask(a);
    bool is_odd = !is_zero(a & left(mask, 1) & ~mask);
    return to_whole(a, iadd_i64(right(mask, 1), uvec2(is_odd, 0u)), ult_i64(HALF, fabs_f64(a)));
}

uvec2 ffract_f64(uvec2 a) { return fsub_f64(a, ffloor_f64(a)); }

// Exponents

uvec2 fldexp_f64(uvec2 a, uint exponent)
{
    if (!is_finite(a))
        return canonical(a);
    // A larger power would make no difference, but its sum might wrap.
    Magnitude m = magnitude_of(a);
    m.exponent += clamp(int(exponent), -4096, 4096);
    return round_to_double(sign_of(a), m);
}

uvec2 frexp_sig_f64(uvec2 a)
{
    uvec2 significand = normal_magnitude_of(a).significand;
    uvec2 scaled = uvec2(significand.x, (significand.y & 0xfffffu) | HALF.y | sign_of(a));
    return is_either_zero(a) || !is_finite(a) ? canonical(a) : scaled;
}

uint frexp_exp_f64(uvec2 a)
{
    Magnitude m = magnitude_of(a);
    return is_either_zero(a) || !is_finite(a) ? 0 : m.exponent + top_bit(m.significand) + 1;
}
