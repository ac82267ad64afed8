/* The sines, cosines and tangents of doubles. */
#include "double/kernels.h"

/* Up to here, three doubles hold enough of pi. */
#define MODERATE 0x1p30

/* x - count * unit * pi, for a unit that is a power of two. The terms are all positive, which keeps the sign of a zero. */
HELPER double subtract_angles(double x, double count, double unit)
{
    return fused(count, unit * -0x1.c1cd129024e09p-106,
                 fused(count, unit * -0x1.1a62633145c06p-53, fused(count, unit * -M_PI, x)));
}

/* r + quadrant * pi / 2, with |r| <= pi / 4. */
struct angle {
    double r;
    uint quadrant;
};

/* Two words of zeros stand before the point, for the least x. */
static constant uint two_over_pi[] = {0, 0, TWO_OVER_PI_WORDS};

HELPER ulong bits_of_two_over_pi(uint first)
{
    constant uint *words = two_over_pi + first / 32;
    return ((ulong)words[0] << 32 | words[1]) << first % 32 | (ulong)words[2] << first % 32 >> 32;
}

/* Payne and Hanek's reduction: returns r and, as bits, the quadrant. Of 2 / pi, only the 192 bits are used whose
 * products with x are neither multiples of 4 nor too small to matter. */
COLD double2 __cruller_reduce_large_double(double x)
{
    enum { ZEROS = 64, QUADRANT_BITS = 2, PIECE = 43 };
    int exponent;
    ulong mantissa = times_power(mantissa_of(magnitude(x), &exponent), DBL_MANT_DIG);
    uint first = exponent - DBL_MANT_DIG - QUADRANT_BITS + ZEROS;
    ulong middle = bits_of_two_over_pi(first + 64), carried = __gen_mul_high(mantissa, bits_of_two_over_pi(first + 128));
    ulong lower = mantissa * middle + carried;
    ulong upper = mantissa * bits_of_two_over_pi(first) + __gen_mul_high(mantissa, middle) + (lower < carried);

    /* The fraction of a quadrant, from -1/2 to 1/2, in three pieces that convert exactly. */
    long fraction = upper << QUADRANT_BITS | lower >> (64 - QUADRANT_BITS);
    ulong rest = lower << QUADRANT_BITS, mask = (1UL << PIECE) - 1;
    double top = times_power((double)(fraction >> (2 * PIECE - 64)), 2 * PIECE - 128);
    double next = times_power((double)(((ulong)fraction << (64 - PIECE) | rest >> PIECE) & mask), PIECE - 128);
    double high = top + next, low = top - high + next + times_power((double)(rest & mask), -128);
    double r = fused(high, M_PI_2, fused(high, M_PI_LOW / 2, low * M_PI_2));
    uint quadrant = (uint)(upper >> (64 - QUADRANT_BITS)) + (fraction < 0);
    return (double2)(magnitude(x) < INFINITY ? flip_sign(r, sign_bit(x)) : NAN,
                     as_double((uint2)(x < 0 ? -quadrant : quadrant, 0)));
}

HELPER struct angle reduce_large(double x)
{
    double2 reduced = __cruller_reduce_large_double(x);
    return (struct angle){reduced.x, as_uint2(reduced.y).x};
}

HELPER struct angle reduce_to_quadrant(double x)
{
    struct whole n = nearest_to_product(x, M_2_PI);
    struct angle angle = {subtract_angles(x, n.number, 0.5), n.bits};
    if (RARELY(!is_below(x, MODERATE)))
        angle = reduce_large(x);
    return angle;
}

HELPER double2 sine_and_cosine(struct angle angle)
{
    double r = angle.r, z = r * r, sine = r * POLYNOMIAL(z, 1, SIN_TERMS), cosine = POLYNOMIAL(z, 1, COS_TERMS);
    uint quadrant = angle.quadrant;
    return (double2)(flip_sign(quadrant & 1 ? cosine : sine, quadrant << 30 & SIGN_BIT),
                     flip_sign(quadrant & 1 ? sine : cosine, (quadrant + 1) << 30 & SIGN_BIT));
}

