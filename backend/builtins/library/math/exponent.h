/* Taking floats and doubles apart, and putting them together. */
#ifndef LIBRARY_MATH_EXPONENT_H
#define LIBRARY_MATH_EXPONENT_H

#include "library.h"

/* For a finite x other than zero: x = 2^exponent * mantissa, with a mantissa of at least 1/2 and under 1. */
HELPER float mantissa_of(float x, private int *exponent)
{
    *exponent = (as_uint(x) >> 23 & 0xff) - 126;
    return as_float((as_uint(x) & 0x807fffff) | as_uint(0.5f));
}

HELPER double mantissa_of(double x, private int *exponent)
{
    bool is_denormal = magnitude(x) < DBL_MIN;
    x *= is_denormal ? 0x1p64 : 1;
    *exponent = (high_word(x) >> 20 & 0x7ff) - (is_denormal ? 1022 + 64 : 1022);
    return as_double((as_ulong(x) & 0x800fffffffffffff) | as_ulong(0.5));
}

/* For n in the range of normal numbers. */
HELPER float times_power(float x, int n)
{
    return x * as_float((uint)(n + 127) << 23);
}

HELPER double times_power(double x, int n)
{
    return x * as_double((ulong)((uint)(n + 1023) << 20) << 32);
}

/* To within an ulp, for an x in the range of floats: one step of third order. */
HELPER double near_reciprocal(double x)
{
    double y = __gen_rcp((float)x), error = fused(-x, y, 1.0);
    return fused(y, fused(error, error, error), y);
}

/* Not `x == 0`, which LLVM may turn into a test of the bits. */
HELPER bool is_zero(float x)
{
    return magnitude(x) < FLT_MIN;
}

HELPER bool is_zero(double x)
{
    return x == 0;
}

/* x 2^n. The largest step comes last, so a product that is rounded before it ends as zero or infinity anyway. */
#define EXPONENTS(T, limit)                                                                                       \
    HELPER T scaled(T x, int n)                                                                                   \
    {                                                                                                             \
        int last = clamped(n, -limit, limit), middle = clamped(n - last, -limit, limit);                          \
        return times_power(times_power(times_power(x, clamped(n - last - middle, -limit, limit)), middle), last); \
    }                                                                                                             \
    HELPER bool is_ordinary(T x)                                                                                  \
    {                                                                                                             \
        return !is_zero(x) && magnitude(x) < INFINITY;                                                            \
    }
EXPONENTS(float, 126)
EXPONENTS(double, 1022)

#endif
