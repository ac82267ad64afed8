/* The float error functions, and the gamma function. */
#include "math/kernels.h"

/* For a >= 0: e^(-a^2) t p(t), where t = 1 / (1 + a / 2). What squaring rounds away is put back. */
HELPER float erfc_positive(float a)
{
    float t = __gen_rcp(fused(a, 0.5f, 1.0f));
    float scaled = t * POLYNOMIAL(t, 0.282088339f, 0.282342076f, 0.243342668f, 0.201751158f, -0.0244333707f,
                                  0.274908692f, -0.484457195f, 0.283257991f, -0.0588003993f);
    float square = a * a, exponent = square * -M_LOG2E_F;
    float rest = fused(exponent, -LN2_HIGH, -square) + fused(-a, a, square);
    return scaled * exp2_corrected(exponent, fused(exponent, -LN2_LOW, rest) + 0.5f);
}

float BUILTIN erfc(float x)
{
    float tail = erfc_positive(magnitude(x));
    return x < 0 ? 2 - tail : tail;
}

float BUILTIN erf(float x)
{
    float z = x * x;
    float small =
        x * POLYNOMIAL(z, 1.12837911f, -0.376122326f, 0.112793095f, -0.0266837627f, 0.00488274219f, -0.000548003882f);
    return z < 1 ? small : with_sign(1 - erfc_positive(magnitude(x)), x);
}

/* 1 / gamma(1 + f), for |f| <= 1/2. */
HELPER float inverse_gamma(float f)
{
    return POLYNOMIAL(f, 1, 0.577215672f, -0.655878186f, -0.0420036763f, 0.166541934f, -0.0421783067f, -0.00965204649f,
                      0.00710272603f, -0.0010585495f);
}

HELPER double inverse_gamma(double f)
{
    return POLYNOMIAL(f, 1, 0.5772156649015329, -0.6558780715202539, -0.042002635034095515, 0.1665386113822915,
                      -0.04219773455552084, -0.00962197152787899, 0.007218943245911072, -0.0011651675917944975,
                      -0.00021524166229467653, 0.0001280502813722699, -2.01349556850396e-05, -1.250484796492716e-06,
                      1.1335045480626792e-06, -2.056750434568255e-07, 4.939580133523849e-09, 5.1041498417163275e-09);
}

/* gamma(n + f) follows from gamma(1 + f) by a product whose factors f + i are exact. It is kept as two numbers, and a
 * long one starts at `shrink` to stay finite. Past `limit` the result is zero or infinite. */
#define GAMMA(T, limit, shrink)                                                       \
    T BUILTIN tgamma(T x)                                                             \
    {                                                                                 \
        T whole = nearest_whole(x), f = x - whole;                                    \
        int n = clamped(whole, -limit, limit);                                        \
        T scale = n < -8 || n > 8 ? shrink : 1, high = scale, low = 0;                \
        for (int i = least(n, 1); i < greatest(n, 1); i++) {                          \
            T factor = f + i, product = high * factor;                                \
            low = fused(low, factor, fused(high, factor, -product));                  \
            high = product;                                                           \
        }                                                                             \
        T product = high + low, divisor = inverse_gamma(f);                           \
        T result = n > 0 ? product / (divisor * scale) : scale / (product * divisor); \
        if (whole < -limit && ((long)greatest(whole, (T)-0x1p60f) - n) & 1)           \
            result = -result;                                                         \
        if (x == 0)                                                                   \
            return with_sign((T)INFINITY, x);                                         \
        return x > limit ? (T)INFINITY : x < 0 && x == whole ? (T)NAN : result;       \
    }
GAMMA(float, 44.0f, 0x1p-70f)
GAMMA(double, 190.0, 0x1p-250)
