/* 64-bit integer division. A divisor of 0 counts as 1, which the import relies on. */
#include "library.h"

HELPER float estimate(ulong x)
{
    return fused((float)(uint)(x >> 32), 0x1p32f, (float)(uint)x);
}

/* Returns the quotient and the remainder. A step subtracts a multiple that floats estimate. The roundings come to under
 * 2^-21 of it, so the bias keeps it low, and each step gains 19 bits. */
HELPER ulong2 divide(ulong dividend, ulong divisor)
{
    divisor = greatest(divisor, 1ul);
    float inverse = __gen_rcp(estimate(divisor)) * (1 - 0x1p-20f);
    ulong quotient = 0;
    while (dividend > divisor - 1) {
        float step = greatest(estimate(dividend) * inverse, 1.0f);
        uint top = step * 0x1p-32f;
        ulong multiple = (ulong)top << 32 | (uint)fused((float)top, -0x1p32f, step);
        quotient += multiple;
        dividend -= multiple * divisor;
    }
    return (ulong2)(quotient, dividend);
}

/* `sign` is 0 or -1. */
HELPER ulong negate_if(ulong x, long sign)
{
    return (x ^ sign) - sign;
}

HELPER ulong2 divide_magnitudes(long a, long b)
{
    return divide(negate_if(a, a >> 63), negate_if(b, b >> 63));
}

/* Most numbers of 64 bits are indices that would fit in 32, and the optimiser knows more ways to divide those. */
#define SMALL_OR(operator, otherwise) ((ulong)(a | b) >> 32 ? (otherwise) : (uint)a operator greatest((uint)b, 1u))

ulong __cruller_udiv_i64(ulong a, ulong b) { return SMALL_OR(/, divide(a, b).x); }
ulong __cruller_urem_i64(ulong a, ulong b) { return SMALL_OR(%, divide(a, b).y); }
long __cruller_sdiv_i64(long a, long b) { return SMALL_OR(/, negate_if(divide_magnitudes(a, b).x, (a ^ b) >> 63)); }
long __cruller_srem_i64(long a, long b) { return SMALL_OR(%, negate_if(divide_magnitudes(a, b).y, a >> 63)); }
