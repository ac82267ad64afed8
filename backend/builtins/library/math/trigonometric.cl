/* Float sines, cosines and tangents. The maths unit's are good only for relaxed maths. */
#include "math/kernels.h"

/* Up to here, three floats hold enough of pi. */
#define MODERATE 0x1p17f

/* x - turns * pi. The terms are all positive, which keeps the sign of a zero. */
HELPER float subtract_half_turns(float x, float turns)
{
    return fused(turns, -0x1.84698ap-47f, fused(turns, -0x1.4442d0p-23f, fused(turns, -0x1.921fb4p+1f, x)));
}

/* For |r| <= pi / 2. The coefficients are nudged so that the result reaches 1 there and never passes it. */
HELPER float sin_wide(float r)
{
    float z = r * r;
    return r * POLYNOMIAL(z, 1, -0.166666612f, 0.00833306927f, -0.000198094407f, 2.60514048e-06f);
}

/* The sine and cosine of r + quadrant * pi / 2, for |r| <= pi / 4. */
HELPER float2 sincos_reduced(float r, uint quadrant)
{
    float z = r * r;
    float sine = r * POLYNOMIAL(z, 1, -0.166666538f, 0.00833210163f, -0.000195067973f);
    float cosine = POLYNOMIAL(z, 1, -0.5f, 0.0416666456f, -0.00138873025f, 2.44308903e-05f);
    uint sign = quadrant << 30 & SIGN_BIT;
    return (float2)(flip_sign(quadrant & 1 ? cosine : sine, sign), flip_sign(quadrant & 1 ? -sine : cosine, sign));
}

HELPER float tan_reduced(float r, uint quadrant)
{
    float z = r * r;
    float tail = POLYNOMIAL(z, 0.333331138f, 0.133398548f, 0.0533276424f, 0.0247182082f, 0.00267123571f, 0.0096444916f);
    float tangent = fused(r * z, tail, r);
    return quadrant & 1 ? -__gen_rcp(tangent) : tangent;
}

#define TWO_OVER_PI_FIRST_WORDS 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab

HELPER uint funnel(uint high, uint low, uint shift)
{
    return high << shift | low >> 1 >> (31 - shift);
}

/* Payne and Hanek's reduction of a large x: returns r and, as bits, the quadrant. Of 2 / pi, only the 96 bits are used
 * whose products with x are neither multiples of 4 nor too small to matter. */
COLD float2 __cruller_reduce_large_angle(float x)
{
    /* The first bit that is needed, counted from a word of zeros before the point. */
    enum { QUADRANT_BITS = 2, LEAST_EXPONENT = FLT_MAX_EXP - 1 + FLT_MANT_DIG - 1 + QUADRANT_BITS - 32 };
    const uint8 words = {0, TWO_OVER_PI_FIRST_WORDS};
    uint first = (as_uint(magnitude(x)) >> (FLT_MANT_DIG - 1)) - LEAST_EXPONENT, word = first / 32, shift = first % 32;
    uint8 moved = word & 2 ? words.s23456777 : words;
    uint4 window = word & 1 ? moved.s1234 : moved.s0123;
    window = word == 4 ? words.hi : window;
    uint mantissa = as_uint(x) % as_uint(FLT_MIN) + as_uint(FLT_MIN);
    ulong quadrants = (ulong)mantissa * funnel(window.y, window.z, shift) + /* with 62 bits after the point */
                      __gen_mul_high(mantissa, funnel(window.z, window.w, shift)) +
                      ((ulong)(mantissa * funnel(window.x, window.y, shift)) << 32);

    long fraction = quadrants << 2;
    float top = (int)(fraction >> 40), middle = (uint)(fraction >> 16) & 0xffffff, bottom = (uint)fraction & 0xffff;
    float high = fused(middle, 0x1p-24f, top);
    float low = fused(bottom, 0x1p-40f, fused(middle, 0x1p-24f, top - high));
    float r = fused(high, M_PI_2_F, fused(high, -0x1.777a5cp-25f, low * M_PI_2_F)) * 0x1p-24f;
    uint quadrant = (uint)(quadrants >> 62) + (fraction < 0);
    return (float2)(magnitude(x) == INFINITY ? NAN : flip_sign(r, sign_bit(x)), as_float(x < 0 ? -quadrant : quadrant));
}