COLD double __cruller_sine_of_large_double(double x, uint quadrants_ahead)
{
    struct angle angle = reduce_large(x);
    angle.quadrant += quadrants_ahead;
    return sine_and_cosine(angle).x;
}

/* For |r| <= pi / 2; negated if the top bit of `flip` is set. Rounding must not take it past 1. */
HELPER double sin_wide(double r, uint flip)
{
    double z = r * r, size = fused(magnitude(r) * z, POLYNOMIAL(z, WIDE_SIN_TERMS), magnitude(r));
    return flip_sign(clamped(size, 0.0, 1.0), (high_word(r) ^ flip) & SIGN_BIT);
}

double BUILTIN sin(double x)
{
    struct whole n = nearest_to_product(x, M_1_PI);
    double result = sin_wide(subtract_angles(x, n.number, 1), (uint)n.bits << 31);
    if (RARELY(!is_below(x, MODERATE)))
        result = __cruller_sine_of_large_double(x, 0);
    return result;
}

/* cos(r + (n + 1/2) pi) = -(-1)^n sin(r). The sum has x / pi in fixed point, whose fraction is then set to 1/2. */
double BUILTIN cos(double x)
{
    enum { FRACTION_BITS = 22, ONE = 1 << FRACTION_BITS };
    const double rounder = DOUBLE_ROUNDER / ONE;
    uint2 words = as_uint2(fused(x, M_1_PI, rounder));
    words.x = (words.x & -ONE) | ONE / 2;
    double result = sin_wide(subtract_angles(x, as_double(words) - rounder, 1), ~words.x << (31 - FRACTION_BITS));
    if (RARELY(!is_below(x, MODERATE)))
        result = __cruller_sine_of_large_double(x, 1);
    return result;
}

double BUILTIN sincos(double x, private double *cosine)
{
    double2 both = sine_and_cosine(reduce_to_quadrant(x));
    *cosine = both.y;
    return both.x;
}

double2 __cruller_sincos_f64(double x)
{
    double cosine, sine = sincos(x, &cosine);
    return (double2)(sine, cosine);
}

/* One quotient serves both the tangent and the cotangent. */
HELPER double tangent(struct angle angle)
{
    double r = angle.r, z = r * r, top = r * POLYNOMIAL(z, 1, TAN_NUMERATOR), bottom = POLYNOMIAL(z, 1, TAN_DENOMINATOR);
    bool is_odd = angle.quadrant & 1;
    return (is_odd ? -bottom : top) * near_reciprocal(is_odd ? top : bottom);
}

double BUILTIN tan(double x)
{
    return tangent(reduce_to_quadrant(x));
}

/* Of pi x. Whole turns are taken out first, exactly, so that the quadrant fits an int. */
HELPER struct angle reduce_half_turns(double x)
{
    double within = fused(rint(0.5 * x), -2.0, x);
    struct whole n = nearest_to_product(within, 2);
    double r = fused(n.number, -0.5, within);
    return (struct angle){fused(r, M_PI, r * M_PI_LOW), n.bits};
}

double BUILTIN sinpi(double x)
{
    double result = sine_and_cosine(reduce_half_turns(x)).x;
    return result == 0 ? with_sign(0.0, x) : result;
}

double BUILTIN cospi(double x)
{
    double result = sine_and_cosine(reduce_half_turns(x)).y;
    return result == 0 ? 0 : result;
}

/* At whole and half numbers the specification sets the sign by parity. */
double BUILTIN tanpi(double x)
{
    struct angle angle = reduce_half_turns(magnitude(x));
    double at_axis = flip_sign(angle.quadrant & 1 ? (double)INFINITY : 0.0, angle.quadrant << 30 & SIGN_BIT);
    return flip_sign(angle.r == 0 ? at_axis : tangent(angle), sign_bit(x));
}
