/* Functions that work on the exponent of a float or a double: scaling and remainders. */
#include "exponent.h"

#define SCALING(T)                                            \
    T BUILTIN ldexp(T x, int n) { return scaled(x, n); }      \
    T BUILTIN frexp(T x, private int *exponent)               \
    {                                                         \
        int found;                                            \
        T mantissa = mantissa_of(x, &found);                  \
        *exponent = is_ordinary(x) ? found : 0;               \
        T special = is_zero(x) ? with_sign((T)0, x) : x;      \
        return is_ordinary(x) ? mantissa : special;           \
    }                                                         \
    int BUILTIN ilogb(T x)                                    \
    {                                                         \
        int exponent;                                         \
        mantissa_of(x, &exponent);                            \
        int special = is_zero(x) ? FP_ILOGB0 : INT_MAX;       \
        return is_ordinary(x) ? exponent - 1 : special;       \
    }                                                         \
    T BUILTIN logb(T x)                                       \
    {                                                         \
        T special = is_zero(x) ? (T)-INFINITY : magnitude(x); \
        return is_ordinary(x) ? (T)ilogb(x) : special;        \
    }
SCALING(float)
SCALING(double)

/* Long division of the mantissas, 18 bits a step. A digit is only estimated, but it is near enough for the fma to be
 * exact. `to_nearest` rounds the quotient to even in place of toward zero. */
#define REMAINDERS(T)                                                                                      \
    HELPER T remainder_of(T x, T y, bool to_nearest, private uint *quotient)                               \
    {                                                                                                      \
        *quotient = 0;                                                                                     \
        if (!(magnitude(x) < INFINITY && y == y && !is_zero(y)))                                           \
            return NAN;                                                                                    \
        int x_exponent, y_exponent;                                                                        \
        T rest = mantissa_of(magnitude(x), &x_exponent), divisor = mantissa_of(magnitude(y), &y_exponent); \
        int bits = x_exponent - y_exponent;                                                                \
        if (is_zero(x))                                                                                    \
            return with_sign((T)0, x);                                                                     \
        if (magnitude(y) == INFINITY || bits < -1)                                                         \
            return x;                                                                                      \
        if (bits < 0)                                                                                      \
            rest *= 0.5f;                                                                                  \
        for (float inverse = __gen_rcp((float)divisor); bits >= 0;) {                                      \
            int step = least(bits, 18);                                                                    \
            rest = times_power(rest, step);                                                                \
            float digit = nearest_whole((float)rest * inverse);                                            \
            rest = fused((T)-digit, divisor, rest);                                                        \
            *quotient = (*quotient << step) + (int)digit;                                                  \
            bits = bits > step ? bits - step : -1;                                                         \
        }                                                                                                  \
        if (rest < 0) {                                                                                    \
            rest += divisor;                                                                               \
            --*quotient;                                                                                   \
        }                                                                                                  \
        if (to_nearest && (2 * rest > divisor || (2 * rest == divisor && *quotient & 1))) {                \
            rest -= divisor;                                                                               \
            ++*quotient;                                                                                   \
        }                                                                                                  \
        return scaled(x < 0 ? -rest : rest, y_exponent);                                                   \
    }                                                                                                      \
    T BUILTIN fmod(T x, T y)                                                                               \
    {                                                                                                      \
        /* Wrapping an angle or a hue takes one step, and no scaling. */                                   \
        T size = magnitude(x), divisor = magnitude(y);                                                     \
        if (divisor > 0x1p-60f && divisor < 0x1p60f && size < divisor * 0x1p18f) {                         \
            T rest = fused((T)-nearest_whole((float)size * __gen_rcp((float)divisor)), divisor, size);     \
            return with_sign(rest < 0 ? rest + divisor : rest, x);                                         \
        }                                                                                                  \
        uint quotient;                                                                                     \
        return remainder_of(x, y, false, &quotient);                                                       \
    }                                                                                                      \
    T BUILTIN remainder(T x, T y)                                                                          \
    {                                                                                                      \
        uint quotient;                                                                                     \
        return remainder_of(x, y, true, &quotient);                                                        \
    }                                                                                                      \
    T BUILTIN remquo(T x, T y, private int *low_bits)                                                      \
    {                                                                                                      \
        uint quotient;                                                                                     \
        T result = remainder_of(x, y, true, &quotient);                                                    \
        *low_bits = (x < 0) == (y < 0) ? quotient & 0x7f : -(quotient & 0x7f);                             \
        return result;                                                                                     \
    }
REMAINDERS(float)
REMAINDERS(double)

float __cruller_frem_f32(float x, float y) { return fmod(x, y); }
double __cruller_frem_f64(double x, double y) { return fmod(x, y); }