HELPER float reduce_to_quadrant(float x, private uint *quadrant)
{
    float rounded = fused(x, M_2_PI_F, ROUNDER);
    float2 reduced = (float2)(subtract_half_turns(x, fused(rounded, 0.5f, -ROUNDER / 2)), rounded);
    if (RARELY(magnitude(x) > MODERATE))
        reduced = __cruller_reduce_large_angle(x);
    *quadrant = as_uint(reduced.y);
    return reduced.x;
}

COLD float __cruller_sine_of_large_angle(float x, uint quadrants_ahead)
{
    float2 reduced = __cruller_reduce_large_angle(x);
    return sincos_reduced(reduced.x, as_uint(reduced.y) + quadrants_ahead).x;
}

float BUILTIN sin(float x)
{
    if (uses_bare_unit())
        return __gen_sin(x);
    float rounded = fused(x, M_1_PI_F, ROUNDER);
    float result = flip_sign(sin_wide(subtract_half_turns(x, rounded - ROUNDER)), as_uint(rounded) << 31);
    if (RARELY(!__cruller_relaxed_math() && magnitude(x) > MODERATE))
        result = __cruller_sine_of_large_angle(x, 0);
    return result;
}

float BUILTIN cos(float x)
{
    if (uses_bare_unit())
        return __gen_cos(x);
    float rounded = fused(x, M_1_PI_F, 0.5f) + ROUNDER;
    float result = flip_sign(sin_wide(subtract_half_turns(x, rounded - ROUNDER - 0.5f)), as_uint(rounded) << 31);
    if (RARELY(!__cruller_relaxed_math() && magnitude(x) > MODERATE))
        result = __cruller_sine_of_large_angle(x, 1);
    return result;
}

float BUILTIN sincos(float x, private float *cosine)
{
    if (uses_bare_unit()) {
        *cosine = __gen_cos(x);
        return __gen_sin(x);
    }
    uint quadrant;
    float r = reduce_to_quadrant(x, &quadrant);
    float2 both = sincos_reduced(r, quadrant);
    *cosine = both.y;
    return both.x;
}

float2 __cruller_sincos_f32(float x)
{
    float cosine, sine = sincos(x, &cosine);
    return (float2)(sine, cosine);
}

float BUILTIN tan(float x)
{
    if (uses_bare_unit())
        return __gen_sin(x) * __gen_rcp(__gen_cos(x));
    uint quadrant;
    float r = reduce_to_quadrant(x, &quadrant);
    return x == 0 ? x : tan_reduced(r, quadrant);
}

/* Of pi x. Whole turns are taken out first, exactly, so that the quadrant fits an int. */
HELPER float reduce_half_turns(float x, private uint *quadrant)
{
    float within = fused(__builtin_truncf(0.5f * x), -2.0f, x), rounded = fused(within, 2.0f, ROUNDER);
    float r = fused(rounded - ROUNDER, -0.5f, within);
    *quadrant = as_uint(rounded);
    return fused(r, M_PI_F, r * -0x1.777a5cp-24f);
}

float BUILTIN sinpi(float x)
{
    uint quadrant;
    float r = reduce_half_turns(x, &quadrant), result = sincos_reduced(r, quadrant).x;
    return result == 0 ? with_sign(0.0f, x) : result;
}

float BUILTIN cospi(float x)
{
    uint quadrant;
    float r = reduce_half_turns(x, &quadrant), result = sincos_reduced(r, quadrant).y;
    return result == 0 ? 0 : result;
}

/* At whole and half numbers the specification sets the sign by parity. */
float BUILTIN tanpi(float x)
{
    uint quadrant;
    float r = reduce_half_turns(magnitude(x), &quadrant);
    float at_axis = flip_sign(quadrant & 1 ? INFINITY : 0, quadrant << 30 & SIGN_BIT);
    return flip_sign(r == 0 ? at_axis : tan_reduced(r, quadrant), sign_bit(x));
}
