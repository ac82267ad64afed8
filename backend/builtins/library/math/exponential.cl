/* Float exponentials, and the hyperbolic functions. */
#include "math/kernels.h"

/* e^x / 2^shift without the maths unit. */
HELPER float exp_by_polynomial(float x, int shift)
{
    int n;
    float r = reduce_by_ln2(clamped(x, -100.0f, 100.0f), &n);
    return x != x ? x : exp_reduced(r, n - shift);
}

/* 2^t e^rest, which unlike exp2_corrected adds only half an ulp. The sum is a NaN if t or 2^t is infinite. */
HELPER float exp2_refined(float t, float rest)
{
    float power = __gen_exp2(t), refined = fused(power, rest, power);
    return refined > 0 ? refined : power;
}

float BUILTIN exp(float x)
{
    if (__cruller_coarse_math_unit())
        return exp_by_polynomial(x, 0);
    float t = x * M_LOG2E_F;
    if (__cruller_relaxed_math())
        return __gen_exp2(t);
    return exp2_refined(t, fused(t, -LN2_LOW, fused(t, -LN2_HIGH, x)));
}

float BUILTIN exp2(float x)
{
    if (!__cruller_coarse_math_unit())
        return __gen_exp2(x);
    float bounded = clamped(x, -150.0f, 150.0f), n = nearest_whole(bounded);
    return x != x ? x : exp_reduced((bounded - n) * M_LN2_F, n);
}

float BUILTIN exp10(float x)
{
    const float log2_10 = 0x1.a934f0p+1f, log10_2_high = 0x1.344136p-2f, log10_2_low = -0x1.ec10c0p-27f;
    float t = x * log2_10;
    if (uses_bare_unit())
        return __gen_exp2(t);
    if (!__cruller_coarse_math_unit())
        return exp2_refined(t, fused(t, -log10_2_low, fused(t, -log10_2_high, x)) * M_LN10_F);

    float bounded = clamped(x, -45.0f, 45.0f), n = nearest_whole(bounded * log2_10);
    float r = fused(n, -log10_2_low, fused(n, -log10_2_high, bounded)) * M_LN10_F;
    return x != x ? x : exp_reduced(r, n);
}

/* Half of the result is computed, as 2^128 is no float. */
float BUILTIN expm1(float x)
{
    int n;
    float r = reduce_by_ln2(clamped(x, -20.0f, 88.9f), &n), scale = power_of_two(n - 1);
    float result = 2 * fused(expm1_reduced(r), scale, scale - 0.5f);
    return magnitude(x) > 0x1p-25f ? result : x;
}

float BUILTIN cosh(float x)
{
    float rising = exp_by_polynomial(magnitude(x), 1);
    return fused(__gen_rcp(rising), 0.25f, rising);
}

float BUILTIN sinh(float x)
{
    float rising = exp_by_polynomial(magnitude(x), 1), z = x * x;
    float small = fused(x * z, POLYNOMIAL(z, 0.166667178f, 0.00833022315f, 0.000203766336f), x);
    return z < 1 ? small : with_sign(fused(__gen_rcp(rising), -0.25f, rising), x);
}

float BUILTIN tanh(float x)
{
    float z = x * x;
    float small = x * POLYNOMIAL(z, 1, -0.33333081f, 0.133267418f, -0.0534021631f, 0.0196901727f, -0.00478794472f);
    float large = fused(__gen_rcp(__gen_exp2(magnitude(x) * (2 * M_LOG2E_F)) + 1), -2.0f, 1.0f);
    return magnitude(x) < 0.75f ? small : with_sign(large, x);
}
