/* The commonest functions of doubles, by polynomials: libclc's tables and divisions take several times as long. */
#include "math/exponent.h"

/* Adding this leaves the nearest whole number in the low word. */
#define ROUNDER 0x1.8p52

HELPER double plus_high_word(double x, uint addend)
{
    return as_double(as_uint2(x) + (uint2)(0, addend));
}

/* 2^(x * per_unit). One doubling is high + low units, and a unit is `to_natural` powers of e. */
HELPER double exponential(double x, double per_unit, double high, double low, double to_natural)
{
    double rounded = fused(x, per_unit, ROUNDER), n = rounded - ROUNDER;
    double r = (low != 0 ? fused(n, -low, fused(n, -high, x)) : x - n) * to_natural;
    double power =
        POLYNOMIAL(r, 1, 1, 0.5000000000000001, 0.16666666666666669, 0.04166666666662404, 0.008333333333330055,
                   0.0013888888917258759, 0.00019841269863088255, 2.4801521225986432e-05, 2.7557268406190795e-06,
                   2.7620121717381933e-07, 2.51004110820149e-08);
    double result = plus_high_word(power, as_uint2(rounded).x << 20);
    if (RARELY(!(magnitude(n) < 1021)))
        result = magnitude(n) < 1100 ? scaled(power, as_int2(rounded).x) : x < 0 ? 0 : x * INFINITY;
    return result;
}

double BUILTIN exp(double x)
{
    return exponential(x, M_LOG2E, M_LN2, 0x1.abc9e3b39803fp-56, 1);
}

double BUILTIN exp2(double x)
{
    return exponential(x, 1, 1, 0, M_LN2);
}

double BUILTIN exp10(double x)
{
    return exponential(x, M_LN10 / M_LN2, 0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59, M_LN10);
}

/* As for floats: see log_tail in kernels.h. The result is exponent * per_exponent + ln(1 + f) * (high + low). */
HELPER double logarithm(double x, double per_exponent, double high, double low)
{
    int shift = 0;
    if (RARELY(high_word(x) - high_word(DBL_MIN) >= high_word(INFINITY) - high_word(DBL_MIN))) {
        if (!(x > 0 && x < INFINITY))
            return x == 0 ? -INFINITY : x < 0 ? NAN : x;
        x *= 0x1p64;
        shift = 64;
    }
    int exponent = (int)(high_word(x) - high_word(M_SQRT1_2)) >> 20;
    double mantissa = plus_high_word(x, -(uint)exponent << 20), f = mantissa - 1;
    double s = f * near_reciprocal(mantissa + 1), z = s * s;
    double tail = fused(z,
                        POLYNOMIAL(z, 0.666666666666667, 0.3999999999989924, 0.2857142862609589, 0.2222221111514416,
                                   0.18182890556695602, 0.1533167403016786, 0.1461703754879165),
                        -f);
    double of_mantissa = low != 0 ? fused(f, high, fused(s * tail, high, f * low)) : fused(s, tail, f);
    return fused((double)(exponent - shift), per_exponent, of_mantissa);
}

double BUILTIN log(double x)
{
    return logarithm(x, M_LN2, 1, 0);
}

double BUILTIN log2(double x)
{
    return logarithm(x, 1, M_LOG2E, 0x1.777d0ffda0d24p-56);
}

double BUILTIN log10(double x)
{
    return logarithm(x, 0x1.34413509f79ffp-2, M_LOG10E, 0x1.95355baaafad3p-57);
}

double __libclc_sincos(double, private double *);

COLD double2 __cruller_sincos_of_large_angle(double x)
{
    double cosine, sine = __libclc_sincos(x, &cosine);
    return (double2)(sine, cosine);
}

/* The parts of pi / 2 are all positive, which keeps the sign of a zero. */
HELPER double2 sine_and_cosine(double x)
{
    if (RARELY(magnitude(x) > 0x1p30))
        return __cruller_sincos_of_large_angle(x);
    double rounded = fused(x, M_2_PI, ROUNDER), n = rounded - ROUNDER;
    double r = fused(n, -0x1.c1cd129024e09p-107, fused(n, -0x1.1a62633145c06p-54, fused(n, -0x1.921fb54442d18p+0, x)));
    double z = r * r;
    double sine = r * POLYNOMIAL(z, 1, -0.16666666666666666, 0.008333333333330946, -0.000198412698367542,
                                 2.7557316100283695e-06, -2.5051131372218632e-08, 1.5918095236696272e-10);
    double cosine = POLYNOMIAL(z, 1, -0.5, 0.041666666666666664, -0.0013888888888887395, 2.480158729876295e-05,
                               -2.755731727031051e-07, 2.087614597263508e-09, -1.1382611119025631e-11);
    uint quadrant = as_uint2(rounded).x, sign = 0x80000000;
    return (double2)(plus_high_word(quadrant & 1 ? cosine : sine, quadrant << 30 & sign),
                     plus_high_word(quadrant & 1 ? sine : cosine, (quadrant + 1) << 30 & sign));
}

double BUILTIN sin(double x)
{
    return sine_and_cosine(x).x;
}

double BUILTIN cos(double x)
{
    return sine_and_cosine(x).y;
}

double BUILTIN sincos(double x, private double *cosine)
{
    double2 both = sine_and_cosine(x);
    *cosine = both.y;
    return both.x;
}
