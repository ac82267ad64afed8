/* The maths of cl_khr_fp16, computed in float, where every half is a normal number. */
#include "library.h"

/* Clang declares only the generic forms of these, which would be reached through a wrapper. */
float BUILTIN frexp(float, private int *);
float BUILTIN lgamma_r(float, private int *);
float BUILTIN remquo(float, float, private int *);
float BUILTIN sincos(float, private float *);

#define VIA(name, float_name) half BUILTIN name(half x) { return float_name((float)x); }
#define UNARY(name) VIA(name, name)
#define BINARY(name) half BUILTIN name(half x, half y) { return name((float)x, (float)y); }
#define WITH_INT(name) half BUILTIN name(half x, int n) { return name((float)x, n); }
#define GIVING_INT(name) half BUILTIN name(half x, private int *n) { return name((float)x, n); }

UNARY(acos) UNARY(acosh) UNARY(acospi) UNARY(asin) UNARY(asinh) UNARY(asinpi) UNARY(atan) UNARY(atanh) UNARY(atanpi)
UNARY(cbrt) UNARY(cos) UNARY(cosh) UNARY(cospi) UNARY(erf) UNARY(erfc) UNARY(expm1) UNARY(lgamma) UNARY(log1p)
UNARY(logb) UNARY(round) UNARY(sin) UNARY(sinh) UNARY(sinpi) UNARY(tan) UNARY(tanh) UNARY(tanpi) UNARY(tgamma)
BINARY(atan2) BINARY(atan2pi) BINARY(fmod) BINARY(hypot) BINARY(pow) BINARY(powr) BINARY(remainder)
WITH_INT(ldexp) WITH_INT(pown) WITH_INT(rootn)
GIVING_INT(frexp) GIVING_INT(lgamma_r)

VIA(exp, half_exp) VIA(exp2, half_exp2) VIA(exp10, half_exp10) VIA(log, half_log) VIA(log2, half_log2)
VIA(log10, half_log10) VIA(sqrt, __gen_sqrt) VIA(rsqrt, __gen_rsqrt)

int BUILTIN ilogb(half x) { return ilogb((float)x); }
half BUILTIN remquo(half x, half y, private int *low_bits) { return remquo((float)x, (float)y, low_bits); }

half BUILTIN sincos(half x, private half *cosine)
{
    float wide_cosine, sine = sincos((float)x, &wide_cosine);
    *cosine = wide_cosine;
    return sine;
}
