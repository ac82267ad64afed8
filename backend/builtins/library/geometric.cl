/* The geometric functions. */
#include "library.h"

#define PRODUCTS(T, ...)                                                               \
    T BUILTIN dot(T a, T b) { return a * b; }                                          \
    T BUILTIN dot(T##2 a, T##2 b) { return fused(a.y, b.y, a.x * b.x); }               \
    T BUILTIN dot(T##3 a, T##3 b) { return fused(a.z, b.z, dot(a.xy, b.xy)); }         \
    T BUILTIN dot(T##4 a, T##4 b) { return fused(a.w, b.w, dot(a.xyz, b.xyz)); }       \
    T##3 BUILTIN cross(T##3 a, T##3 b) { return fused(a.yzx, b.zxy, -a.zxy * b.yzx); } \
    T##4 BUILTIN cross(T##4 a, T##4 b) { return (T##4)(cross(a.xyz, b.xyz), 0); }      \
    T BUILTIN length(T x) { return magnitude(x); }                                     \
    T BUILTIN distance(T a, T b) { return magnitude(a - b); }                          \
    T BUILTIN normalize(T x) { return magnitude(x) > 0 ? with_sign((T)1, x) : x; }
FOR_FLOATS(PRODUCTS)

/* A sum of squares under `tiny` has lost terms. Scaling by `up`, or by its inverse after an overflow, restores them. */
#define LENGTHS(T, V, tiny, up)                                                            \
    HELPER bool is_out_of_range(V v, T square)                                             \
    {                                                                                      \
        return !__cruller_relaxed_math() && (square < tiny || square == INFINITY);         \
    }                                                                                      \
    T BUILTIN length(V v)                                                                  \
    {                                                                                      \
        T square = dot(v, v);                                                              \
        if (RARELY(is_out_of_range(v, square))) {                                          \
            v *= square < 1 ? up : 1 / up;                                                 \
            return sqrt(dot(v, v)) * (square < 1 ? 1 / up : up);                           \
        }                                                                                  \
        return sqrt(square);                                                               \
    }                                                                                      \
    T BUILTIN distance(V a, V b)                                                           \
    {                                                                                      \
        return length(a - b);                                                              \
    }                                                                                      \
    V BUILTIN normalize(V v)                                                               \
    {                                                                                      \
        T square = dot(v, v);                                                              \
        if (RARELY(is_out_of_range(v, square))) {                                          \
            V scaled = v * (square < 1 ? up : 1 / up);                                     \
            bool has_infinity = dot(scaled, scaled) == INFINITY;                           \
            if (has_infinity)                                                              \
                scaled = with_sign(magnitude(v) == (V)INFINITY ? (V)1 : (V)0, v);          \
            T inverse = rsqrt(dot(scaled, scaled) == 0 ? 1 : dot(scaled, scaled));         \
            /* Small elements would not survive being scaled down first. */                \
            return square < 1 || has_infinity ? scaled * inverse : v * inverse * (1 / up); \
        }                                                                                  \
        return v * rsqrt(__cruller_relaxed_math() && square == 0 ? 1 : square);            \
    }

#define OF_WIDTH(n)                                                                                        \
    LENGTHS(float, float##n, 0x1p-90f, 0x1p90f)                                                            \
    LENGTHS(double, double##n, 0x1p-900, 0x1p600)                                                          \
    HELPER float##n widen(half##n v) { return __builtin_convertvector(v, float##n); }                      \
    half BUILTIN length(half##n v) { return __gen_sqrt(dot(widen(v), widen(v))); }                         \
    half BUILTIN distance(half##n a, half##n b) { return length(widen(a) - widen(b)); }                    \
    half##n BUILTIN normalize(half##n v) { return __builtin_convertvector(normalize(widen(v)), half##n); }
OF_WIDTH(2)
OF_WIDTH(3)
OF_WIDTH(4)

#define FAST(V)                                                                               \
    float BUILTIN fast_length(V v) { return __gen_sqrt(dot(v, v)); }                          \
    float BUILTIN fast_distance(V a, V b) { return fast_length(a - b); }                      \
    V BUILTIN fast_normalize(V v) { return v * __gen_rsqrt(dot(v, v) == 0 ? 1 : dot(v, v)); }
FAST(float)
FAST(float2)
FAST(float3)
FAST(float4)
