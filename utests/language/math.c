/* The maths functions against the host's long double ones, within the bounds of the OpenCL C specification,
 * section 7.4. */
#include "language/numbers.h"

#include <limits.h>

enum { SAMPLES = 768 };

static number sinpi_of(number x)
{
    number r = remainderl(x, 2);
    r = fabsl(r) > 0.5L ? copysignl(1, r) - r : r;
    return r == 0 ? copysignl(0, x) : sinl(M_PIl * r);
}

static number cospi_of(number x)
{
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

static number powr_of(number x, number y)
{
    return x < 0 || isnan(y * log2l(x)) ? NAN : powl(fabsl(x), y);
}

static number rootn_of(number x, number n)
{
    bool is_odd = fmodl(n, 2) != 0;
    if (n == 0 || (x < 0 && !is_odd))
        return NAN;
    return copysignl(powl(fabsl(x), 1 / n), is_odd ? x : 1);
}

static number remainder_of(number x, number y)
{
    number rest = remainderl(x, y);
    return rest == 0 ? copysignl(0, x) : rest;
}

static number remquo_bits(number x, number y)
{
    if (!isfinite(x) || isnan(y) || y == 0 || isinf(y))
        return 0;
    number low = fmodl(fabsl(x), 128 * fabsl(y));
    return copysignl(fmodl(rintl((low - remainderl(low, y)) / fabsl(y)), 128), x * y) + 0;
}

static number frexp_exponent(number x)
{
    return isfinite(x) && x != 0 ? logbl(x) + 1 : 0;
}

static number fract_of(const struct type *type, number x)
{
    if (x == 0 || !isfinite(x))
        return isnan(x) ? x : copysignl(0, x);
    return fminl((double)x - floor(x), 1 - ulp_at(type, 0.5L));
}

static number nextafter_of(const struct type *type, number x, number y)
{
    if (x == y || isnan(x) || isnan(y))
        return isnan(x) ? x : y;
    return rounded(type, nextafterl(x, y), y > x ? ceill : floorl);
}

static number fma_of(const struct type *type, number x, number y, number z)
{
    if (type == &types[DOUBLE])
        return fma(x, y, z);
    return type == &types[FLOAT] ? fmaf(x, y, z) : fmal(x, y, z);
}

/* A long double would round these twice. */
#define OF_DOUBLES(on_doubles, on_numbers) (type == &types[DOUBLE] ? (number)(on_doubles) : (on_numbers))

#define FIRST(U, call) "({ " #U " second; " #call "; })"
#define SECOND(U, call) "({ " #U " second; " #call "; (R)second; })"

/* X(name, parameters (T: the type, i: int), expression, reference, ulps for half, float and double). A bound of 0 means
 * correct rounding, and a negative one that the type lacks the function. */
#define FUNCTIONS(X)                                                                             \
    X(acos, "T", "acos(x)", acosl(x), 2, 4, 4)                                                   \
    X(acosh, "T", "acosh(x)", acoshl(x), 2, 4, 4)                                                \
    X(acospi, "T", "acospi(x)", acosl(x) / M_PIl, 2, 5, 5)                                       \
    X(add, "TT", "x + y", OF_DOUBLES((double)x + (double)y, x + y), 0, 0, 0)                     \
    X(asin, "T", "asin(x)", asinl(x), 2, 4, 4)                                                   \
    X(asinh, "T", "asinh(x)", asinhl(x), 2, 4, 4)                                                \
    X(asinpi, "T", "asinpi(x)", asinl(x) / M_PIl, 2, 5, 5)                                       \
    X(atan, "T", "atan(x)", atanl(x), 2, 5, 5)                                                   \
    X(atan2, "TT", "atan2(x, y)", atan2l(x, y), 2, 6, 6)                                         \
    X(atan2pi, "TT", "atan2pi(x, y)", atan2l(x, y) / M_PIl, 2, 6, 6)                             \
    X(atanh, "T", "atanh(x)", atanhl(x), 2, 5, 5)                                                \
    X(atanpi, "T", "atanpi(x)", atanl(x) / M_PIl, 2, 5, 5)                                       \
    X(cbrt, "T", "cbrt(x)", cbrtl(x), 2, 2, 2)                                                   \
    X(ceil, "T", "ceil(x)", ceill(x), 0, 0, 0)                                                   \
    X(copysign, "TT", "copysign(x, y != y ? (T)1 : y)", copysignl(x, isnan(y) ? 1 : y), 0, 0, 0) \
    X(cos, "T", "cos(x)", cosl(x), 2, 4, 4)                                                      \
    X(cosh, "T", "cosh(x)", coshl(x), 2, 4, 4)                                                   \
    X(cospi, "T", "cospi(x)", cospi_of(x), 2, 4, 4)                                              \
    X(degrees, "T", "degrees(x)", x * 180 / M_PIl, 2, 2, 2)                                      \
    X(divide, "TT", "x / y", OF_DOUBLES((double)x / (double)y, x / y), 1, 2.5, 0)                \
    X(erf, "T", "erf(x)", erfl(x), 4, 16, 16)                                                    \
    X(erfc, "T", "erfc(x)", erfcl(x), 4, 16, 16)                                                 \
    X(exp, "T", "exp(x)", expl(x), 2, 3, 3)                                                      \
    X(exp10, "T", "exp10(x)", exp10l(x), 2, 3, 3)                                                \
    X(exp2, "T", "exp2(x)", exp2l(x), 2, 3, 3)                                                   \
    X(expm1, "T", "expm1(x)", expm1l(x), 2, 3, 3)                                                \
    X(fabs, "T", "fabs(x)", fabsl(x), 0, 0, 0)                                                   \
    X(fdim, "TT", "fdim(x, y)", OF_DOUBLES(fdim(x, y), fdiml(x, y)), 0, 0, 0)                    \
    X(floor, "T", "floor(x)", floorl(x), 0, 0, 0)                                                \
    X(fma, "TTT", "fma(x, y, z)", fma_of(type, x, y, z), 0, 0, 0)                                \
    X(fmax, "TT", "fmax(x, y) + 0", fmaxl(x, y) + 0, 0, 0, 0)                                    \
    X(fmin, "TT", "fmin(x, y) + 0", fminl(x, y) + 0, 0, 0, 0)                                    \
    X(fmod, "TT", "fmod(x, y)", fmodl(x, y), 0, 0, 0)                                            \
    X(fract, "T", FIRST(T, fract(x, &second)), fract_of(type, x), 0, 0, 0)                       \
    X(fract_whole, "T", SECOND(T, fract(x, &second)), floorl(x), 0, 0, 0)                        \
    X(frexp, "T", FIRST(int, frexp(x, &second)), frexpl(x, &(int){0}), 0, 0, 0)                  \
    X(frexp_exponent, "T", SECOND(int, frexp(x, &second)), frexp_exponent(x), 0, 0, 0)           \
    X(hypot, "TT", "hypot(x, y)", hypotl(x, y), 2, 4, 4)                                         \
    X(ilogb, "T", "(R)(ilogb(x) >> 20)", (isnan(x) ? INT_MAX : ilogbl(x)) >> 20, 0, 0, 0)        \
    X(ldexp, "Ti", "ldexp(x, y)", ldexpl(x, y), 0, 0, 0)                                         \
    X(lgamma, "T", "x > 3 ? lgamma(x) : 1", x > 3 ? lgammal(x) : 1, 4, 16, 16)                   \
    X(lgamma_sign, "T", SECOND(int, lgamma_r(x > -9 && x < 9 && x != rint(x) ? x : 1, &second)), \
      x > -9 && x != rintl(x) && tgammal(x) < 0 ? -1 : 1, 0, 0, 0)                               \
    X(log, "T", "log(x)", logl(x), 2, 3, 3)                                                      \
    X(log10, "T", "log10(x)", log10l(x), 2, 3, 3)                                                \
    X(log1p, "T", "log1p(x)", log1pl(x), 2, 2, 2)                                                \
    X(log2, "T", "log2(x)", log2l(x), 2, 3, 3)                                                   \
    X(logb, "T", "logb(x)", logbl(x), 0, 0, 0)                                                   \
    X(maxmag, "TT", "maxmag(x, y) + 0", fmaxmagl(x, y) + 0, 0, 0, 0)                             \
    X(minmag, "TT", "minmag(x, y) + 0", fminmagl(x, y) + 0, 0, 0, 0)                             \
    X(modf, "T", FIRST(T, modf(x, &second)), modfl(x, &(number){0}), 0, 0, 0)                    \
    X(modf_whole, "T", SECOND(T, modf(x, &second)), truncl(x), 0, 0, 0)                          \
    X(multiply, "TT", "x * y", OF_DOUBLES((double)x *(double)y, x *y), 0, 0, 0)                  \
    X(nextafter, "TT", "nextafter(x, y)", nextafter_of(type, x, y), 0, 0, 0)                     \
    X(pow, "TT", "pow(x, y)", powl(x, y), 4, 16, 16)                                             \
    X(pow_of_2, "T", "pow(x, 2)", x *x, 4, 16, 16)                                               \
    X(pown_of_7, "T", "pown(x, 7)", powl(x, 7), 4, 16, 16)                                       \
    X(pown, "Ti", "pown(x, y)", powl(x, y), 4, 16, 16)                                           \
    X(powr, "TT", "powr(x, y)", powr_of(x, y), 4, 16, 16)                                        \
    X(radians, "T", "radians(x)", x *M_PIl / 180, 2, 2, 2)                                       \
    X(remainder, "TT", "remainder(x, y)", remainder_of(x, y), 0, 0, 0)                           \
    X(remquo, "TT", FIRST(int, remquo(x, y, &second)), remainder_of(x, y), 0, 0, 0)              \
    X(remquo_bits, "TT", SECOND(int, remquo(x, y, &second)), remquo_bits(x, y), 0, 0, 0)         \
    X(rint, "T", "rint(x)", rintl(x), 0, 0, 0)                                                   \
    X(rootn, "Ti", "rootn(x, y)", rootn_of(x, y), 4, 16, 16)                                     \
    X(round, "T", "round(x)", roundl(x), 0, 0, 0)                                                \
    X(rsqrt, "T", "rsqrt(x)", 1 / sqrtl(x), 1, 2, 2)                                             \
    X(sign, "T", "sign(x)", isnan(x) ? 0 : copysignl(x != 0, x), 0, 0, 0)                        \
    X(sin, "T", "sin(x)", sinl(x), 2, 4, 4)                                                      \
    X(sincos, "T", FIRST(T, sincos(x, &second)), sinl(x), 2, 4, 4)                               \
    X(sincos_cosine, "T", SECOND(T, sincos(x, &second)), cosl(x), 2, 4, 4)                       \
    X(sinh, "T", "sinh(x)", sinhl(x), 2, 4, 4)                                                   \
    X(sinpi, "T", "sinpi(x)", sinpi_of(x), 2, 4, 4)                                              \
    X(sqrt, "T", "sqrt(x)", OF_DOUBLES(sqrt(x), sqrtl(x)), 1, 3, 0)                              \
    X(step, "TT", "step(x, y)", !(y < x), 0, 0, 0)                                               \
    X(tan, "T", "tan(x)", tanl(x), 2, 5, 5)                                                      \
    X(tanh, "T", "tanh(x)", tanhl(x), 2, 5, 5)                                                   \
    X(tanpi, "T", "tanpi(x)", sinpi_of(x) / cospi_of(x), 2, 6, 6)                                \
    X(tgamma, "T", "tgamma(x)", tgammal(x), 4, 16, 16)                                           \
    X(trunc, "T", "trunc(x)", truncl(x), 0, 0, 0)                                                \
    X(half_cos, "T", "half_cos(fmod(x, 65536))", cosl(fmodl(x, 65536)), -1, 8192, -1)            \
    X(half_exp, "T", "half_exp(x)", expl(x), -1, 8192, -1)                                       \
    X(half_exp10, "T", "half_exp10(x)", exp10l(x), -1, 8192, -1)                                 \
    X(half_log, "T", "half_log(x)", logl(x), -1, 8192, -1)                                       \
    X(half_log10, "T", "half_log10(x)", log10l(x), -1, 8192, -1)                                 \
    X(half_powr, "TT", "half_powr(x, y)", powr_of(x, y), -1, 8192, -1)                           \
    X(half_recip, "T", "half_recip(x)", 1 / x, -1, 8192, -1)                                     \
    X(half_rsqrt, "T", "half_rsqrt(x)", 1 / sqrtl(x), -1, 8192, -1)                              \
    X(half_sqrt, "T", "half_sqrt(x)", sqrtl(x), -1, 8192, -1)

#define REFERENCE(name, parameters, expression, reference, ...)                           \
    static number reference_##name(const struct type *type, number x, number y, number z) \
    {                                                                                     \
        (void)type, (void)y, (void)z;                                                     \
        return reference;                                                                 \
    }
FUNCTIONS(REFERENCE)

static const struct function {
    const char *parameters, *expression;
    number (*reference)(const struct type *type, number x, number y, number z);
    float ulps[3];
} functions[] = {
#define ROW(name, parameters, expression, reference, ...) {parameters, expression, reference_##name, {__VA_ARGS__}},
    FUNCTIONS(ROW)};

/* NaNs, infinities and the signs of zeros must be exact. */
static bool is_within(const struct type *type, number got, number exact, number ulps)
{
    if (are_same(got, rounded(type, exact, rintl)))
        return true;
    if (!isfinite(exact) || exact == 0 || isnan(got))
        return false;
    number tolerance = ulps * ulp_at(type, exact);
    if (may_flush(type) && got == 0 && fabsl(exact) - tolerance < least_normal(type))
        return true;
    return fabsl((isinf(got) ? copysignl(ldexpl(1, type->max_exponent), got) : got) - exact) <= tolerance;
}

/* Only reports a fault, so that one run names every function that is wrong. */
static bool is_accurate(const struct type *type, const struct function *function, size_t samples, const char *options)
{
    struct evaluation evaluation = {.result = type, .count = samples, .options = options};
    for (unsigned i = 0; function->parameters[i]; i++)
        evaluation.parameters[i] = function->parameters[i] == 'i' ? &types[INT] : type;
    prepare(&evaluation);

    /* Few random powers are finite, and the largest of those are the hardest. */
    for (size_t i = samples * 3 / 4; evaluation.parameters[1] && strstr(function->expression, "pow") && i < samples;
         i++) {
        number y = (int32_t)test_random() * 0x1p-31L * type->max_exponent / log2l(fabsl(evaluation.x[i]));
        if (fabsl(y) > 0x1p-10L && fabsl(y) < highest(evaluation.parameters[1]))
            evaluation.y[i] = evaluation.parameters[1] == type ? rounded(type, y, rintl) : truncl(y);
    }

    number *results = evaluate(&evaluation, (const char *[]){function->expression, NULL});
    for (size_t i = 0; i < samples; i++) {
        number exact = function->reference(type, evaluation.x[i], evaluation.y[i], evaluation.z[i]);
        if (!is_within(type, results[i], exact, function->ulps[type - &types[HALF]])) {
            report_at(&evaluation, function->expression, i, results[i], exact);
            return false;
        }
    }
    return true;
}

static void check_functions(const struct type *type)
{
    if (type->extension)
        skip_without(type->extension);
    unsigned wrong = 0;
    for (size_t i = 0; i < COUNT(functions); i++)
        if (functions[i].ulps[type - &types[HALF]] >= 0)
            wrong += !is_accurate(type, &functions[i], SAMPLES, NULL);
    CHECK_EQ(wrong, 0);
}

TEST(math_float)
{
    check_functions(&types[FLOAT]);
}
TEST(math_double)
{
    check_functions(&types[DOUBLE]);
}
TEST(math_half)
{
    check_functions(&types[HALF]);
}

TEST(math_double_division_and_roots_round_correctly)
{
    skip_without("cl_khr_fp64");
    for (size_t i = 0; i < COUNT(functions); i++)
        if (functions[i].reference == reference_divide || functions[i].reference == reference_sqrt)
            CHECK(is_accurate(&types[DOUBLE], &functions[i], 16 * SAMPLES, NULL));
}

TEST(math_float_division_and_roots_round_correctly_on_request)
{
    static const struct function exact[] = {{"TT", "x / y", reference_divide, {0}},
                                            {"T", "sqrt(x)", reference_sqrt, {0}}};
    for (size_t i = 0; i < COUNT(exact); i++)
        CHECK(is_accurate(&types[FLOAT], &exact[i], 16 * SAMPLES, "-cl-fp32-correctly-rounded-divide-sqrt"));
}

/* LLVM makes this a division of floats. */
TEST(math_quotients_through_doubles_round_correctly)
{
    skip_without("cl_khr_fp64");
    static const struct function through = {"TT", "(double)x / y", reference_divide, {0}};
    CHECK(is_accurate(&types[FLOAT], &through, SAMPLES, NULL));
}

/* Results that the specification gives exactly, and that a bound in ulps would let pass. */
TEST(math_special_values_are_exact)
{
    static const struct {
        const char *expression;
        number expected;
    } cases[] = {
        {"cos(x)", 1},
        {"atan2pi(x + 1, -x)", 0.5},
        {"cosh(x)", 1},
        {"cospi(x)", 1},
        {"exp(x)", 1},
        {"exp2(x)", 1},
        {"exp10(x)", 1},
        {"pow(x + 7, x)", 1},
        {"pow(x + 1, x + 7)", 1},
        {"acospi(x - 1)", 1},
        {"erf(1 / x)", 1},
        {"erfc(-1 / x)", 2},
        {"tanh(1 / x)", 1},
        {"expm1(-1 / x)", -1},
        {"atanpi(1 / x)", 0.5},
        {"atan2pi(x, -x)", 1},
        {"atan2pi(1 / x, -1 / x)", 0.75},
        {"sinpi(x + 0.5f)", 1},
        {"hypot(x, x - 1)", 1},
        {"atan2pi(x + 1, x)", 0.5},
        {"atan2pi(1 / x, 1 / x)", 0.25},
    };
    const char *expressions[COUNT(cases) + 1] = {NULL};
    for (size_t i = 0; i < COUNT(cases); i++)
        expressions[i] = cases[i].expression;
    for (const struct type *type = &types[FLOAT]; type <= &types[DOUBLE] && is_available(type); type++) {
        struct evaluation evaluation = {.result = type, .parameters = {type}, .count = 1};
        prepare(&evaluation);
        evaluation.x[0] = 0;
        number *results = evaluate(&evaluation, expressions);
        for (size_t i = 0; i < COUNT(cases); i++)
            if (results[i] != cases[i].expected)
                fail_at(&evaluation, expressions[i], 0, results[i], cases[i].expected);
    }
}

/* With the option, either the denormal is kept, or the function gives what it does for zero. */
TEST(math_float_denormals_are_kept_or_flushed)
{
    const struct type *type = &types[FLOAT];
    for (const struct function *function = functions; function < functions + COUNT(functions); function++) {
        if (function->ulps[1] != 0 || strlen(function->parameters) > 2 || strchr(function->parameters, 'i'))
            continue;
        number x[] = {0x1.6p-127L, -0x1.6p-127L, 0x1p-149L, -0x1p-137L}, y[] = {0x1.4p-126L, 1, -1, 0x1.4p-126L},
               z[4] = {0};
        struct evaluation evaluation = {.result = type,
                                        .parameters = {type, type},
                                        .count = COUNT(x),
                                        .x = x,
                                        .y = y,
                                        .z = z,
                                        .options = "-cl-denorms-are-zero"};
        number *results = evaluate(&evaluation, (const char *[]){function->expression, NULL});
        for (size_t i = 0; i < COUNT(x); i++) {
            number kept = function->reference(type, x[i], y[i], 0);
            bool is_flushed = results[i] == 0 && fabsl(kept) < least_normal(type);
            if (!is_within(type, results[i], kept, 0) && !is_flushed &&
                results[i] != rounded(type, function->reference(type, copysignl(0, x[i]), y[i], 0), rintl))
                fail_at(&evaluation, function->expression, i, results[i], kept);
        }
    }
}

/* The loosest of the bounds for relaxed maths, on arguments for which all are defined. */
TEST(math_relaxed_and_native)
{
    static const char *const expressions[][8] = {
        {"sin(x)", "cos(x)", "exp(x)", "log(x)", "pow(-x, rint(y))", "powr(x, y)", "x / y", NULL},
        {"native_sin(x)", "native_cos(x)", "native_exp(x)", "native_log(x)", "pown(-x, (int)rint(y))",
         "native_powr(x, y)", "native_divide(x, y)", NULL},
    };
    const struct type *type = &types[FLOAT];
    struct evaluation evaluation = {
        .result = type, .parameters = {type, type}, .count = 256, .options = "-cl-fast-relaxed-math"};
    prepare(&evaluation);
    for (size_t i = 0; i < evaluation.count; i++) {
        evaluation.x[i] = (test_random() % 3000 + 1) / 1024.0L;
        evaluation.y[i] = (test_random() % 3000 + 1) / 512.0L;
    }
    for (unsigned is_native = 0; is_native < 2; is_native++) {
        number *results = evaluate(&evaluation, expressions[is_native]);
        for (size_t i = 0; i < evaluation.count; i++) {
            number x = evaluation.x[i], y = evaluation.y[i];
            number exact[] = {sinl(x), cosl(x), expl(x), logl(x), powl(-x, rintl(y)), powl(x, y), x / y};
            for (size_t j = 0; j < COUNT(exact); j++) {
                number got = results[j * evaluation.count + i];
                if (!(fabsl(got - exact[j]) <= (is_native ? 0x1p-10L : 0x1p-11L) * fmaxl(1, fabsl(exact[j]))))
                    fail_at(&evaluation, expressions[is_native][j], i, got, exact[j]);
            }
        }
    }
}

/* Each element meets its own arguments, and a scalar serves them all. */
TEST(math_sine_and_cosine_of_one_angle_are_as_exact_as_each)
{
    enum { ANGLES = 64 };
    float angles[ANGLES], got[ANGLES][4];
    for (int i = 0; i < ANGLES; i++)
        angles[i] = ldexpf((float)(int32_t)test_random(), i - 50);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float4 * out, global const float *in) {
                                        size_t i = get_global_id(0);
                                        out[i] = (float4)(cos(in[i]), sin(in[i]), sin(in[i] / 2), cos(in[i]));
                                    }),
                                    NULL);
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    buffer_argument(kernel, 1, angles, sizeof angles);
    launch(kernel, ANGLES, 0);
    read_buffer(out, got, sizeof got);
    for (int i = 0; i < ANGLES; i++) {
        double x = angles[i], expected[] = {cos(x), sin(x), sin(x / 2), cos(x)};
        for (int j = 0; j < 4; j++)
            CHECK(fabs(got[i][j] - expected[j]) <= ldexp(4, ilogb(expected[j]) - 23));
    }
}

