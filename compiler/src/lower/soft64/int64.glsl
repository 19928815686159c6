// 64-bit integers from 32-bit ones. A value is a uvec2: x is its low half and y its high half.
//
// A function named after an operation and the type of its first operand, such as `iadd_i64`, is
// that operation's routine. The code relies on what the IR defines and GLSL does not: a 32-bit
// shift uses the low five bits of its count, and a conversion from float saturates.

const uvec2 ZERO = uvec2(0u);
const uvec2 ONE = uvec2(1u, 0u);
const uvec2 ALL_ONES = uvec2(0xffffffffu);
const uint SIGN = 0x80000000u;

bool is_negative(uvec2 a) { return int(a.y) < 0; }
bool is_zero(uvec2 a) { return (a.x | a.y) == 0u; }

// The place of the highest one, or -1.
int top_bit(uvec2 a) { return a.y != 0u ? 32 + findMSB(a.y) : findMSB(a.x); }

uvec2 u2u64_i32(uint a) { return uvec2(a, 0u); }
uvec2 i2i64_i32(uint a) { return uvec2(a, int(a) >> 31); }

// Bits

uvec2 and_i64(uvec2 a, uvec2 b) { return a & b; }
uvec2 or_i64(uvec2 a, uvec2 b) { return a | b; }
uvec2 xor_i64(uvec2 a, uvec2 b) { return a ^ b; }
uvec2 not_i64(uvec2 a) { return ~a; }

// Shifts

// Only the low six bits of a count matter, so it is masked before anything looks at it.
uint shift_count(uint n) { return n & 63u; }

// The bits that cross from one half to the other move by 32 - n. That takes two steps, so that
// none cross when n is zero.
uvec2 ishl_i64(uvec2 a, uint count)
{
    uint n = shift_count(count);
    uint low = a.x << n;
    uint high = (a.y << n) | (a.x >> 1 >> ~n);
    return n >= 32u ? uvec2(0u, low) : uvec2(low, high);
}

uvec2 ushr_i64(uvec2 a, uint count)
{
    uint n = shift_count(count);
    uint high = a.y >> n;
    uint low = (a.x >> n) | (a.y << 1 << ~n);
    return n >= 32u ? uvec2(high, 0u) : uvec2(low, high);
}

uvec2 ishr_i64(uvec2 a, uint count)
{
    uint n = shift_count(count);
    uint high = int(a.y) >> n;
    uint low = (a.x >> n) | (a.y << 1 << ~n);
    return n >= 32u ? uvec2(high, int(a.y) >> 31) : uvec2(low, high);
}

// Shifts by a constant from 1 to 31.
uvec2 left(uvec2 a, int n) { return uvec2(a.x << n, (a.y << n) | (a.x >> (32 - n))); }
uvec2 right(uvec2 a, int n) { return uvec2((a.x >> n) | (a.y << (32 - n)), a.y >> n); }

// Comparisons

bool ieq_i64(uvec2 a, uvec2 b) { return a == b; }
bool ine_i64(uvec2 a, uvec2 b) { return a != b; }
bool ult_i64(uvec2 a, uvec2 b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }
bool uge_i64(uvec2 a, uvec2 b) { return a.y == b.y ? a.x >= b.x : a.y >= b.y; }
bool ilt_i64(uvec2 a, uvec2 b) { return a.y == b.y ? a.x < b.x : int(a.y) < int(b.y); }
bool ige_i64(uvec2 a, uvec2 b) { return a.y == b.y ? a.x >= b.x : int(a.y) >= int(b.y); }

uvec2 umin_i64(uvec2 a, uvec2 b) { return ult_i64(a, b) ? a : b; }
uvec2 umax_i64(uvec2 a, uvec2 b) { return ult_i64(a, b) ? b : a; }
uvec2 imin_i64(uvec2 a, uvec2 b) { return ilt_i64(a, b) ? a : b; }
uvec2 imax_i64(uvec2 a, uvec2 b) { return ilt_i64(a, b) ? b : a; }

// Sums and products

