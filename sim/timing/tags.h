/* Which lines a cache holds. It is fully associative and evicts the least recently used, so that its behaviour does not
 * depend on where a driver happened to put its buffers. */
#ifndef SIM_TIMING_TAGS_H
#define SIM_TIMING_TAGS_H

#include <stdbool.h>
#include <stdint.h>

struct tag {
    uint64_t line;
    uint64_t ready;               /* when its data arrives */
    uint32_t older, newer, chain; /* indices; 0 is the head of the list, and ends a chain */
    bool filled, dirty;
};

struct tags {
    struct tag *tags;
    uint32_t *buckets;
    uint32_t capacity, count, bucket_mask;
};

void tags_init(struct tags *cache, unsigned kib);
void tags_destroy(struct tags *cache);

/* Makes a line the most recent. One that was absent is neither filled nor dirty. */
struct tag *tags_touch(struct tags *cache, uint64_t line);

#endif
