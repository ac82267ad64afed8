/* Arithmetic and allocation that every layer needs. */
#ifndef SIM_BASE_UTIL_H
#define SIM_BASE_UTIL_H

#include "base/report.h"

#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Bits high to low of a word, in the order that the manuals give them. */
static inline uint32_t bits(uint64_t word, unsigned high, unsigned low)
{
    return (word >> low) & ((UINT64_C(2) << (high - low)) - 1);
}

/* The low `width` bits of a word, as a signed number. */
static inline int64_t sign_extend(uint64_t word, unsigned width)
{
    return (int64_t)(word << (64 - width)) >> (64 - width);
}

/* Visits the indices of the set bits of a 32-bit mask, lowest first. */
#define for_each_bit(index, mask)                                                                         \
    for (uint32_t index##_rest = (mask), index; index##_rest && (index = __builtin_ctz(index##_rest), 1); \
         index##_rest &= index##_rest - 1)

static inline uint64_t align_up(uint64_t value, uint64_t power_of_two)
{
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

/* Zeroed memory. Running out of it stops the run. */
static inline void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fatal("the host is out of memory");
    return memory;
}

static inline void *reallocate(void *memory, size_t count, size_t size)
{
    memory = reallocarray(memory, count ? count : 1, size);
    if (!memory)
        fatal("the host is out of memory");
    return memory;
}

#endif
