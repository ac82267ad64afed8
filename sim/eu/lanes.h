/* Moving operands between a thread's registers and AVX2 vectors. Sixteen 32-bit lanes, or eight 64-bit ones, make two
 * vectors. Narrower integers are extended to 32 bits, and halves to floats. */
#ifndef SIM_EU_LANES_H
#define SIM_EU_LANES_H

#include "eu/thread.h"

#include <immintrin.h>

#define INLINE static inline __attribute__((always_inline))

typedef int32_t ints __attribute__((vector_size(32)));
typedef uint32_t uints __attribute__((vector_size(32)));
typedef int64_t longs __attribute__((vector_size(32)));
typedef uint64_t ulongs __attribute__((vector_size(32)));
typedef float floats __attribute__((vector_size(32)));
typedef double doubles __attribute__((vector_size(32)));

/* Whatever their type, lanes travel as __m256i. */
typedef __m256i lanes;

INLINE lanes load_lanes(const void *from)
{
    return _mm256_loadu_si256(from);
}

INLINE lanes splat(uint32_t value)
{
    return _mm256_set1_epi32((int)value);
}

INLINE lanes choose(lanes mask, lanes chosen, lanes otherwise)
{
    return _mm256_blendv_epi8(otherwise, chosen, mask);
}

/* All ones in each lane whose bit is set. */
INLINE lanes expand_mask(uint32_t mask, bool quadwords)
{
    ints each = quadwords ? (ints){1, 1, 2, 2, 4, 4, 8, 8} : (ints){1, 2, 4, 8, 16, 32, 64, 128};
    return (lanes)(((ints)splat(mask) & each) == each);
}

INLINE uint32_t collect_mask(lanes mask, bool quadwords)
{
    return quadwords ? _mm256_movemask_pd((__m256d)mask) : _mm256_movemask_ps((__m256)mask);
}

INLINE void merge(uint8_t *to, lanes value, lanes mask)
{
    _mm256_storeu_si256((lanes *)to, choose(mask, value, load_lanes(to)));
}

INLINE __m128i half_of(lanes value, unsigned half)
{
    return half ? _mm256_extracti128_si256(value, 1) : _mm256_castsi256_si128(value);
}

INLINE __m128i pack_words(lanes value)
{
    value &= splat(UINT16_MAX);
    return _mm_packus_epi32(half_of(value, 0), half_of(value, 1));
}

INLINE __m128i pack_dwords(lanes value)
{
    return half_of(_mm256_permutevar8x32_epi32(value, (lanes)(ints){0, 2, 4, 6}), 0);
}

/* Any region lies within 64 bytes, so two permutes find each lane's dword, and shifts find its element in that. */
INLINE lanes gather_dwords(const uint8_t *origin, uints offsets)
{
    lanes index = (lanes)(offsets >> 2);
    return choose((lanes)((ints)index > 7), _mm256_permutevar8x32_epi32(load_lanes(origin + 32), index),
                  _mm256_permutevar8x32_epi32(load_lanes(origin), index));
}

INLINE lanes gather_narrow(const uint8_t *origin, const struct vector_source *source, unsigned half)
{
    uints offsets = (uints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(source->bytes + 8 * half)));
    lanes dwords = source->shape == SOURCE_REGION ? gather_dwords(origin, offsets) : splat(load_dword(origin));
    unsigned spare = 32 - 8 * type_size(source->type);
    uints top = (uints)dwords << (spare - offsets % 4 * 8);
    return type_is_signed(source->type) ? (lanes)((ints)top >> spare) : (lanes)(top >> spare);
}

INLINE lanes gather_quadwords(const uint8_t *origin, const struct vector_source *source, unsigned half)
{
    longs offsets = (longs)_mm256_cvtepu8_epi64(_mm_cvtsi32_si128((int)load_dword(source->bytes + 4 * half)));
    return gather_dwords(origin, (uints)(offsets | (offsets + 4) << 32));
}

INLINE lanes flush_floats(lanes value, bool quadwords)
{
    if (quadwords)
        return value & ~((lanes)(((longs)value & INT64_C(0x7FF) << 52) == 0) & INT64_MAX);
    return value & ~((lanes)(((ints)value & 0x7F800000) == 0) & splat(INT32_MAX));
}

/* Stores the enabled ones of eight elements of up to 32 bits. */
INLINE void scatter_narrow(uint8_t *to, unsigned size, unsigned stride, lanes value, uint32_t mask)
{
    lanes enabled = expand_mask(mask, false);
    unsigned skipped = (uintptr_t)to % 4;
    if (stride == 4) {
        uints element = (uints)splat(UINT32_MAX >> (32 - 8 * size));
        merge(to - skipped, (lanes)((uints)value << 8 * skipped), enabled & (lanes)(element << 8 * skipped));
    } else if (stride == 8 && size == 4) {
        unsigned odd = (uintptr_t)to & 4;
        for (unsigned half = 0; half < 2; half++)
            merge(to - odd + 32 * half, _mm256_cvtepu32_epi64(half_of(value, half)) << 8 * odd,
                  _mm256_cvtepu32_epi64(half_of(enabled, half)) << 8 * odd);
    } else if (stride == 2 && size == 2) {
        _mm_storeu_si128((__m128i *)to,
                         _mm_blendv_epi8(_mm_loadu_si128((__m128i *)to), pack_words(value), pack_words(enabled)));
    } else {
        for (unsigned lane = 0; lane < 8; lane++)
            for (unsigned byte = 0; mask >> lane & 1 && byte < size; byte++)
                to[lane * stride + byte] = ((uints)value)[lane] >> 8 * byte;
    }
}

#endif
