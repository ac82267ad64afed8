/* The double functions for which libclc gives a zero of the wrong sign. */
#include "library.h"

HELPER double signing_zero(double result, double sign)
{
    return result == 0 ? with_sign(0.0, sign) : result;
}

#define MENDED(name, sign)                                                           \
    double __libclc_##name(double) __attribute__((const));                           \
    double BUILTIN name(double x) { return signing_zero(__libclc_##name(x), sign); }
MENDED(atan, x)
MENDED(atanpi, x)
MENDED(cospi, 1)
MENDED(erf, x)
MENDED(expm1, x)
MENDED(sinpi, x)
MENDED(tan, x)
MENDED(tanpi, 0.5 * x == trunc(0.5 * x) ? x : -x)