TEST(math_vectors_work_by_element)
{
    static const unsigned widths[] = {2, 3, 4, 8, 16};
    const struct type *type = &types[FLOAT];
    for (size_t w = 0; w < COUNT(widths); w++) {
        struct evaluation evaluation = {
            .result = type, .parameters = {type, type}, .width = widths[w], .count = 16 * 48};
        prepare(&evaluation);
        const char *expressions[] = {"fmod(x, y)", "ldexp(x, 3)",
                                     format("({ int%u e; frexp(x, &e); convert_float%u(e); })", widths[w], widths[w]),
                                     "({ T whole; modf(x, &whole); whole; })", NULL};
        number *results = evaluate(&evaluation, expressions);
        for (size_t i = 0; i < evaluation.count; i++) {
            number x = evaluation.x[i], exact[] = {fmodl(x, evaluation.y[i]), x * 8, frexp_exponent(x), truncl(x)};
            for (size_t j = 0; j < COUNT(exact); j++)
                if (!is_within(type, results[j * evaluation.count + i], exact[j], 0))
                    fail_at(&evaluation, expressions[j], i, results[j * evaluation.count + i], exact[j]);
        }
    }
}

TEST(math_second_results_reach_global_and_local_memory)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float2 * values, global int2 * exponents) {
                                        local float2 whole;
                                        values[1] = modf(values[0], &whole);
                                        values[2] = whole;
                                        values[3].x = frexp(values[0].x, (global int *)exponents);
                                        values[4] = frexp(values[0], exponents + 1);
                                    }),
                                    NULL);
    float values[10] = {2.5f, -12.25f};
    int exponents[4];
    cl_mem floats = buffer_argument(kernel, 0, values, sizeof values),
           ints = buffer_argument(kernel, 1, NULL, sizeof exponents);
    launch(kernel, 1, 1);
    read_buffer(floats, values, sizeof values);
    read_buffer(ints, exponents, sizeof exponents);
    const float expected[10] = {2.5f, -12.25f, 0.5f, -0.25f, 2, -12, 0.625f, 0, 0.625f, -0.765625f};
    for (size_t i = 0; i < COUNT(expected); i++)
        CHECK(values[i] == expected[i]);
    CHECK(!memcmp(exponents, (int[]){2, 0, 2, 4}, sizeof exponents));
}