uvec2 iadd_i64(uvec2 a, uvec2 b)
{
    uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + uint(low < a.x));
}

uvec2 isub_i64(uvec2 a, uvec2 b) { return uvec2(a.x - b.x, a.y - b.y - uint(a.x < b.x)); }

uvec2 ineg_i64(uvec2 a) { return uvec2(-a.x, a.x == 0u ? -a.y : ~a.y); }

uvec2 negated_if(bool condition, uvec2 a)
{
    uvec2 negated = ineg_i64(a);
    return condition ? negated : a;
}

uvec2 iabs_i64(uvec2 a) { return negated_if(is_negative(a), a); }

uvec2 isign_i64(uvec2 a)
{
    uint high = int(a.y) >> 31;
    return uvec2(high | uint(!is_zero(a)), high);
}

uvec2 full_product(uint a, uint b)
{
    uvec2 product;
    umulExtended(a, b, product.y, product.x);
    return product;
}

uvec2 imul_i64(uvec2 a, uvec2 b)
{
    uvec2 product = full_product(a.x, b.x);
    return uvec2(product.x, product.y + a.x * b.y + a.y * b.x);
}

// Division

// Takes back one from a digit of a quotient, if its remainder shows that it was too large.
void correct_digit(inout uint digit, inout uvec2 remainder, uvec2 divisor)
{
    bool too_large = is_negative(remainder);
    digit -= uint(too_large);
    remainder = iadd_i64(remainder, too_large ? divisor : ZERO);
}

// One step of long division in base 2^16, which brings down the digit `next`. An estimate from
// the top half of a divisor whose top bit is set is at most two too large.
uint divide_step(inout uint rest, uint next, uint divisor)
{
    uint digit = min(rest / (divisor >> 16), 0xffffu);
    uvec2 dividend = uvec2((rest << 16) | next, rest >> 16);
    uvec2 remainder = isub_i64(dividend, full_product(digit, divisor));
    correct_digit(digit, remainder, uvec2(divisor, 0u));
    correct_digit(digit, remainder, uvec2(divisor, 0u));
    rest = remainder.x;
    return digit;
}

// a / divisor, where the divisor's top bit is set and the quotient fits in 32 bits.
uint divide_by_word(uvec2 a, uint divisor)
{
    uint rest = a.y;
    uint high = divide_step(rest, a.x >> 16, divisor);
    uint low = divide_step(rest, a.x & 0xffffu, divisor);
    return (high << 16) | low;
}

uvec2 udiv_i64(uvec2 a, uvec2 b)
{
    uint zeros = 63 - top_bit(b);
    uint divisor = ishl_i64(b, zeros).y;

    // With a short divisor the quotient's high half is a 32-bit division, and its remainder leads
    // to the low half. With a long one, halving the dividend makes the quotient fit.
    bool is_short = b.y == 0u;
    uint high = a.y / (b.x | uint(b.x == 0u));
    uvec2 rest = ishl_i64(uvec2(a.x, a.y - high * b.x), zeros & 31u);
    uint low = divide_by_word(is_short ? rest : right(a, 1), divisor);
    if (is_short)
        return b.x == 0u ? ALL_ONES : uvec2(low, high);

    // Leaving out the divisor's low bits may have made the quotient one too large.
    uint at_least = max(low >> (31u - zeros), 1u) - 1u;
    uvec2 remainder = isub_i64(a, imul_i64(uvec2(at_least, 0u), b));
    return uvec2(at_least + uint(uge_i64(remainder, b)), 0u);
}

// Division by zero gives -1 whatever the dividend's sign.
uvec2 idiv_i64(uvec2 a, uvec2 b)
{
    return negated_if(is_negative(a ^ b) && !is_zero(b), udiv_i64(iabs_i64(a), iabs_i64(b)));
}

uvec2 urem_i64(uvec2 a, uvec2 b) { return isub_i64(a, imul_i64(udiv_i64(a, b), b)); }

uvec2 irem_i64(uvec2 a, uvec2 b)
{
    return negated_if(is_negative(a), urem_i64(iabs_i64(a), iabs_i64(b)));
}
