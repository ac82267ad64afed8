/* Sets of small numbers, as arrays of words. */
#ifndef IR_BITSET_H
#define IR_BITSET_H

#include "ir/arena.h"

#include <stdbool.h>

static inline size_t bitset_words(uint32_t limit)
{
    return ((size_t)limit + 63) / 64;
}

static inline uint64_t *bitset_new(struct arena *arena, uint32_t limit)
{
    return ARENA_NEW(arena, uint64_t, bitset_words(limit));
}

static inline bool bitset_has(const uint64_t *set, uint32_t number)
{
    return set[number / 64] >> number % 64 & 1;
}

static inline void bitset_add(uint64_t *set, uint32_t number)
{
    set[number / 64] |= UINT64_C(1) << number % 64;
}

static inline void bitset_remove(uint64_t *set, uint32_t number)
{
    set[number / 64] &= ~(UINT64_C(1) << number % 64);
}

/* The smallest member that is at least `from`, or else `limit` or more. */
static inline uint32_t bitset_next(const uint64_t *set, uint32_t from, uint32_t limit)
{
    for (; from < limit; from = (from | 63) + 1)
        if (set[from / 64] >> from % 64)
            return from + (uint32_t)__builtin_ctzll(set[from / 64] >> from % 64);
    return limit;
}

#define bitset_for_each(number, set, limit) \
    for (uint32_t number = bitset_next(set, 0, limit); number < (limit); number = bitset_next(set, number + 1, limit))

#endif
