/* The relational functions. Where a vector's element is treated unlike a scalar, it has an `__element_` function. */
#include "library.h"

#define TEST(I, name, parameters, condition)                       \
    int BUILTIN name parameters { return condition; }              \
    I BUILTIN __element_##name parameters { return -(condition); }

#define TESTS(T, I, bits, least_normal)                                                     \
    TEST(I, isequal, (T a, T b), a == b)                                                    \
    TEST(I, isnotequal, (T a, T b), a != b)                                                 \
    TEST(I, isgreater, (T a, T b), a > b)                                                   \
    TEST(I, isgreaterequal, (T a, T b), a >= b)                                             \
    TEST(I, isless, (T a, T b), a < b)                                                      \
    TEST(I, islessequal, (T a, T b), a <= b)                                                \
    TEST(I, islessgreater, (T a, T b), (a < b) | (a > b))                                   \
    TEST(I, isordered, (T a, T b), (a == a) & (b == b))                                     \
    TEST(I, isunordered, (T a, T b), (a != a) | (b != b))                                   \
    TEST(I, isfinite, (T x), magnitude(x) < (T)INFINITY)                                    \
    TEST(I, isinf, (T x), magnitude(x) == (T)INFINITY)                                      \
    TEST(I, isnan, (T x), x != x)                                                           \
    TEST(I, isnormal, (T x), (magnitude(x) >= least_normal) & (magnitude(x) < (T)INFINITY)) \
    TEST(I, signbit, (T x), as_##I(x) < 0)
FOR_FLOATS(TESTS)

#define SELECTIONS(T, I)                                                                                          \
    T BUILTIN bitselect(T a, T b, T c) { return as_##T((I)(as_##I(a) ^ ((as_##I(a) ^ as_##I(b)) & as_##I(c)))); } \
    T BUILTIN select(T a, T b, I c) { return c ? b : a; }                                                         \
    T BUILTIN select(T a, T b, u##I c) { return c ? b : a; }                                                      \
    T BUILTIN __element_select(T a, T b, I c) { return c < 0 ? b : a; }                                           \
    T BUILTIN __element_select(T a, T b, u##I c) { return (I)c < 0 ? b : a; }
#define FLOAT_SELECTIONS(T, I, ...) SELECTIONS(T, I)
FOR_FLOATS(FLOAT_SELECTIONS)

#define ANY_AND_ALL(V)                              \
    int BUILTIN any(V v) { return or_of(v) < 0; }   \
    int BUILTIN all(V v) { return or_of(~v) >= 0; }

#define SIGNED(I)                                                                              \
    SELECTIONS(I, I)                                                                           \
    SELECTIONS(u##I, I)                                                                        \
    HELPER I or_of(I##2 v) { return v.x | v.y; }                                               \
    HELPER I or_of(I##3 v) { return v.x | v.y | v.z; }                                         \
    HELPER I or_of(I##4 v) { return or_of(v.lo | v.hi); }                                      \
    HELPER I or_of(I##8 v) { return or_of(v.lo | v.hi); }                                      \
    HELPER I or_of(I##16 v) { return or_of(v.lo | v.hi); }                                     \
    int BUILTIN any(I x) { return x < 0; }                                                     \
    int BUILTIN all(I x) { return x < 0; }                                                     \
    ANY_AND_ALL(I##2) ANY_AND_ALL(I##3) ANY_AND_ALL(I##4) ANY_AND_ALL(I##8) ANY_AND_ALL(I##16)
SIGNED(char)
SIGNED(short)
SIGNED(int)
SIGNED(long)
